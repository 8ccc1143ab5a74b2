"""Gives a student's result the form that is expected, or raises `WrongForm`.

A result is converted only where that is safe, such as a list or a column to a vector. Arrays are
never broadcast, because that would let a result of the wrong shape pass.
"""

import re
from typing import Any

import numpy as np

from .display import describe, show, without_gradients
from .plots import Plot

_JOINER = re.compile(r"_|(?<=[^\W\d_]{3})-(?=\w)|(?<=\w)-(?=[^\W\d_]{3})")


class WrongForm(AssertionError):
    """A result has the wrong type or shape."""


def as_number(result: Any) -> float:
    """Return a result as a float. An array of one element is accepted too."""
    array = numbers(result, "a number")
    if array.size != 1:
        raise WrongForm(f"got {describe(array)}, expected a single number")
    return float(array.flat[0])


def as_vector(result: Any) -> np.ndarray:
    """Return a result as a one-dimensional array. It may be a list, row, column or Series."""
    array = numbers(result, "a vector")
    if not is_flat(array):
        raise WrongForm(f"got {describe(array)}, expected a vector")
    return array.reshape(-1)


def as_matrix(result: Any) -> np.ndarray:
    """Return a result as a two-dimensional array. It may be nested lists or a DataFrame."""
    array = numbers(result, "a matrix")
    if array.ndim != 2:
        raise WrongForm(f"got {describe(array)}, expected a matrix")
    return array


def as_word(result: Any) -> str:
    """Return a word in lower case, trimmed, and with spaces for its hyphens and underscores."""
    spelled = words(result) or []
    if len(spelled) != 1:
        raise WrongForm(f"got {describe(result)}, expected a word")
    return spelled[0]


def as_plot(result: Any) -> Plot:
    """Return the plot that a function drew, or fail if it drew nothing."""
    if not isinstance(result, Plot):
        raise WrongForm("nothing was drawn")
    return result


def shaped_like(result: Any, target: np.ndarray) -> np.ndarray:
    """Return a result as an array with the shape of `target`, or raise `WrongForm`.

    Only a row, a column or a single number is reshaped, and only if `target` is not a matrix.
    """
    array = numbers(result, describe(target))
    if target.ndim <= 1 and is_flat(array) and array.size == target.size:
        return array.reshape(target.shape)
    if array.shape != target.shape:
        raise WrongForm(f"got {describe(array)}, expected {describe(target)}")
    return array


def numbers(result: Any, wanted: str = "numbers") -> np.ndarray:
    """Return a result as an array of floats, of any shape.

    If it is not made of real numbers, raise `WrongForm`, whose message says what was `wanted`.
    """
    try:
        array = np.asarray(without_gradients(result))
        if array.dtype == object:
            array = np.array(array.tolist())
    except ValueError:
        # The parts differ in shape. That is allowed if some numbers are arrays of one element.
        try:
            array = np.array([np.squeeze(numbers(item)) for item in result])
        except (ValueError, WrongForm):
            raise WrongForm(f"got parts of different sizes, expected {wanted}") from None
    if array.dtype.kind == "c":
        if not np.all(np.abs(array.imag) <= 1e-9 * (1 + np.abs(array.real))):
            raise WrongForm(f"got complex numbers, {show(array)}, expected real ones")
        array = array.real
    if array.dtype.kind == "U" and isinstance(result, np.ndarray):
        raise WrongForm(f"got text, {show(array, 40)}, expected numbers")
    if array.dtype.kind not in "biuf":
        raise WrongForm(f"got {describe(result)}, expected {wanted}")
    return array.astype(float)


def words(result: Any) -> list[str] | None:
    """Return a word or a list of words as a normalised list, or None for any other value.

    Each word is put in lower case and trimmed. Underscores become spaces, and so do hyphens that
    cannot be a minus.
    """
    given = texts(result)
    plain = (re.sub("[‐‑–−]", "-", each.casefold()) for each in given or [])
    return given and [" ".join(_JOINER.sub(" ", each).split()) for each in plain]


def texts(result: Any) -> list[str] | None:
    """Return a string or a sequence of strings as a list, or None for any other value."""
    if isinstance(result, str):
        return [result]
    if (
        getattr(result, "ndim", 0) == 1
        and np.asarray(without_gradients(result)).dtype.kind in "OUT"
    ):
        result = list(result)
    if isinstance(result, list | tuple) and result and all(isinstance(x, str) for x in result):
        return list(result)
    return None


def entries(result: Any) -> dict[str, Any]:
    """Return a dict or a Series as a dict whose keys are normalised as `words` does it."""
    if not hasattr(result, "items"):
        raise WrongForm(f"got {describe(result)}, expected a dict")
    return {"".join(words(str(key)) or []): value for key, value in result.items()}


def is_flat(array: np.ndarray) -> bool:
    """Return whether an array is a single number, a vector, a row or a column."""
    return sum(length != 1 for length in array.shape) <= 1
