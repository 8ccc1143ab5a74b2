"""A student, the ids that a student may have, and how names are compared."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from ...records import Record

MAX_ID_BYTES = 100
UNSAFE = frozenset("/\\*?[]<>\"'&,:|{}")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


class HandInTime(Record):
    """When an LMS's sheet said that work came in. A participant's number is for one assignment."""

    participant: str
    at: datetime | None
    """By the course's clocks."""
    late: bool
    is_groups: bool = False
    due: datetime | None = None
    """The student's own due time, if the sheet has one."""
    has_unclear_due: bool = False
    is_draft: bool = False
    loaded_at: datetime | None = None
    """When a sheet last gave it. Formats 1 and 2 did not record that."""


class Student(Record):
    """One person on the roster."""

    id: str
    name: str = ""
    email: str = ""
    aliases: list[str] = []
    """Other ids. One that an LMS puts in file names is tagged with it, as in `canvas:4101`."""
    groups: dict[str, str] = {}
    """By the squashed name of an assignment, or by "" for all the others."""
    group_ids: dict[str, str] = {}
    """Their ids, likewise. A group that is not here has the id that its name gives."""
    group_may_be_a_remark: bool = False
    """Whether the group under "" is from a sheet that has remarks, too, in that column."""
    times: list[HandInTime] = []
    has_left: bool = False

    def ids_in(self, lms: str | None) -> set[str]:
        tag = f"{lms}:"
        return {fold(alias.removeprefix(tag)) for alias in self.aliases if alias.startswith(tag)}


@dataclass(frozen=True)
class Group:
    id: str
    """Stands for a student's id wherever the group's work is kept. It outlasts the name."""
    name: str
    members: list[str]
    may_be_a_remark: bool = False


def groups_of(roster: Iterable[Student], assignment: str) -> list[Group]:
    groups: dict[str, Group] = {}
    for student in roster:
        column = squash(assignment) if squash(assignment) in student.groups else ""
        if name := student.groups.get(column):
            first_id = id_for_group(name)
            ids = student.group_ids
            key = ids.get(squash(assignment)) or ids.get(column, first_id)
            group = Group(key, name, [], student.group_may_be_a_remark and not column)
            groups.setdefault(first_id, group).members.append(student.id)
    return list(groups.values())


def id_for_group(name: str) -> str:
    return safe_id(f"group-{fold(name).replace(' ', '-')}")


def safe_id(text: str) -> str:
    """An id fit for a folder name, a glob, HTML and unquoted CSV. A valid id is unchanged."""
    text = unicodedata.normalize("NFC", text).strip()
    text = "".join("_" if c in UNSAFE or not c.isprintable() else c for c in text)
    if WINDOWS_DEVICE.fullmatch(text.rstrip(". ")):
        text = f"_{text}"
    text = text.encode()[:MAX_ID_BYTES].decode(errors="ignore").rstrip(". ")
    return re.sub(r"^[.=]", "_", text) or "_"  # = starts a formula in nbgrader's own CSV


def fold(key: str) -> str:
    """Ids that differ only in case are one id, as they are one folder on macOS and Windows."""
    return unicodedata.normalize("NFC", key).casefold()


def words(text: str) -> list[str]:
    """The words and numbers of a text, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"\d+|[^\W\d_]+", re.sub("[\u0300-\u036f]", "", letters))


def squash(text: str) -> str:
    return "".join(words(text))


def spellings(name: str) -> set[str]:
    """A name squashed from each word on, so that "Ada Testwell" meets Canvas's `testwellada`."""
    parts = words(name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}
