"""The test of whether two answers draw from one distribution."""

import random

import numpy as np
import pytest
from scipy.stats import hypergeom

from autograder.checks.chance import spread
from autograder.checks.chance.features import Describer, layout_of
from autograder.checks.chance.runs import results
from autograder.checks.manifest import Tolerance

pytestmark = pytest.mark.quick
X = np.random.default_rng(0).normal(size=(12, 2))
Y = np.arange(12) % 2


def difference(reference, answer, args):
    describer = Describer(args, layout_of(reference(*args)))
    ours, theirs = (
        spread.Spread.of([describer.features(each) for each in results(function, args, [], seed)])
        for seed, function in enumerate([reference, answer])
    )
    return theirs.difference_from(ours, Tolerance())


def by_rows(X, y, train, test):
    return X[train], X[test], y[train], y[test]


def split(X, y):
    order = np.random.default_rng().permutation(len(y))
    return by_rows(X, y, order[3:], order[:3])


def split_by_mask(X, y):
    is_test = np.isin(range(len(y)), random.sample(range(len(y)), 3))
    return [each.tolist() for each in by_rows(X.astype("float32"), y, ~is_test, is_test)]


def bootstrap(X, y):
    return np.array([np.random.choice(X[:, 0], len(X)).mean() for _ in range(20)])


RIGHT = [
    (split, split_by_mask),
    (split_by_mask, split),
    (bootstrap, lambda X, y: np.sort(bootstrap(X, y))),
    (bootstrap, lambda X, y: X[np.random.default_rng().integers(12, size=(20, 12)), 0].mean(1)),
    (
        lambda X, y: np.random.randint(12, size=12),
        lambda X, y: sorted(random.choices(range(12), k=12)),
    ),
    (lambda X, y: np.random.permutation(X), lambda X, y: random.sample(list(X), 12)),
    (lambda X, y: random.choice("abc"), lambda X, y: str(np.random.choice(["c", "b", "a"]))),
]
WRONG = [
    (split, lambda X, y: by_rows(X, y, np.arange(3, 12), np.arange(3))),
    (split, lambda X, y: (*split(X, y)[:2], *split(X, y)[2:])),
    (split, lambda X, y: by_rows(X, y, *(np.random.permutation(12)[:n] for n in (9, 3)))),
    (split, lambda X, y: by_rows(X, y, *np.split(np.random.permutation(12), [8]))),
    (split, lambda X, y: by_rows(X, y, *np.split(np.random.RandomState(0).permutation(12), [9]))),
    (bootstrap, lambda X, y: [np.random.permutation(X[:, 0]).mean() for _ in range(20)]),
    (bootstrap, lambda X, y: [np.random.choice(X[:, 0], 6).mean() for _ in range(20)]),
    (bootstrap, lambda X, y: [np.random.choice(X[:, 0], 12).mean()] * 20),
    (lambda X, y: np.random.permutation(X), lambda X, y: X[::-1]),
    (lambda X, y: np.random.permutation(X), lambda X, y: X[np.random.randint(12, size=12)]),
    (lambda X, y: np.random.normal(size=30), lambda X, y: np.random.uniform(-1.7, 1.7, 30)),
]


@pytest.mark.parametrize(("reference", "answer"), RIGHT)
def test_any_generator_will_do(reference, answer):
    assert difference(reference, answer, (X, Y)) == ""


@pytest.mark.parametrize(("reference", "answer"), WRONG)
def test_another_distribution_fails(reference, answer):
    assert "expected" in difference(reference, answer, (X, Y))


@pytest.mark.parametrize("features", [1, 60, 600])
def test_the_chances_of_a_false_alarm_add_up_to_less_than_is_promised(features):
    """So many of one set lie below a rank of the other only if they fill that much of the start."""
    runs, least = spread.RUNS, spread._least_surprising(features)
    chances = [
        hypergeom.sf(count - 1, 2 * runs, runs, count + rank - 1) if count <= runs else 0
        for count, rank in zip(least, spread._RANKS)
    ]
    assert spread.FALSE_ALARM / 20 < 2 * features * sum(chances) <= spread.FALSE_ALARM


def test_the_callers_generators_are_left_as_they_were():
    before = random.getstate(), np.random.get_state()[1].tolist()
    list(results(bootstrap, (X, Y), [], 0))
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
