"""Everything that people have decided about an assignment's answers: who, when, and for what text.

Nothing is ever replaced. The marks and rubrics of today are a function of the set of entries, so
the logs of two copies of a course can be joined in any order.
"""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, Field

from ...records import Record, RubricItem
from ..journal import Journal, new_id, now
from ..migrate import NumberedEntries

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

    @property
    def decision(self) -> tuple[object, ...]:
        return self.items, self.adjustment, self.extra_credit, self.comment, self.referred


class LogEntry(Record):
    """One action, which is kept or undone whole."""

    at: AwareDatetime = Field(default_factory=now)
    """The log makes it later than every entry that it already has."""
    id: str = Field(default_factory=new_id)
    by: str
    exercise: str
    marks: dict[str, HandMark] = {}
    """By student."""
    items: tuple[RubricItem, ...] = ()
    """Those of the rubric that it adds or changes."""
    undoes: str = ""
    """Another entry's id."""
    after: tuple[str, ...] = ()
    """The ids of the decisions on these answers that were known when it was made."""


class HandLog:
    """Write to it only inside a transaction of the gradebook, which admits one writer."""

    def __init__(self, root: Path, assignment: str) -> None:
        self.path = root / "marks" / f"{assignment}.jsonl"
        self._journal = Journal(LogEntry, self.path, NumberedEntries().upgrade)
        self.entries: dict[str, LogEntry] = {}
        """By their ids, oldest first."""
        self.undone: set[str] = set()
        self._of_answer: dict[tuple[str, str], list[LogEntry]] = defaultdict(list)
        self._of_rubric: dict[str, list[LogEntry]] = defaultdict(list)
        self._rubrics: dict[str, dict[str, RubricItem]] = {}
        self.latest = datetime.min.replace(tzinfo=UTC)
        """The time of the latest entry."""
        self.refresh()

    def refresh(self) -> None:
        for entry in sorted(self._journal.read_new(), key=lambda each: (each.at, each.id)):
            if self.entries.setdefault(entry.id, entry) is not entry:
                continue  # both copies of a joined log had it
            self.latest = max(self.latest, entry.at)
            self.undone |= {entry.undoes} - {""}
            subject = self.subject(entry)
            for student in subject.marks:
                self._of_answer[entry.exercise, student].append(entry)
            if subject.items:
                self._of_rubric[entry.exercise].append(entry)
                edits = self._in_force(self._of_rubric[entry.exercise])
                self._rubrics[entry.exercise] = {item.id: item for x in edits for item in x.items}

    def append(self, *entries: LogEntry) -> None:
        self.refresh()
        placed, at = [], max(datetime.now(UTC), self.latest)
        for entry in entries:
            at += timedelta(microseconds=1)
            known = {x.id for each in entry.marks for x in self.of_answer(each, entry.exercise)}
            placed.append(entry.model_copy(update={"at": at, "after": tuple(sorted(known))}))
        self._journal.append(placed)
        self.refresh()

    def subject(self, entry: LogEntry) -> LogEntry:
        """The entry that it undoes, or else itself."""
        return self.entries.get(entry.undoes, entry)

    def rubric(self, exercise: str) -> dict[str, RubricItem]:
        return self._rubrics.get(exercise, {})

    def of_answer(self, student: str, exercise: str) -> list[LogEntry]:
        """The entries about an answer, oldest first."""
        return self._of_answer.get((exercise, student), [])

    def version(self, student: str, exercise: str) -> str:
        """The id of the last entry about an answer, if there is one."""
        entries = self.of_answer(student, exercise)
        return entries[-1].id if entries else ""

    def standing(self, student: str, exercise: str, text: str) -> LogEntry | None:
        """The latest decision on this text or, if there is none, on any other."""
        decisions = self._in_force(self.of_answer(student, exercise))
        on_this = [each for each in decisions if each.marks[student].text == text]
        return next(reversed(on_this or decisions), None)

    def disputes(self, student: str, exercise: str, text: str) -> list[LogEntry]:
        """Decisions on this text that differ, and were each made without knowing of the others."""
        decisions = self._in_force(self.of_answer(student, exercise))
        on_this = [each for each in decisions if each.marks[student].text == text]
        replaced = {key for each in on_this for key in each.after}
        last = [each for each in on_this if each.id not in replaced]
        return last if len({each.marks[student].decision for each in last}) > 1 else []

    def _in_force(self, entries: list[LogEntry]) -> list[LogEntry]:
        return [each for each in entries if not each.undoes and each.id not in self.undone]
