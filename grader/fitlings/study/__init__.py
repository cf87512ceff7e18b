"""The student's loop. It needs only a `Course`, so it works in a checkout and in a release."""
