"""One marker at one question: from what their browser sends to what the page shows next."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from werkzeug.datastructures import MultiDict

from ..pages import number
from ..release.questions import question
from ..release.record import load_numbers
from . import decisions
from .decisions import Draft, Overtaken, Refused
from .desk import Desk
from .handed_in import outputs, saved_outputs
from .piles import Pile
from .turns import Turns

Fields = MultiDict[str, str]
Page = dict[str, Any]


@dataclass(frozen=True)
class Question:
    desk: Desk
    name: str
    marker: str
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
        action, pile, alone = form.get("action"), self.find(form), bool(form.get("alone"))
        texts = (form.get(key, "") for key in ("mark", "adjustment", "comment", "referred"))
        draft = Draft(tuple(form.getlist("item")), *texts)
        kept = {"draft": draft, "seal": form.get("seal", ""), "alone": alone}
        try:
            if action == "undo":
                return self._undo(form.get("undo", ""))
            if pile is None:
                raise Refused("That answer is no longer among those that count.")
            if action == "rubric":
                added = self._edit_rubric(form)
                kept["draft"] = replace(draft, items=draft.items + added)
                return self._again(form, news="The rubric is saved.", **kept)
            if action == "skip":
                return self._next(pile, news="Skipped. It comes back at the end.")
            return self._save(pile, form, draft)
        except Overtaken as error:
            return self._again(form, refusal=str(error), mine=draft, alone=alone)
        except Refused as error:
            is_editing = action == "rubric"
            return self._again(form, refusal=str(error), is_editing=is_editing, **kept)

    def _again(self, form: Fields, **more: Any) -> Page:
        if pile := self.find(form):
            return self._page(pile, **more)
        return self._next(None, refusal=more.get("refusal", ""))

    def _save(self, pile: Pile, form: Fields, draft: Draft) -> Page:
        action, student = form.get("action"), pile.first.student
        is_undecided = not (draft.items or draft.mark.strip() or draft.adjustment.strip())
        waits = pile.answer.waits
        is_unmarked = waits == "disputed" or (waits and pile.answer.automatic is None)
        if action == "save" and is_unmarked and is_undecided and not draft.referred.strip():
            raise Refused("This has no mark yet. Press an item's number, 0 for none, or S to skip.")
        news = ""
        is_meant, seal = action == "save" or draft != Draft.on(pile.first), form.get("seal", "")
        if is_meant and decisions.save(self.desk, self.marker, self.name, pile, seal, draft):
            news = self._saved(pile)
        if form.get("alone"):
            return self._page(self._pile_of(student, alone=True), alone=True, news=news)
        if action == "save":
            return self._next(pile, news=news)
        piles = self._listed()
        at = next((n for n, each in enumerate(piles) if student in each.students), 0)
        step = -1 if action == "previous" else 1
        return self._page(piles[(at + step) % len(piles)] if piles else None, news=news)

    def _saved(self, pile: Pile) -> str:
        sheet, count = self.desk.sheet(pile.first.student, self.name), len(pile.sheets)
        answer = (sheet or pile.first).answer
        what = "Referred" if answer.referred else "Saved"
        score = (
            "" if answer.score is None else f": {number(answer.score)} / {number(answer.max_score)}"
        )
        return what + score + f", for {count} students" * (count > 1) + "."

    def _edit_rubric(self, form: Fields) -> tuple[str, ...]:
        """Gives the ids of the items that are new."""
        rows = zip(*(form.getlist(f"item_{key}") for key in ("id", "was", "points", "comment")))
        added = []
        for key, was, points, comment in rows:
            is_touched = f"{points}, {comment}" != was if key else points.strip() or comment.strip()
            if is_touched:
                added.append(
                    decisions.edit_item(
                        self.desk, self.marker, self.name, key, was, points, comment
                    )
                )
        return tuple(each.id for each in added if each)

    def _undo(self, key: str) -> Page:
        change = decisions.undo(self.desk, self.marker, self.name, key)
        if change.item:
            return self._next(None, news="Your edit of the rubric is undone.")
        student, alone = next(iter(change.marks)), False
        if pile := self._pile_of(student):
            alone = len(change.marks) == 1 < len(pile.sheets)
        return self._page(self._pile_of(student, alone), alone=alone, news="Undone.")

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
        return self._page(self.turns.following(self.marker, wanted), **more)

    def _common(self) -> Page:
        desk = self.desk
        return {
            "desk": desk,
            "exercise": desk.release.manifest.exercises[self.name],
            "rubric": desk.log.rubric(self.name),
        }

    def _page(self, pile: Pile | None, **more: Any) -> Page:
        desk, piles, others = self.desk, self.desk.piles(self.name), self.turns.others(self.marker)
        values = self._common() | {
            "pile": pile,
            "left": [each for each in piles if each.waits],
            "waiting": sum(len(each.sheets) for each in piles if each.waits),
            "total": sum(len(each.sheets) for each in piles),
            "undo": decisions.last_change(desk, self.marker, self.name),
            "others": sorted(set(others.values())),
            "stamp": decisions.stamp,
        }
        values |= {"news": "", "refusal": "", "mine": None, "alone": False, "is_editing": False}
        if pile is None:
            self.turns.leave(self.marker)
            return values | more
        self.turns.take(self.marker, pile)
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
        offer = like.mark if like and pile.waits else None
        values |= {
            "question": question(desk.course, desk.release, self.name, numbers),
            "outputs": {
                "Output": ran,
                "Output that the student saved, which may be of other code": saved,
            },
            "disputes": desk.log.disputes(first.student, self.name, pile.answer.digest),
            "model": model,
            "guide": guide,
            "draft": Draft.on(first),
            "seal": pile.seal,
            "twin": like and offer and (like.answer, asdict(Draft.of(offer))),
            "holder": next((others[each] for each in pile.students if each in others), ""),
        }
        return values | more
