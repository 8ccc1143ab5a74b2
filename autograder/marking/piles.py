"""Answers to one question that are read, and marked, as one."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from ..course.hand.log import HandLog, HandMark, LogEntry
from ..course.hand.score import marked
from ..files import digest
from ..records import Answer, MarkedAnswer

Likeness = tuple[str, ...]


@dataclass(frozen=True)
class AnswerSheet:
    """One student's answer, and the decision that stands on it."""

    student: str
    answer: MarkedAnswer
    change: LogEntry | None
    version: str
    likeness: Likeness
    decision: Hashable

    @property
    def mark(self) -> HandMark | None:
        return self.change.marks[self.student] if self.change else None

    @property
    def state(self) -> str:
        answer = self.answer
        if answer.referred or answer.waits:
            return "referred" if answer.referred else answer.waits
        return "marked" if answer.by_hand else "blank" if answer.is_blank else answer.state


@dataclass(frozen=True)
class Pile:
    """Its sheets are alike and have the same decision, so a save overwrites no exception."""

    sheets: list[AnswerSheet]

    @property
    def first(self) -> AnswerSheet:
        return self.sheets[0]

    @property
    def answer(self) -> MarkedAnswer:
        return self.first.answer

    @cached_property
    def students(self) -> list[str]:
        return [each.student for each in self.sheets]

    @property
    def seal(self) -> str:
        """Changes with anything that a marker who has this open should see before saving."""
        facts = (f"{s.student} {s.version} {s.answer.digest} {s.likeness}" for s in self.sheets)
        return digest(*facts, *(str(s.answer.max_score) for s in self.sheets[:1]))[:16]

    @property
    def state(self) -> str:
        return self.first.state

    @cached_property
    def waits(self) -> bool:
        return self.state in ("unmarked", "changed", "out_of_range", "disputed")

    @property
    def versions(self) -> list[list[AnswerSheet]]:
        """Its sheets by their text, which differs only for code. The shortest is first."""
        alike = defaultdict(list)
        for each in self.sheets:
            alike[each.answer.source].append(each)
        return list(alike.values())


def sheet(
    log: HandLog,
    student: str,
    exercise: str,
    answer: Answer,
    is_personal: bool,
    compares_behaviour: bool,
) -> AnswerSheet:
    change, now = (
        log.standing(student, exercise, answer.digest),
        marked(log, student, exercise, answer),
    )
    decision: Hashable = None
    if change:
        mark = change.marks[student]
        old = "" if mark.text == answer.digest else f"was {mark.text}"
        disputes = log.disputes(student, exercise, answer.digest)
        decision = old, mark.decision, *(each.marks[student].decision for each in disputes)
    likeness = _likeness(student, answer, is_personal, compares_behaviour)
    return AnswerSheet(student, now, change, log.version(student, exercise), likeness, decision)


def _likeness(
    student: str, answer: Answer, is_personal: bool, compares_behaviour: bool
) -> Likeness:
    """On a personal paper, equal words or numbers may answer different questions."""
    if answer.is_blank:
        return ("blank",)
    if answer.state == "written":
        text = "\n".join(line.rstrip() for line in answer.source.splitlines())
        own = student if is_personal or not answer.source else ""
        return ("text", text, answer.uses, answer.output, own)
    score = str(answer.score)  # so that part marks mean the same to every member
    if answer.diagnoses:
        return ("mistake", score, *sorted(each.id for each in answer.diagnoses))
    if answer.repair:
        return ("repair", score, answer.repair.change)
    if answer.behaviour and compares_behaviour and not is_personal:
        return ("behaviour", score, answer.behaviour)
    return ("code", score, answer.source, answer.uses, student if is_personal else "")


class Stack:
    """One question's piles. Written answers go by `rank`, and code by how common it is."""

    def __init__(self, sheets: list[AnswerSheet], rank: dict[str, int]) -> None:
        self.sheets = {each.student: each for each in sheets}
        alike = defaultdict(list)
        for each in sorted(sheets, key=lambda each: len(each.answer.source) or math.inf):
            alike[each.likeness].append(each.student)

        def place(likeness: Likeness) -> tuple[int, Likeness]:
            students = alike[likeness]
            source = self.sheets[students[0]].answer.source
            return rank[source] if rank else -len(students), likeness

        self._alike = alike
        self._piles = {each: self._split(each) for each in sorted(alike, key=place)}

    def update(self, sheets: list[AnswerSheet]) -> None:
        """With new decisions on the same answers. No pile loses its place."""
        self.sheets |= {each.student: each for each in sheets}
        self._piles |= {key: self._split(key) for key in {each.likeness for each in sheets}}

    @property
    def piles(self) -> list[Pile]:
        return [pile for piles in self._piles.values() for pile in piles]

    def like(self, student: str) -> list[Pile]:
        """The student's own pile, and those that differ from it only in their decision."""
        return self._piles[self.sheets[student].likeness]

    def _split(self, likeness: Likeness) -> list[Pile]:
        together = defaultdict(list)
        for student in self._alike[likeness]:
            together[self.sheets[student].decision].append(self.sheets[student])
        return [Pile(each) for each in together.values()]
