"""Judging typed answers against digests, so that a handout need not spell them out."""

import hashlib
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from ..declarations import Diagnosis
from ..wire.compare import WrongForm, describe, entries, is_flat, numbers, show, words
from ..wire.values import Opaque

_SAME_WORD = {"true": "yes", "false": "no"}
_GAP = re.compile(r"(?<=[^\W\d]) (?=[^\W\d])")  # as in "over fitting", and not "1 2"
_PADDING = re.compile(r"^(it is |it's )?(an? |the )?(local )?|[.!]+$")
"""What may stand round a word without making it another answer."""
_MAX_HALVES = 8


@dataclass(frozen=True)
class Part:
    """A typed answer, or one entry of a dict of them."""

    label: str
    form: str
    right: list[str]
    mistakes: list[tuple[Diagnosis, list[str]]]
    slips: list[tuple[Diagnosis, list[str]]]
    """General relations, named only when no catalogued mistake fits."""


@dataclass(frozen=True)
class Key:
    name: str
    decimals: int
    parts: list[Part]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Key":
        def diagnoses(pairs: list[Any]) -> list[tuple[Diagnosis, list[str]]]:
            return [(Diagnosis(**diagnosis), digests) for diagnosis, digests in pairs]

        parts = [
            Part(p["label"], p["form"], p["right"], diagnoses(p["mistakes"]), diagnoses(p["slips"]))
            for p in data["parts"]
        ]
        return cls(data["name"], data["decimals"], parts)

    def forms_only(self) -> "Key":
        """A key that accepts any well-formed answer, and so confirms none, nor even its size."""
        parts = [Part(part.label, _sizeless(part.form), [], [], []) for part in self.parts]
        return Key(self.name, self.decimals, parts)

    def also(self, other: "Key") -> "Key":
        """A key that accepts, and diagnoses, what either of these does."""
        parts = [
            Part(a.label, a.form, a.right + b.right, a.mistakes + b.mistakes, a.slips + b.slips)
            for a, b in zip(self.parts, other.parts)
        ]
        return Key(self.name, self.decimals, parts)


@dataclass(frozen=True)
class PartVerdict:
    label: str
    passed: bool
    diagnoses: tuple[Diagnosis, ...] = ()
    message: str = ""


def make_key(name: str, right: Any, decimals: int, mistakes: list[tuple[Diagnosis, Any]]) -> Key:
    parts = []
    for label, value in right.items() if isinstance(right, dict) else [("", right)]:
        salt = f"{name}/{label}"
        accepted = _accepted(salt, value, decimals)
        wrong = [(diagnosis, entry(whole, label)) for diagnosis, whole in mistakes]
        known = [(f, _accepted(salt, v, decimals)) for f, v in wrong if v is not None]
        slips = [(f, _accepted(salt, v, decimals)) for f, v in _slips(value, decimals)]
        known = [(diagnosis, digests) for diagnosis, digests in known if digests != accepted]
        parts.append(Part(str(label), _form(_plain(value)), accepted, known, slips))
    return Key(name, decimals, parts)


def judge_typed(key: Key, answer: Any, question: str = "") -> list[PartVerdict]:
    """One cause that accounts for several wrong parts is likelier than another for each."""
    verdicts = [_judge_part(key, part, answer, question) for part in key.parts]
    fits = Counter(each for verdict in verdicts for each in verdict.diagnoses)
    known = Counter(each for part in key.parts for each in dict(part.mistakes))
    covers = known + Counter(each for part in key.parts for each in dict(part.slips))

    def likelihood(each: Diagnosis) -> tuple[int, float, bool]:
        return fits[each], fits[each] / covers[each], each in known

    alike: dict[tuple[Diagnosis, ...], list[int]] = {}
    for position, verdict in enumerate(verdicts):
        if verdict.diagnoses:
            best = max(map(likelihood, verdict.diagnoses))
            likeliest = tuple(x for x in verdict.diagnoses if likelihood(x) == best)
            alike.setdefault(likeliest if best[2] else likeliest[:1], []).append(position)
    for diagnoses, (first, *rest) in alike.items():
        labels = ", ".join(repr(verdicts[n].label) for n in (first, *rest))
        message = f"{labels}: not right." if rest else verdicts[first].message
        verdicts[first] = replace(verdicts[first], diagnoses=diagnoses, message=message)
        for position in rest:
            verdicts[position] = PartVerdict(verdicts[position].label, False)
    return verdicts


