"""Tells the lecturer what was found in their notebook."""

from collections.abc import Iterator

from ...checks.manifest import Manifest
from ..built import Lab


def report(lab: Lab, manifest: Manifest) -> Iterator[str]:
    """The lines to print. `manifest` has the points that `grading_config.py` may have changed."""
    for name, exercise in manifest.exercises.items():
        finding = lab.findings[name]
        yield f"{name} (cell {finding.cell}, {_points(exercise.points)}): {finding.what}"
        if finding.sample:
            yield f"    such as {finding.sample}"
        yield from (f"    {note}" for note in finding.notes)
        if exercise.is_secret:
            yield "    The self-check does not say whether it is right."
        if name in lab.too_slow_to_run:
            yield "    It is slow to run, so markers see the output that the student saved."
    total = sum(each.points for each in manifest.exercises.values())
    by_hand = sum(manifest.exercises[name].points for name in manifest.written)
    yield f"In all {_points(total)}, of which {by_hand:g} by hand."


def _points(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"
