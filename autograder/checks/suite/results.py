"""From the runs of an exercise's checks to a share of its marks, and one example to show."""

from itertools import chain, repeat

from ..declarations import Diagnosis
from ..manifest import Manifest
from ..verdict import Verdict
from ..wire.display import show
from ..wire.remote import unpack
from ..wire.view import StudentFailed
from .forms import PartMarks
from .run import CheckRun


def verdict_of(runs: list[CheckRun], diagnoses: list[Diagnosis], manifest: Manifest) -> Verdict:
    """What the checks alone say of an answer. `diagnoses` are the causes that were found."""
    checks = [(run.label, run.error is None) for run in runs]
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
    shortest = min(crashed or ill_formed or failed, key=_length_of_inputs)
    text = example(shortest, manifest)
    # An error or a wrong form comes before the advice, and a wrong value after it.
    messages = [text, *advice] if crashed or ill_formed else [*advice, text]
    return Verdict(
        "failed",
        share,
        diagnoses,
        messages,
        checks,
        example=(runs.index(shortest), text),
        difference=getattr(shortest.error, "difference", None),
    )


def example(run: CheckRun, manifest: Manifest) -> str:
    """A failed check as one message: the call that was made, and what was wrong."""
    problem = run.message or f"fails the check: {run.label}"
    return f"{_calls_shown(run, manifest)}: {problem}".removeprefix(": ")


def _length_of_inputs(run: CheckRun) -> int:
    return sum(len(call) for _, call in run.calls)


def _calls_shown(run: CheckRun, manifest: Manifest) -> str:
    """The last call of an exercise, and what the check then did with its result."""
    starts = [n for n, (name, _) in enumerate(run.calls) if name in manifest.exercises]
    calls = run.calls[starts[-1] :] if starts else []
    if starts[1:] and '"ref":' in calls[0][1]:  # it was given an object from an earlier call
        calls = run.calls[starts[-2] :]
    shown = []
    for name, call in calls[:2] + calls[2:][-1:]:
        args, kwargs = unpack(call)
        exercise = manifest.exercises.get(name)
        labels = [f"{each}=" for each in exercise.parameters] if exercise else []
        given = [*zip(chain(labels, repeat("")), args if exercise else args[1:])]
        given += [(f"{key}=", value) for key, value in kwargs.items()]
        name = "" if name.endswith(")") else name
        shown.append(f"`{name}({', '.join(key + show(x, 90) for key, x in given)})`")
    return ", then ".join(shown)
