"""The calculus references against independent oracles."""

import math

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from solutions.calculus import reference

pytestmark = pytest.mark.quick

x = sympy.Symbol("x", real=True)
seeded = settings(derandomize=True, max_examples=25, deadline=None, database=None)
polynomials = st.lists(st.integers(-9, 9), min_size=3, max_size=6).filter(lambda c: c[0] != 0)
coordinates = st.integers(-5000, 5000).map(lambda hundredths: hundredths / 100)


def verdict(f, x0):
    return {1: "minimum", -1: "maximum", 0: "inconclusive"}[sympy.sign(f.diff(x, 2).subs(x, x0))]


def by_hand(f, *prefixes):
    answers = {}
    for prefix, x0 in zip(prefixes, sorted(sympy.solve(f.diff(x))), strict=True):
        answers[f"{prefix}x0"] = float(x0)
        answers[f"{prefix}second_derivative"] = float(f.diff(x, 2).subs(x, x0))
        answers[f"{prefix}kind"] = verdict(f, x0)
    return answers


def test_slide_21():
    assert reference.quadratic_by_hand == by_hand(x**2 - 6 * x + 2, "")
    assert reference.cubic_by_hand == by_hand(5 * x**3 + 2 * x**2 - 3 * x + 4, "left_", "right_")
    assert_allclose(reference.stationary_points(np.array([1.0, -6, 2])), [3])
    assert_allclose(reference.stationary_points(np.array([5.0, 2, -3, 4])), [-3 / 5, 1 / 3])


def test_slides_22_and_23():
    norm = reference.norm2(np.array([6.0, 2, 9]))
    distance = reference.distance(np.array([9.0, 3, 13]), np.array([12.0, 7, 25]))
    assert reference.lengths_by_hand == {"norm": norm, "distance": distance}
    assert (norm, distance) == (11, 13)


@pytest.mark.parametrize("formula, answer", reference.convexity.items())
def test_convexity_follows_the_second_derivative(formula, answer):
    bend = sympy.sympify(formula, locals={"x": x}).diff(x, 2)
    domain = range(1, 9) if formula in ("sqrt(x)", "ln(x)") else range(-8, 9)
    signs = {int(sympy.sign(bend.subs(x, at))) for at in domain} - {0}
    assert signs == {"convex": {1}, "concave": {-1}, "neither": {-1, 1}}[answer]


@seeded
@given(polynomials)
def test_derivatives_and_their_zeros_agree_with_sympy(coefficients):
    f, slope = np.array(coefficients, dtype=float), sympy.Poly(coefficients, x).diff()
    assert reference.differentiate(f).tolist() == [float(each) for each in slope.all_coeffs()]
    assume(slope.is_sqf)
    expected = [float(each) for each in slope.real_roots()]
    assert_allclose(reference.stationary_points(f), expected, atol=1e-9)


@seeded
@given(st.integers(-3, 3), st.integers(-1, 1), st.sampled_from([-2, 1]))
def test_verdicts_agree_with_sympy(x0, square, cube):
    f = cube * (x - x0) ** 3 + square * (x - x0) ** 2 + 4
    coefficients = np.array(sympy.Poly(f, x).all_coeffs(), dtype=float)
    assert reference.classify_point(coefficients, x0) == verdict(f, x0)


@seeded
@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=8))
def test_lengths_agree_with_the_standard_library(pairs):
    a, b = np.array(pairs).T
    assert reference.norm2(a) == pytest.approx(math.hypot(*a))
    assert reference.distance(a, b) == pytest.approx(math.dist(a, b))


@seeded
@given(polynomials, st.integers(-4, 0), st.integers(1, 4), st.integers(0, 10))
def test_the_gap_is_the_interpolating_line_minus_the_curve(coefficients, a, b, tenths):
    f = sympy.Poly(coefficients, x)
    line = sympy.interpolate([(a, f(a)), (b, f(b))], x)
    expected = (line - f.as_expr()).subs(x, a + sympy.Rational(tenths, 10) * (b - a))
    gap = reference.chord_gap(np.array(coefficients, dtype=float), a, b, tenths / 10)
    assert gap == pytest.approx(float(expected), abs=1e-9)
