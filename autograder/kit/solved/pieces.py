"""A solved notebook in pieces: what is given, what students write, and what only staff see."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ...checks.analysis.statements import Statement, split_statements
from ..markers import Line
from ..stubs import shown_text, solved_text


@dataclass(eq=False)
class Question:
    """What an Otter question block, or a cell's nbgrader metadata, says of the answers in it."""

    name: str = ""
    points: float | None = None
    is_by_hand: bool = False
    is_otters: bool = False


@dataclass(eq=False)
class Piece:
    """A cell, or a part of one. A cell is split so that each function has a piece to itself."""

    cell: int
    """Counts the notebook's cells from 1."""
    role: Literal["prose", "given", "function", "code", "written", "test", "author"]
    """Students write a `function` or class, other `code`, or a `written` answer in prose. An
    `author`'s cell holds checks, hints or a rubric."""
    lines: list[Line]
    question: Question | None = None
    name: str = ""
    """Of the function or class."""
    points: float | None = None
    """Of a test."""
    is_shown: bool = True
    """Whether the given lines of a test are in the handout."""
    is_answer_cell: bool = False
    """Whether the notebook says that students write something here, whatever its markers."""
    told: set[str] = field(default_factory=set)
    """Names that its markers leave in view, as Otter's `x = 1 # SOLUTION` does."""

    @property
    def is_answer(self) -> bool:
        return self.role in ("function", "code", "written")

    @property
    def solved(self) -> str:
        return solved_text(self.lines)

    @property
    def shown(self) -> str:
        return shown_text(self.lines) if self.is_shown and self.role != "author" else ""

    @property
    def secret(self) -> str:
        return "\n".join(x.text for x in self.lines if x.role in ("solution", "private"))

    @property
    def test(self) -> str:
        """With its hidden lines."""
        return "\n".join(x.text for x in self.lines if x.role not in ("prompt", "scheme")).strip()

    @property
    def scheme(self) -> str:
        return "\n".join(
            x.text.removeprefix("# ") for x in self.lines if x.role == "scheme"
        ).strip()

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        """Of the solved code. Their line numbers count `lines` from 1."""
        roles = ("given", "solution", "private")
        return split_statements("\n".join(x.text if x.role in roles else "" for x in self.lines))


def task_of(piece: Piece, pieces: list[Piece]) -> str:
    """What students read about an answer: the prose since the answer before it, and its stub."""
    texts = [piece.shown]
    for each in reversed(pieces[: pieces.index(piece)]):
        if each.is_answer and each.cell != piece.cell and texts[1:]:
            break
        texts += [each.shown] * (each.role == "prose")
    return "\n\n".join(reversed(texts))
