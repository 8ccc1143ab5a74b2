"""The times of attempts, for an LMS that gives them only in the sheets loaded as the roster."""

from collections import defaultdict
from zoneinfo import ZoneInfo

from ..config import Config
from ..lms.registry import lms_named
from ..lms.shared.students import Group, HandInTime, Student
from ..records import Attempt, Origin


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

    def times(self, attempt: Attempt) -> list[Origin]:
        """Each time that a worksheet has given for this account, earliest first."""
        if not lms_named(attempt.origin.lms).sheets_have_times:
            return []
        is_groups = (
            attempt.student in self._groups and self._groups[attempt.student].id == attempt.student
        )
        # A group's folder has no participant's number, to say which project a worksheet was for.
        is_clear = not is_groups or self._projects == 1
        found = {
            (t.at.replace(tzinfo=t.at.tzinfo or self._zone) if t.at and is_clear else None): t.late
            for t in self._times[attempt.student if is_groups else attempt.origin.lms_id]
            if t.late or (t.at and is_clear)
        }
        ordered = sorted(found, key=lambda at: at.timestamp() if at else float("inf"))
        return [Origin(submitted_at=at, marked_late=found[at]) for at in ordered]

    def timed(self, attempts: list[Attempt], number: int) -> Origin:
        """A worksheet gives the time of the last attempt so far, so they pair from the end."""
        attempt = attempts[number]
        if attempt.origin.submitted_at or not (times := self.times(attempt)):
            return attempt.origin
        theirs = [
            a for a in attempts if (a.kind, a.origin.lms_id) == ("hand-in", attempt.origin.lms_id)
        ]
        later = sum(each.received_at > attempt.received_at for each in theirs)
        if len(times) <= len(theirs):
            return times[-1 - later] if later < len(times) else attempt.origin
        # Either the same work came again, or a download is lacking. The student gets the doubt.
        time = times[max(len(theirs) - 1 - later, 0)]
        return time.model_copy(update={"marked_late": times[-1].marked_late})
