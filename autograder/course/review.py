"""The doubts that keep marks from being final, and the log of those that a person has accepted."""

from pydantic import AwareDatetime, Field, RootModel

from ..records import Doubt, Mark, Record
from .folder import Course, cached, store
from .journal import Journal, new_id, now

Doubts = RootModel[dict[str, list[Doubt]]]
"""By the id of a student or a group."""


class Review(Record):
    """One decision: that the marks stand as they are, in spite of one reason for doubt."""

    at: AwareDatetime = Field(default_factory=now)
    id: str = Field(default_factory=new_id)
    by: str
    reason: str = ""
    accepts: dict[str, str] = {}
    """The key of each doubt, with whom it is about."""
    undoes: str = ""
    """Another review's id."""


class ReviewLog:
    def __init__(self, course: Course, assignment: str) -> None:
        self._journal = Journal(Review, course.store / "reviews" / f"{assignment}.jsonl")
        reviews = {each.id: each for each in self._journal.read_new()}
        undone = {each.undoes for each in reviews.values()}
        self.standing = [x for x in reviews.values() if x.accepts and x.id not in undone]
        self._accepted = {key for each in self.standing for key in each.accepts}

    def append(self, review: Review) -> None:
        self._journal.read_new()
        self._journal.append([review])

    def still_open(self, doubts: list[Doubt]) -> list[Doubt]:
        return [each for each in doubts if each.key not in self._accepted]

    def applied_to(self, marks: list[Mark]) -> list[Mark]:
        return [x.model_copy(update={"doubts": self.still_open(x.doubts)}) for x in marks]


def keep_doubts(course: Course, assignment: str, marks: list[Mark]) -> None:
    """For the marking page, which works out for itself only the doubts about hand marks."""
    doubts: dict[str, list[Doubt]] = {}
    for mark in (each for each in marks if each.doubts and not each.excused):
        known = doubts.setdefault(mark.group or mark.student, [])
        known += [each for each in mark.doubts if not each.exercise and each not in known]
    store(Doubts(doubts), course.store / "doubts" / f"{assignment}.json")


def kept_doubts(course: Course, assignment: str) -> dict[str, list[Doubt]]:
    """As of the last grading, and whether or not they have been accepted."""
    return (cached(Doubts, course.store / "doubts" / f"{assignment}.json") or Doubts({})).root
