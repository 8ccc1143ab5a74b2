import numpy as np
import pandas as pd
import pytest

from autograder.checks import assert_close

NAN = float("nan")


def assert_table(result, columns, rows):
    assert isinstance(result, pd.DataFrame), "the result is not a DataFrame"
    assert list(result.columns) == columns, f"got the columns {list(result)}, expected {columns}"
    assert_close(result.to_numpy(), rows)


@pytest.mark.exercise("drop_incomplete")
def test_gap_in_an_unused_column(student):
    """A row with a gap in `length` goes, and one with a gap only in `mass` stays."""
    table = pd.DataFrame({"length": [41.0, NAN, 38.0, 45.0], "mass": [3.5, 4.1, NAN, 5.2]})
    result = student.drop_incomplete(table, ["length"])
    assert_table(result, ["length", "mass"], [[41, 3.5], [38, NAN], [45, 5.2]])


@pytest.mark.exercise("drop_incomplete")
def test_gap_in_either_column(student):
    """A gap in either `a` or `c` is enough to lose a row, and a zero is not a gap."""
    table = pd.DataFrame(
        {"a": [5, NAN, 0, 4, NAN, 2], "b": [7, 8, NAN, 6, 3, 9], "c": [1, 2, 3, NAN, NAN, -6]},
        index=[12, 3, 7, 20, 5, 9],
    )
    result = student.drop_incomplete(table, ["c", "a"])
    assert_table(result, ["a", "b", "c"], [[5, 7, 1], [0, NAN, 3], [2, 9, -6]])


@pytest.mark.exercise("prepare")
def test_training_set_itself(student):
    """A training set with one feature, whose mean is 5 and standard deviation 2."""
    train = pd.DataFrame({"length": [1.0, 6.0, 6.0, 6.0, 6.0]})
    expected = [[1, -2], [1, 0.5], [1, 0.5], [1, 0.5], [1, 0.5]]
    assert_close(student.prepare(train, train, ["length"]), expected)


@pytest.mark.exercise("prepare")
def test_another_table(student):
    """In training, `b` has mean 20 and standard deviation 10, and `a` has 2 and 1."""
    train = pd.DataFrame({"a": [1.0, 3.0], "b": [30.0, 10.0], "name": ["p", "q"]})
    table = pd.DataFrame(
        {"a": [2.5, 0.0, 5.0, 3.0], "b": [25.0, 50.0, 5.0, 20.0], "name": ["r", NAN, "t", "u"]},
        index=[7, 4, 9, 12],
    )
    expected = [[1, 0.5, 0.5], [1, 3, -2], [1, -1.5, 3], [1, 0, 1]]
    assert_close(student.prepare(table, train, ["b", "a"]), expected)


@pytest.mark.exercise("fit_logistic")
def test_one_step(student):
    """One step from zero."""
    X, y = np.array([[1.0, -1.0], [1.0, 0.5], [1.0, 2.0]]), np.array([0, 1, 1])
    assert_close(student.fit_logistic(X, y, np.zeros(2), 0.6, 1), [0.1, 0.35])


@pytest.mark.exercise("fit_logistic")
def test_four_steps(student):
    """Four steps from another start, with two features."""
    X = np.array([[1, 0.5, -1.2], [1, -1.5, 0.4], [1, 2, 1.1], [1, 0.3, 1.5], [1, -0.7, -1]])
    y, w0 = np.array([0, 1, 1, 1, 0]), np.array([-0.4, 0.8, -0.9])
    assert_close(student.fit_logistic(X, y, w0, 0.3, 4), [-0.20451631, 0.71307042, -0.15949112])
