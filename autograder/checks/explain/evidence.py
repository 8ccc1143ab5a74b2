"""How the reference and the known mistakes behave on the inputs that an exercise's checks use."""

import json
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass, field
from functools import cached_property
from typing import Any

from ..declarations import Diagnosis
from ..wire.outcome import Outcome
from ..wire.remote import Call
from ..wire.view import IN_PLACE

Mistakes = list[tuple[Diagnosis, list[Outcome]]]


@dataclass(frozen=True)
class Evidence:
    objects: list[str] = field(default_factory=list)
    """Where the checks met objects of the reference, or lent it their own."""
    calls: list[Call] = field(default_factory=list)
    expected: list[Outcome] = field(default_factory=list)
    run_mistakes: Callable[[], Mistakes] = list

    @cached_property
    def mistakes(self) -> Mistakes:
        """Only a wrong answer needs them."""
        return self.run_mistakes()

    @property
    def is_live(self) -> bool:
        """Such checks cannot be replayed. There are no `calls`, and an outcome for each check."""
        return are_live(self.objects)

    @cached_property
    def results(self) -> bytes:
        """The reference's, as a worker would send them."""
        return json.dumps([(each.encoded, each.after) for each in self.expected]).encode()

    def to_json(self) -> dict[str, Any]:
        return {
            "calls": self.calls,
            "objects": self.objects,
            "expected": _results_only(self.expected),
            "mistakes": [[asdict(f), _results_only(outcomes)] for f, outcomes in self.mistakes],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Evidence":
        mistakes = [
            (Diagnosis(**diagnosis), list(map(Outcome.from_json, outcomes)))
            for diagnosis, outcomes in data["mistakes"]
        ]
        expected = list(map(Outcome.from_json, data["expected"]))
        return cls(data["objects"], data["calls"], expected, lambda: mistakes)


def are_live(objects: list[str]) -> bool:
    return any(not each.endswith(IN_PLACE) for each in objects)


def _results_only(outcomes: list[Outcome]) -> list[dict[str, Any]]:
    """An error's line of source stays behind: a mistake's code is nearly the solution."""
    return [
        {"error": [*astuple(each.error)[:2], "", "", "", ""]}
        if each.error
        else {"value": each.encoded, "printed": "", "changed": each.changed}
        for each in outcomes
    ]
