"""From the runs of an exercise's checks to a share of its marks, and one example to show."""

import linecache
import re
from collections import Counter
from itertools import count

from ..declarations import Diagnosis
from ..verdict import Example, Verdict
from ..wire.compare import is_about_results
from ..wire.remote import error_type
from ..wire.view import StudentFailed
from .forms import PartMarks
from .run import CheckRun

_PLACE = re.compile(r"(cell \d{1,4}, |[\w/]{1,30}\.py, )?line \d{1,4}")


def verdict_of(runs: list[CheckRun], diagnoses: list[Diagnosis]) -> Verdict:
    """What the checks alone say of an answer. `diagnoses` are the causes that were found."""
    checks = [(label, run.error is None) for label, run in zip(_labels(runs), runs)]
    if all(passed for _, passed in checks):
        return Verdict("passed", 1.0, checks=checks)
    share = sum(run.weight * run.share for run in runs) / sum(run.weight for run in runs)
    reasons = [run.message for run in runs if isinstance(run.error, PartMarks)]
    advice = [*map(str, diagnoses), *dict.fromkeys(reasons)]
    failed = [run for run in runs if run.error and not isinstance(run.error, PartMarks)]
    if not failed:
        return Verdict("failed", share, diagnoses, advice, checks)
    crashed = [run for run in failed if isinstance(run.error, StudentFailed)]
    ill_formed = [run for run in failed if run.is_about_form]
    first = (crashed or ill_formed or failed)[0]
    compares = any(run in crashed or is_about_results(run.error) for run in failed)
    example = Example(
        "",
        _without_the_input(first, checks[runs.index(first)][0]),
        compares=compares or bool(ill_formed),
    )
    # An error or a wrong form comes before the advice, and a wrong value after it.
    messages = [str(example), *advice] if crashed or ill_formed else [*advice, str(example)]
    return Verdict("failed", share, diagnoses, messages, checks, example=example)


def _labels(runs: list[CheckRun]) -> list[str]:
    """No two are the same. Random inputs are numbered through all of an exercise's checks."""
    draws, seen, labels = count(1), Counter[str](), []
    for run in runs:
        label = re.sub(
            r"(?<=^The result on random input )\d+", lambda _: str(next(draws)), run.label
        )
        seen[label] += 1
        labels.append(label + f" ({seen[label]})" * (seen[label] > 1))
    return labels


def _without_the_input(run: CheckRun, label: str) -> str:
    """What can be said of a check whose input gives marks. `judge/example.py` may replace it.

    It quotes nothing that the student's code has said, since that could spell the input out.
    """
    start = f"It fails the check {label!r}"
    if isinstance(run.error, StudentFailed):
        failure = run.error.failure
        if failure.is_ours:
            return f"{start}: {failure.text}"
        family, place = error_type(failure.family).__name__, _PLACE.fullmatch(failure.where)
        return f"{start}: it raises {family}{f' in {failure.where}' * bool(place)}."
    is_the_authors = run.message and run.message in "".join(linecache.getlines(run.place[0]))
    if is_the_authors:
        return f"{start}: {run.message}"
    return f"{start}{', with a result of the wrong form' * run.is_about_form}."
