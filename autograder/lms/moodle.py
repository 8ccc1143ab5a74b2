"""Moodle. Its download names each folder `<name>_<participant number>_assignsubmission_file`.

It numbers the same person afresh for each assignment. Its sheets may be in English or German.
"""

import html
import re
from datetime import datetime

from dateutil import parser

from ..records import Mark, Origin
from .base import Lms
from .shared.columns import Column
from .shared.items import Claim, Context, Item
from .shared.matching import Person
from .shared.sheet import Sheet
from .shared.students import HandInTime, squash, words
from .shared.tables import Row

_FOLDER_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?P<old>_(?P<file>.*))?"
)
_DEFAULT_GROUP = "0"
"""The id of the one that has all students with no group. Its folder has no number."""
SHARED_BY_THE_UNGROUPED = (
    "Moodle gives one submission to all the students who have no group, so this work may be "
    "only one student's."
)
_ESCAPE = re.compile(r"(?:amp|lt|gt|quot|#0?39);")
"""Moodle writes a group's name as HTML, and then takes each & out: `R&D` becomes `Ramp;D`."""
_TIME = ("lastmodifiedsubmission", "zuletztgeandertabgabe")
_DUE = ("duedate", "falligkeitsdatum", "abgabetermin")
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
    sheets_have_times = writes_remarks_as_groups = True
    takes_uploads = skips_marks_over_the_maximum = True
    has_a_template_for_each_assignment = True
    template_name = "an assignment's grading worksheet"
    advice_on_reuse = (
        "Moodle skips each row that was graded after its worksheet was downloaded. If you have "
        "uploaded marks since then, download the worksheet again and use that."
    )

    def names_work(self, name: str) -> bool:
        return _FOLDER_NAME.fullmatch(name) is not None

    def read_download(self, items: list[Item], context: Context) -> list[Claim]:
        claims = []
        for item in items:
            if match := _FOLDER_NAME.fullmatch(item.name):
                # To hand feedback back, Moodle takes a folder's second field for the recipient.
                # Before version 4.1 it also needs the last underscore.
                name, ending = match["name"].replace("_", " "), "_" if match["old"] else ""
                prefix = "_".join(filter(None, [name, match["id"]]))
                name = _ESCAPE.sub(lambda found: html.unescape(f"&{found[0]}"), name)
                person = self.person(match["id"] or _DEFAULT_GROUP, name)
                folder = f"{prefix}_assignsubmission_file{ending}"
                claims.append(
                    Claim(item.name, person, item.renamed(match["file"] or ""), folder=folder)
                )
        return claims

    def why_unmatched(self, person: Person) -> str:
        if person.id != _DEFAULT_GROUP:
            return ""
        return (
            "is what Moodle holds for all the students who have no group. Set groups=True, and "
            "load this assignment's worksheet as the roster."
        )

    def doubt_of(self, origin: Origin) -> str:
        return SHARED_BY_THE_UNGROUPED if origin.lms_id == _DEFAULT_GROUP else ""

    def recognises_sheet(self, sheet: Sheet) -> bool:
        has = sheet.columns.keys()
        return {"identifier", "grade"} <= has or {"id", "bewertung"} <= has

    def ids(self, sheet: Sheet, row: Row) -> list[str]:
        """The first is written "Participant 7301", in the teacher's language."""
        participant, *aliases = super().ids(sheet, row)
        return [re.sub(r"^\D+(?=\d+$)", "", participant), *aliases]

    def groups(self, sheet: Sheet, row: Row) -> dict[str, str]:
        return {key: html.unescape(name) for key, name in sheet.groups(row, ("",)).items()}

    def hand_in_times(self, sheet: Sheet, row: Row, key: str) -> tuple[list[HandInTime], list[str]]:
        status, written = sheet.cell(row, "status"), sheet.cell(row, *_TIME).strip("-")
        late = bool({"late", "spat"} & set(words(status)))
        is_draft = words(status)[:1] in (["draft"], ["entwurf"])
        # The only date in a status is that of an extension, which comes before any override.
        said = (part.partition(": ")[2].strip(" -") for part in status.split(" - "))
        extensions = (each for each in said if re.search(r"\b\d{4}\b|\d:\d\d", each))
        written_due = next(extensions, "") or sheet.cell(row, *_DUE).strip("-")
        if not (written or late or is_draft):
            return [], []
        time, due = _read_time(written), _read_time(written_due)
        warnings = [
            f"{sheet.path}, line {row.line}: {text!r} is not one clear date and time, so the "
            "late penalty cannot be worked out. Load the worksheet as Moodle wrote it."
            for text, read in [(written, time), (written_due, due)]
            if text and not read
        ]
        found = HandInTime(
            participant=key,
            at=time,
            late=late,
            is_groups=bool(self.groups(sheet, row)),
            due=due,
            has_unclear_due=bool(written_due and not due),
            is_draft=is_draft,
        )
        return [found], warnings[:1]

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
        numbers -= {""}  # which is all that work has if it was pulled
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
