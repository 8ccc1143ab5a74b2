"""Other ways to be right in calculus."""

import math
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from autograder.checks import Matrix, Vector, right_answer


def _horner(coefficients: Any, x: float) -> float:
    return reduce(lambda total, coefficient: total * x + coefficient, coefficients, 0.0)


@right_answer("differentiate")
def differentiate_with_loop(coefficients: Vector) -> list[float]:
    degree = len(coefficients) - 1
    return [(degree - i) * coefficients[i] for i in range(degree)]


@right_answer("differentiate")
def differentiate_as_poly1d(coefficients: Vector) -> Any:
    return np.poly1d(coefficients).deriv()


@right_answer("differentiate")
def differentiate_lowest_first_and_back(coefficients: Vector) -> Vector:
    return Polynomial(coefficients[::-1]).deriv().coef[::-1]


@right_answer("quadratic_by_hand")
def quadratic_by_hand_in_other_forms() -> dict[str, Any]:
    return {"x0": 3.0, "second_derivative": "2", "kind": "Minimum"}


@right_answer("cubic_by_hand")
def cubic_by_hand_rounded() -> dict[str, Any]:
    return {"left_x0": Fraction(-3, 5), "right_x0": 0.33}


@right_answer("stationary_points")
def stationary_points_left_complex(coefficients: Vector) -> Vector:
    zeros = np.poly1d(coefficients).deriv().roots
    return np.sort(zeros[abs(zeros.imag) < 1e-9])


@right_answer("stationary_points")
def stationary_points_lowest_first(coefficients: Vector) -> list[float]:
    zeros = Polynomial(coefficients[::-1]).deriv().roots().tolist()
    return sorted(zero.real for zero in zeros if np.isclose(zero.imag, 0))


@right_answer("stationary_points")
def stationary_points_without_duplicates(coefficients: Vector) -> tuple[float, ...]:
    zeros = np.roots(np.polyder(coefficients))
    return tuple(sorted({round(zero.real, 8) for zero in zeros if abs(zero.imag) < 1e-6}))


@right_answer("stationary_points")
def stationary_points_exactly_real(coefficients: Vector) -> Vector:
    zeros = np.roots(np.polyder(coefficients))
    return np.sort(zeros[np.isreal(zeros)].real)


@right_answer("classify_point")
def classify_point_exactly(coefficients: Vector, x0: float) -> str:
    bend = np.polyval(np.polyder(coefficients, 2), x0)
    return "inconclusive" if bend == 0 else "minimum" if bend > 0 else "maximum"


@right_answer("classify_point")
def classify_point_by_sign(coefficients: Vector, x0: float) -> str:
    sign = int(np.sign(round(np.poly1d(coefficients).deriv(2)(x0), 9)))
    return ["Inconclusive", "Minimum", "Maximum"][sign]


@right_answer("classify_point")
def classify_point_term_by_term(coefficients: Vector, x0: float) -> str:
    terms = enumerate(reversed(coefficients))
    bend = sum(k * (k - 1) * c * x0 ** (k - 2) for k, c in terms if k >= 2)
    return "minimum" if bend > 1e-9 else "maximum" if bend < -1e-9 else "inconclusive"


@right_answer("classify_point")
def classify_point_with_select(coefficients: Vector, x0: float) -> Any:
    bend = np.polyval(np.polyder(coefficients, 2), [x0])
    return np.select([np.isclose(bend, 0), bend > 0], ["inconclusive", "minimum"], "maximum")[0]


@right_answer("lengths_by_hand")
def lengths_by_hand_as_roots() -> dict[str, float]:
    return {"norm": math.sqrt(121), "distance": 169**0.5}


@right_answer("norm2")
def norm2_from_library(x: Vector) -> Any:
    return np.linalg.norm(x)


@right_answer("norm2")
def norm2_one_side_at_a_time(x: Vector) -> float:
    return reduce(math.hypot, x, 0.0)


@right_answer("norm2")
def norm2_of_a_row(x: Vector) -> Matrix:
    return (x[None, :] @ x[:, None]) ** 0.5


@right_answer("norm2")
def norm2_scaled_against_overflow(x: Vector) -> float:
    largest = max(abs(x))
    return largest * math.sqrt(sum((entry / largest) ** 2 for entry in x))


@right_answer("distance")
def distance_from_library(a: Vector, b: Vector) -> float:
    return math.dist(a, b)


@right_answer("distance")
def distance_with_loop(a: Vector, b: Vector) -> float:
    return sum((p - q) ** 2 for p, q in zip(a, b)) ** 0.5


@right_answer("distance")
def distance_multiplied_out(a: Vector, b: Vector) -> Vector:
    return np.sqrt([max(a @ a - 2 * a @ b + b @ b, 0)])


@right_answer("chord_gap")
def chord_gap_from_slope(coefficients: Vector, a: float, b: float, t: float) -> float:
    f, x = np.poly1d(coefficients), a + t * (b - a)
    return f(a) + (f(b) - f(a)) / (b - a) * (x - a) - f(x)


@right_answer("chord_gap")
def chord_gap_as_weighted_sum(coefficients: Vector, a: float, b: float, t: float) -> float:
    return np.polyval(coefficients, [a, b, a + t * (b - a)]) @ np.array([1 - t, t, -1])


@right_answer("chord_gap")
def chord_gap_by_interpolation(coefficients: Vector, a: float, b: float, t: float) -> Any:
    heights = [_horner(coefficients, a), _horner(coefficients, b)]
    return np.interp(t, [0, 1], heights) - _horner(coefficients, a + t * (b - a))


@right_answer("convexity")
def convexity_in_capitals() -> dict[str, str]:
    return {"x**2": "Convex", "cos(x)": " NEITHER "}
