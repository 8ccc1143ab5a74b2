"""Editing a rubric. An edit is saved whole or not at all, and only once its effect was shown."""

from dataclasses import dataclass

from ..course.hand.log import LogEntry
from ..course.hand.score import total
from ..course.journal import new_id
from ..files import digest
from ..pages import number
from ..records import RubricItem
from .access import Marker
from .decisions import Refused, read_number, writing
from .desk import Desk
from .seen import stamp


@dataclass(frozen=True)
class Row:
    """One line of the editor, as it was typed. With no comment, its item is deleted."""

    key: str
    """The item's id, or "" for a new one."""
    was: str
    """The item's `stamp` when the editor was drawn."""
    points: str
    comment: str


@dataclass(frozen=True)
class Effect:
    """What an edit would do to marks that have been given. All counts are of students."""

    up: int
    down: int
    largest: float
    unmarked: int
    """How many would have no item left, and wait to be marked again."""
    taken_off: list[tuple[str, int]]
    """The comment of each deleted item that is in use, and how many have it."""
    seal: str
    """Confirms this very edit, with this very effect."""


class Unconfirmed(Refused):
    def __init__(self, effect: Effect) -> None:
        super().__init__("It would change marks.")
        self.effect = effect


def edit(
    desk: Desk, marker: Marker, exercise: str, rows: list[Row], confirmed: str = ""
) -> list[str]:
    """Return the ids of the new items. If marks would move, the effect must be `confirmed`."""
    if not marker.is_instructor:
        raise Refused("Only the instructor can edit the rubric.")
    with writing(desk, exercise, holders(desk, exercise, {each.key for each in rows})):
        rubric = desk.log.rubric(exercise)
        out_of = desk.release.manifest.exercises[exercise].points
        wanted = [(row, item) for row in rows if (item := _item(row, rubric, out_of))]
        changes = {item.id: item for _, item in wanted if item != rubric.get(item.id)}
        effect = _effect(desk, exercise, changes)
        if (effect.up or effect.down or effect.taken_off) and effect.seal != confirmed:
            raise Unconfirmed(effect)
        if changes:
            items = tuple(changes.values())
            desk.log.append(LogEntry(by=marker.name, exercise=exercise, items=items))
    return [item.id for row, item in wanted if not row.key]


def holders(desk: Desk, exercise: str, items: set[str]) -> list[str]:
    """Return the students and groups whose mark has any of these items."""
    sheets = desk.stack(exercise).sheets.values()
    return [each.student for each in sheets if each.mark and items & set(each.mark.items)]


def _item(row: Row, rubric: dict[str, RubricItem], out_of: float) -> RubricItem | None:
    """Return the item as the row has it, or None if the row was not touched."""
    points, comment = read_number(row.points) or 0, " ".join(row.comment.split())
    typed = RubricItem(id=row.key or new_id(), points=points, comment=comment)
    if " ".join(row.was.split()) == stamp(typed) or not (row.key or points or comment):
        return None
    if comment and abs(points) > out_of:
        raise Refused(f"An item's points must be between −{number(out_of)} and {number(out_of)}.")
    if not row.key:
        if not comment:
            raise Refused("A new item needs a comment.")
        same = (x for x in rubric.values() if stamp(x) == stamp(typed) and not x.retired)
        return next(same, typed)  # a request may come twice
    if not (old := rubric.get(row.key)):
        raise Refused("One of those items has just been taken out of the rubric.")
    new = (
        old.model_copy(update={"points": points, "comment": comment}) if comment else old.deleted()
    )
    if new != old and stamp(old).split() != row.was.split():
        now = "deleted" if old.is_deleted else f"changed to “{stamp(old)}”"
        raise Refused(f"That item has just been {now}. Cancel, and edit it again.")
    return new


def _effect(desk: Desk, exercise: str, changes: dict[str, RubricItem]) -> Effect:
    before, moves, unmarked = desk.log.rubric(exercise), list[float](), 0
    answers = desk.answers(exercise, holders(desk, exercise, set(changes)))
    for owner, answer in answers.items():
        sheet = desk.stack(exercise).sheets[owner]
        if sheet.mark and not sheet.answer.waits:
            hand_marks = (total(sheet.mark, each, answer) for each in (before, before | changes))
            old, new = (answer.score if each is None else each for each in hand_marks)
            count, move = len(desk.receipts[owner].students), (new or 0) - (old or 0)
            moves += [move] * count * bool(move)
            unmarked += count * (new is None)
    taken_off = [
        (before[key].comment, sum(len(desk.receipts[each].students) for each in owners))
        for key, item in changes.items()
        if item.is_deleted and (owners := holders(desk, exercise, {key}))
    ]
    facts = (sorted(map(stamp, changes.values())), sorted(moves), unmarked, taken_off)
    up, largest = sum(each > 0 for each in moves), max(map(abs, moves), default=0)
    return Effect(up, len(moves) - up, largest, unmarked, taken_off, digest(str(facts))[:16])
