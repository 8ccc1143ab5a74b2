"""Learns what a function gives that can be compared, and whether chance has a part in it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from ...checks.chance.features import Describer, layout_of
from ...checks.chance.runs import SEED_NAMES
from ...checks.manifest import Tolerance
from ...checks.suite.recorded import Scenario, part_of
from ...checks.wire.convert import WrongForm
from ..stubs import RAISE, stub_text
from .calls import Call
from .leaves import leaves_of
from .pieces import Piece, task_of
from .reference import (
    ByHand,
    Reference,
    Result,
    are_alike,
    asks_only_for_the_first,
    is_data,
    other_signs,
    scenario_of,
    uses_single_precision,
    with_other_seeds,
)
from .ties import with_other_ties
from .trace import HEADER, Trace
from .vary import SAYS_ORDER, SCALES, Varier

_MAX_PARTS = 8
_FIXES_A_SEED = re.compile(r"(?:seed\(|default_rng\(|RandomState\(|random_state *= *)(\d+)")
Part = list[int] | None
"""The position of one of several results, and their number. None is the whole result."""


class Results:
    def __init__(self, piece: Piece, trace: Trace, names: dict[str, Any], seconds: float) -> None:
        """`names` are the reference's. Raises `ByHand` if nothing can be compared fairly."""
        self.piece, self.trace, self.names = piece, trace, names
        self.task = task_of(piece, trace.pieces)
        self.reference = Reference(names.get(piece.name), seconds)
        self.calls = [
            x.with_defaults(SEED_NAMES) for x in trace.recorder.calls[piece] if not x.raised
        ]
        self.parts: list[Part] = [None]
        self.chance: Literal["", "random", "seeded"] = ""
        """A "seeded" function is random, and takes its seed as an argument."""
        self.first_only = self.is_single_precision = False
        self.up_to_sign: list[int] = []
        self._in_order = "sort_" in piece.secret and bool(SAYS_ORDER.search(self.task))
        self.is_finite = True
        """If it is not, then NaN or infinity is part of a right result."""
        self.notes: list[str] = []
        definitions = (x for x in trace.ran if x.piece is piece and piece.name in x.changes)
        self.source = next(definitions).statement.source + "\n"
        self._blank = Reference(self._with_nothing_written(), seconds)
        self._other_ties = self.reference
        with suppress(Exception):
            self._other_ties = Reference(with_other_ties(self.source, names)[piece.name], seconds)
        if not self.calls:
            raise ByHand(self._why_no_call())
        self._learn()

    def scenario(self, call: Call) -> tuple[Scenario, list[str]]:
        """How to make this call again for a result to compare, and each argument's name."""
        is_class = isinstance(self.reference.answer, type)
        scenario = scenario_of(call, self.reference, self.task, is_class)
        scenario = replace(scenario, first_only=self.first_only, in_order=self._in_order)
        scenario = replace(scenario, up_to_sign=self.up_to_sign)
        return scenario, call.names + [""] * len(scenario.arguments[len(call.names) :])

    def varier(self, scenario: Scenario, names: list[str]) -> Varier:
        def outcome(arguments: tuple[Any, ...]) -> str | None:
            result = self.reference.run(scenario, arguments)
            return result.text if result else None

        calls = [leaves_of(call.scenario.arguments, call.names) for call in self.calls]
        return Varier(scenario.arguments, names, calls, self.task, outcome)

    def parts_to_check(self, scenario: Scenario, result: Result) -> list[Part]:
        """The parts of a result, without those that the untouched stub gets right too."""
        blank = self._blank.run(scenario, scenario.arguments)

        def is_free(part: Part) -> bool:
            with suppress(WrongForm):
                ours = part_of(result.value, part)
                return blank is not None and are_alike(part_of(blank.value, part), ours, scenario)
            return False

        return [each for each in self.parts_of(scenario, result.value) if not is_free(each)]

    def parts_of(self, scenario: Scenario, value: Any) -> list[Part]:
        """An object has as many results as there are calls of its methods, which may vary."""
        count = len(value) if isinstance(value, tuple) else 0
        is_usual = self.parts[0] and self.parts[0][1] == count
        if is_usual or not scenario.steps[1:]:
            return self.parts
        return [[n, count] for n in range(count)] if 1 < count <= _MAX_PARTS else [None]

    def has_a_tie(self, scenario: Scenario, result: Result) -> bool:
        """Whether the result depends on which of two equals is picked."""
        other = self._other_ties.run(scenario, scenario.arguments)
        return other is not None and not are_alike(other.value, result.value, scenario)

    def _why_no_call(self) -> str:
        if error := self.trace.recorder.errors.get(self.piece):
            return f"every call of it fails. {error.rstrip('.')}"
        for ran in (x for x in self.trace.ran if x.error and self.piece.name in x.reached):
            return f"cell {ran.piece.cell} stops before it calls it"
        return "the notebook never calls it. Call it once, and it can be checked"

    def _with_nothing_written(self) -> Any:
        names = dict(self.names)
        with suppress(Exception):
            exec(HEADER + stub_text(self.piece.lines, lambda *_: []).replace(RAISE, "pass"), names)
        stub = names.get(self.piece.name)
        return None if stub is self.reference.answer else stub

    def _learn(self) -> None:
        """From the first call that can be made again, or else from a smaller one like it.

        The largest come first, since a small edge case may not show all that a function does.
        """
        calls = sorted(self.calls, key=lambda x: (-len(x.steps), -x.size))
        for scenario, names in map(self.scenario, dict.fromkeys([*calls[:2], calls[-1]])):
            if not self.reference.run(scenario, scenario.arguments):
                smaller = self.varier(scenario, names).variation(
                    np.random.default_rng(0), SCALES[0]
                )
                scenario = replace(scenario, steps=scenario.with_arguments(smaller))
            if result := self.reference.run(scenario, scenario.arguments):
                break
        else:
            raise ByHand("it is too slow, or fails when its calls are made again at the end")
        self.is_finite = result.is_finite
        value, name = result.value, self.piece.name
        uses = [x.shown for x in self.trace.pieces if x.role != "prose"]
        unpacking = re.findall(
            rf"(?m), *\w+\)? *= *{name}\(|{name}\(.*\)\[|assert.*{name}\(", "\n".join(uses)
        )
        if asks_only_for_the_first(value, self.piece.secret, self.piece.shown, "".join(unpacking)):
            self.first_only = True
            self.notes.append("Its docstring asks for one result, so only the first counts.")
            scenario, value = replace(scenario, first_only=True), value[0]
        self._learn_its_parts(scenario, names, value)
        self.is_single_precision = uses_single_precision([scenario.arguments, value])

    def _learn_its_parts(self, scenario: Scenario, names: list[str], value: Any) -> None:
        def run(arguments: tuple[Any, ...], seed: int = 0) -> Any:
            result = self.reference.run(scenario, arguments, seed)
            return result and result.value

        def is_the_same(other: Any, part: Part = None) -> bool:
            with suppress(WrongForm):
                return are_alike(
                    part_of(other, part), part_of(value, part), scenario, Tolerance(1e-9, 0)
                )
            return False

        arguments = scenario.arguments
        if isinstance(value, tuple) and 1 < len(value) <= _MAX_PARTS:
            self.parts = [[n, len(value)] for n in range(len(value))]
        self.parts = [x for x in self.parts if is_data(part_of(value, x))]
        if not self.parts or (isinstance(value, tuple) and not value):
            raise ByHand("it returns nothing that can be compared")
        again = run(arguments)
        self.parts = [each for each in self.parts if is_the_same(again, each)]
        if not self.parts:
            raise ByHand("it gives another result each time, even with the same random numbers")

        def varies(others: Iterator[Any]) -> bool:
            return any(not is_the_same(other, x) for other in others for x in self.parts)

        if varies(run(arguments, seed) for seed in (1, 2, 3)):
            self.chance = "random"
            self.notes.append("An answer must draw each result about as often as yours does.")
        elif varies(iter([run(with_other_seeds(arguments, names))])):
            self.chance = "seeded"
        elif seeds := _FIXES_A_SEED.findall(self.piece.secret):
            if not all(re.search(rf"\b{each}\b", self.task) for each in seeds):
                raise ByHand("it draws from a seed that the task does not give")
            self.notes.append("Its seed is fixed, so an answer must draw exactly as it does.")
        if self.chance and len(scenario.steps) > 1:
            raise ByHand("it is a model that draws random numbers")
        with other_signs():
            other = value if self.chance else run(arguments)
        self.up_to_sign = [x[0] if x else 0 for x in self.parts if not is_the_same(other, x)]
        if self.up_to_sign:
            self.notes.append("Each of its vectors may have either sign, as eigenvectors may.")
        if self.chance and len(self.parts) > 1:
            with suppress(WrongForm):  # parts that are picked from the input belong together
                if (
                    Describer(arguments, layout_of(value)).features(value).selections
                    or self.parts[3:]
                ):
                    self.parts = [None]
