"""The term's marks, as percentages, from each assignment's."""

from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from typing import Literal

from ..config import Category, Config
from ..errors import UserError
from ..lms.shared.students import Student, groups_of
from ..records import Mark
from .lateness import due_time

_FIXED_COLUMNS = ("student", "name", "total")


@dataclass(frozen=True)
class TermEntry:
    """One student's assignment. One with no percentage is left out, unless it waits."""

    state: Literal["marked", "missing", "not due", "excused", "waits"]
    percent: float | None = None
    reason: str = ""


@dataclass(frozen=True)
class StudentTerm:
    student: str
    name: str
    entries: dict[str, TermEntry]
    categories: dict[str, float | None]
    total: float | None
    reasons: list[str]
    """Why there is no total."""


@dataclass(frozen=True)
class Term:
    assignments: list[str]
    categories: dict[str, Category]
    rows: list[StudentTerm]


def check_categories(config: Config, assignments: list[str]) -> None:
    for name, category in config.term.items():
        if unknown := [each for each in category.assignments if each not in assignments]:
            raise UserError(f"The category {name} has {unknown[0]}, which is not an assignment.")
        if name in (*_FIXED_COLUMNS, *assignments) and category.assignments != [name]:
            raise UserError(f"The category {name} has the name of another column. Rename it.")


def work_out(
    config: Config, roster: list[Student], marks: dict[str, list[Mark]], now: datetime
) -> Term:
    """`marks` has every assignment to show. With no categories, they all count alike."""
    names = {mark.student: mark.name for each in marks.values() for mark in each}
    names |= {student.id: student.name or names.get(student.id, "") for student in roster}
    entries: dict[str, dict[str, TermEntry]] = {student: {} for student in sorted(names)}
    for assignment, own in marks.items():
        settings, by_student = config.settings(assignment), {mark.student: mark for mark in own}
        groups = groups_of(roster, assignment) if settings.groups else []
        partners = {member: group.members for group in groups for member in group.members}
        for student in entries:
            due = due_time(config, assignment, *partners.get(student, [student]))
            entries[student][assignment] = (
                TermEntry("excused")
                if student in settings.excused
                else _entry(by_student.get(student), is_due=due is None or due < now)
            )
    counted = config.term or {"": Category.model_construct(assignments=list(marks), weight=1)}
    rows = [_row(student, names[student], own, counted) for student, own in entries.items()]
    return Term(list(marks), config.term, rows)


def _entry(mark: Mark | None, is_due: bool) -> TermEntry:
    if mark is None or mark.status == "missing":
        return TermEntry("missing", 0.0) if is_due else TermEntry("not due")
    if mark.score is None:
        return TermEntry(
            "waits",
            reason="is unreadable" if mark.status == "unreadable" else "could not be graded",
        )
    if not mark.is_final:
        waits = {mark.exercises[name].waits for name in mark.unmarked}
        causes = {
            "is unmarked": "unmarked" in waits,
            "has a stale mark, given for an earlier answer": "changed" in waits,
            "has a hand mark that is out of range": "out_of_range" in waits,
            "was referred by a marker": bool(mark.referred),
        }
        return TermEntry(
            "waits", reason=" and ".join(text for text, holds in causes.items() if holds)
        )
    return TermEntry("marked", 100 * mark.score / mark.max_score if mark.max_score else None)


def _row(
    student: str, name: str, entries: dict[str, TermEntry], counted: dict[str, Category]
) -> StudentTerm:
    means = {
        key: _mean([entries[a] for a in each.assignments], each.drop_lowest)
        for key, each in counted.items()
    }
    reasons = [
        f"{assignment} {entries[assignment].reason}"
        for each in counted.values()
        for assignment in each.assignments
        if entries[assignment].state == "waits" and each.weight
    ]
    parts = [(mean, counted[key].weight) for key, mean in means.items() if mean is not None]
    weight = sum(each for _, each in parts)
    if not reasons and not weight:
        reasons = ["nothing counts yet"]
    total = None if reasons else sum(mean * each for mean, each in parts) / weight
    return StudentTerm(student, name, entries, means, total, reasons)


def _mean(entries: list[TermEntry], drop: int) -> float | None:
    percents = sorted(each.percent for each in entries if each.percent is not None)
    if not percents or any(each.state == "waits" for each in entries):
        return None
    return fmean(percents[min(drop, len(percents) - 1) :])
