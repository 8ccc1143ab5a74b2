"""What every kind of answer must do. A kind that is a value starts from `value.py` instead."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..explain.errors import find_cause
from ..explain.evidence import Evidence
from ..manifest import ExerciseSpec, Manifest
from ..suite.run import CheckRun
from ..verdict import Verdict
from ..wire.bounds import UnusableResult
from ..wire.convert import WrongForm, numbers
from ..wire.outcome import Answers, Outcome
from .key import Key


@dataclass(frozen=True)
class Criteria:
    """All that one exercise is judged against."""

    exercise: ExerciseSpec
    manifest: Manifest
    key: Key | None
    """Only an answer that is a value has one."""
    evidence: Callable[[], Evidence]
    has_checks: bool
    run_checks: Callable[[Answers], list[CheckRun]]


class Kind(ABC):
    """A kind of answer. It is also used in handouts, so it never sees the reference's code."""

    @property
    def name(self) -> str:
        """The name of its file, under which it is registered."""
        return type(self).__module__.rpartition(".")[2]

    @abstractmethod
    def judge(self, criteria: Criteria, answers: Answers) -> Verdict:
        """Find the student's answer among their `answers`, and say what it earns and why."""


def verdict_if_undefined(exercise: ExerciseSpec, found: Outcome) -> Verdict | None:
    """The verdict on an answer that is not in the notebook, or whose own statement failed."""
    failure = found.error
    if failure is None:
        return None
    if failure.name == exercise.name and not failure.where:
        message = f"Not attempted: `{exercise.name}` is not defined."
        return Verdict("not_attempted", messages=[message], crashed=1.0)
    cause = find_cause(failure, exercise.parameters) if failure.line else None
    diagnoses = [cause] if cause else []
    what = "checked" if failure.kind == UnusableResult.__name__ else "defined"
    messages = [f"It could not be {what}: {failure}", *map(str, diagnoses)]
    return Verdict("failed", 0.0, diagnoses, messages, behaviour=failure.kind, crashed=1.0)


def behaviour(outcomes: list[Outcome]) -> str:
    """A digest of results, which ignores their type and their last digits."""
    total = hashlib.sha256()
    for outcome in outcomes:
        summary = outcome.error.kind if outcome.error else str(outcome.encoded)
        with suppress(WrongForm):
            array = np.squeeze(numbers(outcome.value))
            summary = f"{array.shape}{[f'{x:.4g}' for x in np.round(array, 9).flat[:500] + 0.0]}"
        total.update(summary.encode(errors="replace"))
    return total.hexdigest()[:12]
