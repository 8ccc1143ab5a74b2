"""Variations of a recorded call keep what a task may rely on, and change the rest."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from autograder.kit.solved.leaves import leaves_of
from autograder.kit.solved.vary import SCALES, Varier

pytestmark = pytest.mark.quick


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def variations(function, *calls, task=""):
    """Twenty of the first call. Each call is a dict of arguments."""

    def outcome(arguments):
        with suppress(ValueError, IndexError):
            return repr(function(*arguments))

    names, leaves = list(calls[0]), [leaves_of(tuple(x.values()), list(x)) for x in calls]
    varier = Varier(tuple(calls[0].values()), names, leaves, task, outcome)
    return [varier.variation(np.random.default_rng(n), SCALES[0]) for n in range(20)]


@pytest.mark.parametrize("shape", [(50,), (50, 1)])
def test_ones_labels_and_matching_sizes_stay(rng, shape):
    X, y = np.c_[np.ones(50), rng.normal(size=(50, 4))], (np.arange(50) < 3).reshape(shape) * 1.0
    made = variations(lambda X, y: X.T @ y, {"X": X, "y": y})
    for new_X, new_y in made:
        assert (new_X[:, 0] == 1).all() and set(new_y.flat) == {0, 1} and len(new_X) == len(new_y)
    assert len({each[0].shape for each in made}) > 3


def test_sizes_that_merely_happen_to_be_equal_differ(rng):
    call = {"P": rng.normal(size=(5, 4)), "Q": rng.normal(size=(5, 4))}
    for P, Q in variations(lambda P, Q: P @ Q.T, call):
        assert len(P) != len(Q) and P.shape[1] == Q.shape[1]


@pytest.mark.parametrize("sizes, task", [((5, 9), ""), ((5,), "a: shape = (n)\nb: shape = (n)")])
def test_sizes_stay_equal_if_the_calls_or_the_task_say_so(rng, sizes, task):
    calls = [{"a": rng.normal(size=n), "b": rng.normal(size=n)} for n in sizes]
    made = variations(lambda a, b: a.sum() + b.sum(), *calls, task=task)
    assert all(len(a) == len(b) for a, b in made)


def test_a_covariance_matrix_stays_one(rng):
    sigma = np.cov(rng.normal(size=(4, 30)))
    for (new,) in variations(np.linalg.det, {"sigma": sigma}):
        assert np.allclose(new, new.T) and np.linalg.eigvalsh(new).min() > 0


def test_order_sums_and_ranges_stay(rng):
    call = {"t": np.sort(rng.uniform(2, 3, 12)), "p": rng.dirichlet(np.ones(12))}
    for t, p in variations(lambda t, p: np.diff(t) @ p[1:], call):
        assert (np.diff(t) >= 0).all() and 2 <= t[0] <= t[-1] <= 3
        assert np.isclose(p.sum(), 1) and p.min() >= 0


def test_a_count_of_steps_varies_and_a_tolerance_does_not(rng):
    x = rng.normal(size=7)
    assert len({n for _, n in variations(lambda x, n: x * n, {"x": x, "steps": 50})}) > 1
    assert {n for _, n in variations(lambda x, n: x * n, {"x": x, "tol": 1e-3})} == {1e-3}


def test_the_position_of_a_fold_varies(rng):
    y, folds = rng.normal(size=12), rng.permutation(12).reshape(3, 4)
    calls = [{"y": y, "k_indices": folds, "k": k} for k in range(3)]
    made = variations(lambda y, folds, k: y[folds[k]], *calls)
    assert {k for *_, k in made} == {0, 1, 2}
    assert all(sorted(folds.flat) == list(range(len(y))) for y, folds, _ in made)


def test_a_table_keeps_its_columns_groups_and_gaps(rng):
    table = pd.DataFrame({"town": ["a", "b", "c"] * 20, "price": rng.normal(size=60)})
    table.loc[7, "price"] = np.nan
    for (new,) in variations(len, {"table": table}):
        assert new.dtypes.equals(table.dtypes) and set(new.town) == {"a", "b", "c"}
        assert new.price.isna().any() and len(new) < 60
