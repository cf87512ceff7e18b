"""Grading one submission, the same way in a local pool and on a cluster."""
