"""Following through: a typed answer that is right for the student's own earlier answers."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations, islice
from typing import Any

import numpy as np

from ...checks.judge.checker import Checker, Verdict
from ...checks.judge.submission import listing
from ...checks.kinds.typed import Key, as_numbers, entry, make_key, tells_apart
from ...checks.wire.compare import WrongForm, numbers, words
from ...checks.wire.outcome import Namespace
from ...checks.wire.values import decode
from ...kit.solutions import Solutions

_MAX_CHOICES = 63
_NEAR = 0.4
"""How far from the right answer a slip may be, as a share of how far a blind guess is."""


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
        named, decimals = self.own(name).diagnoses, self.checker.keys[name].decimals
        for each in self.solutions.mistakes_of(name):
            if each.diagnosis in named and not isinstance(given, dict):
                exact = self.solutions.evaluate(each.function, self.paper)
                if not tells_apart(exact, given, decimals):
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
                given = _conform(decode(self.own(other).value), right)
                parts = [{k: x} for k, x in given.items()] if isinstance(given, dict) else [given]
                if any(tells_apart(right, part, decimals=8) for part in parts):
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
                if _resembles(given, self.solutions.answer(name, known), [*self.paper.values()]):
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


def _conform(given: Any, right: Any) -> Any:
    if isinstance(right, dict):
        parts = dict(right)
        for label in right:
            with suppress(WrongForm):  # an entry that is left out does not spoil the rest
                parts[label] = _conform(entry(given, label), right[label])
        return parts
    if (wanted := words(right)) is not None:
        if len(spelled := words(given) or []) != len(wanted):
            raise WrongForm
        return spelled[0] if isinstance(right, str) else spelled
    array, target = as_numbers(given), numbers(right)
    # One of another shape, such as a matrix with a row left out, is carried on as it is.
    return array.reshape(target.shape)[()] if array.shape == (target.size,) else array


def _resembles(given: Any, right: Any, sources: list[Any]) -> bool:
    """Half right, or near, or copied from the wrong place among the paper's own numbers."""
    if isinstance(right, dict):  # had any entry been right, it would have earned marks
        wrong = [key for key in right if given[key] is not right[key]]
        return any(
            tells_apart(right[key], given[key], 8) and _resembles(given[key], right[key], sources)
            for key in wrong
        )
    if words(right) is not None:
        return True
    ours, theirs = numbers(right), numbers(given)
    if ours.shape == theirs.shape:
        blind = ours - ours.mean() if ours.size > 2 else ours
        is_near = np.linalg.norm(theirs - ours) <= _NEAR * np.linalg.norm(blind)
        if is_near or np.isclose(theirs, ours, rtol=0.01, atol=0).mean() >= 0.5:
            return True
    # Small whole numbers are on every paper.
    telling = {x for x in np.abs(theirs).flat if x >= 10 or x % 1}
    own = set(np.abs(ours).flat)
    for source in sources:
        with suppress(WrongForm):
            own |= set(np.abs(numbers(source)).flat)
    return len(telling & own) >= max(3, len(telling) / 2)
