"""The checks that give marks for calculus."""

import math

import numpy as np
import pytest

from autograder.checks import as_word, assert_close

from . import reference


def signed(rng, size):
    """Fractional numbers of both signs, none near zero."""
    signs = rng.permutation(np.resize([-1, 1], size))
    return signs * (rng.integers(1, 7, size) + rng.uniform(0.1, 0.9, size)).round(2)


@pytest.mark.exercise("differentiate")
@pytest.mark.parametrize("low, high", [(1, 2), (3, 4)])
def test_derivatives(student, rng, low, high):
    """Differentiates polynomials of degree {low} and {high}."""
    for degree in (low, high):
        f = signed(rng, degree + 1)
        assert_close(student.differentiate(f), reference.differentiate(f))


@pytest.mark.exercise("differentiate")
def test_derivatives_with_missing_powers(student, rng):
    """Differentiates polynomials with missing powers."""
    for present in ([1, 0, 1, 1, 0, 1], [1, 1, 0, 1, 1, 1, 0]):
        f = np.where(present, signed(rng, len(present)), 0.0)
        assert_close(student.differentiate(f), reference.differentiate(f))


def with_slope(rng, *factors):
    """A polynomial whose derivative is a multiple of the product of these integer factors.

    Its coefficients are whole quarters. Floats hold those exactly, which symbolic solvers need.
    """
    slope = np.array([1])
    for factor in factors:
        slope = np.convolve(slope, factor)
    whole = 60 * slope // np.arange(len(slope), 0, -1)
    scale = rng.choice([-0.75, -0.25, 0.25, 0.75])
    return np.append(whole // math.gcd(*whole) * scale, rng.integers(1, 9) + 0.5)


def zero_at(rng, low, high):
    """A factor with one zero between these whole numbers. It is in thirds, so rounding shows."""
    return [3, -(3 * rng.integers(low, high) + rng.integers(1, 3))]


def irrational_pair(rng):
    """A factor with two negative zeros."""
    centre = rng.integers(4, 7)
    return [1, 2 * centre, centre**2 - rng.choice([2, 3, 5])]


def complex_pair(rng):
    """A factor whose zeros are off the real line, and off the imaginary one."""
    centre = rng.choice([-2, -1, 1, 2])
    return [1, -2 * centre, centre**2 + rng.integers(1, 6)]


def assert_finds_points(student, *polynomials):
    for f in polynomials:
        assert_close(student.stationary_points(f), reference.stationary_points(f))


@pytest.mark.exercise("stationary_points")
def test_points_of_quadratics(student, rng):
    """Finds the stationary point of a quadratic, near or far."""
    near, far = zero_at(rng, -3, -1), zero_at(rng, 120, 300)
    assert_finds_points(student, with_slope(rng, near), with_slope(rng, far))


@pytest.mark.exercise("stationary_points")
def test_points_of_cubics(student, rng):
    """Finds both stationary points of a cubic, in increasing order."""
    either_side = with_slope(rng, zero_at(rng, -2, -1), zero_at(rng, 3, 6))
    assert_finds_points(student, either_side, with_slope(rng, irrational_pair(rng)))


@pytest.mark.exercise("stationary_points")
def test_points_of_higher_degrees(student, rng):
    """Finds all the stationary points at degrees 4 and 5, in increasing order."""
    quartic = with_slope(rng, zero_at(rng, -4, -2), zero_at(rng, 0, 1), zero_at(rng, 5, 7))
    quintic = with_slope(rng, zero_at(rng, -2, -1), [1, 0], zero_at(rng, 2, 3), zero_at(rng, 4, 6))
    assert_finds_points(student, quartic, quintic)


@pytest.mark.exercise("stationary_points")
def test_points_among_complex_zeros(student, rng):
    """Leaves out the complex zeros of the derivative."""
    none = with_slope(rng, complex_pair(rng))
    one = with_slope(rng, [4, -8, 5], zero_at(rng, -4, -2))  # 1 ± i/2
    two = with_slope(rng, complex_pair(rng), zero_at(rng, -3, -1), zero_at(rng, 3, 5))
    assert_finds_points(student, none, one, two, np.array([1, 0, 3e-9, 2.5]))


def assert_classifies(student, rng, *points):
    """With only three verdicts, random curves would let false clues pass, so these are chosen.

    The height, the first coefficient, f''(0) and the reversed coefficients each mislead on some.
    Scaling by quarters keeps a derivative that should be zero exactly zero.
    """
    for coefficients, x0 in points:
        f = np.array(coefficients) * rng.integers(1, 12) / 4
        assert_close(as_word(student.classify_point(f, x0)), reference.classify_point(f, x0))


@pytest.mark.exercise("classify_point")
def test_verdicts_at_low_degrees(student, rng):
    """Tells minima from maxima on quadratics and cubics."""
    points = ([3, -9, 25.5], 1.5), ([2, 7, 7.5, -25.5], -1.5), ([1, 7, 16, -37.5], -2.0)
    assert_classifies(student, rng, *points)


@pytest.mark.exercise("classify_point")
def test_verdicts_at_higher_degrees(student, rng):
    """Tells minima from maxima at degrees 4 and 5, however gentle the bend."""
    gentle = np.array([-1, 3, 1, -9.75, 3.5]) / 64
    steep = [-3, 27, -95, 160, -124, 30.5]
    assert_classifies(student, rng, (gentle, 1.5), (-gentle, 1.5), (steep, 2.0))


@pytest.mark.exercise("classify_point")
def test_verdicts_without_a_bend(student, rng):
    """Is inconclusive when the second derivative is zero, and only then."""
    points = ([2, 3, 1.5, 4], -0.5), ([1, -8, 24, -32, 9], 2.0), ([-1, 0, 8, 0, 3], -2.0)
    assert_classifies(student, rng, *points, ([1, 4e-6, 0, 4.5], 0.0))


@pytest.mark.exercise("norm2")
@pytest.mark.parametrize("short, long", [(2, 3), (4, 7), (12, 45)])
def test_norms(student, rng, short, long):
    """The norm is right for vectors of {short} and {long} entries."""
    for x in (signed(rng, short), np.abs(signed(rng, long))):
        assert_close(student.norm2(x), reference.norm2(x))


@pytest.mark.exercise("norm2")
def test_norms_of_negative_entries(student, rng):
    """The norm is right when the entries are negative, or small."""
    for x in (-np.abs(signed(rng, 3)), signed(rng, 5) / 100):
        assert_close(student.norm2(x), reference.norm2(x))


def apart(rng, size):
    """Two points that differ in every coordinate, in both directions."""
    a = signed(rng, size)
    return a, (a + signed(rng, size)).round(2)


@pytest.mark.exercise("distance")
@pytest.mark.parametrize("short, long", [(2, 3), (4, 7), (12, 30)])
def test_distances(student, rng, short, long):
    """The distance is right in {short} and {long} dimensions."""
    for a, b in (apart(rng, short), apart(rng, long)):
        assert_close(student.distance(a, b), reference.distance(a, b))


@pytest.mark.exercise("distance")
def test_distances_either_way(student, rng):
    """The distance is the same from either end."""
    near = np.abs(signed(rng, 5)) / 10
    far = near + np.abs(signed(rng, 5)) / 10
    for a, b in ((near, far), (far, near)):
        assert_close(student.distance(a, b), reference.distance(a, b))


def chord(rng, degree, sign):
    """A chord whose gap has this sign, at a t well away from the middle and the ends."""
    while True:
        f = signed(rng, degree + 1)
        a, b = round(rng.uniform(-2, -0.3), 1), round(rng.uniform(1.1, 2.5), 1)
        t = float(rng.choice([0.15, 0.2, 0.3, 0.7, 0.8, 0.85]))
        if sign * reference.chord_gap(f, a, b, t) > 0.5:
            return f, a, b, t


@pytest.mark.exercise("chord_gap")
@pytest.mark.parametrize("low, high", [(2, 3), (3, 4), (4, 5)])
def test_chord_gaps(student, rng, low, high):
    """The gap is right above and below the graph, at degrees {low} and {high}."""
    for arguments in (chord(rng, low, 1), chord(rng, high, -1)):
        assert_close(student.chord_gap(*arguments), reference.chord_gap(*arguments))
