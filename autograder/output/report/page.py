"""The instructor's page on a class."""

import os
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import quote

from ... import files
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
    manifest = release.manifest
    graded = [mark for mark in marks if mark.status == "graded"]
    low = sorted(filter(_is_low, graded), key=lambda mark: mark.score or 0)

    def feedback(student: str) -> str:
        page = feedback_page(course, student, manifest.name)
        return quote(Path(os.path.relpath(page, course.store / "reports")).as_posix())

    page = render(
        "report.html",
        manifest=manifest,
        warnings=warnings,
        statuses=Counter(mark.status for mark in marks),
        mistakes=mistakes(graded),
        distribution=distribution(graded),
        items=items(graded),
        unexplained=unexplained(graded),
        concerns=_concerns(marks),
        concerned=len(
            {m.student for m in marks if m.attention or m.status == "missing"}
            | {m.student for m in low}
        ),
        missing=[mark for mark in marks if mark.status == "missing"],
        suspicions=find_copying(course, release, marks),
        students={mark.student: mark for mark in marks},
        unmarked=sum(len(mark.unmarked) for mark in marks),
        written=release.written,
        rubric=HandLog(course.store, manifest.name).rubric,
        applied=Counter(
            (name, item.id) for m in graded for name, a in m.exercises.items() for item in a.items
        ),
        low=low,
        low_percent=LOW_PERCENT,
        feedback=feedback,
    )
    path = course.store / "reports" / f"{manifest.name}.html"
    files.write(path, page)
    return path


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
