"""Model answers. A typed answer's parameters name a paper's numbers or earlier answers.

Where it can, a later answer also needs a number from the paper. A chain of answers that was copied
whole then does not earn marks for following from itself.

Later answers are written to work from each slip in `mistakes.py` too, as its student would go on.
"""

import numpy as np

from autograder.checks import Matrix, Vector

from . import concepts
from .generators import *  # noqa: F403  (the engine looks for them here)


def study_sizes(study_samples: int, study_features: int) -> dict[str, int]:
    return {
        "rows": study_samples,
        "columns": study_features,
        "labels": study_samples,
        "weights": study_features + 1,
    }


def children_X(ages: Vector, heights: Vector) -> Matrix:
    return np.column_stack([ages, heights])


def children_y(kilos: Vector) -> Vector:
    return kilos


def measurements(
    ages: Vector, heights: Vector, kilos: Vector, eve_age: int, eve_height: int, eve_kilos: int
) -> Matrix:
    return np.array([[*ages, eve_age], [*heights, eve_height], [*kilos, eve_kilos]])


def with_eve(column: Vector, measurements: Matrix) -> Vector:
    """A student who chose the wrong column carries that choice on to Eve."""
    nearest = np.abs(measurements[:, :-1] - column).sum(axis=1).argmin()
    return np.append(column, measurements[nearest, -1])


def augmented_X(children_X: Matrix, measurements: Matrix) -> Matrix:
    features = [with_eve(column, measurements) for column in children_X.T if (column != 1).any()]
    return np.column_stack([np.ones(5, int), *features])


def all_labels(children_y: Vector, measurements: Matrix) -> Vector:
    return with_eve(children_y, measurements)


def trial_predictions(augmented_X: Matrix, trial: Vector) -> Vector:
    return augmented_X[:, : len(trial)] @ trial


def trial_mse(trial_predictions: Vector, all_labels: Vector) -> float:
    return float(np.mean((trial_predictions - all_labels[: len(trial_predictions)]) ** 2))


def best_weights(augmented_X: Matrix, all_labels: Vector) -> Vector:
    return np.linalg.lstsq(augmented_X, all_labels[: len(augmented_X)], rcond=None)[0]


def best_mse(augmented_X: Matrix, all_labels: Vector, best_weights: Vector) -> float:
    """With one weight too few, the fit had no bias."""
    return trial_mse(augmented_X[:, -len(best_weights) :] @ best_weights, all_labels)


def lowest_sum(sum_samples: int, sum_weight: float, sum_mse: float) -> dict[str, float]:
    return {"weight": sum_weight, "value": sum_samples * sum_mse}


def kind_of(second_derivative: float) -> str:
    return "minimum" if second_derivative > 0 else "maximum"


def quadratic_point(quadratic: Vector) -> dict[str, float]:
    a, b, _ = quadratic
    return {"x0": -b / (2 * a), "second_derivative": 2 * a}


def quadratic_kind(quadratic_point: dict[str, float]) -> str:
    return kind_of(quadratic_point["second_derivative"])


def cubic_points(cubic: Vector) -> Vector:
    a, b, c, _ = cubic
    return np.sort((-b + np.array([-1, 1]) * np.sqrt(b * b - 3 * a * c)) / (3 * a))


def cubic_second_derivatives(cubic: Vector, cubic_points: Vector) -> Vector:
    return 6 * cubic[0] * cubic_points + 2 * cubic[1]


def cubic_kinds(cubic_second_derivatives: Vector) -> list[str]:
    return [kind_of(each) for each in cubic_second_derivatives]


def vector_norm(vector: Vector) -> float:
    return float(np.sqrt(vector @ vector))


def point_distance(point_a: Vector, point_b: Vector) -> float:
    return vector_norm(point_b - point_a)


def step_gradient(step_x: Vector, step_y: Vector, start: Vector) -> Vector:
    residuals = start[0] + start[1] * step_x - step_y
    return 2 / len(step_y) * np.array([residuals.sum(), residuals @ step_x])


def step_weights(start: Vector, rate: float, step_gradient: Vector) -> Vector:
    return start - rate * step_gradient


def class_sizes(cm: Matrix) -> Vector:
    return cm.sum(axis=1)


def overall_accuracy(cm: Matrix, class_sizes: Vector) -> float:
    return float(np.trace(cm) / class_sizes.sum())


def binary_table(cm: Matrix, positive: int, class_sizes: Vector) -> Matrix:
    by_columns, by_rows = (np.sum(cm.sum(axis=n) == class_sizes) for n in (0, 1))
    cm = cm.T if by_columns > max(by_rows, 2) else cm  # as the student read it
    tp = cm[positive, positive]
    fn, fp = class_sizes[positive] - tp, cm[:, positive].sum() - tp
    return np.array([[tp, fn], [fp, class_sizes.sum() - tp - fn - fp]])


def binary_scores(binary_table: Matrix) -> dict[str, float]:
    (tp, fn), (fp, _) = binary_table
    return {"precision": tp / (tp + fp), "recall": tp / (tp + fn)}


def probabilities(bias: float, slope: float, xs: Vector) -> Vector:
    return 1 / (1 + np.exp(-(bias + slope * xs)))


def points_log_loss(ys: Vector, probabilities: Vector) -> float:
    if not ((probabilities >= 0) & (probabilities <= 1)).all():  # the student stopped at logits
        probabilities = 1 / (1 + np.exp(-probabilities))
    return float(-np.mean(np.log(np.where(ys == 1, probabilities, 1 - probabilities))))


def looked_up(examples: Vector, pools: dict[str, list[str]]) -> dict[str, str]:
    kinds = {example: kind for kind, pool in pools.items() for example in pool}
    return {letter: kinds[example] for letter, example in zip("abcd", examples)}


def task_kinds(tasks: Vector) -> dict[str, str]:
    return looked_up(tasks, concepts.TASKS)


def curve_shapes(curves: Vector) -> dict[str, str]:
    return looked_up(curves, concepts.CURVES)


def model_fits(acceptable: int, train: Vector, test: Vector) -> dict[str, str]:
    too_high = [train > acceptable, test > acceptable]
    return dict(
        zip("abcd", np.select(too_high, ["underfitting", "overfitting"], "neither").tolist())
    )


def root_mse(X: Matrix, y: Vector, w: Vector) -> float:
    return float(np.sqrt(np.mean((w[0] + X @ w[1:] - y) ** 2)))


def error_rate(y: Vector, p: Vector, threshold: float) -> float:
    return float(np.mean((p >= threshold) != y))
