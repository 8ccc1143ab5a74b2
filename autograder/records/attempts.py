"""What was handed in, and which attempt counts."""

from typing import Literal

from pydantic import AwareDatetime

from ..files import digest
from .base import Record
from .doubts import Doubt

STAFF_COPY = "repair"
"""The kind of an attempt that staff put in `submitted/`, in place of what was handed in."""
GIVEN = "given"
"""The folder that keeps, once for all students, the course's own files that they handed back."""


class Origin(Record):
    """Who handed an attempt in, and when, in the words of the download."""

    name: str = ""
    lms: str | None = None
    """The `name` of its file in `lms/`, or None for a plain folder."""
    lms_id: str = ""
    """The id in the file name, which is not the student's id if the roster maps it."""
    folder: str = ""
    """The folder name under which the LMS hands feedback back."""
    submitted_at: AwareDatetime | None = None
    marked_late: bool = False
    upload: int = 0
    """The file's number, from an LMS that gives no time but numbers files as they arrive."""
    due_at: AwareDatetime | None = None
    """The student's own due time, from a sheet of the LMS."""
    is_draft: bool = False
    """Whether the LMS holds it as not yet submitted."""
    key: str = ""
    """If it was pulled: what it is known by, so that it is fetched only once."""


class Original(Record):
    """A file of an attempt."""

    name: str
    """Its path in what was handed in."""
    file: str = ""
    """Where it is kept, from `Course.store`. Empty when `refusal` says why it was not."""
    sha256: str = ""
    refusal: str = ""

    @property
    def is_given(self) -> bool:
        """Whether it is an exact copy of one of the course's files."""
        return self.file.startswith(f"{GIVEN}/")


class Attempt(Record):
    """What arrived at one time."""

    student: str
    kind: Literal["hand-in", "repair", "earlier"] = "hand-in"
    """The second is how a `STAFF_COPY` is stored. The third is a file that format 1 kept and did
    not grade."""
    received_at: AwareDatetime
    source: str
    """The name of the download."""
    download: str = ""
    """The id of the download that first held it. Formats 1 and 2 gave downloads none."""
    origin: Origin = Origin()
    filed_as: str = ""
    """If it came under a group's name: that name, in the form of an id."""
    files: list[Original]

    @property
    def id(self) -> str:
        """Equal for a hand-in that several downloads hold."""
        origin, own = self.origin, self.received_at.timestamp() if self.is_staff_copy else 0
        time = origin.submitted_at and origin.submitted_at.timestamp()
        facts = (self.kind, own, time, origin.marked_late, origin.upload, origin.lms_id)
        names = sorted(f"{each.name} {each.sha256}" for each in self.files)
        return digest(self.student, *map(str, facts), *names, *filter(None, [origin.key]))[:16]

    @property
    def is_staff_copy(self) -> bool:
        return self.kind == STAFF_COPY

    @property
    def checksums(self) -> frozenset[str]:
        return frozenset(each.sha256 or each.refusal for each in self.files)


class Chosen(Record):
    """The instructor's choice of an attempt, by its id. An empty one goes back to the rules."""

    attempt: str
    at: AwareDatetime


class Delivery(Record):
    """A download was taken in, or withdrawn. The last such entry for a download stands."""

    download: str
    source: str
    """Its name."""
    at: AwareDatetime
    attempts: list[str] = []
    """The ids of this student's attempts in it."""
    is_withdrawn: bool = False

    @property
    def id(self) -> str:
        return digest(self.download, self.at.isoformat())[:12]


class Submitted(Record):
    """The student's folder in `submitted/` as last seen, to notice when others write there."""

    digest: str = ""
    origin: Origin = Origin()
    attempt: str = ""
    """The id that its content has in the log, unless we laid it out."""
    earlier: list[str] = []
    """The digests that it has had before, by which a restored copy is known."""
    has_hidden: bool = False
    """Whether `digest` covers the files whose names start with a dot."""
    writing: list[str] | None = None
    """While we lay it out: the checksums of the files that it had, and of those it will have."""


class Log(Record):
    """All that a student has handed in for an assignment, in the order it was taken in."""

    attempts: list[Attempt] = []
    choices: list[Chosen] = []
    deliveries: list[Delivery] = []
    submitted: Submitted = Submitted()

    @property
    def standing(self) -> list[Attempt]:
        """The attempts that are held by some download that has not been withdrawn."""
        latest = {each.download: each for each in self.deliveries}
        withdrawn = {key for key, each in latest.items() if each.is_withdrawn}
        return [each for each in self.attempts if self.downloads_of(each) - withdrawn]

    def downloads_of(self, attempt: Attempt) -> set[str]:
        """The ids of those that held it. One with no id goes by its name."""
        again = {each.download for each in self.deliveries if attempt.id in each.attempts}
        return again | {attempt.download or attempt.source}

    @property
    def entry_ids(self) -> list[str]:
        withdrawals = {each.download for each in self.deliveries if each.is_withdrawn}
        deliveries = (each.id for each in self.deliveries if each.download in withdrawals)
        choices = (digest(each.at.isoformat())[:12] for each in self.choices)
        return [*(each.id for each in self.attempts), *choices, *deliveries]


class Receipt(Record):
    """The attempt that counts for a student."""

    student: str
    origin: Origin = Origin()
    attempt: str = ""
    files: list[Original] = []
    refusal: str = ""
    """Why the student's files cannot be read."""
    fault: str = ""
    """What has happened to our copy of them."""
    notes: list[str] = []
    """On how it was chosen."""
    doubts: list[Doubt] = []
    stored_by: int | None = None
    """1 or 2, if the work was taken in by a version with that format."""
    members: dict[str, Origin] = {}
    """If `student` is a group's id: its students, and how the LMS knows each."""
    basis: str = ""
    """A digest of all that this was worked out from."""

    @property
    def students(self) -> list[str]:
        return list(self.members) or [self.student]
