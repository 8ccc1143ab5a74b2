"""Known wrong answers, and hints."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from autograder.checks import Matrix, Vector, mistakes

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
        "The matrix to measure is $X^T X$, which is 3 x 3 in both cases.",
        "Standardise before you add the ones, whose standard deviation is zero. `np.c_` joins "
        "columns.",
    ],
    "resting_points": [
        "`gradient_descent` knows only the MSE, so this needs a new loop. What is f'(w)?",
        "Check against the picture: each run should end at the bottom of a valley. Which way does "
        "the ground slope at B?",
    ],
}


@mistakes("two_steps_by_hand", slide=51)
class TwoStepsByHand:
    walked_uphill = [0.6, 0.12]
    """These steps lead away from the minimum. What happens when you subtract a negative slope?"""
    slope_reused = [1.4, 1.8]
    """Your two steps are the same length. Is the slope at the new point still the same?"""
    value_for_slope = [1.3, 1.711]
    """These steps follow the value of f. Does the rule use f, or its derivative?"""
    step_lengths = [0.4, 0.32]
    """These are the lengths of the steps. Where does each one leave you?"""
    start_included = [1, 1.4, 1.72]
    """The list begins with the start. Which two positions are asked for?"""


def _gradient(X: Matrix, y: Vector, w: Vector) -> Vector:
    return 2 / len(y) * X.T @ (X @ w - y)


def _follow(direction: Callable[[Vector], Any], w: Vector, rate: float, steps: int) -> Vector:
    for _ in range(steps):
        w = w - rate * direction(w)
    return w


def _path(X: Matrix, y: Vector, w0: Vector, rate: float, steps: int) -> Matrix:
    path = [w0]
    for _ in range(steps):
        path.append(path[-1] - rate * _gradient(X, y, path[-1]))
    return np.array(path)


def _by_sample(X: Matrix, y: Vector, w: Vector, rate: float, steps: int) -> Vector:
    for _ in range(steps):
        for row, target in zip(X, y):
            w = w - rate * (row @ w - target) * row
    return w


def _until(
    X: Matrix, y: Vector, w: Vector, rate: float, steps: int, gain: float, lag: int
) -> Vector:
    """Descent that ends `lag` steps after the last one to lower the loss by more than `gain`."""
    path = _path(X, y, w, rate, steps)
    stalls = np.flatnonzero(-np.diff([mse(X, y, each) for each in path]) < gain)
    return path[min(stalls[0] + lag, steps)] if len(stalls) else path[-1]


_descent = reference.gradient_descent


@mistakes("gradient_descent", slide=51)
class GradientDescent:
    one_step_short = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate, steps - 1)
    """These are the weights after one step too few. How many updates have been made to the weights
    that you return?"""
    one_step_too_many = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate, steps + 1)
    """These are the weights after one step too many. How many updates does your function make when
    `n_steps` is 1?"""
    single_step = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate, 1)
    """These are the weights after a single step, whatever `n_steps` is. Does your loop run to its
    end before the `return`, with each update inside it and building on the last?"""
    always_100_steps = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate, 100)
    """It takes 100 steps whatever it is asked for. Which parameter should set the number?"""
    always_1000_steps = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate, 1000)
    """It takes 1,000 steps whatever it is asked for. Which parameter should set the number?"""
    one_step_per_sample = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate, len(y))
    """It takes as many steps as there are samples. Which parameter should set the number?"""
    stale_gradient = lambda X, y, w0, rate, steps: w0 - steps * rate * _gradient(X, y, w0)
    """Every step uses the gradient at the start, `w0`. Are the residuals and the gradient worked
    out again, from the current weights, inside the loop?"""
    refuses_uphill_steps = lambda *given: _until(*given, gain=-1e-13, lag=0)
    """It will not keep a step that raises the loss, which hides a rate that is too large. Should
    anything but `n_steps` decide which steps count?"""
    stops_when_loss_rises = lambda *given: _until(*given, gain=-1e-13, lag=1)
    """It stops once a step has raised the loss. Should anything but `n_steps` end the loop?"""
    stops_after_loss_rises = lambda *given: _until(*given, gain=-1e-13, lag=2)
    """It stops soon after the loss starts to rise. Should anything but `n_steps` end the loop?"""
    stops_before_small_gain = lambda *given: _until(*given, gain=1e-06, lag=0)
    """It stops at the first step that would not lower the loss by much. Should anything but
    `n_steps` end the loop?"""
    stops_when_gain_is_small = lambda *given: _until(*given, gain=1e-06, lag=1)
    """It stops as soon as a step has failed to lower the loss by much. Should anything but
    `n_steps` end the loop?"""
    stops_after_small_gain = lambda *given: _until(*given, gain=1e-06, lag=2)
    """It stops soon after the loss levels off. Should anything but `n_steps` end the loop?"""
    missing_two = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate / 2, steps)
    """Every step is half as long as it should be. Some courses put a half in the loss, which
    cancels a 2 in the gradient. Does our MSE have that half? (slide 34)"""
    not_divided_by_n = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate * len(y), steps)
    """Every step is N times too long: it follows the gradient of the sum of the squared errors.
    What makes that sum a mean? (slide 24)"""
    missing_two_over_n = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate * len(y) / 2, steps)
    """The steps follow Xᵀ(Xw - y) with nothing in front. Which factor does the gradient of the MSE
    have? (slide 34)"""
    divided_by_2n = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate / 4, steps)
    """Every step is a quarter of its proper length, as with 1/(2N) in the gradient. Does the 2
    belong above the line or below it? (slide 34)"""
    two_applied_twice = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate * 2, steps)
    """Every step is twice as long as is due. How many times does the factor 2 get in? (slide 34)"""
    divided_by_n_twice = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate / len(y), steps)
    """Every step is N times too short. Do you divide by N what is already a mean? (slide 24)"""
    divided_by_size = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate / len(w0), steps)
    """The gradient is divided by the number of entries in X. What does N count? (slide 24)"""
    four_samples = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate * len(y) / 4, steps)
    """The gradient is divided by 4 whatever the data. Where can you find N? (slide 24)"""
    ascent = lambda X, y, w0, rate, steps: _descent(X, y, w0, -rate, steps)
    """Every step goes uphill. The gradient points towards higher loss: do you subtract it, and is
    your residual Xw - y or y - Xw?"""
    rate_unused = lambda X, y, w0, rate, steps: _descent(X, y, w0, 1.0, steps)
    """Each step subtracts the whole gradient. Where should `learning_rate` come in?"""
    rate_always_a_hundredth = lambda X, y, w0, rate, steps: _descent(X, y, w0, 0.01, steps)
    """It uses a rate of 0.01 whatever it is given. Which parameter should set the rate?"""
    rate_always_a_tenth = lambda X, y, w0, rate, steps: _descent(X, y, w0, 0.1, steps)
    """It uses a rate of 0.1 whatever it is given. Which parameter should set the rate?"""
    rate_applied_twice = lambda X, y, w0, rate, steps: _descent(X, y, w0, rate**2, steps)
    """The steps are scaled by the learning rate squared. How many times do you multiply by it?"""
    starts_from_zero = lambda X, y, w0, rate, steps: _descent(X, y, np.zeros(len(w0)), rate, steps)
    """The descent starts from zeros, whatever `w0` is. Where should the first step set out from?"""
    starts_from_ones = lambda X, y, w0, rate, steps: _descent(X, y, np.ones(len(w0)), rate, steps)
    """The descent starts from ones, whatever `w0` is. Where should the first step set out from?"""
    start_truncated = lambda X, y, w0, rate, steps: _descent(X, y, np.trunc(w0), rate, steps)
    """The start has lost its fractional part. Is `w0` copied into an array of integers?"""
    never_moves = lambda X, y, w0, rate, steps: w0
    """It returns the start. Is each update stored in the variable that you return, and could the
    step be zero, as it is with `2 // N`?"""
    closed_form = lambda X, y, w0, rate, steps: np.linalg.lstsq(X, y, rcond=None)[0]
    """These are the best weights, whatever the start, the rate and the number of steps. Where does
    descent get to in just `n_steps` steps from `w0`? (slide 43)"""
    update_per_sample = lambda X, y, w0, rate, steps: _by_sample(X, y, w0, 2 * rate, steps)
    """The weights move after every sample, which is stochastic descent. In a full batch, how many
    samples go into one update? (slide 53)"""
    two_weights_only = lambda X, y, w0, rate, steps: _descent(X[:, :2], y, w0[:2], rate, steps)
    """It always returns a bias and one slope. How can it handle any number? (slide 53)"""
    targets_left_out = lambda X, y, w0, rate, steps: _descent(X, 0 * y, w0, rate, steps)
    """The gradient uses predictions where residuals belong. Where does y come in? (slide 34)"""
    returns_path = lambda X, y, w0, rate, steps: _path(X, y, w0, rate, steps)
    """It returns the weights at every step, from the start onwards. Which of them are asked for?"""
    returns_every_step = lambda X, y, w0, rate, steps: _path(X, y, w0, rate, steps)[1:]
    """It returns the weights after every step. Which of them are asked for?"""
    returns_loss = lambda X, y, w0, rate, steps: mse(X, y, _descent(X, y, w0, rate, steps))
    """It returns the final MSE. Is it the loss that is asked for, or the weights that give it?"""
    returns_losses = lambda X, y, w0, rate, steps: reference.loss_curve(X, y, w0, rate, steps)[1:]
    """It returns the loss after each step. Are the losses asked for, or the final weights?"""
    targets_added = lambda X, y, w0, rate, steps: _descent(X, -y, w0, rate, steps)
    """The targets are added to the predictions. What is a residual? (slide 34)"""

    def steps_from_start(X, y, w0, rate, steps):
        """The gradient is kept up to date, but every step sets out from `w0` again. Which weights
        should a step be subtracted from?"""
        w = w0
        for _ in range(steps):
            w = w0 - rate * _gradient(X, y, w)
        return w

    def gradient_accumulates(X, y, w0, rate, steps):
        """Each step uses the sum of all the gradients so far. Where is it set back to zero?"""
        w, total = w0, np.zeros(len(w0))
        for _ in range(steps):
            total = total + _gradient(X, y, w)
            w = w - rate * total
        return w

    def gradient_not_reset(X, y, w0, rate, steps):
        """The first step is right, but part of each gradient is carried into the next. Where is the
        running total set back to zero?"""
        w, total = w0, np.zeros(len(w0))
        for _ in range(steps):
            total = (total + 2 * X.T @ (X @ w - y)) / len(y)
            w = w - rate * total
        return w

    def sum_not_reset(X, y, w0, rate, steps):
        """The first step is right, but part of each gradient is carried into the next. Where is the
        sum over the samples set back to zero?"""
        w, total = w0, np.zeros(len(w0))
        for _ in range(steps):
            total = (total + X.T @ (X @ w - y)) * 2 / len(y)
            w = w - rate * total
        return w

    def stops_early(X, y, w0, rate, steps):
        """It gives up once the gradient, the step or the change in the loss is small. Small steps
        still add up: how many does the exercise ask for?"""
        w = w0
        for _ in range(steps):
            if np.linalg.norm(_gradient(X, y, w)) < 1e-3:
                break
            w = _descent(X, y, w, rate, 1)
        return w

    def divided_by_weights(X, y, w0, rate, steps):
        """The gradient is divided by the number of weights. Does N count the rows of X, or its
        columns? (slide 24)"""
        return _descent(X, y, w0, rate * len(y) / len(w0), steps)

    def divided_by_n_minus_one(X, y, w0, rate, steps):
        """You divide by N - 1, as in a sample variance. What does the MSE divide by? (slide 24)"""
        return _descent(X, y, w0, rate * len(y) / (len(y) - 1), steps)

    def divided_by_steps(X, y, w0, rate, steps):
        """The gradient is divided by the number of steps. What does N count? (slide 24)"""
        return _descent(X, y, w0, rate * len(y) / steps, steps)

    def rate_decays(X, y, w0, rate, steps):
        """The first step is right, and then the rate shrinks. Is it meant to change?"""
        w = w0
        for step in range(steps):
            w = _descent(X, y, w, rate / (step + 1), 1)
        return w

    def overwrites_w0(X, y, w0, rate, steps):
        """The result is right, but the caller's `w0` has been changed. Neither a second name for an
        array nor a slice of it is a copy. How can you make one?"""
        w0[:] = _descent(X, y, w0, rate, steps)
        return w0

    def update_per_sample_over_n(X, y, w0, rate, steps):
        """The weights move after every sample, so later samples see weights that have already
        changed. Should the update be inside the loop over the samples? (slide 53)"""
        return _by_sample(X, y, w0, 2 * rate / len(y), steps)

    def samples_in_turn(X, y, w0, rate, steps):
        """Each step uses just one sample. How many does a full-batch step use? (slide 53)"""
        w = w0
        for step in range(steps):
            row = [step % len(y)]
            w = _descent(X[row], y[row], w, rate, 1)
        return w

    def last_sample_only(X, y, w0, rate, steps):
        """Only the last sample reaches the gradient. Is each sample's share added to a total,
        inside the loop over the samples? (slide 53)"""
        return _descent(X[-1:], y[-1:], w0, rate / len(y), steps)

    def weights_in_turn(X, y, w0, rate, steps):
        """The weights move one after another, so later ones see a vector that has already changed.
        Is the whole gradient worked out before any weight moves? (slide 53)"""
        w = w0.copy()
        for _ in range(steps):
            for j in range(len(w)):
                w[j] -= rate * _gradient(X, y, w)[j]
        return w

    def bias_never_moves(X, y, w0, rate, steps):
        """The first weight stays where it started. Is the bias not a weight too? (slide 53)"""
        return _follow(lambda w: np.r_[0, _gradient(X, y, w)[1:]], w0, rate, steps)

    def mean_residual_for_gradient(X, y, w0, rate, steps):
        """Every weight moves by the same amount, set by the mean residual. Which matrix gives each
        weight its own slope? (slide 34)"""
        return _follow(lambda w: 2 * np.mean(X @ w - y), w0, rate, steps)

    def gradient_summed(X, y, w0, rate, steps):
        """Every weight moves by the same amount, the sum of the gradient's entries. Should your sum
        run over everything, or along one axis? (slide 34)"""
        return _follow(lambda w: _gradient(X, y, w).sum(), w0, rate, steps)

    def gradient_averaged(X, y, w0, rate, steps):
        """Every weight moves by the same amount, the mean of the gradient's entries. Should your
        mean run over everything, or along one axis? (slide 34)"""
        return _follow(lambda w: _gradient(X, y, w).mean(), w0, rate, steps)

    def loss_for_gradient(X, y, w0, rate, steps):
        """Each step subtracts the loss itself. What tells each weight which way to move?"""
        return _follow(lambda w: mse(X, y, w), w0, rate, steps)

    def residuals_squared(X, y, w0, rate, steps):
        """The residuals in the gradient are squared, so their signs are lost. What does
        differentiating do to the square? (slide 34)"""
        return _follow(lambda w: 2 / len(y) * X.T @ (X @ w - y) ** 2, w0, rate, steps)

    def residuals_absolute(X, y, w0, rate, steps):
        """The residuals in the gradient have lost their signs. Without them, how can a step tell
        too high from too low? (slide 34)"""
        return _follow(lambda w: 2 / len(y) * X.T @ np.abs(X @ w - y), w0, rate, steps)

    def gradient_normalised(X, y, w0, rate, steps):
        """Every step has the same length, whatever the slope. Does the rule divide by a norm?"""
        return _follow(
            lambda w: _gradient(X, y, w) / np.linalg.norm(_gradient(X, y, w)),
            w0,
            rate,
            steps,
        )

    def rate_scales_weights(X, y, w0, rate, steps):
        """The learning rate multiplies the weights as well as the gradient. Are brackets due?"""
        w = w0
        for _ in range(steps):
            w = rate * (w - _gradient(X, y, w))
        return w

    def step_replaces_weights(X, y, w0, rate, steps):
        """The weights are replaced by the step, and not moved by it. Have you written `=-` for
        `-=`, or left the old weights out?"""
        w = w0
        for _ in range(steps):
            w = -rate * _gradient(X, y, w)
        return w

    def column_minus_vector(X, y, w0, rate, steps):
        """The weights have become a table with a column for each sample. What shape do you get when
        you subtract a vector from a column? (slide 53)"""
        return _follow(lambda w: _gradient(X, y, w), w0[:, None], rate, steps)

    def missing_transpose(X, y, w0, rate, steps):
        """X has N rows and d columns, and there are N residuals. Which way round must X be to
        multiply them? (slide 34)"""
        return _follow(lambda w: 2 / len(y) * X @ (X @ w - y), w0, rate, steps)

    def augmented_twice(X, y, w0, rate, steps):
        """X has one column more than there are weights. Has it not got its ones? (slide 18)"""
        return _descent(np.c_[np.ones(len(y)), X], y, w0, rate, steps)

    def returns_gradient(X, y, w0, rate, steps):
        """It returns the last gradient. Which variable holds the weights?"""
        return _gradient(X, y, _descent(X, y, w0, rate, steps - 1))

    def multiplied_by_n(X, y, w0, rate, steps):
        """The factor in front of the gradient comes to N/2. Which way up should it be, and how does
        Python read `1 / 2 * N`? (slide 24)"""
        return _descent(X, y, w0, rate * len(y) ** 2 / 4, steps)

    def sign_of_gradient(X, y, w0, rate, steps):
        """Every weight moves by exactly the learning rate. Should a step use only the sign of the
        slope, or its size too?"""
        return _follow(lambda w: np.sign(_gradient(X, y, w)), w0, rate, steps)

    def logistic_gradient(X, y, w0, rate, steps):
        """This is logistic regression. Does a linear model pass Xw through a sigmoid? (slide 34)"""
        return _follow(lambda w: X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y), w0, rate, steps)

    def predictions_elementwise(X, y, w0, rate, steps):
        """An N x d table is being combined, entry by entry, with a vector of length N. Have you
        used `*` where a matrix product belongs? (slide 25)"""
        return _follow(lambda w: 2 / len(y) * X.T @ (X * w - y), w0, rate, steps)

    def gradient_is_a_table(X, y, w0, rate, steps):
        """The gradient has become a table with a column for each sample. Is there a `*` where a
        matrix product belongs, or a vector subtracted from a column? (slide 34)"""
        return _follow(lambda w: 2 / len(y) * X.T * (X @ w - y), w0, rate, steps)

    def residuals_against_weights(X, y, w0, rate, steps):
        """A vector with an entry for each weight meets one with an entry for each sample. Does Xᵀ
        multiply the whole of Xw - y? (slide 34)"""
        return _follow(lambda w: 2 / len(y) * (X @ w - y), w0, rate, steps)

    def residuals_taken_from_weights(X, y, w0, rate, steps):
        """The step has an entry for each sample, and there should be one for each weight. Which
        matrix turns N residuals into d slopes? (slide 34)"""
        w = w0.copy()
        for _ in range(steps):
            w -= rate * 2 / len(y) * (X @ w - y)
        return w


@mistakes("numerical_gradient", slide=51)
class NumericalGradient:
    independent_of_h = lambda X, y, w, h: _gradient(X, y, w)
    """This is the exact gradient, whatever `h` is. On the MSE, the formula, a central difference
    and a tiny fixed nudge all give that. Which two losses does a forward difference with this `h`
    compare?"""
    backward_difference = lambda X, y, w, h: reference.numerical_gradient(X, y, w, -h)
    """This is the backward difference, from below w. Which way should the weight be nudged?"""
    not_divided_by_h = lambda X, y, w, h: h * reference.numerical_gradient(X, y, w, h)
    """These are the changes in the loss. What turns a rise into a slope?"""
    sum_of_squares = lambda X, y, w, h: len(y) * reference.numerical_gradient(X, y, w, h)
    """The estimates are N times too large. Is your loss a sum, or a mean? (slide 24)"""
    all_weights_nudged = lambda X, y, w, h: (mse(X, y, w + h) - mse(X, y, w)) / h
    """This is one number, from nudging all the weights at once. How many should move for each entry
    of the gradient?"""
    same_loss_twice = lambda X, y, w, h: np.zeros(len(w))
    """Every estimate is zero, so the two losses are taken at the same weights. Is the nudged vector
    a real copy, or another name for w?"""

    def nudges_pile_up(X, y, w, h):
        """The first entry is right, and the others still carry the earlier nudges. Does each
        weight's experiment start from a fresh copy of w?"""
        nudged = w + h * np.tri(len(w))
        return np.array([(mse(X, y, each) - mse(X, y, w)) / h for each in nudged])

    def all_weights_nudged_each_time(X, y, w, h):
        """Every entry is the same, because all the weights are nudged each time. How many should
        move for entry j?"""
        return np.full(len(w), (mse(X, y, w + h) - mse(X, y, w)) / h)

    def only_one_loss_divided(X, y, w, h):
        """Only the second loss is divided by h. Where do the brackets go?"""
        return np.array([mse(X, y, w + h * e) - mse(X, y, w) / h for e in np.eye(len(w))])


