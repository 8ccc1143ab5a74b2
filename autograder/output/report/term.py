"""The instructor's page on the term: each student across it, and who is falling behind."""

from functools import partial
from pathlib import Path
from statistics import fmean
from urllib.parse import quote

from ... import files
from ...course.folder import Course
from ...course.lateness import due_time
from ...course.term import StudentTerm, Term
from ...pages import render
from .page import link_to_feedback

_LOW, _FALL = 50, 25


def write_term_report(course: Course, term: Term, reports: dict[str, Path]) -> Path:
    """`reports` has the class report of each assignment that has one."""
    # An assignment that nobody has handed in says nothing of any one student.
    held = [name for name in _by_due_time(course, term.assignments) if term.figures[name].handed_in]
    behind = [(row, signs) for row in term.rows if (signs := _signs(row, held))]
    behind.sort(key=lambda pair: (-len(pair[1]), pair[0].total or 0))
    page = render(
        "term.html",
        term=term,
        behind=behind,
        low=_LOW,
        marks={name: {x.student: x for x in each.marks} for name, each in term.figures.items()},
        reports={name: quote(path.name) for name, path in reports.items()},
        feedback=partial(link_to_feedback, course),
    )
    name = "the-term.html" if "term" in term.assignments else "term.html"
    files.write(course.store / "reports" / name, page)
    return course.store / "reports" / name


def _by_due_time(course: Course, assignments: list[str]) -> list[str]:
    """One with no due time stays just after the one that it follows in the settings."""
    times, last = {}, 0.0
    for name in assignments:
        due = due_time(course.kit.config, name)
        times[name] = last = due.timestamp() if due else last
    return sorted(assignments, key=times.__getitem__)


def _percents(row: StudentTerm, assignments: list[str]) -> list[float]:
    entries = (row.entries[name] for name in assignments)
    return [each.percent for each in entries if each.state == "marked" and each.percent is not None]


def _signs(row: StudentTerm, held: list[str]) -> list[str]:
    signs, percents = [], _percents(row, held)
    owed = [
        name for name in held if row.entries[name].state not in ("not due", "not set", "excused")
    ]
    missed = [name for name in owed if row.entries[name].state == "missing"]
    if len(missed) > 1 or (missed and missed[-1] == owed[-1]):
        signs.append(f"Missed {', '.join(missed)}.")
    if percents and fmean(percents) < _LOW:
        signs.append(f"Averages {fmean(percents):.0f}% on finished work.")
    if len(percents) > 1 and percents[-1] <= fmean(percents[:-1]) - _FALL:
        signs.append(f"Fell to {percents[-1]:.0f}%, from a mean of {fmean(percents[:-1]):.0f}%.")
    return signs
