"""Turning an assignment into what students or a platform get, audited for leaks.

`folder`, `nbgrader_course` and `gradescope` are the three routes. Each carries a recording and
as much of the engine as it needs, so an answer earns the same marks on all of them.
"""
