"""Takes a call's arguments apart into arrays, numbers and texts, and puts new ones together."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Leaf:
    name: str
    """The parameter that it is, or is part of."""
    given: Any
    data: Any
    """An array or a table, if `given` can be made one, and otherwise `given`."""

    @property
    def is_table(self) -> bool:
        return hasattr(self.data, "iloc")

    @property
    def is_array(self) -> bool:
        return isinstance(self.data, np.ndarray) and bool(self.data.ndim and self.data.size)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.data.shape) if self.is_array or self.is_table else ()

    @property
    def is_integer(self) -> bool:
        return isinstance(self.data, int | np.integer) and not isinstance(self.data, bool)

    def as_given(self, data: Any) -> Any:
        """New data, in the type that the notebook used."""
        if data is self.data or not self.is_array or isinstance(self.given, np.ndarray):
            return self.given if data is self.data else data
        if isinstance(self.given, list | tuple):
            inner = type(self.given[0]) if data.ndim == 2 else None
            rows = [
                np.array(x) if inner is np.ndarray else inner(x) if inner else x
                for x in data.tolist()
            ]
            return type(self.given)(rows)
        return sys.modules["torch"].tensor(data.copy(), requires_grad=self.given.requires_grad)


def leaves_of(arguments: tuple[Any, ...], names: list[str]) -> list[Leaf]:
    return [leaf for value, name in zip(arguments, names) for leaf in _leaves(value, name)]


def put_together(
    arguments: tuple[Any, ...], leaves: list[Leaf], data: list[Any]
) -> tuple[Any, ...]:
    """The `arguments`, with new `data` for each of their `leaves`."""
    new = (leaf.as_given(each) for leaf, each in zip(leaves, data))

    def rebuilt(value: Any) -> Any:
        if not _has_parts(value):
            return next(new)
        if isinstance(value, dict):
            return {key: rebuilt(each) for key, each in value.items()}
        return getattr(value, "_make", type(value))([rebuilt(each) for each in value])

    return tuple([rebuilt(each) for each in arguments])


def _leaves(value: Any, name: str) -> Iterator[Leaf]:
    if not _has_parts(value):
        array = _as_array(value)
        yield Leaf(name, value, value if array is None else array)
        return
    for each in value.values() if isinstance(value, dict) else value:
        yield from _leaves(each, name)


def _has_parts(value: Any) -> bool:
    """A tuple of whole numbers is most often a shape, and stays as it is."""
    is_named_tuple = isinstance(value, tuple) and hasattr(value, "_make")
    if not (type(value) in (dict, list, tuple) or is_named_tuple) or not 0 < len(value) <= 50:
        return False
    is_a_shape = type(value) is tuple and all(isinstance(each, int) for each in value)
    return not is_a_shape and _as_array(value) is None


def _as_array(value: Any) -> np.ndarray | None:
    if type(value) is np.ndarray:
        return value
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor) and value.ndim:
        return np.asarray(value.detach().numpy(force=True))
    if type(value) is list and value:
        if all(isinstance(each, str) for each in value):
            return np.array(value)
        with suppress(ValueError, TypeError, RuntimeError):
            array = np.array(value)
            is_of_arrays = hasattr(value[0], "shape") and np.ndim(value[0]) > 1
            return array if array.dtype.kind in "biuf" and not is_of_arrays else None
    return None
