import re

import numpy as np
import pytest

from autograder.checks import as_plot, as_vector, assert_close


def assert_split(result, expected):
    """The samples of a part may come in any order, as long as each keeps its target."""
    is_four = isinstance(result, tuple | list) and len(result) == 4
    assert is_four, "expected four results: x_train, y_train, x_held, y_held"
    parts = [as_vector(part) for part in result]
    for name, part, wanted in zip(["x_train", "y_train", "x_held", "y_held"], parts, expected):
        assert len(part) == len(wanted), f"{name} has length {len(part)}, expected {len(wanted)}"
    for name, at in [("training", 0), ("held-out", 2)]:
        got, wanted = (sorted(np.c_[p[at], p[at + 1]].tolist()) for p in (parts, expected))
        assert np.allclose(got, wanted), f"the {name} (x, y) pairs are {got}, expected {wanted}"


@pytest.mark.exercise("hold_out")
def test_hold_out_one_sample(student):
    """Holds out one of four samples."""
    x, y = np.array([10.0, 11.0, 12.0, 13.0]), np.array([0.5, 1.5, 2.5, 3.5])
    parts = student.hold_out(x, y, np.array([2, 0, 3, 1]), 1)
    assert_split(parts, ([10, 13, 11], [0.5, 3.5, 1.5], [12], [2.5]))


@pytest.mark.exercise("hold_out")
def test_hold_out_repeated_values(student):
    """Holds out three of five samples, some of which share an x or a y."""
    x, y = np.array([0.4, -1.2, 2.5, 0.9, 0.4]), np.array([7.0, 3.5, 8.0, 8.0, 1.5])
    parts = student.hold_out(x, y, np.array([4, 1, 3, 0, 2]), 3)
    assert_split(parts, ([0.4, 2.5], [7, 8], [0.4, -1.2, 0.9], [1.5, 3.5, 8]))


@pytest.mark.exercise("polynomial_features")
def test_polynomial_features_low_degrees(student):
    """Builds the columns for a line and for a parabola."""
    X = student.polynomial_features(np.array([2.0, -0.5, 3.0]), 1)
    assert_close(X, [[1, 2], [1, -0.5], [1, 3]])
    X = student.polynomial_features(np.array([3.0, 0.0, -1.5, 3.0]), 2)
    assert_close(X, [[1, 3, 9], [1, 0, 0], [1, -1.5, 2.25], [1, 3, 9]])


@pytest.mark.exercise("polynomial_features")
def test_polynomial_features_high_degree(student):
    """Builds more columns than there are samples."""
    X = student.polynomial_features(np.array([2.0, -0.5, 0.1]), 4)
    assert_close(X, [[1, 2, 4, 8, 16], [1, -0.5, 0.25, -0.125, 0.0625], [1, 0.1, 0.01, 1e-3, 1e-4]])


def six_samples():
    return np.array([0.5, -1.0, 2.0, 0.0, 1.5, -0.5]), np.array([2.0, -1.5, 1.0, 2.5, 3.5, 0.0])


@pytest.mark.exercise("fit_polynomial")
def test_fit_polynomial_exact(student):
    """Recovers 1 - 2x + 3x² from four points on it."""
    x, y = np.array([-1.0, 0.0, 1.0, 2.0]), np.array([6.0, 1.0, 2.0, 9.0])
    assert_close(student.fit_polynomial(x, y, 2), [1, -2, 3])


@pytest.mark.exercise("fit_polynomial")
def test_fit_polynomial_noisy(student):
    """Fits a line and a cubic to noisy samples."""
    assert_close(student.fit_polynomial(*six_samples(), 1), [0.838509317, 0.98757764])
    w = student.fit_polynomial(*six_samples(), 3)
    assert_close(w, [1.70031056, 2.88975155, -0.698757764, -0.434782609])


@pytest.mark.exercise("errors_by_degree")
def test_errors_by_degree_consecutive(student):
    """Gives both errors for degrees 1, 2 and 3."""
    x_held, y_held = np.array([1.0, -0.8, 0.2, 1.8]), np.array([2.0, 0.5, 1.5, 1.0])
    errors = student.errors_by_degree(*six_samples(), x_held, y_held, np.array([1, 2, 3]))
    assert_close(
        errors, ([1.63871636, 0.380952381, 0.299430642], [0.765339107, 1.09248367, 1.41981667])
    )


@pytest.mark.exercise("errors_by_degree")
def test_errors_by_degree_any_order(student):
    """Uses the degrees that it is given, in their order."""
    x_held = np.array([1.0, -0.8, 0.2, 1.8, -0.3, 0.7, 1.3])
    y_held = np.array([2.0, 0.5, 1.5, 1.0, 1.0, 3.0, 2.5])
    errors = student.errors_by_degree(*six_samples(), x_held, y_held, np.array([4, 1, 2]))
    assert_close(
        errors, ([0.228571429, 1.63871636, 0.380952381], [0.87386235, 0.796423418, 0.6408793])
    )


def drawn_errors(student, degrees, training, validation):
    plot = as_plot(student.plot_errors(np.array(degrees), np.array(training), np.array(validation)))
    return (
        plot,
        plot.find(degrees, training, "the training errors against the degree"),
        plot.find(degrees, validation, "the validation errors against the degree"),
    )


@pytest.mark.exercise("plot_errors")
def test_plot_errors_data(student):
    """Draws both errors against the degree."""
    drawn_errors(student, [1, 3, 6], [2.5, 0.8, 0.1], [3.0, 1.2, 7.5])


@pytest.mark.exercise("plot_errors")
def test_plot_errors_labels(student):
    """Shows both errors with axis labels, a logarithmic y axis and a legend."""
    errors = [4.0, 1.5, 0.9, 0.2], [4.5, 2.0, 2.6, 9.0]
    plot, training, validation = drawn_errors(student, [2, 3, 4, 5], *errors)
    assert plot.panels == 1, "the lines are on several sets of axes. How many are asked for?"
    assert plot.xlabel and plot.ylabel, "an axis has no label. What does each one measure?"
    assert not (
        re.search("mse|loss|error", plot.xlabel.lower())
        and "degree" in plot.ylabel.lower()
        and "degree" not in plot.xlabel.lower()
    ), "the two axis labels are exchanged. Which axis shows the degree?"
    assert plot.yscale == "log", "the y axis is not logarithmic. How do you set an axis's scale?"
    assert plot.legend, "there is no legend. Does each line have a label, and what displays them?"
    for line, name, pattern in [
        (training, "training", "train"),
        (validation, "validation", "val|held|hold|test"),
    ]:
        assert line.label in plot.legend and re.search(pattern, line.label.lower()), (
            f'the legend does not call the {name} errors "{name}". Which line is which?'
        )
