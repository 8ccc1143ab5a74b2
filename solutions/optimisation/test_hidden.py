"""The checks that give marks. Descent is always stopped well before it has converged."""

import re

import numpy as np
import pytest

from autograder.checks import as_plot, assert_close

from . import reference


def design(rng, n, spreads):
    """Ones, then centred and uncorrelated columns with these standard deviations."""
    basis = np.linalg.qr(np.c_[np.ones(n), rng.normal(size=(n, len(spreads)))])[0]
    return np.c_[np.ones(n), basis[:, 1:] * np.sqrt(n) * spreads]


def signed(rng, low, high, size):
    return rng.uniform(low, high, size) * rng.choice([-1, 1], size)


def problem(rng, n, d):
    """Noisy data with off-centre features, and a start far from the best weights and from zero."""
    X = design(rng, n, rng.uniform(1.2, 1.6, d - 1))
    X[:, 1:] += signed(rng, 0.3, 0.6, d - 1)
    w0 = signed(rng, 1.5, 2.5, d)
    y = X @ (w0 + signed(rng, 3, 4, d)) + signed(rng, 0.2, 0.6, n)
    return X.round(2), y.round(2), w0.round(2)


def overshooting_problem(rng, n):
    """Curvatures of 2 to 2.2, so that at a rate just above 1 every step raises the loss."""
    X = design(rng, n, rng.uniform(1.01, 1.04, 2))
    w0 = signed(rng, 1.5, 2.5, 3)
    return X, X @ (w0 + signed(rng, 1, 2, 3)) + signed(rng, 0.2, 0.6, n), w0


def agrees(student, name, *args):
    assert_close(getattr(student, name)(*args), getattr(reference, name)(*args))


@pytest.mark.exercise("gradient_descent")
def test_one_step(student, rng):
    """Takes one step from a start that is not zero."""
    agrees(student, "gradient_descent", *problem(rng, 3, 2), 0.05, 1)


@pytest.mark.exercise("gradient_descent")
def test_a_few_steps(student, rng):
    """Takes a few steps, each from where the last one ended."""
    agrees(student, "gradient_descent", *problem(rng, 7, 3), 0.08, 2)
    agrees(student, "gradient_descent", *problem(rng, 9, 4), 0.03, 5)


@pytest.mark.exercise("gradient_descent")
def test_more_features(student, rng):
    """Takes a longer run, with more samples and features."""
    agrees(student, "gradient_descent", *problem(rng, 37, 5), 0.02, 14)


@pytest.mark.exercise("gradient_descent")
def test_too_large_a_rate(student, rng):
    """Keeps to the rate and the number of steps when the loss rises."""
    agrees(student, "gradient_descent", *overshooting_problem(rng, 8), 1.1, 4)


@pytest.mark.exercise("gradient_descent")
def test_tiny_steps(student, rng):
    """Keeps going when the steps are tiny."""
    # One step is below the tolerance and 200 are well above it, so every usual stopping rule
    # fires at once and gives the same result, whatever its threshold.
    X = design(rng, 3, [0.1])
    y = X @ signed(rng, 1.5, 1.8, 2) + signed(rng, 0.02, 0.06, 3)
    # The bias is off too, or a mistake that diverges would amplify nothing but rounding errors.
    w0 = np.linalg.lstsq(X, y, rcond=None)[0] + [2e-7, 4e-5]
    agrees(student, "gradient_descent", X, y, w0, 0.25, 200)


@pytest.mark.exercise("numerical_gradient")
@pytest.mark.parametrize("d, h", [(2, 0.5), (3, 0.125), (5, 2**-8)])
def test_forward_differences(student, rng, d, h):
    """Estimates the gradient for {d} weights with h = {h}."""
    for n in (d + 1, 2 * d + 3):
        X, y, w = problem(rng, n, d)
        # With binary fractions, adding h to a weight and taking it off again restores it exactly.
        agrees(student, "numerical_gradient", X, y, np.round(w * 16) / 16, h)


