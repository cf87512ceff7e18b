"""Turning what student code returned into a `Result`, and naming the mistake."""
