import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from solutions.generalisation import reference

pytestmark = pytest.mark.quick

seeded = settings(derandomize=True, max_examples=15, deadline=None)
generators = st.integers(0, 2**32).map(np.random.default_rng)


def samples(rng, n):
    return rng.uniform(-2, 2, n), rng.normal(size=n)


def oracle(x, y, degree):
    regression = LinearRegression(fit_intercept=False, tol=1e-12)
    return make_pipeline(PolynomialFeatures(degree), regression).fit(x[:, None], y)


def error(model, x, y):
    return mean_squared_error(y, model.predict(x[:, None]))


@seeded
@given(st.permutations(range(9)), st.integers(1, 8))
def test_a_split_uses_each_sample_once_and_keeps_its_target(order, n_held):
    x = np.arange(9.0)
    x_train, y_train, x_held, y_held = reference.hold_out(x, x + 100, np.array(order), n_held)
    assert sorted([*x_train, *x_held]) == list(x)
    assert list(x_held) == order[:n_held]
    assert [*y_train, *y_held] == [value + 100 for value in [*x_train, *x_held]]


@seeded
@given(generators, st.integers(1, 9), st.integers(1, 12))
def test_features_agree_with_scikit_learn(rng, degree, n):
    x, _ = samples(rng, n)
    expected = PolynomialFeatures(degree).fit_transform(x[:, None])
    assert reference.polynomial_features(x, degree) == pytest.approx(expected)


@seeded
@given(generators, st.integers(1, 5))
def test_fits_and_errors_agree_with_scikit_learn(rng, degree):
    train, held = samples(rng, 20), samples(rng, 7)
    model = oracle(*train, degree)
    assert reference.fit_polynomial(*train, degree) == pytest.approx(model[-1].coef_)
    errors = reference.errors_by_degree(*train, *held, np.array([degree]))
    assert np.ravel(errors) == pytest.approx([error(model, *train), error(model, *held)])


@seeded
@given(generators)
def test_training_error_never_rises_with_the_degree(rng):
    training, _ = reference.errors_by_degree(*samples(rng, 20), *samples(rng, 7), np.arange(1, 8))
    assert (np.diff(training) <= 1e-12).all()


def test_the_lessons_degree_wins_clearly_on_validation_data():
    models = {k: oracle(reference.x_train, reference.y_train, k) for k in range(1, 11)}
    errors = {
        k: error(m, reference.x_validation, reference.y_validation) for k, m in models.items()
    }
    best, second = sorted(errors, key=errors.get)[:2]
    assert reference.chosen_degree == best == 4
    assert errors[second] > 1.2 * errors[best]
    expected = error(models[best], reference.x_test, reference.y_test)
    assert reference.final_test_mse(best) == pytest.approx(expected)
