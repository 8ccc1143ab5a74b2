"""The search: every single edit, the smallest first, and then on from those that came closest."""

import heapq
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from ..wire.outcome import Outcome
from .edits.code import Change, Setting
from .edits.small import MAX_TOKENS, small_edits
from .probes import Exhausted, Probe, Prober, Run

MAX_EDITS = 3
_TO_FINISH = 20_000
_KEPT = 80
"""How many of one version's edits are run on every input, to rank them."""
_ALIKE = 3
"""How many versions that behave in the same way are taken further."""


@dataclass(frozen=True)
class Version:
    source: str
    history: tuple[tuple[str, Change], ...] = ()
    """Each change, with the source that it was made to."""

    @property
    def tokens(self) -> int:
        return sum(change.tokens for _, change in self.history)

    @property
    def doubt(self) -> float:
        return sum(change.tokens + change.doubt for _, change in self.history)

    def then(self, change: Change) -> "Version":
        return Version(change.apply(self.source), (*self.history, (self.source, change)))

    def without(self, index: int) -> "Version | None":
        """The same changes but one, unless a later one is made inside it."""
        source, gone = self.history[index]
        version = Version(source, self.history[:index])
        start, growth = gone.start, len(gone.text) - (gone.end - gone.start)
        for before, change in self.history[index + 1 :]:
            moved = change
            if change.end <= start:
                start += len(change.text) - (change.end - change.start)
            elif change.start >= start + len(gone.text):
                moved = change._replace(start=change.start - growth, end=change.end - growth)
            else:
                return None
            version = Version(moved.apply(version.source), (*version.history, (before, change)))
        return version


