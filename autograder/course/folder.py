"""The `course/` folder: where everything is kept, and the lock that admits one writer."""

import hashlib
import json
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import filelock
from pydantic import BaseModel, TypeAdapter, ValidationError

from .. import files
from ..bridge import is_nbgrader_assignment
from ..bridge.gradebook import due_date
from ..bridge.settings import (
    NBGRADER_STEPS,
    SETTINGS,
    Layout,
    read_config,
    read_layout,
    read_settings,
)
from ..errors import UserError
from ..kit.folder import CONFIG, Kit, open_kit
from ..lms.plain import TIMESTAMP
from ..lms.shared.students import Student
from ..records import Log, Receipt, Result
from .migrate import LOG, STEPS

FORMAT = 2
"""Of everything stored in a course. A change to any stored file needs a migration from this."""

NBGRADER_CONFIG = """\
# Makes stock nbgrader commands run this kit's checks. Your own settings can follow.
from autograder.bridge import configure

c = get_config()  # noqa: F821
configure(c, __file__)
"""

STAMPS = (TIMESTAMP, "submission_secret.txt")

Stored = TypeVar("Stored", bound=BaseModel)
_ROSTER = TypeAdapter(list[Student])


@dataclass(frozen=True)
class Course:
    kit: Kit
    root: Path
    """The folder of `nbgrader_config.py`."""
    secret: str
    layout: Layout
    store: Path
    """Where we keep what nbgrader does not know of."""
    unlisted: tuple[str, ...]
    """The assignments that were found in nbgrader's `source/`, and not in the kit's settings."""

    @property
    def gradebook(self) -> Path:
        return self.layout.gradebook

    def folder(self, step: str, student: str, assignment: str) -> Path:
        """A step is one of nbgrader's, such as submitted, or our own originals."""
        return self._layout_of(step).folder(step, student, assignment)

    def students_in(self, step: str, assignment: str) -> list[str]:
        return self._layout_of(step).students(step, assignment)

    def _layout_of(self, step: str) -> Layout:
        return self.layout if step in NBGRADER_STEPS else Layout(self.store, self.gradebook)

    def handed_in(self, assignment: str) -> set[str]:
        """Who has any work here, graded or not."""
        return {
            *self.students_in("originals", assignment),
            *self.students_in("submitted", assignment),
        }

    def stamps(self, student: str, assignment: str) -> dict[str, bytes]:
        """nbgrader looks for these beside a graded notebook, and beside its feedback."""
        paths = (self.folder("submitted", student, assignment) / name for name in STAMPS)
        return {x.name: x.read_bytes() for x in paths if x.is_file() and not x.is_symlink()}

    def log(self, student: str, assignment: str) -> Log:
        return load(Log, self.folder("originals", student, assignment) / LOG) or Log()

    def keep_log(self, student: str, assignment: str, log: Log) -> None:
        files.write(self.folder("originals", student, assignment) / LOG, log.model_dump_json())

    def receipt(self, student: str, assignment: str) -> Receipt | None:
        """As of the last grading."""
        return cached(Receipt, self.store / "receipts" / assignment / f"{student}.json")

    def keep_receipt(self, assignment: str, receipt: Receipt) -> None:
        store(receipt, self.store / "receipts" / assignment / f"{receipt.student}.json")

    def forget_receipts(self, assignment: str, but: list[str]) -> None:
        """A student's own is out of date once they join a group, and a group's once it is gone."""
        for path in (self.store / "receipts" / assignment).glob("*.json"):
            if path.stem not in but:
                path.unlink()

    def result(self, student: str, assignment: str) -> Result | None:
        return cached(Result, self.store / "results" / assignment / f"{student}.json")

    def keep_result(self, assignment: str, result: Result) -> None:
        store(result, self.store / "results" / assignment / f"{result.student}.json")

    def simulated_work(self) -> set[str]:
        """The checksums of the files that `demo` wrote for its fictional students."""
        path = self.store / "simulated.txt"
        return set(path.read_text().split()) if path.exists() else set()

    def keep_simulated_work(self, paths: Iterable[Path]) -> None:
        checksums = (hashlib.sha256(path.read_bytes()).hexdigest() for path in paths)
        files.write(self.store / "simulated.txt", "\n".join(sorted(checksums)))

    def roster(self) -> list[Student]:
        path = self.store / "roster.json"
        try:
            return _ROSTER.validate_json(path.read_bytes()) if path.exists() else []
        except ValidationError:
            raise UserError(f"{path} is damaged. Delete it, and load the roster again.") from None

    def keep_roster(self, students: list[Student]) -> None:
        files.write(self.store / "roster.json", _ROSTER.dump_json(students, indent=1))


