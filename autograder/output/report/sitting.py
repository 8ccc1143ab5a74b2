"""Comparing each student's typed answers with every classmate's paper and answers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...checks.kinds.entries import entry
from ...checks.kinds.number import as_numbers
from ...checks.kinds.typed import tells_apart
from ...checks.manifest import Manifest
from ...checks.wire.convert import WrongForm
from ...checks.wire.display import show
from .coincidence import unlikely_papers
from .pool import Blank, Section, holders

FALSE_FLAGS = 0.001
"""The most that the chance may be of any flag at all in an honest class, whatever its size."""
_SMALLER_POOLS, _LARGEST_POOL, _EARLY_SHARE = (1000, 6000), 60_000, 0.05
_ALIKE_SHARE, _ALIKE_SECTIONS = 0.8, 3


@dataclass(frozen=True)
class Match:
    exercise: str
    given: str
    own_right: str


@dataclass(frozen=True)
class Suspicion:
    student: str
    classmate: str
    chance: float | None = None
    """That one given classmate's paper would fit an honest student's wrong answers this well."""
    matches: list[Match] = field(default_factory=list)
    """Right for the classmate's paper or, with no `chance`, the same as the classmate gave."""
    is_their_paper: bool = False
    is_same_file: bool = False


class Sitting:
    """A class's papers, and the typed answers of those who handed in."""

    def __init__(
        self,
        manifest: Manifest,
        sections: list[Section],
        papers: Mapping[str, Mapping[str, Any]],
        answers: Mapping[str, Mapping[str, Any]],
    ) -> None:
        self._students = list(papers)
        tables = [(section, section.table(papers.values())) for section in sections]
        self._sections = {part: section for section, table in tables for part in table}
        self._right = {part: rows for _, table in tables for part, rows in table.items()}
        self._given = {student: dict(self._numbers(own)) for student, own in answers.items()}
        # Whatever their marks: a copied answer may have earned some by following from another.
        self._wrong = {
            student: [
                part
                for part, value in given.items()
                if tells_apart(
                    self._own(student, part), value.ravel(), manifest.exercises[part[0]].decimals
                )
            ]
            for student, given in self._given.items()
        }

    def suspicions(self, can_draw: bool = True) -> list[Suspicion]:
        limit = FALSE_FLAGS / (len(self._given) * (len(self._students) - 1))
        found = [each for s in self._given for each in self.fitting(s, limit, can_draw)]
        pairs = {frozenset((each.student, each.classmate)) for each in found}
        return found + [s for s in self._alike() if {s.student, s.classmate} not in pairs]

    def fitting(self, student: str, limit: float, can_draw: bool = True) -> list[Suspicion]:
        """Classmates for whose paper the student's wrong answers are right, beyond chance.

        A pool of n papers cannot show a match in one section to be rarer than 1 in n. So where
        that alone may hide a pair, a pool is drawn that is large enough for two sections to do.
        """
        size = len(self._students)
        large = min(math.ceil(10 / math.sqrt(limit)), _LARGEST_POOL)
        pools = sorted({min(each, large) for each in (*_SMALLER_POOLS, large)}) if can_draw else [0]
        found: dict[int, float] = {}
        for spares in pools:
            hits, kept = self._hits(student, spares)
            # Each look at the evidence may mislead, so the looks share the limit.
            share = 1 - _EARLY_SHARE * (len(pools) - 1) if spares == pools[-1] else _EARLY_SHARE
            found |= {n: p / kept for n, p in unlikely_papers(hits, limit * share * kept, size)}
            gain = (pools[-1] + size) / (spares + size)
            if not any(
                n not in found
                and chance <= limit * gain ** sum((row >= row[n]).sum() <= 2 for row in hits)
                for n, chance in unlikely_papers(hits, min(limit * gain**3, 1e-3), size)
            ):
                break
        return [
            Suspicion(
                student,
                self._students[n],
                chance,
                self._matches(student, self._fits(student, n)),
            )
            for n, chance in found.items()
        ]

    def _hits(self, student: str, spares: int) -> tuple[np.ndarray, float]:
        """As `unlikely_papers` takes them, and the least that its chances are of the true ones."""
        rows: dict[Section, np.ndarray] = defaultdict(
            lambda: np.zeros(len(self._students) + spares, int)
        )
        for part in self._wrong[student]:
            section, given = self._sections[part], self._given[student][part]
            spare = section.spares(spares).get(part, np.full((spares, 1), np.inf))
            rows[section] += np.append(holders(self._right[part], given), holders(spare, given))
        hits = np.array([*rows.values()], int).reshape(-1, len(self._students) + spares)
        return hits, math.prod(section.share_kept for section in rows) if spares else 1

    def _alike(self) -> Iterator[Suspicion]:
        """A weak classmate's answers fit no paper well, but a copy is nearly all the same."""
        givers = defaultdict(list)
        for student, given in self._given.items():
            for part, value in given.items():
                givers[part, value.tobytes()].append(student)
        for student, given in self._given.items():
            counts = Counter(
                other for p, value in given.items() for other in givers[p, value.tobytes()]
            )
            for other, count in counts.items():
                if other != student and count >= _ALIKE_SHARE * len(given):
                    shared = [
                        p for p in self._wrong[student] if other in givers[p, given[p].tobytes()]
                    ]
                    # Two students may both type the slides' answers. Those are right for neither.
                    theirs = self._fits(student, self._students.index(other))
                    own = self._fits(other, self._students.index(student))
                    if (
                        len({self._sections[p] for p in shared}) >= _ALIKE_SECTIONS
                        and len(theirs) > len(own) + 1
                    ):
                        yield Suspicion(student, other, None, self._matches(student, shared))

    def _fits(self, student: str, paper: int) -> list[Blank]:
        given = self._given[student]
        return [p for p in self._wrong[student] if holders(self._right[p][[paper]], given[p])[0]]

    def _numbers(self, answers: Mapping[str, Any]) -> Iterator[tuple[Blank, np.ndarray]]:
        for part, section in self._sections.items():
            with suppress(WrongForm):
                yield part, section.rounded(part, as_numbers(entry(answers[part[0]], part[1])))

    def _own(self, student: str, part: Blank) -> np.ndarray:
        row = self._right[part][self._students.index(student)]
        return np.asarray(row[row != np.inf])

    def _matches(self, student: str, parts: list[Blank]) -> list[Match]:
        matches = []
        for name, label in parts:
            given, own = self._given[student][name, label], self._own(student, (name, label))
            own = own.reshape(given.shape) if own.size == given.size else own
            where = f'{name}["{label}"]' if label else name
            matches.append(Match(where, show(given.squeeze()), show(own.squeeze())))
        return matches
