"""Gives follow-through marks to a typed value that is right for the student's earlier answers.

The reference works the value out again from the student's own wrong answers, and the student's
value is judged against that.
"""

import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, islice
from typing import Any

import numpy as np

from ...checks.declarations import Function
from ...checks.judge.checker import Checker
from ...checks.kinds.key import Key
from ...checks.kinds.registry import kind_of
from ...checks.kinds.typed import as_given, make_key
from ...checks.verdict import Verdict, listing
from ...checks.wire.convert import WrongForm
from ...checks.wire.outcome import Namespace
from ...checks.wire.values import decode
from ...kit.solutions import Solutions, parameters
from .unround import room_in, unroundings

_MAX_SUBSETS = 63
"""The subsets of earlier answers grow exponentially. This covers every subset of six answers."""
_MAX_SIGNS = 30
"""Of a long list on a paper, only so many entries are tried with the other sign."""


@dataclass(frozen=True)
class Followed:
    """Holds the verdict on an answer once follow-through marks have been given."""

    verdict: Verdict
    blamed: tuple[str, ...] = ()
    """These are the wrong answers from which it followed, and so earned marks."""
    refused: tuple[str, ...] = ()
    """It would earn more by following these wrong answers, but they may be made up."""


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
            would, wanted = self._best(name, theirs)
            refused = (
                tuple(x for x in wanted if x not in followable)
                if would.fraction > verdict.fraction
                else ()
            )
        return Followed(verdict, blamed, refused)

    def _best(self, name: str, theirs: dict[str, Any]) -> tuple[Verdict, tuple[str, ...]]:
        """Return the best verdict from following some of `theirs`, and which were needed."""
        own, key = self.own(name), self.checker.keys[name]
        best, carried = own, tuple[str, ...]()
        for choice in _subsets(list(theirs)):
            for known in self._values_to_work_from(name, {x: theirs[x] for x in choice}):
                for route in self._routes(name):
                    with suppress(Exception):  # nothing follows from, say, a singular matrix
                        key = key.also(self._key(name, route, known))
            checker = replace(self.checker, keys={name: key})
            verdict = checker.judge(name, Namespace({name: decode(own.value)}))
            if verdict.fraction > best.fraction:
                best, carried = verdict, (*carried, *choice)
            elif verdict.diagnoses and not best.diagnoses and verdict.fraction == best.fraction:
                best = verdict
            if best.state == "passed":
                break
        return best, carried

    def _routes(self, name: str) -> list[Function | None]:
        """Return the right ways to work an answer out, with None for the reference's."""
        others = [x.function for x in self.solutions.right_answers() if x.exercise == name]
        return [None, *filter(parameters, others)]

    def _values_to_work_from(self, name: str, theirs: dict[str, Any]) -> list[dict[str, Any]]:
        """Return the student's earlier values as typed, and as they may have been before rounding.

        A right answer needs no unrounding, as its exact value is the reference's.
        """
        known, keys = {**self.paper, **theirs}, self.checker.keys
        found = [known]
        with suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            room = {
                (other, label): each
                for other, given in theirs.items()
                if self.own(other).state != "passed"
                for right in [self.solutions.answer(other, self.paper)]
                for label, each in room_in(given, right, keys[other].decimals).items()
            }
            work_out, typed = partial(self.solutions.answer, name), decode(self.own(name).value)
            found.extend(unroundings(known, room, work_out, typed, keys[name].decimals))
        return found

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
        used = {x for route in filter(None, self._routes(name)) for x in parameters(route)}
        used = used.union(*map(self.solutions.depends_on, [name, *used])) - {name}
        for other in sorted(used & self.checker.keys.keys()):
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
        return self._has_one_sign_misread(name, given)

    def _has_one_sign_misread(self, name: str, given: Any) -> bool:
        """Return whether an answer is right for the paper with one of its numbers negated."""
        decimals = self.checker.keys[name].decimals
        for number in sorted(self.solutions.depends_on(name) & self.paper.keys()):
            with suppress(Exception), np.errstate(all="ignore"):
                array = np.array(self.paper[number])
                for place in np.flatnonzero(array)[:_MAX_SIGNS]:
                    signs = np.where(np.arange(array.size) == place, -1, 1).reshape(array.shape)
                    right = self.solutions.answer(name, {**self.paper, number: array * signs})
                    if not kind_of(right).tells_apart(right, given, decimals):
                        return True
        return False

    def _key(self, name: str, route: Function | None, known: Mapping[str, Any]) -> Key:
        """Return the key that an answer would have if the values in `known` were right."""
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            right, mistakes = self.solutions.answer(name, known), []
            if route:
                right = kind_of(right).carried(
                    as_given(self.solutions.catalogued(name, route, known)), right
                )
            for each in [] if route else self.solutions.mistakes_of(name):
                with suppress(Exception):  # a mistake that cannot be worked out must cost nothing
                    mistakes.append((each.diagnosis, self.solutions.evaluate(each.function, known)))
            key = self.checker.keys[name]
            return make_key(key.salt, right, key.decimals, mistakes)


def _subsets(names: list[str]) -> list[tuple[str, ...]]:
    """Smallest first. A student may have used some answers, and worked the others out again."""
    fewest = (each for n in range(1, len(names)) for each in combinations(names, n))
    return [*islice(fewest, _MAX_SUBSETS), *[tuple(names)] * bool(names)]
