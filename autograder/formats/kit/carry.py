"""Makes one mistake cost marks only once.

An answer that fails is judged again as if the answers that it builds on were right.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...checks.assess import Assessment
from ...checks.judge.checker import Checker
from ...checks.judge.submission import Submission
from ...checks.kinds.entries import entry
from ...checks.kinds.typed import as_given
from ...checks.verdict import Verdict, listing
from ...checks.wire.convert import WrongForm, numbers
from ...checks.wire.values import encode
from ...checks.wire.view import View
from ...kit.solutions import Solutions
from .follow import Chains

MAX_SHARE_EARNED_BY_FOLLOWING = 0.25
"""A personal paper that gains more of its marks than this from wrong answers is flagged."""


@dataclass
class Carrier:
    """Gives one submission the credit that is due to answers which build on wrong ones."""

    submission: Submission
    checker: Checker
    solutions: Solutions
    paper: Mapping[str, Any]
    """These are the student's own numbers, if the assignment is a personal paper."""
    model: Callable[[], Submission]
    """This opens the model answers, in a worker of their own."""
    stack: ExitStack
    _stand_ins: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    _chains: Chains | None = None
    _followed: list[str] = field(default_factory=list)

    def blame(self, assessment: Assessment, name: str, wrong: list[str]) -> Verdict:
        """Return the final verdict on a failed answer, which uses the wrong answers in `wrong`.

        It is first judged with right stand-ins for them. A value that still fails is then compared
        with what follows from the student's own earlier values.
        """
        verdict = assessment.own(name)
        if wrong:
            verdict = self._with_right_helpers(assessment, name, wrong)
        if verdict.state == "failed" and name in self.checker.keys:
            if self._chains is None:
                self._chains = Chains(self.checker, self.solutions, self.paper, assessment.own)
            followed, refused = (chain := self._chains.follow(name)).verdict, chain.refused
            self._followed.append(name)
            explains = followed.diagnoses and not (verdict.diagnoses or verdict.fraction)
            if followed.fraction > verdict.fraction or explains:
                verdict = followed
            if refused and verdict.state == "failed":
                message = (
                    f"This follows from your answer to {listing(list(refused))}. The grader cannot "
                    "tell how you came to that one, so this mark is for a person to decide."
                )
                verdict = replace(verdict, diagnoses=[], messages=[message])
        return verdict

    def _with_right_helpers(self, assessment: Assessment, name: str, wrong: list[str]) -> Verdict:
        """Judge an answer with stand-ins. Keep its own verdict if they do not help."""
        own = assessment.own(name)
        # The student's code may rely on the form of their helper's result, as `+` does on a list,
        # or be broken by that form. So try stand-ins in their form, and then in the reference's.
        ours, theirs = ({each: self._stand_ins_for(each)[n] for each in wrong} for n in (0, 1))
        carried = self.submission.judge(self.checker, name, theirs)
        if carried.state != "passed" and any(theirs[each] is not ours[each] for each in wrong):
            plain = self.submission.judge(self.checker, name, ours)
            carried = max(carried, plain, key=lambda each: (each.fraction, -each.crashed))
        same = carried.state == "failed" and carried.behaviour == own.behaviour
        if same or carried.fraction < own.fraction or carried.crashed > own.crashed:
            return own
        faulty = listing([x for x in wrong if assessment.verdict(x).state != "passed"] or wrong)
        if carried.state == "passed":
            message = f"Your method is right, and keeps its marks. The fault is in {faulty}."
            return replace(carried, messages=[message], value=own.value)
        # Text from the student's code could reveal what the stand-ins returned, so pass on only
        # advice that we wrote.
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

    def _stand_ins_for(self, helper: str) -> tuple[Any, Any]:
        """Return two stand-ins for a helper: the right one, and the same in the student's form.

        They are one object if the student's result already has the form of the right one.
        """
        if helper not in self._stand_ins:
            answers = self.submission.answers
            if helper in self.checker.keys:
                right = result = as_given(self.solutions.answer(helper, self.paper))
                in_their_form = _in_form_of(theirs := answers.value(helper).value, right)
            else:
                evidence, theirs, result = self.checker.evidence(helper), None, None
                if evidence.calls:
                    theirs = answers.call(helper, evidence.calls[0]).value
                    result = evidence.expected[0].value
                right = self._model.function(helper)
                in_their_form = self._model.function(helper, partial(_in_form_of, theirs))
                if self.checker.manifest.exercises[helper].has_extras:
                    first = self._model.function(helper, lambda x: _in_form_of(theirs, x[0]))
                    return self._stand_ins.setdefault(helper, (right, first))
            differs = encode(_in_form_of(theirs, result)) != encode(result)
            self._stand_ins[helper] = right, in_their_form if differs else right
        return self._stand_ins[helper]

    @cached_property
    def _model(self) -> View:
        """Open the model answers in a worker, since the student's code picks their arguments."""
        return View(self.stack.enter_context(self.model()).answers, None, is_check=False)

    def concerns(self) -> list[str]:
        """Return reasons to flag the submission for review, because of how values were followed.

        Following trusts the student's earlier answers, which could be made up to simplify the rest.
        """
        if self._chains is None:
            return []
        exercises, found = self.checker.manifest.exercises, []
        chained = {name: self._chains.follow(name) for name in self._followed}
        gained = sum(
            exercises[name].points * (each.verdict.fraction - self._chains.own(name).fraction)
            for name, each in chained.items()
            if each.blamed
        )
        total = sum(each.points for each in exercises.values())
        if self.checker.manifest.personal and gained > MAX_SHARE_EARNED_BY_FOLLOWING * total:
            found.append(f"{gained:g} of its {total:g} marks come from following wrong answers.")
        for name, each in chained.items():
            if each.refused:
                found.append(
                    f"`{name}` follows from {listing(list(each.refused))}, which may be a slip or "
                    f"made up. If it is a slip, give `{name}` its marks by hand."
                )
        return found


def _in_form_of(theirs: Any, right: Any) -> Any:
    """Return a right result with the container, orientation and dict keys that the student used."""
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
