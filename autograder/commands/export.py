"""`autograder export`."""

from pathlib import Path

from .. import files
from ..errors import UserError
from ..gradescope.bundle import autograder_zip
from ..output.export import export_marks
from ..release.current import current_release
from .grade import grade_first
from .terminal import course_in, tell, warn


def run(
    assignment: str,
    output: Path,
    kind: str,
    template: Path | None,
    column: str | None,
    encoding: str | None,
) -> None:
    is_lms = kind not in ("csv", "feedback", "gradescope")
    if is_lms != (template is not None):
        raise UserError(f"--format {kind} {'needs' if is_lms else 'takes no'} --template.")
    if output.is_dir():
        raise UserError(f"--output must name a file, and {output} is a folder.")
    with course_in() as course:
        if kind == "gradescope":
            release, warnings = current_release(course, assignment, tell)
            warn(warnings)
            content, warnings = autograder_zip(course, release)
        else:
            batch = grade_first(course, assignment)
            manifest = batch.release.manifest
            content, warnings = export_marks(
                course, manifest, batch.marks, kind, template, column, encoding
            )
    files.write(output, content)
    warn(warnings)
    print(f"Wrote {output}.")
