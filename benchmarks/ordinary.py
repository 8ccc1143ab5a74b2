"""An assignment as it would be written for nbgrader alone: plain asserts in its test cells."""

from contextlib import closing
from typing import Any

import numpy as np

from autograder.checks.data.outcome import unpack
from autograder.checks.data.plots import Plot
from autograder.kit.model import literal
from autograder.kit.proof import build_checker, open_suite
from autograder.kit.solutions import Solutions
from autograder.release.record import Release

SETUP = """\
import warnings
from fractions import Fraction

warnings.simplefilter("ignore")  # nbgrader gives zero for a warning


def ready(*names):
    return False  # our grader skips the demonstration cells, so nbgrader is spared them too


def typed(answer):
    if isinstance(answer, dict):
        return {key: typed(part) for key, part in answer.items()}
    return Fraction(answer) if isinstance(answer, str) and "/" in answer else answer


def drawn(x, y):
    axes, xy = plt.gca(), np.column_stack([x, y])
    series = [a.get_xydata() for a in axes.lines] + [a.get_offsets() for a in axes.collections]
    return any(each.shape == xy.shape and np.allclose(each, xy) for each in series)
"""


def assertions(release: Release, solutions: Solutions, secret: str) -> dict[str, str]:
    """For each exercise, asserts on the very inputs that our hidden checks use."""
    manifest = release.manifest
    with closing(open_suite(solutions, manifest)) as suite:
        checker = build_checker(manifest, solutions, suite, secret, {})
    cells = {}
    for name in manifest.automatic:
        exercise, lines = manifest.exercises[name], []
        if exercise.kind == "value":
            close = f"rtol=0, atol={0.501 * 10**-exercise.decimals}"
            lines += _asserts(f"typed({name})", solutions.answer(name, {}), close)
        evidence = checker.evidence(name) if exercise.kind == "function" else None
        for call, expected in zip(evidence.calls, evidence.expected) if evidence else []:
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


def with_asserts(notebook: dict[str, Any], tests: dict[str, str]) -> dict[str, Any]:
    def source(cell: dict[str, Any]) -> str:
        return SETUP if ".live import" in cell["source"] else tests.get(cell["id"], cell["source"])

    return notebook | {"cells": [cell | {"source": source(cell)} for cell in notebook["cells"]]}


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
        f"assert np.allclose({numbers}, {literal(np.squeeze(right))}, {close})",
    ]
