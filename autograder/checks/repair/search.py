"""The search: every single edit, the smallest first, and then on from those that came closest."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from ..data.outcome import Outcome
from .code import Change, Setting
from .edits import small_edits
from .probes import Probe, Prober, Run

MAX_TOKENS = 15
_MAX_EDITS = 4


@dataclass(frozen=True)
class Version:
    source: str
    history: tuple[tuple[str, Change], ...] = ()
    """Each change, with the source that it was made to."""

    @property
    def tokens(self) -> int:
        return sum(change.tokens for _, change in self.history)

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
                moved = replace(change, start=change.start - growth, end=change.end - growth)
            else:
                return None
            version = Version(moved.apply(version.source), (*version.history, (before, change)))
        return version


@dataclass
class Search:
    prober: Prober
    probes: list[Probe]
    """The cheapest first."""
    setting: Setting
    is_allowed: Callable[[Change], bool]
    is_near: Callable[[Probe, Outcome], bool]
    """Whether a wrong result is known to be one slip away from the right one."""
    _steps: dict[Probe, int] = field(default_factory=dict)

    def repairs(self, source: str) -> Iterator[Version]:
        """Versions that are right on every probe. Raises `Exhausted` when the budget is gone."""
        for probe in self.probes:
            (run,) = self.prober.run([source], probe, 10 * probe.steps)
            self._steps[probe] = probe.steps + (3 * run.steps if run.outcome else 0)
        order, seen, behaviours = count(), {source}, set()
        waiting: list[tuple[tuple[float, ...], int, Version]] = [
            ((0.0,), next(order), Version(source))
        ]
        while waiting:
            parent = heapq.heappop(waiting)[-1]
            wrong = [p for p in self.probes if not self.run(parent.source, p).is_right]
            if not wrong:
                return
            target = wrong[0]
            edits = {s: c for s, c in self._edits(parent, target).items() if s not in seen}
            seen.update(edits)
            sources, probes = list(edits), wrong + [p for p in self.probes if p not in wrong]
            for batch in target.batches(sources):
                for each in self._right_on(probes, batch):
                    yield self._pruned(parent.then(edits[each]))
            if len(parent.history) + 1 < _MAX_EDITS:
                for source, promise, behaviour in self._promising(parent, sources, wrong):
                    child = parent.then(edits[source])
                    if behaviour not in behaviours and child.tokens < MAX_TOKENS:
                        behaviours.add(behaviour)
                        rank = (*(-each for each in promise), child.tokens)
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
            if change.tokens <= room and lines[change.line] < 2 and self.is_allowed(change)
        }

    def _right_on(self, probes: list[Probe], sources: list[str]) -> list[str]:
        """A version goes no further than the first input on which it is wrong."""
        for probe in probes:
            runs = self.prober.run(sources, probe, self._steps[probe])
            sources = [source for source, run in zip(sources, runs) if run.is_right]
        return sources

    def _promising(
        self, parent: Version, sources: list[str], wrong: list[Probe]
    ) -> Iterator[tuple[str, tuple[float, ...], tuple[str, ...]]]:
        """The versions that lose no input and gain something, each with how much."""
        target, right = wrong[0], [p for p in self.probes if p not in wrong]
        before = self.run(parent.source, target)
        warmth = {s: self._warmth(self.run(s, target), before, target) for s in sources}
        floor = self._warmth(before, before, target)
        kept = self._right_on(right, [s for s in sources if warmth[s] > floor])
        fixed = [s for s in kept if self.run(s, target).is_right]
        table = [self.prober.run(fixed, probe, self._steps[probe]) for probe in wrong]
        for source, runs in zip(fixed, zip(*table)):
            gained = sum(run.is_right for run in runs)
            yield source, (len(right) + gained, 0), tuple(map(_behaviour, runs))
        for source in kept:
            if not (run := self.run(source, target)).is_right:
                yield source, (len(right), warmth[source]), (target.call, _behaviour(run))

    def _warmth(self, run: Run, before: Run, probe: Probe) -> float:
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
        if self.is_near(probe, run.outcome):
            return 4
        if ours is None or theirs is None or ours.shape != theirs.shape:
            return 1 + (type(run.outcome.value) is type(probe.expected.value)) / 2
        return 2 + float(np.mean(np.isclose(ours, theirs))) if ours.size else 2

    def _pruned(self, version: Version) -> Version:
        """An early edit may have become needless."""
        for index in range(len(version.history) - 1):
            shorter = version.without(index)
            if shorter and self._right_on(self.probes, [shorter.source]):
                return self._pruned(shorter)
        return version


def _behaviour(run: Run) -> str:
    return run.result if run.outcome else f"{run.result} {run.lines[-1:]}"
