"""What the LMS last said of an assignment, and how that joins the assignment's settings."""

from datetime import datetime

from pydantic import AwareDatetime

from ..config import Assignment
from ..records import Record

PULLED = "pulled/{}.json"
"""Where a course keeps it, for each assignment."""


class Pulled(Record):
    download: str
    """The id of the download that stands for every pull from this assignment of the LMS."""
    lms_name: str | None
    """The setting by which it was found."""
    due: AwareDatetime | None
    has_groups: bool
    group_ids: dict[int, str] = {}
    """Our id for each group that the LMS has had, by the LMS's. Work stays with that id."""
    own_due: dict[str, AwareDatetime | None] = {}
    """Of the students whose due time is not the class's. With None, they are never late."""
    excused: list[str] = []
    not_assigned: list[str] = []
    not_listed: list[str] = []
    """Those who have work here, and whom the LMS no longer lists for it."""
    doubts: dict[str, str] = {}
    """By student, why their mark should not be final yet."""


class PulledAssignment(Assignment):
    """An assignment's settings, together with what the LMS says."""

    pulled: Pulled

    def is_set_for(self, student: str) -> bool:
        return super().is_set_for(student) and student not in self.pulled.not_assigned

    def due_for(self, student: str) -> datetime | None:
        return self.pulled.own_due.get(student, self.due)


def joined(settings: Assignment, pulled: Pulled, due: datetime | None) -> PulledAssignment:
    """`due` is the settings' own. If the LMS has another, the later counts for the class."""
    changes = {
        "due": max(filter(None, [due, pulled.due]), default=None),
        "groups": settings.groups or pulled.has_groups,
        "excused": [*settings.excused, *pulled.excused],
    }
    return PulledAssignment.model_validate(dict(settings) | changes | {"pulled": pulled})
