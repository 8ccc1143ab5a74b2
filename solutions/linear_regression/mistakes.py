"""Wrong answers that learners give in linear_regression, and hints."""

from typing import Any

import numpy as np

from autograder.checks import Matrix, Vector, mistakes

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
        r"Entry $j$ is $\frac{2}{N} \sum_i X_{ij} r_i$, where $r_i$ is the residual of sample $i$.",
        "`X.T` has one row for each weight, so `@` with a vector of length N does all those sums.",
    ],
    "effect_of_n": [
        "The sum is 20 times the mean, at every w. Sketch a parabola, then one 20 times as tall.",
        "On your sketch, compare where the lowest points are, their heights, and the slopes.",
    ],
    "normal_equations": [
        "The normal equations are a square linear system, $A w = b$. What are $A$ and $b$?",
        "$A$ is $X^T X$, of shape (n + 1, n + 1), and $b$ is $X^T y$, of shape (n + 1,).",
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


@mistakes("predict", slide=26)
class Predict:
    products_not_summed = lambda X, w: X * w
    """This is the table of every feature times its weight, which is what `*` gives. How do the
    products in one row become one prediction?"""
    weights_times_matrix = lambda X, w: w @ X
    """This pairs the weights with the columns of X, as wᵀX or Xᵀw does. Is a sample a row or a
    column, and so which order of product gives one number for each sample?"""
    summed_down_columns = lambda X, w: (X * w).sum(axis=0)
    """The products are added down each column, giving one number for each weight. Along which axis
    do one sample's products lie?"""
    everything_summed = lambda X, w: np.sum(X * w)
    """This is the total of all the predictions. How can you keep one sum for each row?"""
    products_averaged = lambda X, w: (X * w).mean(axis=1)
    """Each prediction is divided by the number of weights. Is it a mean, or a sum?"""
    bias_left_out = lambda X, w: X[:, 1:] @ w[1:]
    """Every prediction lacks the bias, `w[0]`. Does your sum start at column 0? (slide 20)"""
    bias_added_twice = lambda X, w: X @ w + w[0]
    """The bias is counted twice. What does the column of ones already do with `w[0]`? (slide 20)"""
    bias_taken_as_last = lambda X, w: X[:, 1:] @ w[:-1] + w[-1]
    """The last weight is used as the bias. Which column of X holds the ones? (slide 20)"""
    weights_reversed = lambda X, w: X @ w[::-1]
    """The weights meet the columns in reverse. Which column does `w[0]` belong to? (slide 20)"""
    last_column_left_out = lambda X, w: X[:, :-1] @ w[:-1]
    """The last feature is missing from every prediction. How many columns does X have?"""
    last_column_only = lambda X, w: X[:, -1] * w[-1]
    """Only the last feature counts. Does your loop add to the sum, or replace it?"""
    first_row_only = lambda X, w: X[0] @ w
    """Only the first sample is predicted. Is `return` inside the loop?"""
    last_row_only = lambda X, w: X[-1] @ w
    """Only the last sample's prediction comes back. Where are the others stored?"""
    running_total = lambda X, w: np.cumsum(X @ w)
    """Each prediction includes all the earlier ones. Where should the sum go back to zero?"""
    three_weights_only = lambda X, w: w[0] * X[:, 0] + w[1] * X[:, 1] + w[2] * X[:, 2]
    """This works for exactly three weights, as the children have. How can it use all the columns,
    however many there are?"""
    two_weights_only = lambda X, w: X[:, :2] @ w[:2]
    """Only the bias and the first feature are used. What if X has more columns?"""
    loop_over_columns = lambda X, w: (X @ w)[: len(w)]
    """There is one prediction for each weight. Which dimension of X counts samples?"""
    always_four_samples = lambda X, w: (X @ w)[[0, 1, 2, 3]]
    """This always predicts four rows, as for the children. How can you find N from X?"""
    first_row_skipped = lambda X, w: X[1:] @ w
    """The first sample has no prediction. At which index does Python start?"""
    last_row_skipped = lambda X, w: X[:-1] @ w
    """The last sample has no prediction. Which is the last index that your `range` gives?"""
    weights_down_the_rows = lambda X, w: X * w[:, None]
    """`*` with a column of weights scales the rows of X, and adds nothing up. Which operator is the
    matrix product?"""
    sums_multiplied = lambda X, w: X.sum(axis=1) * w.sum()
    """Each row's total is multiplied by the total of the weights. Which weight meets each one?"""
    sigmoid_applied = lambda X, w: 1 / (1 + np.exp(-X @ w))
    """Your predictions are squeezed between 0 and 1, as in logistic regression. Does a linear model
    do anything after the weighted sum? (slide 20)"""
    thresholded = lambda X, w: X @ w > 0.5
    """Your predictions are cut to 0 or 1, as a classifier's are. What kind of number does
    regression predict? (slide 20)"""
    augmented_again = lambda X, w: _ones_first(X) @ w
    """The product has one column more than it has weights. X arrives with its ones: are you adding
    them again? (slide 20)"""
    bias_split_off = lambda X, w: X @ w[1:] + w[0]
    """The product has one weight fewer than X has columns. X arrives with its ones, so does the
    bias need to be handled apart? (slide 20)"""


@mistakes("mse", slide=24)
class Mse:
    halved = lambda X, y, w: reference.mse(X, y, w) / 2
    """This is half the right one. Some courses divide by 2N. What does ours divide by?"""
    summed = lambda X, y, w: np.sum((X @ w - y) ** 2)
    """This is the sum of the squared residuals, so it grows with the number of samples. What turns
    a sum into a mean?"""
    half_the_sum = lambda X, y, w: np.sum((X @ w - y) ** 2) / 2
    """This is half the sum of squares, as in some courses. What does ours divide the sum by?"""
    multiplied_by_n = lambda X, y, w: np.sum((X @ w - y) ** 2) * len(y)
    """The sum of squares is multiplied by N. Should N be above the line or below it?"""
    n_minus_one = lambda X, y, w: np.sum((X @ w - y) ** 2) / (len(y) - 1)
    """This divides by N - 1, as a sample variance does. How many squares are being averaged?"""
    n_plus_one = lambda X, y, w: np.sum((X @ w - y) ** 2) / (len(y) + 1)
    """This divides by N + 1. How many squares are being averaged? (slide 32)"""
    degrees_of_freedom = lambda X, y, w: np.sum((X @ w - y) ** 2) / (len(y) - len(w))
    """This divides by the samples less the weights, as statisticians do to estimate the noise. What
    does a plain mean divide by?"""
    divided_by_columns = lambda X, y, w: np.sum((X @ w - y) ** 2) / len(w)
    """This divides by the number of weights, or columns. Which dimension of X counts samples?"""
    divided_by_features = lambda X, y, w: np.sum((X @ w - y) ** 2) / (len(w) - 1)
    """This divides by n, the number of features. Which letter counts the samples?"""
    divided_by_all_entries = lambda X, y, w: np.sum((X @ w - y) ** 2) / X.size
    """This divides by rows times columns, which is `X.size`. How many samples are there?"""
    always_four_samples = lambda X, y, w: np.sum((X @ w - y) ** 2) / 4
    """This always divides by 4, the number of children. How can you find N from the arguments?"""
    always_zero = lambda X, y, w: 1 // len(y) * np.sum((X @ w - y) ** 2)
    """Your error is always 0. Is the factor written with `//`, which rounds 1/N down to 0? If not,
    do the residuals reach the value that you return?"""
    root_taken = lambda X, y, w: np.sqrt(reference.mse(X, y, w))
    """This is the root mean squared error, RMSE. Does our formula end with a square root?"""
    norm_not_squared = lambda X, y, w: float(np.linalg.norm(X @ w - y)) / len(y)
    """This is the length of the residual vector, over N. In the formula, what does the upper 2 on
    the norm ask for? (slide 28)"""
    norm_alone = lambda X, y, w: float(np.linalg.norm(X @ w - y))
    """This is the residuals' length. Which two steps turn it into a mean square? (slide 28)"""
    absolute_error = lambda X, y, w: np.mean(np.abs(X @ w - y))
    """This is the mean absolute error. How does our formula get rid of the residuals' signs?"""
    not_squared = lambda X, y, w: np.mean(X @ w - y)
    """This is the mean residual, in which errors of opposite sign cancel. What stops that?"""
    times_two_for_square = lambda X, y, w: np.mean((X @ w - y) * 2)
    """The residuals are doubled instead of squared. How do `* 2` and `** 2` differ?"""
    square_of_mean = lambda X, y, w: np.mean(X @ w - y) ** 2
    """This is the square of the mean residual, so opposite errors cancel. Which comes first,
    squaring or averaging?"""
    square_of_sum = lambda X, y, w: np.sum(X @ w - y) ** 2 / len(y)
    """The residuals are added up and then squared, so opposite errors cancel. Is the square inside
    the sum's brackets?"""
    difference_of_squares = lambda X, y, w: np.mean((X @ w) ** 2 - y**2)
    """Predictions and labels are squared before subtracting. Is (a - b)² the same as a² - b²?"""
    only_labels_squared = lambda X, y, w: np.mean(X @ w - y**2)
    """Only the labels are squared. Where must the brackets go to square the whole difference?"""
    only_predictions_squared = lambda X, y, w: np.mean(y - (X @ w) ** 2)
    """Only the predictions are squared. Where must the brackets go to square the difference?"""
    variance_of_residuals = lambda X, y, w: float(np.var(X @ w - y))
    """This is the variance of the residuals. If every prediction were 10 too high, what would it
    give, and what should the error be?"""
    median_taken = lambda X, y, w: float(np.median((X @ w - y) ** 2))
    """This is the median of the squared residuals. Which average does the M in MSE stand for?"""
    r_squared = lambda X, y, w: 1 - reference.mse(X, y, w) / float(np.var(y))
    """This is the R² score, for which higher is better. Which measure is asked for?"""
    against_mean_label = lambda X, y, w: np.mean((X @ w - y.mean()) ** 2)
    """Every prediction is compared with the mean label. Which label belongs to each?"""
    weights_squared = lambda X, y, w: np.mean(y - X @ w**2)
    """Only the weights are squared, since `**` is done first. Where must the brackets go to square
    the whole difference?"""
    residuals_only = lambda X, y, w: X @ w - y
    """These are the N residuals. Which two steps turn them into one error?"""
    labels_added = lambda X, y, w: np.mean((X @ w + y) ** 2)
    """The labels are added to the predictions. What should a perfect prediction's residual be?"""
    labels_left_out = lambda X, y, w: np.mean((X @ w) ** 2)
    """This is the mean square of the predictions. Where are they compared with `y`?"""
    squares_not_averaged = lambda X, y, w: (X @ w - y) ** 2
    """These are the N squared residuals. How do they become one number?"""
    squares_not_summed = lambda X, y, w: (X @ w - y) ** 2 / len(y)
    """Each squared residual is divided by N, but they are never added up. Does `*` between two
    vectors, or `** 2`, take a sum?"""
    outer_product = lambda X, y, w: np.outer(X @ w - y, X @ w - y) / len(y)
    """This is every residual times every other, an N x N table. For a column e, which of eᵀe and
    eeᵀ is a single number? (slide 22)"""
    broadcast_mean = lambda X, y, w: np.mean(np.subtract.outer(X @ w, y) ** 2)
    """This is the mean of an N x N table, of every prediction against every label. Which shapes do
    your predictions and `y` have when you subtract them? (slide 28)"""
    broadcast_sum = lambda X, y, w: np.sum(np.subtract.outer(X @ w, y) ** 2) / len(y)
    """This adds up an N x N table, of every prediction against every label. Which shapes do your
    predictions and `y` have when you subtract them? (slide 28)"""
    elementwise_product = lambda X, y, w: np.mean((X * w - y) ** 2)
    """The labels are subtracted from the table `X * w`, and not from N predictions. Which operator
    is the matrix product? (slide 26)"""
    predictions_added_up = lambda X, y, w: np.mean((np.sum(X * w) - y) ** 2)
    """Every label is compared with the total of all the predictions. How can you keep one sum for
    each row? (slide 26)"""
    summed_down_columns = lambda X, y, w: np.mean(((X * w).sum(axis=0) - y) ** 2)
    """`X * w` is summed down the columns. Along which axis do a sample's terms lie? (slide 26)"""
    features_for_predictions = lambda X, y, w: np.mean((X - y) ** 2)
    """The labels are compared with X itself. Where do the weights come in? (slide 28)"""
    weights_for_predictions = lambda X, y, w: np.mean((w - y) ** 2)
    """The labels are compared with `w` itself. How do the weights become predictions? (slide 28)"""
    weights_times_matrix = lambda X, y, w: np.mean((w @ X - y) ** 2)
    """The weights are paired with the columns of X, as in wᵀX or Xᵀw. Which order gives one
    prediction for each row? (slide 26)"""
    labels_and_weights_swapped = lambda X, y, w: np.mean((X @ y - w) ** 2)
    """`y` and `w` have changed places. In which order does `mse` take its arguments? (slide 28)"""
    bias_left_out = lambda X, y, w: np.mean((X[:, 1:] @ w[1:] - y) ** 2)
    """The predictions lack the bias, `w[0]`. Does your sum start at column 0? (slide 20)"""
    bias_added_twice = lambda X, y, w: np.mean((X @ w + w[0] - y) ** 2)
    """The bias is counted twice. What does the column of ones do with `w[0]`? (slide 20)"""
    augmented_again = lambda X, y, w: np.mean((_ones_first(X) @ w - y) ** 2)
    """The product has one column more than it has weights. X arrives with its ones: are you adding
    them again? (slide 20)"""
    three_weights_only = lambda X, y, w: np.mean((w[0] + w[1] * X[:, 1] + w[2] * X[:, 2] - y) ** 2)
    """This works for exactly three weights, as the children have. How can it use all the columns,
    however many there are? (slide 26)"""
    two_weights_only = lambda X, y, w: np.mean((X[:, :2] @ w[:2] - y) ** 2)
    """Only the bias and the first feature are used. What if X has more columns? (slide 26)"""
    first_sample_only = lambda X, y, w: (X[0] @ w - y[0]) ** 2 / len(y)
    """Only the first sample's error is counted. Is `return` inside the loop?"""
    last_sample_only = lambda X, y, w: (X[-1] @ w - y[-1]) ** 2 / len(y)
    """Only the last sample's error is counted. Is the total added to on every turn of the loop?"""
    first_sample_skipped = lambda X, y, w: np.sum((X @ w - y)[1:] ** 2) / len(y)
    """The first sample is left out. The formula counts from 1: where does Python start?"""
    last_sample_skipped = lambda X, y, w: np.sum((X @ w - y)[:-1] ** 2) / len(y)
    """The last sample is left out. Which is the last index that your `range` gives?"""
    loop_over_columns = lambda X, y, w: np.mean((X @ w - y)[: len(w)] ** 2)
    """Only as many samples are used as there are weights. Which dimension of X counts samples?"""
    sum_over_too_few_samples = lambda X, y, w: np.sum((X @ w - y)[: len(w)] ** 2) / len(y)
    """The sum stops after as many samples as there are weights. What should your loop run over?"""
    weights_refitted = lambda X, y, w: reference.mse(X, y, reference.normal_equations(X, y))
    """This is the error of the best weights, whatever `w` is. Which should be judged? (slide 28)"""

    def broadcast_product(X, y, w):
        """Your residuals form an N x N table, as a column minus a flat vector does. Which shapes do
        your predictions and `y` have when you subtract them? (slide 28)"""
        table = np.subtract.outer(X @ w, y)
        return table.T @ table / len(y)

    def divided_inside_loop(X, y, w):
        """The running total is divided by N after every sample. How often should that happen?"""
        total = 0.0
        for residual in X @ w - y:
            total = (total + residual**2) / len(y)
        return total


def _errors(X: Matrix, y: Vector, candidates: Matrix) -> Vector:
    return np.mean((candidates @ X.T - y) ** 2, axis=1)


@mistakes("best_candidate", slide=30)
class BestCandidate:
    returns_position = lambda X, y, candidates: int(_errors(X, y, candidates).argmin())
    """This is the best candidate's position. How do you get its weights? (slide 32)"""
    returns_error = lambda X, y, candidates: _errors(X, y, candidates).min()
    """This is the lowest error. Which weights reached it? (slide 32)"""
    highest_error = lambda X, y, candidates: candidates[_errors(X, y, candidates).argmax()]
    """This is the candidate with the highest error. Is a large MSE good or bad?"""
    always_first = lambda X, y, candidates: candidates[0]
    """This is always the first candidate. Do the others get their turn before `return`, and can any
    of them win your comparison?"""
    always_last = lambda X, y, candidates: candidates[-1]
    """This is always the last candidate. When you meet a better one, do you remember both it and
    its error, and is that the one you return?"""
    first_skipped = lambda X, y, candidates: reference.best_candidate(X, y, candidates[1:])
    """The first candidate can never win. Where does your search start?"""
    last_skipped = lambda X, y, candidates: reference.best_candidate(X, y, candidates[:-1])
    """The last candidate can never win. Where does your search stop?"""

    def absolute_error(X, y, candidates):
        """This one has the lowest mean absolute error. Which error are we minimising? (slide 24)"""
        return candidates[np.abs(candidates @ X.T - y).mean(axis=1).argmin()]


@mistakes("mse_gradient", slide=34)
class MseGradient:
    halved = lambda X, y, w: reference.mse_gradient(X, y, w) / 2
    """Your gradient is half the right one, as in courses whose error has a 1/2 in it. Ours has
    none: what comes down when you differentiate a square?"""
    over_two_n = lambda X, y, w: reference.mse_gradient(X, y, w) / 4
    """Your factor is 1/(2N). Does the 2 belong above the line or below it?"""
    summed = lambda X, y, w: 2 * X.T @ (X @ w - y)
    """This is the gradient of the sum of squares, which is where slide 34 stops. Which factor does
    the mean have as well? (slide 28)"""
    no_factor = lambda X, y, w: X.T @ (X @ w - y)
    """The direction is right, but the factor in front is missing. What do the square and the mean
    each contribute?"""
    multiplied_by_n = lambda X, y, w: 2 * len(y) * X.T @ (X @ w - y)
    """Your factor is 2 times N. Should N be above the line or below it? (slide 28)"""
    factor_upside_down = lambda X, y, w: len(y) / 2 * X.T @ (X @ w - y)
    """Your factor works out as N/2. Which way up should it be? (slide 28)"""
    divided_by_columns = lambda X, y, w: 2 / len(w) * X.T @ (X @ w - y)
    """This divides by the number of weights. Which dimension of X counts samples? (slide 28)"""
    divided_by_all_entries = lambda X, y, w: 2 / X.size * X.T @ (X @ w - y)
    """This divides by rows times columns, `X.size`. How many samples are there? (slide 28)"""
    n_minus_one = lambda X, y, w: 2 / (len(y) - 1) * X.T @ (X @ w - y)
    """This divides by N - 1. What does the MSE itself divide by? (slide 28)"""
    always_four_samples = lambda X, y, w: 2 / 4 * X.T @ (X @ w - y)
    """Your factor is always 1/2, which suits only four samples. Where can you find N? (slide 28)"""
    always_zero = lambda X, y, w: 2 // len(y) * X.T @ (X @ w - y)
    """Every slope is zero, although `w` is not the minimum. Is the factor written with `//`, which
    rounds 2/N down to 0? If not, do the given `w` and the residuals reach your result?"""
    wrt_predictions = lambda X, y, w: 2 / len(y) * (X @ w - y)
    """This has one slope for each prediction, and we need one for each weight. Which matrix carries
    the N residuals back to the weights?"""
    not_transposed = lambda X, y, w: 2 / len(y) * X @ (X @ w - y)
    """The residuals are paired with the rows of X. There are N of them: which way round must X be
    for the product to have one entry for each weight?"""
    weights_times_matrix = lambda X, y, w: 2 / len(y) * X.T @ (w @ X - y)
    """The predictions pair the weights with the columns of X, as in wᵀX or Xᵀw. Which order gives
    one prediction for each row? (slide 26)"""
    brackets_missing = lambda X, y, w: 2 / len(y) * X.T @ X @ w - y
    """The labels are subtracted last, after the product with Xᵀ and the factor. Where are the
    brackets in the formula?"""
    labels_not_multiplied = lambda X, y, w: 2 / len(y) * (X.T @ X @ w - y)
    """Xᵀ multiplies the predictions but not the labels. Which is done first, the subtraction or the
    product with Xᵀ?"""
    factor_on_first_term = lambda X, y, w: 2 / len(y) * X.T @ X @ w - X.T @ y
    """The factor 2/N reaches XᵀXw but not Xᵀy. Where are the brackets?"""
    two_on_first_term = lambda X, y, w: (2 * X.T @ X @ w - X.T @ y) / len(y)
    """XᵀXw has its factor 2, and Xᵀy does not. What multiplies the cross term of a square?"""
    n_on_second_term = lambda X, y, w: 2 * X.T @ X @ w - 2 * X.T @ y / len(y)
    """Only the term Xᵀy is divided by N. Where are the brackets?"""
    labels_left_out = lambda X, y, w: 2 / len(y) * X.T @ X @ w
    """The labels play no part in your result. What is subtracted from the predictions?"""
    labels_added = lambda X, y, w: 2 / len(y) * X.T @ (X @ w + y)
    """The labels are added to the predictions. What should the gradient be at a perfect fit?"""
    residuals_squared = lambda X, y, w: 2 / len(y) * X.T @ (X @ w - y) ** 2
    """The residuals are still squared. What is the derivative of a square?"""
    absolute_residuals = lambda X, y, w: 2 / len(y) * X.T @ np.abs(X @ w - y)
    """The residuals have lost their signs. How would the gradient tell too high from too low?"""
    signs_of_residuals = lambda X, y, w: X.T @ np.sign(X @ w - y) / len(y)
    """This is the gradient of the mean absolute error. Which error are we differentiating?"""
    elementwise_product = lambda X, y, w: 2 / len(y) * X.T * (X @ w - y)
    """This has a column for each sample, as `*` with Xᵀ gives. Which product also adds them up?"""
    samples_not_summed = lambda X, y, w: 2 / len(y) * X * (X @ w - y)[:, None]
    """This has a row for each sample's share of the gradient. How do they become one vector?"""
    residuals_across_columns = lambda X, y, w: 2 * np.mean(X * (X @ w - y), axis=0)
    """`*` lines the residuals up with the columns of X, and there is one for each row. Which matrix
    product pairs them with the rows?"""
    residuals_across_columns_no_axis = lambda X, y, w: 2 * np.mean(X * (X @ w - y))
    """`*` lines the residuals up with the columns of X, and the mean then leaves one number. Which
    matrix product gives a sum for each weight?"""
    predictions_elementwise = lambda X, y, w: 2 / len(y) * X.T @ (X * w - y)
    """The labels are subtracted from the table `X * w`, and not from N predictions. Which operator
    is the matrix product? (slide 26)"""
    gram_times_weights_elementwise = lambda X, y, w: 2 / len(y) * (X.T @ X * w - X.T @ y)
    """XᵀX and w are multiplied entry by entry. Which operator is the matrix product?"""
    wrong_axis = lambda X, y, w: 2 / len(y) * X.sum(axis=1) * (X @ w - y)
    """The sum runs over the features, leaving one for each sample. Which axis should it remove?"""
    mean_over_wrong_axis = lambda X, y, w: 2 * X.mean(axis=1) * (X @ w - y)
    """The mean runs over the features, leaving one for each sample. Which axis should it remove?"""
    slopes_added_up = lambda X, y, w: reference.mse_gradient(X, y, w).sum()
    """This is the total of all the slopes. Is there a sum too many, or one without an axis?"""
    mean_of_slopes = lambda X, y, w: 2 * np.mean(X.T @ (X @ w - y))
    """This is one mean over all the weights. The matrix product has already added up the samples:
    what is left to do?"""
    mean_without_axis = lambda X, y, w: reference.mse_gradient(X, y, w).mean()
    """This is the mean of all the slopes. Which axis alone should be averaged over?"""
    bias_slope_only = lambda X, y, w: 2 * np.mean(X @ w - y)
    """This is the slope for the bias alone, twice the mean residual. What is each residual
    multiplied by for the other weights?"""
    same_slope_for_all = lambda X, y, w: np.full(len(w), 2 * np.mean(X @ w - y))
    """Every weight gets the bias's slope. What is each residual multiplied by for weight j?"""
    summed_before_product = lambda X, y, w: 2 * X.mean(axis=0) * np.mean(X @ w - y)
    """The residuals are averaged before they meet the features. Which row should each multiply?"""
    bias_slope_missing = lambda X, y, w: reference.mse_gradient(X, y, w)[1:]
    """The slope for `w[0]` is missing. Is the bias not a weight like the others? (slide 20)"""
    bias_slope_zero = lambda X, y, w: np.r_[0, reference.mse_gradient(X, y, w)[1:]]
    """The slope for `w[0]` is always zero. Does your calculation start at column 0? (slide 20)"""
    two_weights_only = lambda X, y, w: reference.mse_gradient(X, y, w)[:2]
    """Only the first two slopes come back. What if X has more columns?"""
    three_weights_only = lambda X, y, w: reference.mse_gradient(X, y, w)[[0, 1, 2]]
    """This works for exactly three weights, as the children have. How can it give a slope for every
    column, however many there are?"""
    broadcast_predictions = lambda X, y, w: 2 / len(y) * X.T @ ((X @ w)[:, None] - y)
    """Your residuals form an N x N table: a column of predictions minus a flat `y`. Which shapes
    should they have when you subtract them? (slide 28)"""
    broadcast_labels = lambda X, y, w: 2 / len(y) * X.T @ (X @ w - y[:, None])
    """Your residuals form an N x N table: flat predictions minus a column of labels. Which shapes
    should they have when you subtract them? (slide 28)"""
    first_sample_only = lambda X, y, w: 2 / len(y) * X[0] * (X[0] @ w - y[0])
    """Only the first sample is counted. Is `return` inside the loop?"""
    last_sample_only = lambda X, y, w: 2 / len(y) * X[-1] * (X[-1] @ w - y[-1])
    """Only the last sample is counted. Is the total added to on every turn of the loop?"""
    first_sample_skipped = lambda X, y, w: 2 / len(y) * X[1:].T @ (X @ w - y)[1:]
    """The first sample is left out. At which index does Python start?"""
    last_sample_skipped = lambda X, y, w: 2 / len(y) * X[:-1].T @ (X @ w - y)[:-1]
    """The last sample is left out. Which is the last index that your `range` gives?"""
    running_total = lambda X, y, w: np.cumsum(reference.mse_gradient(X, y, w))
    """Each slope includes all the earlier ones. Where should the sum go back to zero?"""
    step_taken = lambda X, y, w: w - reference.mse_gradient(X, y, w)
    """This is `w` minus the gradient. Are you asked for new weights, or for the slopes?"""
    small_step_taken = lambda X, y, w: w - 0.01 * reference.mse_gradient(X, y, w)
    """This is `w` after a step of 0.01 downhill. Are you asked for new weights, or for slopes?"""
    returns_error = lambda X, y, w: reference.mse(X, y, w)
    """This is the error itself. How does it change as each weight changes?"""
    returns_hessian = lambda X, y, w: 2 / len(y) * X.T @ X
    """This is the matrix of second derivatives. Where do `w` and `y` come into the first?"""
    sigmoid_applied = lambda X, y, w: 2 / len(y) * X.T @ (1 / (1 + np.exp(-X @ w)) - y)
    """You apply a sigmoid, as in logistic regression. What does a linear model predict?"""
    weights_for_features = lambda X, y, w: 2 * w * np.mean(X @ w - y)
    """The mean residual is multiplied by the weights. What is the derivative of a prediction with
    respect to one weight?"""
    augmented_again = lambda X, y, w: reference.mse_gradient(_ones_first(X), y, w)
    """The product has one column more than it has weights. X arrives with its ones: are you adding
    them again? (slide 20)"""

    def bias_slope_apart(X, y, w):
        """The bias's slope and the others come back as two results. How can they be one vector,
        like `w`? (slide 20)"""
        gradient = reference.mse_gradient(X, y, w)
        return gradient[0], gradient[1:]

    def unit_length(X, y, w):
        """The direction is right, but the length is always 1. How would that show the steepness?"""
        gradient = reference.mse_gradient(X, y, w)
        return gradient / np.linalg.norm(gradient)


@mistakes("effect_of_n", slide=32)
class EffectOfN:
    weights_grow = {"best_weights": "larger"}
    """Every loss is multiplied by the same 20. Can that change which of two guesses is better?"""
    weights_shrink = {"best_weights": "smaller"}
    """Set the gradient to zero, with and without the 1/N. Do the two equations differ?"""
    loss_unchanged = {"lowest_loss": "same"}
    """Where a minimum lies is one thing, and its height is another. Are the sum and the mean of 20
    positive squares equal?"""
    gradient_unchanged = {"gradient_length": "same"}
    """When a function is multiplied by a constant, what happens to its slope? (slide 34)"""
    wrong_direction = {"lowest_loss": "smaller", "gradient_length": "smaller"}
    """We are leaving the 1/N out. Is that dividing by 20, or multiplying by it?"""


@mistakes("normal_equations", slide=35)
class NormalEquations:
    elementwise_inverse = lambda X, y: (X.T @ X) ** -1 @ X.T @ y
    """This takes 1 over each entry of XᵀX, as `** -1` and `1 /` do. Is that the matrix inverse?"""
    not_inverted = lambda X, y: X.T @ X @ X.T @ y
    """This multiplies by XᵀX itself. What undoes XᵀX on the left of the normal equations?"""
    right_side_only = lambda X, y: X.T @ y
    """This is Xᵀy, the right-hand side of the equations. What is left to do to find w?"""
    divided_by_matrix = lambda X, y: (X.T @ y) / (X.T @ X)
    """This divides Xᵀy by XᵀX entry by entry. What takes the place of division for matrices?"""
    inverse_times_elementwise = lambda X, y: _inverse(X) * (X.T @ y)
    """The inverse and Xᵀy are multiplied entry by entry. Which operator is the matrix product?"""
    labels_elementwise = lambda X, y: _inverse(X) @ X.T * y
    """The labels are multiplied in entry by entry, leaving a column for each sample. Which operator
    also adds them up?"""
    all_elementwise = lambda X, y: np.linalg.inv(X.T * X) * X.T * y
    """`*` works entry by entry, so Xᵀ and X do not fit. Which operator is the matrix product?"""
    gram_elementwise = lambda X, y: np.linalg.inv(X.T * X) @ X.T @ y
    """XᵀX is formed entry by entry, with `*`. Which operator is the matrix product?"""
    needs_square_matrix = lambda X, y: np.linalg.solve(X, y)
    """This inverts or solves with X itself, which works only when X is square. Which square matrix
    do the normal equations use?"""
    transpose_inverted = lambda X, y: np.linalg.inv(X.T) @ X @ X.T @ y
    """The inverse is taken of Xᵀ alone. Which product belongs inside its brackets?"""
    vector_for_square_matrix = lambda X, y: np.linalg.inv(X.T @ X @ X.T @ y)
    """`inv` or `solve` is given a vector where it needs a square matrix. Which part of the normal
    equations is that matrix, and is it alone in the first argument?"""
    gram_wrong_way_round = lambda X, y: np.linalg.inv(X @ X.T) @ X.T @ y
    """This inverts XXᵀ, which is N x N. Which order gives a row and a column for each weight?"""
    samples_as_columns = lambda X, y: np.linalg.inv(X @ X.T) @ X @ y
    """X and Xᵀ are swapped throughout, as in books that keep samples in columns. Where are ours?"""
    inverse_times_transpose_elementwise = lambda X, y: _inverse(X) * X.T @ y
    """The inverse and Xᵀ are multiplied entry by entry. Which operator is the matrix product?"""
    transpose_applied_twice = lambda X, y: np.linalg.pinv(X) @ X.T @ y
    """This inverts X, and then multiplies by Xᵀ as well. Which matrix does the formula invert?"""
    bitwise_invert = lambda X, y: np.invert(X.T @ X) @ X.T @ y
    """`np.invert` and `~` flip the bits of integers. Where does NumPy keep its linear algebra?"""
    transpose_missing = lambda X, y: _inverse(X) @ X @ y
    """X follows the inverse, where the formula has Xᵀ. Which can multiply a vector of N labels?"""
    right_side_is_y = lambda X, y: _inverse(X) @ y
    """The right-hand side of your system is y alone. What multiplies it in the normal equations?"""
    factors_out_of_order = lambda X, y: X.T @ _inverse(X) @ y
    """Xᵀ comes before the inverse in your product. Can matrices change places as numbers can?"""
    labels_left_out = lambda X, y: _inverse(X) @ X.T
    """This is the matrix that turns labels into weights. Where do the labels come in?"""
    inverse_only = lambda X, y: _inverse(X)
    """This is the inverse of XᵀX. What should it be applied to?"""
    labels_as_row = lambda X, y: np.dot(np.linalg.pinv(X), y[None, :])
    """The labels enter the product as a 1 x N row, which is what `np.matrix(y)` makes. Which shape
    does the formula need?"""
    whole_lstsq_result = lambda X, y: np.linalg.lstsq(X, y, rcond=None)
    """`lstsq` returns four things, and you pass them all on. Which of them is the weights?"""
    returns_predictions = lambda X, y: X @ reference.normal_equations(X, y)
    """These are the best fit's predictions, one for each sample. Which vector is asked for?"""
    returns_error = lambda X, y: reference.mse(X, y, reference.normal_equations(X, y))
    """This is the lowest error. Which weights reach it? (slide 32)"""
    bias_is_zero = lambda X, y: np.r_[0, reference.normal_equations(X, y)[1:]]
    """The other weights are right, but the bias is 0. A library that fits its own intercept keeps
    it apart from `coef_`. Does it need one, when X has its ones? (slide 20)"""
    bias_missing = lambda X, y: reference.normal_equations(X, y)[1:]
    """The weights are right, but the bias is missing. How many columns does X have? (slide 20)"""
    bias_last = lambda X, y: np.roll(reference.normal_equations(X, y), -1)
    """These are right, but the bias comes last. Which column of X holds the ones? (slide 20)"""
    extra_zero_weight = lambda X, y: np.insert(reference.normal_equations(X, y), 1, 0)
    """There is an extra 0 after the bias: an intercept was fitted as well as a weight for the ones.
    Do you need both? (slide 20)"""
    ones_removed = lambda X, y: reference.normal_equations(X[:, 1:], y)
    """The column of ones is missing, so the fit goes through the origin. Why have it? (slide 16)"""
    augmented_again = lambda X, y: np.linalg.pinv(_ones_first(X), rcond=1e-10) @ y
    """There is one weight too many, and the first two share the bias. X arrives with its ones: are
    you adding them again? (slide 20)"""
    augmented_again_at_end = lambda X, y: np.linalg.pinv(np.c_[X, np.ones(len(X))], rcond=1e-10) @ y
    """There is one weight too many, and the first and last share the bias. X arrives with its ones:
    are you adding them again? (slide 20)"""
    multiplied_by_n = lambda X, y: reference.normal_equations(X, y) * len(y)
    """Your weights are N times too large. If one side of the equations is divided by N, what about
    the other? (slide 32)"""
    ridge = lambda X, y: np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ y)
    """The identity is added to XᵀX. That is ridge regression, which shrinks the weights. Does our
    error have a penalty term?"""
    ridge_of_a_tenth = lambda X, y: np.linalg.solve(X.T @ X + 0.1 * np.eye(X.shape[1]), X.T @ y)
    """0.1 is added to the diagonal of XᵀX, which shrinks the weights. Has our error a penalty?"""
    columns_fitted_separately = lambda X, y: X.T @ y / np.sum(X**2, axis=0)
    """Each weight is fitted as if its column were the only one, using just the diagonal of XᵀX. How
    can you solve for all of them together?"""
    first_feature_only = lambda X, y: reference.normal_equations(X[:, :2], y)
    """This fits a straight line to the first feature alone. What if X has more columns?"""
    slope_then_bias = lambda X, y: np.polyfit(X[:, 1], y, 1)
    """This is the slope and then the bias of a line on the first feature, as `np.polyfit` gives.
    How can you get one weight for every column of X, in their order?"""
    first_samples_only = lambda X, y: np.linalg.solve(X[: X.shape[1]], y[: X.shape[1]])
    """This passes exactly through the first few samples, and ignores the rest. Which square system
    takes every sample into account?"""

    def matrix_attribute_on_array(X, y):
        """`.I` belongs to `np.matrix`, and X is an array. Which function inverts an array?"""
        gram: Any = X.T @ X
        return gram.I @ X.T @ y

    def bias_apart(X, y):
        """The bias comes back apart from the weights. How can they be one vector? (slide 20)"""
        w = reference.normal_equations(X, y)
        return w[0], w[1:]

    def ridge_of_a_hundredth(X, y):
        """0.01 is added to the diagonal of XᵀX, which shrinks the weights. Does an invertible
        matrix need that help?"""
        return np.linalg.solve(X.T @ X + 0.01 * np.eye(X.shape[1]), X.T @ y)


