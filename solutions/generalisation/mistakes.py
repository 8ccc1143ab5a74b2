"""Known wrong answers, and hints."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from autograder.checks import Vector, mistakes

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
        "Solve $X^T X w = X^T y$, where X is the matrix of powers. It has its ones already.",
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


@mistakes("hold_out", slide=45)
class HoldOut:
    order_ignored = lambda x, y, order, n_held: reference.hold_out(x, y, np.arange(len(x)), n_held)
    """The samples are split as they stand, with no shuffle. Where should `order` come in?"""
    last_positions_held = lambda x, y, order, n_held: _pick(x, y, order[:-n_held], order[-n_held:])
    """The samples at the end of `order` are held out. Which end does the exercise hold out?"""
    parts_exchanged = lambda x, y, order, n_held: _pick(x, y, order[:n_held], order[n_held:])
    """The training part has `n_held` samples, and the held-out part has the rest. Which part does
    `n_held` count, and which is returned first?"""
    trains_on_everything = lambda x, y, order, n_held: _pick(x, y, order, order[:n_held])
    """The held-out samples are in the training part too. Can they still count as unseen?"""
    parts_overlap = lambda x, y, order, n_held: _pick(x, y, order[n_held:], order[: n_held + 1])
    """One sample is in both parts. Does a slice include its end?"""
    sample_lost = lambda x, y, order, n_held: _pick(x, y, order[n_held + 1 :], order[:n_held])
    """One sample is in neither part. If one slice stops before a position, what starts there?"""
    order_read_as_ranks = lambda x, y, order, n_held: _pick(x, y, order >= n_held, order < n_held)
    """This holds out the places where `order` is small. Its entries are themselves positions in x:
    which entries come first?"""

    def inputs_then_targets(x, y, order, n_held):
        """The parts are right, but come as both x parts and then both y parts, as in scikit-learn.
        Which order is asked for here?"""
        x_train, y_train, x_held, y_held = reference.hold_out(x, y, order, n_held)
        return x_train, x_held, y_train, y_held

    def targets_not_shuffled(x, y, order, n_held):
        """The x values are shuffled and the y values are not, so the pairs are broken. Which
        positions should pick from y?"""
        return x[order[n_held:]], y[n_held:], x[order[:n_held]], y[:n_held]

    def last_samples_held(x, y, order, n_held):
        """The last samples of x are held out, with no shuffle. Where should `order` come in?"""
        return x[:-n_held], y[:-n_held], x[-n_held:], y[-n_held:]


@mistakes("polynomial_features", slide=47)
class PolynomialFeatures:
    highest_power_first = lambda x, degree: np.vander(x, degree + 1)
    """The powers fall from left to right, as they do by default in `np.vander`. Which column goes
    with the bias w₀?"""
    no_ones = lambda x, degree: _powers(x, degree)[:, 1:]
    """The columns start at x, so the model has no bias. Which power of x is missing?"""
    top_power_missing = lambda x, degree: _powers(x, degree)[:, :-1]
    """The highest power is missing. How many columns are there from power 0 to power `degree`, and
    how many do you make?"""
    one_power_too_many = lambda x, degree: _powers(x, degree + 1)
    """There is one power too many. What should the last column be?"""
    powers_from_one = lambda x, degree: _powers(x, degree + 1)[:, 1:]
    """Every power is one too high, so there is no column of ones. Which power comes first?"""
    both_ends_missing = lambda x, degree: _powers(x, degree)[:, 1:-1]
    """Both the ones and the highest power are missing. Where does your range of powers start, and
    where does it stop?"""
    ones_last = lambda x, degree: np.roll(_powers(x, degree), -1, axis=1)
    """The column of ones is at the end. Where does our bias w₀ come?"""
    ones_twice = lambda x, degree: np.c_[np.ones(len(x)), _powers(x, degree)]
    """There are two columns of ones. What is x to the power 0?"""
    zeros_for_ones = lambda x, degree: np.c_[np.zeros(len(x)), _powers(x, degree)[:, 1:]]
    """The first column is zeros, so the bias can have no effect. What is x to the power 0?"""
    last_column_zeros = lambda x, degree: np.c_[_powers(x, degree)[:, :-1], np.zeros(len(x))]
    """The last column is left as zeros. Does your loop reach the power `degree`?"""
    last_column_ones = lambda x, degree: np.c_[_powers(x, degree)[:, :-1], np.ones(len(x))]
    """The last column is left as ones. Does your loop reach the power `degree`?"""
    x_twice = lambda x, degree: np.c_[_powers(x, 1), _powers(x, degree)[:, 1:]]
    """The column x appears twice. If you start with the ones and x, which power comes next?"""
    x_for_ones = lambda x, degree: np.c_[x, _powers(x, degree)[:, 1:]]
    """The first column is x, where the ones belong. What is x to the power 0?"""
    powers_in_rows = lambda x, degree: _powers(x, degree).T
    """Each power is a row, so this is the transpose. In a design matrix, what is a row?"""
    joined_end_to_end = lambda x, degree: _powers(x, degree).T.ravel()
    """The columns are joined end to end in one long vector, as `np.hstack` and `np.concatenate` do
    with vectors. What sets them side by side?"""
    rows_joined = lambda x, degree: _powers(x, degree).ravel()
    """The rows are joined end to end in one long vector. How can each sample have its own row?"""
    reshaped_not_transposed = lambda x, degree: _powers(x, degree).T.reshape(len(x), -1)
    """The shape is right, but the powers run along the rows one after another. Does `reshape` turn
    rows into columns?"""
    multiples = lambda x, degree: np.column_stack([x * k for k in range(degree + 1)])
    """The columns are 0, x, 2x and so on. Which operator raises to a power?"""
    top_power_everywhere = lambda x, degree: np.column_stack([x**degree for k in range(degree + 1)])
    """Every column holds the highest power. Is the exponent the loop's variable, or `degree`?"""
    top_power_alone = lambda x, degree: x**degree
    """This is the highest power alone. Where are the columns for the lower ones?"""
    ones_and_top_power = lambda x, degree: np.c_[np.ones(len(x)), x**degree]
    """Only the ones and the highest power are there. Is a column kept for each power in between?"""
    always_a_line = lambda x, degree: _powers(x, 1)
    """It gives the columns 1 and x, whatever the degree. Does it return before the last power?"""
    always_a_parabola = lambda x, degree: _powers(x, 2)
    """It gives the columns 1, x and x², whatever the degree. How can `degree` set their number?"""
    always_a_cubic = lambda x, degree: _powers(x, 3)
    """It gives the columns up to x³, whatever the degree. How can `degree` set their number?"""
    ones_alone = lambda x, degree: _powers(x, 0)
    """Only the column of ones comes back. Are the others kept, and is `return` after the loop?"""
    never_filled = lambda x, degree: np.ones((len(x), degree + 1))
    """Every entry is 1. Are the powers stored in the matrix that you return?"""
    first_sample_only = lambda x, degree: _powers(x[:1], degree)
    """There is a row for the first sample alone. Is the `return` inside the loop over samples?"""
    last_sample_everywhere = lambda x, degree: _powers(np.full(len(x), x[-1]), degree)
    """Every row is that of the last sample. Does each row have a list of its own? Multiplying a
    list of lists repeats the same one."""
    powers_accumulate = lambda x, degree: np.cumprod(_powers(x, degree), axis=1)
    """The powers go 1, 3, 6, 10 and so on. What factor leads from one column to the next?"""
    powers_summed = lambda x, degree: _powers(x, degree).sum(axis=1)
    """The powers are added up into one number for each sample. How can each have its own weight
    unless it has its own column?"""
    x_truncated = lambda x, degree: _powers(np.trunc(x), degree)
    """These are the powers of x cut down to whole numbers. Is x converted to integers somewhere?"""
    x_standardised = lambda x, degree: _powers((x - x.mean()) / x.std(), degree)
    """These are the powers of x after standardising. Does the exercise ask for any scaling?"""
    vector_to_vector_of_powers = lambda x, degree: x ** np.arange(degree + 1)
    """The vector x is paired off with the vector of powers, entry by entry. What shape must x have
    for every sample to meet every power?"""
    x_left_out = lambda x, degree: np.delete(_powers(x, degree), 1, axis=1)
    """The column for x itself is missing. Which power comes straight after the ones?"""
    filled_up_to_x = lambda x, degree: np.c_[_powers(x, 1), np.ones((len(x), degree - 1))]
    """The columns after x are still ones. Is the `return` inside the loop?"""
    filled_up_to_ones = lambda x, degree: np.c_[np.ones(len(x)), np.zeros((len(x), degree))]
    """The columns after the ones are still zeros. Does the loop fill them all before `return`?"""
    only_last_column_filled = lambda x, degree: np.c_[np.ones((len(x), degree)), x**degree]
    """Only the last column is filled. Is each power stored inside the loop, in its own column?"""
    columns_share_an_array = lambda x, degree: np.column_stack([x ** (degree + 1)] * (degree + 1))
    """Every column holds the same power, one above the degree. `*=` works in place: is each column
    that you keep a separate array?"""
    one_column_per_sample = lambda x, degree: np.vander(x, increasing=True)
    """There are as many columns as samples, whatever the degree. What should set their number?"""

    def ones_then_multiples(x, degree):
        """After the ones, the columns are x, 2x, 3x and so on. Which operator raises to a power?"""
        return np.c_[np.ones(len(x)), np.outer(x, np.arange(1, degree + 1))]

    def base_and_power_exchanged(x, degree):
        """Column k holds k to the power x. Which should be the base?"""
        return np.column_stack([float(k) ** x for k in range(degree + 1)])

    def ones_then_top_power_everywhere(x, degree):
        """Each column holds the highest power. Is the exponent the loop's variable, or `degree`?"""
        return np.column_stack([x ** (degree if k else 0) for k in range(degree + 1)])

    def ones_then_x_everywhere(x, degree):
        """After the ones, every column is x itself. What should change between columns?"""
        return np.column_stack([x ** min(k, 1) for k in range(degree + 1)])

    def repeated_squaring(x, degree):
        """The powers go 1, 2, 4, 8 and so on. What factor leads from one column to the next?"""
        return np.column_stack([x ** (2**k // 2) for k in range(degree + 1)])

    def powers_compound(x, degree):
        """The powers go 1, 2, 6, 24 and so on. Is each a power of x, or of the previous column?"""
        exponents = np.cumprod(np.arange(1, degree + 1))
        return np.c_[np.ones(len(x)), x[:, None] ** exponents]

    def divided_by_factorials(x, degree):
        """Each power is divided by a factorial, as in a Taylor series. Should it be?"""
        return _powers(x, degree) / np.cumprod(np.r_[1, 1 : degree + 1])


@mistakes("fit_polynomial", slide=47)
class FitPolynomial:
    bias_last = lambda x, y, degree: np.polyfit(x, y, degree)
    """The weights run from the highest power down, as in `np.polyfit`. Which comes first here?"""
    one_degree_short = lambda x, y, degree: reference.fit_polynomial(x, y, degree - 1)
    """This is the fit of one degree lower. How many weights does this degree have?"""
    one_degree_over = lambda x, y, degree: reference.fit_polynomial(x, y, degree + 1)
    """This is the fit of one degree higher. Is 1 added to the degree in two places?"""
    no_bias = lambda x, y, degree: np.linalg.lstsq(_powers(x, degree)[:, 1:], y, rcond=None)[0]
    """This fit has no bias. Does your design matrix have its column of ones?"""
    scaled_domain = lambda x, y, degree: np.polynomial.Polynomial.fit(x, y, degree).coef
    """These weights are for x rescaled to run from -1 to 1, as `Polynomial.fit` stores them. What
    are they for x itself?"""

    def bias_shared(x, y, degree):
        """The bias is shared between two weights. Do the powers need another column of ones?"""
        return np.linalg.lstsq(np.c_[np.ones(len(x)), _powers(x, degree)], y, rcond=None)[0]

    def returns_predictions(x, y, degree):
        """These are the predictions, one for each sample. What is asked for?"""
        return _powers(x, degree) @ reference.fit_polynomial(x, y, degree)

    def inverse_missing(x, y, degree):
        """This is XᵀX times Xᵀy. How do you get w alone in the normal equations? (slide 35)"""
        X = _powers(x, degree)
        return X.T @ X @ X.T @ y


@mistakes("errors_by_degree", slide=44)
class ErrorsByDegree:
    def refitted_on_held_data(x_train, y_train, x_held, y_held, degrees):
        """The held-out errors come from a second fit, to the held-out data itself. Which weights
        should be measured there? (slide 45)"""
        training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
        return training, reference.errors_by_degree(x_held, y_held, x_held, y_held, degrees)[0]

    def fitted_on_everything(x_train, y_train, x_held, y_held, degrees):
        """The weights are fitted to both sets. Is the held-out data still unseen? (slide 45)"""
        x, y = np.r_[x_train, x_held], np.r_[y_train, y_held]
        sets = [(x_train, y_train), (x_held, y_held)]
        return tuple(reference.errors_by_degree(x, y, *each, degrees)[1] for each in sets)

    def held_errors_first(x_train, y_train, x_held, y_held, degrees):
        """The held-out errors come first. In which order are the two asked for?"""
        training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
        return held, training

    def training_errors_twice(x_train, y_train, x_held, y_held, degrees):
        """Both vectors hold the training errors. Which data should the second be measured on?"""
        training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
        return training, training

    def last_degree_only(x_train, y_train, x_held, y_held, degrees):
        """These are the errors of the last degree alone. Are each degree's kept, in the loop?"""
        training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
        return training[-1:], held[-1:]

    def first_degree_only(x_train, y_train, x_held, y_held, degrees):
        """These are the errors of the first degree alone. Is the `return` inside the loop?"""
        training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
        return training[:1], held[:1]

    def degrees_counted_from_one(x_train, y_train, x_held, y_held, degrees):
        """It fits degrees 1, 2, 3 and so on, whatever `degrees` holds. Do you loop over its
        entries? (slide 46)"""
        return reference.errors_by_degree(
            x_train, y_train, x_held, y_held, np.arange(len(degrees)) + 1
        )

    def positions_for_degrees(x_train, y_train, x_held, y_held, degrees):
        """It fits degrees 0, 1, 2 and so on. Are you using the entries of `degrees`, or their
        positions? (slide 46)"""
        return reference.errors_by_degree(x_train, y_train, x_held, y_held, np.arange(len(degrees)))

    def held_divided_by_n(x_train, y_train, x_held, y_held, degrees):
        """The held-out errors are divided by the number of training samples. How many terms are in
        their sum? (slide 36)"""
        training, held = reference.errors_by_degree(x_train, y_train, x_held, y_held, degrees)
        return training, held * len(y_held) / len(y_train)

    def squares_summed(x_train, y_train, x_held, y_held, degrees):
        """These are summed errors. Can sets of different sizes be compared that way? (slide 36)"""
        return _measured(lambda r: r @ r, x_train, y_train, x_held, y_held, degrees)

    def errors_halved(x_train, y_train, x_held, y_held, degrees):
        """The errors are half what they should be. Some courses divide by 2N. What does our MSE
        divide by? (slide 24)"""
        return _measured(lambda r: np.mean(r**2) / 2, x_train, y_train, x_held, y_held, degrees)

    def root_taken(x_train, y_train, x_held, y_held, degrees):
        """These are the square roots of the MSEs. Does our formula take a root? (slide 24)"""
        return _measured(
            lambda r: np.sqrt(np.mean(r**2)), x_train, y_train, x_held, y_held, degrees
        )

    def absolute_errors(x_train, y_train, x_held, y_held, degrees):
        """These are mean absolute errors. What does the MSE do to each difference? (slide 24)"""
        return _measured(lambda r: np.abs(r).mean(), x_train, y_train, x_held, y_held, degrees)

    def mean_then_square(x_train, y_train, x_held, y_held, degrees):
        """The differences are averaged before they are squared, so they cancel. Which comes first?
        (slide 24)"""
        return _measured(lambda r: r.mean() ** 2, x_train, y_train, x_held, y_held, degrees)


@mistakes("plot_errors", slide=48)
class PlotErrors:
    def drawn_against_position(degrees, training_errors, validation_errors):
        """The errors are drawn against 0, 1, 2 and so on. Which argument belongs on the x axis?"""
        _draw([(training_errors,), (validation_errors,)])

    def axes_exchanged(degrees, training_errors, validation_errors):
        """The degree runs up the side. Which comes first in a call to `plot`, x or y?"""
        _draw([(training_errors, degrees), (validation_errors, degrees)])

    def logarithms_drawn(degrees, training_errors, validation_errors):
        """The logarithms of the errors are drawn, so the axis no longer reads in MSE. Can you leave
        the values alone and change the axis's scale?"""
        _draw([(degrees, np.log(training_errors)), (degrees, np.log(validation_errors))])

    def axes_unlabelled(degrees, training_errors, validation_errors):
        """The lines are right, but neither axis has a label. What does each one measure?"""
        _draw([(degrees, training_errors), (degrees, validation_errors)], xlabel="", ylabel="")


@mistakes("chosen_degree", slide=46)
class ChosenDegree:
    lowest_training_error = lambda: reference.candidate_degrees[_TRAINING.argmin()]
    """This degree has the lowest training error, as the highest degree always will. Which error
    shows how it does on unseen data?"""
    lowest_test_error = lambda: reference.candidate_degrees[_TEST.argmin()]
    """This is not the degree with the lowest validation error. Did you choose on the test set,
    which must wait until the end? (slide 45)"""
    position_for_degree = lambda: int(_VALIDATION.argmin())
    """This is not the degree with the lowest validation error. If you used `np.argmin`, does it
    give a degree, or a position counted from 0?"""


@mistakes("final_test_mse", slide=45)
class FinalTestMse:
    validation_error = lambda: _VALIDATION[_VALIDATION.argmin()]
    """This is the validation error, which chose the degree. Which set has had no say yet?"""
    training_error = lambda: _TRAINING[_VALIDATION.argmin()]
    """This is the training error. Which result is measured on the held-out set? (slide 44)"""
    test_root_taken = lambda: np.sqrt(_TEST[_VALIDATION.argmin()])
    """This is the square root of the test MSE. Does our formula take a root? (slide 36)"""

    def fitted_on_test_data():
        """These weights were fitted to the test set itself. Which samples should the fit see?"""
        test = reference.x_test, reference.y_test
        return reference.errors_by_degree(*test, *test, reference.candidate_degrees)[0][
            _VALIDATION.argmin()
        ]


@mistakes("fit_verdicts", slide=46)
class FitVerdicts:
    gap_read_as_underfitting = {"A": "underfitting", "D": "underfitting"}
    """This model fits its training data well. Is its trouble the training error, or the gap?"""
    gap_overlooked = {"A": "neither", "D": "neither"}
    """The training error is low. What happens on data that the model has not seen?"""
    small_gap_taken_for_success = {"C": "neither"}
    """The gap is small, but how does the training error compare with the best possible?"""
    high_error_read_as_overfitting = {"B": "overfitting", "C": "overfitting"}
    """Overfitting shows as a large gap. How far apart are these two errors?"""
    noise_read_as_underfitting = {"B": "underfitting"}
    """Noise keeps any model's error on new data at about 2. How much better could this one be?"""
    word_shortened = {"A": "overfit", "C": "underfit", "D": "overfit"}
    """That is not one of the three words allowed. Can you write it out as the question does?"""


@mistakes("bias_and_variance", slide=49)
class BiasAndVariance:
    terms_exchanged = {"P": "high variance", "S": "high bias"}
    """One term is about the training error, and the other about the gap. Which is which?"""
    variance_overlooked = {"Q": "high bias", "S": "neither"}
    """That is not the whole story. How large is the gap between the two errors?"""
    bias_overlooked = {"P": "neither", "Q": "high variance"}
    """That is not the whole story. How does the training error compare with the best possible?"""
    judged_by_validation_error = {"P": "both", "S": "both"}
    """A high validation error can come from either cause, and need not mean both. Is the training
    error high? Is the gap large?"""
    scale_overlooked = {"R": "high bias"}
    """Judge errors by the best possible. How do these compare with 50, and with each other?"""
    high_left_out = {"P": "bias", "S": "variance"}
    """That is not one of the four answers allowed. Can you write it out as the question does?"""
