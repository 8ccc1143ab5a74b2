"""Model answers: measuring a classifier."""

import numpy as np

from autograder.checks import Matrix, Vector, Written

traffic_counts = np.array(
    [
        [52, 3, 7, 2],
        [2, 28, 2, 0],
        [5, 2, 25, 12],
        [1, 1, 9, 40],
    ]
)

reptile_outcomes = {"tortoise": "FN", "rabbit": "TN", "cobra": "TP", "newt": "FP"}


def confusion_matrix(y_true: Vector, y_pred: Vector, n_classes: int) -> Matrix:
    counts = np.zeros((n_classes, n_classes), dtype=int)
    for truth, prediction in zip(y_true, y_pred):
        counts[truth, prediction] += 1
    return counts


class_sizes = traffic_counts.sum(axis=1)


def accuracy(cm: Matrix) -> float:
    return np.trace(cm) / cm.sum()


car_table = np.array([[52, 3 + 7 + 2], [2 + 5 + 1, traffic_counts[1:, 1:].sum()]])


def one_vs_rest(cm: Matrix, positive: int) -> Matrix:
    tp = cm[positive, positive]
    fn = cm[positive, :].sum() - tp
    fp = cm[:, positive].sum() - tp
    tn = cm.sum() - tp - fn - fp
    return np.array([[tp, fn], [fp, tn]])


def precision(cm2: Matrix) -> float:
    tp, fp = cm2[:, 0]
    return tp / (tp + fp)


def recall(cm2: Matrix) -> float:
    tp, fn = cm2[0]
    return tp / (tp + fn)


def specificity(cm2: Matrix) -> float:
    fp, tn = cm2[1]
    return tn / (tn + fp)


def car_scores(car_table: Matrix) -> dict[str, float]:
    return {
        "precision": precision(car_table),
        "recall": recall(car_table),
        "specificity": specificity(car_table),
    }


when_accuracy_misleads = Written(
    "I would use test B, although its accuracy is lower (0.949 against 0.98). Only 2% of the "
    "people are ill, so accuracy is decided almost wholly by the healthy, and test A scores 0.98 "
    "without finding anybody. Recall shows the difference: B finds 18 of the 20 ill people (0.9) "
    "and A finds none. The price is 49 false alarms, so only 18 of B's 67 positives are ill "
    "(precision 0.27). That is acceptable if a follow-up test costs less than a missed illness.",
    rubric=[
        (1, "The classes are imbalanced, so always predicting the common one gives high accuracy."),
        (0.5, "Test B, chosen on recall (0.9 against 0, or 18 of 20 against none)."),
        (0.5, "Its price: false positives, low precision or lower specificity."),
    ],
    guide="Saying only that accuracy can mislead earns nothing.",
)
