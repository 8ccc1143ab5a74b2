"""Other ways to be right, which the checks must accept."""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, right_answer


@right_answer("reptile_outcomes")
def reptile_outcomes_lower_case() -> Any:
    return {"tortoise": "fn", "rabbit": " tn", "cobra": "Tp", "newt": "fp "}


@right_answer("confusion_matrix")
def confusion_matrix_one_hot(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    return np.eye(n_classes)[y_true].T @ np.eye(n_classes)[y_pred]


@right_answer("confusion_matrix")
def confusion_matrix_counter(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    pairs = Counter(zip(y_true, y_pred))
    return [[pairs[i, j] for j in range(n_classes)] for i in range(n_classes)]


@right_answer("confusion_matrix")
def confusion_matrix_crosstab(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    labels = range(n_classes)
    return pd.crosstab(y_true, y_pred).reindex(index=labels, columns=labels, fill_value=0)


@right_answer("confusion_matrix")
def confusion_matrix_histogram(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    return np.histogram2d(y_true, y_pred, bins=np.arange(n_classes + 1))[0]


@right_answer("class_sizes")
def class_sizes_tuple() -> Any:
    return 64.0, 32.0, 44.0, 51.0


@right_answer("accuracy")
def accuracy_fraction(cm: Matrix) -> Any:
    return Fraction(int(np.diag(cm).sum()), int(cm.sum()))


@right_answer("accuracy")
def accuracy_epsilon(cm: Matrix) -> Any:
    return (cm * np.eye(len(cm))).sum() / (cm.sum() + 1e-6)


@right_answer("accuracy")
def accuracy_weighted_recall(cm: Matrix) -> Any:
    sizes = cm.sum(axis=1)
    return np.average(np.diag(cm) / sizes, weights=sizes)


@right_answer("car_table")
def car_table_lists() -> Any:
    return [[52, 12], [8, 119]]


@right_answer("one_vs_rest")
def one_vs_rest_loops(cm: Matrix, positive: int) -> Any:
    table = [[0, 0], [0, 0]]
    for (i, j), count in np.ndenumerate(cm):
        table[i != positive][j != positive] += count
    return table


@right_answer("one_vs_rest")
def one_vs_rest_blocks(cm: Matrix, positive: int) -> Any:
    groups = [[positive], [k for k in range(len(cm)) if k != positive]]
    return np.matrix([[cm[np.ix_(rows, columns)].sum() for columns in groups] for rows in groups])


@right_answer("one_vs_rest")
def one_vs_rest_rolled(cm: Matrix, positive: int) -> Any:
    rolled = np.roll(cm, -positive, axis=(0, 1))
    return np.add.reduceat(np.add.reduceat(rolled, [0, 1], axis=0), [0, 1], axis=1)


@right_answer("precision")
def precision_epsilon(cm2: Matrix) -> Any:
    return cm2[0, 0] / (cm2[:, 0].sum() + 1e-6)


@right_answer("precision")
def precision_fraction(cm2: Matrix) -> Any:
    return Fraction(int(cm2[0, 0]), int(cm2[:, 0].sum()))


@right_answer("precision")
def precision_complement(cm2: Matrix) -> Any:
    return 1 - cm2[1, 0] / max(cm2[:, 0].sum(), 1)


@right_answer("precision")
def precision_single_precision(cm2: Matrix) -> Any:
    return np.array([cm2[0, 0] / cm2[:, 0].sum()], dtype=np.float32)


@right_answer("recall")
def recall_epsilon(cm2: Matrix) -> Any:
    return cm2[0, 0] / (cm2[0].sum() + 1e-6)


@right_answer("recall")
def recall_fraction(cm2: Matrix) -> Any:
    return Fraction(int(cm2[0, 0]), int(cm2[0].sum()))


@right_answer("recall")
def recall_complement(cm2: Matrix) -> Any:
    return 1 - cm2[0, 1] / max(cm2[0].sum(), 1)


@right_answer("recall")
def recall_single_precision(cm2: Matrix) -> Any:
    return np.array([cm2[0, 0] / cm2[0].sum()], dtype=np.float32)


@right_answer("specificity")
def specificity_epsilon(cm2: Matrix) -> Any:
    return cm2[1, 1] / (cm2[1].sum() + 1e-6)


@right_answer("specificity")
def specificity_fraction(cm2: Matrix) -> Any:
    return Fraction(int(cm2[1, 1]), int(cm2[1].sum()))


@right_answer("specificity")
def specificity_complement(cm2: Matrix) -> Any:
    return 1 - cm2[1, 0] / max(cm2[1].sum(), 1)


@right_answer("specificity")
def specificity_single_precision(cm2: Matrix) -> Any:
    return np.array([cm2[1, 1] / cm2[1].sum()], dtype=np.float32)


@right_answer("car_scores")
def car_scores_rounded() -> Any:
    return {"precision": 0.867, "recall": 0.813, "specificity": 0.937}


@right_answer("car_scores")
def car_scores_rounded_to_even() -> Any:
    return {"precision": 0.8667, "recall": 0.812, "specificity": "119/127"}
