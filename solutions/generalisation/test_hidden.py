"""The checks that give marks."""

import re

import numpy as np
import pytest

from autograder.checks import as_plot, as_vector, assert_close

from . import reference


def spread(rng, n, low=-1.4, high=1.8):
    """Distinct, unsorted values that are not centred on zero."""
    gap = (high - low) / (n - 1)
    values = (np.linspace(low, high, n) + rng.uniform(-0.2, 0.2, n) * gap).round(3)
    return values[np.r_[1:n:2, 0:n:2]]


def samples(rng, n):
    """A curve with noise that alternates in sign, so that no low degree fits it exactly."""
    x = spread(rng, n)
    noise = rng.uniform(0.4, 0.9, n) * (-1) ** np.argsort(np.argsort(x))
    return x, (2 + x + 2 * np.sin(2 * x + 1) + noise).round(2)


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


def check_split(student, rng, n, n_held):
    x, y = samples(rng, n)
    # Each position is two on from the last, round a ring, so no slip picks the same samples.
    order = (2 * np.arange(n) + 3) % n
    order[n_held:] = rng.permutation(order[n_held:])
    assert_split(student.hold_out(x, y, order, n_held), reference.hold_out(x, y, order, n_held))


@pytest.mark.exercise("hold_out")
def test_small_splits(student, rng):
    """Splits a few samples, with no overlap and each x beside its y."""
    check_split(student, rng, 5, 2)
    check_split(student, rng, 7, 1)


@pytest.mark.exercise("hold_out")
def test_larger_splits(student, rng):
    """Splits more samples, and can hold out most of them."""
    check_split(student, rng, 13, 4)
    check_split(student, rng, 9, 8)


@pytest.mark.exercise("hold_out")
def test_repeated_values(student, rng):
    """Keeps samples apart that have the same x or the same y."""
    x, y = samples(rng, 7)
    x[0], y[1] = x[4], y[6]
    order = np.array([4, 6, 2, 0, 5, 1, 3])
    assert_split(student.hold_out(x, y, order, 3), reference.hold_out(x, y, order, 3))


def check_features(student, x, degree):
    assert_close(student.polynomial_features(x, degree), reference.polynomial_features(x, degree))


@pytest.mark.exercise("polynomial_features")
def test_low_degrees(student, rng):
    """Builds the columns for a line and for a parabola."""
    check_features(student, spread(rng, 3), 1)
    check_features(student, spread(rng, 4), 2)


@pytest.mark.exercise("polynomial_features")
def test_higher_degrees(student, rng):
    """Builds the columns for higher degrees."""
    check_features(student, spread(rng, 7), 3)
    check_features(student, spread(rng, 13), 7)


@pytest.mark.exercise("polynomial_features")
def test_awkward_values(student, rng):
    """Handles zero, repeated and large values, and fewer samples than columns."""
    a, b = rng.uniform(1.2, 2.4, 2).round(2)
    check_features(student, np.array([a, 0.0, -b, a]), 5)
    check_features(student, rng.uniform(100, 140, 6).round(1) + 0.05, 3)


@pytest.mark.exercise("fit_polynomial")
@pytest.mark.parametrize("degree", [1, 2, 4])
def test_noisy_fits(student, rng, degree):
    """Fits degree {degree} to noisy samples."""
    for n in (degree + 3, 3 * degree + 6):
        x, y = samples(rng, n)
        assert_close(student.fit_polynomial(x, y, degree), reference.fit_polynomial(x, y, degree))


def check_errors(student, rng, n, m, degrees):
    x_held = spread(rng, m, -1.0, 1.5)
    y_held = (1 - x_held + rng.uniform(-1, 1, m)).round(2)
    args = *samples(rng, n), x_held, y_held, np.array(degrees)
    assert_close(student.errors_by_degree(*args), reference.errors_by_degree(*args))


@pytest.mark.exercise("errors_by_degree")
def test_consecutive_degrees(student, rng):
    """Gives both errors for the degrees from 1 upwards."""
    check_errors(student, rng, 5, 4, [1, 2, 3])
    check_errors(student, rng, 11, 6, [1, 2, 3, 4])


@pytest.mark.exercise("errors_by_degree")
def test_degrees_with_gaps(student, rng):
    """Uses the degrees that it is given."""
    check_errors(student, rng, 9, 5, [1, 3, 4])
    check_errors(student, rng, 12, 7, [4, 1, 2])


@pytest.mark.exercise("errors_by_degree")
def test_more_held_than_training(student, rng):
    """Works when the held-out set is the larger one."""
    check_errors(student, rng, 8, 15, [2, 3, 4])


def drawn_errors(student, rng, degrees):
    training = np.sort(rng.uniform(0.1, 2, len(degrees)))[::-1].round(2)
    validation = training + rng.uniform(0.5, 3, len(degrees)).round(2)
    plot = as_plot(student.plot_errors(np.array(degrees), training, validation))
    return (
        plot,
        plot.find(degrees, training, "the training errors against the degree"),
        plot.find(degrees, validation, "the validation errors against the degree"),
    )


@pytest.mark.exercise("plot_errors")
def test_errors_are_drawn(student, rng):
    """Draws both errors against the degree."""
    drawn_errors(student, rng, [1, 2, 4, 7])


@pytest.mark.exercise("plot_errors")
def test_errors_can_be_read(student, rng):
    """Shows both errors with axis labels, a logarithmic y axis and a legend."""
    plot, training, validation = drawn_errors(student, rng, [2, 3, 4, 5, 6])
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
