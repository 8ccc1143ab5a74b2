"""What `pull` and `push` need of an LMS, in words that are the same for each."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ... import files
from ..base import Lms


class Refused(Exception):
    """The LMS would not do one thing. The message is its reason, as a clause."""


@dataclass(frozen=True)
class OnlineAssignment:
    id: int
    name: str
    maximum: float
    due: datetime | None
    """The class's. Each `Account` has the student's own."""
    has_groups: bool
    shares_marks: bool = False
    """Whether a mark for one member of a group goes to them all."""
    hidden_until: str = ""
    """If students will not see their marks at once, what the instructor must do first."""


@dataclass(frozen=True)
class File:
    name: str
    size: int
    url: str
    version: str
    """Changes whenever the content does."""


@dataclass(frozen=True)
class Submission:
    at: datetime
    files: tuple[File, ...]
    is_groups: bool = False
    """Whether it belongs to the group that the student is in now."""
    is_draft: bool = False
    upload: int = 0
    """As `Origin.upload`."""

    @property
    def key(self) -> str:
        """By which it is known again, without fetching its files."""
        versions = sorted(f"{each.name} {each.size} {each.version}" for each in self.files)
        return files.digest(str(self.at.timestamp()), str(self.is_draft), *versions)[:16]


@dataclass(frozen=True)
class OnlineGroup:
    id: int
    name: str


@dataclass(frozen=True)
class Account:
    """One student, as the LMS has them for one assignment."""

    id: str
    name: str
    email: str = ""
    other_ids: tuple[str, ...] = ()
    is_assigned: bool = True
    is_enrolled: bool = True
    """A student who has been made inactive can still be given their group's mark."""
    group: OnlineGroup | None = None
    due: datetime | None = None
    is_never_late: bool = False
    """Whether staff have waived their lateness."""
    is_excused: bool = False
    mark: float | None = None
    submissions: list[Submission] = field(default_factory=list)
    """Oldest first."""
    doubt: str = ""
    """Why a person should look at their work before its mark is final."""


@dataclass(frozen=True)
class Cell:
    """What the LMS holds of one student's mark at this moment."""

    mark: float | None
    attempt: int
    reference: str = ""
    """That of the latest feedback of ours that it has."""
    is_excused: bool = False
    is_outdated: bool = False
    """Whether the LMS shows the mark as given for an earlier attempt."""
    refusal: str = ""
    """Why it cannot be written, as a clause."""
    deducted: float = 0
    """What the LMS's own late policy takes off `mark`."""
    would_deduct: bool = False
    """Whether that policy applies to this work."""
    unseen: str = ""
    """If the LMS hides its comments from us, a stamp that changes whenever they may have."""


@dataclass(frozen=True)
class Feedback:
    page: Path
    file_name: str
    """The page's name in the LMS. It ends in the reference."""
    note: str
    """A sentence or two of plain text, with the mark on the LMS's scale."""
    reference: str

    @property
    def note_with_file(self) -> str:
        return (
            f"{self.note} For your feedback, download the attached file and open it in a browser."
        )


def reference_in(file_name: str) -> str:
    """Return the reference of a feedback page of ours, or "" for any other file.

    An LMS adds a number to a name that it already has.
    """
    found = re.search(r"-feedback-([0-9a-f]{10})(-\d+)?\.html$", file_name)
    return found[1] if found else ""


class Site(ABC):
    """One course in one LMS. An assignment is given only to the site that listed it."""

    lms: Lms

    @abstractmethod
    def assignments(self) -> list[OnlineAssignment]: ...

    @abstractmethod
    def accounts(self, assignment: OnlineAssignment) -> list[Account]: ...

    @abstractmethod
    def fetch(self, file: File) -> bytes:
        """Return its content, or raise `Refused`."""

    @abstractmethod
    def why_no_marks(self, assignment: OnlineAssignment) -> str:
        """If it cannot take marks from us, return why, in a clause that follows its name."""

    @abstractmethod
    def read(self, assignment: OnlineAssignment, account: str) -> Cell:
        """Return the student's cell, or raise `Refused`."""

    @abstractmethod
    def write(
        self, assignment: OnlineAssignment, account: str, mark: float | None, feedback: Feedback
    ) -> None:
        """Write into the cell that was just read. With no `mark`, the one that it has stays.

        This may raise `Refused`, or `web.Unsure` if nobody can tell whether it was written.
        """
