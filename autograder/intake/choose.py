"""Which of a student's files counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from ..checks.data.manifest import Manifest
from ..checks.judge.submission import rank
from ..checks.notebook.cells import Cell, Unreadable, read_cells
from ..config import Limits
from ..lms.downloads.archive import Entry, list_students_zip

_MAX_CANDIDATES = 50
_HANDOUT_FILES = ("conftest.py", "test_public.py")


@dataclass(frozen=True)
class Choice:
    name: str
    data: bytes
    cells: list[Cell]
    notes: list[str]


def choose(files: tuple[Entry, ...], manifest: Manifest, limits: Limits) -> Choice:
    """The readable notebook or script that ranks highest, looking inside zips."""
    if len(files) > limits.zip_entries:
        raise Unreadable(f"it holds more than {limits.zip_entries} files (zip_entries)")
    problems: list[str] = []
    readable: list[str] = []
    best: tuple[Entry, bytes, list[Cell]] | None = None
    for count, entry in enumerate(_candidates(files, limits, problems), 1):
        if count > _MAX_CANDIDATES:
            raise Unreadable(f"it holds more than {_MAX_CANDIDATES} notebooks and scripts")
        try:
            data = entry.read(limits)
            cells = read_cells(entry.path.name, data, limits.code_kb)
        except Unreadable as error:
            problems.append(str(error))
            continue
        readable.append(entry.path.name)
        if best is None or rank(entry.path.name, cells, manifest) > rank(
            best[0].path.name, best[2], manifest
        ):
            best = entry, data, cells
    if best is None:
        names = ", ".join(entry.path.name for entry in files[:5])
        nothing = f"there is no notebook or script, only {names}" if names else "there is no file"
        raise Unreadable("; ".join(problems[:5]) or nothing)
    name = best[0].path.name
    readable.remove(name)
    notes = [f"Passed over a file: {problem}." for problem in problems[:5]]
    if readable:
        notes.append(
            f"Graded {name}, and not {', '.join(readable)}. The file with the most answers counts, "
            "and in a tie the one with the handout's name."
        )
    return Choice(name, best[1], best[2], notes)


def is_handout_code(path: PurePosixPath) -> bool:
    return "selfcheck" in path.parts[:-1] or "site-packages" in path.parts


def _candidates(files: tuple[Entry, ...], limits: Limits, problems: list[str]) -> Iterator[Entry]:
    for entry in files:
        inside = [entry]
        for _ in range(2):  # some systems zip a zip once more
            if len(inside) == 1 and (only := inside[0]).path.suffix.lower() == ".zip":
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
    # A browser may add to a notebook's name, or an editor drop its ending.
    return name.endswith((".ipynb", ".py", ".ipynb.txt", ".ipynb.json"))
