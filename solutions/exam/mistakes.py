"""Wrong answers in the exam. A paper is drawn again until each differs from the right one."""

from typing import Any

import numpy as np

from autograder.checks import Matrix, Vector, mistake

from . import reference

Words = dict[str, str]


def misnamed(right: Words, **instead: str) -> Words:
    return {letter: instead[word] for letter, word in right.items() if word in instead}


@mistake("study_sizes", slide=9)
def study_sizes_exchanged(study_samples: int, study_features: int) -> dict[str, Any]:
    """In the lecture's design matrix, is a patient a row or a column?"""
    return {"rows": study_features, "columns": study_samples}


@mistake("study_sizes", slide=17)
def study_sizes_no_bias(study_features: int) -> dict[str, Any]:
    """That is a weight for each feature. What about the bias?"""
    return {"weights": study_features}


@mistake("study_sizes", slide=11)
def study_sizes_extra_column(study_features: int) -> dict[str, Any]:
    """Before it is augmented, what does X hold besides the features?"""
    return {"columns": study_features + 1}


@mistake("study_sizes", slide=11)
def study_sizes_label_per_feature(study_features: int) -> dict[str, Any]:
    """Does a label belong to a feature, or to a patient?"""
    return {"labels": study_features}


@mistake("children_X", slide=13)
def children_X_height_first(children_X: Matrix) -> Matrix:
    """The columns are exchanged. Which feature is x₁?"""
    return children_X[:, ::-1]


@mistake("children_X", slide=11)
def children_X_with_labels(children_X: Matrix, kilos: Vector) -> Matrix:
    """The weight is what we predict. Is it a feature?"""
    return np.column_stack([children_X, kilos])


@mistake("children_X", slide=18)
def children_X_augmented(children_X: Matrix) -> Matrix:
    """This has a column of ones. Was the augmented matrix asked for?"""
    return np.insert(children_X, 0, 1, axis=1)


@mistake("children_y", slide=13)
def children_y_ages(ages: Vector) -> Vector:
    """These are the ages. What are we trying to predict?"""
    return ages


@mistake("augmented_X", slide=17)
def augmented_X_ones_last(augmented_X: Matrix) -> Matrix:
    """The bias is first in w. Which column does it multiply?"""
    return np.roll(augmented_X, -1, axis=1)


@mistake("augmented_X", slide=18)
def augmented_X_without_eve(augmented_X: Matrix) -> Matrix:
    """There are five children now. Where is Eve's row?"""
    return augmented_X[:-1]


@mistake("augmented_X", slide=17)
def augmented_X_zeros(augmented_X: Matrix) -> Matrix:
    """What does the bias add to a prediction if it is multiplied by zero?"""
    return augmented_X * [0, 1, 1]


@mistake("trial_predictions", slide=20)
def trial_predictions_no_bias(trial_predictions: Vector, trial: Vector) -> Vector:
    """Every prediction is off by the same amount. Where is b?"""
    return trial_predictions - trial[0]


@mistake("trial_predictions", slide=26)
def trial_predictions_residuals(trial_predictions: Vector, all_labels: Vector) -> Vector:
    """These are the errors. What are the predictions themselves?"""
    return trial_predictions - all_labels


@mistake("trial_mse", slide=24)
def trial_mse_halved(trial_mse: float) -> float:
    """Some courses divide by 2N. What does the lecture divide by?"""
    return trial_mse / 2


@mistake("trial_mse", slide=24)
def trial_mse_summed(trial_mse: float) -> float:
    """This is the sum of the squares. What makes it a mean?"""
    return 5 * trial_mse


@mistake("trial_mse", slide=24)
def trial_mse_root(trial_mse: float) -> float:
    """This is the root of the MSE. Does its formula take one?"""
    return trial_mse**0.5


@mistake("trial_mse", slide=24)
def trial_mse_absolute(trial_predictions: Vector, all_labels: Vector) -> float:
    """This is the mean size of the errors. What is done to each before adding?"""
    return float(np.mean(np.abs(trial_predictions - all_labels)))


