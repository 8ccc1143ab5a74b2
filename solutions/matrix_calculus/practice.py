"""Practice: the formulas of slides 21 to 34, and a step of stochastic gradient descent."""

import random

import numpy as np

from autograder.checks import Formula, Problem, practice_topic

from .reference import a_data_set


def _polynomial(coefficients: list[int]) -> str:
    powers = ["x⁴", "x³", "x²", "x", ""][-len(coefficients) :]
    text = " + ".join(f"{c}{power}" for c, power in zip(coefficients, powers) if c)
    return text.replace("+ -", "- ")


def _small(rng: random.Random, count: int) -> list[int]:
    return [rng.choice([-4, -3, -2, 2, 3, 4, 5]) for _ in range(count)]


@practice_topic
def derivatives(rng: random.Random) -> Problem:
    """Write down a polynomial's first and second derivatives."""
    f = _small(rng, rng.choice([4, 5]))
    first, second = (_polynomial(np.polyder(f, n).tolist()) for n in (1, 2))
    return Problem(
        question=f"""
            Give the `first` and `second` derivatives of f(x) = {_polynomial(f)}

            Write each formula in quotes.
            """,
        answer={"first": Formula(first), "second": Formula(second)},
        working=f"""
            In each term, the power comes down in front and then drops by one. A constant vanishes.

                first = f'(x) = {first}
                second = f''(x) = {second}
            """,
        mistakes={
            "The powers have dropped by one. What comes down in front?": {
                "first": _polynomial(f[:-1])
            },
            "The constant is still there. How does it change as x does?": {
                "first": f"{first} + {f[-1]}"
            },
        },
    )


@practice_topic
def matrix_product(rng: random.Random) -> Problem:
    """Work out the predictions Xw, and their mean squared error."""
    X = np.array([[1, *_small(rng, 2)] for _ in range(3)])
    w, errors = np.array(_small(rng, 3)), np.array(_small(rng, 3))
    y, total = X @ w - errors, int(errors @ errors)
    return Problem(
        question=f"""
            Give the `predictions` Xw, and their `mse` to 2 decimals.

                X = {X.tolist()}
                w = {w.tolist()}
                y = {y.tolist()}
            """,
        answer={"predictions": X @ w, "mse": total / 3},
        working=f"""
            Multiply each row of X by w, entry by entry, and add up.

                predictions = Xw = {(X @ w).tolist()}
                Xw - y = {errors.tolist()}

            The squares of these errors add up to {total}.

                mse = {total} / 3 = {total / 3:.2f}
            """,
        mistakes={
            "This uses the columns of X. Where are one sample's features?": {
                "predictions": X.T @ w
            },
            "This is the sum of the squared errors. What makes it a mean?": {"mse": total},
        },
    )


@practice_topic
def gradient_formula(rng: random.Random) -> Problem:
    """Write down the gradient of a loss that is given in matrices."""
    a, b = rng.sample([2, 3, 4, 5], 2)
    errors = f"{a}Xᵀ(Xw - y)"
    term, slope, wrong = rng.choice(
        [
            (f"{b}wᵀw", f"{2 * b}w", f"{b}w"),
            (f"{b}yᵀXw", f"{b}Xᵀy", f"{2 * b}Xᵀy"),
            (f"{b}||Xw||²", f"{2 * b}XᵀXw", f"{b}XᵀXw"),
        ]
    )
    first = f"{2 * a}Xᵀ(Xw - y)"
    return Problem(
        question=f"Give the `gradient` by w of {a}||Xw - y||² + {term}, as a formula in quotes.",
        answer={"gradient": Formula(f"{first} + {slope}", a_data_set)},
        working=f"""
            The gradient of wᵀAw is 2Aw if A is symmetric, and that of aᵀw is a.

                {a}||Xw - y||²  gives  {first}
                {term}  gives  {slope}

            Add the two.

                gradient = {first} + {slope}
            """,
        mistakes={
            "What does the square bring down in the first term?": {
                "gradient": f"{errors} + {slope}"
            },
            "Is the second term a square in w, or is it linear?": {
                "gradient": f"{first} + {wrong}"
            },
        },
    )


@practice_topic
def sgd_step(rng: random.Random) -> Problem:
    """Take one step of stochastic gradient descent by hand."""
    x, w = np.array([1, *_small(rng, 1)]), np.array(_small(rng, 2))
    (error,), rate = _small(rng, 1), rng.choice([0.01, 0.05, 0.1])
    step = rate * 2 * error * x
    return Problem(
        question=f"""
            One sample has been picked. Give `new_w`, the weights after a step on it.

                x = {x.tolist()}
                y = {x @ w - error}
                w = {w.tolist()}
                rate = {rate}
            """,
        answer={"new_w": w - step},
        working=f"""
            The prediction is xᵀw = {x @ w}, so the error is {error}.

                gradient = 2 × error × x = {(2 * error * x).tolist()}
                new_w = w - {rate} × gradient = {(w - step).round(2).tolist()}
            """,
        mistakes={
            "This step goes uphill. Is the gradient added, or taken away?": {"new_w": w + step},
            "This step is half as long. What is the derivative of a square?": {
                "new_w": w - step / 2
            },
        },
    )
