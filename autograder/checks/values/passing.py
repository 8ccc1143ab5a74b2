"""Faults in how values are passed to a helper or back from it, though each of them is right."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from .trial import Fault, Trial
from .watch import Event, Key, Patch, Run

_MAX_EXCHANGED = 6
_Mend = tuple[dict[Key, Patch], Fault]


def wrongly_passed(trial: Trial, run: Run) -> Fault | None:
    """The fault, if undoing a transposition or an exchange makes a wrong result right.

    For arguments whose names are exchanged, it is enough that a crash goes. The fault is then
    undone for the rest of the search.
    """
    wrong = trial.wrong_parts(run)
    for patches, fault in (*_transposed(trial, run), *_exchanged(trial, run)):
        tried = trial.run(patches)
        ends_a_crash = run.error and fault.kind == "arguments"
        if not tried.error and (ends_a_crash or trial.wrong_parts(tried) < wrong):
            trial.patches |= patches
            return fault
    return None


def _transposed(trial: Trial, run: Run) -> Iterator[_Mend]:
    """An argument of a helper that ends in `.T`."""
    for key, (first, *_) in trial.keys(run, "other"):
        is_transposed = trial.sites[key[0]].name == ".T"
        if is_transposed and _names_in_helpers(trial, run, first, first.given):
            yield {key: lambda count, value: np.transpose(value)}, _at(first, "shape")


def _exchanged(trial: Trial, run: Run) -> Iterator[_Mend]:
    """Two arguments that a helper knows by each other's names, or two results of a helper."""
    keys = run.by_key()
    for key, (first, *_) in keys.items():
        site = trial.sites[key[0]]
        are_arguments = site.role == "arguments"
        if are_arguments or (site.role == "results" and len(key) > 1):
            names = site.name.split(",")
            for one, other in combinations(range(min(len(names), _MAX_EXCHANGED)), 2):
                if not are_arguments or any(
                    names[a] in _names_in_helpers(trial, run, first, first.given[b])
                    for a, b in ((one, other), (other, one))
                ):
                    kind = "arguments" if are_arguments else "sequence"
                    everywhere = (each for each in keys if each[0] == key[0])
                    yield dict.fromkeys(everywhere, _exchanging(one, other)), _at(first, kind)


def _names_in_helpers(trial: Trial, run: Run, call: Event, argument: Any) -> set[str]:
    """The names under which the student's helpers read an argument."""
    return {
        trial.sites[each.key[0]].name
        for each in run.events[call.time :]
        if each.given is argument and len(each.key) > len(call.key)
    } - {""}


def _exchanging(one: int, other: int) -> Patch:
    def patch(count: int, values: Any) -> Any:
        new = list(values)
        new[one], new[other] = new[other], new[one]
        return tuple(new)

    return patch


def _at(event: Event, kind: str) -> Fault:
    return Fault(event.during.statement, kind)
