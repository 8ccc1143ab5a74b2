"""Other ways to be right, which must all get full marks."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from autograder.checks import Vector, right_answer

from . import reference


@right_answer("hold_out")
def with_a_mask(x: Vector, y: Vector, order: Vector, n_held: int) -> Any:
    held = np.isin(np.arange(len(x)), order[:n_held])
    return x[~held], y[~held], x[held], y[held]


@right_answer("hold_out")
def with_lists(x: Vector, y: Vector, order: Vector, n_held: int) -> Any:
    parts: list[list[float]] = [[], [], [], []]
    for rank, position in enumerate(order):
        at = 2 if rank < n_held else 0
        parts[at].append(x[position])
        parts[at + 1].append(y[position])
    return parts


@right_answer("hold_out")
def with_a_table(x: Vector, y: Vector, order: Vector, n_held: int) -> Any:
    table = pd.DataFrame({"x": x, "y": y}).iloc[order]
    held, train = table.head(n_held), table.tail(-n_held)
    return train[["x"]], train["y"], held[["x"]], held["y"]


@right_answer("polynomial_features")
def vandermonde(x: Vector, degree: int) -> Any:
    return np.polynomial.polynomial.polyvander(x, degree)


@right_answer("polynomial_features")
def running_product(x: Vector, degree: int) -> Any:
    X = np.ones((len(x), degree + 1))
    for k in range(degree):
        X[:, k + 1] = X[:, k] * x
    return X


@right_answer("polynomial_features")
def named_columns(x: Vector, degree: int) -> Any:
    return pd.DataFrame({f"x^{k}": x**k for k in range(degree + 1)})


@right_answer("polynomial_features")
def rows_as_tuples(x: Vector, degree: int) -> Any:
    return tuple((1, *(pow(value, k + 1) for k in range(degree))) for value in x.tolist())


@right_answer("fit_polynomial")
def polyfit_reversed(x: Vector, y: Vector, degree: int) -> Any:
    return list(np.polyfit(x, y, degree))[::-1]


@right_answer("fit_polynomial")
def explicit_inverse(x: Vector, y: Vector, degree: int) -> Any:
    X = reference.polynomial_features(x, degree)
    return np.linalg.inv(X.T @ X) @ X.T @ y[:, None]


@right_answer("fit_polynomial")
def with_a_tiny_ridge(x: Vector, y: Vector, degree: int) -> Any:
    X = reference.polynomial_features(x, degree)
    return np.linalg.solve(X.T @ X + 1e-8 * np.eye(degree + 1), X.T @ y)


@right_answer("errors_by_degree")
def as_one_array(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Any:
    fits = [np.poly1d(np.polyfit(x_train, y_train, degree)) for degree in degrees]
    sets = [(x_train, y_train), (x_held, y_held)]
    return np.array([[np.mean((fit(x) - y) ** 2) for fit in fits] for x, y in sets])


@right_answer("errors_by_degree")
def as_series(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Any:
    fits = {k: np.polynomial.Polynomial.fit(x_train, y_train, k) for k in degrees}
    training = pd.Series({k: np.square(f(x_train) - y_train).mean() for k, f in fits.items()})
    return training, pd.Series({k: np.square(f(x_held) - y_held).mean() for k, f in fits.items()})


@right_answer("errors_by_degree")
def from_one_matrix(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> Any:
    X, X_held = (np.vander(x, max(degrees) + 1, increasing=True) for x in (x_train, x_held))
    training, held = [], []
    for k in degrees + 1:
        w = np.linalg.inv(X[:, :k].T @ X[:, :k]) @ X[:, :k].T @ y_train
        training.append(np.linalg.norm(X[:, :k] @ w - y_train) ** 2 / len(y_train))
        held.append(np.linalg.norm(X_held[:, :k] @ w - y_held) ** 2 / len(y_held))
    return [training, held]


@right_answer("plot_errors")
def legend_given_its_texts(
    degrees: Vector, training_errors: Vector, validation_errors: Vector
) -> None:
    plt.semilogy(degrees, validation_errors, degrees, training_errors)
    plt.legend(["Val.", "Train"])
    plt.xlabel("p")
    plt.ylabel("Error at each degree")
    plt.show()


@right_answer("plot_errors")
def drawn_by_pandas(degrees: Vector, training_errors: Vector, validation_errors: Vector) -> Any:
    table = pd.DataFrame({"training": training_errors, "validation": validation_errors}, degrees)
    return table.plot(logy=True, xlabel="degree", ylabel="MSE")


@right_answer("plot_errors")
def best_degree_marked(degrees: Vector, training_errors: Vector, validation_errors: Vector) -> Any:
    figure, ax = plt.subplots()
    ax.axvline(degrees[validation_errors.argmin()], label="best")
    for name, errors in [("training MSE", training_errors), ("held-out MSE", validation_errors)]:
        ax.plot(degrees, errors)
        ax.scatter(degrees, errors, label=name)
    ax.set(xlabel="capacity", ylabel="loss", yscale="log")
    ax.legend()
    return figure


@right_answer("chosen_degree")
def as_a_float() -> float:
    return float(reference.chosen_degree)


@right_answer("final_test_mse")
def three_decimals() -> float:
    return round(reference.final_test_mse(reference.chosen_degree), 3)


@right_answer("fit_verdicts")
def capitalised() -> dict[str, str]:
    return {key: word.title() for key, word in reference.fit_verdicts.items()}


@right_answer("bias_and_variance")
def hyphenated() -> dict[str, str]:
    return {key: word.replace(" ", "-") for key, word in reference.bias_and_variance.items()}
