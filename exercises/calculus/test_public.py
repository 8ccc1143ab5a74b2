"""The self-check for calculus."""

import numpy as np
import pytest

from autograder.checks import as_word, assert_close


def floats(*numbers):
    return np.array(numbers, dtype=float)


@pytest.mark.exercise("differentiate")
def test_differentiate_example(student):
    """The derivative of 2x³ - x + 7 is 6x² - 1."""
    assert_close(student.differentiate(floats(2, 0, -1, 7)), [6, 0, -1])


@pytest.mark.exercise("differentiate")
def test_differentiate_other_degrees(student):
    """Differentiates a line, a quadratic and a quartic."""
    assert_close(student.differentiate(floats(1.25, -3, 4)), [2.5, -3])
    assert_close(student.differentiate(floats(-2.5, 4)), [-2.5])
    assert_close(student.differentiate(floats(-1, 0.5, 3, 0, 2)), [-4, 1.5, 6, 0])


@pytest.mark.exercise("stationary_points")
def test_stationary_points_of_the_slide(student):
    """Finds the stationary points of slide 21's quadratic and cubic."""
    assert_close(student.stationary_points(floats(1, -6, 2)), [3])
    assert_close(student.stationary_points(floats(5, 2, -3, 4)), [-3 / 5, 1 / 3])


@pytest.mark.exercise("stationary_points")
def test_stationary_points_in_order(student):
    """Finds every stationary point, near or far, in increasing order."""
    assert_close(student.stationary_points(floats(0.25, -1, -5, 0, 1.5)), [-2, 0, 5])
    assert_close(student.stationary_points(floats(-0.75, -200, 1)), [-400 / 3])
    assert_close(student.stationary_points(floats(3, 0, -25, 0, 60, 1)), [-2, -1, 1, 2])


@pytest.mark.exercise("stationary_points")
def test_stationary_points_are_real(student):
    """Leaves out the complex zeros of the derivative, even if that leaves none."""
    assert_close(student.stationary_points(floats(1, -3, 6, 2)), [])
    assert_close(student.stationary_points(floats(0.75, 1, -1.5, 45, 2)), [-3])


@pytest.mark.exercise("classify_point")
def test_classify_points_of_the_slide(student):
    """Classifies the stationary points of slide 21's quadratic and cubic."""
    assert_close(as_word(student.classify_point(floats(1, -6, 2), 3.0)), "minimum")
    assert_close(as_word(student.classify_point(floats(5, 2, -3, 4), -0.6)), "maximum")
    assert_close(as_word(student.classify_point(floats(5, 2, -3, 4), 1 / 3)), "minimum")


@pytest.mark.exercise("classify_point")
def test_classify_other_points(student):
    """Classifies points on other curves, however gentle the bend."""
    assert_close(as_word(student.classify_point(floats(-1, 0, 2, 0, 5), 1.0)), "maximum")
    assert_close(as_word(student.classify_point(floats(0.01, -0.04, -3), 2.0)), "minimum")


@pytest.mark.exercise("classify_point")
def test_classify_points_without_a_bend(student):
    """The test is inconclusive for (x - 1)³ at 1, and for x⁴ at 0."""
    assert_close(as_word(student.classify_point(floats(1, -3, 3, -1), 1.0)), "inconclusive")
    assert_close(as_word(student.classify_point(floats(1, 0, 0, 0, 0), 0.0)), "inconclusive")


@pytest.mark.exercise("norm2")
def test_norm_of_the_slide(student):
    """The norm of slide 22's vector is right."""
    assert_close(student.norm2(floats(6, 2, 9)), 11)


@pytest.mark.exercise("norm2")
def test_norm_of_other_vectors(student):
    """The norm is right for other lengths, and for negative and fractional entries."""
    assert_close(student.norm2(floats(3, -4)), 5)
    assert_close(student.norm2(floats(-0.1, 0.3, 0.05, -0.2, 0.25)), 0.452769257)


@pytest.mark.exercise("distance")
def test_distance_of_the_slide(student):
    """The distance between slide 23's points is right, from either end."""
    assert_close(student.distance(floats(9, 3, 13), floats(12, 7, 25)), 13)
    assert_close(student.distance(floats(12, 7, 25), floats(9, 3, 13)), 13)


@pytest.mark.exercise("distance")
def test_distance_between_other_points(student):
    """The distance is right in other dimensions, and for negative and fractional coordinates."""
    assert_close(student.distance(floats(-1, 6), floats(2, 2)), 5)
    a, b = floats(0.5, -0.2, 0.1, 0.4, -0.3), floats(0.25, 0.1, 0.3, -0.1, -0.2)
    assert_close(student.distance(a, b), 0.672681202)


@pytest.mark.exercise("chord_gap")
def test_chord_above(student):
    """A quarter of the way from 1 to 5, the chord of x² is at 7 and the graph is at 4."""
    assert_close(student.chord_gap(floats(1, 0, 0), 1.0, 5.0, 0.25), 3)


@pytest.mark.exercise("chord_gap")
def test_chords_of_a_cubic(student):
    """One chord of a cubic lies below it, and another above."""
    assert_close(student.chord_gap(floats(1, 0, -2, 3), -2.0, 0.5, 0.2), -3)
    assert_close(student.chord_gap(floats(1, 0, -2, 3), 1.0, 3.0, 0.75), 4.875)
