"""Moodle. Its download names each folder `<name>_<participant number>_assignsubmission_file`.

It numbers the same person afresh for each assignment. Its sheets may be in English or German.
"""

import re
from datetime import datetime

from dateutil import parser

from ..records import Mark
from .base import Lms
from .shared.columns import Column
from .shared.items import Claim, Context, Item
from .shared.sheet import Sheet
from .shared.students import HandInTime, squash, words
from .shared.tables import Row

_FOLDER_NAME = re.compile(
    r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?P<old>_(?P<file>.*))?"
)
_TIME = ("lastmodifiedsubmission", "zuletztgeandertabgabe")
_GERMAN_MONTHS = (
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
)
_GERMAN_DAYS = "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag"


class _Calendar(parser.parserinfo):
    MONTHS = [(*a, b) for a, b in zip(parser.parserinfo.MONTHS, _GERMAN_MONTHS.split())]
    WEEKDAYS = [(*a, b) for a, b in zip(parser.parserinfo.WEEKDAYS, _GERMAN_DAYS.split())]


class Moodle(Lms):
    title = "Moodle"
    sheets_have_download_ids = ids_are_serial_numbers = numbers_groups_too = True
    id_headings = ("identifier", "id", "idnumber", "idnummer", "username")
    sheets_have_times = True
    takes_uploads = skips_marks_over_the_maximum = True
    template_name = "an assignment's grading worksheet"

    def names_work(self, name: str) -> bool:
        return _FOLDER_NAME.fullmatch(name) is not None

    def read_download(self, items: list[Item], context: Context) -> list[Claim]:
        claims = []
        for item in items:
            if match := _FOLDER_NAME.fullmatch(item.name):
                # To hand feedback back, Moodle takes a folder's second field for the recipient.
                # Before version 4.1 it also needs the last underscore.
                name, ending = match["name"].replace("_", " "), "_" if match["old"] else ""
                folder = f"{name}_{match['id']}_assignsubmission_file{ending}"
                person, files = self.person(match["id"], name), item.renamed(match["file"] or "")
                claims.append(Claim(item.name, person, files, folder=folder))
        return claims

    def recognises_sheet(self, sheet: Sheet) -> bool:
        has = sheet.columns.keys()
        return {"identifier", "grade"} <= has or {"id", "bewertung"} <= has

    def ids(self, sheet: Sheet, row: Row) -> list[str]:
        """The first is written "Participant 7301", in the teacher's language."""
        participant, *aliases = super().ids(sheet, row)
        return [re.sub(r"^\D+(?=\d+$)", "", participant), *aliases]

    def hand_in_times(self, sheet: Sheet, row: Row, key: str) -> tuple[list[HandInTime], list[str]]:
        written = sheet.cell(row, *_TIME).strip("-")
        late = bool({"late", "spat"} & set(words(sheet.cell(row, "status"))))
        if not (written or late):
            return [], []
        time = _read_time(written)
        warning = (
            f"{sheet.path}, line {row.line}: {written!r} is not one clear date and time, so no "
            "late penalty follows from it. Load the worksheet as Moodle wrote it."
        )
        found = HandInTime(participant=key, at=time, late=late, is_groups=bool(sheet.groups(row)))
        return [found], [warning] if written and not time else []

    def grade_column(self, sheet: Sheet, index: int, heading: str) -> Column | None:
        if squash(heading) not in ("grade", "bewertung"):
            return None
        if sheet.columns.keys() & {"scale", "skala"}:
            refusal = "uses a scale. Set the grade type to Point in Moodle"
            return Column(index, heading, refusal=refusal)
        maxima = (sheet.cell(row, "maximumgrade", "bestwertung") for row in sheet.table.rows)
        return Column(index, heading, next(filter(None, maxima), ""))

    def is_locked(self, sheet: Sheet, row: Row) -> bool:
        changeable = sheet.cell(row, "gradecanbechanged", "bewertungkanngeandertwerden")
        return squash(changeable) in ("no", "nein")

    def doubts_of_template(self, sheet: Sheet, graded: list[Mark]) -> list[str]:
        numbers = {mark.origin.lms_id for mark in graded if mark.origin.lms == self.name}
        if numbers and numbers.isdisjoint(person.id for _, person in self.people(sheet)):
            return [
                f"{sheet.path.name} has none of the download's participant numbers. "
                "Check that it is this assignment's worksheet."
            ]
        return []


LMS = Moodle()


def _read_time(text: str) -> datetime | None:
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
