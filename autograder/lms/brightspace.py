"""Brightspace. Its download names each attempt `<user id>-<folder id> - <name> - <time>`."""

import re

from .base import Lms
from .shared.columns import Column
from .shared.items import Claim, Context, Item, first_match, parse_time
from .shared.sheet import Sheet
from .shared.tables import Row

_FILE_NAME = r"(?P<folder>(?P<id>\d+)-\d+ ?- (?P<who>.+?) ?- (?P<when>{when}))(?: - (?P<file>.+))?"
_FIELD = r"(?:(?! - ).)*"
_FILE_NAMES = [
    # The date is the first field with a year and then an hour, whatever its language.
    re.compile(_FILE_NAME.format(when=rf"(?:(?!- ).)*\b\d{{4}},? \d{_FIELD}")),
    re.compile(_FILE_NAME.format(when=_FIELD)),
]
_TIME = re.compile(
    r"(?:(?P<month>[a-z]+)\.? (?P<day>\d\d?)|(?P<day_first>\d\d?) (?P<month_last>[a-z]+)\.?),? "
    r"(?P<year>\d{4}),? (?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)\s?(?P<half>[ap]m)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_GRADE_HEADING = re.compile(r"(.*) Points Grade(?: ?<.*?(?:Max ?Points: ?([\d.,]*\d).*)?>)?", re.I)


class Brightspace(Lms):
    title = "Brightspace"
    extra_files = ("index.html",)
    folder_is_an_attempt = True  # even where its date cannot be read
    id_headings = ("orgdefinedid", "username")
    takes_uploads = True

    def names_work(self, name: str) -> bool:
        return first_match(_FILE_NAMES, name) is not None

    def read_download(self, items: list[Item], context: Context) -> list[Claim]:
        return [
            Claim(
                item.name,
                self.person(match["id"], *_name_and_ids(match["who"])),
                item.renamed(match["file"] or ""),
                parse_time(_iso(match["when"]), context.zone),
                folder=match["folder"],
            )
            for item in items
            if (match := first_match(_FILE_NAMES, item.name))
        ]

    def recognises_sheet(self, sheet: Sheet) -> bool:
        has = sheet.columns.keys()
        return "orgdefinedid" in has or {"username", "endoflineindicator"} <= has

    def ids(self, sheet: Sheet, row: Row) -> list[str]:
        ids = [key.removeprefix("#") for key in super().ids(sheet, row)]
        return sheet.any_of(ids, row)

    def grade_column(self, sheet: Sheet, index: int, heading: str) -> Column | None:
        match = _GRADE_HEADING.fullmatch(heading)
        return Column(index, match[1], match[2] or "") if match else None


LMS = Brightspace()


def _name_and_ids(who: str) -> tuple[str, tuple[str, ...]]:
    """Some sites add a username or a student number, as a field or before the name."""
    fields = who.split(" - ")
    name = max(fields, key=lambda field: (" " in field, not any(map(str.isdigit, field))))
    fields.remove(name)
    first, *rest = name.split(" ")
    if len(rest) > 1 and (any(map(str.isdigit, first)) or (first.islower() and rest[0].istitle())):
        fields, name = [*fields, first], " ".join(rest)
    return name, tuple(fields)


def _iso(when: str) -> str:
    """Brightspace's `Mar 4, 2031 105 PM`, which strptime would read as 22:05."""
    match = _TIME.fullmatch(when.lower())
    if not match or (month := (match["month"] or match["month_last"])[:3]) not in _MONTHS:
        return ""
    day, hour = int(match["day"] or match["day_first"]), int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "pm" else 0)
    return f"{match['year']}-{_MONTHS.index(month) + 1:02}-{day:02} {hour:02}:{match['minute']}"
