"""Taking submissions into the course. Every original is kept, and none is ever changed."""

import hashlib
import shutil
from contextlib import suppress
from datetime import UTC
from pathlib import Path, PurePosixPath

from dateutil.parser import parse

from .. import files, notebooks
from ..checks.data.manifest import Manifest
from ..checks.notebook.cells import Unreadable
from ..course.folder import Course
from ..course.roster import safe_id
from ..errors import UserError
from ..lms.downloads.archive import Entry, list_folder, open_download
from ..lms.downloads.sort import Attempt, sort_download
from ..records import Origin, Receipt
from ..release.record import as_json
from .choose import Choice, choose, is_handout_code

TIMESTAMP, REFUSAL = "timestamp.txt", "unreadable.txt"


def receive_download(course: Course, manifest: Manifest, path: Path) -> list[str]:
    """Take in a folder or zip, and say which files belong to nobody."""
    with open_download(path) as entries:
        download = sort_download(entries, manifest.name, course.roster(), course.kit.config)
        if not download.attempts:
            cause = f" {download.unmatched[0]}" if download.unmatched else ""
            raise UserError(f"There are no submissions in {path}.{cause}")
        known = {each.student: each for each in course.receipts(manifest.name)}
        accounts = {(r.origin.lms, r.origin.lms_id): s for s, r in known.items()}
        warnings = list(download.unmatched)
        for student, attempts in download.attempts.items():
            old = known.get(student)
            receipt, choice = _keep(course, manifest, student, attempts)
            before = accounts.get((receipt.origin.lms, receipt.origin.lms_id), student)
            if receipt.origin.lms and before != student and not old:
                warnings.append(f"{student} was graded before as {before}, who is still listed.")
            if old and _stands(old, receipt):
                continue
            folder = course.folder("submitted", student, manifest.name)
            _mirror(folder, manifest.name, receipt, choice)
            mirrored = {"submitted_sha256": _digest(list_folder(folder), course)}
            course.keep_receipt(manifest.name, receipt.model_copy(update=mirrored))
    return warnings


def receive_submitted(course: Course, manifest: Manifest, student: str) -> list[str]:
    """Take in what nbgrader's exchange, or a person, has put in `submitted/`."""
    if safe_id(student) != student:
        return [f"Passed over submitted/{student!r}. Rename it to {safe_id(student)}."]
    folder = course.folder("submitted", student, manifest.name)
    entries, old = list_folder(folder), course.receipt(student, manifest.name)
    digest = _digest(entries, course)
    work = [e for e in entries if e.path.name not in (TIMESTAMP, REFUSAL, "submission_secret.txt")]
    if not work or (old and old.submitted_sha256 == digest):
        return []
    time = None
    with suppress(OSError, ValueError, OverflowError):
        time = parse((folder / TIMESTAMP).read_text())
        time = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    origin = (old.origin if old else Origin()).model_copy(update={"submitted_at": time})
    receipt, _ = _keep(course, manifest, student, [Attempt(tuple(work), origin)])
    course.keep_receipt(manifest.name, receipt.model_copy(update={"submitted_sha256": digest}))
    return []


def _keep(
    course: Course, manifest: Manifest, student: str, attempts: list[Attempt]
) -> tuple[Receipt, Choice | None]:
    """The latest attempt that can be read counts."""
    limits, folder = course.kit.config.limits, course.folder("originals", student, manifest.name)
    for attempt in attempts:
        for entry in attempt.files[: limits.zip_entries]:
            if not is_handout_code(entry.path):
                with suppress(Unreadable):
                    _store(folder, entry.path.name, entry.read(limits))
    refusals: list[str] = []
    for number, attempt in reversed(list(enumerate(attempts, 1))):
        try:
            choice = choose(attempt.files, manifest, limits)
        except Unreadable as error:
            refusals.append(str(error))
            continue
        notes = [f"A later attempt could not be read: {each}." for each in refusals] + choice.notes
        if len(attempts) > 1:
            others = [e.path.name for a in attempts if a is not attempt for e in a.files][:10]
            notes.insert(0, f"Graded attempt {number} of {len(attempts)}, not {', '.join(others)}.")
        file, sha256 = _store(folder, choice.name, choice.data)
        origin = attempt.origin
        return Receipt(
            student=student, origin=origin, file=file, sha256=sha256, notes=notes
        ), choice
    return Receipt(student=student, origin=attempts[-1].origin, refusal=refusals[0]), None


def _stands(old: Receipt, new: Receipt) -> bool:
    """Whether a download holds only what is known already, or something older."""
    if old == new.model_copy(update={"submitted_sha256": old.submitted_sha256}):
        return True
    before, now = old.origin.submitted_at, new.origin.submitted_at
    if before and now:
        return now < before and not old.refusal
    return bool(before and old.sha256 and old.sha256 == new.sha256)


def _store(folder: Path, name: str, data: bytes) -> tuple[str, str]:
    sha256, path = hashlib.sha256(data).hexdigest(), PurePosixPath(name)
    ending = path.suffix if path.suffix[1:].isalnum() and len(path.suffix) < 10 else ""
    file = f"{sha256[:12]}/{safe_id(name.removesuffix(ending))}{ending}"
    files.write(folder / file, data)
    return file, sha256


def _mirror(folder: Path, assignment: str, receipt: Receipt, choice: Choice | None) -> None:
    """Lay the attempt out in `submitted/` as stock nbgrader needs to find it."""
    shutil.rmtree(folder, ignore_errors=True)
    if receipt.origin.submitted_at:
        time = receipt.origin.submitted_at.astimezone(UTC)
        files.write(folder / TIMESTAMP, f"{time:%Y-%m-%d %H:%M:%S.%f} UTC")
    if choice is None:
        files.write(folder / REFUSAL, receipt.refusal)
    elif choice.data.startswith(b"{") and choice.name.endswith(".ipynb"):
        files.write(folder / f"{assignment}.ipynb", choice.data)
    else:
        cells = [notebooks.cell(f"c{n}", c.is_code, c.source) for n, c in enumerate(choice.cells)]
        files.write(folder / f"{assignment}.ipynb", as_json(notebooks.notebook(cells)))


def _digest(entries: list[Entry], course: Course) -> str:
    parts = []
    for entry in entries:
        try:
            parts.append(files.digest(str(entry.path), entry.read(course.kit.config.limits)))
        except Unreadable as error:
            parts.append(str(error))
    return files.digest(*parts)
