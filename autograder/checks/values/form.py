"""Faults that are not in a formula: a crash, results of the wrong form, and chance."""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from .known import same
from .trial import Fault, Trial
from .watch import Event, Pass, Run, as_array

_MAX_PARTS = 5
_NAMES_ITS_CAUSE = re.compile(
    r"NameError|UnboundLocalError|AttributeError: module |TypeError: .*\(\) (missing|takes|got)"
)


def of_a_crash(trial: Trial, run: Run, last: Pass) -> Iterator[Fault]:
    """The statement itself, unless it was given an array of a shape that has no place here."""

    def is_ordinary(event: Event) -> bool:
        if not isinstance(event.given, np.ndarray) or event.array is None:
            return True
        return (trial.known.has if event.array.ndim > 1 else trial.known.resembles)(event.array)

    if _NAMES_ITS_CAUSE.match(f"{type(run.error).__name__}: {run.error}"):
        yield Fault(last.statement, "crash", is_sure=False)
    elif drawn := first_draw(trial, run):
        yield Fault(drawn.during.outermost, "random", is_sure=False)
    elif origin := first_odd_shape(trial, run, last):
        yield Fault(origin.statement, "shape", is_sure=False)
    elif all(map(is_ordinary, trial.inputs(run, last))):
        yield Fault(last.statement, "crash", is_sure=False)


def of_an_odd_shape(trial: Trial, run: Run, part: int) -> Fault | None:
    """Where a result of a shape that the reference never has began to go wrong."""
    array = as_array(trial.part(run, part))
    is_odd = array is not None and array.size != np.size(trial.expected[part])
    origin = (
        is_odd and trial.known.is_odd(array) and run.last and first_odd_shape(trial, run, run.last)
    )
    return Fault(origin.statement, "shape", is_sure=False) if origin else None


def first_odd_shape(trial: Trial, run: Run, during: Pass) -> Pass | None:
    arrays = (x for x in during.events if isinstance(x.given, np.ndarray) and x.array is not None)
    odd = [each for each in arrays if trial.known.is_odd(each.array)]
    makers = [x for x in (trial.maker(run, each) for each in odd) if x]
    makers = [each for each in makers if each.during is not during]
    if not makers:
        return None
    first = min(makers, key=lambda each: each.time).during
    return first_odd_shape(trial, run, first) or first


def of_the_form(trial: Trial, run: Run, last: Pass) -> Iterator[Fault]:
    """Works out which result is which. Any but the plain way is the fault of the `return`."""
    expected, result = list(map(as_array, trial.expected)), run.result
    if any(each is None for each in expected) or len(expected) > _MAX_PARTS or result is None:
        return
    plain = [(n, False) for n in range(len(expected))]
    got = [result]
    if isinstance(trial.known.result, tuple):
        is_stacked = isinstance(result, np.ndarray) and result.ndim > 0
        is_stacked = is_stacked and result.size == sum(each.size for each in expected)
        if not (isinstance(result, tuple | list) or is_stacked) or len(result) != len(expected):
            yield from [Fault(last.statement, "results")] * trial.lines[last.statement].returns
            return
        got = list(result)

    def fit(value: Any, right: Any) -> tuple[int, bool]:
        """How well it fits, and whether only its last entry does."""
        array, is_last = as_array(value), False
        if isinstance(value, list) and value and (array is None or array.size != right.size):
            array, is_last = as_array(value[-1]), True
        if array is None or array.size != right.size:
            return 0, False
        return 1 + same(array, right), is_last

    def score(order: tuple[int, ...]) -> int:
        fits = [fit(got[n], right)[0] for n, right in zip(order, expected)]
        return sum(fits) if all(fits) else 0

    best = max(permutations(range(len(got))), key=score)
    trial.order = [(n, fit(got[n], right)[1]) for n, right in zip(best, expected)]
    if trial.order != plain:
        is_history = any(is_last for _, is_last in trial.order)
        yield Fault(last.statement, "results" if is_history else "sequence", not is_history)


def first_draw(trial: Trial, run: Run) -> Event | None:
    """Where chance comes in, if the result depends on it. The reference's does not."""
    trial.reseed(1)
    again = trial.run({}, records=True)
    if not run.error and not any(
        trial.changes(run, again, part) for part in range(len(trial.order))
    ):
        return None
    pairs = zip(run.events, again.events)
    return next((a for a, b in pairs if a.array is not None and _differ(a.array, b.array)), None)


def _differ(one: np.ndarray, other: np.ndarray | None) -> bool:
    """Whether they print differently. Printing is slow, so equal arrays are passed over first."""
    is_equal = other is not None and (one.shape, one.tobytes()) == (other.shape, other.tobytes())
    return not is_equal and repr(one) != repr(other)
