"""Marks: automatic results, with hand marks and the late policy."""

from collections.abc import Callable, Iterable

from ..bridge.gradebook import Gradebook, transaction
from ..checks.manifest import Manifest
from ..lms.shared.students import Student
from ..records import Doubt, Mark, Receipt, Result
from .folder import Course
from .hand.log import HandLog
from .hand.mirror import clear, take_in, write_out
from .hand.rubric import Rubrics, adopt
from .hand.score import doubts_about
from .history import start_history
from .lateness import LateRules, after_penalty
from .migrate import upgrade_gradebook


def settle(
    course: Course,
    manifest: Manifest,
    graded: Iterable[tuple[Receipt, Result]],
    rubrics: Rubrics,
    late_rules: Callable[[Course, str, Gradebook], LateRules],
) -> tuple[list[Mark], list[str]]:
    """Put results into the gradebook, in one transaction. Doing it twice changes nothing."""
    roster, graded = {student.id: student for student in course.everyone()}, list(graded)
    results = [result for _, result in graded if result.status == "graded"]
    with transaction(course.gradebook) as connection:
        upgrade_gradebook(connection, manifest.name, graded)
        book, log = Gradebook(connection, manifest.name), HandLog(course.store, manifest.name)
        rules = late_rules(course, manifest.name, book)
        start_history(course.store, manifest.name, book, results)
        warnings = _lost(course, manifest, book, log, results)
        for name in manifest.exercises:
            adopt(log, name, rubrics.get(name, []))
            take_in(log, book, name, {each.student: each.exercises[name] for each in results})
        marks = [
            _mark(manifest, book, log, rules, roster.get(receipt.student), receipt, result)
            for receipt, result in graded
        ]
    return marks, warnings


def clear_marks(course: Course, manifest: Manifest, owners: list[str]) -> None:
    """Take out of the gradebook the marks of work that no longer counts under these ids."""
    with transaction(course.gradebook) as connection:
        book, log = Gradebook(connection, manifest.name), HandLog(course.store, manifest.name)
        for owner in owners:
            clear(log, book, owner, _points(manifest))


def _mark(
    manifest: Manifest,
    book: Gradebook,
    log: HandLog,
    rules: LateRules,
    student: Student | None,
    receipt: Receipt,
    result: Result,
) -> Mark:
    origin = receipt.origin
    mark = Mark(
        student=receipt.student,
        name=(student.name if student else "") or origin.name or book.known(receipt.student)[0],
        email=student.email if student else "",
        origin=origin,
        status=result.status,
        max_score=total_points(manifest),
        notes=receipt.notes + result.notes,
        doubts=receipt.doubts + [Doubt(text=each) for each in result.attention],
        unprotected=result.unprotected,
    )
    if result.status != "graded":
        clear(log, book, mark.student, _points(manifest))
        return mark
    rules.record(mark, receipt)
    book.set_unanswered(mark.student, result.unanswered)
    answers = {
        name: write_out(log, book, mark.student, name, answer)
        for name, answer in result.exercises.items()
    }
    earned = sum(answer.score or 0 for answer in answers.values())
    penalties, late = rules.charge(receipt, answers)
    book.set_penalty(mark.student, penalties)
    penalty = round(sum(penalties.values()), 6)
    unmarked = [name for name, each in answers.items() if each.waits]
    texts = ["A marker flagged this in formgrader."] * book.is_flagged(mark.student)
    texts += [late.doubt] * bool(late.doubt and (earned or unmarked))
    work = mark.student, *(each.sha256 for each in receipt.files)
    doubts = [each.about(*work) for each in mark.doubts + [Doubt(text=text) for text in texts]]
    doubts += [x for name, each in answers.items() for x in doubts_about(mark.student, name, each)]
    return mark.model_copy(
        update={
            "score": after_penalty(earned, penalty),
            "late_penalty": penalty,
            "notes": mark.notes + [late.note] * bool(late.note),
            "doubts": doubts,
            "unmarked": unmarked,
            "exercises": answers,
        }
    )


def _lost(
    course: Course, manifest: Manifest, book: Gradebook, log: HandLog, results: list[Result]
) -> list[str]:
    """Say so if hand marks are about to be put back."""
    count = 0
    for result in results:
        for name in manifest.exercises:
            if log.version(result.student, name):
                count += book.read(result.student, name) is None
    if not count:
        return []
    return [
        f"{course.gradebook.name} had lost the hand marks of {manifest.name}. "
        f"They were restored from {log.path} ({count} in all)."
    ]


def _points(manifest: Manifest) -> dict[str, float]:
    return {name: each.points for name, each in manifest.exercises.items()}


def total_points(manifest: Manifest) -> float:
    return round(sum(_points(manifest).values()), 6)
