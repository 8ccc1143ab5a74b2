"""Recognises the course's own files in a submission, and keeps each of them only once.

Students hand back the data that they were given, since nbgrader's exchange copies a whole folder.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..course.folder import Course
from ..files import checksum_of
from ..lms.shared.archive import Entry
from ..records import GIVEN, Original


def keep_given(course: Course, assignment: str, entries: Iterable[Entry]) -> dict[Entry, Original]:
    """Return the entries that are exact copies of the course's files, each with where it is kept.

    A copy has the file's path, perhaps inside further folders. It may be of an earlier version, if
    somebody has handed that in before. Only one copy of each file counts.
    """
    folders = [str(course.folder(step, ".", assignment)) for step in ("release", "source")]
    unclaimed = {
        os.path.join(place, name)[len(folder) + 1 :].replace(os.sep, "/")  # noqa: PTH118
        for folder in folders
        for place, _, names in os.walk(folder)
        for name in names
        if not name.endswith(".ipynb")
    }
    found = {}
    for entry in entries:
        parts = entry.path.parts
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        if name := next((each for each in endings if each in unclaimed), None):
            # An entry that cannot be read is then refused, as one of the student's own.
            with suppress(Exception):
                if original := _keep(course, entry, [Path(folder, name) for folder in folders]):
                    found[entry] = original
                    unclaimed.remove(name)
    return found


def _keep(course: Course, entry: Entry, versions: list[Path]) -> Original | None:
    folder = f"{GIVEN}/{entry.size}"
    alike = [path for path in versions if path.is_file() and path.stat().st_size == entry.size]
    if not alike and not (course.store / folder).is_dir():
        return None  # unread, since it may be of any size
    with entry.open() as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    kept = course.store / folder / sha256
    if not (kept.is_file() and checksum_of(kept) == sha256):
        if not kept.is_file() and sha256 not in map(checksum_of, alike):
            return None
        kept.parent.mkdir(parents=True, exist_ok=True)
        with entry.open() as file, kept.with_suffix(".partial").open("wb") as copy:
            shutil.copyfileobj(file, copy)
        kept.with_suffix(".partial").replace(kept)
    return Original(name=str(entry.path), file=f"{folder}/{sha256}", sha256=sha256)
