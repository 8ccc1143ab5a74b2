"""Known wrong answers, and hints."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from autograder.checks import Matrix, Vector, mistake

from . import reference

HINTS = {
    "hold_out": [
        "Split the list of positions first, and look up the samples afterwards.",
        "Cut `order` in two at `n_held`. Each piece picks from `x` and from `y` alike.",
        "A slice's end is left out, so `[:k]` and `[k:]` never overlap. Indexing an array with an "
        "array of positions picks all those entries.",
    ],
    "polynomial_features": [
        "There is a row for each sample and a column for each power. Which power gives the ones?",
        "The entry in row i and column k is xᵢ to the power k, for k from 0 up to and including "
        "the degree.",
        "`**` raises every entry of an array to a power, and `np.column_stack` sets a list of "
        "vectors side by side. Remember where `range` stops.",
    ],
    "fit_polynomial": [
        "Once you have the design matrix, this is ordinary linear regression.",
        "Solve XᵀXw = Xᵀy, where X is the matrix of powers. It has its ones already.",
        "`np.linalg.solve` takes a square matrix and a vector. `np.linalg.lstsq` takes X and y, "
        "and returns four things, of which the weights are the first.",
    ],
    "errors_by_degree": [
        "For each degree there is one fit, and two measurements of it.",
        "The predictions for a set are its own matrix of powers times the fitted weights. Its MSE "
        "is the mean of the squared differences from its own targets.",
        "Start two empty lists before the loop and `.append` to each. `@` and `np.mean` do the "
        "rest.",
    ],
    "plot_errors": [
        "Draw two lines, which share their horizontal positions.",
        "Give each line the degrees as its x values, and a `label=` for the legend.",
        "Look up pyplot's `plot`, `yscale`, `xlabel`, `ylabel` and `legend`.",
    ],
    "chosen_degree": [
        "The table in section 2 says which set is for choosing. Print its errors if the plot is "
        "too close to call.",
        "`np.argmin` gives a position, counted from 0. Which degree is at that position?",
    ],
    "final_test_mse": [
        "`errors_by_degree` will take any held-out set, and a vector of just one degree.",
        "It returns two vectors. You want a single number from one of them.",
    ],
    "fit_verdicts": [
        "Ask two questions of each model. Is its training error far above 2? Is its validation "
        "error far above its training error?",
    ],
    "bias_and_variance": [
        "For bias, compare the training error with 50. For variance, compare the two errors with "
        "each other.",
    ],
}

Parts = tuple[Vector, ...]
_powers = reference.polynomial_features


def _pick(x: Vector, y: Vector, train: Vector, held: Vector) -> Parts:
    return x[train], y[train], x[held], y[held]


def _misses(x: Vector, y: Vector, w: Vector) -> Vector:
    return _powers(x, len(w) - 1) @ w - y


def _measured(measure: Callable[[Vector], Any], *args: Vector) -> Parts:
    """Both errors for each degree, with `measure` in place of the mean square."""
    x_train, y_train, x_held, y_held, degrees = args
    fits = [reference.fit_polynomial(x_train, y_train, degree) for degree in degrees]
    sets = [(x_train, y_train), (x_held, y_held)]
    return tuple(np.array([measure(_misses(x, y, w)) for w in fits]) for x, y in sets)


def _draw(lines: list[tuple[Any, ...]], xlabel: str = "degree", ylabel: str = "MSE") -> None:
    for line in lines:
        plt.plot(*line)
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)


def _errors_on(x: Vector, y: Vector) -> Parts:
    training = reference.x_train, reference.y_train
    return reference.errors_by_degree(*training, x, y, reference.candidate_degrees)


_TRAINING, _VALIDATION = _errors_on(reference.x_validation, reference.y_validation)
_TEST = _errors_on(reference.x_test, reference.y_test)[1]


@mistake("hold_out", slide=45)
def order_ignored(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """The samples are split as they stand, with no shuffle. Where should `order` come in?"""
    return reference.hold_out(x, y, np.arange(len(x)), n_held)


@mistake("hold_out", slide=45)
def last_positions_held(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """The samples at the end of `order` are held out. Which end does the exercise hold out?"""
    return _pick(x, y, order[:-n_held], order[-n_held:])


@mistake("hold_out", slide=45)
def parts_exchanged(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """The training part has `n_held` samples, and the held-out part has the rest. Which part does
    `n_held` count, and which is returned first?"""
    return _pick(x, y, order[:n_held], order[n_held:])


@mistake("hold_out", slide=45)
def inputs_then_targets(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """The parts are right, but come as both x parts and then both y parts, as in scikit-learn.
    Which order is asked for here?"""
    x_train, y_train, x_held, y_held = reference.hold_out(x, y, order, n_held)
    return x_train, x_held, y_train, y_held


@mistake("hold_out", slide=45)
def targets_not_shuffled(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """The x values are shuffled and the y values are not, so the pairs are broken. Which positions
    should pick from y?"""
    return x[order[n_held:]], y[n_held:], x[order[:n_held]], y[:n_held]


@mistake("hold_out", slide=45)
def trains_on_everything(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """The held-out samples are in the training part too. Can they still count as unseen?"""
    return _pick(x, y, order, order[:n_held])


@mistake("hold_out", slide=45)
def parts_overlap(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """One sample is in both parts. Does a slice include its end?"""
    return _pick(x, y, order[n_held:], order[: n_held + 1])


@mistake("hold_out", slide=45)
def sample_lost(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """One sample is in neither part. If one slice stops before a position, where should the next
    start?"""
    return _pick(x, y, order[n_held + 1 :], order[:n_held])


@mistake("hold_out", slide=45)
def order_read_as_ranks(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """This holds out the places where `order` is small. Its entries are themselves positions in x:
    which entries come first?"""
    return _pick(x, y, order >= n_held, order < n_held)


@mistake("hold_out", slide=45)
def last_samples_held(x: Vector, y: Vector, order: Vector, n_held: int) -> Parts:
    """The last samples of x are held out, with no shuffle. Where should `order` come in?"""
    return x[:-n_held], y[:-n_held], x[-n_held:], y[-n_held:]


@mistake("polynomial_features", slide=47)
def highest_power_first(x: Vector, degree: int) -> Matrix:
    """The powers fall from left to right, as they do by default in `np.vander`. Which column goes
    with the bias w₀?"""
    return np.vander(x, degree + 1)


@mistake("polynomial_features", slide=47)
def no_ones(x: Vector, degree: int) -> Matrix:
    """The columns start at x, so the model has no bias. Which power of x is missing?"""
    return _powers(x, degree)[:, 1:]


@mistake("polynomial_features", slide=47)
def top_power_missing(x: Vector, degree: int) -> Matrix:
    """The highest power is missing. How many columns are there from power 0 to power `degree`, and
    how many do you make?"""
    return _powers(x, degree)[:, :-1]


@mistake("polynomial_features", slide=47)
def one_power_too_many(x: Vector, degree: int) -> Matrix:
    """There is one power too many. What should the last column be?"""
    return _powers(x, degree + 1)


@mistake("polynomial_features", slide=47)
def powers_from_one(x: Vector, degree: int) -> Matrix:
    """Every power is one too high, so there is no column of ones. Which power should the first
    column have?"""
    return _powers(x, degree + 1)[:, 1:]


@mistake("polynomial_features", slide=47)
def both_ends_missing(x: Vector, degree: int) -> Matrix:
    """Both the ones and the highest power are missing. Where does your range of powers start, and
    where does it stop?"""
    return _powers(x, degree)[:, 1:-1]


@mistake("polynomial_features", slide=47)
def falling_and_one_short(x: Vector, degree: int) -> Matrix:
    """The powers fall from left to right, and the highest is missing. In `np.vander`, what does the
    second argument count, and which order is the default?"""
    return np.vander(x, degree)


@mistake("polynomial_features", slide=47)
def falling_without_ones(x: Vector, degree: int) -> Matrix:
    """The powers fall from left to right, and there are no ones. What should the first column
    be?"""
    return np.vander(x, degree + 1)[:, :-1]


@mistake("polynomial_features", slide=47)
def ones_last(x: Vector, degree: int) -> Matrix:
    """The column of ones is at the end. Where does our bias w₀ come?"""
    return np.roll(_powers(x, degree), -1, axis=1)


@mistake("polynomial_features", slide=47)
def ones_twice(x: Vector, degree: int) -> Matrix:
    """There are two columns of ones. What is x to the power 0?"""
    return np.c_[np.ones(len(x)), _powers(x, degree)]


@mistake("polynomial_features", slide=47)
def ones_twice_top_missing(x: Vector, degree: int) -> Matrix:
    """There are two columns of ones, and the highest power is missing. After the ones, which power
    comes next?"""
    return np.c_[np.ones(len(x)), _powers(x, degree)[:, :-1]]


@mistake("polynomial_features", slide=47)
def zeros_for_ones(x: Vector, degree: int) -> Matrix:
    """The first column is zeros, so the bias can have no effect. What is x to the power 0?"""
    return np.c_[np.zeros(len(x)), _powers(x, degree)[:, 1:]]


@mistake("polynomial_features", slide=47)
def last_column_zeros(x: Vector, degree: int) -> Matrix:
    """The last column is left as zeros. Does your loop reach the power `degree`?"""
    return np.c_[_powers(x, degree)[:, :-1], np.zeros(len(x))]


@mistake("polynomial_features", slide=47)
def last_column_ones(x: Vector, degree: int) -> Matrix:
    """The last column is left as ones. Does your loop reach the power `degree`?"""
    return np.c_[_powers(x, degree)[:, :-1], np.ones(len(x))]


@mistake("polynomial_features", slide=47)
def x_twice(x: Vector, degree: int) -> Matrix:
    """The column x appears twice. If you start with the ones and x, which power comes next?"""
    return np.c_[_powers(x, 1), _powers(x, degree)[:, 1:]]


@mistake("polynomial_features", slide=47)
def x_for_ones(x: Vector, degree: int) -> Matrix:
    """The first column is x, where the ones belong. What is x to the power 0?"""
    return np.c_[x, _powers(x, degree)[:, 1:]]


@mistake("polynomial_features", slide=47)
def powers_in_rows(x: Vector, degree: int) -> Matrix:
    """Each power is a row, so this is the transpose. In a design matrix, what does a row stand
    for?"""
    return _powers(x, degree).T


@mistake("polynomial_features", slide=47)
def joined_end_to_end(x: Vector, degree: int) -> Matrix:
    """The columns are joined end to end in one long vector, as `np.hstack` and `np.concatenate` do
    with vectors. What sets them side by side?"""
    return _powers(x, degree).T.ravel()


@mistake("polynomial_features", slide=47)
def rows_joined(x: Vector, degree: int) -> Matrix:
    """The rows are joined end to end in one long vector. How can each sample have a row of its
    own?"""
    return _powers(x, degree).ravel()


@mistake("polynomial_features", slide=47)
def reshaped_not_transposed(x: Vector, degree: int) -> Matrix:
    """The shape is right, but the powers run along the rows one after another. Does `reshape` turn
    rows into columns?"""
    return _powers(x, degree).T.reshape(len(x), -1)


@mistake("polynomial_features", slide=47)
def multiples(x: Vector, degree: int) -> Matrix:
    """The columns are 0, x, 2x and so on. Which operator raises to a power?"""
    return np.column_stack([x * k for k in range(degree + 1)])


@mistake("polynomial_features", slide=47)
def ones_then_multiples(x: Vector, degree: int) -> Matrix:
    """After the ones, the columns are x, 2x, 3x and so on. Which operator raises to a power?"""
    return np.c_[np.ones(len(x)), np.outer(x, np.arange(1, degree + 1))]


@mistake("polynomial_features", slide=47)
def base_and_power_exchanged(x: Vector, degree: int) -> Matrix:
    """Column k holds k to the power x. Which should be the base?"""
    return np.column_stack([float(k) ** x for k in range(degree + 1)])


@mistake("polynomial_features", slide=47)
def top_power_everywhere(x: Vector, degree: int) -> Matrix:
    """Every column holds the highest power. Is the exponent the loop's variable, or `degree`?"""
    return np.column_stack([x**degree for k in range(degree + 1)])


