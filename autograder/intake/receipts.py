"""From the log to a receipt for each student: the work that counts, and when it arrived."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from .. import files
from ..checks.notebook.cells import Unreadable
from ..course.folder import Course
from ..course.groups import working_groups
from ..course.migrate import stored_by
from ..errors import UserError
from ..lms.registry import lms_named
from ..lms.shared.students import Group
from ..records import Attempt, Chosen, Doubt, Log, Origin, Receipt
from .counting import Counted, Damaged, which_counts
from .group_names import GroupNames
from .originals import damage, open_originals
from .receive import after
from .submitted import is_as_left, read_timestamp, show
from .work import Reader
from .worksheets import Worksheets

_DRAFT = "The LMS holds this work as a draft, which was never submitted."


@dataclass(frozen=True)
class Intake:
    course: Course
    assignment: str
    read: Reader
    fingerprint: str
    """Of all that `read` depends on."""

    def receipts(self) -> list[Receipt]:
        students = self.course.students_in("originals", self.assignment)
        owners = sorted(filter(self.takes_part, set(map(self.owner, students))))
        receipts = [receipt for owner in owners if (receipt := self.receipt(owner))]
        self.course.forget_receipts(self.assignment, but=[each.student for each in receipts])
        return receipts

    def takes_part(self, owner: str) -> bool:
        group = self._groups.get(owner)
        return any(map(self._takes_part, group.members if group else [owner]))

    def entries(self) -> dict[str, list[str]]:
        """The ids of all that the logs of attempts hold, by whose work it is."""
        found: dict[str, list[str]] = {}
        for student in self.course.students_in("originals", self.assignment):
            with suppress(UserError):  # the student's receipt says so
                ids = self.course.log(student, self.assignment).entry_ids
                found.setdefault(self.owner(student), []).extend(ids)
        return found

    def owner(self, student: str) -> str:
        """The id under which the student's work is graded: their group's, if they have one."""
        return self._groups[student].id if student in self._groups else student

    def receipt(self, student: str) -> Receipt | None:
        """Worked out again only when something that it depends on has changed."""
        course, assignment, student = self.course, self.assignment, self.owner(student)
        try:
            attempts, chosen = self.history(student)
        except UserError as error:
            return self._keep(Receipt(student=student, fault=str(error)), [])
        if not attempts:
            if course.log(student, assignment).attempts:  # which have all been withdrawn
                show(course, assignment, student, Origin(), None)
            return None
        facts = [each.model_dump_json() + damage(course, each.files) for each in attempts]
        group = self._groups.get(student)
        zone = course.kit.config.timezone, course.layout.exchange_zone
        present = group and list(filter(self._takes_part, group.members))
        times = self.origins(attempts), self._worksheets.due_time(attempts)
        doubts = self._worksheets.doubts(attempts) + self._group_names.doubts(student)
        basis = files.digest(
            self.fingerprint, *map(str, (chosen, group, present, times, doubts, zone)), *facts
        )
        stored = course.receipt(student, assignment)
        is_shown = course.folder("submitted", student, assignment).is_dir()
        is_shown = is_shown and is_as_left(course, assignment, student)
        if stored and stored.basis == basis and is_shown:
            return stored
        counted = which_counts(
            attempts, chosen, lambda kept: self.read(open_originals(course, kept))
        )
        counted = replace(counted, doubts=counted.doubts + doubts)
        receipt = self._receipt(student, attempts, counted).model_copy(update={"basis": basis})
        # What a person or the exchange put there stays as it is, until other work counts.
        theirs = course.log(student, assignment).submitted.attempt
        is_newest = theirs == attempts[-1].id and not (
            chosen and chosen.at > attempts[-1].received_at
        )
        stays = is_shown and (theirs == receipt.attempt or is_newest)
        if not stays and not isinstance(counted.work, Damaged):
            show(course, assignment, student, receipt.origin, counted.work)
        return self._keep(receipt, attempts)

    def history(self, student: str) -> tuple[list[Attempt], Chosen | None]:
        """The attempts that stand, in the order they were taken in, and the last choice."""
        group = self._groups.get(student)
        owners = [group.id, *group.members] if group else [student]
        logs = [self.course.log(each, self.assignment) for each in owners]
        attempts = sorted((a for log in logs for a in log.standing), key=lambda a: a.received_at)
        return attempts, logs[0].choices[-1] if logs[0].choices else None

    def choose(self, student: str, attempt: Attempt | None) -> None:
        """With no attempt, the rules apply again."""
        student = self.owner(student)
        log = self.course.log(student, self.assignment)
        at = after(Log(attempts=self.history(student)[0], choices=log.choices))
        choices = [*log.choices, Chosen(attempt=attempt.id if attempt else "", at=at)]
        self.course.keep_log(student, self.assignment, log.model_copy(update={"choices": choices}))

    def origins(self, attempts: list[Attempt]) -> list[Origin]:
        """Of each attempt, with its time if a worksheet gives that."""
        return [self._worksheets.timed(attempts, n) for n in range(len(attempts))]

    def _receipt(self, student: str, attempts: list[Attempt], counted: Counted) -> Receipt:
        attempt, timing = (
            attempts[counted.number],
            self._worksheets.timed(attempts, counted.timed_by),
        )
        stamped = self._stamped(attempts[counted.timed_by])
        latest = self._worksheets.timed(attempts, counted.number)
        when = {
            "submitted_at": stamped or timing.submitted_at,
            "marked_late": timing.marked_late,
            "due_at": self._worksheets.due_time(attempts),
        }
        doubts = counted.doubts + [Doubt(text=_DRAFT)] * latest.is_draft
        if text := lms_named(attempt.origin.lms).doubt_of(attempt.origin):
            doubts.append(Doubt(text=text))
        see = {"command": shlex.join(["autograder", "attempts", self.assignment, student])}
        fault = f"Not graded, because {counted.work}. Grade its download again, or restore it."
        return Receipt(
            student=student,
            origin=attempt.origin.model_copy(update=when),
            attempt=attempt.id,
            files=counted.files,
            refusal=str(counted.work) if isinstance(counted.work, Unreadable) else "",
            fault=fault if isinstance(counted.work, Damaged) else "",
            notes=counted.notes,
            doubts=[each.model_copy(update=see) for each in doubts],
            stored_by=stored_by(counted.files, attempts),
        )

    def _stamped(self, attempt: Attempt) -> datetime | None:
        """Read the time of the attempt in `submitted/` again, since the settings give its zone."""
        course, student = self.course, attempt.student
        is_there = course.log(student, self.assignment).submitted.attempt == attempt.id
        if not (is_there and is_as_left(course, self.assignment, student)):
            return None
        return read_timestamp(course, course.folder("submitted", student, self.assignment))

    def _keep(self, receipt: Receipt, attempts: list[Attempt]) -> Receipt:
        if group := self._groups.get(receipt.student):
            # A member's own id in the LMS finds their row, and their folder for feedback.
            own = {each.student: each.origin for each in attempts}
            shared = Origin(folder=own[group.id].folder if group.id in own else "")
            members = {member: own.get(member, shared) for member in group.members}
            members = {key: each for key, each in members.items() if self._takes_part(key)}
            origin = receipt.origin.model_copy(update={"name": group.name})
            receipt = receipt.model_copy(update={"members": members, "origin": origin})
        self.course.keep_receipt(self.assignment, receipt)
        return receipt

    @cached_property
    def _takes_part(self) -> Callable[[str], bool]:
        return self.course.takes_part(self.assignment)

    @cached_property
    def _group_names(self) -> GroupNames:
        return GroupNames(self.course, self.assignment)

    @cached_property
    def _worksheets(self) -> Worksheets:
        return Worksheets(self.course.everyone(), self._groups, self.course.kit.config)

    @cached_property
    def _groups(self) -> dict[str, Group]:
        """By the group's own id, and by each member's."""
        groups = working_groups(self.course, self.assignment, self.course.everyone())
        return {key: group for group in groups for key in [group.id, *group.members]}
