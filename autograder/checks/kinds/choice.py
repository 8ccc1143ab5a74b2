"""An answer that is picked from a list: one option, or all that apply."""

import json
import re
from contextlib import suppress
from typing import Any

import numpy as np

from ..declarations import Choice, Diagnosis
from ..wire.convert import WrongForm
from ..wire.display import describe, show
from .key import Key
from .value import ValueKind, ValueMark

_AROUND = " \t\n()[]{}.:'\""
_BETWEEN = re.compile(r"\s*(?:[,;&+/]|\band\b)\s*", re.IGNORECASE)
_WITH_ITS_TEXT = re.compile(r"\(?(\w+)[).:]\s+(?!(?:or|and|not)\b)(\w\w.*)", re.DOTALL)
"""Matches an option that was copied whole, as in "(b) It is convex"."""
_MAX_PICKS = 200


class ChoiceKind(ValueKind):
    description = "a Choice"
    is_guessable = True

    def recognises(self, right: Any) -> bool:
        return isinstance(right, Choice)

    def as_given(self, right: Any) -> Any:
        if not isinstance(right, Choice):
            return right
        return list(right.picks) if right.is_all_that_apply else right.picks[0]

    def read(self, given: Any, wanted: str) -> list[str]:
        """What the student typed for each pick."""
        given = given.tolist() if isinstance(given, np.ndarray) else given
        items = list(given) if isinstance(given, list | tuple | set) else [given]
        if len(items) > _MAX_PICKS or not all(isinstance(x, str | int | float) for x in items):
            raise WrongForm(f"got {describe(given)}, expected {wanted}")
        return [f"{x:g}" if isinstance(x, float) else str(x)[:1000] for x in items]

    def read_for(self, key: Key, given: Any) -> list[str]:
        picks = self._picks(given, key.details["among"], key.form)
        if len(picks) != 1 and not key.details["is_all_that_apply"]:
            raise WrongForm(f"got {len(picks)} options, expected {key.form}")
        return picks

    def _picks(self, given: Any, among: list[str], wanted: str) -> list[str]:
        """The options that were meant, in the question's order and spelling."""
        found = [_options_in(text, among) for text in self.read(self.as_given(given), wanted)]
        if not all(found):
            raise WrongForm(f"got {show(given, 80)}, expected {wanted}")
        return [option for option in among if any(option in each for each in found)]

    def form(self, value: list[str]) -> str:
        return "a choice"

    def make_key(
        self, salt: str, right: Any, decimals: int, mistakes: list[tuple[Diagnosis, Any]]
    ) -> Key:
        """It spells the answer out, since no handout has it: any digest of a letter is guessed."""
        among, known = list(right.among), []
        form = f"{'a list of some' if right.is_all_that_apply else 'one'} of {show(among)[1:-1]}"
        for diagnosis, wrong in mistakes:
            with suppress(WrongForm):
                known.append((diagnosis, [json.dumps(self._picks(wrong, among, form))]))
        details = {"among": among, "is_all_that_apply": right.is_all_that_apply}
        picks = [json.dumps(right.picks)]
        return Key(self.name, salt, decimals, form, form, picks, known, details=details)

    def compare(self, key: Key, given: Any, value: list[str], question: str) -> ValueMark:
        picks, answers = set(value), [set(json.loads(each)) for each in key.right]
        if picks in answers:
            return ValueMark(True)
        right = max(answers, key=lambda each: _share(picks, each))
        mistakes = [(diagnosis, set(json.loads(each[0]))) for diagnosis, each in key.mistakes]
        known = [diagnosis for diagnosis, each in mistakes if each == picks]
        # A mistake that names only wrong options has advice for all who pick them.
        known = known or [
            diagnosis for diagnosis, each in mistakes if each and each <= picks - right
        ]
        message = f"{value[0]!r} is not right." if value else ""
        if key.details["is_all_that_apply"]:
            message = (
                f"It was read as {show(value)}: {len(picks & right)} right, {len(picks - right)} "
                f"wrong and {len(right - picks)} missing. Each wrong pick cancels a right one."
            )
        return ValueMark(False, message, tuple(dict.fromkeys(known)), share=_share(picks, right))

    def tells_apart(self, right: Any, wrong: Any, decimals: int) -> bool:
        return self._picks(wrong, list(right.among), self.description) != list(right.picks)

    def carried(self, given: Any, right: Any) -> Any:
        if not (picks := self.read_for(self.make_key("", right, 0, []), given)):
            raise WrongForm
        return Choice(picks if right.is_all_that_apply else picks[0], right.among)

    def resembles(self, carried: Any, right: Any, paper: list[Any]) -> bool:
        """Every option is one that the question offers, so none is made up."""
        return True

    def remark(self, key: Key, given: Any) -> str:
        with suppress(WrongForm):
            picks = show(self.read_for(key, given))[1:-1] or "no option"
            return f"It was read as {picks}. The self-check does not say whether that is right."
        return ""


KIND = ChoiceKind()


def _share(picks: set[str], right: set[str]) -> float:
    return max(len(picks & right) - len(picks - right), 0) / len(right)


def _options_in(text: str, among: list[str]) -> list[str]:
    """The options in `b`, `(B)`, `option b`, `a, c and d` or `acd`, if it has nothing else."""

    def option(piece: str) -> str | None:
        bare = re.sub(r"(?i)^(option|answer|choice)s?\b", "", piece.strip(_AROUND)).strip(_AROUND)
        spellings = {" ".join(each.casefold().split()) for each in (piece, bare)}
        return next(
            (each for each in among if " ".join(each.casefold().split()) in spellings), None
        )

    def pieces(parts: list[str]) -> list[str]:
        return [each for each in parts if each.strip(_AROUND)]

    parts = pieces(_BETWEEN.split(text))
    words = pieces([word for each in parts for word in each.split()])
    letters = pieces(list("".join(words))) if all(len(each) == 1 for each in among) else []
    label = _WITH_ITS_TEXT.fullmatch(text.strip())
    names_more = label and any(map(option, re.findall(r"(?<![\w(])\(?(\w+)\)", label[2])))
    labels = [label[1]] if label and not names_more else []
    for reading in ([text], parts, words, letters * all(map(str.isalpha, among)), labels):
        if None not in (found := list(map(option, reading))) and found:
            return list(filter(None, found))
    return []
