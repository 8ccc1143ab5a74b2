"""Keeping each file as it was handed in, and reading it back against its checksum."""

import hashlib
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from .. import files
from ..checks.notebook.cells import Unreadable
from ..course.folder import Course
from ..lms.shared.archive import Entry
from ..lms.shared.students import safe_id
from ..records import Original
from .candidates import is_handout_code
from .counting import Damaged
from .given import keep_given


def keep_originals(
    course: Course, assignment: str, student: str, entries: tuple[Entry, ...]
) -> list[Original]:
    """One file over the limit on their number is kept, so that reading them finds too many."""
    folder, limits = course.folder("originals", student, assignment), course.kit.config.limits
    work = [entry for entry in entries if not is_handout_code(entry.path)]
    given = keep_given(course, assignment, work)
    own = sorted((x for x in work if x not in given), key=lambda entry: len(entry.path.parts))
    kept, too_many = [], set(own[limits.zip_entries + 1 :])
    for entry in (each for each in work if each not in too_many):
        if entry in given:
            kept.append(given[entry])
            continue
        try:
            data = entry.read(limits)
        except Unreadable as error:
            kept.append(Original(name=str(entry.path), refusal=str(error)))
            continue
        sha256, suffix = hashlib.sha256(data).hexdigest(), entry.path.suffix
        ending = suffix if suffix[1:].isalnum() and len(suffix) < 10 else ""
        path = folder / sha256[:12] / (safe_id(entry.path.name.removesuffix(ending)) + ending)
        files.write(path, data)  # which also restores one that was damaged
        file = path.relative_to(course.store).as_posix()
        kept.append(Original(name=str(entry.path), file=file, sha256=sha256))
    return kept


def damage(course: Course, originals: list[Original]) -> str:
    """What is wrong with the first that is not as it was received."""
    for each in originals:
        if each.file:
            try:
                if files.checksum_of(course.store / each.file) != each.sha256:
                    return f"the original {each.file} does not match its checksum"
            except OSError as error:
                return f"the original {each.file} is missing or cannot be read ({error.strerror})"
    return ""


def open_originals(course: Course, originals: list[Original]) -> tuple[Entry, ...]:
    if problem := damage(course, originals):
        raise Damaged(problem)
    return tuple(
        Entry(
            PurePosixPath(each.name),
            (course.store / each.file).stat().st_size if each.file else 0,
            partial(_open, course.store / each.file, each.refusal),
            each.is_given,
        )
        for each in originals
    )


def _open(path: Path, refusal: str) -> IO[bytes]:
    if refusal:
        raise Unreadable(refusal)
    return path.open("rb")
