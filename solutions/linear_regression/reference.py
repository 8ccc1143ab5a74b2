"""Model answers for linear_regression."""

import numpy as np

from autograder.checks import Matrix, Vector, Written

X_children = np.array([[1, 4, 103], [1, 6, 116], [1, 9, 132], [1, 10, 138]], dtype=float)
y_children = np.array([17.0, 21.0, 28.0, 31.0])


def predict(X: Matrix, w: Vector) -> Vector:
    return X @ w


def mse(X: Matrix, y: Vector, w: Vector) -> float:
    residuals = predict(X, w) - y
    return float(np.mean(residuals**2))


def best_candidate(X: Matrix, y: Vector, candidates: Matrix) -> Vector:
    errors = [mse(X, y, w) for w in candidates]
    return candidates[np.argmin(errors)]


def mse_gradient(X: Matrix, y: Vector, w: Vector) -> Vector:
    return 2 / len(y) * X.T @ (predict(X, w) - y)


effect_of_n = {"best_weights": "same", "lowest_loss": "larger", "gradient_length": "larger"}


def normal_equations(X: Matrix, y: Vector) -> Vector:
    Q, R = np.linalg.qr(X)
    # np.linalg.solve(X.T @ X, X.T @ y) is right too, but forming X.T @ X squares the condition
    # number and loses digits. With X = QR, the same equations reduce to R w = Q.T y.
    return np.linalg.solve(R, Q.T @ y)


children_weights = normal_equations(X_children, y_children)
children_mse = mse(X_children, y_children, children_weights)


def held_out_mse(X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector) -> float:
    return mse(X_test, y_test, normal_equations(X_train, y_train))


why_global_minimum = Written(
    r"$v^T H v = \frac{2}{N} (Xv)^T (Xv) = \frac{2}{N} \lVert Xv \rVert_2^2 \ge 0$, since a "
    "squared norm is never negative. So the MSE is convex, and any point at which its gradient "
    "is zero is a global minimum: no other weights have a lower training error.",
    rubric=[
        (0.5, "$v^T H v$ is written as a squared norm or a sum of squares."),
        (0.5, r"$w_{\min}$ is a global minimum, and not only a local one."),
        (0, "Take care: semi-definiteness does not make the minimum unique."),
    ],
    guide="Eigenvalues of examples are not a proof.",
)

no_inverse = Written(
    "1. The columns are linearly dependent: months are 12 times years, so $Xv = 0$ for some "
    r"$v \ne 0$. It also happens with fewer samples than weights, or with a constant feature, "
    "which is a multiple of the column of ones.\n"
    "2. Yes, infinitely many: adding any multiple of $v$ to the weights changes no prediction. "
    "I would drop the redundant column, or use the pseudo-inverse (`np.linalg.lstsq`), which "
    "picks the best weights of smallest norm.",
    rubric=[
        (0.5, "The columns are linearly dependent (redundant, exactly collinear)."),
        (
            0.5,
            "Another cause, such as fewer samples than weights, a constant feature, or one "
            "feature that is the sum of others.",
        ),
        (0.5, "A minimum still exists, but is not unique."),
        (
            0.5,
            "A remedy: drop a column, or use the pseudo-inverse, `lstsq`, ridge or gradient "
            "descent.",
        ),
    ],
    guide="More samples do not cure the months.",
)
