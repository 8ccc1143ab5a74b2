"""From the log to a receipt for each student: the work that counts, and when it arrived."""

import shlex
from dataclasses import dataclass

from .. import files
from ..checks.notebook.cells import Unreadable
from ..course.folder import Course
from ..errors import UserError
from ..records import Attempt, Chosen, Log, Receipt
from .counting import Counted, Damaged, which_counts
from .originals import damage, open_originals
from .receive import after
from .submitted import show
from .work import Reader


@dataclass(frozen=True)
class Intake:
    course: Course
    assignment: str
    read: Reader
    fingerprint: str
    """Of all that `read` depends on."""

    def receipts(self) -> list[Receipt]:
        students = self.course.students_in("originals", self.assignment)
        return [receipt for student in students if (receipt := self.receipt(student))]

    def receipt(self, student: str) -> Receipt | None:
        """Worked out again only when something that it depends on has changed."""
        course, assignment = self.course, self.assignment
        try:
            attempts, chosen = self.history(student)
        except UserError as error:
            return self._keep(Receipt(student=student, fault=str(error)))
        if not attempts:
            return None
        facts = [each.model_dump_json() + damage(course, each.files) for each in attempts]
        basis = files.digest(self.fingerprint, str(chosen), *facts)
        stored = course.receipt(student, assignment)
        is_shown = course.folder("submitted", student, assignment).is_dir()
        if stored and stored.basis == basis and is_shown:
            return stored
        counted = which_counts(
            attempts, chosen, lambda kept: self.read(open_originals(course, kept))
        )
        receipt = self._receipt(student, attempts, counted).model_copy(update={"basis": basis})
        # What a person or the exchange put there stays as it is, until other work counts.
        theirs = course.log(student, assignment).submitted.attempt
        is_newest = theirs == attempts[-1].id and not (
            chosen and chosen.at > attempts[-1].received_at
        )
        stays = is_shown and (theirs == receipt.attempt or is_newest)
        if not stays and not isinstance(counted.work, Damaged):
            show(course, assignment, student, receipt.origin, counted.work)
        return self._keep(receipt)

    def history(self, student: str) -> tuple[list[Attempt], Chosen | None]:
        """The attempts in the order in which they were taken in, and the last choice."""
        log = self.course.log(student, self.assignment)
        return log.attempts, log.choices[-1] if log.choices else None

    def choose(self, student: str, attempt: Attempt | None) -> None:
        """With no attempt, the rules apply again."""
        log = self.course.log(student, self.assignment)
        at = after(Log(attempts=self.history(student)[0], choices=log.choices))
        choices = [*log.choices, Chosen(attempt=attempt.id if attempt else "", at=at)]
        self.course.keep_log(student, self.assignment, log.model_copy(update={"choices": choices}))

    def _receipt(self, student: str, attempts: list[Attempt], counted: Counted) -> Receipt:
        attempt, timing = attempts[counted.number], attempts[counted.timed_by].origin
        when = {"submitted_at": timing.submitted_at, "marked_late": timing.marked_late}
        see = f"See: autograder attempts {self.assignment} {shlex.quote(student)}"
        fault = f"Not graded, because {counted.work}. Grade its download again, or restore it."
        return Receipt(
            student=student,
            origin=attempt.origin.model_copy(update=when),
            attempt=attempt.id,
            files=counted.files,
            refusal=str(counted.work) if isinstance(counted.work, Unreadable) else "",
            fault=fault if isinstance(counted.work, Damaged) else "",
            notes=counted.notes,
            attention=[" ".join([*counted.doubts, see])] if counted.doubts else [],
        )

    def _keep(self, receipt: Receipt) -> Receipt:
        self.course.keep_receipt(self.assignment, receipt)
        return receipt
