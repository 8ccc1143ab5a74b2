"""From the marks of what was handed in to the marks of students: groups, and exceptions."""

from collections.abc import Iterable, Iterator

from ..lms.shared.students import Student, groups_of
from ..records import Mark, Origin, Receipt
from .folder import Course


def students_marks(
    course: Course, assignment: str, marks: list[Mark], receipts: list[Receipt], max_score: float
) -> list[Mark]:
    """One for each student who is on the roster or has handed in, in the order of their ids."""
    roster = {student.id: student for student in course.roster()}
    members = {receipt.student: receipt.members for receipt in receipts}
    own = {
        each.student: each
        for mark in marks
        for each in _shared(mark, members[mark.student], roster)
    }
    handed_in = {student for owner, group in members.items() for student in [owner, *group]}
    for s in roster.values():
        if s.id not in handed_in:
            own[s.id] = Mark(
                student=s.id, name=s.name, email=s.email, status="missing", max_score=max_score
            )
    settings = course.kit.config.settings(assignment)
    return [
        _adjusted(mark, settings.adjustments.get(student, 0), student in settings.excused)
        for student, mark in sorted(own.items())
    ]


def count_unmarked(marks: list[Mark]) -> int:
    """A group's answers are marked once."""
    return sum({mark.group or mark.student: len(mark.unmarked) for mark in marks}.values())


def strangers(course: Course, assignment: str, marks: list[Mark]) -> list[str]:
    """Warnings of settings that name nobody, and of students whom no group has."""
    settings, known = course.kit.config.settings(assignment), {mark.student for mark in marks}
    named: dict[str, Iterable[str]] = {
        "an extension": settings.extensions,
        "an adjustment": settings.adjustments,
        "an excuse": settings.excused,
    }
    warnings = [
        f"There is {what} for {', '.join(unknown)}, and no such student."
        for what, students in named.items()
        if (unknown := sorted(set(students) - known))
    ]
    if settings.groups and not groups_of(course.roster(), assignment):
        warnings.append(f"{assignment} is for groups. Load a roster that has a `group` column.")
    return warnings


def regrouped(course: Course, roster: list[Student]) -> list[str]:
    """Warnings, where a new roster gives work that is already in to other students."""
    return [
        f"The groups of {name} have changed, and its marks will follow them. If the new groups "
        f"are for other work, load the old ones again in a column headed `group {name}`."
        for name in course.kit.assignments()
        if course.kit.config.settings(name).groups and course.students_in("originals", name)
        if any(each not in groups_of(roster, name) for each in groups_of(course.roster(), name))
    ]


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
            update["attention"] = [*mark.attention, reason]
    elif points:
        reason = f"The adjustment of {points:+g} does nothing, since there is no mark."
        update["attention"] = [*mark.attention, reason]
    return mark.model_copy(update=update | {"notes": mark.notes + notes})
