"""What is sent to a grading process."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..checks.analysis.steps import Cell
from ..checks.manifest import Manifest
from ..checks.worker.processes import Workers
from ..course.folder import Course
from ..errors import UserError
from ..records import Result
from ..release.record import Release, inputs_secret
from .nbgrader.master import Ordinary

OUT_OF_TIME = "It used up `submission_seconds`, so right answers may have been lost."
_TRIES = 3


@dataclass(frozen=True)
class Job:
    """What a whole batch shares."""

    root: Path
    manifest: Manifest
    model_functions: list[str]
    specimen: dict[str, Any]
    secret: str
    costs_once: bool
    require_sandbox: bool
    ordinary: Ordinary | None = None
    """Then `root` is the folder of its source."""


@dataclass(frozen=True)
class Task:
    student: str
    cells: list[Cell]
    numbers: dict[str, Any]
    fingerprint: str = ""
    helpers: dict[str, bytes] = field(default_factory=dict)
    """The student's own modules, by their paths. For an ordinary assignment, all their files."""


def job_for(course: Course, release: Release) -> Job:
    config, source = course.kit.config, course.folder("source", ".", release.manifest.name)
    return Job(
        source if release.ordinary else course.kit.root,
        release.manifest,
        release.functions,
        release.specimen,
        inputs_secret(course, release.manifest.name),
        config.one_mistake_costs_once,
        config.require_sandbox,
        release.ordinary,
    )


def files_for(course: Course, job: Job) -> dict[str, bytes]:
    """What a machine that cannot see `job.root` needs of it."""
    if job.ordinary:
        return {name: (job.root / name).read_bytes() for name in job.ordinary.files}
    return course.kit.files(job.manifest.name)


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
