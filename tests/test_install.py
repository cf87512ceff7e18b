"""Installed outside the checkout, as an instructor would have it."""

import shutil
import sys

import pytest

from support import ROOT, run

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git and a checkout")
    folder = tmp_path_factory.mktemp("source") / "clone"
    run("git", "clone", "--quiet", ROOT, folder, cwd=ROOT)
    return folder


def wheel_from_the_sdist(clone):
    run(sys.executable, "-m", "build", cwd=clone)  # which builds the wheel from the sdist
    return next(clone.glob("dist/*.whl"))


def git_url(clone):
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("package", [wheel_from_the_sdist, git_url])
def test_init_then_grade(clone, package, course, tmp_path):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    scripts = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    run(scripts / "pip", "install", package(clone), cwd=tmp_path)
    run(scripts / "fitlings", "init", "mine", cwd=tmp_path)
    mine = tmp_path / "mine"
    assert f"{len(course.names)} not started" in run(
        scripts / "pytest", "grader/", cwd=mine, expect=1
    )
    run(scripts / "fitlings", "answers", "solved", cwd=mine)
    run(scripts / "pytest", "grader/", "--submission", "solved", cwd=mine)
    output = run(
        scripts / "fitlings",
        "release",
        "starter",
        "--format",
        "nbgrader",
        "--out",
        "nb",
        cwd=mine,
        expect=2,
    )
    assert "pip install" in output


def test_the_readmes_first_command_works_as_typed(clone, course, tmp_path):
    fresh = shutil.copytree(clone, tmp_path / "fresh", ignore=shutil.ignore_patterns("dist"))
    lines = (fresh / "README.md").read_text(encoding="utf-8").splitlines()
    command = next(line for line in lines if "-m venv" in line and "grader/" in line)
    assert f"{len(course.names)} not started" in run("bash", "-c", command, cwd=fresh, expect=1)
