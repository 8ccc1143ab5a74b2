"""The right answers of many papers, from which to tell how rare a match is."""

import random
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ...checks.kinds.number import Number
from ...checks.kinds.registry import kind_of
from ...checks.manifest import Manifest
from ...kit.numbers import harmless_mistake, inputs
from ...kit.solutions import Solutions

Blank = tuple[str, str]
"""One place to fill in on a paper: an answer's name, and the entry's label if it is a dict."""
Table = dict[Blank, np.ndarray]
"""For each part, a row of rounded numbers for each paper."""
_TRIALS = 100


class Section:
    """The typed answers that share generators. They are one piece of evidence."""

    def __init__(
        self, manifest: Manifest, solutions: Solutions, names: list[str], generators: list[Any]
    ) -> None:
        self._manifest, self._solutions = manifest, solutions
        self.names, self._generators = names, generators
        self._spares: dict[int, Table] = {}

    def table(self, papers: Iterable[Mapping[str, Any]]) -> Table:
        """Numbers only. A wrong choice among a few words is right for much of the class."""
        columns: dict[Blank, dict[int, np.ndarray]] = {}
        count = 0
        for count, numbers in enumerate(papers, 1):
            known = dict(numbers)
            for name in self.names:
                known[name] = right = self._solutions.answer(name, known)
                for label, value in right.items() if isinstance(right, dict) else [("", right)]:
                    if isinstance(kind_of(value), Number):
                        columns.setdefault((name, str(label)), {})[count - 1] = np.ravel(value)
        table = {}
        for part, rows in columns.items():
            table[part] = np.full((count, max(map(len, rows.values()))), np.inf)
            for number, row in rows.items():
                table[part][number, : len(row)] = row
        return {part: self.rounded(part, rows) for part, rows in table.items()}

    def spares(self, count: int) -> Table:
        """Papers that are nobody's. To be quick they are not drawn again as real ones may be."""
        if count not in self._spares:
            rng = random.Random(count)
            self._spares[count] = self.table(self._draw(rng) for _ in range(count))
        return self._spares[count]

    @cached_property
    def share_kept(self) -> float:
        """Of draws that could be real papers. A match can be that much commoner among those."""
        rng = random.Random(0)
        kept = sum(
            not any(harmless_mistake(self._manifest, self._solutions, n, drawn) for n in self.names)
            for drawn in (self._draw(rng) for _ in range(_TRIALS))
        )
        return max(kept, 1) / _TRIALS

    def rounded(self, part: Blank, values: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.round(values, self._manifest.exercises[part[0]].decimals) + 0.0

    def _draw(self, rng: random.Random) -> dict[str, Any]:
        drawn = {key: value for each in self._generators for key, value in each(rng).items()}
        return {key: list(x) if isinstance(x, tuple) else x for key, x in drawn.items()}


def sections_of(manifest: Manifest, solutions: Solutions) -> list[Section]:
    names = manifest.values
    joined: list[tuple[set[str], list[Any]]] = []
    for generator in solutions.generators:
        drawn = generator.function(random.Random(0)).keys()
        users = {name for name in names if inputs(solutions, name) & drawn}
        sharing = [each for each in joined if each[0] & users]
        joined = [each for each in joined if each not in sharing]
        functions = [generator.function, *(f for _, own in sharing for f in own)]
        joined.append((users.union(*(own for own, _ in sharing)), functions))
    return [
        Section(manifest, solutions, [name for name in names if name in users], functions)
        for users, functions in joined
        if users
    ]


def holders(rows: np.ndarray, given: np.ndarray) -> np.ndarray:
    """For each paper, whether these rounded numbers are its right answer."""
    lacking = rows.shape[1] - given.size
    if lacking < 0 or not np.isfinite(given).all():
        return np.zeros(len(rows), bool)
    return np.asarray((rows == np.append(given, [np.inf] * lacking)).all(axis=1))
