"""The instructor's page on a class."""

from pathlib import Path

from ..course import Course
from ..records import Mark
from ..released import Released


def write_report(
    course: Course, released: Released, marks: list[Mark], warnings: list[str]
) -> Path:
    return course.root / "reports" / f"{released.manifest.name}.html"
