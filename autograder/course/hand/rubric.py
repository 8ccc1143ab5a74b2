"""A rubric lives in the log, where markers edit it. The kit's own edits are taken in there too."""

from difflib import get_close_matches

from ...records import RubricItem
from .log import KIT, HandLog, LogEntry

Rubrics = dict[str, list[tuple[float, str]]]
"""By exercise, the points and comment of each item in the kit."""


def new_id(log: HandLog, offset: int = 0) -> str:
    """The number that its change will have, so no item has had it."""
    return str(len(log.changes) + offset + 1)


def adopt(log: HandLog, exercise: str, shipped: list[tuple[float, str]]) -> None:
    """A reworded item is the same item. A dropped one still counts for the answers that have it."""
    known = {each.shipped[1]: each for each in log.rubric(exercise).values() if each.shipped}
    wanted = {comment: points for points, comment in shipped}
    dropped = {comment: item for comment, item in known.items() if comment not in wanted}
    edits: list[RubricItem] = []
    for comment, points in wanted.items():
        old = known.get(comment)
        if old is None and (close := get_close_matches(comment, dropped, 1)):
            old = dropped.pop(close[0])
        if old is None or old.shipped != (points, comment):
            key = old.id if old else new_id(log, len(edits))
            edits.append(
                RubricItem(id=key, points=points, comment=comment, shipped=(points, comment))
            )
    edits += [
        each.model_copy(update={"retired": True, "shipped": None}) for each in dropped.values()
    ]
    log.append(*(LogEntry(by=KIT, exercise=exercise, item=each) for each in edits))
