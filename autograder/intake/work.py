"""Which of an attempt's files are graded. The log knows nothing else about an assignment."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .. import files
from ..checks.analysis.steps import Cell
from ..lms.shared.archive import Entry


@dataclass(frozen=True)
class ChosenWork:
    """What an assignment's format makes of the files of one attempt."""

    files: dict[str, bytes]
    """As stock nbgrader needs to find them in `submitted/`."""
    notes: list[str]
    is_notebook: bool = True
    answers: Callable[[], int] = lambda: 0
    """How many exercises it attempts. It is asked only when a script comes by itself."""
    cells: list[Cell] = field(default_factory=list)
    to_run: dict[str, bytes] = field(default_factory=dict)
    """The files that its grader is given, with the `cells`."""
    doubts: list[str] = field(default_factory=list)
    """Why its marks may be too low, whatever the grader finds."""

    @property
    def digest(self) -> str:
        return files.digest(*(part for item in sorted(self.files.items()) for part in item))


Reader = Callable[[tuple[Entry, ...]], ChosenWork]
"""Raises `Unreadable` if the files hold nothing to grade."""
