"""Running edited code on the checks' inputs, within a budget, and judging the results."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..manifest import Tolerance
from ..wire.compare import alike, close
from ..wire.outcome import Outcome
from ..wire.plots import Plot
from ..wire.remote import Call, unpack

# A step is one line of code that is run. The numbers below are rough, and their exact sizes were
# found by trial.

# A probe's limit on steps. Too low a limit stops right code, and too high a one lets each endless
# loop waste the budget.
_BASE_STEPS = 200
"""Every call may run this many lines, however small its input is."""
_STEPS_PER_ITEM = 10
"""This allows for a loop over the items of the arguments."""
_STEPS_PER_PAIR = 3
"""This allows for two nested loops over the items."""
_MAX_PAIRED_ITEMS = 25
"""Nested loops are allowed for only up to this many items, since pairs grow too fast."""
_STEPS_PER_ROUND = 12
"""An integer argument may be the number of rounds of a loop, and each round gets this many."""
_MAX_ROUNDS = 10_000
"""A larger integer counts as only this many rounds, so that an endless loop is still stopped."""

# The cost of one step, by the slowest kind of data that the call works on.
_PLAIN_WEIGHT = 1
"""A line of plain Python is the unit of the budget."""
_ARRAY_WEIGHT = 10
"""A line that calls NumPy does more work than a line of plain Python."""
_TABLE_WEIGHT = 600
"""A line that calls pandas is far slower than one that calls NumPy."""
_PLOT_WEIGHT = 6000
"""A line that draws is the slowest of all."""
_COSTLY_WEIGHT = 100
"""A probe above this weight is costly. It lies between the weights of arrays and of tables."""

# What a run costs besides its steps, in lines of plain Python.
_COST_PER_RUN = 40
"""Even the shortest run must be set up, and its result sent back and judged."""
_CHARACTERS_PER_COST = 20
"""Each run gets its own copy of the arguments, so this many characters of them cost 1."""
_COST_PER_COMPILE = 100
"""A source is charged for being compiled only the first time that it is run."""
_COST_PER_COMPILED_LINE = 30
"""A longer source takes longer to compile."""

# Large batches need fewer messages to the worker, but run more edits after the one that is right.
_MAX_BATCH_SIZE = 40
"""A batch has at most this many sources."""
_MAX_BATCH_WEIGHT = 20_000
"""A batch's size times the probe's weight is at most this, so tables and plots get fewer."""
_FIRST_BATCH_DIVISOR = 4
"""The first batch is this many times smaller, since a repair is often among the first edits."""

Ask = Callable[[dict[str, Any]], Any]
"""Sends a request to `worker.trials.run_trials`, in the process that holds the student's code."""


class Exhausted(Exception):
    """The search has used its budget, or lost its worker."""


