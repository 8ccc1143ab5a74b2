"""`autograder release`."""

from typing import Annotated

from typer import Option

from ..course.folder import Course, find_course
from ..formats.current import current_release
from ..formats.registry import format_of
from .arguments import OneOrAll
from .terminal import short, tell, warn


def run(
    assignment: OneOrAll = None,
    reissue: Annotated[
        bool, Option("--reissue", help="Replace personal exam papers that were already released.")
    ] = False,
    solutions: Annotated[
        bool, Option("--solutions", help="Write the model answers, for students to read.")
    ] = False,
) -> None:
    with find_course() as course:
        for name in course.kit.assignments(assignment):
            if reason := format_of(course, name).why_no_handout(name):
                warn([reason])
            elif solutions and not reissue:
                _release_solutions(course, name)
            else:
                _release_one(course, name, reissue)
                if solutions:
                    _release_solutions(course, name)


def _release_one(course: Course, name: str, reissue: bool = False) -> None:
    release, warnings = format_of(course, name).release(course, name, reissue)
    handout = course.root / "handouts" / (name if release.manifest.personal else f"{name}.zip")
    print(f"Released {name}" + (f": {short(handout)}" if handout.exists() else ""))
    if (single := course.root / "handouts" / f"{name}.ipynb").exists():
        print(f"The same in one file: {short(single)}")
    warn(warnings)


def _release_solutions(course: Course, name: str) -> None:
    release, warnings = current_release(course, name, tell)
    paths = format_of(course, name).write_solutions(course, release)
    print(f"The solutions of {name}: {' and '.join(str(short(path)) for path in paths)}")
    warn(warnings)
