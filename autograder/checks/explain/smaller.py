"""Small inputs with round numbers, made from a check's, which keep what a task may rely on."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

_COUNTS_ROUNDS = re.compile(r"(?i)iter|epoch|steps|rounds")
_ROWS, _MAX_LABELS = (2, 3, 4, 5, 6, 8), 4


def smaller(args: list[Any], names: list[str]) -> Iterator[list[Any]]:
    """Versions of a call's arguments, which may repeat. `names` are the parameters."""
    names = [*names, *[""] * len(args)]
    for cut in _with_fewer_rows(args, names):
        for rounds in (1, 2):
            few = [
                min(each, rounds) if type(each) is int and _COUNTS_ROUNDS.search(name) else each
                for each, name in zip(cut, names)
            ]
            for decimals in (0, 1):
                yield [_rounded(each, decimals) for each in few]


def shifted(args: list[Any]) -> Iterator[list[Any]]:
    """The same call with other numbers in one argument, for when it is itself off limits.

    A column of ones stays as it is, since it is the intercept's.
    """
    for position, value in enumerate(args):
        if (array := _numbers(value)) is not None and array.size and not _are_labels(array):
            stays = array.ndim == 2 and len(array) > 1 and (array == 1).all(axis=0)
            for new in (np.where(stays, array, array + 1), np.where(stays, array, array * 2)):
                if _traits(array) <= _traits(new):
                    yield [*args[:position], _like(value, new), *args[position + 1 :]]


def nudged(args: list[Any], originals: list[Any], rng: Any) -> list[Any]:
    """With errors of rounding in what were fractions in the `originals`."""

    def nudge(value: Any, original: Any) -> Any:
        array, before = _numbers(value), _numbers(original)
        if array is None or before is None or _are_whole(before):
            return value
        noise = rng.uniform(-1e-11, 1e-11, array.shape)
        return _like(value, array + (noise + noise.T if _is_square(array) else noise))

    return list(map(nudge, args, originals))


def _with_fewer_rows(args: list[Any], names: list[str]) -> Iterator[list[Any]]:
    """The longest arguments are taken to have a row for each sample. At last, all the rows."""
    lengths = [_length(each) for each in args]
    whole, arrays = max(lengths, default=0), [_numbers(each) for each in args]
    counts = [
        each
        for each, name in zip(args, names)
        if type(each) is int and 0 <= each <= whole and not _COUNTS_ROUNDS.search(name)
    ]
    has_rows = whole > 3 and not any(x is not None and whole in x.shape[1:] for x in arrays)
    for rows in (each for each in _ROWS if has_rows and each < whole):
        if any(x >= rows or (x > 1 and whole % x == 0 and rows % x) for x in counts):
            continue
        for start in range(min(whole - rows + 1, 6)):
            cut = [
                getattr(each, "iloc", each)[start : start + rows] if length == whole else each
                for each, length in zip(args, lengths)
            ]
            pairs = zip(arrays, map(_numbers, cut))
            if all(old is None or _traits(old) <= _traits(new) for old, new in pairs):
                yield [_renumbered(old, new) for old, new in zip(args, cut)]
                break
    yield args


def _renumbered(old: Any, new: Any) -> Any:
    is_numbered = type(getattr(old, "index", None)).__name__ == "RangeIndex"
    return new.reset_index(drop=True) if is_numbered else new


def _rounded(value: Any, decimals: int) -> Any:
    """To these decimals, or to the fewest more that keep its traits."""
    if isinstance(value, float):
        return float(f"{value:.{decimals + 1}g}") if value % 1 else value
    if hasattr(value, "columns") and value.columns.is_unique:
        return value.apply(_rounded, decimals=decimals) if value.size else value
    if (array := _numbers(value)) is None or array.dtype.kind != "f":
        return value
    for places in range(decimals, 4):
        if _traits(array) <= _traits(new := array.round(places) + 0.0):
            return _like(value, new)
    return value


def _traits(array: Any) -> set[str]:
    """What is true of an array and may be needed of it."""
    return _traits_of(array.tobytes(), array.dtype, array.shape)


@lru_cache(maxsize=64)  # the same few arrays are asked about for each version
def _traits_of(content: bytes, dtype: Any, shape: tuple[int, ...]) -> set[str]:
    array: Any = np.frombuffer(content, dtype).reshape(shape)
    if not array.size:
        return set()
    known, found = array[np.isfinite(array)], set[str]()
    tests = {
        "positive": (known > 0).all(),
        "not negative": (known >= 0).all(),
        "below 1": (known >= 0).all() and (known < 1).all(),
        "at most 1": (known >= 0).all() and (known <= 1).all(),
        "not all 0": known.any(),
        "has gaps": known.size < array.size,
        "varies": array.ndim and np.ptp(array, axis=0).any(),
        "symmetric": _is_square(array) and np.allclose(array, array.T),
        "ascends": array.ndim == 1 and len(array) > 2 and (np.diff(array) > 0).all(),
    }
    tests["ascends"] |= array.ndim == 1 and len(array) == 2 and bool(array[0] < array[1])
    if array.ndim == 2 and known.size == array.size:
        tests["tall"] = len(array) > array.shape[1]
        tests["of full rank"] = np.linalg.matrix_rank(array) == min(array.shape)
        found |= {f"column {n} is ones" for n in np.flatnonzero((array == 1).all(axis=0))}
        found |= {f"column {n} varies" for n in np.flatnonzero(np.ptp(array, axis=0))}
    for axis in range(array.ndim):
        tests[f"sums to 1 along {axis}"] = _are_all(array.sum(axis), 1) and array.size > 1
        tests[f"has length 1 along {axis}"] = _are_all((array**2).sum(axis), 1)
        tests[f"centred along {axis}"] = _are_all(array.sum(axis), 0) and not _are_whole(array)
    found |= {f"has {x}" for x in np.unique(known)} if _are_labels(array) else set()
    return found | {name for name, holds in tests.items() if holds}


def _are_all(values: Any, number: float) -> bool:
    """`np.allclose`, at a fifth of its cost."""
    return bool((abs(values - number) <= 1e-8 + 1e-5 * number).all())


def _numbers(value: Any) -> Any:
    """As an array, if it is a number, or a sequence or an array of them, and otherwise None."""
    if isinstance(value, int | float | list | tuple | np.ndarray) or hasattr(value, "to_frame"):
        with suppress(ValueError, TypeError):
            array = np.asarray(value)
            return array if array.dtype.kind in "iuf" else None
    return None


def _like(value: Any, array: np.ndarray) -> Any:
    if hasattr(value, "to_frame"):
        return type(value)(array, index=value.index, name=value.name)
    if isinstance(value, np.ndarray):
        return array.astype(value.dtype)
    return tuple(array.tolist()) if isinstance(value, tuple) else array.tolist()


def _length(value: Any) -> int:
    has_rows = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
    return len(value) if has_rows else 0


def _are_whole(array: np.ndarray) -> bool:
    return bool((np.nan_to_num(array) % 1 == 0).all())


def _are_labels(array: np.ndarray) -> bool:
    if array.ndim != 1 or not np.abs(array).max(initial=0) <= _MAX_LABELS:
        return False
    return _are_whole(array) and len(np.unique(array)) <= _MAX_LABELS


def _is_square(array: np.ndarray) -> bool:
    return array.ndim == 2 and array.shape[0] == array.shape[1]
