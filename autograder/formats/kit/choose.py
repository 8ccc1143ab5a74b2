"""Which of a student's files counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ...checks.analysis.steps import Cell
from ...checks.manifest import Manifest
from ...checks.notebook.cells import Unreadable, read_cells, require_small
from ...checks.notebook.files import File, pick
from ...checks.notebook.setup import is_self_check
from ...config import Limits
from ...lms.shared.archive import MB, Entry, list_students_zip

_MAX_CANDIDATES = 50
_HANDOUT_FILES = ("conftest.py", "test_public.py")
_NAMED_AS_WORK = re.compile(r".*\.(ipynb|py)(\.txt|\.json)?", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    name: str
    data: bytes
    cells: list[Cell]
    notes: list[str]
    helpers: dict[str, bytes] = field(default_factory=dict)
    """The scripts that it imports or runs, by their paths beside it."""


def choose(files: tuple[Entry, ...], manifest: Manifest, limits: Limits) -> Choice:
    """The readable notebook or script that ranks highest, looking inside zips."""
    if len(files) > limits.zip_entries:
        raise Unreadable(f"it holds more than {limits.zip_entries} files (zip_entries)")
    problems: list[str] = []
    readable: dict[str, File] = {}
    size = 0
    for count, entry in enumerate(candidates(files, limits, problems), 1):
        if count > _MAX_CANDIDATES:
            raise Unreadable(f"it holds more than {_MAX_CANDIDATES} notebooks and scripts")
        size += entry.size if entry.size <= limits.file_mb * MB else 0
        if size > limits.file_mb * MB:
            problems.append(
                f"{entry.path.name} takes its notebooks over {limits.file_mb} MB (file_mb)"
            )
            size -= entry.size
            continue
        try:
            data = entry.read(limits)
            cells = read_cells(entry.path.name, data, limits.code_kb)
        except Unreadable as error:
            problems.append(str(error))
            continue
        path = str(entry.path)
        readable[f"{count}/{path}" if path in readable else path] = File(data, cells)
    if not readable:
        names = ", ".join(entry.path.name for entry in files[:5])
        nothing = f"there is no notebook or script, only {names}" if names else "there is no file"
        raise Unreadable("; ".join(problems[:5]) or nothing)
    together = [cell for file in readable.values() for cell in file.cells]
    require_small("it", together, 2 * limits.code_kb)
    best, helpers = pick(readable, manifest)
    name = PurePosixPath(best).name
    others = [PurePosixPath(p).name for p in readable if p != best and p not in helpers.values()]
    notes = [f"Passed over a file: {problem}." for problem in problems[:5]]
    if others:
        notes.append(
            f"Graded {name}, and not {', '.join(others)}. The file with the most answers counts, "
            "and in a tie the one with the handout's name."
        )
    beside = {place: readable[path].data for place, path in helpers.items()}
    return Choice(name, readable[best].data, readable[best].cells, notes, beside)


def is_handout_code(path: PurePosixPath) -> bool:
    return any(map(is_self_check, path.parts[:-1])) or "site-packages" in path.parts


def candidates(files: tuple[Entry, ...], limits: Limits, problems: list[str]) -> Iterator[Entry]:
    for entry in files:
        inside = [entry]
        for _ in range(2):  # some systems zip a zip once more
            if len(inside) == 1 and _is_zip(only := inside[0]):
                try:
                    inside = list_students_zip(only.read(limits), only.path.name, limits)
                except Unreadable as error:
                    problems.append(str(error))
                    break
        yield from filter(_is_work, inside)


def _is_work(entry: Entry) -> bool:
    name = entry.path.name.lower()
    if name in _HANDOUT_FILES or is_handout_code(entry.path):
        return False
    return bool(_NAMED_AS_WORK.fullmatch(name)) or entry.holds_work()


def _is_zip(entry: Entry) -> bool:
    if entry.path.suffix.lower() == ".zip":
        return True
    return bool(_NAMED_AS_WORK.fullmatch(entry.path.name)) and entry.start().startswith(b"PK\3\4")
