"""The self-check for measuring a classifier."""

import numpy as np
import pytest

from autograder.checks import assert_close

TRAFFIC = np.array([[52, 3, 7, 2], [2, 28, 2, 0], [5, 2, 25, 12], [1, 1, 9, 40]])
FIVE_CLASSES = np.array(
    [
        [310, 4, 9, 1, 6],
        [12, 170, 3, 8, 2],
        [5, 7, 41, 0, 11],
        [2, 13, 6, 95, 4],
        [10, 1, 14, 3, 62],
    ]
)
THREE_CLASSES = np.array([[9, 1, 4], [2, 7, 3], [6, 5, 8]])
SMALL = np.array([[9, 4], [2, 15]])
MOTORBIKES = np.array([[25, 19], [18, 129]])
LARGE = np.array([[300, 170], [410, 2600]])


@pytest.mark.exercise("confusion_matrix")
def test_a_few_samples(student):
    """Counts a few samples, with the truth in the rows."""
    y_true, y_pred = np.array([0, 1, 0, 2, 1, 0, 2]), np.array([1, 1, 0, 2, 2, 1, 2])
    assert_close(student.confusion_matrix(y_true, y_pred, 3), [[1, 2, 0], [0, 1, 1], [0, 0, 2]])


@pytest.mark.exercise("confusion_matrix")
def test_absent_classes(student):
    """Keeps a row and a column for a class that does not occur."""
    assert_close(
        student.confusion_matrix(np.array([1, 3, 3, 1, 3, 1]), np.array([1, 1, 3, 3, 1, 1]), 5),
        [[0, 0, 0, 0, 0], [0, 2, 0, 1, 0], [0, 0, 0, 0, 0], [0, 2, 0, 1, 0], [0, 0, 0, 0, 0]],
    )
    assert_close(
        student.confusion_matrix(np.array([0, 1, 2, 1, 2, 0]), np.array([1, 3, 2, 1, 3, 1]), 4),
        [[0, 2, 0, 0], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 0]],
    )


@pytest.mark.exercise("confusion_matrix")
def test_hundreds_of_samples(student):
    """Counts hundreds of samples in two classes."""
    y_true = np.repeat([0, 0, 1, 1], [300, 20, 45, 170])
    y_pred = np.repeat([0, 1, 0, 1], [300, 20, 45, 170])
    assert_close(student.confusion_matrix(y_true, y_pred, 2), [[300, 20], [45, 170]])


@pytest.mark.exercise("accuracy")
def test_accuracy_of_two_and_three_classes(student):
    """Right for two classes and for three."""
    assert_close(student.accuracy(SMALL), 0.8)
    assert_close(student.accuracy(np.array([[9, 1, 4], [7, 2, 3], [6, 5, 8]])), 0.42222222)


@pytest.mark.exercise("accuracy")
def test_accuracy_of_the_road_camera(student):
    """Right for the road camera."""
    assert_close(student.accuracy(TRAFFIC), 0.7591623)


@pytest.mark.exercise("accuracy")
def test_accuracy_of_five_classes(student):
    """Right for five classes with large counts."""
    assert_close(student.accuracy(FIVE_CLASSES), 0.8485607)


@pytest.mark.exercise("one_vs_rest")
def test_small_matrices(student):
    """Right for small matrices."""
    assert_close(student.one_vs_rest(THREE_CLASSES, 0), [[9, 5], [8, 23]])
    assert_close(student.one_vs_rest(THREE_CLASSES, 2), [[8, 11], [7, 19]])
    assert_close(student.one_vs_rest(SMALL, 1), [[15, 2], [4, 9]])


@pytest.mark.exercise("one_vs_rest")
def test_motorbikes_against_the_rest(student):
    """Right for the road camera's motorbikes."""
    assert_close(student.one_vs_rest(TRAFFIC, 2), [[25, 19], [18, 129]])


@pytest.mark.exercise("one_vs_rest")
def test_one_of_five_classes(student):
    """Right for five classes with large counts."""
    assert_close(student.one_vs_rest(FIVE_CLASSES, 1), [[170, 25], [25, 579]])
    assert_close(student.one_vs_rest(FIVE_CLASSES, 3), [[95, 25], [12, 667]])


@pytest.mark.exercise("precision")
def test_precision_of_small_tables(student):
    """Right for small tables, one of them with no false positives."""
    assert_close(student.precision(SMALL), 0.81818182)
    assert_close(student.precision(np.array([[12, 25], [0, 31]])), 1)


@pytest.mark.exercise("precision")
def test_precision_of_larger_tables(student):
    """Right for the road camera's motorbikes, and for large counts."""
    assert_close(student.precision(MOTORBIKES), 0.58139535)
    assert_close(student.precision(LARGE), 0.42253521)


@pytest.mark.exercise("recall")
def test_recall_of_small_tables(student):
    """Right for small tables, one of them with no false negatives."""
    assert_close(student.recall(SMALL), 0.69230769)
    assert_close(student.recall(np.array([[12, 0], [25, 31]])), 1)


@pytest.mark.exercise("recall")
def test_recall_of_larger_tables(student):
    """Right for the road camera's motorbikes, and for large counts."""
    assert_close(student.recall(MOTORBIKES), 0.56818182)
    assert_close(student.recall(LARGE), 0.63829787)


@pytest.mark.exercise("specificity")
def test_specificity_of_small_tables(student):
    """Right for small tables, one of them with no false positives."""
    assert_close(student.specificity(SMALL), 0.88235294)
    assert_close(student.specificity(np.array([[31, 25], [0, 12]])), 1)


@pytest.mark.exercise("specificity")
def test_specificity_of_larger_tables(student):
    """Right for the road camera's motorbikes, and for large counts."""
    assert_close(student.specificity(MOTORBIKES), 0.87755102)
    assert_close(student.specificity(LARGE), 0.86378738)
