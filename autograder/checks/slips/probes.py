"""The inputs that edits are tried on, and the judging of what comes back."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..manifest import Tolerance
from ..wire.compare import alike, close
from ..wire.outcome import Outcome
from ..wire.plots import Plot
from ..wire.remote import Call, unpack

_BATCH = 40
Ask = Callable[[dict[str, Any]], Any]
"""Has `trials.run_trials` answer a request, wherever the student's names live."""


class Exhausted(Exception):
    """The search has used its budget, or lost its worker."""


@dataclass(frozen=True, eq=False)
class Probe:
    call: Call
    expected: Outcome
    steps: int
    """Enough lines for any sensible answer to run."""
    weight: float
    """The cost of one line, where a line of plain Python costs 1."""
    empty: tuple[int, ...]
    """The positions of its empty arguments."""

    @classmethod
    def of(cls, call: Call, expected: Outcome) -> "Probe":
        args, kwargs = unpack(call)
        given = [*args, *kwargs.values()]
        size = sum(map(_size, given))
        rounds = sum(min(abs(each), 10_000) for each in given if isinstance(each, int))
        steps = 200 + 10 * size + 3 * min(size, 25) ** 2 + 12 * rounds
        weight = 10 if '{"array"' in call + json.dumps(expected.encoded) else 1
        weight = 600 if '{"table"' in call else weight
        weight = 6000 if isinstance(expected.value, Plot) else weight
        empty = tuple(position for position, each in enumerate(args) if not _size(each))
        return cls(call, expected, steps, weight, empty)

    @property
    def is_numerical(self) -> bool:
        return self.weight > 1 or isinstance(self.expected.value, float)

    @property
    def is_costly(self) -> bool:
        """A table or a plot."""
        return self.weight > 100

    def batches(self, sources: list[str]) -> list[list[str]]:
        """The first is short, since a repair is most often among the likeliest few."""
        size = max(1, min(_BATCH, int(20_000 // self.weight)))
        starts = [0, *range(max(size // 4, 1), len(sources), size)]
        return [sources[start:end] for start, end in zip(starts, [*starts[1:], None])]


@dataclass(frozen=True)
class Run:
    result: str
    """As the worker gave it, so equal results are equal text."""
    outcome: Outcome | None
    """None if it raised, or ran too long."""
    is_right: bool
    steps: int
    lines: list[int]
    """The last one is where it ended."""


@dataclass
class Prober:
    """Runs versions of an answer, each at most once on each input, within a budget."""

    name: str
    tolerance: Tolerance
    guards_arguments: bool
    is_strict: bool
    """Whether the checks tell a list from a tuple."""
    ask: Ask
    budget: float
    """In lines of plain Python, so that it is the same on every machine."""
    seconds: float
    """For one batch. Only code that is slow within a single line comes near it."""
    judged: dict[tuple[str, Probe], tuple[Outcome | None, bool]]
    """What each result means. A class's edits give much the same ones."""
    runs: dict[tuple[str, Probe], Run] = field(default_factory=dict)
    _compiled: set[str] = field(default_factory=set)

    def run(self, sources: list[str], probe: Probe, steps: int, lines: bool = False) -> list[Run]:
        new = [each for each in sources if lines or (each, probe) not in self.runs]
        if new:
            if self.budget < 0:
                raise Exhausted
            request = {"trial": self.name, "sources": new, "call": probe.call, "steps": steps}
            request |= {"lines": lines, "guard": self.guards_arguments, "seconds": self.seconds}
            reply = self.ask(request | {"draws": isinstance(probe.expected.value, Plot)})
            if not isinstance(reply, list) or len(reply) != len(new):
                self.budget = -1
                raise Exhausted
            for source, each in zip(new, reply):
                run = self.runs[source, probe] = self._read(each, probe)
                self.budget -= 40 + len(probe.call) / 20 + max(run.steps, 1) * probe.weight
                self.budget -= 0 if source in self._compiled else 100 + 30 * source.count("\n")
            self._compiled.update(new)
        return [self.runs[each, probe] for each in sources]

    def _read(self, reply: Any, probe: Probe) -> Run:
        match reply:
            case [str(result), int(steps), list(lines)] if all(type(x) is int for x in lines):
                if (result, probe) not in self.judged:
                    self.judged[result, probe] = self._judge(result, probe.expected)
                return Run(result, *self.judged[result, probe], steps, lines)
        raise Exhausted

    def _judge(self, result: str, expected: Outcome) -> tuple[Outcome | None, bool]:
        if not result.startswith("!"):
            with suppress(ValueError, RecursionError):
                outcome = Outcome.from_json(json.loads(result))
                return outcome, not outcome.changed and self._is_like(outcome, expected)
        raises = expected.error and result[1:] in (expected.error.kind, expected.error.family)
        return None, bool(raises)

    def _is_like(self, outcome: Outcome, expected: Outcome) -> bool:
        if outcome.error or (self.is_strict and type(outcome.value) is not type(expected.value)):
            return False
        if outcome.encoded == expected.encoded:
            return True
        if isinstance(plot := expected.value, Plot) and _frame(outcome.value) != _frame(plot):
            return False
        ours, theirs = outcome.array, expected.array
        if ours is not None and theirs is not None and not close(ours, theirs, self.tolerance):
            return False
        return alike(outcome.value, expected.value, self.tolerance)


def _frame(plot: Any) -> Any:
    return isinstance(plot, Plot) and (plot.xscale, plot.yscale, bool(plot.legend))


def _size(value: Any) -> int:
    if isinstance(value, list | tuple | set | dict):
        return sum(max(_size(each), 1) for each in value)
    return min(len(value), 1) if isinstance(value, str) else int(np.size(value))
