"""The checks that give marks for measuring a classifier."""

import numpy as np
import pytest

from autograder.checks import assert_close

from . import reference

# Each cell of [[TP, FN], [FP, TN]] has its own range, so no two are ever equal.
TABLES = {
    "a small table": [[(11, 15), (2, 5)], [(6, 10), (16, 30)]],
    "a rare positive class": [[(31, 50), (11, 30)], [(130, 250), (2000, 4000)]],
    "a common positive class": [[(600, 900), (260, 400)], [(51, 90), (130, 250)]],
    "a poor classifier": [[(11, 25), (61, 80)], [(81, 120), (31, 60)]],
}


def table(rng, kind):
    bounds = np.array(TABLES[kind])
    return rng.integers(bounds[..., 0], bounds[..., 1])


def counts(rng, n_classes, scale=1):
    """A confusion matrix whose entries all differ, as do each class's FP and FN."""
    cells = n_classes**2
    values = np.sort(rng.choice(np.arange(1, 3 * scale * cells), cells, replace=False))
    mistakes, hits = values[:-n_classes], values[-n_classes:]
    cm = np.diag(rng.permutation(hits) + 5 * scale * n_classes)
    while True:
        cm[~np.eye(n_classes, dtype=bool)] = rng.permutation(mistakes)
        if np.all(cm.sum(axis=0) != cm.sum(axis=1)):
            return cm


def assert_counts_back(student, rng, cm):
    """Make shuffled labels with these counts, and have the student count them."""
    cells = rng.permutation(np.repeat(np.arange(cm.size), cm.ravel()))
    y_true, y_pred = np.divmod(cells, len(cm))
    assert_close(student.confusion_matrix(y_true, y_pred, len(cm)), cm)


def few_counts(rng, n_classes):
    """Small counts, never symmetric, and with some pairs repeated."""
    cm = rng.integers(1, 3, (n_classes, n_classes))
    return cm + 2 * np.triu(np.ones_like(cm), 1)


@pytest.mark.exercise("confusion_matrix")
def test_two_classes(student, rng):
    """Counts a few samples in two classes."""
    assert_counts_back(student, rng, rng.permutation([1, 2, 3, 4]).reshape(2, 2))


@pytest.mark.exercise("confusion_matrix")
def test_several_classes(student, rng):
    """Counts samples in four classes and in six."""
    assert_counts_back(student, rng, few_counts(rng, 4))
    assert_counts_back(student, rng, few_counts(rng, 6))


@pytest.mark.exercise("confusion_matrix")
def test_absent_classes(student, rng):
    """Keeps a row and a column for a class that does not occur."""
    for n_classes, absent in [(4, [3]), (5, [0, 2])]:
        cm = few_counts(rng, n_classes)
        cm[absent, :] = cm[:, absent] = 0
        assert_counts_back(student, rng, cm)


@pytest.mark.exercise("confusion_matrix")
def test_classes_on_one_side(student, rng):
    """Right when a class is never predicted, or is predicted and never true."""
    never_predicted, never_true = few_counts(rng, 3), few_counts(rng, 4)
    never_predicted[:, 2] = never_true[3, :] = 0
    assert_counts_back(student, rng, never_predicted)
    assert_counts_back(student, rng, never_true)


@pytest.mark.exercise("confusion_matrix")
def test_hundreds_of_samples(student, rng):
    """Counts hundreds of samples."""
    cm = few_counts(rng, 3)
    cm[0, 0], cm[1, 1] = rng.integers(260, 350), rng.integers(130, 250)
    assert_counts_back(student, rng, cm)


@pytest.mark.exercise("accuracy")
@pytest.mark.parametrize("n_classes", [2, 3, 4, 6])
def test_accuracy(student, rng, n_classes):
    """Right for {n_classes} classes, with a good classifier and with a poor one."""
    good, poor = counts(rng, n_classes), np.roll(counts(rng, n_classes, scale=20), 1, axis=1)
    for cm in good, poor:
        assert_close(student.accuracy(cm), reference.accuracy(cm))


@pytest.mark.exercise("one_vs_rest")
@pytest.mark.parametrize(
    "which, cases",
    [
        ("the first class", [(3, 0, 1), (4, 0, 1)]),
        ("a class in the middle", [(4, 1, 1), (5, 2, 1)]),
        ("the last class", [(2, 1, 1), (3, 2, 1)]),
        ("large counts", [(4, 2, 10), (6, 4, 10)]),
    ],
)
def test_one_vs_rest(student, rng, which, cases):
    """Right for {which}."""
    for n_classes, positive, scale in cases:
        cm = counts(rng, n_classes, scale)
        assert_close(student.one_vs_rest(cm, positive), reference.one_vs_rest(cm, positive))


def tables(rng, kind, error_cell):
    """Two tables of a kind. The poor classifier's second has none of the ratio's errors."""
    first, second = table(rng, kind), table(rng, kind)
    if kind == "a poor classifier":
        second[error_cell] = 0
    return first, second


@pytest.mark.exercise("precision")
@pytest.mark.parametrize("kind", TABLES)
def test_precision(student, rng, kind):
    """Right for {kind}."""
    for cm2 in tables(rng, kind, error_cell=(1, 0)):
        assert_close(student.precision(cm2), reference.precision(cm2))


@pytest.mark.exercise("recall")
@pytest.mark.parametrize("kind", TABLES)
def test_recall(student, rng, kind):
    """Right for {kind}."""
    for cm2 in tables(rng, kind, error_cell=(0, 1)):
        assert_close(student.recall(cm2), reference.recall(cm2))


@pytest.mark.exercise("specificity")
@pytest.mark.parametrize("kind", TABLES)
def test_specificity(student, rng, kind):
    """Right for {kind}."""
    for cm2 in tables(rng, kind, error_cell=(1, 0)):
        assert_close(student.specificity(cm2), reference.specificity(cm2))
