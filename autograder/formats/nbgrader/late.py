"""Lateness in an nbgrader assignment, which follows nbgrader's own rules."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any

from ...bridge.gradebook import Gradebook, locate
from ...course.folder import Course
from ...course.lateness import Charge, Lateness, due_time, due_time_of, of_unknown_time
from ...errors import UserError
from ...records import Answer, Mark, Receipt


@dataclass
class NbgraderLateRules:
    """The gradebook's names, due date and extensions stand, and the course's plugin decides."""

    course: Course
    assignment: str
    book: Gradebook

    def record(self, mark: Mark, receipt: Receipt) -> None:
        from ...bridge.app import read_rules  # which takes seconds to import

        if not (read_rules(self.course.root).creates_students or self._is_enrolled(receipt)):
            raise UserError(
                f"c.Autograde.create_student is False, and there is no student {mark.student}. "
                "Add them to the gradebook, or to c.CourseDirectory.student_id_exclude."
            )
        name, at, extension = self.book.known(mark.student)
        person = ("", "") if name else (mark.name, mark.email)
        self.book.submit(mark.student, *person, mark.origin.submitted_at or at, extension)

    def charge(self, receipt: Receipt, answers: Mapping[str, Answer]) -> Charge:
        at = self.book.known(receipt.student)[1]
        extensions = (self.book.known(each)[2] for each in [receipt.student, *receipt.members])
        extension = max(filter(None, extensions), default=None)
        config = self.course.kit.config
        usual = due_time(config, self.assignment)
        due = due_time_of(config, self.assignment, receipt.origin, *receipt.students)
        due = max(due, usual + extension) if due and usual and extension else due
        if due and not at and self._can_cost(receipt.student):
            return {}, of_unknown_time(receipt.origin, can_cost=True)
        if not (at and due and at > due):
            if not receipt.origin.marked_late:
                return {}, Lateness()
            note = "The LMS marked this late, but by the gradebook's times there is no penalty."
            return {}, Lateness(0, note, doubt=note * self._can_cost(receipt.student))
        scores: dict[str, float] = defaultdict(float)
        for name, answer in answers.items():
            scores[locate(self.assignment, name)[0]] += answer.score or 0
        seconds = (at - due).total_seconds()
        penalties = {name: self._plugin(receipt.student, x, seconds) for name, x in scores.items()}
        note = f"Handed in at {at:%Y-%m-%d %H:%M} UTC, and due at {due:%Y-%m-%d %H:%M} UTC."
        return penalties, Lateness(note=note)

    def _is_enrolled(self, receipt: Receipt) -> bool:
        known = bool(receipt.members) or self.book.has_student(receipt.student)
        return known or any(each.id == receipt.student for each in self.course.everyone())

    def _can_cost(self, student: str) -> bool:
        """Whether the plugin would take anything from full marks that came a month late."""
        return bool(self._plugin(student, 100, timedelta(days=30).total_seconds()))

    @cached_property
    def _plugin(self) -> Any:
        from ...bridge.late import late_plugin  # which takes a second to import

        return late_plugin(self.course.root)
