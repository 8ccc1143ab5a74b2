"""Which of a student's files counts."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ... import notebooks
from ...checks.analysis.steps import Cell
from ...checks.manifest import Manifest
from ...checks.notebook.cells import Unreadable, read_cells, require_small
from ...checks.notebook.modules import File, pick, to_run
from ...checks.notebook.program import build_program
from ...config import Limits
from ...intake.candidates import candidates
from ...intake.work import ChosenWork
from ...lms.shared.archive import MB, Entry

_MAX_CANDIDATES = 50


@dataclass(frozen=True)
class ChosenFile:
    """The notebook or script that is graded."""

    name: str
    data: bytes
    cells: list[Cell]
    notes: list[str]
    modules: dict[str, bytes] = field(default_factory=dict)
    """The scripts that it imports or runs, by their paths beside it."""


def choose(files: tuple[Entry, ...], manifest: Manifest, limits: Limits) -> ChosenFile:
    """The readable notebook or script that ranks highest, looking inside zips."""
    if sum(not entry.is_given for entry in files) > limits.zip_entries:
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
    best, modules = pick(readable, manifest)
    name = PurePosixPath(best).name
    others = [PurePosixPath(p).name for p in readable if p != best and p not in modules.values()]
    notes = [f"Passed over a file: {problem}." for problem in problems[:5]]
    if others:
        notes.append(
            f"Graded {name}, and not {', '.join(others)}. The file with the most answers counts, "
            "and in a tie the one with the handout's name."
        )
    cells, beside = to_run(best, modules, readable)
    return ChosenFile(name, readable[best].data, cells, notes, beside)


def read_work(entries: tuple[Entry, ...], manifest: Manifest, limits: Limits) -> ChosenWork:
    """The file that counts, as the notebook that stock nbgrader expects, with its modules."""
    chosen = choose(entries, manifest, limits)
    data, is_notebook = chosen.data, any(cell.number for cell in chosen.cells)
    if not (data.startswith(b"{") and is_notebook) or b'"worksheets"' in data:
        cells = [
            notebooks.cell(f"c{c.number}-{c.first_line}", c.is_code, c.source) for c in chosen.cells
        ]
        data = notebooks.as_json(notebooks.notebook(cells)).encode()
    return ChosenWork(
        {f"{manifest.name}.ipynb": data} | chosen.modules,
        chosen.notes,
        is_notebook,
        lambda: len(build_program(chosen.cells, manifest).attempted),
        chosen.cells,
        chosen.modules,
    )
