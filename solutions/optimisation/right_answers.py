"""Other ways to be right, which must all get full marks."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, right_answer

from . import reference


@right_answer("two_steps_by_hand")
def as_fractions() -> tuple[float, float]:
    return 7 / 5, 43 / 25


@right_answer("gradient_descent")
def plain_lists(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    w = list(w0)
    for _ in range(n_steps):
        misses = [sum(a * b for a, b in zip(row, w)) - target for row, target in zip(X, y)]
        slopes = [2 * sum(m * a for m, a in zip(misses, column)) / len(y) for column in X.T]
        w = [weight - learning_rate * slope for weight, slope in zip(w, slopes)]
    return w


@right_answer("gradient_descent")
def bias_apart(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    bias, slopes = w0[0], w0[1:]
    for _ in range(n_steps):
        misses = y - bias - X[:, 1:] @ slopes
        bias = bias + 2 * learning_rate * misses.mean()
        slopes = slopes + 2 * learning_rate * (misses[:, None] * X[:, 1:]).mean(axis=0)
    return pd.Series([bias, *slopes])


@right_answer("gradient_descent")
def matrix_power(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    best = np.linalg.solve(X.T @ X, X.T @ y)
    step = np.eye(len(w0)) - 2 * learning_rate * X.T @ X / len(y)
    return (best + np.linalg.matrix_power(step, n_steps) @ (w0 - best))[:, None]


@right_answer("gradient_descent")
def guarded(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    w = w0.copy()
    for step in range(n_steps):
        gradient = 2 * (X @ w - y) @ X / len(X)
        if not np.isfinite(gradient).all() or np.linalg.norm(gradient) < 1e-10:
            break
        w -= learning_rate * gradient
        print(step, w)
    return w


@right_answer("numerical_gradient")
def nudged_and_restored(X: Matrix, y: Vector, w: Vector, h: float) -> Any:
    here, slopes = reference.mse(X, y, w), []
    for j in range(len(w)):
        w[j] += h
        slopes.append((reference.mse(X, y, w) - here) / h)
        w[j] -= h
    return slopes


@right_answer("numerical_gradient")
def all_columns_together(X: Matrix, y: Vector, w: Vector, h: float) -> Any:
    misses = (X @ w - y)[:, None]
    return ((misses + h * X) ** 2 - misses**2).mean(axis=0) / h


@right_answer("numerical_gradient")
def with_norms(X: Matrix, y: Vector, w: Vector, h: float) -> Any:
    nudged = w[:, None] + h * np.eye(len(w))
    after = np.linalg.norm(X @ nudged - y[:, None], axis=0) ** 2
    return ((after - np.linalg.norm(X @ w - y) ** 2) / (h * len(y)))[:, None]


@right_answer("loss_curve")
def from_scratch(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    runs = [reference.gradient_descent(X, y, w0, learning_rate, k) for k in range(n_steps + 1)]
    return [reference.mse(X, y, w) for w in runs]


@right_answer("loss_curve")
def one_spare_step(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    w, losses = w0.copy(), np.zeros((n_steps + 1, 1))
    for step in range(n_steps + 1):
        misses = X @ w - y
        losses[step] = misses @ misses / len(y)
        w -= 2 * learning_rate * misses @ X / len(y)
    return losses


@right_answer("loss_curve")
def residuals_only(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Any:
    misses = [X @ w0 - y]
    while len(misses) <= n_steps:
        misses.append(misses[-1] - 2 * learning_rate / len(y) * X @ X.T @ misses[-1])
    return pd.Series(np.square(misses).mean(axis=1))


@right_answer("plot_loss_curves")
def legend_given_its_texts(curves: Matrix, rates: Vector) -> None:
    plt.semilogy(curves.T)
    plt.legend([f"{rate:.0e}" for rate in rates])
    plt.xlabel("Iteration")
    plt.ylabel("Loss after each step")
    plt.show()


@right_answer("plot_loss_curves")
def drawn_by_pandas(curves: Matrix, rates: Vector) -> Any:
    return pd.DataFrame(curves.T, columns=rates).plot(logy=True, xlabel="k", ylabel="error")


@right_answer("plot_loss_curves")
def points_and_a_floor(curves: Matrix, rates: Vector) -> Any:
    figure, ax = plt.subplots()
    for curve, rate in zip(curves, rates):
        ax.scatter(range(len(curve)), curve, label=rf"$\eta={rate:.3f}$")
    ax.axhline(curves.min(), label="lowest")
    ax.set(xlabel="steps", ylabel="MSE", yscale="log")
    figure.legend()
    return figure, ax


@right_answer("children_rate_limit")
def three_figures() -> float:
    return 6.58e-5


@right_answer("children_rate_limit")
def six_decimals() -> float:
    return 0.000066


@right_answer("standardise")
def with_pandas(X_train: Matrix, X: Matrix) -> Any:
    table = pd.DataFrame(X_train)
    return (pd.DataFrame(X) - table.mean()) / table.std(ddof=0)


@right_answer("standardise")
def with_an_epsilon(X_train: Matrix, X: Matrix) -> Any:
    return (X - np.mean(X_train, 0)) / (np.std(X_train, 0) + 1e-6)


@right_answer("standardise")
def entry_by_entry(X_train: Matrix, X: Matrix) -> Any:
    means = [sum(column) / len(column) for column in X_train.T]
    spreads = [(sum((c - m) ** 2) / len(c)) ** 0.5 for c, m in zip(X_train.T, means)]
    return [[(a - m) / s for a, m, s in zip(row, means, spreads)] for row in X]


@right_answer("condition_numbers")
def whole_numbers() -> dict[str, int]:
    return {key: round(value) for key, value in reference.condition_numbers.items()}


@right_answer("resting_points")
def two_decimals() -> dict[str, float]:
    return {"A": -1.47, "B": -1.47, "C": 1.35, "D": 1.35}
