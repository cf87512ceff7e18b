"""Proving a course: right answers pass, wrong ones fail, and each mistake gets its own name."""
