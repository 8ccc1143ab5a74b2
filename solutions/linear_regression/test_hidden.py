"""The checks that give marks for linear_regression.

Each function meets one square X, on which a product taken in the wrong order gives numbers that
identify it. That call never has a check to itself, since some wrong answers are right there.
"""

import numpy as np
import pytest

from autograder.checks import assert_close

from . import reference

CASES = pytest.mark.parametrize(
    "what, sizes",
    [
        ("one feature", [(3, 1), (11, 1)]),
        ("two features", [(7, 2), (3, 2)]),
        ("several features", [(9, 4), (13, 3)]),
        ("many samples", [(60, 5)]),
    ],
    ids=["one", "two", "several", "many"],
)


def weights(rng, features):
    """None is near zero, so leaving one out always shows."""
    sizes = rng.uniform(0.6, 3, features + 1).round(2)
    return sizes * rng.choice([-1, 1], features + 1)


def design(rng, samples, features):
    """Augmented and well-conditioned, with features that are not centred.

    Means below 1 make the ones the first pivot, so a second column of ones is exactly singular.
    """
    while True:
        X = np.c_[np.ones(samples), rng.uniform(-2, 3, (samples, features)).round(2)]
        means = np.abs(X[:, 1:].mean(axis=0))
        if np.linalg.norm(X, -2) > 1 and means.min() > 0.1 and means.max() < 0.9:
            return X


def problem(rng, samples, features):
    X = design(rng, samples, features)
    return X, (X @ weights(rng, features) + rng.normal(0, 1.5, samples)).round(2)


def away_from_the_minimum(rng, samples, features):
    """Residuals of both signs, which do not cancel."""
    while True:
        X, y = problem(rng, samples, features)
        w = weights(rng, features)
        residuals = X @ w - y
        if residuals.min() < -0.5 and residuals.max() > 0.5 and abs(residuals.mean()) > 0.3:
            return X, y, w


@pytest.mark.exercise("predict")
@CASES
def test_predictions(student, rng, what, sizes):
    """Predicts every row, with {what}."""
    for samples, features in sizes:
        X, w = design(rng, samples, features), weights(rng, features)
        assert_close(student.predict(X, w), reference.predict(X, w))


@pytest.mark.exercise("mse")
@CASES
def test_errors(student, rng, what, sizes):
    """The mean squared error is right with {what}."""
    for samples, features in sizes:
        X, y, w = away_from_the_minimum(rng, samples, features)
        assert_close(student.mse(X, y, w), reference.mse(X, y, w))


def contest(rng, samples, features, count, winner):
    """Candidates whose best is at `winner`, and would lose if the residuals were not squared."""
    while True:
        X, y = problem(rng, samples, features)
        best = reference.normal_equations(X, y)
        candidates = (best + rng.normal(0, 0.8, (count, features + 1))).round(2)
        residuals = candidates @ X.T - y
        errors = np.mean(residuals**2, axis=1)
        first, second = np.argsort(errors)[:2]
        rivals = np.abs(residuals).mean(axis=1).argmin(), residuals.mean(axis=1).argmin()
        if first not in rivals and errors[second] > 1.01 * errors[first]:
            candidates[[first, winner]] = candidates[[winner, first]]
            return X, y, candidates


@pytest.mark.exercise("best_candidate")
@pytest.mark.parametrize(
    "what, contests",
    [
        ("a few candidates", [(5, 1, 4, 2), (6, 1, 3, 0)]),
        ("several features", [(9, 3, 6, 5), (8, 2, 7, 3)]),
        ("many candidates", [(12, 2, 30, 11), (10, 4, 25, 17)]),
    ],
    ids=["few", "features", "many"],
)
def test_best_candidates(student, rng, what, contests):
    """Finds the lowest error with {what}."""
    for sizes in contests:
        X, y, candidates = contest(rng, *sizes)
        expected = reference.best_candidate(X, y, candidates)
        assert_close(student.best_candidate(X, y, candidates), expected)


@pytest.mark.exercise("mse_gradient")
@CASES
def test_gradients(student, rng, what, sizes):
    """The gradient is right away from the minimum, with {what}."""
    for samples, features in sizes:
        X, y, w = away_from_the_minimum(rng, samples, features)
        assert_close(student.mse_gradient(X, y, w), reference.mse_gradient(X, y, w))


@pytest.mark.exercise("normal_equations")
@CASES
def test_best_weights(student, rng, what, sizes):
    """Finds the best weights for noisy labels, with {what}."""
    for samples, features in sizes:
        X, y = problem(rng, samples, features)
        assert_close(student.normal_equations(X, y), reference.normal_equations(X, y))


@pytest.mark.exercise("normal_equations")
def test_best_weights_in_mixed_units(student, rng):
    """Finds the best weights when the features have very different sizes."""
    X, y = problem(rng, 15, 3)
    means = X.mean(axis=0)
    X, y = ((X - means) * [1, 1, 8, 60] + means).round(2), y / 50
    assert_close(student.normal_equations(X, y), reference.normal_equations(X, y))


@pytest.mark.exercise("held_out_mse")
@pytest.mark.parametrize(
    "what, sizes",
    [
        ("one feature", [(4, 3, 1), (12, 5, 1)]),
        ("several features", [(14, 6, 3), (20, 9, 4)]),
        ("more test samples than training samples", [(7, 16, 2), (9, 25, 3)]),
    ],
    ids=["one", "several", "large_test_set"],
)
def test_held_out_errors(student, rng, what, sizes):
    """The test error is right with {what}."""
    for training, testing, features in sizes:
        sets = *problem(rng, training, features), *problem(rng, testing, features)
        assert_close(student.held_out_mse(*sets), reference.held_out_mse(*sets))
