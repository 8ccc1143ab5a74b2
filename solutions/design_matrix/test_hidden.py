"""The checks that give marks for the design matrix."""

import numpy as np
import pandas as pd
import pytest

from autograder.checks import assert_close, dataset

from . import reference

IRIS = pd.read_csv(dataset(__file__, "iris.csv"))


def flowers(rng, labels):
    """Different irises with these labels. The file lists 50 of each species in turn."""
    rows = 50 * np.array(labels) + rng.choice(50, len(labels), replace=False)
    return IRIS.iloc[rows].reset_index(drop=True)


def shuffled(rng):
    return IRIS.iloc[rng.permutation(len(IRIS))].reset_index(drop=True)


def numbers(rng, *shape):
    """Of either sign, and never close to 0 or 1."""
    return rng.uniform(1.5, 9, shape) * rng.choice([-1, 1], shape)


def assert_features(result, expected):
    has_names = any(name in str(result) for name in ["setosa", "versicolor", "virginica"])
    assert not has_names, "the species is still there. Is it a feature, or the label?"
    assert_close(result, expected)


@pytest.mark.exercise("iris_features")
def test_features_of_all_irises(student, rng):
    """Right for all 150 irises, in order and shuffled."""
    for table in IRIS, shuffled(rng):
        assert_features(student.iris_features(table), reference.iris_features(table))


@pytest.mark.exercise("iris_features")
@pytest.mark.parametrize(
    "kind, tables", [("a few flowers", [[2, 0], [1, 2, 0, 0, 1]]), ("one species", [[1] * 9])]
)
def test_features_of_other_tables(student, rng, kind, tables):
    """Right for a table of {kind}."""
    for labels in tables:
        table = flowers(rng, labels)
        assert_features(student.iris_features(table), reference.iris_features(table))


@pytest.mark.exercise("iris_labels")
def test_labels_of_all_irises(student):
    """Right for all 150 irises."""
    assert_close(student.iris_labels(IRIS), reference.iris_labels(IRIS))


@pytest.mark.exercise("iris_labels")
def test_labels_in_any_order(student, rng):
    """Right whatever the order of the rows."""
    for table in flowers(rng, [2, 0, 1, *rng.integers(0, 3, 2)]), shuffled(rng):
        assert_close(student.iris_labels(table), reference.iris_labels(table))


@pytest.mark.exercise("iris_labels")
def test_labels_with_a_species_absent(student, rng):
    """Keeps the same code when a species is absent."""
    for labels in rng.permutation([1, 2, 2]), rng.permutation([0, 0, 0, 2, 2, 2, 2]):
        assert_close(student.iris_labels(flowers(rng, labels)), labels)


# A square input never stands alone, so it earns nothing by luck. It is there because a mix-up of
# rows and columns then gives a result to recognise, where other shapes give only an error.
@pytest.mark.exercise("augment")
@pytest.mark.parametrize(
    "kind, shapes",
    [
        ("two features", [(4, 2), (7, 2)]),
        ("one feature", [(3, 1), (6, 1)]),
        ("few samples with many features", [(3, 3), (2, 5)]),
        ("many samples", [(150, 4), (23, 6)]),
    ],
)
def test_augment(student, rng, kind, shapes):
    """Right for {kind}."""
    for shape in shapes:
        X = numbers(rng, *shape)
        assert_close(student.augment(X), reference.augment(X))


@pytest.mark.exercise("predict")
@pytest.mark.parametrize(
    "kind, shapes",
    [
        ("two features", [(4, 2), (7, 2)]),
        ("one feature", [(3, 1), (6, 1)]),
        ("few samples with many features", [(5, 4), (2, 5)]),
        ("many samples", [(40, 3), (23, 6)]),
    ],
)
def test_predict(student, rng, kind, shapes):
    """Right for {kind}."""
    for samples, features in shapes:
        X = reference.augment(numbers(rng, samples, features))
        w = numbers(rng, features + 1)
        # One prediction is always negative, so that clipping at zero shows.
        X[0, 1] = (-rng.uniform(2, 9) - w[0] - X[0, 2:] @ w[2:]) / w[1]
        assert_close(student.predict(X, w), reference.predict(X, w))
