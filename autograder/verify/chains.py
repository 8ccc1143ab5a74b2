"""Slips in typed answers, catalogued and generated, carried on as a careful student would."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from ..checks.judge.checker import Checker
from ..checks.kinds.registry import kind_of
from ..checks.kinds.typed import as_given
from ..checks.verdict import listing
from ..checks.wire.convert import WrongForm
from ..checks.wire.outcome import Namespace
from ..formats.kit.follow import Chains
from ..kit.solutions import Solutions


def costly_slips(checker: Checker, solutions: Solutions, paper: Mapping[str, Any]) -> Iterator[str]:
    """An objection to each slip that costs more than its own answer.

    A slip that is not in the catalogue may instead leave a later mark for a person to decide.
    """
    for name in checker.keys:
        if not (later := [x for x in checker.keys if name in solutions.depends_on(x)]):
            continue
        right, advice = (
            solutions.answer(name, paper),
            "must be able to work later answers out from it",
        )
        for each in solutions.mistakes_of(name):
            wrong = solutions.catalogued(name, each.function, paper)
            if lost := _lost(checker, solutions, paper, {name: wrong}, later, is_catalogued=True):
                yield (
                    f"{solutions.place_of(each.function)}: {name}: the mistake "
                    f"{each.diagnosis.id} also costs {listing(lost)}. The reference {advice}."
                )
        for what, wrong in kind_of(right).slips(right):
            if lost := _lost(checker, solutions, paper, {name: wrong}, later, is_catalogued=False):
                yield (
                    f"{solutions.place('reference', name)}: {name}: a slip in {what} also costs "
                    f"{listing(lost)}. The reference {advice}."
                )


def _lost(
    checker: Checker,
    solutions: Solutions,
    paper: Mapping[str, Any],
    slip: dict[str, Any],
    later: list[str],
    is_catalogued: bool,
) -> list[str]:
    """The student rounds what they type, and carries on with the exact value."""
    answers = {name: solutions.answer(name, paper) for name in checker.keys}
    for name, wrong in slip.items():
        with suppress(WrongForm):
            if not isinstance(wrong, dict | np.ndarray):  # a catalogue may give a formula as text
                slip[name] = kind_of(answers[name]).carried(as_given(wrong), answers[name])
    answers |= slip
    for name in later:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", RuntimeWarning)
                answers[name] = solutions.answer(name, {**paper, **slip})
        except Exception as error:
            # Nobody could go on from, say, a probability below 0. But a known mistake is real.
            has_no_value = isinstance(
                error, RuntimeWarning | ArithmeticError | np.linalg.LinAlgError
            )
            later = [x for x in later if x != name or is_catalogued or not has_no_value]
            answers[name] = None
    typed = {name: _typed(value, checker.keys[name].decimals) for name, value in answers.items()}
    own = cache(lambda name: checker.judge(name, Namespace(typed)))
    chains = Chains(checker, solutions, paper, own)
    followed = {name: chains.follow(name) for name in later}
    return [
        name
        for name, each in followed.items()
        if each.verdict.state != "passed" and (is_catalogued or not each.refused)
    ]


def _typed(value: Any, decimals: int) -> Any:
    if isinstance(value, dict):
        return {label: _typed(each, decimals) for label, each in value.items()}
    is_numbers = isinstance(value, float) or getattr(value, "dtype", None) == np.float64
    return np.round(value, decimals) if is_numbers else as_given(value)
