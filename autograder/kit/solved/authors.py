"""The cells in which a lecturer writes checks, hints, rubrics and known mistakes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ... import checks
from ...checks.analysis.statements import Statement, split_statements
from ...checks.declarations import Written
from ...errors import UserError
from .pieces import Piece
from .trace import Trace

IMPORTS = f"import pytest\nfrom autograder.checks import {', '.join(checks.__all__)}\n"
_ABOUT = re.compile(r"""\b(?:agrees|mark\.exercise)\(\s*["'](\w+)|\bstudent\.(\w+)""")
_MODULES = {"mistakes": r"@mistakes?\b", "right_answers": r"@right_answer\b"}


@dataclass(frozen=True, eq=False)
class Authored:
    """One statement of such a cell."""

    statement: Statement
    cell: int
    is_hidden: bool

    @property
    def exercise(self) -> str:
        """The one that it checks, if it is a check."""
        source = self.statement.source
        is_check = re.match(
            r"(\w+ *= *)?agrees\(|(@pytest.*\n(.*\n)*?)?def \w+\([^)]*\bstudent\b", source
        )
        found = is_check and "pytest.fixture" not in source and _ABOUT.search(source)
        return found[1] or found[2] if found else ""

    @property
    def module(self) -> str:
        """Where it belongs, if it declares a wrong or a right answer."""
        return next(
            (x for x, start in _MODULES.items() if re.match(start, self.statement.source)), ""
        )

    def as_check(self, number: int) -> str:
        """With a name that pytest collects, and the mark of its exercise."""
        source, names = self.statement.source, sorted(self.statement.names.binds - {"_"})
        if not names:
            return f"test_own_{number} = {source}"
        if "agrees(" not in source and "mark.exercise" not in source:
            source = f'@pytest.mark.exercise("{self.exercise}")\n{source}'
        return source + f"\ntest_own_{number} = {names[0]}" * (not names[0].startswith("test"))


class Authors:
    def __init__(self, trace: Trace) -> None:
        self.statements = [each for piece in trace.pieces for each in _statements(piece)]
        self.hints: dict[str, list[str]] = {}
        self.written: dict[str, Written] = {}
        names: dict[str, Any] = dict(trace.watcher.names)
        exec(IMPORTS, names)
        for each in self.statements:
            try:
                exec(each.statement.source, names)
            except Exception as error:
                raise UserError(f"cell {each.cell}: {type(error).__name__}: {error}") from None
            for name in each.statement.names.binds:
                if isinstance(names.get(name), Written):
                    self.written[name] = names[name]
            if "HINTS" in each.statement.names.writes:
                given = names["HINTS"].items()
                self.hints |= {
                    x: [hints] if isinstance(hints, str) else list(hints) for x, hints in given
                }

    @property
    def checked(self) -> dict[str, int]:
        """The exercises that have checks of the lecturer's, each with the cell of the first."""
        return {x.exercise: x.cell for x in reversed(self.statements) if x.exercise}

    def behind(self, roots: list[Authored]) -> tuple[list[Authored], set[str]]:
        """The helpers that these need from such cells, and the names from other cells."""
        helpers = [
            each
            for each in self.statements
            if not (
                each.exercise or each.module or each.statement.names.binds & self.written.keys()
            )
        ]
        found: list[Authored] = []
        while True:
            words = {x for each in roots + found for x in re.findall(r"\w+", each.statement.source)}
            more = [x for x in helpers if x not in found and x.statement.names.writes & words]
            if not more:
                break
            found += more
        reads = {name for each in roots + found for name in each.statement.names.reads}
        bound = {name for each in roots + found for name in each.statement.names.binds}
        return sorted(found, key=self.statements.index), reads - bound - {*checks.__all__, "pytest"}


def _statements(piece: Piece) -> Iterator[Authored]:
    if piece.role == "author":
        for each in split_statements("\n".join(line.text for line in piece.lines)):
            yield Authored(each, piece.cell, piece.lines[each.line - 1].role != "given")
