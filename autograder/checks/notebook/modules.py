"""A student's own modules: which file is the work itself, and what the others hold."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..analysis.graph import Graph
from ..analysis.statements import split_statements
from ..analysis.steps import Cell, Step, steps_of
from ..manifest import Manifest
from .cells import read_text, script_cells
from .program import build_program

_WRITES = re.compile(r"\s*%%(?:write)?file +(-a |--append )? *['\"]?(.*?\.py)['\"]? *\n(.*)", re.S)
_THE_MAIN_SCRIPT = b"import sys\n\nsys.modules[__name__] = sys.modules['__main__']\n"
"""This module stands for the script that is running, as if that had been imported."""
_COPY = re.compile(r"(?:-\d+| ?\(\d+\))(?=\.py$)|(?<=\.py)\.(?:txt|html?)$")
"""What a browser or an LMS adds to a file's name."""


@dataclass(frozen=True)
class File:
    """A notebook or script that could be read."""

    data: bytes
    cells: list[Cell]

    @property
    def is_script(self) -> bool:
        return all(cell.number == 0 for cell in self.cells)

    @property
    def steps(self) -> list[Step]:
        return steps_of(*(cell for cell in self.cells if cell.is_code))


def graph_of(steps: list[Step], files: Mapping[str, bytes]) -> Graph:
    """The graph of a notebook with its modules: these files, and those that its cells write."""
    sources = {path: read_text(data) for path, data in files.items()}
    for cell in dict.fromkeys(step.cell for step in steps):
        if found := _WRITES.match(cell.source):
            appends, path, text = found.groups()
            sources[path] = (sources.get(path, "") if appends else "") + text + "\n"
    modules = {
        path: [Step(x, cell, module=path) for cell in script_cells(text) for x in cell.statements]
        for path, text in sources.items()
    }
    return Graph([each for step in steps for each in _uncaptured(step)], modules)


def pick(files: Mapping[str, File], manifest: Manifest) -> tuple[str, dict[str, str]]:
    """The path of the file that counts, and those of its modules by the paths that it expects.

    The most answers count, then a notebook, then the handout's name. A module's answers count
    towards the file that imports it. Of two that import each other, the one that holds them counts.
    """
    if len(files) == 1:
        return next(iter(files)), {}
    modules = {path: _modules_of(path, files, manifest) for path in files}
    answers = {path: build_program(file.cells, manifest).attempted for path, file in files.items()}

    def rank(path: str) -> tuple[int, bool, bool, int, bool, str]:
        found = answers[path].union(*(answers[each] for each in modules[path].values()))
        name = posixpath.basename(path)
        is_usual = name == f"{manifest.name}.ipynb"
        is_a_helper = any(
            path in modules[other].values() and len(answers[other]) > len(answers[path])
            for other in modules[path].values()
        )
        is_notebook = not files[path].is_script
        return len(found), is_notebook, not is_a_helper, len(modules[path]), is_usual, name

    best = max(files, key=rank)
    return best, modules[best]


def to_run(
    main: str, modules: Mapping[str, str], files: Mapping[str, File]
) -> tuple[list[Cell], dict[str, bytes]]:
    """The cells and the modules of what `pick` has chosen.

    A script with modules has its name in its cells. A module may import that script back.
    """
    cells, name = files[main].cells, posixpath.basename(main)
    beside = {place: files[path].data for place, path in modules.items()}
    if beside and files[main].is_script and re.fullmatch(r"\w{1,30}\.py", name, re.ASCII):
        cells = [replace(cell, script=name) for cell in cells]
        steps = (step for path in modules.values() for step in files[path].steps)
        imported = {each.library for step in steps for each in step.statement.imports}
        beside |= {name: _THE_MAIN_SCRIPT} if name[:-3] in imported - {*beside} else {}
    return cells, beside


def _modules_of(main: str, files: Mapping[str, File], manifest: Manifest) -> dict[str, str]:
    """The scripts that a file imports or runs, by the paths that they need beside it.

    A solved notebook's modules may have stubs too, and be imported only by one another.
    """
    folder, scripts = PurePosixPath(main).parent, {}
    for path in sorted(files, key=lambda path: (not _COPY.search(path), path)):
        if path != main and files[path].is_script:
            for given in map(PurePosixPath, (_COPY.sub("", path), path)):
                place = str(given.relative_to(folder) if folder in given.parents else given.name)
                if len(place.encode()) < 200 and place.endswith(".py") and ".py/" not in place:
                    scripts[place] = path
    graph = Graph(files[main].steps, {place: files[path].steps for place, path in scripts.items()})
    handed_out = [place for place in manifest.beside if manifest.script and place in scripts]
    return {place: scripts[place] for place in graph.modules_needed() + handed_out}


def _uncaptured(step: Step) -> list[Step]:
    """A `%%capture` cell runs as one statement, and is read as the statements inside it."""
    magic, _, body = step.cell.source.lstrip().partition("\n")
    if magic.startswith("%%capture") and "run_cell_magic('capture'" in step.statement.source:
        return [Step(each, step.cell) for each in split_statements(f"\n{body}")]
    return [step]
