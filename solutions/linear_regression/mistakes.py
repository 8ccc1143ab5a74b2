"""Wrong answers that learners give in linear_regression, and hints."""

from typing import Any

import numpy as np

from autograder.checks import Matrix, Vector, mistake

from . import reference
from .reference import X_children, y_children

HINTS = {
    "predict": [
        "Each prediction pairs one row of X with the weights. The ones take care of the bias.",
        "The predictions are the matrix product Xw: shapes (N, n + 1) and (n + 1,) give (N,).",
        "In NumPy `*` multiplies entry by entry, and `@` is the matrix product.",
    ],
    "mse": [
        "Predict, compare with the labels, and boil the N differences down to one number.",
        "Square each residual (prediction minus label), add the squares, and divide by N.",
        "`** 2` squares every entry of an array, and `np.mean` adds and divides in one step.",
    ],
    "best_candidate": [
        "Score every candidate with the error that you have just written, and keep the best.",
        "You want the w at which MSE(w) is lowest, and not that error or its position.",
        "A `for` loop over a matrix gives its rows. `np.argmin` finds where a list is lowest.",
    ],
    "mse_gradient": [
        "Start from the N residuals. Each weight's slope combines them with that weight's column.",
        "Entry j is 2/N times the sum, over the samples i, of X[i, j] times residual i.",
        "`X.T` has one row for each weight, so `@` with a vector of length N does all those sums.",
    ],
    "effect_of_n": [
        "The sum is 20 times the mean, at every w. Sketch a parabola, then one 20 times as tall.",
        "On your sketch, compare where the lowest points are, their heights, and the slopes.",
    ],
    "normal_equations": [
        "The normal equations are a square linear system, A w = b. What are A and b?",
        "A is XᵀX, of shape (n + 1, n + 1), and b is Xᵀy, of shape (n + 1,).",
        "`.T` transposes, `@` multiplies, and `np.linalg.solve` solves a square system.",
    ],
    "children_weights": ["Which of your functions turns a design matrix and labels into weights?"],
    "children_mse": [
        "You have a function for the error. Which three arguments does it need here?",
        "Pass it the weights just as `normal_equations` returns them, without retyping them.",
    ],
    "held_out_mse": [
        "There are two steps: learn the weights, then judge them. Each has its own data.",
        "w comes from the training set alone. The error compares X_test w with y_test.",
        "Your `normal_equations` and your `mse` do one step each.",
    ],
}


def _ones_first(X: Matrix) -> Matrix:
    return np.c_[np.ones(len(X)), X]


def _inverse(X: Matrix) -> Matrix:
    return np.linalg.inv(X.T @ X)


# predict


@mistake("predict", slide=26)
def predict_products_not_summed(X: Matrix, w: Vector) -> Matrix:
    """This is the table of every feature times its weight, which is what `*` gives. How do the
    products in one row become one prediction?"""
    return X * w


@mistake("predict", slide=26)
def predict_weights_times_matrix(X: Matrix, w: Vector) -> Vector:
    """This pairs the weights with the columns of X, as wᵀX or Xᵀw does. Is a sample a row or a
    column, and so which order of product gives one number for each sample?"""
    return w @ X


@mistake("predict", slide=26)
def predict_summed_down_columns(X: Matrix, w: Vector) -> Vector:
    """The products are added down each column, giving one number for each weight. Along which
    axis do one sample's products lie?"""
    return (X * w).sum(axis=0)


@mistake("predict", slide=26)
def predict_everything_summed(X: Matrix, w: Vector) -> float:
    """This is the total of all the predictions. How can you keep one sum for each row?"""
    return np.sum(X * w)


@mistake("predict", slide=26)
def predict_products_averaged(X: Matrix, w: Vector) -> Vector:
    """Each prediction is divided by the number of weights. Is it a mean, or a sum?"""
    return (X * w).mean(axis=1)


@mistake("predict", slide=20)
def predict_bias_left_out(X: Matrix, w: Vector) -> Vector:
    """Every prediction lacks the bias, `w[0]`. Does your sum start at column 0?"""
    return X[:, 1:] @ w[1:]


@mistake("predict", slide=20)
def predict_bias_added_twice(X: Matrix, w: Vector) -> Vector:
    """The bias is counted twice. What does the column of ones already do with `w[0]`?"""
    return X @ w + w[0]


@mistake("predict", slide=20)
def predict_bias_taken_as_last(X: Matrix, w: Vector) -> Vector:
    """The last weight is used as the bias. Which column of X holds the ones?"""
    return X[:, 1:] @ w[:-1] + w[-1]


@mistake("predict", slide=20)
def predict_weights_reversed(X: Matrix, w: Vector) -> Vector:
    """The weights meet the columns in reverse order. Which column does `w[0]` belong to?"""
    return X @ w[::-1]


@mistake("predict", slide=26)
def predict_last_column_left_out(X: Matrix, w: Vector) -> Vector:
    """The last feature is missing from every prediction. How many columns does X have?"""
    return X[:, :-1] @ w[:-1]


@mistake("predict", slide=26)
def predict_last_column_only(X: Matrix, w: Vector) -> Vector:
    """Each prediction is only the last feature times its weight. Does your loop add to the sum,
    or replace it?"""
    return X[:, -1] * w[-1]


@mistake("predict", slide=26)
def predict_first_row_only(X: Matrix, w: Vector) -> float:
    """Only the first sample is predicted. Is `return` inside the loop?"""
    return X[0] @ w


@mistake("predict", slide=26)
def predict_last_row_only(X: Matrix, w: Vector) -> float:
    """Only the last sample's prediction comes back. Where are the others stored?"""
    return X[-1] @ w


@mistake("predict", slide=26)
def predict_running_total(X: Matrix, w: Vector) -> Vector:
    """Each prediction includes all the earlier ones. Where should the sum go back to zero?"""
    return np.cumsum(X @ w)


@mistake("predict", slide=26)
def predict_three_weights_only(X: Matrix, w: Vector) -> Vector:
    """This works for exactly three weights, as the children have. How can it use all the columns,
    however many there are?"""
    return w[0] * X[:, 0] + w[1] * X[:, 1] + w[2] * X[:, 2]


@mistake("predict", slide=26)
def predict_two_weights_only(X: Matrix, w: Vector) -> Vector:
    """Only the bias and the first feature are used. What if X has more columns?"""
    return X[:, :2] @ w[:2]


@mistake("predict", slide=26)
def predict_three_weights_unpacked(X: Matrix, w: Vector) -> Vector:
    """This needs exactly three weights, and fails on any other number. How can it take them all?"""
    bias, first, second = w
    return bias + first * X[:, 1] + second * X[:, 2]


@mistake("predict", slide=26)
def predict_loop_over_columns(X: Matrix, w: Vector) -> Vector:
    """There is one prediction for each weight, and not for each sample. Which dimension of X counts
    samples?"""
    return (X @ w)[: len(w)]


@mistake("predict", slide=26)
def predict_always_four_samples(X: Matrix, w: Vector) -> Vector:
    """This always predicts four rows, as for the children. How can you find N from X?"""
    return (X @ w)[[0, 1, 2, 3]]


@mistake("predict", slide=26)
def predict_first_row_skipped(X: Matrix, w: Vector) -> Vector:
    """The first sample has no prediction. At which index does Python start?"""
    return X[1:] @ w


@mistake("predict", slide=26)
def predict_last_row_skipped(X: Matrix, w: Vector) -> Vector:
    """The last sample has no prediction. Which is the last index that your `range` gives?"""
    return X[:-1] @ w


