"""Doubting a mark that has moved for a reason that may be an accident."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from ..pages import number
from ..records import Doubt, Mark
from .history import Entries, Standing, all_of, journal, points_of

_LOST = "Entries that this mark rested on are gone from the logs. Was an old copy put back?"
_REGROUPED = "The mark has changed because the roster's groups have."


def with_second_looks(
    root: Path, assignment: str, marks: list[Mark], entries: Entries
) -> list[Mark]:
    standings, known = defaultdict(list), all_of(entries)
    for each in journal(root, assignment).read_new():
        standings[each.student].append(each)
    return [
        mark.model_copy(
            update={"doubts": [*mark.doubts, *_doubts(mark, standings[mark.student], known)]}
        )
        for mark in marks
    ]


def _doubts(mark: Mark, standings: list[Standing], known: set[str]) -> Iterator[Doubt]:
    if mark.status == "error":  # which has a cause of its own
        return
    # Logs only grow, so an entry that is not known shows that an older copy has been put back.
    if was := _last_before(mark, standings, lambda x: not known.issuperset(x.rests_on)):
        yield _doubt(_LOST, was).about(mark.student, *was.rests_on)
    groups = [each.members for each in standings if each.members is not None]
    if groups and groups[0] != mark.members:
        was = _last_before(mark, standings, lambda x: x.members not in (None, mark.members))
        yield from [_doubt(_REGROUPED, was).about(mark.student, *mark.members)] if was else []


def _last_before(
    mark: Mark, standings: list[Standing], is_before: Callable[[Standing], bool]
) -> Standing | None:
    """The last standing from before the accident, if the mark has not been the same since."""
    was = None
    for each in standings:
        if is_before(each):
            was = each
        elif was and points_of(each) == points_of(was):
            was = None
    return was if was and (was.status, was.score) != (mark.status, mark.score) else None


def _doubt(reason: str, was: Standing) -> Doubt:
    before = "there was no mark" if was.score is None else f"the mark was {number(was.score)}"
    return Doubt(text=f"{reason} Before, {before}.", reason=reason)
