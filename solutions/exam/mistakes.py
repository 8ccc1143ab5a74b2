"""Wrong answers in the exam. A paper is drawn again until each differs from the right one."""

import numpy as np

from autograder.checks import mistakes

from . import reference

Words = dict[str, str]


def misnamed(right: Words, **instead: str) -> Words:
    return {letter: instead[word] for letter, word in right.items() if word in instead}


@mistakes("study_sizes", slide=11)
class StudySizes:
    no_bias = lambda study_features: {"weights": study_features}
    """That is a weight for each feature. What about the bias? (slide 17)"""
    extra_column = lambda study_features: {"columns": study_features + 1}
    """Before it is augmented, what does X hold besides the features?"""
    label_per_feature = lambda study_features: {"labels": study_features}
    """Does a label belong to a feature, or to a patient?"""

    def exchanged(study_samples, study_features):
        """In the lecture's design matrix, is a patient a row or a column? (slide 9)"""
        return {"rows": study_features, "columns": study_samples}


@mistakes("children_X", slide=13)
class ChildrenX:
    height_first = lambda children_X: children_X[:, ::-1]
    """The columns are exchanged. Which feature is x₁?"""
    with_labels = lambda children_X, kilos: np.column_stack([children_X, kilos])
    """The weight is what we predict. Is it a feature? (slide 11)"""
    augmented = lambda children_X: np.insert(children_X, 0, 1, axis=1)
    """This has a column of ones. Was the augmented matrix asked for? (slide 18)"""


@mistakes("children_y", slide=13)
class ChildrenY:
    ages = lambda ages: ages
    """These are the ages. What are we trying to predict?"""


@mistakes("augmented_X", slide=17)
class AugmentedX:
    ones_last = lambda augmented_X: np.roll(augmented_X, -1, axis=1)
    """The bias is first in w. Which column does it multiply?"""
    without_eve = lambda augmented_X: augmented_X[:-1]
    """There are five children now. Where is Eve's row? (slide 18)"""
    zeros = lambda augmented_X: augmented_X * [0, 1, 1]
    """What does the bias add to a prediction if it is multiplied by zero?"""


@mistakes("trial_predictions", slide=20)
class TrialPredictions:
    no_bias = lambda trial_predictions, trial: trial_predictions - trial[0]
    """Every prediction is off by the same amount. Where is b?"""
    residuals = lambda trial_predictions, all_labels: trial_predictions - all_labels
    """These are the errors. What are the predictions themselves? (slide 26)"""


@mistakes("trial_mse", slide=24)
class TrialMse:
    halved = lambda trial_mse: trial_mse / 2
    """Some courses divide by 2N. What does the lecture divide by?"""
    summed = lambda trial_mse: 5 * trial_mse
    """This is the sum of the squares. What makes it a mean?"""
    root = lambda trial_mse: trial_mse**0.5
    """This is the root of the MSE. Does its formula take one?"""

    def absolute(trial_predictions, all_labels):
        """This is the mean size of the errors. What is done to each before adding?"""
        return float(np.mean(np.abs(trial_predictions - all_labels)))


@mistakes("best_weights", slide=37)
class BestWeights:
    bias_last = lambda best_weights: np.roll(best_weights, -1)
    """The numbers are right, in another order. Where does b go? (slide 20)"""
    no_bias = lambda augmented_X, all_labels: reference.best_weights(augmented_X[:, 1:], all_labels)
    """This fit has no bias. Which matrix goes into the normal equations? (slide 18)"""

    def without_eve(augmented_X, children_y):
        """This fits the first four children. Is Eve in your X and y?"""
        return np.linalg.lstsq(augmented_X[:4], children_y, rcond=None)[0]


@mistakes("best_mse", slide=24)
class BestMse:
    halved = lambda best_mse: best_mse / 2
    """Some courses divide by 2N. What does the lecture divide by?"""
    summed = lambda best_mse: 5 * best_mse
    """This is the sum of the squares. What makes it a mean?"""
    root = lambda best_mse: best_mse**0.5
    """This is the root of the MSE. Does its formula take one?"""


@mistakes("lowest_sum", slide=32)
class LowestSum:
    moved = lambda sum_samples, sum_weight: {"weight": sum_samples * sum_weight}
    """Stretching a curve upwards makes it taller. Does its lowest point move sideways?"""
    same_value = lambda sum_mse: {"value": sum_mse}
    """That is the mean. How is a sum related to its mean?"""


