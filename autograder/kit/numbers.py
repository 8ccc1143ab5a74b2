"""Drawing a student's own numbers."""

import json
import random
from collections.abc import Mapping
from typing import Any

from ..checks.declarations import Function
from ..checks.kinds.typed import tells_apart
from ..checks.manifest import Manifest
from ..errors import UserError
from ..files import digest
from .solutions import Solutions, authors_code, parameters

_MAX_DRAWS = 500


def draw_numbers(
    manifest: Manifest, solutions: Solutions, secret: str, student: str, first_name: str = ""
) -> dict[str, Any]:
    """Each generator draws again until no catalogued mistake gives the right answer.

    An assignment that was renamed draws as it did under its `first_name`.
    """
    generators = {each.function.__name__: each.function for each in solutions.generators}
    if not generators:
        return {}
    # Python's generator, so that a new NumPy cannot change a paper.
    rngs = {
        name: random.Random(digest(secret, first_name or manifest.name, student, name))
        for name in generators
    }
    drawn: dict[str, dict[str, Any]] = {}
    again, unchecked = set(generators), manifest.values
    with authors_code(solutions.root):
        for _ in range(_MAX_DRAWS):
            for name in again:
                drawn[name] = _draw(manifest, generators[name], rngs[name])
            numbers = _joined(manifest, drawn)
            unclear = {
                name: mistake
                for name in unchecked
                if (mistake := harmless_mistake(manifest, solutions, name, numbers))
            }
            if not unclear:
                return numbers
            used = set().union(*(inputs(solutions, each) for each in unclear))
            again = {name for name in generators if used & drawn[name].keys()}
            changing = {key for name in again for key in drawn[name]}
            unchecked = [
                each
                for each in manifest.values
                if each in unclear or inputs(solutions, each) & changing
            ]
    name, mistake = min(unclear.items())
    raise UserError(f"{manifest.name}: {name}'s mistake {mistake} is right on every paper drawn.")


def _draw(manifest: Manifest, generator: Function, rng: random.Random) -> dict[str, Any]:
    """As it will be when it has been stored and read back."""
    drawn = generator(rng)
    try:
        return dict(json.loads(json.dumps({**drawn}, default=lambda value: value.tolist())))
    except (TypeError, AttributeError):
        raise UserError(
            f"{manifest.name}: the generator {generator.__name__} must return a dict "
            "of numbers, text and lists."
        ) from None


def _joined(manifest: Manifest, drawn: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    numbers: dict[str, Any] = {}
    for generator, own in sorted(drawn.items()):
        if taken := own.keys() & {*numbers, *manifest.exercises}:
            raise UserError(
                f"{manifest.name}: the generator {generator} draws {min(taken)}, "
                "which an exercise or another generator is already using as a name."
            )
        numbers |= own
    return numbers


def harmless_mistake(
    manifest: Manifest, solutions: Solutions, name: str, numbers: Mapping[str, Any]
) -> str:
    """The id of a mistake that gives the right answer on these numbers, if there is one."""
    right, decimals = solutions.answer(name, numbers), manifest.exercises[name].decimals
    for each in solutions.mistakes_of(name):
        if not tells_apart(right, solutions.evaluate(each.function, numbers), decimals):
            return each.diagnosis.id
    return ""


def inputs(solutions: Solutions, name: str) -> set[str]:
    """All that a typed answer and its mistakes are worked out from."""
    direct = {p for each in solutions.mistakes_of(name) for p in parameters(each.function)} | {name}
    return direct.union(*map(solutions.depends_on, direct))
