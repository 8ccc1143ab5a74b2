"""What a lesson brings with it: the modules and data in its folder, and its libraries."""

import importlib.util
from pathlib import Path

from ..checks.analysis.imports import imports_in
from ..checks.manifest import Manifest
from ..checks.notebook.cells import read_text
from ..checks.notebook.setup import is_self_check
from ..checks.verdict import listing
from ..errors import UserError
from .built import BUILT, lesson_folder
from .stubs import stripped_module

_NOT_GIVEN = ("lesson.py", "test_public.py")
_NOT_FOR_WORKERS = (__name__.partition(".")[0], "pytest")


def files_beside(root: Path, assignment: str) -> list[str]:
    """By their paths from the lesson. nbgrader would take a notebook for a second lesson."""
    folder = lesson_folder(root, assignment)
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [
        path.as_posix()
        for path in paths
        if str(path) not in _NOT_GIVEN
        and not path.name.endswith((".ipynb", "~"))
        and not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    ]


def given_files(root: Path, manifest: Manifest) -> dict[str, bytes]:
    """What lies beside the notebook, in the handout and in a worker."""
    places = {f"data/{name}": root / "datasets" / name for name in manifest.datasets}
    places |= {path: lesson_folder(root, manifest.name) / path for path in manifest.beside}
    return {path: _without_solutions(place, root) for path, place in places.items()}


def _without_solutions(path: Path, root: Path) -> bytes:
    data = path.read_bytes()
    if path.suffix != ".py" or BUILT in path.parts:  # a solved notebook's are stripped already
        return data
    try:
        stub = stripped_module(source := read_text(data))
    except UserError as error:
        raise UserError(f"{path.relative_to(root).as_posix()}: {error}") from None
    return data if stub == source else stub.encode()


def stripped_files(root: Path, manifest: Manifest) -> list[str]:
    """Warnings of the modules that students get without the solutions that are marked in them."""
    folder, given = lesson_folder(root, manifest.name), given_files(root, manifest)
    return [
        f"Students get {path} without its solutions."
        for path in manifest.beside
        if given[path] != (folder / path).read_bytes()
    ]


def clashes(root: Path, assignment: str, others: list[str]) -> list[str]:
    """One warning of any files that could not share a student's folder with another lesson's."""
    found = [
        (other, path)
        for path in files_beside(root, assignment)
        for other in others
        if (theirs := lesson_folder(root, other) / path).is_file()
        and theirs.read_bytes() != (lesson_folder(root, assignment) / path).read_bytes()
    ]
    if not found:
        return []
    lessons, paths = (list(dict.fromkeys(each)) for each in zip(*found))
    return [
        f"{listing([assignment, *lessons])} each bring their own {listing(paths)}. "
        "Rename them, or tell students to keep each handout in a folder of its own."
    ]


def libraries_of(root: Path, manifest: Manifest) -> list[str]:
    """The installed modules that the lesson, its modules or its reference import."""
    folder, solutions = lesson_folder(root, manifest.name), root / "solutions" / manifest.name
    paths = [folder / each for each in manifest.beside if each.endswith(".py")]
    paths += [
        x for x in (solutions / "reference.py", solutions / BUILT / "reference.py") if x.exists()
    ]
    sources = [*manifest.provided, *(read_text(path.read_bytes()) for path in paths)]
    sources += [manifest.exercises[name].stub for name in manifest.automatic]
    sources += [each.stub for each in manifest.exercises.values() if each.is_code]
    return installed_modules(sources, manifest.beside)


def installed_modules(sources: list[str], beside: list[str]) -> list[str]:
    """The installed modules that this code imports, unless a file beside it has the name.

    A name after `from ... import` is listed too, since it may be a module.
    """
    own = {Path(path).parts[0].removesuffix(".py") for path in beside}
    imports = [each for source in sources for each in imports_in(source)]
    installed = set(filter(_is_installed, {each.library for each in imports} - own))
    return sorted(
        {x for each in imports if each.library in installed for x in (each.module, each.path) if x}
    )


def _is_installed(name: str) -> bool:
    if not name.isidentifier() or name in _NOT_FOR_WORKERS or is_self_check(name):
        return False
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:
        return False
    return bool(spec and "-packages" in (spec.origin or ""))
