import re
import sys

import pytest

from fitlings.course.workspace import answer_files
from support import fitlings, write_files
from toy import MEAN, SPREAD

EXPERIMENTS = """
import numpy as np

def show_first(kit, figure):
    figure.subplots().plot([1, kit.mean(np.array([1.0, 2.0]))])
    return f"<b>Mean</b> {kit.mean(np.array([1.0, 2.0]))}", {}

def show_a_crash(kit, figure):
    kit.mean(np.zeros(1000))

def show_a_slip(kit, figure):
    kit.spread(np.zeros(1000))

def show_unsolved(kit, figure):
    return f"Peak {kit.peak(np.ones(3))}", {}

def show_last(kit, figure):
    return f"Both {kit.mean(np.ones(3)) + kit.spread(np.ones(3))}", {}
"""
PICTURES = """
def peak(ax, answer, case):
    ax.plot(case.args["x"][int(answer)], "o")

def bounds(ax, answer, case):
    ax.plott(answer)
"""
ANSWERS = (
    MEAN.replace("return", "import os\n    return os._exit(3) if len(x) > 99 else")
    + SPREAD.replace("return", "assert len(x) < 99, '<script>too long'\n    return")
    + "def peak(x):\n    return 'top'\ndef bounds(x):\n    return 0, 0\n"
)
WIDEST = "document.documentElement.scrollWidth"


def test_a_failing_experiment_or_picture_costs_only_itself(toy_folder):
    public = {"experiments/one.py": EXPERIMENTS, "pictures/one.py": PICTURES}
    write_files(toy_folder / "solutions/public", public)
    write_files(toy_folder, {"exercises/one.py": ANSWERS})
    fitlings("report", "--no-open", cwd=toy_folder / "exercises")
    page = (toy_folder / "fitlings-report.html").read_text("utf-8")
    assert "&lt;b&gt;Mean&lt;/b&gt; 1.5" in page and "Both 1.0" in page and "Peak" not in page
    assert "“a crash” did not finish" in page and "exit code 3" in page
    assert "AssertionError: &lt;script&gt;too long" in page and "<script>" not in page
    assert "no result that can be drawn" in page and "expected result of peak" in page
    assert re.search(r"No picture: \S+one\.py:6: AttributeError", page)


def test_an_experiment_runs_again_only_when_its_code_has_changed(toy_folder):
    clock = "import time\ndef show_it(kit, figure):\n    return f'At {time.time()}', {}"
    write_files(toy_folder, {"solutions/public/experiments/one.py": clock})
    times = []
    for code in (MEAN, MEAN, MEAN.replace("x.mean()", "sum(x) / len(x)")):
        write_files(toy_folder, {"exercises/one.py": code})
        fitlings("report", "--no-open", cwd=toy_folder)
        times += re.findall(
            r"At \d+\.\d+", (toy_folder / "fitlings-report.html").read_text("utf-8")
        )
    assert times[0] == times[1] != times[2]


def test_the_report_never_replaces_an_answer(toy_folder):
    said = fitlings("report", "--out", "exercises/one.py", cwd=toy_folder, expect=2)
    assert ".html" in said and "def mean" in (toy_folder / "exercises/one.py").read_text()


def open_offline(browser, path, width):
    page = browser.new_context(viewport={"width": width, "height": 800}, offline=True).new_page()
    page.goto(path.as_uri())
    assert page.evaluate(WIDEST) <= width
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    return page


def test_the_page_in_a_browser(course, course_folder, browser):
    files = answer_files(course, ["r2_score"])
    files["ch07_logistic.py"] = (
        "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(z))"
    )
    write_files(course_folder / "exercises", files)
    fitlings("report", "--no-open", "--out", "mine.html", cwd=course_folder)
    for width, is_side_by_side in [(1280, True), (360, False)]:
        page = open_offline(browser, course_folder / "mine.html", width)
        assert f"1\nof {len(course.names)} passed" in page.inner_text(".tiles")
        page.click("nav >> text=sigmoid")
        assert page.url.endswith("#sigmoid")
        yours, expected = page.locator("#sigmoid img").all()
        assert yours.get_attribute("src") != expected.get_attribute("src")
        assert (yours.bounding_box()["x"] < expected.bounding_box()["x"]) == is_side_by_side
        assert yours.bounding_box()["width"] > 250
        assert "R²" in page.inner_text("#ch01_metrics figcaption")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script for a browser")
def test_lesson_opens_the_current_chapter(course_folder, browser):
    opener = write_files(course_folder, {"open": '#!/bin/sh\necho "opened $1"'}) / "open"
    opener.chmod(0o755)
    write_files(course_folder, {"exercises/ch07_logistic.py": "def sigmoid(z):\n    return z\n"})
    said = fitlings("lesson", cwd=course_folder, env={"BROWSER": str(opener)})
    path = course_folder / ".fitlings/lessons/ch07_logistic.html"
    assert f"opened {path.as_uri()}" in said
    page = open_offline(browser, path, 360)
    assert page.locator("math").count() and page.locator("img").count()


@pytest.mark.full
def test_every_experiment_runs_with_the_model_answers(course, course_folder):
    write_files(course_folder / "exercises", answer_files(course))
    fitlings("report", "--no-open", cwd=course_folder)
    page = (course_folder / "fitlings-report.html").read_text("utf-8")
    sources = (path.read_text("utf-8") for path in course.folder.glob("public/experiments/ch*.py"))
    assert page.count('<figure class="card">') == sum(s.count("\ndef show_") for s in sources)
