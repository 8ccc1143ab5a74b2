"""New inputs for a function, on each of which the reference gives a steady, telling result."""

import json
import time
import types
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Any

import numpy as np

from ...checks.manifest import Tolerance
from ...checks.suite.recorded import Scenario, part_of, unpacked
from ...checks.wire.convert import WrongForm, numbers
from ...checks.wire.values import encode
from .calls import Call
from .leaves import leaves_of
from .packing import CannotPack, packed
from .reference import (
    Result,
    are_alike,
    is_data,
)
from .results import Part, Results
from .vary import SCALES, Varier

_MAX_CALLS_VARIED, _MAX_CHARS, _TRIES, _SECONDS = 4, 200_000, 6, 30
_CLEARLY = Tolerance(1e-3, 1e-6)


@dataclass(frozen=True, eq=False)
class Input:
    scenario: Scenario
    names: list[str]
    """The parameter of each argument."""
    result: Result
    parts: list[Part]
    """Those of the result that are worth a check."""

    @property
    def key(self) -> str:
        return str(encode(list(self.scenario.arguments)))


@dataclass(eq=False)
class _Source:
    """A recorded call to vary."""

    scenario: Scenario
    names: list[str]
    is_public: bool
    varier: Varier
    scales: list[int] = field(default_factory=lambda: list(SCALES))
    """Those that have not yet failed."""
    is_dull: bool = False
    """Whether its variations have results that hardly depend on them."""


class Inputs:
    def __init__(self, results: Results, rng: Any) -> None:
        self._results, self._reference, self._rng = results, results.reference, rng
        self._calls, self._deadline = results.calls, time.monotonic() + _SECONDS
        self._inputs_seen = {str(encode(list(each.scenario.arguments))) for each in self._calls}
        self._results_seen: set[str] = set()
        self._sources = list(self._sources_to_vary())
        self._matter: set[str] = set()
        for source in self._sources:
            if result := self._reference.run(source.scenario, source.scenario.arguments):
                self._ignored(source.scenario, source.names, result)

    @property
    def can_vary(self) -> bool:
        return bool(self._sources and self._sources[0].scenario.arguments)

    def new(self, count: int, is_public: bool = False) -> list[Input]:
        """Up to `count` of them. Public ones vary only the calls that students see, if any."""
        sources = [each for each in self._sources if each.is_public or not is_public]
        return list(islice(self._new_inputs(sources or self._sources), count))

    def _sources_to_vary(self) -> Iterator[_Source]:
        """Calls that differ from one another, from data and from examples in turn."""

        def kind(call: Call) -> str:
            leaves = leaves_of(call.scenario.arguments, call.names)
            return str(
                [len(x.shape) or (x.data if isinstance(x.data, str | bool) else "") for x in leaves]
            )

        groups: dict[Any, list[Call]] = {}
        for call in sorted(self._calls, key=lambda each: (-len(each.steps), -each.size)):
            groups.setdefault((kind(call), call.is_example, call.piece.cell), []).append(call)
        lasts = [each[-1] for each in groups.values()]
        chosen = [each[0] for each in groups.values()] + lasts + self._calls[::-1]
        firsts = {kind(call): call for call in reversed(chosen)}
        for number, call in enumerate(
            list(dict.fromkeys([*firsts.values(), *chosen]))[:_MAX_CALLS_VARIED]
        ):
            with_all = call.with_defaults(call.defaults if number < 2 else ())
            for each in dict.fromkeys([call, with_all]):
                scenario, names = self._results.scenario(each)
                with suppress(ValueError, TypeError, IndexError):  # an argument of an odd kind
                    yield _Source(
                        scenario, names, call.is_public, self._results.varier(scenario, names)
                    )

    def vetted(
        self, scenario: Scenario, names: list[str], is_example: bool = False
    ) -> Input | None:
        """None if it is no fair input. The result is for its arguments as they are stored."""
        results = self._results
        with suppress(CannotPack, ValueError, WrongForm):
            stored = packed(scenario.steps, results.trace, is_public=False)
            if len(json.dumps(stored)) > _MAX_CHARS:
                return None
            steps = unpacked(stored, types.SimpleNamespace(**results.names))
            read_back = replace(scenario, steps=steps)
            result = self._reference.run(read_back, read_back.arguments)
            if not result or len(result.text) > _MAX_CHARS:
                return None
            if not result.is_finite and results.is_finite:
                return None
            parts = results.parts_of(scenario, result.value)
            is_all_data = all(is_data(part_of(result.value, each)) for each in parts)
            if is_all_data and self._reference.is_well_conditioned(
                read_back, names, result, is_example
            ):
                return Input(scenario, names, result, results.parts_to_check(scenario, result))
        return None

    def _new_input(self, source: _Source) -> Input | None:
        """One that nobody has seen, and if possible with a result that no other input has."""
        repeats = None
        while source.scales and time.monotonic() < self._deadline:
            for _ in range(_TRIES):
                try:
                    arguments = source.varier.variation(self._rng, source.scales[0])
                except (ValueError, TypeError, IndexError):
                    continue
                steps = source.scenario.with_arguments(arguments)
                found = self.vetted(replace(source.scenario, steps=steps), source.names)
                is_new = found and found.key not in self._inputs_seen and found.parts
                if found and is_new and not self._results.has_a_tie(found.scenario, found.result):
                    repeats = found
                    if found.result.text not in self._results_seen and self._tells_much(found):
                        break
            else:
                source.is_dull |= repeats is not None and not self._tells_much(repeats)
            if repeats:
                self._inputs_seen.add(repeats.key)
                self._results_seen.add(repeats.result.text)
                return repeats
            source.scales.pop(0)
        return None

    def _tells_much(self, given: Input) -> bool:
        """Whether its result is not just 0, and depends on each argument that can matter.

        An input on which every error has the same sign, say, would not show how the sign is used.
        """
        ignored = self._ignored(given.scenario, given.names, given.result)
        return not ignored & self._matter and not _is_all_zero(given.result)

    def _ignored(self, scenario: Scenario, names: list[str], result: Result) -> set[str]:
        """The parameters whose size makes no difference here. The others are noted to matter."""
        arguments, ignored = scenario.arguments, set()
        for n in (n for n, each in enumerate(arguments) if _can_be_scaled(each)):
            changed = (*arguments[:n], arguments[n] * 0.7, *arguments[n + 1 :])
            other = self._reference.run(scenario, changed)
            if other and are_alike(other.value, result.value, scenario, _CLEARLY):
                ignored.add(names[n])
            elif other:
                self._matter.add(names[n])
        return ignored

    def _new_inputs(self, sources: list[_Source]) -> Iterator[Input]:
        for source in cycle(sources):
            if source.is_dull and any(each.scales and not each.is_dull for each in sources):
                found = None
            elif (found := self._new_input(source)) and source.is_dull:
                found = None if any(x.scales and not x.is_dull for x in sources) else found
            if found:
                yield found
            elif not any(x.scales for x in sources) or time.monotonic() > self._deadline:
                return


def _can_be_scaled(value: Any) -> bool:
    is_real = isinstance(value, float) or (type(value) is np.ndarray and value.dtype.kind == "f")
    return is_real and bool(np.abs(value).max(initial=0) > 1e-7)


def _is_all_zero(result: Result) -> bool:
    with suppress(WrongForm):
        return bool(np.abs(numbers(result.value)).max(initial=0) < 1e-6)
    return False
