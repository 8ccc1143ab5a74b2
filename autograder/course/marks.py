"""Final marks: automatic results, with what people entered in formgrader and the late policy."""

from collections.abc import Iterable
from typing import Any

from ..bridge.database import transaction
from ..bridge.gradebook import Entered, Gradebook
from ..checks.data.manifest import Manifest
from ..records import Answer, Mark, MarkedAnswer, Receipt, Result
from .folder import Course
from .lateness import due_time, lateness
from .roster import Student


def settle(
    course: Course, manifest: Manifest, graded: Iterable[tuple[Receipt, Result]]
) -> list[Mark]:
    """Put results into the gradebook, in one transaction. Doing it twice changes nothing."""
    roster = {student.id: student for student in course.roster()}
    with transaction(course.gradebook) as connection:
        book = Gradebook(connection, manifest.name, due_time(course.kit.config, manifest.name))
        return [
            _mark(course, manifest, book, roster.get(receipt.student), receipt, result)
            for receipt, result in graded
        ]


def with_missing(course: Course, manifest: Manifest, marks: list[Mark]) -> list[Mark]:
    submitted = {mark.student for mark in marks}
    missing = [
        Mark(student=s.id, name=s.name, email=s.email, status="missing", max_score=_total(manifest))
        for s in course.roster()
        if s.id not in submitted
    ]
    return sorted(marks + missing, key=lambda mark: mark.student)


def _mark(
    course: Course,
    manifest: Manifest,
    book: Gradebook,
    student: Student | None,
    receipt: Receipt,
    result: Result,
) -> Mark:
    config, origin = course.kit.config, receipt.origin
    mark = Mark(
        student=receipt.student,
        name=(student.name if student else "") or origin.name,
        email=student.email if student else "",
        origin=origin,
        status=result.status,
        max_score=_total(manifest),
        notes=receipt.notes + result.notes,
        attention=result.attention,
        unprotected=result.unprotected,
    )
    if result.status != "graded":
        book.withdraw(mark.student)
        return mark
    usual, own = due_time(config, manifest.name), due_time(config, manifest.name, mark.student)
    extension = own - usual if own and usual and own != usual else None
    row = book.submission(mark.student, mark.name, mark.email, origin.submitted_at, extension)
    entered = book.record(row, result.exercises)
    answers = {name: _marked(answer, entered[name]) for name, answer in result.exercises.items()}
    earned = sum(answer.score or 0 for answer in answers.values())
    late = lateness(config, manifest.name, mark.student, origin)
    penalty = round(max(earned, 0) * late.share, 2)
    book.set_penalty(row, penalty)
    attention = [
        f"The answer to `{name}` has changed since it was marked by hand."
        for name, each in entered.items()
        if each.answer_changed
    ]
    return mark.model_copy(
        update={
            "score": round(max(earned - penalty, 0.0), 6),
            "late_penalty": penalty,
            "notes": mark.notes + [late.note] * bool(late.note),
            "attention": mark.attention + attention + [late.note] * late.needs_a_person,
            "unmarked": [
                n for n, each in answers.items() if each.score is None and not each.is_blank
            ],
            "exercises": answers,
        }
    )


def _marked(answer: Answer, entered: Entered) -> MarkedAnswer:
    score = answer.score if entered.score is None else entered.score
    if entered.extra_credit and (score is not None or answer.is_blank):
        score = (score or 0) + entered.extra_credit
    fields: dict[str, Any] = vars(answer) | {"score": score}
    return MarkedAnswer(**fields, by_hand=entered.score is not None, comment=entered.comment)


def _total(manifest: Manifest) -> float:
    return round(sum(each.points for each in manifest.exercises.values()), 6)
