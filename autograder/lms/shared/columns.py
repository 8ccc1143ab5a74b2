"""Finds the column of an LMS's export that takes an assignment's marks, and its maximum."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import eq
from typing import TypeVar

from ...errors import UserError
from .sheet import Sheet
from .students import squash, words

Named = TypeVar("Named")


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


def choose_column(sheet: Sheet, every: list[Column], names: list[str]) -> Column:
    """Return the column that is named like the first of these names that any column is like."""
    not_calculated = [column for column in every if not column.calculated]
    header, name = sheet.table.header, names[0]
    choices = [
        [column for column in every if squash(header[column.index]) == squash(name)],
        [column for column in every if squash(column.title) == squash(name)],
        named_like(not_calculated, lambda column: column.title, names),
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


def named_like(things: list[Named], title: Callable[[Named], str], names: list[str]) -> list[Named]:
    """Return the things whose titles are one of the names, or else have one in whole words."""
    tests = (eq, lambda text, name: squash(text) == squash(name), _mentions)
    fits = (
        [each for each in things if test(title(each), name)]
        for test in tests
        for name in filter(squash, names)
    )
    return next(filter(None, fits), [])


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
