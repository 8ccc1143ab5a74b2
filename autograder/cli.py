"""The command line. A command's arguments and options are those of `run`, in its own file."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Annotated

import typer

from . import __version__
from .errors import UserError, printable

COMMANDS = {
    "demo": "In a new kit: release, grade a simulated class, and show the results.",
    "init": "Make a kit to edit.",
    "new": "Add an assignment: from a solved notebook, or a small one to edit.",
    "verify": "Check the checks.",
    "roster": "Load students from a list with an `id` column, or from an LMS gradebook export.",
    "release": "Write the model notebook, the release and the handout.",
    "grade": "Grade submissions, and write each student's feedback.",
    "pull": "Take students, work and due times from Canvas or Moodle, and grade.",
    "push": "Give marks and feedback back to Canvas or Moodle.",
    "attempts": "List all that a student has handed in, or choose which attempt counts.",
    "withdraw": "Take back what a download added to an assignment.",
    "mark": "Mark answers by hand in the browser: question by question, with a rubric.",
    "export": "Write marks for a spreadsheet or an LMS, feedback, or a Gradescope autograder.",
    "report": "Write a page on what the class got wrong, or on each student across the term.",
    "status": "Show what is done and what waits, for every assignment.",
    "send": "Mail each student their own paper or feedback.",
    "rename": "Rename an assignment, with its work and marks.",
    "next-term": "Archive this term's course, and start again with no students.",
}
"""Each is a file in `commands/`, and has this line in `--help`."""


def build_app(wanted: Collection[str] = COMMANDS) -> typer.Typer:
    """Only the `wanted` commands can be run. Importing them all would take seconds."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback(invoke_without_command=True)(_before_any_command)
    for name, summary in COMMANDS.items():
        module = f".commands.{name.replace('-', '_')}"
        run = import_module(module, __package__).run if name in wanted else _only_listed
        app.command(name, help=summary)(run)
    return app


def _before_any_command(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Release, grade and explain auto-graded notebooks. Commands act on the current folder."""
    if version:
        print(__version__)
        raise typer.Exit


def _only_listed() -> None:
    """Stands for a command that the command line does not name, so that `--help` lists it."""


def _start_and_end_quickly() -> None:
    # jsonschema builds this optional grammar on import, for over a second, and nothing uses it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the lanes too, which share the cores
    gc.set_threshold(20_000)  # importing makes many objects, and hardly any garbage
    atexit.register(gc.freeze)  # or Python would take every library apart before it ends


def main() -> None:
    _start_and_end_quickly()
    os.environ["MPLBACKEND"] = "Agg"  # or a reference that plots would open windows
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        build_app(wanted=sys.argv[1:])()
    except (UserError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
