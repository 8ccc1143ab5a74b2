"""Who is on each row of a plain class list or an LMS's gradebook export."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from .students import squash
from .tables import Row, Table

# Headings, squashed: in lower case, with letters and digits only.
NAMES = ("name", "fullname", "studentname", "vollstandigername", "student")
FIRST_NAMES = ("firstname", "givenname", "forename", "first")
LAST_NAMES = ("lastname", "surname", "familyname", "last")
EMAILS = ("email", "emailaddress", "emailadresse", "studentemail", "mail")
GROUP = re.compile(r"(?:project)?(?:group|team|gruppe)(?:name|number|no|id)?")
OWN_GROUP = re.compile(r"group\W+(?!(?:name|number|no|id)\b)(\w+)", re.IGNORECASE)
NO_GROUP = ("", "na", "none", "defaultgroup", "standardgruppe", "notamemberofanygroup")
FOOTERS = ("", "total", "totals", "average", "mean")  # a rule such as ---- squashes to ""
PERSONAL_HEADINGS = {*NAMES, *FIRST_NAMES, *LAST_NAMES, *EMAILS}


@dataclass(frozen=True)
class Sheet:
    """A table that has a student on each row."""

    path: Path
    table: Table
    columns: dict[str, int]
    """The position of each column, by its squashed heading."""

    def cell(self, row: Row, *headings: str) -> str:
        """The first cell under these headings that is not empty."""
        cells = (row[self.columns[heading]] for heading in headings if heading in self.columns)
        return next(filter(None, cells), "")

    def has_heading_ending(self, pattern: str) -> bool:
        return any(re.search(f"{pattern}$", heading) for heading in self.table.header)

    def id_in(self, row: Row, heading: str) -> str:
        """An id, without what stops a spreadsheet from dropping zeros, or a float's `.0`."""
        return re.sub(r'^="(.*)"$|^\'(\d+)$|^(\d+)\.0$', r"\1\2\3", self.cell(row, heading))

    def any_of(self, ids: list[str], row: Row) -> list[str]:
        """Where each id is optional: those that the row has, and then its email."""
        return list(filter(None, [*ids, self.email(row)])) or [""]

    def email(self, row: Row) -> str:
        return self.cell(row, *EMAILS)

    def groups(self, row: Row, blanks: tuple[str, ...] = NO_GROUP) -> dict[str, str]:
        """As `Student.groups`. A column `group project2` is for that assignment alone."""
        groups: dict[str, str] = {}
        for heading, index in sorted(
            self.columns.items(), key=lambda item: item[0] not in ("group", "groupname")
        ):
            own = OWN_GROUP.fullmatch(self.table.header[index])
            if own or GROUP.fullmatch(heading):
                name = re.sub(r"^(\d+)[.,]0+$", r"\1", unicodedata.normalize("NFKC", row[index]))
                name = "" if squash(name) in blanks else name
                groups.setdefault(squash(own[1]) if own else "", name)
        return groups

    def name(self, row: Row, id_columns: list[str]) -> str:
        first, last = self.cell(row, *FIRST_NAMES), self.cell(row, *LAST_NAMES)
        if first and last:
            return f"{first} {last}"
        whole = self.cell(row, *(heading for heading in NAMES if heading not in id_columns))
        return " ".join(filter(None, [first, whole, last]))


def is_footer(key: str, name: str) -> bool:
    """Whether a row with this id and name is one that somebody added below the class."""
    return bool(key) and not name and squash(key) in FOOTERS
