"""The capstone's references, against scikit-learn and finite differences."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, add_dummy_feature

from solutions.capstone import reference

pytestmark = pytest.mark.quick

seeded = settings(derandomize=True, max_examples=15, deadline=None)
seeds = st.integers(0, 2**32 - 1)


def table(rng):
    return pd.DataFrame(rng.normal(5, 3, size=(rng.integers(4, 12), 3)), columns=list("abc"))


def test_survey_fit():
    features, weight = reference.children[["age_years", "height_cm"]], reference.children.weight_kg
    model = LinearRegression().fit(features, weight)
    assert len(weight) == 2571
    assert reference.survey_weights == pytest.approx([model.intercept_, *model.coef_])
    assert reference.survey_weights == pytest.approx([-54.349, 0.839, 0.642], abs=5e-4)
    errors = reference.survey_errors(reference.survey_weights)
    assert errors == pytest.approx({"survey": 145.4, "lecture": 453.0}, abs=0.05)
    assert errors["survey"] == pytest.approx(
        metrics.mean_squared_error(weight, model.predict(features))
    )


@seeded
@given(seeds)
def test_drop_incomplete_keeps_exactly_the_usable_rows(seed):
    rng = np.random.default_rng(seed)
    full = table(rng)
    gaps = rng.random(full.shape) < 0.3
    holed = full.mask(gaps)
    assert reference.drop_incomplete(holed, ["c", "a"]).equals(holed[~gaps[:, 0] & ~gaps[:, 2]])


@seeded
@given(seeds)
def test_prepare_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    other, train, columns = table(rng), table(rng), ["c", "a"]
    expected = add_dummy_feature(StandardScaler().fit(train[columns]).transform(other[columns]))
    assert reference.prepare(other, train, columns) == pytest.approx(expected)


@seeded
@given(seeds, st.integers(1, 4))
def test_descent_follows_finite_differences(seed, n_steps):
    rng = np.random.default_rng(seed)
    X, y, w0 = rng.normal(size=(7, 3)), rng.integers(0, 2, 7), rng.normal(size=3)

    def loss(v):
        return np.mean(np.logaddexp(0, X @ v) - y * (X @ v))

    w = w0
    for _ in range(n_steps):
        w = w - 0.4 * np.array([(loss(w + h) - loss(w - h)) / 2e-5 for h in 1e-5 * np.eye(3)])
    assert reference.fit_logistic(X, y, w0, 0.4, n_steps) == pytest.approx(w, abs=1e-7)


def test_penguin_classifier_agrees_with_scikit_learn():
    birds = reference.penguins.query("bill_length_mm > 0 and bill_depth_mm > 0")
    X, y, held_out = birds[reference.bill_columns], birds.species == "Chinstrap", birds.year == 2009
    assert (sum(~held_out), sum(held_out)) == (223, 119)
    model = make_pipeline(StandardScaler(), LogisticRegression(C=1e12, tol=1e-10))
    model.fit(X[~held_out], y[~held_out])
    weights = [*model[-1].intercept_, *model[-1].coef_[0]]
    assert reference.penguin_weights == pytest.approx(weights, abs=1e-5)

    pair = y[held_out], model.predict(X[held_out])
    confusion = metrics.confusion_matrix(*pair, labels=[True, False])
    for w in (reference.penguin_weights, reference.penguin_weights.round(2)):
        assert reference.penguin_confusion(w).tolist() == confusion.tolist()
    assert reference.penguin_scores(confusion) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(*pair),
            "precision": metrics.precision_score(*pair),
            "recall": metrics.recall_score(*pair),
            "baseline": 95 / 119,
        }
    )
