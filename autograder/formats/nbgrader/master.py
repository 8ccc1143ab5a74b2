"""Holds what grading needs from the source of an nbgrader assignment.

A "master" is the instructor's copy of one notebook, from which tests and locked cells are taken.
"""

from functools import cached_property
from typing import Any, Literal

from ...records import Record

Role = Literal["plain", "locked", "answer", "written", "test", "task"]
"""The role of a cell follows from its nbgrader metadata.

An "answer" is a solution cell that "test" cells mark. A "task", and a "written" answer in prose or
code, are marked by hand. A "locked" cell is read-only, and a "plain" one is none of these.
"""


class MasterCell(Record):
    cell: dict[str, Any]
    """This is the cell as nbgrader keeps it: with a stub for a solution, and with hidden tests."""
    text: str
    """This is the source of `cell`, normalised in the same way as a student's cells."""
    released: list[str]
    """These are the texts that the cell was handed out with, to tell whether it was edited."""
    model: str
    """This is the cell's source with the instructor's solution in it."""

    @property
    def marks(self) -> dict[str, Any]:
        """Return the cell's nbgrader metadata."""
        return dict(self.cell["metadata"].get("nbgrader") or {})

    @property
    def name(self) -> str:
        return str(self.marks.get("grade_id", ""))

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(self.cell["metadata"].get("tags", ()))

    @property
    def is_code(self) -> bool:
        return bool(self.cell["cell_type"] == "code")

    @property
    def points(self) -> float:
        return float(self.marks.get("points", 0))

    @property
    def role(self) -> Role:
        marks = self.marks
        if marks.get("solution"):
            return "written" if marks.get("grade") else "answer"
        if marks.get("task") or (marks.get("grade") and not self.is_code):
            return "task"
        return "test" if marks.get("grade") else "locked" if marks.get("locked") else "plain"

    def is_untouched(self, source: str) -> bool:
        return source.strip() in (self.text.strip(), *self.released)


class Master(Record):
    metadata: dict[str, Any]
    cells: list[MasterCell]


class Source(Record):
    """Holds what a release keeps of the assignment's folder in `source/`."""

    notebooks: dict[str, Master]
    files: list[str]
    """These are the paths of the folder's files, other than notebooks."""
    editable: list[str]
    """For these files, a student's own version is used instead of the instructor's."""
    shared: list[str] = []
    """Workers share one copy of these files, which would take too long to copy for each."""
    shown: list[str] = []
    """These files go into each student's folder in `autograded/`."""
    ignored: list[str] = []
    """A student's files are left out if their names match these patterns."""
    kernel_arguments: list[str] = []
    skip_tag: str = ""
    libraries: list[str]
    """These are the installed modules that the source imports, which workers load in advance."""
    cell_seconds: float
    ignored_stderr: str
    """A test does not fail for writing to standard error if the text matches this pattern."""

    def is_fixed(self, path: str) -> bool:
        """Return whether a file of the source replaces a student's, or needs its place."""
        files, folders = self._fixed
        parts = path.split("/")
        return path in folders or any("/".join(parts[: n + 1]) in files for n in range(len(parts)))

    @cached_property
    def _fixed(self) -> tuple[set[str], set[str]]:
        files = set(self.files) - set(self.editable)
        return files, {name[:n] for name in files for n, x in enumerate(name) if x == "/"}


def exercise_name(notebook: str, cell: str) -> str:
    return f"{notebook}/{cell}"