@mistake("polynomial_features", slide=47)
def ones_then_top_power_everywhere(x: Vector, degree: int) -> Matrix:
    """After the ones, every column holds the highest power. Is the exponent the loop's variable, or
    `degree`?"""
    return np.column_stack([x ** (degree if k else 0) for k in range(degree + 1)])


@mistake("polynomial_features", slide=47)
def ones_then_x_everywhere(x: Vector, degree: int) -> Matrix:
    """After the ones, every column is x itself. What should change from one column to the next?"""
    return np.column_stack([x ** min(k, 1) for k in range(degree + 1)])


@mistake("polynomial_features", slide=47)
def top_power_alone(x: Vector, degree: int) -> Matrix:
    """This is the highest power alone. Where are the columns for the lower ones?"""
    return x**degree


@mistake("polynomial_features", slide=47)
def ones_and_top_power(x: Vector, degree: int) -> Matrix:
    """Only the ones and the highest power are there. Is a column kept for each power in between?"""
    return np.c_[np.ones(len(x)), x**degree]


@mistake("polynomial_features", slide=47)
def always_a_line(x: Vector, degree: int) -> Matrix:
    """It gives the columns 1 and x, whatever the degree. Does it go through all the powers before
    it returns?"""
    return _powers(x, 1)


@mistake("polynomial_features", slide=47)
def always_a_parabola(x: Vector, degree: int) -> Matrix:
    """It gives the columns 1, x and x², whatever the degree. How can `degree` set their number?"""
    return _powers(x, 2)