@mistake("predict", slide=26)
def predict_weights_down_the_rows(X: Matrix, w: Vector) -> Matrix:
    """`*` with a column of weights scales the rows of X, and adds nothing up. Which operator is the
    matrix product?"""
    return X * w[:, None]


@mistake("predict", slide=26)
def predict_sums_multiplied(X: Matrix, w: Vector) -> Vector:
    """Each row's total is multiplied by the total of the weights. Which one weight should each
    feature meet?"""
    return X.sum(axis=1) * w.sum()


@mistake("predict", slide=20)
def predict_sigmoid_applied(X: Matrix, w: Vector) -> Vector:
    """Your predictions are squeezed between 0 and 1, as in logistic regression. Does a linear model
    do anything after the weighted sum?"""
    return 1 / (1 + np.exp(-X @ w))


@mistake("predict", slide=20)
def predict_thresholded(X: Matrix, w: Vector) -> Vector:
    """Your predictions are cut to 0 or 1, as a classifier's are. What kind of number does
    regression predict?"""
    return X @ w > 0.5


@mistake("predict", slide=20)
def predict_augmented_again(X: Matrix, w: Vector) -> Vector:
    """The product has one column more than it has weights. X arrives with its ones: are you
    adding them again?"""
    return _ones_first(X) @ w


@mistake("predict", slide=20)
def predict_augmented_again_in_dot(X: Matrix, w: Vector) -> Vector:
    """`dot` was given one column more than there are weights. X arrives with its ones: are you
    adding them again?"""
    return np.dot(_ones_first(X), w)


@mistake("predict", slide=20)
def predict_bias_split_off(X: Matrix, w: Vector) -> Vector:
    """The product has one weight fewer than X has columns. X arrives with its ones, so does the
    bias need to be handled apart?"""
    return X @ w[1:] + w[0]


@mistake("predict", slide=20)
def predict_bias_split_off_in_dot(X: Matrix, w: Vector) -> Vector:
    """`dot` was given one weight fewer than X has columns. X arrives with its ones, so does the
    bias need to be handled apart?"""
    return np.dot(X, w[1:]) + w[0]


# mse


@mistake("mse", slide=24)
def mse_halved(X: Matrix, y: Vector, w: Vector) -> float:
    """Your result is exactly half the right one. Some courses divide by 2N. What does ours
    divide by?"""
    return reference.mse(X, y, w) / 2


@mistake("mse", slide=24)
def mse_doubled(X: Matrix, y: Vector, w: Vector) -> float:
    """Your result is exactly twice the right one. The gradient has a factor 2/N: does the error
    itself?"""
    return reference.mse(X, y, w) * 2


