"""Sends parcels to the LMS. Each cell is read just before it is written, and again afterwards."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...errors import UserError
from ...lms.online import web
from ...lms.online.base import Cell, OnlineAssignment, Refused, Site
from ...pages import number
from .log import PushLog, same_mark
from .parcels import Parcel


@dataclass(frozen=True)
class Outcome:
    parcel: Parcel
    state: Literal["due", "sent", "there", "held", "failed"]
    """A parcel is `due` only if nothing is being sent, and `there` if the LMS already has it."""
    before: float | None = None
    reason: str = ""
    """Why it is held or failed. For one that was sent, what the LMS has done to it."""


@dataclass(frozen=True)
class Courier:
    site: Site
    assignment: OnlineAssignment
    log: PushLog
    sends: bool

    def deliver(self, parcels: list[Parcel]) -> Iterator[Outcome]:
        """These are one student's, or those of a group to whom the LMS gives one mark."""
        yield from (Outcome(each, "held", reason=each.held) for each in parcels if each.held)
        ready = [each for each in parcels if each.feedback]
        if all(map(self._is_settled, ready)):
            yield from (Outcome(each, "there") for each in ready)
            return
        try:
            cells = {x.account.id: self.site.read(self.assignment, x.account.id) for x in parcels}
        except Refused as reason:
            yield from (Outcome(each, "failed", reason=str(reason)) for each in ready)
            return
        objections = {x.account.id: self._objection(x, cells[x.account.id]) for x in ready}
        changes = [x for x in ready if self._needs_mark(x, cells[x.account.id])]
        changes = [each for each in changes if not objections[each.account.id]]
        spared = {x.account.id for x in parcels if cells[x.account.id].is_excused}
        reached = {x.account.id: x.mark for x in parcels if x.account.id not in spared}
        if changes and (len(set(reached.values())) > 1 or any(map(objections.get, reached))):
            shared = (
                f"{self.site.lms.title} gives one mark to the whole group, and its members are not "
                "all to have the same. In the assignment's settings there, tick \"Assign Grades "
                'to Each Student Individually"'
            )
            objections |= {each.account.id: shared for each in changes}
            changes = []
        if changes and self.sends:
            self.log.intend({key: mark for key, mark in reached.items() if mark is not None})
        for parcel in ready:
            cell = cells[parcel.account.id]
            if self._has_it(parcel, cell):
                if self.sends and not self._is_logged(parcel):
                    self.log.confirm(parcel, cell)
                yield Outcome(parcel, "there")
            elif objection := objections[parcel.account.id]:
                yield Outcome(parcel, "held", cell.mark, objection)
            elif not self.sends:
                yield Outcome(parcel, "due", cell.mark)
            else:
                yield self._send(parcel, cell, is_fresh=len(parcels) == 1)

    def _is_settled(self, parcel: Parcel) -> bool:
        """Whether the log and the LMS's listing show that there is nothing to do."""
        return self._is_logged(parcel) and same_mark(parcel.account.mark, parcel.mark)

    def _is_logged(self, parcel: Parcel) -> bool:
        last = self.log.confirmed(parcel.account.id)
        return bool(last and last.reference == parcel.reference)

    def _has_it(self, parcel: Parcel, cell: Cell) -> bool:
        """Feedback that somebody has deleted in the LMS is not sent again."""
        has_feedback = cell.reference == parcel.reference or self._is_logged(parcel)
        return has_feedback and same_mark(cell.mark, parcel.mark)

    def _needs_mark(self, parcel: Parcel, cell: Cell) -> bool:
        is_ours_for_older_work = cell.is_outdated and self.log.is_ours(parcel.account.id, cell.mark)
        return is_ours_for_older_work or not same_mark(cell.mark, parcel.mark)

    def _objection(self, parcel: Parcel, cell: Cell) -> str:
        """Return why this cell must be left as it is, if it must."""
        account, title = parcel.account.id, self.site.lms.title
        last = self.log.confirmed(account)
        if cell.is_excused:
            return f"they are excused in {title}"
        if cell.mark is None:
            is_theirs = bool(last and last.attempt == cell.attempt)
        else:
            is_theirs = not (
                self.log.is_ours(account, cell.mark) or same_mark(cell.mark, parcel.mark)
            )
        if is_theirs:
            done = "cleared the mark" if cell.mark is None else f"entered {number(cell.mark)}"
            return (
                f"somebody has {done} in {title}, and the mark here is {number(parcel.mark)}. "
                "The feedback will go once the two agree"
            )
        if cell.refusal:
            return cell.refusal
        is_as_left = (last and last.unseen == cell.unseen) or self.log.was_stopped_at(
            account, cell.mark
        )
        if cell.unseen and not is_as_left:
            return (
                f"somebody has marked it in {title}, which hides their comments until the grade "
                "is released. Sending now could erase them"
            )
        if parcel.is_late and cell.would_deduct:
            return (
                f"the late penalty would be taken twice. Turn off either {title}'s late policy, "
                "or `late` here"
            )
        if (
            self.site.lms.skips_marks_over_the_maximum
            and (parcel.mark or 0) > self.assignment.maximum
        ):
            return f"{number(parcel.mark)} is over the maximum, which {title} does not allow"
        return ""

    def _send(self, parcel: Parcel, cell: Cell, is_fresh: bool) -> Outcome:
        """A cell is not fresh if a team-mate's mark may have reached it since it was read."""
        assert parcel.feedback
        account, before = parcel.account.id, cell.mark
        try:
            cell = cell if is_fresh else self.site.read(self.assignment, account)
            for wait in (*web.WAITS, None):
                if objection := self._objection(parcel, cell):
                    return Outcome(parcel, "held", before, objection)
                mark = parcel.mark if self._needs_mark(parcel, cell) else None
                try:
                    self.site.write(self.assignment, account, mark, parcel.feedback)
                except web.Unsure as problem:
                    if wait is None:
                        raise UserError(
                            f"{problem}. What was sent is recorded: run the command again later."
                        ) from None
                    time.sleep(wait)
                    cell = self.site.read(self.assignment, account)
                    if not self._has_it(parcel, cell):
                        continue
                else:
                    cell = self.site.read(self.assignment, account)
                break
        except Refused as reason:
            return Outcome(parcel, "failed", before, str(reason))
        if before is not None and cell.mark is None:
            raise UserError(
                f"{self.site.lms.title} erased the mark of {parcel.student}, which was "
                f"{number(before)}, so no more were sent. Is the assignment graded by a rubric?"
            )
        if not same_mark(cell.mark, parcel.mark):
            return Outcome(parcel, "failed", before, "it did not keep the mark that it was sent")
        if cell.reference != parcel.reference and not cell.unseen:
            return Outcome(parcel, "failed", before, "it kept the mark, and not the feedback")
        self.log.confirm(parcel, cell)
        deducted = f"its own late policy takes off {number(cell.deducted)}" * bool(cell.deducted)
        return Outcome(parcel, "sent", before, deducted)
