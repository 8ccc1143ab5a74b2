"""Hints and known mistakes for the capstone."""

from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, mistake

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
        "`range(n_steps)` counts the steps. `-=` would change `w0`, unless you copy it first.",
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


@mistake("survey_weights", slide=37)
def survey_weights_four_children() -> Vector:
    """These are the lecture's weights, from four children. Which table did you fit?"""
    return lecture_weights


@mistake("survey_weights", slide=18)
def survey_weights_no_bias() -> Vector:
    """This is the fit through the origin, with no bias. Which column is missing from your design
    matrix?"""
    return _least_squares(X_survey[:, 1:], y_survey)


@mistake("survey_weights", slide=18)
def survey_weights_bias_left_out() -> Vector:
    """These are the weights for age and height. Where does your solver keep the bias?"""
    return reference.survey_weights[1:]


@mistake("survey_weights", slide=18)
def survey_weights_bias_zero() -> Vector:
    """The bias is 0, as scikit-learn reports when it fits an intercept of its own beside your ones.
    Where does it keep that?"""
    return reference.survey_weights * [0, 1, 1]


@mistake("survey_weights", slide=18)
def survey_weights_bias_last() -> Vector:
    """The numbers are right, with the bias at the end. Where do our ones go?"""
    return reference.survey_weights[[1, 2, 0]]


@mistake("survey_weights", slide=37)
def survey_weights_height_before_age() -> Vector:
    """The weights for age and height have changed places. In which order are your columns?"""
    return reference.survey_weights[[0, 2, 1]]


@mistake("survey_errors", slide=24)
def survey_errors_halved(survey_weights: Vector) -> dict[str, float]:
    """This is half the MSE. Some courses divide by 2N. What do we divide by?"""
    return {name: np.mean(each**2) / 2 for name, each in _residuals(survey_weights).items()}


@mistake("survey_errors", slide=24)
def survey_errors_root_taken(survey_weights: Vector) -> dict[str, float]:
    """This is the square root of the MSE, in kg. Does the formula take a root?"""
    return {name: np.mean(each**2) ** 0.5 for name, each in _residuals(survey_weights).items()}


@mistake("survey_errors", slide=24)
def survey_errors_summed(survey_weights: Vector) -> dict[str, float]:
    """This is the sum of the squared errors. What makes it a mean?"""
    return {name: np.sum(each**2) for name, each in _residuals(survey_weights).items()}


@mistake("survey_errors", slide=37)
def survey_errors_rounded_weights(survey_weights: Vector) -> dict[str, float]:
    """This is the MSE of the lecture's weights rounded to 2 decimals, and a height of 150 cm
    magnifies that rounding. What do you get with `lecture_weights`?"""
    return {"lecture": reference.survey_mse(lecture_weights.round(2))}


@mistake("survey_errors", slide=36)
def survey_errors_training_error(survey_weights: Vector) -> dict[str, float]:
    """This is as small as the lecture's error on its own four children. On which children should it
    be measured?"""
    return {"lecture": 9 / 118}


@mistake("drop_incomplete")
def drop_incomplete_any_column(table: pd.DataFrame, columns: list[str]) -> Any:
    """You drop a row for a gap in any column at all. Which columns should decide?"""
    return table.dropna()


@mistake("drop_incomplete")
def drop_incomplete_other_columns_lost(table: pd.DataFrame, columns: list[str]) -> Any:
    """The right rows are left, but only the named columns. Where would the labels come from
    afterwards?"""
    return table[columns].dropna()


@mistake("drop_incomplete")
def drop_incomplete_all_must_be_missing(table: pd.DataFrame, columns: list[str]) -> Any:
    """You drop a row only when all the named columns are missing. Can a row with one gap be
    used?"""
    return table.dropna(subset=columns, how="all")


@mistake("drop_incomplete")
def drop_incomplete_nothing_dropped(table: pd.DataFrame, columns: list[str]) -> Any:
    """Every row is still there. `dropna` returns a new table, and `NaN` is not equal even to
    itself. Do you keep the result of a test that finds the gaps?"""
    return table


@mistake("drop_incomplete")
def drop_incomplete_filled_with_zero(table: pd.DataFrame, columns: list[str]) -> Any:
    """You fill the gaps with 0, which invents measurements. What should happen to those rows?"""
    return table.fillna(0)


@mistake("drop_incomplete")
def drop_incomplete_first_column_only(table: pd.DataFrame, columns: list[str]) -> Any:
    """Only the first of the named columns is looked at. What about gaps in the others?"""
    return table.dropna(subset=columns[:1])


@mistake("drop_incomplete")
def drop_incomplete_last_column_only(table: pd.DataFrame, columns: list[str]) -> Any:
    """Only the last of the named columns has any effect. Does each pass of a loop start again from
    the whole table?"""
    return table.dropna(subset=columns[-1:])


