"""Practice: one step of gradient descent, on paper."""

import random

import numpy as np

from autograder.checks import Problem, practice_topic

from . import reference


@practice_topic
def gradient_descent(rng: random.Random) -> Problem:
    """Take one step of gradient descent on the MSE."""
    x = np.array(sorted(rng.sample(range(-2, 4), 5)))
    w = np.array([rng.choice([-3, -2, -1, 1, 2, 3]), rng.choice([-2, -1, 1, 2, 3])])
    rate = rng.choice([0.05, 0.1])
    X = np.vander(x, 2, increasing=True)
    errors = np.array([rng.randint(-3, 3) for _ in x])
    y = X @ w - errors
    sums = X.T @ errors
    gradient = np.round(2 / 5 * sums, 2)
    after = np.round(reference.gradient_descent(X, y, w.astype(float), rate, 1), 2) + 0.0
    return Problem(
        question=f"""
            Take one step of gradient descent on the MSE of a line, from the weights w, bias first.

                x = {x.tolist()}
                y = {y.tolist()}
                w = {w.tolist()}
                learning_rate = {rate}

            - `"gradient"`: the gradient of the MSE at w, exactly.
            - `"new_w"`: the weights after the step, exactly.
        """,
        answer={"gradient": gradient, "new_w": after},
        working=f"""
            Each row of X is (1, x). Predict, and subtract the labels.

                Xw = {(X @ w).tolist()}
                Xw - y = {errors.tolist()}

            The gradient is (2 / N) Xᵀ(Xw - y). Multiplying by Xᵀ gives the sum of the errors, and
            the sum of each error times its x.

                gradient = (2 / 5) × {sums.tolist()} = {gradient.tolist()}

            The gradient points uphill, so step against it.

                new_w = {w.tolist()} - {rate} × {gradient.tolist()} = {after.tolist()}
        """,
        mistakes={
            "Your gradient is half of ours. What does differentiating a square bring down?": {
                "gradient": gradient / 2,
                "new_w": w - rate * gradient / 2,
            },
            "That is the gradient of the sum of squares. What makes the MSE a mean? (slide 24)": {
                "gradient": 2 * sums,
                "new_w": w - rate * 2 * sums,
            },
            "You stopped at Xᵀ(Xw - y). Which factor stands in front of it?": {
                "gradient": sums,
                "new_w": w - rate * sums,
            },
            "Your gradient points downhill. Is the error Xw - y or y - Xw? (slide 24)": {
                "gradient": -gradient
            },
            "This step goes uphill. Do we move along the gradient, or against it?": {
                "new_w": w + rate * gradient
            },
            "You subtracted the whole gradient. What sets the size of a step?": {
                "new_w": w - gradient
            },
            "That is the change alone. Where does the step start?": {"new_w": -rate * gradient},
            "The bias has not moved. Is it a weight like the other? (slide 20)": {
                "new_w": [w[0], after[1]]
            },
        },
    )
