"""Hints and known mistakes for the capstone."""

from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, mistakes

from . import reference
from .reference import (
    X_survey,
    X_train,
    bill_columns,
    count_outcomes,
    fit_logistic,
    is_chinstrap,
    lecture_weights,
    measured,
    penguins,
    prepare,
    test_birds,
    train_birds,
    y_survey,
)

HINTS = {
    "survey_weights": [
        "The design matrix has a column of ones, then the ages, then the heights.",
        "`children[[...]].to_numpy()` gives some columns as an array.",
        "Use your `normal_equations`, `np.linalg.solve` or `np.linalg.lstsq`.",
    ],
    "survey_errors": [
        "Use the survey's design matrix and labels both times. Only the weights change.",
        "No weights can have a smaller MSE on the survey than its least-squares ones.",
    ],
    "drop_incomplete": [
        "Only the named columns decide which rows stay, and the rows that stay are kept whole.",
        "A row stays when every one of the named columns has a value.",
        "Read about the `subset` parameter of `DataFrame.dropna`.",
    ],
    "prepare": [
        "The rows come from `table`. The means and standard deviations come from `train`.",
        "Scale each column by itself, and add the ones last of all: their spread is 0.",
        "`train[columns].to_numpy()` has `mean` and `std`, with `axis=0`. See `np.column_stack`.",
    ],
    "fit_logistic": [
        "Every step starts from the weights that the last one left.",
        "In each pass work out the probabilities, then the gradient, then the new weights.",
        "`range(steps)` counts the steps. `-=` would change `w0`, unless you copy it first.",
    ],
    "penguin_weights": [
        "A condition on a column, in square brackets, picks rows of a table. Count your two sets.",
        "For the training matrix, the table to convert and the training table are the same.",
        "Compare `species` with a name. `.to_numpy(dtype=int)` turns the result into labels.",
    ],
    "penguin_confusion": [
        "Pass the test birds to `prepare` as `table`, and the training birds as `train`.",
        "`&` combines two arrays of True and False, and `np.sum` counts the Trues.",
        "The four counts add up to 119, and the first row to the number of Chinstraps in 2009.",
    ],
    "penguin_scores": [
        "Precision uses the first column of your matrix, and recall its first row.",
        "Always answering 'other' is right for exactly the birds that are truly other.",
    ],
}


def _least_squares(X: Matrix, y: Vector) -> Vector:
    return np.linalg.lstsq(X, y, rcond=None)[0]


def _residuals(survey_weights: Vector) -> dict[str, Vector]:
    models = {"survey": np.ravel(survey_weights), "lecture": lecture_weights}
    return {name: X_survey @ w - y_survey for name, w in models.items()}


def _with_ones(features: Any) -> Matrix:
    return np.c_[np.ones(len(features)), features]


def _gradient(X: Matrix, y: Vector, w: Vector) -> Vector:
    return X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y)


def _trained(X: Matrix, birds: pd.DataFrame) -> Vector:
    return fit_logistic(X, is_chinstrap(birds), np.zeros(X.shape[1]), 1.0, 1000)


def _confusion(birds: pd.DataFrame, scaled_by: pd.DataFrame, cut: float = 0) -> Matrix:
    logits = prepare(birds, scaled_by, bill_columns) @ reference.penguin_weights
    return count_outcomes(is_chinstrap(birds), logits >= cut)


_COMPLETE = penguins.dropna().query("year < 2009")


_RIGHT_CONFUSION = _confusion(test_birds, train_birds)


# Every secret's rubric asks for the typed mistakes again, so the descents are run once.
_FITS = {
    "all years": _trained(prepare(measured, measured, bill_columns), measured),
    "all statistics": _trained(prepare(train_birds, measured, bill_columns), train_birds),
    "complete rows": _trained(prepare(_COMPLETE, _COMPLETE, bill_columns), _COMPLETE),
}


@mistakes("survey_weights", slide=18)
class SurveyWeights:
    four_children = lambda: lecture_weights
    """These are the lecture's weights, from four children. Which table did you fit? (slide 37)"""
    no_bias = lambda: _least_squares(X_survey[:, 1:], y_survey)
    """This fit goes through the origin. Which column is missing from your design matrix?"""
    bias_left_out = lambda: reference.survey_weights[1:]
    """These are the weights for age and height. Where does your solver keep the bias?"""
    bias_zero = lambda: reference.survey_weights * [0, 1, 1]
    """The bias is 0, as scikit-learn reports when it fits an intercept of its own beside your ones.
    Where does it keep that?"""
    bias_last = lambda: reference.survey_weights[[1, 2, 0]]
    """The numbers are right, with the bias at the end. Where do our ones go?"""
    height_before_age = lambda: reference.survey_weights[[0, 2, 1]]
    """The weights for age and height are swapped. In which order are your columns? (slide 37)"""


