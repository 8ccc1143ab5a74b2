"""Finds which notebooks and other files an nbgrader assignment consists of."""

import fnmatch
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from ...bridge.gradebook import notebooks_of
from ...course.folder import Course
from ...errors import UserError


@dataclass(frozen=True)
class Contents:
    folder: Path
    notebooks: list[str]
    """These are the names of the notebooks that are graded, without ".ipynb"."""
    others: list[str]
    """These are the paths of the files that are not notebooks."""
    strays: list[str]
    """These notebooks lie in the folder, but are no part of the assignment."""
    gone: list[str]
    """These notebooks are in the gradebook, but were never handed out and no longer exist."""


def contents_of(course: Course, assignment: str, ignored: list[str]) -> Contents:
    """As for `nbgrader autograde`, the gradebook says which notebooks the assignment has.

    If it does not know the assignment, those that were handed out count, or else all of them.
    """
    folder, release = (course.folder(step, ".", assignment) for step in ("source", "release"))
    here, handed_out = ({x.stem for x in place.glob("[!.]*.ipynb")} for place in (folder, release))
    known = set(notebooks_of(course.gradebook, assignment))
    for name in sorted(known - here):
        students = course.students_in("submitted", assignment)
        handed_in = (course.folder("submitted", x, assignment) / f"{name}.ipynb" for x in students)
        if name in handed_out or any(path.exists() for path in handed_in):
            raise UserError(
                f"{name}.ipynb is part of {assignment}, but is no longer in {folder}. "
                "Its tests are needed, so put it back under that name."
            )
    notebooks = (known & here) or (handed_out & here) or here
    others = [name for name in _files(folder, ignored) if not name.endswith(".ipynb")]
    return Contents(
        folder, sorted(notebooks), others, sorted(here - notebooks), sorted(known - here)
    )


def warning_of_strays(contents: Contents, assignment: str) -> list[str]:
    if not contents.strays:
        return []
    names = ", ".join(f"{name}.ipynb" for name in contents.strays)
    command = shlex.join(["nbgrader", "generate_assignment", assignment, "--force"])
    return [f"Passed over {names} in the source of {assignment}. To add a notebook, run: {command}"]


def is_ignored(path: str, patterns: list[str]) -> bool:
    """Return whether `CourseDirectory.ignore` leaves a file out."""
    return any(fnmatch.filter(path.split("/"), pattern) for pattern in patterns)


def _files(folder: Path, ignored: list[str]) -> list[str]:
    paths = (Path(place, name) for place, _, names in os.walk(folder) for name in names)
    names = (path.relative_to(folder).as_posix() for path in paths if path.is_file())
    return sorted(name for name in names if not is_ignored(name, ignored))
