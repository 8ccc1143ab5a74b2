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
    """Into `release/`, or `elsewhere`."""

    class Generate(GenerateAssignment):
        def _format_dest(self, *args: Any, **kwargs: Any) -> str:
            return str(elsewhere or super()._format_dest(*args, **kwargs))

    config.CourseDirectory.assignment_id = assignment
    complaints = io.StringIO()
    log = logging.Logger(__name__, logging.ERROR)
    log.addHandler(logging.StreamHandler(complaints))
    folders = CourseDirectory(config=config, log=log)
    try:
        Generate(coursedir=folders, config=config, log=log, force=True).start()
    except (NbGraderException, TraitError) as error:
        lines = complaints.getvalue().splitlines()
        cause = next((line for line in reversed(lines) if "Error: " in line), error)
        raise UserError(f"nbgrader could not read the source of {assignment}: {cause}") from None
