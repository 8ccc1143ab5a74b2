"""Decides which of a student's files is which notebook of an nbgrader assignment."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...checks.analysis.steps import Cell
from ...checks.notebook.cells import Unreadable, read_cells
from ...config import Limits
from ...intake.work import ChosenWork
from ...lms.shared.archive import Entry, list_students_zip
from .align import recognise
from .contents import is_ignored
from .master import Source

_MAX_NOTEBOOKS = 100
"""Every notebook that is handed in is parsed and compared with every master, which takes time."""


@dataclass(frozen=True)
class _Copy:
    """Holds a file that may be the student's version of one of the assignment's notebooks."""

    entry: Entry
    data: bytes
    cells_worked_on: int
    """This is the number of cells that the student added or edited."""


def read_work(entries: tuple[Entry, ...], source: Source, limits: Limits) -> ChosenWork:
    """Return the student's files under the names that nbgrader expects, without the source's."""
    entries = tuple(_unzipped(entries, source, limits))
    own = tuple(entry for entry in entries if not entry.is_given)
    if len(own) > limits.zip_entries:
        raise Unreadable(f"it holds more than {limits.zip_entries} files (zip_entries)")
    if sum(entry.size for entry in own) > limits.zip_mb << 20:
        raise Unreadable(f"it holds more than {limits.zip_mb} MB (zip_mb)")
    copies, problems = _notebooks(tuple(x for x in own if not x.is_hidden), source, limits)
    # A notebook that cannot be read must not be taken for one that was not handed in.
    if (problems and len(copies) < len(source.notebooks)) or not copies:
        names = ", ".join(entry.path.name for entry in own[:5]) or "nothing"
        wanted = ", ".join(f"{name}.ipynb" for name in source.notebooks)
        raise Unreadable("; ".join(problems[:5]) or f"it holds {names}, and not {wanted}")
    files, notes, folders = {}, [f"Passed over a file: {each}." for each in problems[:5]], set()
    for name, found in copies.items():
        file = f"{name}.ipynb"
        # Prefer a copy that was worked on, then one with the right name, then the one with most
        # work.
        best = max(
            found,
            key=lambda c: (c.cells_worked_on > 0, c.entry.path.name == file, c.cells_worked_on),
        )
        files[file] = best.data
        folders.add(best.entry.path.parent)
        if others := [each.entry.path.name for each in found if each is not best]:
            notes.append(f"Graded {best.entry.path.name} as {file}, and not {', '.join(others)}.")
        elif best.entry.path.name != file:
            notes.append(f"Graded {best.entry.path.name} as {file}.")
    taken = {each.entry.path for found in copies.values() for each in found}
    unread = []
    for entry in entries:
        inside = [each for each in folders if entry.path.is_relative_to(each)]
        path = entry.path.relative_to(max(inside)) if inside else entry.path
        if source.is_fixed(str(path)) or is_ignored(str(path), source.ignored):
            continue
        if entry.path not in taken and not any(str(each) in files for each in path.parents):
            try:
                files.setdefault(str(path), entry.read(limits))
            except Unreadable as error:
                unread.append(f"Passed over a file: {error}.")
    return ChosenWork(files, notes + unread[:5], to_run=files, doubts=unread[:5])


def _unzipped(entries: tuple[Entry, ...], source: Source, limits: Limits) -> Iterator[Entry]:
    """Yield the files, with zips unpacked unless every notebook is already there.

    A zip beside all the notebooks is the student's data. Otherwise it may hold their work.
    """
    has_all = {f"{name}.ipynb" for name in source.notebooks} <= {e.path.name for e in entries}
    given = {each.rpartition("/")[2] for each in source.files}
    for entry in entries:
        if entry.path.suffix.lower() == ".zip" and not has_all and entry.path.name not in given:
            yield from list_students_zip(entry.read(limits), entry.path.name, limits, hidden=True)
        else:
            yield entry


def _notebooks(
    entries: tuple[Entry, ...], source: Source, limits: Limits
) -> tuple[dict[str, list[_Copy]], list[str]]:
    """Group the notebooks by the master that each matches. Also list why any were unreadable."""
    candidates = [e for e in entries if ".ipynb" in e.path.name.lower() or e.path.suffix == ".json"]
    candidates = [e for e in candidates if e.path.suffix != ".json" or e.holds_work()]
    if len(candidates) > _MAX_NOTEBOOKS:
        raise Unreadable(f"it holds more than {_MAX_NOTEBOOKS} notebooks")
    copies: dict[str, list[_Copy]] = {}
    problems = []
    for entry in sorted(candidates, key=lambda entry: len(entry.path.parts)):
        try:
            data = entry.read(limits)
            cells = read_cells(entry.path.name, data, limits.code_kb)
        except Unreadable as error:
            problems.append(str(error))
            continue
        fits = {name: _fit(cells, source, name) for name in source.notebooks}
        stem = entry.path.name.removesuffix(".ipynb")
        name = max(fits, key=lambda name: (fits[name][0], name == stem))
        # Trust the file's name, unless another master matches more than twice as well. Skip a file
        # that matches poorly, unless it is the only notebook and there is only one master.
        if stem in fits and 2 * fits[stem][0] >= fits[name][0]:
            name = stem
        elif fits[name][0] < 0.3 and (len(candidates), len(fits)) != (1, 1):
            continue
        copies.setdefault(name, []).append(_Copy(entry, data, fits[name][1]))
    return copies, problems


def _fit(cells: list[Cell], source: Source, name: str) -> tuple[float, int]:
    """Return the share of a master's cells that are here, and how many were added or edited."""
    master = source.notebooks[name]
    places = recognise(cells, master)
    worked = [
        place is None or not master.cells[place].is_untouched(cell.source)
        for cell, place in zip(cells, places)
    ]
    return len(set(places) - {None}) / max(len(master.cells), 1), sum(worked)