@dataclass(frozen=True, eq=False)
class Probe:
    """One input to try edited code on, with the reference's result for it."""

    call: Call
    expected: Outcome
    steps: int
    """How many lines a call may run. It is meant to be enough for any sensible answer."""
    weight: float
    """What each line that is run costs, where a line of plain Python costs 1."""
    empty: tuple[int, ...]
    """The positions of the arguments that are empty, such as `[]`."""

    @classmethod
    def of(cls, call: Call, expected: Outcome) -> "Probe":
        """Make a probe, and estimate its limit on steps and its weight from the data."""
        args, kwargs = unpack(call)
        given = [*args, *kwargs.values()]
        size = sum(map(_count_items, given))
        rounds = sum(min(abs(each), _MAX_ROUNDS) for each in given if isinstance(each, int))
        steps = (
            _BASE_STEPS
            + _STEPS_PER_ITEM * size
            + _STEPS_PER_PAIR * min(size, _MAX_PAIRED_ITEMS) ** 2
            + _STEPS_PER_ROUND * rounds
        )
        has_array = '{"array"' in call + json.dumps(expected.encoded)
        weight = _ARRAY_WEIGHT if has_array else _PLAIN_WEIGHT
        weight = _TABLE_WEIGHT if '{"table"' in call else weight
        weight = _PLOT_WEIGHT if isinstance(expected.value, Plot) else weight
        empty = tuple(position for position, each in enumerate(args) if not _count_items(each))
        return cls(call, expected, steps, weight, empty)

    @property
    def is_numerical(self) -> bool:
        """Whether the call works on arrays, tables or plots, or should return a float."""
        return self.weight > _PLAIN_WEIGHT or isinstance(self.expected.value, float)

    @property
    def is_costly(self) -> bool:
        """Whether the call takes a table or draws a plot, which makes every run slow."""
        return self.weight > _COSTLY_WEIGHT

    def batches(self, sources: list[str]) -> list[list[str]]:
        """Split the sources, in order, into the groups that are sent to the worker together."""
        size = max(1, min(_MAX_BATCH_SIZE, int(_MAX_BATCH_WEIGHT // self.weight)))
        starts = [0, *range(max(size // _FIRST_BATCH_DIVISOR, 1), len(sources), size)]
        return [sources[start:end] for start, end in zip(starts, [*starts[1:], None])]


class Run(NamedTuple):
    """What happened when one version of an answer was run on one probe."""

    result: str
    """The worker's reply: the outcome as JSON, or `!` and the name of an exception."""
    outcome: Outcome | None
    """This is None if the code raised an exception or ran too long."""
    is_right: bool
    steps: int
    """How many lines were run."""
    lines: list[int]
    """The numbers of the lines that ran, if they were asked for, then the line where it ended."""


@dataclass
class Prober:
    """Runs versions of an answer on probes, remembers the results, and keeps to a budget."""

    name: str
    """The name of the exercise, which is also the name of the function to call."""
    tolerance: Tolerance
    guards_arguments: bool
    """Whether a version that changes its arguments counts as wrong."""
    is_strict: bool
    """Whether the checks tell a list from a tuple."""
    ask: Ask
    budget: float
    """The work that is left. It counts lines of plain Python, so every machine agrees on it."""
    seconds: float
    """The time limit for one batch. Only code that is slow within a single line comes near it."""
    judged: dict[tuple[str, Probe], tuple[Outcome | None, bool]]
    """Each result's outcome, and whether it is right. Students share this, as results recur."""
    has_extras: bool = False
    """Whether only the first part of a tuple counts."""
    runs: dict[tuple[str, Probe], Run] = field(default_factory=dict)
    _compiled: set[str] = field(default_factory=set)

    def run(self, sources: list[str], probe: Probe, steps: int, lines: bool = False) -> list[Run]:
        """Run each source on a probe for at most `steps` lines, unless its result is known already.

        With `lines`, every source is run afresh, to record which lines it reaches. Raises
        `Exhausted` if the budget is spent, or the worker does not answer for every source.
        """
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
            overhead = _COST_PER_RUN + len(probe.call) / _CHARACTERS_PER_COST
            for source, each in zip(new, reply):
                run = self.runs[source, probe] = self._read(each, probe)
                self.budget -= overhead + max(run.steps, 1) * probe.weight
                if source not in self._compiled:
                    self.budget -= _COST_PER_COMPILE + _COST_PER_COMPILED_LINE * source.count("\n")
            self._compiled.update(new)
        return [self.runs[each, probe] for each in sources]

    def _read(self, reply: Any, probe: Probe) -> Run:
        match reply:
            case [str(result), int(steps), list(lines)] if {*map(type, lines)} <= {int}:
                if (result, probe) not in self.judged:
                    self.judged[result, probe] = self._judge(result, probe.expected)
                return Run(result, *self.judged[result, probe], steps, lines)
        raise Exhausted

    def _judge(self, result: str, expected: Outcome) -> tuple[Outcome | None, bool]:
        """Decode a result, and say whether it is right. An error is right if it was expected."""
        if not result.startswith("!"):
            with suppress(ValueError, RecursionError):
                outcome = Outcome.from_json(json.loads(result))
                outcome = outcome.without_extras() if self.has_extras else outcome
                return outcome, not outcome.changed and self._matches(outcome, expected)
        is_expected_error = expected.error and result[1:] in (
            expected.error.kind,
            expected.error.family,
        )
        return None, bool(is_expected_error)

    def _matches(self, outcome: Outcome, expected: Outcome) -> bool:
        if outcome.error or (self.is_strict and type(outcome.value) is not type(expected.value)):
            return False
        if outcome.encoded == expected.encoded:
            return True
        if isinstance(plot := expected.value, Plot) and _scales_and_legend(
            outcome.value
        ) != _scales_and_legend(plot):
            return False
        actual, right = outcome.array, expected.array
        if actual is not None and right is not None and not close(actual, right, self.tolerance):
            return False
        return alike(outcome.value, expected.value, self.tolerance)


def _scales_and_legend(plot: Any) -> Any:
    return isinstance(plot, Plot) and (plot.xscale, plot.yscale, bool(plot.legend))


def _count_items(value: Any) -> int:
    """How many items a value holds, at any depth. A string counts as one, unless it is empty."""
    if isinstance(value, list | tuple | set | dict):
        return sum(max(_count_items(each), 1) for each in value)
    return min(len(value), 1) if isinstance(value, str) else int(np.prod(np.shape(value)))