@mistakes("children_weights", slide=37)
class ChildrenWeights:
    bias_last = lambda: np.roll(reference.children_weights, -1)
    """The numbers are right, but the bias comes last. Which column holds the ones?"""
    bias_missing = lambda: reference.children_weights[1:]
    """These are the weights for age and height. What comes before them?"""
    bias_is_zero = lambda: np.r_[0, reference.children_weights[1:]]
    """The bias is 0. Did a library keep its intercept apart from the other weights?"""
    ones_removed = lambda: reference.normal_equations(X_children[:, 1:], y_children)
    """This fit has no bias. Did you use the augmented matrix?"""
    minus_lost = lambda: np.abs(reference.children_weights)
    """The sizes are right. Does every weight come out positive?"""
    body_weights = lambda: y_children
    """These are the children's weights in kg, the labels. What are the model's weights, w?"""


@mistakes("children_mse", slide=24)
class ChildrenMse:
    halved = lambda: reference.children_mse / 2
    """This is half the error. Some courses divide by 2N. What does ours divide by?"""
    summed = lambda: reference.children_mse * 4
    """This is the sum of the four squared residuals. What is their mean?"""
    root_taken = lambda: reference.children_mse**0.5
    """This is the root of the mean squared error. Does our formula take one?"""
    divided_by_three = lambda: reference.children_mse * 4 / 3
    """This divides the sum of squares by 3. How many children are there?"""

    def rounded_weights():
        """This is for weights rounded to 2 decimals. What do the unrounded ones give? (slide 37)"""
        return reference.mse(X_children, y_children, reference.children_weights.round(2))


