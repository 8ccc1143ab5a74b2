"""Bringing what an earlier version stored up to today's format. Every step can be repeated."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, Literal

from .. import files
from ..bridge.gradebook import Gradebook, Note
from ..checks.notebook.pictures import CHECKSUM
from ..records import Attempt, Log, Origin, Original, Receipt, Result, Submitted

LOG = "attempts.json"
_FORMAT_1 = "format 1"
"""The name of the download, for the attempts that format 1 kept."""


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
    attempt = partial(Attempt, student=folder.parent.name, source=_FORMAT_1)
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


def from_format_2(root: Path) -> None:
    """No file is rewritten. The steps below act as each thing is read, since they need more than
    the course holds, or must also work on a log that is restored or joined later."""


STEPS = {1: from_format_1, 2: from_format_2}
"""By the format that each starts from."""


def stored_by(counted: list[Original], attempts: list[Attempt]) -> int | None:
    """The earlier format, if any, under which all of these files were taken in."""
    checksums = {each.sha256 or each.refusal for each in counted}
    old = [each for each in attempts if not each.download]
    if any(x.source == _FORMAT_1 and x.kind == "hand-in" and x.checksums == checksums for x in old):
        return 1
    return 2 if checksums <= {key for each in old for key in each.checksums} else None


class NumberedEntries:
    """In format 2's log of hand marks, an entry was known by its place. That becomes its id.

    An entry also had one rubric item at most.
    """

    def __init__(self) -> None:
        self._count, self._latest = 0, datetime.min.replace(tzinfo=UTC)
        self._of_answer: dict[tuple[str, str], list[str]] = defaultdict(list)

    def upgrade(self, entry: dict[str, Any]) -> dict[str, Any]:
        if entry.get("item"):
            entry = entry | {"items": [entry["item"]]}
        if "id" in entry:
            return entry
        # Entries now go in the order of their times, which were whole seconds by any clock.
        at = max(datetime.fromisoformat(entry["at"]), self._latest + timedelta(microseconds=1))
        self._count, self._latest = self._count + 1, at
        earlier = [self._of_answer[entry["exercise"], student] for student in entry["marks"]]
        after = sorted({key for keys in earlier for key in keys})
        for keys in earlier:
            keys.append(str(self._count))
        undoes = str(entry["undoes"] or "")
        return entry | {"id": str(self._count), "at": at, "undoes": undoes, "after": after}


def with_earlier_digests(result: Result, receipt: Receipt | None, path: Path) -> Result:
    """Formats 1 and 2 knew an answer by its own text, whatever other code it used.

    The answers in work that they stored keep that digest, and so their hand marks. What each used
    is noted at `path`, so that the same text with other helpers is a new answer.
    """
    noted: dict[str, list[str]] = json.loads(path.read_bytes()) if path.exists() else {}
    answers = dict(result.exercises)
    for name, answer in result.exercises.items():
        key, uses = files.digest(name, answer.source)[:16], files.digest(answer.uses)[:16]
        if receipt and receipt.stored_by and answer.uses and uses not in noted.get(key, []):
            noted.setdefault(key, []).append(uses)
        if key in noted:
            parts = [] if uses in noted[key] else [answer.uses]
            known_as = files.digest(answer.source, *parts)
            answers[name] = answer.model_copy(update={"known_as": known_as})
    if noted:
        files.write(path, json.dumps(noted))
    return result.model_copy(update={"exercises": answers})


def upgrade_gradebook(
    connection: sqlite3.Connection, assignment: str, graded: list[tuple[Receipt, Result]]
) -> None:
    """Give a full note to each of these results' grades that format 1 wrote.

    Format 1 noted only a digest of the answer as it then read it. If the same file still counts,
    the grade is for the answer in it, however that is read today.
    """
    columns = [row["name"] for row in connection.execute("PRAGMA table_info(autograder_answer)")]
    if not columns:
        return
    if "note" not in columns:
        connection.execute("ALTER TABLE autograder_answer ADD COLUMN note TEXT")
    query = "SELECT id, digest FROM autograder_answer WHERE note IS NULL AND digest IS NOT NULL"
    digests = {row["id"]: row["digest"] for row in connection.execute(query)}
    book = Gradebook(connection, assignment)
    for receipt, result in graded if digests else []:
        for name, answer in result.exercises.items():
            if (grade := book.read(result.student, name)) and grade.id in digests:
                text, source = digests[grade.id], ""
                plain = CHECKSUM.sub("", answer.source)  # it ignored pictures
                is_same = plain and not answer.uses and text == files.digest(plain)
                if is_same or receipt.stored_by == 1:
                    text, source = answer.digest, answer.source
                # A version that is not in the log makes the log take the grade in.
                book.write(
                    result.student,
                    name,
                    grade.automatic,
                    Note(text, source, _FORMAT_1, grade.entered),
                )