@mistake("polynomial_features", slide=47)
def always_a_cubic(x: Vector, degree: int) -> Matrix:
    """It gives the columns up to x³, whatever the degree. How can `degree` set their number?"""
    return _powers(x, 3)


@mistake("polynomial_features", slide=47)
def ones_alone(x: Vector, degree: int) -> Matrix:
    """Only the column of ones comes back. Are the other columns kept, and is the `return` after the
    loop?"""
    return _powers(x, 0)


@mistake("polynomial_features", slide=47)
def never_filled(x: Vector, degree: int) -> Matrix:
    """Every entry is 1. Are the powers stored in the matrix that you return?"""
    return np.ones((len(x), degree + 1))


@mistake("polynomial_features", slide=47)
def first_sample_only(x: Vector, degree: int) -> Matrix:
    """There is a row for the first sample alone. Is the `return` inside the loop over the
    samples?"""
    return _powers(x[:1], degree)


@mistake("polynomial_features", slide=47)
def last_sample_everywhere(x: Vector, degree: int) -> Matrix:
    """Every row is that of the last sample. Does each row have a list of its own? Multiplying a
    list of lists repeats the same one."""
    return _powers(np.full(len(x), x[-1]), degree)


@mistake("polynomial_features", slide=47)
def repeated_squaring(x: Vector, degree: int) -> Matrix:
    """The powers go 1, 2, 4, 8 and so on. What should each column be multiplied by to give the
    next?"""
    return np.column_stack([x ** (2**k // 2) for k in range(degree + 1)])


@mistake("polynomial_features", slide=47)
def powers_compound(x: Vector, degree: int) -> Matrix:
    """The powers go 1, 2, 6, 24 and so on. Is each one taken of the original x, or of the previous
    column?"""
    exponents = np.cumprod(np.arange(1, degree + 1))
    return np.c_[np.ones(len(x)), x[:, None] ** exponents]


@mistake("polynomial_features", slide=47)
def powers_accumulate(x: Vector, degree: int) -> Matrix:
    """The powers go 1, 3, 6, 10 and so on. What should each column be multiplied by to give the
    next?"""
    return np.cumprod(_powers(x, degree), axis=1)


@mistake("polynomial_features", slide=47)
def powers_summed(x: Vector, degree: int) -> Matrix:
    """The powers are added up into one number for each sample. How can each have its own weight
    unless it has its own column?"""
    return _powers(x, degree).sum(axis=1)


@mistake("polynomial_features", slide=47)
def integer_matrix(x: Vector, degree: int) -> Matrix:
    """The entries have lost their fractional parts. Are you filling an array of integers?"""
    return np.trunc(_powers(x, degree))


@mistake("polynomial_features", slide=47)
def x_truncated(x: Vector, degree: int) -> Matrix:
    """These are the powers of x cut down to whole numbers. Is x converted to integers somewhere?"""
    return _powers(np.trunc(x), degree)


@mistake("polynomial_features", slide=47)
def signs_lost(x: Vector, degree: int) -> Matrix:
    """No entry is negative. What sign does an odd power of a negative number have?"""
    return np.abs(_powers(x, degree))


@mistake("polynomial_features", slide=47)
def samples_sorted(x: Vector, degree: int) -> Matrix:
    """The rows are sorted by x. Will each still line up with its target in y?"""
    return _powers(np.sort(x), degree)


@mistake("polynomial_features", slide=47)
def x_standardised(x: Vector, degree: int) -> Matrix:
    """These are the powers of x after standardising. Does the exercise ask for any scaling?"""
    return _powers((x - x.mean()) / x.std(), degree)


@mistake("polynomial_features", slide=47)
def divided_by_factorials(x: Vector, degree: int) -> Matrix:
    """Each power is divided by a factorial, as in a Taylor series. Are the columns anything more
    than powers?"""
    return _powers(x, degree) / np.cumprod(np.r_[1, 1 : degree + 1])


@mistake("polynomial_features", slide=47)
def vector_to_vector_of_powers(x: Vector, degree: int) -> Matrix:
    """The vector x is paired off with the vector of powers, entry by entry. What shape must x have
    for every sample to meet every power?"""
    return x ** np.arange(degree + 1)


@mistake("polynomial_features", slide=47)
def rows_without_ones(x: Vector, degree: int) -> Matrix:
    """Each power is a row, and the ones are missing. What should a row stand for, and which power
    comes first?"""
    return _powers(x, degree)[:, 1:].T


@mistake("polynomial_features", slide=47)
def rows_without_top_power(x: Vector, degree: int) -> Matrix:
    """Each power is a row, and the highest is missing. What should a row stand for, and where does
    your range stop?"""
    return _powers(x, degree)[:, :-1].T


@mistake("polynomial_features", slide=47)
def ones_then_falling(x: Vector, degree: int) -> Matrix:
    """After the ones, the powers fall from left to right. Which column goes with w₁?"""
    return np.roll(np.vander(x, degree + 1), 1, axis=1)


@mistake("polynomial_features", slide=47)
def x_left_out(x: Vector, degree: int) -> Matrix:
    """The column for x itself is missing. Which power comes straight after the ones?"""
    return np.delete(_powers(x, degree), 1, axis=1)


@mistake("polynomial_features", slide=47)
def filled_up_to_x(x: Vector, degree: int) -> Matrix:
    """The columns after x are still ones. Is the `return` inside the loop?"""
    return np.c_[_powers(x, 1), np.ones((len(x), degree - 1))]


@mistake("polynomial_features", slide=47)
def filled_up_to_ones(x: Vector, degree: int) -> Matrix:
    """The columns after the ones are still zeros. Does the loop fill them all before the
    `return`?"""
    return np.c_[np.ones(len(x)), np.zeros((len(x), degree))]


@mistake("polynomial_features", slide=47)
def only_last_column_filled(x: Vector, degree: int) -> Matrix:
    """Only the last column has been filled in. Is each power stored inside the loop, in a column of
    its own?"""
    return np.c_[np.ones((len(x), degree)), x**degree]


@mistake("polynomial_features", slide=47)
def columns_share_an_array(x: Vector, degree: int) -> Matrix:
    """Every column holds the same power, one above the degree. `*=` works in place: is each column
    that you keep a separate array?"""
    return np.column_stack([x ** (degree + 1)] * (degree + 1))


@mistake("polynomial_features", slide=47)
def one_column_per_sample(x: Vector, degree: int) -> Matrix:
    """There are as many columns as samples, whatever the degree. What should set their number?"""
    return np.vander(x, increasing=True)


@mistake("fit_polynomial", slide=47)
def bias_last(x: Vector, y: Vector, degree: int) -> Vector:
    """The weights run from the highest power down, as `np.polyfit` gives them. Which comes first in
    ours?"""
    return np.polyfit(x, y, degree)


@mistake("fit_polynomial", slide=47)
def one_degree_short(x: Vector, y: Vector, degree: int) -> Vector:
    """This is the fit of one degree lower. How many weights does a polynomial of this degree
    have?"""
    return reference.fit_polynomial(x, y, degree - 1)


@mistake("fit_polynomial", slide=47)
def one_degree_over(x: Vector, y: Vector, degree: int) -> Vector:
    """This is the fit of one degree higher. Is 1 added to the degree in two places?"""
    return reference.fit_polynomial(x, y, degree + 1)


@mistake("fit_polynomial", slide=47)
def no_bias(x: Vector, y: Vector, degree: int) -> Vector:
    """This fit has no bias. Does your design matrix have its column of ones?"""
    return np.linalg.lstsq(_powers(x, degree)[:, 1:], y, rcond=None)[0]


@mistake("fit_polynomial", slide=47)
def bias_shared(x: Vector, y: Vector, degree: int) -> Vector:
    """The bias is shared between two weights. Does the matrix of powers need another column of
    ones?"""
    return np.linalg.lstsq(np.c_[np.ones(len(x)), _powers(x, degree)], y, rcond=None)[0]


@mistake("fit_polynomial", slide=47)
def returns_predictions(x: Vector, y: Vector, degree: int) -> Vector:
    """These are the predictions, one for each sample. What is asked for?"""
    return _powers(x, degree) @ reference.fit_polynomial(x, y, degree)


@mistake("fit_polynomial", slide=35)
def inverse_missing(x: Vector, y: Vector, degree: int) -> Vector:
    """This is XᵀX times Xᵀy. How do you get w alone on one side of the normal equations?"""
    X = _powers(x, degree)
    return X.T @ X @ X.T @ y


@mistake("fit_polynomial", slide=47)
def scaled_domain(x: Vector, y: Vector, degree: int) -> Vector:
    """These weights are for x rescaled to run from -1 to 1, as `Polynomial.fit` stores them. What
    are they for x itself?"""
    return np.polynomial.Polynomial.fit(x, y, degree).coef


@mistake("errors_by_degree", slide=45)
def refitted_on_held_data(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """The held-out errors come from a second fit, to the held-out data itself. Which weights should
    be measured there?"""
    training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
    return training, reference.errors_by_degree(x_held, y_held, x_held, y_held, degrees)[0]


@mistake("errors_by_degree", slide=45)
def fitted_on_everything(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """The weights are fitted to both sets together. Is the held-out data still unseen?"""
    x, y = np.r_[x_train, x_held], np.r_[y_train, y_held]
    sets = [(x_train, y_train), (x_held, y_held)]
    return tuple(reference.errors_by_degree(x, y, *each, degrees)[1] for each in sets)


@mistake("errors_by_degree", slide=44)
def held_errors_first(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """The held-out errors come first. In which order are the two asked for?"""
    training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
    return held, training


@mistake("errors_by_degree", slide=44)
def training_errors_twice(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """Both vectors hold the training errors. Which data should the second be measured on?"""
    training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
    return training, training


@mistake("errors_by_degree", slide=44)
def one_pair_per_degree(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """There is a pair of errors for each degree. Can you return one vector for each kind of
    error?"""
    training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
    return tuple(np.c_[training, held])


@mistake("errors_by_degree", slide=44)
def last_degree_only(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """These are the errors of the last degree alone. Are the errors of each degree kept, inside the
    loop?"""
    training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
    return training[-1:], held[-1:]


@mistake("errors_by_degree", slide=44)
def first_degree_only(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """These are the errors of the first degree alone. Is the `return` inside the loop?"""
    training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
    return training[:1], held[:1]


@mistake("errors_by_degree", slide=46)
def degrees_counted_from_one(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """It fits degrees 1, 2, 3 and so on, whatever `degrees` holds. Do you loop over its entries?"""
    return reference.errors_by_degree(x_train, y_train, x_held, y_held, np.arange(len(degrees)) + 1)


@mistake("errors_by_degree", slide=46)
def positions_for_degrees(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """It fits degrees 0, 1, 2 and so on. Are you using the entries of `degrees`, or their
    positions?"""
    return reference.errors_by_degree(x_train, y_train, x_held, y_held, np.arange(len(degrees)))


@mistake("errors_by_degree", slide=36)
def held_divided_by_n(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """The held-out errors are divided by the number of training samples. How many terms are in
    their sum?"""
    training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
    return training, held * len(y_held) / len(y_train)


@mistake("errors_by_degree", slide=36)
def squares_summed(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """These are sums of squared errors. Can sets of different sizes be compared that way?"""
    return _measured(lambda r: r @ r, x_train, y_train, x_held, y_held, degrees)


@mistake("errors_by_degree", slide=24)
def errors_halved(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """The errors are half what they should be. Some courses divide by 2N. What does our MSE divide
    by?"""
    return _measured(lambda r: np.mean(r**2) / 2, x_train, y_train, x_held, y_held, degrees)


@mistake("errors_by_degree", slide=24)
def root_taken(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """These are the square roots of the MSEs. Does our formula take a root?"""
    return _measured(lambda r: np.sqrt(np.mean(r**2)), x_train, y_train, x_held, y_held, degrees)


@mistake("errors_by_degree", slide=24)
def absolute_errors(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """These are mean absolute errors. What does the MSE do to each difference?"""
    return _measured(lambda r: np.abs(r).mean(), x_train, y_train, x_held, y_held, degrees)


@mistake("errors_by_degree", slide=24)
def mean_then_square(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Parts:
    """The differences are averaged before they are squared, so they cancel. Which comes first?"""
    return _measured(lambda r: r.mean() ** 2, x_train, y_train, x_held, y_held, degrees)


@mistake("plot_errors", slide=48)
def drawn_against_position(
    degrees: Vector, training_errors: Vector, validation_errors: Vector
) -> None:
    """The errors are drawn against 0, 1, 2 and so on. Which argument belongs on the horizontal
    axis?"""
    _draw([(training_errors,), (validation_errors,)])


@mistake("plot_errors", slide=48)
def axes_exchanged(degrees: Vector, training_errors: Vector, validation_errors: Vector) -> None:
    """The degree runs up the side. Which comes first in a call to `plot`, x or y?"""
    _draw([(training_errors, degrees), (validation_errors, degrees)])


@mistake("plot_errors", slide=48)
def logarithms_drawn(degrees: Vector, training_errors: Vector, validation_errors: Vector) -> None:
    """The logarithms of the errors are drawn, so the axis no longer reads in MSE. Can you leave the
    values alone and change the axis's scale?"""
    _draw([(degrees, np.log(training_errors)), (degrees, np.log(validation_errors))])


@mistake("plot_errors", slide=48)
def axes_unlabelled(degrees: Vector, training_errors: Vector, validation_errors: Vector) -> None:
    """The lines are right, but neither axis has a label. What does each one measure?"""
    _draw([(degrees, training_errors), (degrees, validation_errors)], xlabel="", ylabel="")


@mistake("chosen_degree", slide=46)
def lowest_training_error() -> int:
    """This degree has the lowest training error, as the highest degree always will. Which error
    shows how it does on unseen data?"""
    return reference.candidate_degrees[_TRAINING.argmin()]


@mistake("chosen_degree", slide=45)
def lowest_test_error() -> int:
    """This is not the degree with the lowest validation error. Did you choose on the test set,
    which must wait until the end?"""
    return reference.candidate_degrees[_TEST.argmin()]


@mistake("chosen_degree", slide=46)
def position_for_degree() -> int:
    """This is not the degree with the lowest validation error. If you used `np.argmin`, does it
    give a degree, or a position counted from 0?"""
    return int(_VALIDATION.argmin())


@mistake("final_test_mse", slide=45)
def validation_error() -> float:
    """This is the validation error, which was used to choose the degree. Which set has had no say
    yet?"""
    return _VALIDATION[_VALIDATION.argmin()]


@mistake("final_test_mse", slide=44)
def training_error() -> float:
    """This is the training error. Which of the two results is measured on the held-out set?"""
    return _TRAINING[_VALIDATION.argmin()]


@mistake("final_test_mse", slide=45)
def fitted_on_test_data() -> float:
    """These weights were fitted to the test set itself. Which samples should the fit see?"""
    test = reference.x_test, reference.y_test
    return reference.errors_by_degree(*test, *test, reference.candidate_degrees)[0][
        _VALIDATION.argmin()
    ]


@mistake("final_test_mse", slide=36)
def test_root_taken() -> float:
    """This is the square root of the test MSE. Does our formula take a root?"""
    return np.sqrt(_TEST[_VALIDATION.argmin()])


@mistake("fit_verdicts", slide=46)
def gap_read_as_underfitting() -> dict[str, str]:
    """This model fits its training data as well as could be hoped. Is its trouble the training
    error, or the gap?"""
    return {"A": "underfitting", "D": "underfitting"}


@mistake("fit_verdicts", slide=46)
def gap_overlooked() -> dict[str, str]:
    """The training error is low. What happens on data that the model has not seen?"""
    return {"A": "neither", "D": "neither"}


@mistake("fit_verdicts", slide=46)
def small_gap_taken_for_success() -> dict[str, str]:
    """The gap is small, but how does the training error compare with the best possible?"""
    return {"C": "neither"}


@mistake("fit_verdicts", slide=46)
def high_error_read_as_overfitting() -> dict[str, str]:
    """Overfitting shows as a large gap. How far apart are these two errors?"""
    return {"B": "overfitting", "C": "overfitting"}


@mistake("fit_verdicts", slide=46)
def noise_read_as_underfitting() -> dict[str, str]:
    """Noise keeps any model's error on new data at about 2. How much better could this one be?"""
    return {"B": "underfitting"}


@mistake("bias_and_variance", slide=49)
def terms_exchanged() -> dict[str, str]:
    """One term is about the training error, and the other about the gap. Which is which?"""
    return {"P": "high variance", "S": "high bias"}


@mistake("bias_and_variance", slide=49)
def variance_overlooked() -> dict[str, str]:
    """That is not the whole story. How large is the gap between the two errors?"""
    return {"Q": "high bias", "S": "neither"}


@mistake("bias_and_variance", slide=49)
def bias_overlooked() -> dict[str, str]:
    """That is not the whole story. How does the training error compare with the best possible?"""
    return {"P": "neither", "Q": "high variance"}


@mistake("bias_and_variance", slide=49)
def judged_by_validation_error() -> dict[str, str]:
    """A high validation error can come from either cause, and need not mean both. Is the training
    error high? Is the gap large?"""
    return {"P": "both", "S": "both"}


@mistake("bias_and_variance", slide=49)
def scale_overlooked() -> dict[str, str]:
    """An error is high or low only beside the best possible. How do these compare with 50, and with
    each other?"""
    return {"R": "high bias"}


@mistake("fit_verdicts", slide=46)
def word_shortened() -> dict[str, str]:
    """That is not one of the three words allowed. Can you write it out as the question does?"""
    return {"A": "overfit", "C": "underfit", "D": "overfit"}


@mistake("bias_and_variance", slide=49)
def high_left_out() -> dict[str, str]:
    """That is not one of the four answers allowed. Can you write it out as the question does?"""
    return {"P": "bias", "S": "variance"}
