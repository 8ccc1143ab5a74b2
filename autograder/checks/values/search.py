"""Finds the statements at fault in one run of a wrong answer. It runs beside the student's code."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from ..manifest import Tolerance
from ..wire.compare import alike
from ..wire.outcome import figures_kept
from .known import Known, same
from .sites import Line, Site
from .watch import WATCHER, Event, Key, Pass, Patch, Run, TooLong, as_array, quietly

_BUDGET = 100_000
"""The statements that one search may run. It counts no seconds, so every machine agrees."""
_MAX_FAULTS, _MAX_PARTS = 3, 5
_NAMES_ITS_CAUSE = re.compile(
    r"NameError|UnboundLocalError|AttributeError: module |TypeError: .*\(\) (missing|takes|got)"
)


class Fault(NamedTuple):
    statement: int
    kind: str
    """A key of `slips/edits/questions.py`."""
    is_sure: bool = True
    """If it is not, a small edit elsewhere that repairs the answer is the better guide."""


class Spent(Exception):
    """The search has used its budget."""


@dataclass
class Search:
    function: Any
    sites: list[Site]
    lines: list[Line]
    known: Known
    tolerance: Tolerance
    reseed: Callable[[int], None]
    budget: int = _BUDGET
    _goal: set[int] = field(default_factory=set)
    """The positions of the results that a patch must leave right."""
    _patches: dict[Key, Patch] = field(default_factory=dict)
    """These undo the faults found so far, so that the next one shows."""
    _order: list[tuple[int, bool]] = field(default_factory=list)
    """Where each result is among those returned, and whether it is the last entry of that."""

    def faults(self, crashes: bool) -> list[Fault] | None:
        """None if the answer is right on this input. It `crashes` if it does so in the checks."""
        run, found = self._run({}, records=True), []
        if not run.error and alike(run.result, self.known.result, self.tolerance):
            return None
        if run.last is None or isinstance(run.error, TooLong) or (run.error and not crashes):
            return []
        with suppress(Spent):
            for fault in (self._of_a_crash if run.error else self._of_a_result)(run, run.last):
                found.append(fault)
        return found[:_MAX_FAULTS]

    def _of_a_result(self, run: Run, last: Pass) -> Iterator[Fault]:
        yield from self._of_the_form(run, last)
        if not self._order or not self._wrong_parts(run):
            return
        if drawn := self._first_draw(run):
            yield Fault(drawn.during.outermost, "random")
            return
        for part in range(len(self._order)):
            for _ in range(_MAX_FAULTS):
                if part not in self._wrong_parts(run):
                    break
                self._goal = {part} | set(range(len(self._order))) - self._wrong_parts(run)
                steps = (self._truncation, self._wrong_time, self._wrong_scale, self._wrong_value)
                if not (mend := next(filter(None, (step(run, part) for step in steps)), None)):
                    yield from self._of_an_odd_shape(run, part)
                    return
                key, self._patches[key], fault = mend
                yield from filter(None, [fault])
                run = self._run({}, records=True)

    # Running

    def _run(self, patches: dict[Key, Patch], records: bool = False) -> Run:
        if self.budget < 0:
            raise Spent
        run = WATCHER.run(self.function, self.known.arguments, self._patches | patches, records)
        self.budget -= (run.statements + 5) * (1 + 9 * records)
        return run

    @property
    def _expected(self) -> list[Any]:
        result = self.known.result
        return list(result) if isinstance(result, tuple) else [result]

    def _part(self, run: Run, part: int) -> Any:
        position, is_last = self._order[part]
        with suppress(TypeError, LookupError):
            has_several = isinstance(self.known.result, tuple) and position >= 0
            value = run.result[position] if has_several else run.result
            return value[-1] if is_last else value
        return None

    def _is_right(self, run: Run, part: int) -> bool:
        got, expected = as_array(self._part(run, part)), as_array(self._expected[part])
        return got is not None and expected is not None and alike(got, expected, self.tolerance)

    def _wrong_parts(self, run: Run) -> set[int]:
        return {part for part in range(len(self._order)) if not self._is_right(run, part)}

    def _serves(self, key: Key, patch: Patch) -> bool:
        """Whether it makes this part right, and spoils none that is right already."""
        run = self._run({key: patch})
        return not run.error and all(self._is_right(run, part) for part in self._goal)

    def _role(self, event: Event) -> str:
        return self.sites[event.key[0]].role

    def _keys(self, run: Run, *roles: str) -> Iterator[tuple[Key, list[Event]]]:
        """The expressions in these roles that hold numbers, and are not patched, in order."""
        for key, events in run.by_key().items():
            is_numbers = all(each.array is not None for each in events)
            if self._role(events[0]) in roles and is_numbers and key not in self._patches:
                yield key, events

    def _reads(self, during: Pass) -> list[Event]:
        return [x for x in during.events if self._role(x) == "read" and x.array is not None]

    def _maker(self, run: Run, event: Event) -> Event | None:
        """The first expression that had this very object. An argument has none."""
        first = next(x for x in run.events if x.given is event.given)
        return None if self._role(first) == "read" else first

    # Crashes, and results of the wrong form

    def _of_a_crash(self, run: Run, last: Pass) -> Iterator[Fault]:
        """The statement itself, unless it was given an array of a shape that has no place here."""
        if _NAMES_ITS_CAUSE.match(f"{type(run.error).__name__}: {run.error}"):
            yield Fault(last.statement, "crash", is_sure=False)
        elif origin := self._first_odd_shape(run, last):
            yield Fault(origin.statement, "shape", is_sure=False)
        elif all(
            self.known.resembles(x.array)
            for x in self._reads(last)
            if x.array.ndim < 2 or isinstance(x.given, np.ndarray)
        ):
            yield Fault(last.statement, "crash", is_sure=False)

    def _of_an_odd_shape(self, run: Run, part: int) -> Iterator[Fault]:
        array = as_array(self._part(run, part))
        is_odd = array is not None and array.size != np.size(self._expected[part])
        if is_odd and run.last and (origin := self._first_odd_shape(run, run.last)):
            yield Fault(origin.statement, "shape", is_sure=False)

    def _first_odd_shape(self, run: Run, during: Pass) -> Pass | None:
        arrays = (each for each in self._reads(during) if isinstance(each.given, np.ndarray))
        odd = [each for each in arrays if self.known.is_odd(each.array)]
        makers = [x for x in (self._maker(run, each) for each in odd) if x]
        makers = [each for each in makers if each.during is not during]
        if not makers:
            return None
        first = min(makers, key=lambda each: each.time).during
        return self._first_odd_shape(run, first) or first

    def _of_the_form(self, run: Run, last: Pass) -> Iterator[Fault]:
        """Works out which result is which. Any but the plain way is the fault of the `return`."""
        expected, result = list(map(as_array, self._expected)), run.result
        if any(each is None for each in expected) or len(expected) > _MAX_PARTS or result is None:
            return
        plain = [(n, False) for n in range(len(expected))]
        got = [result]
        if isinstance(self.known.result, tuple):
            if not isinstance(result, tuple | list) or len(result) != len(expected):
                yield from [Fault(last.statement, "results")] * self.lines[last.statement].returns
                return
            got = list(result)

        def fit(value: Any, right: Any) -> tuple[int, bool]:
            """How well it fits, and whether only its last entry does."""
            array, is_last = as_array(value), False
            if isinstance(value, list) and value and (array is None or array.size != right.size):
                array, is_last = as_array(value[-1]), True
            if array is None or array.size != right.size:
                return 0, False
            return 1 + same(array, right), is_last

        def score(order: tuple[int, ...]) -> int:
            fits = [fit(got[n], right)[0] for n, right in zip(order, expected)]
            return sum(fits) if all(fits) else 0

        best = max(permutations(range(len(got))), key=score)
        self._order = [(n, fit(got[n], right)[1]) for n, right in zip(best, expected)]
        if self._order != plain:
            is_history = any(is_last for _, is_last in self._order)
            yield Fault(last.statement, "results" if is_history else "sequence", not is_history)

    def _first_draw(self, run: Run) -> Event | None:
        """Where chance comes in, if the result depends on it. The reference's does not."""
        self.reseed(1)
        again = self._run({}, records=True)
        if not any(self._changes(run, again, part) for part in range(len(self._order))):
            return None
        pairs = zip(run.events, again.events)
        return next(
            (a for a, b in pairs if a.array is not None and repr(a.array) != repr(b.array)), None
        )

    # Wrong numbers

    def _truncation(self, run: Run, part: int) -> tuple[Key, Patch, Fault] | None:
        """An array of integers that would have made the result right by holding floats."""
        for key, events in self._keys(run, "value"):
            given = events[0].given
            is_of_integers = isinstance(given, np.ndarray) and given.dtype.kind in "iu"
            if is_of_integers and self._serves(key, _as_floats):
                return key, _as_floats, Fault(events[0].during.statement, "whole_numbers")
        return None

    def _wrong_scale(self, run: Run, part: int) -> tuple[Key, Patch, Fault] | None:
        """A value or a term that is right but for a usual factor, or a term too many."""
        keys = [
            (key, events)
            for key, events in self._keys(run, "value", "term")
            if self._is_worked_out(events[0]) and self._matters(run, part, key)
        ]
        best = None
        for (constant, size), factor in [*self.known.factors.items(), ((0, ""), 0)]:
            patch = _times(factor)
            if serving := [events[0] for key, events in keys if self._serves(key, patch)]:
                event = self._where_scale_belongs(serving, constant, size)
                kind = "sign" if factor == -1 else "factor" if factor else "term"
                best = event.key, patch, Fault(event.during.statement, kind)
                if not self.known.has(event.array):
                    break
                # That value may be right: half an error has the effect of a quarter of its square.
                keys = [each for each in keys if each[1][0].time > serving[-1].time]
        return best

    def _matters(self, run: Run, part: int, key: Key) -> bool:
        return self._changes(run, self._run({key: _times(1.5)}), part)

    def _changes(self, before: Run, after: Run, part: int) -> bool:
        one, other = (as_array(self._part(each, part)) for each in (before, after))
        return (one is None) != (other is None) or one is not None and not same(one, other)

    def _is_worked_out(self, event: Event) -> bool:
        """Whether it is new, and not a size, a variable's value, or what a helper returned."""
        if isinstance(event.given, int):
            return False
        earlier = [x for x in event.during.events if x.time < event.time and x.array is not None]
        reads = [x for x in earlier if self._role(x) == "read"]
        if any(same(event.array, x.array) for x in reads):
            return self._role(event) == "term" and bool(reads) and reads[-1].given is event.given
        return True

    def _where_scale_belongs(self, serving: list[Event], constant: float, size: str) -> Event:
        """A factor anywhere along a chain of products has the same effect, so pick its home.

        A sign belongs where the reference's value first has the other one. A missing 1/N belongs
        at the sum. Anything else belongs with the last factor that the student did write.
        """
        firsts = {id(each.given): each for each in reversed(serving)}
        chain = sorted(firsts.values(), key=lambda each: each.time)

        def line(event: Event) -> Line:
            return self.lines[event.during.statement]

        def sums(event: Event) -> bool:
            return any(x.array.size > event.array.size for x in self._reads(event.during))

        if constant < 0 and not size:
            # A residual may have either sign, but a step goes against the gradient.
            if climbing := [each for each in chain if line(each).steps == "+"]:
                return climbing[0]
            chain = [each for each in chain if not line(each).steps] or chain
            signed = [each for each in chain if line(each).has_minus]
            flipped = [
                x for x in signed if self.known.has(-x.array) and not self.known.has(x.array)
            ]
            return flipped[0] if flipped else (signed or chain)[-1]
        scaled, summed = [x for x in chain if line(x).scales], list(filter(sums, chain))
        homes = summed or scaled if (constant, size) == (1, "1/N") else scaled or summed
        return (homes or chain)[-1]

    def _wrong_time(self, run: Run, part: int) -> tuple[Key, Patch, Fault] | None:
        """A variable that is read one round too early, or where another is meant.

        Other faults may follow, so it is enough that some expression then has the right result.
        """
        expected = as_array(self._expected[part])

        def has_the_result(tried: Run) -> bool:
            arrays = (each.array for each in tried.events if each.array is not None)
            return any(self.known.is_a_multiple(each, expected) for each in arrays)

        is_there = has_the_result(run)
        held = [each.array for each in run.events if self._role(each) in ("value", "updated")]
        for key, events in self._keys(run, "read"):
            now = events[-1].array
            if isinstance(events[-1].given, int) or not self.known.has(now):
                continue
            for other in self._successors(now):
                if not any(x is not None and same(x, other) for x in held):
                    continue
                patch = _last_is(other, len(events))
                tried = self._run({key: patch}, records=True)
                is_better = self._is_right(tried, part) or not is_there and has_the_result(tried)
                is_better &= self._changes(run, tried, part)
                if is_better and self._goal - {part} <= self._goal - self._wrong_parts(tried):
                    return key, patch, Fault(events[-1].during.statement, "stale", is_sure=False)
        return None

    def _successors(self, value: np.ndarray) -> Iterator[np.ndarray]:
        """The final results of its size that it is not."""
        for each in map(as_array, self._expected):
            if each.size == value.size and not same(each, value):
                yield each

    def _wrong_value(self, run: Run, part: int) -> tuple[Key, Patch, Fault | None] | None:
        """The earliest value that one of the reference's can stand in for.

        It is at fault only if all that it was made from is known to be right.
        """
        best: tuple[Event, Key, Patch] | None = None
        for key, events in self._keys(run, "value", "updated", "read"):
            if isinstance(events[0].given, int) or (best and events[0].time > best[0].time):
                continue
            is_read = self._role(events[0]) == "read"
            is_known = all(self.known.has(each.array) for each in events)
            is_returned = events[0].during is run.last
            if is_read != is_known and not (is_known and is_returned):
                continue
            for first, patch in self._stand_ins(events, is_read):
                is_right_so_far = not (is_read or is_returned) and self.known.has(first.array)
                is_earlier = not best or first.time < best[0].time
                if is_earlier and not is_right_so_far and self._serves(key, patch):
                    best = first, key, patch
        if best is None:
            return None
        event, key, patch = best
        if self._role(event) == "read":
            return self._wrong_read(run, event, key, patch)
        origin = self._first_odd_shape(run, event.during)
        if origin and self.known.is_odd(event.array):
            return key, patch, Fault(origin.statement, "shape", is_sure=False)
        if all(map(self._looks_right, self._inputs(run, event))):
            return key, patch, Fault(event.during.statement, "value", is_sure=False)
        return key, patch, None

    def _looks_right(self, event: Event) -> bool:
        """A table or a dict might hold anything."""
        return event.array is not None and self.known.resembles(event.array)

    def _wrong_read(
        self, run: Run, event: Event, key: Key, patch: Patch
    ) -> tuple[Key, Patch, Fault]:
        """A right value in the wrong place. It may be passed on, so find where it is really used.

        One from a loop's last round is out of date, which is not the fault of a helper.
        """
        is_stale, best = event is not run.by_key()[key][0], (key, patch, event)
        new = as_array(patch(run.by_key()[key].index(event), event.given))
        maker = self._maker(run, event)
        for other, events in self._keys(run, "value") if maker and not is_stale else ():
            if maker and events[0].during is maker.during and self._serves(other, patch):
                return other, patch, Fault(maker.during.statement, "value", is_sure=False)
        for other, events in self._keys(run, "read"):
            last, is_outermost = events[-1], len(other) == 1
            if last.given is event.given and (is_outermost or not is_stale):
                own = _last_is(new, len(events))
                best = (other, own, last) if self._serves(other, own) else best
        key, patch, event = best
        return key, patch, Fault(event.during.statement, "stale" if is_stale else "value", False)

    def _inputs(self, run: Run, event: Event) -> Iterator[Event]:
        """The variables that a statement reads, and what the student's helpers return to it."""
        for each in event.during.events:
            is_data = each.array is not None or isinstance(each.given, dict)
            maker = self._maker(run, each) if is_data or hasattr(each.given, "iloc") else None
            if maker and maker.during.statement != event.during.statement:
                yield each

    def _stand_ins(self, events: list[Event], is_read: bool) -> Iterator[tuple[Event, Patch]]:
        """Each way to put the reference's values here, with the first value that it changes."""
        count, now = len(events), events[-1].array
        is_odd = self.known.is_odd(now) and not is_read
        for series in [*self.known.series, *([each] for each in self.known.given)]:
            if not is_odd and series[-1].size != now.size:
                continue
            for values in [series, *([] if is_read else self.known.rescaled(series))]:
                if len(values) >= count > 1:
                    changed = (x for x, new in zip(events, values) if not same(x.array, new))
                    if first := next(changed, None):
                        yield first, _each_is(values)
                if not same(now, values[-1]):
                    yield events[-1], _last_is(values[-1], count)


