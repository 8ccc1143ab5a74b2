"""Causes for a function that returns several results: a missing one, their order, or a relation."""

from itertools import permutations
from typing import Any

import numpy as np

from ..declarations import Diagnosis
from ..manifest import Tolerance
from ..wire.compare import alike
from ..wire.convert import WrongForm, numbers
from .relations import find_relation

_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def diagnose_parts(
    results: list[Any], expected: list[Any], rows: list[int], tolerance: Tolerance
) -> list[Diagnosis]:
    """Each holds on every input. The list is empty unless every expected result is a tuple."""
    counts = {len(each) if isinstance(each, tuple) else 0 for each in expected}
    if len(counts) > 1 or not 1 < (count := counts.pop()) <= len(_ORDINALS):
        return []
    wanted = list(zip(*expected))

    def agree(got: Any, right: Any) -> bool:
        return all(alike(one, other, tolerance) for one, other in zip(got, right))

    for ordinal, right in zip(_ORDINALS, wanted):
        if agree(results, right):
            advice = f"It returns only the {ordinal} of {count} results, and that is right."
            return [Diagnosis("missing_result", f"{advice} What else does the task ask for?")]
    if not all(isinstance(each, tuple | list) and len(each) == count for each in results):
        return []
    parts = list(zip(*results))
    for order in list(permutations(parts))[1:]:
        fits = not _fit(parts, wanted) and _fit(order, wanted)
        if fits or all(map(agree, order, wanted)):
            advice = f"Its {count} results come in another order than the task's. Which is first?"
            return [Diagnosis("wrong_order", advice)]
    found = []
    for ordinal, got, right in zip(_ORDINALS, parts, wanted):
        varies = len({repr(each) for each in got}) > 1 < len({repr(each) for each in right})
        is_wrong = varies and not agree(got, right)
        if is_wrong and (relation := find_relation(list(got), list(right), rows, tolerance)):
            advice = relation.advice.replace("Your result", f"Your {ordinal} result")
            advice = advice if ordinal in advice else f"In the {ordinal} result: {advice}"
            found.append(Diagnosis(relation.id, advice))
    return found


def _fit(parts: Any, wanted: Any) -> bool:
    """Whether each part has as many numbers as the wanted one, on every input."""
    try:
        return all(
            numbers(one).size == np.size(other)
            for got, right in zip(parts, wanted)
            for one, other in zip(got, right)
        )
    except (WrongForm, ValueError):
        return False
