"""What the search aims at in one exercise. It is worked out once for a class."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property

from ..declarations import Diagnosis
from ..explain.diagnose import known_mistakes, may_change_arguments
from ..explain.evidence import Evidence
from ..judge.checker import Checker
from ..judge.submission import Submission
from ..judge.work import Editable, Saved
from ..manifest import ExerciseSpec
from ..wire.lending import Lent
from ..wire.outcome import Failure, Outcome
from ..wire.plots import Plot
from ..wire.remote import Call
from ..wire.values import decode, encode
from .edits.code import Setting
from .excerpt import Excerpt, definitions
from .nearby import digest, results_of_edits, results_of_mistakes
from .probes import Exhausted, Probe, Prober
from .search import Search, Version
from .variants import variants

BUDGET = 1_200_000
"""For one answer, in lines of plain Python."""
_JUDGED_BYTES = 2_000_000


@dataclass
class Target:
    checker: Checker
    exercise: ExerciseSpec
    model: Callable[[], Submission] | None = None
    """Opens the model answers, which a handout does not have."""
    _nearby: dict[Probe, dict[str, float]] = field(default_factory=dict)
    _judged: dict[tuple[str, Probe], tuple[Outcome | None, bool]] = field(default_factory=dict)

    @property
    def evidence(self) -> Evidence:
        return self.checker.evidence(self.exercise.name)

    @cached_property
    def probes(self) -> list[Probe]:
        """The cheapest first."""
        pairs = zip(self.evidence.calls, self.evidence.expected)
        return sorted((Probe.of(*each) for each in pairs), key=lambda x: x.steps)

    @property
    def draws(self) -> bool:
        return any(isinstance(each.value, Plot) for each in self.evidence.expected)

    def is_numerical(self, source: str) -> bool:
        """Whether to try the edits that suit arrays and formulas, or those that suit lists."""
        uses_numpy = bool(re.search(r"\b(np|numpy|math)\.", source))
        return (
            uses_numpy or self.evidence.is_live or any(probe.is_numerical for probe in self.probes)
        )

    def prober(self, work: Editable, prelude: str = "") -> Prober:
        if sum(len(result) + 2000 for result, _ in self._judged) > _JUDGED_BYTES:
            self._judged = {}
        return Prober(
            self.exercise.name,
            self.exercise.tolerance,
            not may_change_arguments(self.exercise, self.evidence),
            self._is_strict,
            lambda request: work.trials(request | {"prelude": prelude}),
            BUDGET,
            self.checker.manifest.limits["call_seconds"] / 2,
            self._judged,
        )

    def nearness(self, probe: Probe, outcome: Outcome) -> float:
        # Small whole numbers meet by chance too often, and tables and plots cost too much.
        if not probe.is_numerical or probe.is_costly:
            return 0
        if probe not in self._nearby:
            self._nearby[probe] = self._edited(probe) | results_of_mistakes(self.evidence, probe)
        return self._nearby[probe].get(digest(outcome), 0)

    def mistakes(self, search: Search, version: Version) -> Iterator[tuple[int, Diagnosis]]:
        """Two slips hide each other from the catalogue, which knows each by itself."""
        probes = {probe.call: probe for probe in self.probes}
        search.prober.budget = BUDGET
        for index in range(len(version.history) if version.history[1:] else 0):
            if alone := version.without(index):
                runs = [search.run(alone.source, probes[call]) for call in self.evidence.calls]
                if len(outcomes := [x.outcome for x in runs if x.outcome]) == len(runs):
                    known = known_mistakes(self.exercise, self.evidence, outcomes)
                    yield from ((index, each) for each in known)

    @cached_property
    def tiebreakers(self) -> list[Probe]:
        """Arithmetic needs none: it is not right by luck."""
        if self.model is None or any(probe.is_numerical for probe in self.probes):
            return []
        found = []
        with self._model() as (work, excerpt), suppress(Exhausted):
            prober = self.prober(work)
            for call in variants(self.evidence.calls):
                probe = Probe.of(call, Outcome())
                if outcome := prober.run([excerpt.source], probe, probe.steps)[0].outcome:
                    found.append(Probe.of(call, outcome))
        return found

    def _edited(self, probe: Probe) -> dict[str, float]:
        if self.model is None:
            return {}
        with self._model() as (work, excerpt):
            setting = Setting(frozenset(name for step in work.steps for name in step.binds))
            return results_of_edits(excerpt, self.prober(work), probe, setting)

    @contextmanager
    def _model(self) -> Iterator[tuple[Editable, Excerpt]]:
        assert self.model
        with self.model() as model:
            work = Saved(model)
            yield work, Excerpt.of(self.exercise.name, definitions(work.steps), ()) or Excerpt([])

    @cached_property
    def _is_strict(self) -> bool:
        expected = dict(zip(self.evidence.calls, self.evidence.expected))
        if not any(isinstance(each.value, list | tuple) for each in expected.values()):
            return False
        return any(run.error for run in self.checker.run(self.exercise.name, _Retyped(expected)))


@dataclass
class _Retyped:
    """The right results, with a tuple for a list and a list for a tuple."""

    expected: dict[Call, Outcome]
    lent: Lent = field(default_factory=Lent)

    def call(self, name: str, call: Call, remember: bool = True) -> Outcome:
        right = self.expected.get(call, Outcome(error=Failure("KeyError", "another exercise")))
        if right.error:
            return right
        value = decode(right.encoded)
        if isinstance(value, list | tuple):
            value = tuple(value) if isinstance(value, list) else list(value)
        return Outcome(sent=encode(value))

    def value(self, name: str) -> Outcome:
        return Outcome()
