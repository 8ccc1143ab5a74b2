"""What the kinds of answer share that a student gives as `name = ...`.

A new kind must say which right answers it `recognises`, how to `read` a student's value, and what
`form` that has. The other methods have defaults that suit a value which is simply right or wrong.
"""

import hashlib
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..declarations import Diagnosis
from ..suite.results import verdict_of
from ..verdict import NOT_ATTEMPTED, Verdict
from ..wire.convert import WrongForm
from ..wire.display import show
from ..wire.outcome import Answers
from ..wire.values import Opaque
from .base import Criteria, Kind, behaviour, verdict_if_undefined
from .key import Digests, Key

_EXACT_DECIMALS = 8
_MAX_KEPT = 4000
"""A value that takes more characters than this is judged, but not kept with the result."""


@dataclass(frozen=True)
class ValueMark:
    """How one value fared: a whole answer, or one entry of a dict."""

    passed: bool
    message: str = ""
    diagnoses: tuple[Diagnosis, ...] = ()
    label: str = ""
    """The entry's label, if it is one."""
    share: float = 0.0
    """What it earns although it has not passed."""


class ValueKind(Kind):
    """Below, `right` is a value from a reference or its catalogue, `given` is a student's, and
    `value` is what `read` made of either."""

    description: str
    """What an author may write in a reference, such as "numbers"."""
    is_guessable = False
    """Whether a few tries would find the answer. If so, the self-check confirms only its form."""
    needs_checks = False
    """Whether only the author's own checks can judge it."""

    # Reading

    @abstractmethod
    def recognises(self, right: Any) -> bool:
        """Whether a reference's answer is of this kind."""

    @abstractmethod
    def read(self, given: Any, wanted: str) -> Any:
        """A student's value in one standard form, however they wrote it.

        If it is not of this kind: `raise WrongForm(f"got {describe(given)}, expected {wanted}")`.
        """

    def read_for(self, key: Key, given: Any) -> Any:
        """As `read`, for a kind that needs the question's `details` to do so."""
        return self.read(given, key.form)

    @abstractmethod
    def form(self, value: Any) -> str:
        """What sort of thing it is, such as "a vector of length 3". Students are told this."""

    def form_without_size(self, value: Any) -> str:
        """The form as an exam's self-check tells it, where even a size is secret."""
        return self.form(value)

    def as_given(self, right: Any) -> Any:
        """What a student who is right would have, if the reference wraps it in a class of ours."""
        return right

    # Judging

    def spellings(self, value: Any, decimals: int) -> Iterable[str]:
        """Texts that stand for a value. It is right if one is among the `accepted` ones."""
        # A set's own `repr` has another order in each process, and the handout is another one.
        return [repr(sorted(map(repr, value)) if isinstance(value, set | frozenset) else value)]

    def accepted(self, value: Any, decimals: int) -> Iterable[str]:
        """The spellings that count as this right or wrong answer."""
        return self.spellings(value, decimals)

    def forgiven(self, value: Any) -> Any:
        """A more lenient reading, which is tried unless the value is a catalogued mistake."""
        return value

    def relations(self, value: Any, decimals: int) -> Iterable[tuple[Diagnosis, Any]]:
        """Wrong answers that follow from any right one, each with its advice."""
        return []

    def tells_apart(self, right: Any, wrong: Any, decimals: int) -> bool:
        """Whether a student who meant one of these could never be taken to mean the other."""
        one, other = (self.read(self.as_given(x), self.description) for x in (right, wrong))
        return set(self.accepted(one, decimals)).isdisjoint(self.spellings(other, decimals))

    # Carrying a slip through

    def carried(self, given: Any, right: Any) -> Any:
        """A student's wrong value, as the reference's later answers expect to be passed it."""
        return self.read(given, self.description)

    def differs(self, carried: Any, right: Any) -> bool:
        """Whether it is anything but exactly right. Even a rounded value changes later answers."""
        return self.tells_apart(right, carried, _EXACT_DECIMALS)

    def resembles(self, carried: Any, right: Any, paper: list[Any]) -> bool:
        """Whether a wrong value looks worked out from this `paper`'s numbers, and not made up.

        Later answers earn marks for following from it only then, or if it is a known mistake.
        """
        return False

    def slips(self, right: Any) -> Iterable[tuple[str, Any]]:
        """Small slips, each with what it changes, for `verify` to carry through a paper."""
        return []

    # Showing

    def as_python(self, right: Any, decimals: int) -> str:
        """The code that a student would type, for a model notebook and an exam's key."""
        return repr(self.as_given(right))

    def advice(self, value: Any, question: str) -> str:
        """A sentence for a wrong value that has the right form and is no known mistake."""
        return ""

    def remark(self, key: Key, given: Any) -> str:
        """A sentence for the self-check to add, although the answer passes."""
        return ""

    def as_asked(self, key: Key, given: Any) -> Any:
        """An answer that passes, in the form that the lesson's later cells expect."""
        return given

    # What follows from the above. Only a kind that is not judged by digests replaces these.

    def make_key(
        self, salt: str, right: Any, decimals: int, mistakes: list[tuple[Diagnosis, Any]]
    ) -> Key:
        def read(answer: Any) -> Any:
            return self.read(self.as_given(answer), self.description)

        def digests(answer: Any) -> Digests:
            return sorted(digests_of(salt, self.accepted(answer, decimals)))

        value = read(right)
        known = []
        for diagnosis, wrong in mistakes:
            with suppress(WrongForm):  # `verify` objects to a mistake that can never be named
                known.append((diagnosis, digests(read(wrong))))
        relations = self.relations(value, decimals)
        return Key(
            self.name,
            salt,
            decimals,
            self.form(value),
            self.form_without_size(value),
            right=digests(value),
            mistakes=[(diagnosis, each) for diagnosis, each in known if each != digests(value)],
            relations=[(diagnosis, digests(read(x))) for diagnosis, x in relations],
        )

    def mark(self, key: Key, given: Any, question: str) -> list[ValueMark]:
        """One mark for each part of the answer, with every diagnosis that fits that part."""
        if is_blank(given):
            return [ValueMark(False, "not answered.")]
        try:
            value = self.read_for(key, given)
        except WrongForm as wrong:
            return [ValueMark(False, f"{wrong}.")]
        if not key.is_form_only:
            return [self.compare(key, given, value, question)]
        if not key.details and (form := self.form_without_size(value)) != key.form:
            return [ValueMark(False, f"got {form}, expected {key.form}.")]
        return [ValueMark(True)]

    def compare(self, key: Key, given: Any, value: Any, question: str) -> ValueMark:
        """The mark of a value that could be read. `question` is the lesson's prose."""
        theirs = digests_of(key.salt, self.spellings(value, key.decimals))
        if not any(theirs.intersection(each) for _, each in key.mistakes):
            theirs |= digests_of(key.salt, self.spellings(self.forgiven(value), key.decimals))
        if theirs.intersection(key.right):
            return ValueMark(True)
        known = [diagnosis for diagnosis, each in key.mistakes if theirs.intersection(each)]
        related = [diagnosis for diagnosis, each in key.relations if theirs.intersection(each)]
        if self.form(value) != key.form:
            message = f"got {self.form(value)}, expected {key.form}."
        else:
            advice = "" if known else self.advice(value, question)
            message = f"{show(given)} is not right. {advice}".strip()
        return ValueMark(False, message, tuple(dict.fromkeys(known + related)))

    def judge(self, criteria: Criteria, answers: Answers) -> Verdict:
        """By the exercise's checks if it has any, and otherwise by its key."""
        found = answers.value(criteria.exercise.name)
        if undefined := verdict_if_undefined(criteria.exercise, found):
            return undefined
        if found.value is None:
            return Verdict("failed", messages=["It is None. Does what you call return a result?"])
        if is_blank(found.value):
            return NOT_ATTEMPTED
        assert criteria.key
        question = "\n\n\n".join(criteria.manifest.prose)
        marks = with_likeliest_causes(criteria.key, self.mark(criteria.key, found.value, question))
        diagnoses = list(dict.fromkeys(each for mark in marks for each in mark.diagnoses))
        if criteria.has_checks:
            verdict = self.judge_by_checks(criteria, answers, diagnoses)
        else:
            verdict = _verdict_of_marks(marks, diagnoses)
        if criteria.key.is_form_only and not criteria.has_checks and verdict.state == "passed":
            verdict = replace(verdict, checks=[("It is well-formed, right or not.", True)])
        return replace(
            verdict,
            behaviour="" if verdict.state == "passed" else verdict.behaviour or behaviour([found]),
            value=found.encoded if len(str(found.encoded)) < _MAX_KEPT else None,
        )

    def judge_by_checks(
        self, criteria: Criteria, answers: Answers, diagnoses: list[Diagnosis]
    ) -> Verdict:
        """`diagnoses` are those that the key gives."""
        return verdict_of(criteria.run_checks(answers), diagnoses)