def tells_apart(right: Any, wrong: Any, decimals: int) -> bool:
    """Whether no rounding that the prompt allows could turn one answer into the other."""
    if isinstance(wrong, dict):
        return all(tells_apart(right[key], part, decimals) for key, part in wrong.items())
    one, other = _plain(right), _plain(wrong)
    if isinstance(one, list) or isinstance(other, list):
        return list(one) != list(other)
    return one.shape != other.shape or not (abs(one - other) <= 1.01 * 10.0**-decimals).all()


def is_blank(answer: Any) -> bool:
    if isinstance(answer, dict | list | tuple) and answer:
        return all(map(is_blank, answer.values() if isinstance(answer, dict) else answer))
    if isinstance(answer, Opaque):
        return answer.type_name == "ellipsis"
    return answer is None or (isinstance(answer, str) and answer.strip() in ("", "..."))


def _judge_part(key: Key, part: Part, answer: Any, question: str) -> PartVerdict:
    """With every diagnosis that fits this part by itself."""
    where = f"{part.label!r}: " if part.label else ""
    try:
        value = entry(entries(answer), part.label) if part.label else answer
        if is_blank(value):
            strays = unknown_keys(key, answer) if value is None else ""
            return PartVerdict(part.label, False, message=f"{where}not answered. {strays}".strip())
        plain = _plain(value, is_text="word" in part.form, wanted=part.form)
    except WrongForm as wrong:
        return PartVerdict(part.label, False, message=f"{where}{wrong}.")
    if not part.right:
        if (form := _sizeless(_form(plain))) == part.form:
            return PartVerdict(part.label, True)
        return PartVerdict(part.label, False, message=f"{where}got {form}, expected {part.form}.")
    salt = f"{key.name}/{part.label}"
    given = set(_digests(salt, plain, key.decimals))
    if isinstance(plain, list) and not any(given.intersection(each) for _, each in part.mistakes):
        given.update(_digests(salt, [_PADDING.sub("", word) for word in plain], key.decimals))
    if given.intersection(part.right):
        return PartVerdict(part.label, True)
    diagnoses = [diagnosis for diagnosis, digests in part.mistakes if given.intersection(digests)]
    slips = [diagnosis for diagnosis, digests in part.slips if given.intersection(digests)]
    if _form(plain) != part.form:
        message = f"{where}got {_form(plain)}, expected {part.form}."
    else:
        message = f"{where}{show(value)} is not right."
        if isinstance(plain, list) and not diagnoses and _is_unlisted(plain, question):
            message += " Is it one of the words that the question lists?"
    return PartVerdict(part.label, False, tuple(dict.fromkeys(diagnoses + slips)), message)


def _is_unlisted(given: list[str], question: str) -> bool:
    (listed,) = words(question) or [""]
    spellings = (re.escape(_PADDING.sub("", word)) for word in given if word not in ("yes", "no"))
    return bool(listed) and not all(re.search(rf"\b{each}\b", listed) for each in spellings)


def entry(whole: Any, label: Any) -> Any:
    """A dict's entry however its key is spelled, or with no label the whole answer."""
    if label == "":
        return whole
    return entries(whole).get("".join(words(str(label)) or []))


def unknown_keys(key: Key, answer: Any) -> str:
    """A sentence that names them, if there are any."""
    labels = dict.fromkeys((part.label for part in key.parts if part.label), True)
    given = answer.keys() if labels and hasattr(answer, "keys") else []
    strays = [each for each in itertools.islice(given, 50) if not entry(labels, each)]
    return f"The question has no key {show(strays, 80)[1:-1]}." if strays else ""


def as_asked(key: Key, answer: Any) -> Any:
    """An answer that passes, with the question's own keys too, and no numbers in quotes."""

    def usable(part: Part, value: Any) -> Any:
        if "word" in part.form or words(value) is None:
            return value
        return as_numbers(value).item() if isinstance(value, str) else as_numbers(value).tolist()

    if not key.parts[0].label:
        return usable(key.parts[0], answer)
    asked = {part.label: usable(part, entry(answer, part.label)) for part in key.parts}
    own = {str(label): value for label, value in answer.items()}
    if all(own.get(label) is value for label, value in asked.items()):
        return answer
    return dict(answer.items()) | asked


def as_numbers(value: Any) -> np.ndarray:
    """A typed answer's numbers as they are judged: also from quotes, and flat if they can be."""
    return np.asarray(_plain(value, is_text=False, wanted="numbers"))


