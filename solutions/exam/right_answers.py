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


def _counted(cm: Matrix, positive: int) -> tuple[int, int, int]:
    """TP, FN and FP, each read from the table."""
    tp = cm[positive, positive]
    return tp, cm[positive].sum() - tp, cm[:, positive].sum() - tp


# A student may take FN and TN each from the table, or from their own class sizes.


@right_answer("binary_table")
def true_negatives_as_the_rest(cm: Matrix, positive: int, class_sizes: Vector) -> Any:
    tp, fn, fp = _counted(cm, positive)
    return [[tp, fn], [fp, class_sizes.sum() - tp - fn - fp]]


@right_answer("binary_table")
def true_negatives_from_the_other_sizes(cm: Matrix, positive: int, class_sizes: Vector) -> Any:
    tp, fn, fp = _counted(cm, positive)
    return [[tp, fn], [fp, class_sizes.sum() - class_sizes[positive] - fp]]


@right_answer("binary_table")
def true_negatives_from_the_table(cm: Matrix, positive: int, class_sizes: Vector) -> Any:
    tp, fn, fp = _counted(cm, positive)
    return [[tp, class_sizes[positive] - tp], [fp, cm.sum() - tp - fn - fp]]


@right_answer("binary_table")
def true_negatives_as_the_rest_of_the_table(cm: Matrix, positive: int, class_sizes: Vector) -> Any:
    tp, _, fp = _counted(cm, positive)
    return [[tp, class_sizes[positive] - tp], [fp, cm.sum() - class_sizes[positive] - fp]]


@right_answer("binary_scores")
def recall_from_the_class_size(binary_table: Matrix, positive: int, class_sizes: Vector) -> Any:
    return {"recall": binary_table[0, 0] / class_sizes[positive]}


@right_answer("overall_accuracy")
def one_less_the_errors(cm: Matrix, class_sizes: Vector) -> float:
    return 1 - (cm.sum() - np.trace(cm)) / class_sizes.sum()


@right_answer("root_mse")
def by_augmenting(X: Matrix, y: Vector, w: Vector) -> Any:
    return np.linalg.norm(np.column_stack([np.ones(len(X)), X]) @ w - y) / len(y) ** 0.5


@right_answer("error_rate")
def by_counting(y: Vector, p: Vector, threshold: float) -> float:
    wrong = [label for label, chance in zip(y, p) if int(chance >= threshold) != label]
    return len(wrong) / len(y)
