"""The times of attempts, for an LMS that gives them only in the sheets loaded as the roster."""

import math
from collections import defaultdict
from datetime import datetime
from zoneinfo import ZoneInfo

from ..config import Config
from ..lms.registry import lms_named
from ..lms.shared.students import Group, HandInTime, Student
from ..records import Attempt, Doubt, Origin

_LACKING = (
    "The worksheet shows a later hand-in than any that was graded. Grade the newest download. "
    "If the same work came again, the earlier time counts."
)
_UNCLEAR = "The worksheet gives a due time that cannot be read, so any late penalty may be wrong."


class Worksheets:
    def __init__(self, roster: list[Student], groups: dict[str, Group], config: Config) -> None:
        self._zone, self._groups = ZoneInfo(config.timezone), groups
        self._projects = sum(each.groups for each in config.assignments.values())
        self._times: dict[str, list[HandInTime]] = defaultdict(list)
        for student in roster:
            for time in student.times:
                self._times[time.participant].append(time)
                if time.is_groups and student.id in groups:
                    self._times[groups[student.id].id].append(time)

    def timed(self, attempts: list[Attempt], number: int) -> Origin:
        """A worksheet gives the time of the last attempt so far, so they pair from the end."""
        attempt = attempts[number]
        if attempt.origin.submitted_at or not (times := self._origins(attempt)):
            return attempt.origin
        theirs = _of_the_account(attempts, attempt)
        loaded = [each.loaded_at for each in self._given(attempt) if each.loaded_at]
        if len(times) < len(theirs) and loaded and max(loaded) < theirs[-1].received_at:
            # The last worksheet may be from before the last attempt, and so give another's time.
            return Origin(marked_late=times[-1].marked_late, is_draft=times[-1].is_draft)
        later = sum(each.received_at > attempt.received_at for each in theirs)
        if len(times) <= len(theirs):
            return times[-1 - later] if later < len(times) else attempt.origin
        return times[max(len(theirs) - 1 - later, 0)]

    def due_time(self, attempts: list[Attempt]) -> datetime | None:
        """Return the latest due time that each participant's newest worksheet gives."""
        times = (self._in_zone(each.due) for each in self._newest(attempts))
        return max(filter(None, times), default=None)

    def doubts(self, attempts: list[Attempt]) -> list[Doubt]:
        """With more times than attempts, the same work came again or a download is lacking."""
        is_lacking = any(
            len(self._origins(each)) > len(_of_the_account(attempts, each))
            for each in attempts
            if each.kind == "hand-in"
        )
        is_unclear = any(each.has_unclear_due for each in self._newest(attempts))
        return [Doubt(text=_LACKING)] * is_lacking + [Doubt(text=_UNCLEAR)] * is_unclear

    def _newest(self, attempts: list[Attempt]) -> list[HandInTime]:
        given = [x for each in attempts if self._is_clear(each) for x in self._given(each)]
        return list({x.participant: x for x in sorted(given, key=_when_loaded)}.values())

    def _origins(self, attempt: Attempt) -> list[Origin]:
        """Each time that a worksheet has given for this account, earliest first."""
        found: dict[datetime | None, Origin] = {}
        for each in sorted(self._given(attempt), key=_when_loaded):
            at = self._in_zone(each.at) if self._is_clear(attempt) else None
            if not each.is_draft:  # a draft takes a new time when it is submitted
                found = {time: x for time, x in found.items() if not x.is_draft}
            if at or each.late or each.is_draft:
                found[at] = Origin(submitted_at=at, marked_late=each.late, is_draft=each.is_draft)
        return [found[at] for at in sorted(found, key=lambda x: x.timestamp() if x else math.inf)]

    def _is_clear(self, attempt: Attempt) -> bool:
        """A group's folder has no participant's number, to tie a worksheet to its project."""
        return not self._is_groups(attempt) or self._projects == 1

    def _in_zone(self, time: datetime | None) -> datetime | None:
        return time and time.replace(tzinfo=time.tzinfo or self._zone)

    def _given(self, attempt: Attempt) -> list[HandInTime]:
        if attempt.origin.key or not lms_named(attempt.origin.lms).sheets_have_times:
            return []
        return self._times[attempt.student if self._is_groups(attempt) else attempt.origin.lms_id]

    def _is_groups(self, attempt: Attempt) -> bool:
        group = self._groups.get(attempt.student)
        return bool(group and group.id == attempt.student)


def _when_loaded(time: HandInTime) -> float:
    return time.loaded_at.timestamp() if time.loaded_at else 0


def _of_the_account(attempts: list[Attempt], attempt: Attempt) -> list[Attempt]:
    return [a for a in attempts if (a.kind, a.origin.lms_id) == ("hand-in", attempt.origin.lms_id)]
