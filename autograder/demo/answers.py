"""Fills in a handout as a fictional student would, with the code in `answers.toml`."""

import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomllib

from ..bridge import answer_cell_id
from ..release.record import Release
from .prose import written_answer

ASSIGNMENT = "classifier_metrics"
CODE = tomllib.loads(Path(__file__).with_name("answers.toml").read_text("utf-8"))
"""For each exercise of that lab, a list of `right` cells and a list of `wrong` ones."""


def answers_of_a_student(release: Release, rng: random.Random) -> dict[str, str]:
    """Each student has a skill. The weaker ones make more mistakes, and stop before the end."""
    skill, names = rng.uniform(0.45, 1.0), list(release.manifest.exercises)
    if rng.random() > skill + 0.1:
        names = names[: rng.randrange(1, len(names) + 1)]
    answers = {}
    for name in names:
        if name in release.written:
            points = [comment for _, comment in release.rubrics.get(name, [])]
            answers[name] = written_answer(rng, skill, release.written[name][0], points)
        elif rng.random() < skill:
            answers[name] = rng.choice(CODE[name]["right"]).strip()
        else:
            wrong = CODE[name]["wrong"]  # with the commonest first
            weights = [1 / rank**2 for rank in range(1, len(wrong) + 1)]
            answers[name] = rng.choices(wrong, weights)[0].strip()
    return answers


def with_answers(notebook: dict[str, Any], answers: Mapping[str, str]) -> dict[str, Any]:
    """A handout's notebook, filled in."""
    cells = []
    for cell in notebook["cells"]:
        for name, source in answers.items():
            if cell["id"] == (answer_cell_id(name) if cell["cell_type"] == "code" else name):
                cell = cell | {"source": source}
        cells.append(cell)
    return notebook | {"cells": cells}
