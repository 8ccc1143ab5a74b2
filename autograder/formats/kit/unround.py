"""Finding the unrounded values that a student may have carried on from rounded answers."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ...checks.kinds.entries import entry
from ...checks.kinds.number import Number, as_numbers
from ...checks.kinds.registry import kind_of
from ...checks.wire.convert import WrongForm

_MAX_UNKNOWNS, _MAX_NEWTON_STEPS, _MAX_ROUNDS, _MAX_PLACES = 40, 8, 300, 9

Place = tuple[str, Any]
"""An answer's name, and the label of one of its entries, or "" for all of it."""


def room_in(given: Any, right: Any, decimals: int) -> dict[Any, np.ndarray]:
    """For each part that is numbers, how far each may be from its value before rounding."""
    found = {}
    for label, value in _numerical_parts(given):
        typed = np.asarray(value, dtype=float)
        places = sum(np.round(typed, n) != typed for n in range(decimals, _MAX_PLACES)) + decimals
        ours = np.asarray(right[label] if isinstance(right, dict) else right, dtype=float)
        is_a_count = (typed % 1 == 0) & (ours % 1 == 0).all()
        found[label] = np.where(is_a_count | (places >= _MAX_PLACES), 0, 0.5 * 10.0**-places)
    return found


def unroundings(
    known: Mapping[str, Any],
    room: Mapping[Place, np.ndarray],
    work_out: Callable[[Mapping[str, Any]], Any],
    typed: Any,
    decimals: int,
) -> Iterator[dict[str, Any]]:
    """Versions of `known`, each within its `room`, from which a part of `typed` would follow."""
    unknowns = [(place, n) for place, each in room.items() for n in np.flatnonzero(each)]
    if not 0 < len(unknowns) <= _MAX_UNKNOWNS:
        return

    def moved(shares: np.ndarray) -> dict[str, Any]:
        values = dict(known)
        for ((name, label), n), share in zip(unknowns, shares):
            array = np.array(values[name] if label == "" else values[name][label], dtype=float)
            array.flat[n] += share * room[name, label].flat[n]
            values[name] = array[()] if label == "" else values[name] | {label: array[()]}
        return values

    for label, _ in _numerical_parts(work_out(known)):

        def follows(shares: np.ndarray, label: Any = label) -> np.ndarray:
            return np.ravel(entry(work_out(moved(shares)), label))

        with suppress(WrongForm, ValueError):
            target = np.round(as_numbers(entry(typed, label)), decimals).ravel()
            yield moved(_aimed(follows, len(unknowns), target, 0.5 * 10.0**-decimals))


def _aimed(
    function: Callable[[np.ndarray], np.ndarray], size: int, target: np.ndarray, allowed: float
) -> np.ndarray:
    """Newton's method, for numbers from -1 to 1 at which the function is near enough the target."""
    x, steps = np.zeros(size), np.eye(size) / 100
    for _ in range(_MAX_NEWTON_STEPS):
        if (np.abs(miss := (target - function(x)) / allowed) < 1).all():
            break
        slopes = np.transpose([function(x + h) - function(x - h) for h in steps]) * 50 / allowed
        x, before = np.clip(_within_bounds(slopes, miss + slopes @ x), -1, 1), x
        if np.allclose(x, before, atol=1e-6):
            break
    return x


def _numerical_parts(answer: Any) -> Iterator[tuple[Any, Any]]:
    for label, value in answer.items() if isinstance(answer, dict) else [("", answer)]:
        if isinstance(kind_of(value), Number):
            yield label, value


def _within_bounds(slopes: np.ndarray, target: np.ndarray) -> np.ndarray:
    """An x with every entry of x, and of `slopes @ x - target`, between -1 and 1, or a near miss.

    Lawson's algorithm: least squares, with ever more weight on the bounds that are broken most.
    """
    rows = np.vstack([slopes, np.eye(slopes.shape[1])])
    wanted, weights = np.append(target, np.zeros(slopes.shape[1])), np.ones(len(rows))
    if not (np.isfinite(rows).all() and np.isfinite(wanted).all()):
        raise ValueError("nothing is near a value that is not finite")
    for _ in range(_MAX_ROUNDS):
        roots = np.sqrt(weights / weights.sum())
        x = np.linalg.lstsq(rows * roots[:, None], wanted * roots, rcond=None)[0]
        errors = np.abs(rows @ x - wanted)
        # No x does better than the weighted mean of these errors.
        if errors.max() < 0.999 or np.linalg.norm(roots * errors) > 1:
            break
        weights = roots**2 * errors + 1e-12
    return x
