"""The self-check for the design matrix."""

import numpy as np
import pandas as pd
import pytest

from autograder.checks import assert_close

MEASUREMENTS = [[6.3, 3.3, 6.0, 2.5], [5.1, 3.5, 1.4, 0.2], [7.0, 3.2, 4.7, 1.4]]
SPECIES = ["virginica", "setosa", "versicolor"]


def flowers(rows):
    """A table made of these rows of the three flowers above."""
    columns = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
    table = pd.DataFrame([MEASUREMENTS[row] for row in rows], columns=columns)
    return table.assign(species=[SPECIES[row] for row in rows])


def assert_features(result, expected):
    has_names = any(name in str(result) for name in ["setosa", "versicolor", "virginica"])
    assert not has_names, "the species is still there. Is it a feature, or the label?"
    assert_close(result, expected)


@pytest.mark.exercise("iris_features")
def test_features_of_three_flowers(student):
    """Right for a table of three flowers."""
    assert_features(student.iris_features(flowers([0, 1, 2])), MEASUREMENTS)


@pytest.mark.exercise("iris_features")
def test_features_of_a_long_table(student):
    """Right for a table of 150 rows."""
    assert_features(student.iris_features(flowers([0, 1, 2] * 50)), MEASUREMENTS * 50)


@pytest.mark.exercise("iris_labels")
def test_labels_in_any_order(student):
    """Right for short and long tables, in any order."""
    assert_close(student.iris_labels(flowers([0, 1, 2, 1])), [2, 0, 1, 0])
    assert_close(student.iris_labels(flowers([2, 1, 0] * 50)), [1, 0, 2] * 50)


@pytest.mark.exercise("iris_labels")
def test_labels_with_a_species_absent(student):
    """Keeps the same code when a species is absent."""
    assert_close(student.iris_labels(flowers([2, 0, 0])), [1, 2, 2])


@pytest.mark.exercise("augment")
def test_augment_the_children(student):
    """Right for the four children, and for three of them."""
    X = np.array([[4.0, 103.0], [6.0, 116.0], [9.0, 132.0], [10.0, 138.0]])
    assert_close(student.augment(X), [[1, 4, 103], [1, 6, 116], [1, 9, 132], [1, 10, 138]])
    assert_close(student.augment(X[:3]), [[1, 4, 103], [1, 6, 116], [1, 9, 132]])


@pytest.mark.exercise("augment")
def test_augment_small_matrices(student):
    """Right for small matrices of fractions."""
    assert_close(student.augment(np.array([[0.5], [-2.25], [3.0]])), [[1, 0.5], [1, -2.25], [1, 3]])
    assert_close(
        student.augment(np.array([[2.5, -0.123456], [7.0, 4.75]])),
        [[1, 2.5, -0.123456], [1, 7, 4.75]],
    )


@pytest.mark.exercise("augment")
def test_augment_a_long_matrix(student):
    """Right for 150 samples with four features."""
    X = np.array([[5.1, 3.5, 1.4, 0.2], [7.0, 3.2, 4.7, 1.4]] * 75)
    assert_close(student.augment(X), [[1, 5.1, 3.5, 1.4, 0.2], [1, 7.0, 3.2, 4.7, 1.4]] * 75)


@pytest.mark.exercise("predict")
def test_predict_the_children(student):
    """Right for the four children."""
    X = np.array([[1.0, 4, 103], [1, 6, 116], [1, 9, 132], [1, 10, 138]])
    assert_close(student.predict(X, np.array([-12, 0.5, 0.26])), [16.78, 21.16, 26.82, 28.88])


@pytest.mark.exercise("predict")
def test_predict_from_one_feature(student):
    """Right for one feature."""
    X = np.array([[1, 2.0], [1, -1.0], [1, 0.5]])
    assert_close(student.predict(X, np.array([0.5, 3.0])), [6.5, -2.5, 2])
    assert_close(student.predict(X[:2], np.array([-2.0, 0.123456])), [-1.753088, -2.123456])


@pytest.mark.exercise("predict")
def test_predict_from_four_features(student):
    """Right for four features."""
    X = np.array([[1, 2, 0.5, -1, 3], [1, -2, 1.5, 4, 1]] * 2)
    w = np.array([2, -1, 3, 0.25, -2])
    assert_close(student.predict(X, w), [-4.75, 7.5] * 2)
    assert_close(student.predict(np.vstack([X, X]), w), [-4.75, 7.5] * 4)
