"""Which of several files is a student's work, and which of the others it needs beside it."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from ..analysis.steps import Cell
from ..manifest import Manifest
from .program import build_program

_IMPORT = re.compile(
    r"\bfrom +([\w.]+) +import +(\([^()]*|.*)|(?:\bimport |%run\b|\bopen\(|\bimport_module\()(.*)"
)
_COPY = re.compile(r"(?:-\d+| ?\(\d+\))(?=\.py$)|(?<=\.py)\.txt$")
"""What a browser or an LMS adds to a file's name."""


@dataclass(frozen=True)
class File:
    data: bytes
    cells: list[Cell]

    @property
    def is_script(self) -> bool:
        return all(cell.number == 0 for cell in self.cells)


def pick(files: Mapping[str, File], manifest: Manifest) -> tuple[str, dict[str, str]]:
    """The path of the file that counts, and those of its helpers by the paths that it expects.

    The most answers count, then a notebook, then the handout's name. A helper's answers count
    towards the file that uses it.
    """
    if len(files) == 1:
        return next(iter(files)), {}
    wanted = {path: _wanted(file) for path, file in files.items()}
    helpers = {path: _helpers(path, files, wanted) for path in files}
    answers = {path: build_program(file.cells, manifest).attempted for path, file in files.items()}

    def rank(path: str) -> tuple[int, bool, int, bool, str]:
        found = answers[path].union(*(answers[each] for each in helpers[path].values()))
        name = posixpath.basename(path)
        is_usual = name == f"{manifest.name}.ipynb"
        return len(found), not files[path].is_script, len(helpers[path]), is_usual, name

    best = max(files, key=rank)
    return best, helpers[best]


def _helpers(main: str, files: Mapping[str, File], wanted: dict[str, set[str]]) -> dict[str, str]:
    folder, scripts = PurePosixPath(main).parent, {}
    for path in sorted(files, key=lambda path: (not _COPY.search(path), path)):
        if path != main and files[path].is_script:
            for given in map(PurePosixPath, (_COPY.sub("", path), path)):
                place = str(given.relative_to(folder) if folder in given.parents else given.name)
                if len(place.encode()) < 200 and place.endswith(".py") and ".py/" not in place:
                    scripts[place] = path
    found: dict[str, str] = {}
    words = set(wanted[main])
    while more := {p: path for p, path in scripts.items() if p not in found and _name(p) in words}:
        found |= more
        words = words.union(*(wanted[path] for path in more.values()))
    return found


def _name(path: str) -> str:
    return PurePosixPath(path.removesuffix("/__init__.py")).stem


def _wanted(file: File) -> set[str]:
    """Every word of a line that imports or runs something."""
    code = "\n".join(cell.source for cell in file.cells if cell.is_code)
    return set(re.findall(r"[\w-]+", " ".join(map(" ".join, _IMPORT.findall(code)))))
