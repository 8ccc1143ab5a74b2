"""The cells that students get, and the script by which the grader knows their statements."""

import re
from collections.abc import Iterator

from ...checks.analysis.statements import split_statements
from ...checks.kinds.written import code_label
from ...checks.manifest import ScriptLine
from ...checks.notebook.script import plain
from ..cells import LessonCell
from ..markers import Line
from ..stubs import RAISE, stub_text
from .exercises import Exercise
from .pieces import Piece
from .running import Ran
from .split import names_told
from .trace import Trace


class Handout:
    def __init__(self, trace: Trace, exercises: list[Exercise], marked: list[Exercise]) -> None:
        """Of the `exercises`, only those that are `marked` have marks. The rest are just stubs."""
        self._trace, self._marked = trace, marked
        self.cells: list[LessonCell] = []
        self.script: list[ScriptLine] = []
        self.shown_by = {
            call: each.name
            for each in marked
            if each.is_by_hand and (call := self._first_use(each))
        }
        """The statement that shows what a function does, for each that is marked by hand."""
        for piece in trace.pieces:
            own = [each for each in exercises if each.piece is piece]
            if piece.role == "prose":
                self.cells.append(LessonCell(False, piece.shown, line=piece.cell))
            elif piece.role == "written":
                self._add_question(own[0])
            elif piece.role != "author" and piece.is_shown:
                self._add_code(piece, own)

    def _first_use(self, exercise: Exercise) -> Ran | None:
        ran, name = self._trace.ran, exercise.piece.name
        later = [
            x for x in ran if x.piece.cell >= exercise.piece.cell and x.statement.kind == "other"
        ]
        return next((x for x in later if name in x.reached and x.role == "given"), None)

    def _add_question(self, exercise: Exercise) -> None:
        """The prose above is its question, by which it is found if its cell loses its id."""
        if exercise not in self._marked:
            return
        has_prose = self.cells and not self.cells[-1].is_code and not self.cells[-1].exercise
        text = self.cells.pop().source if has_prose else ""
        if (
            sum(text in each.shown for each in self._trace.pieces if each.role == "prose") != 1
            or not text
        ):
            text = f"{text}\n\n*Your answer to `{exercise.name}`:*".strip()
        self.cells.append(LessonCell(False, text, exercise.name, exercise.piece.cell))

    def _add_code(self, piece: Piece, exercises: list[Exercise]) -> None:
        ran = [each for each in self._trace.ran if each.piece is piece]
        told = names_told(piece, self._trace.pieces) if exercises else set()
        told |= {each.name for each in exercises}
        sets = [x for each in ran if each.role == "solution" for x in sorted(each.changes & told)]
        source = (
            self._stub(piece, exercises, ran, told) if piece.secret or exercises else piece.shown
        )
        names = [each.name for each in exercises if each in self._marked]
        if names and exercises[0].is_by_hand:
            source = _with_label(source, code_label(names[0]))
        if source.strip() or piece.secret:
            first, model = (names or [""])[0], piece.solved if piece.secret else ""
            self.cells.append(
                LessonCell(True, source, first, piece.cell, also=tuple(names[1:]), model=model)
            )
        self.script += self._lines(source, ran, exercises[0].name if exercises else "", sets)

    def _stub(self, piece: Piece, exercises: list[Exercise], ran: list[Ran], told: set[str]) -> str:
        def at_the_top(lines: list[Line], is_outermost: bool) -> list[str]:
            """`name = ...` for each name that students must set, unless they must do more."""
            own = [
                x for x in ran if any(line is piece.lines[x.statement.line - 1] for line in lines)
            ]
            bound = [
                x
                for each in own
                for x in sorted(each.statement.names.binds & told, key=each.statement.source.find)
            ]
            is_plain = is_outermost and bound and all(x.changes & told <= set(bound) for x in own)
            is_new = all(name in {x for each in own for x in each.is_new} for name in bound)
            if is_plain and is_new and all(x.statement.kind == "other" for x in own):
                return [f"{name} = ..." for name in dict.fromkeys(bound)]
            return [f'{RAISE}("Your answer to {exercises[0].name} goes here")']

        text = stub_text(piece.lines, at_the_top)
        return text if text.strip() or not exercises else "# YOUR ANSWER HERE"

    def _lines(
        self, source: str, ran: list[Ran], exercise: str, sets: list[str]
    ) -> Iterator[ScriptLine]:
        given = {plain(each.statement.source): each for each in ran if each.role == "given"}
        statements = split_statements(source)
        everything = {name for each in statements for name in each.names.reads}
        for statement in statements:
            if own := given.get(plain(statement.source)):
                # A test may delete an answer and put it back, and must not be held back half way.
                reads = own.also_reads | (
                    everything if statement.source.startswith("del ") else set()
                )
                yield ScriptLine(
                    statement.source,
                    sorted(own.changes),
                    sorted(reads),
                    shows=self.shown_by.get(own, ""),
                )
            elif not exercise or statement.kind == "import":
                yield ScriptLine(statement.source, sorted(statement.names.binds))
            else:
                is_definite = statement.kind in ("stub", "definition")
                changes = statement.names.binds if is_definite else {*sets, *statement.names.binds}
                yield ScriptLine(statement.source, sorted(changes), stub_of=exercise)


def _with_label(source: str, label: str) -> str:
    """A cell magic must stay on the first line."""
    magic = re.match(r"%%.*\n", source)
    return f"{magic[0] if magic else ''}{label}\n{source[magic.end() if magic else 0 :]}"
