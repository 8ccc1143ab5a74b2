"""Whose late policy holds: the kit's, or for an ordinary assignment that of nbgrader."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..bridge.gradebook import Gradebook, locate
from ..bridge.settings import read_settings
from ..records import Answer, Mark, Receipt
from .folder import Course
from .lateness import Lateness, due_time, lateness

Charge = tuple[dict[str, float], Lateness]
"""The penalty on each notebook, and why."""


@dataclass
class KitPolicy:
    """`grading_config.py` decides, and the gradebook is told."""

    course: Course
    assignment: str
    book: Gradebook

    def submit(self, mark: Mark, receipt: Receipt) -> None:
        config, name = self.course.kit.config, self.assignment
        usual, own = due_time(config, name), due_time(config, name, mark.student, *receipt.members)
        extension = own - usual if own and usual and own != usual else None
        self.book.submit(mark.student, mark.name, mark.email, mark.origin.submitted_at, extension)

    def charge(self, receipt: Receipt, answers: Mapping[str, Answer]) -> Charge:
        config, name = self.course.kit.config, self.assignment
        late = lateness(config, name, receipt.student, receipt.origin, *receipt.members)
        earned = sum(answer.score or 0 for answer in answers.values())
        return {name: round(max(earned, 0) * late.share, 2)}, late


@dataclass
class NbgraderPolicy:
    """The gradebook's names, due date and extensions stand, and the course's plugin decides."""

    course: Course
    assignment: str
    book: Gradebook

    def submit(self, mark: Mark, receipt: Receipt) -> None:
        name, at, extension = self.book.known(mark.student)
        person = ("", "") if name else (mark.name, mark.email)
        self.book.submit(mark.student, *person, mark.origin.submitted_at or at, extension)

    def charge(self, receipt: Receipt, answers: Mapping[str, Answer]) -> Charge:
        _, at, extension = self.book.known(receipt.student)
        due = due_time(self.course.kit.config, self.assignment)
        due = due + extension if due and extension else due
        if not (at and due and at > due):
            note = "The LMS marked this late, but by the gradebook's times there is no penalty."
            return {}, Lateness(0, note, True) if receipt.origin.marked_late else Lateness()
        scores: dict[str, float] = defaultdict(float)
        for name, answer in answers.items():
            scores[locate(self.assignment, name)[0]] += answer.score or 0
        seconds = (at - due).total_seconds()
        penalties = {name: self._plugin(receipt.student, x, seconds) for name, x in scores.items()}
        note = f"Handed in at {at:%Y-%m-%d %H:%M} UTC, and due at {due:%Y-%m-%d %H:%M} UTC."
        return penalties, Lateness(note=note)

    @cached_property
    def _plugin(self) -> Any:
        from ..bridge.late import late_plugin  # which takes a second to import

        return late_plugin(read_settings(self.course.root), self.course.root)


Policy = KitPolicy | NbgraderPolicy


def policy_for(course: Course, assignment: str, book: Gradebook) -> Policy:
    if assignment in course.ordinary:
        return NbgraderPolicy(course, assignment, book)
    book.set_due(due_time(course.kit.config, assignment))
    return KitPolicy(course, assignment, book)
