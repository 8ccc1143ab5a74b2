"""Other ways to be right, which the checks must accept."""

import math
from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, right_answer


@right_answer("sigmoid")
def sigmoid_by_tanh(t: Vector) -> Vector:
    return (1 + np.tanh(t / 2)) / 2


@right_answer("sigmoid")
def sigmoid_by_branches(t: Vector) -> tuple[float, ...]:
    return tuple(1 / (1 + math.e**-a) if a > 0 else 1 - 1 / (1 + math.e**a) for a in t)


@right_answer("sigmoid")
def sigmoid_clipped(t: Vector) -> Vector:
    return np.clip(1 / (1 + np.exp(-np.clip(t, -30, 30))), 1e-7, 1 - 1e-7)


@right_answer("sigmoid")
def sigmoid_as_column(t: Vector) -> Matrix:
    odds = np.exp(t).reshape(-1, 1)
    return odds / (1 + odds)


@right_answer("shift_and_stretch")
def shift_and_stretch_as_text() -> dict[str, Any]:
    return {"midpoint": "5/2", "shifted b": 6.0, "stretched w1": "0.50"}


@right_answer("predict_probability")
def probabilities_row_by_row(X: Matrix, w: Vector) -> list[float]:
    return [1 / (1 + math.exp(-sum(row * w))) for row in X]


@right_answer("predict_probability")
def probabilities_with_separate_bias(X: Matrix, w: Vector) -> Any:
    return pd.Series(1 / (1 + np.exp(-w[0] - X[:, 1:] @ w[1:])))


@right_answer("predict_probability")
def probabilities_as_matrix(X: Matrix, w: Vector) -> Matrix:
    return 1 / (1 + np.exp(-np.matrix(X) * np.matrix(w).T))


@right_answer("true_class_probability")
def true_class_by_powers(y: Vector, p: Vector) -> Vector:
    return p**y * (1 - p) ** (1 - y)


@right_answer("true_class_probability")
def true_class_by_indexing(y: Vector, p: Vector) -> Vector:
    return np.c_[1 - p, p][np.arange(len(y)), y]


@right_answer("true_class_probability")
def true_class_by_distance(y: Vector, p: Vector) -> list[float]:
    return [1 - abs(label - chance) for label, chance in zip(y, p)]


@right_answer("log_loss")
def loss_by_loop(y: Vector, p: Vector) -> float:
    return -sum(math.log(chance if label else 1 - chance) for label, chance in zip(y, p)) / len(y)


@right_answer("log_loss")
def loss_clipped(y: Vector, p: Vector) -> float:
    p = np.clip(p, 0.01, 0.99)
    return -np.average(y * np.log(p) + (1 - y) * np.log(1 - p))


@right_answer("log_loss")
def loss_with_generous_guard(y: Vector, p: Vector) -> float:
    return -(y @ np.log(p + 1e-4) + (1 - y) @ np.log(1 - p + 1e-4)) / y.size


@right_answer("log_loss")
def loss_from_likelihood(y: Vector, p: Vector) -> Vector:
    return np.array([-np.log(np.prod(p[y == 1]) * np.prod(1 - p[y == 0])) / len(y)])


@right_answer("loss_at_zero")
def loss_at_zero_rounded() -> float:
    return 0.693


@right_answer("log_loss_gradient")
def gradient_by_columns(X: Matrix, y: Vector, w: Vector) -> list[float]:
    errors = 1 / (1 + np.exp(-X.dot(w))) - y
    return [np.mean(errors * column) for column in X.T]


@right_answer("log_loss_gradient")
def gradient_with_signed_labels(X: Matrix, y: Vector, w: Vector) -> Matrix:
    signs = 2 * y - 1
    return np.matrix(-signs / (1 + np.exp(signs * (X @ w)))) * X / len(y)


@right_answer("log_loss_gradient")
def gradient_by_guarded_chain_rule(X: Matrix, y: Vector, w: Vector) -> Vector:
    p = np.clip(1 / (1 + np.exp(-X @ w)), 0.01, 0.99)
    return ((p - y) / (p * (1 - p) + 1e-7) * p * (1 - p)) @ X / len(y)


@right_answer("log_loss_gradient")
def gradient_by_differences(X: Matrix, y: Vector, w: Vector) -> list[float]:
    def loss(v: Vector) -> float:
        return np.mean(np.logaddexp(0, X @ v) - y * (X @ v))

    return [(loss(w + step) - loss(w - step)) / 2e-4 for step in 1e-4 * np.eye(len(w))]


@right_answer("ten_point_fit")
def fit_rounded() -> dict[str, float]:
    return {"b": 0.8, "w1": 1.64, "loss": 0.31, "accuracy": 0.8}


@right_answer("ten_point_fit")
def fit_from_another_optimiser() -> dict[str, float]:
    return {"b": 0.80285, "w1": 1.64162, "loss": 0.305, "accuracy": 8 / 10}


@right_answer("threshold_scores")
def scores_rounded() -> dict[str, Any]:
    return {
        "precision at 0.2": 0.55,
        "recall at 0.2": 0.857,
        "precision at 0.8": "3/4",
        "recall at 0.8": 0.43,
    }


@right_answer("log_loss_from_logits")
def logits_by_logaddexp(y: Vector, t: Vector) -> float:
    return np.mean(np.logaddexp(0, t) - y * t)


@right_answer("log_loss_from_logits")
def logits_by_loop(y: Vector, t: Vector) -> float:
    exponents = [-logit if label else logit for label, logit in zip(y, t)]
    return sum(a if a > 30 else math.log(1 + math.exp(a)) for a in exponents) / len(y)


@right_answer("log_loss_from_logits")
def logits_by_both_terms(y: Vector, t: Vector) -> float:
    return (y @ np.logaddexp(0, -t) + (1 - y) @ np.logaddexp(0, t)) / len(y)
