"""The search for edits that make a wrong answer give the right result on every input.

Every single edit is tried first, starting with the smallest. The edited versions that came closest
are then edited again, best first, until one is right or the budget is spent.

A probe is one input with its right result. Each round has a focus: one probe that the version being
edited gets wrong, on which all its edits are run first. A candidate is a version that is right on
every probe. It is a repair only once `finder.py` has seen it pass the checks.
"""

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

# The exact sizes of the limits and weights below were found by trial.

MAX_EDITS = 3
"""The most edits in one repair. Each further edit multiplies the number of versions to try."""
_MAX_EDITS_PER_LINE = 2
"""A line that needs more edits is not a slip: the search would be writing the line afresh."""

# How many lines an edited version may run, before it is stopped as an endless loop.
_ORIGINAL_STEP_FACTOR = 10
"""The unedited answer may run this many times a probe's usual limit, since it may just be slow."""
_EDITED_STEP_FACTOR = 3
"""An edited version gets the usual limit, plus this many times what the unedited answer ran."""

# Amounts of the budget, which is counted in lines of plain Python.
_COST_PER_EDIT = 60
"""Making an edit takes time, so it is charged for even if the edit is never run."""
_BUDGET_TO_FINISH = 20_000
"""Candidates that were held back get at least this budget, to have needless edits removed."""

# Which versions are edited further. Lookalikes are versions that give the same results.
_FOCUS_STEP_FACTOR = 4
"""Every edit is run on the focus, so it may cost at most this many times the cheapest choice."""
_SHORTLIST_SIZE = 80
"""This many of a version's edits are run on every probe. More rank better, but cost more."""
_NUMERICAL_EXTRA_DIVISOR = 3
"""Numerical code costs more to run, so its shortlist is divided by 1 plus this number."""
_MAX_LOOKALIKES = 3
"""At most this many lookalikes are edited further, to leave budget for other kinds of version."""
_MAX_LOOKALIKES_ON_FOCUS = 2 * _MAX_LOOKALIKES
"""More are let through on the focus alone, since other probes may still tell them apart."""

# The score of one result, from best to worst. The penalties and bonuses use the same points.
_SCORE_RIGHT = 9
"""A right result beats any wrong one, even with the whole of `_NEARNESS_BONUS` added to that."""
_SCORE_RIGHT_SHAPE = 2
"""Numbers of the right shape get this, plus the share of them that are right, from 0 to 1."""
_SCORE_OTHER_VALUE = 1
"""Any other value is better than None, and worse than numbers of the right shape."""
_SAME_TYPE_BONUS = 1 / 2
"""This is added to `_SCORE_OTHER_VALUE` for the right type, which counts less than the shape."""
_SCORE_NONE = 0.7
"""A function that returns None has at least run to its end, so it beats any error."""
_SCORE_LATER_ERROR = 0.5
"""An error that comes later than before, or a new one as late, is progress. Others score 0."""
_ENTRY_TOLERANCE = 1e-6
"""One number counts as right within this relative error, which allows for rounding only."""

_NEARNESS_BONUS = 4
"""A result that seems one slip from the right one gets up to this, more than any wrong score."""
_MAX_LOOKALIKES_FOR_FULL_BONUS = 4
"""If more edits than this give one result, it may be near by chance, and its bonus shrinks."""
_LOOKALIKES_PER_PENALTY_POINT = 2
"""Each further lookalike loses part of a point, so versions with new results come first."""
_PENALTY_PER_EDIT = 0.5
"""Each edit in a version costs this much, so of two equal scores the shorter one comes first."""
_NUMERICAL_PENALTY_PER_EDIT = 1.5
"""In numerical code each edit costs this much more, so it must gain more to be followed up."""


@dataclass(frozen=True)
class Version:
    """A student's code after some edits, or none."""

    source: str
    history: tuple[tuple[str, Change], ...] = ()
    """The changes in the order they were made, each with the source that it was made to."""

    @property
    def tokens(self) -> int:
        return sum(change.tokens for _, change in self.history)

    @property
    def doubt(self) -> float:
        """How unlikely it is that these edits undo real slips, counted in tokens."""
        return sum(change.tokens + change.doubt for _, change in self.history)

    def then(self, change: Change) -> "Version":
        """This version with one more change made to it."""
        return Version(change.apply(self.source), (*self.history, (self.source, change)))

    def without(self, index: int) -> "Version | None":
        """This version without the change at `index`, or None if a later change overlaps it."""
        source, removed = self.history[index]
        version = Version(source, self.history[:index])
        start, growth = removed.start, len(removed.text) - (removed.end - removed.start)
        for before, change in self.history[index + 1 :]:
            moved = change
            if change.end <= start:
                start += len(change.text) - (change.end - change.start)
            elif change.start >= start + len(removed.text):
                moved = change._replace(start=change.start - growth, end=change.end - growth)
            else:
                return None
            version = Version(moved.apply(version.source), (*version.history, (before, change)))
        return version


