"""The manual's commands run, and its links lead somewhere."""

import re
import shutil

import pytest

from support import ROOT, pytest_grader, run, skip_unless_confinable

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return [line for block in blocks for line in block.replace("\\\n", " ").splitlines() if line]


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_the_commands_run(page, course_folder):
    if not shutil.which("bash"):
        pytest.skip("needs bash")
    if any("fitlings grade" in line for line in commands(page)):
        skip_unless_confinable()
    shutil.copytree(ROOT / "examples", course_folder / "examples")
    script = []
    for line in commands(page):
        status = int(found[1]) if (found := re.search(r"# exits (\d+)$", line)) else 0
        script += [line, f"[ $? = {status} ] || {{ echo 'line {len(script) // 2 + 1}'; exit 1; }}"]
    run("bash", "-c", "\n".join(script), cwd=course_folder)


def test_the_readme_shows_real_output(course_folder):
    path = course_folder / "exercises/ch05_regularization.py"
    wrong = (
        "A = np.c_[X, np.ones(len(y))]; I = np.eye(A.shape[1]); "
        "t = np.linalg.solve(A.T @ A + alpha * I, A.T @ y); return t[:-1], t[-1]"
    )
    path.write_bytes(path.read_bytes().replace(b"raise NotImplementedError", wrong.encode(), 1))
    output = pytest_grader("-k", "ridge", cwd=course_folder, expect=1)
    readme = PAGES[0].read_text(encoding="utf-8")
    assert re.search(r"```text\n(FAIL.*?)```", readme, re.S)[1] in output.replace("\\", "/")


@by_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.S | re.M)
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(\S+?)\)", prose)
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
