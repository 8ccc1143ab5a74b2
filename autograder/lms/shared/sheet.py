"""Who is on each row of a plain class list or an LMS's gradebook export."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ...errors import UserError
from ...records import Lms
from .matching import Person
from .students import squash
from .tables import Row, Table, read_table

# Headings, squashed. Of several id columns, the earliest here is the id and the rest are aliases.
PLAIN_IDS = (
    *("id", "studentid", "studentnumber", "studentno", "idnumber", "sid", "identifier"),
    *("username", "userid", "login"),
)
IDS: dict[Lms | None, tuple[str, ...]] = {
    "canvas": ("id", "sisuserid", "sisloginid", "integrationid"),
    "moodle": ("identifier", "id", "idnumber", "idnummer", "username"),
    "blackboard": ("username", "studentid"),
    "brightspace": ("orgdefinedid", "username"),
    "gradescope": ("sid",),
    None: PLAIN_IDS,
}
NAMES = ("name", "fullname", "studentname", "vollstandigername", "student")
FIRST_NAMES = ("firstname", "givenname", "forename", "first")
LAST_NAMES = ("lastname", "surname", "familyname", "last")
EMAILS = ("email", "emailaddress", "emailadresse", "studentemail", "mail")
GROUP = re.compile(r"(?:project)?(?:group|team|gruppe)(?:name|number|no|id)?")
OWN_GROUP = re.compile(r"group\W+(?!(?:name|number|no|id)\b)(\w+)", re.IGNORECASE)
NO_GROUP = ("", "na", "none", "defaultgroup", "standardgruppe", "notamemberofanygroup")
FOOTERS = ("", "total", "totals", "average", "mean")  # a rule such as ---- squashes to ""
ID_HEADINGS = {heading for headings in IDS.values() for heading in headings} | {"student"}
HEADINGS = {*ID_HEADINGS, *NAMES, *FIRST_NAMES, *LAST_NAMES, *EMAILS}


@dataclass(frozen=True)
class Sheet:
    path: Path
    table: Table
    lms: Lms | None
    columns: dict[str, int]
    """By squashed heading."""

    def cell(self, row: Row, *headings: str) -> str:
        """The first cell under these headings that is not empty."""
        cells = (row[self.columns[heading]] for heading in headings if heading in self.columns)
        return next(filter(None, cells), "")

    def people(self) -> list[tuple[Row, Person]]:
        """The rows that are students. A person's `id` is empty if the row has none."""
        found = []
        for row in self.table.rows:
            name = self._name(row)
            if self.lms == "canvas" and _is_canvas_extra(name, self.cell(row, "id")):
                continue
            ids = self._ids(row)
            if ids[0] and not name and squash(ids[0]) in FOOTERS:
                continue
            others = tuple(filter(None, [*ids[1:], self.email(row)]))
            found.append((row, Person(self.lms, ids[0], name, others)))
        return found

    def email(self, row: Row) -> str:
        return self.cell(row, *EMAILS)

    def groups(self, row: Row) -> dict[str, str]:
        """As `Student.groups`. A column `group project2` is for that assignment alone."""
        groups: dict[str, str] = {}
        for heading, index in sorted(
            self.columns.items(), key=lambda item: item[0] not in ("group", "groupname")
        ):
            own = OWN_GROUP.fullmatch(self.table.header[index])
            if own or GROUP.fullmatch(heading):
                name = re.sub(r"^(\d+)[.,]0+$", r"\1", unicodedata.normalize("NFKC", row[index]))
                name = "" if squash(name) in NO_GROUP else name
                groups.setdefault(squash(own[1]) if own else "", name)
        return groups

    def _name(self, row: Row) -> str:
        first, last = self.cell(row, *FIRST_NAMES), self.cell(row, *LAST_NAMES)
        if first and last:
            return f"{first} {last}"
        whole = self.cell(row, *(NAMES if _id_headings(self) != ["student"] else NAMES[:-1]))
        return " ".join(filter(None, [first, whole, last]))

    def _ids(self, row: Row) -> list[str]:
        ids = [self.cell(row, heading) for heading in _id_headings(self)]
        # Two ways to stop a spreadsheet from dropping leading zeros, and an id saved as a float.
        ids = [re.sub(r'^="(.*)"$|^\'(\d+)$|^(\d+)\.0$', r"\1\2\3", key) for key in ids]
        if self.lms == "moodle":  # "Participant 7301", in the teacher's language
            ids[0] = re.sub(r"^\D+(?=\d+$)", "", ids[0])
        if self.lms == "brightspace":
            ids = [key.removeprefix("#") for key in ids]
        if self.lms in ("brightspace", "gradescope") or self._is_moodle_grade_export():
            return list(filter(None, [*ids, self.email(row)])) or [""]  # each id is optional there
        return ids

    def _is_moodle_grade_export(self) -> bool:
        return self.lms is None and {"idnumber", "emailaddress"} <= self.columns.keys()


def read_sheet(path: Path, expected: Lms | None = None, encoding: str | None = None) -> Sheet:
    """Read a table of students. With `expected`, it must be that LMS's export."""
    table = read_table(path, _rate, encoding)
    headings = [squash(heading) for heading in table.header]
    lms = _recognise(table.header)
    if expected and lms not in (None, expected):
        raise UserError(f"{path} is from {str(lms).title()}, not from {expected.title()}.")
    columns = {heading: headings.index(heading) for heading in headings}
    sheet = Sheet(path, table, expected or lms, columns)
    ids = _id_headings(sheet)
    if not ids:
        wanted = f"{expected.title()}'s id column" if expected else "a column headed id"
        first_row = ", ".join(filter(None, table.header))[:120]
        raise UserError(f"{path} does not have {wanted}. Its headings are: {first_row}.")
    if headings.count(ids[0]) > 1:
        raise UserError(f"{path} has two columns headed {table.header[columns[ids[0]]]}.")
    return sheet


def _id_headings(sheet: Sheet) -> list[str]:
    found = [heading for heading in IDS[sheet.lms] if heading in sheet.columns]
    return found or (["student"] if sheet.lms is None and "student" in sheet.columns else [])


def _rate(cells: list[str]) -> int:
    headings = {squash(cell) for cell in cells}
    return len(headings & HEADINGS) if headings & ID_HEADINGS else 0


def _recognise(header: list[str]) -> Lms | None:
    has = {squash(heading) for heading in header}

    def a_heading_ends(pattern: str) -> bool:
        return any(re.search(pattern + "$", heading) for heading in header)

    if "orgdefinedid" in has or {"username", "endoflineindicator"} <= has:
        return "brightspace"
    if "id" in has and (
        has & {"sisuserid", "sisloginid"}
        or {"student", "section"} <= has
        or ("section" in has and a_heading_ends(r"\(\d+\)"))
    ):
        return "canvas"
    if {"identifier", "grade"} <= has or {"id", "bewertung"} <= has:
        return "moodle"
    if "username" in has and (has & {"lastaccess", "availability"} or a_heading_ends(r"\|\d+")):
        return "blackboard"
    return "gradescope" if {"sid", "email"} <= has else None


def _is_canvas_extra(name: str, canvas_id: str) -> bool:
    """The posting row, the points row and the test student."""
    if not canvas_id:
        return squash(name) in ("", "pointspossible")
    return squash(name) in ("studenttest", "teststudent")
