"""Model answers for the capstone."""

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, Written, dataset

children = pd.read_csv(dataset(__file__, "nhanes_children.csv"))
lecture_weights = np.array([33.38983, 4.16949, -0.32203])
penguins = pd.read_csv(dataset(__file__, "penguins.csv"))
bill_columns = ["bill_length_mm", "bill_depth_mm"]

X_survey = np.c_[np.ones(len(children)), children[["age_years", "height_cm"]]]
y_survey = children["weight_kg"].to_numpy()
survey_weights = np.linalg.lstsq(X_survey, y_survey, rcond=None)[0]


def survey_mse(w: Vector) -> float:
    return float(np.mean((X_survey @ np.ravel(w) - y_survey) ** 2))


def survey_errors(survey_weights: Vector) -> dict[str, float]:
    return {"survey": survey_mse(survey_weights), "lecture": survey_mse(lecture_weights)}


why_the_sign_changed = Written(
    "Three weights can pass almost exactly through four points, so the lecture's tiny training "
    "error says little about new children: the model overfits, and it saw nobody under 4 or over "
    "10. In those four children, age and height lie almost on one line, so the data cannot tell "
    "their effects apart. A large weight for age and a negative one for height nearly cancel, and "
    "a little noise decides the sign. The survey has many children of the same age and different "
    "heights, and there the taller ones are heavier.",
    rubric=[
        (
            1,
            "The errors: too few samples for three weights (overfitting), or a sample that does "
            "not represent the survey.",
        ),
        (
            1,
            "The sign: age and height are almost perfectly correlated in the four children, so "
            "their separate weights are unstable.",
        ),
    ],
)


def drop_incomplete(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return table.dropna(subset=columns)


def prepare(table: pd.DataFrame, train: pd.DataFrame, columns: list[str]) -> Matrix:
    scaled = (table[columns] - train[columns].mean()) / train[columns].std(ddof=0)
    return np.c_[np.ones(len(table)), scaled]


def fit_logistic(X: Matrix, y: Vector, w0: Vector, learning_rate: float, n_steps: int) -> Vector:
    w = w0.copy()
    for _ in range(n_steps):
        p = 1 / (1 + np.exp(-X @ w))
        w = w - learning_rate * X.T @ (p - y) / len(y)
    return w


def is_chinstrap(table: pd.DataFrame) -> Vector:
    return (table["species"] == "Chinstrap").to_numpy(dtype=int)


measured = drop_incomplete(penguins, bill_columns)
train_birds = measured[measured["year"] < 2009]
test_birds = measured[measured["year"] == 2009]
X_train = prepare(train_birds, train_birds, bill_columns)
penguin_weights = fit_logistic(X_train, is_chinstrap(train_birds), np.zeros(3), 1.0, 1000)


def count_outcomes(truth: Vector, predicted: Vector) -> Matrix:
    return np.array([[np.sum((truth == a) & (predicted == b)) for b in (1, 0)] for a in (1, 0)])


def penguin_confusion(penguin_weights: Vector) -> Matrix:
    logits = prepare(test_birds, train_birds, bill_columns) @ np.ravel(penguin_weights)
    return count_outcomes(is_chinstrap(test_birds), logits >= 0)


def penguin_scores(penguin_confusion: Matrix) -> dict[str, float]:
    (tp, fn), (fp, tn) = np.asarray(penguin_confusion)
    total = tp + fn + fp + tn
    return {
        "accuracy": (tp + tn) / total,
        "precision": tp / (tp + fp),
        "recall": tp / (tp + fn),
        "baseline": (fp + tn) / total,
    }


penguin_report = Written(
    "Not on its own. Its accuracy of 0.87 sounds good, but always answering 'other' already scores "
    "0.80, because few of the birds are Chinstraps. It misses 7 of the 24 Chinstraps (recall "
    "0.71), and about a third of the birds that it picks out are not Chinstraps (precision 0.65). "
    "No straight line separates them from both other species, so I would add a feature such as "
    "body mass, or squared terms. I would compare such models on a validation set taken from 2007 "
    "and 2008, and test only the chosen one on 2009.",
    rubric=[
        (1, "A verdict that rests on precision or recall, or on accuracy against the baseline."),
        (0.5, "A sensible change: more features, more capacity or another threshold."),
        (0.5, "The change is judged on validation data, or on new data."),
    ],
    guide="Go by the student's own scores.",
)
