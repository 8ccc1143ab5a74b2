"""What is known of a student's work: as received, as graded, and as finally marked.

A `Log` is never rewritten, only added to. `Receipt`, `Result` and `Mark` are worked out from it.
"""

from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from .checks.declarations import Diagnosis
from .checks.verdict import Repair, Slip
from .files import digest

Status = Literal["graded", "unreadable", "missing", "error"]
STAFF_COPY = "repair"
"""The kind of an attempt that staff put in `submitted/`, in place of what was handed in."""
Waits = Literal["", "unmarked", "changed", "out_of_range", "disputed"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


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


class Original(Record):
    """A file of an attempt."""

    name: str
    """Its path in what was handed in."""
    file: str = ""
    """Where it is kept, from `Course.store`. Empty when `refusal` says why it was not."""
    sha256: str = ""
    refusal: str = ""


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
    files: list[Original]

    @property
    def id(self) -> str:
        """Equal for a hand-in that several downloads hold."""
        origin, own = self.origin, self.received_at.timestamp() if self.is_staff_copy else 0
        time = origin.submitted_at and origin.submitted_at.timestamp()
        facts = (self.kind, own, time, origin.marked_late, origin.upload, origin.lms_id)
        names = sorted(f"{each.name} {each.sha256}" for each in self.files)
        return digest(self.student, *map(str, facts), *names)[:16]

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


class Doubt(Record):
    """Something that could change a mark, which is not final until a person has settled it."""

    text: str
    reason: str = ""
    """The part that other students' doubts may share, if the text has more than that."""
    command: str = ""
    """One that shows more."""
    key: str = ""
    """Names this doubt about this work, so that accepting it accepts nothing that comes later.
    A doubt with no key cannot be accepted: the work must be marked, or mended."""
    exercise: str = ""
    """If it is about a hand mark."""

    def __str__(self) -> str:
        return f"{self.text} See: {self.command}" if self.command else self.text

    def about(self, *work: str) -> "Doubt":
        return self.model_copy(update={"key": digest(self.text, *work)[:16]})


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


class Answer(Record):
    """One exercise of one submission."""

    state: Literal["passed", "failed", "not_attempted", "written"]
    score: float | None
    max_score: float
    diagnoses: list[Diagnosis] = []
    messages: list[str] = []
    checks: list[tuple[str, bool]] = []
    """Each check's label, and whether it passed."""
    source: str = ""
    """The student's definition, or written answer."""
    behaviour: str = ""
    """Equal for wrong answers that gave equal results on every hidden input. For a written answer
    that was not found, a digest of the whole file, which the marker reads instead."""
    value: Any = None
    """A typed answer, as `checks.wire.values.encode` gives it."""
    slips: list[Slip] = []
    """The lines to look at. Each is among the messages too, as a diagnosis is."""
    repair: Repair | None = None
    """For staff alone."""
    is_code: bool = False
    """Of a `written` answer: it is code that a person marks."""
    uses: str = ""
    """The rest of the student's code that this code depends on."""
    output: str = ""
    """A digest of what it showed when it ran, if a person marks it."""
    known_as: str = ""
    """The digest that an earlier format gave this very answer, if that differs from today's."""

    @property
    def is_prose(self) -> bool:
        return self.state == "written" and not self.is_code

    @property
    def is_blank(self) -> bool:
        """A written answer left empty. One that could not be found has a message instead."""
        return self.state == "written" and not self.source and not self.messages

    @property
    def digest(self) -> str:
        """By which a hand mark names the text, and the code behind it, that it was given for."""
        whole_file = self.behaviour if self.state == "written" else ""
        return self.known_as or digest(self.source, *filter(None, [whole_file, self.uses]))


class Result(Record):
    """The automatic grading of one submission."""

    student: str
    status: Status
    fingerprint: str = ""
    """Of all that the marks depend on. A result is reused only while it matches."""
    libraries: list[str] = []
    installed: str = ""
    """The state of those libraries, which the work imports."""
    lacked_a_library: bool = False
    """Whether it may have lost marks to a module that is not installed."""
    paper: str = ""
    """Whose personal paper the notebook is, if it is not the student's own."""
    notes: list[str] = []
    attention: list[str] = []
    """Reasons for a person to look. The student sees only `notes`."""
    unprotected: list[str] = []
    """What the sandbox could not protect on the machine that graded this."""
    exercises: dict[str, Answer] = {}
    unanswered: list[str] = []
    """An nbgrader assignment's solution cells that were left as they were."""
    files: dict[str, bytes] = Field(default={}, exclude=True)
    """What it leaves in `autograded/`, which is where they are stored."""


class RubricItem(Record):
    """A line of a rubric."""

    id: str
    points: float
    comment: str
    retired: bool = False
    """No longer offered. It still counts for the answers that have it."""
    shipped: tuple[float, str] | None = None
    """The points and comment that it has in the kit."""


class MarkedAnswer(Answer):
    """An answer whose `score` includes its hand mark, if that counts."""

    automatic: float | None = None
    given: float | None = None
    """The hand mark, whether or not it counts."""
    waits: Waits = ""
    by_hand: bool = False
    marker: str = ""
    items: list[RubricItem] = []
    adjustment: float = 0
    """To the items' points."""
    extra_credit: float = 0
    comment: str = ""
    referred: str = ""
    """A marker's note for the instructor, which the student never sees."""
    doubt: str = ""
    """Why a hand mark that counts deserves another look."""


class Move(Record):
    """How a student's mark has changed since it was last worked out."""

    before: float | None
    after: float | None
    reasons: list[str]


class Mark(Record):
    """A student's standing in an assignment. Scores are None unless it is `graded`."""

    student: str
    name: str = ""
    email: str = ""
    origin: Origin = Origin()
    status: Status
    score: float | None = None
    """After the late penalty."""
    late_penalty: float = 0
    max_score: float
    notes: list[str] = []
    doubts: list[Doubt] = []
    unprotected: list[str] = []
    unmarked: list[str] = []
    """Answers that wait for a person: with no hand mark, or with one that does not count."""
    exercises: dict[str, MarkedAnswer] = {}
    moved: Move | None = None
    group: str = ""
    """The id under which the work was graded and marked, if it is a group's."""
    members: list[str] = []
    """Of that group."""
    adjustment: float = 0
    """The student's own, which `score` includes."""
    excused: bool = False
    is_overdue: bool = False
    """Of missing work: its due time has passed, so it counts as 0."""

    @property
    def attention(self) -> list[str]:
        return list(map(str, self.doubts))

    @property
    def referred(self) -> dict[str, str]:
        return {name: each.referred for name, each in self.exercises.items() if each.referred}

    @property
    def is_final(self) -> bool:
        """Whether nothing about it waits for a person, or for work that may still come."""
        if self.status == "missing":
            return self.excused or (self.is_overdue and not self.doubts)
        return self.status == "graded" and not self.unmarked and not self.doubts

    @property
    def why_not_final(self) -> str:
        """A clause to follow the name of the assignment. Only for work that was handed in."""
        if self.status != "graded":
            return "is unreadable" if self.status == "unreadable" else "could not be graded"
        waits = {self.exercises[name].waits for name in self.unmarked}
        causes = {
            "is unmarked": "unmarked" in waits,
            "has a stale mark, given for an earlier answer": "changed" in waits,
            "has a hand mark that is out of range": "out_of_range" in waits,
            "has two hand marks that disagree": "disputed" in waits,
            "was referred by a marker": bool(self.referred),
            "waits for a review": any(each.key for each in self.doubts),
        }
        return " and ".join(text for text, holds in causes.items() if holds)
