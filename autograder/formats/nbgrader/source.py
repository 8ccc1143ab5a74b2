"""Reading an nbgrader assignment's source, as its course's settings say to."""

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
_ANY_SIZE = 1 << 20


def source_files(config: Any, folder: Path) -> dict[str, bytes]:
    ignored = setting(config, "CourseDirectory", "ignore", _IGNORED)
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        if not any(fnmatch.filter(name.parts, pattern) for pattern in ignored)
    }


def read_source(
    config: Any, layout: Layout, assignment: str, files: dict[str, bytes]
) -> tuple[Source, list[str]]:
    from ...bridge.masters import read_masters  # which takes seconds to import

    sources = {
        name.removesuffix(".ipynb"): _notebook(f"{assignment}/{name}", data)
        for name, data in files.items()
        if name.endswith(".ipynb") and "/" not in name
    }
    kept, released, warnings = read_masters(config, layout, assignment)
    handed_out = layout.folder("release", ".", assignment)
    masters = {
        name: _master(notebook, sources[name], [released[name], *_read(handed_out, name)])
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


def _notebook(name: str, data: bytes) -> dict[str, str]:
    """The model's text for each cell that nbgrader names."""
    try:
        cells = read_cells(name, data, _ANY_SIZE)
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


def _read(folder: Path, name: str) -> Iterator[bytes]:
    with suppress(OSError):
        yield (folder / f"{name}.ipynb").read_bytes()


def _master(notebook: Any, models: dict[str, str], releases: list[bytes]) -> Master:
    """Students may hold an earlier release than the source would now give."""
    given: dict[str, list[str]] = {}
    for data in releases:
        with suppress(Unreadable):
            for cell in read_cells("release", data, _ANY_SIZE):
                given.setdefault(cell.id, []).append(cell.source.strip())
    texts = read_cells("source", json.dumps(notebook).encode(), _ANY_SIZE)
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
