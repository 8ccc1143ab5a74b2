"""What the search needs to know about one exercise. It is worked out once for all the students."""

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
"""How much work the search may do for one answer, counted in lines of plain Python.

A larger budget finds more repairs, but an answer that has none may spend all of it. The exact size
was found by trial.
"""
_MAX_JUDGED_BYTES = 2_000_000
"""The cache of judged results is emptied above this size, so a large class cannot fill memory."""
_BYTES_PER_JUDGED_RESULT = 2000
"""This is a rough allowance for the objects that the cache holds beside each result's text."""
_BATCH_TIME_DIVISOR = 2
"""A batch gets one call's time limit divided by this, to stop before its worker is ended."""


@dataclass
class Target:
    """The inputs and right results of one exercise, with the caches that its searches share."""

    checker: Checker
    exercise: ExerciseSpec
    model: Callable[[], Submission] | None = None
    """Opens the model answers. It is None in a handout, which does not have them."""
    _nearby: dict[Probe, dict[str, float]] = field(default_factory=dict)
    _judged: dict[tuple[str, Probe], tuple[Outcome | None, bool]] = field(default_factory=dict)

    @property
    def evidence(self) -> Evidence:
        return self.checker.evidence(self.exercise.name)

    @cached_property
    def probes(self) -> list[Probe]:
        """Each call that the checks make, with its right result. The cheapest comes first."""
        pairs = zip(self.evidence.calls, self.evidence.expected)
        return sorted((Probe.of(*each) for each in pairs), key=lambda x: x.steps)

    @property
    def draws(self) -> bool:
        """Whether the right answer draws a plot."""
        return any(isinstance(each.value, Plot) for each in self.evidence.expected)

    def is_numerical(self, source: str) -> bool:
        """Whether to try the edits that suit arrays and formulas, or those that suit lists."""
        uses_numpy = bool(re.search(r"\b(np|numpy|math)\.", source))
        return (
            uses_numpy or self.evidence.is_live or any(probe.is_numerical for probe in self.probes)
        )

    def prober(self, work: Editable, prelude: str = "") -> Prober:
        """Make a prober with a full budget. It runs the source `prelude` before the edited code."""
        cache_bytes = sum(len(result) + _BYTES_PER_JUDGED_RESULT for result, _ in self._judged)
        if cache_bytes > _MAX_JUDGED_BYTES:
            self._judged = {}
        return Prober(
            self.exercise.name,
            self.exercise.tolerance,
            not may_change_arguments(self.exercise, self.evidence),
            self._is_strict,
            lambda request: work.trials(request | {"prelude": prelude}),
            BUDGET,
            self.checker.manifest.limits["call_seconds"] / _BATCH_TIME_DIVISOR,
            self._judged,
            self.exercise.has_extras,
        )

    def nearness(self, probe: Probe, outcome: Outcome) -> float:
        """How likely a wrong result is to be one slip away from the right one, from 0 to 1."""
        # Small integers are too often equal by chance, and tables and plots are too slow to run.
        if not probe.is_numerical or probe.is_costly:
            return 0
        if probe not in self._nearby:
            self._nearby[probe] = self._results_of_edited_model(probe) | results_of_mistakes(
                self.evidence, probe
            )
        return self._nearby[probe].get(digest(outcome), 0)

    def mistakes(self, search: Search, version: Version) -> Iterator[tuple[int, Diagnosis]]:
        """Yield each known mistake that one of several edits undoes, with that edit's index.

        An answer with two slips matches no known mistake, because the catalogue lists each by
        itself. So each edit is left out in turn, and the code with that one slip is looked up.
        """
        probes = {probe.call: probe for probe in self.probes}
        search.prober.budget = BUDGET
        for index in range(len(version.history) if version.history[1:] else 0):
            if one_slip_left := version.without(index):
                runs = [
                    search.run(one_slip_left.source, probes[call]) for call in self.evidence.calls
                ]
                if len(outcomes := [x.outcome for x in runs if x.outcome]) == len(runs):
                    known = known_mistakes(self.exercise, self.evidence, outcomes)
                    yield from ((index, each) for each in known)

    @cached_property
    def tiebreakers(self) -> list[Probe]:
        """Made-up inputs with the reference's results, to rank edits that may be right by luck.

        Numerical exercises get none, since a wrong formula seldom gives the right numbers by luck.
        """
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

    def _results_of_edited_model(self, probe: Probe) -> dict[str, float]:
        if self.model is None:
            return {}
        with self._model() as (work, excerpt):
            setting = Setting(frozenset(name for step in work.steps for name in step.binds))
            return results_of_edits(excerpt, self.prober(work), probe, setting)

    @contextmanager
    def _model(self) -> Iterator[tuple[Editable, Excerpt]]:
        """Open the model answers, and give this exercise's code. A handout has none."""
        assert self.model
        with self.model() as model:
            work = Saved(model)
            yield work, Excerpt.of(self.exercise.name, definitions(work.steps), ()) or Excerpt([])

    @cached_property
    def _is_strict(self) -> bool:
        """Whether the checks fail a tuple where a list is right, or the reverse."""
        expected = dict(zip(self.evidence.calls, self.evidence.expected))
        if not any(isinstance(each.value, list | tuple) for each in expected.values()):
            return False
        return any(
            run.error for run in self.checker.run(self.exercise.name, _SwappedSequences(expected))
        )


@dataclass
class _SwappedSequences:
    """Pretend answers that give the right results, but with lists and tuples exchanged."""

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
