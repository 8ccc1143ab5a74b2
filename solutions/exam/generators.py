"""Each student's own numbers. Every paper has the same sizes and needs the same steps."""

import itertools
import math
import statistics
from random import Random
from typing import Any

import numpy as np

from autograder.checks import personal

from . import concepts

Numbers = dict[str, Any]
CLASSES = ["car", "pedestrian", "motorbike", "lorry"]

# Their lengths are whole, and are not the slides' 11 and 13.
_WHOLE_LENGTH = [
    sides
    for sides in itertools.combinations(range(2, 23), 3)
    if math.isqrt(square := sum(x * x for x in sides)) ** 2 == square and 14**2 <= square <= 27**2
]


def _signed(rng: Random, low: int, high: int) -> int:
    return rng.choice([-1, 1]) * rng.randint(low, high)


def _polynomial(coefficients: list[int]) -> str:
    """As LaTeX. No coefficient is zero."""
    powers = ["x^3", "x^2", "x", ""][-len(coefficients) :]
    terms = [
        f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 and power else abs(c)}{power}"
        for c, power in zip(coefficients, powers)
    ]
    return " ".join(terms).removeprefix("+ ")


@personal
def study(rng: Random) -> Numbers:
    return {"study_samples": rng.randint(120, 980), "study_features": rng.randint(5, 39)}


@personal
def children(rng: Random) -> Numbers:
    """Age and height are far enough from a line for the fit to be well determined."""
    while True:
        ages = rng.sample(range(4, 13), 5)
        heights = [80 + 6 * age + rng.randint(-8, 8) for age in ages]
        kilos = [round(rng.uniform(14.5, 18.5) * (height / 100) ** 2) for height in heights]
        if statistics.correlation(ages, heights) > 0.96:
            continue
        X = np.column_stack([np.ones(5), ages, heights])
        errors = X @ np.linalg.lstsq(X, np.array(kilos), rcond=None)[0] - kilos
        if 0.3 < np.mean(errors**2) < 3:
            break
    per_year, per_cm = rng.choice([0.5, 1.5]), rng.choice([0.3, 0.4])
    bias = round(np.mean(kilos - X[:, 1:] @ [per_year, per_cm])) + _signed(rng, 1, 2)
    return {
        "ages": ages[:4],
        "heights": heights[:4],
        "kilos": kilos[:4],
        "eve_age": ages[4],
        "eve_height": heights[4],
        "eve_kilos": kilos[4],
        "trial": [bias, per_year, per_cm],
    }


@personal
def summed_loss(rng: Random) -> Numbers:
    return {
        "sum_samples": 10 * rng.randint(2, 9),
        "sum_weight": (10 * rng.randint(1, 8) + rng.randint(1, 9)) / 10,
        "sum_mse": (10 * rng.randint(1, 8) + rng.randint(1, 9)) / 10,
    }


@personal
def parabola(rng: Random) -> Numbers:
    a, x0 = _signed(rng, 2, 6), _signed(rng, 2, 9)
    quadratic = [a, -2 * a * x0, _signed(rng, 1, 9)]
    return {"quadratic": quadratic, "quadratic_text": _polynomial(quadratic)}


@personal
def cubic_curve(rng: Random) -> Numbers:
    """The derivative is k(x - whole)(3x - thirds): one whole zero, and one in thirds."""
    k, whole = rng.choice([-2, -1, 1, 2]), _signed(rng, 1, 5)
    thirds = rng.choice(
        [n for n in range(-14, 15) if n % 3 and (n + whole) % 2 == 0 and abs(n - 3 * whole) > 2]
    )
    cubic = [k, -k * (3 * whole + thirds) // 2, k * whole * thirds, _signed(rng, 1, 9)]
    return {"cubic": cubic, "cubic_text": _polynomial(cubic)}


def _whole_vector(rng: Random) -> list[int]:
    x, y, z = rng.choice(_WHOLE_LENGTH)
    return [sign * side for sign, side in zip(rng.sample([1, 1, -1], 3), rng.sample([x, y, z], 3))]


@personal
def lengths(rng: Random) -> Numbers:
    a = [_signed(rng, 1, 9) for _ in range(3)]
    b = [x + step for x, step in zip(a, _whole_vector(rng))]
    return {"vector": _whole_vector(rng), "point_a": a, "point_b": b}


@personal
def descent(rng: Random) -> Numbers:
    """The gradient is in halves and has no zero, and the step lowers the loss."""
    while True:
        x, start = sorted(rng.sample(range(1, 7), 4)), [rng.randint(2, 6), rng.randint(2, 4)]
        errors = [_signed(rng, 1, 4) for _ in x]
        y = [start[0] + start[1] * each - error for each, error in zip(x, errors)]
        if sum(errors) and np.dot(errors, x) and min(y) > 0:
            return {"step_x": x, "step_y": y, "start": start, "rate": rng.choice([0.02, 0.04])}


@personal
def road_users(rng: Random) -> Numbers:
    cm = [[rng.randint(*(25, 60) if i == j else (1, 9)) for j in range(4)] for i in range(4)]
    positive = rng.randint(1, 3)  # the first class is the slide's, and is easier to read off
    return {"cm": cm, "positive": positive, "positive_name": CLASSES[positive]}


@personal
def points(rng: Random) -> Numbers:
    """One point is on the wrong side. Rounding the five losses cannot change the rounded mean."""
    while True:
        bias, slope = _signed(rng, 2, 9) / 10, rng.choice([0.6, 0.7, 0.8, 0.9, 1.1, 1.2])
        xs = [n / 2 for n in rng.sample([n for n in range(-5, 6) if n], 5)]
        logits, wrong = [bias + slope * x for x in xs], rng.randrange(5)
        ys = [int((t > 0) != (n == wrong)) for n, t in enumerate(logits)]
        loss = sum(math.log1p(math.exp(-t if y else t)) for t, y in zip(logits, ys)) / 5
        is_clear = all(0.2 < abs(t) < 3 for t in logits) and abs(100 * loss % 1 - 0.5) > 0.2
        if is_clear and sum(ys) in (2, 3):
            return {"bias": bias, "slope": slope, "xs": xs, "ys": ys}


def _four_of(rng: Random, kinds: list[str]) -> list[str]:
    """Each of three kinds, and one of them twice."""
    return rng.sample([*kinds, rng.choice(kinds)], 4)


def _examples(rng: Random, pools: dict[str, list[str]]) -> list[str]:
    shuffled = {kind: rng.sample(pool, 2) for kind, pool in pools.items()}
    return [shuffled[kind].pop() for kind in _four_of(rng, list(pools))]


@personal
def scenarios(rng: Random) -> Numbers:
    return {"tasks": _examples(rng, concepts.TASKS)}


@personal
def functions(rng: Random) -> Numbers:
    return {"curves": _examples(rng, concepts.CURVES)}


@personal
def errors(rng: Random) -> Numbers:
    limit = rng.randint(10, 20)
    train, test = [], []
    for kind in _four_of(rng, ["under", "over", "neither"]):
        low = rng.randint(limit // 2, limit - 3)
        train.append({"under": 3 * limit + low, "over": rng.randint(1, 3), "neither": low}[kind])
        test.append(train[-1] + (3 * limit + low if kind == "over" else rng.randint(1, 2)))
    return {"acceptable": limit, "train": train, "test": test}
