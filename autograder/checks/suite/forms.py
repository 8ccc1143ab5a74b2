"""Short ways to write a check."""

import copy
import sys
from collections.abc import Callable
from itertools import combinations, count
from typing import Any, NoReturn

from ..wire.compare import as_plot, assert_close, show
from ..wire.plots import Plot

_DRAWS = 3


class BrokenChecks(Exception):
    """The checks are at fault, and not the student."""


class PartMarks(AssertionError):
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
    """A check, public and hidden at once, that an answer gives what the reference gives.

    Each input is a tuple of arguments, or a function that draws one from a NumPy generator.
    `call` is given the answer and the arguments, and gives what to compare.
    """
    import pytest  # which a worker does not need

    for each in inputs or [None]:
        if not (callable(each) or isinstance(each, tuple)):
            raise TypeError(f"give tuples of arguments such as (x,), or functions of rng: {each!r}")
    sources, draws = [x for x in inputs for _ in range(_DRAWS if callable(x) else 1)], count(1)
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
            result = call(reference, *(own := copy.deepcopy(args)))
            return result, own if result is None else None

        expected = from_the_reference(exercise, expect)
        result = call(getattr(student, exercise), *args)
        if expected is not None:  # an exam's self-check is told nothing
            _compare(*((args, expected[1]) if expected[0] is None else (result, expected[0])))

    return check


def _compare(result: Any, expected: Any) -> None:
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
