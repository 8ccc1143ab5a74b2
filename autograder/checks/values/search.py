"""Finds the statements at fault in one run of a wrong answer. It runs beside the student's code."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..manifest import Tolerance
from ..wire.compare import alike
from ..wire.outcome import figures_kept
from .form import first_draw, of_a_crash, of_an_odd_shape, of_the_form
from .known import Known
from .numbers import truncation, wrong_scale, wrong_time, wrong_value
from .passing import wrongly_passed
from .sites import Line, Site
from .trial import Fault, Spent, Trial
from .watch import Pass, Run, TooLong, quietly

_MAX_FAULTS = 3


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
        return _faults(Trial(function, sites, lines, known, tolerance, reseed), request["crashes"])
    return []


def _faults(trial: Trial, crashes: bool) -> list[Fault] | None:
    """None if the answer is right on this input. It `crashes` if it does so in the checks."""
    run, found = trial.run({}, records=True), []
    if not run.error and alike(run.result, trial.known.result, trial.tolerance):
        return None
    if run.last is None or isinstance(run.error, TooLong) or (run.error and not crashes):
        return []
    with suppress(Spent):
        trial.order = [(n, False) for n in range(len(trial.expected))]
        if passed := wrongly_passed(trial, run):
            found.append(passed)
            run = trial.run({}, records=True)
        trial.order = []
        assert run.last
        for fault in (of_a_crash if run.error else _of_a_result)(trial, run, run.last):
            found.append(fault)
    return found[:_MAX_FAULTS]


def _of_a_result(trial: Trial, run: Run, last: Pass) -> Iterator[Fault]:
    yield from of_the_form(trial, run, last)
    if not trial.order or not trial.wrong_parts(run):
        return
    if drawn := first_draw(trial, run):
        yield Fault(drawn.during.outermost, "random")
        return
    for part in range(len(trial.order)):
        for _ in range(_MAX_FAULTS):
            if part not in trial.wrong_parts(run):
                break
            if misshapen := of_an_odd_shape(trial, run, part):
                yield misshapen
                return
            trial.goal = {part} | set(range(len(trial.order))) - trial.wrong_parts(run)
            steps = (truncation, wrong_time, wrong_scale, wrong_value)
            if not (mend := next(filter(None, (step(trial, run, part) for step in steps)), None)):
                return
            key, trial.patches[key], fault = mend
            yield from filter(None, [fault])
            run = trial.run({}, records=True)
