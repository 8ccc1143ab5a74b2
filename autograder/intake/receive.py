"""Taking submissions into the log. Nothing in it is ever changed or replaced."""

import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ..config import Limits
from ..course.folder import Course
from ..errors import UserError
from ..lms.download import HandIn, sort_download
from ..lms.registry import lms_named
from ..lms.shared.archive import Entry, list_folder, open_download
from ..lms.shared.matching import is_same_name
from ..lms.shared.students import safe_id
from ..records import STAFF_COPY, Attempt, Delivery, Log, Submitted
from .group_names import GroupNames
from .originals import keep_originals
from .submitted import (
    OURS,
    checksums,
    current_digest,
    digests_had,
    folder_digest,
    is_as_left,
    read_timestamp,
)


def receive_download(course: Course, assignment: str, path: Path) -> list[str]:
    """Take in a folder or zip, and say which files belong to nobody."""
    with open_download(path, course.keeps_hidden_files(assignment)) as entries:
        download = sort_download(entries, assignment, course.everyone(), course.kit.config)
        if not download.attempts:
            cause = f" {download.unmatched[0]}" if download.unmatched else ""
            raise UserError(f"There are no submissions in {path}.{cause}")
        warnings, accounts = list(download.unmatched), _accounts(course, assignment)
        key, source = download_id(entries, course.kit.config.limits), path.resolve().name
        course.keep_unclaimed(assignment, source, download.unclaimed)
        settings = course.kit.config.settings(assignment)
        takes_part = course.takes_part(assignment)
        filed, kept_by_others = GroupNames(course, assignment).filed(download.attempts)
        warnings += kept_by_others
        for student, hand_ins in filed.items():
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
            if origin.lms and before != student and not log.standing and not settings.groups:
                warnings.append(f"{student} was graded before as {before}, who is still listed.")
            if not takes_part(student) and not settings.groups:
                why = "has left" if settings.is_set_for(student) else "is not among those in `only`"
                warnings.append(f"{student} {why}, so their work is kept and not graded.")
            deliver(course, assignment, student, hand_ins, source, key)
    return warnings


def deliver(
    course: Course, assignment: str, student: str, hand_ins: list[HandIn], source: str, key: str
) -> None:
    """Log one student's attempts from the download with the name `source` and the id `key`."""
    log, ids = course.log(student, assignment), []
    for hand_in in hand_ins:
        attempt = _attempt(course, assignment, student, log, hand_in, source, key)
        ids.append(attempt.id)
        if all(attempt.id != known.id for known in log.attempts):
            log = log.model_copy(update={"attempts": [*log.attempts, attempt]})
    delivery = Delivery(download=key, source=source, at=after(log), attempts=ids)
    course.keep_log(student, assignment, _with_delivery(log, delivery))


def download_id(entries: list[Entry], limits: Limits) -> str:
    """From what it holds, since an LMS gives every download the same name."""
    return folder_digest([each for each in entries if not each.is_hidden], limits)[:8]


def _with_delivery(log: Log, delivery: Delivery) -> Log:
    """Grading a download again adds nothing to the log, unless it has been withdrawn since."""
    last = {each.download: each for each in log.deliveries}.get(delivery.download)
    if last and not last.is_withdrawn and last.attempts == delivery.attempts:
        return log
    return log.model_copy(update={"deliveries": [*log.deliveries, delivery]})


def receive_submitted(course: Course, assignment: str, student: str) -> list[str]:
    """Take in what nbgrader's exchange, or a person, has put in `submitted/`."""
    if safe_id(student) != student:
        return [f"Passed over submitted/{student!r}. Rename it to {safe_id(student)}."]
    folder = course.folder("submitted", student, assignment)
    try:
        log = course.log(student, assignment)
    except UserError:  # the student's receipt says so
        return []
    if is_as_left(course, assignment, student):
        return []
    hidden = course.keeps_hidden_files(assignment)
    entries, limits, state = list_folder(folder, hidden), course.kit.config.limits, log.submitted
    digest = current_digest(course, assignment, student, hidden)
    work = tuple(entry for entry in entries if str(entry.path) not in OURS)
    if state.writing is not None and set(checksums(work, limits).values()) <= set(state.writing):
        return []  # we were stopped while laying it out, and nobody has added to it
    if not work:
        return []
    if digest in state.earlier:
        listing = shlex.join(["autograder", "attempts", assignment, student])
        return [
            f"{folder} held an old copy of itself, which changes nothing. "
            f"To make an earlier attempt count, see: {listing}"
        ]
    shown, time = state.origin, read_timestamp(course, folder)
    origin = shown.model_copy(update={"submitted_at": time or shown.submitted_at, "key": ""})
    attempt = _attempt(
        course, assignment, student, log, HandIn(work, origin), "submitted", digest[:8]
    )
    # The exchange stamps a new hand-in with a new time. Anything else is the staff's doing.
    times = [t for each in [shown, *(a.origin for a in log.standing)] if (t := each.submitted_at)]
    if (log.standing or (state.digest and not log.attempts)) and not (
        time and times and time > max(times)
    ):
        attempt = attempt.model_copy(update={"kind": STAFF_COPY})
    seen = Submitted(
        digest=digest,
        origin=origin,
        attempt=attempt.id,
        earlier=digests_had(state),
        has_hidden=hidden,
    )
    delivery = Delivery(
        download=digest[:8], source="submitted", at=after(log), attempts=[attempt.id]
    )
    is_new = all(attempt.id != known.id for known in log.attempts)
    log = log.model_copy(update={"attempts": log.attempts + [attempt] * is_new, "submitted": seen})
    course.keep_log(student, assignment, _with_delivery(log, delivery))
    return []


def after(log: Log) -> datetime:
    """Now, or later than all in the log if the clock has been put back."""
    times = [each.received_at for each in log.attempts] + [each.at for each in log.choices]
    times += [each.at for each in log.deliveries]
    return max([datetime.now(UTC), *(time + timedelta(microseconds=1) for time in times)])


def _attempt(
    course: Course,
    assignment: str,
    student: str,
    log: Log,
    hand_in: HandIn,
    source: str,
    download: str,
) -> Attempt:
    kept = keep_originals(course, assignment, student, hand_in.files)
    return Attempt(
        student=student,
        received_at=after(log),
        source=source,
        download=download,
        origin=hand_in.origin,
        filed_as=hand_in.filed_as,
        files=kept,
    )


def _accounts(course: Course, assignment: str) -> dict[tuple[str | None, str], tuple[str, str]]:
    """By its id in an LMS, the student under whom an account's work is filed, and its name."""
    accounts: dict[tuple[str | None, str], tuple[str, str]] = {}
    for student in course.students_in("originals", assignment):
        try:
            origins = [each.origin for each in course.log(student, assignment).standing]
        except UserError:
            continue
        accounts |= {(each.lms, each.lms_id): (student, each.name) for each in origins}
    return accounts
