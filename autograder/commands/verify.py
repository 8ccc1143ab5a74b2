"""`autograder verify`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..bridge import is_nbgrader_assignment
from ..errors import UserError, printable
from ..kit.folder import open_kit
from ..verify.assignment import verify
from .arguments import OneOrAll
from .terminal import progress_bar


def run(
    assignment: OneOrAll = None,
    secrets: Annotated[int, Option(min=1, help="How many sets of random inputs to try.")] = 10,
) -> None:
    kit, problems = open_kit(Path.cwd()), 0
    for name in kit.assignments(assignment):
        if not kit.has_files_of(name) and is_nbgrader_assignment(kit.root / "course/source" / name):
            print(f"{name}: not verified, since it is an nbgrader assignment")
            continue
        with progress_bar(f"Verifying {name}") as progress:
            found = verify(kit, name, secrets, progress)
        print(
            f"{name}: {'FAILED' if found.problems else 'ok'} ({found.exercises} exercises, "
            f"{found.mistakes} mistakes, {found.right_answers} other right answers)"
        )
        for line in found.findings:
            print(f"  {printable(line)}")
        if found.left_out:
            print(f"  Left out, for lack of points: {', '.join(found.left_out)}")
        for doubt in found.doubts:
            print(f"  Worth a look: {doubt}")
        for problem in found.problems:
            print(f"  {problem}")
        problems += len(found.problems)
    if problems:
        raise UserError(f"The checks have {problems} problem{'s' * (problems > 1)}.")
