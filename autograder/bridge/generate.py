"""nbgrader's `generate_assignment`, from a source notebook to its release."""

import io
import logging
from pathlib import Path
from typing import Any

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import TraitError
from traitlets.config import Config

from ..errors import UserError
from . import STUB, configure


class RestoreStubs(NbGraderPreprocessor):
    """Puts the lesson's own stub where nbgrader has cleared an answer."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        cell.source = cell.metadata.pop(STUB, cell.source)
        return cell, resources


def generate_release(root: Path, assignment: str) -> None:
    config = Config()
    configure(config, str(root / "nbgrader_config.py"))
    generate(config, assignment)


def generate(config: Config, assignment: str, elsewhere: Path | None = None) -> None:
    """From `source/` into `release/`: the course's own, or those in the folder `elsewhere`."""

    class Generate(GenerateAssignment):
        """The course's root stays as it is, since headers and `autotests.yml` are found there."""

        def _format_source(self, assignment_id: str, student_id: str, escape: bool = False) -> str:
            return places.format_path("source", student_id, assignment_id, escape)

        def _format_dest(self, assignment_id: str, student_id: str, escape: bool = False) -> str:
            return places.format_path("release", student_id, assignment_id, escape)

    config.CourseDirectory.assignment_id = assignment
    complaints = io.StringIO()
    log = logging.Logger(__name__, logging.ERROR)
    log.addHandler(logging.StreamHandler(complaints))
    folders = CourseDirectory(config=config, log=log)
    places = CourseDirectory(root=str(elsewhere or folders.root), log=log)
    try:
        Generate(coursedir=folders, config=config, log=log, force=True).start()
    except (NbGraderException, TraitError) as error:
        lines = complaints.getvalue().splitlines()
        cause = next((line for line in reversed(lines) if "Error: " in line), error)
        raise UserError(f"nbgrader could not read the source of {assignment}: {cause}") from None
