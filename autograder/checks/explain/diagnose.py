"""Naming the cause of a wrong function. A cause is named only if it accounts for every input."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..chance.spread import Spread
from ..declarations import Diagnosis
from ..manifest import ExerciseSpec, Tolerance
from ..wire.compare import alike, close
from ..wire.convert import words
from ..wire.display import describe
from ..wire.outcome import Outcome
from ..wire.remote import unpack
from ..wire.values import Opaque
from .errors import find_cause, gist
from .evidence import Evidence
from .parts import diagnose_parts
from .relations import find_relation, find_second_slip


def diagnose(
    exercise: ExerciseSpec, evidence: Evidence, outcomes: list[Outcome]
) -> list[Diagnosis]:
    """The causes of a function's wrong results, with advice. The list is empty if none is found.

    `outcomes` are the student's, in the order of `evidence.expected`. Known mistakes are tried
    before general causes.
    """
    tolerance = exercise.tolerance
    known = known_mistakes(exercise, evidence, outcomes)
    wrong = [a for a, e in zip(outcomes, evidence.expected) if not _same(a, e, tolerance)]
    diagnoses = known or (_general_causes(exercise, evidence, outcomes, wrong) if wrong else [])
    changed = changed_argument(exercise, evidence, outcomes)
    if changed and not any(
        each.changed
        for diagnosis, of_mistake in evidence.mistakes
        if diagnosis in known
        for each in of_mistake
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
    """The diagnoses of the catalogued mistakes that behave as the student's function does."""
    may_change = may_change_arguments(exercise, evidence)
    fitting = [
        (diagnosis, of_mistake)
        for diagnosis, of_mistake in evidence.mistakes
        if _behaves_as(outcomes, of_mistake, evidence.expected, exercise.tolerance, may_change)
    ]
    # Many faults raise the same type of error. So if a mistake raises on every input, the messages
    # must agree too: word for word if any mistake's do, and otherwise in their gist.
    for wording in (str, gist):
        if known := [
            each for each, of_mistake in fitting if _fails_as(outcomes, of_mistake, wording)
        ]:
            return known
    return []


def changed_argument(exercise: ExerciseSpec, evidence: Evidence, outcomes: list[Outcome]) -> str:
    """The name of an argument that the student's function alters, if the task forbids that."""
    if may_change_arguments(exercise, evidence):
        return ""
    names = {str(position): name for position, name in enumerate(exercise.parameters)}
    return next((names.get(key, key[:40]) for each in outcomes for key in each.changed), "")


def may_change_arguments(exercise: ExerciseSpec, evidence: Evidence) -> bool:
    """Whether the exercise allows changing arguments, or the reference does so on any input."""
    return exercise.may_change_arguments or any(each.changed for each in evidence.expected)


def ignores_arguments(evidence: Evidence, outcomes: list[Outcome]) -> bool:
    """Whether the function gives the same result on every input, though the reference does not."""
    # Live checks end on different calls, so only the same error in all of them shows this.
    if evidence.is_live:
        first = outcomes[0].error
        return bool(first) and all(each.error == first for each in outcomes)
    return _count_distinct(outcomes) == 1 < _count_distinct(evidence.expected)


def _general_causes(
    exercise: ExerciseSpec, evidence: Evidence, outcomes: list[Outcome], wrong: list[Outcome]
) -> list[Diagnosis]:
    """Look for a cause that is not simply a known mistake. `wrong` has the outcomes that are wrong.

    The last thing tried is a known mistake together with a factor or a rounding.
    """
    errors = [each.error for each in wrong if each.error]
    if errors:
        causes = {find_cause(error, exercise.parameters) for error in errors}
        cause = causes.pop()
        return [cause] if cause and not causes and len(errors) == len(wrong) else []
    if all(each.value is None for each in wrong):
        return [_nothing_returned(wrong, everywhere=len(wrong) == len(outcomes))]
    # A live check may stop earlier than it did for the reference, so results cannot be paired.
    if evidence.is_live:
        return []
    results = [each.value for each in outcomes]
    expected = [each.value for each in evidence.expected]
    rows = [_count_rows(unpack(call)[0]) for call in evidence.calls]
    if of_parts := diagnose_parts(results, expected, rows, exercise.tolerance):
        return of_parts
    found = _wrong_type(results, expected, exercise.tolerance)
    found = found or _not_finite_or_zero(outcomes, wrong)
    # A relation needs results that vary on both sides: a single value fits too many relations.
    if not found and _count_distinct(outcomes) > 1 < _count_distinct(evidence.expected):
        found = find_relation(results, expected, rows, exercise.tolerance)
    found = found or _too_few_results(evidence, outcomes)
    if found:
        return [found]
    for diagnosis, of_mistake in evidence.mistakes:
        slip = find_second_slip(
            results, [each.value for each in of_mistake], rows, exercise.tolerance
        )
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
        # A set's contents are not shown, since the function could have stored hidden inputs in it.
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


