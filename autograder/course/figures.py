"""The figures of one assignment. Every page, table and summary takes them from here."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from ..pages import number, percent
from ..records import Mark

_STANDINGS = ("graded", "unreadable", "error", "missing", "not due", "excused")


@dataclass(frozen=True)
class Figures:
    """All counts are of students, but for `to_mark`."""

    marks: list[Mark]

    def standing(self, word: str) -> list[Mark]:
        """Return the marks whose `Mark.standing` is this."""
        return [each for each in self.marks if each.standing == word]

    @property
    def graded(self) -> list[Mark]:
        """Return the marks that statistics cover. Those of excused students are left out."""
        return self.standing("graded")

    @property
    def handed_in(self) -> int:
        return sum(each.status != "missing" for each in self.marks)

    @property
    def to_mark(self) -> int:
        """Return how many answers wait for a marker. A group's are marked once."""
        return sum({x.group or x.student: len(x.unmarked) for x in self.marks}.values())

    @property
    def needs_a_person(self) -> list[Mark]:
        """Return the marks that wait in the queue for review, or that could not be given."""
        return [each for each in self.marks if each.doubts and not each.excused]

    @property
    def mean(self) -> float | None:
        return fmean(each.score or 0 for each in self.graded) if self.graded else None

    @property
    def mean_percent(self) -> float | None:
        percents = [each.percent for each in self.graded if each.percent is not None]
        return fmean(percents) if percents else None

    @property
    def is_provisional(self) -> bool:
        """Return whether the mean includes marks that are not final."""
        return not all(each.is_final for each in self.graded)

    def __str__(self) -> str:
        counts = Counter(each.standing for each in self.marks)
        text = ", ".join(f"{counts[word]} {word}" for word in _STANDINGS if counts[word])
        if self.mean_percent is None:
            return f"{text or 'No students'}."
        mean = f"{number(self.mean)} of {number(self.marks[0].max_score)}"
        return (
            f"{text}. Mean {mean} ({percent(self.mean_percent)}%){' so far' * self.is_provisional}."
        )
