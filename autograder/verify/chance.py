"""Randomness in a reference that the checks do not allow for."""

from collections.abc import Iterator
from contextlib import closing, suppress

from ..checks.chance.runs import SEED_NAMES
from ..checks.kinds.typed import tells_apart
from ..checks.manifest import Manifest
from ..checks.wire.convert import WrongForm
from ..kit.numbers import draw_numbers
from ..kit.proof import build_checker, open_suite
from ..kit.solutions import Solutions, load_solutions


def unrepeatable_values(manifest: Manifest, solutions: Solutions) -> Iterator[str]:
    """An objection to each typed answer that is another when the reference is imported again."""
    if solutions.lab:  # which has left such a value to the notebook's tests, or to a person
        return
    again = load_solutions(solutions.root, manifest.name, objections=[])
    numbers = draw_numbers(manifest, solutions, "verify", "a student")
    for name in (name for name in manifest.values if not solutions.is_object(name)):
        one, other = (each.answer(name, numbers) for each in (solutions, again))
        parts = [(one[x], other[x]) for x in one] if isinstance(one, dict) else [(one, other)]
        with suppress(WrongForm):  # which gets an objection of its own
            if any(_differ(a, b, manifest.exercises[name].decimals) for a, b in parts):
                yield (
                    f"{solutions.place('reference', name)}: {name} is random: it has another value "
                    "each time. Fix the seed in the lesson and here, or ask for a function."
                )


def _differ(one: object, other: object, decimals: int) -> bool:
    return repr(one) != repr(other) and tells_apart(one, other, decimals)


def seeded_functions(manifest: Manifest, solutions: Solutions) -> Iterator[str]:
    """With a seed the reference agrees with itself, and with no other way of drawing."""
    seeds = {*SEED_NAMES, "rng"}
    names = [x for x in manifest.functions if seeds & {*manifest.exercises[x].parameters}]
    if not names:
        return
    numbers = draw_numbers(manifest, solutions, "verify", "a student")
    with closing(open_suite(solutions, manifest)) as suite:
        checker = build_checker(manifest, solutions, suite, "verify", numbers)
        for name in names:
            agrees = any("from_the_reference" in each.fixturenames for each in suite.checks[name])
            if agrees and not checker.evidence(name).is_random:
                yield (
                    f"{solutions.place('reference', name)}: {name} takes a seed, so only answers "
                    "that draw exactly as it does will pass. Unless the task says how to draw, "
                    "use agrees(..., random=True)."
                )
