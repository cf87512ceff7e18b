"""One page of a student's progress, failures and experiments."""

import os
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

from fitlings.judge.result import Result, Status
from fitlings.reports.html import render
from fitlings.runner.session import Session
from fitlings.study.experiments import PRELOAD, Exhibit, run_experiments
from fitlings.study.pictures import draw_picture
from fitlings.study.progress import Progress

MAX_CHILDREN = 4


def report_html(progress: Progress) -> str:
    course = progress.course

    def experiment(session: Session, chapter: str, passed: list[str]) -> list[Exhibit]:
        with session:
            return list(run_experiments(course, session, chapter, passed))

    results: dict[str, Result] = {}
    running = {}
    # The experiments are children of their own, which work while this process grades and draws.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_CHILDREN)) as pool:
        for chapter in course.chapters:
            results |= {name: progress.result(name) for name in chapter.exercises}
            if passed := [n for n in chapter.exercises if results[n].status is Status.PASSED]:
                session = progress.session(PRELOAD)
                running[chapter.name] = pool.submit(experiment, session, chapter.name, passed)
        with progress.session() as session:
            pictures = {name: draw_picture(course, session, results[name]) for name in results}
    return render(
        Path(__file__).with_name("templates") / "report.html",
        course=course,
        results=results,
        current=progress.current,
        pictures=pictures,
        exhibits={chapter: future.result() for chapter, future in running.items()},
        made=datetime.now(),
    )
