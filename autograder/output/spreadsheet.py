"""Our own table of marks."""

import csv
import io
from collections import defaultdict

from ..course.term import Term
from ..records import Mark

COLUMNS = ["student", "name", "status", "score", "max_score", "late_penalty"]


def own_csv(marks: list[Mark], exercises: list[str]) -> bytes:
    """A row for each student. What has no score is blank, never 0."""
    is_adjusted = any(mark.adjustment for mark in marks)
    rows = [[*COLUMNS, *map(_text, exercises), *["adjustment"] * is_adjusted]]
    for mark in marks:
        scores = {name: answer.score for name, answer in mark.exercises.items()}
        numbers = [mark.score, mark.max_score, mark.late_penalty, *map(scores.get, exercises)]
        numbers += [mark.adjustment] * is_adjusted
        if mark.status != "graded":
            numbers = [None, mark.max_score, *(None for _ in numbers[2:])]
        name = mark.name or mark.origin.name
        rows.append([_text(mark.student), _text(name), mark.standing, *map(_number, numbers)])
    return _csv(rows)


def term_csv(term: Term) -> tuple[bytes, list[str]]:
    """The table, and why totals are blank. A category may share its one assignment's column."""
    categories = [name for name in term.categories if name not in term.assignments]
    rows = [["student", "name", *map(_text, [*term.assignments, *categories]), "total"]]
    blank = defaultdict(list)
    for row in term.rows:
        entries = row.entries.values()
        marks = [
            "excused" if each.state == "excused" else _number(each.percent) for each in entries
        ]
        sums = [*(row.categories[name] for name in categories), row.total]
        rows.append([_text(row.student), _text(row.name), *marks, *map(_number, sums)])
        for reason in row.reasons:
            blank[reason].append(row.student)
    warnings = [f"No total for {', '.join(who)}: {why}." for why, who in blank.items()]
    if provisional := [row.student for row in term.rows if row.is_provisional]:
        warnings.append(f"The totals of {', '.join(provisional)} are provisional, and not final.")
    return _csv(rows), warnings


def _csv(rows: list[list[str]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    text = out.getvalue()
    # Excel needs the byte-order mark to show accents. Scripts are happier without one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def _text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 6) + 0:.12g}"
