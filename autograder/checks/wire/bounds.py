"""Refusing, before it is written out, a value that is small in memory and vast as JSON."""

import sys
from typing import Any

import numpy as np

MAX_DEPTH = 20
"""Containers that lie deeper than this are not written out."""
_BOTTOMLESS = 500
"""No answer is meant to be this deep, though a tree may well be deeper than `MAX_DEPTH`."""
_ALWAYS_ALLOWED = 32 << 20
_MAX_GROWTH = 10
"""A larger value is allowed if writing it out makes it no more than this many times as large."""
_NUMBER, _PART = 8, 100
"""The cost of a number in a list of numbers, and of any other part, which is slower to write."""


class UnusableResult(Exception):
    """A value that cannot be sent to the checks. The message is for the student."""


def require_bounded(value: Any) -> None:
    """Takes time by the size of the value in memory, however often it repeats its parts."""
    is_short = type(value) in (list, tuple) and len(value) <= _MAX_GROWTH
    if all(map(_is_solid, value)) if is_short else _is_solid(value):
        return  # the usual case, which is too simple to need measuring
    measure = _Measure()
    written = measure.written(value, 0)
    if written > max(_ALWAYS_ALLOWED, _MAX_GROWTH * measure.in_memory):
        raise UnusableResult(
            "the result is far too large once it is written out, since it repeats the same parts "
            "many times over"
        )
    if _is_bottomless(measure.left_out):
        raise UnusableResult(f"the result is nested more than {_BOTTOMLESS} deep, or holds itself")


def _is_solid(value: Any) -> bool:
    """Whether it has no parts, and takes as much memory as it seems to."""
    if type(value) is np.ndarray:
        return value.dtype.kind in "biuf" and 0 not in value.strides
    return type(value) in (float, int, bool, str, np.float64, np.int64)


def _is_bottomless(level: list[Any]) -> bool:
    for _ in range(_BOTTOMLESS):
        parts = (
            x for each in level if not _takes_no_memory(each) for x in _own_cost_and_parts(each)[1]
        )
        if not (level := list({id(each): each for each in parts}.values())):
            return False
    return True


def are_plain(items: list[Any]) -> bool:
    """Whether a list is of numbers that need no encoding, as the longest lists are."""
    kinds = set(map(type, items))
    return kinds <= {float, bool} or (kinds == {int} and max(map(abs, items)).bit_length() < 63)


class _Measure:
    def __init__(self) -> None:
        self.in_memory = 0
        """The cost of the value if each part is counted once."""
        self.left_out: list[Any] = []
        """The parts that lie too deep to be written out."""
        self._met: dict[int, Any] = {}  # which keeps each alive, so that its id stays its own
        self._written: dict[tuple[int, int], int] = {}
        self._around: set[int] = set()

    def written(self, value: Any, depth: int) -> int:
        """The cost of the value if each part is counted as often as it appears."""
        if value is None or type(value) in (bool, int, float):
            return 0
        if depth > MAX_DEPTH:
            self.left_out.append(value)
            return 0
        key = id(value)
        if key in self._around:
            raise UnusableResult("the result holds itself, as a list does after `xs.append(xs)`")
        if (key, depth) not in self._written:
            cost, parts = _own_cost_and_parts(value)
            if key not in self._met:
                self._met[key] = value
                self.in_memory += 0 if _takes_no_memory(value) else cost
            if _takes_no_memory(value) and cost > _ALWAYS_ALLOWED:
                return cost  # its parts are too many to walk
            self._around.add(key)
            self._written[key, depth] = cost + sum(self.written(x, depth + 1) for x in parts)
            self._around.remove(key)
        return self._written[key, depth]


def _own_cost_and_parts(value: Any) -> tuple[int, Any]:
    if isinstance(value, str | bytes):
        return len(value), ()
    if isinstance(value, range):
        return _PART * max((value.stop - value.start) // value.step, 0), ()
    if type(value) is list and are_plain(value):
        return _NUMBER * len(value), ()
    if isinstance(value, list | tuple | set | frozenset):
        return _PART * len(value), value
    if isinstance(value, dict):
        return 2 * _PART * len(value), [*value.keys(), *value.values()]
    if isinstance(value, np.ndarray):
        holds_objects = value.dtype == object
        return (_PART * value.size, value.flat) if holds_objects else (value.nbytes, ())
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        return _NUMBER * value.numel(), ()
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        columns = [column for _, column in value.items()] if object in [*value.dtypes] else []
        return _NUMBER * value.size, columns
    if pandas and isinstance(value, pandas.Series | pandas.Index):
        return _NUMBER * value.size, value.tolist() if value.dtype == object else ()
    return 0, ()


def _takes_no_memory(value: Any) -> bool:
    """A range, or an array that repeats its entries by broadcasting."""
    return isinstance(value, range) or (isinstance(value, np.ndarray) and 0 in value.strides)
