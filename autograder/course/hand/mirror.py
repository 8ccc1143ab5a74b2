"""Keeping the log and the gradebook in step, whichever of them has been changed or lost.

Beside each grade is a note of what was last written to it. A grade that differs from its note has
been edited, in formgrader or by a script, and is taken into the log. Otherwise the log is right.
"""

import math
from dataclasses import replace

from ...bridge.gradebook import Entered, Gradebook, Note
from ...records import Answer, MarkedAnswer
from .log import GRADEBOOK, HandLog, HandMark, LogEntry
from .score import marked


def take_in(log: HandLog, book: Gradebook, exercise: str, answers: dict[str, Answer]) -> bool:
    """Log what was entered in the gradebook for these students' answers, if anything was."""
    found = {each: _edit(log, book, each, exercise, answer) for each, answer in answers.items()}
    if edits := {student: mark for student, mark in found.items() if mark}:
        log.append(LogEntry(by=GRADEBOOK, exercise=exercise, marks=edits))
    return bool(edits)


def write_out(
    log: HandLog, book: Gradebook, student: str, exercise: str, answer: Answer
) -> MarkedAnswer:
    """A mark that waits is left out, since nbgrader would count it. The grade is flagged."""
    now = marked(log, student, exercise, answer)
    change = log.standing(student, exercise, answer.digest)
    mark = change.marks[student] if change else HandMark(text="")
    points = (None, 0.0) if now.waits else (now.given, mark.extra_credit)
    entered = Entered(*points, mark.comment, bool(now.waits))
    note = Note(answer.digest, answer.source, log.version(student, exercise), entered)
    book.write(student, exercise, 0.0 if answer.is_blank else answer.score, note)
    return now


def clear(log: HandLog, book: Gradebook, student: str, points: dict[str, float]) -> None:
    """Take a student's marks out of the gradebook, when no graded work of theirs counts.

    `points` has each exercise's maximum. Hand marks stay in the log, for when the work is back.
    """
    for exercise, out_of in points.items():
        if (row := book.read(student, exercise)) and row.note:
            answer = Answer(state="written", score=row.automatic, max_score=out_of)
            take_in(log, book, exercise, {student: answer})
            nothing = Entered(None, 0.0, row.entered.comment, True)
            note = replace(row.note, version=log.version(student, exercise), entered=nothing)
            book.write(student, exercise, None, note)
    book.withdraw(student)


def _edit(
    log: HandLog, book: Gradebook, student: str, exercise: str, answer: Answer
) -> HandMark | None:
    row = book.read(student, exercise)
    if row is None:
        return None
    now, note = row.entered, row.note
    text, source = (note.text, note.source) if note else (answer.digest, answer.source)
    change = log.standing(student, exercise, text)
    old = change.marks[student] if change else HandMark(text="")
    if note and (not note.version or note.version in log.entries):
        before = note.entered
        is_confirmed = before.waits and not now.waits and now.score is not None
        if now.content == before.content and not is_confirmed:
            return None
        is_rescored = now.score != before.score
        if change and before.waits and now.score is None and not is_rescored:
            # A comment or extra credit by itself must not confirm the mark that waits.
            extra_credit = _finite(now.extra_credit) or old.extra_credit
            return old.model_copy(update={"comment": now.comment, "extra_credit": extra_credit})
    else:  # the log has never seen this row
        if (
            now.is_empty
            or (now.waits and now.score is None and change)
            or now.content == (old.adjustment, old.extra_credit, old.comment)
        ):
            return None
        is_rescored = note is None
        old = old.model_copy(update={"items": ()})
    if now.waits and now.score is not None and not is_rescored:
        text, source = old.text, old.source  # the flag stays up until a mark is saved
    keeps_items = bool(old.items) and not is_rescored
    return HandMark(
        text=text,
        source=source,
        automatic=row.automatic if answer.score is not None else None,
        out_of=answer.max_score,
        items=old.items if keeps_items else (),
        adjustment=old.adjustment if keeps_items else _finite(now.score),
        extra_credit=_finite(now.extra_credit) or 0,
        comment=now.comment,
        referred=old.referred,
    )


def _finite(value: float | None) -> float | None:
    """JSON has no infinity."""
    return math.copysign(1e9, value) if value and math.isinf(value) else value
