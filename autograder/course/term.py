"""The term's marks, as percentages, from each assignment's."""

import math
import shlex
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from ..config import Category, Config
from ..errors import UserError
from ..lms.shared.students import Student
from ..records import Mark
from .figures import Figures
from .folder import Course
from .groups import missing_marks

_FIXED_COLUMNS = ("student", "name", "total")


@dataclass(frozen=True)
class TermEntry:
    """One student's assignment. One with no percentage is left out, unless it has a reason."""

    state: Literal["marked", "missing", "not due", "not set", "excused", "no due time", "waits"]
    percent: float | None = None
    reason: str = ""
    """Why it keeps the total waiting."""
    is_provisional: bool = False


@dataclass(frozen=True)
class StudentTerm:
    student: str
    name: str
    entries: dict[str, TermEntry]
    categories: dict[str, float | None]
    total: float | None
    reasons: list[str]
    """Why there is no total."""
    is_provisional: bool
    dropped: list[str]
    """The assignments that are among the lowest of their category, and so do not count."""
    replaced: dict[str, float]
    """The assignments that a resit has raised, with the percentage that counts for each."""


@dataclass(frozen=True)
class Term:
    assignments: list[str]
    categories: dict[str, Category]
    rows: list[StudentTerm]
    figures: dict[str, Figures]


def check_categories(config: Config, assignments: list[str]) -> None:
    for name, category in config.term.items():
        if unknown := [each for each in category.assignments if each not in assignments]:
            raise UserError(f"The category {name} has {unknown[0]}, which is not an assignment.")
        if name in (*_FIXED_COLUMNS, *assignments) and category.assignments != [name]:
            raise UserError(f"The category {name} has the name of another column. Rename it.")
    counted = {name for category in config.term.values() for name in category.assignments}
    for resit, replaced in _resits(config).items():
        if replaced not in assignments or config.settings(replaced).replaces:
            cause = "is a resit itself" if replaced in assignments else "is not an assignment"
            raise UserError(f"{resit} replaces {replaced}, which {cause}.")
        if resit in counted:
            raise UserError(f"{resit} counts in place of {replaced}, so take it out of `term`.")


def strays(course: Course) -> list[str]:
    """A sentence for each assignment that has work, and is no longer in the settings."""
    logged = {path.name for path in course.store.glob("originals/*/*") if path.is_dir()}
    return [
        f"The course has work for {name}, which is no longer an assignment. If it has a new name, "
        f"run: autograder rename {shlex.quote(name)} NEW. If not, put it back, and leave it out of "
        "`term` if it is not to count."
        for name in sorted(logged - set(course.kit.assignments()))
        if course.handed_in(name)
    ]


def work_out(course: Course, marks: dict[str, list[Mark]], provisional: bool) -> Term:
    """`marks` has every assignment to show. With no categories, they all count alike."""
    config, resits = course.kit.config, _resits(course.kit.config)
    names = {mark.student: mark.name for each in marks.values() for mark in each}
    names |= {student.id: student.name or names.get(student.id, "") for student in course.roster()}
    entries: dict[str, dict[str, TermEntry]] = {student: {} for student in sorted(names)}
    for assignment, own in marks.items():
        by_student, is_set_for = {x.student: x for x in own}, config.settings(assignment).is_set_for
        others = [Student(id=x) for x in entries if x not in by_student and is_set_for(x)]
        by_student |= {x.student: x for x in missing_marks(course, assignment, others, 0)}
        for student, row in entries.items():
            row[assignment] = _entry(by_student.get(student), provisional)
    own_marks = [name for name in marks if name not in resits]
    counted = config.term or {"": Category.model_construct(assignments=own_marks, weight=1)}
    rows = [
        _row(student, names[student], row, _after_resits(config, row), counted)
        for student, row in entries.items()
    ]
    figures = {name: Figures(own) for name, own in marks.items()}
    return Term(list(marks), config.term, rows, figures)


def _entry(mark: Mark | None, provisional: bool) -> TermEntry:
    if mark is None:
        return TermEntry("not set")
    if mark.excused:
        return TermEntry("excused")
    if mark.status == "missing" and not mark.doubts:
        if mark.is_overdue or mark.is_awaited:
            return TermEntry("missing", 0.0) if mark.is_overdue else TermEntry("not due")
        why = "" if provisional else "is missing, and has no due time this term. Set its `due`"
        return TermEntry("no due time", None, why, provisional)
    if mark.score is None or not (mark.is_final or provisional):
        return TermEntry("waits", reason=mark.why_not_final)
    return TermEntry("marked", mark.percent, is_provisional=not mark.is_final)


def _resits(config: Config) -> dict[str, str]:
    """Each with the assignment that it replaces."""
    return {name: each.replaces for name, each in config.assignments.items() if each.replaces}


def _after_resits(config: Config, entries: dict[str, TermEntry]) -> dict[str, TermEntry]:
    """The entries as they count. A resit matters only if it could raise the first mark."""
    counting = dict(entries)
    for resit, replaced in _resits(config).items():
        first, second = counting.get(replaced), entries.get(resit)
        if not first or not second or first.state == "waits":
            continue
        cap = config.settings(resit).cap
        most = min(each for each in (cap, second.percent, math.inf) if each is not None)
        if first.percent is not None and first.percent >= most:
            continue
        if second.state == "waits":
            counting[replaced] = replace(second, reason=f"has a resit, which {second.reason}")
        elif second.state == "marked" and second.percent is not None:
            counting[replaced] = replace(second, percent=most)
    return counting


def _row(
    student: str,
    name: str,
    shown: dict[str, TermEntry],
    entries: dict[str, TermEntry],
    counted: dict[str, Category],
) -> StudentTerm:
    dropped = [name for each in counted.values() for name in _dropped(entries, each)]
    replaced = {k: x.percent for k, x in entries.items() if x != shown[k] and x.percent is not None}
    means = {
        key: _mean([entries[a] for a in each.assignments if a not in dropped])
        for key, each in counted.items()
    }
    weighty = {a: entries[a] for each in counted.values() if each.weight for a in each.assignments}
    reasons = [f"{key} {each.reason}" for key, each in weighty.items() if each.reason]
    parts = [(mean, counted[key].weight) for key, mean in means.items() if mean is not None]
    weight = sum(each for _, each in parts)
    if not reasons and not weight:
        reasons = ["nothing counts yet"]
    total = None if reasons else sum(mean * each for mean, each in parts) / weight
    is_provisional = total is not None and any(each.is_provisional for each in weighty.values())
    return StudentTerm(
        student, name, shown, means, total, reasons, is_provisional, dropped, replaced
    )


def _dropped(entries: dict[str, TermEntry], category: Category) -> list[str]:
    """Return the assignments that a category leaves out. While one waits, that is not known."""
    percents = {x: p for x in category.assignments if (p := entries[x].percent) is not None}
    if any(entries[each].reason for each in category.assignments):
        return []
    lowest = sorted(percents, key=percents.__getitem__)[:-1]
    return lowest[: category.drop_lowest]


def _mean(entries: list[TermEntry]) -> float | None:
    percents = [each.percent for each in entries if each.percent is not None]
    return fmean(percents) if percents and not any(each.reason for each in entries) else None
