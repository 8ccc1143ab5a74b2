"""One mistake costs once: an answer is judged as if the answers that it builds on were right."""

import warnings
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np

from ..checks.data.compare import numbers, shaped_like, words
from ..checks.data.values import decode, encode
from ..checks.judge.checker import Checker, Verdict
from ..checks.judge.submission import Submission, listing, with_pointer
from ..checks.judge.typed import Key, as_numbers, entry, make_key, tells_apart
from ..checks.notebook.cells import Cell
from ..checks.worker.processes import Workers
from ..checks.worker.session import Session
from ..kit.solutions import Solutions

_MAX_CHOICES = 63


@dataclass
class Judge:
    submission: Submission
    checker: Checker
    solutions: Solutions
    paper: Mapping[str, Any]
    model_functions: list[str]
    workers: Workers
    costs_once: bool
    stack: ExitStack
    _own: dict[str, Verdict] = field(default_factory=dict)
    _final: dict[str, Verdict] = field(default_factory=dict)

    def verdict(self, name: str) -> Verdict:
        if name not in self._final:
            self._final[name] = self._verdict(name)
        return self._final[name]

    def _verdict(self, name: str) -> Verdict:
        verdict = self.own(name)
        if verdict.state != "failed":
            return verdict
        wrong = [other for other in self.submission.uses(name) if self.own(other).state != "passed"]
        if not self.costs_once:
            return with_pointer(verdict, wrong)
        if wrong:
            verdict = self._with_right_helpers(name, verdict, wrong)
        if verdict.state == "failed" and name in self.checker.keys:
            verdict = self._followed_through(name, verdict)
        return verdict

    def own(self, name: str) -> Verdict:
        if name not in self._own:
            self._own[name] = self.submission.judge(self.checker, name)
        return self._own[name]

    def _with_right_helpers(self, name: str, own: Verdict, wrong: list[str]) -> Verdict:
        stand_ins = {
            other: {"value": encode(self.solutions.answer(other, self.paper))}
            if other in self.checker.keys
            else {}
            for other in wrong
        }

        def oracle(helper: str, call: str) -> dict[str, Any]:
            if stand_ins.get(helper) != {}:
                return {}
            outcome = self._model.call(helper, call, remember=False)
            return {} if outcome.error else {"value": outcome.encoded}

        carried = self.submission.judge(self.checker, name, stand_ins, oracle)
        same = carried.state == "failed" and carried.behaviour == own.behaviour
        if same or carried.fraction < own.fraction:
            return own
        faulty = listing([x for x in wrong if self.verdict(x).state != "passed"] or wrong)
        if carried.state == "passed":
            message = f"Your method is right, and keeps its marks. The fault is in {faulty}."
            return replace(carried, messages=[message], value=own.value)
        # Its own words could repeat what the right helpers told it, so only ours are passed on.
        diagnoses = [
            each
            for each in carried.diagnoses
            if each.id != "changed_argument" or each in own.diagnoses
        ]
        message = f"It uses {faulty}, which is not right. It also has a fault of its own."
        messages = [message, *map(str, diagnoses)]
        return replace(
            carried, state="failed", diagnoses=diagnoses, messages=messages, value=own.value
        )

    @cached_property
    def _model(self) -> Session:
        """The student chooses the arguments, so the model answers run in a worker of their own."""
        cells = [Cell(True, source, n) for n, source in enumerate(self.model_functions, 1)]
        model = Submission(cells, self.submission.manifest, self.workers)
        return self.stack.enter_context(model).answers

    def _followed_through(self, name: str, own: Verdict) -> Verdict:
        """A typed answer that is right for the student's own earlier answers."""
        earlier = sorted(self.solutions.depends_on(name) & self.checker.keys.keys())
        theirs = {other: slip for other in earlier if (slip := self._slip(other)) is not None}
        if not theirs:
            return own
        # They may have carried some of these on, and worked the others out afresh or unrounded.
        choices = (each for n in range(len(theirs), 0, -1) for each in combinations(theirs, n))
        key = self.checker.keys[name]
        for carried in islice(choices, _MAX_CHOICES):
            known = {**self.paper, **{other: theirs[other] for other in carried}}
            with suppress(Exception):  # nothing follows from an answer such as a singular matrix
                key = key.also(self._key(name, known))
        followed = self.submission.judge(replace(self.checker, keys={name: key}), name)
        if followed.fraction <= own.fraction:
            return (
                followed if followed.diagnoses and not own.diagnoses and not own.fraction else own
            )
        sources = [other for other in theirs if self.own(other).state != "passed"] or list(theirs)
        message = f"Marked as following from your answer to {listing(sources)}."
        return replace(followed, messages=[message, *followed.messages])

    def _key(self, name: str, known: Mapping[str, Any]) -> Key:
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            right, mistakes = self.solutions.answer(name, known), []
            for each in self.solutions.mistakes_of(name):
                with suppress(Exception):  # a mistake that cannot be worked out must cost nothing
                    mistakes.append((each.diagnosis, self.solutions.evaluate(each.function, known)))
            return make_key(name, right, self.checker.keys[name].decimals, mistakes)

    def _slip(self, name: str) -> Any:
        """A typed answer in the reference's own form, unless it is exact or cannot be built on."""
        right = self.solutions.answer(name, self.paper)
        try:
            given = _conform(decode(self.own(name).value), right)
        except AssertionError:
            return None
        parts = [{key: x} for key, x in given.items()] if isinstance(given, dict) else [given]
        return given if any(tells_apart(right, part, decimals=8) for part in parts) else None


def _conform(given: Any, right: Any) -> Any:
    if isinstance(right, dict):
        parts = dict(right)
        for label in right:
            with suppress(AssertionError):  # an entry that is left out does not spoil the rest
                parts[label] = _conform(entry(given, label), right[label])
        return parts
    if (wanted := words(right)) is not None:
        spelled = words(given) or []
        assert len(spelled) == len(wanted)
        return spelled[0] if isinstance(right, str) else spelled
    array = shaped_like(as_numbers(given), numbers(right))
    assert not _is_filler(array) or _is_filler(numbers(right))
    return array[()]


def _is_filler(array: np.ndarray) -> bool:
    """Zeros, or one number over and over, are no slip, and would make what follows trivial."""
    return len(np.unique(array)) == 1 and array.size > (2 if array.any() else 1)
