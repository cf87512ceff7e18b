"""`fitlings verify` proves the shipped course, and finds each fault planted in a small one."""

import pytest

from fitlings.course.live import LiveCourse
from fitlings.proof.sweep import prove
from support import ROOT, fitlings, write_files


@pytest.mark.parametrize("chapter", LiveCourse(ROOT).chapters, ids=lambda chapter: chapter.name)
def test_the_shipped_course_is_proved(course, chapter):
    proofs = list(prove(course, chapter.exercises, secrets=1, mutants=False))
    assert [problem for proof in proofs for problem in proof.problems] == []
    for proof in proofs:
        assert proof.mistakes >= 4
        assert len(course.brief(proof.name).hints) >= 3
        assert ">>>" in course.brief(proof.name).stub


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("np.median(x)", "x.mean()", "no hidden case catches the mistake median"),
        ("Work out mean.", ">>> 1 + 1\n    3\n    ", "an example in the docstring is false"),
        (
            "return x.mean()",
            "return Floats and x.mean()",
            "the model answer, run on its own, fails",
        ),
        ("x: NDArray[np.float64]", "x: Floats", "the signature uses Floats"),
        ("return x.mean()", "return 3.0", "Add a theme whose answers vary"),
        ("### END SOLUTION", "### End solution", "must lie between"),
        ("len(x) > 0", "len(x) > 3", "the case 'small' breaks the contract"),
        ("rng.normal(5, 3, n)", "[1, 2, 3]", "Draw more of its arguments from `rng`"),
        ('"small", x=', '"small", z=', "13: TypeError while loading the exercise"),
        (
            "@mean.contract",
            "mean.mistake('Twin.', 'twin')(lambda x: np.median(x))\n@mean.contract",
            "the mistake twin is named nothing",
        ),
    ],
)
def test_a_planted_fault_is_found(toy_folder, old, new, problem):
    path = toy_folder / "solutions/one/mean.py"
    path.write_text(path.read_text().replace(old, new))
    [proof] = prove(LiveCourse(toy_folder), ["mean"], secrets=2, mutants=False)
    assert problem in "\n".join(proof.problems)


def test_a_surviving_mutant_is_listed_until_it_is_explained(toy_folder):
    path = toy_folder / "solutions/one/mean.py"
    path.write_text(path.read_text().replace("return x.mean()", "return x.sum() / len(x) + 0"))
    output = fitlings("verify", "mean", "--mutants", cwd=toy_folder, expect=1)
    [line] = [line.strip() for line in output.splitlines() if ".equivalent(" in line]
    assert "+ 0 -> x.sum() / len(x) - 0" in line
    path.write_text(f"{path.read_text()}\n{line}\n")
    assert "5 mutants (1 equivalent)" in fitlings("verify", "mean", "--mutants", cwd=toy_folder)


def test_commands_never_overwrite_a_users_file(toy_folder):
    write_files(toy_folder, {"exercises/two.py": "# mine", "new/pytest.ini": "# mine"})
    assert "already exists" in fitlings("answers", "exercises", cwd=toy_folder, expect=2)
    assert "already exists" in fitlings("init", "new", cwd=toy_folder, expect=2)
    assert (toy_folder / "exercises/two.py").read_text() == "# mine"
    assert [path.name for path in (toy_folder / "new").iterdir()] == ["pytest.ini"]


def test_help_version_and_a_wrong_folder(tmp_path):
    assert "verify" in fitlings("--help", cwd=tmp_path)
    assert fitlings("--version", cwd=tmp_path).startswith("fitlings 0.")
    assert "not in a course folder" in fitlings("verify", cwd=tmp_path, expect=2)
