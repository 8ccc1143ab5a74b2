"""Variations of a recorded call: other sizes and numbers, which the task still allows."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import numpy as np

from .leaves import Leaf, leaves_of, put_together
from .redraw import MANY, are_labels, redrawn, redrawn_table
from .scalars import DIVIDES, IS_A_SHARE, Scalars
from .sizes import Axis, Group, Sizes

Arguments = tuple[Any, ...]
SCALES = (8, 32, 128, 0)
"""About how many rows to try, from the fewest. 0 keeps the recorded sizes."""
SAYS_ORDER = re.compile(
    r"(?i)sorted|(a|de)scending|(in|de)creasing|in order|monoton|est (to (the )?\w+est|first)"
)


class Varier:
    """Learns from one call, and from trying the reference, what may change in it."""

    def __init__(
        self,
        arguments: Arguments,
        names: list[str],
        calls: list[list[Leaf]],
        task: str,
        outcome: Callable[[Arguments], str | None],
    ) -> None:
        """`calls` has the leaves of each of the function's calls. `outcome` gives the reference's
        result as text, or None if it fails."""
        self._arguments, self._leaves = arguments, leaves_of(arguments, names)
        self._others, self._outcome = [leaf for call in calls for leaf in call], outcome
        self._rng, self._keeps_order = np.random.default_rng(0), True
        self._sizes = Sizes(self._leaves, calls, task)
        self._groups = self._sizes.groups
        self._groups = [part for group in self._groups for part in self._parts_of(group)]
        self._sizes.groups = self._groups
        for group in self._groups:
            group.is_fixed |= self._sizes.is_set_by_the_task(group) or self._is_set_by_the_code(
                group
            )
        self._keeps_order = bool(SAYS_ORDER.search(task)) or self._order_matters()

    def variation(self, rng: Any, scale: int) -> Arguments:
        self._rng = rng
        sizes = self._new_sizes(scale)
        return self._together(self._drawn(sizes, varies_numbers=True))

    def _together(self, data: list[Any]) -> Arguments:
        return put_together(self._arguments, self._leaves, data)

    # What the reference shows

    def _parts_of(self, group: Group) -> Iterator[Group]:
        """Sizes that merely happen to be equal come apart."""
        if not group.is_fixed and len(group.axes) <= 6 and all(x >= 0 for _, x in group.axes):
            for count in range(1, len(group.axes) // 2 + 1):
                for some in combinations(reversed(group.axes), count):
                    rest = [each for each in group.axes if each not in some]
                    if not self._sizes.seem_tied(some, rest) and self._are_free(group, some, rest):
                        self._groups = [x for x in self._groups if x is not group]
                        self._groups += (
                            parts := [Group(group.size, rest), Group(group.size, [*some])]
                        )
                        yield from (each for part in parts for each in self._parts_of(part))
                        return
        yield group

    def _are_free(self, group: Group, some: tuple[Axis, ...], rest: list[Axis]) -> bool:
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

    def _is_set_by_the_code(self, group: Group) -> bool:
        """Whether the reference works with this size, and with no other that is near it."""
        sizes = (group.size, group.size + 1, group.size + 4, 2 * group.size)
        if group.size > MANY and not group.is_columns:
            return False
        works = [self._outcome(self._together(self._trial({group: x}))) is not None for x in sizes]
        return works[0] and not any(works[1:])

    def _trial(self, changed: dict[Group, int]) -> list[Any]:
        """New data of the recorded sizes, but for these, and with fewer rows of a data set."""
        most = 2 * max([MANY, *(x.size for x in self._groups if x.is_columns)])
        sizes = {x: x.size if x.is_fixed else min(x.size, most) for x in self._groups}
        return self._drawn(sizes | changed, varies_numbers=False)

    def _order_matters(self) -> bool:
        data = self._trial({})
        mixed = [np.roll(x, 1) if isinstance(x, np.ndarray) and x.ndim == 1 else x for x in data]
        return self._outcome(self._together(data)) != self._outcome(self._together(mixed))

    # Drawing

    def _new_sizes(self, scale: int) -> dict[Group, int]:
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
                if any(IS_A_SHARE.fullmatch(x.name) for x in self._leaves):
                    sizes[group] += -sizes[group] % 8
            floor = max(floor, sizes[group]) if sizes[group] < 4 * MANY else floor
        return sizes

    def _labels_in(self, group: Group) -> Iterator[np.ndarray]:
        for leaf in (self._leaves[n] for n, axis in group.axes if axis == 0):
            table = leaf.data.to_frame() if leaf.is_table and leaf.data.ndim == 1 else leaf.data
            if leaf.is_table:
                columns = (table.iloc[:, n] for n in range(table.shape[1]))
                for column in columns:
                    yield column.isna().to_numpy()
                    yield from [column.factorize()[0]] * (column.nunique() <= 10)
            elif leaf.shape[1:] in ((), (1,)) and table.dtype.kind != "O" and are_labels(table):
                yield from [table.ravel()] * (len(np.unique(table)) <= 10)

    def _classes_in(self, group: Group) -> int:
        return max((len(np.unique(each)) for each in self._labels_in(group)), default=0)

    def _picks(self, group: Group, size: int) -> np.ndarray:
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

    def _drawn(self, sizes: dict[Group, int], varies_numbers: bool) -> list[Any]:
        data = [leaf.data for leaf in self._leaves]
        changes = [(group.size, size, group.is_fixed) for group, size in sizes.items()]
        scalars = Scalars(self._leaves, self._others, changes, self._rng)
        for n, leaf in enumerate(self._leaves):
            if varies_numbers and not leaf.shape and n not in self._sizes.fixed_leaves:
                data[n] = scalars.new(leaf)
        for leaf, number in zip(self._leaves, data):
            if leaf.is_integer and DIVIDES.fullmatch(leaf.name) and leaf.data > 1:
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
            if n in self._sizes.indices:
                data[n] = self._rng.permutation(leaf.data.ravel()).reshape(leaf.shape)
            elif leaf.is_table and leaf.data.size:
                data[n] = redrawn_table(leaf.data, picks[n, 0], self._rng)
            elif leaf.is_array:
                along = [picks[n, axis] for axis in range(len(leaf.shape))]
                data[n] = redrawn(leaf.data, along, self._rng, self._keeps_order)
        return data
