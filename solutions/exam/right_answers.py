"""Other ways to be right in the exam."""

from typing import Any

import numpy as np

from autograder.checks import Matrix, Vector, right_answer


@right_answer("children_y")
def as_a_column(kilos: Vector) -> Matrix:
    return kilos.reshape(-1, 1)


@right_answer("best_weights")
def by_least_squares_and_rounded(augmented_X: Matrix, all_labels: Vector) -> Vector:
    return np.linalg.lstsq(augmented_X, all_labels, rcond=None)[0].round(2)


@right_answer("cubic_points")
def by_numpy(cubic: Vector) -> Vector:
    return np.sort(np.roots(np.polyder(cubic)))


@right_answer("root_mse")
def by_augmenting(X: Matrix, y: Vector, w: Vector) -> Any:
    return np.linalg.norm(np.column_stack([np.ones(len(X)), X]) @ w - y) / len(y) ** 0.5


@right_answer("error_rate")
def by_counting(y: Vector, p: Vector, threshold: float) -> float:
    wrong = [label for label, chance in zip(y, p) if int(chance >= threshold) != label]
    return len(wrong) / len(y)
