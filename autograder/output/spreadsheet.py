"""Our own table of marks."""

import csv
import io

from ..records import Mark

COLUMNS = ["student", "name", "status", "score", "max_score", "late_penalty"]


def own_csv(marks: list[Mark], exercises: list[str]) -> bytes:
    """A row for each student. What has no score is blank, never 0."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow([*COLUMNS, *map(_text, exercises)])
    for mark in marks:
        scores = {name: answer.score for name, answer in mark.exercises.items()}
        numbers = [mark.score, mark.max_score, mark.late_penalty, *map(scores.get, exercises)]
        if mark.status != "graded":
            numbers = [None, mark.max_score, None, *(None for _ in exercises)]
        name = mark.name or mark.origin.name
        writer.writerow([_text(mark.student), _text(name), mark.status, *map(_number, numbers)])
    text = out.getvalue()
    # Excel needs the byte-order mark to show accents. Scripts are happier without one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def _text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 6) + 0:.12g}"
