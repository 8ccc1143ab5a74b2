"""Bringing the roster up to date from a list: who has joined, who has left, and their groups."""

from ..bridge.gradebook import emails
from ..lms.registry import every_lms
from ..lms.shared.students import Student, fold
from .folder import Course
from .regroup import LmsGroups, group_ids, with_group_ids
from .roster import Contradiction, joined_times, merge


def enrol(
    course: Course, listed: list[Student], is_whole: bool, of_lms: LmsGroups | None = None
) -> tuple[list[str], list[str]]:
    """Gives what has changed, and warnings. If the list `is_whole`, all who are not on it leave."""
    old = course.everyone()
    with_work = {each for name in course.kit.assignments() for each in course.handed_in(name)}
    before = {each.id: each for each in old}
    # In an nbgrader course, the gradebook knew who these are before any roster did.
    addresses = emails(course.gradebook).items()
    merge([Student(id=s, email=x) for s, x in addresses if s in with_work - before.keys()], listed)
    if is_whole:
        old = [each.model_copy(update={"has_left": True}) for each in old]
    try:
        roster = merge(old, listed)
    except Contradiction:
        has_papers = any((course.store / each).exists() for each in ("papers", "sent"))
        if not is_whole or with_work or has_papers:
            raise
        before, roster = {}, listed  # nothing is filed under any id yet
    if is_whole:
        unlisted = with_work - {each.id for each in roster} - group_ids(course)
        roster = roster + [Student(id=each, has_left=True) for each in sorted(unlisted)]
    roster, warnings = with_group_ids(course, roster, of_lms)
    course.keep_roster(roster)
    return _news(before, roster), warnings


def note_times(course: Course, listed: list[Student]) -> None:
    """Take the times of hand-ins from a sheet, for participants that the roster already has."""
    times = {time.participant: time for student in listed for time in student.times}
    systems = [lms.name for lms in every_lms() if lms.sheets_have_times]

    def updated(student: Student) -> Student:
        numbers = {key for lms in systems for key in student.ids_in(lms)}
        new = [times[key] for key in sorted(numbers & times.keys())]
        return student.model_copy(update={"times": joined_times(student.times, new)})

    if times and (roster := course.everyone()):
        course.keep_roster(list(map(updated, roster)))


def _news(before: dict[str, Student], roster: list[Student]) -> list[str]:
    news, had_left = [], {key for key, each in before.items() if each.has_left}
    if left := [each.id for each in roster if each.has_left and each.id not in had_left]:
        news.append(f"Have left, and their work is kept: {', '.join(left)}.")
    if back := [each.id for each in roster if not each.has_left and each.id in had_left]:
        news.append(f"Are back: {', '.join(back)}.")
    for each in roster:
        was = before.get(each.id)
        if was and was.email and fold(was.email) != fold(each.email):
            news.append(f"Mail for {each.id} now goes to {each.email}, and not to {was.email}.")
    return news
