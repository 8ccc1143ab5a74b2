"""Variations of a recorded call: other sizes and numbers, which the task still allows."""

import re
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ...checks.chance.runs import SEED_NAMES
from .leaves import Leaf, leaves_of, put_together
from .redraw import MANY, are_labels, is_whole, redrawn, redrawn_table

Arguments = tuple[Any, ...]
Axis = tuple[int, int]
"""A leaf's position, and one of its axes. A whole number that gives a size has the axis -1."""
SCALES = (8, 32, 128, 0)
"""About how many rows to try, from the fewest. 0 keeps the recorded sizes."""
_NAMES_A_SIZE = re.compile(r"(?i)[nmdkp]|(n|num)_?[a-z]+|.*(size|dim|length|count)s?")
_IS_A_SETTING = re.compile(r"(?i)axis|dims?|ddof|verbose|ord|mode|base|.*(eps|tol).*|.*_every")
_COUNTS_ROUNDS, _MAX_ROUNDS = re.compile(r"(?i)iter|epoch|steps|rounds"), 8
_DIVIDES = re.compile(r"(?i)k|.*(fold|batch|chunk|block|group|stride|pool).*")
_IS_A_SHARE = re.compile(r"(?i).*(ratio|frac|split|prop|test_size|train_size|val_size).*")
_SAYS_ORDER = re.compile(r"(?i)sorted|ascending|descending|increasing|decreasing|in order|monoton")
_SAYS_SAME = re.compile(r"(?i)(same|equal)[ -](length|size|shape|dimension|number)")
_NUMBER_WORDS = {2: "two|pair|plane|binary", 3: "three|rgb", 4: "four", 10: "ten"}


@dataclass(eq=False)
class _Group:
    """Axes that must have the same size."""

    size: int
    axes: list[Axis]
    is_fixed: bool = False

    @property
    def is_columns(self) -> bool:
        return any(axis > 0 for _, axis in self.axes)


