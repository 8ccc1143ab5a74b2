"""One marker at one question: from what their browser sends to what the page shows next."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic import ValidationError
from werkzeug.datastructures import MultiDict

from ..pages import number
from ..release.questions import question
from ..release.record import load_numbers
from . import decisions, rubric
from .access import Marker
from .decisions import Draft, Overtaken, Refused
from .desk import Desk
from .differences import differences
from .handed_in import outputs, saved_outputs
from .piles import Pile
from .rubric import Row, Unconfirmed
from .seen import Seen, stamp
from .turns import Turns
from .undo import last_change, undo

Fields = MultiDict[str, str]
Page = dict[str, Any]


@dataclass(frozen=True)
class Question:
    desk: Desk
    name: str
    marker: Marker
    turns: Turns

    @property
    def is_written(self) -> bool:
        return self.desk.release.manifest.exercises[self.name].is_written

    def find(self, fields: Fields) -> Pile | None:
        """The pile of the student `s`, or their answer `alone`."""
        student = self.desk.students.get(fields.get("s", ""))
        return self._pile_of(student, bool(fields.get("alone"))) if student else None

    def show(self, fields: Fields) -> Page:
        if pile := self.find(fields):
            return self._page(pile, alone=bool(fields.get("alone")))
        return self._next(None)

    def listing(self, fields: Fields) -> Page:
        state, by, item = (fields.get(key, "") for key in ("state", "by", "item"))
        piles = [
            pile
            for pile in self._listed()
            if state in ("", pile.state)
            and (not by or any(s.change and s.change.by == by for s in pile.sheets))
            and (not item or any(each.id == item for each in pile.answer.items))
        ]
        progress = self.desk.progress(self.name)
        return self._common() | {"piles": piles, "progress": progress, "chosen": (state, by, item)}

    def act(self, form: Fields) -> Page:
        """Only the actions `save`, `rubric` and `undo` change anything."""
        action, pile, alone = form.get("action"), self.find(form), bool(form.get("alone"))
        texts = (form.get(key, "") for key in ("mark", "adjustment", "comment", "referred"))
        draft, seen = Draft(tuple(form.getlist("item")), *texts), _seen_in(form)
        columns = (form.getlist(f"item_{key}") for key in ("id", "was", "points", "comment"))
        rows = [Row(*each) for each in zip(*columns)] if action == "rubric" else []
        kept = {"draft": draft, "seen": seen, "alone": alone}
        try:
            if action == "undo":
                return self._undo(form.get("undo", ""))
            if pile is None:
                raise Refused("That answer is no longer among those that count.")
            if action == "rubric":
                confirmed = form.get("confirmed", "")
                added = rubric.edit(self.desk, self.marker, self.name, rows, confirmed)
                kept["draft"] = replace(draft, items=(*draft.items, *added))
                return self._again(form, news="The rubric is saved.", **kept)
            if action == "save":
                return self._save(pile, seen, draft, alone)
            if action == "skip":
                return self._next(pile, news="Skipped. It comes back at the end.")
            return self._neighbour(pile, -1 if action == "previous" else 1)
        except Overtaken as error:
            return self._again(form, refusal=str(error), mine=draft, alone=alone)
        except Unconfirmed as error:
            return self._again(form, effect=error.effect, rows=rows, **kept)
        except Refused as error:
            rows = rows if self.marker.is_instructor else []
            return self._again(form, refusal=str(error), rows=rows, **kept)

    def _again(self, form: Fields, **more: Any) -> Page:
        if pile := self.find(form):
            return self._page(pile, **more)
        return self._next(None, refusal=more.get("refusal", ""))

    def _save(self, pile: Pile, seen: Seen, draft: Draft, alone: bool) -> Page:
        is_undecided = not (draft.items or draft.mark.strip() or draft.adjustment.strip())
        if (
            pile.answer.waits
            and is_undecided
            and not draft.referred.strip()
            and seen.seal == pile.seal
        ):
            keys = "= to keep the old one" if pile.answer.waits == "changed" else "an item's number"
            raise Refused(f"This has no mark yet. Press {keys}, M to type one, or S to skip.")
        is_new = decisions.save(self.desk, self.marker, self.name, pile, seen, draft)
        news = self._saved(pile) if is_new else ""
        if alone:
            return self._page(self._pile_of(pile.first.student, alone=True), alone=True, news=news)
        return self._next(pile, news=news)

    def _neighbour(self, pile: Pile, step: int) -> Page:
        piles = self._listed()
        at = next((n for n, each in enumerate(piles) if pile.first.student in each.students), 0)
        return self._page(piles[(at + step) % len(piles)] if piles else None)

    def _saved(self, pile: Pile) -> str:
        sheet, count = self.desk.sheet(pile.first.student, self.name), len(pile.sheets)
        answer = (sheet or pile.first).answer
        what = "Referred" if answer.referred else "Saved"
        score = (
            "" if answer.score is None else f": {number(answer.score)} / {number(answer.max_score)}"
        )
        return what + score + f", for {count} students" * (count > 1) + "."

    def _undo(self, key: str) -> Page:
        _, passed_over = last_change(self.desk, self.marker, self.name)
        change = undo(self.desk, self.marker, self.name, key)
        rest = " Your later changes stay, since others rest on them." * bool(passed_over)
        if change.items:
            return self._next(None, news=f"Your edit of the rubric is undone.{rest}")
        student, alone = next(iter(change.marks)), False
        if pile := self._pile_of(student):
            alone = len(change.marks) == 1 < len(pile.sheets)
        return self._page(self._pile_of(student, alone), alone=alone, news=f"Undone.{rest}")

    def _pile_of(self, student: str, alone: bool = False) -> Pile | None:
        sheet = self.desk.sheet(student, self.name)
        if sheet is None or alone:
            return Pile([sheet]) if sheet else None
        return next(p for p in self.desk.stack(self.name).like(student) if student in p.students)

    def _listed(self) -> list[Pile]:
        piles = self.desk.piles(self.name)
        return [each for each in piles if each.state not in ("passed", "not_attempted")]

    def _next(self, after: Pile | None, **more: Any) -> Page:
        """What waits goes round until it is marked. Groups of wrong code are each shown once."""
        piles = self.desk.piles(self.name)
        student = after.first.student if after else None
        at = next((n + 1 for n, each in enumerate(piles) if student in each.students), 0)
        wanted = [each for each in piles[at:] + piles[:at] if each.waits]
        if not self.is_written:
            later = [each for each in piles[at:] if each.waits or each.state == "failed"]
            wanted = later or wanted
        return self._page(self.turns.following(self.marker.name, wanted), **more)

    def _common(self) -> Page:
        desk = self.desk
        return {
            "desk": desk,
            "exercise": desk.release.manifest.exercises[self.name],
            "rubric": desk.log.rubric(self.name),
        }

    def _page(self, pile: Pile | None, **more: Any) -> Page:
        desk, piles, others = (
            self.desk,
            self.desk.piles(self.name),
            self.turns.others(self.marker.name),
        )
        values = self._common() | {
            "pile": pile,
            "left": [each for each in piles if each.waits],
            "waiting": sum(len(each.sheets) for each in piles if each.waits),
            "total": sum(len(each.sheets) for each in piles),
            "undo": last_change(desk, self.marker, self.name)[0],
            "others": sorted(set(others.values())),
            "stamp": stamp,
        }
        values |= {"news": "", "refusal": "", "mine": None, "alone": False}
        values |= {"rows": [], "effect": None}
        if pile is None:
            self.turns.leave(self.marker.name)
            return values | more
        self.turns.take(self.marker.name, pile)
        first, is_personal = pile.first, desk.release.manifest.personal
        numbers = load_numbers(desk.course, desk.name, first.student) if is_personal else {}
        code = next((each for each in desk.release.functions if f"def {self.name}(" in each), "")
        model, guide = desk.release.written.get(self.name, (code and f"```\n{code}\n```", ""))
        source, saved = pile.answer.source, []
        ran = list(outputs(desk, first.student, source)) if pile.answer.is_code else []
        if desk.release.manifest.exercises[self.name].is_code and (not ran or ran[-1]["error"]):
            saved = saved_outputs(desk, first.student, self.name, source)
        twins = (p for p in desk.stack(self.name).like(first.student) if p.state == "marked")
        like = first if pile.answer.waits == "changed" else next((p.first for p in twins), None)
        offer, items = like.mark if like and pile.waits else None, desk.log.rubric(self.name)
        seen = Seen.now(desk, self.name, pile)
        if earlier := more.pop("seen", None):  # the answer is as they saw it, and the rubric is new
            seen = earlier.model_copy(update={"items": seen.items})
        values |= {
            "question": question(desk.course, desk.release, self.name, numbers),
            "outputs": {
                "Output": ran,
                "Output that the student saved, which may be of other code": saved,
            },
            "disputes": desk.log.disputes(first.student, self.name, pile.answer.digest),
            "model": model,
            "guide": guide,
            "draft": Draft.on(first, items),
            "seen": seen,
            "differences": differences,
            "in_use": lambda item: bool(rubric.holders(desk, self.name, {item.id})),
            "twin": like and offer and (like.answer, asdict(Draft.of(offer, items))),
            "holder": next((others[each] for each in pile.students if each in others), ""),
        }
        return values | more


def _seen_in(form: Fields) -> Seen:
    """A page from before an upgrade may send something else. Its save is then refused."""
    try:
        return Seen.model_validate_json(form.get("seen", ""))
    except ValidationError:
        return Seen()
