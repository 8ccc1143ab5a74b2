"""Lateness in an nbgrader assignment, which follows nbgrader's own rules."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any

from ...bridge.gradebook import Gradebook, locate
from ...bridge.settings import read_settings
from ...course.folder import Course
from ...course.lateness import Charge, Lateness, due_time, of_unknown_time
from ...records import Answer, Mark, Receipt


@dataclass
class NbgraderLateRules:
    """The gradebook's names, due date and extensions stand, and the course's plugin decides."""

    course: Course
    assignment: str
    book: Gradebook

    def record(self, mark: Mark, receipt: Receipt) -> None:
        name, at, extension = self.book.known(mark.student)
        person = ("", "") if name else (mark.name, mark.email)
        self.book.submit(mark.student, *person, mark.origin.submitted_at or at, extension)

    def charge(self, receipt: Receipt, answers: Mapping[str, Answer]) -> Charge:
        _, at, extension = self.book.known(receipt.student)
        due = due_time(self.course.kit.config, self.assignment)
        due = max(due, due + extension) if due and extension else due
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

    def _can_cost(self, student: str) -> bool:
        """Whether the plugin would take anything from full marks that came a month late."""
        return bool(self._plugin(student, 100, timedelta(days=30).total_seconds()))

    @cached_property
    def _plugin(self) -> Any:
        from ...bridge.late import late_plugin  # which takes a second to import

        return late_plugin(read_settings(self.course.root), self.course.root)
