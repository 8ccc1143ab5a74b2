"""Known wrong answers, and hints."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from autograder.checks import Matrix, Vector, mistake

from . import reference
from .reference import X_children, children_features, mse

HINTS = {
    "two_steps_by_hand": [
        "Differentiate f first. Is the slope at w = 1 positive or negative?",
        "The second step starts where the first ended, and uses the slope at that new point.",
    ],
    "gradient_descent": [
        "Keep the current weights in a variable of your own. What must be worked out afresh on "
        "every pass through the loop?",
        "The residuals Xw - y have length N. Xᵀ turns them into d numbers, and 2/N makes those the "
        "gradient. A step takes away the learning rate times that.",
        "`@` is the matrix product and `.T` the transpose. `-=` alters an array in place, so start "
        "from a `.copy()` if you use it.",
    ],
    "numerical_gradient": [
        "Each weight needs its own experiment: move that one, and leave the others where they are.",
        "Entry j is the MSE with weight j raised by h, less the MSE at w, all divided by h. A "
        "helper for the MSE keeps this short.",
        "Make a fresh `.copy()` of w for each j, or use the rows of `np.eye` as the vectors e_j.",
    ],
    "loss_curve": [
        "This is descent with a record kept. Which loss is known before any step is taken?",
        "Record the mean of the squared residuals once before the loop, and again after each step.",
        "A list and `.append` will do. Your `gradient_descent` can take one step at a time.",
    ],
    "plot_loss_curves": [
        "Go through the rows and their rates together, and draw one line for each.",
        "Given a single vector, a plot puts it against 0, 1, 2, ... A line's `label=` is its entry "
        "in the legend.",
        "Look up `zip`, and pyplot's `plot`, `yscale`, `xlabel`, `ylabel` and `legend`.",
    ],
    "children_rate_limit": [
        "Build the 3 x 3 Hessian first. What is N here, and does `eigvalsh` list the largest "
        "eigenvalue first or last?",
        "There are two 2s: one in the Hessian, and one in the limit. Expect a very small number.",
    ],
    "standardise": [
        "Each column has its own centre and spread. Which argument do they come from, and which "
        "are they applied to?",
        "Subtract the training mean first, then divide the difference by the training standard "
        "deviation.",
        "`mean` and `std` take an `axis`. You want one number for each column, and NumPy will "
        "apply those to every row.",
    ],
    "condition_numbers": [
        "The matrix to measure is XᵀX, which is 3 x 3 in both cases.",
        "Standardise before you add the ones, whose standard deviation is zero. `np.c_` joins "
        "columns.",
    ],
    "resting_points": [
        "`gradient_descent` knows only the MSE, so this needs a new loop. What is f'(w)?",
        "Check against the picture: each run should end at the bottom of a valley. Which way does "
        "the ground slope at B?",
    ],
}


@mistake("two_steps_by_hand", slide=51)
def walked_uphill() -> list[float]:
    """These steps lead away from the minimum. What happens when you subtract a negative slope?"""
    return [0.6, 0.12]


@mistake("two_steps_by_hand", slide=51)
def slope_reused() -> list[float]:
    """Your two steps are the same length. Is the slope at the new point still the same?"""
    return [1.4, 1.8]


@mistake("two_steps_by_hand", slide=51)
def value_for_slope() -> list[float]:
    """These steps follow the value of f. Does the rule use f, or its derivative?"""
    return [1.3, 1.711]


@mistake("two_steps_by_hand", slide=51)
def step_lengths() -> list[float]:
    """These are the lengths of the steps. Where does each one leave you?"""
    return [0.4, 0.32]


@mistake("two_steps_by_hand", slide=51)
def start_included() -> list[float]:
    """The list begins with the start. Which two positions are asked for?"""
    return [1, 1.4, 1.72]


def _gradient(X: Matrix, y: Vector, w: Vector) -> Vector:
    return 2 / len(y) * X.T @ (X @ w - y)


def _follow(direction: Callable[[Vector], Any], w: Vector, rate: float, n_steps: int) -> Vector:
    for _ in range(n_steps):
        w = w - rate * direction(w)
    return w


def _path(X: Matrix, y: Vector, w0: Vector, rate: float, n_steps: int) -> Matrix:
    path = [w0]
    for _ in range(n_steps):
        path.append(path[-1] - rate * _gradient(X, y, path[-1]))
    return np.array(path)


def _by_sample(X: Matrix, y: Vector, w: Vector, rate: float, n_steps: int) -> Vector:
    for _ in range(n_steps):
        for row, target in zip(X, y):
            w = w - rate * (row @ w - target) * row
    return w


def _until(
    X: Matrix, y: Vector, w: Vector, rate: float, n_steps: int, gain: float, lag: int
) -> Vector:
    """Descent that ends `lag` steps after the last one to lower the loss by more than `gain`."""
    path = _path(X, y, w, rate, n_steps)
    stalls = np.flatnonzero(-np.diff([mse(X, y, each) for each in path]) < gain)
    return path[min(stalls[0] + lag, n_steps)] if len(stalls) else path[-1]


_descent = reference.gradient_descent


@mistake("gradient_descent", slide=51)
def one_step_short(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """These are the weights after one step too few. How many updates have been made to the weights
    that you return?"""
    return _descent(X, y, w0, learning_rate, n_steps - 1)


@mistake("gradient_descent", slide=51)
def one_step_too_many(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """These are the weights after one step too many. How many updates does your function make when
    `n_steps` is 1?"""
    return _descent(X, y, w0, learning_rate, n_steps + 1)


@mistake("gradient_descent", slide=51)
def single_step(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """These are the weights after a single step, whatever `n_steps` is. Does your loop run to its
    end before the `return`, with each update inside it and building on the last?"""
    return _descent(X, y, w0, learning_rate, 1)


@mistake("gradient_descent", slide=51)
def always_100_steps(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It takes 100 steps whatever it is asked for. Which parameter should set the number?"""
    return _descent(X, y, w0, learning_rate, 100)


