"""A student's attempts, for the terminal."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from ..errors import printable
from ..records import STAFF_COPY, Attempt, Origin, Receipt

_KINDS = {"hand-in": "Handed in", STAFF_COPY: "Put in by staff", "earlier": "Kept by format 1"}
_MAX_FILES = 10


def print_attempts(
    attempts: list[Attempt],
    origins: list[Origin],
    receipt: Receipt | None,
    timezone: str,
    store: Path,
) -> None:
    """`store` is the folder that has `originals/`."""

    def when(time: datetime) -> str:
        return f"{time.astimezone(ZoneInfo(timezone)):%Y-%m-%d %H:%M %Z}"

    lines = []
    for number, (attempt, origin) in enumerate(zip(attempts, origins), 1):
        facts = [f"{_KINDS[attempt.kind]} for {attempt.student}"]
        facts.append(when(origin.submitted_at) if origin.submitted_at else "time unknown")
        facts += ["marked late"] * origin.marked_late
        facts += [f"upload {origin.upload}"] * bool(origin.upload)
        counts = "  <- counts" if receipt and receipt.attempt == attempt.id else ""
        lines.append(f"{number}. {', '.join(facts)}{counts}")
        lines.append(f"   Taken in from {attempt.source} at {when(attempt.received_at)}")
        lines += [
            f"   {store / each.file if each.file else each.refusal}"
            for each in attempt.files[:_MAX_FILES]
        ]
    if receipt:
        lines += filter(
            None, [receipt.refusal, receipt.fault, *receipt.notes, *map(str, receipt.doubts)]
        )
    print("\n".join(map(printable, lines)))
