"""Model answers for calculus."""

import numpy as np

from autograder.checks import Vector, Written


def differentiate(coefficients: Vector) -> Vector:
    powers = np.arange(len(coefficients) - 1, 0, -1)
    return powers * coefficients[:-1]


quadratic_by_hand = {"x0": 3, "second_derivative": 2, "kind": "minimum"}

cubic_by_hand = {
    "left_x0": -3 / 5,
    "left_second_derivative": -14,
    "left_kind": "maximum",
    "right_x0": 1 / 3,
    "right_second_derivative": 14,
    "right_kind": "minimum",
}


def stationary_points(coefficients: Vector) -> Vector:
    zeros = np.roots(differentiate(coefficients))
    return np.sort(zeros[np.abs(zeros.imag) < 1e-9].real)


def classify_point(coefficients: Vector, x0: float) -> str:
    bend = np.polyval(differentiate(differentiate(coefficients)), x0)
    if abs(bend) < 1e-9:
        return "inconclusive"
    return "minimum" if bend > 0 else "maximum"


lengths_by_hand = {"norm": 11, "distance": 13}


def norm2(x: Vector) -> float:
    return float(np.sqrt(np.sum(x**2)))


def distance(a: Vector, b: Vector) -> float:
    return norm2(b - a)


def chord_gap(coefficients: Vector, a: float, b: float, t: float) -> float:
    chord = (1 - t) * np.polyval(coefficients, a) + t * np.polyval(coefficients, b)
    graph = np.polyval(coefficients, (1 - t) * a + t * b)
    return float(chord - graph)


convexity = {
    "x**2": "convex",
    "sqrt(x)": "concave",
    "x**3": "neither",
    "exp(x)": "convex",
    "cos(x)": "neither",
    "ln(x)": "concave",
}

why_convexity_matters = Written(
    "1. It is a local minimum, but it need not be the global one. $x^4 - 4x^2 + x + 2$ passes the "
    "test at $x = 1.347$, and is lower at $x = -1.473$.\n"
    "2. If $f(x_1) < f(x_0)$, the chord from $x_0$ to $x_1$ goes downhill from the start. A convex "
    "graph lies on or below its chords, so points as close to $x_0$ as we like would be lower "
    "than $f(x_0)$. That cannot happen at a local minimum.",
    rubric=[
        (0.5, "It is a local minimum, which need not be global."),
        (0.5, "An example with a lower point elsewhere."),
        (0.5, "The graph lies on or below a chord that goes downhill."),
        (0.5, "So there would be lower points close to $x_0$: a contradiction."),
    ],
    guide=r"Give both of the last two items for a sound argument from $f'' \ge 0$ (the slope never "
    "decreases), and neither for only restating that local minima are global.",
)
