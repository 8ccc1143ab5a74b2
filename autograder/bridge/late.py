"""A course's own late plugin, asked as nbgrader asks it."""

from collections.abc import Callable
from pathlib import Path

from .app import as_nbgrader_runs, read_rules

Plugin = Callable[[str, float, float], float]
"""From a student, a notebook's score and the seconds late, to that notebook's penalty."""


def late_plugin(folder: Path) -> Plugin:
    if (step := read_rules(folder).late_step) is None:
        return lambda student, score, seconds: 0.0
    with as_nbgrader_runs(folder, "The course's late plugin cannot be loaded"):
        step.init_plugin()

    def penalty(student: str, score: float, seconds: float) -> float:
        with as_nbgrader_runs(folder, f"The course's late plugin failed on {student}"):
            asked = step.plugin_inst.late_submission_penalty(student, score, seconds)
            return max(0.0, min(float(asked or 0), score))

    return penalty
