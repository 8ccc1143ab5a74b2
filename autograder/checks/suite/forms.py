"""Helpers for the authors of checks: `agrees` makes a whole check, and `part_marks` ends one."""

import copy
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import count
from typing import Any, NoReturn

import numpy as np

from ..chance.features import Describer, Layout, layout_of
from ..chance.runs import parameters_of, results
from ..chance.spread import RUNS, Spread
from ..wire.compare import assert_close
from ..wire.convert import WrongForm, as_plot
from ..wire.display import show
from ..wire.outcome import Outcome
from ..wire.plots import Plot
from ..wire.values import encode
from ..wire.view import RANDOM
from .same_plot import assert_shows

_DRAWS_PER_RANDOM_INPUT = 3
"""`agrees` makes this many cases from each function that draws a random input."""
_REDRAWS = 12


class BrokenChecks(Exception):
    """Raised when the fault is in the checks, and not in the student's answer."""


class PartMarks(AssertionError):
    """Raised by `part_marks`. The check fails, but still earns `share` of its marks."""

    def __init__(self, share: float, reason: str) -> None:
        super().__init__(reason)
        self.share = share


def part_marks(share: float, reason: str) -> NoReturn:
    """End a check with this share of its marks. The student reads the reason."""
    if not 0 <= share < 1:
        raise BrokenChecks(f"part_marks takes a share from 0 to below 1, and was given {share}")
    raise PartMarks(float(share), reason)


def _just_call(answer: Any, *args: Any) -> Any:
    return answer(*args)


def agrees(
    exercise: str,
    *inputs: tuple[Any, ...] | Callable[[Any], tuple[Any, ...]],
    call: Callable[..., Any] = _just_call,
    weight: float = 1,
    random: bool = False,
) -> Any:
    """Make a check that an answer gives what the reference gives. It is both public and hidden.

    Each input is a tuple of arguments, or a function that draws one from a NumPy generator. `call`
    is given the answer and the arguments, and returns what to compare. With `random`, the answer
    draws random numbers of its own, and its results over many runs are compared.
    """
    import pytest  # imported here, because a worker loads this module and does not need pytest

    for each in inputs or [None]:
        if not (callable(each) or isinstance(each, tuple)):
            raise TypeError(f"give tuples of arguments such as (x,), or functions of rng: {each!r}")
    repeats = 1 if random else _DRAWS_PER_RANDOM_INPUT  # each is then run hundreds of times
    sources = [x for x in inputs for _ in range(repeats if callable(x) else 1)]
    draws, varied = count(1), dict[str, Any]()
    cases = [
        (x, f"random input {next(draws)}" if callable(x) else show(x, 50)[1:-1]) for x in sources
    ]

    @pytest.mark.exercise(exercise, weight=weight, line=sys._getframe(1).f_lineno)
    @pytest.mark.parametrize("source, label", cases, ids=[*map(str, range(len(cases)))])
    def check(
        student: Any, rng: Any, rng_of_case: Any, from_the_reference: Any, source: Any, label: str
    ) -> None:
        """The result on {label}."""
        own = [n for n, case in enumerate(cases) if case[0] is source]
        if callable(source) and cases[own[-1]][1] == label and own[:-1]:
            _move_to_a_varied_draw(source, rng, [rng_of_case(n) for n in own[:-1]], varied)
        args = _arguments(source(rng) if callable(source) else copy.deepcopy(source))
        if random:
            seeds = rng.integers(1 << 62, size=2).tolist()
            return _compare_runs(student, from_the_reference, exercise, call, args, seeds)

        def expect(reference: Any) -> tuple[Any, Any]:
            # A function that returns None works in place, so its arguments are compared instead.
            result = call(reference, *(copied := copy.deepcopy(args)))
            return result, copied if result is None else None

        expected = from_the_reference(exercise, expect)
        result = call(getattr(student, exercise), *args)
        if expected is not None:  # an exam's self-check has no expected results
            _compare(*((args, expected[1]) if expected[0] is None else (result, expected[0])))
        return None

    return check


