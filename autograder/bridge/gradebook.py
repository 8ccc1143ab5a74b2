"""Writing automatic marks to the gradebook, and reading back what people have entered there."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from ..errors import UserError
from ..files import digest
from ..records import Answer
from . import answer_cell_id

_TABLES = api.Base.metadata.tables
_GRADE, _COMMENT = _TABLES["grade"], _TABLES["comment"]
# Ours, beside nbgrader's, so that an answer and the flag on its mark change in one transaction.
_ANSWER = sql.Table(
    "autograder_answer",
    sql.MetaData(),
    sql.Column("id", sql.String(32), primary_key=True),
    sql.Column("digest", sql.String(64)),
)


@dataclass(frozen=True)
class Entered:
    """What formgrader holds for one answer."""

    score: float | None
    extra_credit: float
    comment: str
    answer_changed: bool


class Gradebook:
    """One assignment's rows. nbgrader's own helpers commit each row, and take six times as long."""

    def __init__(self, connection: sql.Connection, assignment: str, due: datetime | None) -> None:
        self._connection = connection
        _ANSWER.create(connection, checkfirst=True)
        found = self._find("assignment", name=assignment)
        notebook = found and self._find("notebook", assignment_id=found.id, name=assignment)
        if not notebook:
            raise UserError(
                f"The gradebook lacks {assignment}. Run: autograder release {assignment}"
            )
        self._put("assignment", {"id": found.id}, duedate=_naive_utc(due))
        self._assignment, self._notebook = found.id, notebook.id
        table = _TABLES["base_cell"]
        cells = connection.execute(table.select().where(table.c.notebook_id == notebook.id)).all()
        self._grade_cells = {cell.name: cell.id for cell in cells if cell.type == "GradeCell"}
        self._answer_cells = {cell.name: cell.id for cell in cells if cell.type == "SolutionCell"}
        self._grades = (
            sql.select(_GRADE, _ANSWER.c.digest)
            .outerjoin(_ANSWER, _ANSWER.c.id == _GRADE.c.id)
            .where(_GRADE.c.cell_id.in_(self._grade_cells.values()))
            .where(_GRADE.c.notebook_id == sql.bindparam("notebook"))
        )
        self._comments = _COMMENT.select().where(
            _COMMENT.c.cell_id.in_(self._answer_cells.values()),
            _COMMENT.c.notebook_id == sql.bindparam("notebook"),
        )

    def submission(
        self, student: str, name: str, email: str, at: datetime | None, extension: timedelta | None
    ) -> str:
        """Make sure of the rows for a student's notebook, and give its id."""
        first, _, last = _plain(name).rpartition(" ")
        person = {"first_name": first, "last_name": last, "email": _plain(email)}
        self._put("student", {"id": student}, **{k: v for k, v in person.items() if v})
        keys = {"assignment_id": self._assignment, "student_id": student}
        row = self._put("submitted_assignment", keys, timestamp=_naive_utc(at), extension=extension)
        return self._put(
            "submitted_notebook", {"notebook_id": self._notebook, "assignment_id": row}
        )

    def record(self, notebook: str, answers: dict[str, Answer]) -> dict[str, Entered]:
        """Replace every automatic mark. Marks and comments entered by hand are never touched."""
        grades, comments = (
            {row.cell_id: row for row in self._connection.execute(query, {"notebook": notebook})}
            for query in (self._grades, self._comments)
        )
        entered, new_grades, new_digests = {}, [], []
        for name, answer in answers.items():
            cell, source = self._grade_cells[name], digest(answer.source)
            row = grades.get(cell)
            automatic = 0.0 if answer.is_blank else answer.score
            by_hand = row.manual_score if row else None
            # Once raised, the flag stays until formgrader's next save lowers it.
            changed = by_hand is not None and bool(
                row and (row.needs_manual_grade or row.digest not in (None, source))
            )
            waits = changed or (by_hand is None and automatic is None)
            values = {"auto_score": automatic, "needs_manual_grade": waits}
            key = row.id if row else api.new_uuid()
            if row is None:
                new_grades.append({"id": key, "cell_id": cell, "notebook_id": notebook, **values})
            elif (row.auto_score, row.needs_manual_grade) != (automatic, waits):
                self._connection.execute(_GRADE.update().where(_GRADE.c.id == key), values)
            if row is None or row.digest != source:
                new_digests.append({"id": key, "digest": source})
            note = comments.get(
                self._answer_cells.get(answer_cell_id(name)) or self._answer_cells[name]
            )
            extra, comment = (row and row.extra_credit) or 0.0, (note and note.manual_comment) or ""
            entered[name] = Entered(by_hand, extra, comment, changed)
        new_comments = [
            {"cell_id": cell, "notebook_id": notebook}
            for cell in self._answer_cells.values()
            if cell not in comments
        ]
        for table, rows in ((_GRADE, new_grades), (_ANSWER, new_digests), (_COMMENT, new_comments)):
            if rows:
                self._connection.execute(table.insert().prefix_with("OR REPLACE"), rows)
        return entered

    def set_penalty(self, notebook: str, penalty: float) -> None:
        self._put("submitted_notebook", {"id": notebook}, late_submission_penalty=penalty or None)

    def withdraw(self, student: str) -> None:
        """Clear the automatic marks of an attempt that an ungraded one has replaced."""
        row = self._find("submitted_assignment", assignment_id=self._assignment, student_id=student)
        if row and (notebook := self._find("submitted_notebook", assignment_id=row.id)):
            self.set_penalty(notebook.id, 0)
            theirs = _GRADE.update().where(_GRADE.c.notebook_id == notebook.id)
            self._connection.execute(theirs.values(auto_score=None))
            unmarked = theirs.where(_GRADE.c.manual_score.is_(None))
            self._connection.execute(unmarked.values(needs_manual_grade=True))

    def _find(self, table: str, **keys: Any) -> Any:
        return self._connection.execute(_TABLES[table].select().filter_by(**keys)).first()

    def _put(self, table: str, keys: dict[str, Any], **values: Any) -> str:
        row = self._find(table, **keys)
        if row is None:
            new = {"id": api.new_uuid(), **keys, **values}
            self._connection.execute(_TABLES[table].insert(), new)
            return str(new["id"])
        if any(getattr(row, column) != value for column, value in values.items()):
            self._connection.execute(_TABLES[table].update().filter_by(id=row.id), values)
        return str(row.id)


def _naive_utc(time: datetime | None) -> datetime | None:
    return time and time.astimezone(UTC).replace(tzinfo=None)


def _plain(text: str) -> str:
    """nbgrader writes names unescaped into pages that run MathJax, and unquoted into its CSV."""
    return " ".join(re.sub(r'[<>&$\\",]', " ", text).split()).lstrip("=+-@ ")
