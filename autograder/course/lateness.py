"""Due times and late penalties."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Protocol
from zoneinfo import ZoneInfo

from ..config import Config
from ..records import Answer, Mark, Origin, Receipt


@dataclass(frozen=True)
class Lateness:
    share: float = 0.0
    """Of the student's marks that is taken off."""
    note: str = ""
    doubt: str = ""
    """Why the penalty may be wrong, if it may."""

    def penalty(self, earned: float) -> float:
        return round(max(earned, 0) * self.share, 2)


Charge = tuple[dict[str, float], Lateness]
"""The penalty on each notebook, and why."""


class LateRules(Protocol):
    """How one format of assignment finds a due time and charges for lateness."""

    def record(self, mark: Mark, receipt: Receipt) -> None:
        """Enter the submission in the gradebook, with its time and any extension."""

    def charge(self, receipt: Receipt, answers: Mapping[str, Answer]) -> Charge: ...


def after_penalty(earned: float, penalty: float) -> float:
    return round(max(earned - penalty, 0.0), 6)


def due_time(config: Config, assignment: str, *students: str) -> datetime | None:
    """Return the class's due time, or the latest that any of these students has."""
    settings, zone = config.settings(assignment), ZoneInfo(config.timezone)
    extended = [settings.extensions[each] for each in students if each in settings.extensions]
    own = [settings.due_for(each) for each in students] or [settings.due]
    times = [*filter(None, own), *extended] if all(own) else []
    # In UTC, since times in one zone subtract as if the clocks never changed.
    return max((t.replace(tzinfo=t.tzinfo or zone).astimezone(UTC) for t in times), default=None)


def of_unknown_time(origin: Origin, can_cost: bool) -> Lateness:
    """Where lateness `can_cost` marks, a person must say that this work was in time."""
    note = "The time of submission is unknown, so there is no late penalty."
    note = "The LMS marked this late. " * origin.marked_late + note
    return Lateness(0, note, doubt=note * can_cost)


def due_time_of(config: Config, assignment: str, origin: Origin, *students: str) -> datetime | None:
    """Return when some work was due, with any extension that came with the work."""
    due = due_time(config, assignment, *students)
    return max(due, origin.due_at.astimezone(UTC)) if due and origin.due_at else due


def lateness(config: Config, assignment: str, origin: Origin, *students: str) -> Lateness:
    """The `students` are one, or the members of a group."""
    due, policy = due_time_of(config, assignment, origin, *students), config.late
    can_cost = bool(policy.percent_per_day and policy.max_percent)
    if origin.submitted_at is None:
        return of_unknown_time(origin, can_cost) if due or origin.marked_late else Lateness()
    if (
        origin.marked_late
        and due == due_time(config, assignment)
        and (not due or origin.submitted_at <= due)
    ):
        why = "it first arrived in time" if due else "the assignment has no `due`"
        note = f"The LMS marked this late, but {why}, so there is no late penalty."
        return Lateness(0, note, doubt=note * can_cost)
    if due is None or (late := origin.submitted_at - due) <= timedelta(
        minutes=policy.grace_minutes
    ):
        return Lateness()
    percent = min(math.ceil(late / timedelta(days=1)) * policy.percent_per_day, policy.max_percent)
    at, by = (
        f"{time.astimezone(ZoneInfo(config.timezone)):%Y-%m-%d %H:%M %Z}"
        for time in (origin.submitted_at, due)
    )
    cost = f"The late penalty is {percent:g}%." if percent else "There is no late penalty."
    return Lateness(percent / 100, f"Handed in at {at}, and due at {by}. {cost}")