def _arguments(given: Any) -> tuple[Any, ...]:
    return given if isinstance(given, tuple) else (given,)


def _move_to_a_varied_draw(
    draw: Callable[[Any], Any], rng: Any, earlier: list[Any], found: dict[str, Any]
) -> None:
    """Pass over draws that repeat a size or a setting which all the earlier draws had by chance.

    An answer that ignores that argument would otherwise pass. `found` remembers where each
    generator was moved to.
    """

    def settings(generator: Any) -> set[tuple[int, str]]:
        arguments = enumerate(_arguments(draw(generator)))
        return {
            (n, repr(x) if np.isscalar(x) else str(getattr(x, "shape", ""))) for n, x in arguments
        }

    if (start := str(rng.bit_generator.state)) not in found:
        common = set.intersection(*map(settings, earlier))
        tries = [(rng.bit_generator.state, settings(rng)) for _ in range(_REDRAWS)]
        found[start] = min(tries, key=lambda each: len(each[1] & common))[0]
    rng.bit_generator.state = found[start]


def _compare(result: Any, expected: Any) -> None:
    if isinstance(expected, Plot):
        return assert_shows(as_plot(result), expected)
    return assert_close(result, expected)


def _compare_runs(
    student: Any,
    from_the_reference: Any,
    exercise: str,
    call: Callable[..., Any],
    args: tuple[Any, ...],
    seeds: list[int],
) -> None:
    """Assert that over many runs, an answer's results are spread as the reference's are."""
    names = student._exercises[exercise].parameters if call is _just_call else parameters_of(call)
    expected = from_the_reference(
        exercise, lambda x: spread_of_runs(x, call, args, names, seeds[0])
    )
    assert_spread(student, exercise, call, args, names, seeds[1], expected)


def spread_of_runs(
    reference: Any, call: Callable[..., Any], args: tuple[Any, ...], names: list[str], seed: int
) -> tuple[Layout, Any]:
    """The parts of the reference's result, and how they vary. `names` are those of `args`."""
    with closing(results(partial(call, reference), args, names, seed)) as runs:
        layout = layout_of(next(runs))
    try:
        ours = _spread(partial(call, reference), args, names, layout, seed)
    except WrongForm as error:
        raise BrokenChecks(f"with random=True, the reference {error}. Use call=") from None
    if not ours.varies:
        raise BrokenChecks(
            "random=True, but the reference gives the same result on every run of this input. "
            "Take any fixed seed out of it, or give this input to an `agrees` of its own"
        )
    return layout, ours.as_data()


def assert_spread(
    student: Any,
    exercise: str,
    call: Callable[..., Any],
    args: tuple[Any, ...],
    names: list[str],
    seed: int,
    expected: tuple[Layout, Any] | None,
) -> None:
    """`expected` is what `spread_of_runs` gave. An exam's self-check has none."""
    view, answer = student._view, partial(call, getattr(student, exercise))
    # A check's first call seeds the worker afresh, so equal code gets equal marks.
    answer(*copy.deepcopy(args))
    view.found.add(RANDOM)
    if expected is None:
        return
    theirs, ours = _spread(answer, args, names, expected[0], seed), Spread.from_data(expected[1])
    assert ours
    view.last = Outcome(theirs.as_data(), encoded=encode(theirs.as_data()))
    if difference := theirs.difference_from(ours, student._exercises[exercise].tolerance):
        assert theirs.varies, (
            f"it gave the same result on all {RUNS} runs, and should vary. Does it draw at "
            "random from all that it should, with no seed of its own?"
        )
        raise AssertionError(f"over {RUNS} runs, {difference}")


def _spread(
    answer: Callable[..., Any], args: tuple[Any, ...], names: list[str], layout: Layout, seed: int
) -> Spread:
    describer = Describer(args, layout)
    with closing(results(answer, args, names, seed)) as runs:
        return Spread.of([describer.features(each) for each in runs])
