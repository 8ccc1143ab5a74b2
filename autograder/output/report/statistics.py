"""The distribution of a class's marks, and how each exercise did. Every mark given is `graded`."""

import statistics
from dataclasses import dataclass

from ...records import Mark

BANDS = 10


@dataclass(frozen=True)
class Distribution:
    median: float
    deviation: float | None
    """The sample standard deviation, which one mark does not have."""
    lowest: float
    highest: float
    out_of: float
    bands: list[int]
    """How many marks are in each tenth of the total. The last includes full marks and more."""


@dataclass(frozen=True)
class ExerciseFigures:
    name: str
    blank: int
    unmarked: int
    difficulty: float | None = None
    """The mean share of its points that was earned, so higher is easier."""
    discrimination: float | None = None
    """Pearson's correlation of its marks with the sum of the other exercises' marks."""
    undefined: str = ""
    """Why there is no discrimination."""


def distribution(marks: list[Mark]) -> Distribution | None:
    if not marks:
        return None
    scores, out_of = [mark.score or 0.0 for mark in marks], marks[0].max_score
    # Rounded first, so that a mark on a band's edge is not a hair below it.
    bands = [min(int(round(BANDS * score / (out_of or 1), 9)), BANDS - 1) for score in scores]
    return Distribution(
        median=statistics.median(scores),
        deviation=statistics.stdev(scores) if len(scores) > 1 else None,
        lowest=min(scores),
        highest=max(scores),
        out_of=out_of,
        bands=[bands.count(band) for band in range(BANDS)],
    )


def items(marks: list[Mark]) -> list[ExerciseFigures]:
    """A half-marked exercise is left out of every figure: its blanks alone would be scored."""
    names = list(marks[0].exercises) if marks else []
    hand_ins = {mark.group or mark.student: mark for mark in marks}.values()
    unmarked = {name: sum(name in mark.unmarked for mark in hand_ins) for name in names}
    complete = [name for name in names if not unmarked[name]]
    totals = [sum(mark.exercises[name].score or 0 for name in complete) for mark in marks]
    return [_item(name, marks, totals, unmarked[name]) for name in names]


def _item(name: str, marks: list[Mark], totals: list[float], unmarked: int) -> ExerciseFigures:
    answers = [mark.exercises[name] for mark in marks]
    blank = sum(each.state == "not_attempted" or each.is_blank for each in answers)
    if unmarked:
        return ExerciseFigures(name, blank, unmarked)
    scores, points = [each.score or 0.0 for each in answers], answers[0].max_score
    difficulty = statistics.fmean(scores) / points if points else None
    # Rounded, since equal sums that differ in their last bit would correlate with anything.
    rest = [round(total - score, 9) for total, score in zip(totals, scores)]
    if undefined := _why_undefined(scores, rest):
        return ExerciseFigures(name, blank, 0, difficulty, undefined=undefined)
    return ExerciseFigures(name, blank, 0, difficulty, statistics.correlation(scores, rest))


def _why_undefined(scores: list[float], rest: list[float]) -> str:
    if len(scores) < 3:  # two points always lie on a line
        return "too few students"
    if len(set(scores)) == 1:
        return "all scored alike"
    return "other marks all alike" if len(set(rest)) == 1 else ""