@mistakes("quadratic_point", slide=21)
class QuadraticPoint:
    def lost_two(quadratic):
        """What does the power rule do with the 2 of x²?"""
        return {"x0": -quadratic[1] / quadratic[0], "second_derivative": quadratic[0]}


@mistakes("quadratic_kind", slide=31)
class QuadraticKind:
    test_reversed = lambda quadratic_point: reference.kind_of(-quadratic_point["second_derivative"])
    """If the slope is rising through zero, is that a valley or a peak?"""


@mistakes("cubic_points", slide=21)
class CubicPoints:
    signs = lambda cubic_points: np.sort(-cubic_points)
    """Both signs are wrong. At which x is a factor (x - r) zero?"""
    not_divided = lambda cubic_points: 3 * cubic_points
    """These are three times too large. What is the leading coefficient of g'?"""


@mistakes("cubic_second_derivatives", slide=21)
class CubicSecondDerivatives:
    no_constant = lambda cubic, cubic_points: 6 * cubic[0] * cubic_points
    """What becomes of the x² term when you differentiate twice?"""
    heights = lambda cubic, cubic_points: np.polyval(cubic, cubic_points)
    """These are the values of g itself. Which function was asked for?"""


@mistakes("cubic_kinds", slide=31)
class CubicKinds:
    def test_reversed(cubic_second_derivatives):
        """If the slope is rising through zero, is that a valley or a peak?"""
        return reference.cubic_kinds(-cubic_second_derivatives)


@mistakes("vector_norm", slide=22)
class VectorNorm:
    squared = lambda vector: float(vector @ vector)
    """This is the sum of the squares. What is the last step?"""
    sizes_added = lambda vector: float(np.abs(vector).sum())
    """This adds the entries' sizes. What does Pythagoras add?"""


@mistakes("point_distance", slide=23)
class PointDistance:
    squared = lambda point_a, point_b: reference.point_distance(point_a, point_b) ** 2
    """This is the sum of the squares. What is the last step?"""
    added = lambda point_a, point_b: reference.vector_norm(point_a + point_b)
    """This is the length of A + B. Which vector leads from A to B?"""
    sizes_added = lambda point_a, point_b: float(np.abs(point_b - point_a).sum())
    """This adds the differences' sizes. What does Pythagoras add?"""


@mistakes("step_gradient", slide=34)
class StepGradient:
    lost_two = lambda step_gradient: step_gradient / 2
    """This is half the gradient. What does differentiating a square bring down?"""
    summed = lambda step_gradient: 4 * step_gradient
    """This is the gradient of the sum. Where did 1/N go?"""
    residuals_reversed = lambda step_gradient: -step_gradient
    """The sign is wrong. Is a residual Xw - y, or y - Xw?"""


@mistakes("step_weights", slide=51)
class StepWeights:
    uphill = lambda start, rate, step_gradient: start + rate * step_gradient
    """The gradient points uphill. Which way should the step go?"""
    no_rate = lambda start, step_gradient: start - step_gradient
    """This steps by the whole gradient. What is the learning rate for?"""


@mistakes("class_sizes", slide=57)
class ClassSizes:
    columns = lambda cm: cm.sum(axis=0)
    """These count the predictions. Which way does a true class run in the table?"""
    diagonal = lambda cm: np.diag(cm)
    """These count only the right predictions. Where is the rest of each class?"""


@mistakes("overall_accuracy", slide=56)
class OverallAccuracy:
    error_rate = lambda overall_accuracy: 1 - overall_accuracy
    """This is the share that is wrong. Which cells hold the right predictions?"""
    one_class = lambda binary_table: float(np.trace(binary_table) / binary_table.sum())
    """This merges three classes into one. Is a mix-up between two of them right? (slide 57)"""


