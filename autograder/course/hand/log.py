"""Everything that people have decided about an assignment's answers: who, when, and for what text.

Nothing is ever replaced. The marks and rubrics of today are a function of the log.
"""

from collections import defaultdict
from pathlib import Path

from pydantic import AwareDatetime, Field

from ...records import Record, RubricItem
from ..journal import Journal, now

GRADEBOOK, KIT = "(formgrader)", "(the kit)"
"""The authors of what was found in the gradebook, and of what a release brought."""


class HandMark(Record):
    """A decision about one text. With no items and no adjustment, it leaves the score alone."""

    text: str
    """The `digest` of the answer that was read. Empty if that is not known."""
    source: str = ""
    automatic: float | None = None
    out_of: float | None = None
    items: tuple[str, ...] = ()
    adjustment: float | None = None
    """Added to the items' points. With no items, it is the mark."""
    extra_credit: float = 0
    comment: str = ""
    referred: str = ""
    """A note for the instructor, which the student never sees."""

    @property
    def has_score(self) -> bool:
        return bool(self.items) or self.adjustment is not None


class LogEntry(Record):
    """One action, which is kept or undone whole."""

    at: AwareDatetime = Field(default_factory=now)
    by: str
    exercise: str
    marks: dict[str, HandMark] = {}
    """By student."""
    item: RubricItem | None = None
    undoes: int = 0
    """A change's number, counting from 1."""


class HandLog:
    """Write to it only inside a transaction of the gradebook, which admits one writer."""

    def __init__(self, root: Path, assignment: str) -> None:
        self._journal = Journal(LogEntry, root / "marks" / f"{assignment}.jsonl")
        self.path = self._journal.path
        self.changes: list[LogEntry] = []
        self.undone: set[int] = set()
        self._of_answer: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._rubrics: dict[str, dict[str, RubricItem]] = {}
        self.refresh()

    def refresh(self) -> None:
        for change in self._journal.read_new():
            self.changes.append(change)
            subject = change
            if change.undoes:
                self.undone.add(change.undoes)
                subject = self.changes[change.undoes - 1]
            for student in subject.marks:
                self._of_answer[change.exercise, student].append(len(self.changes))
            if subject.item:
                self._rubrics[change.exercise] = {
                    each.item.id: each.item
                    for number, each in enumerate(self.changes, 1)
                    if each.item and each.exercise == change.exercise and number not in self.undone
                }

    def append(self, *changes: LogEntry) -> None:
        self.refresh()
        self._journal.append(list(changes))
        self.refresh()

    def rubric(self, exercise: str) -> dict[str, RubricItem]:
        return self._rubrics.get(exercise, {})

    def numbers(self, student: str, exercise: str) -> list[int]:
        """Of the changes to an answer, oldest first."""
        return self._of_answer.get((exercise, student), [])

    def version(self, student: str, exercise: str) -> int:
        numbers = self.numbers(student, exercise)
        return numbers[-1] if numbers else 0

    def standing(self, student: str, exercise: str, text: str) -> LogEntry | None:
        """The latest decision on this text or, if there is none, on any other."""
        latest = None
        for number in reversed(self.numbers(student, exercise)):
            change = self.changes[number - 1]
            if not change.undoes and number not in self.undone:
                if change.marks[student].text == text:
                    return change
                latest = latest or change
        return latest
