"""Reads downloads and class lists that come from no LMS.

Each file or folder is named after its student, and the class list has a column of ids.
"""

import re
from pathlib import PurePosixPath

from .base import Lms
from .registry import every_lms
from .shared.items import Claim, Context, Item, list_items
from .shared.sheet import Sheet
from .shared.students import squash, words
from .shared.tables import Row
from .shared.timestamp import parse_timestamp

# This matches the names of files that students hand in, even those we cannot read. Group 1 is the
# name without extensions. A browser may add .txt or .json to a notebook's name.
_WORK_FILE = re.compile(
    r"(.+?)(?:\.(?:ipynb|py)(?:\.txt|\.json)?|\.zip|\.pdf|\.html?|\.docx?|\.odt|\.rar|\.7z"
    r"|\.tar|\.tgz|\.tar\.gz)+",
    re.IGNORECASE,
)
NOT_STUDENTS = {"readme", "index", "notes", "instructions", "data", "datasets"}
"""A file or folder with one of these names is no student's, unless the roster says so."""
CLASS_WORDS = {"submissions", "submitted", "class", "students", "download", "downloads", "export"}
"""These words suggest that a folder or zip holds the work of a whole class."""
TIMESTAMP = "timestamp.txt"


class Plain(Lms):
    title = "a plain list"
    id_headings = (
        *("id", "studentid", "studentnumber", "studentno", "idnumber", "sid", "identifier"),
        *("username", "userid", "login"),
    )

    @property
    def name(self) -> str:
        return ""

    def read_download(self, items: list[Item], context: Context) -> list[Claim]:
        """Give each item to the student that it is named after.

        A student's folder may be laid out as nbgrader's are, with a folder for each assignment.
        """
        return [claim for item in items if (claim := self._claim(item, context))]

    def _claim(self, item: Item, context: Context) -> Claim | None:
        """Return the item as its student's work, or None if it holds only other assignments."""
        person = self.person(owner(item))
        if not item.is_folder:
            return Claim(item.name, person, item.files)
        files = {entry.path.parts: entry for entry in item.renamed("")}
        folders = {path[0] for path in files if len(path) > 1}
        others = (
            folders if context.assignment in folders else folders & {*context.config.assignments}
        )
        others -= {context.assignment}
        stamps = [files.pop(at, None) for at in [(context.assignment, TIMESTAMP), (TIMESTAMP,)]]
        stamp = next(filter(None, stamps), None)
        time = parse_timestamp(context.text(stamp), [context.config.timezone]) if stamp else None
        kept = tuple(entry for path, entry in files.items() if path[0] not in others)
        return Claim(item.name, person, kept, time) if kept or not others else None

    def recognises_sheet(self, sheet: Sheet) -> bool:
        return True

    def id_columns(self, sheet: Sheet) -> list[str]:
        """A column headed "student" holds names if there is an id column, and otherwise ids."""
        return super().id_columns(sheet) or (["student"] if "student" in sheet.columns else [])

    def ids(self, sheet: Sheet, row: Row) -> list[str]:
        ids = super().ids(sheet, row)
        # A course-wide export with these headings leaves the number empty for some students.
        is_optional = {"idnumber", "emailaddress"} <= sheet.columns.keys()
        return sheet.any_of(ids, row) if is_optional else ids


LMS = Plain()


def owner(item: Item) -> str:
    """Return the id or name of the student that an item is named after, without extensions."""
    if item.is_folder:
        return item.name
    work = _WORK_FILE.fullmatch(item.name)
    return work[1] if work else PurePosixPath(item.name).stem


def is_stray(item: Item, context: Context) -> bool:
    """Return whether an item is no student's work, such as a README among the submissions."""
    name = owner(item)
    if context.directory.knows(name) or _is_named_by_an_lms(item.name):
        return False
    if name.casefold() in NOT_STUDENTS:
        return True
    if item.is_folder:
        return False
    is_work = _WORK_FILE.fullmatch(item.name) or any(entry.holds_work() for entry in item.files)
    return not is_work or name.casefold() in CLASS_WORDS


def holds_a_class(folder: Item, context: Context) -> bool:
    """Return whether a folder that lies among the students' work holds a whole download itself."""
    if context.directory.knows(folder.name):
        return False
    inside = {entry.path.parts[1] for entry in folder.files}
    return folder.name.casefold() in CLASS_WORDS or sum(map(_is_named_by_an_lms, inside)) > 2


def encloses_the_class(folder: Item, context: Context) -> bool:
    """Return whether a lone folder wraps the class's download, rather than being one student's."""
    if context.directory.knows(folder.name) or _is_named_by_an_lms(folder.name):
        return False
    assignment = squash(context.assignment)
    paths = [entry.path for entry in folder.renamed("")]
    if (
        context.directory.students
        or CLASS_WORDS & set(words(folder.name))
        or squash(folder.name) == assignment
        or any(_is_from_an_lms(part) for entry in folder.files for part in entry.path.parts)
    ):
        return True
    own = [path for path in paths if str(path.parent) in (".", context.assignment)]
    if any(path.name == TIMESTAMP or squash(path.stem) == assignment for path in own):
        return False
    return _holds_several(folder, context)


def _holds_several(folder: Item, context: Context) -> bool:
    """Return whether a folder seems to hold the work of more than one student."""
    items = [item for item in list_items(folder.renamed("")) if not is_stray(item, context)]
    if len(items) == 1 and items[0].is_folder:
        return _holds_several(items[0], context)
    work = [
        item for item in items if any(_WORK_FILE.fullmatch(file.path.name) for file in item.files)
    ]
    notebooks = [item for item in work if item.name.lower().endswith(".ipynb")]
    if any(squash(owner(item)) == squash(context.assignment) for item in notebooks):
        return False
    # One notebook with a script or a PDF beside it is likelier one student's than two.
    folders_and_notebooks = [item for item in work if item.is_folder] + notebooks
    scripts_and_zips = [item for item in work if item.name.lower().endswith((".py", ".zip"))]
    return len(folders_and_notebooks or scripts_and_zips) > 1


def _is_named_by_an_lms(name: str) -> bool:
    return any(lms.names_work(name) for lms in every_lms())


def _is_from_an_lms(name: str) -> bool:
    """Return whether some LMS gives this name to a student's work, an index or a download."""
    is_own = any(name == lms.index_file or lms.names_a_download(name) for lms in every_lms())
    return is_own or _is_named_by_an_lms(name)
