from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

from solutions.optimisation import reference

pytestmark = pytest.mark.quick

seeded = settings(derandomize=True, max_examples=10, deadline=None)
CHILDREN_KG = np.array([17.0, 21.0, 28.0, 31.0])


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, d = draw(st.integers(12, 16)), draw(st.integers(2, 4))
    X = np.c_[np.ones(n), rng.normal(size=(n, d - 1))]
    return X, rng.normal(size=n), rng.normal(size=d)


@seeded
@given(problems(), st.integers(0, 4))
def test_descent_follows_the_symbolic_gradient(problem, n_steps):
    X, y, w0 = problem
    symbols = sympy.symbols(f"w:{len(w0)}")
    misses = sympy.Matrix(X) * sympy.Matrix(symbols) - sympy.Matrix(y)
    gradient = sympy.lambdify(symbols, [(misses.dot(misses) / len(y)).diff(s) for s in symbols])
    w, losses = w0.copy(), [mean_squared_error(y, X @ w0)]
    for _ in range(n_steps):
        w -= 0.1 * np.array(gradient(*w))
        losses.append(mean_squared_error(y, X @ w))
    assert reference.gradient_descent(X, y, w0, 0.1, n_steps) == pytest.approx(w)
    assert reference.loss_curve(X, y, w0, 0.1, n_steps) == pytest.approx(losses)


@seeded
@given(problems())
def test_descent_converges_to_scikit_learn_and_leaves_the_start_alone(problem):
    X, y, w0 = problem
    start = w0.copy()
    best = LinearRegression(fit_intercept=False).fit(X, y).coef_
    assert reference.gradient_descent(X, y, w0, 0.1, 2000) == pytest.approx(best, abs=1e-6)
    assert (w0 == start).all()


@seeded
@given(problems(), st.floats(1e-4, 1))
def test_a_forward_difference_errs_by_half_h_times_the_curvature(problem, h):
    X, y, w = problem
    gradient = w - reference.gradient_descent(X, y, w, 1.0, 1)
    error = reference.numerical_gradient(X, y, w, h) - gradient
    assert error == pytest.approx(h * (X**2).mean(axis=0), abs=1e-8)


@seeded
@given(problems())
def test_standardise_agrees_with_scikit_learn(problem):
    train, new = np.split(problem[0][:, 1:], [8])
    expected = StandardScaler().fit(train).transform(new)
    assert reference.standardise(train, new) == pytest.approx(expected)


def test_the_steps_by_hand():
    path = [Fraction(1)]
    for _ in range(2):
        path.append(path[-1] - (2 * path[-1] - 6) / 10)
    assert reference.two_steps_by_hand == [float(w) for w in path[1:]]


def test_descent_on_the_children_diverges_just_above_the_limit():
    limit = reference.children_rate_limit
    assert limit == pytest.approx(6.58e-5, rel=1e-3)
    below, above = (
        reference.loss_curve(reference.X_children, CHILDREN_KG, np.zeros(3), share * limit, 200)
        for share in (0.999, 1.001)
    )
    assert (np.diff(below) < 0).all()
    assert above[-1] > above[0]


def test_the_condition_numbers():
    X = sympy.Matrix(reference.X_children.astype(int))
    smallest, _, largest = (X.T * X).charpoly().nroots(n=30)
    raw = reference.condition_numbers["raw_in_millions"]
    assert raw == pytest.approx(float(largest / smallest) / 1e6)
    assert round(raw, -1) == 310
    r = np.corrcoef(reference.children_features.T)[0, 1]
    assert round(r, 3) == 0.999
    assert reference.condition_numbers["standardised"] == pytest.approx((1 + r) / (1 - r))
    assert round(reference.condition_numbers["standardised"]) == 2320


def test_each_start_ends_in_the_valley_on_its_side_of_the_hill():
    w = sympy.Symbol("w")
    left, hill, right = map(float, sympy.Poly(w**4 - 4 * w**2 + w).diff().nroots())
    assert 0 < hill < 0.3
    assert reference.resting_points == pytest.approx({"A": left, "B": left, "C": right, "D": right})
