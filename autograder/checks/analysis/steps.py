"""Cells, and steps: a step is one statement together with the cell that it stands in."""

from dataclasses import dataclass
from functools import cached_property

from ..wire.outcome import place
from .statements import Statement, split_statements


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    number: int
    """Counts all cells from 1. In a script it is 0, and lines count from the top of the file."""
    id: str = ""
    """What the cell's metadata says it is, if that survived."""
    first_line: int = 1
    had_more: bool = False
    """It was a set-up cell that carried its checks, and something had been added to it."""

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return split_statements(self.source)


@dataclass(frozen=True, eq=False)
class Step:
    statement: Statement
    cell: Cell
    count: int = 0
    """Its cell's execution count under Run All, if the notebook reads the value that it shows."""

    @property
    def binds(self) -> set[str]:
        return self.statement.names.binds

    @property
    def reads(self) -> set[str]:
        return self.statement.names.reads

    @property
    def file(self) -> str:
        return f"<cell {self.cell.number}>"

    def where(self, line: int | None = None) -> str:
        return place(self.file, self.cell.first_line - 1 + (line or self.statement.line))


def steps_of(cell: Cell) -> list[Step]:
    return [Step(statement, cell) for statement in cell.statements]
