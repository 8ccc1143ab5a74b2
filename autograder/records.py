"""What is known of a student's work: as received, as graded, and as finally marked.

`Receipt` and `Result` are stored in the course. `Mark` is derived from them and the gradebook.
"""

from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict

from .checks.data.catalogue import Diagnosis
from .checks.data.repair import Repair, Slip

Status = Literal["graded", "unreadable", "missing", "error"]
Lms = Literal["canvas", "moodle", "blackboard", "brightspace", "gradescope"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Origin(Record):
    """Who handed an attempt in, and when, in the words of the download."""

    name: str = ""
    lms: Lms | None = None
    lms_id: str = ""
    """The id in the file name, which is not the student's id if the roster maps it."""
    folder: str = ""
    """The folder name under which the LMS hands feedback back."""
    submitted_at: AwareDatetime | None = None
    marked_late: bool = False


class Receipt(Record):
    """The file that counts for a student."""

    student: str
    origin: Origin = Origin()
    file: str = ""
    """Relative to the student's folder of originals. Empty when `refusal` says why."""
    sha256: str = ""
    refusal: str = ""
    notes: list[str] = []
    """On how it was chosen."""
    submitted_sha256: str = ""
    """Of the student's folder in `submitted/`, to notice when something else writes there."""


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
    """Equal for wrong answers that gave equal results on every hidden input."""
    value: Any = None
    """A typed answer, as `checks.values.encode` gives it."""
    slips: list[Slip] = []
    """The lines to look at. Each is among the messages too, as a diagnosis is."""
    repair: Repair | None = None
    """For staff alone."""

    @property
    def is_blank(self) -> bool:
        """A written answer left empty. One that could not be found has a message instead."""
        return self.state == "written" and not self.source and not self.messages


class Result(Record):
    """The automatic grading of one submission."""

    student: str
    status: Status
    fingerprint: str = ""
    """Of all that the marks depend on. A result is reused only while it matches."""
    notes: list[str] = []
    attention: list[str] = []
    """Reasons for a person to look. The student sees only `notes`."""
    unprotected: list[str] = []
    """What the sandbox could not protect on the machine that graded this."""
    exercises: dict[str, Answer] = {}


class MarkedAnswer(Answer):
    """An answer whose `score` includes what was entered in formgrader."""

    by_hand: bool = False
    comment: str = ""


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
    attention: list[str] = []
    unprotected: list[str] = []
    unmarked: list[str] = []
    """Written answers that wait for a person."""
    exercises: dict[str, MarkedAnswer] = {}