@mistakes("binary_table", slide=56)
class BinaryTable:
    errors_exchanged = lambda binary_table: binary_table.T
    """FN and FP are exchanged. Which of them is truly positive?"""
    negatives_first = lambda binary_table: binary_table[::-1, ::-1]
    """This is scikit-learn's layout. Which class comes first in the lecture's?"""
    first_class = lambda cm, class_sizes: reference.binary_table(cm, 0, class_sizes)
    """This takes cars as positive. Which class does your paper name? (slide 57)"""

    def diagonal_negatives(cm, binary_table):
        """If one negative class is taken for another, is the prediction still negative? (slide
        57)"""
        return np.array([binary_table[0], [binary_table[1, 0], np.trace(cm) - binary_table[0, 0]]])


@mistakes("binary_scores", slide=56)
class BinaryScores:
    exchanged = lambda binary_table: reference.binary_scores(binary_table.T)
    """The two are exchanged. Which one divides by all that were predicted positive?"""


@mistakes("probabilities", slide=62)
class Probabilities:
    class_zero = lambda probabilities: 1 - probabilities
    """These are for class 0. What is the sign in the sigmoid's exponent?"""
    no_bias = lambda slope, xs: reference.probabilities(0, slope, xs)
    """The curve is not shifted. Where does b enter?"""
    true_class = lambda ys, probabilities: np.where(ys == 1, probabilities, 1 - probabilities)
    """These are for each point's true class. Which class was asked for? (slide 65)"""
    logits = lambda bias, slope, xs: bias + slope * xs
    """These are b + w₁x. What turns that into a probability?"""


@mistakes("points_log_loss", slide=68)
class PointsLogLoss:
    summed = lambda points_log_loss: 5 * points_log_loss
    """This is the total of the five losses. What does the lecture divide by?"""
    base_ten = lambda points_log_loss: points_log_loss / np.log(10)
    """This uses logarithms to base 10. Which key is the natural one? (slide 67)"""
    untrained = lambda: float(np.log(2))
    """This is the loss when every probability is a half. What are this model's? (slide 69)"""
    labels_ignored = lambda probabilities: float(-np.mean(np.log(probabilities)))
    """This treats every point as class 1. What is a class 0 point's probability? (slide 64)"""


@mistakes("task_kinds", slide=5)
class TaskKinds:
    labels_assumed = lambda task_kinds: misnamed(task_kinds, clustering="classification")
    """Classification learns from labels. Does this data have any? (slide 8)"""

    def exchanged(task_kinds):
        """Is the output one of a few categories, or a quantity?"""
        return misnamed(task_kinds, classification="regression", regression="classification")


@mistakes("curve_shapes", slide=38)
class CurveShapes:
    exchanged = lambda curve_shapes: misnamed(curve_shapes, convex="concave", concave="convex")
    """Do the chords of a convex function lie above its graph, or below?"""
    part_of_the_domain = lambda curve_shapes: misnamed(curve_shapes, neither="convex")
    """That holds for some x. Does the second derivative ever change sign? (slide 40)"""


@mistakes("model_fits", slide=46)
class ModelFits:
    gap_only = lambda model_fits: misnamed(model_fits, underfitting="neither")
    """The gap is small. Is the training error acceptable?"""

    def exchanged(model_fits):
        """Which fault shows in the training error, and which in the gap?"""
        return misnamed(model_fits, underfitting="overfitting", overfitting="underfitting")


@mistakes("root_mse", slide=24)
class RootMse:
    no_root = lambda X, y, w: reference.root_mse(X, y, w) ** 2
    """This is the MSE. What is the last step?"""
    no_bias = lambda X, y, w: float(np.sqrt(np.mean((X @ w[1:] - y) ** 2)))
    """The bias is never added. What is `w[0]` for? (slide 17)"""
    bias_last = lambda X, y, w: reference.root_mse(X, y, np.roll(w, 1))
    """This takes the last weight as the bias. Where is it in `w`? (slide 17)"""
    summed = lambda X, y, w: reference.root_mse(X, y, w) * len(y) ** 0.5
    """This is the root of a sum. What makes it a mean?"""


@mistakes("error_rate", slide=58)
class ErrorRate:
    accuracy = lambda y, p, threshold: 1 - reference.error_rate(y, p, threshold)
    """This is the share that is right. Which share was asked for? (slide 7)"""
    strict = lambda y, p, threshold: float(np.mean((p > threshold) != y))
    """Which class does a probability get when it equals the threshold?"""
    fixed_threshold = lambda y, p, threshold: reference.error_rate(y, p, 0.5)
    """This always cuts at 0.5. Where is `threshold` used?"""
