"""Numbers that describe one run's result, such as its length, its mean and its first entry."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any

import numpy as np

from ..wire.convert import WrongForm, numbers
from ..wire.display import describe
from ..wire.plots import Plot
from ..wire.values import Opaque

_MAX_PARTS, _MAX_ENTRIES, MANY = 8, 12, 5
ENTRY = "entry"
"""Starts the name of each feature that depends on the order within a part."""

Layout = Any
"""How a result splits into parts: a list or a dict of layouts, or None for a single array."""


def layout_of(result: Any, depth: int = 0) -> Layout:
    if depth and isinstance(result, list) and all(isinstance(each, list) for each in result):
        with suppress(WrongForm):
            numbers(result)
            return None  # a matrix, as `tolist` gives it
    if depth < 3 and isinstance(result, dict):
        return {key: layout_of(result[key], depth + 1) for key in list(result)[:_MAX_PARTS]}
    if depth < 3 and isinstance(result, list | tuple) and not all(map(np.isscalar, result)):
        return [layout_of(each, depth + 1) for each in result[:_MAX_PARTS]]
    return None


@dataclass(frozen=True)
class Features:
    values: dict[str, float]
    """By a name that a student can read."""
    parts: list[str]
    selections: set[str]
    """The parts that may be a selection, of the input's rows or of their numbers."""


class Describer:
    """Describes the results of calls that all have the same arguments."""

    def __init__(self, args: tuple[Any, ...], layout: Layout) -> None:
        self._layout, self._inputs = layout, []
        for each in args:
            with suppress(WrongForm):
                if (array := _as_array(each)).ndim and array.size > 1:
                    self._inputs.append(_row_keys(array))
        self._known = np.unique(np.concatenate([[np.inf], *self._inputs]))
        rows = [self._rows_among_inputs(each) for each in self._inputs]
        self._pairs = {
            pair for a, b in permutations(rows, 2) if len(a) == len(b) for pair in zip(a, b)
        }

    def features(self, result: Any) -> Features:
        values: dict[str, float] = {}
        parts = dict(_parts(result, self._layout, "the result", values))
        keys = {name: _row_keys(array) for name, array in parts.items()}
        rows = {name: self._rows_among_inputs(each) for name, each in keys.items()}
        selections = set()
        for name, array in parts.items():
            values |= _of_one_part(name, array, keys[name])
            are_numbers = (array % 1 == 0).all() and len(array) > 1
            is_long_or_distinct = len(array) >= MANY or len(set(keys[name])) == len(array)
            if -1 not in rows[name] or (are_numbers and is_long_or_distinct):
                selections.add(name)
        for one, other in combinations(parts, 2):
            both = f"{one} and {other}"
            if parts[one].shape[1:] == parts[other].shape[1:]:
                shared = len(np.intersect1d(keys[one], keys[other]))
                values[f"the number of rows that {both} share"] = shared
            if len(rows[one]) == len(rows[other]) and self._pairs:
                kept = sum(pair in self._pairs for pair in zip(rows[one], rows[other]))
                values[f"the number of rows in which {both} are paired as in the input"] = kept
        return Features(values, list(parts), selections)

    def _rows_among_inputs(self, keys: np.ndarray) -> list[int]:
        """A number for each row that is one of the input's, but for rounding, and otherwise -1."""
        slack = 1e-5 * (1 + np.abs(keys))
        places = np.minimum(np.searchsorted(self._known, keys - slack), len(self._known) - 1)
        return np.where(np.abs(self._known[places] - keys) <= slack, places, -1).tolist()


def _parts(
    result: Any, layout: Layout, name: str, lengths: dict[str, float]
) -> Iterator[tuple[str, np.ndarray]]:
    if layout is None:
        array = _as_array(result)
        yield name, array.reshape(-1) if array.ndim < 2 or array.shape[1:] == (1,) else array
        return
    if isinstance(layout, dict):
        if not hasattr(result, "keys") or not all(key in result for key in layout):
            raise WrongForm(f"got {describe(result)}, expected results named {list(layout)}")
        keys = list(layout)
    elif isinstance(result, list | tuple) or (isinstance(result, np.ndarray) and result.ndim):
        keys = list(range(min(len(layout), len(result))))
    else:
        raise WrongForm(f"got {describe(result)}, expected several results")
    lengths[f"the length of {name}"] = len(result)
    for key in keys:
        yield from _parts(
            result[key], layout[key], f"{name.removeprefix('the ')}[{key!r}]", lengths
        )


def _as_array(value: Any) -> np.ndarray:
    """An array of floats. Text and dates become numbers that stand for them."""
    if value is None or isinstance(value, Opaque | Plot | dict):
        raise WrongForm(f"got {describe(value)}, expected numbers")
    value = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
    try:
        array = numbers(value)
    except WrongForm:
        items = np.asarray(value, dtype=object) if hasattr(value, "shape") else _listed(value)
        array = np.reshape([_as_number(each) for each in items.flat], items.shape)
    return np.nan_to_num(array)


def _listed(value: Any) -> np.ndarray:
    items = list(value) if isinstance(value, list | tuple) else [value]
    if any(isinstance(each, list | tuple | np.ndarray) for each in items):
        raise WrongForm("got parts of different sizes, expected one array")
    return np.array(items, dtype=object)


def _as_number(item: Any) -> float:
    if isinstance(item, int | float | np.number):
        return float(item)
    return zlib.crc32(str(item).encode(errors="replace")) / 2**32


def _row_keys(array: np.ndarray) -> np.ndarray:
    """One number for each row, which differs for different rows."""
    rows = array.reshape(len(array), -1 if array.size else 0)
    with np.errstate(all="ignore"):
        return np.nan_to_num((rows * np.sqrt(np.arange(1, rows.shape[1] + 1) ** 1.3)).sum(axis=1))


def _of_one_part(name: str, array: np.ndarray, keys: np.ndarray) -> dict[str, float]:
    values = {f"the size of {name}": float(array.size)}
    flat, half = array.reshape(-1), _MAX_ENTRIES // 2
    if flat.size == 1:
        return values | {name: flat[0]}
    if flat.size:
        values |= {
            f"the number of rows of {name}": len(array),
            f"the number of different {'rows' if array.ndim > 1 else 'values'} in {name}": len(
                np.unique(keys)
            ),
            f"the mean of {name}": flat.mean(),
            f"the standard deviation of {name}": flat.std(),
            f"the least of {name}": flat.min(),
            f"the greatest of {name}": flat.max(),
            f"{ENTRY} 1 less {ENTRY} 0 of {name}": flat[1] - flat[0],
        }
    places = range(flat.size) if flat.size <= _MAX_ENTRIES else [*range(half), *range(-half, 0)]
    return values | {f"{ENTRY} {place} of {name}": flat[place] for place in places}
