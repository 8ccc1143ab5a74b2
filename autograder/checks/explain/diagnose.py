"""Why a function is wrong. A cause is named only if it accounts for every input."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..declarations import Diagnosis
from ..manifest import ExerciseSpec, Tolerance
from ..wire.compare import alike, close, describe, words
from ..wire.outcome import Outcome
from ..wire.remote import unpack
from ..wire.values import Opaque
from .errors import find_cause, gist
from .evidence import Evidence
from .relations import find_relation, find_second_slip


def diagnose(
    exercise: ExerciseSpec, evidence: Evidence, outcomes: list[Outcome]
) -> list[Diagnosis]:
    tolerance = exercise.tolerance
    known = known_mistakes(exercise, evidence, outcomes)
    wrong = [a for a, e in zip(outcomes, evidence.expected) if not _same(a, e, tolerance)]
    diagnoses = known or (_explain(exercise, evidence, outcomes, wrong) if wrong else [])
    changed = changed_argument(exercise, evidence, outcomes)
    if changed and not any(
        each.changed
        for diagnosis, theirs in evidence.mistakes
        if diagnosis in known
        for each in theirs
    ):
        advice = (
            f"It changes its argument `{changed}`, which the caller still needs. "
            "Operators such as `-=` work in place, and a slice is not a copy. How can you make one?"
        )
        diagnoses.insert(0, Diagnosis("changed_argument", advice))
    return diagnoses


def known_mistakes(
    exercise: ExerciseSpec, evidence: Evidence, outcomes: list[Outcome]
) -> list[Diagnosis]:
    may_change = may_change_arguments(exercise, evidence)
    fitting = [
        (diagnosis, theirs)
        for diagnosis, theirs in evidence.mistakes
        if _behaves_as(outcomes, theirs, evidence.expected, exercise.tolerance, may_change)
    ]
    # Many faults raise the same kind of error, so with no result to go by the wording must agree.
    for wording in (str, gist):
        if known := [each for each, theirs in fitting if _fails_as(outcomes, theirs, wording)]:
            return known
    return []


def changed_argument(exercise: ExerciseSpec, evidence: Evidence, outcomes: list[Outcome]) -> str:
    """The name of an argument that the student's function alters, if the task forbids that."""
    if may_change_arguments(exercise, evidence):
        return ""
    names = {str(position): name for position, name in enumerate(exercise.parameters)}
    return next((names.get(key, key[:40]) for each in outcomes for key in each.changed), "")


def may_change_arguments(exercise: ExerciseSpec, evidence: Evidence) -> bool:
    """What the reference does on any input is allowed on all."""
    return exercise.may_change_arguments or any(each.changed for each in evidence.expected)


def ignores_arguments(evidence: Evidence, outcomes: list[Outcome]) -> bool:
    if evidence.is_live:  # each check ends on something else, unless they all end on one error
        first = outcomes[0].error
        return bool(first) and all(each.error == first for each in outcomes)
    return _distinct(outcomes) == 1 < _distinct(evidence.expected)


def _explain(
    exercise: ExerciseSpec, evidence: Evidence, outcomes: list[Outcome], wrong: list[Outcome]
) -> list[Diagnosis]:
    errors = [each.error for each in wrong if each.error]
    if errors:
        causes = {find_cause(error, exercise.parameters) for error in errors}
        cause = causes.pop()
        return [cause] if cause and not causes and len(errors) == len(wrong) else []
    if all(each.value is None for each in wrong):
        return [_nothing_returned(wrong, everywhere=len(wrong) == len(outcomes))]
    if evidence.is_live:  # a check may have ended at another step than the reference's did
        return []
    results = [each.value for each in outcomes]
    expected = [each.value for each in evidence.expected]
    rows = [_rows(unpack(call)[0]) for call in evidence.calls]
    found = _wrong_type(results, expected, exercise.tolerance) or _no_numbers(outcomes, wrong)
    # One input shows no pattern, and one result fits too many.
    if not found and _distinct(outcomes) > 1 < _distinct(evidence.expected):
        found = find_relation(results, expected, rows, exercise.tolerance)
    found = found or _too_few_results(evidence, outcomes)
    if found:
        return [found]
    for diagnosis, theirs in evidence.mistakes:
        slip = find_second_slip(results, [each.value for each in theirs], rows, exercise.tolerance)
        if slip:
            return [diagnosis, slip]
    return []


