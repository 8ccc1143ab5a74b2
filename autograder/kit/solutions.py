"""The secret half of an assignment, imported. Only trusted processes come here."""

import importlib
import importlib.machinery
import inspect
import io
import os
import re
import sys
import uuid
import warnings
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ..checks.declarations import Function, Mistake, Personal, RightAnswer, Topic, Written
from ..checks.kinds.typed import is_an_object
from ..checks.manifest import Manifest
from ..checks.notebook.cells import read_text
from ..errors import UserError, object_to
from .built import BUILT, SOLVED, Lab, lesson_folder, load_lab, notebook_of
from .catalogue import catalogue
from .folder import CONFIG, explain, place_in


@dataclass(frozen=True)
class Solutions:
    root: Path
    assignment: str
    package: str
    reference: dict[str, Any]
    mistakes: list[Mistake]
    hints: dict[str, list[str]]
    generators: list[Personal]
    lab: Lab | None = None
    """What was worked out from the solved notebook, if that is the assignment's source."""

    @property
    def folder(self) -> Path:
        return self.root / "solutions" / self.assignment / (BUILT if self.lab else "")

    def module(self, name: str) -> ModuleType:
        return _import(self.root, self.package, name)

    def has(self, module: str) -> bool:
        return (self.folder / f"{module}.py").is_file()

    def public_checks(self) -> ModuleType | None:
        folder = lesson_folder(self.root, self.assignment)
        exists = (folder / "test_public.py").is_file()
        return _import(self.root, as_package(folder), "test_public") if exists else None

    def citing(self, manifest: Manifest) -> "Solutions":
        """With no slide in its advice, if the course does not use them."""
        plain = [replace(x, diagnosis=replace(x.diagnosis, slide=None)) for x in self.mistakes]
        return self if manifest.slides else replace(self, mistakes=plain)

    def place(self, module: str, name: str) -> str:
        """Where one of the modules defines or first quotes a name."""
        if self.lab:
            cell = f", cell {self.lab.findings[name].cell}" if name in self.lab.findings else ""
            return f"solutions/{self.assignment}/{self.lab.file}{cell}"
        file = f"solutions/{self.assignment}/{module}.py"
        lines = read_text((self.root / file).read_bytes()).split("\n")
        found = re.compile(rf"""(def |class |\s*["'])?{re.escape(name)}\b""")
        return f"{file}, line {next((n for n, x in enumerate(lines, 1) if found.match(x)), 1)}"

    def place_of(self, function: Function) -> str:
        code = getattr(function, "__code__", None)
        if code is None or not Path(code.co_filename).is_relative_to(self.root):
            return self.place(function.__module__.rpartition(".")[2], function.__name__)
        return place_in(self.root, code.co_filename, code.co_firstlineno)

    def mistakes_of(self, exercise: str) -> list[Mistake]:
        return [each for each in self.mistakes if each.exercise == exercise]

    def right_answers(self) -> list[RightAnswer]:
        return self._optional("right_answers", RightAnswer)

    def practice_topics(self) -> list[Topic]:
        return self._optional("practice", Topic)

    def _optional(self, module: str, kind: type) -> list[Any]:
        return _declared(self.module(module), kind) if self.has(module) else []

    def answer(self, name: str, known: Mapping[str, Any]) -> Any:
        """A typed answer. `known` holds a paper's numbers, and answers to use instead of ours."""
        if name in known:
            value = known[name]
            return np.array(value) if isinstance(value, list) else value
        if name not in self.reference:
            raise UserError(f"solutions/{self.assignment} uses {name!r}, which nothing defines.")
        value = self.reference[name]
        return self.evaluate(value, known) if is_worked_out(value) else value

    def evaluate(self, function: Function, known: Mapping[str, Any]) -> Any:
        """Call a function whose parameters name a paper's numbers or earlier answers."""
        return function(*(self.answer(name, known) for name in parameters(function)))

    def catalogued(self, name: str, function: Function, known: Mapping[str, Any]) -> Any:
        """The whole value of a catalogued answer, which may itself list only some entries."""
        value = self.evaluate(function, known)
        return self.answer(name, known) | value if isinstance(value, dict) else value

    def is_object(self, name: str) -> bool:
        """Whether a value exercise's answer is an object, which only checks can judge."""
        return not is_worked_out(value := self.reference[name]) and is_an_object(value)

    def depends_on(self, name: str) -> set[str]:
        """The numbers and answers that a typed answer is worked out from, however indirectly."""
        value = self.reference.get(name)
        direct = parameters(value) if is_worked_out(value) else []
        return {each for other in direct for each in (other, *self.depends_on(other))}


