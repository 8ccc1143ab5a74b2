"""Helpers for the authors of checks: `agrees` makes a whole check, and `part_marks` ends one."""

import copy
import sys
from collections.abc import Callable
from itertools import combinations, count
from typing import Any, NoReturn

from ..wire.compare import as_plot, assert_close, show
from ..wire.plots import Plot

_DRAWS_PER_RANDOM_INPUT = 3
"""`agrees` makes this many cases from each function that draws a random input."""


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


def agrees(
    exercise: str,
    *inputs: tuple[Any, ...] | Callable[[Any], tuple[Any, ...]],
    call: Callable[..., Any] = lambda answer, *args: answer(*args),
    weight: float = 1,
) -> Any:
    """Make a check that an answer gives what the reference gives. It is both public and hidden.

    Each input is a tuple of arguments, or a function that draws one from a NumPy generator. `call`
    is given the answer and the arguments, and returns what to compare.
    """
    import pytest  # imported here, because a worker loads this module and does not need pytest

    for each in inputs or [None]:
        if not (callable(each) or isinstance(each, tuple)):
            raise TypeError(f"give tuples of arguments such as (x,), or functions of rng: {each!r}")
    sources = [x for x in inputs for _ in range(_DRAWS_PER_RANDOM_INPUT if callable(x) else 1)]
    draws = count(1)
    cases = [
        (x, f"random input {next(draws)}" if callable(x) else show(x, 50)[1:-1]) for x in sources
    ]

    @pytest.mark.exercise(exercise, weight=weight, line=sys._getframe(1).f_lineno)
    @pytest.mark.parametrize("source, label", cases, ids=[*map(str, range(len(cases)))])
    def check(student: Any, rng: Any, from_the_reference: Any, source: Any, label: str) -> None:
        """Right on {label}."""
        args = source(rng) if callable(source) else copy.deepcopy(source)
        args = args if isinstance(args, tuple) else (args,)

        def expect(reference: Any) -> tuple[Any, Any]:
            # A function that returns None works in place, so its arguments are compared instead.
            result = call(reference, *(copied := copy.deepcopy(args)))
            return result, copied if result is None else None

        expected = from_the_reference(exercise, expect)
        result = call(getattr(student, exercise), *args)
        if expected is not None:  # an exam's self-check has no expected results
            _compare(*((args, expected[1]) if expected[0] is None else (result, expected[0])))

    return check


def _compare(result: Any, expected: Any) -> None:
    """Assert that a result is close to the expected one.

    A plot must have every expected curve and the same scales. It needs axis labels and a legend
    wherever the expected plot has them, but their wording is free.
    """
    if not isinstance(expected, Plot):
        return assert_close(result, expected)
    plot = as_plot(result)
    for each in expected.series:
        plot.find(each.x, each.y, each.label or "the data")
    for axis in "xy":
        label, scale = (getattr(expected, axis + each) for each in ("label", "scale"))
        assert getattr(plot, f"{axis}label") or not label, f"the {axis} axis has no label"
        assert getattr(plot, f"{axis}scale") == scale, (
            f"the scale of the {axis} axis is not {scale}"
        )
    assert plot.legend or not expected.legend, "there is no legend"
    for one, other in combinations(expected.series, 2):
        first, second = ({x.label for x in plot.series if x.holds(e.x, e.y)} for e in (one, other))
        is_apart = one.label != other.label and not one.holds(other.x, other.y)
        shared = first & second & {*plot.legend}
        assert not (is_apart and expected.legend and shared), "the legend gives two curves one name"
    return None
