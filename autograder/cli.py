"""The command line. It parses, calls and prints, and imports only what a command needs."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from . import __version__
from .errors import UserError

if TYPE_CHECKING:
    from .course.folder import Course
    from .grading.batch import Batch

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
Assignment = Annotated[str, Argument(metavar="ASSIGNMENT")]
OneOrAll = Annotated[str | None, Argument(metavar="[ASSIGNMENT]", help="All, if left out.")]


class Format(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"
    feedback = "feedback"
    gradescope = "gradescope"


@app.callback(invoke_without_command=True)
def options(
    version: Annotated[bool, Option("--version", help="Show the version.")] = False,
) -> None:
    """Release, grade and explain auto-graded notebooks. Commands act on the kit in this folder."""
    if version:
        print(__version__)
        raise typer.Exit


@app.command()
def demo(folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("demo")) -> None:
    """In a new kit: release, grade a simulated class, and show the results."""
    from .demo.classroom import enrol, write_class
    from .files import write
    from .kit.folder import create_kit
    from .output.report.page import write_report
    from .output.spreadsheet import own_csv

    create_kit(folder)
    with _course(folder) as course:
        enrol(course)
        _release(course, course.kit.assignments(), reissue=False)
        assignment, submissions = write_class(course)
        print(f"\nGrading a simulated class of fictional students on {assignment}.\n")
        batch = _grade(course, assignment, submissions)
        _summarise(course, batch)
        marks = course.root / f"{assignment}-marks.csv"
        write(marks, own_csv(batch.marks, list(batch.release.manifest.exercises)))
        print(f"Marks: {_short(marks)}")
        print(f"Report: {_short(write_report(course, batch.release, batch.marks, batch.warnings))}")


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a kit to edit."""
    from .kit.folder import create_kit

    create_kit(folder)
    print(f"Made a kit in {folder}. Keep it private: it holds the solutions.")
    print("Next, in that folder: edit grading_config.py, then run `autograder release`.")


@app.command()
def verify(
    assignment: OneOrAll = None,
    secrets: Annotated[int, Option(min=1, help="How many course secrets to try.")] = 10,
) -> None:
    """Check the checks."""
    from .kit.folder import open_kit
    from .verify.assignment import verify

    kit, problems = open_kit(Path.cwd()), 0
    for name in kit.assignments(assignment):
        found = verify(kit, name, secrets)
        print(
            f"{name}: {'FAILED' if found.problems else 'ok'} ({found.exercises} exercises, "
            f"{found.mistakes} mistakes, {found.right_answers} other right answers)"
        )
        for problem in found.problems:
            print(f"  {problem}")
        problems += len(found.problems)
    if problems:
        raise UserError(f"The checks have {problems} problem{'s' * (problems > 1)}.")


@app.command()
def roster(file: Annotated[Path, Argument(metavar="FILE")]) -> None:
    """Load students from a list with an `id` column, or from an LMS gradebook export."""
    from .course.roster import merge, read_roster

    with _course() as course:
        students = read_roster(file)
        course.keep_roster(merge(course.roster(), students))
        print(f"Loaded {len(students)} students. The roster has {len(course.roster())}.")


@app.command()
def release(
    assignment: OneOrAll = None,
    reissue: Annotated[bool, Option("--reissue", help="Replace released personal papers.")] = False,
) -> None:
    """Write the model notebook, the release and the handout."""
    with _course() as course:
        _release(course, course.kit.assignments(assignment), reissue)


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
    from .output import summary

    with _course() as course:
        batch = _grade(course, assignment, submissions, jobs, force, scheduler)
        if as_json:
            print(json.dumps(summary.as_json(assignment, batch.marks, batch.warnings)))
        else:
            _summarise(course, batch)


@app.command()
def formgrader(
    port: Annotated[int, Option(min=0, max=65535, help="By default, any that is free.")] = 0,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
) -> None:
    """Mark written answers in nbgrader's formgrader, on this machine only."""
    from .bridge.formgrader import serve

    with _course() as course:
        root = course.root
    serve(root, port, browser)


@app.command()
def export(
    assignment: Assignment,
    output: Annotated[Path, Option(metavar="FILE")],
    kind: Annotated[Format, Option("--format")] = Format.csv,
    template: Annotated[Path | None, Option(metavar="FILE", help="The LMS's own export.")] = None,
    column: Annotated[str | None, Option(help="The template's column to fill in.")] = None,
) -> None:
    """Write marks for a spreadsheet or an LMS, a zip of feedback, or a Gradescope autograder."""
    from . import files
    from .gradescope.bundle import autograder_zip
    from .output.export import export_marks

    is_lms = kind not in (Format.csv, Format.feedback, Format.gradescope)
    if is_lms != (template is not None):
        raise UserError(f"--format {kind} {'needs' if is_lms else 'takes no'} --template.")
    if output.is_dir():
        raise UserError(f"--output must name a file, and {output} is a folder.")
    with _course() as course:
        if kind == Format.gradescope:
            content, warnings = autograder_zip(course, assignment)
        else:
            batch = _grade(course, assignment)
            content, warnings = export_marks(course, batch, kind.value, template, column)
    files.write(output, content)
    _warn(warnings)
    print(f"Wrote {output}.")


@app.command()
def report(assignment: Assignment) -> None:
    """Write a page on what the class got wrong, and who needs a person."""
    from .output.report.page import write_report

    with _course() as course:
        batch = _grade(course, assignment)
        print(f"Wrote {_short(write_report(course, batch.release, batch.marks, batch.warnings))}.")


@contextmanager
def _course(folder: Path = Path()) -> Iterator["Course"]:
    from .course.folder import open_course
    from .kit.folder import open_kit

    with open_course(open_kit(folder)) as course:
        yield course


def _release(course: "Course", names: list[str], reissue: bool) -> None:
    from .release.publish import publish

    for name in names:
        release, warnings = publish(course, name, reissue)
        handout = course.root / "handouts" / (name if release.manifest.personal else f"{name}.zip")
        print(f"Released {name}" + (f": {_short(handout)}" if handout.exists() else ""))
        _warn(warnings)


def _grade(
    course: "Course",
    assignment: str,
    submissions: Path | None = None,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
) -> "Batch":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from .grading.batch import grade

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with redirect_stdout(sys.stderr), bar:
        row = bar.add_task("Grading", total=None)

        def advance(done: int, total: int) -> None:
            bar.update(row, completed=done, total=total)

        batch = grade(course, assignment, submissions, jobs, force, scheduler, advance)
    _warn(batch.warnings)
    return batch


def _summarise(course: "Course", batch: "Batch") -> None:
    from .output.summary import print_summary

    print_summary(batch.marks)
    if reused := sum(mark.status != "missing" for mark in batch.marks) - batch.regraded:
        print(f"{reused} had not changed, and were not run again.")
    if waiting := sum(len(mark.unmarked) for mark in batch.marks):
        print(f"Written answers to mark: {waiting}. Run: autograder formgrader")
    print(f"Feedback: {_short(course.feedback_page('<student>', batch.release.manifest.name))}")


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _warn(warnings: list[str], label: str = "Warning") -> None:
    from .output.summary import printable

    for warning in warnings:
        print(f"{label}: {printable(warning)}", file=sys.stderr)


def main() -> None:
    # jsonschema builds this optional grammar on import, for over a second, and nothing uses it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except (UserError, OSError) as error:
        _warn([str(error)], "Error")
        sys.exit(1)
