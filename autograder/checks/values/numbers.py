"""Ways to make a wrong number right. Each gives the value to replace, how, and the fault."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .form import first_odd_shape
from .known import same
from .sites import Line
from .trial import Fault, Trial
from .watch import Event, Key, Pass, Patch, Run, as_array


def truncation(trial: Trial, run: Run, part: int) -> tuple[Key, Patch, Fault] | None:
    """An array of integers that would have made the result right by holding floats."""
    for key, events in trial.keys(run, "value"):
        given = events[0].given
        is_of_integers = isinstance(given, np.ndarray) and given.dtype.kind in "iu"
        if is_of_integers and trial.serves(key, _as_floats):
            return key, _as_floats, Fault(events[0].during.statement, "whole_numbers")
    return None


def wrong_scale(trial: Trial, run: Run, part: int) -> tuple[Key, Patch, Fault] | None:
    """A value or a term that is right but for a usual factor, or a term too many."""
    if np.size(as_array(trial.part(run, part))) != np.size(trial.expected[part]):
        return None
    keys = [
        (key, events)
        for key, events in trial.keys(run, "value", "term")
        if _is_worked_out(trial, events[0]) and _matters(trial, run, part, key)
    ]
    best = None
    affordable = trial.budget // 2 // max(len(keys) * run.statements, 1)
    for (constant, size), factor in [*trial.known.factors.items()][: max(affordable, 0)]:
        patch = _times(factor)
        if serving := [events[0] for key, events in keys if trial.serves(key, patch)]:
            event = _where_scale_belongs(trial, serving, constant, size)
            kind = "sign" if factor == -1 else "factor" if factor else "term"
            best = event.key, patch, Fault(event.during.statement, kind)
            if not trial.known.has(event.array):
                break
            # That value may be right: half an error has the effect of a quarter of its square.
            keys = [each for each in keys if each[1][0].time > serving[-1].time]
    return best


def _matters(trial: Trial, run: Run, part: int, key: Key) -> bool:
    return trial.changes(run, trial.run({key: _times(1.5)}), part)


def _is_worked_out(trial: Trial, event: Event) -> bool:
    """Whether it is new, and not a size, a variable's value, or what a helper returned."""
    if isinstance(event.given, int):
        return False
    earlier = [x for x in event.during.events if x.time < event.time and x.array is not None]
    reads = [x for x in earlier if trial.role(x) == "read"]
    if any(same(event.array, x.array) for x in reads):
        return trial.role(event) == "term" and bool(reads) and reads[-1].given is event.given
    return True


def _where_scale_belongs(trial: Trial, serving: list[Event], constant: float, size: str) -> Event:
    """A factor anywhere along a chain of products has the same effect, so pick its home.

    A sign belongs where the reference's value first has the other one. A missing 1/N belongs
    at the sum. Anything else belongs with the last factor that the student did write.
    """
    firsts = {id(each.given): each for each in reversed(serving)}
    chain = sorted(firsts.values(), key=lambda each: each.time)

    def line(event: Event) -> Line:
        return trial.lines[event.during.statement]

    def sums(event: Event) -> bool:
        return any(x.array.size > event.array.size for x in trial.reads(event.during))

    # A residual may have either sign, but a step goes against the gradient, times only a rate.
    is_a_sign = constant < 0 and not size
    if is_a_sign and (climbing := [each for each in chain if line(each).steps == "+"]):
        return climbing[0]
    chain = [each for each in chain if not line(each).steps or line(each).scales] or chain
    if is_a_sign:
        signed = [each for each in chain if line(each).has_minus]
        flipped = [x for x in signed if trial.known.has(-x.array) and not trial.known.has(x.array)]
        return flipped[0] if flipped else (signed or chain)[-1]
    scaled, summed = [x for x in chain if line(x).scales], list(filter(sums, chain))
    homes = summed or scaled if (constant, size) == (1, "1/N") else scaled or summed
    return (homes or chain)[-1]


def wrong_time(trial: Trial, run: Run, part: int) -> tuple[Key, Patch, Fault] | None:
    """A variable that is read one round too early, or where another is meant.

    Other faults may follow, so it is enough that some expression then has the right result.
    """
    expected = as_array(trial.expected[part])

    def has_the_result(tried: Run) -> bool:
        arrays = (each.array for each in tried.events if each.array is not None)
        return any(trial.known.is_a_multiple(each, expected) for each in arrays)

    is_there = has_the_result(run)
    held = [each.array for each in run.events if trial.role(each) in ("value", "updated")]
    for key, events in trial.keys(run, "read"):
        now = events[-1].array
        if isinstance(events[-1].given, int) or not trial.known.has(now):
            continue
        for other in _successors(trial, now):
            if not any(x is not None and same(x, other) for x in held):
                continue
            patch = _last_is(other, len(events))
            tried = trial.run({key: patch}, records=True)
            is_better = trial.is_right(tried, part) or not is_there and has_the_result(tried)
            is_better &= trial.changes(run, tried, part)
            if is_better and trial.goal - {part} <= trial.goal - trial.wrong_parts(tried):
                return key, patch, Fault(events[-1].during.statement, "stale", is_sure=False)
    return None


