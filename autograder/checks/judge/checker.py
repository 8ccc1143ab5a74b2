"""Judging one exercise against one set of answers."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any, Literal

import numpy as np

from ..declarations import Diagnosis
from ..explain.diagnose import changed_argument, diagnose, ignores_arguments
from ..explain.errors import find_cause
from ..explain.evidence import Evidence
from ..kinds.typed import Key, is_blank, judge_typed
from ..manifest import ExerciseSpec, Manifest
from ..suite.forms import PartMarks
from ..suite.run import CheckRun, Suite
from ..verdict import Repair, Slip
from ..wire.compare import Difference, WrongForm, numbers, show
from ..wire.outcome import Answers, Failure, Outcome
from ..wire.remote import unpack
from ..wire.view import StudentFailed


@dataclass(frozen=True)
class Verdict:
    state: Literal["passed", "failed", "not_attempted"]
    fraction: float = 0.0
    diagnoses: list[Diagnosis] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    checks: list[tuple[str, bool]] = field(default_factory=list)
    behaviour: str = ""
    value: Any = None
    """A typed answer, encoded."""
    slips: list[Slip] = field(default_factory=list)
    """The lines to look at. Each is among the messages too, as a diagnosis is."""
    repair: Repair | None = None
    crashed: float = 0.0
    """The share of the checks in which the student's code raised, or was stopped."""
    example: tuple[int, str] | None = None
    """The position of the check that the messages show, and that message."""
    difference: Difference | None = field(default=None, compare=False)
    """The numbers of that example, for a card to draw."""


NOT_ATTEMPTED = Verdict("not_attempted", messages=["Not attempted."], crashed=1.0)


