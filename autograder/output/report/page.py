"""The instructor's page on a class."""

import os
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from urllib.parse import quote

from ... import files
from ...course.figures import Figures
from ...course.folder import Course
from ...course.hand.log import HandLog
from ...pages import render
from ...records import Mark
from ...release.record import Release
from ..feedback import feedback_page
from .copying import find_copying
from .groups import mistakes, unexplained
from .statistics import distribution, items

LOW_PERCENT = 30


def write_report(course: Course, release: Release, marks: list[Mark], warnings: list[str]) -> Path:
    manifest, figures = release.manifest, Figures(marks)
    graded = figures.graded
    low = sorted(filter(_is_low, graded), key=lambda mark: mark.score or 0)

    page = render(
        "report.html",
        manifest=manifest,
        warnings=warnings,
        figures=figures,
        mistakes=mistakes(graded),
        distribution=distribution(graded),
        items=items(graded),
        unexplained=unexplained(graded),
        has_a_catalogue=(course.kit.root / "exercises" / manifest.name / "lesson.py").exists(),
        concerns=_concerns(figures.needs_a_person),
        suspicions=find_copying(course, release, marks),
        students={mark.student: mark for mark in marks},
        written=release.written,
        rubric=HandLog(course.store, manifest.name).rubric,
        applied=Counter(
            (name, item.id) for m in graded for name, a in m.exercises.items() for item in a.items
        ),
        low=low,
        low_percent=LOW_PERCENT,
        feedback=partial(link_to_feedback, course, manifest.name),
    )
    path = course.store / "reports" / f"{manifest.name}.html"
    files.write(path, page)
    return path


def link_to_feedback(course: Course, assignment: str, student: str) -> str:
    """Return the address of a student's feedback, from a page in `reports/`."""
    page = feedback_page(course, student, assignment)
    return quote(Path(os.path.relpath(page, course.store / "reports")).as_posix())


def _is_low(mark: Mark) -> bool:
    """What waits for a marker is left out, so that it makes nobody look weak."""
    out_of = mark.max_score - sum(mark.exercises[name].max_score for name in mark.unmarked)
    return 100 * (mark.score or 0) < LOW_PERCENT * out_of


def _concerns(marks: list[Mark]) -> dict[str, list[Mark]]:
    """Each reason to look, and whom it is about. No mark comes first, and then referrals."""
    concerns = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: (mark.status == "graded", not mark.referred)):
        for reason in dict.fromkeys(mark.attention):
            concerns[reason].append(mark)
    return dict(concerns)