def _nothing_returned(wrong: list[Outcome], everywhere: bool) -> Diagnosis:
    if all(each.printed.strip() for each in wrong):
        advice = "It prints, and returns None. Which statement hands a result back to the caller?"
        return Diagnosis("printed", advice)
    if everywhere:
        advice = "It returns None. Is `return` missing, or given something that works in place?"
    else:
        advice = "It returns None on some inputs. Does every path end in a `return` of a result?"
    return Diagnosis("no_return", advice)


def _wrong_type(results: list[Any], expected: list[Any], tolerance: Tolerance) -> Diagnosis | None:
    if all(isinstance(each, str) for each in results) and not any(map(words, expected)):
        advice = (
            "It returns text, which nothing can calculate with. Can you return the value itself?"
        )
        return Diagnosis("returns_text", advice)
    if all(
        isinstance(x, Opaque | set) and type(x) is not type(e) for x, e in zip(results, expected)
    ):
        # What is in a set could be hidden inputs that the function has kept.
        kind = "a set" if isinstance(results[0], set) else describe(results[0])
        advice = (
            f"It returns {kind}, which is not the kind of result asked for. "
            "Is a call missing its brackets, or a result still to be made into a list or array?"
        )
        return Diagnosis("wrong_type", advice)
    containers = [list(each.values()) if isinstance(each, dict) else each for each in results]
    if all(isinstance(each, tuple | list) and 0 < len(each) < 6 for each in containers):
        for position in range(min(map(len, containers))):
            if all(alike(each[position], e, tolerance) for each, e in zip(containers, expected)):
                advice = (
                    "The right result is there, packed with other things. Which one is asked for?"
                )
                return Diagnosis("returns_extras", advice)
    return None


def _no_numbers(outcomes: list[Outcome], wrong: list[Outcome]) -> Diagnosis | None:
    if all(each.array is not None and not np.isfinite(each.array).all() for each in wrong):
        advice = (
            "It gives `nan` or `inf`. Where could it divide by 0, overflow, or take the logarithm "
            "or root of something that has none?"
        )
        return Diagnosis("not_a_number", advice)
    arrays = [each.array for each in outcomes if each.array is not None and each.array.size]
    is_counted = all(isinstance(each.value, bool | list) for each in outcomes)
    if len(arrays) == len(outcomes) > 1 and not is_counted and not any(x.any() for x in arrays):
        advice = (
            "Every number that it gives is 0. Does what it works out reach the `return`, whole?"
        )
        return Diagnosis("always_zero", advice)
    return None


def _too_few_results(evidence: Evidence, outcomes: list[Outcome]) -> Diagnosis | None:
    # A slip can leave the same flag, count or empty list every time. It seldom leaves a fraction.
    is_typed_in = any(each.array is not None and (each.array % 1 > 0).any() for each in outcomes)
    if ignores_arguments(evidence, outcomes):
        question = (
            "Does it work from its parameters, or from the slide's numbers or the notebook's "
            "variables?"
            if is_typed_in
            else "Follow a small example through it: where should the arguments make a difference?"
        )
        advice = f"It gives the same result whatever it is given. {question}"
        return Diagnosis("ignores_arguments", advice)
    if is_typed_in and _distinct(outcomes) == 2 and _distinct(evidence.expected) >= 5:
        advice = "It gives only two results, on many different inputs. Are they written into it?"
        return Diagnosis("hard_coded", advice)
    return None


def _behaves_as(
    ours: list[Outcome],
    theirs: list[Outcome],
    expected: list[Outcome],
    tolerance: Tolerance,
    may_change: bool,
) -> bool:
    if not all(_same(a, b, tolerance) for a, b in zip(ours, theirs)):
        return False
    if any(b.changed for b in theirs) and not may_change:
        if not any(a.changed for a in ours):
            return False
    elif all(_same(b, e, tolerance) for b, e in zip(theirs, expected)):
        return False  # these inputs do not bring the mistake out
    return True


def _fails_as(ours: list[Outcome], theirs: list[Outcome], wording: Callable[[str], str]) -> bool:
    return any(not b.error for b in theirs) or all(
        a.error and b.error and wording(a.error.text) == wording(b.error.text)
        for a, b in zip(ours, theirs)
    )


def _same(one: Outcome, other: Outcome, tolerance: Tolerance) -> bool:
    if one.error or other.error:
        return bool(one.error and other.error and one.error.kind == other.error.kind)
    if one.array is not None and other.array is not None:
        return close(one.array, other.array, tolerance)
    return one.encoded == other.encoded or alike(one.value, other.value, tolerance)


def _distinct(outcomes: list[Outcome]) -> int:
    return len({json.dumps(each.encoded) for each in outcomes})


def _rows(args: Sequence[Any]) -> int:
    shape = getattr(args[0], "shape", ()) if args else ()
    return shape[0] if shape else 0
