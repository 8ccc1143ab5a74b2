"""The `course/` folder: where everything is kept, and the lock that admits one writer."""

import json
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import filelock
from pydantic import BaseModel, TypeAdapter, ValidationError

from .. import files
from ..errors import UserError
from ..kit.folder import Kit
from ..records import Log, Receipt, Result
from .migrate import LOG, STEPS
from .roster import Student

FORMAT = 2
"""Of everything stored in a course. A change to any stored file needs a migration from this."""

NBGRADER_CONFIG = """\
# Makes stock nbgrader commands run this kit's checks. Your own settings can follow.
from autograder.bridge import configure

c = get_config()  # noqa: F821
configure(c, __file__)
"""

Stored = TypeVar("Stored", bound=BaseModel)
_ROSTER = TypeAdapter(list[Student])


@dataclass(frozen=True)
class Course:
    kit: Kit
    root: Path
    secret: str

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def store(self) -> Path:
        """Where we keep what nbgrader does not know of."""
        return self.root

    def folder(self, step: str, student: str, assignment: str) -> Path:
        """In nbgrader's layout. A step is submitted, autograded, feedback or originals."""
        return self.root / step / student / assignment

    def students_in(self, step: str, assignment: str) -> list[str]:
        return sorted(path.parent.name for path in self.root.glob(f"{step}/*/{assignment}"))

    def handed_in(self, assignment: str) -> set[str]:
        """Who has any work here, graded or not."""
        return {
            *self.students_in("originals", assignment),
            *self.students_in("submitted", assignment),
        }

    def feedback_page(self, student: str, assignment: str) -> Path:
        return self.folder("feedback", student, assignment) / f"{assignment}.html"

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

    def roster(self) -> list[Student]:
        path = self.root / "roster.json"
        try:
            return _ROSTER.validate_json(path.read_bytes()) if path.exists() else []
        except ValidationError:
            raise UserError(f"{path} is damaged. Delete it, and load the roster again.") from None

    def keep_roster(self, students: list[Student]) -> None:
        files.write(self.root / "roster.json", _ROSTER.dump_json(students, indent=1))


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


@contextmanager
def open_course(kit: Kit) -> Iterator[Course]:
    """The kit's course, made if need be, and held against other writers."""
    root = kit.root / "course"
    (root / "exchange").mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(root / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        print("Waiting for another autograder command on this course.", file=sys.stderr)
        lock.acquire()
    try:
        yield Course(kit, root, _identify(root).secret)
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
    if not (root / "nbgrader_config.py").exists():
        files.write(root / "nbgrader_config.py", NBGRADER_CONFIG)
    return identity


def _keep_identity(identity: _Identity, path: Path) -> None:
    store(identity, path)
    path.chmod(0o600)