def is_worked_out(value: Any) -> bool:
    """Whether a reference gives a value as a function. A network can be called too, and is not."""
    return inspect.isroutine(value) or isinstance(value, partial)


@lru_cache(maxsize=1024)  # drawing one paper asks hundreds of times
def parameters(function: Function) -> list[str]:
    return list(inspect.signature(function).parameters)


def load_solutions(root: Path, assignment: str, objections: list[str] | None = None) -> Solutions:
    folder = root / "solutions" / assignment
    if not folder.is_dir():
        raise UserError(f"solutions/{assignment}/ is missing. Add it, or take it out of {CONFIG}.")
    lab = load_lab(root, assignment) if notebook_of(root, assignment) else None
    folder = folder / BUILT if lab else folder
    if not (folder / "reference.py").is_file():
        raise UserError(f"solutions/{assignment}/ has neither reference.py nor a solved notebook.")
    _LESSON.use(folder / SOLVED if lab else root / "exercises" / assignment)
    package = as_package(folder)
    with _as_in_a_notebook(folder / SOLVED) if lab else nullcontext():
        reference, mistakes = _import(root, package, "reference"), ModuleType("mistakes")
    written = {name: Written(*each) for name, each in lab.written.items()} if lab else {}
    try:
        if (folder / "mistakes.py").is_file():
            mistakes = _import(root, package, "mistakes")
    except UserError as error:
        object_to([str(error)], objections)
    return Solutions(
        root,
        assignment,
        package,
        vars(reference) | written if lab else vars(reference),
        catalogue(mistakes),
        getattr(reference, "HINTS", {}) | getattr(mistakes, "HINTS", {}),
        _declared(reference, Personal),
        lab,
    )


@contextmanager
def _as_in_a_notebook(folder: Path) -> Iterator[None]:
    """Among its own files, with nothing printed or shown, and leaving `sys.path` as it was."""
    path = list(sys.path)
    os.environ.setdefault("MPLBACKEND", "agg")
    with chdir(folder), redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            yield
        finally:
            sys.path[:] = path


def as_package(folder: Path) -> str:
    """Make a folder importable under a name that no other kit or assignment has."""
    name = f"_kit_{uuid.uuid4().hex}"
    sys.modules[name] = ModuleType(name)
    sys.modules[name].__path__ = [str(folder)]
    finder = importlib.machinery.FileFinder(str(folder), (_FreshLoader, [".py"]))
    sys.path_importer_cache[str(folder)] = finder
    return name


class _FreshLoader(importlib.machinery.SourceFileLoader):
    """Cached bytecode misses an edit that keeps a file's size within the same second."""

    def get_code(self, fullname: str) -> Any:
        return self.source_to_code(self.get_data(self.path), self.path)


class _LessonModules:
    """Lets the kit's code say `import labutils`, as a notebook does, for a module beside a lesson.

    Two lessons may each have one of that name, so it means that of the assignment loaded last.
    """

    def __init__(self) -> None:
        self._finder: importlib.machinery.FileFinder | None = None
        self._found: set[str] = set()

    def use(self, folder: Path) -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] in self._found]:
            del sys.modules[name]
        self._finder = importlib.machinery.FileFinder(str(folder), (_FreshLoader, [".py"]))
        self._found = set()
        if self not in sys.meta_path:
            sys.meta_path.append(self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec = self._finder.find_spec(name) if self._finder and path is None else None
        self._found |= {name} if spec else set()
        return spec


_LESSON = _LessonModules()


@contextmanager
def authors_code(root: Path) -> Iterator[None]:
    """Turn a fault in the kit's own Python into one line that says where it is."""
    try:
        yield
    except (UserError, OSError):
        raise
    except Exception as error:
        raise UserError(explain(error, root)) from error


def _import(root: Path, package: str, name: str) -> ModuleType:
    with authors_code(root):
        return importlib.import_module(f"{package}.{name}")


def _declared(module: ModuleType, kind: type) -> list[Any]:
    return [value for value in vars(module).values() if isinstance(value, kind)]