@mistakes("loss_curve", slide=51)
class LossCurve:
    start_left_out = lambda X, y, w0, rate, steps: reference.loss_curve(X, y, w0, rate, steps)[1:]
    """The curve begins after the first step. What should entry 0 be?"""
    end_left_out = lambda X, y, w0, rate, steps: reference.loss_curve(X, y, w0, rate, steps)[:-1]
    """The curve ends one entry early. Is the loss recorded after the last step?"""
    a_step_ahead = lambda X, y, w0, rate, steps: reference.loss_curve(X, y, w0, rate, steps + 1)[1:]
    """The curve begins after the first step. How many steps have been taken at entry 0?"""
    last_loss_only = lambda X, y, w0, rate, steps: reference.loss_curve(X, y, w0, rate, steps)[-1]
    """This is the final loss alone. Where are the earlier ones kept?"""
    always_the_start = lambda X, y, w0, rate, steps: np.full(steps + 1, mse(X, y, w0))
    """Every entry is the loss at `w0`. Do the weights move, and is the loss taken there?"""
    summed = lambda X, y, w0, rate, steps: reference.loss_curve(X, y, w0, rate, steps) * len(y)
    """The losses are N times too large. Are they sums of squared errors, or means? (slide 24)"""
    missing_two = lambda X, y, w0, rate, steps: reference.loss_curve(X, y, w0, rate / 2, steps)
    """These losses come from steps that are half as long. Where is the gradient's 2? (slide 34)"""
    ascent = lambda X, y, w0, rate, steps: reference.loss_curve(X, y, w0, -rate, steps)
    """These are the losses of a walk uphill. Is the gradient added or subtracted?"""

    def start_recorded_twice(X, y, w0, rate, steps):
        """The loss at the start appears twice, and the last one is missing. Inside the loop, do you
        record the loss before the weights move, or after?"""
        losses = reference.loss_curve(X, y, w0, rate, steps)
        return np.r_[losses[0], losses[:-1]]

    def always_the_first_step(X, y, w0, rate, steps):
        """After entry 1 the loss never changes. Does each step set out from `w0`, or from where the
        last one ended?"""
        first, second = reference.loss_curve(X, y, w0, rate, 1)
        return np.r_[first, np.full(steps, second)]


