"""Rendering results. `text` needs only NumPy, so that releases can carry it."""
