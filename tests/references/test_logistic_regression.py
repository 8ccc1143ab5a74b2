"""The logistic regression references, against scikit-learn, sympy and finite differences."""

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from solutions.logistic_regression import mistakes, reference

pytestmark = pytest.mark.quick

seeded = settings(derandomize=True, max_examples=15, deadline=None)
seeds = st.integers(0, 2**32 - 1)


def problem(seed):
    rng = np.random.default_rng(seed)
    n_samples, n_features = rng.integers(6, 20), rng.integers(1, 5)
    X = np.c_[np.ones(n_samples), rng.normal(size=(n_samples, n_features))]
    return X, rng.integers(0, 2, n_samples), rng.normal(size=n_features + 1)


def scikit_learn_fit(C):
    model = LogisticRegression(C=C, tol=1e-10).fit(reference.x_ten[:, None], reference.y_ten)
    return [model.intercept_[0], model.coef_[0, 0]]


@seeded
@given(st.floats(-30, 30))
def test_sigmoid_agrees_with_sympy(t):
    exact = (1 + sympy.tanh(sympy.Rational(t) / 2)) / 2
    assert reference.sigmoid(np.array([t]))[0] == pytest.approx(float(exact.evalf(40)), rel=1e-12)


@seeded
@given(seeds)
def test_probabilities_and_losses_agree_with_scikit_learn(seed):
    X, y, w = problem(seed)
    model = LogisticRegression()
    model.classes_, model.intercept_, model.coef_ = np.array([0, 1]), w[:1], w[None, 1:]
    table, p = model.predict_proba(X[:, 1:]), reference.predict_probability(X, w)
    assert p == pytest.approx(table[:, 1])
    assert reference.true_class_probability(y, p) == pytest.approx(table[np.arange(len(y)), y])
    loss = metrics.log_loss(y, table, labels=[0, 1])
    assert reference.log_loss(y, p) == pytest.approx(loss)
    assert reference.log_loss_from_logits(y, X @ w) == pytest.approx(loss)


@seeded
@given(seeds)
def test_gradient_agrees_with_finite_differences(seed):
    X, y, w = problem(seed)

    def loss(v):
        return np.mean(np.logaddexp(0, X @ v) - y * (X @ v))

    slopes = [(loss(w + step) - loss(w - step)) / 2e-5 for step in 1e-5 * np.eye(len(w))]
    assert reference.log_loss_gradient(X, y, w) == pytest.approx(slopes, abs=1e-8)


@seeded
@given(st.integers(0, 1), st.integers(-1000, 1000))
def test_extreme_logits_agree_with_sympy(label, t):
    exact = sympy.log(1 + sympy.exp(sympy.Float(t, 50))) - label * t
    loss = reference.log_loss_from_logits(np.array([label]), np.array([float(t)]))
    assert loss == pytest.approx(float(exact))


def test_shift_and_stretch():
    x = np.linspace(-3, 3, 7)
    answer, sigmoid = reference.shift_and_stretch, reference.sigmoid
    assert sigmoid(-5 + 2 * answer["midpoint"]) == sigmoid(answer["shifted b"] + 2 * -3) == 0.5
    assert sigmoid(answer["stretched w1"] * 4 * x) == pytest.approx(sigmoid(2 * x))


def test_loss_at_zero():
    assert reference.loss_at_zero == pytest.approx(metrics.log_loss(reference.y_ten, [0.5] * 10))


def test_ten_point_fit():
    fit = reference.ten_point_fit
    expected = {"b": 0.80284, "w1": 1.64243, "loss": 0.30516, "accuracy": 0.8}
    assert fit == pytest.approx(expected, abs=5e-6)
    assert [fit["b"], fit["w1"]] == pytest.approx(scikit_learn_fit(1e12), abs=1e-5)


def test_the_penalised_mistake_is_scikit_learns_default():
    fit = mistakes.TenPointFit.members.default_penalty()
    assert [fit["b"], fit["w1"]] == pytest.approx(scikit_learn_fit(1), abs=1e-5)
    assert fit["loss"] == pytest.approx(0.33291, abs=5e-6)


@pytest.mark.parametrize("threshold", [0.2, 0.8])
def test_threshold_scores(threshold):
    pair = reference.y_patients, reference.p_patients >= threshold
    scores = reference.threshold_scores
    assert scores[f"precision at {threshold}"] == pytest.approx(metrics.precision_score(*pair))
    assert scores[f"recall at {threshold}"] == pytest.approx(metrics.recall_score(*pair))
