"""The self-check for linear_regression."""

import numpy as np
import pytest

from autograder.checks import assert_close

X_LINE = np.array([[1, -1], [1, 0.5], [1, 2.5]])
Y_LINE = np.array([1, 2.5, 3])
W_LINE = np.array([0.5, 2])

X_CHILDREN = np.array([[1.0, 4, 103], [1, 6, 116], [1, 9, 132], [1, 10, 138]])
Y_CHILDREN = np.array([17.0, 21, 28, 31])
W_CHILDREN = np.array([-3, 1.5, 0.125])

X_SQUARE = np.array([[1, 2, -1], [1, -1.5, 0.5], [1, 0.5, 2]])
Y_SQUARE = np.array([3, -1, 0.5])
W_SQUARE = np.array([1.5, -0.5, 2])

X_WIDE = np.array(
    [
        [1, 2, -1, 0.5],
        [1, -1, 0.5, 2],
        [1, 0, 1.5, -1],
        [1, 1.5, 2, 1],
        [1, -2, -0.5, 0.5],
        [1, 0.5, 0, -2],
        [1, 1, -1.5, 1.5],
    ]
)
Y_WIDE = np.array([2, -1.5, 4, 0.5, -3, 5.5, 1])
W_WIDE = np.array([0.25, 1.5, -2, 0.75])


@pytest.mark.exercise("predict")
def test_predict_line(student):
    """Predicts three points on a line."""
    assert_close(student.predict(X_LINE, W_LINE), [-1.5, 1.5, 5.5])


@pytest.mark.exercise("predict")
def test_predict_children(student):
    """Predicts the four children."""
    assert_close(student.predict(X_CHILDREN, W_CHILDREN), [15.875, 20.5, 27, 29.25])


@pytest.mark.exercise("predict")
def test_predict_other_sizes(student):
    """Predicts for other numbers of samples and features."""
    expected = [5.625, -0.75, -3.5, -0.75, -1.375, -0.5, 5.875]
    assert_close(student.predict(X_WIDE, W_WIDE), expected)
    assert_close(student.predict(X_SQUARE, W_SQUARE), [-1.5, 3.25, 5.25])


@pytest.mark.exercise("mse")
def test_mse_line(student):
    """Residuals of -2.5, -1 and 2.5 give an error of 4.5."""
    assert_close(student.mse(X_LINE, Y_LINE, W_LINE), 4.5)


@pytest.mark.exercise("mse")
def test_mse_children(student):
    """The error of a guess at the children's weights is right."""
    assert_close(student.mse(X_CHILDREN, Y_CHILDREN, W_CHILDREN), 1.39453125)


@pytest.mark.exercise("mse")
def test_mse_other_sizes(student):
    """The error is right for other numbers of samples and features."""
    assert_close(student.mse(X_WIDE, Y_WIDE, W_WIDE), 8571 / 448)
    assert_close(student.mse(X_SQUARE, Y_SQUARE, W_SQUARE), 487 / 24)


@pytest.mark.exercise("best_candidate")
def test_best_candidate_line(student):
    """Picks the best of four lines."""
    candidates = np.array([[0, 1], [2, 1], [2.5, 0.5], [1, -1]])
    assert_close(student.best_candidate(X_LINE, Y_LINE, candidates), [2.5, 0.5])


@pytest.mark.exercise("best_candidate")
def test_best_candidate_at_either_end(student):
    """The best candidate may be the first or the last."""
    candidates = np.array([[1.5, 1, 0, -1.5], [0, 0, 0, 0], [2, 2, 1, -1]])
    assert_close(student.best_candidate(X_WIDE, Y_WIDE, candidates), [1.5, 1, 0, -1.5])
    candidates = np.array([[0, 2, 0.1], [10, 1, 0], [5, 3, 0], [0, 0, 0.3], [-3, 1.5, 0.125]])
    assert_close(student.best_candidate(X_CHILDREN, Y_CHILDREN, candidates), [-3, 1.5, 0.125])


@pytest.mark.exercise("mse_gradient")
def test_gradient_line(student):
    """The gradient is right for three points and a line."""
    assert_close(student.mse_gradient(X_LINE, Y_LINE, W_LINE), [-2 / 3, 5.5])


@pytest.mark.exercise("mse_gradient")
def test_gradient_children(student):
    """The gradient is right at a guess at the children's weights."""
    gradient = student.mse_gradient(X_CHILDREN, Y_CHILDREN, W_CHILDREN)
    assert_close(gradient, [-2.1875, -17, -273.6875])


@pytest.mark.exercise("mse_gradient")
def test_gradient_other_sizes(student):
    """The gradient is right for other numbers of samples and features."""
    expected = [-31 / 28, 13 / 14, -201 / 28, 475 / 56]
    assert_close(student.mse_gradient(X_WIDE, Y_WIDE, W_WIDE), expected)
    assert_close(student.mse_gradient(X_SQUARE, Y_SQUARE, W_SQUARE), [3, -26 / 3, 10.75])


@pytest.mark.exercise("normal_equations")
def test_normal_equations_line(student):
    """Fits a line to three points."""
    assert_close(student.normal_equations(X_LINE, Y_LINE), [133 / 74, 41 / 74])


@pytest.mark.exercise("normal_equations")
def test_normal_equations_children(student):
    """Finds slide 37's weights for the four children."""
    # Age and height are nearly collinear, so right methods differ in their later digits.
    weights = student.normal_equations(X_CHILDREN, Y_CHILDREN)
    assert_close(weights, [33.38983, 4.1695, -0.3220], rtol=1e-3)


@pytest.mark.exercise("normal_equations")
def test_normal_equations_other_sizes(student):
    """Finds the best weights for other numbers of samples and features."""
    expected = [0.01473777059, 0.01044195671, 0.00040879669, -0.01578284168]
    assert_close(student.normal_equations(X_WIDE, Y_WIDE / 100), expected)
    assert_close(student.normal_equations(X_SQUARE, Y_SQUARE), [2 / 3, 1, -1 / 3])


@pytest.mark.exercise("held_out_mse")
def test_held_out_line(student):
    """A line fitted to three points is tested on two more."""
    X_test, y_test = np.array([[1.0, 0], [1, 4]]), np.array([2, 3.5])
    assert_close(student.held_out_mse(X_LINE, Y_LINE, X_test, y_test), 1669 / 10952)


@pytest.mark.exercise("held_out_mse")
def test_held_out_children(student):
    """The model of four children is tested on five more."""
    X_test = np.array([[1.0, 5, 110], [1, 7, 120], [1, 8, 131], [1, 12, 149], [1, 3, 97]])
    y_test = np.array([18.0, 23, 27, 40, 14])
    assert_close(student.held_out_mse(X_CHILDREN, Y_CHILDREN, X_test, y_test), 5.74243, rtol=1e-3)
