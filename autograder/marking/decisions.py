"""Saving a mark: from the boxes of the form to an entry in the log."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from ..bridge.gradebook import Gradebook, transaction
from ..course.hand.log import HandMark, LogEntry
from ..course.hand.mirror import take_in, write_out
from ..course.hand.score import by_items, total
from ..pages import number
from ..records import MarkedAnswer, RubricItem
from .access import Marker
from .desk import Desk
from .piles import AnswerSheet, Pile
from .seen import Seen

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
    def on(cls, sheet: AnswerSheet, rubric: dict[str, RubricItem]) -> "Draft":
        """A changed or disputed answer starts empty, so that no stray Enter confirms a mark."""
        is_disputed = sheet.answer.waits == "disputed"
        if sheet.mark and sheet.mark.text == sheet.answer.digest and not is_disputed:
            return cls.of(sheet.mark, rubric)
        return cls(referred=sheet.answer.referred)

    @classmethod
    def of(cls, mark: HandMark, rubric: dict[str, RubricItem]) -> "Draft":
        items = tuple(key for key in mark.items if key in rubric and not rubric[key].is_deleted)
        points = None if mark.items and not items else mark.adjustment
        typed = "" if points is None else f"{points:.10g}"
        draft = cls(items, comment=mark.comment, referred=mark.referred)
        return replace(draft, adjustment=typed) if items else replace(draft, mark=typed)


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


def save(desk: Desk, marker: Marker, exercise: str, pile: Pile, seen: Seen, draft: Draft) -> bool:
    """Give a pile a decision, unless what the marker saw has changed. False if it is no change."""
    with writing(desk, exercise, pile.students):
        pile = Pile([s for each in pile.students if (s := desk.sheet(each, exercise))])
        if _is_repeat(desk, marker.name, exercise, pile, draft, seen):
            return False
        if pile.seal != seen.seal:
            raise Overtaken(seen.what_changed(desk, exercise, pile, marker.name))
        if change := seen.changed_items(desk, exercise, draft.items):
            raise Refused(change)
        if pile.answer.referred and not (draft.referred.strip() or marker.is_instructor):
            raise Refused("Only the instructor can settle a referral.")
        marks = {each.student: _decide(desk, exercise, each, draft) for each in pile.sheets}
        is_same = all(marks[x.student] == (x.mark or _nothing(x)) for x in pile.sheets)
        if is_same and pile.answer.waits != "disputed":
            return False
        _require_a_reason(desk, exercise, pile.answer, marks[pile.first.student])
        desk.log.append(LogEntry(by=marker.name, exercise=exercise, marks=marks))
    return True


@contextmanager
def writing(desk: Desk, exercise: str, students: list[str]) -> Iterator[None]:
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
    decision = {
        "items": items,
        "adjustment": (round((mark or 0) - start, 6) or None) if items else mark,
        "extra_credit": sheet.mark.extra_credit if sheet.mark else 0,
        "comment": comment,
        "referred": referred,
    }
    return _nothing(sheet).model_copy(update=decision)


def _require_a_reason(desk: Desk, exercise: str, answer: MarkedAnswer, mark: HandMark) -> None:
    """A student is told why a mark is not full, or is not the automatic one."""
    unmarked = answer.model_copy(update={"score": answer.automatic})
    given = total(mark, desk.log.rubric(exercise), unmarked)
    expected = answer.max_score if answer.automatic is None else answer.automatic
    if mark.comment or given in (None, expected) or (answer.is_blank and not given):
        return
    if not mark.items:
        what = (
            "the marks that are lost" if answer.automatic is None else "changing an automatic mark"
        )
        raise Refused(f"Give a reason for {what}: tick a rubric item, or press C to comment.")
    if (mark.adjustment or 0) < 0:
        raise Refused("Give a reason for marking below the items: press C to comment.")


def _is_repeat(
    desk: Desk, marker: str, exercise: str, pile: Pile, draft: Draft, seen: Seen
) -> bool:
    """Whether this very save was kept, though the marker never heard so."""
    with suppress(Refused):
        return bool(pile.sheets) and all(
            each.change
            and each.change.by == marker
            and each.change.at > seen.at
            and each.mark == _decide(desk, exercise, each, draft)
            for each in pile.sheets
        )
    return False
