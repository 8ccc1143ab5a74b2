"""Who has a link to the page, and what each may do."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ..errors import UserError, printable


@dataclass(frozen=True)
class Marker:
    name: str
    is_instructor: bool = False
    """Only the instructor edits rubrics and settles referrals."""
    only: frozenset[str] = frozenset()
    """If they are limited: the names of their questions, or of whole assignments."""

    def may_mark(self, assignment: str, exercise: str) -> bool:
        return not self.only or not self.only.isdisjoint([assignment, exercise])


def read_markers(given: list[str], instructor: str) -> list[Marker]:
    """Each is `NAME`, or `NAME=QUESTION,QUESTION`. The instructor is added last."""
    chief, markers = Marker(_tidy(instructor), is_instructor=True), []
    for text in given:
        name, is_limited, questions = text.partition("=")
        marker = Marker(_tidy(name), only=frozenset(map(str.strip, questions.split(","))) - {""})
        if is_limited and (not marker.only or marker.name == chief.name):
            raise UserError(f"Write --marker NAME=QUESTION, for somebody other than {chief.name}.")
        markers += [marker] * (marker.name != chief.name)
    if len({each.name for each in [*markers, chief]} - {""}) <= len(markers):
        raise UserError("Each --marker needs a name of their own.")
    return [*markers, chief]


def check_questions(markers: list[Marker], exercises: Mapping[str, Collection[str]]) -> None:
    """`exercises` has the questions of each assignment that is served."""
    known = dict.fromkeys([*exercises, *(name for own in exercises.values() for name in own)])
    for marker in markers:
        if unknown := sorted(marker.only - set(known)):
            raise UserError(
                f"{marker.name} is to mark {unknown[0]}, which is not one of: {', '.join(known)}."
            )


def _tidy(name: str) -> str:
    return " ".join(printable(name).split())
