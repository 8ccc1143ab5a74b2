"""Makes a function's checks from the calls that the notebook makes of it."""

import json
import re
import time
import types
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import cycle, islice
from typing import Any

import numpy as np

from ...checks.chance.features import Describer, layout_of
from ...checks.chance.spread import RUNS, Spread
from ...checks.manifest import Tolerance
from ...checks.suite.forms import BrokenChecks, spread_of_runs
from ...checks.suite.recorded import Scenario, as_one_run, part_of, unpacked
from ...checks.wire.compare import WrongForm, numbers
from ...checks.wire.display import show
from ...checks.wire.values import encode
from ...checks.worker.surroundings import reseed
from ...files import digest
from ..stubs import RAISE, stub_text
from .calls import Call
from .leaves import leaves_of
from .packing import CannotPack, packed
from .pieces import Piece, task_of
from .reference import (
    ByHand,
    Reference,
    Result,
    are_alike,
    asks_only_for_the_first,
    is_data,
    other_signs,
    scenario_of,
    uses_single_precision,
    with_other_seeds,
)
from .running import TooSlow, time_limit
from .trace import HEADER, Trace
from .vary import SCALES, Varier

_HIDDEN, _VERSIONS, _PUBLIC, _OF_RANDOM_ANSWERS = 6, 3, 3, 2
"""How many inputs give marks, of how many the course's secret picks each, and how many are seen."""
_MAX_CALLS_VARIED, _MAX_EXAMPLES, _TRIES = 4, 6, 6
_MAX_CASE_CHARS, _MAX_PARTS = 200_000, 8
_SECONDS_FOR_EACH_FUNCTION, _SECONDS_FOR_ALL_RUNS = 30, 6
_CLEARLY = Tolerance(1e-3, 1e-6)
_FIXES_A_SEED = re.compile(r"(?:seed\(|default_rng\(|RandomState\(|random_state *= *)(\d+)")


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


@dataclass(frozen=True, eq=False)
class _Input:
    scenario: Scenario
    names: list[str]
    result: Result

    @property
    def key(self) -> str:
        return str(encode(list(self.scenario.arguments)))


@dataclass(eq=False)
class _Source:
    """A recorded call to vary."""

    scenario: Scenario
    names: list[str]
    is_public: bool
    varier: Varier
    scales: list[int] = field(default_factory=lambda: list(SCALES))
    """Those that have not yet failed."""
    is_dull: bool = False
    """Whether its variations have results that hardly depend on them."""


