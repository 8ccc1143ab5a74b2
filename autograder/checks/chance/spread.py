"""Whether two sets of runs come from one distribution, by a test that assumes nothing about it.

If they do, every way of mixing their values in order is equally likely. So the chance that many of
one set lie below most of the other is a hypergeometric tail, which is worked out exactly. Values
that are equal, or nearly so, count on neither side, which can only lower that chance.
"""

import math
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ..manifest import Tolerance
from ..wire.display import show
from .features import ENTRY, MANY, Features

RUNS = 300
FALSE_ALARM = 1e-8
"""What a right answer risks in one check, at most. A hundred checks stay within one in 10⁶."""
_RANKS = np.array([1, 4, *range(10, RUNS - 9, 10), RUNS - 3, RUNS])
"""Only the values of these ranks are kept, so that a handout stays small."""
_LEAST_RTOL = 1e-5
"""A right answer may work in single precision."""
_MARKER = "spread over runs"


@dataclass(frozen=True)
class Spread:
    """How each feature of a result varied over the runs."""

    ranked: dict[str, np.ndarray]
    """Its values at `_RANKS`."""
    in_any_order: list[str]
    """The parts whose order is free: a random selection, or many draws of one thing."""

    @classmethod
    def of(cls, runs: list[Features]) -> "Spread":
        names = dict.fromkeys(name for run in runs for name in run.values)
        ranked = {
            name: np.sort([run.values.get(name, np.inf) for run in runs])[_RANKS - 1]
            for name in names
        }
        selections = set.intersection(*(run.selections for run in runs))
        selections |= {name for name in runs[0].parts if _are_draws_alike(ranked, name)}
        # In a mere shuffle, the order is all that varies.
        is_shuffle = not any(_varies(x) for name, x in ranked.items() if not name.startswith(ENTRY))
        return cls(ranked, [] if is_shuffle else sorted(selections))

    @property
    def varies(self) -> bool:
        return any(map(_varies, self.ranked.values()))

    def as_data(self) -> dict[str, Any]:
        return {_MARKER: self.ranked, "in any order": self.in_any_order}

    @classmethod
    def from_data(cls, data: Any) -> "Spread | None":
        """None for anything that `as_data` did not make."""
        is_one = isinstance(data, dict) and data.keys() == {_MARKER, "in any order"}
        ranked = data[_MARKER] if is_one and isinstance(data[_MARKER], dict) else {}
        if not ranked or any(getattr(x, "shape", ()) != _RANKS.shape for x in ranked.values()):
            return None
        return cls(ranked, data["in any order"])

    def difference_from(self, expected: "Spread", tolerance: Tolerance) -> str:
        """The feature that differs most clearly, by more than luck could, as a clause. Or ""."""
        least, clearest, clause = _least_surprising(len(expected.ranked)), -1, ""
        for name, ours in expected.ranked.items():
            if name.startswith(ENTRY) and name.endswith(tuple(expected.in_any_order)):
                continue
            theirs = self.ranked.get(name, np.full(len(_RANKS), np.inf))
            if (excess := _excess(ours, theirs, least, tolerance)) > clearest:
                clearest = excess
                clause = f"{name} is {_usually(theirs)}, expected {_usually(ours)}"
        return clause


def _excess(ours: np.ndarray, theirs: np.ndarray, least: np.ndarray, tolerance: Tolerance) -> int:
    """By how many runs two sets differ more than luck allows. It is negative if they do not."""
    size = np.abs(ours, where=np.isfinite(ours), out=np.zeros(len(ours))).mean()
    slack = tolerance.atol + max(tolerance.rtol, _LEAST_RTOL) * size
    # `low` has at least this many values below each ranked value of `high`.
    return max(
        (np.append(0, _RANKS)[np.searchsorted(low, high - slack)] - least).max()
        for high, low in ((ours, theirs), (theirs, ours))
    )


def _are_draws_alike(ranked: dict[str, np.ndarray], part: str) -> bool:
    """Whether a part has many entries with one distribution, as a bootstrap's estimates do."""
    entries = [
        x for name, x in ranked.items() if re.fullmatch(rf"{ENTRY} \S+ of {re.escape(part)}", name)
    ]
    least = _least_surprising(1)
    return len(entries) >= MANY and all(
        _excess(entries[0], x, least, Tolerance()) < 0 for x in entries
    )


def _varies(ranked: np.ndarray) -> bool:
    return not np.isclose(ranked[0], ranked[-1], rtol=_LEAST_RTOL, atol=1e-9)


def _usually(ranked: np.ndarray) -> str:
    low, high = (show(float(f"{each:.4g}")) for each in ranked[[3, -4]])
    if np.isinf(ranked[-1]):  # in those runs the result had another form
        return f"{'always' if np.isinf(ranked[0]) else 'sometimes'} of another size, or missing"
    if not _varies(ranked):
        return f"always {low}"
    return f"mostly {low}" if low == high else f"mostly from {low} to {high}"


@cache
def _least_surprising(features: int) -> np.ndarray:
    """For each rank, the fewest of the other set's values below it that luck cannot explain."""
    risk = FALSE_ALARM / (2 * len(_RANKS) * features)  # shared among all the comparisons
    log_factorial = np.append(0, np.cumsum(np.log(np.arange(1, 2 * RUNS + 1))))

    def log_choose(n: Any, k: Any) -> Any:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    counts, least = np.arange(RUNS + 1), []
    for rank in _RANKS:
        ways = log_choose(counts + rank - 1, counts) + log_choose(
            2 * RUNS - rank - counts, RUNS - rank
        )
        chances = np.exp(ways - math.log(math.comb(2 * RUNS, RUNS)))
        least.append(np.sum(np.cumsum(chances[::-1]) > risk))
    return np.array(least)