def _successors(trial: Trial, value: np.ndarray) -> Iterator[np.ndarray]:
    """The final results of its size that it is not."""
    for each in map(as_array, trial.expected):
        if each.size == value.size and not same(each, value):
            yield each


def wrong_value(trial: Trial, run: Run, part: int) -> tuple[Key, Patch, Fault | None] | None:
    """The earliest value that one of the reference's can stand in for.

    It is at fault only if all that it was made from is known to be right.
    """
    best: tuple[Event, Key, Patch] | None = None
    for key, events in trial.keys(run, "value", "updated", "read"):
        if isinstance(events[0].given, int) or (best and events[0].time > best[0].time):
            continue
        is_read = trial.role(events[0]) == "read"
        is_known = all(trial.known.has(each.array) for each in events)
        is_returned = events[0].during is run.last
        if is_read != is_known and not (is_known and is_returned):
            continue
        for first, patch in _stand_ins(trial, events, is_read):
            is_right_so_far = not (is_read or is_returned) and trial.known.has(first.array)
            is_earlier = not best or first.time < best[0].time
            if is_earlier and not is_right_so_far and trial.serves(key, patch):
                best = first, key, patch
    if best is None:
        return None
    event, key, patch = best
    if trial.role(event) == "read":
        return _wrong_read(trial, run, event, key, patch)
    origin = first_odd_shape(trial, run, event.during)
    if origin and trial.known.is_odd(event.array):
        return key, patch, Fault(origin.statement, "shape", is_sure=False)
    wrong = [trial.part(run, each) for each in trial.wrong_parts(run)]
    inputs = [each for each in trial.inputs(run, event.during) if each.time < event.time]
    passed_on = [event.given, *wrong] if trial.role(event) == "value" else []
    passes_one_on = any(x.given is y for x in inputs for y in passed_on)
    if not passes_one_on and all(_looks_right(trial, each) for each in inputs):
        return key, patch, Fault(_behind_a_step(trial, run, event.during), "value", is_sure=False)
    return key, patch, None


def _behind_a_step(trial: Trial, run: Run, during: Pass) -> int:
    """A statement that only subtracts a rate times a gradient is right, so the gradient is not."""
    reads = trial.reads(during)
    is_a_step = trial.lines[during.statement].steps == "-" and len(reads) == 3
    if is_a_step and any(each.given in trial.known.rates for each in reads if not each.array.ndim):
        gradients = [each for each in reads[1:] if each.array.ndim]
        if maker := gradients and trial.maker(run, gradients[0]):
            return maker.during.statement
    return during.statement


def _looks_right(trial: Trial, event: Event) -> bool:
    """A table or a dict might hold anything."""
    return event.array is not None and trial.known.resembles(event.array)


def _wrong_read(
    trial: Trial, run: Run, event: Event, key: Key, patch: Patch
) -> tuple[Key, Patch, Fault | None]:
    """A right value in the wrong place. It may be passed on, so find where it is really used.

    One from a loop's last round is out of date, which is not the fault of a helper.
    """
    is_stale, best = event is not run.by_key()[key][0], (key, patch, event)
    new = as_array(patch(run.by_key()[key].index(event), event.given))
    if event.during is run.last and trial.known.is_a_multiple(event.array, new):
        return key, patch, None  # it was scaled somewhere above, and is only returned here
    maker = trial.maker(run, event)
    for other, events in trial.keys(run, "value") if maker and not is_stale else ():
        if maker and events[0].during is maker.during and trial.serves(other, patch):
            return other, patch, Fault(maker.during.statement, "value", is_sure=False)
    for other, events in trial.keys(run, "read"):
        last, is_outermost = events[-1], len(other) == 1
        if last.given is event.given and (is_outermost or not is_stale):
            own = _last_is(new, len(events))
            best = (other, own, last) if trial.serves(other, own) else best
    key, patch, event = best
    return key, patch, Fault(event.during.statement, "stale" if is_stale else "value", False)


def _stand_ins(trial: Trial, events: list[Event], is_read: bool) -> Iterator[tuple[Event, Patch]]:
    """Each way to put the reference's values here, with the first value that it changes."""
    count, now = len(events), events[-1].array
    is_odd = trial.known.is_odd(now) and not is_read
    for series in [*trial.known.series, *([each] for each in trial.known.given)]:
        if not is_odd and series[-1].size != now.size:
            continue
        for values in [series, *([] if is_read else trial.known.rescaled(series))]:
            if len(values) >= count > 1:
                changed = (x for x, new in zip(events, values) if not same(x.array, new))
                if first := next(changed, None):
                    yield first, _each_is(values)
            if not same(now, values[-1]):
                yield events[-1], _last_is(values[-1], count)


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
