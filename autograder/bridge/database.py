"""Opening nbgrader's gradebook, and keeping its cells in step with an assignment."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from alembic.script import ScriptDirectory
from nbgrader import api, dbutil
from sqlalchemy.orm import Session

from ..errors import UserError
from . import COURSE_ID
from .gradebook import BUSY_SECONDS


@contextmanager
def _transaction(path: Path) -> Iterator[sql.Connection]:
    """All of its changes are kept, or none. It waits for formgrader's writes to finish."""
    url = sql.URL.create("sqlite", database=str(path))
    engine = sql.create_engine(url, connect_args={"timeout": BUSY_SECONDS})
    try:
        with engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            if not sql.inspect(connection).has_table("alembic_version"):
                _create(connection)
            yield connection
    except sql.exc.DBAPIError as error:
        raise UserError(f"{path} was left as it was, because: {error.orig}.") from None
    finally:
        engine.dispose()


def create_gradebook(path: Path) -> None:
    with _transaction(path):
        return


def _create(connection: sql.Connection) -> None:
    """As nbgrader does, which needs the `alembic` command on the path and is not atomic."""
    api.Base.metadata.create_all(connection)
    version = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
    connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (version,))
    connection.exec_driver_sql("INSERT INTO course VALUES (?)", (COURSE_ID,))


def align_cells(path: Path, assignment: str, name: str, cells: list[dict[str, Any]]) -> list[str]:
    """Add and remove cells, which nbgrader refuses to do once there are submissions."""
    warnings = []
    with _transaction(path) as connection, Session(connection) as session:
        notebook = (
            session.query(api.Notebook)
            .filter_by(name=name)
            .join(api.Assignment)
            .filter_by(name=assignment)
            .one_or_none()
        )
        if notebook is None:
            return []
        roles = ("grade", "solution", "locked", "task")
        marked = [c for c in cells if any(map(c["metadata"].get("nbgrader", {}).get, roles))]
        wanted = {
            (kind, cell["metadata"]["nbgrader"]["grade_id"]): cell
            for cell in marked
            for kind, role in _ROLES.items()
            if cell["metadata"]["nbgrader"].get(role)
        }
        rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells]
        rows += notebook.task_cells
        gone = [row for row in rows if wanted.pop((type(row), row.name), None) is None]
        entries = [entry for row in gone for entry in _entries(row)]
        if any(_is_by_hand(entry) for entry in entries):
            backup = _back_up(path)
            warnings.append(f"A removed exercise had marks or comments. They are in {backup}.")
        for row in [*entries, *gone]:
            session.delete(row)
        for (kind, identity), cell in wanted.items():
            details = {} if kind is api.SolutionCell else {"cell_type": cell["cell_type"]}
            if kind in (api.GradeCell, api.TaskCell):
                details["max_score"] = cell["metadata"]["nbgrader"]["points"]
            session.add(kind(name=identity, notebook=notebook, **details))
        session.flush()
    return warnings


def remove_notebooks(path: Path, assignment: str, names: list[str]) -> list[str]:
    """Remove notebooks and their marks, after making a backup. Return a warning of that."""
    if not names:
        return []
    backup = _back_up(path)
    with _transaction(path) as connection, Session(connection) as session:
        notebooks = session.query(api.Notebook).filter(api.Notebook.name.in_(names))
        for notebook in notebooks.join(api.Assignment).filter_by(name=assignment).all():
            cells = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
            entries = [entry for cell in cells for entry in _entries(cell)]
            for row in [*entries, *notebook.submissions, *cells, *notebook.source_cells, notebook]:
                session.delete(row)
        session.flush()
    files = ", ".join(f"{name}.ipynb" for name in names)
    return [f"{files} is no longer in the source, so it left the gradebook. Backup: {backup}."]


_ROLES = {
    api.GradeCell: "grade",
    api.SolutionCell: "solution",
    api.TaskCell: "task",
    api.SourceCell: "grade_id",
}


def _entries(cell: Any) -> list[Any]:
    return [*(getattr(cell, "grades", None) or []), *(getattr(cell, "comments", None) or [])]


def _is_by_hand(entry: Any) -> bool:
    columns = ("manual_score", "extra_credit", "manual_comment")
    return any(getattr(entry, column, None) is not None for column in columns)


def _back_up(path: Path) -> Path:
    backup = path.with_name(f"gradebook-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db")
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(backup)) as copy:
        source.backup(copy)
    return backup
