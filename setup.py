"""Maps the source roots to packages and builds the kernels; the rest is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# .ci/sanitize sets this: bounds checks, and the 512-bit tiles in a form that any processor runs.
checked = bool(os.environ.get("FITKERNELS_CHECKED"))

# Neighbours are ranked by sums that must round alike everywhere, so nothing may fuse by itself.
flags = ["-ffp-contract=off", "-fno-math-errno", *([] if checked else ["-O3", "-g0"])]

kernels = cythonize(
    Extension(
        "fitkernels._core",
        ["ext/fitkernels/_core.pyx", "ext/fitkernels/vector/paths.c"],
        include_dirs=["ext/fitkernels"],
        depends=[header.as_posix() for header in Path("ext").rglob("*.h")],
        define_macros=[("FITKERNELS_PLAIN_512", None)] if checked else [],
        extra_compile_args=["/fp:precise"] if sys.platform == "win32" else flags,
    ),
    build_dir="build/checked" if checked else "build",
    compiler_directives={
        "auto_pickle": False,
        "boundscheck": checked,
        "cdivision": True,
        "cpow": True,
        "initializedcheck": checked,
        "wraparound": False,
    },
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
