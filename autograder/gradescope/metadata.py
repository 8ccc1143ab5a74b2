"""Gradescope's `submission_metadata.json`: who handed the work in, and when."""

from pathlib import Path

from pydantic import AwareDatetime, ValidationError

from ..course.lateness import Lateness, lateness
from ..errors import UserError
from ..records import Origin, Record
from .plan import Plan, handle


class _User(Record):
    email: str | None = None
    sid: str | int | None = None


class _Metadata(Record):
    created_at: AwareDatetime
    users: list[_User] = []


def read_lateness(plan: Plan, path: Path) -> Lateness:
    """A group has one score, so it gets the latest due time of its members."""
    name = plan.job.manifest.name
    settings = plan.config.assignments[name]
    if not settings.due:
        return Lateness()
    try:
        metadata = _Metadata.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise UserError(f"{path} does not say who handed this in, and when.") from None
    origin, students = Origin(submitted_at=metadata.created_at), []
    for user in metadata.users or [_User()]:
        known = [handle(str(each)) for each in (user.sid, user.email) if each]
        students.append(next((each for each in known if each in settings.extensions), ""))
    each_own = (lateness(plan.config, name, origin, student) for student in students)
    return min(each_own, key=lambda late: late.share)
