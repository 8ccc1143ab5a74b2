"""Canvas. Its download names each file `lastfirst_[LATE_]<user id>_<upload id>_<file>`."""

import re

from .base import Lms
from .shared.columns import Column, parse_number
from .shared.items import Claim, Context, Item, first_match
from .shared.matching import Person
from .shared.sheet import Sheet
from .shared.students import squash
from .shared.tables import Row

_FILE_NAME = (
    r"(?P<name>{name})(?P<late>_LATE|_late)?_(?P<id>{id})_"
    r"(?:(?P<upload>{file_id})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_FILE_NAMES = [
    re.compile(
        r"(?P<name>)(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5})_"
        r"(?:(?P<upload>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
    ),
    # The first two numbers are the ids, and any after them are the student's choice of file name.
    # But a short number before two long ones ends a group's name, such as `team_1`.
    re.compile(
        _FILE_NAME.format(name=r"(?:(?!_\d)[^.])*_\d\d?", id=r"[1-9]\d{2,}", file_id=r"\d{3,}")
    ),
    re.compile(_FILE_NAME.format(name=r"[^.]*?", id=r"[1-9]\d*", file_id=r"\d+")),
]
_GRADE_HEADING = re.compile(r"(.*?) ?\(\d+\)")


class Canvas(Lms):
    title = "Canvas"
    sheets_have_download_ids = ids_last = ids_are_serial_numbers = True
    id_headings = ("id", "sisuserid", "sisloginid", "integrationid")
    takes_uploads = shares_group_marks = True

    def names_work(self, name: str) -> bool:
        return first_match(_FILE_NAMES, name) is not None

    def read_download(self, items: list[Item], context: Context) -> list[Claim]:
        return [
            Claim(
                item.name,
                self.person(match["id"], match["name"]),
                item.renamed(match["file"] or match["typed"]),
                late=bool(match["late"]),
                upload=int(match["upload"] or 0),
            )
            for item in items
            if (match := first_match(_FILE_NAMES, item.name))
        ]

    def why_unmatched(self, person: Person) -> str:
        if person.id.startswith("anon_"):
            return "is anonymous, so no roster can match it. Download it with names shown."
        return ""

    def recognises_sheet(self, sheet: Sheet) -> bool:
        has = sheet.columns.keys()
        return "id" in has and (
            bool(has & {"sisuserid", "sisloginid"})
            or {"student", "section"} <= has
            or ("section" in has and sheet.has_heading_ending(r"\(\d+\)"))
        )

    def is_student(self, sheet: Sheet, row: Row) -> bool:
        """Canvas adds a row on posting, a row of points, and a test student."""
        name = squash(sheet.name(row, self.id_columns(sheet)))
        if not sheet.cell(row, "id"):
            return name not in ("", "pointspossible")
        return name not in ("studenttest", "teststudent")

    def grade_column(self, sheet: Sheet, index: int, heading: str) -> Column | None:
        rows = (row for row in sheet.table.rows if "pointspossible" in map(squash, row.cells))
        points = next((row[index] for row in rows), "")
        match = _GRADE_HEADING.fullmatch(heading)
        # A column that the teacher added has points but no id. Canvas offers to create it.
        if squash(points) == "readonly" or not (match or parse_number(points) is not None):
            return None
        return Column(index, match[1] if match else heading, points)


LMS = Canvas()
