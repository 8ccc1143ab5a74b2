"""An answer that is a word, a list of words, or True or False, in any reasonable spelling."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..declarations import Diagnosis
from ..wire.convert import WrongForm, texts, words
from . import number
from .key import Key
from .value import ValueKind, ValueMark, digests_of

Words = list[str] | np.ndarray
"""Numbers can be read too, so that the catalogue may hold them as a mistake."""

_SAME_WORD = {"true": "yes", "false": "no"}
_WORD = r"[^\W\d_]{3}"
"""Three letters in a row make a word. Anything less may be a symbol, and is not forgiven."""
_GAP = re.compile(rf"(?<!\ba)(?<!\ban) (?={_WORD})(?<=[^\W\d] )|(?<={_WORD}) (?=[^\W\d])")
"""As in "over fitting", and not in "1 2", "a b" or "a typical"."""
_PADDING = re.compile(
    rf"^((it|this|the model|the answer) is |it's )?(the |an? (?=.*{_WORD}))?"
    r"(local (?=minim|maxim|optim|extrem))?"
    rf"|\.+$|(?<={_WORD})!+$"
)
"""What may stand round a word without making it another answer."""
_QUOTED = re.compile(r"""["“`]+([^"“”`\n]{1,60})["”`]+""")


class Word(ValueKind):
    description = "a word, a list of words"

    def recognises(self, right: Any) -> bool:
        return _is_truth_value(right) or words(right) is not None

    def read(self, given: Any, wanted: str) -> Words:
        typed = texts(str(given) if _is_truth_value(given) else given)
        return number.KIND.read(given, wanted) if typed is None else [x.strip() for x in typed]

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
        return [str(_plain(value)), str([_GAP.sub("", word) for word in _plain(value)])]

    def accepted(self, value: Words, decimals: int) -> Iterable[str]:
        if not isinstance(value, list):
            return number.KIND.accepted(value, decimals)
        return [*self.spellings(value, decimals), *map(_exactly, enumerate(value))]

    def forgiven(self, value: Words) -> Words:
        if not isinstance(value, list):
            return value
        return [_PADDING.sub("", word) for word in _plain(value)]

    def compare(self, key: Key, given: Any, value: Words, question: str) -> ValueMark:
        """One option of those that a question quotes is never taken for another."""
        lists = [_QUOTED.findall(paragraph) for paragraph in question.split("\n\n")]
        is_listed = any(_is_right(key, 0, option) for options in lists for option in options)
        if isinstance(value, list) and _is_another_option(key, value, lists):
            key = replace(key, right=[])
        return super().compare(key, given, value, question * is_listed)

    def relations(self, value: list[str], decimals: int) -> list[tuple[Diagnosis, Any]]:
        return [(number.REVERSED, value[::-1])] if len(value) > 1 else []

    def tells_apart(self, right: Any, wrong: Any, decimals: int) -> bool:
        one, other = (self.read(each, "a word") for each in (right, wrong))
        return not isinstance(other, list) or _plain(list(one)) != _plain(other)

    def carried(self, given: Any, right: Any) -> Any:
        if _is_truth_value(right):
            if (answer := _plain([*map(str, self.read(given, "True or False"))])) not in (
                ["yes"],
                ["no"],
            ):
                raise WrongForm
            return answer == ["yes"]
        spelled = [_PADDING.sub("", word) for word in words(given) or []]
        if len(spelled) != len(words(right) or []):
            raise WrongForm
        return spelled[0] if isinstance(right, str) else spelled

    def resembles(self, carried: Any, right: Any, paper: list[Any]) -> bool:
        """A wrong word is a choice that the student made. A wrong True or False is a coin toss."""
        return not _is_truth_value(right)

    def as_python(self, right: Any, decimals: int) -> str:
        return repr(np.asarray(right).tolist())

    def advice(self, value: Words, question: str) -> str:
        if not isinstance(value, list):
            return ""
        (listed,) = words(question) or [""]
        spellings = (_PADDING.sub("", word) for word in _plain(value) if word not in ("yes", "no"))
        if listed and not all(
            re.search(rf"(?<!\w){re.escape(each)}(?!\w)", listed) for each in spellings
        ):
            return "Is it one of the words that the question lists?"
        return ""


KIND = Word()


def _is_truth_value(value: Any) -> bool:
    return isinstance(value, bool | np.bool_)


def _plain(typed: list[str]) -> list[str]:
    return [_SAME_WORD.get(word, word) for word in words(typed) or []]


def _exactly(place_and_word: tuple[int, str]) -> str:
    return f"exactly {place_and_word}"


def _is_right(key: Key, place: int, word: str) -> bool:
    return not digests_of(key.salt, [_exactly((place, word))]).isdisjoint(key.right)


def _is_another_option(key: Key, typed: list[str], lists: list[list[str]]) -> bool:
    """A capital or a hyphen may differ where the same word is quoted twice, but not a symbol's."""
    return any(
        _is_right(key, place, other) and (len(other) < 3 or words(other) != words(word))
        for options in lists
        for place, word in enumerate(typed)
        if word in options and not _is_right(key, place, word)
        for other in options
    )
