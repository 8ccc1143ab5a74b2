"""An answer that is any other object, such as a fitted model. Only checks can judge it."""

from dataclasses import replace
from typing import Any

from ..declarations import Diagnosis
from ..explain.diagnose import known_mistakes
from ..suite.results import verdict_of
from ..verdict import Verdict
from ..wire.convert import WrongForm
from ..wire.outcome import Answers
from ..wire.view import StudentFailed
from .base import Criteria, behaviour
from .key import Key
from .value import ValueKind


class Object(ValueKind):
    description = "an object with checks of its own"
    needs_checks = True

    def recognises(self, right: Any) -> bool:
        return right is not None

    def read(self, given: Any, wanted: str) -> Any:
        return given

    def form(self, value: Any) -> str:
        return "an object"

    def make_key(
        self, salt: str, right: Any, decimals: int, mistakes: list[tuple[Diagnosis, Any]]
    ) -> Key:
        return Key(self.name, salt, decimals, "an object", "an object")

    def judge_by_checks(
        self, criteria: Criteria, answers: Answers, diagnoses: list[Diagnosis]
    ) -> Verdict:
        """A mistake is named if each check ends on the same result as it does for the student."""
        runs = criteria.run_checks(answers)
        if not any(run.error for run in runs):
            return verdict_of(runs, [])
        outcomes = [run.last for run in runs]
        known = known_mistakes(criteria.exercise, criteria.evidence(), outcomes)
        crashed = sum(isinstance(run.error, StudentFailed) for run in runs) / len(runs)
        verdict = verdict_of(runs, known)
        return replace(verdict, crashed=crashed, behaviour=behaviour(outcomes))

    def tells_apart(self, right: Any, wrong: Any, decimals: int) -> bool:
        return True

    def carried(self, given: Any, right: Any) -> Any:
        """It stays in the worker. Code that builds on it is tried with the right one instead."""
        raise WrongForm

    def remark(self, key: Key, given: Any) -> str:
        return "It is defined. The checks that give its marks are hidden." * key.is_form_only


KIND = Object()