@mistake("drop_incomplete")
def drop_incomplete_incomplete_rows_kept(table: pd.DataFrame, columns: list[str]) -> Any:
    """These are the rows that should go. Is your condition the wrong way round?"""
    return table[table[columns].isna().any(axis=1)]


@mistake("prepare")
def prepare_own_statistics(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    """You scale `table` with its own mean and standard deviation, so the same bird would get other
    features in other company. Which table should they come from?"""
    return prepare(table, table, columns)


@mistake("prepare")
def prepare_n_minus_one(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    """Your standard deviation divides by N - 1, as pandas does by default. What does its `ddof`
    parameter do?"""
    return _with_ones((table[columns] - train[columns].mean()) / train[columns].std())


@mistake("prepare")
def prepare_own_statistics_and_n_minus_one(
    table: pd.DataFrame, train: pd.DataFrame, columns: list[str]
) -> Any:
    """You scale `table` with its own statistics, and the standard deviation divides by N - 1. Which
    table should they come from, and what does `ddof` do?"""
    return _with_ones((table[columns] - table[columns].mean()) / table[columns].std())


@mistake("prepare", slide=18)
def prepare_no_ones(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    """The features are right, and a column is missing. What does the bias multiply?"""
    return prepare(table, train, columns)[:, 1:]


@mistake("prepare", slide=18)
def prepare_ones_last(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    """Your column of ones comes last. Where do we put it?"""
    return np.roll(prepare(table, train, columns), -1, axis=1)


@mistake("prepare")
def prepare_variance(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    """You divide by the variance. How is the standard deviation related to it?"""
    return _with_ones((table[columns] - train[columns].mean()) / train[columns].var(ddof=0))


@mistake("prepare")
def prepare_one_mean_for_all(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    """You use one mean and one standard deviation for all the features together. Along which axis
    should they be taken?"""
    values = train[columns].to_numpy()
    return _with_ones((table[columns] - values.mean()) / values.std())


@mistake("prepare")
def prepare_missing_brackets(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    """Only the mean is divided by the standard deviation. Which should happen first, the
    subtraction or the division?"""
    return _with_ones(table[columns] - train[columns].mean() / train[columns].std(ddof=0))


@mistake("prepare", slide=36)
def prepare_training_rows(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    """You convert `train`, whatever `table` is. Whose rows should the result have?"""
    return prepare(train, train, columns)


@mistake("prepare")
def prepare_not_scaled(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    """Your features are still in their own units. Where are they standardised?"""
    return _with_ones(table[columns])


@mistake("fit_logistic", slide=51)
def fit_logistic_uphill(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """Your steps go uphill, so the loss grows. Is the gradient subtracted, and is the error the
    probability minus the label?"""
    return fit_logistic(X, y, w0, -learning_rate, n_steps)


@mistake("fit_logistic", slide=69)
def fit_logistic_summed(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """Your steps are N times too long. Is the gradient that of the total loss, or of the mean?"""
    return fit_logistic(X, y, w0, learning_rate * len(y), n_steps)


@mistake("fit_logistic", slide=69)
def fit_logistic_doubled(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """Your steps are twice too long. The MSE's gradient has a 2: does this one?"""
    return fit_logistic(X, y, w0, 2 * learning_rate, n_steps)


@mistake("fit_logistic", slide=51)
def fit_logistic_starts_at_zero(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """You start from zero, whatever `w0` is. Where should the first step begin?"""
    return fit_logistic(X, y, 0 * w0, learning_rate, n_steps)


@mistake("fit_logistic", slide=51)
def fit_logistic_one_step(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """You take one step, whatever `n_steps` is. Is `return` inside the loop, or does each pass
    start again from `w0`?"""
    return fit_logistic(X, y, w0, learning_rate, 1)


@mistake("fit_logistic", slide=51)
def fit_logistic_step_too_few(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """You take one step too few. How many passes does your loop make?"""
    return fit_logistic(X, y, w0, learning_rate, n_steps - 1)


@mistake("fit_logistic", slide=51)
def fit_logistic_step_too_many(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """You take one step too many. How many passes does your loop make?"""
    return fit_logistic(X, y, w0, learning_rate, n_steps + 1)


@mistake("fit_logistic", slide=51)
def fit_logistic_stale_gradient(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """Every step uses the gradient at `w0`. Which weights should the probabilities be worked out
    from in each pass?"""
    return w0 - n_steps * learning_rate * _gradient(X, y, w0)


@mistake("fit_logistic", slide=51)
def fit_logistic_rate_ignored(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """Your steps are as long as the whole gradient. Where is `learning_rate` used?"""
    return fit_logistic(X, y, w0, 1.0, n_steps)


@mistake("fit_logistic", slide=62)
def fit_logistic_no_sigmoid(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Any:
    """Your errors are Xw - y, as in linear regression. What turns the logits into probabilities?"""
    w = w0
    for _ in range(n_steps):
        w = w - learning_rate * X.T @ (X @ w - y) / len(y)
    return w


@mistake("penguin_weights", slide=45)
def penguin_weights_trained_on_all_years() -> Vector:
    """These weights are fitted to all three years, so nothing is left to test on. Which birds
    belong in the training set?"""
    return _FITS["all years"]


@mistake("penguin_weights", slide=45)
def penguin_weights_scaled_with_all_years() -> Vector:
    """Your means and standard deviations include the birds of 2009. Which table should `prepare`
    take them from?"""
    return _FITS["all statistics"]


@mistake("penguin_weights")
def penguin_weights_too_many_dropped() -> Vector:
    """These weights come from 216 birds: those of unknown sex were dropped too. Which columns does
    the model need?"""
    return _FITS["complete rows"]


@mistake("penguin_weights", slide=45)
def penguin_weights_n_minus_one() -> Vector:
    """These weights come from features whose standard deviation divides by N - 1. Does your
    `prepare` pass its checks?"""
    stretch = np.sqrt(len(X_train) / (len(X_train) - 1))
    return reference.penguin_weights * [1, stretch, stretch]


@mistake("penguin_weights", slide=55)
def penguin_weights_classes_exchanged() -> Vector:
    """Every sign is reversed, so this model predicts 'not a Chinstrap'. Which birds have the label
    1?"""
    return -reference.penguin_weights


@mistake("penguin_weights", slide=62)
def penguin_weights_depth_before_length() -> Vector:
    """The weights for length and depth have changed places. In which order is `bill_columns`?"""
    return reference.penguin_weights[[0, 2, 1]]


@mistake("penguin_confusion", slide=56)
def penguin_confusion_negatives_first() -> Matrix:
    """This is scikit-learn's layout, with class 0 first. Which count is at the top left of ours?"""
    return np.flip(_RIGHT_CONFUSION)


@mistake("penguin_confusion", slide=56)
def penguin_confusion_rows_are_predictions() -> Matrix:
    """Your false positives and false negatives have changed places. Are the rows the truth, or the
    predictions?"""
    return _RIGHT_CONFUSION.T


@mistake("penguin_confusion", slide=36)
def penguin_confusion_training_set() -> Matrix:
    """These are the 223 training birds, which the model has already seen. Which birds should test
    it?"""
    return _confusion(train_birds, train_birds)


@mistake("penguin_confusion", slide=36)
def penguin_confusion_all_years() -> Matrix:
    """These are all 342 birds, most of which the model was trained on. Which birds should test
    it?"""
    return _confusion(measured, train_birds)


@mistake("penguin_confusion", slide=45)
def penguin_confusion_scaled_by_itself() -> Matrix:
    """The test birds were scaled with their own statistics. Which table should `prepare` take them
    from?"""
    return _confusion(test_birds, test_birds)


@mistake("penguin_confusion", slide=62)
def penguin_confusion_threshold_on_logits() -> Matrix:
    """You compare the logits with 0.5. Which logit gives a probability of 0.5?"""
    return _confusion(test_birds, train_birds, cut=0.5)


@mistake("penguin_confusion")
def penguin_confusion_too_many_dropped() -> Matrix:
    """Two test birds of unknown sex are missing. Which columns does the model need?"""
    return _confusion(test_birds.dropna(), train_birds)


@mistake("penguin_scores", slide=56)
def penguin_scores_exchanged(penguin_confusion: Matrix) -> dict[str, float]:
    """Precision and recall have changed places. Which one divides by the birds predicted to be
    Chinstraps?"""
    scores = reference.penguin_scores(penguin_confusion)
    return {"precision": scores["recall"], "recall": scores["precision"]}


@mistake("penguin_scores", slide=56)
def penguin_scores_of_the_other_class(penguin_confusion: Matrix) -> dict[str, float]:
    """This score treats 'other' as the positive class. Which row and column belong to the
    Chinstraps?"""
    scores = reference.penguin_scores(np.flip(penguin_confusion))
    return {name: scores[name] for name in ("precision", "recall")}


@mistake("penguin_scores", slide=56)
def penguin_scores_always_chinstrap(penguin_confusion: Matrix) -> dict[str, float]:
    """This is the share of Chinstraps. For which birds is the answer 'other' right?"""
    return {"baseline": 1 - reference.penguin_scores(penguin_confusion)["baseline"]}


@mistake("penguin_scores", slide=56)
def penguin_scores_coin_toss(penguin_confusion: Matrix) -> dict[str, float]:
    """A half is what tossing a coin scores. How many of the test birds are not Chinstraps?"""
    return {"baseline": 0.5}