def _draw(lines: list[tuple[Any, ...]], xlabel: str = "step", ylabel: str = "MSE") -> None:
    for line in lines:
        plt.plot(*line)
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)


@mistakes("plot_loss_curves", slide=51)
class PlotLossCurves:
    def columns_drawn(curves, rates):
        """There is a line for each column of `curves`, which is what a plot of a whole matrix
        gives. Is a loss curve a column, or a row?"""
        _draw([(curves,)])

    def steps_from_one(curves, rates):
        """The curves start at step 1. How many steps have been taken at the first entry?"""
        _draw([(np.arange(len(curve)) + 1, curve) for curve in curves])

    def first_curve_only(curves, rates):
        """Only the first curve is drawn. Does the loop reach every row?"""
        _draw([(curves[0],)])

    def last_curve_only(curves, rates):
        """Only the last curve is drawn. Is the drawing inside the loop?"""
        _draw([(curves[-1],)])

    def logarithms_drawn(curves, rates):
        """The logarithms of the losses are drawn, so the axis no longer reads in MSE. Can you leave
        the values alone and change the axis's scale?"""
        _draw([(np.log(curve),) for curve in curves])

    def axes_unlabelled(curves, rates):
        """The curves are right, but neither axis has a label. What does each one measure?"""
        _draw([(curve,) for curve in curves], xlabel="", ylabel="")


