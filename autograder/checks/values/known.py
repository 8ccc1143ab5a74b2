"""The values that the reference works out on one input, and what a student's value is to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ..wire.copies import Arguments
from ..wire.remote import Call, unpack
from ..wire.values import decode, encode
from .watch import Run, as_array

_MAX_NUMBERS = 4000
"""No more are stored for one input, since a handout carries them."""
_CONSTANTS = (1, 2, 1 / 2, -1, -2, -1 / 2, 4, 1 / 4)
_COMMONEST = [(-1, ""), (1 / 2, ""), (2, ""), (1, "1/N"), (0, ""), (1 / 2, "1/N"), (1, "N")]


@dataclass(frozen=True, eq=False)
class Known:
    call: Call
    result: Any
    series: list[list[np.ndarray]]
    """For each of the reference's expressions, its values in the order that it had them."""

    @classmethod
    def of(cls, call: Call, run: Run) -> "Known":
        found = {}
        for events in run.by_key().values():
            values = [each.array for each in events if each.array is not None]
            if len(values) == len(events):
                is_steady = all(same(each, values[0]) for each in values)
                values = values[:1] if is_steady else values
                found[b"".join(str(x.shape).encode() + x.tobytes() for x in values)] = values
        series, room = [], _MAX_NUMBERS
        for values in sorted(found.values(), key=lambda each: sum(x.size for x in each)):
            if (room := room - sum(each.size for each in values)) >= 0:
                series.append(values)
        return cls(call, run.result, series)

    def to_json(self) -> list[Any]:
        return [self.call, encode(self.result), encode(self.series)]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Known":
        return cls(data[0], decode(data[1]), decode(data[2]))

    @cached_property
    def arguments(self) -> Arguments:
        return Arguments(self.call)

    @cached_property
    def given(self) -> list[np.ndarray]:
        args, kwargs = unpack(self.call)
        return [x for x in map(as_array, [*args, *kwargs.values()]) if x is not None]

    @cached_property
    def values(self) -> list[np.ndarray]:
        everything = [*self.given, *(value for each in self.series for value in each)]
        return list({(x.shape, x.tobytes()): x for x in everything}.values())

    @cached_property
    def shapes(self) -> set[tuple[int, ...]]:
        return {shape for x in self.values for shape in (x.shape, x.shape[::-1])} | {(), (1,)}

    def is_odd(self, array: np.ndarray) -> bool:
        """Whether the reference never has an array of this shape. Its tables are not recorded."""
        return array.shape not in self.shapes and '"pandas"' not in self.call

    @cached_property
    def rates(self) -> list[float]:
        """The arguments that are fractions, such as a step size, by which a value may be scaled."""
        return [float(x) for x in self.given if not x.shape and x % 1][:2]

    @cached_property
    def factors(self) -> dict[tuple[float, str], float]:
        """What a value is often wrong by: a constant, and a name for a ratio of sizes.

        The commonest come first. A term that is wrong by 0 should not be there.
        """
        shape = max((x.shape for x in self.given), key=lambda x: (len(x), x), default=())
        sizes: dict[str, float] = {"": 1}
        if shape and (rows := shape[0]) > 1:
            sizes |= {"1/N": 1 / rows, "N": rows, "1/N/N": 1 / rows**2}
            sizes |= {"(N-1)/N": (rows - 1) / rows, "N/(N-1)": rows / (rows - 1)}
            sizes |= {"D/N": shape[1] / rows} if shape[1:] else {}
        pairs = [
            (constant, name)
            for name, constant in product(sizes, _CONSTANTS)
            if constant == 1 or name in ("", "1/N", "N", "1/N/N")
        ]
        pairs = [each for each in _COMMONEST if each[1] in sizes] + pairs[1:]
        return {(constant, name): constant * sizes[name] for constant, name in pairs}

    def has(self, value: np.ndarray) -> bool:
        """Whether the reference has this very value."""
        if (rows := self._by_size.get(value.size)) is None:
            return False
        if not np.isfinite(value).all():
            return any(same(value, each) for each in rows)
        return bool(_are_near(value.ravel(), rows).any())

    @cached_property
    def _by_size(self) -> dict[int, np.ndarray]:
        """For each size, the values that have it, as the rows of one array."""
        return {
            size: np.array([each.ravel() for each in self.values if each.size == size])
            for size in {each.size for each in self.values}
        }

    def resembles(self, value: np.ndarray) -> bool:
        """Whether it is one of the reference's values, but for its scale and its layout.

        A size passes too, and so do an array of zeros or of ones, and an identity matrix.
        """
        if not np.isfinite(value).all():
            return False
        is_plain = not np.ptp(value) or (value.ndim == 2 and same(value, np.eye(*value.shape)))
        is_plain = bool(is_plain and np.isin(value, (0, 1)).all())
        is_a_size = value.size == 1 and any(value.item() in shape for shape in self.shapes)
        return (
            is_a_size
            or is_plain
            or any(
                self.is_a_multiple(each, other)
                for each in (value, value.T)
                for other in self.values
            )
        )

    def is_a_multiple(self, value: np.ndarray, other: np.ndarray) -> bool:
        """Any two single numbers are in proportion, so for those the factor must be a usual one."""
        if value.size != other.size or not other.any():
            return False
        ratio = float(value.ravel() @ other.ravel() / (other.ravel() @ other.ravel()))
        if value.size > 1:
            return bool(ratio) and same(value, ratio * other)
        usual = np.array([1, *filter(None, self.factors.values())])
        return bool((np.abs(usual * ratio - 1) < 1e-7).any() or (abs(usual - ratio) < 1e-9).any())

    def rescaled(self, values: list[np.ndarray]) -> Iterator[list[np.ndarray]]:
        """The same series with the other sign, or without a rate: a step gives its gradient."""
        for factor in (-1, *(sign / rate for rate in self.rates for sign in (1, -1))):
            yield [factor * each for each in values]


def same(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether they have the same numbers, up to rounding, in any shape."""
    if one.size != other.size:
        return False
    one, other = one.ravel(), other.ravel()
    return one.tobytes() == other.tobytes() or bool(_are_near(one, other))


def _are_near(numbers: np.ndarray, rows: np.ndarray) -> Any:
    """For one row or each of several, whether it differs from `numbers` only by rounding."""
    largest = np.maximum.reduce
    return largest(abs(numbers - rows), axis=-1) <= 1e-7 * largest(abs(rows), axis=-1) + 1e-12
