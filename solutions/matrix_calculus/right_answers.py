"""Other ways to be right in matrix_calculus."""

import random

import numpy as np

from autograder.checks import Matrix, Vector, right_answer


@right_answer("first_derivative")
def factorised() -> str:
    return "f'(x) = (3x − 1)(5x + 3)"


@right_answer("loss")
def in_numpy() -> str:
    return "np.mean((y - X @ w)**2)"


@right_answer("loss_gradient")
def multiplied_out() -> str:
    return "(2 XᵀXw - 2 Xᵀy) / N"


@right_answer("sample_gradient")
def with_a_dot() -> str:
    return "-2 x (y - w·x)"


@right_answer("sgd")
def by_pythons_generator(X: Matrix, y: Vector, w0: Vector, rate: float, steps: int) -> list[float]:
    w = np.array(w0)
    for _ in range(steps):
        x, label = random.choice(list(zip(X, y)))
        w += 2 * rate * (label - x @ w) * x
    return list(w)


@right_answer("sgd_facts")
def as_text() -> str:
    return "(e), B and d"
