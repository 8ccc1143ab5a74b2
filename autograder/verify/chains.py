"""Each catalogued slip in a typed answer, carried on as a careful student would."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from ..checks.declarations import Mistake
from ..checks.judge.checker import Checker
from ..checks.kinds.typed import as_given
from ..checks.verdict import listing
from ..checks.wire.outcome import Namespace
from ..formats.kit.follow import Chains
from ..kit.solutions import Solutions


def costly_slips(checker: Checker, solutions: Solutions, paper: Mapping[str, Any]) -> Iterator[str]:
    """An objection to each slip that costs more than its own answer."""
    for each in solutions.mistakes:
        later = [name for name in checker.keys if each.exercise in solutions.depends_on(name)]
        if (
            each.exercise in checker.keys
            and later
            and (lost := _lost(checker, solutions, paper, each, later))
        ):
            yield (
                f"{solutions.place_of(each.function)}: {each.exercise}: the mistake "
                f"{each.diagnosis.id} also costs {listing(lost)}. "
                "The reference must be able to work later answers out from it."
            )


def _lost(
    checker: Checker,
    solutions: Solutions,
    paper: Mapping[str, Any],
    slip: Mistake,
    later: list[str],
) -> list[str]:
    answers = {name: solutions.answer(name, paper) for name in checker.keys}
    answers[slip.exercise] = solutions.catalogued(slip.exercise, slip.function, paper)
    for name in later:
        try:
            answers[name] = solutions.answer(name, {**paper, slip.exercise: answers[slip.exercise]})
        except Exception:  # a student who carried it on would have nothing that could be marked
            answers[name] = None
    given = Namespace({name: as_given(value) for name, value in answers.items()})
    own = cache(lambda name: checker.judge(name, given))
    chains = Chains(checker, solutions, paper, own)
    return [name for name in later if chains.follow(name).verdict.state != "passed"]
