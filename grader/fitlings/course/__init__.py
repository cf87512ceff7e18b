"""A course and its cases: live from `solutions/`, or recorded, as releases carry it."""
