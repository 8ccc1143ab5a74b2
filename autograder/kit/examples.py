"""Makes an exercise's examples: inputs that give no marks, with what the reference does there."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ..checks.explain.evidence import Evidence, Examples
from ..checks.explain.smaller import nudged, shifted, smaller
from ..checks.manifest import ExerciseSpec
from ..checks.suite.fixtures import EXAMPLES
from ..checks.suite.forms import BrokenChecks
from ..checks.suite.run import CheckRun, Suite
from ..checks.values.known import Known
from ..checks.values.sites import Sites
from ..checks.values.watch import Watcher, as_array, quietly
from ..checks.wire.as_code import NoCode, as_code
from ..checks.wire.compare import alike
from ..checks.wire.copies import Arguments
from ..checks.wire.outcome import Namespace, Outcome
from ..checks.wire.plots import Plot
from ..checks.wire.remote import Call, pack, unpack

_MAX_TEMPLATES, _MAX_CASES, _MAX_KNOWN, _MAX_CHARS = 12, 40, 3, 6000
_TELLING_LENGTH = 600
"""A call of about so many characters is large enough for values not to agree by chance."""


@dataclass
class ExampleMaker:
    exercise: ExerciseSpec
    suite: Suite
    reference: Namespace
    evidence: Evidence
    proof: list[CheckRun]
    """The reference's runs of the checks."""
    is_public: bool
    """In a self-check, only the inputs that are fixed may give marks too."""
    source: str
    """The reference's code, as it was when it was loaded."""

    def examples(self) -> Examples:
        rounded = self._rounded
        checks = [n for n, run in rounded.items() if self._is_new(run)]
        public = [
            n
            for n, item in enumerate(self.suite.checks.get(self.exercise.name, []))
            if item.path.name == "test_public.py" and (self.is_public or n not in checks)
        ]
        draws = any(isinstance(each.value, Plot) for each in self.evidence.expected)
        if self.evidence.is_live or self.evidence.objects or draws:
            return Examples([], checks, public, [])
        cases = self._cases([*self._calls(rounded), *self.evidence.calls])
        others = self.evidence.calls if self.is_public else self._calls(self._runs(""))
        others = [x for x in others if self.is_public or _data_of(x) not in self._marked]
        return Examples(cases, checks, public, self._known(others, [call for call, _ in cases]))

    def _runs(self, secret: str) -> dict[int, CheckRun]:
        """The checks that the reference passes with this secret, by their positions."""
        runs, name = {}, self.exercise.name
        for position in range(len(self.suite.checks.get(name, []))):
            with suppress(BrokenChecks):
                runs[position] = self.suite.run_one(name, position, self.reference, secret, None)
        return {position: run for position, run in runs.items() if not run.error}

    def _calls(self, runs: dict[int, CheckRun]) -> list[Call]:
        calls = (x for run in runs.values() for name, x in run.calls if name == self.exercise.name)
        return list(dict.fromkeys(calls))

    @cached_property
    def _marked(self) -> set[str]:
        used, rounded = (
            {_data_of(call) for run in runs for _, call in run.calls}
            for runs in (self.proof, self._rounded.values())
        )
        return used & rounded if self.is_public else used

    @cached_property
    def _rounded(self) -> dict[int, CheckRun]:
        return self._runs(EXAMPLES)

    def _is_new(self, run: CheckRun) -> bool:
        """Whether a check has inputs that give no marks. Some of an object's may be the same."""
        calls = sorted((_data_of(call) for _, call in run.calls), key=len)
        return self._marked.isdisjoint(calls[-1:] if self.evidence.is_live else calls)

    def _result(self, args: list[Any], kwargs: dict[str, Any]) -> Outcome:
        with quietly():
            outcome = self.reference.call(self.exercise.name, pack(args, kwargs))
        return outcome.without_extras() if self.exercise.has_extras else outcome

    def _cases(self, calls: list[Call]) -> list[tuple[Call, Outcome]]:
        """The shortest to write come first. Each template has its share."""
        templates = sorted(
            {x for x in calls if len(x) < 20 * _MAX_CHARS}, key=lambda x: (len(x), x)
        )
        templates = templates[:: len(templates) // (2 * _MAX_TEMPLATES) + 1]
        found: dict[Call, tuple[int, Outcome]] = {}
        for template in templates:
            own = sorted(self._versions(template), key=lambda each: each[0])
            share = max(_MAX_CASES // len(templates), 2)
            for length, call, outcome in own[: share - 1] + own[-1:]:
                found[call] = length, outcome
        return [(call, found[call][1]) for call in sorted(found, key=lambda x: found[x][0])]

    def _versions(self, template: Call) -> Iterator[tuple[int, Call, Outcome]]:
        """Those on which the reference's result is finite, and safe from errors of rounding."""
        (original, kwargs), rng, seen = unpack(template), np.random.default_rng(0), set()
        with quietly():
            versions = list(smaller(original, self.exercise.parameters))
            versions += shifted(versions[-1]) if pack(versions[-1], kwargs) in self._marked else []
        for args in versions:
            if (
                (call := pack(args, kwargs)) in seen
                or call in self._marked
                or len(call) > _MAX_CHARS
            ):
                continue
            seen.add(call)
            outcome = self._result(args, kwargs)
            if outcome.error or outcome.value is None or _has_nan(outcome) > _has_nan(original):
                continue
            again = (self._result(nudged(args, original, rng), kwargs) for _ in range(2))
            if all(alike(each.value, outcome.value, self.exercise.tolerance) for each in again):
                with suppress(NoCode):
                    yield len(as_code(args)), call, outcome

    def _known(self, calls: list[Call], spare: list[Call]) -> list[Known]:
        """The reference's values on a few calls, of which those with fractions tell the most."""

        def rank(call: Call) -> tuple[bool, int]:
            arrays = (x for x in map(as_array, unpack(call)[0]) if x is not None)
            return not any((x % 1).any() for x in arrays), abs(len(call) - _TELLING_LENGTH)

        watcher, found = Watcher(), list[Known]()
        function = _watched(self.reference.names, self.source, watcher).get(self.exercise.name)
        with quietly():
            for call in chain(sorted(calls, key=rank), sorted(spare, key=rank)):
                if len(found) < _MAX_KNOWN and len(call) < _MAX_CHARS:
                    run = watcher.run(function, Arguments(call), {}, records=True)
                    if self.exercise.has_extras and isinstance(run.result, tuple):
                        run.result = run.result[0]
                    found += [] if run.error else [Known.of(call, run)]
        return found


def _watched(reference: dict[str, Any], source: str, watcher: Watcher) -> dict[str, Any]:
    """A copy of the reference's names, in which its plain functions report to the watcher."""
    names = reference | watcher.hooks
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and not node.decorator_list:
            with suppress(Exception):  # such as a default that no longer has its value
                rewritten = Sites().rewritten(ast.unparse(node))
                exec(f"from __future__ import annotations\n{rewritten}", names)
    return names


def _data_of(call: Call) -> str:
    """Without the numbers of objects, which differ from run to run."""
    return re.sub(r'"ref": \d+', "", call)


def _has_nan(value: Any) -> bool:
    parts = value.value if isinstance(value, Outcome) else value
    arrays = map(as_array, parts if isinstance(parts, list | tuple) else [parts])
    return any(each is not None and not np.isfinite(each).all() for each in arrays)
