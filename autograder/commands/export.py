"""`autograder export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .. import files
from ..course.enrol import note_times
from ..course.folder import find_course
from ..course.roster import read_roster
from ..errors import UserError, printable
from ..formats.current import current_release
from ..gradescope.bundle import autograder_zip
from ..lms.registry import every_lms, lms_named
from ..lms.upload import Template
from ..output.export import export_marks
from ..output.spreadsheet import term_csv
from .arguments import Encoding, OneOrTerm, Provisional
from .grade import grade_first
from .term import settle_term
from .terminal import tell, warn

_UPLOADS = [lms.name for lms in every_lms() if lms.takes_uploads]
_ZIPS = ["feedback", "gradescope"]
_FORMATS = ["csv", *_UPLOADS, *_ZIPS]


def run(
    output: Annotated[Path, Option(metavar="FILE", help="The file to write.")],
    assignment: OneOrTerm = None,
    kind: Annotated[
        str,
        Option(
            "--format",
            metavar="|".join(_FORMATS),
            help="Marks for a spreadsheet or an LMS, zipped feedback, or a Gradescope autograder.",
        ),
    ] = "csv",
    template: Annotated[
        Path | None,
        Option(metavar="FILE", help="The gradebook that you exported from the LMS, to fill in."),
    ] = None,
    column: Annotated[str | None, Option(help="The template's column to fill in.")] = None,
    individually: Annotated[
        bool, Option("--individually", help="Use this if Canvas grades group members individually.")
    ] = False,
    encoding: Encoding = None,
    provisional: Provisional = False,
) -> None:
    if kind not in _FORMATS:
        raise UserError(f"There is no format {kind}. Choose from {', '.join(_FORMATS)}.")
    if assignment is None and kind != "csv":
        raise UserError(f"--format {kind} needs an assignment. The term is written as CSV.")
    is_lms = kind in _UPLOADS
    if is_lms != (template is not None):
        raise UserError(f"--format {kind} {'needs' if is_lms else 'takes no'} --template.")
    if output.is_dir():
        raise UserError(f"--output must name a file, and {output} is a folder.")
    if kind not in _ZIPS and output.suffix.lower() in (".zip", ".xlsx", ".xls", ".ods"):
        raise UserError(
            f"Marks are written as CSV, so {output.name} would not open. End its name in .csv. "
            "For a zip of feedback, use --format feedback."
        )
    filled = ""
    with find_course() as course:
        if assignment is None:
            content, warnings = term_csv(settle_term(course, provisional)[0])
        elif kind == "gradescope":
            release, warnings = current_release(course, assignment, tell)
            warn(warnings)
            content, warnings = autograder_zip(course, release)
        else:
            if template and lms_named(kind).sheets_have_times:
                note_times(course, read_roster(template, encoding))
            batch = grade_first(course, assignment)
            manifest = batch.release.manifest
            lms = lms_named(kind)
            given = Template(lms, template, column, encoding, individually) if template else None
            content, filled, warnings = export_marks(
                course, manifest, batch.marks, kind, given, provisional
            )
    files.write(output, content)
    warn(warnings)
    where = f', with the marks in its column "{filled}"' * bool(filled)
    print(printable(f"Wrote {output}{where}."))
