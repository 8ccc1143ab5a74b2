"""An assignment's rows in nbgrader's gradebook.

This is plain SQL: nbgrader takes over a second to import, and its helpers commit each row.
"""

import json
import re
import shlex
import sqlite3
import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from ..errors import UserError
from . import answer_cell_id

BUSY_SECONDS = 120
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
"""SQLAlchemy stores a length of time as the time that long after this."""


@dataclass(frozen=True)
class Entered:
    """The part of a grade that people can edit."""

    score: float | None
    extra_credit: float
    comment: str
    waits: bool

    @property
    def content(self) -> tuple[float | None, float, str]:
        return self.score, self.extra_credit, self.comment

    @property
    def is_empty(self) -> bool:
        return self.content == (None, 0, "")


@dataclass(frozen=True)
class Note:
    """Ours, beside a grade: the answer that it stands for, and what was last written to it."""

    text: str
    """The answer's digest."""
    source: str
    version: str
    """The id of the last entry about the answer in the log of hand marks, if there is one."""
    entered: Entered


@dataclass(frozen=True)
class Grade:
    """One answer's row in the gradebook."""

    id: str
    automatic: float | None
    entered: Entered
    note: Note | None


def locate(assignment: str, exercise: str) -> tuple[str, str, str]:
    """An exercise's notebook and grade cell, and the cell of its comment if the grade has none."""
    notebook, _, cell = exercise.partition("/")  # as an nbgrader assignment's are named
    return (notebook, cell, cell) if cell else (assignment, exercise, answer_cell_id(exercise))


@contextmanager
def transaction(path: Path, writes: bool = True) -> Iterator[sqlite3.Connection]:
    """All of its changes are kept, or none. If it writes, it waits for other writers to finish."""
    address = f"{path.resolve().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, BUSY_SECONDS, uri=True)) as connection, connection:
            connection.row_factory = sqlite3.Row
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection
    except sqlite3.Error as error:
        raise UserError(f"{path} was left as it was, because: {error}.") from None


def has_assignment(path: Path, assignment: str) -> bool:
    return bool(notebooks_of(path, assignment))


def notebooks_of(path: Path, assignment: str) -> list[str]:
    """Return the names of the notebooks that the gradebook has for an assignment."""
    if not path.is_file() or not path.stat().st_size:
        return []
    with transaction(path, writes=False) as connection:
        query = "SELECT n.name FROM notebook n JOIN assignment a ON a.id = n.assignment_id"
        return [name for (name,) in connection.execute(f"{query} AND a.name = ?", [assignment])]


def due_date(path: Path, assignment: str) -> datetime | None:
    if not path.is_file() or not path.stat().st_size:
        return None
    with transaction(path, writes=False) as connection:
        query = "SELECT duedate FROM assignment WHERE name = ?"
        row = connection.execute(query, [assignment]).fetchone()
        return _time(row["duedate"]) if row else None


def emails(path: Path) -> dict[str, str]:
    """Of the students who have one, by their ids."""
    if not path.is_file() or not path.stat().st_size:
        return {}
    with transaction(path, writes=False) as connection:
        return dict(connection.execute("SELECT id, email FROM student WHERE email != ''"))


def rename_assignment(path: Path, old: str, new: str, is_its_notebook_too: bool) -> None:
    """A kit's assignment has one notebook, of the same name."""
    if has_assignment(path, old):
        with transaction(path) as connection:
            (key,) = connection.execute(
                "SELECT id FROM assignment WHERE name = ?", [old]
            ).fetchone()
            _drop_unused(connection, new)
            connection.execute("UPDATE assignment SET name = ? WHERE id = ?", [new, key])
            if is_its_notebook_too:
                connection.execute(
                    "UPDATE notebook SET name = ? WHERE assignment_id = ?", [new, key]
                )


def _drop_unused(connection: sqlite3.Connection, assignment: str) -> None:
    """Releasing under a new name that was given by hand makes an assignment with no work."""
    key = "SELECT id FROM assignment WHERE name = ?"
    query = f"SELECT 1 FROM submitted_assignment WHERE assignment_id IN ({key})"
    if connection.execute(query, [assignment]).fetchone():
        raise sqlite3.IntegrityError(f"it already has work for {assignment}")
    notebooks = f"SELECT id FROM notebook WHERE assignment_id IN ({key})"
    cells = f"SELECT id FROM base_cell WHERE notebook_id IN ({notebooks})"
    rows = {f"{kind}_cells": f"id IN ({cells})" for kind in ("grade", "solution", "task")}
    rows |= dict.fromkeys(["base_cell", "source_cell"], f"notebook_id IN ({notebooks})")
    rows |= {"notebook": f"assignment_id IN ({key})", "assignment": "name = ?"}
    for table, condition in rows.items():
        connection.execute(f"DELETE FROM {table} WHERE {condition}", [assignment])


