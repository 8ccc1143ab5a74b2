"""Reads the source of an nbgrader assignment, following the course's nbgrader settings."""

import fnmatch
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...bridge.settings import Layout, read_config, setting
from ...checks.notebook.cells import Unreadable, read_cells, read_text
from ...errors import UserError
from ...kit.beside import installed_modules
from .master import Master, MasterCell, Source

_IGNORED = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]
_UNLIMITED_KB = 1 << 20
"""The instructor's own notebooks are read with this `code_kb`, which is in effect no limit."""


def source_files(config: Any, folder: Path) -> dict[str, bytes]:
    """Return the files in a source folder by their paths, except those that nbgrader ignores."""
    ignored = setting(config, "CourseDirectory", "ignore", _IGNORED)
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        if not any(fnmatch.filter(name.parts, pattern) for pattern in ignored)
    }


def read_source(
    config: Any, layout: Layout, assignment: str, files: dict[str, bytes]
) -> tuple[Source, list[str]]:
    """Return what grading needs from an assignment's source `files`, and any warnings."""
    from ...bridge.masters import read_masters  # imported late, because it takes seconds

    sources = {
        name.removesuffix(".ipynb"): _model_sources(f"{assignment}/{name}", data)
        for name, data in files.items()
        if name.endswith(".ipynb") and "/" not in name
    }
    kept, released, warnings = read_masters(config, layout, assignment)
    handed_out = layout.folder("release", ".", assignment)
    masters = {
        name: _master(
            notebook, sources[name], [released[name], *_read_if_present(handed_out, name)]
        )
        for name, notebook in kept.items()
    }
    others = [name for name in files if not name.endswith(".ipynb")]
    code = [c.model for master in masters.values() for c in master.cells if c.is_code]
    code += [read_text(files[name]) for name in others if name.endswith(".py")]
    seconds = setting(config, "Execute ExecutePreprocessor NotebookClient", "timeout", 30)
    ignores = setting(config, "IgnorePattern", "enabled", False)
    limits = read_config(config).limits
    source = Source(
        notebooks=masters,
        files=others,
        editable=setting(config, "Autograde", "exclude_overwriting", {}).get(assignment, []),
        libraries=installed_modules(code, others),
        cell_seconds=seconds if seconds and seconds > 0 else limits.submission_seconds,
        ignored_stderr=setting(config, "IgnorePattern", "pattern", "") if ignores else "",
    )
    return source, warnings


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