@mistake("best_weights", slide=37)
def best_weights_without_eve(augmented_X: Matrix, children_y: Vector) -> Vector:
    """This fits the first four children. Is Eve in your X and y?"""
    return np.linalg.lstsq(augmented_X[:4], children_y, rcond=None)[0]


@mistake("best_weights", slide=20)
def best_weights_bias_last(best_weights: Vector) -> Vector:
    """The numbers are right, in another order. Where does b go?"""
    return np.roll(best_weights, -1)


@mistake("best_weights", slide=18)
def best_weights_no_bias(augmented_X: Matrix, all_labels: Vector) -> Vector:
    """This fit has no bias. Which matrix goes into the normal equations?"""
    return reference.best_weights(augmented_X[:, 1:], all_labels)


@mistake("best_mse", slide=24)
def best_mse_halved(best_mse: float) -> float:
    """Some courses divide by 2N. What does the lecture divide by?"""
    return best_mse / 2


@mistake("best_mse", slide=24)
def best_mse_summed(best_mse: float) -> float:
    """This is the sum of the squares. What makes it a mean?"""
    return 5 * best_mse


@mistake("best_mse", slide=24)
def best_mse_root(best_mse: float) -> float:
    """This is the root of the MSE. Does its formula take one?"""
    return best_mse**0.5


@mistake("lowest_sum", slide=32)
def lowest_sum_moved(sum_samples: int, sum_weight: float) -> dict[str, Any]:
    """Stretching a curve upwards makes it taller. Does its lowest point move sideways?"""
    return {"weight": sum_samples * sum_weight}


@mistake("lowest_sum", slide=32)
def lowest_sum_same_value(sum_mse: float) -> dict[str, Any]:
    """That is the mean. How is a sum related to its mean?"""
    return {"value": sum_mse}


@mistake("quadratic_point", slide=21)
def quadratic_point_lost_two(quadratic: Vector) -> dict[str, Any]:
    """What does the power rule do with the 2 of x²?"""
    return {"x0": -quadratic[1] / quadratic[0], "second_derivative": quadratic[0]}


@mistake("quadratic_kind", slide=31)
def quadratic_kind_test_reversed(quadratic_point: dict[str, float]) -> str:
    """If the slope is rising through zero, is that a valley or a peak?"""
    return reference.kind_of(-quadratic_point["second_derivative"])


@mistake("cubic_points", slide=21)
def cubic_points_signs(cubic_points: Vector) -> Vector:
    """Both signs are wrong. At which x is a factor (x - r) zero?"""
    return np.sort(-cubic_points)


@mistake("cubic_points", slide=21)
def cubic_points_not_divided(cubic_points: Vector) -> Vector:
    """These are three times too large. What is the leading coefficient of g'?"""
    return 3 * cubic_points


@mistake("cubic_second_derivatives", slide=21)
def cubic_second_derivatives_no_constant(cubic: Vector, cubic_points: Vector) -> Vector:
    """What becomes of the x² term when you differentiate twice?"""
    return 6 * cubic[0] * cubic_points


@mistake("cubic_second_derivatives", slide=21)
def cubic_second_derivatives_heights(cubic: Vector, cubic_points: Vector) -> Vector:
    """These are the values of g itself. Which function was asked for?"""
    return np.polyval(cubic, cubic_points)


@mistake("cubic_kinds", slide=31)
def cubic_kinds_test_reversed(cubic_second_derivatives: Vector) -> list[str]:
    """If the slope is rising through zero, is that a valley or a peak?"""
    return reference.cubic_kinds(-cubic_second_derivatives)


@mistake("vector_norm", slide=22)
def vector_norm_squared(vector: Vector) -> float:
    """This is the sum of the squares. What is the last step?"""
    return float(vector @ vector)


@mistake("vector_norm", slide=22)
def vector_norm_sizes_added(vector: Vector) -> float:
    """This adds the entries' sizes. What does Pythagoras add?"""
    return float(np.abs(vector).sum())


@mistake("point_distance", slide=23)
def point_distance_squared(point_a: Vector, point_b: Vector) -> float:
    """This is the sum of the squares. What is the last step?"""
    return reference.point_distance(point_a, point_b) ** 2


