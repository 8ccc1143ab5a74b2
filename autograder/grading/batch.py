"""Grading a class. Each result is stored as it comes, so the same command can finish a batch."""

import shlex
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from .. import files
from ..checks.notebook.cells import Unreadable
from ..course.folder import Course
from ..course.groups import strangers, students_marks
from ..course.hand.log import HandLog
from ..course.history import Entries, with_moves
from ..course.marks import clear_marks, settle, total_points
from ..course.migrate import with_earlier_digests
from ..course.rename import gather_logs
from ..course.review import ReviewLog, keep_doubts
from ..course.second_look import with_second_looks
from ..course.set_aside import clear
from ..errors import UserError
from ..formats.current import job_for
from ..formats.registry import format_of
from ..formats.tasks import Task
from ..intake.counting import Damaged
from ..intake.originals import open_originals
from ..intake.pictures import with_named_pictures
from ..intake.receipts import Intake
from ..intake.receive import receive_download, receive_submitted
from ..output.feedback import feedback_page, write_feedback
from ..records import Mark, Receipt, Result
from ..release.fingerprints import ANY, code_in, installed, libraries_used
from ..release.owner import concern, other_paper
from ..release.record import Release, load_numbers
from ..sandbox.workers import unprotected_here
from .cluster import grade_on_cluster
from .lanes import cores, grade_locally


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
    if release.manifest.personal and course.kit.config.settings(assignment).groups:
        raise UserError(f"{assignment} gives each student a paper, so it cannot have groups=True.")
    warnings = warnings + take_in(course, assignment, submissions)
    intake = intake_for(course, release)
    receipts = intake.receipts()
    _forget_all_but(course, release, intake, receipts)
    if not receipts and not course.roster() and not course.students_in("originals", assignment):
        raise UserError(
            f"{assignment} has no submissions. "
            f"Run: autograder grade {shlex.quote(assignment)} FOLDER"
        )
    stale = receipts if force else _stale(course, release, receipts)

    job = replace(job_for(course, release), needs_sandbox=_needs_sandbox(course, stale))
    tasks = _tasks(course, release, stale)
    results: Any = grade_locally(job, tasks, jobs or cores())
    if scheduler:
        source = format_of(course, assignment).source_files(course, release)
        results = grade_on_cluster(scheduler, job, source, tasks)
    with closing(results):
        progress(0, len(stale))
        for done, (task, result) in enumerate(results, 1):
            keep(course, release, task, result)
            progress(done, len(stale))

    owners, marks, restored = marks_of(course, release, receipts)
    entries = _entries(course, intake)
    marks = with_second_looks(course.store, assignment, marks, entries)
    keep_doubts(course, assignment, marks)
    reviews = ReviewLog(course, assignment)
    owners, marks = reviews.applied_to(owners), reviews.applied_to(marks)
    # A group has a page of its own, for a folder in the LMS that all its members read.
    pages = {mark.student: mark for mark in [*owners, *marks] if mark.status != "missing"}
    for mark in pages.values():
        write_feedback(course, release, mark)
    for mark in (each for each in marks if each.status == "missing"):
        feedback_page(course, mark.student, assignment).unlink(missing_ok=True)
    marks = with_moves(course.store, assignment, marks, entries)
    warnings += restored + _unconfined(marks) + strangers(course, assignment, marks)
    return Batch(release, marks, len(stale), warnings)


def survey(course: Course, release: Release) -> tuple[list[Mark], list[Receipt], list[str]]:
    """Without running any code: the marks that are up to date, the work that is not, warnings."""
    name, intake = release.manifest.name, intake_for(course, release)
    warnings = take_in(course, name)
    receipts = intake.receipts()
    stale = _stale(course, release, receipts)
    marks = marks_of(course, release, receipts, {each.student for each in stale})[1]
    marks = with_second_looks(course.store, name, marks, _entries(course, intake))
    if not stale:
        keep_doubts(course, name, marks)
    return ReviewLog(course, name).applied_to(marks), stale, warnings


def marks_of(
    course: Course, release: Release, receipts: list[Receipt], left_out: Collection[str] = ()
) -> tuple[list[Mark], list[Mark], list[str]]:
    """The marks of what was handed in, those of the students, and warnings."""
    manifest, late_rules = release.manifest, format_of(course, release.manifest.name).late_rules
    graded = [
        (receipt, result)
        for receipt in receipts
        if receipt.student not in left_out
        and (result := course.result(receipt.student, manifest.name))
    ]
    owners, warnings = settle(course, manifest, graded, release.rubrics, late_rules)
    marks = students_marks(course, manifest.name, owners, receipts, total_points(manifest))
    return owners, marks, warnings


def take_in(course: Course, assignment: str, submissions: Path | None = None) -> list[str]:
    """Add what is new in `submitted/`, and then a download, to the log. Gives warnings."""
    gather_logs(course, assignment)
    warnings = []
    for student in course.students_in("submitted", assignment):
        warnings += receive_submitted(course, assignment, student)
    if submissions and submissions.resolve() != course.folder("submitted", ".", "."):
        warnings += receive_download(course, assignment, submissions)
    return warnings


