"""Notices an answer that was written without taking the stub's `raise` away."""

from dataclasses import replace

from ..manifest import ExerciseSpec
from ..notebook.script import plain
from ..verdict import Verdict

_RAISE = "raise NotImplementedError"
LEFTOVER = f"It still reaches `{_RAISE}`, so any code below that never runs. Delete that line."


def with_leftover_stub(exercise: ExerciseSpec, source: str, verdict: Verdict) -> Verdict:
    """`verdict` is "not attempted". It gets advice if `source` has more than the stub had."""
    stub = {line.strip() for line in plain(exercise.stub).split("\n")}
    if _RAISE not in source or {line.strip() for line in plain(source).split("\n")} <= stub:
        return verdict
    return replace(verdict, messages=[LEFTOVER])
