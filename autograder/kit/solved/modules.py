"""Writes a lab's reference and checks, as the modules that any other assignment has."""

import json
import re
from typing import Any

from ..built import GIVEN, SOLVED
from .authors import IMPORTS, Authored, Authors
from .exercises import Exercise
from .pieces import Piece
from .trace import HEADER, Trace, names_read, plain_python

_FROM_RECORDED = "from autograder.checks.suite.recorded import carried_over, is_defined, recorded\n"
_IN_ITS_FOLDER = f"""\
import contextlib as _contextlib
import functools as _functools
import pathlib as _pathlib


def _in_its_folder(function):
    @_functools.wraps(function)
    def call(*args, **kwargs):
        with _contextlib.chdir(_pathlib.Path(__file__).with_name("{SOLVED}")):
            return function(*args, **kwargs)

    return call
"""
Block = tuple[int, str]
"""Code, and the notebook's cell that it comes from."""


class Modules:
    def __init__(self, trace: Trace, authors: Authors, exercises: list[Exercise]) -> None:
        """`exercises` are the automatic ones."""
        self._trace, self._authors, self._exercises = trace, authors, exercises
        self._needed = {each.name for each in exercises}
        own = [each for each in authors.statements if each.exercise]
        self._public = [each for each in own if self._can_be_public(each)]
        self._hidden = [each for each in own if each not in self._public]
        for each in exercises:
            is_authored = each.name in authors.checked
            is_shown = any(check.exercise == each.name for check in self._public)
            each.is_secret |= is_authored and not is_shown

    def files(self, notebook: str) -> dict[str, str]:
        blocks = {
            f"{GIVEN}/test_public.py": self._public_checks(),
            "test_hidden.py": self._hidden_checks(),
        }
        for module in ("mistakes", "right_answers"):
            if roots := [x for x in self._authors.statements if x.module == module]:
                blocks[f"{module}.py"] = self._authored(roots, is_public=False)
        blocks["reference.py"] = self._reference()
        return {
            path: "\n\n".join(
                f"# {notebook}, cell {cell}\n{code}" if cell else code for cell, code in each
            )
            + "\n"
            for path, each in blocks.items()
        }

    def _reference(self) -> list[Block]:
        """A function that opens files is called in their folder."""
        trace = self._trace
        opening = [
            each.name
            for each in self._exercises
            if each.name in trace.functions
            and not isinstance(trace.recorder.watched[each.piece], type)
            and any(x.opens_files and each.name in x.reached for x in trace.ran)
        ]
        wrapped = [(0, _IN_ITS_FOLDER)] * bool(opening) + [
            (0, f"{x} = _in_its_folder({x})") for x in opening
        ]
        return [(0, HEADER), *trace.code(trace.behind(self._needed)), *wrapped]

    def _public_checks(self) -> list[Block]:
        blocks = [(0, HEADER + _FROM_RECORDED)]
        for each in self._exercises:
            if each.checks.public:
                blocks.append(_recorded(each, each.checks.public))
            elif each.is_secret and each.piece.role == "function":
                blocks.append((each.piece.cell, f'test_{each.name} = is_defined("{each.name}")'))
        return blocks + self._authored(self._public, is_public=True)

    def _hidden_checks(self) -> list[Block]:
        blocks = [(0, _FROM_RECORDED + "from . import reference as _reference")]
        values = {each.name for each in self._exercises if each.piece.role == "code"}
        for each in self._exercises:
            if each.checks.hidden:
                blocks.append(_recorded(each, each.checks.hidden))
            blocks += [self._carried_over(each, test, values) for test in each.tests]
        return blocks + self._authored(self._hidden, is_public=False)

    def _carried_over(self, exercise: Exercise, test: Piece, values: set[str]) -> Block:
        """It sees all of the student's values, since it may hold one against another."""
        source, number = plain_python(test.test), exercise.tests.index(test) + 1
        self._needed |= (reads := names_read(source))
        own = sorted(reads & values | {exercise.name})
        details = (
            f"{source!r}, {_label(test, number)!r}, {test.points or 1}, vars(_reference), {own}"
        )
        return (
            test.cell,
            f'test_{exercise.name}_{number} = carried_over("{exercise.name}", {details})',
        )

    def _can_be_public(self, check: Authored) -> bool:
        """Not if it is marked as hidden, or needs a solution or a file."""
        helpers, names = self._authors.behind([check])
        needs_more = any(x.role != "given" or x.opens_files for x in self._trace.behind(names))
        return not needs_more and not any(each.is_hidden for each in [check, *helpers])

    def _authored(self, roots: list[Authored], is_public: bool) -> list[Block]:
        if not roots:
            return []
        helpers, names = self._authors.behind(roots)
        names &= self._trace.watcher.names.keys()
        if is_public:
            blocks = self._trace.code(self._trace.behind(names))
        else:
            self._needed |= names
            blocks = [(0, f"from .reference import {name}") for name in sorted(names)]
        blocks += [(0, IMPORTS), *((each.cell, each.statement.source) for each in helpers)]
        numbers = map(self._authors.statements.index, roots)
        return blocks + [
            (x.cell, x.as_check(n) if x.exercise else x.statement.source)
            for x, n in zip(roots, numbers)
        ]


def _label(test: Piece, number: int) -> str:
    """Its docstring, or its last line if that is not hidden."""
    docstring = re.match(r'''\s*"""(.+?)"""''', test.test, re.S)
    if any(line.role == "hidden" for line in test.lines) and not (docstring and test.is_shown):
        return f"Hidden test {number}."
    return docstring[1] if docstring else f"`{test.test.splitlines()[-1].strip()}`"


def _recorded(exercise: Exercise, checks: list[dict[str, Any]]) -> Block:
    name = exercise.name
    return exercise.piece.cell, f'test_{name} = recorded("{name}", {json.dumps(checks)!r})'
