import numpy as np
import pytest

from autograder.checks import assert_close

from . import reference


def labels(rng, n_samples):
    """Both classes, in unequal numbers and not grouped."""
    while True:
        y = rng.integers(0, 2, size=n_samples)
        if np.count_nonzero(np.diff(y)) >= 2 and 2 * y.sum() != n_samples:
            return y


def of_class_one(y, of_true_class):
    return np.where(y == 1, of_true_class, 1 - of_true_class)


def problem(rng, n_samples, n_features):
    """Far from the optimum, with probabilities that reach 0.025 or 0.975 and go no further."""
    while True:
        X = np.c_[np.ones(n_samples), rng.uniform(-2.5, 2.5, size=(n_samples, n_features))]
        w = rng.uniform(0.5, 1.5, size=n_features + 1) * rng.choice([-1, 1], size=n_features + 1)
        w *= rng.uniform(3.4, 3.65) / np.abs(X @ w).max()
        y, t = labels(rng, n_samples), X @ w
        gradient = reference.log_loss_gradient(X, y, w)
        if t.min() < -0.5 and t.max() > 0.5 and np.abs(gradient).min() > 0.15:
            return X, y, w


@pytest.mark.exercise("sigmoid")
def test_sigmoid_of_positive_logits(student, rng):
    """Positive logits."""
    t = rng.uniform(0.2, 4, size=3)
    assert_close(student.sigmoid(t), reference.sigmoid(t))


@pytest.mark.exercise("sigmoid")
def test_sigmoid_of_negative_logits(student, rng):
    """Negative logits."""
    t = rng.uniform(-4, -0.2, size=4)
    assert_close(student.sigmoid(t), reference.sigmoid(t))


@pytest.mark.exercise("sigmoid")
def test_sigmoid_of_mixed_logits(student, rng):
    """Logits of both signs, and zero."""
    for size in (2, 12):
        t = rng.permutation([0, *rng.uniform(0.2, 3, size), *rng.uniform(-3, -0.2, size)])
        assert_close(student.sigmoid(t), reference.sigmoid(t))


@pytest.mark.exercise("sigmoid")
def test_sigmoid_tails(student, rng):
    """Probabilities close to 0 and to 1."""
    t = rng.uniform([7, -2, -8, 4, -6, 1], [8, -1, -7, 6, -4, 2])
    assert_close(student.sigmoid(t), reference.sigmoid(t))


@pytest.mark.exercise("predict_probability")
@pytest.mark.parametrize(
    "features, n_features, sizes", [("one", 1, (3, 8)), ("two", 2, (4, 7)), ("four", 4, (9,))]
)
def test_probabilities(student, rng, features, n_features, sizes):
    """Right when the number of features is {features}."""
    for n_samples in sizes:
        X, _, w = problem(rng, n_samples, n_features)
        assert_close(student.predict_probability(X, w), reference.predict_probability(X, w))


@pytest.mark.exercise("true_class_probability")
@pytest.mark.parametrize(
    "kind, low, high, sizes",
    [("Good", 0.55, 0.95, (3, 6)), ("Bad", 0.05, 0.45, (4, 7)), ("Mixed", 0.05, 0.95, (11,))],
)
def test_true_class(student, rng, kind, low, high, sizes):
    """{kind} predictions for both classes."""
    for n_samples in sizes:
        y, expected = labels(rng, n_samples), rng.uniform(low, high, size=n_samples)
        expected[:2] = low, high
        assert_close(student.true_class_probability(y, of_class_one(y, expected)), expected)


@pytest.mark.exercise("log_loss")
def test_loss_of_good_predictions(student, rng):
    """Predictions that favour the true class."""
    for n_samples in (3, 8):
        y, losses = labels(rng, n_samples), rng.uniform(0.5, 1.5, size=n_samples)
        # The fourth decimal is a 4, so that rounding the result shows whatever the seed.
        losses *= (rng.integers(200, 250) + 0.45) / 1000 / losses.mean()
        p = of_class_one(y, np.exp(-losses))
        assert_close(student.log_loss(y, p), reference.log_loss(y, p))


@pytest.mark.exercise("log_loss")
def test_loss_of_mixed_predictions(student, rng):
    """A mixture of good and bad predictions."""
    for n_samples in (7, 23):
        y, spread = labels(rng, n_samples), np.linspace(0.12, 0.88, n_samples)
        p = of_class_one(y, rng.permutation(spread) + rng.uniform(-0.03, 0.03, size=n_samples))
        assert_close(student.log_loss(y, p), reference.log_loss(y, p))


@pytest.mark.exercise("log_loss")
def test_loss_of_confident_predictions(student, rng):
    """Probabilities close to 0 and to 1, both right and wrong."""
    for label in (0, 1):
        y = np.array([label, 1 - label, label, 1 - label, label])
        low, high = [0.033, 0.975, 0.975, 0.033, 0.6], [0.038, 0.98, 0.98, 0.038, 0.8]
        p = of_class_one(y, rng.uniform(low, high))
        assert_close(student.log_loss(y, p), reference.log_loss(y, p))


@pytest.mark.exercise("log_loss")
def test_loss_of_one_class(student, rng):
    """Labels that are all the same."""
    for label, n_samples in [(0, 4), (1, 6)]:
        y = np.full(n_samples, label)
        p = of_class_one(y, rng.permutation(np.linspace(0.15, rng.uniform(0.6, 0.75), n_samples)))
        assert_close(student.log_loss(y, p), reference.log_loss(y, p))


@pytest.mark.exercise("log_loss_gradient")
@pytest.mark.parametrize(
    "features, n_features, sizes",
    [("one", 1, (3, 7)), ("two", 2, (4, 13)), ("three", 3, (6, 9)), ("four", 4, (21,))],
)
def test_gradient(student, rng, features, n_features, sizes):
    """Right away from the optimum, when the number of features is {features}."""
    for n_samples in sizes:
        X, y, w = problem(rng, n_samples, n_features)
        assert_close(student.log_loss_gradient(X, y, w), reference.log_loss_gradient(X, y, w))


@pytest.mark.exercise("log_loss_from_logits")
def test_moderate_logits(student, rng):
    """On moderate logits it is the ordinary log loss."""
    for n_samples in (3, 8):
        y = labels(rng, n_samples)
        t = rng.permutation(np.linspace(-2.5, 3, n_samples)) + rng.uniform(-0.2, 0.2, n_samples)
        t[0] = (1 - 2 * y[0]) * rng.uniform(1, 2)
        assert_close(student.log_loss_from_logits(y, t), reference.log_loss_from_logits(y, t))


@pytest.mark.exercise("log_loss_from_logits")
def test_extreme_logits_that_are_right(student, rng):
    """A confident, right prediction adds next to nothing."""
    y, t = np.array([1, 0, 0, 1, 0]), rng.uniform([800, -1000, 1, 40, 0], [1000, -800, 2, 60, 0])
    assert_close(student.log_loss_from_logits(y, t), reference.log_loss_from_logits(y, t))


@pytest.mark.exercise("log_loss_from_logits")
@pytest.mark.parametrize("label, n_samples", [(0, 4), (1, 6)])
def test_extreme_logits_that_are_wrong(student, rng, label, n_samples):
    """A confident mistake on a sample of class {label} costs the size of its logit."""
    y = np.array([label, 1 - label] * (n_samples // 2))
    t = rng.uniform(-2, 2, size=n_samples)
    t[[0, 2]] = (1 - 2 * label) * rng.uniform([800, 40], [1000, 60])
    assert_close(student.log_loss_from_logits(y, t), reference.log_loss_from_logits(y, t))