@dataclass
class Search:
    """The search for the repair of one answer."""

    prober: Prober
    probes: list[Probe]
    """A candidate must be right on all of these. They are sorted with the cheapest first."""
    tiebreakers: list[Probe]
    """These made-up inputs only decide the order of the candidates, and rule none out."""
    setting: Setting
    nearness: Callable[[Probe, Outcome], float]
    """Says how likely a wrong result is to be one slip away from the right one, from 0 to 1."""
    _step_limits: dict[Probe, int] = field(default_factory=dict)
    """How many lines an edited version may run on each probe."""

    def candidates(self, source: str, max_edits: int) -> Iterator[Version]:
        """Yield the edited versions of `source` that are right on every probe.

        Raises `Exhausted` when the budget is spent.
        """
        for probe in self.probes:
            (run,) = self.prober.run([source], probe, _ORIGINAL_STEP_FACTOR * probe.steps)
            extra_steps = _EDITED_STEP_FACTOR * run.steps if run.outcome else 0
            self._step_limits[probe] = probe.steps + extra_steps
        order, seen, behaviours = count(), {source}, Counter[tuple[str, ...]]()
        # The version with the lowest rank is edited next. `order` settles ties.
        waiting: list[tuple[tuple[float, ...], int, Version]] = [
            ((0.0,), next(order), Version(source))
        ]
        while waiting:
            parent = heapq.heappop(waiting)[-1]
            wrong = [p for p in self.probes if not self.run(parent.source, p).is_right]
            if not wrong:
                return
            wrong.insert(0, focus := _choose_focus(wrong))
            edits = {s: c for s, c in self._edits(parent, focus).items() if s not in seen}
            seen.update(edits)
            sources, probes = list(edits), list(dict.fromkeys(wrong + self.probes))
            right = (x for batch in focus.batches(sources) for x in self._right_on(probes, batch))
            for each in self._fewest_faults_first(right):
                yield self._pruned(parent.then(edits[each]))
            if len(parent.history) + 1 < max_edits:
                for source, promise, behaviour in self._promising(parent, sources, focus):
                    child = parent.then(edits[source])
                    behaviours[behaviour] += 1
                    if behaviours[behaviour] <= _MAX_LOOKALIKES and child.tokens < MAX_TOKENS:
                        penalty = _penalty(child, behaviours[behaviour], focus)
                        rank = (penalty - promise, child.doubt)
                        heapq.heappush(waiting, (rank, next(order), child))

    def run(self, source: str, probe: Probe) -> Run:
        return self.prober.run([source], probe, self._step_limits[probe])[0]

    def _edits(self, parent: Version, focus: Probe) -> dict[str, Change]:
        """The edits that `parent` still has room for, each under the source that it gives."""
        (run,) = self.prober.run([parent.source], focus, self._step_limits[focus], lines=True)
        setting = replace(self.setting, empty=focus.empty, lines=tuple(run.lines))
        edits, tokens_left = small_edits(parent.source, setting), MAX_TOKENS - parent.tokens
        self.prober.budget -= _COST_PER_EDIT * len(edits)
        edits_on_line = Counter(change.line for _, change in parent.history)
        return {
            source: change
            for source, change in edits.items()
            if change.tokens <= tokens_left and edits_on_line[change.line] < _MAX_EDITS_PER_LINE
        }

    def _right_on(self, probes: list[Probe], sources: list[str]) -> list[str]:
        """The sources that are right on every probe. Each is dropped at its first wrong result."""
        for probe in probes:
            runs = self.prober.run(sources, probe, self._step_limits[probe])
            sources = [source for source, run in zip(sources, runs) if run.is_right]
        return sources

    def _fewest_faults_first(self, sources: Iterator[str]) -> Iterator[str]:
        """Yield at once each source that is right on every tiebreaker, and hold back the others.

        Those come at the end, even if the budget is spent, with the fewest wrong results first.
        """
        faults: dict[str, int] = {}
        with suppress(Exhausted):
            for source in sources:
                faults[source] = len(self.tiebreakers)  # in case the budget ends on the next line
                runs = [self.prober.run([source], x, x.steps)[0] for x in self.tiebreakers]
                faults[source] = sum(not run.is_right for run in runs)
                if not faults[source]:
                    del faults[source]
                    yield source
        self.prober.budget = max(self.prober.budget, _BUDGET_TO_FINISH if faults else -1)
        yield from sorted(faults, key=faults.__getitem__)

    def _promising(
        self, parent: Version, sources: list[str], focus: Probe
    ) -> Iterator[tuple[str, float, tuple[str, ...]]]:
        """Yield the edited sources that beat `parent` on the focus, or seem one slip from right.

        Each comes with its points, which are its mean score plus its bonus, and with its behaviour
        on every probe.
        """
        before = self.run(parent.source, focus)
        parent_score = _score(before, before, focus)
        runs = dict(zip(sources, self.prober.run(sources, focus, self._step_limits[focus])))
        lookalikes, bonus = Counter(map(_behaviour, runs.values())), dict[str, float]()
        # The parent's own result starts at the limit, so edits that change nothing are dropped.
        times_seen = Counter({_behaviour(before): _MAX_LOOKALIKES_ON_FOCUS})
        for source, run in runs.items():
            times_seen[behaviour := _behaviour(run)] += 1
            if run.is_right:
                bonus[source] = 0
            elif times_seen[behaviour] <= _MAX_LOOKALIKES_ON_FOCUS:
                nearness = (
                    self.nearness(focus, run.outcome)
                    if run.outcome and _is_informative(run, focus)
                    else 0
                )
                if nearness or _score(run, before, focus) > parent_score:
                    rarity = min(1, _MAX_LOOKALIKES_FOR_FULL_BONUS / lookalikes[behaviour])
                    bonus[source] = _NEARNESS_BONUS * nearness * rarity
        shortlist = sorted(bonus, key=lambda each: -bonus[each] - _score(runs[each], before, focus))
        del shortlist[_SHORTLIST_SIZE // (1 + _NUMERICAL_EXTRA_DIVISOR * focus.is_numerical) :]
        table = [
            self.prober.run(shortlist, probe, self._step_limits[probe]) for probe in self.probes
        ]
        for source, row in zip(shortlist, zip(*table)):
            total = sum(_score(run, before, probe) for run, probe in zip(row, self.probes))
            yield source, bonus[source] + total / len(row), tuple(map(_behaviour, row))

    def _pruned(self, version: Version) -> Version:
        """The version without any early edit that the later ones have made needless."""
        for index in range(len(version.history) - 1):
            shorter = version.without(index)
            if shorter and self._right_on(self.probes, [shorter.source]):
                return self._pruned(shorter)
        return version


def _penalty(version: Version, lookalikes: int, focus: Probe) -> float:
    """The points that a version loses for its number of edits, and for repeating others."""
    per_edit = _PENALTY_PER_EDIT + _NUMERICAL_PENALTY_PER_EDIT * focus.is_numerical
    return lookalikes / _LOOKALIKES_PER_PENALTY_POINT + len(version.history) * per_edit


def _behaviour(run: Run) -> str:
    """Text that is equal for runs with the same result, or the same error on the same line."""
    return run.result if run.outcome else f"{run.result} {run.lines[-1:]}"


def _choose_focus(probes: list[Probe]) -> Probe:
    """Choose a cheap probe to try every edit on. `probes` has the cheapest first.

    For numerical code it is the middle one of the cheap probes. The very smallest inputs hide too
    many slips: a loop may run only once, or a matrix may be 1 x 1.
    """
    cheap = [each for each in probes if each.steps <= _FOCUS_STEP_FACTOR * probes[0].steps]
    return cheap[len(cheap) // 2] if probes[0].is_numerical else probes[0]


def _is_informative(run: Run, probe: Probe) -> bool:
    """Whether a result says anything about the formula behind it.

    An error does not. Nor do all zeros, numbers that are not finite, or a copy of an argument.
    """
    if run.outcome is None or json.dumps(run.outcome.encoded) in probe.call:
        return False
    array = run.outcome.array
    return array is None or bool(array.any() and np.isfinite(array).all())


def _score(run: Run, before: Run, probe: Probe) -> float:
    """How close a result is to the right one. `before` is the parent's run on the focus."""
    if run.is_right:
        return _SCORE_RIGHT
    if run.outcome is None:
        got_further = run.steps > before.steps or run.result != before.result
        is_ordinary_error = run.result not in ("!Spent", "!SyntaxError", "!RecursionError")
        return _SCORE_LATER_ERROR * (
            is_ordinary_error and got_further and run.steps >= before.steps
        )
    if run.outcome.value is None:
        return _SCORE_NONE
    actual, expected = run.outcome.array, probe.expected.array
    if actual is None or expected is None or actual.shape != expected.shape:
        is_same_type = type(run.outcome.value) is type(probe.expected.value)
        return _SCORE_OTHER_VALUE + _SAME_TYPE_BONUS * is_same_type
    right_entries = np.count_nonzero(abs(actual - expected) <= _ENTRY_TOLERANCE * abs(expected))
    return _SCORE_RIGHT_SHAPE + right_entries / max(actual.size, 1)
