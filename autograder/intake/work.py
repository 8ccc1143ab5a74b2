"""Which of an attempt's files are graded. The log knows nothing else about an assignment."""

from collections.abc import Callable
from dataclasses import dataclass

from .. import files, notebooks
from ..checks.manifest import Manifest
from ..checks.notebook.program import build_program
from ..config import Limits
from ..formats.kit.choose import choose
from ..formats.nbgrader.choose import read_files
from ..formats.nbgrader.master import Ordinary
from ..lms.shared.archive import Entry
from ..notebooks import as_json


@dataclass(frozen=True)
class Work:
    files: dict[str, bytes]
    """As stock nbgrader needs to find them in `submitted/`."""
    notes: list[str]
    is_notebook: bool = True
    answers: Callable[[], int] = lambda: 0
    """How many exercises it attempts. It is asked only when a script comes by itself."""

    @property
    def digest(self) -> str:
        return files.digest(*(part for item in sorted(self.files.items()) for part in item))


Reader = Callable[[tuple[Entry, ...]], Work]
"""Raises `Unreadable` if the files hold nothing to grade."""


def kit_reader(manifest: Manifest, limits: Limits) -> Reader:
    def read(entries: tuple[Entry, ...]) -> Work:
        choice = choose(entries, manifest, limits)
        data, is_notebook = choice.data, any(cell.number for cell in choice.cells)
        if not (data.startswith(b"{") and is_notebook) or b'"worksheets"' in data:
            cells = [
                notebooks.cell(f"c{c.number}-{c.first_line}", c.is_code, c.source)
                for c in choice.cells
            ]
            data = as_json(notebooks.notebook(cells)).encode()
        return Work(
            {f"{manifest.name}.ipynb": data} | choice.helpers,
            choice.notes,
            is_notebook,
            lambda: len(build_program(choice.cells, manifest).attempted),
        )

    return read


def ordinary_reader(ordinary: Ordinary, limits: Limits) -> Reader:
    return lambda entries: Work(*read_files(entries, ordinary, limits))
