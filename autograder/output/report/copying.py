"""Wrong answers that are right for a classmate's paper, beyond chance. No mark depends on this."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...checks.data.compare import WrongForm, show, words
from ...checks.data.manifest import Manifest
from ...checks.data.values import decode
from ...checks.judge.typed import as_numbers, entry, tells_apart
from ...course.folder import Course
from ...kit.numbers import draw_numbers
from ...kit.proof import typed_names
from ...kit.solutions import Solutions, authors_code, load_solutions
from ...records import Mark
from ...release.record import Release, load_numbers
from .coincidence import unlikely_papers

FALSE_FLAGS = 0.001
"""The most that the chance may be of any flag at all in an honest class, whatever its size."""
_POOL = 500
"""A smaller class is made up to this many papers, since it cannot show how rare a match is."""

Part = tuple[str, str]
"""A typed answer's name, and the entry's key if it is a dict."""


@dataclass(frozen=True)
class Match:
    exercise: str
    given: str
    """Right for the classmate's paper."""
    own_right: str


@dataclass(frozen=True)
class Suspicion:
    student: str
    classmate: str
    chance: float
    """That one given classmate's paper would fit an honest student's wrong answers this well."""
    matches: list[Match]


def find_copying(course: Course, release: Release, marks: list[Mark]) -> list[Suspicion]:
    """The least likely first."""
    manifest = release.manifest
    if not manifest.personal:
        return []
    papers = {s.id: n for s in course.roster() if (n := load_numbers(course, manifest.name, s.id))}
    graded = [mark for mark in marks if mark.status == "graded" and mark.student in papers]
    if not graded or len(papers) < 2:
        return []
    solutions = load_solutions(course.kit.root, manifest.name)
    with authors_code(solutions.root):
        pool = [*papers.values(), *_spare_papers(manifest, solutions, course.secret, papers)]
        keys = [dict(_right_parts(manifest, solutions, numbers)) for numbers in pool]
        sections = _sections(manifest, solutions)
    holders = defaultdict(list)
    for number, key in enumerate(keys):
        for part, right in key.items():
            holders[_signature(manifest, part, right)].append(number)
    fitted = defaultdict(lambda: np.zeros(0, int), {s: np.array(n) for s, n in holders.items()})

    students, found = list(papers), []
    limit = FALSE_FLAGS / (len(graded) * (len(students) - 1))
    for mark in graded:
        own = keys[students.index(mark.student)]
        wrong = dict(_wrong_parts(manifest, mark, own))
        fits = {part: fitted[_signature(manifest, part, given)] for part, given in wrong.items()}
        hits = np.zeros((len(manifest.exercises), len(pool)), int)
        for (name, _), numbers in fits.items():
            hits[sections[name], numbers] += 1
        for other, chance in unlikely_papers(hits[hits.any(axis=1)], limit):
            if other < len(students):
                matches = [_match(p, wrong[p], own[p]) for p in wrong if other in fits[p]]
                found.append(Suspicion(mark.student, students[other], chance, matches))
    return sorted(found, key=lambda each: (each.chance, each.student, each.classmate))


def _spare_papers(
    manifest: Manifest, solutions: Solutions, secret: str, papers: Mapping[str, Any]
) -> list[dict[str, Any]]:
    """None if the generators have been rewritten: unlike papers would make any match look rare."""
    sample = list(papers)[:10]
    same = sum(draw_numbers(manifest, solutions, secret, s) == papers[s] for s in sample)
    count = _POOL - len(papers) if 2 * same >= len(sample) else 0
    return [draw_numbers(manifest, solutions, secret, f"/spare {n}") for n in range(count)]


def _sections(manifest: Manifest, solutions: Solutions) -> dict[str, int]:
    """Answers that share a generator are one piece of evidence, and get the same number."""
    names = typed_names(manifest)
    sections = {name: number for number, name in enumerate(names)}
    for generator in solutions.generators:
        drawn = generator.function(random.Random(0)).keys()
        joined = {sections[name] for name in names if solutions.depends_on(name) & drawn}
        sections = {name: min(joined) if n in joined else n for name, n in sections.items()}
    return sections


def _right_parts(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any]
) -> Iterator[tuple[Part, np.ndarray]]:
    """Numbers only. A wrong choice among a few words is right for much of the class."""
    for name in typed_names(manifest):
        right = solutions.answer(name, numbers)
        for label, value in right.items() if isinstance(right, dict) else [("", right)]:
            if words(value) is None and not isinstance(value, bool | np.bool_):
                yield (name, str(label)), as_numbers(value)


def _wrong_parts(
    manifest: Manifest, mark: Mark, key: Mapping[Part, np.ndarray]
) -> Iterator[tuple[Part, np.ndarray]]:
    """Whatever their marks: a copied answer may have earned some by following from another."""
    for (name, label), right in key.items():
        with suppress(WrongForm):
            given = as_numbers(entry(decode(mark.exercises[name].value), label))
            if tells_apart(right, given, manifest.exercises[name].decimals):
                yield (name, label), given


def _signature(manifest: Manifest, part: Part, value: np.ndarray) -> tuple[Any, ...]:
    with np.errstate(all="ignore"):
        rounded = np.round(value, manifest.exercises[part[0]].decimals) + 0.0
    return part, rounded.shape, rounded.tobytes()


def _match(part: Part, given: np.ndarray, right: np.ndarray) -> Match:
    name, label = part
    return Match(
        f'{name}["{label}"]' if label else name, *(show(x.squeeze()) for x in (given, right))
    )
