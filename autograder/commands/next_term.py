"""`autograder next-term`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from ..course.archive import next_term
from ..course.folder import find_course
from ..errors import printable
from .terminal import warn


def run(
    archive: Annotated[Path, Argument(metavar="ARCHIVE", help="A new folder, for the copy.")],
) -> None:
    command = shlex.join(["autograder", "next-term", str(archive.resolve())])
    with find_course(finishing=command) as course:
        warnings = next_term(course, archive.resolve(), command)
    print(printable(f"Last term is in {archive}, where every command still works."))
    print("This course now has no students, and a new secret. Next: autograder roster FILE")
    warn(warnings)
