"""`autograder rename`."""

import shlex
from typing import Annotated

from typer import Argument

from ..course.folder import find_course
from ..course.rename import rename
from ..errors import printable
from ..formats.current import current_release
from ..release.record import release_path
from .grade import grade_first
from .terminal import tell, warn


def run(
    old: Annotated[str, Argument(metavar="OLD")], new: Annotated[str, Argument(metavar="NEW")]
) -> None:
    command = shlex.join(["autograder", "rename", old, new])
    with find_course(finishing=command) as course:
        was_released = release_path(course, old).exists()
        rename(course, old, new, command)
    print(printable(f"Renamed {old} to {new}. Handouts that students already have go on working."))
    with find_course() as course:
        if course.handed_in(new):
            grade_first(course, new)
        elif was_released:
            warn(current_release(course, new, tell)[1])
