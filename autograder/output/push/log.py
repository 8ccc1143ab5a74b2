"""What has been sent to the LMS, by which we know our own marks there from anybody else's."""

from collections import defaultdict

from pydantic import AwareDatetime, Field

from ...course.folder import Course
from ...course.journal import Journal, now
from ...lms.online.base import Cell, OnlineAssignment
from ...records import Mark, Record
from ..feedback import what_it_tells
from .parcels import Parcel

_LOG = "pushed/{}.jsonl"


class Pushed(Record):
    """One line is written before a cell is changed, and another once it has been read back."""

    at: AwareDatetime = Field(default_factory=now)
    assignment: int
    account: str
    """Both are the LMS's ids."""
    mark: float | None
    """None where the LMS already had the right mark, from somebody else."""
    out_of: float
    is_confirmed: bool = False
    student: str = ""
    told: str = ""
    attempt: int = 0
    reference: str = ""
    unseen: str = ""


def same_mark(a: float | None, b: float | None) -> bool:
    return a is not None and b is not None and abs(a - b) < 0.005


def has_been_pushed(course: Course, name: str, marks: list[Mark]) -> dict[str, bool]:
    """For each student whose mark `push` could send: whether it has gone as it now stands."""
    lines, pulled = (
        Journal(Pushed, course.store / _LOG.format(name)).read_new(),
        course.pulled(name),
    )
    told = {each.student: each.told for each in lines if each.is_confirmed}
    return {
        each.student: told.get(each.student) == what_it_tells(each)
        for each in marks
        if each.standing == "graded" and each.is_final
        if not (pulled and each.student in pulled.not_listed)
    }


class PushLog:
    def __init__(self, course: Course, name: str, assignment: OnlineAssignment) -> None:
        self._journal = Journal(Pushed, course.store / _LOG.format(name))
        self._assignment, self._maximum = assignment.id, assignment.maximum
        self._since_confirmed: dict[str, list[Pushed]] = defaultdict(list)
        self._read()

    def confirmed(self, account: str) -> Pushed | None:
        return next((each for each in self._since_confirmed[account] if each.is_confirmed), None)

    def is_ours(self, account: str, mark: float | None) -> bool:
        """Whether we last wrote this mark, or may have done so before we were stopped.

        The LMS may have scaled it since, to a new maximum.
        """
        return any(
            same_mark(each.mark, mark) or same_mark(each.mark * self._maximum / each.out_of, mark)
            for each in self._since_confirmed[account]
            if each.mark is not None
        )

    def was_stopped_at(self, account: str, mark: float | None) -> bool:
        lines = self._since_confirmed[account]
        return any(same_mark(each.mark, mark) for each in lines if not each.is_confirmed)

    def intend(self, marks: dict[str, float]) -> None:
        self._journal.append(
            [
                Pushed(assignment=self._assignment, account=k, mark=mark, out_of=self._maximum)
                for k, mark in marks.items()
            ]
        )
        self._read()

    def confirm(self, parcel: Parcel, cell: Cell) -> None:
        account = parcel.account.id
        line = Pushed(
            assignment=self._assignment,
            account=account,
            mark=cell.mark if self.is_ours(account, cell.mark) else None,
            out_of=self._maximum,
            is_confirmed=True,
            attempt=cell.attempt,
            student=parcel.student,
            told=parcel.told,
            reference=parcel.reference,
            unseen=cell.unseen,
        )
        self._journal.append([line])
        self._read()

    def _read(self) -> None:
        for line in (x for x in self._journal.read_new() if x.assignment == self._assignment):
            if line.is_confirmed:
                self._since_confirmed[line.account].clear()
            self._since_confirmed[line.account].append(line)