def _plain(value: Any, is_text: bool = True, wanted: str = "") -> list[str] | np.ndarray:
    """Words in plain spelling, or numbers with rows and columns flattened to vectors."""
    spelled = words(str(value) if isinstance(value, bool | np.bool_) else value)
    if spelled is not None and is_text:
        return [_SAME_WORD.get(word, word) for word in spelled]
    if spelled is not None and not isinstance(value, bool | np.bool_):
        try:  # numbers in quotes; an exponent could ask for a billion digits
            texts = [value] if isinstance(value, str) else value
            value = [float(Fraction(each[:50]) if "/" in each else each) for each in texts]
        except (ValueError, ZeroDivisionError):
            raise WrongForm(f"got {describe(value)}, expected {wanted}") from None
    array = numbers(value, wanted)
    return array.reshape(-1) if is_flat(array) else array


def _form(plain: list[str] | np.ndarray) -> str:
    if isinstance(plain, list):
        return "a word" if len(plain) == 1 else f"a list of {len(plain)} words"
    return "a single number" if plain.size == 1 else describe(plain)


def _sizeless(form: str) -> str:
    return re.sub(r"\d+ x \d+ | of (length|shape) .*|\d+ ", "", form)


def _digests(salt: str, plain: list[str] | np.ndarray, decimals: int) -> Iterator[str]:
    """One for each spelling or precision that is allowed: two answers agree if any is shared."""
    if isinstance(plain, list):
        for spelling in (plain, [_GAP.sub("", word) for word in plain]):
            yield hashlib.sha256(f"{salt}/{spelling}".encode()).hexdigest()[:16]
        return
    for places in range(decimals, decimals + 3):
        with np.errstate(all="ignore"):
            rounded = np.round(plain, places)
            if places == decimals:  # a half may have been rounded up or down to get there
                finer = np.round(plain, places + 1)
                rounded = np.where(_is_half(plain, places), finer, rounded)
        rounded = rounded + 0.0  # which turns -0.0 into 0.0
        content = f"{salt}/{places}/{plain.shape}".encode() + rounded.astype("<f8").tobytes()
        yield hashlib.sha256(content).hexdigest()[:16]


def _accepted(salt: str, value: Any, decimals: int) -> list[str]:
    plain = _plain(value)
    if isinstance(plain, list):
        return list(dict.fromkeys(_digests(salt, plain, decimals)))
    # Each entry may be rounded to its own number of decimals. That changes nothing once it is
    # rounded again, unless it lands on a half. One that starts on a half may go either way.
    with np.errstate(all="ignore"):
        nudge = 1e-9 * (1 + np.abs(plain)) + 10.0 ** -(decimals + 4)
        low, high, finer = plain - nudge, plain + nudge, np.round(plain, decimals + 1)
        down, up = np.round(low, decimals), np.round(high, decimals)
        halves = np.flatnonzero(_is_half(finer, decimals))[:_MAX_HALVES]
    digests = {digest for each in (plain, low, high) for digest in _digests(salt, each, decimals)}
    for choice in itertools.product(*({down.flat[n], up.flat[n], finer.flat[n]} for n in halves)):
        variant = up.copy()
        variant.flat[halves] = choice
        digests.add(next(_digests(salt, variant, decimals)))
    return sorted(digests)


def _is_half(array: np.ndarray, decimals: int) -> np.ndarray:
    return np.asarray(np.abs(np.abs(array) * 10**decimals % 1 - 0.5) < 1e-7)


def _slips(value: Any, decimals: int) -> Iterator[tuple[Diagnosis, Any]]:
    plain = _plain(value)
    reversed_ = Diagnosis("reversed", "The order is reversed. Which comes first?")
    if isinstance(plain, list) or not plain.any():
        yield from [(reversed_, plain[::-1])] if isinstance(plain, list) and plain[1:] else []
        return
    yield Diagnosis("sign", "The size is right and the sign is not. Where did a minus go?"), -plain
    if plain.ndim == 2:
        yield Diagnosis("transposed", "Rows and columns are exchanged. What is a row?"), plain.T
    elif plain.size > 1:
        yield reversed_, plain[::-1]
    if plain.min() >= 0 and plain.max() <= 1:
        yield Diagnosis("percent", "This is a percentage. What is it as a fraction?"), 100 * plain
    advice = f"This is rounded too far. Can you give at least {decimals} decimals?"
    for places in range(decimals):
        if np.allclose(np.round(plain, places), plain, rtol=0.1, atol=0):
            yield Diagnosis("rounded", advice), np.round(plain, places)
    if decimals:
        cut = np.trunc(plain * 10**decimals + np.sign(plain) * 1e-6) / 10**decimals
        yield Diagnosis("cut_off", "The last decimal is cut off. Which way does it round?"), cut
