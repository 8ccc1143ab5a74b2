"""From the marks of what was handed in to the marks of students: groups, and exceptions."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime

from ..errors import UserError
from ..lms.shared.students import Group, Student, groups_of
from ..records import Doubt, Mark, Origin, Receipt
from .folder import Course
from .journal import now
from .lateness import due_time


def students_marks(
    course: Course, assignment: str, marks: list[Mark], receipts: list[Receipt], max_score: float
) -> list[Mark]:
    """One for each student who is on the roster or has handed in, in the order of their ids."""
    roster = {student.id: student for student in course.roster(assignment)}
    members = {receipt.student: receipt.members for receipt in receipts}
    own = {
        each.student: each
        for mark in marks
        for each in _shared(mark, members[mark.student], roster)
    }
    handed_in = {student for owner, group in members.items() for student in [owner, *group]}
    absent = [student for student in roster.values() if student.id not in handed_in]
    own |= {mark.student: mark for mark in missing_marks(course, assignment, absent, max_score)}
    settings, pulled = course.kit.config.settings(assignment), course.pulled(assignment)
    for student, text in pulled.doubts.items() if pulled else []:
        if mark := own.get(student):
            doubt = Doubt(text=text).about(student, *(x.digest for x in mark.exercises.values()))
            own[student] = mark.model_copy(update={"doubts": [*mark.doubts, doubt]})
    return [
        _adjusted(mark, settings.adjustments.get(student, 0), student in settings.excused)
        for student, mark in sorted(_if_due_last_term(course, assignment, own).items())
    ]


def due_this_term(course: Course, assignment: str, *students: str) -> bool:
    """Whether it has a due time, other than one that is left over from the term before."""
    due = due_time(course.kit.config, assignment, *students)
    return bool(due and not (course.began and due < course.began))


def due_times(course: Course, assignment: str) -> Callable[[str], datetime | None]:
    """Return a function for a student's due time, if they have one this term.

    One member's extension is the whole group's.
    """
    groups = working_groups(course, assignment, course.roster())
    partners = {member: group.members for group in groups for member in group.members}

    def due_time_of(student: str) -> datetime | None:
        students = partners.get(student, [student])
        due = due_time(course.kit.config, assignment, *students)
        return due if due_this_term(course, assignment, *students) else None

    return due_time_of


def working_groups(course: Course, assignment: str, roster: list[Student]) -> list[Group]:
    """Return the groups whose members share their work in this assignment.

    In a sheet's column of groups, an LMS may write a sentence for those who have none, in any
    language. So a name from such a sheet is a group only once work has come under that name.
    """

    def has_handed_in(group: Group) -> bool:
        with suppress(UserError):  # a damaged log is reported with its student's mark
            names = (
                x.origin.name for m in group.members for x in course.log(m, assignment).standing
            )
            return course.folder("originals", group.id, assignment).exists() or any(
                name.startswith(f"{group.name}-") for name in names
            )
        return False

    groups = groups_of(roster, assignment) if course.kit.config.settings(assignment).groups else []
    return [each for each in groups if not each.may_be_a_remark or has_handed_in(each)]


def missing_marks(
    course: Course, assignment: str, students: list[Student], max_score: float
) -> Iterator[Mark]:
    """Yield the marks of students who have handed nothing in."""
    excused = course.kit.config.settings(assignment).excused
    due_time_of, unclaimed = due_times(course, assignment), course.unclaimed(assignment)
    files = sorted({name for names in unclaimed.values() for name in names})
    text = f"No work of theirs is in, and these files fit no student: {', '.join(files[:10])}."
    for each in students:
        due = due_time_of(each.id)
        yield Mark(
            student=each.id,
            name=each.name,
            email=each.email,
            status="missing",
            max_score=max_score,
            excused=each.id in excused,
            is_overdue=bool(due and due < now()),
            is_awaited=bool(due and due >= now()),
            doubts=[Doubt(text=text).about(each.id)] if files else [],
        )


def _if_due_last_term(course: Course, assignment: str, marks: dict[str, Mark]) -> dict[str, Mark]:
    doubt = Doubt(text="It has a late penalty from a due time before this term began. Set `due`.")
    return marks | {
        student: mark.model_copy(update={"doubts": [*mark.doubts, doubt.about(student)]})
        for student, mark in marks.items()
        if mark.late_penalty and not due_this_term(course, assignment, student)
    }


def strangers(course: Course, assignment: str, marks: list[Mark]) -> list[str]:
    """Warnings of settings that name nobody, and of students whom no group has."""
    settings, known = course.kit.config.settings(assignment), {mark.student for mark in marks}
    named: dict[str, Iterable[str]] = {
        "an extension": settings.extensions,
        "an adjustment": settings.adjustments,
        "an excuse": settings.excused,
    }
    known |= {each.id for each in course.everyone()}
    warnings = [
        f"There is {what} for {', '.join(unknown)}, and no such student."
        for what, students in named.items()
        if (unknown := sorted(set(students) - known))
    ]
    if unknown := sorted(set(settings.only or []) - known):
        warnings.append(f"{assignment} is set for {', '.join(unknown)}, and no such student.")
    listed = groups_of(course.roster(), assignment) if settings.groups else []
    if settings.groups and not listed and not course.pulled(assignment):
        warnings.append(f"{assignment} is for groups. Load a roster that has a `group` column.")
    working = working_groups(course, assignment, course.roster())
    with_work = {mark.student for mark in marks if mark.status != "missing"}
    warnings += [
        f'No work has come under the name "{group.name}", so it is not taken for a group, and the '
        f"work of {', '.join(alone)} is theirs alone. If it is a group, name that work after it."
        for group in listed
        if group not in working and len(group.members) > 1
        if (alone := sorted(with_work.intersection(group.members)))
    ]
    return warnings


def _shared(mark: Mark, members: dict[str, Origin], roster: dict[str, Student]) -> Iterator[Mark]:
    if not members:
        yield mark
    names = ", ".join(roster[member].name or member for member in members)
    for member, origin in members.items():
        yield mark.model_copy(
            update={
                "student": member,
                "name": roster[member].name,
                "email": roster[member].email,
                "origin": origin,
                "group": mark.student,
                "members": sorted(members),
                "notes": [f"This is the work of the group {mark.name}: {names}.", *mark.notes],
            }
        )


def _adjusted(mark: Mark, points: float, is_excused: bool) -> Mark:
    update: dict[str, object] = {"excused": is_excused}
    notes = ["You are excused from this assignment, so it is left out of your total."] * is_excused
    if points and mark.score is not None:
        score = round(min(max(mark.score + points, 0), max(mark.max_score, mark.score)), 6)
        update |= {"score": score, "adjustment": round(score - mark.score, 6)}
        notes.append(f"Your instructor adjusted your mark by {score - mark.score:+g}.")
        if score != round(mark.score + points, 6):
            reason = f"The adjustment of {points:+g} is too large, so the mark stops at {score:g}."
            update["doubts"] = [*mark.doubts, Doubt(text=reason).about(mark.student)]
    elif points:
        reason = f"The adjustment of {points:+g} does nothing, since there is no mark."
        update["doubts"] = [*mark.doubts, Doubt(text=reason).about(mark.student)]
    return mark.model_copy(update=update | {"notes": mark.notes + notes})
