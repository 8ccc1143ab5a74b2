"""What a hand mark is worth, and whether it counts."""

from typing import Any

from ...pages import number
from ...records import Answer, Doubt, MarkedAnswer, RubricItem, Waits
from .log import GRADEBOOK, HandLog, HandMark


def by_items(
    items: tuple[str, ...], rubric: dict[str, RubricItem], automatic: float | None, out_of: float
) -> float:
    """They add to the automatic mark, and stop at the range, since two may be alternatives."""
    return min(
        max((automatic or 0) + sum(rubric[key].points for key in items if key in rubric), 0), out_of
    )


def total(mark: HandMark, rubric: dict[str, RubricItem], answer: Answer) -> float | None:
    """A typed mark is not held within the range: outside it, it is a slip to correct.

    A mark whose items have all been deleted has lost its reasons, and is no longer a mark.
    """
    if not mark.items:
        return mark.adjustment
    if all(key in rubric and rubric[key].is_deleted for key in mark.items):
        return None
    points = by_items(mark.items, rubric, answer.score, answer.max_score)
    return round(min(max(points + (mark.adjustment or 0), 0), answer.max_score), 6)


def waits(mark: HandMark | None, given: float | None, answer: Answer) -> Waits:
    if mark and mark.text != answer.digest and (mark.has_score or mark.extra_credit):
        return "changed"
    if given is not None:
        return "" if 0 <= given <= answer.max_score else "out_of_range"
    return "unmarked" if answer.score is None and not answer.is_blank else ""


def marked(log: HandLog, student: str, exercise: str, answer: Answer) -> MarkedAnswer:
    """A hand mark counts only for the text that it was given for, and only within the range."""
    fields: dict[str, Any] = vars(answer) | {"automatic": answer.score}
    fields["score"] = 0.0 if answer.is_blank else answer.score
    change = log.standing(student, exercise, answer.digest)
    if change is None:
        return MarkedAnswer.model_construct(**fields, waits=waits(None, None, answer))
    mark, rubric = change.marks[student], log.rubric(exercise)
    given = total(mark, rubric, answer)
    reason = waits(mark, given, answer)
    # In another copy of the course, an item that this mark uses may have been undone.
    if not reason and (
        log.disputes(student, exercise, answer.digest) or mark.items - rubric.keys()
    ):
        reason = "disputed"
    fields |= {"waits": reason, "given": given, "referred": mark.referred}
    fields |= {"score": answer.score} if reason else {}
    if mark.text == answer.digest and reason not in ("out_of_range", "disputed"):
        score = fields["score"] if given is None else given
        if mark.extra_credit and not reason:
            score = round((score or 0) + mark.extra_credit, 6)
        fields |= {
            "score": score,
            "by_hand": given is not None,
            "marker": "" if change.by == GRADEBOOK else change.by,
            "items": [
                item for key, item in rubric.items() if key in mark.items and not item.is_deleted
            ],
            "adjustment": (mark.adjustment or 0) if mark.items and given is not None else 0,
            "extra_credit": mark.extra_credit,
            "comment": mark.comment,
            "doubt": _doubt(mark, given, score, answer),
        }
    return MarkedAnswer.model_construct(**fields)


def doubts_about(student: str, name: str, answer: MarkedAnswer) -> list[Doubt]:
    """Only one about a mark that counts can be accepted. The others need a new mark."""
    out_of, texts = number(answer.max_score), []
    if answer.waits == "changed":
        texts.append(
            f"The answer to `{name}` has changed since it was marked by hand, "
            "so that mark does not count until it is marked again."
        )
    if answer.waits == "out_of_range":
        texts.append(
            f"The hand mark for `{name}`, {number(answer.given)}, is outside the range from 0 to "
            f"its maximum of {out_of}, and does not count until it is corrected."
        )
    if answer.waits == "disputed":
        texts.append(
            f"`{name}` was marked in two copies of the course, which disagree, "
            "so no hand mark counts until it is marked again."
        )
    if answer.referred:
        texts.append(f"A marker referred `{name}` to the instructor: {answer.referred}")
    doubts = [Doubt(text=text, exercise=name) for text in texts]
    if answer.doubt:
        doubt = Doubt(text=f"`{name}` {answer.doubt}.", exercise=name)
        doubts.insert(0, doubt.about(student, answer.digest, str(answer.score)))
    return doubts


def _doubt(mark: HandMark, given: float | None, score: float | None, answer: Answer) -> str:
    out_of = number(answer.max_score)
    if (score or 0) > answer.max_score:
        return f"has {number(score)} with its extra credit, which is above its maximum of {out_of}"
    if given and mark.out_of not in (None, answer.max_score):
        return f"was marked by hand out of {number(mark.out_of)}, and is now out of {out_of}"
    has_moved = mark.automatic not in (None, answer.score)
    if has_moved and given is not None and (answer.score or 0) > given:
        return (
            f"has {number(given)} by hand, and its automatic mark has since gone from "
            f"{number(mark.automatic)} to {number(answer.score)}"
        )
    return ""
