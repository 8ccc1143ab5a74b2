"""Comparing a result with what was expected. Forms are converted, and never broadcast."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..manifest import Tolerance
from .plots import Plot
from .values import Opaque

_TOLERANCE: ContextVar[Tolerance] = ContextVar("tolerance")


@contextmanager
def usual_tolerance(tolerance: Tolerance) -> Iterator[None]:
    """Set what `assert_close` uses unless told otherwise: a check has no way to pass it on."""
    token = _TOLERANCE.set(tolerance)
    try:
        yield
    finally:
        _TOLERANCE.reset(token)


class WrongForm(AssertionError):
    """A result of the wrong type or shape."""


@dataclass(frozen=True, eq=False)
class Difference:
    """Two arrays of one shape, and where they differ."""

    got: np.ndarray
    expected: np.ndarray
    differs: np.ndarray


class WrongNumbers(AssertionError):
    def __init__(self, message: str, difference: Difference) -> None:
        super().__init__(message)
        self.difference = difference


def as_number(result: Any) -> float:
    """A number, also from an array of one element."""
    array = numbers(result, "a number")
    if array.size != 1:
        raise WrongForm(f"got {describe(array)}, expected a single number")
    return float(array.flat[0])


def as_vector(result: Any) -> np.ndarray:
    """A one-dimensional array, also from a list, row, column or Series."""
    array = numbers(result, "a vector")
    if not is_flat(array):
        raise WrongForm(f"got {describe(array)}, expected a vector")
    return array.reshape(-1)


def as_matrix(result: Any) -> np.ndarray:
    """A two-dimensional array, also from nested lists or a DataFrame."""
    array = numbers(result, "a matrix")
    if array.ndim != 2:
        raise WrongForm(f"got {describe(array)}, expected a matrix")
    return array


def as_word(result: Any) -> str:
    """A word in lower case, with no outer spaces, and spaces for its hyphens."""
    spelled = words(result) or []
    if len(spelled) != 1:
        raise WrongForm(f"got {describe(result)}, expected a word")
    return spelled[0]


def as_plot(result: Any) -> Plot:
    """What a function drew."""
    if not isinstance(result, Plot):
        raise WrongForm("nothing was drawn")
    return result


def assert_close(
    actual: Any, expected: Any, rtol: float | None = None, atol: float | None = None
) -> None:
    """Fail unless `actual`, taken in the form of `expected`, is within the tolerances."""
    usual = _TOLERANCE.get(Tolerance())
    tolerance = Tolerance(
        usual.rtol if rtol is None else rtol, usual.atol if atol is None else atol
    )
    _compare(actual, expected, tolerance)


def alike(actual: Any, other: Any, tolerance: Tolerance) -> bool:
    """Whether two results are the same answer. `other` may itself be ill-formed."""
    if isinstance(other, Plot):
        return isinstance(actual, Plot) and _plots_alike(actual, other)
    if (planes := _complex_planes(other)) is not None:
        given = _complex_planes(actual)
        return given is not None and close(given, planes, tolerance)
    if isinstance(other, np.ndarray) and is_flat(other):
        other = other.reshape(-1)
    try:
        _compare(actual, other, tolerance)
    except AssertionError:
        return False
    return True


def close(actual: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> bool:
    return actual.shape == expected.shape and bool(_near(actual, expected, tolerance).all())


def _near(actual: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    with np.errstate(all="ignore"):
        # An entry near zero is a difference of larger ones, so it has their rounding error.
        size = np.abs(expected, where=np.isfinite(expected), out=np.zeros(expected.shape))
        scale = np.maximum(size, size.sum() / max(size.size, 1))
        near = np.abs(actual - expected) <= tolerance.atol + tolerance.rtol * scale
    return np.asarray(near | (actual == expected) | (np.isnan(actual) & np.isnan(expected)))


def _compare(actual: Any, expected: Any, tolerance: Tolerance) -> None:
    if _has_names(expected):
        _compare_by_name(actual, expected, tolerance)
    elif isinstance(expected, set | frozenset):
        if not isinstance(actual, set):
            raise WrongForm(f"got {describe(actual)}, expected a set")
        if actual != expected:
            raise AssertionError(f"got {show(actual)}, expected {show(expected)}")
    elif (wanted := _texts(expected)) is not None:
        if _texts(actual) != wanted:
            raise AssertionError(f"got {show(actual)}, expected {show(expected)}")
    elif _has_parts(expected):
        is_sequence = isinstance(actual, list | tuple) or getattr(actual, "ndim", 0) > 0
        if not is_sequence or len(actual) != len(expected):
            raise WrongForm(f"got {describe(actual)}, expected {len(expected)} results")
        parts = actual if isinstance(actual, list | tuple) else np.asarray(actual)
        for part, wanted_part in zip(parts, expected):
            _compare(part, wanted_part, tolerance)
    elif expected is None or isinstance(expected, Opaque):
        if type(actual) is not type(expected) or actual != expected:
            raise WrongForm(f"got {describe(actual)}, expected {describe(expected)}")
    else:
        target = numbers(expected)
        given = shaped_like(actual, target)
        if not (near := _near(given, target, tolerance)).all():
            message = f"got {show(actual)}, expected {show(expected)}"
            if near.size > 8:
                at = tuple(np.argwhere(~near)[0].tolist())
                message += f". At {show([*at])} it has {show(given[at])} for {show(target[at])}"
            raise WrongNumbers(message, Difference(given, target, ~near))


def _compare_by_name(actual: Any, expected: Any, tolerance: Tolerance) -> None:
    is_series = hasattr(actual, "to_frame") and not isinstance(actual, Opaque)
    if not (_has_names(actual) or (is_series and 0 in expected and hasattr(actual, "items"))):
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
                is_column = hasattr(expected, "columns") and not _has_names(part)
                _compare(one, list(part) if is_column else part, tolerance)
        except AssertionError as error:
            error.args = (f"{show(key)}: {error}",)
            raise


def _by_name(named: Any, most: int) -> dict[Any, list[Any]]:
    """pandas lets a label stand twice. One entry too many is enough to tell a result is wrong."""
    parts: dict[Any, list[Any]] = {}
    for key, part in islice(named.items(), most + 1):
        parts.setdefault(key if key == key else None, []).append(part)  # NaN is a label too
    return parts


def shaped_like(result: Any, target: np.ndarray) -> np.ndarray:
    """A result in the shape of `target`, if it is the same kind of thing."""
    array = numbers(result, describe(target))
    if target.ndim <= 1 and is_flat(array) and array.size == target.size:
        return array.reshape(target.shape)
    if array.shape != target.shape:
        raise WrongForm(f"got {describe(array)}, expected {describe(target)}")
    return array


def numbers(result: Any, wanted: str = "numbers") -> np.ndarray:
    """Real numbers of any shape."""
    try:
        array = np.asarray(result)
        if array.dtype == object:
            array = np.array(array.tolist())
    except ValueError:  # ragged, unless some of its numbers are arrays of one element
        try:
            array = np.array([np.squeeze(numbers(item)) for item in result])
        except (ValueError, WrongForm):
            raise WrongForm(f"got parts of different sizes, expected {wanted}") from None
    if array.dtype.kind == "c":
        if not np.all(np.abs(array.imag) <= 1e-9 * (1 + np.abs(array.real))):
            raise WrongForm(f"got complex numbers, {show(array)}, expected real ones")
        array = array.real
    if array.dtype.kind not in "biuf":
        raise WrongForm(f"got {describe(result)}, expected {wanted}")
    return array.astype(float)


def words(result: Any) -> list[str] | None:
    """A word or a list of words, in plain spelling. None for anything else."""
    texts = _texts(result)
    return texts and [" ".join(re.sub("[-_]", " ", each.casefold()).split()) for each in texts]


def _texts(result: Any) -> list[str] | None:
    if isinstance(result, str):
        return [result]
    if getattr(result, "ndim", 0) == 1 and np.asarray(result).dtype.kind in "OUT":
        result = list(result)
    if isinstance(result, list | tuple) and result and all(isinstance(x, str) for x in result):
        return list(result)
    return None


def entries(result: Any) -> dict[str, Any]:
    """A dict, or a labelled Series, with its keys in plain spelling."""
    if not hasattr(result, "items"):
        raise WrongForm(f"got {describe(result)}, expected a dict")
    return {"".join(words(str(key)) or []): value for key, value in result.items()}


def is_flat(array: np.ndarray) -> bool:
    return sum(length != 1 for length in array.shape) <= 1


def _has_names(value: Any) -> bool:
    """A dict, a DataFrame, or a Series whose labels are not just 0, 1, 2 and so on."""
    if isinstance(value, Opaque):
        return False
    index = getattr(value, "index", None)
    if hasattr(index, "names") and not hasattr(value, "columns"):
        return any(index.names) or list(index) != list(range(len(index)))  # type: ignore[union-attr,arg-type]
    return isinstance(value, dict) or hasattr(value, "columns")


def _has_parts(value: Any) -> bool:
    if isinstance(value, tuple):
        return not all(isinstance(part, int | float | np.number) for part in value)
    if isinstance(value, list):
        try:
            numbers(value)
        except WrongForm:
            return True
    return False


def _complex_planes(result: Any) -> np.ndarray | None:
    """The real and imaginary parts, if some number is not real. Conjugates count as alike."""
    try:
        array = np.asarray(result, dtype=complex).reshape(-1)
    except (TypeError, ValueError):
        return None
    if not np.any(np.abs(array.imag) > 1e-9 * (1 + np.abs(array.real))):
        return None
    return np.array([array.real, np.abs(array.imag)])


def _plots_alike(one: Plot, other: Plot) -> bool:
    """The wording of labels is free, so only their presence counts."""
    return (
        (bool(one.xlabel), bool(one.ylabel)) == (bool(other.xlabel), bool(other.ylabel))
        and len(one.series) == len(other.series)
        and all(any(a.holds(b.x, b.y) for a in one.series) for b in other.series)
    )


def describe(value: Any) -> str:
    """What kind of thing a value is."""
    if value is None:
        return "None"
    if isinstance(value, Opaque):
        return f"an object of type {value.type_name}"
    if isinstance(value, str):
        return f"the text {show(value)}"
    if isinstance(value, list | tuple | dict | set):
        return f"the {type(value).__name__} {show(value)}"
    if isinstance(value, Plot):
        return "a plot"
    match np.shape(value):
        case ():
            return "a single number"
        case (length,):
            return f"a vector of length {length}"
        case (rows, columns):
            return f"a {rows} x {columns} matrix"
    return f"an array of shape {np.shape(value)}"


def show(value: Any, width: int = 160) -> str:
    """A value on one short line."""
    if isinstance(value, np.ndarray | np.generic):
        # No line has room for more, and a large array would take seconds to list.
        corner: Any = (*[slice(width)] * value.ndim, ...)
        value = np.asarray(value)[corner].tolist()
    if isinstance(value, float | complex):
        return f"{value:.7g}"
    if isinstance(value, Opaque | Plot):
        short = {"ellipsis": "...", "function": "a function"}
        return short.get(getattr(value, "type_name", "")) or describe(value)
    if isinstance(value, set | frozenset):
        return "{" + show(sorted(value, key=repr), width)[1:-1] + "}"
    if isinstance(value, list | tuple | dict):
        parts: list[str] = []
        for item in value:
            room = width - len(", ".join(parts))
            if room <= 0:
                parts.append("...")
                break
            entry = f": {show(value[item], max(room, 30))}" if isinstance(value, dict) else ""
            parts.append(show(item, room) + entry)
        brackets = "{}" if isinstance(value, dict) else "[]" if isinstance(value, list) else "()"
        return brackets[0] + ", ".join(parts) + brackets[1]
    if hasattr(value, "columns"):
        columns = {name: list(column) for name, column in value.iloc[:width, :40].items()}
        return f"table {show(columns, width)}"
    if hasattr(value, "to_dict"):
        start = value.iloc[:width]
        return show(start.to_dict() if _has_names(start) else start.tolist(), width)
    if hasattr(value, "names"):  # an index
        return show(value[:width].tolist(), width)
    is_long = isinstance(value, str) and len(value) > max(width, 30)
    return repr(value[: max(width, 30)] + "..." if is_long else value)
