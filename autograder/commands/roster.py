"""`autograder roster`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..course.folder import find_course
from ..course.groups import regrouped
from ..course.roster import merge, read_roster
from .arguments import Encoding
from .terminal import warn


def run(file: Annotated[Path, Argument(metavar="FILE")], encoding: Encoding = None) -> None:
    with find_course() as course:
        students = read_roster(file, encoding, warn)
        roster = merge(course.roster(), students)
        warn(regrouped(course, roster))
        course.keep_roster(roster)
        print(f"Loaded {len(students)} students. The roster has {len(roster)}.")
