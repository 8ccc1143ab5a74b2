"""Cells, and steps: a step is one statement together with the cell that it stands in."""

from dataclasses import dataclass
from functools import cached_property

from ..wire.outcome import place
from .statements import Statement, split_statements


@dataclass(frozen=True)
class Cell:
    """A cell of a notebook, or a piece of a script, without its outputs."""

    is_code: bool
    source: str
    number: int
    """Counts all cells from 1. In a script it is 0, and lines count from the top of the file."""
    id: str = ""
    """What the cell's metadata says it is, if that survived."""
    first_line: int = 1
    had_more: bool = False
    """Whether it was the set-up cell of a handout in one file, and the student had added to it."""
    script: str = ""
    """The name of its file, if that is a script which has modules beside it."""
    tags: tuple[str, ...] = ()

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return split_statements(self.source)


@dataclass(frozen=True, eq=False)
class Step:
    """A statement at one place. Two steps differ even if their text is the same."""

    statement: Statement
    cell: Cell
    count: int = 0
    """Its cell's execution count under Run All, if the notebook reads the value that it shows."""
    module: str = ""
    """The path of the student's module that it is in, unless it is in the notebook."""

    @property
    def binds(self) -> set[str]:
        return self.statement.names.binds

    @property
    def reads(self) -> set[str]:
        return self.statement.names.reads

    @property
    def file(self) -> str:
        """The file name under which a worker compiles it."""
        return f"<cell {self.cell.script or self.cell.number}>"

    def where(self, line: int | None = None) -> str:
        """Its place, or that of one line of its cell, in words for a student."""
        number = self.cell.first_line - 1 + (line or self.statement.line)
        return f"{self.module}, line {number}" if self.module else place(self.file, number)


def steps_of(*cells: Cell) -> list[Step]:
    return [Step(statement, cell) for cell in cells for statement in cell.statements]