@dataclass
class Search:
    prober: Prober
    probes: list[Probe]
    """The cheapest first."""
    tiebreakers: list[Probe]
    setting: Setting
    nearness: Callable[[Probe, Outcome], float]
    """From 0 to 1: how surely a wrong result is one slip away from the right one."""
    _steps: dict[Probe, int] = field(default_factory=dict)

    def repairs(self, source: str, most: int) -> Iterator[Version]:
        """Versions that are right on every probe. Raises `Exhausted` when the budget is gone."""
        for probe in self.probes:
            (run,) = self.prober.run([source], probe, 10 * probe.steps)
            self._steps[probe] = probe.steps + (3 * run.steps if run.outcome else 0)
        order, seen, behaviours = count(), {source}, Counter[tuple[str, ...]]()
        waiting: list[tuple[tuple[float, ...], int, Version]] = [
            ((0.0,), next(order), Version(source))
        ]
        while waiting:
            parent = heapq.heappop(waiting)[-1]
            wrong = [p for p in self.probes if not self.run(parent.source, p).is_right]
            if not wrong:
                return
            wrong.insert(0, target := _telling(wrong))
            edits = {s: c for s, c in self._edits(parent, target).items() if s not in seen}
            seen.update(edits)
            sources, probes = list(edits), list(dict.fromkeys(wrong + self.probes))
            right = (x for batch in target.batches(sources) for x in self._right_on(probes, batch))
            for each in self._soundest_first(right):
                yield self._pruned(parent.then(edits[each]))
            if len(parent.history) + 1 < most:
                for source, promise, behaviour in self._promising(parent, sources, target):
                    child = parent.then(edits[source])
                    behaviours[behaviour] += 1
                    if behaviours[behaviour] <= _ALIKE and child.tokens < MAX_TOKENS:
                        doubt = behaviours[behaviour] / 2 + len(child.history) * (
                            0.5 + 1.5 * target.is_numerical
                        )
                        rank = (doubt - promise, child.doubt)
                        heapq.heappush(waiting, (rank, next(order), child))

    def run(self, source: str, probe: Probe) -> Run:
        return self.prober.run([source], probe, self._steps[probe])[0]

    def _edits(self, parent: Version, target: Probe) -> dict[str, Change]:
        (run,) = self.prober.run([parent.source], target, self._steps[target], lines=True)
        setting = replace(self.setting, empty=target.empty, lines=tuple(run.lines))
        edits, room = small_edits(parent.source, setting), MAX_TOKENS - parent.tokens
        self.prober.budget -= 60 * len(edits)
        # A line that needs three edits is no slip, and the search would be writing it afresh.
        lines = Counter(change.line for _, change in parent.history)
        return {
            source: change
            for source, change in edits.items()
            if change.tokens <= room and lines[change.line] < 2
        }

    def _right_on(self, probes: list[Probe], sources: list[str]) -> list[str]:
        """A version goes no further than the first input on which it is wrong."""
        for probe in probes:
            runs = self.prober.run(sources, probe, self._steps[probe])
            sources = [source for source, run in zip(sources, runs) if run.is_right]
        return sources

    def _soundest_first(self, sources: Iterator[str]) -> Iterator[str]:
        """Those that a tiebreaker faults wait until the others have been seen."""
        faults: dict[str, int] = {}
        with suppress(Exhausted):
            for source in sources:
                faults[source] = len(self.tiebreakers)  # should the budget end here
                runs = [self.prober.run([source], x, x.steps)[0] for x in self.tiebreakers]
                faults[source] = sum(not run.is_right for run in runs)
                if not faults[source]:
                    del faults[source]
                    yield source
        self.prober.budget = max(self.prober.budget, _TO_FINISH if faults else -1)
        yield from sorted(faults, key=faults.__getitem__)

    def _promising(
        self, parent: Version, sources: list[str], target: Probe
    ) -> Iterator[tuple[str, float, tuple[str, ...]]]:
        """The versions that gain something, each with how close it comes."""
        before = self.run(parent.source, target)
        floor = _warmth(before, before, target)
        runs = dict(zip(sources, self.prober.run(sources, target, self._steps[target])))
        alike, bonus = Counter(map(_behaviour, runs.values())), dict[str, float]()
        taken = Counter({_behaviour(before): 2 * _ALIKE})
        for source, run in runs.items():
            taken[behaviour := _behaviour(run)] += 1
            if run.is_right:
                bonus[source] = 0
            elif taken[behaviour] <= 2 * _ALIKE:
                nearness = (
                    self.nearness(target, run.outcome)
                    if run.outcome and _is_lively(run, target)
                    else 0
                )
                if nearness or _warmth(run, before, target) > floor:
                    bonus[source] = 4 * nearness * min(1, 4 / alike[behaviour])
        kept = sorted(bonus, key=lambda each: -bonus[each] - _warmth(runs[each], before, target))
        del kept[_KEPT // (1 + 3 * target.is_numerical) :]
        table = [self.prober.run(kept, probe, self._steps[probe]) for probe in self.probes]
        for source, row in zip(kept, zip(*table)):
            warmth = sum(_warmth(run, before, probe) for run, probe in zip(row, self.probes))
            yield source, bonus[source] + warmth / len(row), tuple(map(_behaviour, row))

    def _pruned(self, version: Version) -> Version:
        """An early edit may have become needless."""
        for index in range(len(version.history) - 1):
            shorter = version.without(index)
            if shorter and self._right_on(self.probes, [shorter.source]):
                return self._pruned(shorter)
        return version


def _behaviour(run: Run) -> str:
    return run.result if run.outcome else f"{run.result} {run.lines[-1:]}"


def _telling(probes: list[Probe]) -> Probe:
    """A cheap one. The smallest sums hide too much: one round of a loop, or a 1 x 1 matrix."""
    cheap = [each for each in probes if each.steps <= 4 * probes[0].steps]
    return cheap[len(cheap) // 2] if probes[0].is_numerical else probes[0]


def _is_lively(run: Run, probe: Probe) -> bool:
    """Neither zeros, nor NaN, nor one of the arguments."""
    if run.outcome is None or json.dumps(run.outcome.encoded) in probe.call:
        return False
    array = run.outcome.array
    return array is None or bool(array.any() and np.isfinite(array).all())


def _warmth(run: Run, before: Run, probe: Probe) -> float:
    """How close one result is to the right one."""
    if run.is_right:
        return 9
    if run.outcome is None:
        got_further = run.steps > before.steps or run.result != before.result
        is_sound = run.result not in ("!_Spent", "!SyntaxError", "!RecursionError")
        return 0.5 * (is_sound and got_further and run.steps >= before.steps)
    if run.outcome.value is None:
        return 0.7
    ours, theirs = run.outcome.array, probe.expected.array
    if ours is None or theirs is None or ours.shape != theirs.shape:
        return 1 + (type(run.outcome.value) is type(probe.expected.value)) / 2
    return 2 + np.count_nonzero(abs(ours - theirs) <= 1e-6 * abs(theirs)) / max(ours.size, 1)
