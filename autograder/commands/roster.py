"""`autograder roster`."""

from pathlib import Path

from ..course.roster import merge, read_roster
from .terminal import course_in


def run(file: Path) -> None:
    with course_in() as course:
        students = read_roster(file)
        course.keep_roster(merge(course.roster(), students))
        print(f"Loaded {len(students)} students. The roster has {len(course.roster())}.")
