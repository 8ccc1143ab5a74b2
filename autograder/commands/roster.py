"""`autograder roster`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..course.enrol import enrol
from ..course.folder import find_course
from ..course.roster import read_roster
from ..errors import printable
from .arguments import Encoding
from .terminal import warn


def run(
    file: Annotated[
        Path,
        Argument(metavar="FILE", help="A table with an `id` column, or an LMS's gradebook export."),
    ],
    replace: Annotated[
        bool, Option("--replace", help="Treat students who are not in the file as having left.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    with find_course() as course:
        students = read_roster(file, encoding, warn)
        news, warnings = enrol(course, students, replace)
        warn(warnings)
        print(f"Loaded {len(students)} students. The roster has {len(course.roster())}.")
        for line in news:
            print(printable(line))