@mistakes("survey_errors", slide=24)
class SurveyErrors:
    training_error = lambda survey_weights: {"lecture": 9 / 118}
    """This is as small as the lecture's error on its own four children. On which children should it
    be measured? (slide 36)"""

    def halved(survey_weights):
        """This is half the MSE. Some courses divide by 2N. What do we divide by?"""
        return {name: np.mean(each**2) / 2 for name, each in _residuals(survey_weights).items()}

    def root_taken(survey_weights):
        """This is the square root of the MSE, in kg. Does the formula take a root?"""
        return {name: np.mean(each**2) ** 0.5 for name, each in _residuals(survey_weights).items()}

    def summed(survey_weights):
        """This is the sum of the squared errors. What makes it a mean?"""
        return {name: np.sum(each**2) for name, each in _residuals(survey_weights).items()}

    def rounded_weights(survey_weights):
        """This is the MSE of the lecture's weights rounded to 2 decimals, and a height of 150 cm
        magnifies that rounding. What do you get with `lecture_weights`? (slide 37)"""
        return {"lecture": reference.survey_mse(lecture_weights.round(2))}


@mistakes("drop_incomplete")
class DropIncomplete:
    any_column = lambda table, columns: table.dropna()
    """You drop a row for a gap in any column at all. Which columns should decide?"""
    other_columns_lost = lambda table, columns: table[columns].dropna()
    """The right rows are left, but only the named columns. Where would the labels come from?"""
    all_must_be_missing = lambda table, columns: table.dropna(subset=columns, how="all")
    """You drop a row only when all the named columns are missing. Is a row with one gap usable?"""
    nothing_dropped = lambda table, columns: table
    """Every row is still there. `dropna` returns a new table, and `NaN` is not equal even to
    itself. Do you keep the result of a test that finds the gaps?"""
    filled_with_zero = lambda table, columns: table.fillna(0)
    """You fill the gaps with 0, which invents measurements. What should happen to those rows?"""
    first_column_only = lambda table, columns: table.dropna(subset=columns[:1])
    """Only the first of the named columns is looked at. What about gaps in the others?"""
    last_column_only = lambda table, columns: table.dropna(subset=columns[-1:])
    """Only the last of the named columns has any effect. Does each pass of a loop start again from
    the whole table?"""
    incomplete_rows_kept = lambda table, columns: table[table[columns].isna().any(axis=1)]
    """These are the rows that should go. Is your condition the wrong way round?"""


@mistakes("prepare")
class Prepare:
    own_statistics = lambda table, train, columns: prepare(table, table, columns)
    """You scale `table` with its own mean and standard deviation, so the same bird would get other
    features in other company. Which table should they come from?"""
    no_ones = lambda table, train, columns: prepare(table, train, columns)[:, 1:]
    """The features are right, and a column is missing. What does the bias multiply? (slide 18)"""
    ones_last = lambda table, train, columns: np.roll(prepare(table, train, columns), -1, axis=1)
    """Your column of ones comes last. Where do we put it? (slide 18)"""
    training_rows = lambda table, train, columns: prepare(train, train, columns)
    """You convert `train`, whatever `table` is. Whose rows should the result have? (slide 36)"""
    not_scaled = lambda table, train, columns: _with_ones(table[columns])
    """Your features are still in their own units. Where are they standardised?"""

    def n_minus_one(table, train, columns):
        """Your deviation divides by N - 1, as pandas's does. What does its `ddof` parameter do?"""
        return _with_ones((table[columns] - train[columns].mean()) / train[columns].std())

    def variance(table, train, columns):
        """You divide by the variance. How is the standard deviation related to it?"""
        return _with_ones((table[columns] - train[columns].mean()) / train[columns].var(ddof=0))

    def one_mean_for_all(table, train, columns):
        """You use one mean and one standard deviation for all the features together. Along which
        axis should they be taken?"""
        values = train[columns].to_numpy()
        return _with_ones((table[columns] - values.mean()) / values.std())

    def missing_brackets(table, train, columns):
        """Only the mean is divided by the standard deviation. Which should happen first, the
        subtraction or the division?"""
        return _with_ones(table[columns] - train[columns].mean() / train[columns].std(ddof=0))


