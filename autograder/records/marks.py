"""Work as it was graded, and as it is marked."""

from typing import Any, Literal

from pydantic import Field

from ..checks.declarations import Diagnosis
from ..checks.verdict import Repair, Slip
from ..files import digest
from .attempts import Origin
from .base import Record
from .doubts import Doubt

Status = Literal["graded", "unreadable", "missing", "error"]
Waits = Literal["", "unmarked", "changed", "out_of_range", "disputed"]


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
    example: str = ""
    """Code on which it fails, for the student to run. One of the messages starts with it."""
    repair: Repair | None = None
    """For staff alone."""
    is_code: bool = False
    """Of a `written` answer: it is code that a person marks."""
    uses: str = ""
    """The rest of the student's code that this code depends on."""
    output: str = ""
    """A digest of what it showed when it ran, if a person marks it."""
    names_pictures: bool = False
    """Whether the files that its text shows as pictures were looked for, and have checksums."""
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
    written: list[str] = []
    """The paths of its files in `autograded/`. Any others there are somebody's own."""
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

    def deleted(self) -> "RubricItem":
        """Return it worth nothing and saying nothing, which takes it off every answer at once."""
        return self.model_copy(update={"points": 0, "comment": "", "retired": True})

    @property
    def is_deleted(self) -> bool:
        return self.retired and not self.comment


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

    @property
    def score_if_given(self) -> float | None:
        """Return the score, or None for the 0 that a blank answer has without anybody giving it."""
        return None if self.is_blank and not (self.by_hand or self.score) else self.score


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
    is_awaited: bool = False
    """Of missing work: its due time is still to come."""

    @property
    def standing(self) -> str:
        """Return the word that every page and table uses for this student in this assignment."""
        return "excused" if self.excused else "not due" if self.is_awaited else self.status

    @property
    def earned(self) -> float:
        """Return the sum of the exercises' marks, before any late penalty or adjustment."""
        return round(sum(each.score or 0 for each in self.exercises.values()), 6)

    @property
    def percent(self) -> float | None:
        has_one = self.score is not None and self.max_score
        return 100 * (self.score or 0) / self.max_score if has_one else None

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
        """A clause to follow the name of the assignment. Only for a mark that waits."""
        if self.status == "missing":
            return "waits for a review"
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
