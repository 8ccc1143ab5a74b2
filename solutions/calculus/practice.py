"""Practice: the activities of slides 21 to 23."""

import itertools
import math
import random

import numpy as np

from autograder.checks import Problem, practice_topic

WHOLE_LENGTHS = [
    list(entries)
    for entries in itertools.combinations_with_replacement(range(1, 10), 5)
    if math.sqrt(sum(each**2 for each in entries)).is_integer() and len(set(entries)) > 3
]
"""Vectors with a whole-number norm."""


def _polynomial(*coefficients: int) -> str:
    powers = ["x³", "x²", "x", ""][-len(coefficients) :]
    terms = [
        f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 and power else abs(c)}{power}"
        for c, power in zip(coefficients, powers)
        if c
    ]
    return " ".join([terms[0].replace(" ", "").removeprefix("+"), *terms[1:]])


def _factor(number: int) -> str:
    return f"({number})" if number < 0 else str(number)


def _whole_vector(rng: random.Random) -> list[int]:
    entries = rng.sample(rng.choice(WHOLE_LENGTHS), 5)
    return [sign * each for sign, each in zip(rng.sample([-1, -1, 1, 1, 1], 5), entries)]


def _sum_of_squares(vector: list[int]) -> str:
    squares = " + ".join(f"{_factor(each)}²" for each in vector)
    return f"{squares} = {' + '.join(str(each**2) for each in vector)}"


@practice_topic
def stationary_points(rng: random.Random) -> Problem:
    """Find a cubic's stationary points, and say which is the maximum."""
    left, right = sorted(rng.sample([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5], 2))
    a = rng.choice([-2, -1, 1, 2]) if (left + right) % 2 == 0 else rng.choice([-2, 2])
    b, c, d = -3 * a * (left + right) // 2, 3 * a * left * right, rng.randint(21, 40)
    points = np.array([left, right])
    second = 6 * a * points + 2 * b
    kinds = ["minimum" if each > 0 else "maximum" for each in second]
    factors = f"{3 * a}({_polynomial(1, -left)})({_polynomial(1, -right)})"
    return Problem(
        question=f"""
            Find the two stationary points of

                f(x) = {_polynomial(a, b, c, d)}

            Each part is a list of two, with the point of smaller x first.

            - `"x"`: the x of each point.
            - `"second"`: the second derivative at each.
            - `"kinds"`: `"minimum"` or `"maximum"` for each.
        """,
        answer={"x": points, "second": second, "kinds": kinds},
        working=f"""
            Differentiate, and factorise. The stationary points are where f'(x) = 0.

                f'(x) = {_polynomial(3 * a, 2 * b, c)} = {factors}
                x = {points.tolist()}

            Differentiate again, and put each point in.

                f''(x) = {_polynomial(6 * a, 2 * b)}
                second = {second.tolist()}

            Where f'' is positive the curve bends upwards, which makes a local minimum. Where it is
            negative there is a local maximum.

                kinds = ["{kinds[0]}", "{kinds[1]}"]
        """,
        mistakes={
            "Both points have the wrong sign. For which x is a factor (x - r) zero?": {
                "x": -points[::-1]
            },
            "The points are in the other order. Which has the smaller x?": {
                "x": points[::-1],
                "second": second[::-1],
                "kinds": kinds[::-1],
            },
            "These are the heights f(x). Which coordinate, or derivative, does the part ask for?": {
                "x": np.polyval([a, b, c, d], points),
                "second": np.polyval([a, b, c, d], points),
            },
            "That is f', which is zero at any stationary point. What is f''? (slide 21)": {
                "second": [0, 0]
            },
            "Your f'' has lost a factor of 2. What is the derivative of x²? (slide 21)": {
                "second": 3 * a * points + 2 * b
            },
            "Your f'' has no constant term. What is the derivative of the x term of f'?": {
                "second": 6 * a * points
            },
            "The kinds are exchanged. Which way does x² bend, and what is its f''? (slide 31)": {
                "kinds": kinds[::-1]
            },
        },
    )


@practice_topic
def norm(rng: random.Random) -> Problem:
    """Work out the norm 2 of a vector."""
    x = _whole_vector(rng)
    squared = sum(each**2 for each in x)
    signed = sum(each * abs(each) for each in x)
    return Problem(
        question=f"""
            What is the norm 2 of this vector? It is a whole number.

                x = {x}
        """,
        answer=math.isqrt(squared),
        working=f"""
            Square each entry, add the squares, and take the square root.

                {_sum_of_squares(x)} = {squared}
                norm = √{squared} = {math.isqrt(squared)}
        """,
        mistakes={
            "That is xᵀx, the square of the norm. Which step is left? (slide 22)": squared,
            "That is the norm 1, which adds sizes. What is added in the norm 2? (slide 22)": sum(
                map(abs, x)
            ),
            "You added the entries as they are. What happens to each first? (slide 22)": sum(x),
            "You took a mean. Does the norm divide by anything? (slide 22)": math.sqrt(squared / 5),
            "Some of your squares are negative. What is (-3)²?": math.sqrt(abs(signed)),
        },
    )


@practice_topic
def distance(rng: random.Random) -> Problem:
    """Work out the Euclidean distance between two points."""
    step = _whole_vector(rng)
    a = np.array([rng.randint(-6, 9) for _ in step])
    b = a + step
    squared = sum(each**2 for each in step)
    length = np.linalg.norm
    return Problem(
        question=f"""
            What is the Euclidean distance between these points? It is a whole number.

                A = {a.tolist()}
                B = {b.tolist()}
        """,
        answer=math.isqrt(squared),
        working=f"""
            The distance is the norm 2 of the vector from A to B.

                B - A = {step}
                {_sum_of_squares(step)} = {squared}
                distance = √{squared} = {math.isqrt(squared)}
        """,
        mistakes={
            "That is the square of the distance. Which step is left? (slide 23)": squared,
            "You added the sizes of the differences. What does the norm 2 add? (slide 22)": length(
                step, 1
            ),
            "You added the points. Which vector leads from A to B? (slide 23)": length(a + b),
            "You subtracted two norms. Does the subtraction come first or last? (slide 23)": abs(
                length(b) - length(a)
            ),
            "You subtracted the squares. Is b² - a² the same as (b - a)²?": math.sqrt(
                abs(b @ b - a @ a)
            ),
        },
    )
