"""Simple relations between a student's results and the right ones, such as a constant factor.

They apply to any exercise, and need no entry in its catalogue of mistakes.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from ..declarations import Diagnosis
from ..manifest import Tolerance
from ..wire.compare import close
from ..wire.convert import WrongForm, numbers, shaped_like

Transform = Callable[[np.ndarray], Any]
Pairs = list[tuple[np.ndarray, np.ndarray]]
"""For each input, the student's result and the result that it is compared with, in one shape."""

# Each relation has a function that turns the right result into the student's, the id of its
# diagnosis, and its advice. The first list moves entries about, and the second changes each entry.
_REARRANGED: list[tuple[Transform, str, str]] = [
    (np.transpose, "transposed", "Your result is the transpose of the right one. What is a row?"),
    (np.flip, "reversed", "Your result is the right one in reverse order. Which end comes first?"),
    (np.fliplr, "columns_reversed", "Your columns are in reverse order. Which one comes first?"),
    (np.flipud, "rows_reversed", "Your rows are in reverse order. Which one comes first?"),
]
_RECOMPUTED: list[tuple[Transform, str, str]] = [
    (
        np.trunc,
        "truncated",
        "Your result has lost its fractional part. Is there a `//`, an `int` or an integer array?",
    ),
    (np.floor, "truncated", "Your result is rounded down. Is there a `//` where `/` belongs?"),
    (
        lambda e: 1 - e,
        "one_minus",
        "Your result is 1 minus the right one. Are you measuring the opposite event?",
    ),
    (
        np.abs,
        "absolute_value",
        "Your result is right except that it is never negative. Where is the sign lost?",
    ),
    (np.square, "squared", "Your result is the square of the right one. Is a square root missing?"),
    (
        np.sqrt,
        "square_root",
        "Your result is the square root of the right one. Does the formula take a root?",
    ),
    (
        np.reciprocal,
        "reciprocal",
        "Your result is 1 over the right one. Is a fraction upside down?",
    ),
]
_ALMOST_EXACT = Tolerance(1e-9, 1e-12)


def find_relation(
    results: list[Any], expected: list[Any], rows: list[int], tolerance: Tolerance
) -> Diagnosis | None:
    """The diagnosis for the first relation that holds on every input, or None.

    `rows` has the length of the first argument of each input, which is taken as its number of
    samples.
    """
    try:
        targets = [numbers(each) for each in expected]
    except WrongForm:
        return None
    with np.errstate(all="ignore"):
        for transform, name, advice in _REARRANGED:
            if _holds(results, targets, transform, tolerance):
                return Diagnosis(name, advice)
        pairs = _pair(results, targets)
        return next(_numerical_relations(pairs, rows, tolerance), None) if pairs else None


def find_second_slip(
    results: list[Any], others: list[Any], rows: list[int], tolerance: Tolerance
) -> Diagnosis | None:
    """Look for a factor or a rounding between the results and a known mistake's, `others`."""
    pairs = _pair(results, others)
    if not pairs or len({a.tobytes() for a, _ in pairs}) < 3:  # so few results may fit by chance
        return None
    with np.errstate(all="ignore"):
        if found := next(_scalings(pairs, rows, tolerance), None):
            advice = "Apart from that, it is off by a factor or a sign. Which constant differs?"
            return Diagnosis(found.id, advice)
        return next(_roundings(pairs, range(2, 8)), None)


def _roundings(pairs: Pairs, decimals: range) -> Iterator[Diagnosis]:
    for places in decimals:
        if all(close(a, np.round(e, places), _ALMOST_EXACT) for a, e in pairs):
            advice = f"Your result is rounded to {places} decimals. Can you return it unrounded?"
            yield Diagnosis("rounded", advice)


