"""One mistake costs once: an answer is judged as if the answers that it builds on were right."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...checks.judge.checker import Checker, Verdict
from ...checks.judge.submission import Submission, listing, with_pointer
from ...checks.kinds.typed import entry
from ...checks.wire.compare import WrongForm, numbers
from ...checks.wire.values import encode
from ...checks.wire.view import View
from ...kit.solutions import Solutions
from .follow import Chains

_MUCH = 0.25
"""Of a paper's marks."""


@dataclass
class Judge:
    submission: Submission
    checker: Checker
    solutions: Solutions
    paper: Mapping[str, Any]
    model: Callable[[], Submission]
    costs_once: bool
    stack: ExitStack
    _own: dict[str, Verdict] = field(default_factory=dict)
    _final: dict[str, Verdict] = field(default_factory=dict)
    _stand_ins: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    _followed: list[str] = field(default_factory=list)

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
            followed = self._chains.follow(name).verdict
            self._followed.append(name)
            explains = followed.diagnoses and not (verdict.diagnoses or verdict.fraction)
            if followed.fraction > verdict.fraction or explains:
                verdict = followed
        return verdict

    def own(self, name: str) -> Verdict:
        if name not in self._own:
            self._own[name] = self.submission.judge(self.checker, name)
        return self._own[name]

    def _with_right_helpers(self, name: str, own: Verdict, wrong: list[str]) -> Verdict:
        # Their code may rely on their helper's form, as `+` does on a list, or be broken by it.
        ours, theirs = ({each: self._right(each)[n] for each in wrong} for n in (0, 1))
        carried = self.submission.judge(self.checker, name, theirs)
        if carried.state != "passed" and any(theirs[each] is not ours[each] for each in wrong):
            plain = self.submission.judge(self.checker, name, ours)
            carried = max(carried, plain, key=lambda each: (each.fraction, -each.crashed))
        same = carried.state == "failed" and carried.behaviour == own.behaviour
        if same or carried.fraction < own.fraction or carried.crashed > own.crashed:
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

    def _right(self, helper: str) -> tuple[Any, Any]:
        """The right helper, and the same with its result in the student's form if that differs."""
        if helper not in self._stand_ins:
            answers = self.submission.answers
            if helper in self.checker.keys:
                right = result = self.solutions.answer(helper, self.paper)
                formed = _in_form_of(theirs := answers.value(helper).value, right)
            else:
                evidence, theirs, result = self.checker.evidence(helper), None, None
                if evidence.calls:
                    theirs = answers.call(helper, evidence.calls[0]).value
                    result = evidence.expected[0].value
                right = self._model.function(helper)
                formed = self._model.function(helper, partial(_in_form_of, theirs))
            differs = encode(_in_form_of(theirs, result)) != encode(result)
            self._stand_ins[helper] = right, formed if differs else right
        return self._stand_ins[helper]

    @cached_property
    def _model(self) -> View:
        """The student chooses the arguments, so the model answers run in a worker of their own."""
        return View(self.stack.enter_context(self.model()).answers, None, is_check=False)

    def concerns(self) -> list[str]:
        """Following through trusts the student's own answers, so much of it needs a person."""
        exercises, found = self.checker.manifest.exercises, []
        chained = {name: self._chains.follow(name) for name in self._followed}
        gained = sum(
            exercises[name].points * (each.verdict.fraction - self.own(name).fraction)
            for name, each in chained.items()
            if each.slips
        )
        total = sum(each.points for each in exercises.values())
        if self.checker.manifest.personal and gained > _MUCH * total:
            found.append(f"{gained:g} of its {total:g} marks come from following wrong answers.")
        for name, each in chained.items():
            if each.refused:
                found.append(
                    f"`{name}` follows from {listing(list(each.refused))}, which seems to owe "
                    "nothing to the student's own numbers, so it earned nothing by that."
                )
        return found

    @cached_property
    def _chains(self) -> Chains:
        return Chains(self.checker, self.solutions, self.paper, self.own)


def _in_form_of(theirs: Any, right: Any) -> Any:
    """A right result in the kind of container, and under the spellings, that the student chose."""
    with suppress(WrongForm):
        if isinstance(theirs, dict) and isinstance(right, dict):
            spelt = {key: x for key in theirs if (x := entry(right, key)) is not None}
            if len(spelt) == len(right):
                return {key: _in_form_of(theirs[key], x) for key, x in spelt.items()}
        elif isinstance(theirs, list | tuple | np.ndarray) and numbers(right).ndim:
            array, shape = np.asarray(right), numbers(theirs).shape
            if array.ndim == 1 and len(shape) == 2 and 1 in shape:
                array = array.reshape((-1, 1) if shape[1] == 1 else (1, -1))
            return array if isinstance(theirs, np.ndarray) else type(theirs)(array.tolist())
    return right
