"""Maps the source roots to packages and builds the kernels; the rest is in pyproject.toml."""

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

kernels = cythonize(
    [Extension("fitkernels._core", ["ext/fitkernels/_core.pyx"])],
    build_dir="build",
    compiler_directives={"boundscheck": False, "wraparound": False, "cdivision": True},
)

setup(
    ext_modules=kernels,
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
