"""The list of the formats of assignment."""

from importlib import import_module

from ..course.folder import Course
from .base import Format

FORMATS = (
    "nbgrader",
    "kit",
)
"""Each is a package here whose `format.py` sets `FORMAT`. They are asked in this order."""


def format_named(name: str) -> Format:
    found: Format = import_module(f".{name}.format", __package__).FORMAT
    return found


def format_of(course: Course, assignment: str) -> Format:
    return next(each for each in map(format_named, FORMATS) if each.claims(course, assignment))
