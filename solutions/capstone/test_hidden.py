import numpy as np
import pandas as pd
import pytest

from autograder.checks import as_vector, assert_close

from . import reference

NAMES = ["mass", "depth", "wing", "length"]


def measurements(rng, n_rows, shift=0.0):
    """Columns on different scales, and an index with holes, as filtering leaves it."""
    spread = np.linspace(-1.5, 1.5, n_rows) + rng.uniform(-0.2, 0.2, size=(4, n_rows))
    values = [400, 17, 200, 44] + (rng.permuted(spread, axis=1).T + shift) * [80, 2, 14, 5]
    return pd.DataFrame(values, columns=NAMES, index=rng.permutation(90)[:n_rows] + 3)


def assert_keeps_the_right_rows(student, table, columns):
    result = student.drop_incomplete(table, columns)
    assert isinstance(result, pd.DataFrame), "the result is not a DataFrame"
    assert list(result.columns) == NAMES, f"got the columns {list(result)}, expected {NAMES}"
    assert_close(result.to_numpy(), reference.drop_incomplete(table, columns).to_numpy())


@pytest.mark.exercise("drop_incomplete")
def test_gaps_in_one_column(student, rng):
    """Drops the rows with a gap in the one column that is named."""
    for n_rows in (5, 8):
        table = measurements(rng, n_rows)
        table.iloc[rng.choice(n_rows, size=2, replace=False), 1] = np.nan
        assert_keeps_the_right_rows(student, table, ["depth"])


@pytest.mark.exercise("drop_incomplete")
def test_gaps_in_several_columns(student, rng):
    """A gap in any one of the named columns is enough, and a zero is not a gap."""
    table, rows = measurements(rng, 9), rng.permutation(9)
    table.iloc[rows[:2], 0] = table.iloc[rows[1:3], 3] = np.nan
    table.iloc[rows[3], 0], table.iloc[rows[4], 3] = 0, -1.5
    assert_keeps_the_right_rows(student, table, ["length", "mass"])


@pytest.mark.exercise("drop_incomplete")
def test_gaps_in_other_columns(student, rng):
    """Gaps in other columns do not lose a row."""
    for n_rows, columns in [(6, ["wing"]), (11, ["depth", "wing", "length"])]:
        table, rows = measurements(rng, n_rows), rng.permutation(n_rows)
        table.iloc[rows[:2], 2] = table.iloc[rows[1:4], 0] = np.nan
        assert_keeps_the_right_rows(student, table, columns)


@pytest.mark.exercise("prepare")
def test_training_set_itself(student, rng):
    """Standardises and augments the training set itself."""
    for n_rows, columns in [(3, ["depth"]), (7, ["mass", "wing"])]:
        train = measurements(rng, n_rows)
        expected = reference.prepare(train, train, columns)
        assert_close(student.prepare(train, train, columns), expected)


@pytest.mark.exercise("prepare")
def test_another_table(student, rng):
    """Scales another table with the training set's statistics."""
    for n_rows, n_train, columns in [(4, 9, ["depth", "length"]), (8, 5, NAMES)]:
        table, train = measurements(rng, n_rows, shift=0.7), measurements(rng, n_train)
        expected = reference.prepare(table, train, columns)
        assert_close(student.prepare(table, train, columns), expected)


@pytest.mark.exercise("prepare")
def test_only_the_named_columns(student, rng):
    """Takes the named columns in their order, whatever the others hold."""
    table, train = measurements(rng, 6, shift=-0.6), measurements(rng, 11)
    for each in (table, train):
        each.iloc[1, 1] = np.nan
        each["island"] = "Dream"
    columns = ["length", "mass", "wing"]
    assert_close(student.prepare(table, train, columns), reference.prepare(table, train, columns))


def problem(rng, n_samples, n_features):
    """A start far from the optimum, with moderate logits."""
    while True:
        X = np.c_[np.ones(n_samples), rng.uniform(-2, 2, size=(n_samples, n_features))]
        w0 = rng.uniform(0.5, 1, size=n_features + 1) * rng.choice([-1, 1], size=n_features + 1)
        w0 *= rng.uniform(1.5, 2.5) / np.abs(X @ w0).max()
        y = rng.integers(0, 2, size=n_samples)
        step = reference.fit_logistic(X, y, w0, 1.0, 1) - w0
        if 0 < y.sum() < n_samples and np.abs(step).min() > 0.1:
            return X, y, w0


@pytest.mark.exercise("fit_logistic")
@pytest.mark.parametrize(
    "steps, runs",
    [
        ("one step", [(3, 1, 1), (7, 2, 1)]),
        ("a few steps", [(5, 1, 3), (9, 3, 2)]),
        ("many small steps", [(13, 2, 40)]),
    ],
    ids=["one", "few", "many"],
)
def test_descent(student, rng, steps, runs):
    """Right after {steps}, from a start that is not zero."""
    for n_samples, n_features, n_steps in runs:
        X, y, w0 = problem(rng, n_samples, n_features)
        rate = round(rng.uniform(0.3, 0.7) / (10 if n_steps > 10 else 1), 3)
        expected = reference.fit_logistic(X, y, w0, rate, n_steps)
        assert_close(student.fit_logistic(X, y, w0, rate, n_steps), expected)
    if steps == "many small steps":  # so small that a rule for stopping early would fire
        moved = as_vector(student.fit_logistic(X, y, w0, 1e-9, 30)) - w0
        wanted = reference.fit_logistic(X, y, w0, 1e-9, 30) - w0
        assert np.allclose(moved, wanted, rtol=0.01, atol=0), "it does not take every tiny step"
