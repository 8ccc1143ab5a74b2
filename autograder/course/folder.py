"""The `course/` folder: where everything is kept, and the lock that admits one writer."""

import hashlib
import json
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import filelock
from pydantic import BaseModel, RootModel, TypeAdapter, ValidationError

from .. import files
from ..bridge import is_nbgrader_assignment
from ..bridge.gradebook import due_date
from ..bridge.settings import NBGRADER_STEPS, SETTINGS, Layout, read_config
from ..config import Assignment, Config
from ..errors import UserError, printable
from ..kit.folder import CONFIG, Kit, open_kit
from ..lms.plain import TIMESTAMP
from ..lms.shared.students import Student
from ..records import Log, Receipt, Result
from .lateness import due_time
from .latest_roster import ROSTER, undo_restore, write_roster
from .migrate import LOG, STEPS
from .pulled import PULLED, Pulled, joined

FORMAT = 3
"""Of everything stored in a course. A change to any stored file needs a migration from this."""

NBGRADER_CONFIG = """\
# Makes stock nbgrader commands run this kit's checks. Your own settings can follow.
from autograder.bridge import configure

c = get_config()  # noqa: F821
configure(c, __file__)
"""

_GIT_ATTRIBUTES = "# Joining two copies of a log keeps the lines of both.\n*.jsonl merge=union\n"
UNFINISHED = "unfinished.txt"
"""Holds a command that changes many files, from when it starts until it has finished."""

_LOCK = ".lock"
STAMPS = (TIMESTAMP, "submission_secret.txt")

Stored = TypeVar("Stored", bound=BaseModel)
_ROSTER = TypeAdapter(list[Student])


NAMES = "names.json"
"""For each assignment that was renamed, its earlier names."""
Names = RootModel[dict[str, list[str]]]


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
    """The assignments that are written for nbgrader, in its `source/`, and not in the kit."""
    own_config: Config
    """The settings as they are written. Those of `kit` also have what was pulled from an LMS."""
    began: datetime | None = None
    """When `next-term` started it."""

    def with_pulled(self) -> "Course":
        """Return the course with the due times, excuses and groups that were last pulled."""
        config = self.own_config
        assignments = {
            name: joined(own, pulled, due_time(config, name))
            if (pulled := self.pulled(name))
            else own
            for name, own in config.assignments.items()
        }
        config = config.model_copy(update={"assignments": assignments})
        return replace(self, kit=replace(self.kit, config=config))

    def pulled(self, assignment: str) -> Pulled | None:
        return load(Pulled, self.store / PULLED.format(assignment))

    def keep_pulled(self, assignment: str, pulled: Pulled | None) -> None:
        if pulled:
            store(pulled, self.store / PULLED.format(assignment))
        else:
            (self.store / PULLED.format(assignment)).unlink()

    def is_in_use(self) -> bool:
        """Return whether a command has the course open at this moment."""
        with suppress(filelock.Timeout), filelock.FileLock(self.store / _LOCK, timeout=0):
            return False
        return True

    def how_to_set(self, setting: str, value: str) -> str:
        """Return a clause that says where a setting of the whole course goes."""
        if self.kit.is_a_kit:
            return f"set {setting}={value} in {CONFIG}"
        return (
            f"set c.Config.{setting} = {value} in {SETTINGS}, importing it from autograder.config"
        )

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

    def names_of(self, assignment: str) -> list[str]:
        """All that it has been called. The first is its lasting id, and the last its name."""
        names = load(Names, self.store / NAMES) or Names({})
        return [*names.root.get(assignment, []), assignment]

    def keeps_hidden_files(self, assignment: str) -> bool:
        """Whether files such as `.env` are part of the work. An nbgrader test may read any file."""
        return assignment in self.unlisted

    def handed_in(self, assignment: str) -> set[str]:
        """Who has any work here, graded or not."""
        logged = set(self.students_in("originals", assignment))
        new = set(self.students_in("submitted", assignment)) - logged
        return new | {each for each in logged if not self._has_only_withdrawn(each, assignment)}

    def _has_only_withdrawn(self, student: str, assignment: str) -> bool:
        log = cached(Log, self.folder("originals", student, assignment) / LOG)
        is_laid_out = any(self.folder("submitted", student, assignment).glob("[!.]*"))
        return bool(log and log.attempts and not log.standing and not is_laid_out)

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

    def unclaimed(self, assignment: str) -> dict[str, list[str]]:
        """By the name of a download, its files that look like work and fit no student."""
        return (cached(Names, self.store / "unclaimed" / f"{assignment}.json") or Names({})).root

    def keep_unclaimed(self, assignment: str, download: str, names: list[str]) -> None:
        if names or download in self.unclaimed(assignment):
            known = Names(self.unclaimed(assignment) | {download: names})
            store(known, self.store / "unclaimed" / f"{assignment}.json")

    def simulated_work(self) -> set[str]:
        """The checksums of the files that `demo` wrote for its fictional students."""
        path = self.store / "simulated.txt"
        return set(path.read_text().split()) if path.exists() else set()

    def keep_simulated_work(self, paths: Iterable[Path]) -> None:
        checksums = (hashlib.sha256(path.read_bytes()).hexdigest() for path in paths)
        files.write(self.store / "simulated.txt", "\n".join(sorted(checksums)))

    def roster(self, assignment: str = "") -> list[Student]:
        """The students who have not left. With an assignment, those for whom it is set."""
        settings = self.kit.config.settings(assignment)
        return [s for s in self.everyone() if not s.has_left and settings.is_set_for(s.id)]

    def takes_part(self, assignment: str) -> Callable[[str], bool]:
        """Whether somebody's work counts. It does even if no roster has listed them yet."""
        left = {each.id for each in self.everyone() if each.has_left}
        settings = self.kit.config.settings(assignment)
        return lambda student: student not in left and settings.is_set_for(student)

    def everyone(self) -> list[Student]:
        path = self.store / ROSTER
        try:
            return _ROSTER.validate_json(path.read_bytes()) if path.exists() else []
        except ValidationError:
            raise UserError(f"{path} is damaged. Delete it, and load the roster again.") from None

    def keep_roster(self, students: list[Student]) -> None:
        write_roster(self.store, _ROSTER.dump_json(students, indent=1))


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
    began: datetime | None = None


