"""`autograder demo`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from .. import files
from ..course.figures import Figures
from ..course.folder import Course, find_course
from ..demo.classroom import enrol, write_class
from ..formats.registry import format_of
from ..grading.batch import Batch
from ..kit.folder import create_kit
from ..output.feedback import feedback_page
from ..output.report.groups import mistakes
from ..output.report.page import write_report
from ..output.spreadsheet import own_csv
from ..records import Mark
from .grade import release_and_grade
from .terminal import progress_bar, short, warn


def run(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="The new folder.")] = Path("demo"),
) -> None:
    create_kit(folder)
    with find_course(folder) as course:
        enrol(course)
        _release_everything(course)
        assignment, submissions = write_class(course)
        print(f"Grading a simulated class of fictional students on {assignment}.", flush=True)
        batch = release_and_grade(course, assignment, submissions)
        print(f"\n{Figures(batch.marks)}")
        _show_commonest_mistakes(batch.marks)
        _say_what_to_open(course, batch, folder)


def _release_everything(course: Course) -> None:
    names = course.kit.assignments()
    print(f"Writing the handouts of the {len(names)} assignments on regression.", flush=True)
    with progress_bar("Writing") as progress:
        for done, name in enumerate(names):
            progress(done, len(names))
            warn(format_of(course, name).release(course, name, False)[1])


def _show_commonest_mistakes(marks: list[Mark]) -> None:
    print("\nThe commonest mistakes:")
    for group in mistakes(marks)[:3]:
        print(f"  {len(group.marks):2} students in {group.exercise}: {group.key.replace('_', ' ')}")


def _say_what_to_open(course: Course, batch: Batch, folder: Path) -> None:
    manifest = batch.release.manifest
    report = write_report(course, batch.release, batch.marks, batch.warnings)
    sheet = course.root / f"{manifest.name}-marks.csv"
    files.write(sheet, own_csv(batch.marks, list(manifest.exercises)))
    shown = max(batch.marks, key=lambda mark: sum(bool(x.slips) for x in mark.exercises.values()))
    print(
        "\nOpen these next:",
        "  The report on the class",
        f"    {short(report)}",
        "  One student's feedback, with their faulty lines",
        f"    {short(feedback_page(course, shown.student, manifest.name))}",
        "  The marks, as a spreadsheet",
        f"    {short(sheet)}",
        f"\n{Figures(batch.marks).to_mark} written answers are not marked yet. To mark them:",
        f"  cd {shlex.quote(str(folder))}",
        "  autograder mark",
        sep="\n",
    )
