"""Bringing what an earlier version stored up to today's format. Every step can be repeated."""

import hashlib
import json
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Literal

from .. import files
from ..bridge.gradebook import Gradebook, Note
from ..checks.notebook.pictures import CHECKSUM
from ..records import Attempt, Log, Origin, Original, Result, Submitted

LOG = "attempts.json"


def from_format_1(root: Path) -> None:
    """Format 1 kept every original, but a record of only the one that counted."""
    for receipt in root.glob("originals/*/*/receipt.json"):
        # With a damaged receipt, the copy in submitted/ is taken in as the first attempt.
        with suppress(ValueError, KeyError, TypeError):
            if not receipt.with_name(LOG).exists():
                files.write(receipt.with_name(LOG), _log(root, receipt).model_dump_json())


def _log(root: Path, path: Path) -> Log:
    receipt, folder = json.loads(path.read_bytes()), path.parent
    origin = Origin.model_validate(receipt["origin"])
    received = datetime.fromtimestamp(path.stat().st_mtime, UTC)

    def original(file: Path, sha256: str = "") -> Original:
        sha256 = sha256 or hashlib.sha256(file.read_bytes()).hexdigest()
        return Original(name=file.name, file=file.relative_to(root).as_posix(), sha256=sha256)

    counted = folder / receipt["file"]
    others = [
        original(file)
        for file in sorted(folder.glob("*/*"), key=lambda file: file.lstat().st_mtime)
        if file.is_file() and file != counted
    ]
    attempt = partial(Attempt, student=folder.parent.name, source="format 1")
    # Where format 1 refused the last hand-in, earlier work counts again, and a person is asked.
    kind: Literal["earlier", "hand-in"] = "earlier" if receipt["file"] else "hand-in"
    before = received - timedelta(seconds=1)
    attempts = [attempt(kind=kind, received_at=before, files=[each]) for each in others]
    refused = Original(name="submission.ipynb", refusal=receipt["refusal"])
    kept = [original(counted, receipt["sha256"]) if receipt["file"] else refused]
    attempts.append(attempt(received_at=received, origin=origin, files=kept))
    submitted = Submitted(
        digest=receipt["submitted_sha256"], origin=origin, attempt=attempts[-1].id
    )
    return Log(attempts=attempts, submitted=submitted)


STEPS = {1: from_format_1}
"""By the format that each starts from."""


def upgrade_gradebook(
    connection: sqlite3.Connection, assignment: str, results: list[Result]
) -> None:
    """Give a full note to each of these results' grades that format 1 wrote.

    Format 1 noted only a digest of the answer, and matching that needs the answer as it is read
    today. So this is not among the `STEPS`, and runs whenever results go into the gradebook.
    """
    columns = [row["name"] for row in connection.execute("PRAGMA table_info(autograder_answer)")]
    if not columns:
        return
    if "note" not in columns:
        connection.execute("ALTER TABLE autograder_answer ADD COLUMN note TEXT")
    query = "SELECT id, digest FROM autograder_answer WHERE note IS NULL AND digest IS NOT NULL"
    digests = {row["id"]: row["digest"] for row in connection.execute(query)}
    book = Gradebook(connection, assignment)
    for result in results if digests else []:
        for name, answer in result.exercises.items():
            if (grade := book.read(result.student, name)) and grade.id in digests:
                text, source = digests[grade.id], ""
                if text == files.digest(CHECKSUM.sub("", answer.source)):  # it ignored pictures
                    text, source = answer.digest, answer.source
                # A version that the log has not reached yet makes the log take the grade in.
                book.write(
                    result.student, name, grade.automatic, Note(text, source, 1, grade.entered)
                )
