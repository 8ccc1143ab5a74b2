"""Model answers for held-out data, capacity and overfitting."""

import matplotlib.pyplot as plt
import numpy as np

from autograder.checks import Matrix, Vector, Written

# RandomState's numbers are the same in every version of NumPy, and typed answers depend on them.
source = np.random.RandomState(1435)
x_train = np.linspace(-1, 1, 12)
x_validation, x_test = source.uniform(-1, 1, (2, 40))
y_train = np.sin(3 * x_train + 1) + source.normal(0, 0.2, 12)
y_validation = np.sin(3 * x_validation + 1) + source.normal(0, 0.2, 40)
y_test = np.sin(3 * x_test + 1) + source.normal(0, 0.2, 40)
candidate_degrees = np.arange(1, 11)


def hold_out(x: Vector, y: Vector, order: Vector, n_held: int) -> tuple[Vector, ...]:
    held, train = order[:n_held], order[n_held:]
    return x[train], y[train], x[held], y[held]


def polynomial_features(x: Vector, degree: int) -> Matrix:
    return np.column_stack([x**power for power in range(degree + 1)])


def fit_polynomial(x: Vector, y: Vector, degree: int) -> Vector:
    return np.linalg.lstsq(polynomial_features(x, degree), y, rcond=None)[0]


def errors_by_degree(
    x_train: Vector, y_train: Vector, x_held: Vector, y_held: Vector, degrees: Vector
) -> tuple[Vector, Vector]:
    training_errors, held_errors = [], []
    for degree in degrees:
        w = fit_polynomial(x_train, y_train, degree)
        training_errors.append(np.mean((polynomial_features(x_train, degree) @ w - y_train) ** 2))
        held_errors.append(np.mean((polynomial_features(x_held, degree) @ w - y_held) ** 2))
    return np.array(training_errors), np.array(held_errors)


def plot_errors(degrees: Vector, training_errors: Vector, validation_errors: Vector) -> None:
    _, ax = plt.subplots(figsize=(6, 3.5))
    ax.plot(degrees, training_errors, "o-", label="training")
    ax.plot(degrees, validation_errors, "s--", label="validation")
    ax.set(xlabel="degree", ylabel="MSE", yscale="log", xticks=degrees)
    ax.legend()


chosen_degree = candidate_degrees[
    np.argmin(errors_by_degree(x_train, y_train, x_validation, y_validation, candidate_degrees)[1])
]


def final_test_mse(chosen_degree: int) -> float:
    degrees = np.array(chosen_degree, dtype=int).reshape(1)
    if degrees[0] not in candidate_degrees:
        raise ValueError("not one of the candidate degrees")
    return errors_by_degree(x_train, y_train, x_test, y_test, degrees)[1][0]


fit_verdicts = {"A": "overfitting", "B": "neither", "C": "underfitting", "D": "overfitting"}

bias_and_variance = {"P": "high bias", "Q": "both", "R": "neither", "S": "high variance"}

training_or_learning = Written(
    "Training is adjusting the weights to reduce the loss on the training data: it is "
    "optimisation. Learning is getting better at the task itself, which shows as a low error on "
    "data that the model has not seen. Degree 10 trained best of all, with the lowest training "
    "error, but it fitted the noise, and its validation error is far above that of the chosen "
    "degree, so it learnt the curve poorly. A low test error predicts performance in use only if "
    "the test data played no part in fitting or choosing the model, and has the same distribution "
    "as the data that the model will meet.",
    rubric=[
        (0.5, "Training is reducing the training loss, and learning is doing well on unseen data."),
        (0.5, "The two errors of degree 10 are given as evidence."),
        (0.5, "The test data must represent the data met in use."),
        (
            0.5,
            "The test data was kept out of fitting and model choice, or is plentiful enough for "
            "its error to be reliable.",
        ),
    ],
)
