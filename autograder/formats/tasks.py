"""What is sent to a grading process."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from ..checks.analysis.steps import Cell
from ..checks.manifest import Manifest
from ..checks.worker.processes import Workers
from ..errors import UserError
from ..records import Result

OUT_OF_TIME = "It used up `submission_seconds`, so right answers may have been lost."
_TRIES = 3


@dataclass(frozen=True)
class Job:
    """What a whole batch shares."""

    root: Path
    """The format's source folder."""
    manifest: Manifest
    model_functions: list[str]
    specimen: dict[str, Any]
    secret: str
    costs_once: bool
    needs_sandbox: bool
    """False if the instructor has waived it, or if all of the code is our own."""
    format: str = "kit"
    details: dict[str, Any] = field(default_factory=dict)
    """The release's own `details`."""
    earlier_names: list[str] = field(default_factory=list)
    """Of an assignment that was renamed. Students may have a handout with one of them."""


@dataclass(frozen=True)
class Task:
    """One submission to grade."""

    student: str
    cells: list[Cell]
    numbers: dict[str, Any]
    fingerprint: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    """The student's other files, by their paths. A format may give the whole work so."""


class Grader(Protocol):
    """Grades the tasks of one job, one after another."""

    def grade(self, task: Task) -> Result: ...

    def close(self) -> None: ...


def tried(grade: Callable[[Task], Result], task: Task, workers: Workers) -> Result:
    """A result that no fault of the machine has touched, or else an error."""
    for _ in range(_TRIES):
        try:
            workers.recover()
            result = grade(task)
        except UserError:
            raise
        except Exception as error:
            result = failure(task, traceback.format_exception_only(error)[-1].strip())
        if not workers.faults:
            return result
    return failure(task, f"{workers.faults[0]}. It was tried {_TRIES} times.")


def failure(task: Task, cause: str) -> Result:
    """The grader's own fault. It has no fingerprint, so the next run tries again."""
    return Result(
        student=task.student,
        status="error",
        notes=["The grader failed on this submission, through no fault of yours."],
        attention=[f"The grader failed: {cause}"],
    )
