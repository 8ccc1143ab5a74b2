"""The sizes in a call: which must be equal, and which the task fixes."""

import re
from dataclasses import dataclass

import numpy as np

from ...checks.chance.runs import SEED_NAMES
from .leaves import Leaf
from .redraw import are_labels

Axis = tuple[int, int]
"""A leaf's position, and one of its axes. A whole number that gives a size has the axis -1."""
_NAMES_A_SIZE = re.compile(r"(?i)[nmdkp]|(n|num)_?[a-z]+|.*(size|dim|length|count)s?")
_SAYS_SAME = re.compile(r"(?i)(same|equal)[ -](length|size|shape|dimension|number)")
_NUMBER_WORDS = {2: "two|pair|plane|binary", 3: "three|rgb", 4: "four", 10: "ten"}


@dataclass(eq=False)
class Group:
    """Axes that must have the same size."""

    size: int
    axes: list[Axis]
    is_fixed: bool = False

    @property
    def is_columns(self) -> bool:
        return any(axis > 0 for _, axis in self.axes)


class Sizes:
    """What can be told from the calls and the task's words, without running anything."""

    def __init__(self, leaves: list[Leaf], calls: list[list[Leaf]], task: str) -> None:
        """`leaves` are those of one call, and `calls` has those of each of the function's calls."""
        self._leaves, self._calls = leaves, calls
        self._task = re.sub(r"(?s)>>>.*?(\n\s*\n|\"\"\")", "", task)
        self.fixed_leaves: set[int] = set()
        """The positions of the numbers that count classes, and so must stay."""
        self.indices: set[int] = set()
        """The positions of the arrays that point to another's rows."""
        self.groups = self._equal_sizes()

    def _equal_sizes(self) -> list[Group]:
        groups: dict[int, Group] = {}
        for n, leaf in enumerate(self._leaves):
            for axis, size in enumerate(leaf.shape):
                groups.setdefault(size, Group(size, [], size < 2)).axes.append((n, axis))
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

    def _fix_what_it_points_into(self, n: int, groups: dict[int, Group]) -> None:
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
                self.indices.add(n)
                for own in array.shape:
                    groups[own].is_fixed = True
        if are_labels(array) and n not in self.indices:
            self.fixed_leaves |= {
                m for m, x in enumerate(self._leaves) if x.is_integer and x.data in (count, levels)
            }

    def seem_tied(self, some: tuple[Axis, ...], rest: list[Axis]) -> bool:
        """Whether equal sizes are meant to be so.

        They are if the task says it, if they are a square matrix's sides, or if they change
        together from call to call.
        """
        for (one, axis), (other, other_axis) in ((a, b) for a in some for b in rest):
            if one == other and self._leaves[one].shape[axis] > 2:
                return True
            pairs = set(zip(self._seen((one, axis)), self._seen((other, other_axis))))
            pairs = {each for each in pairs if None not in each}
            if len(pairs) > 1 and all(a == b for a, b in pairs):
                return True
            symbols = self._symbol((one, axis)), self._symbol((other, other_axis))
            if symbols[0] == symbols[1] if all(symbols) else _SAYS_SAME.search(self._task):
                return True
        return False

    def _symbol(self, place: Axis) -> str:
        """What the task calls this size, as in `X: array of shape (N, D)`."""
        leaf = self._leaves[place[0]]
        found = re.search(
            rf"(?m)^\W*(?:param )?{leaf.name}\b.{{0,70}}?"
            r"(?:[(\[](?=[\w+ ]*(?:,| x ))|shape[ =:]*[(\[])([\w+, ]*)[)\]]",
            self._task,
        )
        parts = (
            [x.strip() for x in re.split(r",| x ", found[1]) if x.strip()]
            if found and leaf.name
            else []
        )
        return parts[place[1]] if len(parts) == len(leaf.shape) and place[1] >= 0 else ""

    def is_set_by_the_task(self, group: Group) -> bool:
        """A small size that is the same in every call may be one that students can count on."""
        symbols = [self._symbol(each) for each in group.axes]
        seen = {size for each in group.axes for size in self._seen(each)} - {None}
        if str(group.size) in symbols:
            return True
        if len(seen) > 1 or any(symbols):
            return False
        word = _NUMBER_WORDS.get(group.size, "$^")
        words = rf"(?i)(?<![\w.^*{{/])({group.size}(?!\.\d|\d|[/}}])|({word})\b)"
        prose = re.sub(r"\$[^$]*\$|(?m:^\W*#.*\d.*$)", "", self._task)
        is_small = group.size <= 3 and (
            group.is_columns or group is not max(self.groups, key=lambda x: x.size)
        )
        return is_small or (group.size <= 10 and bool(re.search(words, prose)))

    def _seen(self, place: Axis) -> list[int | None]:
        """This size in each of the function's calls."""
        name, axis = self._leaves[place[0]].name, place[1]
        shapes = (next((x.shape for x in call if x.name == name), ()) for call in self._calls)
        return [shape[axis] if 0 <= axis < len(shape) else None for shape in shapes]
