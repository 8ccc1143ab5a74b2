"""What a marker can do: save a mark, edit the rubric, and undo either."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction

from ..bridge.gradebook import Gradebook, transaction
from ..course.hand.log import HandMark, LogEntry
from ..course.hand.mirror import take_in, write_out
from ..course.hand.score import by_items
from ..course.journal import new_id
from ..pages import number
from ..records import RubricItem
from .desk import Desk
from .piles import AnswerSheet, Pile

_NUMBER = re.compile(r"([+-]?) *(?:(?:(\d+) +)?(\d+) */ *(0*[1-9]\d*)|(\d+\.?\d*|\.\d+))")
_SPELLINGS = str.maketrans({",": ".", "−": "-", "½": " 1/2", "¼": " 1/4", "¾": " 3/4"})


class Refused(Exception):
    """Nothing was saved. The message says why."""


class Overtaken(Refused):
    """What the marker had open has changed."""


@dataclass(frozen=True)
class Draft:
    """A decision as it stands in the form."""

    items: tuple[str, ...] = ()
    mark: str = ""
    adjustment: str = ""
    comment: str = ""
    referred: str = ""

    @classmethod
    def on(cls, sheet: AnswerSheet) -> "Draft":
        """A changed or disputed answer starts empty, so that no stray Enter confirms a mark."""
        is_disputed = sheet.answer.waits == "disputed"
        if sheet.mark and sheet.mark.text == sheet.answer.digest and not is_disputed:
            return cls.of(sheet.mark)
        return cls(referred=sheet.answer.referred)

    @classmethod
    def of(cls, mark: HandMark) -> "Draft":
        typed = "" if mark.adjustment is None else f"{mark.adjustment:.10g}"
        draft = cls(mark.items, comment=mark.comment, referred=mark.referred)
        return replace(draft, adjustment=typed) if mark.items else replace(draft, mark=typed)


def read_number(text: str) -> float | None:
    """`0.5`, `0,5`, `1/2` and `½` are all a half. Nothing else is guessed at."""
    if not text.strip():
        return None
    found = len(text) < 20 and _NUMBER.fullmatch(text.translate(_SPELLINGS).strip())
    if not found:
        raise Refused(f"“{text}” is not a number. Write it as 0.5, 0,5 or 1/2.")
    sign, whole, above, below, decimal = found.groups()
    value = float(decimal) if decimal else int(whole or 0) + Fraction(int(above), int(below))
    return round(float(-value if sign == "-" else value), 6) + 0


def save(desk: Desk, marker: str, exercise: str, pile: Pile, seal: str, draft: Draft) -> bool:
    """Give a pile a decision, unless it has changed since `seal`. False if it had that already."""
    with _writing(desk, exercise, pile.students):
        pile = Pile([s for each in pile.students if (s := desk.sheet(each, exercise))])
        if pile.seal != seal and not _is_repeat(desk, marker, exercise, pile, draft):
            raise Overtaken(_what_changed(pile, marker))
        marks = {each.student: _decide(desk, exercise, each, draft) for each in pile.sheets}
        is_same = all(marks[x.student] == (x.mark or _nothing(x)) for x in pile.sheets)
        if is_same and pile.answer.waits != "disputed":
            return False
        desk.log.append(LogEntry(by=marker, exercise=exercise, marks=marks))
    return True


def edit_item(
    desk: Desk, marker: str, exercise: str, key: str, was: str, points: str, comment: str
) -> RubricItem | None:
    """Add an item if there is no `key`, and drop one that has no comment. `was` is its `stamp`."""
    out_of, comment = desk.release.manifest.exercises[exercise].points, " ".join(comment.split())
    value = read_number(points) or 0
    if abs(value) > out_of:
        raise Refused(f"An item's points must be between −{number(out_of)} and {number(out_of)}.")
    students = _holders(desk, exercise, key)
    with _writing(desk, exercise, students):
        rubric = desk.log.rubric(exercise)
        old = rubric.get(key)
        if old is None:
            if not comment:
                raise Refused("An item needs a comment.")
            for each in rubric.values():  # a request may come twice
                if (each.points, each.comment, each.retired) == (value, comment, False):
                    return each
            new = RubricItem(id=new_id(), points=value, comment=comment)
        elif comment:
            new = old.model_copy(update={"points": value, "comment": comment})
        elif students:
            raise Refused(f"That item is in use ({len(students)} in all). Set its points to 0.")
        else:
            new = old.model_copy(update={"retired": True})
        if old and new != old and stamp(old) != was:
            raise Refused(f"Somebody has just changed that item. It is now: {stamp(old)}")
        if new != old:
            desk.log.append(LogEntry(by=marker, exercise=exercise, item=new))
    return None if old else new


def stamp(item: RubricItem) -> str:
    return f"{item.points:.10g}, {item.comment}"


def last_change(desk: Desk, marker: str, exercise: str) -> str:
    """The id of what `undo` would take back, if there is anything."""
    for entry in reversed(desk.log.entries.values()):
        is_theirs = (entry.by, entry.exercise) == (marker, exercise)
        if is_theirs and not entry.undoes and entry.id not in desk.log.undone:
            return entry.id
    return ""


def undo(desk: Desk, marker: str, exercise: str, key: str) -> LogEntry:
    log = desk.log
    change = log.entries.get(key)
    if not change or not (key in log.undone or key == last_change(desk, marker, exercise)):
        raise Refused("You have nothing to undo on this question.")
    students = _holders(desk, exercise, change.item.id) if change.item else list(change.marks)
    with _writing(desk, exercise, students):
        if key in log.undone:  # a request may come twice
            return change
        for other in log.entries.values():
            is_later = other.at > change.at and other.id not in log.undone
            if is_later and other.exercise == exercise and _rests_on(other, change):
                raise Refused(f"That cannot be undone, because {other.by} has built on it since.")
        log.append(LogEntry(by=marker, exercise=exercise, undoes=key))
    return change


def _rests_on(later: LogEntry, change: LogEntry) -> bool:
    if item := change.item:
        is_used = any(item.id in each.items for each in later.marks.values())
        return is_used or bool(later.item and later.item.id == item.id)
    return not later.marks.keys().isdisjoint(change.marks)


@contextmanager
def _writing(desk: Desk, exercise: str, students: list[str]) -> Iterator[None]:
    """Alone in the gradebook, with what was entered there taken in before, and written after."""
    refusal = None
    with transaction(desk.course.gradebook) as connection:
        desk.refresh()
        book, answers = Gradebook(connection, desk.name), desk.answers(exercise, students)
        take_in(desk.log, book, exercise, answers)
        try:
            yield
        except Refused as error:
            refusal = error
        for student, answer in answers.items():
            write_out(desk.log, book, student, exercise, answer)
    if refusal:
        raise refusal


def _holders(desk: Desk, exercise: str, item: str) -> list[str]:
    sheets = desk.stack(exercise).sheets.values()
    return [each.student for each in sheets if each.mark and item in each.mark.items]


def _nothing(sheet: AnswerSheet) -> HandMark:
    answer = sheet.answer
    return HandMark(
        text=answer.digest,
        source=answer.source,
        automatic=answer.automatic,
        out_of=answer.max_score,
    )


def _decide(desk: Desk, exercise: str, sheet: AnswerSheet, draft: Draft) -> HandMark:
    answer, rubric = sheet.answer, desk.log.rubric(exercise)
    if set(draft.items) - rubric.keys():
        raise Refused("One of those items has just been taken out of the rubric.")
    items = tuple(key for key in rubric if key in draft.items)
    start = by_items(items, rubric, answer.automatic, answer.max_score)
    mark, adjustment = read_number(draft.mark), read_number(draft.adjustment)
    if mark is None and (items or adjustment is not None):
        mark = round(start + (adjustment or 0), 6)
    if mark is not None and not 0 <= mark <= answer.max_score:
        raise Refused(f"{mark:g} is out of range: give from 0 to {number(answer.max_score)}.")
    comment, referred = (
        draft.comment.replace("\r\n", "\n").strip(),
        " ".join(draft.referred.split()),
    )
    is_override = answer.automatic is not None and mark not in (None, answer.automatic)
    if is_override and not (items or comment):
        raise Refused("Give a reason for changing an automatic mark: a comment or a rubric item.")
    decision = {
        "items": items,
        "adjustment": (round((mark or 0) - start, 6) or None) if items else mark,
        "extra_credit": sheet.mark.extra_credit if sheet.mark else 0,
        "comment": comment,
        "referred": referred,
    }
    return _nothing(sheet).model_copy(update=decision)


def _is_repeat(desk: Desk, marker: str, exercise: str, pile: Pile, draft: Draft) -> bool:
    """Of a save that was kept, though the marker never heard so."""
    return bool(pile.sheets) and all(
        each.change
        and each.change.by == marker
        and each.mark == _decide(desk, exercise, each, draft)
        for each in pile.sheets
    )


def _what_changed(pile: Pile, marker: str) -> str:
    change = pile.first.change if pile.sheets else None
    if change and pile.answer.waits != "changed":
        who = "You, in another tab," if change.by == marker else change.by
        return f"{who} saved this answer while you had it open."
    return "This answer, or the set of students who gave it, changed while you had it open."
