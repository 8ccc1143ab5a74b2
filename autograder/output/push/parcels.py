"""What each student should have in the LMS, worked out from their mark."""

from collections import defaultdict
from dataclasses import dataclass

from ... import files
from ...course.folder import Course
from ...intake.pull import Pull
from ...lms.online.base import Account, Feedback
from ...lms.shared.students import safe_id
from ...pages import number
from ...records import Mark
from ..feedback import feedback_page, what_it_tells


@dataclass(frozen=True)
class Parcel:
    account: Account
    student: str
    name: str
    mark: float | None = None
    """Out of the LMS's maximum. It is None if nothing is to be sent."""
    feedback: Feedback | None = None
    is_provisional: bool = False
    is_late: bool = False
    """Whether the mark has a late penalty of ours."""
    held: str = ""
    """Why a mark that there is cannot go."""
    told: str = ""
    """A digest of what the feedback tells."""

    @property
    def reference(self) -> str:
        return self.feedback.reference if self.feedback else ""


def parcels(
    course: Course, name: str, pull: Pull, marks: list[Mark], provisional: bool
) -> list[list[Parcel]]:
    """Return a parcel for each account. Those who share a mark in the LMS are listed together."""
    by_student, together = {each.student: each for each in marks}, defaultdict(list)
    for account in (each for each in pull.accounts if each.is_assigned):
        mark = by_student.get(pull.students.get(account.id, ""))
        shared = account.group if pull.assignment.shares_marks else None
        parcel = _parcel(course, name, pull, account, mark, provisional)
        together[shared or account.id].append(parcel)
    return list(together.values())


def _parcel(
    course: Course, name: str, pull: Pull, account: Account, mark: Mark | None, provisional: bool
) -> Parcel:
    who = account, pull.students.get(account.id, account.id), account.name
    if mark is None or (mark.status == "missing" and not mark.doubts) or account.is_excused:
        return Parcel(*who)
    if mark.excused:
        return Parcel(*who, held="they are excused here, and not in the LMS")
    if mark.score is None or not (mark.is_final or provisional):
        return Parcel(*who, held=f"the work {mark.why_not_final}")
    maximum = pull.assignment.maximum
    value = round(mark.score * maximum / mark.max_score if mark.max_score else 0, 2)
    latest = account.submissions[-1].key if account.submissions else ""
    told = what_it_tells(mark)
    note = f"Your mark is {number(value)} out of {number(maximum)}."
    if not mark.is_final:
        note += " It is provisional: it is not final, and may still change."
    reference = files.digest(told, note, latest)[:10]
    file_name = f"{safe_id(name)}{'-provisional' * (not mark.is_final)}-feedback-{reference}.html"
    feedback = Feedback(
        page=feedback_page(course, mark.student, name),
        file_name=file_name,
        note=note,
        reference=reference,
    )
    return Parcel(*who, value, feedback, not mark.is_final, bool(mark.late_penalty), told=told)
