"""Turning an assignment into what students or a platform get, audited for leaks.

`folder`, `nbgrader_course` and `gradescope` are the three routes. Each carries a recording and
a copy of the engine, and `shipped/` is what drives that copy where it has been sent.
"""
