"""Undoing the restore of an old `roster.json`, which would change groups and times unnoticed."""

from pathlib import Path

from .. import files
from ..records import Record

ROSTER = "roster.json"
_KEPT = "history/roster.json"


class _Rosters(Record):
    """The text of the latest roster, and the digests of those before it."""

    latest: str = ""
    earlier: list[str] = []


def write_roster(store: Path, text: bytes) -> None:
    path, earlier = store / ROSTER, _kept(store).earlier
    if path.exists():
        earlier = list(dict.fromkeys([*earlier, files.digest(path.read_bytes())]))
    files.write(store / _KEPT, _Rosters(latest=text.decode(), earlier=earlier).model_dump_json())
    files.write(path, text)


def undo_restore(store: Path) -> str:
    """Put the latest roster in place of an earlier one, and give a sentence that says so."""
    path, kept = store / ROSTER, _kept(store)
    text = path.read_bytes() if path.exists() else b""
    if text == kept.latest.encode() or files.digest(text) not in kept.earlier:
        return ""
    files.write(path, kept.latest)
    return (
        f"{path} was an old copy, so the latest roster is back in its place. "
        "To go back, load the old class list with: autograder roster --replace FILE"
    )


def _kept(store: Path) -> _Rosters:
    try:
        return _Rosters.model_validate_json((store / _KEPT).read_bytes())
    except (FileNotFoundError, ValueError):
        return _Rosters()
