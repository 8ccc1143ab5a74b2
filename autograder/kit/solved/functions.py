"""Makes a function's checks from the calls that the notebook makes of it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import combinations, cycle
from typing import Any

import numpy as np

from ...checks.chance.spread import RUNS, Spread
from ...checks.manifest import Tolerance
from ...checks.suite.forms import BrokenChecks, spread_of_runs
from ...checks.suite.recorded import Scenario, as_one_run
from ...checks.wire.display import show
from ...checks.wire.values import encode
from ...checks.worker.surroundings import reseed
from ...files import digest
from .inputs import Input, Inputs
from .packing import CannotPack, packed
from .pieces import Piece
from .reference import (
    ByHand,
)
from .results import Part, Results
from .running import TooSlow, time_limit
from .strength import most_telling
from .trace import Trace

_HIDDEN, _VERSIONS, _PUBLIC, _OF_RANDOM_ANSWERS = 6, 3, 3, 2
"""How many inputs give marks; from how many versions the course's secret picks each; how many the
self-check has; and how many give marks if each needs many runs."""
_MAX_EXAMPLES, _MORE_TO_CHOOSE_FROM, _SECONDS_FOR_ALL_RUNS = 6, 18, 6


@dataclass
class Checks:
    """Lists for `recorded`, and what the lecturer should know of them."""

    public: list[dict[str, Any]] = field(default_factory=list)
    hidden: list[dict[str, Any]] = field(default_factory=list)
    what: str = ""
    sample: str = ""
    notes: list[str] = field(default_factory=list)
    has_extras: bool = False
    is_single_precision: bool = False


class FunctionChecks:
    def __init__(self, piece: Piece, trace: Trace, names: dict[str, Any], seconds: float) -> None:
        """`names` are the reference's. Raises `ByHand` if no fair checks can be made."""
        self._piece, self._trace = piece, trace
        self._rng = np.random.default_rng(int(digest(piece.name, piece.secret)[:16], 16))
        self._results = results = Results(piece, trace, names, seconds)
        self._reference, self._calls, self._chance = (
            results.reference,
            results.calls,
            results.chance,
        )
        self._inputs = Inputs(results, self._rng)
        self.checks = Checks(
            notes=results.notes,
            has_extras=results.first_only,
            is_single_precision=results.is_single_precision,
        )
        if self._inputs.can_vary:
            self._make()
        else:
            self._make_with_no_arguments()

    def _make(self) -> None:
        checks, is_by_chance = self.checks, bool(self._chance)
        count, versions = (_OF_RANDOM_ANSWERS, 1) if is_by_chance else (_HIDDEN, _VERSIONS)
        first = self._inputs.new(_HIDDEN)
        if len(first) > count:
            first = [*min(combinations(first, count), key=lambda x: len(_never_varied(x)))]
        public = self._inputs.new(1 if is_by_chance else _PUBLIC, is_public=True)
        fresh = first + self._inputs.new(count * (versions - 1))
        examples = list(self._examples())
        unseen = fresh or [each for each, is_public in examples if not is_public]
        if not unseen:
            raise ByHand("no new input could be made on which it gives a steady result")
        for number in range(min(count, len(unseen))):
            inputs = [[each] for each in unseen[number::count]]
            checks.hidden += self._checks(f"new input {number + 1}", inputs, is_public=False)
        if fresh and not is_by_chance:
            telling = most_telling(self._results, fresh + self._inputs.new(_MORE_TO_CHOOSE_FROM))
            for number, each in enumerate(telling, 1):
                checks.hidden += self._checks(f"hard input {number}", [[each]], is_public=False)
        # The notebook's own examples can be copied, so each counts only together with a new input.
        for number, ((example, is_public), other) in enumerate(
            zip(examples, cycle(unseen[::-1])), 1
        ):
            if not is_by_chance or number == 1:
                label = f"the notebook's example {number}, and one like it"
                checks.hidden += self._checks(label, [[example, other]], is_public=False)
            if is_public and number <= _PUBLIC - is_by_chance:
                checks.public += self._checks(f"example {number}", [[example]], is_public=True)
        for number, each in enumerate(public, 1):
            checks.public += self._checks(f"new input {number}", [[each]], is_public=True)
        if not checks.hidden:
            if is_by_chance:
                raise ByHand("its random results cannot be compared in the time that there is")
            raise ByHand("its arguments cannot be stored")
        self._add_errors(unseen[0], public[0] if public else None)
        self._describe(unseen, min(count, len(unseen)))

    def _make_with_no_arguments(self) -> None:
        """Its one result is the answer, so the self-check may show only the start of a sequence."""
        scenario, names = self._results.scenario(self._calls[0])
        given = self._inputs.vetted(scenario, names)
        if scenario.arguments or given is None or not given.parts:
            raise ByHand("its inputs cannot be varied, or its result is too large to store")
        self.checks.hidden = self._checks("its call", [[given]], is_public=False)
        self.checks.what = "compared with the notebook's own result"
        if scenario.items:
            start, longer = (
                self._inputs.vetted(replace(scenario, items=n), names) for n in (4, 30)
            )
            self.checks.public = self._checks("its first items", [[start]], True) if start else []
            self.checks.hidden = self._checks("its items", [[longer or given]], is_public=False)
        else:
            self.checks.notes.append("It takes no arguments, so typing in its result would pass.")

    def _examples(self) -> Iterator[tuple[Input, bool]]:
        """The calls in tests and docstrings, which may be hard cases, and that on the real data."""
        found: dict[str, tuple[Input, bool]] = {}
        for call in sorted((x for x in self._calls if x.is_example), key=lambda x: not x.is_public):
            if len(found) < 4 * _MAX_EXAMPLES and (
                given := self._inputs.vetted(*self._results.scenario(call), is_example=True)
            ):
                found.setdefault(given.key, (given, call.is_public))
        hidden = [each for each in found.values() if not each[1]]
        public = [each for each in found.values() if each[1]]
        yield from public[:_MAX_EXAMPLES] + hidden[: 2 * _MAX_EXAMPLES]
        largest = max(self._calls, key=lambda each: each.size)
        given = None if self._chance else self._inputs.vetted(*self._results.scenario(largest))
        is_new = given and given.key not in found
        if given and is_new and not self._results.has_a_tie(given.scenario, given.result):
            yield given, False

    def _checks(
        self, label: str, versions: list[list[Input]], is_public: bool
    ) -> list[dict[str, Any]]:
        """One for each part of the result, so that a right part earns its share."""
        made = []
        for part in {str(x): x for inputs in versions for x in inputs[-1].parts}.values():
            cases = []
            for inputs in (x for x in versions if part in x[-1].parts):
                with suppress(CannotPack, BrokenChecks, TooSlow):
                    cases.append([self._case(x, self._own(part, x), is_public) for x in inputs])
            what = f"Result {part[0] + 1} is right" if part else "Right"
            made += [{"label": f"{what} on {label}.", "weight": 1, "versions": cases}] * bool(cases)
        return made

    def _own(self, part: Part, given: Input) -> Part:
        """The whole result, if this input's has no such part."""
        return part if part in self._results.parts_of(given.scenario, given.result.value) else None

    def _stored(self, scenario: Scenario, is_public: bool) -> dict[str, Any]:
        steps = packed(scenario.steps, self._trace, is_public)
        return {"scenario": asdict(replace(scenario, steps=[])) | {"steps": steps}}

    def _case(self, given: Input, part: Part, is_public: bool) -> dict[str, Any]:
        case = self._stored(given.scenario, is_public)
        case |= {"part": part, "in_place": given.result.changed_in_place}
        spread = self._spread(given, part) if self._chance else {}
        if self._chance == "random" and spread:
            return case | spread
        return case | spread | {"expected": encode(given.result.value)}

    def _spread(self, given: Input, part: Part) -> dict[str, Any]:
        """Nothing for a part that never varies. The reference must pass with another seed."""

        def play(answer: Any, *arguments: Any) -> Any:
            return as_one_run(given.scenario.play(answer, *arguments), part)

        details = self._reference.answer, play, given.scenario.arguments, given.names
        seeds = self._rng.integers(1 << 31, size=2).tolist()
        reseed()
        try:
            with time_limit(_SECONDS_FOR_ALL_RUNS):
                one, other = (spread_of_runs(*details, seed) for seed in seeds)
        except BrokenChecks as error:
            if "same result on every run" in str(error):
                return {}
            raise
        ours, theirs = Spread.from_data(one[1]), Spread.from_data(other[1])
        if not ours or not theirs or theirs.difference_from(ours, Tolerance()):
            raise BrokenChecks
        return {"spread": encode(one), "names": given.names, "seed": seeds[1]}

    def _add_errors(self, hidden: Input, public: Input | None) -> None:
        """Where the notebook expects an error. Raising it on every input earns nothing."""
        calls = [x for x in self._trace.recorder.calls[self._piece] if x.raised and x.is_example]
        calls = list(filter(self._reference.raises, calls))
        points = {x.piece: x.piece.points or 0 for x in self._calls if x.is_example}
        share = sum(x.points or 0 for x in {call.piece for call in calls} - points.keys())
        weight = len(self.checks.hidden) * share / (sum(points.values()) or share or 1) or 1
        for made, good, is_public in (
            (self.checks.hidden, hidden, False),
            (self.checks.public, public, True),
        ):
            own = [x for x in calls if x.is_public or not is_public][:_MAX_EXAMPLES]
            with suppress(CannotPack):
                cases = [self._stored(x.scenario, is_public) | {"raises": x.raised} for x in own]
                if cases and good:
                    cases.append(self._stored(good.scenario, is_public))
                    label = f"Raises {own[0].raised} where it should, and only there."
                    made.append(
                        {"label": label, "weight": 1 if is_public else weight, "versions": [cases]}
                    )

    def _describe(self, inputs: list[Input], count: int) -> None:
        how = {"random": f", over {RUNS} runs each", "seeded": ", with any way of drawing"}
        self.checks.what = (
            f"checked on {count} new input{'s' * (count > 1)}{how.get(self._chance, '')}"
        )
        steps = inputs[0].scenario.steps
        labels = iter(inputs[0].names)
        self.checks.sample = "".join(
            f"{'.' + method.lstrip('-') if method else self._piece.name}("
            + ", ".join(
                f"{next(labels)}={_briefly(x)}".lstrip("=") for x in (*args, *named.values())
            )
            + ")"
            for method, args, named in steps
        )
        if len(inputs) > 1 and (fixed := _never_varied(inputs)):
            advice = "A cell of `agrees` can give it other inputs."
            self.checks.notes.append(f"Weak: no check varies `{'`, `'.join(fixed)}`. {advice}")
        called = {step[0].lstrip("-") for each in inputs for step in each.scenario.steps}
        methods = re.findall(r"(?m)^ +def ([a-z]\w*)\(self", self._piece.shown)
        if unused := [x for x in methods if x not in called and len(steps) > 1]:
            advice = "Call it in the notebook."
            self.checks.notes.append(f"Weak: no check calls `{'`, `'.join(unused)}`. {advice}")
        if len({each.result.text for each in inputs}) == 1 < len(inputs):
            self.checks.notes.append("Weak: it gives the same result on every new input.")


def _never_varied(inputs: Iterable[Input]) -> list[str]:
    """The parameters that have the same value in all these inputs."""
    values: dict[str, set[str]] = {}
    for each in inputs:
        for name, value in zip(each.names, each.scenario.arguments):
            values.setdefault(name, set()).add(str(encode(value)))
    return [name for name, seen in values.items() if name and len(seen) == 1]


def _briefly(value: Any) -> str:
    shape = tuple(getattr(value, "shape", ()))
    if not shape or np.prod(shape) <= 4:
        return getattr(value, "__name__", None) or show(value, 40)
    if hasattr(value, "iloc"):
        return f"<a table, {'×'.join(map(str, shape))}>"
    start = show(np.ravel(value.tolist())[:3].tolist(), 40)[:-1]
    return f"{start}, …] ({'×'.join(map(str, shape))})"
