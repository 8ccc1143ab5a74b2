"""How the reference and the known mistakes behave on the inputs that an exercise's checks use."""

import json
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass, field
from functools import cached_property, partial
from typing import Any

from ..declarations import Diagnosis
from ..values.known import Known
from ..wire.outcome import Outcome
from ..wire.remote import Call
from ..wire.values import decode
from ..wire.view import IN_PLACE, RANDOM

Mistakes = list[tuple[Diagnosis, list[Outcome]]]
"""Each known mistake's diagnosis, with its outcomes in the order of `Evidence.expected`."""


@dataclass(frozen=True)
class Examples:
    """Inputs that give no marks, to show to a student and to look for a fault on."""

    cases: list[tuple[Call, Outcome]] = field(default_factory=list)
    """Small calls with round numbers, and the reference's results. The smallest is first."""
    checks: list[int] = field(default_factory=list)
    """The positions of the checks that have such inputs under the secret `EXAMPLES`."""
    public_checks: list[int] = field(default_factory=list)
    """The positions of those whose inputs are in the handout."""
    known: list[Known] = field(default_factory=list)

    def to_json(self) -> list[Any]:
        cases = [[call, outcome.encoded] for call, outcome in self.cases]
        return [cases, self.checks, self.public_checks, [each.to_json() for each in self.known]]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Examples":
        cases = [(call, Outcome(decode(result), encoded=result)) for call, result in data[0]]
        return cls(cases, data[1], data[2], list(map(Known.from_json, data[3])))


@dataclass(frozen=True)
class Evidence:
    """The recorded behaviour that a student's answer to one exercise is compared with."""

    objects: list[str] = field(default_factory=list)
    """Labels for the places where the checks used more than plain data with the reference.

    There a check got an object, passed in one of its own, or had an argument changed in place. They
    are collected from `View.found`.
    """
    calls: list[Call] = field(default_factory=list)
    """The arguments of each different call that the checks make to the answer."""
    expected: list[Outcome] = field(default_factory=list)
    """The reference's outcome for each call or, if the checks are live, its last in each check."""
    run_mistakes: Callable[[], Mistakes] = list
    make_examples: Callable[[], Examples] = Examples

    @cached_property
    def examples(self) -> Examples:
        return self.make_examples()

    @cached_property
    def mistakes(self) -> Mistakes:
        """How the known mistakes behave. They are run on first use, as right answers need none."""
        return self.run_mistakes()

    @property
    def is_live(self) -> bool:
        """Whether the checks use objects or callbacks, so that their calls cannot be replayed.

        If so, `calls` is empty, and there is one outcome for each check.
        """
        return are_live(self.objects)

    @property
    def is_random(self) -> bool:
        """Whether a check compares many runs. That is too slow to repeat for each small edit."""
        return RANDOM in self.objects

    @cached_property
    def results(self) -> bytes:
        """The reference's results as JSON, to estimate how large a right answer's replies are."""
        return json.dumps([(each.encoded, each.after) for each in self.expected]).encode()

    def to_json(self) -> dict[str, Any]:
        return {
            "calls": self.calls,
            "objects": self.objects,
            "examples": self.examples.to_json(),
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
        examples = partial(Examples.from_json, data["examples"])
        return cls(data["objects"], data["calls"], expected, lambda: mistakes, examples)


def are_live(objects: list[str]) -> bool:
    """Whether any of these labels is for an object, and not just an argument changed in place."""
    return any(not each.endswith(IN_PLACE) for each in objects)


def _results_only(outcomes: list[Outcome]) -> list[dict[str, Any]]:
    """Outcomes as JSON for a handout, without printed text or the source line of an error.

    A mistake's code is nearly the solution, so no line of it may reach a student.
    """
    return [
        {"error": [*astuple(each.error)[:2], "", "", "", ""]}
        if each.error
        else {"value": each.encoded, "printed": "", "changed": each.changed}
        for each in outcomes
    ]
