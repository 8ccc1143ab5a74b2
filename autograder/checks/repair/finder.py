"""From a failed answer to the lines that its student is shown, and the repair behind them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from ..data.catalogue import Diagnosis
from ..data.lending import Lent
from ..data.manifest import ExerciseSpec
from ..data.outcome import Call, Outcome
from ..data.plots import Plot
from ..data.repair import Repair, Slip
from ..data.values import decode, encode
from ..diagnose.explain import known_mistakes, may_change_arguments
from ..judge.checker import Checker, Verdict
from ..judge.submission import Submission
from ..judge.suite import BrokenChecks
from ..notebook.program import Step, closure
from .checked import single_repairs
from .code import TOKEN, Change, Setting
from .excerpt import Excerpt
from .nearby import digest, results_of_edits, results_of_mistakes
from .probes import Exhausted, Probe, Prober
from .search import MAX_EDITS, Search, Version
from .work import Saved, Work

BUDGET = 1_200_000
"""For one answer, in lines of plain Python."""
_CONFIRMATIONS = 3
_REMEMBERED = 5000


@dataclass(frozen=True)
class Found:
    version: Version
    mistakes: list[tuple[int, Diagnosis]]
    """Catalogued mistakes that the answer shows once all but one of the changes are made."""


@dataclass
class Finder:
    """Lasts for a class, so that equal code is searched once."""

    checker: Checker
    model: Callable[[], Submission] | None = None
    """Opens the model answers, which a handout does not have."""
    _found: dict[Any, Found | None] = field(default_factory=dict)
    _nearby: dict[Probe, dict[str, float]] = field(default_factory=dict)
    _probes: dict[str, tuple[list[Probe], bool]] = field(default_factory=dict)

    def explain(self, work: Work, verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
        """The verdicts, with the slip in each failed function that a small edit puts right."""
        explained: dict[str, Verdict] = {}

        def visit(name: str) -> Verdict:
            if name not in explained:
                explained[name] = verdicts[name]
                if self._is_worth_a_search(name, verdicts[name]):
                    used = sorted(closure([name], work.steps) & verdicts.keys() - {name})
                    helpers = [visit(each) for each in used]
                    explained[name] = self._explain(work, name, verdicts, helpers)
            return explained[name]

        return {name: visit(name) for name in verdicts}

    def _is_worth_a_search(self, name: str, verdict: Verdict) -> bool:
        is_function = self.checker.manifest.exercises[name].kind == "function"
        return is_function and verdict.state == "failed" and bool(verdict.checks)

    def _explain(
        self, work: Work, name: str, verdicts: dict[str, Verdict], helpers: list[Verdict]
    ) -> Verdict:
        verdict = verdicts[name]
        exercise, manifest = self.checker.manifest.exercises[name], self.checker.manifest
        latest = _definitions(work.steps, manifest.provided)
        excerpt = Excerpt.of(name, latest, manifest.exercises)
        mended = [each.repair for each in helpers if each.state != "passed"]
        if excerpt is None or not all(mended):
            return verdict
        # A wrong answer that this one is built on has a slip of its own, and is put right first.
        before = [each for each in mended if each]
        prelude = "".join(f"{source}\n\n\n" for source in dict.fromkeys(x.source for x in before))
        reads = closure([each for step in excerpt.steps for each in step.binds], work.steps)
        context = [s.statement.source for s in work.steps if s.binds & {*reads, "*"}]
        bound = {each for step in work.steps for each in step.binds}
        functions = tuple(
            other
            for other, each in verdicts.items()
            if each.state == "passed" and len(manifest.exercises[other].parameters) == 1
        )
        setting = Setting(frozenset(bound & {*reads, "np", "numpy"}), functions)
        key = (name, excerpt.source, prelude, verdict.behaviour, setting, *context)
        # Where a mark depends on it, no student's result is taken from another's worker.
        if key not in self._found or exercise.near_miss:
            if len(self._found) > _REMEMBERED:
                self._found.clear()
            self._found[key] = self._search(work, exercise, excerpt, prelude, setting, verdict)
        if (found := self._found[key]) is None:
            return verdict
        own = excerpt.repair(found.version)
        edits = list(dict.fromkeys(edit for each in [*before, own] for edit in each.edits))
        repair = replace(own, source=prelude + own.source, edits=edits)
        slips = [excerpt.slip(*each) for each in found.version.history]
        return _with_slips(verdict, slips, found, repair, exercise)

    def _search(
        self,
        work: Work,
        exercise: ExerciseSpec,
        excerpt: Excerpt,
        prelude: str,
        setting: Setting,
        verdict: Verdict,
    ) -> Found | None:
        name = exercise.name
        banned = {rule.rpartition(".")[2] for rule in exercise.forbid}

        def is_allowed(change: Change) -> bool:
            return not banned or banned.isdisjoint(
                {*TOKEN.findall(change.text)} - {*TOKEN.findall(excerpt.source)}
            )

        def nearness(probe: Probe, outcome: Outcome) -> float:
            # Small whole numbers meet by chance too often, and tables and plots cost too much.
            is_telling = probe.is_numerical and probe.weight < 100
            return (
                self._results_nearby(exercise, probe).get(digest(outcome), 0) if is_telling else 0
            )

        checkers = [self.checker, replace(self.checker, secret=f"{self.checker.secret} again")]

        def is_confirmed(version: Version) -> bool:
            return work.passes(name, prelude + excerpt.repair(version).source, checkers)

        if self.checker.evidence(name).is_live:
            checks = range(len(self.checker.evidence(name).expected))
            failing = sorted(checks, key=lambda position: verdict.checks[position][1])
            setting = replace(setting, is_numerical=True)
            versions = single_repairs(
                work, self.checker, name, failing, prelude, excerpt.source, setting, is_allowed
            )
            with suppress(RecursionError, BrokenChecks):
                for version in filter(is_confirmed, islice(versions, _CONFIRMATIONS)):
                    return Found(version, [])
            return None
        probes, prober = self._probes_of(exercise)[0], self._prober(work, exercise, prelude)
        setting = replace(setting, is_numerical=_is_numerical(probes, excerpt))
        search = Search(prober, probes, setting, is_allowed, nearness)
        known = {each for each, _ in self.checker.evidence(name).mistakes} & {*verdict.diagnoses}
        if known and isinstance(probes[0].expected.value, Plot):
            return None  # each trial would cost as much as grading a whole notebook
        # A known mistake that accounts for every result leaves no room for a second slip.
        most = 1 if known and len(verdict.diagnoses) == 1 and not verdict.crashed else MAX_EDITS
        with suppress(Exhausted, RecursionError, BrokenChecks):
            for version in islice(search.repairs(excerpt.source, most), _CONFIRMATIONS):
                if is_confirmed(version):
                    prober.budget = BUDGET
                    named = [] if verdict.diagnoses else self._mistakes(exercise, search, version)
                    return Found(version, list(named))
        return None

    def _prober(self, work: Work, exercise: ExerciseSpec, prelude: str = "") -> Prober:
        return Prober(
            exercise.name,
            exercise.tolerance,
            not may_change_arguments(exercise, self.checker.evidence(exercise.name)),
            self._probes_of(exercise)[1],
            lambda request: work.trials(request | {"prelude": prelude}),
            BUDGET,
            self.checker.manifest.limits["call_seconds"] / 2,
        )

    def _results_nearby(self, exercise: ExerciseSpec, probe: Probe) -> dict[str, float]:
        if probe not in self._nearby:
            self._nearby[probe] = results_of_mistakes(self.checker.evidence(exercise.name), probe)
            if self.model:
                with self.model() as model:
                    work = Saved(model)
                    excerpt = Excerpt.of(exercise.name, _definitions(work.steps, []), ())
                    setting = Setting(frozenset(x for step in work.steps for x in step.binds))
                    edited = results_of_edits(excerpt, self._prober(work, exercise), probe, setting)
                self._nearby[probe] = edited | self._nearby[probe]
        return self._nearby[probe]

    def _mistakes(
        self, exercise: ExerciseSpec, search: Search, version: Version
    ) -> Iterator[tuple[int, Diagnosis]]:
        """Two slips hide each other from the catalogue, which knows each by itself."""
        evidence = self.checker.evidence(exercise.name)
        probes = {probe.call: probe for probe in search.probes}
        for index in range(len(version.history) if version.history[1:] else 0):
            if alone := version.without(index):
                runs = [search.run(alone.source, probes[call]) for call in evidence.calls]
                if len(outcomes := [x.outcome for x in runs if x.outcome]) == len(runs):
                    yield from ((index, x) for x in known_mistakes(exercise, evidence, outcomes))

    def _probes_of(self, exercise: ExerciseSpec) -> tuple[list[Probe], bool]:
        name = exercise.name
        if name not in self._probes:
            evidence = self.checker.evidence(name)
            expected = dict(zip(evidence.calls, evidence.expected))
            probes = [Probe.of(exercise, *each) for each in expected.items()]
            probes.sort(key=lambda probe: probe.steps)
            runs = self.checker.suite.run(name, _Retyped(expected), self.checker.secret)
            self._probes[name] = probes, any(run.error for run in runs)
        return self._probes[name]


@dataclass
class _Retyped:
    """The right results, with a tuple for a list and a list for a tuple."""

    expected: dict[Call, Outcome]
    lent: Lent = field(default_factory=Lent)

    def call(self, name: str, call: Call, remember: bool = True) -> Outcome:
        value = decode(self.expected[call].encoded)
        if isinstance(value, list | tuple):
            value = tuple(value) if isinstance(value, list) else list(value)
        return Outcome(sent=encode(value))

    def value(self, name: str) -> Outcome:
        return Outcome()


def _definitions(steps: list[Step], provided: list[str]) -> dict[str, Step]:
    """The last definition of each function and class that the student wrote."""
    latest: dict[str, Step] = {}
    for step in steps:
        source = step.statement.source
        if step.statement.kind == "definition" or re.match(r"\w+ *= *lambda\b", source):
            latest |= dict.fromkeys(step.binds, step)
    return {name: step for name, step in latest.items() if step.cell.source not in provided}


def _is_numerical(probes: list[Probe], excerpt: Excerpt) -> bool:
    return any(probe.is_numerical for probe in probes) or bool(
        re.search(r"\b(np|numpy|math)\.", excerpt.source)
    )


def _with_slips(
    verdict: Verdict, slips: list[Slip], found: Found, repair: Repair, exercise: ExerciseSpec
) -> Verdict:
    advice = [
        f"If line {slips[index].line} were all that is wrong: {mistake}"
        for index, mistake in found.mistakes
    ]
    slips = sorted(set(slips), key=lambda each: (each.cell, each.line, each.question))
    share = exercise.near_miss if len(found.version.history) == 1 else 0
    return replace(
        verdict,
        fraction=max(verdict.fraction, share),
        diagnoses=verdict.diagnoses + list(dict.fromkeys(each for _, each in found.mistakes)),
        messages=[*verdict.messages, *map(str, slips), *advice],
        slips=slips,
        repair=repair,
    )
