"""Reads the source of an nbgrader assignment, following the course's nbgrader settings."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...bridge.app import read_rules
from ...bridge.database import remove_notebooks
from ...bridge.masters import read_masters
from ...checks.notebook.cells import Unreadable, read_cells, read_text
from ...course.folder import Course
from ...errors import UserError
from ...kit.beside import installed_modules
from .contents import Contents
from .master import Master, MasterCell, Source

_UNLIMITED_KB = 1 << 20
"""The instructor's own notebooks are read with this `code_kb`, which is in effect no limit."""
_COPIED = 10_000, 64 << 20
"""A worker gets its own copy of this many of the source's files and bytes. The rest is shared."""
_SHOWN = 200, 10 << 20
"""This many files and bytes go beside each graded notebook, for its pictures and for markers."""


def read_source(
    course: Course, assignment: str, contents: Contents, submission_seconds: float
) -> tuple[Source, list[str]]:
    """Return what grading needs from an assignment's source, and any warnings."""
    rules, folder, others = read_rules(course.root), contents.folder, contents.others
    sources = {
        name: _model_sources(f"{assignment}/{name}.ipynb", (folder / f"{name}.ipynb").read_bytes())
        for name in contents.notebooks
    }
    warnings = remove_notebooks(course.gradebook, assignment, contents.gone)
    kept, released, more = read_masters(
        course.root, course.layout, assignment, contents.notebooks, others
    )
    handed_out = course.folder("release", ".", assignment)
    masters = {
        name: _master(
            notebook, sources[name], [released[name], *_read_if_present(handed_out, name)]
        )
        for name, notebook in kept.items()
    }
    cells = [cell for master in masters.values() for cell in master.cells]
    code = [cell.model for cell in cells if cell.is_code]
    code += [read_text((folder / name).read_bytes()) for name in others if name.endswith(".py")]
    editable = [Path(name).as_posix() for name in rules.editable.get(assignment, [])]
    fixed = [name for name in others if name not in editable]
    text = " ".join(cell.model for cell in cells)
    source = Source(
        notebooks=masters,
        files=others,
        editable=editable,
        shared=sorted(set(fixed) - set(_that_fit(folder, fixed, text, *_COPIED))),
        shown=_that_fit(folder, fixed, text, *_SHOWN),
        ignored=rules.ignored_files,
        kernel_arguments=rules.kernel_arguments,
        skip_tag=rules.skip_tag,
        libraries=installed_modules(code, others),
        cell_seconds=rules.cell_seconds or submission_seconds,
        ignored_stderr=rules.ignored_stderr,
    )
    return source, warnings + more


def _that_fit(folder: Path, names: list[str], text: str, count: int, room: int) -> list[str]:
    """Return at most `count` files that hold at most `room` bytes.

    Modules come first, then the files that the notebooks' `text` names.
    """
    sizes = {name: (folder / name).stat().st_size for name in names}
    words, chosen = set(re.findall(r"[\w.-]+", text)), list[str]()

    def rank(name: str) -> tuple[bool, bool, int]:
        return not name.endswith(".py"), Path(name).name not in words, sizes[name]

    for name in sorted(names, key=rank):
        if len(chosen) < count and sizes[name] <= room:
            chosen.append(name)
            room -= sizes[name]
    return sorted(chosen)


def _model_sources(name: str, data: bytes) -> dict[str, str]:
    """Return each cell's source, with its solution, by id. Refuse a notebook not in Python."""
    try:
        cells = read_cells(name, data, _UNLIMITED_KB)
        metadata = json.loads(data).get("metadata", {})
    except (Unreadable, ValueError) as error:
        raise UserError(f"The source cannot be read: {error}.") from None
    kernel = metadata.get("kernelspec", {})
    language = kernel.get("language") or metadata.get("language_info", {}).get("name") or "python"
    if not language.lower().startswith(("python", "ipython")):
        raise UserError(
            f"{name} is in {language}, and only Python can be graded here. "
            "Grade it with `nbgrader autograde`."
        )
    return {cell.id: cell.source for cell in cells}


def _read_if_present(folder: Path, name: str) -> Iterator[bytes]:
    """Yield the bytes of the notebook of this name, or nothing if it cannot be read."""
    with suppress(OSError):
        yield (folder / f"{name}.ipynb").read_bytes()


def _master(notebook: Any, models: dict[str, str], releases: list[bytes]) -> Master:
    """Build the master of one notebook.

    `releases` has each known version that was handed out, since students may hold an earlier
    release than the current source gives.
    """
    given: dict[str, list[str]] = {}
    for data in releases:
        with suppress(Unreadable):
            for cell in read_cells("release", data, _UNLIMITED_KB):
                given.setdefault(cell.id, []).append(cell.source.strip())
    texts = read_cells("source", json.dumps(notebook).encode(), _UNLIMITED_KB)
    cells = [
        MasterCell(
            cell=cell,
            text=read.source,
            released=given.get(read.id, []) if read.id else [],
            model=models.get(read.id, read.source) if read.id else read.source,
        )
        for cell, read in zip(json.loads(json.dumps(notebook.cells)), texts)
    ]
    return Master(metadata=json.loads(json.dumps(notebook.metadata)), cells=cells)
