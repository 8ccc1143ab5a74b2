"""The command line. A command's arguments and options are those of `run`, in its own file."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from . import __version__
from .errors import UserError, printable

GROUPS = {
    "Try it": {
        "demo": ("Grade a simulated class in a new folder, and show the results.", "demo"),
    },
    "Prepare a course": {
        "init": ("Make a folder for your lessons and solutions.", "init my-course --empty"),
        "new": ("Make an assignment from a solved notebook.", "new week3 --from week3.ipynb"),
        "verify": ("Test that right answers pass, and wrong answers fail.", "verify week3"),
        "roster": ("Load the list of students.", "roster class.csv"),
        "release": ("Write the handout that students fill in.", "release week3"),
    },
    "Grade": {
        "grade": ("Grade a folder or zip, and write the feedback.", "grade week3 download.zip"),
        "pull": ("Download the work from Canvas or Moodle, and grade it.", "pull week3"),
        "mark": ("Mark written answers, and review flagged work, in a browser.", "mark week3"),
        "report": ("Write a page on what the class got wrong.", "report week3"),
        "status": ("Show what is done, and what to run next.", "status"),
    },
    "Give marks back": {
        "export": ("Write marks or feedback to a file.", "export week3 --output marks.csv"),
        "push": ("Send marks and feedback to Canvas or Moodle.", "push week3"),
        "send": ("Email each student their feedback or exam paper.", "send week3 feedback"),
    },
    "Correct or tidy up": {
        "attempts": ("List a student's attempts, or choose which counts.", "attempts week3 ada"),
        "withdraw": ("Undo the grading of a wrong download.", "withdraw week3 download.zip"),
        "rename": ("Rename an assignment, and keep its work and marks.", "rename week3 lab3"),
        "next-term": ("Archive this term, and start with no students.", "next-term ../archive"),
    },
}
"""What `--help` says of each command, with an example. Each command is a file in `commands/`."""
COMMANDS = {name: each for group in GROUPS.values() for name, each in group.items()}


class _GroupedHelp(TyperGroup):
    """Lists the commands by what a lecturer is doing, and cuts no description short."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for heading, commands in GROUPS.items():
            rows = []
            for name, (summary, example) in commands.items():
                rows += [(name.ljust(width), summary), ("", f"$ autograder {example}")]
            with formatter.section(heading):
                formatter.write_dl(rows)


def build_app(wanted: Collection[str] = COMMANDS) -> typer.Typer:
    """Only the `wanted` commands can be run. Importing them all would take seconds."""
    app = typer.Typer(
        cls=_GroupedHelp,
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback(invoke_without_command=True)(_before_any_command)
    for name, (summary, example) in COMMANDS.items():
        module = f".commands.{name.replace('-', '_')}"
        run = import_module(module, __package__).run if name in wanted else _only_listed
        app.command(name, help=summary, epilog=f"Example: autograder {example}")(run)
    return app


def _before_any_command(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Make, hand out and grade Jupyter notebook assignments. Run it in your course's folder.

    For a command's options, add --help to it.
    """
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