@mistakes("fit_logistic", slide=51)
class FitLogistic:
    uphill = lambda X, y, w0, rate, steps: fit_logistic(X, y, w0, -rate, steps)
    """Your steps go uphill, so the loss grows. Is the gradient subtracted, and is the error the
    probability minus the label?"""
    summed = lambda X, y, w0, rate, steps: fit_logistic(X, y, w0, rate * len(y), steps)
    """Your steps are N times too long. Is the loss a total, or a mean? (slide 69)"""
    doubled = lambda X, y, w0, rate, steps: fit_logistic(X, y, w0, 2 * rate, steps)
    """Your steps are twice too long. The MSE's gradient has a 2: does this one? (slide 69)"""
    starts_at_zero = lambda X, y, w0, rate, steps: fit_logistic(X, y, 0 * w0, rate, steps)
    """You start from zero, whatever `w0` is. Where should the first step begin?"""
    one_step = lambda X, y, w0, rate, steps: fit_logistic(X, y, w0, rate, 1)
    """You take one step, whatever `n_steps` is. Is `return` inside the loop, or does each pass
    start again from `w0`?"""
    step_too_few = lambda X, y, w0, rate, steps: fit_logistic(X, y, w0, rate, steps - 1)
    """You take one step too few. How many passes does your loop make?"""
    step_too_many = lambda X, y, w0, rate, steps: fit_logistic(X, y, w0, rate, steps + 1)
    """You take one step too many. How many passes does your loop make?"""
    stale_gradient = lambda X, y, w0, rate, steps: w0 - steps * rate * _gradient(X, y, w0)
    """Every step uses the gradient at `w0`. Which weights should the probabilities be worked out
    from in each pass?"""
    rate_ignored = lambda X, y, w0, rate, steps: fit_logistic(X, y, w0, 1.0, steps)
    """Your steps are as long as the whole gradient. Where is `learning_rate` used?"""

    def no_sigmoid(X, y, w0, rate, steps):
        """Your errors are Xw - y. What turns the logits into probabilities? (slide 62)"""
        w = w0
        for _ in range(steps):
            w = w - rate * X.T @ (X @ w - y) / len(y)
        return w


@mistakes("penguin_weights")
class PenguinWeights:
    trained_on_all_years = lambda: _FITS["all years"]
    """These weights are fitted to all three years, so nothing is left to test on. Which birds
    belong in the training set? (slide 45)"""
    scaled_with_all_years = lambda: _FITS["all statistics"]
    """Your means and standard deviations include the birds of 2009. Which table should `prepare`
    take them from? (slide 45)"""
    too_many_dropped = lambda: _FITS["complete rows"]
    """These weights come from 216 birds: those of unknown sex were dropped too. Which columns does
    the model need?"""
    classes_exchanged = lambda: -reference.penguin_weights
    """This model predicts 'not a Chinstrap'. Which birds have the label 1? (slide 55)"""
    depth_before_length = lambda: reference.penguin_weights[[0, 2, 1]]
    """The weights for length and depth are swapped. In which order is `bill_columns`? (slide 62)"""

    def n_minus_one():
        """These weights come from features whose standard deviation divides by N - 1. Does your
        `prepare` pass its checks? (slide 45)"""
        stretch = np.sqrt(len(X_train) / (len(X_train) - 1))
        return reference.penguin_weights * [1, stretch, stretch]


@mistakes("penguin_confusion")
class PenguinConfusion:
    negatives_first = lambda: np.flip(_RIGHT_CONFUSION)
    """This is scikit-learn's layout, with class 0 first. What is at our top left? (slide 56)"""
    rows_are_predictions = lambda: _RIGHT_CONFUSION.T
    """Your false positives and false negatives have changed places. Are the rows the truth, or the
    predictions? (slide 56)"""
    training_set = lambda: _confusion(train_birds, train_birds)
    """These are the 223 training birds, which the model has already seen. Which birds should test
    it? (slide 36)"""
    all_years = lambda: _confusion(measured, train_birds)
    """These are all 342 birds, most of them trained on. Which birds should test it? (slide 36)"""
    scaled_by_itself = lambda: _confusion(test_birds, test_birds)
    """The test birds were scaled with their own statistics. Which table should `prepare` take them
    from? (slide 45)"""
    threshold_on_logits = lambda: _confusion(test_birds, train_birds, cut=0.5)
    """You compare the logits with 0.5. Which logit gives a probability of 0.5? (slide 62)"""
    too_many_dropped = lambda: _confusion(test_birds.dropna(), train_birds)
    """Two test birds of unknown sex are missing. Which columns does the model need?"""


@mistakes("penguin_scores", slide=56)
class PenguinScores:
    coin_toss = lambda penguin_confusion: {"baseline": 0.5}
    """A half is what tossing a coin scores. How many of the test birds are not Chinstraps?"""

    def exchanged(penguin_confusion):
        """Precision and recall are swapped. Which divides by the predicted Chinstraps?"""
        scores = reference.penguin_scores(penguin_confusion)
        return {"precision": scores["recall"], "recall": scores["precision"]}

    def of_the_other_class(penguin_confusion):
        """This score treats 'other' as the positive class. Where are the Chinstraps' counts?"""
        scores = reference.penguin_scores(np.flip(penguin_confusion))
        return {name: scores[name] for name in ("precision", "recall")}

    def always_chinstrap(penguin_confusion):
        """This is the share of Chinstraps. For which birds is the answer 'other' right?"""
        return {"baseline": 1 - reference.penguin_scores(penguin_confusion)["baseline"]}