_EIGENVALUES = np.linalg.eigvalsh(X_children.T @ X_children)


@mistakes("children_rate_limit", slide=53)
class ChildrenRateLimit:
    half_the_limit = lambda: 2 / _EIGENVALUES[-1]
    """This is half the limit. Did you use the Hessian, with its factor 2/N, and is there a 2 above
    its eigenvalue?"""
    twice_the_limit = lambda: 8 / _EIGENVALUES[-1]
    """This is twice the limit. Does your Hessian have its 2?"""
    quarter_of_the_limit = lambda: 1 / _EIGENVALUES[-1]
    """This is a quarter of the limit. Is your Hessian divided by N?"""
    three_samples = lambda: 3 / _EIGENVALUES[-1]
    """This uses N = 3. Does N count the columns, or the children?"""


@mistakes("standardise", slide=42)
class Standardise:
    own_statistics = lambda X_train, X: reference.standardise(X, X)
    """X is standardised with its own mean and spread. Whose statistics did the fit use?"""
    own_spread = lambda X_train, X: (X - X_train.mean(axis=0)) / X.std(axis=0)
    """The mean is the training data's, but the spread is X's own. Where should both come from?"""
    pooled_statistics = lambda X_train, X: reference.standardise(np.vstack([X_train, X]), X)
    """The statistics come from both sets together, so new data leaks into training. Which rows
    alone should set them?"""
    training_rows_returned = lambda X_train, X: reference.standardise(X_train, X_train)
    """This is the training data, standardised. Which argument holds the rows to transform?"""
    sample_deviation = lambda X_train, X: (X - X_train.mean(axis=0)) / X_train.std(axis=0, ddof=1)
    """Your deviation divides by N - 1, as pandas's does. What does ours divide by? (slide 53)"""
    whole_matrix_statistics = lambda X_train, X: (X - X_train.mean()) / X_train.std()
    """One mean and one spread are used for the whole matrix. How do you get one of each for every
    column? (slide 53)"""
    divided_by_variance = lambda X_train, X: (X - X_train.mean(axis=0)) / X_train.var(axis=0)
    """The columns are divided by their variances. What is a standard deviation? (slide 53)"""
    only_mean_divided = lambda X_train, X: X - X_train.mean(axis=0) / X_train.std(axis=0)
    """Only the mean is divided by the standard deviation. Where do the brackets go? (slide 53)"""
    ones_added = lambda X_train, X: np.c_[np.ones(len(X)), reference.standardise(X_train, X)]
    """The result has gained a column of ones. Which shape is asked for? (slide 18)"""