def find_faults(names: dict[str, Any], request: dict[str, Any], reseed: Any) -> list[Fault] | None:
    """Answers a request from `slips/by_values.py`."""
    function = answer = names.get(request["faults"])
    if request["has_extras"] and answer:

        def function(*args: Any, **kwargs: Any) -> Any:
            result = answer(*args, **kwargs)
            return result[0] if isinstance(result, tuple) and result else result

    sites, lines = [Site(*x) for x in request["sites"]], [Line(*x) for x in request["lines"]]
    known, tolerance = Known.from_json(request["known"]), Tolerance(*request["tolerance"])
    with quietly(), figures_kept(), suppress(Exception):  # a result may be of any odd kind
        return Search(function, sites, lines, known, tolerance, reseed).faults(request["crashes"])
    return []


def _as_floats(count: int, value: Any) -> Any:
    return value.astype(float)


def _times(factor: float) -> Patch:
    return lambda count, value: factor * (np.array(value) if isinstance(value, list) else value)


def _each_is(values: list[np.ndarray]) -> Patch:
    return lambda count, value: _like(value, values[count]) if count < len(values) else value


def _last_is(new: np.ndarray, runs: int) -> Patch:
    return lambda count, value: _like(value, new) if count == runs - 1 else value


def _like(old: Any, new: np.ndarray) -> Any:
    """A copy of `new`, in the student's own layout if it has as many numbers."""
    array = as_array(old)
    new = new.reshape(array.shape) if array is not None and array.size == new.size else new
    return new.tolist() if isinstance(old, list) else new.copy()[()]
