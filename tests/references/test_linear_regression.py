"""The linear_regression references against independent oracles."""

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from autograder.checks import dataset
from solutions.linear_regression import reference

pytestmark = pytest.mark.quick

NIST_LONGLEY = [
    -3482258.63459582,
    15.0618722713733,
    -0.358191792925910e-01,
    -2.02022980381683,
    -1.03322686717359,
    -0.511041056535807e-01,
    1829.15146461355,
]

seeded = settings(derandomize=True, max_examples=15, deadline=None, database=None)


@st.composite
def problems(draw):
    features = draw(st.integers(1, 5))
    samples = features + draw(st.integers(4, 20))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    X = np.c_[np.ones(samples), rng.normal(1, 2, (samples, features))]
    return X, rng.normal(0, 3, samples), rng.normal(0, 2, features + 1)


def exact_weights(X, y):
    X, y = (sympy.Matrix(each).applyfunc(sympy.Rational) for each in (X, y))
    return (X.T * X).LUsolve(X.T * y)


@pytest.fixture(scope="module")
def longley():
    """As text, so that the exact solution starts from the published decimals."""
    table = pd.read_csv(dataset(reference.__file__, "longley.csv"), dtype=str)
    labels = table.pop("TOTEMP")
    table.insert(0, "ones", "1")
    return table.to_numpy().tolist(), labels.tolist()


def test_longley_keeps_nine_digits_of_the_certified_values(longley):
    X, y = (np.array(each, dtype=float) for each in longley)
    assert_allclose(reference.normal_equations(X, y), NIST_LONGLEY, rtol=1e-9, atol=0)


def test_longley_keeps_nine_digits_of_the_exact_fractions(longley):
    exact = [float(each) for each in exact_weights(*longley)]
    X, y = (np.array(each, dtype=float) for each in longley)
    assert_allclose(exact, NIST_LONGLEY, rtol=1e-14, atol=0)
    assert_allclose(reference.normal_equations(X, y), exact, rtol=1e-9, atol=0)


def test_the_children():
    X, y = reference.X_children, reference.y_children
    assert list(59 * exact_weights(X, y)) == [1970, 246, -19]
    assert_allclose(reference.children_weights, np.array([1970, 246, -19]) / 59, rtol=1e-11)
    assert reference.children_mse == pytest.approx(9 / 118, rel=1e-11)
    assert round(reference.mse(X, y, np.array([33.38983, 4.1695, -0.3220])), 6) == 0.076289
    assert round(reference.mse(X, y, np.array([33.39, 4.17, -0.32])), 4) == 0.1409


@seeded
@given(problems())
def test_the_fit_agrees_with_scikit_learn(problem):
    X, y, _ = problem
    model = LinearRegression().fit(X[:, 1:], y)
    w = reference.normal_equations(X, y)
    assert_allclose(w, [model.intercept_, *model.coef_], atol=1e-9)
    assert_allclose(reference.predict(X, w), model.predict(X[:, 1:]), atol=1e-9)
    assert_allclose(reference.mse_gradient(X, y, w), 0, atol=1e-9)


@seeded
@given(problems())
def test_the_errors_agree_with_scikit_learn(problem):
    X, y, w = problem
    assert reference.mse(X, y, w) == pytest.approx(mean_squared_error(y, X @ w))
    model = LinearRegression().fit(X[3:, 1:], y[3:])
    expected = mean_squared_error(y[:3], model.predict(X[:3, 1:]))
    assert reference.held_out_mse(X[3:], y[3:], X[:3], y[:3]) == pytest.approx(expected)


@seeded
@given(problems())
def test_the_gradient_and_hessian_agree_with_finite_differences(problem):
    X, y, w = problem

    def slopes(f):
        return [(f(X, y, w + h) - f(X, y, w - h)) / 2e-4 for h in 1e-4 * np.eye(len(w))]

    assert_allclose(reference.mse_gradient(X, y, w), slopes(reference.mse), atol=1e-6)
    assert_allclose(slopes(reference.mse_gradient), 2 / len(y) * X.T @ X, atol=1e-6)


@seeded
@given(problems())
def test_no_candidate_beats_the_normal_equations(problem):
    X, y, w = problem
    best = reference.normal_equations(X, y)
    candidates = np.array([w, best + 0.01 * w, best, best - 0.01 * w])
    assert_allclose(reference.best_candidate(X, y, candidates), best)
