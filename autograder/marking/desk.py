"""An assignment as markers see it, kept in memory and up to date with what `grade` stores."""

import hmac
import shlex
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..course.folder import Course
from ..course.hand.log import HandLog
from ..errors import UserError
from ..formats.registry import format_of
from ..records import Answer, Receipt, Result
from ..release.record import load_release, release_path
from .piles import AnswerSheet, Pile, Stack, sheet
from .similar import chain


@dataclass(frozen=True)
class MarkingProgress:
    states: Counter[str]
    """How many students' answers are in each state."""
    to_read: int
    groups: int
    """Of wrong code."""
    markers: list[tuple[str, int, float]]
    """Each one's name, how many answers they marked, and their mean."""


class Desk:
    def __init__(self, course: Course, name: str) -> None:
        release = load_release(course, name)
        if release is None:
            raise UserError(f"{name} is not released. Run: autograder grade {shlex.quote(name)}")
        self.course, self.name, self.release = course, name, release
        self.log = HandLog(course.store, name)
        self.results: dict[str, Result] = {}
        self.receipts: dict[str, Receipt] = {}
        self.students: dict[str, str] = {}
        """By handle, in the order of the handles."""
        self.reviewed_at = self.log.latest
        """How far the log went when the queue's doubts were last worked out."""
        self._seen: dict[Path, int | None] = {}
        self._stacks: dict[str, Stack] = {}
        self._changes_seen = 0
        self._ranks: dict[str, dict[str, int]] = defaultdict(dict)
        self.refresh()

    def handle(self, student: str) -> str:
        """Stands for a student in addresses and forms, which show no names."""
        return hmac.new(self.course.secret.encode(), student.encode(), "sha256").hexdigest()[:16]

    def refresh(self) -> None:
        course, name = self.course, self.name
        self.log.refresh()
        if self._has_changed(release_path(course, name)):
            self.release = load_release(course, name) or self.release
        results, receipts = (course.store / kind / name for kind in ("results", "receipts"))
        if not self._has_changed(results) | self._has_changed(receipts):
            return
        counting = {path.stem for path in receipts.glob("*.json")}
        for student in counting:
            file = f"{student}.json"
            if self._has_changed(results / file) | self._has_changed(receipts / file):
                self._load(student)
        for student in self.results.keys() - counting:
            del self.results[student], self.receipts[student]
        self.students = dict(sorted((self.handle(each), each) for each in self.results))
        self._stacks.clear()

    def names(self) -> dict[str, str]:
        """Of whoever handed each piece of work in. A group's includes its members."""
        listed, names = {each.id: each.name for each in self.course.everyone()}, {}
        for student, receipt in self.receipts.items():
            members = ", ".join(
                f"{listed.get(each, '')} {each}".strip() for each in receipt.members
            )
            name = listed.get(student) or receipt.origin.name
            names[student] = f"{name}: {members}" if members else name
        return names

    def stack(self, exercise: str) -> Stack:
        """Only what the log's new changes touch is worked out again."""
        log = self.log
        for change in islice(log.entries.values(), self._changes_seen, None):
            subject = log.subject(change)
            if subject.items:
                self._stacks.pop(change.exercise, None)
            elif change.exercise in self._stacks:
                self._stacks[change.exercise].update(self._sheets(change.exercise, subject.marks))
        self._changes_seen = len(log.entries)
        if exercise not in self._stacks:
            sheets, rank = self._sheets(exercise, self.students.values()), self._ranks[exercise]
            if self.release.manifest.exercises[exercise].is_written:
                # Answers that arrive meanwhile go last, so that nobody loses their place.
                new = {each.answer.source for each in sheets} - rank.keys()
                rank |= {text: n for n, text in enumerate(chain(new), len(rank))}
            self._stacks[exercise] = Stack(sheets, rank)
        return self._stacks[exercise]

    def sheet(self, student: str, exercise: str) -> AnswerSheet | None:
        return self.stack(exercise).sheets.get(student)

    def piles(self, exercise: str) -> list[Pile]:
        return self.stack(exercise).piles

    def answers(self, exercise: str, students: Iterable[str]) -> dict[str, Answer]:
        results = (self.results[each] for each in students if each in self.results)
        return {r.student: r.exercises[exercise] for r in results if exercise in r.exercises}

    def progress(self, exercise: str) -> MarkingProgress:
        piles, given = self.piles(exercise), defaultdict(list)
        states: Counter[str] = Counter()
        for pile in piles:
            states[pile.state] += len(pile.sheets)
            for each in pile.sheets:
                if each.answer.by_hand and each.change:
                    given[each.change.by].append(each.answer.given or 0)
        return MarkingProgress(
            states,
            sum(pile.waits for pile in piles),
            sum(pile.state == "failed" for pile in piles),
            [(by, len(marks), statistics.fmean(marks)) for by, marks in sorted(given.items())],
        )

    def _sheets(self, exercise: str, students: Iterable[str]) -> list[AnswerSheet]:
        answers = self.answers(exercise, students).items()
        is_personal = self.release.manifest.personal
        compares_behaviour = format_of(self.course, self.name).compares_behaviour
        return [
            sheet(self.log, each, exercise, answer, is_personal, compares_behaviour)
            for each, answer in answers
        ]

    def _load(self, student: str) -> None:
        result = self.course.result(student, self.name)
        receipt = self.course.receipt(student, self.name)
        if result and receipt:
            self.results[student], self.receipts[student] = result, receipt

    def _has_changed(self, path: Path) -> bool:
        """A file's clock is coarse, so a time that is very recent proves nothing next time."""
        try:
            changed = path.stat().st_mtime_ns
        except FileNotFoundError:
            return False
        before = self._seen.get(path)
        self._seen[path] = changed if abs(time.time_ns() - changed) > 2e9 else None
        return changed != before