def intake_for(course: Course, release: Release) -> Intake:
    name = release.manifest.name
    read = format_of(course, name).reader(release, course.kit.config.limits)
    return Intake(course, name, read, release.fingerprint)


def prepare(course: Course, release: Release, receipt: Receipt) -> Task | Result:
    """The work to do for a submission, or its result if it cannot be graded."""
    name, student = release.manifest.name, receipt.student
    numbers = load_numbers(course, name, student)
    current = _fingerprint(course, release, receipt)
    refusal, fault = receipt.refusal, receipt.fault
    if not refusal and not fault:
        try:
            work = intake_for(course, release).read(open_originals(course, receipt.files))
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
    return Task(student, work.cells, numbers, current, work.to_run)


def keep(course: Course, release: Release, task: Task | None, result: Result) -> None:
    """Store a result, after the files in `autograded/` that go with it."""
    name = release.manifest.name
    folder, content = course.folder("autograded", result.student, name), {}
    if task and result.status == "graded":
        receipt, noted = course.receipt(task.student, name), course.store / "upgraded" / name
        result = with_earlier_digests(result, receipt, noted / f"{task.student}.json")
        result = _with_libraries(task, result)
        if receipt:
            before = course.result(task.student, name)
            result = with_named_pictures(course, receipt.files, result, before)
        if release.manifest.personal and (
            paper := other_paper(course, release, task.student, task.cells)
        ):
            attention = [concern(paper), *result.attention]
            result = result.model_copy(update={"paper": paper, "attention": attention})
        content = format_of(course, name).rebuild(course, release, task, result)
        content |= course.stamps(result.student, name)
    _clear_autograded(course, name, result.student, content)
    for file, data in content.items():
        files.write(folder / file, data)
    course.keep_result(name, result.model_copy(update={"written": sorted(content)}))


def _clear_autograded(course: Course, name: str, owner: str, to_come: Collection[str] = ()) -> None:
    before = course.result(owner, name)
    ours = [*to_come, *(before.written if before else [])]
    clear(course, course.folder("autograded", owner, name), ours)


def _forget_all_but(
    course: Course, release: Release, intake: Intake, receipts: list[Receipt]
) -> None:
    """Drop what was worked out from work that is withdrawn, or now counts under another id."""
    name, owners = release.manifest.name, {each.student for each in receipts}
    results = (course.store / "results" / name).glob("*.json")
    gone = {x.stem: x for x in results if x.stem not in owners and intake.takes_part(x.stem)}
    if gone:
        clear_marks(course, release.manifest, list(gone))
    for owner, result in gone.items():
        _clear_autograded(course, name, owner)
        feedback_page(course, owner, name).unlink(missing_ok=True)
        result.unlink()


def _entries(course: Course, intake: Intake) -> Entries:
    entries, log = intake.entries(), HandLog(course.store, intake.assignment)
    for entry in log.entries.values():
        for owner in log.subject(entry).marks:
            entries.setdefault(owner, []).append(entry.id)
    return entries


def _with_libraries(task: Task, result: Result) -> Result:
    """Record what the work imports, so that it is graded again if that is installed or upgraded."""
    names = libraries_used([*(x.source for x in task.cells if x.is_code), *code_in(task.files)])
    names += [ANY] if result.lacked_a_library else []
    return result.model_copy(update={"libraries": names, "installed": installed(names)})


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


def _stale(course: Course, release: Release, receipts: list[Receipt]) -> list[Receipt]:
    name, state = release.manifest.name, cache(installed)
    open_here = cache(lambda: set(unprotected_here(release.manifest.limits)))

    def is_current(receipt: Receipt) -> bool:
        result = course.result(receipt.student, name)
        if result is None or result.fingerprint != _fingerprint(course, release, receipt):
            return False
        # Unconfined code may have read the solutions, so its marks stand only for want of better.
        if result.unprotected and (
            _needs_sandbox(course, [receipt]) or not open_here().issuperset(result.unprotected)
        ):
            return False
        notebooks = course.folder("autograded", receipt.student, name).glob("*.ipynb")
        is_whole = any(notebooks) and result.installed == state(tuple(result.libraries))
        return result.status != "graded" or is_whole

    return [each for each in receipts if not is_current(each)]


def _needs_sandbox(course: Course, receipts: list[Receipt]) -> bool:
    """The demo's class is our own code, so it can be graded on any system."""
    checksums = {file.sha256 for receipt in receipts for file in receipt.files}
    return course.kit.config.sandbox and not checksums <= course.simulated_work()


def _unconfined(marks: list[Mark]) -> list[str]:
    if unprotected := sorted({each for mark in marks for each in mark.unprotected}):
        return [
            f"Students' code was not fully confined. Not protected: {', '.join(unprotected)}. "
            "It will be graded again once there is a sandbox."
        ]
    return []
