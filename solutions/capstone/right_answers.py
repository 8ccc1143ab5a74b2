"""Other ways to be right, which the checks must accept."""

import math
import statistics
from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, right_answer


@right_answer("survey_weights")
def weights_rounded() -> tuple[float, ...]:
    return (-54.35, 0.84, 0.64)


@right_answer("survey_errors")
def errors_rounded() -> dict[str, float]:
    return {"survey": 145, "lecture": 453}


@right_answer("survey_errors")
def errors_from_the_slides_weights() -> dict[str, float]:
    return {"survey": 145.4, "lecture": 452.876}


@right_answer("drop_incomplete")
def drop_by_mask(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return table[table[columns].notna().all(axis=1)].reset_index(drop=True)


@right_answer("drop_incomplete")
def drop_column_by_column(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    for name in columns:
        table = table[~np.isnan(table[name])]
    return table


@right_answer("drop_incomplete")
def drop_row_by_row(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame([row for _, row in table.iterrows() if not row[columns].hasnans])


@right_answer("prepare")
def prepare_with_arrays(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Matrix:
    known = train[columns].to_numpy()
    scaled = (table[columns].to_numpy() - known.mean(axis=0)) / (known.std(axis=0) + 1e-8)
    return np.insert(scaled, 0, 1, axis=1)


@right_answer("prepare")
def prepare_with_lists(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    scales = [(c, statistics.mean(train[c]), statistics.pstdev(train[c])) for c in columns]
    return [[1] + [(row[c] - m) / s for c, m, s in scales] for _, row in table.iterrows()]


@right_answer("prepare")
def prepare_as_table(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Any:
    result = pd.DataFrame({"bias": 1}, index=table.index)
    for name in columns:
        result[name] = (table[name] - np.mean(train[name])) / np.std(train[name])
    return result


@right_answer("fit_logistic")
def fit_with_loops(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    w = list(w0)
    for _ in range(n_steps):
        errors = [1 / (1 + math.exp(-sum(row * w))) - label for row, label in zip(X, y)]
        w = [each - learning_rate * np.mean(errors * X[:, j]) for j, each in enumerate(w)]
    return w


@right_answer("fit_logistic")
def fit_with_columns(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    w = np.array(w0).reshape(-1, 1)
    for _ in range(n_steps):
        p = np.clip((1 + np.tanh(X @ w / 2)) / 2, 1e-7, 1 - 1e-7)
        w += learning_rate / len(X) * X.T.dot(y[:, None] - p)
    return w


@right_answer("fit_logistic")
def fit_by_recursion(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    def after(steps: int) -> Vector:
        if steps == 0:
            return w0
        w = after(steps - 1)
        return w - learning_rate * (np.exp(-np.logaddexp(0, -X @ w)) - y) @ X / y.size

    return after(n_steps)


@right_answer("penguin_weights")
def penguin_weights_rounded() -> list[float]:
    return [-2.34, 2.08, 1.57]


@right_answer("penguin_confusion")
def confusion_as_table() -> pd.DataFrame:
    return pd.DataFrame([[17.0, 7.0], [9.0, 86.0]], columns=["Chinstrap", "other"])


@right_answer("penguin_scores")
def scores_rounded() -> dict[str, Any]:
    return {"accuracy": 0.87, "precision": 0.654, "recall": "17/24", "baseline": 0.8}
