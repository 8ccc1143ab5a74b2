"""What a marker had before their eyes, which their browser sends back with each save."""

from datetime import UTC, datetime

from pydantic import AwareDatetime

from ..pages import signed
from ..records import Record, RubricItem
from .desk import Desk
from .piles import Pile


def stamp(item: RubricItem) -> str:
    """Return a text that changes whenever the item does."""
    return f"{item.points:.10g}, {item.comment}"


class Seen(Record):
    seal: str = ""
    """The pile's."""
    text: str = ""
    """The digest of the answer that was shown."""
    at: AwareDatetime = datetime.min.replace(tzinfo=UTC)
    """The time of the log's latest entry."""
    items: dict[str, str] = {}
    """The `stamp` of each rubric item, by its id."""

    @classmethod
    def now(cls, desk: Desk, exercise: str, pile: Pile) -> "Seen":
        items = {key: stamp(item) for key, item in desk.log.rubric(exercise).items()}
        return cls(seal=pile.seal, text=pile.answer.digest, at=desk.log.latest, items=items)

    def what_changed(self, desk: Desk, exercise: str, pile: Pile, marker: str) -> str:
        """Return a sentence on why the pile no longer has this seal."""
        if pile.sheets and self.text not in {each.answer.digest for each in pile.sheets}:
            return "The student handed in a new answer while you had the old one open."
        alike = desk.stack(exercise).like(pile.first.student) if pile.sheets else []
        entries = (x for p in alike for s in p.students for x in desk.log.of_answer(s, exercise))
        latest = max(entries, key=lambda each: each.at, default=None)
        if latest and latest.at > self.at:
            who = "You, in another tab," if latest.by == marker else latest.by
            did = "undid a save of" if latest.undoes else "saved"
            return f"{who} {did} this answer while you had it open."
        return (
            "Work was graded again while you had this open, which changed its points or the "
            "students who gave this answer."
        )

    def changed_items(self, desk: Desk, exercise: str, ticked: tuple[str, ...]) -> str:
        """Return a sentence if any of these items is no longer as it was shown."""
        rubric = desk.log.rubric(exercise)
        for key in ticked:
            if key not in rubric or rubric[key].is_deleted:
                return (
                    "An item that you ticked has just been deleted. Check the mark, and save again."
                )
            if stamp(item := rubric[key]) != self.items.get(key):
                return (
                    f"An item that you ticked has just been changed to “{signed(item.points)} "
                    f"{item.comment}”. Check the mark, and save again."
                )
        return ""
