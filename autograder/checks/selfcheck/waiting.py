"""Holds back the lesson's statements that need a missing answer, and says so in one line."""

import ast
import sys
from typing import Any

from ..analysis.slicing import ALWAYS, RANDOM, Callees
from ..analysis.statements import Statement, split_statements
from ..manifest import Manifest
from ..notebook.script import Script
from ..verdict import listing

_DEFINES = ("def ", "async def ", "class ", "@")


class Waiting(ast.NodeTransformer):
    """Follows the cells that a kernel runs. It never holds back the student's own code."""

    def __init__(self, manifest: Manifest, names: dict[str, Any]) -> None:
        """`names` are the notebook's, as they change."""
        self._script, self._names, self._callees = Script(manifest), names, Callees()
        self._exercises = manifest.exercises
        self._functions = {
            line.stub_of for line in manifest.script if line.source.startswith(_DEFINES)
        }
        self._missing = {
            name: line.stub_of
            for line in manifest.script
            for name in (line.changes if line.stub_of else ())
            if name in manifest.exercises and name not in names
        }
        """Each name that an answer is still to set, with that answer's exercise."""
        self._stale: dict[str, set[str]] = {}
        """Each name that a held statement was to set, with the missing names that it waits for."""

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        """The cell as it should run. IPython calls this.

        Below a statement that is held, the lesson's only run if they set something for later.
        """
        parts = [(node, split_statements(ast.unparse(node))) for node in cell.body]
        is_edited = not all(self._script.line_of(x) for _, each in parts for x in each)
        body, awaited = [], dict[str, None]()
        for node, statements in parts:
            waits_for = [x for each in statements for x in self._waits_for(each, is_edited)]
            awaited |= dict.fromkeys(waits_for)
            lines = [self._script.line_of(each) for each in statements]
            only_shows = all(line and not line.changes for line in lines)
            body += [] if waits_for or (awaited and only_shows) else [node]
        if awaited:
            call = f"__import__('sys').modules[{__name__!r}].say_what_is_missing({[*awaited]!r})"
            body += ast.parse(call).body
        cell.body = body
        return cell

    def _waits_for(self, statement: Statement, is_edited: bool) -> list[str]:
        """The exercises that keep a statement from running, if any."""
        line, names = self._script.line_of(statement), statement.names
        changes = line.changes if line else names.writes
        reached = self._callees.reached(names.reads.union(line.reads if line else ()))
        if line and line.stub_of:
            self._missing |= dict.fromkeys(changes, line.stub_of)
            is_a_blank = statement.kind == "stub" and not statement.source.startswith("raise")
            is_harmless = is_a_blank or statement.source.startswith(_DEFINES)
            return [] if is_harmless or is_edited else [line.stub_of]
        self._callees.note(statement)
        if line and statement.kind == "other":
            roots = {x for name in reached for x in self._stale.get(name, {name})}
            if roots := roots & self._missing.keys():
                self._stale |= dict.fromkeys({*changes} - {ALWAYS, RANDOM}, roots)
                waits_for = {x if x in self._exercises else self._missing[x] for x in roots}
                return sorted(waits_for)
        for name in changes:
            self._stale.pop(name, None)
            if not line or name not in self._functions:
                self._missing.pop(name, None)
        if not line and statement.kind != "stub":
            self._note_own(statement)
        return []

    def _note_own(self, statement: Statement) -> None:
        """Whatever the student's own code may have answered counts as answered."""
        if "*" in statement.names.binds:
            self._missing.clear()
        elif statement.kind == "other":
            self._missing = {
                name: exercise
                for name, exercise in self._missing.items()
                if name in self._functions or self._names.get(name, ...) is ...
            }


def say_what_is_missing(exercises: list[str]) -> None:
    """Ends a cell that was held. A figure that it opened and could not draw in is not shown."""
    pyplot: Any = sys.modules.get("matplotlib.pyplot")
    for number in pyplot.get_fignums() if pyplot else []:
        if not any(axes.has_data() for axes in pyplot.figure(number).axes):
            pyplot.close(number)
    print(f"This cell needs your answer to {listing(exercises)}.")


def hold_back_in_this_kernel(manifest: Manifest) -> None:
    from IPython.core.getipython import get_ipython

    if manifest.script and (shell := get_ipython()):
        shell.ast_transformers.append(Waiting(manifest, shell.user_ns))
