"""Taking submissions into the log. Nothing in it is ever changed or replaced."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from ..course.folder import Course
from ..errors import UserError
from ..lms.download import HandIn, sort_download
from ..lms.registry import lms_named
from ..lms.shared.archive import list_folder, open_download
from ..lms.shared.matching import is_same_name
from ..lms.shared.students import safe_id
from ..records import STAFF_COPY, Attempt, Log
from .originals import keep_originals
from .submitted import OURS, WRITING, folder_digest, read_timestamp


def receive_download(course: Course, assignment: str, path: Path) -> list[str]:
    """Take in a folder or zip, and say which files belong to nobody."""
    with open_download(path) as entries:
        download = sort_download(entries, assignment, course.roster(), course.kit.config)
        if not download.attempts:
            cause = f" {download.unmatched[0]}" if download.unmatched else ""
            raise UserError(f"There are no submissions in {path}.{cause}")
        warnings, accounts = list(download.unmatched), _accounts(course, assignment)
        is_for_groups = course.kit.config.settings(assignment).groups
        for student, hand_ins in download.attempts.items():
            try:
                log = course.log(student, assignment)
            except UserError as error:
                warnings.append(f"The work of {student} was not taken in. {error}")
                continue
            origin = hand_ins[-1].origin
            lms = lms_named(origin.lms)
            before, name = accounts.get((origin.lms, origin.lms_id), (student, origin.name))
            if (
                lms.numbers_groups_too
                and before == student == origin.lms_id
                and not is_same_name(name, origin.name)
            ):
                warnings.append(
                    f"{origin.folder} was left out, since {lms.title}'s number {origin.lms_id} is "
                    f"{name}. A group's number is not a student's."
                )
                continue
            if origin.lms and before != student and not log.attempts and not is_for_groups:
                warnings.append(f"{student} was graded before as {before}, who is still listed.")
            for hand_in in hand_ins:
                attempt = _attempt(course, assignment, student, log, hand_in, path.resolve().name)
                if all(attempt.id != known.id for known in log.attempts):
                    log = log.model_copy(update={"attempts": [*log.attempts, attempt]})
            course.keep_log(student, assignment, log)
    return warnings


def receive_submitted(course: Course, assignment: str, student: str) -> list[str]:
    """Take in what nbgrader's exchange, or a person, has put in `submitted/`."""
    if safe_id(student) != student:
        return [f"Passed over submitted/{student!r}. Rename it to {safe_id(student)}."]
    folder = course.folder("submitted", student, assignment)
    try:
        log = course.log(student, assignment)
    except UserError:  # the student's receipt says so
        return []
    entries = list_folder(folder)
    digest = folder_digest(entries, course.kit.config.limits)
    work = tuple(entry for entry in entries if str(entry.path) not in OURS)
    if not work or log.submitted.digest in (digest, WRITING):
        return []
    shown, time = log.submitted.origin, read_timestamp(folder)
    origin = shown.model_copy(update={"submitted_at": time or shown.submitted_at})
    attempt = _attempt(course, assignment, student, log, HandIn(work, origin), "submitted")
    # The exchange stamps a new hand-in with a new time. Anything else is the staff's doing.
    times = [t for each in [shown, *(a.origin for a in log.attempts)] if (t := each.submitted_at)]
    if (log.attempts or log.submitted.digest) and not (time and times and time > max(times)):
        attempt = attempt.model_copy(update={"kind": STAFF_COPY})
    state = {"digest": digest, "origin": origin, "attempt": attempt.id}
    update = {
        "attempts": [*log.attempts, attempt],
        "submitted": log.submitted.model_copy(update=state),
    }
    course.keep_log(student, assignment, log.model_copy(update=update))
    return []


def after(log: Log) -> datetime:
    """Now, or later than all in the log if the clock has been put back."""
    times = [each.received_at for each in log.attempts] + [each.at for each in log.choices]
    return max([datetime.now(UTC), *(time + timedelta(microseconds=1) for time in times)])


def _attempt(
    course: Course, assignment: str, student: str, log: Log, hand_in: HandIn, source: str
) -> Attempt:
    folder = course.folder("originals", student, assignment)
    kept = keep_originals(course, folder, hand_in.files, course.kit.config.limits)
    return Attempt(
        student=student, received_at=after(log), source=source, origin=hand_in.origin, files=kept
    )


def _accounts(course: Course, assignment: str) -> dict[tuple[str | None, str], tuple[str, str]]:
    """By its id in an LMS, the student under whom an account's work is filed, and its name."""
    accounts: dict[tuple[str | None, str], tuple[str, str]] = {}
    for student in course.students_in("originals", assignment):
        try:
            origins = [each.origin for each in course.log(student, assignment).attempts]
        except UserError:
            continue
        accounts |= {(each.lms, each.lms_id): (student, each.name) for each in origins}
    return accounts
