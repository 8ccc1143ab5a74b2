"""What grading needs of an nbgrader assignment's source."""

from typing import Any, Literal

from ...records import Record

Role = Literal["plain", "locked", "answer", "written", "test", "task"]
"""Tests mark an answer. A person marks a task, and a written answer in prose or code."""


class MasterCell(Record):
    cell: dict[str, Any]
    """As nbgrader keeps it: with a stub for its solution, and with its hidden tests."""
    text: str
    """Its source as a student's copy of it would be read."""
    released: list[str]
    """What a student who left it alone may have in it."""
    model: str
    """Its source with the solution in."""

    @property
    def marks(self) -> dict[str, Any]:
        return dict(self.cell["metadata"].get("nbgrader") or {})

    @property
    def name(self) -> str:
        return str(self.marks.get("grade_id", ""))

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
    """What a release keeps of the assignment's folder in `source/`."""

    notebooks: dict[str, Master]
    files: list[str]
    """The source's other files, by their paths in its folder."""
    editable: list[str]
    """Those of which a student's own version counts."""
    libraries: list[str]
    cell_seconds: float
    ignored_stderr: str


def exercise_name(notebook: str, cell: str) -> str:
    return f"{notebook}/{cell}"
