"""Where an nbgrader course keeps its files, and the settings of ours that it can have."""

import glob
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ..config import Assignment, Config
from ..errors import UserError

SETTINGS = "nbgrader_config.py"
NBGRADER_STEPS = ("source", "release", "submitted", "autograded", "feedback")
_USUAL = "{nbgrader_step}/{student_id}/{assignment_id}"
_ROOMY = {"submission_seconds": 3600, "memory_mb": 4096, "processes": 8, "disk_mb": 500}
"""These notebooks were written with no limits in mind."""
_OURS = ("assignments", "lms", "mail", "sandbox", "timezone")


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
    exchange_zone: str = "UTC"
    """The time zone in which the exchange writes when work was handed in."""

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


def read_config(settings: Any) -> tuple[Config, dict[str, Assignment]]:
    """Return those of our settings that an nbgrader course has, and those of its assignments."""
    ours = dict(settings.Config)
    if others := set(ours) - {*_OURS, "require_sandbox"}:
        raise UserError(f"{SETTINGS}: c.Config has {', '.join(_OURS)}, and no {min(others)}.")
    try:
        listed = _Assignments.model_validate({"assignments": ours.pop("assignments", {})})
        limits = _ROOMY | dict(settings.Limits)
        config = Config.model_validate({"assignments": {}, "limits": limits, **ours})
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"] or ["sandbox"]))
        where = (
            name.replace("limits", "Limits", 1) if name.startswith("limits") else f"Config.{name}"
        )
        cause = problem["msg"].removeprefix("Value error, ")
        raise UserError(f"{SETTINGS}: c.{where}: {cause}.") from None
    return config, listed.assignments


class _Assignments(BaseModel):
    """Unlike a kit's, an nbgrader assignment may have any name."""

    assignments: dict[str, Assignment]
