"""Has a worker look for an answer's faults by values, and turns them into lines to show."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

from ..analysis.imports import EVERYTHING, parsed
from ..analysis.steps import Cell, Step, steps_of
from ..judge.work import Editable
from ..manifest import ExerciseSpec
from ..notebook.cells import read_text
from ..notebook.modules import graph_of
from ..values.known import Known
from ..values.sites import Sites
from ..verdict import Slip
from .edits.questions import QUESTIONS
from .excerpt import HAS_EFFECTS


@dataclass(frozen=True)
class Suspect:
    slip: Slip
    kind: str
    is_sure: bool
    last_line: int
    """Of its statement."""

    def covers(self, other: Slip) -> bool:
        slip = self.slip
        is_beside = (slip.file, slip.cell) == (other.file, other.cell)
        return is_beside and slip.line <= other.line <= self.last_line


def wrong_signature(step: Step | None, exercise: ExerciseSpec) -> Slip | None:
    """The answer's `def`, if it has the task's parameters in another order, or too few of them."""
    match step and parsed(step.statement.source).body:
        case [ast.FunctionDef(args=given) as function] if step and not function.decorator_list:
            names, wanted = [x.arg for x in (*given.posonlyargs, *given.args)], exercise.parameters
            is_moved = any(name != x and name in wanted for name, x in zip(names, wanted))
            is_short = len(names) + len(given.kwonlyargs) < len(wanted) and not given.vararg
            if is_moved or is_short:
                line = step.cell.first_line - 1 + step.statement.line
                question = f"The task's parameters are ({', '.join(wanted)}). Are these the same?"
                text = step.statement.source.split("\n")[0]
                return Slip(step.cell.number, line, text, question, step.cell.script)
    return None


class Rewritten:
    """The statements and modules behind an answer, with the student's own functions watched."""

    def __init__(
        self, work: Editable, name: str, given: Collection[str], right: Collection[str]
    ) -> None:
        """Cells with the `given` sources are left as they are, and so are the `right` answers."""
        self._work, self._sites = work, Sites()
        self._homes: list[tuple[Cell, int, str]] = []
        """For each watched statement: its cell, the lines above its source, and its module."""
        graph = graph_of(work.steps, work.modules)
        self._is_safe = not any(
            HAS_EFFECTS.search(step.statement.source)
            for step in graph.steps_behind([name])
            if step.statement.kind == "definition" and step.cell.source not in given
        )
        behind = set(graph.steps_behind([name, "np", "numpy", EVERYTHING]))
        self.steps = [
            self._step(step)
            if step.cell.source not in given and not step.binds & {*right}
            else step
            for step in work.steps
            if step in behind or "sys.path" in step.statement.source
        ]
        self.modules = {path: self._module(path, data) for path, data in work.modules.items()}

    def _rewritten(self, source: str, cell: Cell, above: int, module: str) -> str:
        with suppress(SyntaxError, RecursionError, ValueError):
            source = self._sites.rewritten(source)
        self._homes += [(cell, above, module)] * (len(self._sites.lines) - len(self._homes))
        return source

    def _step(self, step: Step) -> Step:
        if step.statement.kind != "definition":
            return step
        source = self._rewritten(step.statement.source, step.cell, step.statement.line - 1, "")
        return replace(step, statement=replace(step.statement, source=source))

    def _module(self, path: str, data: bytes) -> bytes:
        source = read_text(data)
        return self._rewritten(source, Cell(True, source, 0), 0, path).encode()

    def faults(
        self, exercise: ExerciseSpec, inputs: list[Known], prelude: str, crashes: bool
    ) -> list[tuple[int, str, bool]]:
        """Those that show on two inputs, or on the only one that the answer fails.

        `prelude` has the repairs of the other answers that it uses. `crashes` says whether the
        answer ever does. Only numbers and our own words come back from the worker.
        """
        if not (self._is_safe and self._sites.lines and inputs):
            return []
        request = {
            "faults": exercise.name,
            "sites": self._sites.sites,
            "lines": self._sites.lines,
            "tolerance": [exercise.tolerance.rtol, exercise.tolerance.atol],
            "crashes": crashes,
            "has_extras": exercise.has_extras,
        }
        steps = self.steps + steps_of(Cell(True, prelude, 0))
        failed, votes, found = 0, Counter[int](), dict[int, tuple[int, str, bool]]()
        with closing(self._work.session(steps, self.modules)) as session:
            for known in inputs:
                reply = session.ask(request | {"known": known.to_json()}).get("faults")
                own = {each[0]: each for each in reversed([*self._checked(reply)])}
                failed, found = failed + (reply is not None), own | found
                votes.update(own.keys())
                if failed == 2 and 1 not in votes.values():
                    break
        if failed == 1:
            return [(statement, kind, False) for statement, kind, _ in found.values()]
        return [each for each in found.values() if votes[each[0]] > 1]

    def _checked(self, reply: Any) -> Iterator[tuple[int, str, bool]]:
        for each in reply[:3] if isinstance(reply, list) else []:
            match each:
                case [int(number), str(kind), bool(is_sure)]:
                    if 0 <= number < len(self._homes) and kind in QUESTIONS:
                        yield number, kind, is_sure

    def suspect(self, statement: int, kind: str, is_sure: bool) -> Suspect:
        (cell, above, module), line = self._homes[statement], self._sites.lines[statement]
        text = "".join(cell.source.split("\n")[above + line.number - 1 :][:1])
        start = cell.first_line - 1 + above
        question = QUESTIONS[kind].replace("`{}`", "this")
        slip = Slip(cell.number, start + line.number, text, question, module or cell.script)
        return Suspect(slip, kind, is_sure, start + line.last)