def find_course(folder: Path = Path(), finishing: str = "") -> AbstractContextManager[Course]:
    """That of the kit in or around this folder, or else the nbgrader course in it.

    While a command is `UNFINISHED`, the course opens only for `finishing` that one.
    """
    folder = folder.resolve()
    if folder.name == "course" and (folder.parent / CONFIG).is_file():
        return open_course(open_kit(folder.parent), finishing)
    if (folder / CONFIG).exists() or not (folder / SETTINGS).is_file():
        return open_course(open_kit(folder), finishing)
    from ..bridge.app import application, read_layout  # which takes seconds to import

    layout, (config, listed) = read_layout(folder), read_config(application(folder).config)
    if unknown := sorted(listed.keys() - set(layout.assignments())):
        raise UserError(
            f"{SETTINGS}: c.Config.assignments has {unknown[0]!r}, and the course has not."
        )
    kit = Kit(folder, config.model_copy(update={"assignments": listed}))
    return _held(kit, folder, layout, layout.root / "autograder_data", finishing)


def open_course(kit: Kit, finishing: str = "") -> AbstractContextManager[Course]:
    """The kit's course, made if need be."""
    root = kit.root / "course"
    (root / "exchange").mkdir(parents=True, exist_ok=True)
    if not (root / SETTINGS).exists():
        files.write(root / SETTINGS, NBGRADER_CONFIG)
    return _held(kit, root, Layout(root, root / "gradebook.db"), root, finishing)


@contextmanager
def _held(kit: Kit, root: Path, layout: Layout, store: Path, finishing: str) -> Iterator[Course]:
    """Against other writers."""
    store.mkdir(exist_ok=True)
    lock = filelock.FileLock(store / _LOCK)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        print("Waiting for another autograder command on this course.", file=sys.stderr)
        lock.acquire()
    try:
        unfinished = store / UNFINISHED
        if unfinished.exists() and (command := unfinished.read_text("utf-8")) != finishing:
            raise UserError(f"A command was stopped halfway. To finish it, run: {command}")
        identity, config = _identify(store), kit.config
        if news := undo_restore(store):
            print(printable(news), file=sys.stderr)
        unlisted = {
            name: _of_nbgraders(name, config.settings(name), layout)
            for name in layout.assignments()
            if not (name in config.assignments and kit.has_files_of(name))
            and is_nbgrader_assignment(layout.folder("source", ".", name))
        }
        config = config.model_copy(update={"assignments": config.assignments | unlisted})
        kit = replace(kit, config=config)
        secret, began = identity.secret, identity.began
        yield Course(kit, root, secret, layout, store, tuple(unlisted), config, began).with_pulled()
    finally:
        lock.release()


def _of_nbgraders(name: str, settings: Assignment, layout: Layout) -> Assignment:
    """Return the settings of an nbgrader assignment, whose due time is the gradebook's."""
    for setting in ("exercises", "due", "extensions"):
        if getattr(settings, setting):
            raise UserError(
                f"{name} is an nbgrader assignment, so its `{setting}` comes from nbgrader. "
                "Remove that setting."
            )
    return settings.model_copy(update={"due": due_date(layout.gradebook, name)})


def _identify(root: Path) -> _Identity:
    path = root / "autograder.json"
    identity = load(_Identity, path)
    if identity is None:
        if (root / "manifests").exists():
            raise UserError(f"{path} holds the course secret, and is missing. Restore it.")
        identity = start_afresh(root)
    if identity.format > FORMAT:
        raise UserError(f"{root} has format {identity.format}. Upgrade regression-kit to open it.")
    for old in range(identity.format, FORMAT):
        STEPS[old](root)
        identity = _Identity(format=old + 1, secret=identity.secret)
        _keep_identity(identity, path)
    return identity


def start_afresh(root: Path, began: datetime | None = None) -> _Identity:
    """Give the course a new secret."""
    identity = _Identity(format=FORMAT, secret=secrets.token_hex(32), began=began)
    _keep_identity(identity, root / "autograder.json")
    return identity


def _keep_identity(identity: _Identity, path: Path) -> None:
    if not path.with_name(".gitattributes").exists():
        files.write(path.with_name(".gitattributes"), _GIT_ATTRIBUTES)
    store(identity, path)
    path.chmod(0o600)
