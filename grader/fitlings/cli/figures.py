"""The command that keeps lessons true to the code."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def figures(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[CHAPTER]...", help="All, if none is named.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if a lesson is out of date.")
    ] = False,
) -> None:
    """Redraw the lessons' figures and update the numbers that they quote."""
    from fitlings.course.locate import open_live_course
    from fitlings.reports.figures import refresh
    from fitlings.reports.lesson import lesson_path

    course = open_live_course()
    out_of_date = False
    for chapter in dict.fromkeys(course.chapter_of(n).name for n in course.select(names or [])):
        if not lesson_path(course, chapter).is_file():
            print(f"{chapter}: no lesson.md")
            continue
        lesson = refresh(course, chapter)
        if check:
            out_of_date |= bool(lesson.stale)
            print(f"{chapter}: {'out of date' if lesson.stale else 'up to date'}", flush=True)
        else:
            lesson.save()
            count = len(lesson.figures)
            print(f"{chapter}: drew {count} figure{'s' * (count != 1)}", flush=True)
        for change in lesson.stale:
            print(f"  {change}")
    if out_of_date:
        print("To bring them up to date, run: fitlings figures")
        raise typer.Exit(1)