def _numerical_relations(
    pairs: Pairs, rows: list[int], tolerance: Tolerance
) -> Iterator[Diagnosis]:
    results, targets = [a for a, _ in pairs], [e for _, e in pairs]
    for transform, name, advice in _RECOMPUTED:
        if _holds(results, targets, transform, tolerance):
            yield Diagnosis(name, advice)
    yield from _roundings(pairs, range(8))
    yield from _scalings(pairs, rows, tolerance)
    if all(close(np.sort(a, axis=None), np.sort(e, axis=None), tolerance) for a, e in pairs):
        yield Diagnosis("wrong_order", "The numbers are right. In which order are they asked for?")
    gaps = np.concatenate([(a - e).ravel() for a, e in pairs])
    if len(pairs) > 1 and gaps.size > 2:
        gap = float(np.median(gaps))
        if all(close(a - gap, e, tolerance) for a, e in pairs):
            advice = f"Your result is off by {gap:+.6g} on every input. Which term is extra?"
            yield Diagnosis("constant_offset", advice)


def _scalings(pairs: Pairs, rows: list[int], tolerance: Tolerance) -> Iterator[Diagnosis]:
    """Yield a diagnosis if the results are scaled by a constant, or by the number of samples."""
    factor = _factor(pairs, tolerance)
    if factor is not None and abs(factor - 1) > tolerance.rtol:
        yield _name_size(factor, rows) or _name_factor(factor)
    if len(set(rows)) > 1 and all(rows):
        if _factor([(a, e * n) for (a, e), n in zip(pairs, rows)], tolerance) is not None:
            advice = "Your result grows with the number of samples. Is it divided by that number?"
            yield Diagnosis("not_divided_by_n", advice)
        if _factor([(a, e / n) for (a, e), n in zip(pairs, rows)], tolerance) is not None:
            advice = "Your result is divided by the input's length once too often. Where?"
            yield Diagnosis("divided_by_n", advice)


def _name_size(factor: float, rows: list[int]) -> Diagnosis | None:
    """If all the inputs have as many rows, a factor that seems constant may be that number."""
    if len(set(rows)) > 1 or (count := rows[0]) < 3:
        return None
    for power, name, question in (
        (1, "not_divided_by_n", "Is it divided by their number?"),
        (-1, "divided_by_n", "Is it divided by their number once too often?"),
    ):
        for constant in (1, 2, Fraction(1, 2)):
            if np.isclose(factor, float(size := constant * Fraction(count) ** power), rtol=1e-3):
                advice = f"Your result is {size} times the right one, and there are {count} rows."
                return Diagnosis(name, f"{advice} {question}")
    return None


def _name_factor(factor: float) -> Diagnosis:
    """The diagnosis for a constant factor, which is shown as a simple fraction if one is close."""
    ratio = Fraction(factor).limit_denominator(12)
    if not np.isclose(float(ratio), factor, rtol=1e-3, atol=0):
        ratio = Fraction(0)
    if ratio == -1:
        return Diagnosis("sign", "Your result has the wrong sign on every input. Where is a minus?")
    if ratio == 100:
        return Diagnosis("percent", "Your result is a percentage. What is it as a fraction?")
    name = {Fraction(1, 2): "halved", Fraction(2): "doubled"}.get(ratio, "constant_factor")
    size = ratio or f"{factor:.6g}"
    advice = f"Your result is {size} times the right one on every input. Which constant differs?"
    return Diagnosis(name, advice)


def _factor(pairs: Pairs, tolerance: Tolerance) -> float | None:
    """The one non-zero number that turns each target into its result, or None if there is none."""
    actual, target = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
    usable = np.isfinite(target) & (np.abs(target) > 1e-6)
    if len(np.unique(target[usable])) < 2:
        return None
    factor = float(np.median(actual[usable] / target[usable]))
    if not 1e-9 < abs(factor) < 1e9:
        return None
    return factor if all(close(a / factor, e, tolerance) for a, e in pairs) else None


def _pair(results: list[Any], others: list[Any]) -> Pairs:
    """Pair the results with `others` as arrays. The list is empty if any has the wrong form."""
    try:
        targets = [numbers(each) for each in others]
        return [(shaped_like(result, each), each) for result, each in zip(results, targets)]
    except WrongForm:
        return []


def _holds(
    results: list[Any], targets: list[np.ndarray], transform: Transform, tolerance: Tolerance
) -> bool:
    """Whether each result is its target after `transform`."""
    try:
        pairs = _pair(results, [transform(target) for target in targets])
    except ValueError:  # a vector has no columns to reverse
        return False
    return bool(pairs) and all(close(a, e, tolerance) for a, e in pairs)
