"""Taking a download back. Its files and entries stay, and an entry says that they do not count."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from ..course.folder import Course
from ..errors import UserError
from ..lms.shared.archive import open_download
from ..records import Attempt, Delivery, Log
from .receive import after, download_id


def withdraw(course: Course, assignment: str, download: Path) -> tuple[list[str], list[str]]:
    """Gives the students who have lost an attempt, and warnings.

    `download` is its file or folder. If that is gone or has changed, it is its name or id.
    """
    students = course.students_in("originals", assignment)
    logs = {student: course.log(student, assignment) for student in students}
    known = _downloads(list(logs.values()))
    key = _identify(course, assignment, download, known)
    affected, warnings = [], []
    for student, log in logs.items():
        now = _without(log, key, known[key].source)
        if gone := [each for each in log.standing if each not in now.standing]:
            affected.append(student)
            now = _without_copies(now, gone)
            if any(x.is_staff_copy and x.received_at > gone[0].received_at for x in now.standing):
                warnings.append(f"A staff copy still counts for {student}. Is it of this work?")
        course.keep_log(student, assignment, now)
    if (pulled := course.pulled(assignment)) and pulled.download == key:
        course.keep_pulled(assignment, None)
    namesakes = [x for x in known.values() if x.source == known[key].source and x.download != key]
    if standing := [each for each in namesakes if not each.is_withdrawn]:
        warnings.append(f"Other downloads of that name still count: {_listed(standing)}.")
    else:
        course.keep_unclaimed(assignment, known[key].source, [])
    return affected, warnings


def _without(log: Log, download: str, source: str) -> Log:
    last = {each.download: each for each in log.deliveries}.get(download)
    if (last and last.is_withdrawn) or all(
        download not in log.downloads_of(x) for x in log.attempts
    ):
        return log
    entry = Delivery(download=download, source=source, at=after(log), is_withdrawn=True)
    return log.model_copy(update={"deliveries": [*log.deliveries, entry]})


def _without_copies(log: Log, gone: list[Attempt]) -> Log:
    """Adding a note to `submitted/` makes a staff copy of the work there, which must go with it."""
    others = {key for each in log.standing if not each.is_staff_copy for key in each.checksums}
    withdrawn = {key for each in gone for key in each.checksums} - others
    for copy in (each for each in log.standing if each.is_staff_copy and each.download):
        code = {each.sha256 for each in copy.files if each.name.endswith((".ipynb", ".py"))}
        if code and code <= withdrawn:
            log = _without(log, copy.download, copy.source)
    return log


def _downloads(logs: list[Log]) -> dict[str, Delivery]:
    """The last entry about each, by its id. It counts as withdrawn only if it is so for all."""
    entries = defaultdict(list)
    for log in logs:
        older = (x for x in log.attempts if not x.download)
        own = {
            x.source: Delivery(download=x.source, source=x.source, at=x.received_at) for x in older
        }
        for key, each in (own | {each.download: each for each in log.deliveries}).items():
            entries[key].append(each)
    return {key: min(each, key=lambda x: x.is_withdrawn) for key, each in entries.items()}


def _identify(course: Course, assignment: str, download: Path, known: dict[str, Delivery]) -> str:
    with suppress(UserError), open_download(download) as entries:
        if (key := download_id(entries, course.kit.config.limits)) in known:
            return key
    if str(download) in known and not download.exists():
        return str(download)
    named = [each for each in known.values() if each.source == download.resolve().name]
    named = [each for each in named if not each.is_withdrawn] or named[:1]
    if len(named) == 1:
        return named[0].download
    if named:
        raise UserError(f"Several downloads have that name. Give one's id: {_listed(named)}.")
    choices = f" It has: {_listed(list(known.values()))}." * bool(known)
    raise UserError(f"{download} was never taken in for {assignment}.{choices}")


def _listed(downloads: list[Delivery]) -> str:
    latest = sorted(downloads, key=lambda each: each.at)[-10:]
    return "; ".join(f"{x.download} ({x.source}, {x.at:%Y-%m-%d %H:%M} UTC)" for x in latest)
