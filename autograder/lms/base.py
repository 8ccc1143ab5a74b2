"""What we need to know of a learning management system.

Every method has a default, which says that the LMS does not have that feature. To read its
downloads, write `names_work` and `read_download`. To read its class lists, set `id_headings` and
write `recognises_sheet`. To write its uploads too, set `takes_uploads` and write `grade_column`.
"""

from ..records import Mark, Origin
from .shared.columns import Column
from .shared.items import Claim, Context, Item
from .shared.matching import Person
from .shared.sheet import Sheet, is_footer
from .shared.students import HandInTime
from .shared.tables import Row


class Lms:
    title: str
    """Its name in messages."""

    @property
    def name(self) -> str:
        """The name of its file. It is stored with each attempt, and is its `export --format`."""
        return type(self).__module__.rpartition(".")[2]

    # Its ids for students

    sheets_have_download_ids = False
    """Whether the first id in its sheets is the very one in its downloads' names."""
    ids_last = False
    """Whether a student keeps that id from one assignment to the next."""
    ids_are_serial_numbers = False
    """Whether another list may, by chance, use the same id for somebody else."""
    numbers_groups_too = False
    """Whether a group's work is named like a student's, with a number that a student may have."""

    @property
    def account_tag(self) -> str:
        """How the roster labels a student's lasting id in this LMS, as in `canvas:4101`."""
        return self.name if self.ids_last else f"{self.name}-user"

    def person(self, key: str, name: str = "", other_ids: tuple[str, ...] = ()) -> Person:
        """Somebody whom a download or a sheet of this LMS names by the id `key`."""
        return Person(
            self.name or None, key, name, other_ids, self.ids_last, self.numbers_groups_too
        )

    # Its downloads

    extra_files: tuple[str, ...] = ()
    """What it adds to a download that is nobody's work."""
    index_file = ""
    """If its names do not say whose the work is, the file in a download that does."""
    folder_is_an_attempt = False
    """Whether each attempt has a `Claim.folder` of its own, which tells them apart."""

    def names_work(self, name: str) -> bool:
        """Whether this is how it names a student's file or folder in a download."""
        return False

    def names_a_download(self, name: str) -> bool:
        """Whether this is how it names the folder that holds the `index_file`."""
        return False

    def read_download(self, items: list[Item], context: Context) -> list[Claim]:
        """Whose each item is. Unless it has an `index_file`, it gets those that it `names_work`."""
        return []

    def why_unread(self, item: Item) -> str:
        """If it has an `index_file` and could not place this item, a clause that says why."""
        return ""

    def why_unmatched(self, person: Person) -> str:
        """If no roster could ever match this person, a clause that says why."""
        return ""

    def doubt_of(self, origin: Origin) -> str:
        """If work from here may not be the whole group's, a sentence that says why."""
        return ""

    # Its sheets: class lists, and exports of marks

    id_headings: tuple[str, ...] = ()
    """The columns that hold ids, in lower case with letters and digits only. The first that a
    sheet has gives the id, and the rest give aliases."""
    sheets_have_times = False
    """Whether it is the sheets, and not the downloads, that say when work was handed in."""
    writes_remarks_as_groups = False
    """Whether its column of groups has a remark for a student who is in none."""

    def recognises_sheet(self, sheet: Sheet) -> bool:
        """Whether a table is this LMS's gradebook or class list."""
        return False

    def id_columns(self, sheet: Sheet) -> list[str]:
        """Those of `id_headings` that the table has, the best first."""
        return [heading for heading in self.id_headings if heading in sheet.columns]

    def ids(self, sheet: Sheet, row: Row) -> list[str]:
        """The row's id, which may be empty, and then its aliases."""
        return [sheet.id_in(row, heading) for heading in self.id_columns(sheet)]

    def is_student(self, sheet: Sheet, row: Row) -> bool:
        """False for the rows that it adds to every export, such as one of maximum points."""
        return True

    def groups(self, sheet: Sheet, row: Row) -> dict[str, str]:
        """As `Student.groups`."""
        return sheet.groups(row)

    def hand_in_times(self, sheet: Sheet, row: Row, key: str) -> tuple[list[HandInTime], list[str]]:
        """If its `sheets_have_times`: what the row says of a hand-in, and warnings."""
        return [], []

    def people(self, sheet: Sheet) -> list[tuple[Row, Person]]:
        """The rows that are students. A person's `id` is empty if the row has none."""
        found = []
        for row in sheet.table.rows:
            name, (key, *aliases) = sheet.name(row, self.id_columns(sheet)), self.ids(sheet, row)
            if self.is_student(sheet, row) and not is_footer(key, name):
                others = tuple(filter(None, [*aliases, sheet.email(row)]))
                found.append((row, self.person(key, name, others)))
        return found

    # Its uploads, which are its own export with the marks filled in

    takes_uploads = False
    has_a_template_for_each_assignment = False
    template_name = "the gradebook"
    """What the instructor must export, to have a column for the marks."""
    skips_marks_over_the_maximum = False
    shares_group_marks = False
    """Whether it may give one member's mark to the whole group."""
    advice_on_reuse = ""
    """If an export goes out of date once marks are uploaded, a sentence that says what to do."""

    def grade_column(self, sheet: Sheet, index: int, heading: str) -> Column | None:
        """The column under this heading, if it holds an assignment's marks."""
        return None

    def is_locked(self, sheet: Sheet, row: Row) -> bool:
        """Whether the LMS would refuse a new mark in this row."""
        return False

    def doubts_of_template(self, sheet: Sheet, graded: list[Mark]) -> list[str]:
        """Warnings, if the template seems not to be the one for these marks."""
        return []