@dataclass(frozen=True)
class Checker:
    """What answers are judged against: public checks in a handout, hidden ones in the grader."""

    manifest: Manifest
    suite: Suite
    secret: str
    """Seeds the inputs that the checks draw."""
    evidence: Callable[[str], Evidence]
    keys: dict[str, Key]

    def judge(self, name: str, answers: Answers) -> Verdict:
        exercise = self.manifest.exercises[name]
        found = answers.value(name)
        if found.error and found.error.name == name and not found.error.where:
            message = f"Not attempted: `{name}` is not defined."
            return Verdict("not_attempted", messages=[message], crashed=1.0)
        if found.error:
            return _failed(exercise, found.error)
        if exercise.kind == "function":
            return self._judge_function(exercise, answers)
        if found.value is None:
            return Verdict("failed", messages=["It is None. Does what you call return a result?"])
        if is_blank(found.value):
            return NOT_ATTEMPTED
        return self._judge_value(exercise, found, answers)

    def run(self, name: str, answers: Answers) -> list[CheckRun]:
        return self.suite.run(name, answers, self.secret, self.evidence(name).objects)

    def _judge_function(self, exercise: ExerciseSpec, answers: Answers) -> Verdict:
        name = exercise.name
        evidence = self.evidence(name)
        outcomes = [answers.call(name, call) for call in evidence.calls]
        if outcomes and all(_is_stub(exercise, each.error) for each in outcomes):
            return NOT_ATTEMPTED
        runs = self.run(name, answers)
        outcomes = [run.last for run in runs] if evidence.is_live else outcomes
        if all(_is_stub(exercise, run.last.error) for run in runs):
            return NOT_ATTEMPTED
        checks = [(run.label, run.error is None) for run in runs]
        share = _share(runs)
        if changed_argument(exercise, evidence, outcomes):
            checks.append(("Leaves its arguments as they were.", False))
            share *= len(runs) / len(checks)
        if all(passed for _, passed in checks):
            return Verdict("passed", 1.0, checks=checks)
        diagnoses = diagnose(exercise, evidence, outcomes)
        fraction = 0.0 if ignores_arguments(evidence, outcomes) else share
        messages, example = self._messages(diagnoses, runs)
        crashed = sum(isinstance(run.error, StudentFailed) for run in runs) / len(runs)
        behaviour = _behaviour(outcomes)
        return Verdict(
            "failed",
            fraction,
            diagnoses,
            messages,
            checks,
            behaviour,
            crashed=crashed,
            example=example,
            difference=_difference(runs, example),
        )

    def _judge_value(self, exercise: ExerciseSpec, found: Outcome, answers: Answers) -> Verdict:
        parts = judge_typed(self.keys[exercise.name], found.value, " ".join(self.manifest.prose))
        diagnoses = list(dict.fromkeys(diagnosis for part in parts for diagnosis in part.diagnoses))
        if self.suite.covers(exercise.name):
            runs = self.run(exercise.name, answers)
            checks = [(run.label, run.error is None) for run in runs]
            (messages, example), share = self._messages(diagnoses, runs), _share(runs)
            difference = _difference(runs, example)
        else:
            share = sum(part.passed for part in parts) / len(parts)
            checks = [(part.label or "The answer", part.passed) for part in parts]
            texts = [" ".join([part.message, *map(str, part.diagnoses)]) for part in parts]
            messages, example, difference = list(dict.fromkeys(filter(None, texts))), None, None
        value = found.encoded if len(str(found.encoded)) < 4000 else None
        if all(passed for _, passed in checks):
            return Verdict("passed", 1.0, checks=checks, value=value)
        behaviour = _behaviour([found])
        verdict = Verdict("failed", share, diagnoses, messages, checks, behaviour, value)
        return replace(verdict, example=example, difference=difference)

    def _messages(
        self, diagnoses: list[Diagnosis], runs: list[CheckRun]
    ) -> tuple[list[str], tuple[int, str] | None]:
        """An error or a wrong form comes before the advice, and a wrong value after it."""
        reasons = [run.message for run in runs if isinstance(run.error, PartMarks)]
        advice = [*map(str, diagnoses), *dict.fromkeys(reasons)]
        failed = [run for run in runs if run.error and not isinstance(run.error, PartMarks)]
        if not failed:
            return advice, None
        crashed = [run for run in failed if isinstance(run.error, StudentFailed)]
        ill_formed = [run for run in failed if run.is_about_form]
        run = min(crashed or ill_formed or failed, key=lambda r: sum(len(c) for _, c in r.calls))
        example = self._example(run)
        messages = [example, *advice] if crashed or ill_formed else [*advice, example]
        return messages, (runs.index(run), example)

    def retold(self, name: str, verdict: Verdict, answers: Answers) -> Verdict:
        """With its example as these answers give it."""
        assert verdict.example
        position, old = verdict.example
        run = self.suite.run_one(name, position, answers, self.secret, self.evidence(name).objects)
        new = self._example(run) if run.error else f"After other calls, it fails: {run.label}"
        return replace(verdict, messages=[new if x == old else x for x in verdict.messages])

    def _example(self, run: CheckRun) -> str:
        example = f"{self._show_call(run)}: {run.message or 'fails the check: ' + run.label}"
        return example.removeprefix(": ")

    def _show_call(self, run: CheckRun) -> str:
        """The last call of an exercise, and what was then done with its result."""
        starts = [n for n, (name, _) in enumerate(run.calls) if name in self.manifest.exercises]
        calls = run.calls[starts[-1] :] if starts else []
        if starts[1:] and '"ref":' in calls[0][1]:  # it was given something made before
            calls = run.calls[starts[-2] :]
        shown = []
        for name, call in calls[:2] + calls[2:][-1:]:
            args, kwargs = unpack(call)
            exercise = self.manifest.exercises.get(name)
            labels = [f"{each}=" for each in exercise.parameters] if exercise else []
            given = [*zip(chain(labels, repeat("")), args if exercise else args[1:])]
            given += [(f"{key}=", value) for key, value in kwargs.items()]
            name = "" if name.endswith(")") else name
            shown.append(f"`{name}({', '.join(key + show(x, 90) for key, x in given)})`")
        return ", then ".join(shown)


def _failed(exercise: ExerciseSpec, failure: Failure) -> Verdict:
    """The verdict on an answer whose own definition did not run."""
    cause = find_cause(failure, exercise.parameters) if failure.line else None
    diagnoses = [cause] if cause else []
    messages = [f"It could not be defined: {failure}", *map(str, diagnoses)]
    return Verdict("failed", 0.0, diagnoses, messages, behaviour=failure.kind, crashed=1.0)


def _is_stub(exercise: ExerciseSpec, failure: Failure | None) -> bool:
    """Whether it came from the exercise's own function, or one of its class's methods."""
    if failure is None or failure.kind != "NotImplementedError":
        return False
    return failure.function == exercise.name or f"    def {failure.function}(" in exercise.stub


def _difference(runs: list[CheckRun], example: tuple[int, str] | None) -> Difference | None:
    return getattr(runs[example[0]].error, "difference", None) if example else None


def _share(runs: list[CheckRun]) -> float:
    return sum(run.weight * run.share for run in runs) / sum(run.weight for run in runs)


def _behaviour(outcomes: list[Outcome]) -> str:
    """A digest of results that ignores their type and their last digits."""
    total = hashlib.sha256()
    for outcome in outcomes:
        summary = outcome.error.kind if outcome.error else str(outcome.encoded)
        with suppress(WrongForm):
            array = np.squeeze(numbers(outcome.value))
            summary = f"{array.shape}{[f'{x:.4g}' for x in np.round(array, 9).flat[:500] + 0.0]}"
        total.update(summary.encode(errors="replace"))
    return total.hexdigest()[:12]