class Varier:
    """Learns from one call, and from trying the reference, what may change in it."""

    def __init__(
        self,
        arguments: Arguments,
        names: list[str],
        others: list[Leaf],
        task: str,
        outcome: Callable[[Arguments], str | None],
    ) -> None:
        """`others` are the leaves of all the function's calls. `outcome` gives the reference's
        result as text, or None if it fails."""
        self._arguments, self._leaves, self._others = arguments, leaves_of(arguments, names), others
        self._task, self._outcome = re.sub(r"(?s)>>>.*?(\n\s*\n|\"\"\")", "", task), outcome
        self._rng = np.random.default_rng(0)
        self._fixed_leaves: set[int] = set()
        self._indices: set[int] = set()
        self._keeps_order = True
        self._groups = self._equal_sizes()
        self._groups = [part for group in self._groups for part in self._parts_of(group)]
        for group in self._groups:
            group.is_fixed |= self._is_set_by_the_task(group) or self._is_set_by_the_code(group)
        self._keeps_order = bool(_SAYS_ORDER.search(task)) or self._order_matters()

    def variation(self, rng: Any, scale: int) -> Arguments:
        self._rng = rng
        sizes = self._new_sizes(scale)
        return self._together(self._drawn(sizes, varies_numbers=True))

    def _together(self, data: list[Any]) -> Arguments:
        return put_together(self._arguments, self._leaves, data)

    # Which sizes belong together

    def _equal_sizes(self) -> list[_Group]:
        groups: dict[int, _Group] = {}
        for n, leaf in enumerate(self._leaves):
            for axis, size in enumerate(leaf.shape):
                groups.setdefault(size, _Group(size, [], size < 2)).axes.append((n, axis))
                if size == 1 and axis == 0 and self._symbol((n, axis)).isalpha():
                    groups[size].is_fixed = any(each for _, each in groups[size].axes)
                groups[size].is_fixed |= size == 1 and axis > 0
                groups[size].is_fixed |= leaf.is_table and axis == 1
        for n, leaf in enumerate(self._leaves):
            is_a_size = leaf.is_integer and (leaf.data > 4 or _NAMES_A_SIZE.fullmatch(leaf.name))
            if is_a_size and leaf.data in groups and leaf.name not in SEED_NAMES:
                groups[leaf.data].axes.append((n, -1))
            if leaf.is_array and leaf.data.dtype.kind in "iu" and leaf.data.min() >= 0:
                self._fix_what_it_points_into(n, groups)
        return list(groups.values())

    def _fix_what_it_points_into(self, n: int, groups: dict[int, _Group]) -> None:
        """Labels may number the columns of another array, and indices its rows."""
        array = self._leaves[n].data
        count, levels = int(array.max()) + 1, len(np.unique(array))
        for size, group in groups.items():
            is_its_own = any(leaf == n for leaf, _ in group.axes)
            is_index = levels == array.size and count <= size and not is_its_own
            is_index &= bool(re.search(r"(?i)ind|idx|fold|perm", self._leaves[n].name))
            if is_index or (size == count > 1 and are_labels(array) and not is_its_own):
                group.is_fixed = True
            if is_index:
                self._indices.add(n)
                for own in array.shape:
                    groups[own].is_fixed = True
        if are_labels(array) or n in self._indices:
            self._fixed_leaves |= {
                m
                for m, leaf in enumerate(self._leaves)
                if leaf.is_integer
                and (leaf.data in (count, levels) if n not in self._indices else leaf.name == "k")
            }

    def _parts_of(self, group: _Group) -> Iterator[_Group]:
        """Sizes that merely happen to be equal come apart."""
        if not group.is_fixed and len(group.axes) <= 6 and all(x >= 0 for _, x in group.axes):
            for count in range(1, len(group.axes) // 2 + 1):
                for some in combinations(reversed(group.axes), count):
                    rest = [each for each in group.axes if each not in some]
                    if not self._seem_tied(some, rest) and self._are_free(group, some, rest):
                        self._groups = [x for x in self._groups if x is not group]
                        self._groups += (
                            parts := [_Group(group.size, rest), _Group(group.size, [*some])]
                        )
                        yield from (each for part in parts for each in self._parts_of(part))
                        return
        yield group

    def _seem_tied(self, some: tuple[Axis, ...], rest: list[Axis]) -> bool:
        """Whether the task says that they are equal, or they are the sides of a square matrix."""
        for (one, axis), (other, other_axis) in ((a, b) for a in some for b in rest):
            if one == other and self._leaves[one].shape[axis] > 2:
                return True
            symbols = self._symbol((one, axis)), self._symbol((other, other_axis))
            if symbols[0] == symbols[1] if all(symbols) else _SAYS_SAME.search(self._task):
                return True
        return False

    def _symbol(self, place: Axis) -> str:
        """What the task calls this size, as in `X: array of shape (N, D)`."""
        leaf = self._leaves[place[0]]
        found = re.search(
            rf"(?m)^\W*(?:param )?{leaf.name}\b.{{0,70}}?[(\[]([\w+ ]*(?:,| x )[\w+, ]*)[)\]]",
            self._task,
        )
        parts = (
            [x.strip() for x in re.split(r",| x ", found[1]) if x.strip()]
            if found and leaf.name
            else []
        )
        return parts[place[1]] if len(parts) == len(leaf.shape) and place[1] >= 0 else ""

    def _are_free(self, group: _Group, some: tuple[Axis, ...], rest: list[Axis]) -> bool:
        """Either side may be the longer, and its extra entries count, unlike in a zip."""
        short = min(group.size + 1, 7)
        data = self._trial({group: short + 2})
        outcomes = set()
        for axes in ([], some, rest, group.axes):
            cut = list(data)
            for n, axis in axes:
                cut[n] = cut[n].take(range(short), axis=axis)
            outcomes.add(self._outcome(self._together(cut)))
        return len(outcomes - {None}) == 4

    def _is_set_by_the_task(self, group: _Group) -> bool:
        """A small size that is the same in every call may be one that students can count on."""
        symbols = [self._symbol(each) for each in group.axes]
        seen = {
            other.shape[axis]
            for n, axis in group.axes
            for other in self._others
            if other.name == self._leaves[n].name and 0 <= axis < len(other.shape)
        }
        if str(group.size) in symbols:
            return True
        if len(seen) > 1 or any(symbols):
            return False
        word = _NUMBER_WORDS.get(group.size, "$^")
        words = rf"(?i)(?<![\w.^*{{/])({group.size}(?!\.\d|\d|[/}}])|({word})\b)"
        prose = re.sub(r"\$[^$]*\$|(?m:^\W*#.*\d.*$)", "", self._task)
        is_small = group.size <= 3 and (
            group.is_columns or group is not max(self._groups, key=lambda x: x.size)
        )
        return is_small or (group.size <= 10 and bool(re.search(words, prose)))

    def _is_set_by_the_code(self, group: _Group) -> bool:
        """Whether the reference works with this size, and with no other that is near it."""
        sizes = (group.size, group.size + 1, group.size + 4, 2 * group.size)
        if group.size > MANY and not group.is_columns:
            return False
        works = [self._outcome(self._together(self._trial({group: x}))) is not None for x in sizes]
        return works[0] and not any(works[1:])

    def _trial(self, changed: dict[_Group, int]) -> list[Any]:
        """New data of the recorded sizes, but for these, and with fewer rows of a data set."""
        most = 2 * max([MANY, *(x.size for x in self._groups if x.is_columns)])
        sizes = {x: x.size if x.is_fixed else min(x.size, most) for x in self._groups}
        return self._drawn(sizes | changed, varies_numbers=False)

    def _order_matters(self) -> bool:
        data = self._trial({})
        mixed = [np.roll(x, 1) if isinstance(x, np.ndarray) and x.ndim == 1 else x for x in data]
        return self._outcome(self._together(data)) != self._outcome(self._together(mixed))

    # Drawing

    def _new_sizes(self, scale: int) -> dict[_Group, int]:
        """They all differ, and keep their order. Of two that were equal, the rows are more."""
        sizes, floor = {}, 1
        ordered = sorted(self._groups, key=lambda x: (x.size, not x.is_columns))
        for group in ordered:
            if group.is_fixed or not scale:
                sizes[group] = group.size
            elif group.is_columns and group is not ordered[-1]:
                least = max(min(group.size, 4 if scale == SCALES[0] else scale), floor + 1)
                sizes[group] = least + int(self._rng.integers(3))
            else:
                least = max(
                    scale if group is ordered[-1] else min(group.size, scale // 2), floor + 2
                )
                least = max(least, 2 * self._classes_in(group))
                sizes[group] = least + int(self._rng.integers(max(least // 2, 2)))
                if any(_IS_A_SHARE.fullmatch(x.name) for x in self._leaves):
                    sizes[group] += -sizes[group] % 4
            floor = max(floor, sizes[group]) if sizes[group] < 4 * MANY else floor
        return sizes

    def _labels_in(self, group: _Group) -> Iterator[np.ndarray]:
        for leaf in (self._leaves[n] for n, axis in group.axes if axis == 0):
            table = leaf.data.to_frame() if leaf.is_table and leaf.data.ndim == 1 else leaf.data
            if leaf.is_table:
                columns = (table.iloc[:, n] for n in range(table.shape[1]))
                for column in columns:
                    yield column.isna().to_numpy()
                    yield from [column.factorize()[0]] * (column.nunique() <= 10)
            elif leaf.data.ndim == 1 and leaf.data.dtype.kind != "O" and are_labels(leaf.data):
                yield from [leaf.data] * (len(np.unique(leaf.data)) <= 10)

    def _classes_in(self, group: _Group) -> int:
        return max((len(np.unique(each)) for each in self._labels_in(group)), default=0)

    def _picks(self, group: _Group, size: int) -> np.ndarray:
        """Positions along a group's axes. Every class stays, and so does a constant column."""
        rng, old = self._rng, group.size
        if group.is_columns:
            matrices = [self._leaves[n].data for n, axis in group.axes if axis == 1]
            arrays = [
                x for x in matrices if isinstance(x, np.ndarray) and x.ndim == 2 and len(x) > 1
            ]
            constant = [n for n in (0, old - 1) if any((x[:, n] == x[0, n]).all() for x in arrays)]
            free = [n for n in range(old) if n not in constant] or [0]
            if size == old:
                return np.arange(old)
            count = max(size - len(constant), 0)
            return np.sort([*constant, *np.resize(free, count)])[:size].astype(int)
        needed = {
            int(rng.choice(np.flatnonzero(labels == each)))
            for labels in self._labels_in(group)
            for each in np.unique(labels[labels == labels])
        }
        order = [
            *needed,
            *(n for n in rng.permutation(old)[: size + len(needed)] if n not in needed),
        ]
        picks = np.array([*order, *rng.integers(old, size=max(size - old, 0))][:size], dtype=int)
        return np.sort(picks) if old >= MANY else rng.permutation(picks)

    def _drawn(self, sizes: dict[_Group, int], varies_numbers: bool) -> list[Any]:
        data = [leaf.data for leaf in self._leaves]
        for n, leaf in enumerate(self._leaves):
            if varies_numbers and not leaf.shape and n not in self._fixed_leaves:
                data[n] = self._new_scalar(leaf, sizes)
        for leaf, number in zip(self._leaves, data):
            if leaf.is_integer and _DIVIDES.fullmatch(leaf.name) and leaf.data > 1:
                for group in (x for x in sizes if x.size % leaf.data == 0 and x.size > leaf.data):
                    sizes[group] += 0 if group.is_fixed else -sizes[group] % number
        picks = {}
        for group, size in sizes.items():
            shared = self._picks(group, size)
            for n, axis in group.axes:
                is_example = (
                    group.size < MANY and not group.is_columns and not self._leaves[n].is_table
                )
                picks[n, axis] = self._picks(group, size) if is_example and axis == 0 else shared
                data[n] = size if axis < 0 else data[n]
        for n, leaf in enumerate(self._leaves):
            if n in self._indices:
                data[n] = self._rng.permutation(leaf.data.ravel()).reshape(leaf.shape)
            elif leaf.is_table and leaf.data.size:
                data[n] = redrawn_table(leaf.data, picks[n, 0], self._rng)
            elif leaf.is_array:
                along = [picks[n, axis] for axis in range(len(leaf.shape))]
                data[n] = redrawn(leaf.data, along, self._rng, self._keeps_order)
        return data

    def _new_scalar(self, leaf: Leaf, sizes: dict[_Group, int]) -> Any:
        value, rng = leaf.data, self._rng
        is_alone = not any(each.shape for each in self._leaves)
        if isinstance(value, str):
            return _new_text(value, rng) if is_alone and leaf is self._leaves[0] else value
        is_number = leaf.is_integer or isinstance(value, float | np.floating)
        if not is_number or _IS_A_SETTING.fullmatch(leaf.name) or not np.isfinite(value):
            return value
        if leaf.name in SEED_NAMES:
            return int(rng.integers(2, 1000))
        seen: list[Any] = [
            x.data
            for x in self._others
            if x.name == leaf.name and isinstance(x.data, int | float | np.number)
        ]
        low, high = min(seen or [value]), max(seen or [value])
        if leaf.is_integer and (len(self._leaves) == 1 or is_whole(np.array(seen, dtype=float))):
            return self._new_integer(leaf, int(low), int(np.ceil(high)), sizes)
        if _IS_A_SHARE.fullmatch(leaf.name) and 0 < value < 1:  # so that nothing needs rounding
            return float(rng.choice([0.5, 0.75] if value >= 0.5 else [0.25, 0.5]))
        if len(self._leaves) == 1 and (low < 0 < high or not value):
            return round(float(rng.uniform(low, high if low < high else 2)), 3)
        if value in (-1, 1) and re.fullmatch(r"(?i)[yt](_\w+)?|label|target|sign", leaf.name):
            return value
        value = rng.choice([each for each in seen if np.isfinite(each)] or [value])
        new = float(f"{value * rng.uniform(0.5, 1):.3g}")
        return float(np.ceil(new)) if is_whole(np.array(seen, dtype=float)) and value > 3 else new

    def _new_integer(self, leaf: Leaf, low: int, high: int, sizes: dict[_Group, int]) -> int:
        """It stays below each size that it was below. A flag, or a count of 1, stays as it is."""
        value, is_alone = int(leaf.data), len(self._leaves) == 1
        if max(abs(low), abs(high)) <= 1 and not is_alone:
            return value
        if is_alone:
            return int(self._rng.integers(low, high + 6 + min(abs(high) // 2, 5)))
        if value <= 0:
            return value
        limits = [size - 1 for group, size in sizes.items() if value < group.size]
        # A few rounds show more mistakes than many, after which wrong code may converge too.
        stops_early = any(re.search("(?i)tol|eps|thresh", each.name) for each in self._leaves)
        limits += [_MAX_ROUNDS] * bool(_COUNTS_ROUNDS.search(leaf.name) and not stops_early)
        most = min([value + 2, *limits])
        least = max(min(low, 2), min(value, most) // 2, 1)
        if _DIVIDES.fullmatch(leaf.name) and any(x.is_fixed and x.size > value for x in sizes):
            return value
        new = int(self._rng.integers(min(least, most), most + 1))
        is_a_width = re.search(r"(?i)window|kernel|width", leaf.name) and new % 2 != value % 2
        return max(new - 1, 1) if is_a_width else new


def _new_text(text: str, rng: Any) -> str:
    """A sentence gets its words in another order, and a word other letters in the same pattern."""
    if len(words := text.split(" ")) > 2:
        return " ".join(rng.choice(words, len(words) + 2))
    letters = "".join(rng.permutation(list(string.ascii_lowercase)))
    return text.translate(str.maketrans(string.ascii_letters, letters + letters.upper()))
