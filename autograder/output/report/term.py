"""The instructor's page on the term: each student across it, and who is falling behind."""

from pathlib import Path
from statistics import fmean

from ... import files
from ...course.folder import Course
from ...course.term import StudentTerm, Term
from ...pages import render

_LOW, _FALL = 50, 25


def write_term_report(course: Course, term: Term) -> Path:
    # An assignment that nobody has handed in says nothing of any one student.
    held = [
        name
        for name in term.assignments
        if any(row.entries[name].state in ("marked", "waits") for row in term.rows)
    ]
    behind = [(row, signs) for row in term.rows if (signs := _signs(row, held))]
    behind.sort(key=lambda pair: (-len(pair[1]), pair[0].total or 0))
    means = {
        name: fmean(percents) if percents else None
        for name in term.assignments
        for percents in [_percents(term.rows, [name])]
    }
    path = (
        course.store / "reports" / ("the-term.html" if "term" in term.assignments else "term.html")
    )
    files.write(path, render("term.html", term=term, behind=behind, means=means, low=_LOW))
    return path


def _percents(rows: list[StudentTerm], assignments: list[str]) -> list[float]:
    entries = (row.entries[name] for row in rows for name in assignments)
    return [each.percent for each in entries if each.state == "marked" and each.percent is not None]


def _signs(row: StudentTerm, held: list[str]) -> list[str]:
    signs, percents = [], _percents([row], held)
    owed = [
        name for name in held if row.entries[name].state not in ("not due", "not set", "excused")
    ]
    missed = [name for name in owed if row.entries[name].state == "missing"]
    if len(missed) > 1 or (missed and missed[-1] == owed[-1]):
        signs.append(f"Missed {', '.join(missed)}.")
    if percents and fmean(percents) < _LOW:
        signs.append(f"Averages {fmean(percents):.0f}% on work handed in.")
    if len(percents) > 1 and percents[-1] <= fmean(percents[:-1]) - _FALL:
        signs.append(f"Fell to {percents[-1]:.0f}%, from a mean of {fmean(percents[:-1]):.0f}%.")
    return signs
