"""What the search for a slip finds: the lines that a student sees, and the edit for staff alone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Slip:
    """A line of the student's own to look at. It never tells what to write there."""

    cell: int
    """Counts all cells from 1. In a script it is 0, and lines count from the top of the file."""
    line: int
    text: str
    """The line as the student wrote it."""
    question: str

    @property
    def place(self) -> str:
        return f"Cell {self.cell}, line {self.line}" if self.cell > 0 else f"Line {self.line}"

    def __str__(self) -> str:
        return f"{self.place}, `{self.text.strip()}`: {self.question[0].lower()}{self.question[1:]}"


@dataclass(frozen=True)
class Edit:
    """One changed line. `was` is empty for an added line, and `now` for a removed one."""

    cell: int
    line: int
    was: str
    now: str


@dataclass(frozen=True)
class Repair:
    """The smallest change found that makes a wrong answer pass. No student may see it."""

    source: str
    """The student's changed definitions, whole."""
    edits: list[Edit]
    change: str
    """Such as "`sum` to `mean`". Equal for the same repair under other names and layout."""
    tokens: int
    """How many tokens are added, removed or replaced."""
