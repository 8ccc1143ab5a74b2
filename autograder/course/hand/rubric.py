"""A rubric lives in the log, where markers edit it. The kit's own edits are taken in there too."""

from collections.abc import Container
from difflib import get_close_matches

from ...files import digest
from ...records import RubricItem
from .log import KIT, HandLog, LogEntry

Rubrics = dict[str, list[tuple[float, str]]]
"""By exercise, the points and comment of each item in the kit."""


def adopt(log: HandLog, exercise: str, shipped: list[tuple[float, str]]) -> None:
    """A reworded item is the same item. A dropped one still counts for the answers that have it.

    The ids are worked out, so that two copies of the course make the same item and the same entry.
    """
    known = {each.shipped[1]: each for each in log.rubric(exercise).values() if each.shipped}
    wanted = {comment: points for points, comment in shipped}
    dropped = {comment: item for comment, item in known.items() if comment not in wanted}
    edits: list[RubricItem] = []
    for comment, points in wanted.items():
        old = known.get(comment)
        if old is None and (close := get_close_matches(comment, dropped, 1)):
            old = dropped.pop(close[0])
        if old is None or old.shipped != (points, comment):
            key = old.id if old else _unused(digest(exercise, comment), log.rubric(exercise))
            edits.append(
                RubricItem(id=key, points=points, comment=comment, shipped=(points, comment))
            )
    edits += [
        each.model_copy(update={"retired": True, "shipped": None}) for each in dropped.values()
    ]
    ids = (_unused(digest(exercise, each.model_dump_json()), log.entries) for each in edits)
    log.append(*(LogEntry(id=i, by=KIT, exercise=exercise, items=(x,)) for i, x in zip(ids, edits)))


def _unused(seed: str, taken: Container[str]) -> str:
    while seed[:12] in taken:
        seed = digest(seed)
    return seed[:12]
