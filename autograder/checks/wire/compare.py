"""Compares a student's result with the expected one, once `convert.py` has given it that form."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..manifest import Tolerance
from .convert import (
    WrongForm,
    is_flat,
    numbers,
    shaped_like,
    texts,
)
from .display import describe, has_names, show, without_gradients
from .plots import Plot
from .values import Opaque

_MAX_PARTS_NAMED = 5
_TOLERANCE: ContextVar[Tolerance] = ContextVar("tolerance")


@contextmanager
def usual_tolerance(tolerance: Tolerance) -> Iterator[None]:
    """Set the default tolerance of `assert_close` inside the block.

    This lets a check use its exercise's tolerance without being given it as an argument.
    """
    token = _TOLERANCE.set(tolerance)
    try:
        yield
    finally:
        _TOLERANCE.reset(token)


@dataclass(frozen=True, eq=False)
class Difference:
    """Holds two arrays of the same shape, and a mask of the entries in which they differ."""

    got: np.ndarray
    expected: np.ndarray
    differs: np.ndarray


class WrongNumbers(AssertionError):
    """A result has the right shape, but some of its numbers are wrong."""

    def __init__(self, message: str, difference: Difference) -> None:
        super().__init__(message)
        self.difference = difference


def assert_close(
    actual: Any, expected: Any, rtol: float | None = None, atol: float | None = None
) -> None:
    """Fail unless `actual`, converted to the form of `expected`, is within the tolerances."""
    usual = _TOLERANCE.get(Tolerance())
    tolerance = Tolerance(
        usual.rtol if rtol is None else rtol, usual.atol if atol is None else atol
    )
    try:
        _compare(actual, expected, tolerance)
    except AssertionError as error:
        vars(error)["refused"] = actual
        raise


def is_about_results(error: BaseException | None) -> bool:
    """Whether `assert_close` raised this. If so, its `refused` is the result that it was given."""
    return hasattr(error, "refused")


def alike(actual: Any, other: Any, tolerance: Tolerance) -> bool:
    """Return whether two results are the same answer.

    Unlike the `expected` of `assert_close`, `other` may itself be wrong, such as the result of a
    known mistake. It may be a plot, hold complex numbers, or be a column instead of a vector.
    """
    if isinstance(other, Plot):
        return isinstance(actual, Plot) and _plots_alike(actual, other)
    if isinstance(other, np.ndarray) and is_flat(other):
        other = other.reshape(-1)
    if _are_floats(actual, other):
        # The searches compare thousands of these, and `_compare` would write a message for each.
        return close(actual.reshape(-1) if is_flat(actual) else actual, other, tolerance)
    if (parts := _complex_parts(other)) is not None:
        given = _complex_parts(actual)
        return given is not None and close(given, parts, tolerance)
    if type(actual) is type(other) is tuple and any(
        _are_floats(x, y) and x.shape == y.shape and not close(x, y, tolerance)
        for x, y in zip(actual, other)
        if getattr(x, "ndim", 0)
    ):
        return False
    try:
        _compare(actual, other, tolerance)
    except AssertionError:
        return False
    return True


def _are_floats(one: Any, other: Any) -> bool:
    return type(one) is type(other) is np.ndarray and one.dtype == other.dtype == float


def close(actual: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> bool:
    """Return whether two arrays have the same shape and agree within the tolerance."""
    if actual.shape != expected.shape:
        return False
    return bool(np.count_nonzero(_close_mask(actual, expected, tolerance)) == actual.size)


def _close_mask(actual: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    """Return a mask of the entries that agree within the tolerance. NaN agrees with NaN."""
    with np.errstate(all="ignore"):
        size = abs(expected)
        if not (is_finite := math.isfinite(total := np.add.reduce(size, axis=None))):
            size = np.where(np.isfinite(size), size, 0)
            total = size.sum()
        # An entry near zero is often a difference of larger numbers, and has their rounding error.
        # So the relative tolerance is applied to at least the mean size of the entries.
        scale = np.maximum(size, total / size.size) if size.size > 1 else size
        near = abs(actual - expected) <= tolerance.atol + tolerance.rtol * scale
    if not is_finite:
        near = near | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    return np.asarray(near)


def _compare(actual: Any, expected: Any, tolerance: Tolerance) -> None:
    """Raise an `AssertionError` unless the two agree. The type of `expected` picks the rule."""
    if has_names(expected):
        _compare_by_name(actual, expected, tolerance)
    elif isinstance(expected, set | frozenset):
        if not isinstance(actual, set):
            raise WrongForm(f"got {describe(actual)}, expected a set")
        if actual != expected:
            raise AssertionError(f"got {show(actual)}, expected {show(expected)}")
    elif (wanted := texts(expected)) is not None:
        if texts(actual) != wanted:
            raise AssertionError(f"got {show(actual)}, expected {show(expected)}")
    elif _has_parts(expected):
        _compare_parts(actual, expected, tolerance)
    elif expected is None or isinstance(expected, Opaque):
        if type(actual) is not type(expected) or actual != expected:
            raise WrongForm(f"got {describe(actual)}, expected {describe(expected)}")
    else:
        target = numbers(expected)
        if isinstance(expected, tuple) and expected[1:] and isinstance(actual, int | float):
            raise WrongForm(f"got a single number, expected {len(expected)} results")
        given = shaped_like(actual, target)
        if not (near := _close_mask(given, target, tolerance)).all():
            message = f"got {show(actual)}, expected {show(expected)}"
            # A long result is hard to read and may be cut short, so point to the first difference.
            if near.size > 8:
                at = tuple(np.argwhere(~near)[0].tolist())
                message += f". At {show([*at])} it has {show(given[at])} for {show(target[at])}"
            raise WrongNumbers(message, Difference(given, target, ~near))


def _compare_parts(actual: Any, expected: Any, tolerance: Tolerance) -> None:
    """Say which of a function's several results is wrong, and which are right."""
    count, is_array = len(expected), getattr(actual, "ndim", 0) > 0
    shapes = [getattr(each, "shape", None) for each in expected if count > 1]
    if is_array and tuple(actual.shape) in shapes or isinstance(actual, int | float):
        raise WrongForm(f"got only {describe(actual)}, expected {count} results")
    if not (is_array or isinstance(actual, list | tuple)) or len(actual) != count:
        raise WrongForm(f"got {describe(actual)}, expected {count} results")
    parts, errors = np.asarray(without_gradients(actual)) if is_array else actual, {}
    for number, (part, wanted) in enumerate(zip(parts, expected), 1):
        try:
            _compare(part, wanted, tolerance)
        except AssertionError as error:
            errors[number] = error
    for number, first in errors.items():
        if isinstance(expected, tuple) and 1 < count <= _MAX_PARTS_NAMED:
            right = " and ".join(str(n) for n in range(1, count + 1) if n not in errors)
            are_right = f"results {right} are" if "and" in right else f"result {right} is"
            start = f"{are_right} right, but not" if right else "in"
            first.args = (f"{start} result {number} of {count}: {first}",)
        raise first


