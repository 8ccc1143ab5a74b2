"""Lateness in a kit: `grading_config.py` decides, and the gradebook is told."""

from collections.abc import Mapping

from ...bridge.gradebook import Gradebook
from ...course.folder import Course
from ...course.lateness import Charge, due_time, due_time_of, lateness
from ...records import Answer, Mark, Receipt


class KitLateRules:
    def __init__(self, course: Course, assignment: str, book: Gradebook) -> None:
        self._config, self._name, self._book = course.kit.config, assignment, book
        book.set_due(due_time(self._config, assignment))

    def record(self, mark: Mark, receipt: Receipt) -> None:
        usual = due_time(self._config, self._name)
        own = due_time_of(self._config, self._name, receipt.origin, *receipt.students)
        extension = own - usual if own and usual and own != usual else None
        self._book.submit(mark.student, mark.name, mark.email, mark.origin.submitted_at, extension)

    def charge(self, receipt: Receipt, answers: Mapping[str, Answer]) -> Charge:
        late = lateness(self._config, self._name, receipt.origin, *receipt.students)
        earned = sum(answer.score or 0 for answer in answers.values())
        return {self._name: late.penalty(earned)}, late
