"""`autograder roster`."""

from pathlib import Path

from ..course.folder import find_course
from ..course.groups import regrouped
from ..course.roster import merge, read_roster
from .terminal import warn


def run(file: Path, encoding: str | None) -> None:
    with find_course() as course:
        students = read_roster(file, encoding, warn)
        roster = merge(course.roster(), students)
        warn(regrouped(course, roster))
        course.keep_roster(roster)
        print(f"Loaded {len(students)} students. The roster has {len(roster)}.")
