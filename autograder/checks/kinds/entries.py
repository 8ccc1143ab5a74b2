"""An answer that is a dict. Each entry is of a kind of its own, and earns an equal share."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from ..declarations import Diagnosis
from ..wire.convert import WrongForm, entries, words
from ..wire.display import show
from .key import Key
from .registry import kind_of, value_kinds
from .value import ValueKind, ValueMark


class Entries(ValueKind):
    description = "a dict of these"

    def recognises(self, right: Any) -> bool:
        is_filled = isinstance(right, dict) and bool(right)
        return is_filled and not any(isinstance(each, dict) for each in right.values())

    def read(self, given: Any, wanted: str) -> dict[str, Any]:
        return entries(given)

    def form(self, value: Any) -> str:
        return "a dict"

    def as_given(self, right: Any) -> Any:
        given = {label: kind_of(each).as_given(each) for label, each in right.items()}
        return right if all(given[label] is right[label] for label in right) else given

    def make_key(
        self, salt: str, right: Any, decimals: int, mistakes: list[tuple[Diagnosis, Any]]
    ) -> Key:
        """A mistake need list only the entries that it gets wrong."""
        keys = {}
        for label, value in right.items():
            wrong = [(diagnosis, entry(whole, label)) for diagnosis, whole in mistakes]
            wrong = [(diagnosis, each) for diagnosis, each in wrong if each is not None]
            keys[str(label)] = kind_of(value).make_key(f"{salt}/{label}", value, decimals, wrong)
        return Key(self.name, salt, decimals, "a dict", "a dict", entries=keys)

    def mark(self, key: Key, given: Any, question: str) -> list[ValueMark]:
        marks = []
        for label, own_key in key.entries.items():
            try:
                value = entry(given, label)
            except WrongForm as wrong:
                found = [ValueMark(False, f"{wrong}.")]
            else:
                found = value_kinds()[own_key.kind].mark(own_key, value, question)
                if value is None:
                    found = [ValueMark(False, f"not answered. {_strays(key, given)}".strip())]
            for mark in found:
                message = f"{label!r}: {mark.message}" if mark.message else ""
                marks.append(replace(mark, label=label, message=message))
        return marks

    def tells_apart(self, right: Any, wrong: Any, decimals: int) -> bool:
        return all(
            kind_of(right[label]).tells_apart(right[label], each, decimals)
            for label, each in wrong.items()
        )

    def differs(self, carried: Any, right: Any) -> bool:
        return any(kind_of(each).differs(carried[label], each) for label, each in right.items())

    def carried(self, given: Any, right: Any) -> Any:
        """An entry that cannot be read is taken to be right, so that it does not spoil the rest."""
        carried = dict(right)
        for label, value in right.items():
            with suppress(WrongForm):
                carried[label] = kind_of(value).carried(entry(given, label), value)
        return carried

    def resembles(self, carried: Any, right: Any, paper: list[Any]) -> bool:
        """Only wrong entries are looked at. Had any been right, the answer would have marks."""
        return any(
            kind_of(value).differs(carried[label], value)
            and kind_of(value).resembles(carried[label], value, paper)
            for label, value in right.items()
        )

    def as_python(self, right: Any, decimals: int) -> str:
        pairs = (f"{label!r}: {kind_of(x).as_python(x, decimals)}" for label, x in right.items())
        return "{" + ", ".join(pairs) + "}"

    def remark(self, key: Key, given: Any) -> str:
        remarks = []
        for label, own_key in key.entries.items():
            with suppress(WrongForm):
                if text := value_kinds()[own_key.kind].remark(own_key, entry(given, label)):
                    remarks.append(f"{label!r}: {text}")
        return " ".join([*remarks, _strays(key, given)]).strip()

    def slips(self, right: Any) -> Iterator[tuple[str, Any]]:
        for label, value in right.items():
            for what, wrong in kind_of(value).slips(value):
                yield what, right | {label: wrong}

    def as_asked(self, key: Key, given: Any) -> Any:
        """With the question's own spelling of each label, as well as the student's."""
        asked = {
            label: value_kinds()[each.kind].as_asked(each, entry(given, label))
            for label, each in key.entries.items()
        }
        own = {str(label): value for label, value in given.items()}
        if all(own.get(label) is value for label, value in asked.items()):
            return given
        return dict(given.items()) | asked


KIND = Entries()


def entry(whole: Any, label: Any) -> Any:
    """A dict's entry however its label is spelled, or None. With no label, the whole answer."""
    if label == "":
        return whole
    loosely = entries(whole).get("".join(words(str(label)) or []))
    return next((value for key, value in whole.items() if str(key) == str(label)), loosely)


def _strays(key: Key, given: Any) -> str:
    """Names the student's labels that the question does not have."""
    asked = dict.fromkeys(key.entries, True)
    labels = given.keys() if hasattr(given, "keys") else []
    strays = [each for each in islice(labels, 50) if not entry(asked, each)]
    return f"The question has no key {show(strays, 80)[1:-1]}." if strays else ""
