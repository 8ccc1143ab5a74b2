from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, Written

shrinking_slopes = [24 / (8 + penalty) for penalty in (0, 2, 24)]


class Ridge:
    def __init__(self, penalty: float) -> None:
        if penalty < 0:
            raise ValueError("The penalty cannot be negative.")
        self.penalty = penalty

    def fit(self, X: Matrix, y: Vector) -> "Ridge":
        means = X.mean(axis=0)
        centred = X - means
        system = centred.T @ centred + self.penalty * np.eye(X.shape[1])
        self.weights = np.linalg.solve(system, centred.T @ (y - y.mean()))
        self.bias = y.mean() - means @ self.weights
        return self

    def predict(self, X: Matrix) -> Vector:
        return X @ self.weights + self.bias


def cross_validate(make_model: Callable[[], Any], X: Matrix, y: Vector, k: int) -> Vector:
    errors = []
    for fold in range(k):
        is_held = np.arange(len(y)) % k == fold
        model = make_model().fit(X[~is_held], y[~is_held])
        errors.append(np.mean((model.predict(X[is_held]) - y[is_held]) ** 2))
    return np.array(errors)


def score_table(X: Matrix, y: Vector, penalties: list[float], k: int) -> pd.DataFrame:
    def scores(penalty: float) -> dict[str, float]:
        return {
            "training": np.mean((Ridge(penalty).fit(X, y).predict(X) - y) ** 2),
            "validation": cross_validate(lambda: Ridge(penalty), X, y, k).mean(),
        }

    return pd.DataFrame([scores(each) for each in penalties], index=penalties)


def plot_scores(table: pd.DataFrame) -> None:
    _, ax = plt.subplots(figsize=(6, 3.8), layout="constrained")
    ax.plot(table.index, table["training"], "o--", label="training")
    ax.plot(table.index, table["validation"], "s-", label="validation")
    ax.set(xscale="log", xlabel="penalty", ylabel="MSE")
    ax.legend()


which_penalty = Written(
    "A penalty of 1, which has the lowest validation error. With a smaller one the weights grow to "
    "fit the noise in so few children, and the model overfits. With a larger one they shrink until "
    "the model predicts nearly the mean for everyone, and it underfits. The training error only "
    "rises with the penalty, since the penalty pulls the weights away from those that minimise it, "
    "so it would always choose the smallest.",
    rubric=[
        (0.5, "The penalty with the lowest validation error is chosen."),
        (0.5, "Too small a penalty overfits."),
        (0.5, "Too large a penalty underfits."),
        (0.5, "The training error is always lowest at the smallest penalty."),
    ],
)

HINTS = {
    "shrinking_slopes": ["The two sums are the same each time. Only the denominator grows."],
    "Ridge": [
        "What `fit` works out, `predict` can use only if it was stored on `self`.",
        "`X.mean(axis=0)` has one mean for each column. How many rows must the identity have?",
    ],
    "cross_validate": [
        "`np.arange(len(y)) % k` gives each sample's fold. Compare it with one fold for a mask.",
        "Call `make_model()` inside the loop. `~mask` picks the samples that `mask` leaves out.",
    ],
    "score_table": [
        "`lambda: Ridge(penalty)` is a function that makes a new model.",
        "`pd.DataFrame` takes a dict of columns, and the rows' labels as `index`.",
    ],
    "plot_scores": ["The penalties are in `table.index`. `ax.set` takes labels and scales."],
}
