import re

import numpy as np
import pytest

from autograder.checks import as_plot, assert_close


def three_samples():
    """X, y and a start."""
    X = np.array([[1, -1.0], [1, 0.5], [1, 2.0]])
    return X, np.array([0.0, 2.5, 3.5]), np.array([0.5, -1.0])


def four_samples():
    X = np.array([[1, -1.5], [1, -0.5], [1, 0.5], [1, 1.5]])
    return X, np.array([-1.0, 1.0, 1.5, 4.5]), np.array([0.5, -0.5])


def five_samples():
    X = np.array([[1, 0.5, -1.2], [1, -1.5, 0.4], [1, 2.0, 0.9], [1, 1.1, -0.3], [1, -0.4, 1.6]])
    return X, np.array([2.3, -1.1, 4.2, 3.4, -0.6]), np.array([-1.5, 0.25, 2.0])


@pytest.mark.exercise("gradient_descent")
def test_gradient_descent_one_step(student):
    """Takes one step on three samples."""
    assert_close(student.gradient_descent(*three_samples(), 0.05, 1), [0.7, -0.575])


@pytest.mark.exercise("gradient_descent")
def test_gradient_descent_three_steps(student):
    """Takes three steps with three weights."""
    w = student.gradient_descent(*five_samples(), 0.08, 3)
    assert_close(w, [-0.520442226, 1.40410974, 1.21038821])


@pytest.mark.exercise("gradient_descent")
def test_gradient_descent_never_stops_early(student):
    """Takes every step, even when the loss rises or the steps are tiny."""
    assert_close(student.gradient_descent(*four_samples(), 1.05, 4), [0.0359, -13.6403809])
    X, y = np.array([[1, -0.125], [1, 0.0], [1, 0.125]]), np.array([1.4, 1.3, 1.8])
    w = student.gradient_descent(X, y, np.array([1.5000002, 1.60004]), 0.25, 200)
    assert_close(w, [1.5, 1.60001408])


@pytest.mark.exercise("numerical_gradient")
def test_numerical_gradient_two_weights(student):
    """Estimates the gradient for two weights with h = 0.5."""
    assert_close(student.numerical_gradient(*three_samples(), 0.5), [-3.5, -7.625])


@pytest.mark.exercise("numerical_gradient")
def test_numerical_gradient_three_weights(student):
    """Estimates the gradient for three weights with h = 0.125."""
    assert_close(student.numerical_gradient(*five_samples(), 0.125), [-4.865, -6.40425, 3.8575])


@pytest.mark.exercise("loss_curve")
def test_loss_curve_one_step(student):
    """One step gives two losses."""
    assert_close(student.loss_curve(*three_samples(), 0.05, 1), [11.1666667, 7.19526042])


@pytest.mark.exercise("loss_curve")
def test_loss_curve_falling(student):
    """Records a loss that falls."""
    losses = student.loss_curve(*five_samples(), 0.08, 3)
    assert_close(losses, [16.121375, 10.3182937, 6.90706055, 4.8265639])


@pytest.mark.exercise("loss_curve")
def test_loss_curve_rising(student):
    """Records a loss that rises."""
    losses = student.loss_curve(*four_samples(), 1.05, 4)
    assert_close(losses, [7.3125, 17.4482813, 43.9126474, 113.431592, 296.565195])


def drawn_curves(student, curves, rates):
    plot = as_plot(student.plot_loss_curves(np.array(curves), np.array(rates)))
    steps = np.arange(len(curves[0]))
    return plot, [plot.find(steps, c, f"the curve for rate {r}") for c, r in zip(curves, rates)]


def mentions(text, number):
    found = re.findall(r"\d*\.?\d+(?:e-?\d+)?", text.lower())
    return any(np.isclose(float(each), number) for each in found)


@pytest.mark.exercise("plot_loss_curves")
def test_plot_loss_curves_data(student):
    """Draws every curve against the steps 0, 1, 2, ..."""
    drawn_curves(student, [[9.0, 7.5, 6.5], [9.0, 3.0, 1.5]], [0.1, 0.3])


@pytest.mark.exercise("plot_loss_curves")
def test_plot_loss_curves_labels(student):
    """Shows the curves with axis labels, a logarithmic y axis and a legend of the rates."""
    rates = [0.2, 0.1, 0.9]
    curves = [[8.0, 5.0, 3.5], [8.0, 6.5, 5.5], [8.0, 20.0, 50.0]]
    plot, lines = drawn_curves(student, curves, rates)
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


@pytest.mark.exercise("standardise")
def test_standardise_training_data(student):
    """Standardises the training data itself."""
    X = np.array([[1.0, 10.0, 0.5], [5.0, 4.0, 1.5]])
    assert_close(student.standardise(X, X.copy()), [[-1, 1, -1], [1, -1, 1]], rtol=1e-5)


@pytest.mark.exercise("standardise")
def test_standardise_new_data(student):
    """Standardises new rows with the training statistics."""
    X_train = np.array([[1.0, 110.0], [7.0, 90.0], [9.0, 110.0], [15.0, 90.0]])
    X = np.array([[8.0, 125.0], [10.5, 100.0], [2.0, 96.0]])
    assert_close(student.standardise(X_train, X), [[0, 2.5], [0.5, 0], [-1.2, -0.4]], rtol=1e-5)
