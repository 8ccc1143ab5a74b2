"""The times of attempts, for an LMS that gives them only in the sheets loaded as the roster."""

from collections import defaultdict
from zoneinfo import ZoneInfo

from ..config import Config
from ..lms.registry import lms_named
from ..lms.shared.students import Group, HandInTime, Student
from ..records import Attempt, Doubt, Origin

_LACKING = (
    "The worksheet shows a later hand-in than any that was graded. Grade the newest download. "
    "If the same work came again, the earlier time counts."
)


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
            return Origin(marked_late=times[-1].marked_late)
        later = sum(each.received_at > attempt.received_at for each in theirs)
        if len(times) <= len(theirs):
            return times[-1 - later] if later < len(times) else attempt.origin
        return times[max(len(theirs) - 1 - later, 0)]

    def doubts(self, attempts: list[Attempt]) -> list[Doubt]:
        """With more times than attempts, the same work came again or a download is lacking."""
        is_lacking = any(
            len(self._origins(each)) > len(_of_the_account(attempts, each))
            for each in attempts
            if each.kind == "hand-in"
        )
        return [Doubt(text=_LACKING)] * is_lacking

    def _origins(self, attempt: Attempt) -> list[Origin]:
        """Each time that a worksheet has given for this account, earliest first."""
        # A group's folder has no participant's number, to say which project a worksheet was for.
        is_clear = not self._is_groups(attempt) or self._projects == 1
        found = {
            (t.at.replace(tzinfo=t.at.tzinfo or self._zone) if t.at and is_clear else None): t.late
            for t in self._given(attempt)
            if t.late or (t.at and is_clear)
        }
        ordered = sorted(found, key=lambda at: at.timestamp() if at else float("inf"))
        return [Origin(submitted_at=at, marked_late=found[at]) for at in ordered]

    def _given(self, attempt: Attempt) -> list[HandInTime]:
        if not lms_named(attempt.origin.lms).sheets_have_times:
            return []
        return self._times[attempt.student if self._is_groups(attempt) else attempt.origin.lms_id]

    def _is_groups(self, attempt: Attempt) -> bool:
        group = self._groups.get(attempt.student)
        return bool(group and group.id == attempt.student)


def _of_the_account(attempts: list[Attempt], attempt: Attempt) -> list[Attempt]:
    return [a for a in attempts if (a.kind, a.origin.lms_id) == ("hand-in", attempt.origin.lms_id)]
