"""Other ways to be right in linear_regression."""

from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, right_answer


@right_answer("predict")
def predict_with_loops(X: Matrix, w: Vector) -> list[float]:
    return [sum(value * weight for value, weight in zip(row, w)) for row in X]


@right_answer("predict")
def predict_as_column(X: Matrix, w: Vector) -> Matrix:
    return X.dot(w.reshape(-1, 1))


@right_answer("predict")
def predict_with_bias_apart(X: Matrix, w: Vector) -> Any:
    return pd.Series(w[0] + X[:, 1:] @ w[1:])


@right_answer("mse")
def mse_with_loop(X: Matrix, y: Vector, w: Vector) -> float:
    total = 0.0
    for row, label in zip(X, y):
        total += (label - row @ w) ** 2 / len(X)
    return total


@right_answer("mse")
def mse_from_norm(X: Matrix, y: Vector, w: Vector) -> Any:
    return np.linalg.norm(X @ w - y) ** 2 / X.shape[0]


@right_answer("mse")
def mse_multiplied_out(X: Matrix, y: Vector, w: Vector) -> float:
    return (w @ X.T @ X @ w - 2 * w @ X.T @ y + y @ y) / len(y)


@right_answer("mse")
def mse_with_columns(X: Matrix, y: Vector, w: Vector) -> Matrix:
    residuals = X @ w[:, None] - y[:, None]
    return residuals.T @ residuals / len(y)


@right_answer("best_candidate")
def best_candidate_with_loop(X: Matrix, y: Vector, candidates: Matrix) -> Any:
    best, lowest = None, np.inf
    for w in candidates:
        if (error := np.sum((X @ w - y) ** 2)) <= lowest:
            best, lowest = w, error
    return best


@right_answer("best_candidate")
def best_candidate_with_key(X: Matrix, y: Vector, candidates: Matrix) -> list[float]:
    return min(candidates.tolist(), key=lambda w: float(np.linalg.norm(X @ w - y)))


@right_answer("best_candidate")
def best_candidate_all_at_once(X: Matrix, y: Vector, candidates: Matrix) -> Matrix:
    errors = ((X @ candidates.T - y[:, None]) ** 2).mean(axis=0)
    return candidates[errors == errors.min()]


@right_answer("mse_gradient")
def mse_gradient_with_loops(X: Matrix, y: Vector, w: Vector) -> list[float]:
    residuals = [row @ w - label for row, label in zip(X, y)]
    return [2 * sum(r * value for r, value in zip(residuals, column)) / len(y) for column in X.T]


@right_answer("mse_gradient")
def mse_gradient_multiplied_out(X: Matrix, y: Vector, w: Vector) -> Matrix:
    return (2 * X.T @ X @ w[:, None] - 2 * X.T @ y[:, None]) / len(y)


@right_answer("mse_gradient")
def mse_gradient_as_mean(X: Matrix, y: Vector, w: Vector) -> Any:
    return -2 * pd.DataFrame(X).mul(y - X @ w, axis=0).mean()


@right_answer("mse_gradient")
def mse_gradient_by_central_differences(X: Matrix, y: Vector, w: Vector) -> list[float]:
    return [
        (np.mean((X @ (w + step) - y) ** 2) - np.mean((X @ (w - step) - y) ** 2)) / 2e-5
        for step in 1e-5 * np.eye(len(w))
    ]


@right_answer("effect_of_n")
def effect_of_n_in_capitals() -> dict[str, str]:
    return {"best_weights": "Same", "lowest_loss": "LARGER", "gradient_length": " larger "}


@right_answer("normal_equations")
def normal_equations_explicit_inverse(X: Matrix, y: Vector) -> Vector:
    return np.linalg.inv(X.T.dot(X)).dot(X.T).dot(y)


@right_answer("normal_equations")
def normal_equations_pseudo_inverse_of_gram(X: Matrix, y: Vector) -> Matrix:
    return np.linalg.pinv(X.T @ X) @ X.T @ y[:, None]


@right_answer("normal_equations")
def normal_equations_unpivoted_elimination(X: Matrix, y: Vector) -> Vector:
    A, b = X.T @ X, X.T @ y
    for pivot in range(len(b)):
        for row in range(pivot + 1, len(b)):
            factor = A[row, pivot] / A[pivot, pivot]
            A[row] -= factor * A[pivot]
            b[row] -= factor * b[pivot]
    w = np.zeros(len(b))
    for row in reversed(range(len(b))):
        w[row] = (b[row] - A[row] @ w) / A[row, row]
    return w


@right_answer("normal_equations")
def normal_equations_least_squares(X: Matrix, y: Vector) -> tuple[float, ...]:
    return tuple(np.linalg.lstsq(X, y, rcond=None)[0])


@right_answer("normal_equations")
def normal_equations_with_tiny_guard(X: Matrix, y: Vector) -> Vector:
    return np.linalg.solve(X.T @ X + 1e-8 * np.eye(X.shape[1]), X.T @ y)


@right_answer("normal_equations")
def normal_equations_centred(X: Matrix, y: Vector) -> Vector:
    means = X[:, 1:].mean(axis=0)
    slopes = np.linalg.pinv(X[:, 1:] - means) @ (y - y.mean())
    return np.r_[y.mean() - means @ slopes, slopes]


@right_answer("children_weights")
def children_weights_to_two_decimals() -> list[float]:
    return [33.39, 4.17, -0.32]


@right_answer("children_weights")
def children_weights_as_on_the_slide() -> Matrix:
    return np.array([[33.38983], [4.1695], [-0.3220]])


@right_answer("children_mse")
def children_mse_from_the_slides_weights() -> float:
    return 0.076289


@right_answer("children_mse")
def children_mse_to_three_decimals() -> float:
    return 0.076


@right_answer("children_mse")
def children_mse_exactly() -> Fraction:
    return Fraction(9, 118)


@right_answer("held_out_mse")
def held_out_mse_explicit_inverse(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> float:
    residuals = y_test - X_test @ np.linalg.inv(X_train.T @ X_train) @ X_train.T @ y_train
    return residuals @ residuals / len(y_test)


@right_answer("held_out_mse")
def held_out_mse_with_loop(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> float:
    w = np.linalg.lstsq(X_train, y_train, rcond=None)[0]
    return sum((row @ w - label) ** 2 for row, label in zip(X_test, y_test)) / len(X_test)


@right_answer("held_out_mse")
def held_out_mse_with_columns(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> Vector:
    w = np.linalg.pinv(X_train) @ y_train[:, None]
    return np.square(X_test @ w - y_test[:, None]).mean(axis=0)
