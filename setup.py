"""Maps the source roots to packages and builds the kernels; the rest is in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages("grader"), *find_packages("ext"), "fitlings_course"],
    package_dir={
        "fitlings": "grader/fitlings",
        "fitkernels": "ext/fitkernels",
        "fitlings_course": "solutions",
    },
    package_data={
        "fitlings": ["py.typed", "**/templates/**/*"],
        "fitkernels": ["py.typed", "*.pyi"],
        "fitlings_course": ["**/*"],
    },
    exclude_package_data={"": ["*.pyc"]},
    include_package_data=False,
)
