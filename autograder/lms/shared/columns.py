"""Which column of an LMS's export takes an assignment's marks, and what they are out of."""

import re
from dataclasses import dataclass

from ...errors import UserError
from .sheet import Sheet
from .students import squash, words

CANVAS = re.compile(r"(.*?) ?\(\d+\)")
BLACKBOARD = re.compile(r"(.*?) ?(?:\[[^\[\]:]*: ?(\D*)([\d.,]+) ?([^\]]*)\])? ?\|\d+")
BRIGHTSPACE = re.compile(r"(.*) Points Grade(?: ?<.*?(?:Max ?Points: ?([\d.,]*\d).*)?>)?", re.I)
NOT_POINTS = ("percentage", "letter", "text", "completeincomplete")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: str = ""
    """As the template writes it. Empty if it does not say."""
    calculated: bool = False
    refusal: str = ""


def choose_column(sheet: Sheet, assignment: str, wanted: str | None) -> Column:
    """The column that was asked for, else the one named like the assignment, else the only one."""
    every = grade_columns(sheet)
    open_ = [column for column in every if not column.calculated]
    if not every:
        what = "an assignment's grading worksheet" if sheet.lms == "moodle" else "the gradebook"
        raise UserError(
            f"{sheet.path} has no column for marks. "
            f"Create the assignment in {str(sheet.lms).title()}, then export {what}."
        )
    header, name = sheet.table.header, wanted or assignment
    choices = [
        [column for column in every if wanted and squash(header[column.index]) == squash(name)],
        [column for column in every if squash(column.title) == squash(name)],
        [column for column in open_ if _mentions(column.title, name)],
        [] if wanted else open_,
    ]
    found = next(filter(None, choices), [])
    if len(found) != 1:
        listed = ", ".join(f'"{header[column.index]}"' for column in found or open_ or every)
        raise UserError(
            f"{sheet.path} has no single column for {name}. Choose one with --column: {listed}."
        )
    if found[0].refusal:
        raise UserError(f"{sheet.path}: {found[0].title} {found[0].refusal}.")
    return found[0]


def grade_columns(sheet: Sheet) -> list[Column]:
    readers = {
        "canvas": _canvas,
        "moodle": _moodle,
        "blackboard": _blackboard,
        "brightspace": _brightspace,
    }
    read = readers[str(sheet.lms)]
    return [c for index, text in enumerate(sheet.table.header) if (c := read(sheet, index, text))]


def read_maximum(sheet: Sheet, column: Column) -> float | None:
    """What the column is out of, or None if the template does not say."""
    if not column.maximum:
        return None
    maximum = parse_number(column.maximum)
    if maximum is None or maximum <= 0:
        problem = "Give it a positive number of points"
    elif re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", column.maximum):
        problem = "That could be thousands or decimals, so write it without the separator"
    else:
        return maximum
    raise UserError(f"{sheet.path}: {column.title} is out of {column.maximum}. {problem}.")


def parse_number(text: str) -> float | None:
    """A number whose last point or comma is the decimal mark, as Canvas reads them."""
    match = re.fullmatch(r"(-?\d+(?:[., ]\d{3})*?)(?:[.,](\d+))?", text)
    return float(f"{re.sub('[., ]', '', match[1])}.{match[2] or 0}") if match else None


def _mentions(title: str, name: str) -> bool:
    """By whole words and numbers, so that `hw1` is in "HW 1: Lines" and not in "HW 10"."""
    parts, target = words(title), squash(name)
    runs = ("".join(parts[a:b]) for a in range(len(parts)) for b in range(a + 1, len(parts) + 1))
    return target in runs


def _canvas(sheet: Sheet, index: int, heading: str) -> Column | None:
    rows = (row for row in sheet.table.rows if "pointspossible" in map(squash, row.cells))
    points = next((row[index] for row in rows), "")
    match = CANVAS.fullmatch(heading)
    # A column that the teacher added has points but no id. Canvas offers to create it.
    if squash(points) == "readonly" or not (match or parse_number(points) is not None):
        return None
    return Column(index, match[1] if match else heading, points)


def _moodle(sheet: Sheet, index: int, heading: str) -> Column | None:
    if squash(heading) not in ("grade", "bewertung"):
        return None
    if sheet.columns.keys() & {"scale", "skala"}:
        return Column(index, heading, refusal="uses a scale. Set the grade type to Point in Moodle")
    maxima = (sheet.cell(row, "maximumgrade", "bestwertung") for row in sheet.table.rows)
    return Column(index, heading, next(filter(None, maxima), ""))


def _blackboard(sheet: Sheet, index: int, heading: str) -> Column | None:
    if not (match := BLACKBOARD.fullmatch(heading)):
        return None
    calculated = squash(match[1]) in ("total", "weightedtotal", "overallgrade")
    refusal = ""
    if squash(match[4] or "") in NOT_POINTS:
        refusal = f"is shown as {match[4]}. Set its primary display to Score, and download again"
    return Column(index, match[1], match[3] or "", calculated, refusal)


def _brightspace(sheet: Sheet, index: int, heading: str) -> Column | None:
    match = BRIGHTSPACE.fullmatch(heading)
    return Column(index, match[1], match[2] or "") if match else None
