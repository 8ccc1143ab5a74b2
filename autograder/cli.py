"""The command line. It only parses, and imports a command's file when that command is run."""

import atexit
import gc
import io
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from . import __version__
from .errors import UserError, printable

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
Assignment = Annotated[str, Argument(metavar="ASSIGNMENT")]
OneOrAll = Annotated[str | None, Argument(metavar="[ASSIGNMENT]", help="All, if left out.")]
OneOrTerm = Annotated[str | None, Argument(metavar="[ASSIGNMENT]", help="The term, if left out.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Of a table that is not Unicode, such as cp1250.")
]


class Format(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"
    feedback = "feedback"
    gradescope = "gradescope"


class Post(StrEnum):
    papers = "papers"
    feedback = "feedback"


@app.callback(invoke_without_command=True)
def options(
    version: Annotated[bool, Option("--version", help="Show the version.")] = False,
) -> None:
    """Release, grade and explain auto-graded notebooks. Commands act on the current folder."""
    if version:
        print(__version__)
        raise typer.Exit


@app.command()
def demo(folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("demo")) -> None:
    """In a new kit: release, grade a simulated class, and show the results."""
    from .commands.demo import run

    run(folder)


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a kit to edit."""
    from .commands.init import run

    run(folder)


@app.command()
def new(name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Add a small working assignment to edit."""
    from .commands.new import run

    run(name)


@app.command()
def verify(
    assignment: OneOrAll = None,
    secrets: Annotated[int, Option(min=1, help="How many course secrets to try.")] = 10,
) -> None:
    """Check the checks."""
    from .commands.verify import run

    run(assignment, secrets)


@app.command()
def roster(file: Annotated[Path, Argument(metavar="FILE")], encoding: Encoding = None) -> None:
    """Load students from a list with an `id` column, or from an LMS gradebook export."""
    from .commands.roster import run

    run(file, encoding)


@app.command()
def release(
    assignment: OneOrAll = None,
    reissue: Annotated[bool, Option("--reissue", help="Replace released personal papers.")] = False,
) -> None:
    """Write the model notebook, the release and the handout."""
    from .commands.release import run

    run(assignment, reissue)


@app.command()
def grade(
    assignment: Assignment,
    submissions: Annotated[
        Path | None,
        Argument(metavar="[SUBMISSIONS]", help="A folder or zip. By default, course/submitted."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the marks as JSON.")] = False,
    jobs: Annotated[int | None, Option(min=1, help="Lanes. By default, one for each core.")] = None,
    force: Annotated[bool, Option("--force", help="Also regrade what has not changed.")] = False,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Grade on Dask.")] = None,
) -> None:
    """Grade submissions, and write each student's feedback."""
    from .commands.grade import run

    run(assignment, submissions, as_json, jobs, force, scheduler)


@app.command()
def attempts(
    assignment: Assignment,
    student: Annotated[str, Argument(metavar="STUDENT")],
    choose: Annotated[
        str | None, Option(metavar="N", help="Make this attempt count. `latest` undoes it.")
    ] = None,
) -> None:
    """List all that a student has handed in, or choose which attempt counts."""
    from .commands.attempts import run

    run(assignment, student, choose)


@app.command()
def mark(
    assignment: OneOrAll = None,
    marker: Annotated[
        list[str] | None, Option(metavar="NAME", help="Gets a secret link. Repeat it for each.")
    ] = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="By default, any that is free.")] = 0,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
) -> None:
    """Mark answers by hand in the browser: question by question, with a rubric."""
    from .commands.mark import run

    run(assignment, marker or [], host, port, browser)


@app.command()
def formgrader(
    port: Annotated[int, Option(min=0, max=65535, help="By default, any that is free.")] = 0,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
) -> None:
    """Mark written answers in nbgrader's formgrader, on this machine only."""
    from .commands.formgrader import run

    run(port, browser)


@app.command()
def export(
    output: Annotated[Path, Option(metavar="FILE")],
    assignment: OneOrTerm = None,
    kind: Annotated[Format, Option("--format")] = Format.csv,
    template: Annotated[Path | None, Option(metavar="FILE", help="The LMS's own export.")] = None,
    column: Annotated[str | None, Option(help="The template's column to fill in.")] = None,
    encoding: Encoding = None,
) -> None:
    """Write marks for a spreadsheet or an LMS, a zip of feedback, or a Gradescope autograder."""
    from .commands.export import run

    run(assignment, output, kind.value, template, column, encoding)


@app.command()
def report(assignment: OneOrTerm = None) -> None:
    """Write a page on what the class got wrong, or on each student across the term."""
    from .commands.report import run

    run(assignment)


@app.command()
def status() -> None:
    """Show what is done and what waits, for every assignment."""
    from .commands.status import run

    run()


@app.command()
def send(
    assignment: Assignment,
    what: Annotated[Post, Argument(metavar="papers|feedback")],
    yes: Annotated[
        bool, Option("--yes", help="Send. Without it, only show what would go.")
    ] = False,
) -> None:
    """Mail each student their own paper or feedback."""
    from .commands.send import run

    run(assignment, what.value, yes)


def _start_and_end_quickly() -> None:
    # jsonschema builds this optional grammar on import, for over a second, and nothing uses it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the lanes too, which share the cores
    gc.set_threshold(20_000)  # importing makes many objects, and hardly any garbage
    atexit.register(gc.freeze)  # or Python would take every library apart before it ends


def main() -> None:
    _start_and_end_quickly()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except (UserError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
