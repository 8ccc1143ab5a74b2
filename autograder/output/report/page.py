"""The instructor's page on a class."""

from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import quote

from ... import files
from ...course.folder import Course
from ...pages import render
from ...records import Mark
from ...release.record import Release
from .copying import find_copying
from .groups import mistakes, unexplained
from .statistics import distribution, items


def write_report(course: Course, release: Release, marks: list[Mark], warnings: list[str]) -> Path:
    manifest = release.manifest
    graded = [mark for mark in marks if mark.status == "graded"]

    def feedback(student: str) -> str:
        page = course.feedback_page(student, manifest.name).relative_to(course.root)
        return f"../{quote(page.as_posix())}"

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
        concerned=sum(bool(mark.attention) or mark.status == "missing" for mark in marks),
        missing=[mark for mark in marks if mark.status == "missing"],
        suspicions=find_copying(course, release, marks),
        students={mark.student: mark for mark in marks},
        unmarked=sum(len(mark.unmarked) for mark in marks),
        written=release.written,
        feedback=feedback,
    )
    path = course.root / "reports" / f"{manifest.name}.html"
    files.write(path, page)
    return path


def _concerns(marks: list[Mark]) -> dict[str, list[Mark]]:
    """Each reason to look, and whom it is about. Those who have no mark at all come first."""
    concerns = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: mark.status == "graded"):
        for reason in dict.fromkeys(mark.attention):
            concerns[reason].append(mark)
    return dict(concerns)
