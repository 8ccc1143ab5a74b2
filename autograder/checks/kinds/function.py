"""An answer that is a function or a class. The checks call it, on inputs of their own."""

import ast
import inspect
from dataclasses import replace
from typing import Any

from ..explain.diagnose import changed_argument, diagnose, ignores_arguments
from ..manifest import ExerciseSpec
from ..suite.results import verdict_of
from ..verdict import NOT_ATTEMPTED, Verdict
from ..wire.outcome import Answers, Failure
from ..wire.view import StudentFailed
from .base import Criteria, Kind, behaviour, verdict_if_undefined


class Function(Kind):
    def judge(self, criteria: Criteria, answers: Answers) -> Verdict:
        exercise = criteria.exercise
        if undefined := verdict_if_undefined(exercise, answers.value(exercise.name)):
            return undefined
        evidence = criteria.evidence()
        outcomes = [answers.call(exercise.name, call) for call in evidence.calls]
        if outcomes and all(_is_stub(exercise, each.error) for each in outcomes):
            return NOT_ATTEMPTED
        runs = criteria.run_checks(answers)
        if all(_is_stub(exercise, run.last.error) for run in runs):
            return NOT_ATTEMPTED
        outcomes = [run.last for run in runs] if evidence.is_live else outcomes
        outcomes = [each.without_extras() if exercise.has_extras else each for each in outcomes]
        changes_an_argument = bool(changed_argument(exercise, evidence, outcomes))
        if not changes_an_argument and not any(run.error for run in runs):
            return verdict_of(runs, [])

        diagnoses = diagnose(exercise, evidence, outcomes)
        verdict = verdict_of(runs, diagnoses)
        share, checks = verdict.fraction, verdict.checks
        if changes_an_argument:  # which counts as one more check, and fails
            checks = [*checks, ("Leaves its arguments as they were.", False)]
            share *= len(runs) / len(checks)
        return replace(
            verdict,
            state="failed",
            fraction=0.0 if ignores_arguments(evidence, outcomes) else share,
            diagnoses=diagnoses,
            messages=verdict.messages or list(map(str, diagnoses)),
            checks=checks,
            behaviour=behaviour(outcomes),
            crashed=sum(isinstance(run.error, StudentFailed) for run in runs) / len(runs),
        )


KIND = Function()


def agreed_parameters(stub: ast.FunctionDef | ast.ClassDef, model: Any, file: str) -> list[str]:
    """The answer's parameters. Raises `ValueError` if the model in `file` has other ones."""
    if isinstance(stub, ast.FunctionDef):
        names = [each.arg for each in stub.args.args + stub.args.kwonlyargs]
        if not callable(model) or _parameters(model) != names:
            raise ValueError(f"{stub.name} has other parameters in {file} than here.")
        return names
    if not isinstance(model, type):
        raise ValueError(f"{stub.name} is a class here, and not in {file}.")
    for each in stub.body:
        if isinstance(each, ast.FunctionDef) and not each.decorator_list:
            method, given = getattr(model, each.name, None), each.args
            listed = (*given.args, given.vararg, *given.kwonlyargs, given.kwarg)
            if not callable(method) or _parameters(method) != [x.arg for x in listed if x]:
                raise ValueError(
                    f"{stub.name}.{each.name} is missing or has other parameters in {file} "
                    "than here."
                )
    return _parameters(model) if model.__init__ is not object.__init__ else []  # type: ignore[misc]


def _parameters(function: Any) -> list[str]:
    return list(inspect.signature(function).parameters)


def _is_stub(exercise: ExerciseSpec, failure: Failure | None) -> bool:
    """Whether the error is the stub's own, from the exercise's function or one of its methods."""
    if failure is None or failure.kind != "NotImplementedError":
        return False
    return failure.function == exercise.name or f"    def {failure.function}(" in exercise.stub
