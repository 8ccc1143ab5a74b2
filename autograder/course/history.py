"""Every standing that each student has had, so that no mark moves in silence."""

from pathlib import Path

from pydantic import AwareDatetime

from ..bridge.gradebook import Gradebook
from ..pages import number
from ..records import Mark, MarkedAnswer, Move, Record, Result, Status
from .journal import Journal, now
from .lateness import after_penalty

Entries = dict[str, list[str]]
"""The ids of all that is logged about each student's or group's work."""


class AnswerStanding(Record):
    """One answer's share in a standing, and what that rested on."""

    score: float | None = None
    automatic: float | None = None
    text: str = ""
    """The start of the answer's digest, where that is known."""
    marker: str = ""


class Standing(Record):
    at: AwareDatetime
    student: str
    status: Status
    score: float | None = None
    late_penalty: float = 0
    exercises: dict[str, AnswerStanding] = {}
    members: list[str] | None = None
    """Of the group whose work it was. Format 2 did not record them."""
    was_unconfined: bool = False
    reasons: list[str] = []
    """Why it differs from the one before."""
    rests_on: list[str] = []
    """The ids of the attempts, choices, withdrawals and hand marks that were known then."""


def journal(root: Path, assignment: str) -> Journal[Standing]:
    return Journal(Standing, root / "history" / f"{assignment}.jsonl")


def _part(answer: MarkedAnswer) -> AnswerStanding:
    return AnswerStanding(
        score=answer.score_if_given,
        automatic=answer.automatic,
        text=answer.digest[:12],
        marker=answer.marker,
    )


def start_history(root: Path, assignment: str, book: Gradebook, results: list[Result]) -> None:
    """Marks from before there was a history, given by format 1 or by nbgrader, are its start."""
    history = journal(root, assignment)
    known, standings = {each.student for each in history.read_new()}, []
    for result in (each for each in results if each.student not in known):
        parts = {}
        for name, answer in result.exercises.items():
            if row := book.read(result.student, name):
                automatic = None if answer.is_blank else row.automatic
                score = automatic if row.entered.score is None else row.entered.score
                if row.entered.extra_credit:
                    score = round((score or 0) + row.entered.extra_credit, 6)
                text = row.note.text[:12] if row.note else ""
                parts[name] = AnswerStanding(score=score, automatic=automatic, text=text)
        if any(each.score is not None for each in parts.values()):
            penalty = book.penalty(result.student)
            earned = sum(each.score or 0 for each in parts.values())
            standings.append(
                Standing(
                    at=now(),
                    student=result.student,
                    status="graded",
                    score=after_penalty(earned, penalty),
                    late_penalty=penalty,
                    exercises=parts,
                )
            )
    history.append(standings)


def with_moves(root: Path, assignment: str, marks: list[Mark], entries: Entries) -> list[Mark]:
    """Add to the history, and tell each mark how it has moved since it was last worked out."""
    history, time = journal(root, assignment), now()
    latest = {each.student: each for each in history.read_new()}
    added, told, known = [], [], all_of(entries)
    for mark in marks:
        old = latest.get(mark.student)
        new = Standing(
            at=old.at if old else time,
            student=mark.student,
            status=mark.status,
            score=mark.score,
            late_penalty=mark.late_penalty,
            exercises={name: _part(answer) for name, answer in mark.exercises.items()},
            members=mark.members,
            was_unconfined=bool(mark.unprotected),
            reasons=old.reasons if old else [],
            rests_on=old.rests_on if old else [],
        )
        if (new != old or not known.issuperset(new.rests_on)) and (old or mark.status != "missing"):
            reasons = _reasons(old, new, mark) if old else []
            rests_on = entries.get(mark.group or mark.student, [])
            facts = {"at": time, "reasons": reasons, "rests_on": rests_on}
            added.append(new.model_copy(update=facts))
            if old and points_of(old) != points_of(new):
                move = Move(before=old.score, after=new.score, reasons=reasons)
                mark = mark.model_copy(update={"moved": move})
        told.append(mark)
    history.append(added)
    return told


def all_of(entries: Entries) -> set[str]:
    return {key for keys in entries.values() for key in keys}


def points_of(standing: Standing) -> object:
    """A first hand mark of 0 is kept in the history, and moves nothing."""
    earned = {name: each.score for name, each in standing.exercises.items() if each.score}
    return standing.status, standing.score, earned


def _reasons(old: Standing, new: Standing, mark: Mark) -> list[str]:
    if old.members not in (None, new.members) and points_of(old) != points_of(new):
        return ["their group has changed"]
    if old.status != new.status:
        return [f"the submission was {old.status}, and is now {new.status}"]
    reasons = [f"`{name}` was removed" for name in old.exercises if name not in new.exercises]
    for name, after in new.exercises.items():
        before = old.exercises.get(name)
        if before is None:
            reasons.append(f"`{name}` was added")
        elif before.score != after.score:
            reasons.append(f"`{name}` {_reason(before, after, mark.exercises[name])}")
    if reasons and old.was_unconfined and not new.was_unconfined:
        reasons.append("the earlier mark was made without the sandbox")
    if old.late_penalty != new.late_penalty:
        was, now_is = number(old.late_penalty), number(new.late_penalty)
        reasons.append(f"the late penalty went from {was} to {now_is}")
    return reasons or ["the total was adjusted"] * (old.score != new.score)


def _reason(before: AnswerStanding, after: AnswerStanding, answer: MarkedAnswer) -> str:
    by = f" by {after.marker}" if after.marker else " in formgrader"
    if answer.waits == "out_of_range":
        return "has a hand mark that is out of range"
    if answer.waits == "disputed":
        return "has hand marks that disagree"
    if before.text not in ("", after.text):
        if answer.by_hand:
            return f"has a new answer, marked{by}"
        return "has a new answer" + (", to be marked by hand" if answer.waits else "")
    if answer.by_hand or answer.extra_credit:
        if before.score == before.automatic:
            return f"was marked{by}"
        return f"had its hand mark or its rubric changed (marked{by})"
    if before.automatic != after.automatic:
        return "was graded again, since the assignment, the grader or the notebook changed"
    return "no longer has a hand mark"