def load(kind: type[Stored], path: Path) -> Stored | None:
    try:
        return kind.model_validate(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except ValueError:
        raise UserError(f"{path} is damaged. Restore it from a backup.") from None


def cached(kind: type[Stored], path: Path) -> Stored | None:
    """What is simply worked out again if it is damaged."""
    try:
        return load(kind, path)
    except UserError:
        return None


def store(record: BaseModel, path: Path) -> None:
    # pydantic's own JSON would turn a student's NaN into null.
    files.write(path, json.dumps(record.model_dump(), default=str))


class _Identity(BaseModel):
    format: int
    secret: str = ""


def find_course(folder: Path = Path()) -> AbstractContextManager[Course]:
    """That of the kit in or around this folder, or else the nbgrader course in it."""
    folder = folder.resolve()
    if folder.name == "course" and (folder.parent / CONFIG).is_file():
        return open_course(open_kit(folder.parent))
    if (folder / CONFIG).exists() or not (folder / SETTINGS).is_file():
        return open_course(open_kit(folder))
    settings = read_settings(folder)
    layout = read_layout(settings, folder)
    kit = Kit(folder, read_config(settings))
    return _held(kit, folder, layout, layout.root / "autograder_data")


def open_course(kit: Kit) -> AbstractContextManager[Course]:
    """The kit's course, made if need be."""
    root = kit.root / "course"
    (root / "exchange").mkdir(parents=True, exist_ok=True)
    if not (root / SETTINGS).exists():
        files.write(root / SETTINGS, NBGRADER_CONFIG)
    return _held(kit, root, Layout(root, root / "gradebook.db"), root)


@contextmanager
def _held(kit: Kit, root: Path, layout: Layout, store: Path) -> Iterator[Course]:
    """Against other writers."""
    store.mkdir(exist_ok=True)
    lock = filelock.FileLock(store / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        print("Waiting for another autograder command on this course.", file=sys.stderr)
        lock.acquire()
    try:
        secret, config = _identify(store).secret, kit.config
        unlisted = {
            name: config.settings(name).model_copy(update={"due": due_date(layout.gradebook, name)})
            for name in layout.assignments()
            if name not in config.assignments
            and is_nbgrader_assignment(layout.folder("source", ".", name))
        }
        config = config.model_copy(update={"assignments": config.assignments | unlisted})
        yield Course(replace(kit, config=config), root, secret, layout, store, tuple(unlisted))
    finally:
        lock.release()


def _identify(root: Path) -> _Identity:
    path = root / "autograder.json"
    identity = load(_Identity, path)
    if identity is None:
        if (root / "manifests").exists():
            raise UserError(f"{path} holds the course secret, and is missing. Restore it.")
        identity = _Identity(format=FORMAT, secret=secrets.token_hex(32))
        _keep_identity(identity, path)
    if identity.format > FORMAT:
        raise UserError(f"{root} has format {identity.format}. Upgrade regression-kit to open it.")
    for old in range(identity.format, FORMAT):
        STEPS[old](root)
        identity = _Identity(format=old + 1, secret=identity.secret)
        _keep_identity(identity, path)
    return identity


def _keep_identity(identity: _Identity, path: Path) -> None:
    store(identity, path)
    path.chmod(0o600)
