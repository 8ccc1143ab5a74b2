"""Grading a class. Each result is stored as it comes, so the same command can finish a batch."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import files
from ..checks.notebook.cells import Unreadable
from ..course.folder import Course
from ..course.history import with_moves
from ..course.marks import settle, with_missing
from ..errors import UserError
from ..intake.choose import choose
from ..intake.counting import Damaged
from ..intake.originals import open_originals
from ..intake.receipts import Intake
from ..intake.receive import receive_download, receive_submitted
from ..intake.submitted import TIMESTAMP
from ..intake.work import kit_reader
from ..output.feedback import write_feedback
from ..records import Mark, Receipt, Result
from ..release.record import (
    Release,
    as_json,
    fill_notebook,
    load_numbers,
)
from .autograded import rebuild
from .cluster import grade_on_cluster
from .lanes import cores, grade_locally
from .tasks import Task, job_for


@dataclass(frozen=True)
class Batch:
    release: Release
    marks: list[Mark]
    regraded: int
    warnings: list[str]


def grade(
    course: Course,
    release: Release,
    warnings: list[str],
    submissions: Path | None = None,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Batch:
    """Take in what is new, grade what is stale, and bring the marks and feedback up to date."""
    assignment = release.manifest.name
    warnings = warnings + take_in(course, assignment, submissions)
    receipts = intake_for(course, release).receipts()
    if not receipts and not course.roster():
        raise UserError(
            f"{assignment} has no submissions. Run: autograder grade {assignment} FOLDER"
        )
    stale = [each for each in receipts if force or not _is_current(course, release, each)]

    job, tasks = job_for(course, release), _tasks(course, release, stale)
    results: Any = grade_locally(job, tasks, jobs or cores())
    if scheduler:
        results = grade_on_cluster(scheduler, job, course.kit.files(assignment), tasks)
    with closing(results):
        progress(0, len(stale))
        for done, (task, result) in enumerate(results, 1):
            keep(course, release, task, result)
            progress(done, len(stale))

    graded = ((each, course.result(each.student, assignment)) for each in receipts)
    done_with = ((receipt, result) for receipt, result in graded if result)
    marks, restored = settle(course, release.manifest, done_with, release.rubrics)
    for mark in marks:
        write_feedback(course, release, mark)
    marks = with_moves(course.store, assignment, with_missing(course, release.manifest, marks))
    warnings += restored
    return Batch(release, marks, len(stale), warnings + _warnings(course, assignment, marks))


def take_in(course: Course, assignment: str, submissions: Path | None = None) -> list[str]:
    """Add what is new in `submitted/`, and then a download, to the log. Gives warnings."""
    warnings = []
    for student in course.students_in("submitted", assignment):
        warnings += receive_submitted(course, assignment, student)
    if submissions and submissions.resolve() != course.root / "submitted":
        warnings += receive_download(course, assignment, submissions)
    return warnings


def intake_for(course: Course, release: Release) -> Intake:
    read = kit_reader(release.manifest, course.kit.config.limits)
    return Intake(course, release.manifest.name, read, release.fingerprint)


def prepare(course: Course, release: Release, receipt: Receipt) -> Task | Result:
    """The work to do for a submission, or its result if it cannot be graded."""
    name, student = release.manifest.name, receipt.student
    numbers = load_numbers(course, name, student)
    current = _fingerprint(course, release, receipt)
    refusal, fault = receipt.refusal, receipt.fault
    if not refusal and not fault:
        try:
            entries = open_originals(course, receipt.files)
            choice = choose(entries, release.manifest, course.kit.config.limits)
        except Unreadable as error:
            refusal = str(error)
        except Damaged as error:
            fault = f"Not graded, because {error}."
    if fault:
        note = "The course's copy of your work is damaged, through no fault of yours."
        return Result(student=student, status="error", notes=[note], attention=[fault])
    if refusal:
        cause = [f"The submission could not be read: {refusal}."]
        return Result(
            student=student, status="unreadable", fingerprint=current, notes=cause, attention=cause
        )
    if release.manifest.personal and not numbers:
        cause = [
            f"No paper was released for the id {student}, so there is nothing to mark against."
        ]
        return Result(student=student, status="error", notes=cause, attention=cause)
    return Task(student, choice.cells, numbers, current)


def keep(course: Course, release: Release, task: Task | None, result: Result) -> dict[str, Any]:
    """Store a result, after the notebook for formgrader, which it also returns."""
    name = release.manifest.name
    folder, notebook = course.folder("autograded", result.student, name), {}
    if task and result.status == "graded":
        notebook = rebuild(fill_notebook(release.notebook, task.numbers), result, task.cells)
        files.write(folder / f"{name}.ipynb", as_json(notebook))
        timestamp = course.folder("submitted", result.student, name) / TIMESTAMP
        if timestamp.is_file() and not timestamp.is_symlink():
            files.write(folder / TIMESTAMP, timestamp.read_bytes())
        else:
            (folder / TIMESTAMP).unlink(missing_ok=True)
    else:
        shutil.rmtree(folder, ignore_errors=True)
    course.keep_result(name, result)
    return notebook


def _tasks(course: Course, release: Release, receipts: list[Receipt]) -> Iterator[Task]:
    for receipt in receipts:
        task = prepare(course, release, receipt)
        if isinstance(task, Task):
            yield task
        else:
            keep(course, release, None, task)


def _fingerprint(course: Course, release: Release, receipt: Receipt) -> str:
    numbers = load_numbers(course, release.manifest.name, receipt.student)
    submission = (
        str(receipt.files),
        receipt.refusal,
        receipt.fault,
        str(receipt.origin.submitted_at),
    )
    return files.digest(release.fingerprint, course.secret, str(numbers), *submission)


def _is_current(course: Course, release: Release, receipt: Receipt) -> bool:
    name = release.manifest.name
    result = course.result(receipt.student, name)
    if result is None or result.fingerprint != _fingerprint(course, release, receipt):
        return False
    notebook = course.folder("autograded", receipt.student, name) / f"{name}.ipynb"
    return result.status != "graded" or notebook.exists()


def _warnings(course: Course, assignment: str, marks: list[Mark]) -> list[str]:
    warnings = []
    if unprotected := sorted({each for mark in marks for each in mark.unprotected}):
        warnings.append(
            f"Students' code was not fully confined. Not protected: {', '.join(unprotected)}. "
            "Set require_sandbox to refuse such a system."
        )
    extended = course.kit.config.assignments[assignment].extensions.keys()
    if strangers := sorted(extended - {mark.student for mark in marks}):
        warnings.append(f"There is an extension for {', '.join(strangers)}, and no such student.")
    return warnings