@mistakes("condition_numbers", slide=53)
class ConditionNumbers:
    not_in_millions = lambda: {"raw_in_millions": reference.gram_condition(children_features)}
    """This is the number itself. How many millions is it?"""

    def condition_of_x():
        """This is the condition number of X itself. Which matrix is asked about?"""
        scale = {"raw_in_millions": 1e3, "standardised": 1}
        return {key: value**0.5 / scale[key] for key, value in reference.condition_numbers.items()}

    def only_centred():
        """These features are centred but not scaled. What else does standardising do?"""
        return {
            "standardised": reference.gram_condition(children_features - children_features.mean(0))
        }


@mistakes("resting_points", slide=43)
class RestingPoints:
    global_minimum = lambda: dict.fromkeys("CD", reference.resting_points["A"])
    """This is the deeper valley. Could small steps downhill from this start get over the hill?"""
    wrong_side_of_the_hill = lambda: {"B": reference.resting_points["D"]}
    """This is the right-hand valley. Is the top of the hill at 0: what is the sign of f'(0)?"""
    linear_term_dropped = {"A": -(2**0.5), "B": 0.0, "C": 2**0.5, "D": 2**0.5}
    """This is where descent ends on w⁴ - 4w². What is the derivative of the last term, w?"""

    def height_for_position():
        """This is the height f(w) where the descent ends. At which w is that?"""
        return {key: w**4 - 4 * w**2 + w for key, w in reference.resting_points.items()}
