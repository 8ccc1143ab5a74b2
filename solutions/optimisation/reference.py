"""Model answers for gradient descent and its limits."""

import matplotlib.pyplot as plt
import numpy as np

from autograder.checks import Matrix, Vector, Written

children_features = np.array([[4.0, 103.0], [6.0, 116.0], [9.0, 132.0], [10.0, 138.0]])
X_children = np.c_[np.ones(4), children_features]

two_steps_by_hand = [1.4, 1.72]


def mse(X: Matrix, y: Vector, w: Vector) -> float:
    return float(np.mean((X @ w - y) ** 2))


def gradient_descent(
    X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int
) -> Vector:
    w = np.array(w0, dtype=float)
    for _ in range(n_steps):
        gradient = 2 / len(y) * X.T @ (X @ w - y)
        w = w - learning_rate * gradient
    return w


def numerical_gradient(X: Matrix, y: Vector, w: Vector, h: float) -> Vector:
    here = mse(X, y, w)
    return np.array([(mse(X, y, w + h * e) - here) / h for e in np.eye(len(w))])


def loss_curve(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    w = w0
    losses = [mse(X, y, w)]
    for _ in range(n_steps):
        w = gradient_descent(X, y, w, learning_rate, 1)
        losses.append(mse(X, y, w))
    return np.array(losses)


def plot_loss_curves(curves: Matrix, rates: Vector) -> None:
    _, ax = plt.subplots(figsize=(6, 3.5))
    styles = ["--", "-", ":", "-."]
    for row, (curve, rate) in enumerate(zip(curves, rates)):
        ax.plot(curve, styles[row % len(styles)], label=f"learning rate {rate:g}")
    ax.set(xlabel="step", ylabel="MSE", yscale="log")
    ax.legend()


children_rate_limit = 2 / np.linalg.eigvalsh(2 / 4 * X_children.T @ X_children).max()


def standardise(X_train: Matrix, X: Matrix) -> Matrix:
    return (X - X_train.mean(axis=0)) / X_train.std(axis=0)


def gram_condition(features: Matrix) -> float:
    X = np.c_[np.ones(len(features)), features]
    return float(np.linalg.cond(X.T @ X))


condition_numbers = {
    "raw_in_millions": gram_condition(children_features) / 1e6,
    "standardised": gram_condition(standardise(children_features, children_features)),
}


def descend_quartic(w: float) -> float:
    for _ in range(1000):
        w -= 0.01 * (4 * w**3 - 8 * w + 1)
    return w


resting_points = {
    "A": descend_quartic(-2.0),
    "B": descend_quartic(0.0),
    "C": descend_quartic(0.3),
    "D": descend_quartic(2.0),
}

flat_loss_curve = Written(
    "First, descent may only be crawling. In a narrow valley, as with the children or the raw "
    "penguins, the rate must be tiny to stay stable, so the loss hardly changes although the "
    "weights are far from the best. This happens with a linear model's MSE; I would standardise "
    "the features and raise the rate. Second, descent may have settled in a local minimum, as it "
    "did from starts C and D. I would run it from several starts and keep the lowest loss. This "
    "cannot happen with a linear model's MSE, which is convex.",
    rubric=[
        (0.5, "Progress may be slow: a narrow valley, poor conditioning or too small a rate."),
        (0.5, "A remedy for slow progress, and that it can happen with the MSE."),
        (0.5, "Descent may have reached a local minimum, or another stationary point."),
        (0.5, "A remedy such as other starts, and that convexity rules it out for the MSE."),
        (0.5, "The best weights on the training data may not be best on new data."),
        (0.5, "A remedy for overfitting, and that it can happen with the MSE."),
    ],
    guide="Overfitting may replace either reason, with the last two items. Only two reasons count.",
)