@mistake("point_distance", slide=23)
def point_distance_added(point_a: Vector, point_b: Vector) -> float:
    """This is the length of A + B. Which vector leads from A to B?"""
    return reference.vector_norm(point_a + point_b)


@mistake("point_distance", slide=23)
def point_distance_sizes_added(point_a: Vector, point_b: Vector) -> float:
    """This adds the differences' sizes. What does Pythagoras add?"""
    return float(np.abs(point_b - point_a).sum())


@mistake("step_gradient", slide=34)
def step_gradient_lost_two(step_gradient: Vector) -> Vector:
    """This is half the gradient. What does differentiating a square bring down?"""
    return step_gradient / 2


@mistake("step_gradient", slide=34)
def step_gradient_summed(step_gradient: Vector) -> Vector:
    """This is the gradient of the sum. Where did 1/N go?"""
    return 4 * step_gradient


@mistake("step_gradient", slide=34)
def step_gradient_residuals_reversed(step_gradient: Vector) -> Vector:
    """The sign is wrong. Is a residual Xw - y, or y - Xw?"""
    return -step_gradient


@mistake("step_weights", slide=51)
def step_weights_uphill(start: Vector, rate: float, step_gradient: Vector) -> Vector:
    """The gradient points uphill. Which way should the step go?"""
    return start + rate * step_gradient


@mistake("step_weights", slide=51)
def step_weights_no_rate(start: Vector, step_gradient: Vector) -> Vector:
    """This steps by the whole gradient. What is the learning rate for?"""
    return start - step_gradient


@mistake("class_sizes", slide=57)
def class_sizes_columns(cm: Matrix) -> Vector:
    """These count the predictions. Which way does a true class run in the table?"""
    return cm.sum(axis=0)


@mistake("class_sizes", slide=57)
def class_sizes_diagonal(cm: Matrix) -> Vector:
    """These count only the right predictions. Where is the rest of each class?"""
    return np.diag(cm)


@mistake("overall_accuracy", slide=56)
def overall_accuracy_error_rate(overall_accuracy: float) -> float:
    """This is the share that is wrong. Which cells hold the right predictions?"""
    return 1 - overall_accuracy


@mistake("overall_accuracy", slide=57)
def overall_accuracy_one_class(binary_table: Matrix) -> float:
    """This merges three classes into one. Is a mix-up between two of them right?"""
    return float(np.trace(binary_table) / binary_table.sum())


@mistake("binary_table", slide=56)
def binary_table_errors_exchanged(binary_table: Matrix) -> Matrix:
    """FN and FP are exchanged. Which of them is truly positive?"""
    return binary_table.T


@mistake("binary_table", slide=56)
def binary_table_negatives_first(binary_table: Matrix) -> Matrix:
    """This is scikit-learn's layout. Which class comes first in the lecture's?"""
    return binary_table[::-1, ::-1]


@mistake("binary_table", slide=57)
def binary_table_first_class(cm: Matrix, class_sizes: Vector) -> Matrix:
    """This takes cars as positive. Which class does your paper name?"""
    return reference.binary_table(cm, 0, class_sizes)


@mistake("binary_table", slide=57)
def binary_table_diagonal_negatives(cm: Matrix, binary_table: Matrix) -> Matrix:
    """If one negative class is taken for another, is the prediction still negative?"""
    return np.array([binary_table[0], [binary_table[1, 0], np.trace(cm) - binary_table[0, 0]]])


@mistake("binary_scores", slide=56)
def binary_scores_exchanged(binary_table: Matrix) -> dict[str, Any]:
    """The two are exchanged. Which one divides by all that were predicted positive?"""
    return reference.binary_scores(binary_table.T)


@mistake("probabilities", slide=62)
def probabilities_class_zero(probabilities: Vector) -> Vector:
    """These are for class 0. What is the sign in the sigmoid's exponent?"""
    return 1 - probabilities


@mistake("probabilities", slide=62)
def probabilities_no_bias(slope: float, xs: Vector) -> Vector:
    """The curve is not shifted. Where does b enter?"""
    return reference.probabilities(0, slope, xs)


