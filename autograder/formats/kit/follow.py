"""Following through: a typed answer that is right for the student's own earlier answers."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations, islice
from typing import Any

from ...checks.judge.checker import Checker
from ...checks.kinds.key import Key
from ...checks.kinds.registry import kind_of, value_kinds
from ...checks.kinds.typed import make_key
from ...checks.verdict import Verdict, listing
from ...checks.wire.compare import WrongForm
from ...checks.wire.outcome import Namespace
from ...checks.wire.values import decode
from ...kit.solutions import Solutions

_MAX_CHOICES = 63


@dataclass(frozen=True)
class Followed:
    verdict: Verdict
    slips: tuple[str, ...] = ()
    """The wrong answers at the head of the chain from which it earned marks."""
    refused: tuple[str, ...] = ()
    """Wrong answers from which it would have earned more, had they been the student's own."""


@dataclass
class Chains:
    """One submission's typed answers. `own` judges one without looking at the others."""

    checker: Checker
    solutions: Solutions
    paper: Mapping[str, Any]
    own: Callable[[str], Verdict]
    _done: dict[str, Followed] = field(default_factory=dict)

    def follow(self, name: str) -> Followed:
        if name not in self._done:
            self._done[name] = self._follow(name)
        return self._done[name]

    def _follow(self, name: str) -> Followed:
        own = self.own(name)
        if own.state != "failed" or own.value is None:
            return Followed(own)
        theirs = self._earlier(name)
        starts = {other: x for other, x in theirs.items() if self._is_their_own(other, x)}
        verdict, carried = self._best(name, starts)
        slips = self._heads(carried)
        if slips and verdict.fraction > own.fraction:
            message = f"Marked as following from your answer to {listing(list(slips))}."
            verdict = replace(verdict, messages=[message, *verdict.messages])
        refused: tuple[str, ...] = ()
        if verdict.state == "failed" and len(starts) < len(theirs):
            _, wanted = self._best(name, theirs)
            refused = tuple(other for other in wanted if other not in starts)
        return Followed(verdict, slips, refused)

    def _best(self, name: str, theirs: dict[str, Any]) -> tuple[Verdict, tuple[str, ...]]:
        """The verdict with any of these answers carried on, and the fewest that earn as much."""
        own, key = self.own(name), self.checker.keys[name]
        best, carried = own, tuple[str, ...]()
        for choice, known in self._choices(theirs):
            with suppress(Exception):  # nothing follows from an answer such as a singular matrix
                key = key.also(self._key(name, known))
            checker = replace(self.checker, keys={name: key})
            verdict = checker.judge(name, Namespace({name: decode(own.value)}))
            if verdict.fraction > best.fraction:
                best, carried = verdict, (*carried, *choice)
            elif verdict.diagnoses and not best.diagnoses and verdict.fraction == best.fraction:
                best = verdict
            if best.state == "passed":
                break
        return best, carried

    def _choices(self, theirs: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
        """They may have carried some answers on, and worked the others out afresh or unrounded."""
        fewest = (each for n in range(1, len(theirs)) for each in combinations(theirs, n))
        unrounded = {other: x for other in theirs for x in self._unrounded(other, theirs[other])}
        for choice in [*islice(fewest, _MAX_CHOICES), *[tuple(theirs)] * bool(theirs)]:
            known = {**self.paper, **{other: theirs[other] for other in choice}}
            yield choice, known
            if exact := {other: unrounded[other] for other in choice if other in unrounded}:
                yield choice, known | exact

    def _unrounded(self, name: str, given: Any) -> Iterator[Any]:
        """What a catalogued slip was before the student rounded it to write it down."""
        named, key = self.own(name).diagnoses, self.checker.keys[name]
        for each in self.solutions.mistakes_of(name):
            if each.diagnosis in named and not isinstance(given, dict):
                exact = self.solutions.evaluate(each.function, self.paper)
                if not value_kinds()[key.kind].tells_apart(exact, given, key.decimals):
                    yield exact

    def _heads(self, carried: tuple[str, ...]) -> tuple[str, ...]:
        """An answer that is shown as right is never blamed: what it followed from is."""
        heads = set()
        for name in carried:
            followed = self.follow(name)
            heads |= {*followed.slips, *[name] * (followed.verdict.state != "passed")}
        return tuple(name for name in self.checker.keys if name in heads)

    def _earlier(self, name: str) -> dict[str, Any]:
        """The answers that this one is built on and that are not exact, in the reference's form."""
        found = {}
        for other in sorted(self.solutions.depends_on(name) & self.checker.keys.keys()):
            right = self.solutions.answer(other, self.paper)
            with suppress(WrongForm):
                given = kind_of(right).carried(decode(self.own(other).value), right)
                if kind_of(right).differs(given, right):
                    found[other] = given
        return found

    def _is_their_own(self, name: str, given: Any) -> bool:
        """Whether an answer owes something to the student's numbers, so that it may be built on."""
        verdict = self.follow(name).verdict
        if verdict.fraction or verdict.diagnoses:
            return True
        earlier = {k: x for k, x in self._earlier(name).items() if self._is_their_own(k, x)}
        for known in [self.paper, {**self.paper, **earlier}]:
            with suppress(Exception):
                right = self.solutions.answer(name, known)
                if kind_of(right).resembles(given, right, [*self.paper.values()]):
                    return True
        return False

    def _key(self, name: str, known: Mapping[str, Any]) -> Key:
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            right, mistakes = self.solutions.answer(name, known), []
            for each in self.solutions.mistakes_of(name):
                with suppress(Exception):  # a mistake that cannot be worked out must cost nothing
                    mistakes.append((each.diagnosis, self.solutions.evaluate(each.function, known)))
            return make_key(name, right, self.checker.keys[name].decimals, mistakes)
