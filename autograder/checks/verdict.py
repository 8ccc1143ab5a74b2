"""What judging an answer gives: its share of the marks, the advice, and the lines to look at."""

from dataclasses import dataclass, field
from typing import Any, Literal

from .declarations import Diagnosis
from .wire.compare import Difference


@dataclass(frozen=True)
class Slip:
    """A line of the student's own to look at. It never tells what to write there."""

    cell: int
    """Counts all cells from 1. In a script it is 0, and lines count from the top of the file."""
    line: int
    text: str
    """The line as the student wrote it."""
    question: str
    file: str = ""
    """The script or module that it is in, if the work has several files."""

    @property
    def place(self) -> str:
        if self.file:
            return f"{self.file}, line {self.line}"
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


@dataclass(frozen=True)
class Example:
    """What a student is shown of a failure."""

    code: str
    """To paste into their notebook. It is empty if no input can be shown."""
    problem: str
    """What is wrong with the result of its last line."""
    difference: Difference | None = field(default=None, compare=False)
    """The numbers of that result, for a card to draw."""
    compares: bool = False
    """Whether a check has crashed or has compared results, and not just tested a property."""

    def __str__(self) -> str:
        return f"`{self.code}`: {self.problem}" if self.code else self.problem


@dataclass(frozen=True)
class Verdict:
    """The judgement of one answer."""

    state: Literal["passed", "failed", "not_attempted", "written"]
    fraction: float = 0.0
    """The share of the exercise's points that the answer earns."""
    diagnoses: list[Diagnosis] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    """All that the student reads, which includes each diagnosis and each slip."""
    checks: list[tuple[str, bool]] = field(default_factory=list)
    """Each check's label, and whether it passed."""
    behaviour: str = ""
    """A digest that is the same for wrong answers that give the same results."""
    value: Any = None
    """The answer itself if it is a value, as `wire.values.encode` gives it."""
    slips: list[Slip] = field(default_factory=list)
    repair: Repair | None = None
    crashed: float = 0.0
    """The share of the checks in which the student's code raised an error or was stopped."""
    example: Example | None = None
    """It is among the messages too."""


NOT_ATTEMPTED = Verdict("not_attempted", messages=["Not attempted."], crashed=1.0)


def listing(names: list[str]) -> str:
    """Names for a message: "`a`, `b` and `c`"."""
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
