"""Gives follow-through marks to a typed value that is right for the student's earlier answers.

The reference works the value out again from the student's own wrong answers, and the student's
value is judged against that.
"""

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

_MAX_SUBSETS = 63
"""The subsets of earlier answers grow exponentially. This covers every subset of six answers."""


@dataclass(frozen=True)
class Followed:
    """Holds the verdict on an answer once follow-through marks have been given."""

    verdict: Verdict
    blamed: tuple[str, ...] = ()
    """These are the wrong answers from which it followed, and so earned marks."""
    refused: tuple[str, ...] = ()
    """It would earn more by following these wrong answers, but they seem to be made up."""


@dataclass
class Chains:
    """Follows the chains of typed answers in one submission.

    `paper` has the student's own numbers, and `own` judges an answer without looking at the others.
    """

    checker: Checker
    solutions: Solutions
    paper: Mapping[str, Any]
    own: Callable[[str], Verdict]
    _done: dict[str, Followed] = field(default_factory=dict)

    def follow(self, name: str) -> Followed:
        """Judge an answer, allowing for the student's wrong answers that it is built on."""
        if name not in self._done:
            self._done[name] = self._follow(name)
        return self._done[name]

    def _follow(self, name: str) -> Followed:
        own = self.own(name)
        if own.state != "failed" or own.value is None:
            return Followed(own)
        theirs = self._inexact_earlier(name)
        followable = {other: x for other, x in theirs.items() if self._seems_worked_out(other, x)}
        verdict, carried = self._best(name, followable)
        blamed = self._to_blame_for(carried)
        if blamed and verdict.fraction > own.fraction:
            message = f"Marked as following from your answer to {listing(list(blamed))}."
            verdict = replace(verdict, messages=[message, *verdict.messages])
        refused: tuple[str, ...] = ()
        if verdict.state == "failed" and len(followable) < len(theirs):
            _, wanted = self._best(name, theirs)
            refused = tuple(other for other in wanted if other not in followable)
        return Followed(verdict, blamed, refused)

    def _best(self, name: str, theirs: dict[str, Any]) -> tuple[Verdict, tuple[str, ...]]:
        """Return the best verdict from following some of `theirs`, and which were needed."""
        own, key = self.own(name), self.checker.keys[name]
        best, carried = own, tuple[str, ...]()
        for choice, known in self._subsets(theirs):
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

    def _subsets(self, theirs: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
        """Yield subsets of the earlier answers, smallest first, each with the values to work from.

        A student may have used some of their earlier answers, and worked the others out again. They
        may also have used a value before they rounded it.
        """
        fewest = (each for n in range(1, len(theirs)) for each in combinations(theirs, n))
        unrounded = {other: x for other in theirs for x in self._unrounded(other, theirs[other])}
        for choice in [*islice(fewest, _MAX_SUBSETS), *[tuple(theirs)] * bool(theirs)]:
            known = {**self.paper, **{other: theirs[other] for other in choice}}
            yield choice, known
            if exact := {other: unrounded[other] for other in choice if other in unrounded}:
                yield choice, known | exact

    def _unrounded(self, name: str, given: Any) -> Iterator[Any]:
        """Yield the exact value of each known mistake that rounds to the student's answer."""
        named, key = self.own(name).diagnoses, self.checker.keys[name]
        for each in self.solutions.mistakes_of(name):
            if each.diagnosis in named and not isinstance(given, dict):
                exact = self.solutions.evaluate(each.function, self.paper)
                if not value_kinds()[key.kind].tells_apart(exact, given, key.decimals):
                    yield exact

    def _to_blame_for(self, carried: tuple[str, ...]) -> tuple[str, ...]:
        """Return the wrong answers to blame for following from the `carried` ones.

        An answer that passed by following is never blamed itself: the slips behind it are.
        """
        heads = set()
        for name in carried:
            followed = self.follow(name)
            heads |= {*followed.blamed, *[name] * (followed.verdict.state != "passed")}
        return tuple(name for name in self.checker.keys if name in heads)

    def _inexact_earlier(self, name: str) -> dict[str, Any]:
        """Return the student's values that this answer is built on and that are not exactly right.

        Each is converted to the form in which the reference expects it.
        """
        found = {}
        for other in sorted(self.solutions.depends_on(name) & self.checker.keys.keys()):
            right = self.solutions.answer(other, self.paper)
            with suppress(WrongForm):
                given = kind_of(right).carried(decode(self.own(other).value), right)
                if kind_of(right).differs(given, right):
                    found[other] = given
        return found

    def _seems_worked_out(self, name: str, given: Any) -> bool:
        """Return whether an answer seems worked out from the student's numbers, and not made up.

        Only such an answer may be followed.
        """
        verdict = self.follow(name).verdict
        if verdict.fraction or verdict.diagnoses:
            return True
        earlier = {
            k: x for k, x in self._inexact_earlier(name).items() if self._seems_worked_out(k, x)
        }
        for known in [self.paper, {**self.paper, **earlier}]:
            with suppress(Exception):
                right = self.solutions.answer(name, known)
                if kind_of(right).resembles(given, right, [*self.paper.values()]):
                    return True
        return False

    def _key(self, name: str, known: Mapping[str, Any]) -> Key:
        """Return the key that an answer would have if the values in `known` were right."""
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            right, mistakes = self.solutions.answer(name, known), []
            for each in self.solutions.mistakes_of(name):
                with suppress(Exception):  # a mistake that cannot be worked out must cost nothing
                    mistakes.append((each.diagnosis, self.solutions.evaluate(each.function, known)))
            return make_key(name, right, self.checker.keys[name].decimals, mistakes)
