"""The list of the learning management systems."""

from functools import cache
from importlib import import_module

from .base import Lms

SYSTEMS = (
    "moodle",
    "brightspace",
    "blackboard",
    "canvas",
    "gradescope",
    "plain",
)
"""Each is a file here that sets `LMS`. Where a name or a sheet fits two, the earlier one has it.

Canvas's file names are the easiest to fit by chance, and `plain` takes whatever is left.
"""


@cache
def every_lms() -> list[Lms]:
    return [import_module(f".{name}", __package__).LMS for name in SYSTEMS]


def lms_named(name: str | None) -> Lms:
    """Work that came from no LMS, or from one that is no longer listed, counts as plain."""
    return next((each for each in every_lms() if each.name == name), every_lms()[-1])
