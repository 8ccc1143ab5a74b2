"""Practice: the activities of slides 30 and 37, small enough to work on paper."""

import random

import numpy as np

from autograder.checks import Problem, practice_topic

from . import reference


@practice_topic
def mse(rng: random.Random) -> Problem:
    """Work out a line's predictions and its mean squared error."""
    x = np.array(sorted(rng.sample(range(-3, 7), 5)))
    w = np.array([rng.choice([-4, -3, -2, 2, 3, 4, 5]), rng.choice([-3, -2, 2, 3])])
    X = np.vander(x, 2, increasing=True)
    errors = np.array(rng.sample([-3, -2, -1, 0, 1, 2, 3, 4], 5))
    y = X @ w - errors
    total, loss = errors @ errors, reference.mse(X, y, w)
    return Problem(
        question=f"""
            Here are five samples with one feature, and the weights of a line, bias first.

                x = {x.tolist()}
                y = {y.tolist()}
                w = {w.tolist()}

            - `"predictions"`: the five predicted labels.
            - `"mse"`: the mean squared error, exactly.
        """,
        answer={"predictions": X @ w, "mse": loss},
        working=f"""
            Each prediction is w₀ + w₁x, with w₀ = {w[0]} and w₁ = {w[1]}. Subtract the true labels.

                predictions = {(X @ w).tolist()}
                errors = {errors.tolist()}

            Square the errors, add them, and divide by the number of samples.

                mse = ({" + ".join(map(str, errors**2))}) / 5 = {total} / 5 = {loss:g}
        """,
        mistakes={
            "The bias is missing. What does w₀ multiply? (slide 20)": {
                "predictions": w[1] * x,
                "mse": reference.mse(X, y, w * [0, 1]),
            },
            "The two weights are exchanged. Which comes first in w? (slide 20)": {
                "predictions": X @ w[::-1],
                "mse": reference.mse(X, y, w[::-1]),
            },
            "These are the errors. What does the line itself give? (slide 26)": {
                "predictions": errors
            },
            "That is the sum of the squares. What makes it a mean? (slide 24)": {"mse": total},
            "Some courses divide by 2N. What do we divide by? (slide 24)": {"mse": loss / 2},
            "You divided by N - 1. What do we divide by? (slide 24)": {"mse": total / 4},
            "That is the root of the MSE. Is there a root in the formula? (slide 24)": {
                "mse": np.sqrt(loss)
            },
            "You averaged the sizes of the errors. What does the S in MSE ask for? (slide 24)": {
                "mse": np.abs(errors).mean()
            },
            "You squared the mean error. Which comes first, the square or the mean? (slide 24)": {
                "mse": errors.mean() ** 2
            },
        },
    )


@practice_topic
def normal_equations(rng: random.Random) -> Problem:
    """Fit a line by the normal equations, and find its training error."""
    x = np.arange(5) + rng.choice([-3, -1, 0, 1])
    w = np.array([rng.choice([-4, -3, -2, 2, 3, 4, 5]), rng.choice([-3, -2, 2, 3])])
    X = np.vander(x, 2, increasing=True)
    # Second differences are orthogonal to both columns, so the best weights stay whole numbers.
    errors = np.convolve(rng.sample([-1, 0, 1], 2) + [rng.randint(-1, 1)], [1, -2, 1])
    y = X @ w - errors
    gram, moments = X.T @ X, X.T @ y
    (n, sum_x), (_, sum_xx) = gram
    determinant = n * sum_xx - sum_x**2
    adjugate = np.array([[sum_xx, -sum_x], [-sum_x, n]])
    total, loss = errors @ errors, reference.mse(X, y, w)
    return Problem(
        question=f"""
            Fit a line with a bias to these five samples. X is their augmented design matrix.

                x = {x.tolist()}
                y = {y.tolist()}

            - `"XtX"`: the matrix XᵀX, as a list of its rows.
            - `"Xty"`: the vector Xᵀy.
            - `"w"`: the best weights, bias first. They are whole numbers.
            - `"mse"`: the training MSE of those weights, exactly.
        """,
        answer={"XtX": gram, "Xty": moments, "w": w, "mse": loss},
        working=f"""
            Each row of X is (1, x). So XᵀX holds N, Σx and Σx², and Xᵀy holds Σy and Σxy.

                XtX = {gram.tolist()}
                Xty = {moments.tolist()}

            The inverse of [[a, b], [c, d]] is [[d, -b], [-c, a]] divided by the determinant
            ad - bc, which here is {n * sum_xx} - {sum_x**2} = {determinant}. Multiply it by Xᵀy.

                w = {adjugate.tolist()} × {moments.tolist()} / {determinant}
                  = {(adjugate @ moments).tolist()} / {determinant}
                  = {w.tolist()}

            Predict, subtract the labels, and take the mean of the squares.

                Xw = {(X @ w).tolist()}
                Xw - y = {errors.tolist()}
                mse = ({" + ".join(map(str, errors**2))}) / 5 = {total} / 5 = {loss:g}
        """,
        mistakes={
            "That is XXᵀ. Should there be a row for each sample, or each weight? (slide 35)": {
                "XtX": X @ X.T
            },
            "The bias comes last in your answer. Which column of X holds the ones? (slide 17)": {
                "XtX": gram[::-1, ::-1],
                "Xty": moments[::-1],
                "w": w[::-1],
            },
            "Your X has no ones, so its line has no bias. What does augmenting add? (slide 17)": {
                "XtX": sum_xx,
                "Xty": moments[1],
                "w": moments[1] / sum_xx,
            },
            "You squared the sum of x. Is (Σx)² the same as Σx²?": {
                "XtX": [[n, sum_x], [sum_x, sum_x**2]]
            },
            "You multiplied by XᵀX itself. What undoes a matrix? (slide 35)": {"w": gram @ moments},
            "Your inverse is too large. What is a 2 x 2 inverse divided by?": {
                "w": adjugate @ moments
            },
            "You inverted each entry. Does that matrix times XᵀX give the identity?": {
                "w": (1 / gram) @ moments
            },
            "In a 2 x 2 inverse, which two entries change sign?": {
                "w": adjugate * [[1, -1], [-1, 1]] @ moments / determinant
            },
            "That is the sum of the squares. What makes it a mean? (slide 24)": {"mse": total},
            "Some courses divide by 2N. What do we divide by? (slide 24)": {"mse": loss / 2},
            "The errors of the best line add up to zero. What stops them cancelling? (slide 24)": {
                "mse": 0
            },
        },
    )
