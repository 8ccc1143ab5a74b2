"""What `release` leaves for grading, which can then start without reading the lesson."""

from pathlib import Path
from typing import Any

from .. import files
from ..checks.manifest import Manifest
from ..course.folder import Course, load
from ..errors import UserError
from ..records import Record


class Release(Record):
    fingerprint: str
    manifest: Manifest
    notebook: dict[str, Any]
    """The release, with a personal paper's `{{ placeholders }}` still in it."""
    functions: list[str]
    """The model answers that are functions."""
    specimen: dict[str, Any]
    """The numbers of a paper that is nobody's."""
    written: dict[str, tuple[str, str]]
    """Each written question's model answer and marking guide."""
    rubrics: dict[str, list[tuple[float, str]]] = {}
    details: dict[str, Any] = {}
    """Whatever else the assignment's format keeps for its own use."""


class Paper(Record):
    """A student's own numbers."""

    numbers: dict[str, Any]
    text_sha256: str


def release_path(course: Course, assignment: str) -> Path:
    return course.store / "manifests" / f"{assignment}.json"


def load_release(course: Course, assignment: str) -> Release | None:
    try:
        return load(Release, release_path(course, assignment))
    except UserError:  # it is only a cache, so one from another version is made again
        return None


def inputs_secret(course: Course, assignment: str) -> str:
    """Seeds an assignment's hidden inputs, and tells nothing of other assignments or papers."""
    return files.digest(course.secret, "hidden inputs", course.names_of(assignment)[0])


def paper_path(course: Course, assignment: str, student: str) -> Path:
    return course.store / "papers" / assignment / f"{student}.json"


def load_numbers(course: Course, assignment: str, student: str) -> dict[str, Any]:
    paper = load(Paper, paper_path(course, assignment, student))
    return paper.numbers if paper else {}
