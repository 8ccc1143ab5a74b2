"""A course's `nbgrader_config.py`, read as nbgrader reads it, without importing nbgrader."""

import glob
import re
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..config import Config
from ..errors import UserError

SETTINGS = "nbgrader_config.py"
NBGRADER_STEPS = ("source", "release", "submitted", "autograded", "feedback")
_USUAL = "{nbgrader_step}/{student_id}/{assignment_id}"
_ROOMY = {"submission_seconds": 3600, "memory_mb": 4096, "processes": 8, "disk_mb": 500}
"""These notebooks were written with no limits in mind."""
_OURS = ("timezone", "sandbox")


@dataclass(frozen=True)
class Layout:
    """Where nbgrader keeps a course's files."""

    root: Path
    gradebook: Path
    structure: str = _USUAL
    names: dict[str, str] = field(default_factory=dict)
    """The folders of the steps that have been renamed."""
    left_out: tuple[str, ...] = ()
    """Students whose work is not to be graded."""

    def folder(self, step: str, student: str, assignment: str) -> Path:
        step = self.names.get(step, step)
        path = self.structure.format(
            nbgrader_step=step, student_id=student, assignment_id=assignment
        )
        return self.root / path

    def students(self, step: str, assignment: str) -> list[str]:
        found = _fillings(self.folder(step, "\0", assignment))
        return [student for student in found if student not in self.left_out]

    def folders(self, step: str) -> list[Path]:
        """All of a step's, for any student and assignment."""
        pattern = glob.escape(str(self.folder(step, "\0", "\0"))).replace("\0", "*")
        return [Path(each) for each in glob.glob(pattern)]  # noqa: PTH207

    def assignments(self) -> list[str]:
        return _fillings(self.folder("source", ".", "\0"))


def _fillings(path: Path) -> list[str]:
    """What stands in the place of the null character, in the folders that exist."""
    before, _, after = str(path).partition("\0")
    found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
    return sorted(
        each[len(before) : len(each) - len(after)] for each in found if Path(each).is_dir()
    )


def read_settings(folder: Path) -> Any:
    """The folder's settings, over the user's and the machine's."""
    from jupyter_core.paths import jupyter_config_path
    from traitlets.config import Config as Settings
    from traitlets.config import JSONFileConfigLoader, PyFileConfigLoader

    config = Settings()
    for place in [*map(Path, reversed(jupyter_config_path())), folder]:
        for loader, ending in (PyFileConfigLoader, ".py"), (JSONFileConfigLoader, ".json"):
            if (path := (place / SETTINGS).with_suffix(ending)).is_file():
                try:
                    # Its paths start from its folder, and what it prints would spoil `--json`.
                    with chdir(folder), redirect_stdout(None):
                        config.merge(loader(str(path)).load_config())
                except Exception as error:
                    raise UserError(f"{path}: {type(error).__name__}: {error}") from None
    # The older spellings that nbgrader still accepts.
    for name in ("course_id", "directory_structure", "db_url", "ignore", "course_directory"):
        _move(config.NbGrader, name, config.CourseDirectory)
    for step in NBGRADER_STEPS:
        _move(config.NbGrader, f"{step}_directory", config.CourseDirectory)
    _move(config.Exchange, "course_id", config.CourseDirectory)
    directory = config.CourseDirectory
    directory.root = str(folder / directory.pop("course_directory", directory.get("root", "")))
    return config


def _move(old: Any, name: str, new: Any) -> None:
    if name in old:
        new[name] = old.pop(name)


def setting(config: Any, sections: str, name: str, default: Any) -> Any:
    """From the first of these sections that has it. `c.A.b.append(...)` adds to the default."""
    for section in sections.split():
        if name in config[section]:
            value = config[section][name]
            return value.get_value(default) if hasattr(value, "get_value") else value
    return default


def read_layout(config: Any, folder: Path) -> Layout:
    directory = config.CourseDirectory
    root = Path(directory.root).resolve()
    address = directory.get("db_url") or f"sqlite:///{root / 'gradebook.db'}"
    if not (file := re.fullmatch("sqlite:///([^?]+)", address)):
        kind = address.partition(":")[0]
        raise UserError(f"{SETTINGS} keeps the gradebook in {kind}. Only a SQLite file works.")
    names = {step: directory.get(f"{step}_directory", step) for step in NBGRADER_STEPS}
    structure, left_out = (
        directory.get("directory_structure", _USUAL),
        directory.get("student_id_exclude", ""),
    )
    return Layout(root, folder / file[1], structure, names, tuple(left_out.split(",")))


def read_config(config: Any) -> Config:
    """Those of our settings that an nbgrader course has."""
    if others := set(config.Config) - {*_OURS, "require_sandbox"}:
        raise UserError(f"{SETTINGS}: c.Config has {' and '.join(_OURS)}, and no {min(others)}.")
    try:
        limits = _ROOMY | dict(config.Limits)
        return Config.model_validate({"assignments": {}, "limits": limits, **config.Config})
    except ValidationError as error:
        problem = error.errors()[0]
        *section, name = problem["loc"] or ["sandbox"]
        where = f"{SETTINGS}: c.{'Limits' if section else 'Config'}.{name}"
        raise UserError(f"{where}: {problem['msg'].removeprefix('Value error, ')}.") from None
