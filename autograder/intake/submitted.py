"""`submitted/`, where nbgrader finds the attempt that counts, and staff put corrected copies."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from dateutil.parser import parse

from .. import files
from ..checks.notebook.cells import Unreadable
from ..config import Limits
from ..course.folder import STAMPS, Course
from ..lms.plain import TIMESTAMP
from ..lms.shared.archive import Entry, list_folder
from ..records import Origin, Submitted
from .work import ChosenWork

REFUSAL = "unreadable.txt"
OURS = (REFUSAL, *STAMPS)
WRITING = "writing"
"""In place of a digest, so that a folder left half written is not taken for a staff copy."""


def show(
    course: Course, assignment: str, student: str, origin: Origin, work: ChosenWork | Unreadable
) -> None:
    """Lay the work out. Whatever the folder held is in the log already."""
    folder, limits = course.folder("submitted", student, assignment), course.kit.config.limits
    content = (
        dict(work.files)
        if isinstance(work, ChosenWork)
        else {REFUSAL: str(work).encode(errors="replace")}
    )
    if origin.submitted_at:
        time = origin.submitted_at.astimezone(UTC)
        content[TIMESTAMP] = f"{time:%Y-%m-%d %H:%M:%S.%f} UTC".encode()
    log = course.log(student, assignment)

    def note(digest: str) -> None:
        state = Submitted(digest=digest, origin=origin)
        course.keep_log(student, assignment, log.model_copy(update={"submitted": state}))

    if not _holds(list_folder(folder), content, limits):
        note(WRITING)
        shutil.rmtree(folder, ignore_errors=True)
        for name, data in content.items():
            files.write(folder / name, data)
    note(folder_digest(list_folder(folder), limits))


def read_timestamp(folder: Path) -> datetime | None:
    with suppress(OSError, ValueError, OverflowError):
        time = parse((folder / TIMESTAMP).read_text(encoding="utf-8-sig"))
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    return None


def folder_digest(entries: list[Entry], limits: Limits) -> str:
    parts = []
    for entry in entries:
        try:
            parts.append(files.digest(str(entry.path), entry.read(limits)))
        except Unreadable as error:
            parts.append(str(error))
    return files.digest(*parts)


def _holds(entries: list[Entry], content: dict[str, bytes], limits: Limits) -> bool:
    with suppress(Unreadable):
        return {str(entry.path): entry.read(limits) for entry in entries} == content
    return False
