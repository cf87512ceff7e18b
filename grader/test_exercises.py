"""What `pytest grader/` collects: one test an exercise."""

from pathlib import Path

from fitlings.plugin import CourseFolder

pytest_plugins = ["fitlings.plugin"]
course = CourseFolder(Path(__file__).parents[1])
