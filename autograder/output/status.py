"""Where every assignment stands, on one screen."""

import shlex
from collections import Counter
from dataclasses import dataclass, field

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..course.folder import Course
from ..errors import printable

_REASONS_SHOWN = 3


@dataclass(frozen=True)
class Progress:
    """Counts are of students, but for `to_mark`, which is of answers."""

    name: str
    released: str
    handed_in: int
    to_grade: int
    graded: int = 0
    to_mark: int = 0
    to_look_at: int = 0
    doubts: Counter[str] = field(default_factory=Counter)
    """How many marks each reason keeps from being final."""
    papers: tuple[int, int] = (0, 0)
    """How many were sent, and how many could go now."""
    feedback: tuple[int, int] = (0, 0)
    to_push: int = 0
    """How many final marks the LMS has not been given, as they now stand."""
    is_personal: bool = False
    lacks_papers: bool = False
    has_a_handout: bool = True
    """This is False for an assignment that nbgrader hands out."""


def print_status(assignments: list[Progress], course: Course) -> None:
    headings = (
        "Handed\nin",
        "Graded",
        "Answers\nto mark",
        "Needs a\nperson",
        "Papers\nsent",
        "Feedback\nsent",
    )
    table = Table(
        "Assignment", "Released", *headings, box=None, pad_edge=False, padding=(0, 1, 0, 0)
    )
    table.columns[0].overflow = "fold"
    for column in table.columns[2:]:
        column.justify = "right"
    for each in assignments:
        counts = (each.graded, each.to_mark, each.to_look_at, each.papers[0], each.feedback[0])
        size = len(course.roster(each.name))
        handed_in = f"{each.handed_in}/{size}" if size else str(each.handed_in)
        known = [handed_in, *map(str, counts)] if each.released == "yes" else [handed_in]
        table.add_row(Text(printable(each.name)), each.released, *known)
    Console(highlight=False).print(table)
    lines = [
        f"  {each.name}, {count} mark{'s' * (count > 1)}: {reason}"
        for each in assignments
        for reason, count in each.doubts.most_common(_REASONS_SHOWN)
    ]
    lines += [
        f"  {each.name} has {more} more, which `autograder mark` lists."
        for each in assignments
        if (more := len(each.doubts) - _REASONS_SHOWN) > 0
    ]
    if lines:
        print("\nNot final:", *map(printable, lines), sep="\n")
    print("\nNext:")
    for step in _next(assignments, course):
        print(f"  {printable(step)}")


def _next(assignments: list[Progress], course: Course) -> list[str]:
    """Return the commands to run next."""
    steps, can_send = [], course.kit.config.mail is not None
    has_lms = course.kit.config.lms is not None
    has_managed_without = not can_send and any(each.handed_in for each in assignments)
    if not (course.roster() or has_lms or has_managed_without):
        steps.append("roster FILE")
    for each in assignments:
        name = shlex.quote(each.name)
        wanted = {
            f"grade {name}": each.to_grade,
            f"release {name}": each.lacks_papers
            or (each.released == "out of date" and each.has_a_handout and not each.handed_in),
            f"send {name} papers": can_send
            and each.is_personal
            and each.papers[1]
            and not each.handed_in,
            f"pull {name}" if has_lms else f"grade {name} FOLDER_OR_ZIP": each.released == "yes"
            and not each.handed_in,
            f"mark {name}": each.to_mark or each.to_look_at,
            f"push {name}": has_lms and each.to_push,
            f"send {name} feedback": can_send and each.feedback[1],
        }
        steps += [step for step, holds in wanted.items() if holds]
    commands = [f"autograder {step}" for step in steps]
    for each in [x for x in assignments if x.released == "no" and not x.handed_in][:1]:
        release = "autograder release" if each.has_a_handout else "nbgrader generate_assignment"
        commands.append(f"{release} {shlex.quote(each.name)}")
    return commands or ["autograder export --output term.csv"]