@mistake("probabilities", slide=65)
def probabilities_true_class(ys: Vector, probabilities: Vector) -> Vector:
    """These are for each point's true class. Which class was asked for?"""
    return np.where(ys == 1, probabilities, 1 - probabilities)


@mistake("probabilities", slide=62)
def probabilities_logits(bias: float, slope: float, xs: Vector) -> Vector:
    """These are b + w₁x. What turns that into a probability?"""
    return bias + slope * xs


@mistake("points_log_loss", slide=68)
def points_log_loss_summed(points_log_loss: float) -> float:
    """This is the total of the five losses. What does the lecture divide by?"""
    return 5 * points_log_loss


@mistake("points_log_loss", slide=67)
def points_log_loss_base_ten(points_log_loss: float) -> float:
    """This uses logarithms to base 10. Which key is the natural one?"""
    return points_log_loss / np.log(10)


@mistake("points_log_loss", slide=69)
def points_log_loss_untrained() -> float:
    """This is the loss when every probability is a half. What are this model's?"""
    return float(np.log(2))


@mistake("points_log_loss", slide=64)
def points_log_loss_labels_ignored(probabilities: Vector) -> float:
    """This treats every point as class 1. What is a class 0 point's probability?"""
    return float(-np.mean(np.log(probabilities)))


@mistake("task_kinds", slide=5)
def task_kinds_exchanged(task_kinds: Words) -> Words:
    """Is the output one of a few categories, or a quantity?"""
    return misnamed(task_kinds, classification="regression", regression="classification")


@mistake("task_kinds", slide=8)
def task_kinds_labels_assumed(task_kinds: Words) -> Words:
    """Classification learns from labels. Does this data have any?"""
    return misnamed(task_kinds, clustering="classification")


@mistake("curve_shapes", slide=38)
def curve_shapes_exchanged(curve_shapes: Words) -> Words:
    """Do the chords of a convex function lie above its graph, or below?"""
    return misnamed(curve_shapes, convex="concave", concave="convex")


@mistake("curve_shapes", slide=40)
def curve_shapes_part_of_the_domain(curve_shapes: Words) -> Words:
    """That holds for some x. Does the second derivative ever change sign?"""
    return misnamed(curve_shapes, neither="convex")


@mistake("model_fits", slide=46)
def model_fits_exchanged(model_fits: Words) -> Words:
    """Which fault shows in the training error, and which in the gap?"""
    return misnamed(model_fits, underfitting="overfitting", overfitting="underfitting")


@mistake("model_fits", slide=46)
def model_fits_gap_only(model_fits: Words) -> Words:
    """The gap is small. Is the training error acceptable?"""
    return misnamed(model_fits, underfitting="neither")


@mistake("root_mse", slide=24)
def root_mse_no_root(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the MSE. What is the last step?"""
    return reference.root_mse(X, y, w) ** 2


@mistake("root_mse", slide=17)
def root_mse_no_bias(X: Matrix, y: Vector, w: Vector) -> float:
    """The bias is never added. What is `w[0]` for?"""
    return float(np.sqrt(np.mean((X @ w[1:] - y) ** 2)))


@mistake("root_mse", slide=17)
def root_mse_bias_last(X: Matrix, y: Vector, w: Vector) -> float:
    """This takes the last weight as the bias. Where is it in `w`?"""
    return reference.root_mse(X, y, np.roll(w, 1))


@mistake("root_mse", slide=24)
def root_mse_summed(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the root of a sum. What makes it a mean?"""
    return reference.root_mse(X, y, w) * len(y) ** 0.5


@mistake("error_rate", slide=7)
def error_rate_accuracy(y: Vector, p: Vector, threshold: float) -> float:
    """This is the share that is right. Which share was asked for?"""
    return 1 - reference.error_rate(y, p, threshold)


@mistake("error_rate", slide=58)
def error_rate_strict(y: Vector, p: Vector, threshold: float) -> float:
    """Which class does a probability get when it equals the threshold?"""
    return float(np.mean((p > threshold) != y))


@mistake("error_rate", slide=58)
def error_rate_fixed_threshold(y: Vector, p: Vector, threshold: float) -> float:
    """This always cuts at 0.5. Where is `threshold` used?"""
    return reference.error_rate(y, p, 0.5)
