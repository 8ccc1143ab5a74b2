"""The lesson with its model answers and their outputs, for students to read afterwards."""

import os
import tempfile
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from ... import files
from ...bridge import answer_cell_id
from ...checks.notebook.setup import LESSON_CELL
from ...course.folder import Course
from ...errors import UserError
from ...kit.built import solved_modules
from ...kit.lesson import is_added, read_lesson
from ...kit.model import model_answers
from ...kit.solutions import load_solutions
from ...notebooks import as_json
from ...pages import render
from ...release.placeholders import fill_notebook
from ...release.record import Release
from .handout import carried, support_files, write_one_file
from .printable import for_paper

_CELL_SECONDS = 600


def write_solved(course: Course, release: Release) -> list[Path]:
    """It is built from the handout, so it can hold no marking guide and no hidden check.

    A personal paper is solved with the specimen's numbers.
    """
    manifest, numbers = release.manifest, release.specimen
    solutions = load_solutions(course.kit.root, manifest.name).citing(manifest)
    code = model_answers(manifest, solutions, numbers, rounded=True)
    answers = {answer_cell_id(name): source for name, source in code.items()}
    answers |= {name: answer for name, (answer, _) in release.written.items()}
    for number, cell in enumerate(read_lesson(course.kit, solutions).cells):
        if cell.model and cell.exercise not in manifest.automatic:
            answers[cell.exercise or f"{LESSON_CELL}{number}"] = cell.model
    cells = [
        cell | {"source": answers.get(cell["id"], cell["source"]), "metadata": {}}
        for cell in release.notebook["cells"]
        if cell["id"] not in manifest.automatic  # such a cell only calls `check`
    ]
    support = support_files(manifest, solutions, numbers) | solved_modules(
        solutions.root, manifest.name
    )
    notebook = fill_notebook(release.notebook | {"cells": cells}, numbers)
    notebook = _run(notebook, support, allows_errors=bool(solutions.lab))
    path = course.root / "handouts" / f"{manifest.name}-solutions.ipynb"
    if content := carried(support):
        write_one_file(path, notebook, content)
    else:
        files.write(path, as_json(notebook))
    shown = [cell for cell in notebook["cells"] if not _needs_a_kernel(cell["source"])]
    values = {"title": manifest.title, "is_personal": manifest.personal, "for_paper": for_paper}
    files.write(
        path.with_suffix(".html"), render("solved.html", cells=shown, answers=answers, **values)
    )
    return [path, path.with_suffix(".html")]


def _needs_a_kernel(source: str) -> bool:
    return is_added(source) or "`practice(" in source


def _run(
    notebook: dict[str, Any], support: dict[str, bytes], allows_errors: bool
) -> dict[str, Any]:
    """In a real kernel, beside the handout's files. All of this code is the lecturer's own.

    A solved notebook may have a cell that fails, of which `release` has warned.
    """
    runnable = nbformat.reads(as_json(notebook), as_version=4)
    environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
        for name, data in support.items():
            files.write(Path(folder, name), data)
        client = NotebookClient(
            runnable, timeout=_CELL_SECONDS, record_timing=False, allow_errors=allows_errors
        )
        client.km = client.create_kernel_manager()
        client.km.kernel_spec_manager.kernel_dirs = []  # leaving only the kernel of this Python
        client.km.kernel_name = "python3"
        try:
            client.execute(cwd=folder, env=environment, cleanup_kc=True, stderr=DEVNULL)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            cause = (
                f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
            )
            raise UserError(f"The solved notebook does not run: {cause}") from None
    return dict(runnable)
