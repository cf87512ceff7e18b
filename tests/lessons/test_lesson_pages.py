"""The lessons in a real browser."""

import pytest

from fitlings.reports.lesson import lesson_html, lesson_path, pictures, read_lesson

MEASURE = """() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const prose = document.querySelector('main').cloneNode(true);
  prose.querySelectorAll('pre').forEach(code => code.remove());
  return {
    overflowing: all('html, main *').filter(e => !e.closest('math') && e.clientWidth
      && e.scrollWidth > e.clientWidth + 1).map(e => e.textContent),
    images: all('img').filter(e => e.naturalWidth && e.width > 300).length,
    formulas: all('math[display=block]').filter(e => e.getBoundingClientRect().height > 12).length,
    text: prose.textContent,
  };
}"""


@pytest.mark.parametrize("width", [375, 1280])
def test_every_lesson_fits_and_renders_offline(course, browser, tmp_path, width):
    page = browser.new_page(viewport={"width": width, "height": 800}, java_script_enabled=False)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for chapter in course.chapters:
        source = read_lesson(lesson_path(course, chapter.name))
        file = tmp_path / f"{chapter.name}.html"
        file.write_text(lesson_html(course, chapter.name), encoding="utf-8")
        requests.clear()
        page.goto(file.as_uri())
        seen = page.evaluate(MEASURE)
        assert requests == [file.as_uri()]
        assert seen["overflowing"] == [], chapter.name
        assert seen["images"] == len(pictures(source, tmp_path)) > 0
        assert seen["formulas"] == source.count("$$") // 2 > 0
        assert not [mark for mark in ("$", "\\", "**", "<!--") if mark in seen["text"]]
        assert page.locator("h1").all_inner_texts() == [chapter.title]
