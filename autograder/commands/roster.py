"""`autograder roster`."""

from pathlib import Path

from ..course.groups import regrouped
from ..course.roster import merge, read_roster
from .terminal import course_in, warn


def run(file: Path, encoding: str | None) -> None:
    with course_in() as course:
        students = read_roster(file, encoding, warn)
        roster = merge(course.roster(), students)
        warn(regrouped(course, roster))
        course.keep_roster(roster)
        print(f"Loaded {len(students)} students. The roster has {len(roster)}.")
