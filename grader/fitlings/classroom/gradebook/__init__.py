"""Leaving an nbgrader course as `nbgrader autograde` would have.

Importing nbgrader takes about as long as grading 200 notebooks, and its `Gradebook` commits row by
row. So its config and tables are used directly, and the tests hold that to the real package.
"""
