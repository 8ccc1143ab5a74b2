"""One run of a whole solved notebook, and the statements that each of its names depends on."""

import doctest
import re
import sys
import types
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...checks.analysis.slicing import needed
from ...checks.analysis.statements import split_statements
from ...checks.suite.recorded import run_test
from .calls import Recorder
from .pieces import Piece
from .running import Ran, TooSlow, Watcher, time_limit

HEADER = "from __future__ import annotations\n\ndisplay = print\n"
"""Starts the code that runs outside the notebook."""
_RUNS_A_SCRIPT = re.compile(r"get_ipython\(\)\.run_line_magic\('run', '(?:-i )?(\w+)(?:\.py)?'\)")


class Trace:
    def __init__(self, pieces: list[Piece], seconds: float) -> None:
        """Runs the notebook. A statement is stopped after `seconds`."""
        self.pieces, self._seconds = pieces, seconds
        self.watcher, self.recorder = Watcher(seconds), Recorder()
        self.ran: list[Ran] = []
        self.failed_tests: dict[Piece, str] = {}
        self.functions = {piece.name: piece for piece in pieces if piece.role == "function"}
        """Each name's last definition, which is the one that counts."""
        for piece in pieces:
            if piece.role == "test":
                self._run_test(piece)
            if piece.role in ("given", "function", "code") or (
                piece.role == "test" and piece.is_shown
            ):
                self._run(piece)
        for piece in self.functions.values():
            self._run_examples(piece)
        self.recorder.stop()

    def _run(self, piece: Piece) -> None:
        for statement in piece.statements:
            self.recorder.at(piece, is_example=piece.role == "test")
            self.ran.append(ran := self.watcher.run(statement, piece))
            if ran.error and not ran.error.startswith("it was stopped"):
                self.recorder.forget_errors(piece)
            if piece.role == "function" and piece.name in statement.names.binds and not ran.error:
                self.recorder.watch(piece, self.watcher.names)

    def _run_test(self, piece: Piece) -> None:
        """With its hidden lines, if it has any. Those in the handout also run as any other cell."""
        is_hidden = any(line.role == "hidden" for line in piece.lines)
        if piece.is_shown and not is_hidden:
            return
        self.recorder.at(piece, is_public=not is_hidden, is_example=True)
        try:
            with self.watcher.aside(), time_limit(self._seconds):
                run_test(plain_python(piece.test), self.watcher.names)
        except (Exception, TooSlow) as error:
            self.failed_tests[piece] = f"{type(error).__name__}: {error}".strip(": ")
            self.recorder.forget_errors(piece)

    def _run_examples(self, piece: Piece) -> None:
        """Those in the docstrings of a stub, which the notebook itself may never run."""
        self.recorder.at(piece, is_example=True)
        definition = next(x for x in self.ran if x.piece is piece and piece.name in x.changes)
        with suppress(ValueError), self.watcher.aside():
            names = self.watcher.names
            names[piece.name] = self.recorder.watched.get(piece)
            for example in doctest.DocTestParser().get_examples(definition.statement.source):
                try:
                    with time_limit(self._seconds):
                        exec(example.source, names)
                except (Exception, TooSlow):
                    if not example.exc_msg:
                        self.recorder.forget_errors(piece)

    def behind(self, names: Iterable[str] = (), roots: Iterable[Ran] = ()) -> list[Ran]:
        """The statements that these names, and the `roots` themselves, depend on.

        Only an answer's own definition sets a function that students write.
        """
        uses = [
            replace(x.use, changes=x.use.changes - (self.functions.keys() - {x.piece.name}))
            if x.statement.kind != "definition"
            else x.use
            for x in self.ran
        ]
        return [self.ran[n] for n in needed(uses, names, map(self.ran.index, roots))]

    def code(self, statements: list[Ran]) -> list[tuple[int, str]]:
        """The source of each, with its cell, as it can run outside a notebook."""
        found, answers = [], {}
        for ran in (each for each in statements if not each.error):
            source = _RUNS_A_SCRIPT.sub(r"from \1 import *", ran.statement.source)
            if "get_ipython(" not in source and "__future__" not in source:
                found.append((ran.piece.cell, source))
            if ran.piece.name in ran.changes:
                answers[ran.piece.name] = found[-1]
            elif ran.statement.kind != "definition":  # an import may have replaced an answer
                found += [answers[name] for name in sorted(ran.changes & answers.keys())]
        return found

    def afresh(self, statements: list[Ran]) -> dict[str, Any]:
        """The names that these statements alone leave. One that fails is passed over."""
        module = sys.modules["_kit_afresh"] = types.ModuleType("_kit_afresh")
        for _, source in [(0, ""), *self.code(statements)]:
            with suppress(Exception, TooSlow), time_limit(self._seconds):
                exec(HEADER + source, vars(module))
        return vars(module)


def plain_python(source: str) -> str:
    """Without IPython's magics. Unlike `split_statements`, it keeps an expression at the end."""
    if not re.search(r"(?m)^\s*[%!]", source):
        return source
    return "\n".join(x.source for x in split_statements(source) if "get_ipython(" not in x.source)


def names_read(source: str) -> set[str]:
    """Those that code takes from the notebook, and does not first set itself."""
    reads: set[str] = set()
    bound: set[str] = set()
    for statement in split_statements(source):
        reads |= statement.names.reads - bound
        bound |= set() if statement.source.startswith("del ") else statement.names.binds
    return reads
