import numpy as np
import pandas as pd
import pytest

from autograder.checks import agrees

X, Y = np.array([[0.0], [1.0], [2.0], [5.0]]), np.array([1.0, 2.0, 6.0, 7.0])


def samples(rng, rows=7, columns=3):
    return rng.normal(2, 1, (rows, columns)).round(2), rng.normal(5, 3, rows).round(2)


def learnt(Ridge, penalty, X, y):
    model = Ridge(penalty)
    model.fit(X, y)
    return {"weights": model.weights, "bias": model.bias}


def predicted(Ridge, penalty, X, y, new_X):
    model, other = Ridge(penalty), Ridge(penalty + 1)
    model.fit(X, y)
    other.fit(X, -y)  # which must leave the first model alone
    return model.predict(new_X)


test_weights_and_bias = agrees(
    "Ridge", (2.0, X, Y), (0, X, Y), lambda rng: (rng.uniform(1, 9), *samples(rng)), call=learnt
)
test_predictions = agrees(
    "Ridge", lambda rng: (0.5, *samples(rng, 3, 4), samples(rng, 2, 4)[0]), call=predicted
)


@pytest.mark.exercise("Ridge")
def test_fit_returns_the_model(student):
    """`fit` returns the model itself."""
    model = student.Ridge(1)
    assert model.fit(X, Y) is model, "`fit` gave something else. What should it return?"


@pytest.mark.exercise("Ridge")
def test_negative_penalty(student):
    """A negative penalty raises a ValueError."""
    with pytest.raises(ValueError):
        student.Ridge(-1)


class Mean:
    """Predicts the mean of every target that it has ever been shown, plus the first feature."""

    def __init__(self):
        self.seen = []

    def fit(self, X, y):
        self.seen += list(y)
        return self

    def predict(self, X):
        return np.mean(self.seen) + np.asarray(X)[:, 0]


test_fold_errors = agrees(
    "cross_validate",
    (X, Y, 2),
    (X, Y, 4),
    lambda rng: (*samples(rng, 8), 3),
    call=lambda cross_validate, *data: cross_validate(Mean, *data),
)
test_scores = agrees(
    "score_table", (X, Y, [0.5, 4.0], 2), lambda rng: (*samples(rng, 8), [10.0, 0.1, 1.0], 3)
)


def table(rng):
    errors = rng.uniform(1, 9, (4, 2)).round(1)
    return (pd.DataFrame(errors, [0.1, 1.0, 10.0, 100.0], ["training", "validation"]),)


test_plot = agrees("plot_scores", table)