def _compare_by_name(actual: Any, expected: Any, tolerance: Tolerance) -> None:
    """Compare dicts, DataFrames or labelled Series, entry by entry."""
    is_series = hasattr(actual, "to_frame") and not isinstance(actual, Opaque)
    if not (has_names(actual) or (is_series and 0 in expected and hasattr(actual, "items"))):
        raise WrongForm(
            f"got {describe(actual)}, expected results named {show([*expected.keys()][:50])}"
        )
    given, wanted = _by_name(actual, len(expected.keys())), _by_name(expected, len(expected.keys()))
    if given.keys() != wanted.keys():
        names = show([*actual.keys()][:50]), show([*wanted])
        raise WrongForm("got the names {}, expected {}".format(*names))
    for key, parts in wanted.items():
        try:
            if len(given[key]) != len(parts):
                raise WrongForm(f"got {len(given[key])} of that name, expected {len(parts)}")
            for one, part in zip(given[key], parts):
                # A table's rows go by position unless they have labels of their own.
                is_column = hasattr(expected, "columns") and not has_names(part)
                _compare(one, list(part) if is_column else part, tolerance)
        except AssertionError as error:
            error.args = (f"{show(key)}: {error}",)
            raise


def _by_name(named: Any, expected_count: int) -> dict[Any, list[Any]]:
    """Group the entries by label, since pandas allows the same label more than once.

    Reading stops at one entry more than expected, which is enough to show that a result is wrong.
    """
    parts: dict[Any, list[Any]] = {}
    for key, part in islice(named.items(), expected_count + 1):
        parts.setdefault(key if key == key else None, []).append(part)  # NaN is a label too
    return parts


def _has_parts(value: Any) -> bool:
    """Return whether a list or tuple holds several results, to be compared one by one."""
    if isinstance(value, tuple):
        return not all(isinstance(part, int | float | np.number) for part in value)
    if isinstance(value, list):
        try:
            numbers(value)
        except WrongForm:
            return True
    return False


def _complex_parts(result: Any) -> np.ndarray | None:
    """Return the real and imaginary parts as two rows, or None unless some number is complex.

    The imaginary parts lose their signs, so that conjugates count as the same answer.
    """
    try:
        array = np.asarray(without_gradients(result), dtype=complex).reshape(-1)
    except (TypeError, ValueError):
        return None
    if not np.any(np.abs(array.imag) > 1e-9 * (1 + np.abs(array.real))):
        return None
    return np.array([array.real, np.abs(array.imag)])


def _plots_alike(one: Plot, other: Plot) -> bool:
    """Compare the points of two plots. Axis labels may be worded freely, if both have them."""
    return (
        (bool(one.xlabel), bool(one.ylabel)) == (bool(other.xlabel), bool(other.ylabel))
        and len(one.series) == len(other.series)
        and all(any(a.holds(b.x, b.y) for a in one.series) for b in other.series)
    )
