"""`submitted/`, where nbgrader finds the attempt that counts, and staff put corrected copies."""

import hashlib
import os
import shutil
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from .. import files
from ..checks.notebook.cells import Unreadable
from ..config import Limits
from ..course.folder import STAMPS, Course, cached, store
from ..course.journal import new_id
from ..course.set_aside import SET_ASIDE
from ..lms.plain import TIMESTAMP
from ..lms.shared.archive import Entry, list_folder
from ..lms.shared.timestamp import parse_timestamp
from ..records import Origin, Record, Submitted
from .originals import damage
from .work import ChosenWork

REFUSAL = "unreadable.txt"
OURS = (REFUSAL, *STAMPS)
_MANY_FILES, _MANY_BYTES = 200, 20 << 20


def show(
    course: Course,
    assignment: str,
    student: str,
    origin: Origin,
    work: ChosenWork | Unreadable | None,
) -> None:
    """Lay the work out, in place of what the folder held. With no work, empty it."""
    folder, limits = course.folder("submitted", student, assignment), course.kit.config.limits
    content = dict(work.files) if isinstance(work, ChosenWork) else {}
    if isinstance(work, Unreadable):
        content[REFUSAL] = str(work).encode(errors="replace")
    if origin.submitted_at:
        time = origin.submitted_at.astimezone(UTC)
        content[TIMESTAMP] = f"{time:%Y-%m-%d %H:%M:%S.%f} UTC".encode()
    log = course.log(student, assignment)
    hidden = course.keeps_hidden_files(assignment)
    held = checksums(list_folder(folder, hidden), limits)
    wanted = {name: hashlib.sha256(data).hexdigest() for name, data in content.items()}

    def note(digest: str, writing: list[str] | None) -> None:
        earlier = [each for each in digests_had(log.submitted) if each != digest]
        state = Submitted(
            digest=digest, origin=origin, earlier=earlier, has_hidden=hidden, writing=writing
        )
        course.keep_log(student, assignment, log.model_copy(update={"submitted": state}))

    if held != wanted:
        note("", writing=[*held.values(), *wanted.values()])
        _make_way(course, assignment, student, held, wanted)
        for name, data in content.items():
            files.write(folder / name, data)
    note(current_digest(course, assignment, student, hidden), writing=None)


def _make_way(
    course: Course, assignment: str, student: str, held: dict[str, str], wanted: dict[str, str]
) -> None:
    """Nothing is deleted unless it is among the originals.

    What we do not read, such as `.git/` or a file over the limit, stays unless it is in the way.
    """
    folder = course.folder("submitted", student, assignment)
    aside = course.folder("originals", student, assignment) / SET_ASIDE / new_id()
    attempts = course.log(student, assignment).attempts
    originals = {each.sha256: each for attempt in attempts for each in attempt.files if each.file}
    places = {folder / part for name in wanted for part in [Path(name), *Path(name).parents]}
    for path in sorted(folder.rglob("*"), reverse=True):  # a folder comes after all that is in it
        name = unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
        if path.is_dir() and not path.is_symlink():
            is_emptied = any(each.startswith(f"{name}/") for each in held) and not any(
                path.iterdir()
            )
            if is_emptied:
                path.rmdir()
            if is_emptied or name not in wanted:
                continue
        elif held.get(name) == wanted.get(name) and (name in held or path not in places):
            continue
        if (original := originals.get(held.get(name, ""))) and not damage(course, [original]):
            path.unlink()
        else:
            (aside / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, aside / name)
    with suppress(OSError):
        folder.rmdir()  # if it is empty, since nbgrader takes any folder for a submission


def is_as_left(course: Course, assignment: str, student: str) -> bool:
    """Whether the folder holds what we last laid out or took in."""
    state = course.log(student, assignment).submitted
    return bool(state.digest) and state.digest == current_digest(
        course, assignment, student, state.has_hidden
    )


class _Listing(Record):
    """Holds a large folder's digest, with a `stamp` made from its files' sizes and times."""

    stamp: str
    digest: str


def current_digest(course: Course, assignment: str, student: str, hidden: bool) -> str:
    """Return the digest of a student's folder. A large one is read again only if it has changed."""
    folder, limits = course.folder("submitted", student, assignment), course.kit.config.limits
    paths = sorted(f"{place}/{name}" for place, _, names in os.walk(folder) for name in names)
    sizes = [(x.st_size, x.st_mtime_ns, x.st_ctime_ns) for x in map(os.lstat, paths)]
    if len(paths) < _MANY_FILES and sum(size for size, _, _ in sizes) < _MANY_BYTES:
        return folder_digest(list_folder(folder, hidden), limits)
    path = course.store / "listings" / assignment / f"{student}.json"
    stamp = files.digest(str([hidden, limits.file_mb, paths, sizes]))
    if not (listing := cached(_Listing, path)) or listing.stamp != stamp:
        listing = _Listing(stamp=stamp, digest=folder_digest(list_folder(folder, hidden), limits))
        store(listing, path)
    return listing.digest


def digests_had(state: Submitted) -> list[str]:
    return list(dict.fromkeys(filter(None, [*state.earlier, state.digest])))


def checksums(entries: Iterable[Entry], limits: Limits) -> dict[str, str]:
    """Of each file that can be read, by its path."""
    found = {}
    for entry in entries:
        with suppress(Unreadable):
            found[str(entry.path)] = hashlib.sha256(entry.read(limits)).hexdigest()
    return found


def read_timestamp(course: Course, folder: Path) -> datetime | None:
    with suppress(OSError, ValueError):
        text = (folder / TIMESTAMP).read_text(encoding="utf-8-sig")
        return parse_timestamp(text, [course.layout.exchange_zone, course.kit.config.timezone])
    return None


def folder_digest(entries: list[Entry], limits: Limits) -> str:
    parts = []
    for entry in entries:
        try:
            parts.append(files.digest(str(entry.path), entry.read(limits)))
        except Unreadable as error:
            parts.append(str(error))
    return files.digest(*parts)
