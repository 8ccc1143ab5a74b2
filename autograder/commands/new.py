"""`autograder new`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import UserError, printable
from ..kit.folder import CONFIG, Kit, open_kit
from ..kit.lesson import lesson_of_a_notebook
from ..kit.new import add_assignment, add_to_settings, notebook_entry
from ..kit.solved.add import add_notebook
from ..kit.solved.report import report
from .terminal import tell, warn


def run(
    name: Annotated[str, Argument(metavar="NAME")],
    notebook: Annotated[
        Path | None,
        Option(
            "--from",
            metavar="FILE.ipynb",
            help="The solved notebook. Without it, you get a small example to edit.",
        ),
    ] = None,
    exercise: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Make this function, class or value an exercise, even with no solution markers. "
            "You may repeat this option.",
        ),
    ] = None,
) -> None:
    kit = open_kit(Path.cwd())
    if notebook:
        return _from_a_notebook(
            kit, name, notebook.expanduser(), list(dict.fromkeys(exercise or []))
        )
    if exercise:
        raise UserError("--exercise names something in a notebook, so it needs --from FILE.ipynb.")
    written, entry = add_assignment(kit, name)
    print(f"Wrote {', '.join(written)}.")
    _ask_to_add(entry)
    print(f"Edit them, then run: autograder verify {shlex.quote(name)}")
    return None


def _from_a_notebook(kit: Kit, name: str, notebook: Path, exercises: list[str]) -> None:
    kit, lab, news = add_notebook(kit, name, notebook, exercises, tell)
    entry = add_to_settings(kit, notebook_entry(name, exercises))
    for line in [*report(lab, lesson_of_a_notebook(kit, name, lab).manifest), *news]:
        print(printable(line))
    warn(lab.warnings)
    _ask_to_add(entry)
    print(f"From now on, edit solutions/{name}/{lab.file}.")
    print(f"Next: autograder release {shlex.quote(name)}")


def _ask_to_add(entry: str) -> None:
    if entry:
        print(f"Add this to `assignments` in {CONFIG}:{entry}")
