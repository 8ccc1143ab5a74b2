"""New numbers and texts like the recorded ones, chosen by what a parameter's name suggests."""

import re
import string
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...checks.chance.runs import SEED_NAMES
from .leaves import Leaf
from .redraw import is_whole

_IS_A_SETTING = re.compile(r"(?i)axis|dims?|ddof|verbose|ord|mode|base|.*_every")
_IS_A_TOLERANCE = re.compile(r"(?i)(.*_)?(eps|[arfx]?tol).*")
_COUNTS_ROUNDS, _MAX_ROUNDS = re.compile(r"(?i)iter|epoch|steps|rounds"), 8
DIVIDES = re.compile(r"(?i)k|.*(fold|batch|chunk|block|group|stride|pool).*")
IS_A_SHARE = re.compile(r"(?i).*(ratio|frac|split|prop|test_size|train_size|val_size).*")


@dataclass(frozen=True)
class Scalars:
    leaves: list[Leaf]
    """Of the call that is varied."""
    others: list[Leaf]
    """Of all the function's calls."""
    sizes: list[tuple[int, int, bool]]
    """Each size in the call: what it was, what it now is, and whether it is fixed."""
    rng: Any

    def new(self, leaf: Leaf) -> Any:
        value, rng = leaf.data, self.rng
        is_alone = not any(each.shape for each in self.leaves)
        if isinstance(value, str):
            return _new_text(value, rng) if is_alone and leaf is self.leaves[0] else value
        is_number = leaf.is_integer or isinstance(value, float | np.floating)
        is_a_setting = _IS_A_SETTING.fullmatch(leaf.name) or _IS_A_TOLERANCE.fullmatch(leaf.name)
        if not is_number or is_a_setting or not np.isfinite(value):
            return value
        if leaf.name in SEED_NAMES:
            return int(rng.integers(2, 1000))
        seen: list[Any] = [
            x.data
            for x in self.others
            if x.name == leaf.name and isinstance(x.data, int | float | np.number)
        ]
        low, high = min(seen or [value]), max(seen or [value])
        if leaf.is_integer and (len(self.leaves) == 1 or is_whole(np.array(seen, dtype=float))):
            return self._new_integer(leaf, sorted({int(each) for each in seen or [value]}))
        if IS_A_SHARE.fullmatch(leaf.name) and 0 < value < 1:  # eighths need no rounding
            return float(rng.choice([0.625, 0.75] if value >= 0.5 else [0.25, 0.375]))
        if len(self.leaves) == 1 and (low < 0 < high or not value):
            return round(float(rng.uniform(low, high if low < high else 2)), 3)
        if value in (-1, 1) and re.fullmatch(r"(?i)[yt](_\w+)?|label|target|sign", leaf.name):
            return value
        value = rng.choice([each for each in seen if each and np.isfinite(each)] or [value])
        new = float(f"{value * rng.uniform(0.5, 1):.3g}")
        return float(np.ceil(new)) if is_whole(np.array(seen, dtype=float)) and value > 3 else new

    def _new_integer(self, leaf: Leaf, seen: list[int]) -> int:
        """It stays below each size that it was below.

        A flag, a position, or what must divide a fixed size takes only the values that were `seen`.
        """
        value, low, high = int(leaf.data), seen[0], seen[-1]
        if len(self.leaves) == 1:
            return int(self.rng.integers(low, high + 6 + min(abs(high) // 2, 5)))
        limits = [new - 1 for old, new, _ in self.sizes if value < old]
        has_fixed_size = any(is_fixed and old > value for old, _, is_fixed in self.sizes)
        if low <= 0 or high <= 1 or (DIVIDES.fullmatch(leaf.name) and has_fixed_size):
            return int(self.rng.choice([x for x in seen if x <= min(limits or [x])] or [value]))
        # A few rounds show more mistakes than many, after which wrong code may converge too.
        stops_early = any(_IS_A_TOLERANCE.match(x.name) or "thresh" in x.name for x in self.leaves)
        limits += [_MAX_ROUNDS] * bool(_COUNTS_ROUNDS.search(leaf.name) and not stops_early)
        most = min([value + 2, *limits])
        least = max(min(low, 2), min(value, most) // 2, 1)
        new = int(self.rng.integers(min(least, most), most + 1))
        is_a_width = re.search(r"(?i)window|kernel|width", leaf.name) and new % 2 != value % 2
        return max(new - 1, 1) if is_a_width else new


def _new_text(text: str, rng: Any) -> str:
    """A sentence gets its words in another order, and a word other letters in the same pattern."""
    if len(words := text.split(" ")) > 2:
        return " ".join(rng.choice(words, len(words) + 2))
    letters = "".join(rng.permutation(list(string.ascii_lowercase)))
    return text.translate(str.maketrans(string.ascii_letters, letters + letters.upper()))
