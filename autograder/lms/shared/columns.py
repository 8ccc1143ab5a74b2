"""Which column of an LMS's export takes an assignment's marks, and what they are out of."""

import re
from dataclasses import dataclass

from ...errors import UserError
from .sheet import Sheet
from .students import squash, words


@dataclass(frozen=True)
class Column:
    """A column of marks."""

    index: int
    title: str
    maximum: str = ""
    """As the template writes it. Empty if it does not say."""
    calculated: bool = False
    """Whether the LMS works it out, so that it is chosen only if it is asked for by name."""
    refusal: str = ""
    """Why marks cannot be written to it, as a clause that follows its title."""


def choose_column(sheet: Sheet, every: list[Column], assignment: str, wanted: str | None) -> Column:
    """The column that was asked for, else the one named like the assignment, else the only one."""
    open_ = [column for column in every if not column.calculated]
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
    """A number whose last point or comma is the decimal mark."""
    match = re.fullmatch(r"(-?\d+(?:[., ]\d{3})*?)(?:[.,](\d+))?", text)
    return float(f"{re.sub('[., ]', '', match[1])}.{match[2] or 0}") if match else None


def _mentions(title: str, name: str) -> bool:
    """By whole words and numbers, so that `hw1` is in "HW 1: Lines" and not in "HW 10"."""
    parts, target = words(title), squash(name)
    runs = ("".join(parts[a:b]) for a in range(len(parts)) for b in range(a + 1, len(parts) + 1))
    return target in runs
