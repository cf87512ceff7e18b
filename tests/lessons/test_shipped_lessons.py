"""The course's own lessons and experiments."""

import re
from base64 import b64decode
from functools import partial
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

from fitlings.reports.experiment import PREFIX, experiment_path, run_experiment
from fitlings.reports.figures import refresh
from fitlings.reports.lesson import lesson_markdown, lesson_path, pictures, read_lesson, sections
from support import ROOT

CHAPTERS = sorted(path.name for path in (ROOT / "solutions").glob("ch*"))
FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$", re.DOTALL)


@pytest.fixture(params=CHAPTERS)
def chapter(request, course):
    return next(each for each in course.chapters if each.name == request.param)


@pytest.fixture
def text(course, chapter):
    return read_lesson(lesson_path(course, chapter.name))


def test_numbers_are_what_the_model_answers_give(course, chapter):
    lesson = refresh(course, chapter.name)
    assert not lesson.stale, "run: fitlings figures"
    assert set(lesson.figures) == set((course.folder / chapter.name / "figures").iterdir())
    assert max(map(len, lesson.figures.values())) < 40_000


def test_lesson_covers_its_chapter(chapter, text):
    assert text.startswith(f"# {chapter.title}\n")
    assert {name for each in sections(text) for name in each.exercises} == set(chapter.exercises)


def test_every_figure_is_described(course, chapter, text):
    described = re.findall(r"!\[[^\]]{40,}\]\((.+?)\)", text)
    assert described == list(pictures(text, course.folder / chapter.name))


def test_formulas_survive_a_git_host(text):
    """A git host reads Markdown first, so it must find nothing to change inside a formula."""
    html = MarkdownIt().enable("table").render(text)
    assert FORMULA.findall(text)
    assert FORMULA.findall(html) == FORMULA.findall(text)
    assert r"\operatorname" not in text


def test_no_line_of_a_model_answer_is_given_away(course, chapter, text):
    shipped = text + experiment_path(course.folder, chapter.name).read_text(encoding="utf-8")
    for name in course.names:
        source = course.path(name).read_text(encoding="utf-8")
        solution = re.search("BEGIN SOLUTION(.*?)### END SOLUTION", source, re.DOTALL)[1]
        lines = [line.strip().removeprefix("return ") for line in solution.splitlines()]
        assert not [line for line in lines if len(line) > 18 and line in shipped], name


def as_lists(value):
    if isinstance(value, tuple | list):
        return [as_lists(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def strict_student(exercise, *args):
    """Right only where the docstring asks it to be, and returning lists for arrays."""
    named = dict(zip(exercise.parameters, args, strict=False))
    if exercise.harness:
        named.pop("ax", None)
    converted = exercise.arguments(named)
    for name, value in named.items():
        if isinstance(converted[name], np.ndarray):
            assert value.dtype == converted[name].dtype, (exercise.model.__name__, name)
    assert not exercise.promises or exercise.promises(**converted), exercise.model.__name__
    return as_lists(exercise(*args))


def test_experiment_works_with_any_right_answers_to_its_own_chapter(course, chapter):
    answers = {name: partial(strict_student, course.exercise(name)) for name in chapter.exercises}
    module = import_module(f"{course.package}.public.experiments.{chapter.name}")
    shows = [show for name, show in vars(module).items() if name.startswith(PREFIX)]
    assert shows
    for show in shows:
        caption, numbers = show(SimpleNamespace(**answers), Figure())
        assert caption.endswith((".", "?"))
        assert np.isfinite(list(numbers.values())).all()


def test_starter_has_a_picture_for_each_chapter_and_text_for_no_other_exercise(course):
    starter = course.assignment("starter").exercises
    kit = SimpleNamespace(**{name: course.exercise(name).model for name in starter})
    for chapter in {course.chapter_of(name).name for name in starter}:
        found = run_experiment(course.package, chapter, kit)
        assert any(b64decode(each["png"]).startswith(b"\x89PNG") for each in found), chapter
    text, figures = lesson_markdown(course, "ch01_metrics", starter)
    assert re.findall("^## (..)", text, re.MULTILINE) == ["R²"]
    assert list(figures) == ["figures/three_scores.png"]


def test_experiments_tell_the_story_that_the_lessons_do(course):
    """The prose draws conclusions from these numbers, so they must not drift past it."""

    def quoted(chapter):
        text = read_lesson(lesson_path(course, chapter)).replace("−", "-").replace(",", "")
        return {name: float(value) for value, name in re.findall(r"(-?[\d.]+)<!--(\w+)-->", text)}

    n = {name: value for chapter in CHAPTERS for name, value in quoted(chapter).items()}
    assert 160 < n["child_of_160"] < 170 < n["child_of_180"] < 180
    assert n["r2_heavy"] < 0
    assert n["at_45"] == n["at_100"]
    assert n["line_at_10"] < 0 < min(n["parabola_at_10"], n["square"])
    assert n["train_5"] > n["train_2"] and n["new_5"] < n["new_1"] < n["new_2"]
    assert n["scaled"] > n["raw"] + 10
    assert n["miss_ridge"] < n["miss_wild"] - 200
    assert min(n["ridge_new"], n["lasso_new"], n["net_new"]) > n["plain_new"] + 0.3
    assert n["lasso_kept"] < n["net_kept"] < n["ridge_kept"] == n["plain_kept"]
    assert n["soft_width"] > n["hard_width"]
    assert np.ptp([n["logistic"], n["svm"], n["tree"]]) <= 2
