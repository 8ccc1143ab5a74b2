"""Finds the example that a student is shown: code to paste, and what is wrong with its result.

It is never a hidden input that gives marks, and it runs in a worker that has seen none of those.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..manifest import ExerciseSpec
from ..suite.fixtures import EXAMPLES
from ..suite.forms import BrokenChecks, PartMarks
from ..suite.run import CheckRun
from ..suite.script import script_of
from ..verdict import Example, Verdict
from ..wire.as_code import NoCode
from ..wire.compare import WrongNumbers, alike, assert_close, is_about_results
from ..wire.convert import WrongForm
from ..wire.display import show
from ..wire.outcome import Answers, Outcome
from ..wire.view import MAX_USES, RANDOM, StudentFailed, Use
from .checker import Checker


def with_example(
    checker: Checker, name: str, verdict: Verdict, marked: Answers, witness: Answers
) -> Verdict:
    """`marked` are the answers as they were judged, and `witness` those to try examples on."""
    if verdict.example is None:
        return verdict
    old = verdict.example
    found = next(_small_cases(checker, name, old, marked, witness), None)
    found = found or next(_failed_checks(checker, name, verdict, witness), old)
    messages = [str(found) if each == str(old) else each for each in verdict.messages]
    return replace(verdict, example=found, messages=messages)


def _small_cases(
    checker: Checker, name: str, failed: Example, marked: Answers, witness: Answers
) -> Iterator[Example]:
    """Those that the answer fails in the same way as it fails a comparison in the checks."""
    exercise, evidence = checker.manifest.exercises[name], checker.evidence(name)
    if evidence.is_live or not failed.compares:
        return
    outcomes = (marked.call(name, call) for call in evidence.calls)
    ways = {_way(exercise, got, right) for got, right in zip(outcomes, evidence.expected)} - {""}
    for call, right in evidence.examples.cases if ways else []:
        got = witness.call(name, call)
        if _way(exercise, got, right) in ways:
            with suppress(NoCode):
                code = script_of([Use(name, call, got)], checker.manifest)
                if got.error:
                    yield Example(code, str(got.error))
                elif error := _error(exercise, got, right):
                    yield Example(code, str(error), getattr(error, "difference", None))


def _error(exercise: ExerciseSpec, got: Outcome, right: Outcome) -> AssertionError | None:
    value = got.without_extras().value if exercise.has_extras else got.value
    try:
        assert_close(value, right.value, exercise.tolerance.rtol, exercise.tolerance.atol)
    except AssertionError as error:
        return error
    return None


def _way(exercise: ExerciseSpec, got: Outcome, right: Outcome) -> str:
    """The kind of thing that is wrong with a result. It is empty if nothing is."""
    if right.error or got.error:
        return got.error.kind if got.error and not right.error else ""
    if isinstance(error := _error(exercise, got, right), WrongNumbers):
        ours, theirs = abs(error.difference.expected), abs(error.difference.got)
        return "signs" if alike(theirs, ours, exercise.tolerance) else "numbers"
    return type(error).__name__ if error else ""


def _failed_checks(
    checker: Checker, name: str, verdict: Verdict, witness: Answers
) -> Iterator[Example]:
    """The checks that it failed, on round numbers of their own. Then any that are public."""
    evidence = checker.evidence(name)
    failed = [n for n, (_, passed) in enumerate(verdict.checks) if not passed]
    tries = [(n, EXAMPLES) for n in evidence.examples.checks if n in failed]
    tries += [(n, "") for n in evidence.examples.public_checks if n in failed]
    without_code = []
    for position, secret in tries:
        with suppress(BrokenChecks):
            run = checker.suite.run_one(name, position, witness, secret, evidence.objects)
            if run.error and not isinstance(run.error, PartMarks):
                label = verdict.checks[position][0]
                try:
                    yield _of_a_run(run, label, checker, witness)
                except NoCode:
                    without_code.append(Example("", _without_numbers(run, label)))
                if RANDOM in run.found:  # each try takes hundreds of runs
                    break
    yield from without_code


def _of_a_run(run: CheckRun, label: str, checker: Checker, witness: Answers) -> Example:
    """The code ends where it gives the result that the check found fault with."""
    uses, difference = run.uses, getattr(run.error, "difference", None)
    if not uses:
        raise NoCode
    if RANDOM in run.found:
        first = next(n for n, use in enumerate([*uses[1:], uses[0]]) if use.is_a_start)
        return Example(script_of(uses[: first + 1], checker.manifest, witness.lent), run.message)
    if len(uses) > MAX_USES:
        raise NoCode
    problem = run.message or f"fails the check: {label}"
    if is_about_results(run.error):
        sources = [n for n, use in enumerate(uses) if _gave(use.outcome, run.error)]
        if sources:
            uses = uses[: sources[-1] + 1]
        else:
            problem = (
                f"gives {show(uses[-1].outcome.value)}. The check {label!r} goes on from there"
            )
            problem, difference = f"{problem}, and fails: {run.message}", None
    if not any('"ref":' in use.call for use in uses):
        uses = uses[-1:]
    return Example(script_of(uses, checker.manifest, witness.lent), problem, difference)


def _gave(outcome: Outcome, error: BaseException | None) -> bool:
    """Whether the result that a comparison refused is this outcome, or a part of it."""
    value, refused = outcome.value, getattr(error, "refused", None)
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else []
    if hasattr(value, "iloc") or not isinstance(error, WrongNumbers):
        return show(value, 2000) == show(refused, 2000)
    with suppress(WrongForm):
        return any(_same_numbers(each, error.difference.got) for each in [value, *parts])
    return False


def _same_numbers(value: object, numbers: object) -> bool:
    try:
        assert_close(value, numbers, 0, 0)
    except AssertionError:
        return False
    return True


def _without_numbers(run: CheckRun, label: str) -> str:
    """Numbers that come from an input which cannot be shown would only puzzle."""
    if isinstance(run.error, StudentFailed) or not re.search(r"\d", run.message):
        return f"It fails the check {label!r}: {run.message}".removesuffix(": ")
    what = "form" if run.is_about_form else "numbers"
    return f"It fails the check {label!r}, with a result that has the wrong {what}."