@mistake("gradient_descent", slide=51)
def always_1000_steps(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It takes 1,000 steps whatever it is asked for. Which parameter should set the number?"""
    return _descent(X, y, w0, learning_rate, 1000)


@mistake("gradient_descent", slide=51)
def one_step_per_sample(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It takes as many steps as there are samples. Which parameter should set the number?"""
    return _descent(X, y, w0, learning_rate, len(y))


@mistake("gradient_descent", slide=51)
def stale_gradient(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """Every step uses the gradient at the start, `w0`. Are the residuals and the gradient worked
    out again, from the current weights, inside the loop?"""
    return w0 - n_steps * learning_rate * _gradient(X, y, w0)


@mistake("gradient_descent", slide=51)
def steps_from_start(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The gradient is kept up to date, but every step sets out from `w0` again. Which weights
    should a step be subtracted from?"""
    w = w0
    for _ in range(n_steps):
        w = w0 - learning_rate * _gradient(X, y, w)
    return w


@mistake("gradient_descent", slide=51)
def gradient_accumulates(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Each step uses the sum of all the gradients so far. Where is the gradient set back to
    zero?"""
    w, total = w0, np.zeros(len(w0))
    for _ in range(n_steps):
        total = total + _gradient(X, y, w)
        w = w - learning_rate * total
    return w


@mistake("gradient_descent", slide=51)
def gradient_not_reset(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The first step is right, but part of each gradient is carried into the next. Where is the
    running total set back to zero?"""
    w, total = w0, np.zeros(len(w0))
    for _ in range(n_steps):
        total = (total + 2 * X.T @ (X @ w - y)) / len(y)
        w = w - learning_rate * total
    return w


@mistake("gradient_descent", slide=51)
def sum_not_reset(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The first step is right, but part of each gradient is carried into the next. Where is the sum
    over the samples set back to zero?"""
    w, total = w0, np.zeros(len(w0))
    for _ in range(n_steps):
        total = (total + X.T @ (X @ w - y)) * 2 / len(y)
        w = w - learning_rate * total
    return w


@mistake("gradient_descent", slide=51)
def stops_early(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """It gives up once the gradient, the step or the change in the loss is small. Small steps still
    add up: how many does the exercise ask for?"""
    w = w0
    for _ in range(n_steps):
        if np.linalg.norm(_gradient(X, y, w)) < 1e-3:
            break
        w = _descent(X, y, w, learning_rate, 1)
    return w


@mistake("gradient_descent", slide=51)
def refuses_uphill_steps(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It will not keep a step that raises the loss, which hides a rate that is too large. Should
    anything but `n_steps` decide which steps count?"""
    return _until(X, y, w0, learning_rate, n_steps, gain=-1e-13, lag=0)


@mistake("gradient_descent", slide=51)
def stops_when_loss_rises(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It stops as soon as a step has raised the loss. Should anything but `n_steps` end the
    loop?"""
    return _until(X, y, w0, learning_rate, n_steps, gain=-1e-13, lag=1)


@mistake("gradient_descent", slide=51)
def stops_after_loss_rises(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It stops shortly after the loss starts to rise. Should anything but `n_steps` end the
    loop?"""
    return _until(X, y, w0, learning_rate, n_steps, gain=-1e-13, lag=2)


@mistake("gradient_descent", slide=51)
def stops_before_small_gain(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It stops at the first step that would not lower the loss by much. Should anything but
    `n_steps` end the loop?"""
    return _until(X, y, w0, learning_rate, n_steps, gain=1e-06, lag=0)


@mistake("gradient_descent", slide=51)
def stops_when_gain_is_small(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It stops as soon as a step has failed to lower the loss by much. Should anything but
    `n_steps` end the loop?"""
    return _until(X, y, w0, learning_rate, n_steps, gain=1e-06, lag=1)


@mistake("gradient_descent", slide=51)
def stops_after_small_gain(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It stops shortly after the loss ceases to fall by much. Should anything but `n_steps` end the
    loop?"""
    return _until(X, y, w0, learning_rate, n_steps, gain=1e-06, lag=2)


@mistake("gradient_descent", slide=34)
def missing_two(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """Every step is half as long as it should be. Some courses put a half in the loss, which
    cancels a 2 in the gradient. Does our MSE have that half?"""
    return _descent(X, y, w0, learning_rate / 2, n_steps)


@mistake("gradient_descent", slide=24)
def not_divided_by_n(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Every step is N times too long: it follows the gradient of the sum of the squared errors.
    What makes that sum a mean?"""
    return _descent(X, y, w0, learning_rate * len(y), n_steps)


@mistake("gradient_descent", slide=34)
def missing_two_over_n(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The steps follow Xᵀ(Xw - y) with nothing in front. Which factor does the gradient of the MSE
    have?"""
    return _descent(X, y, w0, learning_rate * len(y) / 2, n_steps)


@mistake("gradient_descent", slide=34)
def divided_by_2n(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """Every step is a quarter of its proper length, as with 1/(2N) in the gradient. Does the 2
    belong above the line or below it?"""
    return _descent(X, y, w0, learning_rate / 4, n_steps)


@mistake("gradient_descent", slide=34)
def two_applied_twice(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Every step is twice as long as it should be. How many times does the factor 2 get in?"""
    return _descent(X, y, w0, learning_rate * 2, n_steps)


@mistake("gradient_descent", slide=24)
def divided_by_n_twice(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Every step is N times too short. Do you divide by N something that is already a mean?"""
    return _descent(X, y, w0, learning_rate / len(y), n_steps)


@mistake("gradient_descent", slide=24)
def divided_by_weights(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The gradient is divided by the number of weights. Does N count the rows of X, or its
    columns?"""
    return _descent(X, y, w0, learning_rate * len(y) / len(w0), n_steps)


@mistake("gradient_descent", slide=24)
def divided_by_size(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The gradient is divided by the number of entries in X. What does N count?"""
    return _descent(X, y, w0, learning_rate / len(w0), n_steps)


@mistake("gradient_descent", slide=24)
def divided_by_n_minus_one(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The gradient is divided by N - 1, as in a sample variance. What does the MSE divide by?"""
    return _descent(X, y, w0, learning_rate * len(y) / (len(y) - 1), n_steps)


@mistake("gradient_descent", slide=24)
def divided_by_steps(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The gradient is divided by the number of steps. What does N count?"""
    return _descent(X, y, w0, learning_rate * len(y) / n_steps, n_steps)


@mistake("gradient_descent", slide=24)
def four_samples(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The gradient is divided by 4 whatever the data. How can you get N from the arguments?"""
    return _descent(X, y, w0, learning_rate * len(y) / 4, n_steps)


@mistake("gradient_descent", slide=51)
def ascent(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """Every step goes uphill. The gradient points towards higher loss: do you subtract it, and is
    your residual Xw - y or y - Xw?"""
    return _descent(X, y, w0, -learning_rate, n_steps)


@mistake("gradient_descent", slide=51)
def ascent_missing_two(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The steps go uphill, and are half as long as they should be. What are the sign and the factor
    in front of Xᵀ(Xw - y) in a step?"""
    return _descent(X, y, w0, -learning_rate / 2, n_steps)


@mistake("gradient_descent", slide=51)
def rate_unused(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """Each step subtracts the whole gradient. Where should `learning_rate` come in?"""
    return _descent(X, y, w0, 1.0, n_steps)


@mistake("gradient_descent", slide=51)
def rate_always_a_hundredth(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It uses a rate of 0.01 whatever it is given. Which parameter should set the rate?"""
    return _descent(X, y, w0, 0.01, n_steps)


@mistake("gradient_descent", slide=51)
def rate_always_a_tenth(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It uses a rate of 0.1 whatever it is given. Which parameter should set the rate?"""
    return _descent(X, y, w0, 0.1, n_steps)


@mistake("gradient_descent", slide=51)
def rate_applied_twice(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The steps are scaled by the square of the learning rate. How many times do you multiply by
    it?"""
    return _descent(X, y, w0, learning_rate**2, n_steps)


@mistake("gradient_descent", slide=51)
def rate_decays(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The first step is right, and then the rate shrinks. Does the exercise ask for it to
    change?"""
    w = w0
    for step in range(n_steps):
        w = _descent(X, y, w, learning_rate / (step + 1), 1)
    return w


@mistake("gradient_descent", slide=51)
def starts_from_zero(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The descent starts from zeros, whatever `w0` is. Where should the first step set out from?"""
    return _descent(X, y, np.zeros(len(w0)), learning_rate, n_steps)


@mistake("gradient_descent", slide=51)
def starts_from_ones(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The descent starts from ones, whatever `w0` is. Where should the first step set out from?"""
    return _descent(X, y, np.ones(len(w0)), learning_rate, n_steps)


@mistake("gradient_descent", slide=51)
def from_zero_missing_two(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The descent starts from zeros, and its steps are half as long as they should be. Where is
    `w0` used, and where is the gradient's 2?"""
    return _descent(X, y, np.zeros(len(w0)), learning_rate / 2, n_steps)


@mistake("gradient_descent", slide=51)
def start_truncated(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The start has lost its fractional part. Is `w0` copied into an array of integers?"""
    return _descent(X, y, np.trunc(w0), learning_rate, n_steps)


@mistake("gradient_descent", slide=51)
def overwrites_w0(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The result is right, but the caller's `w0` has been changed. Neither a second name for an
    array nor a slice of it is a copy. How can you make one?"""
    w0[:] = _descent(X, y, w0, learning_rate, n_steps)
    return w0


@mistake("gradient_descent", slide=51)
def never_moves(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """It returns the start. Is each update stored in the variable that you return, and could the
    step be zero, as it is with `2 // N`?"""
    return w0


@mistake("gradient_descent", slide=43)
def closed_form(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """These are the best weights, whatever the start, the rate and the number of steps. Where does
    descent get to in just `n_steps` steps from `w0`?"""
    return np.linalg.lstsq(X, y, rcond=None)[0]


@mistake("gradient_descent", slide=53)
def update_per_sample(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The weights move after every sample, which is stochastic descent. In a full batch, how many
    samples go into one update?"""
    return _by_sample(X, y, w0, 2 * learning_rate, n_steps)


@mistake("gradient_descent", slide=53)
def update_per_sample_over_n(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The weights move after every sample, so later samples see weights that have already changed.
    Should the update be inside the loop over the samples?"""
    return _by_sample(X, y, w0, 2 * learning_rate / len(y), n_steps)


@mistake("gradient_descent", slide=53)
def update_per_sample_missing_two(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The weights move after every sample, and without the gradient's factor 2/N. In a full batch,
    how many samples go into one update?"""
    return _by_sample(X, y, w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=53)
def samples_in_turn(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """Each step uses just one sample, taking them in turn. How many does a full-batch step use?"""
    w = w0
    for step in range(n_steps):
        row = [step % len(y)]
        w = _descent(X[row], y[row], w, learning_rate, 1)
    return w


@mistake("gradient_descent", slide=53)
def last_sample_only(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Only the last sample reaches the gradient. Is each sample's share added to a total, inside
    the loop over the samples?"""
    return _descent(X[-1:], y[-1:], w0, learning_rate / len(y), n_steps)


@mistake("gradient_descent", slide=53)
def weights_in_turn(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The weights move one after another, so later ones see a vector that has already changed. Is
    the whole gradient worked out before any weight moves?"""
    w = w0.copy()
    for _ in range(n_steps):
        for j in range(len(w)):
            w[j] -= learning_rate * _gradient(X, y, w)[j]
    return w


@mistake("gradient_descent", slide=53)
def bias_never_moves(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The first weight stays where it started. Is the bias not a weight like the others?"""
    return _follow(lambda w: np.r_[0, _gradient(X, y, w)[1:]], w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=53)
def two_weights_only(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It returns a bias and one slope, however many columns X has. How can it handle any number?"""
    return _descent(X[:, :2], y, w0[:2], learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def mean_residual_for_gradient(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Every weight moves by the same amount, set by the mean residual. Which matrix gives each
    weight its own slope?"""
    return _follow(lambda w: 2 * np.mean(X @ w - y), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def gradient_summed(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """Every weight moves by the same amount, the sum of the gradient's entries. Should your sum run
    over everything, or along one axis?"""
    return _follow(lambda w: _gradient(X, y, w).sum(), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def gradient_averaged(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Every weight moves by the same amount, the mean of the gradient's entries. Should your mean
    run over everything, or along one axis?"""
    return _follow(lambda w: _gradient(X, y, w).mean(), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=51)
def loss_for_gradient(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Each step subtracts the loss itself, which is one number. What tells each weight which way to
    move?"""
    return _follow(lambda w: mse(X, y, w), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def residuals_squared(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The residuals in the gradient are squared, so their signs are lost. What does differentiating
    do to the square?"""
    return _follow(lambda w: 2 / len(y) * X.T @ (X @ w - y) ** 2, w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def residuals_absolute(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The residuals in the gradient have lost their signs. Without them, how can a step tell too
    high from too low?"""
    return _follow(lambda w: 2 / len(y) * X.T @ np.abs(X @ w - y), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def targets_left_out(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The gradient uses the predictions where the residuals belong. Where does y come in?"""
    return _descent(X, 0 * y, w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=51)
def gradient_normalised(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Every step has the same length, however steep the slope. Does the rule divide the gradient by
    its norm?"""
    return _follow(
        lambda w: _gradient(X, y, w) / np.linalg.norm(_gradient(X, y, w)),
        w0,
        learning_rate,
        n_steps,
    )


@mistake("gradient_descent", slide=51)
def rate_scales_weights(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The learning rate multiplies the weights as well as the gradient. Where are your brackets?"""
    w = w0
    for _ in range(n_steps):
        w = learning_rate * (w - _gradient(X, y, w))
    return w


@mistake("gradient_descent", slide=51)
def step_replaces_weights(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The weights are replaced by the step, and not moved by it. Have you written `=-` for `-=`, or
    left the old weights out?"""
    w = w0
    for _ in range(n_steps):
        w = -learning_rate * _gradient(X, y, w)
    return w


@mistake("gradient_descent", slide=53)
def column_minus_vector(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Matrix:
    """The weights have become a table with a column for each sample. What shape do you get when you
    subtract a vector from a column?"""
    return _follow(lambda w: _gradient(X, y, w), w0[:, None], learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def missing_transpose(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """X has N rows and d columns, and there are N residuals. Which way round must X be to multiply
    them?"""
    return _follow(lambda w: 2 / len(y) * X @ (X @ w - y), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=18)
def augmented_twice(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """X has one column more than there are weights. Does it not already have its column of ones?"""
    return _descent(np.c_[np.ones(len(y)), X], y, w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=51)
def returns_path(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Matrix:
    """It returns the weights at every step, from the start onwards. Which of them are asked for?"""
    return _path(X, y, w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=51)
def returns_every_step(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Matrix:
    """It returns the weights after every step. Which of them are asked for?"""
    return _path(X, y, w0, learning_rate, n_steps)[1:]


@mistake("gradient_descent", slide=51)
def returns_loss(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> float:
    """It returns the final MSE. Is it the loss that is asked for, or the weights that give it?"""
    return mse(X, y, _descent(X, y, w0, learning_rate, n_steps))


@mistake("gradient_descent", slide=51)
def returns_gradient(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """It returns the last gradient. Which variable holds the weights?"""
    return _gradient(X, y, _descent(X, y, w0, learning_rate, n_steps - 1))


@mistake("gradient_descent", slide=51)
def returns_losses(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """It returns the loss after each step. Is it the losses that are asked for, or the final
    weights?"""
    return reference.loss_curve(X, y, w0, learning_rate, n_steps)[1:]


@mistake("gradient_descent", slide=34)
def losses_too_and_missing_two(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> tuple[Vector, Vector]:
    """It returns a record of the losses as well as the weights, and its steps are half as long as
    they should be. What alone is asked for, and where is the gradient's 2?"""
    args = X, y, w0, learning_rate / 2, n_steps
    return _descent(*args), reference.loss_curve(*args)[1:]


@mistake("gradient_descent", slide=34)
def targets_added(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The targets are added to the predictions. What is a residual?"""
    return _descent(X, -y, w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=24)
def multiplied_by_n(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The factor in front of the gradient comes to N/2. Which way up should it be, and how does
    Python read `1 / 2 * N`?"""
    return _descent(X, y, w0, learning_rate * len(y) ** 2 / 4, n_steps)


@mistake("gradient_descent", slide=51)
def sign_of_gradient(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Every weight moves by exactly the learning rate. Should a step use only the sign of the
    slope, or its size too?"""
    return _follow(lambda w: np.sign(_gradient(X, y, w)), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def logistic_gradient(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """This is descent for logistic regression. Does a linear model pass Xw through a sigmoid?"""
    return _follow(
        lambda w: X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y), w0, learning_rate, n_steps
    )


@mistake("gradient_descent", slide=25)
def predictions_elementwise(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """An N x d table is being combined, entry by entry, with a vector of length N. Have you used
    `*` where a matrix product belongs?"""
    return _follow(lambda w: 2 / len(y) * X.T @ (X * w - y), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def gradient_is_a_table(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The gradient has become a table with a column for each sample. Is there a `*` where a matrix
    product belongs, or a vector subtracted from a column?"""
    return _follow(lambda w: 2 / len(y) * X.T * (X @ w - y), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def residuals_against_weights(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """A vector with an entry for each weight meets one with an entry for each sample. Does Xᵀ
    multiply the whole of Xw - y?"""
    return _follow(lambda w: 2 / len(y) * (X @ w - y), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=34)
def residuals_taken_from_weights(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The step has an entry for each sample, and there should be one for each weight. Which matrix
    turns N residuals into d slopes?"""
    w = w0.copy()
    for _ in range(n_steps):
        w -= learning_rate * 2 / len(y) * (X @ w - y)
    return w


@mistake("gradient_descent", slide=34)
def missing_transpose_in_dot(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """X has N rows and d columns, and there are N residuals. Which way round must X be to multiply
    them?"""
    return _follow(lambda w: 2 / len(y) * X.dot(X.dot(w) - y), w0, learning_rate, n_steps)


@mistake("gradient_descent", slide=18)
def augmented_twice_in_dot(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """X has one column more than there are weights. Does it not already have its column of ones?"""
    X = np.c_[np.ones(len(y)), X]
    return _follow(lambda w: 2 / len(y) * X.T.dot(X.dot(w) - y), w0, learning_rate, n_steps)


@mistake("numerical_gradient", slide=51)
def independent_of_h(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    """This is the exact gradient, whatever `h` is. On the MSE, the formula, a central difference
    and a tiny fixed nudge all give that. Which two losses does a forward difference with this `h`
    compare?"""
    return _gradient(X, y, w)


@mistake("numerical_gradient", slide=51)
def backward_difference(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    """This is the backward difference, between w and a point below it. Which way should the weight
    be nudged?"""
    return reference.numerical_gradient(X, y, w, -h)


@mistake("numerical_gradient", slide=51)
def not_divided_by_h(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    """These are the changes in the loss. What turns a rise into a slope?"""
    return h * reference.numerical_gradient(X, y, w, h)


@mistake("numerical_gradient", slide=24)
def numerical_gradient_halved(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    """The estimates are half what they should be. Is there a half in your MSE, or a 2h where the
    weight moved by only h?"""
    return reference.numerical_gradient(X, y, w, h) / 2


@mistake("numerical_gradient", slide=24)
def sum_of_squares(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    """The estimates are N times too large. Is your loss the sum of the squared errors, or their
    mean?"""
    return len(y) * reference.numerical_gradient(X, y, w, h)


@mistake("numerical_gradient", slide=51)
def nudges_pile_up(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    """The first entry is right, and the others still carry the earlier nudges. Does each weight's
    experiment start from a fresh copy of w?"""
    nudged = w + h * np.tri(len(w))
    return np.array([(mse(X, y, each) - mse(X, y, w)) / h for each in nudged])


@mistake("numerical_gradient", slide=51)
def all_weights_nudged(X: Matrix, y: Vector, w: Vector, h: float) -> float:
    """This is one number, from nudging all the weights at once. How many should move for each entry
    of the gradient?"""
    return (mse(X, y, w + h) - mse(X, y, w)) / h


@mistake("numerical_gradient", slide=51)
def all_weights_nudged_each_time(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    """Every entry is the same, because all the weights are nudged each time. How many should move
    for entry j?"""
    return np.full(len(w), (mse(X, y, w + h) - mse(X, y, w)) / h)


@mistake("numerical_gradient", slide=51)
def same_loss_twice(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    """Every estimate is zero, so the two losses are taken at the same weights. Is the nudged vector
    a real copy, or another name for w?"""
    return np.zeros(len(w))


@mistake("numerical_gradient", slide=51)
def only_one_loss_divided(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    """Only the second loss is divided by h. Where do the brackets go?"""
    return np.array([mse(X, y, w + h * e) - mse(X, y, w) / h for e in np.eye(len(w))])


@mistake("loss_curve", slide=51)
def start_left_out(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The curve begins after the first step. What should entry 0 be?"""
    return reference.loss_curve(X, y, w0, learning_rate, n_steps)[1:]


@mistake("loss_curve", slide=51)
def end_left_out(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The curve ends one entry early. Is the loss recorded after the last step?"""
    return reference.loss_curve(X, y, w0, learning_rate, n_steps)[:-1]


@mistake("loss_curve", slide=51)
def start_recorded_twice(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The loss at the start appears twice, and the last one is missing. Inside the loop, do you
    record the loss before the weights move, or after?"""
    losses = reference.loss_curve(X, y, w0, learning_rate, n_steps)
    return np.r_[losses[0], losses[:-1]]


@mistake("loss_curve", slide=51)
def a_step_ahead(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    """The curve has the right length, but begins after the first step. How many steps have been
    taken at entry 0?"""
    return reference.loss_curve(X, y, w0, learning_rate, n_steps + 1)[1:]


@mistake("loss_curve", slide=51)
def last_loss_only(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> float:
    """This is the final loss alone. Where are the earlier ones kept?"""
    return reference.loss_curve(X, y, w0, learning_rate, n_steps)[-1]


@mistake("loss_curve", slide=51)
def always_the_first_step(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """After entry 1 the loss never changes. Does each step set out from `w0`, or from where the
    last one ended?"""
    first, second = reference.loss_curve(X, y, w0, learning_rate, 1)
    return np.r_[first, np.full(n_steps, second)]


@mistake("loss_curve", slide=51)
def always_the_start(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """Every entry is the loss at `w0`. Do the weights move, and is the loss taken at the moved
    ones?"""
    return np.full(n_steps + 1, mse(X, y, w0))


@mistake("loss_curve", slide=24)
def loss_curve_halved(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The losses are half what they should be. Some courses divide by 2N. What does our MSE divide
    by?"""
    return reference.loss_curve(X, y, w0, learning_rate, n_steps) / 2


@mistake("loss_curve", slide=24)
def loss_curve_summed(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """The losses are N times too large. Are they sums of squared errors, or means?"""
    return reference.loss_curve(X, y, w0, learning_rate, n_steps) * len(y)


@mistake("loss_curve", slide=34)
def loss_curve_missing_two(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """These are the losses of a descent whose steps are half as long. Where is the gradient's 2?"""
    return reference.loss_curve(X, y, w0, learning_rate / 2, n_steps)


@mistake("loss_curve", slide=51)
def loss_curve_ascent(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    """These are the losses of a walk uphill. Is the gradient added or subtracted?"""
    return reference.loss_curve(X, y, w0, -learning_rate, n_steps)


def _draw(lines: list[tuple[Any, ...]], xlabel: str = "step", ylabel: str = "MSE") -> None:
    for line in lines:
        plt.plot(*line)
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)


@mistake("plot_loss_curves", slide=51)
def columns_drawn(curves: Matrix, rates: Vector) -> None:
    """There is a line for each column of `curves`, which is what a plot of a whole matrix gives. Is
    a loss curve a column, or a row?"""
    _draw([(curves,)])


@mistake("plot_loss_curves", slide=51)
def steps_from_one(curves: Matrix, rates: Vector) -> None:
    """The curves start at step 1. How many steps have been taken at the first entry?"""
    _draw([(np.arange(len(curve)) + 1, curve) for curve in curves])


@mistake("plot_loss_curves", slide=51)
def first_curve_only(curves: Matrix, rates: Vector) -> None:
    """Only the first curve is drawn. Does the loop reach every row?"""
    _draw([(curves[0],)])


@mistake("plot_loss_curves", slide=51)
def last_curve_only(curves: Matrix, rates: Vector) -> None:
    """Only the last curve is drawn. Is the drawing inside the loop?"""
    _draw([(curves[-1],)])


@mistake("plot_loss_curves", slide=51)
def logarithms_drawn(curves: Matrix, rates: Vector) -> None:
    """The logarithms of the losses are drawn, so the axis no longer reads in MSE. Can you leave the
    values alone and change the axis's scale?"""
    _draw([(np.log(curve),) for curve in curves])


@mistake("plot_loss_curves", slide=51)
def axes_unlabelled(curves: Matrix, rates: Vector) -> None:
    """The curves are right, but neither axis has a label. What does each one measure?"""
    _draw([(curve,) for curve in curves], xlabel="", ylabel="")


_EIGENVALUES = np.linalg.eigvalsh(X_children.T @ X_children)


@mistake("children_rate_limit", slide=53)
def half_the_limit() -> float:
    """This is half the limit. Did you use the Hessian, with its factor 2/N, and is there a 2 above
    its eigenvalue?"""
    return 2 / _EIGENVALUES[-1]


@mistake("children_rate_limit", slide=53)
def twice_the_limit() -> float:
    """This is twice the limit. Does your Hessian have its 2?"""
    return 8 / _EIGENVALUES[-1]


@mistake("children_rate_limit", slide=53)
def quarter_of_the_limit() -> float:
    """This is a quarter of the limit. Is your Hessian divided by N?"""
    return 1 / _EIGENVALUES[-1]


@mistake("children_rate_limit", slide=53)
def three_samples() -> float:
    """This uses N = 3. Does N count the columns, or the children?"""
    return 3 / _EIGENVALUES[-1]


@mistake("standardise", slide=42)
def own_statistics(X_train: Matrix, X: Matrix) -> Matrix:
    """X is standardised with its own mean and spread. Whose statistics were the weights fitted
    with?"""
    return reference.standardise(X, X)


@mistake("standardise", slide=42)
def own_spread(X_train: Matrix, X: Matrix) -> Matrix:
    """The mean is that of the training data, but the spread is X's own. Where should both come
    from?"""
    return (X - X_train.mean(axis=0)) / X.std(axis=0)


@mistake("standardise", slide=42)
def pooled_statistics(X_train: Matrix, X: Matrix) -> Matrix:
    """The statistics come from both sets together, so new data leaks into training. Which rows
    alone should set them?"""
    return reference.standardise(np.vstack([X_train, X]), X)


@mistake("standardise", slide=42)
def training_rows_returned(X_train: Matrix, X: Matrix) -> Matrix:
    """This is the training data, standardised. Which argument holds the rows to transform?"""
    return reference.standardise(X_train, X_train)


@mistake("standardise", slide=53)
def sample_deviation(X_train: Matrix, X: Matrix) -> Matrix:
    """Your standard deviation divides by N - 1, as pandas does by default. What does ours divide
    by?"""
    return (X - X_train.mean(axis=0)) / X_train.std(axis=0, ddof=1)


@mistake("standardise", slide=53)
def whole_matrix_statistics(X_train: Matrix, X: Matrix) -> Matrix:
    """One mean and one spread are used for the whole matrix. How do you get one of each for every
    column?"""
    return (X - X_train.mean()) / X_train.std()


@mistake("standardise", slide=53)
def divided_by_variance(X_train: Matrix, X: Matrix) -> Matrix:
    """The columns are divided by their variances. How is a standard deviation related to a
    variance?"""
    return (X - X_train.mean(axis=0)) / X_train.var(axis=0)


@mistake("standardise", slide=53)
def only_mean_divided(X_train: Matrix, X: Matrix) -> Matrix:
    """Only the mean is divided by the standard deviation. Where do the brackets go?"""
    return X - X_train.mean(axis=0) / X_train.std(axis=0)


@mistake("standardise", slide=18)
def ones_added(X_train: Matrix, X: Matrix) -> Matrix:
    """The result has gained a column of ones. Which shape is asked for?"""
    return np.c_[np.ones(len(X)), reference.standardise(X_train, X)]


@mistake("condition_numbers", slide=53)
def condition_of_x() -> dict[str, float]:
    """This is the condition number of X itself. Which matrix is asked about?"""
    scale = {"raw_in_millions": 1e3, "standardised": 1}
    return {key: value**0.5 / scale[key] for key, value in reference.condition_numbers.items()}


@mistake("condition_numbers", slide=53)
def not_in_millions() -> dict[str, float]:
    """This is the number itself. How many millions is it?"""
    return {"raw_in_millions": reference.gram_condition(children_features)}


@mistake("condition_numbers", slide=53)
def only_centred() -> dict[str, float]:
    """This is the value for features that are centred but not scaled. What else does standardising
    do?"""
    return {"standardised": reference.gram_condition(children_features - children_features.mean(0))}


@mistake("resting_points", slide=43)
def global_minimum() -> dict[str, float]:
    """This is the deeper valley. Could small steps downhill from this start get over the hill?"""
    return dict.fromkeys("CD", reference.resting_points["A"])


@mistake("resting_points", slide=43)
def wrong_side_of_the_hill() -> dict[str, float]:
    """This is the right-hand valley. Is the top of the hill exactly at 0: what is the sign of
    f'(0)?"""
    return {"B": reference.resting_points["D"]}


@mistake("resting_points", slide=43)
def height_for_position() -> dict[str, float]:
    """This is the height f(w) where the descent ends. At which w is that?"""
    return {key: w**4 - 4 * w**2 + w for key, w in reference.resting_points.items()}


@mistake("resting_points", slide=43)
def linear_term_dropped() -> dict[str, float]:
    """This is where descent ends on w⁴ - 4w². What is the derivative of the last term, w?"""
    return {"A": -(2**0.5), "B": 0.0, "C": 2**0.5, "D": 2**0.5}