class FunctionChecks:
    def __init__(self, piece: Piece, trace: Trace, names: dict[str, Any], seconds: float) -> None:
        """`names` are the reference's. Raises `ByHand` if no fair checks can be made."""
        self._piece, self._trace, self._names = piece, trace, names
        self._task = task_of(piece, trace.pieces)
        self._reference = Reference(names.get(piece.name), seconds)
        self._blank = Reference(self._with_nothing_written(), seconds)
        self._rng = np.random.default_rng(int(digest(piece.name, piece.secret)[:16], 16))
        self._deadline = time.monotonic() + _SECONDS_FOR_EACH_FUNCTION
        self._calls = [each for each in trace.recorder.calls[piece] if not each.raised]
        self._seen = {str(encode(list(each.scenario.arguments))) for each in self._calls}
        self._results: set[str] = set()
        self._chance, self._form = "", dict[str, bool]()
        self._parts: list[list[int] | None] = [None]
        self.checks = Checks()
        if not self._calls:
            raise ByHand("the notebook never calls it. Call it once, and it can be checked")
        self._learn_its_results()
        self._sources = list(self._sources_to_vary())
        self._make()

    # What there is to compare

    def _with_nothing_written(self) -> Any:
        names = dict(self._names)
        with suppress(Exception):
            exec(HEADER + stub_text(self._piece.lines, lambda *_: []).replace(RAISE, "pass"), names)
        return (
            None
            if names.get(self._piece.name) is self._reference.answer
            else names[self._piece.name]
        )

    def _scenario(self, call: Call) -> tuple[Scenario, list[str]]:
        is_class = isinstance(self._reference.answer, type)
        scenario = replace(scenario_of(call, self._reference, self._task, is_class), **self._form)  # type: ignore[arg-type]
        added = scenario.arguments[len(call.names) :]
        return scenario, call.names + [""] * len(added)

    def _learn_its_results(self) -> None:
        """From the first call that can be made again, or else from a smaller one like it."""
        tries = (
            self._scenario(call) for call in sorted(self._calls, key=lambda x: -len(x.steps))[:3]
        )
        for scenario, names in tries:
            if not self._reference.run(scenario, scenario.arguments):
                smaller = self._varier(scenario, names).variation(self._rng, SCALES[0])
                scenario = replace(scenario, steps=scenario.with_arguments(smaller))
            if result := self._reference.run(scenario, scenario.arguments):
                break
        else:
            raise ByHand("it is too slow, or fails when its calls are made again at the end")
        value, name = result.value, self._piece.name
        uses = [x.shown for x in self._trace.pieces if x.role != "prose"]
        unpacking = re.findall(
            rf"(?m), *\w+\)? *= *{name}\(|{name}\(.*\)\[|assert.*{name}\(", "\n".join(uses)
        )
        if asks_only_for_the_first(
            value, self._piece.secret, self._piece.shown, "".join(unpacking)
        ):
            self.checks.has_extras = self._form["first_only"] = True
            self.checks.notes.append("Its docstring asks for one result, so only the first counts.")
            scenario, value = replace(scenario, first_only=True), value[0]
        self._learn_its_parts(scenario, names, value)
        self.checks.is_single_precision = uses_single_precision([scenario.arguments, value])

    def _learn_its_parts(self, scenario: Scenario, names: list[str], value: Any) -> None:
        def run(arguments: tuple[Any, ...], seed: int = 0) -> Any:
            result = self._reference.run(scenario, arguments, seed)
            return result and result.value

        def is_the_same(other: Any, part: list[int] | None = None) -> bool:
            with suppress(WrongForm):
                return are_alike(
                    part_of(other, part), part_of(value, part), scenario, Tolerance(1e-9, 0)
                )
            return False

        arguments = scenario.arguments
        if isinstance(value, tuple) and 1 < len(value) <= _MAX_PARTS:
            self._parts = [[n, len(value)] for n in range(len(value))]
        self._parts = [x for x in self._parts if is_data(part_of(value, x))]
        if not self._parts or (isinstance(value, tuple) and not value):
            raise ByHand("it returns nothing that can be compared")
        again = run(arguments)
        self._parts = [each for each in self._parts if is_the_same(again, each)]
        if not self._parts:
            raise ByHand("it gives another result each time, even with the same random numbers")

        def varies(others: Iterator[Any]) -> bool:
            return any(not is_the_same(other, x) for other in others for x in self._parts)

        if varies(run(arguments, seed) for seed in (1, 2, 3)):
            self._chance = "random"
        elif varies(iter([run(with_other_seeds(arguments, names))])):
            self._chance = "seeded"
        elif seeds := _FIXES_A_SEED.findall(self._piece.secret):
            if not all(re.search(rf"\b{each}\b", self._task) for each in seeds):
                raise ByHand("it draws from a seed that the task does not give")
            self.checks.notes.append(
                "Its seed is fixed, so an answer must draw exactly as it does."
            )
        if self._chance and len(scenario.steps) > 1:
            raise ByHand("it is a model that draws random numbers")
        with other_signs():
            if not self._chance and varies(iter([run(arguments)])):
                self._form["up_to_sign"] = True
                self.checks.notes.append("Its signs depend on the method, so signs are ignored.")
        if self._chance and len(self._parts) > 1:
            with suppress(WrongForm):  # parts that are picked from the input belong together
                if (
                    Describer(arguments, layout_of(value)).features(value).selections
                    or self._parts[3:]
                ):
                    self._parts = [None]

    # Inputs

    def _varier(self, scenario: Scenario, names: list[str]) -> Varier:
        def outcome(arguments: tuple[Any, ...]) -> str | None:
            result = self._reference.run(scenario, arguments)
            return result.text if result else None

        others = [x for call in self._calls for x in leaves_of(call.scenario.arguments, call.names)]
        return Varier(scenario.arguments, names, others, self._task, outcome)

    def _sources_to_vary(self) -> Iterator[_Source]:
        """Calls that differ from one another, from data and from examples in turn."""

        def kind(call: Call) -> str:
            leaves = leaves_of(call.scenario.arguments, call.names)
            return str(
                [len(x.shape) or (x.data if isinstance(x.data, str | bool) else "") for x in leaves]
            )

        def size(call: Call) -> int:
            return sum(
                int(np.prod(x.shape)) for x in leaves_of(call.scenario.arguments, call.names)
            )

        groups: dict[Any, list[Call]] = {}
        for call in sorted(self._calls, key=lambda each: (-len(each.steps), -size(each))):
            groups.setdefault((kind(call), call.is_example, call.piece.cell), []).append(call)
        lasts = [each[-1] for each in groups.values()]
        chosen = [each[0] for each in groups.values()] + lasts + self._calls[::-1]
        firsts = {kind(call): call for call in reversed(chosen)}
        for number, call in enumerate(
            list(dict.fromkeys([*firsts.values(), *chosen]))[:_MAX_CALLS_VARIED]
        ):
            for has_defaults in [False, True][: 1 + (bool(call.defaults) and number < 2)]:
                if has_defaults:
                    ((_, args, named),) = call.steps
                    steps = [("", args, named | call.defaults)]
                    call = replace(call, steps=steps, names=[*call.names, *call.defaults])
                scenario, names = self._scenario(call)
                with suppress(ValueError, TypeError, IndexError):  # an argument of an odd kind
                    yield _Source(scenario, names, call.is_public, self._varier(scenario, names))

    def _vetted(self, scenario: Scenario, names: list[str]) -> _Input | None:
        """With its arguments as they will be when they have been stored and read back."""
        with suppress(CannotPack, ValueError):
            stored = packed(scenario.steps, self._trace, is_public=False)
            if len(json.dumps(stored)) > _MAX_CASE_CHARS:
                return None
            scenario = replace(
                scenario, steps=unpacked(stored, types.SimpleNamespace(**self._names))
            )
            result = self._reference.run(scenario, scenario.arguments)
            if (
                result is None
                or len(result.text) > _MAX_CASE_CHARS
                or re.search("'-?(nan|inf)'", result.text)
            ):
                return None
            with suppress(WrongForm):
                if not all(is_data(part_of(result.value, each)) for each in self._parts):
                    return None
                if self._reference.is_well_conditioned(scenario, names, result):
                    return _Input(scenario, names, result)
        return None

    def _new_input(self, source: _Source) -> _Input | None:
        """One that nobody has seen, and if possible with a result that no other input has."""
        repeats = None
        while source.scales and time.monotonic() < self._deadline:
            for _ in range(_TRIES):
                try:
                    arguments = source.varier.variation(self._rng, source.scales[0])
                except (ValueError, TypeError, IndexError):
                    continue
                steps = source.scenario.with_arguments(arguments)
                found = self._vetted(replace(source.scenario, steps=steps), source.names)
                if found and found.key not in self._seen and self._parts_to_check(found):
                    repeats = found
                    if found.result.text not in self._results and self._tells_much(found):
                        break
            else:
                source.is_dull |= bool(repeats) and not self._tells_much(repeats)  # type: ignore[arg-type]
            if repeats:
                self._seen.add(repeats.key)
                self._results.add(repeats.result.text)
                return repeats
            source.scales.pop(0)
        return None

    def _tells_much(self, given: _Input) -> bool:
        """Whether its result is not just 0, and depends on each number among its arguments."""
        arguments = given.scenario.arguments
        for n in (
            n for n, each in enumerate(arguments) if isinstance(each, float) and not 0 < each < 1e-7
        ):
            changed = (*arguments[:n], arguments[n] * 0.7, *arguments[n + 1 :])
            other = self._reference.run(given.scenario, changed)
            if other and are_alike(other.value, given.result.value, given.scenario, _CLEARLY):
                return False
        return not _is_all_zero(given.result)

    def _new_inputs(self, sources: list[_Source]) -> Iterator[_Input]:
        for source in cycle(sources):
            if source.is_dull and any(each.scales and not each.is_dull for each in sources):
                found = None
            elif (found := self._new_input(source)) and source.is_dull:
                found = None if any(x.scales and not x.is_dull for x in sources) else found
            if found:
                yield found
            elif not any(x.scales for x in sources) or time.monotonic() > self._deadline:
                return

    def _parts_to_check(self, given: _Input) -> list[list[int] | None]:
        """Not those that the stub gets right with nothing written in it."""
        blank = self._blank.run(given.scenario, given.scenario.arguments)

        def is_free(part: list[int] | None) -> bool:
            with suppress(WrongForm):
                ours = part_of(given.result.value, part)
                return blank is not None and are_alike(
                    part_of(blank.value, part), ours, given.scenario
                )
            return False

        return [each for each in self._parts if not is_free(each)]

    # Checks

    def _make(self) -> None:
        checks, is_by_chance = self.checks, bool(self._chance)
        if not self._sources or not self._sources[0].scenario.arguments:
            return self._make_with_no_arguments()
        count, versions = (_OF_RANDOM_ANSWERS, 1) if is_by_chance else (_HIDDEN, _VERSIONS)
        first = list(islice(self._new_inputs(self._sources), count))
        seen = [each for each in self._sources if each.is_public] or self._sources
        public = list(islice(self._new_inputs(seen), 1 if is_by_chance else _PUBLIC))
        fresh = first + list(islice(self._new_inputs(self._sources), count * (versions - 1)))
        examples = list(self._examples())
        unseen = fresh or [each for each, is_public in examples if not is_public]
        if not unseen:
            raise ByHand("no new input could be made on which it gives a steady result")
        for number in range(min(count, len(unseen))):
            inputs = [[each] for each in unseen[number::count]]
            checks.hidden += self._checks(f"new input {number + 1}", inputs, is_public=False)
        # The notebook's own examples can be copied, so each counts only together with a new input.
        for number, ((example, is_public), other) in enumerate(
            zip(examples, cycle(unseen[::-1])), 1
        ):
            if not is_by_chance:
                label = f"the notebook's example {number}, and one like it"
                checks.hidden += self._checks(label, [[example, other]], is_public=False)
            if is_public and number <= _PUBLIC - is_by_chance:
                checks.public += self._checks(f"example {number}", [[example]], is_public=True)
        for number, each in enumerate(public, 1):
            checks.public += self._checks(f"new input {number}", [[each]], is_public=True)
        if not checks.hidden:
            raise ByHand("its random results cannot be compared in the time that there is")
        self._add_errors(unseen[0], public[0] if public else None)
        self._describe(unseen, min(count, len(unseen)))
        return None

    def _make_with_no_arguments(self) -> None:
        """Its one result is the answer, so the self-check may show only the start of a sequence."""
        scenario, names = self._scenario(self._calls[0])
        given = self._vetted(scenario, names)
        if scenario.arguments or given is None or not self._parts_to_check(given):
            raise ByHand("its inputs cannot be varied, or its result is too large to store")
        self.checks.hidden = self._checks("its call", [[given]], is_public=False)
        self.checks.what = "compared with the notebook's own result"
        if scenario.items:
            start, longer = (self._vetted(replace(scenario, items=n), names) for n in (4, 30))
            self.checks.public = self._checks("its first items", [[start]], True) if start else []
            self.checks.hidden = self._checks("its items", [[longer or given]], is_public=False)
        else:
            self.checks.notes.append("It takes no arguments, so typing in its result would pass.")

    def _examples(self) -> Iterator[tuple[_Input, bool]]:
        """The calls in tests and docstrings, which may be the hard cases."""
        found: dict[str, tuple[_Input, bool]] = {}
        for call in sorted((x for x in self._calls if x.is_example), key=lambda x: not x.is_public):
            if len(found) < 4 * _MAX_EXAMPLES and (given := self._vetted(*self._scenario(call))):
                found.setdefault(given.key, (given, call.is_public))
        hidden = [each for each in found.values() if not each[1]]
        public = [each for each in found.values() if each[1]]
        yield from public[:_MAX_EXAMPLES] + hidden[: 2 * _MAX_EXAMPLES]

    def _checks(
        self, label: str, versions: list[list[_Input]], is_public: bool
    ) -> list[dict[str, Any]]:
        """One for each part of the result, so that a right part earns its share."""
        made = []
        for part in self._parts:
            cases = []
            for inputs in (x for x in versions if part in self._parts_to_check(x[-1])):
                with suppress(CannotPack, BrokenChecks, TooSlow):
                    cases.append([self._case(each, part, is_public) for each in inputs])
            what = f"Result {part[0] + 1} is right" if part else "Right"
            made += [{"label": f"{what} on {label}.", "weight": 1, "versions": cases}] * bool(cases)
        return made

    def _stored(self, scenario: Scenario, is_public: bool) -> dict[str, Any]:
        steps = packed(scenario.steps, self._trace, is_public)
        return {"scenario": asdict(replace(scenario, steps=[])) | {"steps": steps}}

    def _case(self, given: _Input, part: list[int] | None, is_public: bool) -> dict[str, Any]:
        case = self._stored(given.scenario, is_public)
        case |= {"part": part, "in_place": given.result.changed_in_place}
        spread = self._spread(given, part) if self._chance else {}
        if self._chance == "random" and spread:
            return case | spread
        return case | spread | {"expected": encode(given.result.value)}

    def _spread(self, given: _Input, part: list[int] | None) -> dict[str, Any]:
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

    def _add_errors(self, hidden: _Input, public: _Input | None) -> None:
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

    def _describe(self, inputs: list[_Input], count: int) -> None:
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
        values: dict[str, set[str]] = {}
        for each in inputs + list(islice(self._new_inputs(self._sources), 4 * bool(self._chance))):
            for name, value in zip(each.names, each.scenario.arguments):
                values.setdefault(name, set()).add(str(encode(value)))
        fixed = [
            f"`{name}`" for name, seen in values.items() if name and len(seen) == 1 < len(inputs)
        ]
        if fixed:
            self.checks.notes.append(
                f"Weak: no check varies {', '.join(fixed)}. Call it with another value too."
            )
        if len({each.result.text for each in inputs}) == 1 < len(inputs):
            self.checks.notes.append("Weak: it gives the same result on every new input.")


def _is_all_zero(result: Result) -> bool:
    with suppress(WrongForm):
        return bool(np.abs(numbers(result.value)).max(initial=0) < 1e-6)
    return False


def _briefly(value: Any) -> str:
    shape = tuple(getattr(value, "shape", ()))
    if not shape or np.prod(shape) <= 4:
        return getattr(value, "__name__", None) or show(value, 40)
    if hasattr(value, "iloc"):
        return f"<a table, {'×'.join(map(str, shape))}>"
    start = show(np.ravel(value.tolist())[:3].tolist(), 40)[:-1]
    return f"{start}, …] ({'×'.join(map(str, shape))})"
