"""Finds the column of an LMS's export that takes an assignment's marks, and its maximum."""

import re
from dataclasses import dataclass

from ...errors import UserError
from .sheet import Sheet
from .students import squash, words


@dataclass(frozen=True)
class Column:
    """Describes a column of marks in the template, which is the export that we fill in."""

    index: int
    title: str
    maximum: str = ""
    """This is the maximum mark as the template writes it, or "" if the template does not say."""
    calculated: bool = False
    """If true, the LMS works the column out, so it is chosen only if its name matches exactly."""
    refusal: str = ""
    """If the column cannot take marks, this says why, in a clause that follows its title."""


def choose_column(sheet: Sheet, every: list[Column], assignment: str, wanted: str | None) -> Column:
    """Return the column `wanted`, else the one named like the assignment, else the only one."""
    not_calculated = [column for column in every if not column.calculated]
    header, name = sheet.table.header, wanted or assignment
    choices = [
        [column for column in every if wanted and squash(header[column.index]) == squash(name)],
        [column for column in every if squash(column.title) == squash(name)],
        [column for column in not_calculated if _mentions(column.title, name)],
        [] if wanted else not_calculated,
    ]
    found = next(filter(None, choices), [])
    if len(found) != 1:
        listed = ", ".join(
            f'"{header[column.index]}"' for column in found or not_calculated or every
        )
        raise UserError(
            f"{sheet.path} has no single column for {name}. Choose one with --column: {listed}."
        )
    if found[0].refusal:
        raise UserError(f"{sheet.path}: {found[0].title} {found[0].refusal}.")
    return found[0]


def read_maximum(sheet: Sheet, column: Column) -> float | None:
    """Return the column's maximum mark, or None if the template does not say."""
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
    """Read a number whose last point or comma is the decimal mark. Return None for other text."""
    match = re.fullmatch(r"(-?\d+(?:[., ]\d{3})*?)(?:[.,](\d+))?", text)
    return float(f"{re.sub('[., ]', '', match[1])}.{match[2] or 0}") if match else None


def _mentions(title: str, name: str) -> bool:
    """Return whether a title has the name in whole words: `hw1` is in "HW 1", not in "HW 10"."""
    parts, target = words(title), squash(name)
    runs = ("".join(parts[a:b]) for a in range(len(parts)) for b in range(a + 1, len(parts) + 1))
    return target in runs
