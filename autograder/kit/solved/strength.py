"""Picks the inputs that show up those small mistakes which most inputs do not."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...checks.slips.edits.code import Setting
from ...checks.slips.edits.small import small_edits
from ...checks.slips.excerpt import HAS_EFFECTS
from ...checks.worker.trials import Spent, in_place
from .inputs import Input
from .reference import are_alike
from .results import Results

_MAX_EDITS, _MAX_INPUTS, _SECONDS = 400, 3, 10
_FIRST_TRIES = 3
"""An edit that fails on each of so many inputs is caught by nearly any."""


def most_telling(results: Results, inputs: list[Input]) -> Iterator[Input]:
    """A few of the `inputs` that together catch the most edits of the solution that few catch."""
    missed = [each for each in _catches(results, inputs) if 0 < len(each) <= len(inputs) / 2]
    for _ in range(_MAX_INPUTS):
        if not missed:
            return
        best = max(inputs, key=lambda given: sum(given in each for each in missed))
        missed = [each for each in missed if best not in each]
        yield best


def _catches(results: Results, inputs: list[Input]) -> Iterator[list[Input]]:
    """For each edit that some input lets through, the inputs that do not."""
    source, names, deadline = results.source, results.names, time.monotonic() + _SECONDS
    if HAS_EFFECTS.search(source):
        return
    setting = Setting(frozenset(names))
    for edited in list(small_edits(source, setting))[:_MAX_EDITS]:
        if time.monotonic() > deadline:
            return

        def fails(given: Input, edited: str = edited) -> bool:
            with suppress(Spent), in_place(names, edited, is_metered=True):
                edit = replace(results.reference, answer=names[results.piece.name])
                result = edit.run(given.scenario, given.scenario.arguments)
                return not (result and are_alike(result.value, given.result.value, given.scenario))
            return True

        if not all(map(fails, inputs[:_FIRST_TRIES])):
            yield list(filter(fails, inputs))
