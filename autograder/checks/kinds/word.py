"""An answer that is a word, a list of words, or True or False, in any reasonable spelling."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..declarations import Diagnosis
from ..wire.compare import WrongForm, words
from . import number
from .value import ValueKind

Words = list[str] | np.ndarray
"""Numbers can be read too, so that the catalogue may hold them as a mistake."""

_SAME_WORD = {"true": "yes", "false": "no"}
_GAP = re.compile(r"(?<=[^\W\d]) (?=[^\W\d])")  # as in "over fitting", and not "1 2"
_PADDING = re.compile(r"^(it is |it's )?(an? |the )?(local )?|[.!]+$")
"""What may stand round a word without making it another answer."""


class Word(ValueKind):
    description = "a word, a list of words"

    def recognises(self, right: Any) -> bool:
        return _is_truth_value(right) or words(right) is not None

    def read(self, given: Any, wanted: str) -> Words:
        spelled = words(str(given) if _is_truth_value(given) else given)
        if spelled is None:
            return number.KIND.read(given, wanted)
        return [_SAME_WORD.get(word, word) for word in spelled]

    def form(self, value: Words) -> str:
        if not isinstance(value, list):
            return number.KIND.form(value)
        return "a word" if len(value) == 1 else f"a list of {len(value)} words"

    def form_without_size(self, value: Words) -> str:
        if not isinstance(value, list):
            return number.KIND.form_without_size(value)
        return "a word" if len(value) == 1 else "a list of words"

    def spellings(self, value: Words, decimals: int) -> Iterable[str]:
        if not isinstance(value, list):
            return number.KIND.spellings(value, decimals)
        return [str(value), str([_GAP.sub("", word) for word in value])]

    def accepted(self, value: Words, decimals: int) -> Iterable[str]:
        if not isinstance(value, list):
            return number.KIND.accepted(value, decimals)
        return self.spellings(value, decimals)

    def forgiven(self, value: Words) -> Words:
        return [_PADDING.sub("", word) for word in value] if isinstance(value, list) else value

    def relations(self, value: list[str], decimals: int) -> list[tuple[Diagnosis, Any]]:
        return [(number.REVERSED, value[::-1])] if len(value) > 1 else []

    def tells_apart(self, right: Any, wrong: Any, decimals: int) -> bool:
        return list(self.read(right, "a word")) != list(self.read(wrong, "a word"))

    def carried(self, given: Any, right: Any) -> Any:
        if _is_truth_value(right):
            if (answer := list(self.read(given, "True or False"))) not in (["yes"], ["no"]):
                raise WrongForm
            return answer == ["yes"]
        spelled = words(given) or []
        if len(spelled) != len(words(right) or []):
            raise WrongForm
        return spelled[0] if isinstance(right, str) else spelled

    def resembles(self, carried: Any, right: Any, paper: list[Any]) -> bool:
        """A wrong word is a choice that the student made. A wrong True or False is a coin toss."""
        return not _is_truth_value(right)

    def as_python(self, right: Any, decimals: int) -> str:
        return repr(np.asarray(right).tolist())

    def advice(self, value: list[str], question: str) -> str:
        (listed,) = words(question) or [""]
        spellings = (_PADDING.sub("", word) for word in value if word not in ("yes", "no"))
        if listed and not all(re.search(rf"\b{re.escape(each)}\b", listed) for each in spellings):
            return "Is it one of the words that the question lists?"
        return ""


KIND = Word()


def _is_truth_value(value: Any) -> bool:
    return isinstance(value, bool | np.bool_)