def _not_finite_or_zero(outcomes: list[Outcome], wrong: list[Outcome]) -> Diagnosis | None:
    if all(each.array is not None and not np.isfinite(each.array).all() for each in wrong):
        advice = (
            "It gives `nan` or `inf`. Where could it divide by 0, overflow, or take the logarithm "
            "or root of something that has none?"
        )
        return Diagnosis("not_a_number", advice)
    arrays = [each.array for each in outcomes if each.array is not None and each.array.size]
    are_flags_or_lists = all(isinstance(each.value, bool | list) for each in outcomes)
    if (
        len(arrays) == len(outcomes) > 1
        and not are_flags_or_lists
        and not any(x.any() for x in arrays)
    ):
        advice = (
            "Every number that it gives is 0. Does what it works out reach the `return`, whole?"
        )
        return Diagnosis("always_zero", advice)
    return None


def _too_few_results(evidence: Evidence, outcomes: list[Outcome]) -> Diagnosis | None:
    """Notice a function that gives only one or two different results, where more are expected."""
    # A slip can give the same flag, count or empty list every time. But a number with a fractional
    # part that never changes was probably typed in.
    looks_typed_in = any(each.array is not None and (each.array % 1 > 0).any() for each in outcomes)
    if ignores_arguments(evidence, outcomes):
        question = (
            "Does it work from its parameters, or from the slide's numbers or the notebook's "
            "variables?"
            if looks_typed_in
            else "Follow a small example through it: where should the arguments make a difference?"
        )
        advice = f"It gives the same result whatever it is given. {question}"
        return Diagnosis("ignores_arguments", advice)
    if (
        looks_typed_in
        and _count_distinct(outcomes) == 2
        and _count_distinct(evidence.expected) >= 5
    ):
        advice = "It gives only two results, on many different inputs. Are they written into it?"
        return Diagnosis("hard_coded", advice)
    return None


def _behaves_as(
    outcomes: list[Outcome],
    of_mistake: list[Outcome],
    expected: list[Outcome],
    tolerance: Tolerance,
    may_change: bool,
) -> bool:
    """Whether the outcomes match a mistake's on every input, and those inputs show the mistake.

    A mistake that changes an argument, where that is forbidden, matches only if the student's
    function changes one too.
    """
    if not all(_same(a, b, tolerance) for a, b in zip(outcomes, of_mistake)):
        return False
    if any(b.changed for b in of_mistake) and not may_change:
        if not any(a.changed for a in outcomes):
            return False
    elif all(_same(b, e, tolerance) for b, e in zip(of_mistake, expected)):
        return False  # the mistake is right on all these inputs, so a match shows nothing
    return True


def _fails_as(
    outcomes: list[Outcome], of_mistake: list[Outcome], wording: Callable[[str], str]
) -> bool:
    """Whether the error messages agree after `wording`. It is true if the mistake ever returns."""
    return any(not b.error for b in of_mistake) or all(
        a.error and b.error and wording(a.error.text) == wording(b.error.text)
        for a, b in zip(outcomes, of_mistake)
    )


def _same(one: Outcome, other: Outcome, tolerance: Tolerance) -> bool:
    """Whether two outcomes have the same value, within the tolerance, or the same type of error."""
    if one.error or other.error:
        return bool(one.error and other.error and one.error.kind == other.error.kind)
    if (theirs := Spread.from_data(one.value)) and (ours := Spread.from_data(other.value)):
        return not theirs.difference_from(ours, tolerance)
    if one.array is not None and other.array is not None:
        return close(one.array, other.array, tolerance)
    return one.encoded == other.encoded or alike(one.value, other.value, tolerance)


def _count_distinct(outcomes: list[Outcome]) -> int:
    return len({json.dumps(each.encoded) for each in outcomes})


def _count_rows(args: Sequence[Any]) -> int:
    """The length of the first argument if it is an array or a table, and otherwise 0."""
    shape = getattr(args[0], "shape", ()) if args else ()
    return shape[0] if shape else 0
