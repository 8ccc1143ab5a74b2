"""When work was handed in, by Moodle's grading worksheet. Its downloads do not say."""

import re
from datetime import datetime

from dateutil import parser

from .shared.sheet import Sheet
from .shared.students import HandInTime, words
from .shared.tables import Row

_TIME = ("lastmodifiedsubmission", "zuletztgeandertabgabe")
_GERMAN_MONTHS = (
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
)
_GERMAN_DAYS = "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag"


class _Calendar(parser.parserinfo):
    MONTHS = [(*a, b) for a, b in zip(parser.parserinfo.MONTHS, _GERMAN_MONTHS.split())]
    WEEKDAYS = [(*a, b) for a, b in zip(parser.parserinfo.WEEKDAYS, _GERMAN_DAYS.split())]


def hand_in_time(sheet: Sheet, row: Row, participant: str) -> tuple[list[HandInTime], list[str]]:
    """What the row says of its hand-in, if there was one, and warnings."""
    written = sheet.cell(row, *_TIME).strip("-")
    late = bool({"late", "spat"} & set(words(sheet.cell(row, "status"))))
    if sheet.lms != "moodle" or not (written or late):
        return [], []
    time = _read(written)
    warning = (
        f"{sheet.path}, line {row.line}: {written!r} is not one clear date and time, so no late "
        "penalty follows from it. Load the worksheet as Moodle wrote it."
    )
    found = HandInTime(
        participant=participant, at=time, late=late, is_groups=bool(sheet.groups(row))
    )
    return [found], [warning] if written and not time else []


def _read(text: str) -> datetime | None:
    """None unless it is the same whichever of day and month comes first, and leaves nothing out."""
    if not re.search(r"\b\d{4}\b", text):
        return None
    is_iso = bool(re.match(r"\d{4}\D", text))
    try:
        readings = {
            parser.parse(text, _Calendar(dayfirst=day_first and not is_iso), default=default)
            for day_first in (True, False)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3, 1))
        }
    except (ValueError, OverflowError):
        return None
    return readings.pop() if len(readings) == 1 else None
