"""Model answers: from data to a design matrix."""

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, Written

spam_filter_parts = {"archive": "experience", "sorting": "task", "share_right": "performance"}

task_kinds = {
    "rent": "regression",
    "bus_route": "classification",
    "subtitles": "transcription",
    "survey": "imputation",
    "landscapes": "synthesis",
    "old_record": "denoising",
}

supervision_kinds = {
    "shoppers": "unsupervised",
    "x_rays": "supervised",
    "house_prices": "supervised",
    "news": "unsupervised",
}

children_sizes = {"X_rows": 4, "X_columns": 2, "y_entries": 4}
children_X = np.array([[4, 103], [6, 116], [9, 132], [10, 138]])
children_y = np.array([17, 21, 28, 31])


def iris_features(table: pd.DataFrame) -> Matrix:
    return table.drop(columns="species").to_numpy()


def iris_labels(table: pd.DataFrame) -> Vector:
    return table["species"].map({"setosa": 0, "versicolor": 1, "virginica": 2}).to_numpy()


def children_augmented(children_X: Matrix) -> Matrix:
    return np.array([[1, *child] for child in children_X])


def augment(X: Matrix) -> Matrix:
    return np.column_stack([np.ones(len(X)), X])


paul_by_hand = {"x": [1, 4, 103], "w": [-10, 1.5, 0.2], "prediction": 16.6}


def predict(X: Matrix, w: Vector) -> Vector:
    return X @ w


what_the_bias_buys = Written(
    "Without a bias the model must predict 0 when every feature is 0, so its line has to pass "
    "through the origin. The dashed line is therefore too shallow: it is above the two shorter "
    "children and below the two taller ones. The bias lets the line move up or down, so that the "
    "slope is free to follow the data. The column of ones does the same job because its weight "
    "is multiplied by 1 for every sample, which adds the same constant to every prediction. The "
    "negative bias does no harm: it is the prediction at a height of 0 cm, far outside the data.",
    rubric=[
        (0.5, "Without a bias, the line passes through the origin."),
        (0.5, "That is why the dashed line fits worse."),
        (0.5, r"$w_0 \times 1$ adds the same constant to every prediction."),
        (0.5, "The bias is the prediction at height 0, outside the data."),
    ],
    guide="Statistical bias or unfairness is another meaning of the word, and earns nothing.",
)
