"""An assignment as it would be written for nbgrader alone: plain asserts in its test cells."""

from contextlib import closing
from typing import Any

import numpy as np

from autograder import notebooks
from autograder.bridge import answer_cell_id
from autograder.checks.analysis.statements import split_statements
from autograder.checks.kinds.typed import as_python
from autograder.checks.wire.plots import Plot
from autograder.checks.wire.remote import unpack
from autograder.kit.model import needed
from autograder.kit.proof import build_checker, open_suite
from autograder.kit.solutions import Solutions
from autograder.release.record import Release

SETUP = """\
import warnings

warnings.simplefilter("ignore")  # nbgrader gives zero for a warning


def drawn(x, y):
    axes, xy = plt.gca(), np.column_stack([x, y])
    series = [a.get_xydata() for a in axes.lines] + [a.get_offsets() for a in axes.collections]
    return any(each.shape == xy.shape and np.allclose(each, xy) for each in series)
"""


def assertions(release: Release, solutions: Solutions, secret: str) -> dict[str, str]:
    """For each function, asserts on the very inputs that our hidden checks use."""
    manifest = release.manifest
    with closing(open_suite(solutions, manifest)) as suite:
        checker = build_checker(manifest, solutions, suite, secret, {})
    cells = {}
    for name, exercise in manifest.exercises.items():
        if not exercise.is_function:
            continue
        evidence, lines = checker.evidence(name), []
        for call, expected in zip(evidence.calls, evidence.expected):
            arguments = ", ".join(map(_python, unpack(call)[0]))
            close = f"rtol={exercise.tolerance.rtol}, atol={exercise.tolerance.atol}"
            lines += [f"args = [{arguments}]", "before = repr(args)"]
            lines += ["plt.close('all'); plt.show = lambda: None"] * isinstance(
                expected.value, Plot
            )
            lines += [f"result = {name}(*args)", "assert repr(args) == before"]
            lines += _asserts("result", expected.value, close)
        cells[name] = "\n".join(lines)
    return cells


def bare(notebook: dict[str, Any], tests: dict[str, str], provided: list[str]) -> dict[str, Any]:
    """Only the functions and their tests, after what they need of the lesson's `provided` cells."""
    kept = {*tests, *map(answer_cell_id, tests)}
    cells = [
        cell | {"source": tests.get(cell["id"], cell["source"])}
        for cell in notebook["cells"]
        if cell["id"] in kept
    ]
    code = "\n".join(cell["source"] for cell in cells)
    lesson = [each for source in provided for each in split_statements(source)]
    setup = "\n".join([SETUP, *needed(code, lesson, {*tests})])
    return notebook | {"cells": [notebooks.cell("setup", True, setup), *cells]}


def _python(value: Any) -> str:
    return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)


def _asserts(got: str, right: Any, close: str) -> list[str]:
    if isinstance(right, dict):
        return [x for key in right for x in _asserts(f"{got}[{key!r}]", right[key], close)]
    if isinstance(right, str):
        return [f"assert {got}.strip().lower() == {right.lower()!r}"]
    if isinstance(right, Plot):
        curves = [f"assert drawn({each.x.tolist()}, {each.y.tolist()})" for each in right.series]
        return ["assert plt.gca().get_xlabel() and plt.gca().get_ylabel()", *curves]
    numbers = f"np.squeeze(np.array({got}, dtype=float))"
    return [
        f"assert not isinstance({got}, str) and {numbers}.shape == {np.squeeze(right).shape}",
        f"assert np.allclose({numbers}, {as_python(np.squeeze(right))}, {close})",
    ]