@mistake("mse", slide=24)
def mse_summed(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the sum of the squared residuals, so it grows with the number of samples. What
    turns a sum into a mean?"""
    return np.sum((X @ w - y) ** 2)


@mistake("mse", slide=24)
def mse_half_the_sum(X: Matrix, y: Vector, w: Vector) -> float:
    """This is half the sum of the squared residuals, as in some other courses. What does ours
    divide the sum by?"""
    return np.sum((X @ w - y) ** 2) / 2


@mistake("mse", slide=24)
def mse_multiplied_by_n(X: Matrix, y: Vector, w: Vector) -> float:
    """The sum of squares is multiplied by N. Should N be above the line or below it?"""
    return np.sum((X @ w - y) ** 2) * len(y)


@mistake("mse", slide=24)
def mse_half_times_n(X: Matrix, y: Vector, w: Vector) -> float:
    """The sum of squares is multiplied by N/2, which is how Python reads `1 / 2 * N`. What should
    it be divided by, in a formula with no half?"""
    return np.sum((X @ w - y) ** 2) / 2 * len(y)


@mistake("mse", slide=24)
def mse_n_minus_one(X: Matrix, y: Vector, w: Vector) -> float:
    """This divides by N - 1, as a sample variance does. How many squares are being averaged?"""
    return np.sum((X @ w - y) ** 2) / (len(y) - 1)


@mistake("mse", slide=32)
def mse_n_plus_one(X: Matrix, y: Vector, w: Vector) -> float:
    """This divides by N + 1. How many squares are being averaged?"""
    return np.sum((X @ w - y) ** 2) / (len(y) + 1)


@mistake("mse", slide=24)
def mse_degrees_of_freedom(X: Matrix, y: Vector, w: Vector) -> float:
    """This divides by the samples less the weights, as statisticians do to estimate the noise.
    What does a plain mean divide by?"""
    return np.sum((X @ w - y) ** 2) / (len(y) - len(w))


@mistake("mse", slide=24)
def mse_divided_by_columns(X: Matrix, y: Vector, w: Vector) -> float:
    """This divides by the number of weights, or columns. Which dimension of X counts samples?"""
    return np.sum((X @ w - y) ** 2) / len(w)


@mistake("mse", slide=24)
def mse_divided_by_features(X: Matrix, y: Vector, w: Vector) -> float:
    """This divides by n, the number of features. Which letter counts the samples?"""
    return np.sum((X @ w - y) ** 2) / (len(w) - 1)


@mistake("mse", slide=24)
def mse_divided_by_all_entries(X: Matrix, y: Vector, w: Vector) -> float:
    """This divides by rows times columns, which is `X.size`. How many samples are there?"""
    return np.sum((X @ w - y) ** 2) / X.size


@mistake("mse", slide=24)
def mse_divided_twice(X: Matrix, y: Vector, w: Vector) -> float:
    """The sum of squares is divided by N². Does a mean need dividing again, or has the 1/N ended
    up inside the square?"""
    return reference.mse(X, y, w) / len(y)


@mistake("mse", slide=24)
def mse_always_four_samples(X: Matrix, y: Vector, w: Vector) -> float:
    """This always divides by 4, the number of children. How can you find N from the arguments?"""
    return np.sum((X @ w - y) ** 2) / 4


@mistake("mse", slide=24)
def mse_floor_division(X: Matrix, y: Vector, w: Vector) -> float:
    """Your result is rounded down to a whole number. Is there a `//` or an `int` in it?"""
    return np.sum((X @ w - y) ** 2) // len(y)


@mistake("mse", slide=24)
def mse_always_zero(X: Matrix, y: Vector, w: Vector) -> float:
    """Your error is always 0. Is the factor written with `//`, which rounds 1/N down to 0? If not,
    do the residuals reach the value that you return?"""
    return 1 // len(y) * np.sum((X @ w - y) ** 2)


@mistake("mse", slide=24)
def mse_root_taken(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the root mean squared error, RMSE. Does our formula end with a square root?"""
    return np.sqrt(reference.mse(X, y, w))


@mistake("mse", slide=28)
def mse_norm_not_squared(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the length of the residual vector, over N. In the formula, what does the upper 2
    on the norm ask for?"""
    return float(np.linalg.norm(X @ w - y)) / len(y)


@mistake("mse", slide=28)
def mse_norm_alone(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the length of the residual vector. Which two steps turn it into a mean square?"""
    return float(np.linalg.norm(X @ w - y))


@mistake("mse", slide=24)
def mse_absolute_error(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the mean absolute error. How does our formula get rid of the residuals' signs?"""
    return np.mean(np.abs(X @ w - y))


@mistake("mse", slide=24)
def mse_not_squared(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the mean residual, in which errors of opposite sign cancel. What stops that?"""
    return np.mean(X @ w - y)


@mistake("mse", slide=24)
def mse_shortfall_not_squared(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the mean of label minus prediction, so opposite errors cancel. What stops that?"""
    return np.mean(y - X @ w)


@mistake("mse", slide=24)
def mse_times_two_for_square(X: Matrix, y: Vector, w: Vector) -> float:
    """The residuals are doubled instead of squared. How do `* 2` and `** 2` differ?"""
    return np.mean((X @ w - y) * 2)


@mistake("mse", slide=24)
def mse_square_of_mean(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the square of the mean residual, so opposite errors cancel. Which comes first,
    squaring or averaging?"""
    return np.mean(X @ w - y) ** 2


@mistake("mse", slide=24)
def mse_square_of_sum(X: Matrix, y: Vector, w: Vector) -> float:
    """The residuals are added up and then squared, so opposite errors cancel. Is the square
    inside the sum's brackets?"""
    return np.sum(X @ w - y) ** 2 / len(y)


@mistake("mse", slide=24)
def mse_difference_of_squares(X: Matrix, y: Vector, w: Vector) -> float:
    """Predictions and labels are squared before subtracting. Is (a - b)² the same as a² - b²?"""
    return np.mean((X @ w) ** 2 - y**2)


@mistake("mse", slide=24)
def mse_only_labels_squared(X: Matrix, y: Vector, w: Vector) -> float:
    """Only the labels are squared. Where must the brackets go to square the whole difference?"""
    return np.mean(X @ w - y**2)


@mistake("mse", slide=24)
def mse_only_predictions_squared(X: Matrix, y: Vector, w: Vector) -> float:
    """Only the predictions are squared. Where must the brackets go to square the difference?"""
    return np.mean(y - (X @ w) ** 2)


@mistake("mse", slide=24)
def mse_variance_of_residuals(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the variance of the residuals. If every prediction were 10 too high, what would it
    give, and what should the error be?"""
    return float(np.var(X @ w - y))


@mistake("mse", slide=24)
def mse_median_taken(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the median of the squared residuals. Which average does the M in MSE stand for?"""
    return float(np.median((X @ w - y) ** 2))


@mistake("mse", slide=24)
def mse_r_squared(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the R² score, for which higher is better. Which measure is asked for?"""
    return 1 - reference.mse(X, y, w) / float(np.var(y))


@mistake("mse", slide=24)
def mse_against_mean_label(X: Matrix, y: Vector, w: Vector) -> float:
    """Every prediction is compared with the mean label. Which label belongs to each?"""
    return np.mean((X @ w - y.mean()) ** 2)


@mistake("mse", slide=24)
def mse_weights_squared(X: Matrix, y: Vector, w: Vector) -> float:
    """Only the weights are squared, since `**` is done first. Where must the brackets go to square
    the whole difference?"""
    return np.mean(y - X @ w**2)


@mistake("mse", slide=24)
def mse_residuals_only(X: Matrix, y: Vector, w: Vector) -> Vector:
    """These are the N residuals. Which two steps turn them into one error?"""
    return X @ w - y


@mistake("mse", slide=24)
def mse_labels_added(X: Matrix, y: Vector, w: Vector) -> float:
    """The labels are added to the predictions. What should a perfect prediction's residual be?"""
    return np.mean((X @ w + y) ** 2)


@mistake("mse", slide=24)
def mse_labels_left_out(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the mean square of the predictions. Where are they compared with `y`?"""
    return np.mean((X @ w) ** 2)


@mistake("mse", slide=24)
def mse_squares_not_averaged(X: Matrix, y: Vector, w: Vector) -> Vector:
    """These are the N squared residuals. How do they become one number?"""
    return (X @ w - y) ** 2


@mistake("mse", slide=24)
def mse_squares_not_summed(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Each squared residual is divided by N, but they are never added up. Does `*` between two
    vectors, or `** 2`, take a sum?"""
    return (X @ w - y) ** 2 / len(y)


@mistake("mse", slide=22)
def mse_outer_product(X: Matrix, y: Vector, w: Vector) -> Matrix:
    """This is every residual times every other, an N x N table. For a column e, which of eᵀe and
    eeᵀ is a single number?"""
    return np.outer(X @ w - y, X @ w - y) / len(y)


@mistake("mse", slide=28)
def mse_broadcast_mean(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the mean of an N x N table, of every prediction against every label. Which shapes
    do your predictions and `y` have when you subtract them?"""
    return np.mean(np.subtract.outer(X @ w, y) ** 2)


@mistake("mse", slide=28)
def mse_broadcast_sum(X: Matrix, y: Vector, w: Vector) -> float:
    """This adds up an N x N table, of every prediction against every label. Which shapes do your
    predictions and `y` have when you subtract them?"""
    return np.sum(np.subtract.outer(X @ w, y) ** 2) / len(y)


@mistake("mse", slide=28)
def mse_broadcast_sum_halved(X: Matrix, y: Vector, w: Vector) -> float:
    """This adds up an N x N table, of every prediction against every label, and divides by 2N where
    we use N. Which shapes do your predictions and `y` have when you subtract them?"""
    return np.sum(np.subtract.outer(X @ w, y) ** 2) / (2 * len(y))


@mistake("mse", slide=28)
def mse_broadcast_product(X: Matrix, y: Vector, w: Vector) -> Matrix:
    """Your residuals form an N x N table, as a column minus a flat vector does. Which shapes do
    your predictions and `y` have when you subtract them?"""
    table = np.subtract.outer(X @ w, y)
    return table.T @ table / len(y)


@mistake("mse", slide=26)
def mse_elementwise_product(X: Matrix, y: Vector, w: Vector) -> float:
    """The labels are subtracted from the table `X * w`, and not from N predictions. Which
    operator is the matrix product?"""
    return np.mean((X * w - y) ** 2)


@mistake("mse", slide=26)
def mse_predictions_added_up(X: Matrix, y: Vector, w: Vector) -> float:
    """Every label is compared with the total of all the predictions. How can you keep one sum for
    each row?"""
    return np.mean((np.sum(X * w) - y) ** 2)


@mistake("mse", slide=26)
def mse_summed_down_columns(X: Matrix, y: Vector, w: Vector) -> float:
    """The products `X * w` are added down each column. Along which axis do one sample's products
    lie?"""
    return np.mean(((X * w).sum(axis=0) - y) ** 2)


@mistake("mse", slide=28)
def mse_features_for_predictions(X: Matrix, y: Vector, w: Vector) -> float:
    """The labels are compared with X itself. Where do the weights come in?"""
    return np.mean((X - y) ** 2)


@mistake("mse", slide=28)
def mse_weights_for_predictions(X: Matrix, y: Vector, w: Vector) -> float:
    """The labels are compared with `w` itself. How do the weights become predictions?"""
    return np.mean((w - y) ** 2)


@mistake("mse", slide=26)
def mse_weights_times_matrix(X: Matrix, y: Vector, w: Vector) -> float:
    """The weights are paired with the columns of X, as in wᵀX or Xᵀw. Which order gives one
    prediction for each row?"""
    return np.mean((w @ X - y) ** 2)


@mistake("mse", slide=28)
def mse_labels_and_weights_swapped(X: Matrix, y: Vector, w: Vector) -> float:
    """`y` and `w` have changed places. In which order does `mse` take its arguments?"""
    return np.mean((X @ y - w) ** 2)


@mistake("mse", slide=20)
def mse_bias_left_out(X: Matrix, y: Vector, w: Vector) -> float:
    """The predictions lack the bias, `w[0]`. Does your sum start at column 0?"""
    return np.mean((X[:, 1:] @ w[1:] - y) ** 2)


@mistake("mse", slide=20)
def mse_bias_added_twice(X: Matrix, y: Vector, w: Vector) -> float:
    """The predictions count the bias twice. What does the column of ones do with `w[0]`?"""
    return np.mean((X @ w + w[0] - y) ** 2)


@mistake("mse", slide=20)
def mse_augmented_again(X: Matrix, y: Vector, w: Vector) -> float:
    """The product has one column more than it has weights. X arrives with its ones: are you
    adding them again?"""
    return np.mean((_ones_first(X) @ w - y) ** 2)


@mistake("mse", slide=20)
def mse_augmented_again_in_dot(X: Matrix, y: Vector, w: Vector) -> float:
    """`dot` was given one column more than there are weights. X arrives with its ones: are you
    adding them again?"""
    return np.mean((np.dot(_ones_first(X), w) - y) ** 2)


@mistake("mse", slide=26)
def mse_three_weights_only(X: Matrix, y: Vector, w: Vector) -> float:
    """This works for exactly three weights, as the children have. How can it use all the columns,
    however many there are?"""
    return np.mean((w[0] + w[1] * X[:, 1] + w[2] * X[:, 2] - y) ** 2)


@mistake("mse", slide=26)
def mse_two_weights_only(X: Matrix, y: Vector, w: Vector) -> float:
    """Only the bias and the first feature are used. What if X has more columns?"""
    return np.mean((X[:, :2] @ w[:2] - y) ** 2)


@mistake("mse", slide=24)
def mse_first_sample_only(X: Matrix, y: Vector, w: Vector) -> float:
    """Only the first sample's error is counted. Is `return` inside the loop?"""
    return (X[0] @ w - y[0]) ** 2 / len(y)


@mistake("mse", slide=24)
def mse_last_sample_only(X: Matrix, y: Vector, w: Vector) -> float:
    """Only the last sample's error is counted. Is the total added to on every turn of the loop?"""
    return (X[-1] @ w - y[-1]) ** 2 / len(y)


@mistake("mse", slide=24)
def mse_first_sample_skipped(X: Matrix, y: Vector, w: Vector) -> float:
    """The first sample is left out. The formula counts from 1: where does Python start?"""
    return np.sum((X @ w - y)[1:] ** 2) / len(y)


@mistake("mse", slide=24)
def mse_last_sample_skipped(X: Matrix, y: Vector, w: Vector) -> float:
    """The last sample is left out. Which is the last index that your `range` gives?"""
    return np.sum((X @ w - y)[:-1] ** 2) / len(y)


@mistake("mse", slide=24)
def mse_loop_over_columns(X: Matrix, y: Vector, w: Vector) -> float:
    """Only as many samples are used as there are weights. Which dimension of X counts samples?"""
    return np.mean((X @ w - y)[: len(w)] ** 2)


@mistake("mse", slide=24)
def mse_sum_over_too_few_samples(X: Matrix, y: Vector, w: Vector) -> float:
    """The sum stops after as many samples as there are weights. What should your loop run over?"""
    return np.sum((X @ w - y)[: len(w)] ** 2) / len(y)


@mistake("mse", slide=24)
def mse_divided_inside_loop(X: Matrix, y: Vector, w: Vector) -> float:
    """The running total is divided by N after every sample. How often should that happen?"""
    total = 0.0
    for residual in X @ w - y:
        total = (total + residual**2) / len(y)
    return total


@mistake("mse", slide=28)
def mse_weights_refitted(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the error of the best weights, whatever `w` is. Which weights should be judged?"""
    return reference.mse(X, y, reference.normal_equations(X, y))


# best_candidate


def _errors(X: Matrix, y: Vector, candidates: Matrix) -> Vector:
    return np.mean((candidates @ X.T - y) ** 2, axis=1)


@mistake("best_candidate", slide=32)
def best_candidate_returns_position(X: Matrix, y: Vector, candidates: Matrix) -> int:
    """This is the best candidate's position. How do you get from there to its weights?"""
    return int(_errors(X, y, candidates).argmin())


@mistake("best_candidate", slide=32)
def best_candidate_returns_error(X: Matrix, y: Vector, candidates: Matrix) -> float:
    """This is the lowest error. Which weights reached it?"""
    return _errors(X, y, candidates).min()


@mistake("best_candidate", slide=30)
def best_candidate_highest_error(X: Matrix, y: Vector, candidates: Matrix) -> Vector:
    """This is the candidate with the highest error. Is a large MSE good or bad?"""
    return candidates[_errors(X, y, candidates).argmax()]


@mistake("best_candidate", slide=30)
def best_candidate_always_first(X: Matrix, y: Vector, candidates: Matrix) -> Vector:
    """This is always the first candidate. Do the others get their turn before `return`, and can
    any of them win your comparison?"""
    return candidates[0]


@mistake("best_candidate", slide=30)
def best_candidate_always_last(X: Matrix, y: Vector, candidates: Matrix) -> Vector:
    """This is always the last candidate. When you meet a better one, do you remember both it and
    its error, and is that the one you return?"""
    return candidates[-1]


@mistake("best_candidate", slide=30)
def best_candidate_first_skipped(X: Matrix, y: Vector, candidates: Matrix) -> Vector:
    """The first candidate can never win. Where does your search start?"""
    return reference.best_candidate(X, y, candidates[1:])


@mistake("best_candidate", slide=30)
def best_candidate_last_skipped(X: Matrix, y: Vector, candidates: Matrix) -> Vector:
    """The last candidate can never win. Where does your search stop?"""
    return reference.best_candidate(X, y, candidates[:-1])


@mistake("best_candidate", slide=24)
def best_candidate_absolute_error(X: Matrix, y: Vector, candidates: Matrix) -> Vector:
    """This candidate has the lowest mean absolute error. Which error are we minimising?"""
    return candidates[np.abs(candidates @ X.T - y).mean(axis=1).argmin()]


# mse_gradient


@mistake("mse_gradient", slide=34)
def mse_gradient_halved(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your gradient is half the right one, as in courses whose error has a 1/2 in it. Ours has
    none: what comes down when you differentiate a square?"""
    return reference.mse_gradient(X, y, w) / 2


@mistake("mse_gradient", slide=34)
def mse_gradient_over_two_n(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your factor is 1/(2N). Does the 2 belong above the line or below it?"""
    return reference.mse_gradient(X, y, w) / 4


@mistake("mse_gradient", slide=28)
def mse_gradient_summed(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This is the gradient of the sum of squares, which is where slide 34 stops. Which factor
    does the mean have as well?"""
    return 2 * X.T @ (X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_no_factor(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The direction is right, but the factor in front is missing. What do the square and the mean
    each contribute?"""
    return X.T @ (X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_sign(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your result points downhill, and a gradient points uphill. Is your residual prediction
    minus label, or the other way round?"""
    return -reference.mse_gradient(X, y, w)


@mistake("mse_gradient", slide=34)
def mse_gradient_sign_and_halved(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your result has the wrong sign and half the size. Which way round is the residual, and what
    comes down when you differentiate a square?"""
    return -reference.mse_gradient(X, y, w) / 2


@mistake("mse_gradient", slide=34)
def mse_gradient_sign_and_summed(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your result has the wrong sign, and is not divided by N. Which way round is the residual, and
    which factor does a mean have?"""
    return 2 * X.T @ (y - X @ w)


@mistake("mse_gradient", slide=34)
def mse_gradient_sign_and_no_factor(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your result has the wrong sign, and no factor in front. Which way round is the residual, and
    what do the square and the mean contribute?"""
    return X.T @ (y - X @ w)


@mistake("mse_gradient", slide=28)
def mse_gradient_multiplied_by_n(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your factor is 2 times N. Should N be above the line or below it?"""
    return 2 * len(y) * X.T @ (X @ w - y)


@mistake("mse_gradient", slide=28)
def mse_gradient_factor_upside_down(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your factor works out as N/2. Which way up should it be?"""
    return len(y) / 2 * X.T @ (X @ w - y)


@mistake("mse_gradient", slide=28)
def mse_gradient_divided_by_columns(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This divides by the number of weights, or columns. Which dimension of X counts samples?"""
    return 2 / len(w) * X.T @ (X @ w - y)


@mistake("mse_gradient", slide=28)
def mse_gradient_divided_by_all_entries(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This divides by rows times columns, which is `X.size`. How many samples are there?"""
    return 2 / X.size * X.T @ (X @ w - y)


@mistake("mse_gradient", slide=28)
def mse_gradient_n_minus_one(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This divides by N - 1. What does the MSE itself divide by?"""
    return 2 / (len(y) - 1) * X.T @ (X @ w - y)


@mistake("mse_gradient", slide=28)
def mse_gradient_divided_twice(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This divides by N twice. Does a mean need dividing again?"""
    return reference.mse_gradient(X, y, w) / len(y)


@mistake("mse_gradient", slide=28)
def mse_gradient_always_four_samples(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your factor is always 1/2, which suits only four samples. How can you find N from the
    arguments?"""
    return 2 / 4 * X.T @ (X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_always_zero(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Every slope is zero, although `w` is not the minimum. Is the factor written with `//`,
    which rounds 2/N down to 0? If not, do the given `w` and the residuals reach your result?"""
    return 2 // len(y) * X.T @ (X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_wrt_predictions(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This has one slope for each prediction, and we need one for each weight. Which matrix
    carries the N residuals back to the weights?"""
    return 2 / len(y) * (X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_not_transposed(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The residuals are paired with the rows of X. There are N of them: which way round must X be
    for the product to have one entry for each weight?"""
    return 2 / len(y) * X @ (X @ w - y)


@mistake("mse_gradient", slide=26)
def mse_gradient_weights_times_matrix(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The predictions pair the weights with the columns of X, as in wᵀX or Xᵀw. Which order gives
    one prediction for each row?"""
    return 2 / len(y) * X.T @ (w @ X - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_brackets_missing(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The labels are subtracted last, after the product with Xᵀ and the factor. Where are the
    brackets in the formula?"""
    return 2 / len(y) * X.T @ X @ w - y


@mistake("mse_gradient", slide=34)
def mse_gradient_labels_not_multiplied(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Xᵀ multiplies the predictions but not the labels. Which is done first, the subtraction or
    the product with Xᵀ?"""
    return 2 / len(y) * (X.T @ X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_factor_on_first_term(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The factor 2/N reaches XᵀXw but not Xᵀy. Where are the brackets?"""
    return 2 / len(y) * X.T @ X @ w - X.T @ y


@mistake("mse_gradient", slide=34)
def mse_gradient_two_on_first_term(X: Matrix, y: Vector, w: Vector) -> Vector:
    """XᵀXw has its factor 2, and Xᵀy does not. What multiplies the cross term of a square?"""
    return (2 * X.T @ X @ w - X.T @ y) / len(y)


@mistake("mse_gradient", slide=34)
def mse_gradient_n_on_second_term(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Only the term Xᵀy is divided by N. Where are the brackets?"""
    return 2 * X.T @ X @ w - 2 * X.T @ y / len(y)


@mistake("mse_gradient", slide=34)
def mse_gradient_labels_left_out(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The labels play no part in your result. What is subtracted from the predictions?"""
    return 2 / len(y) * X.T @ X @ w


@mistake("mse_gradient", slide=34)
def mse_gradient_labels_added(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The labels are added to the predictions. What should the gradient be at a perfect fit?"""
    return 2 / len(y) * X.T @ (X @ w + y)


@mistake("mse_gradient", slide=34)
def mse_gradient_residuals_squared(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The residuals are still squared. What is the derivative of a square?"""
    return 2 / len(y) * X.T @ (X @ w - y) ** 2


@mistake("mse_gradient", slide=34)
def mse_gradient_absolute_residuals(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The residuals have lost their signs. Without them, how would the gradient tell too high
    from too low?"""
    return 2 / len(y) * X.T @ np.abs(X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_signs_of_residuals(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This is the gradient of the mean absolute error. Which error are we differentiating?"""
    return X.T @ np.sign(X @ w - y) / len(y)


@mistake("mse_gradient", slide=34)
def mse_gradient_elementwise_product(X: Matrix, y: Vector, w: Vector) -> Matrix:
    """This has a column for each sample, as `*` with Xᵀ gives. Which product also adds them up?"""
    return 2 / len(y) * X.T * (X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_samples_not_summed(X: Matrix, y: Vector, w: Vector) -> Matrix:
    """This has a row for each sample's share of the gradient. How do they become one vector?"""
    return 2 / len(y) * X * (X @ w - y)[:, None]


@mistake("mse_gradient", slide=34)
def mse_gradient_residuals_across_columns(X: Matrix, y: Vector, w: Vector) -> Vector:
    """`*` lines the residuals up with the columns of X, and there is one for each row. Which
    matrix product pairs them with the rows?"""
    return 2 * np.mean(X * (X @ w - y), axis=0)


@mistake("mse_gradient", slide=34)
def mse_gradient_residuals_across_columns_no_axis(X: Matrix, y: Vector, w: Vector) -> float:
    """`*` lines the residuals up with the columns of X, and the mean then leaves one number. Which
    matrix product gives a sum for each weight?"""
    return 2 * np.mean(X * (X @ w - y))


@mistake("mse_gradient", slide=26)
def mse_gradient_predictions_elementwise(X: Matrix, y: Vector, w: Vector) -> Matrix:
    """The labels are subtracted from the table `X * w`, and not from N predictions. Which operator
    is the matrix product?"""
    return 2 / len(y) * X.T @ (X * w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_gram_times_weights_elementwise(X: Matrix, y: Vector, w: Vector) -> Matrix:
    """XᵀX and w are multiplied entry by entry. Which operator is the matrix product?"""
    return 2 / len(y) * (X.T @ X * w - X.T @ y)


@mistake("mse_gradient", slide=34)
def mse_gradient_wrong_axis(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The sum runs over the features, leaving one number for each sample. Which axis should it
    remove?"""
    return 2 / len(y) * X.sum(axis=1) * (X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_mean_over_wrong_axis(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The mean runs over the features, leaving one number for each sample. Which axis should it
    remove?"""
    return 2 * X.mean(axis=1) * (X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_slopes_added_up(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the total of all the slopes. Is there a sum too many, or one without an axis?"""
    return reference.mse_gradient(X, y, w).sum()


@mistake("mse_gradient", slide=34)
def mse_gradient_mean_of_slopes(X: Matrix, y: Vector, w: Vector) -> float:
    """This is one mean over all the weights. The matrix product has already added up the samples:
    what is left to do?"""
    return 2 * np.mean(X.T @ (X @ w - y))


@mistake("mse_gradient", slide=34)
def mse_gradient_mean_without_axis(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the mean of all the slopes. Which axis alone should be averaged over?"""
    return reference.mse_gradient(X, y, w).mean()


@mistake("mse_gradient", slide=34)
def mse_gradient_bias_slope_only(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the slope for the bias alone, twice the mean residual. What is each residual
    multiplied by for the other weights?"""
    return 2 * np.mean(X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_same_slope_for_all(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Every weight gets the bias's slope. What is each residual multiplied by for weight j?"""
    return np.full(len(w), 2 * np.mean(X @ w - y))


@mistake("mse_gradient", slide=34)
def mse_gradient_summed_before_product(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The residuals are averaged before they meet the features. Which row of X should each
    residual multiply?"""
    return 2 * X.mean(axis=0) * np.mean(X @ w - y)


@mistake("mse_gradient", slide=20)
def mse_gradient_bias_slope_missing(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The slope for `w[0]` is missing. Is the bias not a weight like the others?"""
    return reference.mse_gradient(X, y, w)[1:]


@mistake("mse_gradient", slide=20)
def mse_gradient_bias_slope_zero(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The slope for `w[0]` is always zero. Does your calculation start at column 0?"""
    return np.r_[0, reference.mse_gradient(X, y, w)[1:]]


@mistake("mse_gradient", slide=34)
def mse_gradient_two_weights_only(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Only the first two slopes come back. What if X has more columns?"""
    return reference.mse_gradient(X, y, w)[:2]


@mistake("mse_gradient", slide=34)
def mse_gradient_three_weights_only(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This works for exactly three weights, as the children have. How can it give a slope for
    every column, however many there are?"""
    return reference.mse_gradient(X, y, w)[[0, 1, 2]]


@mistake("mse_gradient", slide=28)
def mse_gradient_broadcast_predictions(X: Matrix, y: Vector, w: Vector) -> Matrix:
    """Your residuals form an N x N table: a column of predictions minus a flat `y`. Which shapes
    should they have when you subtract them?"""
    return 2 / len(y) * X.T @ ((X @ w)[:, None] - y)


@mistake("mse_gradient", slide=28)
def mse_gradient_broadcast_labels(X: Matrix, y: Vector, w: Vector) -> Matrix:
    """Your residuals form an N x N table: flat predictions minus a column of labels. Which shapes
    should they have when you subtract them?"""
    return 2 / len(y) * X.T @ (X @ w - y[:, None])


@mistake("mse_gradient", slide=34)
def mse_gradient_first_sample_only(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Only the first sample is counted. Is `return` inside the loop?"""
    return 2 / len(y) * X[0] * (X[0] @ w - y[0])


@mistake("mse_gradient", slide=34)
def mse_gradient_last_sample_only(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Only the last sample is counted. Is the total added to on every turn of the loop?"""
    return 2 / len(y) * X[-1] * (X[-1] @ w - y[-1])


@mistake("mse_gradient", slide=34)
def mse_gradient_first_sample_skipped(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The first sample is left out. At which index does Python start?"""
    return 2 / len(y) * X[1:].T @ (X @ w - y)[1:]


@mistake("mse_gradient", slide=34)
def mse_gradient_last_sample_skipped(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The last sample is left out. Which is the last index that your `range` gives?"""
    return 2 / len(y) * X[:-1].T @ (X @ w - y)[:-1]


@mistake("mse_gradient", slide=34)
def mse_gradient_running_total(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Each slope includes all the earlier ones. Where should the sum go back to zero?"""
    return np.cumsum(reference.mse_gradient(X, y, w))


@mistake("mse_gradient", slide=34)
def mse_gradient_step_taken(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This is `w` minus the gradient. Are you asked for new weights, or for the slopes?"""
    return w - reference.mse_gradient(X, y, w)


@mistake("mse_gradient", slide=34)
def mse_gradient_small_step_taken(X: Matrix, y: Vector, w: Vector) -> Vector:
    """This is `w` after a step of 0.01 downhill. Are you asked for new weights, or for the
    slopes?"""
    return w - 0.01 * reference.mse_gradient(X, y, w)


@mistake("mse_gradient", slide=34)
def mse_gradient_returns_error(X: Matrix, y: Vector, w: Vector) -> float:
    """This is the error itself. How does it change as each weight changes?"""
    return reference.mse(X, y, w)


@mistake("mse_gradient", slide=34)
def mse_gradient_returns_hessian(X: Matrix, y: Vector, w: Vector) -> Matrix:
    """This is the matrix of second derivatives. Where do `w` and `y` come into the first?"""
    return 2 / len(y) * X.T @ X


@mistake("mse_gradient", slide=20)
def mse_gradient_bias_slope_apart(X: Matrix, y: Vector, w: Vector) -> Any:
    """The bias's slope and the others come back as two results. How can they be one vector, like
    `w`?"""
    gradient = reference.mse_gradient(X, y, w)
    return gradient[0], gradient[1:]


@mistake("mse_gradient", slide=34)
def mse_gradient_sigmoid_applied(X: Matrix, y: Vector, w: Vector) -> Vector:
    """Your predictions pass through a sigmoid, as in logistic regression. What does a linear model
    predict?"""
    return 2 / len(y) * X.T @ (1 / (1 + np.exp(-X @ w)) - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_weights_for_features(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The mean residual is multiplied by the weights. What is the derivative of a prediction with
    respect to one weight?"""
    return 2 * w * np.mean(X @ w - y)


@mistake("mse_gradient", slide=34)
def mse_gradient_unit_length(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The direction is right, but the length is always 1. How would that show the steepness?"""
    gradient = reference.mse_gradient(X, y, w)
    return gradient / np.linalg.norm(gradient)


@mistake("mse_gradient", slide=20)
def mse_gradient_augmented_again(X: Matrix, y: Vector, w: Vector) -> Vector:
    """The product has one column more than it has weights. X arrives with its ones: are you
    adding them again?"""
    return reference.mse_gradient(_ones_first(X), y, w)


# effect_of_n


@mistake("effect_of_n", slide=32)
def effect_of_n_weights_grow() -> dict[str, str]:
    """Every loss is multiplied by the same 20. Can that change which of two guesses is better?"""
    return {"best_weights": "larger"}


@mistake("effect_of_n", slide=32)
def effect_of_n_weights_shrink() -> dict[str, str]:
    """Set the gradient to zero, with and without the 1/N. Do the two equations differ?"""
    return {"best_weights": "smaller"}


@mistake("effect_of_n", slide=32)
def effect_of_n_loss_unchanged() -> dict[str, str]:
    """Where a minimum lies is one thing, and its height is another. Are the sum and the mean of
    20 positive squares equal?"""
    return {"lowest_loss": "same"}


@mistake("effect_of_n", slide=34)
def effect_of_n_gradient_unchanged() -> dict[str, str]:
    """When a function is multiplied by a constant, what happens to its slope?"""
    return {"gradient_length": "same"}


@mistake("effect_of_n", slide=32)
def effect_of_n_wrong_direction() -> dict[str, str]:
    """We are leaving the 1/N out. Is that dividing by 20, or multiplying by it?"""
    return {"lowest_loss": "smaller", "gradient_length": "smaller"}


# normal_equations


@mistake("normal_equations", slide=35)
def normal_equations_elementwise_inverse(X: Matrix, y: Vector) -> Vector:
    """This takes 1 over each entry of XᵀX, as `** -1` and `1 /` do. Is that the matrix inverse?"""
    return (X.T @ X) ** -1 @ X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_not_inverted(X: Matrix, y: Vector) -> Vector:
    """This multiplies by XᵀX itself. What undoes XᵀX on the left of the normal equations?"""
    return X.T @ X @ X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_right_side_only(X: Matrix, y: Vector) -> Vector:
    """This is Xᵀy, the right-hand side of the equations. What is left to do to find w?"""
    return X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_divided_by_matrix(X: Matrix, y: Vector) -> Matrix:
    """This divides Xᵀy by XᵀX entry by entry. What takes the place of division for matrices?"""
    return (X.T @ y) / (X.T @ X)


@mistake("normal_equations", slide=35)
def normal_equations_inverse_times_elementwise(X: Matrix, y: Vector) -> Matrix:
    """The inverse and Xᵀy are multiplied entry by entry. Which operator is the matrix product?"""
    return _inverse(X) * (X.T @ y)


@mistake("normal_equations", slide=35)
def normal_equations_labels_elementwise(X: Matrix, y: Vector) -> Matrix:
    """The labels are multiplied in entry by entry, leaving a column for each sample. Which
    operator also adds them up?"""
    return _inverse(X) @ X.T * y


@mistake("normal_equations", slide=35)
def normal_equations_all_elementwise(X: Matrix, y: Vector) -> Matrix:
    """On arrays `*` works entry by entry, so Xᵀ and X do not fit together. Which operator is the
    matrix product?"""
    return np.linalg.inv(X.T * X) * X.T * y


@mistake("normal_equations", slide=35)
def normal_equations_gram_elementwise(X: Matrix, y: Vector) -> Vector:
    """XᵀX is formed entry by entry, with `*`. Which operator is the matrix product?"""
    return np.linalg.inv(X.T * X) @ X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_needs_square_matrix(X: Matrix, y: Vector) -> Vector:
    """This inverts or solves with X itself, which works only when X is square. Which square
    matrix do the normal equations use?"""
    return np.linalg.solve(X, y)


@mistake("normal_equations", slide=35)
def normal_equations_transpose_inverted(X: Matrix, y: Vector) -> Vector:
    """The inverse is taken of Xᵀ alone. Which product belongs inside its brackets?"""
    return np.linalg.inv(X.T) @ X @ X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_vector_for_square_matrix(X: Matrix, y: Vector) -> Vector:
    """`inv` or `solve` is given a vector where it needs a square matrix. Which part of the normal
    equations is that matrix, and is it alone in the first argument?"""
    return np.linalg.inv(X.T @ X @ X.T @ y)


@mistake("normal_equations", slide=35)
def normal_equations_gram_wrong_way_round(X: Matrix, y: Vector) -> Vector:
    """This inverts XXᵀ, which is N x N. Which order gives a row and a column for each weight?"""
    return np.linalg.inv(X @ X.T) @ X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_samples_as_columns(X: Matrix, y: Vector) -> Vector:
    """X and Xᵀ have changed places throughout, as in books that keep samples in columns. Where are
    ours?"""
    return np.linalg.inv(X @ X.T) @ X @ y


@mistake("normal_equations", slide=35)
def normal_equations_inverse_times_transpose_elementwise(X: Matrix, y: Vector) -> Vector:
    """The inverse and Xᵀ are multiplied entry by entry. Which operator is the matrix product?"""
    return _inverse(X) * X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_transpose_applied_twice(X: Matrix, y: Vector) -> Vector:
    """This inverts X, and then multiplies by Xᵀ as well. Which matrix does the formula invert?"""
    return np.linalg.pinv(X) @ X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_bitwise_invert(X: Matrix, y: Vector) -> Vector:
    """`np.invert` and `~` flip the bits of integers. Where does NumPy keep its linear algebra?"""
    return np.invert(X.T @ X) @ X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_matrix_attribute_on_array(X: Matrix, y: Vector) -> Vector:
    """`.I` belongs to `np.matrix`, and X is an array. Which function inverts an array?"""
    gram: Any = X.T @ X
    return gram.I @ X.T @ y


@mistake("normal_equations", slide=35)
def normal_equations_transpose_missing(X: Matrix, y: Vector) -> Vector:
    """After the inverse comes X, where the formula has Xᵀ. Which of the two can multiply a vector
    of N labels?"""
    return _inverse(X) @ X @ y


@mistake("normal_equations", slide=35)
def normal_equations_right_side_is_y(X: Matrix, y: Vector) -> Vector:
    """The right-hand side of your system is y alone. What multiplies it in the normal equations?"""
    return _inverse(X) @ y


@mistake("normal_equations", slide=35)
def normal_equations_factors_out_of_order(X: Matrix, y: Vector) -> Vector:
    """Xᵀ comes before the inverse in your product. Can matrices change places as numbers can?"""
    return X.T @ _inverse(X) @ y


@mistake("normal_equations", slide=35)
def normal_equations_labels_left_out(X: Matrix, y: Vector) -> Matrix:
    """This is the matrix that turns labels into weights. Where do the labels come in?"""
    return _inverse(X) @ X.T


@mistake("normal_equations", slide=35)
def normal_equations_inverse_only(X: Matrix, y: Vector) -> Matrix:
    """This is the inverse of XᵀX. What should it be applied to?"""
    return _inverse(X)


@mistake("normal_equations", slide=35)
def normal_equations_labels_as_row(X: Matrix, y: Vector) -> Matrix:
    """The labels enter the product as a 1 x N row, which is what `np.matrix(y)` makes. Which
    shape does the formula need?"""
    return np.dot(np.linalg.pinv(X), y[None, :])


@mistake("normal_equations", slide=35)
def normal_equations_whole_lstsq_result(X: Matrix, y: Vector) -> Any:
    """`lstsq` returns four things, and you pass them all on. Which of them is the weights?"""
    return np.linalg.lstsq(X, y, rcond=None)


@mistake("normal_equations", slide=35)
def normal_equations_returns_predictions(X: Matrix, y: Vector) -> Vector:
    """These are the best fit's predictions, one for each sample. Which vector is asked for?"""
    return X @ reference.normal_equations(X, y)


@mistake("normal_equations", slide=32)
def normal_equations_returns_error(X: Matrix, y: Vector) -> float:
    """This is the lowest error. Which weights reach it?"""
    return reference.mse(X, y, reference.normal_equations(X, y))


@mistake("normal_equations", slide=20)
def normal_equations_bias_is_zero(X: Matrix, y: Vector) -> Vector:
    """The other weights are right, but the bias is 0. A library that fits its own intercept keeps
    it apart from `coef_`. Does it need one, when X has its ones?"""
    return np.r_[0, reference.normal_equations(X, y)[1:]]


@mistake("normal_equations", slide=20)
def normal_equations_bias_missing(X: Matrix, y: Vector) -> Vector:
    """The features' weights are right, but the bias is missing. How many columns does X have?"""
    return reference.normal_equations(X, y)[1:]


@mistake("normal_equations", slide=20)
def normal_equations_bias_last(X: Matrix, y: Vector) -> Vector:
    """The numbers are right, but the bias comes last. Which column of X holds the ones?"""
    return np.roll(reference.normal_equations(X, y), -1)


@mistake("normal_equations", slide=20)
def normal_equations_bias_apart(X: Matrix, y: Vector) -> Any:
    """The bias and the other weights come back as two results. How can they be one vector?"""
    w = reference.normal_equations(X, y)
    return w[0], w[1:]


@mistake("normal_equations", slide=20)
def normal_equations_extra_zero_weight(X: Matrix, y: Vector) -> Vector:
    """There is an extra 0 after the bias: an intercept was fitted as well as a weight for the
    ones. Do you need both?"""
    return np.insert(reference.normal_equations(X, y), 1, 0)


@mistake("normal_equations", slide=16)
def normal_equations_ones_removed(X: Matrix, y: Vector) -> Vector:
    """The column of ones is left out, which forces the fit through the origin. What is it for?"""
    return reference.normal_equations(X[:, 1:], y)


@mistake("normal_equations", slide=20)
def normal_equations_augmented_again_singular(X: Matrix, y: Vector) -> Vector:
    """XᵀX has an inverse for this X, but not once a column is repeated. X arrives with its ones:
    are you adding them again?"""
    return _inverse(_ones_first(X)) @ _ones_first(X).T @ y


@mistake("normal_equations", slide=20)
def normal_equations_augmented_again(X: Matrix, y: Vector) -> Vector:
    """There is one weight too many, and the first two share the bias. X arrives with its ones:
    are you adding them again?"""
    return np.linalg.pinv(_ones_first(X), rcond=1e-10) @ y


@mistake("normal_equations", slide=20)
def normal_equations_augmented_again_at_end(X: Matrix, y: Vector) -> Vector:
    """There is one weight too many, and the first and last share the bias. X arrives with its
    ones: are you adding them again?"""
    return np.linalg.pinv(np.c_[X, np.ones(len(X))], rcond=1e-10) @ y


@mistake("normal_equations", slide=32)
def normal_equations_divided_by_n(X: Matrix, y: Vector) -> Vector:
    """Your weights are N times too small. When the gradient is set to zero, what becomes of 1/N?"""
    return reference.normal_equations(X, y) / len(y)


@mistake("normal_equations", slide=32)
def normal_equations_multiplied_by_n(X: Matrix, y: Vector) -> Vector:
    """Your weights are N times too large. If one side of the equations is divided by N, what
    about the other?"""
    return reference.normal_equations(X, y) * len(y)


@mistake("normal_equations", slide=35)
def normal_equations_doubled(X: Matrix, y: Vector) -> Vector:
    """Your weights are twice too large. When the gradient is set to zero, what becomes of its 2?"""
    return reference.normal_equations(X, y) * 2


@mistake("normal_equations", slide=35)
def normal_equations_sign(X: Matrix, y: Vector) -> Vector:
    """Every weight has the wrong sign. What happens to -Xᵀy when it crosses the equals sign?"""
    return -reference.normal_equations(X, y)


@mistake("normal_equations", slide=35)
def normal_equations_ridge(X: Matrix, y: Vector) -> Vector:
    """The identity is added to XᵀX. That is ridge regression, which shrinks the weights. Does our
    error have a penalty term?"""
    return np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ y)


@mistake("normal_equations", slide=35)
def normal_equations_ridge_of_a_tenth(X: Matrix, y: Vector) -> Vector:
    """0.1 is added to the diagonal of XᵀX, which shrinks the weights. Does our error have a penalty
    term?"""
    return np.linalg.solve(X.T @ X + 0.1 * np.eye(X.shape[1]), X.T @ y)


@mistake("normal_equations", slide=35)
def normal_equations_ridge_of_a_hundredth(X: Matrix, y: Vector) -> Vector:
    """0.01 is added to the diagonal of XᵀX, which shrinks the weights. Does an invertible matrix
    need that help?"""
    return np.linalg.solve(X.T @ X + 0.01 * np.eye(X.shape[1]), X.T @ y)


@mistake("normal_equations", slide=35)
def normal_equations_columns_fitted_separately(X: Matrix, y: Vector) -> Vector:
    """Each weight is fitted as if its column were the only one, using just the diagonal of XᵀX.
    How can you solve for all of them together?"""
    return X.T @ y / np.sum(X**2, axis=0)


@mistake("normal_equations", slide=35)
def normal_equations_first_feature_only(X: Matrix, y: Vector) -> Vector:
    """This fits a straight line to the first feature alone. What if X has more columns?"""
    return reference.normal_equations(X[:, :2], y)


@mistake("normal_equations", slide=35)
def normal_equations_slope_then_bias(X: Matrix, y: Vector) -> Vector:
    """This is the slope and then the bias of a line on the first feature, as `np.polyfit` gives.
    How can you get one weight for every column of X, in their order?"""
    return np.polyfit(X[:, 1], y, 1)


@mistake("normal_equations", slide=35)
def normal_equations_first_samples_only(X: Matrix, y: Vector) -> Vector:
    """This passes exactly through the first few samples, and ignores the rest. Which square
    system takes every sample into account?"""
    return np.linalg.solve(X[: X.shape[1]], y[: X.shape[1]])


# children_weights


@mistake("children_weights", slide=37)
def children_weights_bias_last() -> Vector:
    """The numbers are right, but the bias comes last. Which column holds the ones?"""
    return np.roll(reference.children_weights, -1)


@mistake("children_weights", slide=37)
def children_weights_bias_missing() -> Vector:
    """These are the weights for age and height. What comes before them?"""
    return reference.children_weights[1:]


@mistake("children_weights", slide=37)
def children_weights_bias_is_zero() -> Vector:
    """The bias is 0. Did a library keep its intercept apart from the other weights?"""
    return np.r_[0, reference.children_weights[1:]]


@mistake("children_weights", slide=37)
def children_weights_ones_removed() -> Vector:
    """This fit has no bias. Did you use the augmented matrix?"""
    return reference.normal_equations(X_children[:, 1:], y_children)


@mistake("children_weights", slide=37)
def children_weights_minus_lost() -> Vector:
    """The sizes are right. Does every weight come out positive?"""
    return np.abs(reference.children_weights)


@mistake("children_weights", slide=37)
def children_weights_body_weights() -> Vector:
    """These are the children's weights in kg, the labels. What are the model's weights, w?"""
    return y_children


# children_mse


@mistake("children_mse", slide=37)
def children_mse_rounded_weights() -> float:
    """This is the error of the weights rounded to 2 decimals. What do the unrounded ones give?"""
    return reference.mse(X_children, y_children, reference.children_weights.round(2))


@mistake("children_mse", slide=24)
def children_mse_halved() -> float:
    """This is half the error. Some courses divide by 2N. What does ours divide by?"""
    return reference.children_mse / 2


@mistake("children_mse", slide=24)
def children_mse_summed() -> float:
    """This is the sum of the four squared residuals. What is their mean?"""
    return reference.children_mse * 4


@mistake("children_mse", slide=24)
def children_mse_root_taken() -> float:
    """This is the root of the mean squared error. Does our formula take one?"""
    return reference.children_mse**0.5


@mistake("children_mse", slide=24)
def children_mse_divided_by_three() -> float:
    """This divides the sum of squares by 3. How many children are there?"""
    return reference.children_mse * 4 / 3


# held_out_mse


@mistake("held_out_mse", slide=36)
def held_out_mse_training_error(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> float:
    """This is the error on the training set. On which samples should the weights be judged?"""
    return reference.held_out_mse(X_train, y_train, X_train, y_train)


@mistake("held_out_mse", slide=36)
def held_out_mse_fitted_on_test_set(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> float:
    """The weights are fitted to the test set, so it is no longer unseen. Which samples should
    they come from?"""
    return reference.held_out_mse(X_test, y_test, X_test, y_test)


@mistake("held_out_mse", slide=36)
def held_out_mse_fitted_on_both(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> float:
    """The weights are fitted to both sets together. May the test samples play a part in the fit?"""
    return reference.held_out_mse(np.r_[X_train, X_test], np.r_[y_train, y_test], X_test, y_test)


@mistake("held_out_mse", slide=36)
def held_out_mse_sets_swapped(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> float:
    """This fits on the test set, and measures on the training set. Which set has which job?"""
    return reference.held_out_mse(X_test, y_test, X_train, y_train)


@mistake("held_out_mse", slide=36)
def held_out_mse_divided_by_training_size(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> float:
    """This divides by the number of training samples. How many squares are in the sum?"""
    return reference.held_out_mse(X_train, y_train, X_test, y_test) * len(y_test) / len(y_train)


@mistake("held_out_mse", slide=36)
def held_out_mse_summed(X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector) -> float:
    """This is the sum of the squared test residuals. What turns it into a mean?"""
    return reference.held_out_mse(X_train, y_train, X_test, y_test) * len(y_test)


@mistake("held_out_mse", slide=36)
def held_out_mse_broadcast_mean(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> float:
    """This is the mean of an M x M table, of every prediction against every label. Are your
    weights a column, where a flat vector is needed?"""
    predictions = X_test @ reference.normal_equations(X_train, y_train)
    return np.mean(np.subtract.outer(predictions, y_test) ** 2)