def is_blank(given: Any) -> bool:
    """Whether a value is still the stub's `...`, or is empty, in every one of its parts."""
    if isinstance(given, dict | list | tuple) and given:
        return all(map(is_blank, given.values() if isinstance(given, dict) else given))
    if isinstance(given, Opaque):
        return given.type_name == "ellipsis"
    return given is None or (isinstance(given, str) and given.strip() in ("", "..."))


def with_likeliest_causes(key: Key, marks: list[ValueMark]) -> list[ValueMark]:
    """One cause that accounts for several wrong entries is likelier than another for each.

    Entries that share a cause are named together, in the mark of the first.
    """
    keys = list(key.entries.values()) or [key]
    fits = Counter(each for mark in marks for each in mark.diagnoses)
    catalogued = Counter(each for part in keys for each in dict(part.mistakes))
    could_fit = catalogued + Counter(each for part in keys for each in dict(part.relations))

    def likelihood(each: Diagnosis) -> tuple[int, float, bool]:
        return fits[each], fits[each] / max(could_fit[each], 1), each in catalogued

    sharing: dict[tuple[Diagnosis, ...], list[int]] = {}
    for position, mark in enumerate(marks):
        if mark.diagnoses:
            best = max(map(likelihood, mark.diagnoses))
            likeliest = tuple(x for x in mark.diagnoses if likelihood(x) == best)
            is_catalogued = best[2]
            sharing.setdefault(likeliest if is_catalogued else likeliest[:1], []).append(position)
    marks = list(marks)
    for diagnoses, (first, *rest) in sharing.items():
        labels = ", ".join(repr(marks[n].label) for n in (first, *rest))
        message = f"{labels}: not right." if rest else marks[first].message
        marks[first] = replace(marks[first], diagnoses=diagnoses, message=message)
        for position in rest:
            marks[position] = replace(marks[position], message="", diagnoses=())
    return marks


def _verdict_of_marks(marks: list[ValueMark], diagnoses: list[Diagnosis]) -> Verdict:
    checks = [(mark.label or "The answer", mark.passed) for mark in marks]
    if all(mark.passed for mark in marks):
        return Verdict("passed", 1.0, checks=checks)
    share = sum(mark.passed or mark.share for mark in marks) / len(marks)
    texts = [" ".join([mark.message, *map(str, mark.diagnoses)]) for mark in marks]
    return Verdict("failed", share, diagnoses, list(dict.fromkeys(filter(None, texts))), checks)


def digests_of(salt: str, spellings: Iterable[str]) -> set[str]:
    texts = (f"{salt}/{each}".encode(errors="replace") for each in spellings)
    return {hashlib.sha256(text).hexdigest()[:16] for text in texts}