class Gradebook:
    def __init__(self, connection: sqlite3.Connection, assignment: str) -> None:
        self._sql, self._name = connection.execute, assignment
        self._sql(
            "CREATE TABLE IF NOT EXISTS autograder_answer"
            " (id VARCHAR(32) NOT NULL PRIMARY KEY, digest VARCHAR(64), note TEXT)"
        )
        found = self._find("assignment", name=assignment)
        if not found:
            raise UserError(
                f"The gradebook lacks {assignment}. "
                f"Run: autograder release {shlex.quote(assignment)}"
            )
        self._assignment = found["id"]
        notebooks = self._all("notebook", assignment_id=self._assignment)
        self._notebooks = {row["name"]: row["id"] for row in notebooks}
        cells = [c for row in notebooks for c in self._all("base_cell", notebook_id=row["id"])]
        self._graded, self._commented = (
            {(c["notebook_id"], c["name"]): c["id"] for c in cells if c["type"] in kinds}
            for kinds in (("GradeCell", "TaskCell"), ("SolutionCell", "TaskCell"))
        )
        self._submitted: dict[str, dict[str, sqlite3.Row]] = {}

    def set_due(self, due: datetime | None) -> None:
        self._put("assignment", {"id": self._assignment}, duedate=_stored(due))

    def submit(
        self, student: str, name: str, email: str, at: datetime | None, extension: timedelta | None
    ) -> None:
        """Make sure of the rows for a student's notebooks."""
        first, _, last = _plain(name).rpartition(" ")
        person = {"first_name": first, "last_name": last, "email": _plain(email)}
        self._put("student", {"id": student}, **{k: v for k, v in person.items() if v})
        keys = {"assignment_id": self._assignment, "student_id": student}
        times = {"timestamp": at, "extension": _EPOCH + extension if extension else None}
        row = self._put("submitted_assignment", keys, **{k: _stored(v) for k, v in times.items()})
        for notebook in self._notebooks.values() - self._notebooks_of(student).keys():
            self._put(
                "submitted_notebook", {"notebook_id": notebook, "assignment_id": row}, flagged=0
            )
            self._submitted.pop(student, None)
        theirs = self._notebooks_of(student)
        for (notebook, _), cell in self._commented.items():
            self._sql(
                "INSERT OR IGNORE INTO comment (id, cell_id, notebook_id) VALUES (?, ?, ?)",
                [_new_id(), cell, theirs[notebook]["id"]],
            )

    def has_student(self, student: str) -> bool:
        """Return whether the gradebook lists a student, with or without work."""
        return self._find("student", id=student) is not None

    def has(self, student: str) -> bool:
        return bool(self._notebooks_of(student))

    def is_flagged(self, student: str) -> bool:
        return any(row["flagged"] for row in self._notebooks_of(student).values())

    def penalty(self, student: str) -> float:
        rows = self._notebooks_of(student).values()
        return float(sum(row["late_submission_penalty"] or 0 for row in rows))

    def set_penalty(self, student: str, penalties: Mapping[str, float]) -> None:
        """By notebook."""
        for name, notebook in self._notebooks.items():
            if row := self._notebooks_of(student).get(notebook):
                penalty = penalties.get(name) or None
                self._put("submitted_notebook", {"id": row["id"]}, late_submission_penalty=penalty)

    def known(self, student: str) -> tuple[str, datetime | None, timedelta | None]:
        """The name, time of submission and extension that the gradebook has for a student."""
        person = self._find("student", id=student)
        name = " ".join(filter(None, [person["first_name"], person["last_name"]] if person else []))
        row = self._find("submitted_assignment", assignment_id=self._assignment, student_id=student)
        at, extension = (_time(row[key]) if row else None for key in ("timestamp", "extension"))
        return name, at, extension - _EPOCH if extension else None

    def set_unanswered(self, student: str, exercises: Collection[str]) -> None:
        """With the words that nbgrader's feedback shows under such a cell."""
        places = [locate(self._name, each) for each in exercises]
        blank = {(self._notebooks[notebook], cell) for notebook, cell, _ in places}
        for key, cell in self._commented.items():
            said, theirs = "No response." if key in blank else None, self._notebooks_of(student)
            self._sql(
                "UPDATE comment SET auto_comment = ?1"
                " WHERE notebook_id = ?2 AND cell_id = ?3 AND auto_comment IS NOT ?1",
                [said, theirs[key[0]]["id"], cell],
            )

    def read(self, student: str, exercise: str) -> Grade | None:
        if not (place := self._place(student, exercise)):
            return None
        notebook, cell, comment_cell = place
        row = self._sql(
            "SELECT g.*, a.digest, a.note, c.manual_comment FROM grade g"
            " LEFT JOIN autograder_answer a ON a.id = g.id"
            " LEFT JOIN comment c ON c.notebook_id = g.notebook_id AND c.cell_id = ?"
            " WHERE g.notebook_id = ? AND g.cell_id = ?",
            [comment_cell, notebook, cell],
        ).fetchone()
        if not row:
            return None
        note, comment = None, row["manual_comment"] or ""
        if row["note"]:
            source, version, written = json.loads(row["note"])
            note = Note(row["digest"], source, str(version or ""), Entered(*written))
            if comment_cell is None:  # a test cell has nowhere to hold a comment
                comment = written[2]
        score, extra = row["manual_score"], row["extra_credit"] or 0.0
        entered = Entered(score, extra, comment, bool(row["needs_manual_grade"]))
        return Grade(row["id"], row["auto_score"], entered, note)

    def write(self, student: str, exercise: str, automatic: float | None, note: Note) -> None:
        """The rows of a changed answer get new ids, so that an open formgrader page cannot save
        a mark for text that it does not show."""
        place, old = self._place(student, exercise), self.read(student, exercise)
        entered = note.entered
        if not place or (old and old == Grade(old.id, automatic, entered, note)):
            return
        notebook, cell, comment_cell = place
        is_same = old and (old.note is None or old.note.text == note.text)
        key = old.id if old and is_same else _new_id()
        self._sql("DELETE FROM autograder_answer WHERE id = ?", [old and old.id])
        self._sql(
            "INSERT OR REPLACE INTO grade (id, notebook_id, cell_id, auto_score, manual_score,"
            " extra_credit, needs_manual_grade) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                key,
                notebook,
                cell,
                automatic,
                entered.score,
                entered.extra_credit or None,
                entered.waits,
            ],
        )
        details = json.dumps([note.source, note.version, astuple(entered)])
        self._sql("INSERT INTO autograder_answer VALUES (?, ?, ?)", [key, note.text, details])
        self._sql(
            "UPDATE comment SET manual_comment = ?, id = coalesce(?, id)"
            " WHERE notebook_id = ? AND cell_id = ?",
            [entered.comment or None, None if is_same else _new_id(), notebook, comment_cell],
        )

    def withdraw(self, student: str) -> None:
        """Clear the automatic marks of an attempt that an ungraded one has replaced."""
        self.set_penalty(student, {})
        for row in self._notebooks_of(student).values():
            self._sql(
                "UPDATE grade SET auto_score = NULL,"
                " needs_manual_grade = needs_manual_grade OR manual_score IS NULL"
                " WHERE notebook_id = ?",
                [row["id"]],
            )

    def _notebooks_of(self, student: str) -> dict[str, sqlite3.Row]:
        if student not in self._submitted:
            rows = self._sql(
                "SELECT n.* FROM submitted_assignment s JOIN notebook b USING (assignment_id)"
                " JOIN submitted_notebook n ON n.assignment_id = s.id AND n.notebook_id = b.id"
                " WHERE s.assignment_id = ? AND s.student_id = ? ORDER BY b.name",
                [self._assignment, student],
            )
            self._submitted[student] = {row["notebook_id"]: row for row in rows}
        return self._submitted[student]

    def _place(self, student: str, exercise: str) -> tuple[str, str, str | None] | None:
        """The ids of the student's notebook, of the grade's cell and of the comment's."""
        name, grade, comment = locate(self._name, exercise)
        notebook = self._notebooks.get(name, "")
        if (notebook, grade) not in self._graded:
            raise UserError(
                f"The gradebook lacks {exercise}. Run: autograder release {shlex.quote(self._name)}"
            )
        theirs = self._notebooks_of(student).get(notebook)
        cell = self._commented.get((notebook, grade)) or self._commented.get((notebook, comment))
        return (theirs["id"], self._graded[notebook, grade], cell) if theirs else None

    def _all(self, table: str, **keys: Any) -> list[sqlite3.Row]:
        where = " AND ".join(f"{column} = :{column}" for column in keys)
        return self._sql(f"SELECT * FROM {table} WHERE {where}", keys).fetchall()

    def _find(self, table: str, **keys: Any) -> sqlite3.Row | None:
        return next(iter(self._all(table, **keys)), None)

    def _put(self, table: str, keys: dict[str, Any], **values: Any) -> str:
        row = self._find(table, **keys)
        if row is None:
            new = {"id": _new_id(), **keys, **values}
            self._sql(f"INSERT INTO {table} ({', '.join(new)}) VALUES (:{', :'.join(new)})", new)
            return str(new["id"])
        for column, value in values.items():
            if row[column] != value:
                self._sql(f"UPDATE {table} SET {column} = ? WHERE id = ?", [value, row["id"]])
        return str(row["id"])


def _new_id() -> str:
    return uuid.uuid4().hex


def _time(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored).replace(tzinfo=UTC) if stored else None


def _stored(time: datetime | None) -> str | None:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}" if time else None


def _plain(text: str) -> str:
    """nbgrader writes names unescaped into pages that run MathJax, and unquoted into its CSV."""
    return " ".join(re.sub(r'[<>&$\\",]', " ", text).split()).lstrip("=+-@ ")