@pytest.mark.exercise("loss_curve")
def test_short_curves(student, rng):
    """Gives the loss at the start and after each of a few steps."""
    agrees(student, "loss_curve", *problem(rng, 3, 2), 0.05, 1)
    agrees(student, "loss_curve", *problem(rng, 7, 3), 0.08, 4)


@pytest.mark.exercise("loss_curve")
def test_longer_curves(student, rng):
    """Follows longer runs, with more features."""
    agrees(student, "loss_curve", *problem(rng, 11, 4), 0.03, 8)
    agrees(student, "loss_curve", *problem(rng, 23, 5), 0.02, 14)


@pytest.mark.exercise("loss_curve")
def test_rising_curve(student, rng):
    """Records a loss that rises."""
    agrees(student, "loss_curve", *overshooting_problem(rng, 8), 1.1, 5)


def drawn_curves(student, rng, rates, length):
    decay = np.exp(-np.outer(rates, np.arange(length)))
    curves = (rng.uniform(20, 40, (len(rates), 1)) * decay + rng.uniform(1, 2)).round(2)
    plot = as_plot(student.plot_loss_curves(curves, np.array(rates)))
    steps = np.arange(length)
    return plot, [plot.find(steps, c, f"the curve for rate {r}") for c, r in zip(curves, rates)]


def mentions(text, number):
    found = re.findall(r"\d*\.?\d+(?:e-?\d+)?", text.lower())
    return any(np.isclose(float(each), number) for each in found)


@pytest.mark.exercise("plot_loss_curves")
def test_curves_are_drawn(student, rng):
    """Draws every curve against the steps 0, 1, 2, ..."""
    drawn_curves(student, rng, [0.1, 0.4], 5)


@pytest.mark.exercise("plot_loss_curves")
def test_curves_can_be_read(student, rng):
    """Shows the curves with axis labels, a logarithmic y axis and a legend of the rates."""
    rates = [0.2, 0.5, 0.1]
    plot, lines = drawn_curves(student, rng, rates, 7)
    assert plot.panels == 1, "the lines are on several sets of axes. How many are asked for?"
    assert plot.xlabel and plot.ylabel, "an axis has no label. What does each one measure?"
    assert not (
        re.search("mse|loss|error", plot.xlabel.lower())
        and re.search("step|iteration", plot.ylabel.lower())
        and not re.search("step|iteration", plot.xlabel.lower())
    ), "the two axis labels are exchanged. Which axis counts the steps?"
    assert plot.yscale == "log", "the y axis is not logarithmic. How do you set an axis's scale?"
    assert plot.legend, "there is no legend. Does each line have a label, and what displays them?"
    for line, rate in zip(lines, rates):
        assert line.label in plot.legend and mentions(line.label, rate), (
            f"the legend does not give the rate {rate} for its curve. Is it taken from `rates`?"
        )


def features(rng, rows, columns):
    """Columns with different centres and spreads, none of them nearly constant."""
    spreads = rng.uniform(2, 3, columns) * np.arange(1, columns + 1)
    return (design(rng, rows, spreads)[:, 1:] + signed(rng, 5, 30, columns)).round(1)


@pytest.mark.exercise("standardise")
def test_training_data(student, rng):
    """Standardises the training data itself."""
    for rows, columns in [(3, 2), (9, 4)]:
        X = features(rng, rows, columns)
        assert_close(student.standardise(X, X.copy()), reference.standardise(X, X), rtol=1e-5)


@pytest.mark.exercise("standardise")
@pytest.mark.parametrize("columns", [2, 3])
def test_new_data(student, rng, columns):
    """Standardises new rows of {columns} features with the training statistics."""
    for rows, new in [(columns + 3, columns + 1), (columns + 9, columns + 4)]:
        X_train, X = features(rng, rows, columns), 1.5 * features(rng, new, columns)
        assert_close(student.standardise(X_train, X), reference.standardise(X_train, X), rtol=1e-5)