@mistakes("held_out_mse", slide=36)
class HeldOutMse:
    def training_error(X_train, y_train, X_test, y_test):
        """This is the error on the training set. On which samples should the weights be judged?"""
        return reference.held_out_mse(X_train, y_train, X_train, y_train)

    def fitted_on_test_set(X_train, y_train, X_test, y_test):
        """The weights are fitted to the test set. Which samples should they come from?"""
        return reference.held_out_mse(X_test, y_test, X_test, y_test)

    def fitted_on_both(X_train, y_train, X_test, y_test):
        """The weights are fitted to both sets. May the test samples play a part in the fit?"""
        return reference.held_out_mse(
            np.r_[X_train, X_test], np.r_[y_train, y_test], X_test, y_test
        )

    def sets_swapped(X_train, y_train, X_test, y_test):
        """This fits on the test set, and measures on the training set. Which set has which job?"""
        return reference.held_out_mse(X_test, y_test, X_train, y_train)

    def divided_by_training_size(X_train, y_train, X_test, y_test):
        """This divides by the number of training samples. How many squares are in the sum?"""
        return reference.held_out_mse(X_train, y_train, X_test, y_test) * len(y_test) / len(y_train)

    def summed(X_train, y_train, X_test, y_test):
        """This is the sum of the squared test residuals. What turns it into a mean?"""
        return reference.held_out_mse(X_train, y_train, X_test, y_test) * len(y_test)

    def broadcast_mean(X_train, y_train, X_test, y_test):
        """This is the mean of an M x M table, of every prediction against every label. Are your
        weights a column, where a flat vector is needed?"""
        predictions = X_test @ reference.normal_equations(X_train, y_train)
        return np.mean(np.subtract.outer(predictions, y_test) ** 2)
