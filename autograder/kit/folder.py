"""A kit on disk: its settings and where its files are."""

import difflib
import re
import shutil
import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from .. import config as settings
from ..config import Config
from ..errors import UserError
from ..pages import render
from .built import BUILT, is_a_stray, notebook_of, without_outputs

CONFIG = "grading_config.py"
PARTS = ("exercises", "solutions", "datasets")
PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Kit:
    root: Path
    config: Config

    def assignments(self, name: str | None = None) -> list[str]:
        """The one that is named, or all of them."""
        names = list(self.config.assignments)
        if not names:
            raise UserError(
                "This kit has no assignment yet. Add one: autograder new NAME --from FILE.ipynb"
            )
        if name is not None and name not in names:
            raise UserError(f"There is no assignment {name!r}. The course has: {', '.join(names)}.")
        return [name] if name else names

    @property
    def is_a_kit(self) -> bool:
        """This is false if it only carries the settings of an nbgrader course."""
        return (self.root / CONFIG).is_file()

    def has_files_of(self, assignment: str) -> bool:
        """Return whether the kit holds an assignment's files, and not just its settings."""
        return self.is_a_kit and any((self.root / part / assignment).is_dir() for part in PARTS[:2])

    def files(self, assignment: str, also_read: Iterable[str] = ()) -> dict[str, bytes]:
        """Everything that an assignment is made from, by its path in the kit.

        That is its own two folders, and the files and folders that its code has `also_read`. A
        solved notebook comes without its outputs.
        """
        own = (f"{part}/{assignment}" for part in ("exercises", "solutions"))
        places, notebook = (
            [self.root / x for x in (*own, *also_read)],
            notebook_of(self.root, assignment),
        )
        return {
            path.relative_to(self.root).as_posix(): without_outputs(path.read_bytes())
            if path == notebook
            else path.read_bytes()
            for place in places
            for path in [place, *sorted(place.rglob("*"))]
            if path.is_file() and not (notebook and is_a_stray(path.name))
            if not any(x.startswith((".", "__pycache__")) for x in path.relative_to(place).parts)
        }


def open_kit(root: Path) -> Kit:
    path = root.resolve() / CONFIG
    if not path.is_file():
        raise UserError(f"There is no {CONFIG} here. Go to a kit, or make one: autograder init DIR")
    return Kit(path.parent, read_settings(path.parent, path.read_bytes()))


def read_settings(root: Path, source: bytes) -> Config:
    path = root / CONFIG
    names: dict[str, object] = {"__file__": str(path), "__name__": "grading_config"}
    try:
        with redirect_stdout(sys.stderr):  # standard output is for `--json`
            exec(compile(source, str(path), "exec"), names)
    except Exception as error:
        raise UserError(explain(error, path.parent)) from None
    config = names.get("config")
    if not isinstance(config, Config):
        raise UserError(f"{CONFIG} must set `config = Config(...)`.")
    return config


def explain(error: BaseException, root: Path) -> str:
    """An error in an instructor's own Python, on one line that says where it is."""
    places = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    where = ""
    for file, line in places:
        parts = Path(file).relative_to(root).parts if Path(file).is_relative_to(root) else ()
        if parts and parts[0] in (CONFIG, *PARTS):
            where = f"{place_in(root, file, line or 1)}: "
    if isinstance(error, ValidationError):
        return where + _explain_setting(error)
    return f"{where}{type(error).__name__}: {getattr(error, 'msg', None) or error}"


def place_in(root: Path, file: str, line: int) -> str:
    """For code that was made from a solved notebook, it is the cell that the code came from."""
    path = Path(file).relative_to(root)
    if BUILT not in path.parts:
        return f"{path.as_posix()}, line {line}"
    above = "\n".join(Path(file).read_text("utf-8", "replace").split("\n")[:line])
    cells = re.findall(r"(?m)^# (.+\.ipynb, cell \d+)$", above)
    return "/".join([*path.parts[:2], cells[-1] if cells else f"{path.name}, line {line}"])


def _explain_setting(error: ValidationError) -> str:
    problems = error.errors()
    unknown = [problem for problem in problems if problem["type"] == "extra_forbidden"]
    problem = (unknown or problems)[0]
    setting = ".".join([error.title, *map(str, problem["loc"])])
    if unknown:
        known = getattr(settings, error.title, Config).model_fields
        guess = difflib.get_close_matches(str(problem["loc"][-1]), known, n=1)
        return f"{setting} is not a setting." + (f" Did you mean {guess[0]}?" if guess else "")
    return f"{setting}: {re.sub('^Value error, ', '', problem['msg'])}."


def create_kit(folder: Path, is_empty: bool = False) -> None:
    """Unless it `is_empty`, copy the kit that came with the package, or is the checkout itself."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists and is not empty. Choose another folder.")
    source = PACKAGE / "starter_kit" if (PACKAGE / "starter_kit").is_dir() else PACKAGE.parent
    if is_empty:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / CONFIG).write_text(render("empty_config.py.txt"))
    else:
        for part in PARTS:
            shutil.copytree(
                source / part, folder / part, ignore=shutil.ignore_patterns("__pycache__")
            )
        shutil.copyfile(source / CONFIG, folder / CONFIG)
    (folder / ".gitignore").write_text("/course/\n__pycache__/\n")
