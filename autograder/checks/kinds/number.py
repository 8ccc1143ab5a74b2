"""An answer that is a number or an array, which a student may round to the decimals asked for."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from ..declarations import Diagnosis
from ..wire.convert import WrongForm, is_flat, numbers, words
from ..wire.display import describe
from .key import Key
from .value import ValueKind

REVERSED = Diagnosis("reversed", "The order is reversed. Which comes first?")
SIGN = Diagnosis("sign", "The size is right and the sign is not. Where did a minus go?")
TRANSPOSED = Diagnosis("transposed", "Rows and columns are exchanged. What is a row?")
_MAX_HALVES = 8
"""Each entry that lands on a half can be rounded in three ways, and all of these are listed."""
_NEAR = 0.4
"""How far from the right answer a slip may be, as a share of how far a blind guess is."""


class Number(ValueKind):
    description = "numbers"

    def recognises(self, right: Any) -> bool:
        with suppress(WrongForm):
            numbers(right)
            return True
        return False

    def read(self, given: Any, wanted: str) -> np.ndarray:
        """An array of floats, also from numbers in quotes. A row or a column is made flat."""
        if words(given) is not None:
            try:  # `Fraction` would work out an exponent that asks for a billion digits
                texts = [given] if isinstance(given, str) else given
                given = [float(Fraction(each[:50]) if "/" in each else each) for each in texts]
            except (ValueError, ZeroDivisionError):
                raise WrongForm(f"got {describe(given)}, expected {wanted}") from None
        array = numbers(given, wanted)
        return array.reshape(-1) if is_flat(array) else array

    def form(self, value: np.ndarray) -> str:
        return "a single number" if value.size == 1 else describe(value)

    def form_without_size(self, value: np.ndarray) -> str:
        if value.size == 1:
            return "a single number"
        return {1: "a vector", 2: "a matrix"}.get(value.ndim, "an array")

    def spellings(self, value: np.ndarray, decimals: int) -> Iterator[str]:
        """The value rounded to the decimals that were asked for, and to one and two more."""
        for places in range(decimals, decimals + 3):
            with np.errstate(all="ignore"):
                rounded = np.round(value, places)
                if places == decimals:  # a half may have been rounded up or down to get there
                    finer = np.round(value, places + 1)
                    rounded = np.where(_is_half(value, places), finer, rounded)
            rounded = rounded + 0.0  # which turns -0.0 into 0.0
            yield f"{places}/{value.shape}/{rounded.astype('<f8').tobytes().hex()}"

    def accepted(self, value: np.ndarray, decimals: int) -> Iterator[str]:
        """Each entry may be rounded to its own number of decimals.

        That changes nothing once it is rounded again, unless it lands on a half. One that starts
        on a half may go either way.
        """
        with np.errstate(all="ignore"):
            nudge = 1e-9 * (1 + np.abs(value)) + 10.0 ** -(decimals + 4)
            low, high, finer = value - nudge, value + nudge, np.round(value, decimals + 1)
            down, up = np.round(low, decimals), np.round(high, decimals)
            halves = np.flatnonzero(_is_half(finer, decimals))[:_MAX_HALVES]
        for each in (value, low, high):
            yield from self.spellings(each, decimals)
        for choice in itertools.product(
            *({down.flat[n], up.flat[n], finer.flat[n]} for n in halves)
        ):
            variant = up.copy()
            variant.flat[halves] = choice
            yield next(self.spellings(variant, decimals))

    def relations(self, value: np.ndarray, decimals: int) -> Iterator[tuple[Diagnosis, Any]]:
        if not value.any():
            return
        yield SIGN, -value
        if value.ndim == 2:
            yield TRANSPOSED, value.T
        elif value.size > 1:
            yield REVERSED, value[::-1]
        if value.min() >= 0 and value.max() <= 1:
            advice = "This is a percentage. What is it as a fraction?"
            yield Diagnosis("percent", advice), 100 * value
        advice = f"This is rounded too far. Can you give at least {decimals} decimals?"
        for places in range(decimals):
            if np.allclose(np.round(value, places), value, rtol=0.1, atol=0, equal_nan=True):
                yield Diagnosis("rounded", advice), np.round(value, places)
        if decimals:
            cut = np.trunc(value * 10**decimals + np.sign(value) * 1e-6) / 10**decimals
            yield Diagnosis("cut_off", "The last decimal is cut off. Which way does it round?"), cut

    def tells_apart(self, right: Any, wrong: Any, decimals: int) -> bool:
        if isinstance(wrong, bool | np.bool_) or words(wrong) is not None:
            return True
        one, other = as_numbers(right), as_numbers(wrong)
        return one.shape != other.shape or not (abs(one - other) <= 1.01 * 10.0**-decimals).all()

    def carried(self, given: Any, right: Any) -> Any:
        """One of another shape, such as a matrix with a row left out, is carried on as it is."""
        array, target = as_numbers(given), numbers(right)
        return array.reshape(target.shape)[()] if array.shape == (target.size,) else array

    def resembles(self, carried: Any, right: Any, paper: list[Any]) -> bool:
        """It is half right, or near, or copied from the wrong place among the paper's numbers."""
        ours, theirs = numbers(right), numbers(carried)
        if ours.shape == theirs.shape:
            blind_guess = ours - ours.mean() if ours.size > 2 else ours
            is_near = np.linalg.norm(theirs - ours) <= _NEAR * np.linalg.norm(blind_guess)
            if is_near or np.isclose(theirs, ours, rtol=0.01, atol=0).mean() >= 0.5:
                return True
        # Small whole numbers are on every paper, so they show nothing.
        telling = {x for x in np.abs(theirs).flat if x >= 10 or x % 1}
        own = set(np.abs(ours).flat)
        for each in paper:
            with suppress(WrongForm):
                own |= set(np.abs(numbers(each)).flat)
        return len(telling & own) >= max(3, len(telling) / 2)

    def slips(self, right: Any) -> Iterator[tuple[str, Any]]:
        """Each is in the last entry that is not 0."""
        array = np.array(right, dtype=float)
        for at in np.flatnonzero(array)[-1:]:
            entry = array.flat[at]
            for what, wrong in ("one sign", -entry), ("one digit", entry + 1), ("one term", 0):
                array.flat[at] = wrong
                yield what, array.astype(np.asarray(right).dtype)[()].copy()

    def as_python(self, right: Any, decimals: int) -> str:
        if hasattr(right, "__array__"):
            right = np.asarray(right).tolist()
        if isinstance(right, list | tuple):
            return "[" + ", ".join(self.as_python(each, decimals) for each in right) + "]"
        if isinstance(right, int):
            return repr(right)
        if not np.isfinite(float(right)):
            return f'float("{right}")'
        return repr(round(float(right), decimals) + 0.0)

    def as_asked(self, key: Key, given: Any) -> Any:
        """Numbers in quotes pass, and nothing could calculate with them."""
        if words(given) is None:
            return given
        return as_numbers(given).item() if isinstance(given, str) else as_numbers(given).tolist()


KIND = Number()


def as_numbers(given: Any) -> np.ndarray:
    """A student's numbers as they are judged: also from quotes, and flat if they can be."""
    return KIND.read(given, KIND.description)


def _is_half(array: np.ndarray, decimals: int) -> np.ndarray:
    return np.asarray(np.abs(np.abs(array) * 10**decimals % 1 - 0.5) < 1e-7)
