"""The checks that give marks for the exam's code. Typed answers need none."""

import numpy as np
import pytest

from autograder.checks import assert_close

from . import reference


@pytest.mark.exercise("root_mse")
@pytest.mark.parametrize("rows, columns", [(7, 2), (9, 4)])
def test_root_mse(student, rng, rows, columns):
    """The result on {rows} samples with {columns} features."""
    for _ in range(2):
        X, y = rng.normal(size=(rows, columns)).round(2), rng.normal(3, 2, rows).round(2)
        w = rng.uniform(0.5, 2, columns + 1).round(2)
        assert_close(student.root_mse(X, y, w), reference.root_mse(X, y, w))


def classified(rng, threshold, tp, fn, fp, tn):
    y = np.repeat([1, 1, 0, 0], [tp, fn, fp, tn])
    side = np.repeat([1, -1, 1, -1], [tp, fn, fp, tn])
    p = (threshold + side * rng.uniform(0.02, 0.15, len(y))).round(3)
    order = rng.permutation(len(y))
    return y[order], p[order]


@pytest.mark.exercise("error_rate")
def test_error_rate(student, rng):
    """Right at a low threshold and at a high one."""
    for threshold, counts in [(0.3, (5, 1, 3, rng.integers(6, 9))), (0.8, (4, 3, 2, 8))]:
        y, p = classified(rng, threshold, *counts)
        assert_close(student.error_rate(y, p, threshold), reference.error_rate(y, p, threshold))


@pytest.mark.exercise("error_rate")
def test_error_rate_on_the_threshold(student, rng):
    """Right when some probabilities equal the threshold."""
    y, p = classified(rng, 0.75, 6, 1, 2, rng.integers(4, 8))
    y, p = np.append(y, [1, 1]), np.append(p, [0.75, 0.75])
    assert_close(student.error_rate(y, p, 0.75), reference.error_rate(y, p, 0.75))
