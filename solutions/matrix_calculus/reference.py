"""Model answers for matrix_calculus."""

from typing import Any

import numpy as np

from autograder.checks import Choice, Formula, Matrix, Vector

first_derivative = Formula("15x^2 + 4x - 3")


def second_derivative(first_derivative: Formula) -> Formula:
    return first_derivative.derivative("x")


def a_data_set(rng: np.random.Generator) -> dict[str, Any]:
    """X is never square, so a product in the wrong order cannot fit."""
    samples, weights = rng.integers(4, 7), rng.integers(2, 4)
    shapes: dict[str, Any] = {"X": (samples, weights), "w": weights, "y": samples}
    return {"N": samples, **{name: rng.normal(size=x).round(2) for name, x in shapes.items()}}


def a_sample(rng: np.random.Generator) -> dict[str, Any]:
    x, w = rng.normal(size=(2, rng.integers(2, 5))).round(2)
    return {"x": x, "w": w, "y": round(rng.normal(), 2)}


predictions = Formula("X w", a_data_set)
loss = Formula("(1/N) (X w - y)^T (X w - y)", a_data_set)
loss_gradient = Formula("(2/N) X^T (X w - y)", a_data_set)
sample_gradient = Formula("2 (x^T w - y) x", a_sample)


def sgd(X: Matrix, y: Vector, w0: Vector, rate: float, steps: int) -> Vector:
    w = w0
    for i in np.random.default_rng().integers(len(y), size=steps):
        w = w - rate * 2 * (X[i] @ w - y[i]) * X[i]
    return w


sgd_facts = Choice(["b", "d", "e"], among="abcde")
