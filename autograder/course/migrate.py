"""Bringing a stored course up to today's format. Each step only adds files, and can be repeated."""

import hashlib
import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Literal

from .. import files
from ..records import Attempt, Log, Origin, Original, Submitted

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
