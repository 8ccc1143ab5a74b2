"""Drawing a student's own numbers."""

import json
import random
from collections.abc import Mapping
from typing import Any

from ..checks.manifest import Manifest
from ..checks.typed import tells_apart
from ..errors import UserError
from ..files import digest
from ..rubrics import typed_names
from ..solutions import Solutions, authors_code, parameters

_MAX_DRAWS = 500


def draw_numbers(
    manifest: Manifest, solutions: Solutions, secret: str, student: str
) -> dict[str, Any]:
    """Each generator draws again until no catalogued mistake gives the right answer."""
    generators = {each.function.__name__: each.function for each in solutions.generators}
    if not generators:
        return {}
    # Python's generator, so that a new NumPy cannot change a paper.
    rngs = {
        name: random.Random(digest(secret, manifest.name, student, name)) for name in generators
    }
    drawn: dict[str, dict[str, Any]] = {}
    again, unchecked = set(generators), typed_names(manifest)
    with authors_code(solutions.root):
        for _ in range(_MAX_DRAWS):
            for name in again:
                drawn[name] = json.loads(json.dumps(generators[name](rngs[name]), default=_as_list))
            numbers = {key: value for name in generators for key, value in drawn[name].items()}
            unclear = [
                each for each in unchecked if not _is_clear(manifest, solutions, each, numbers)
            ]
            if not unclear:
                return numbers
            used = set().union(*(_inputs(solutions, each) for each in unclear))
            again = {name for name in generators if used & drawn[name].keys()}
            changing = {key for name in again for key in drawn[name]}
            unchecked = [
                each
                for each in typed_names(manifest)
                if each in unclear or _inputs(solutions, each) & changing
            ]
    raise UserError(f"{manifest.name}: a mistake in {unclear[0]} is right on every paper drawn.")


def _is_clear(
    manifest: Manifest, solutions: Solutions, name: str, numbers: Mapping[str, Any]
) -> bool:
    right, decimals = solutions.answer(name, numbers), manifest.exercises[name].decimals
    return all(
        tells_apart(right, solutions.evaluate(each.function, numbers), decimals)
        for each in solutions.mistakes_of(name)
    )


def _inputs(solutions: Solutions, name: str) -> set[str]:
    direct = {p for each in solutions.mistakes_of(name) for p in parameters(each.function)} | {name}
    return direct.union(*map(solutions.depends_on, direct))


def _as_list(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"a paper holds numbers, text, lists and dicts, not {type(value).__name__}")
    return value.tolist()
