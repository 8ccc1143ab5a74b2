"""Answers that come from a classmate's paper or notebook. No mark depends on this."""

from collections.abc import Iterator
from dataclasses import replace

from ...checks.wire.values import decode
from ...course.folder import Course
from ...kit.numbers import draw_numbers
from ...kit.solutions import authors_code, load_solutions
from ...records import Mark
from ...release.record import Release, load_numbers
from .pool import sections_of
from .sitting import Sitting, Suspicion

_FEW = 3


def find_copying(course: Course, release: Release, marks: list[Mark]) -> list[Suspicion]:
    """The plainest first."""
    manifest, name = release.manifest, release.manifest.name
    if not manifest.personal:
        return []
    papers = {s.id: n for s in course.everyone() if (n := load_numbers(course, name, s.id))}
    graded = [mark for mark in marks if mark.status == "graded" and mark.student in papers]
    if not graded or len(papers) < 2:
        return []
    answers = {m.student: {n: decode(a.value) for n, a in m.exercises.items()} for m in graded}
    solutions = load_solutions(course.kit.root, name)
    with authors_code(solutions.root):
        # If the generators have been rewritten, their papers would make any match look rare.
        sample = list(papers)[:10]
        same = sum(
            draw_numbers(manifest, solutions, course.secret, s, course.names_of(name)[0])
            == papers[s]
            for s in sample
        )
        sitting = Sitting(manifest, sections_of(manifest, solutions), papers, answers)
        found = sitting.suspicions(can_draw=2 * same >= len(sample))
    pairs = {(each.student, each.classmate): each for each in found}
    for student, classmate, fact in _facts(course, name, graded):
        if fact == "is_same_file" and (classmate, student) in pairs:
            student, classmate = classmate, student
        known = pairs.get((student, classmate), Suspicion(student, classmate))
        pairs[student, classmate] = replace(known, **{fact: True})  # type: ignore[arg-type]
    known_pairs = (each for each in pairs.values() if each.classmate in papers)
    return sorted(known_pairs, key=lambda each: (each.chance or 0, each.student, each.classmate))


def _facts(course: Course, name: str, graded: list[Mark]) -> Iterator[tuple[str, str, str]]:
    """What needs no statistics: a classmate's paper, or the very same notebook."""
    first: dict[tuple[str, ...], str] = {}
    for mark in graded:
        if (result := course.result(mark.student, name)) and result.paper:
            yield mark.student, result.paper, "is_their_paper"
    for mark in graded:
        receipt = course.receipt(mark.student, name)
        attempted = sum(each.state in ("passed", "failed") for each in mark.exercises.values())
        # Two honest scripts of a line or two can be the same.
        originals = receipt.files if receipt else []
        is_notebook = any(each.name.endswith(".ipynb") for each in originals)
        if originals and attempted >= (1 if is_notebook else _FEW):
            checksums = tuple(sorted(each.sha256 for each in originals))
            if (other := first.setdefault(checksums, mark.student)) != mark.student:
                yield mark.student, other, "is_same_file"
