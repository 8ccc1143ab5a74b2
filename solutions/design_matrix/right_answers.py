"""Other ways to be right, which the checks must accept."""

from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, right_answer


@right_answer("spam_filter_parts")
def spam_filter_parts_capitals() -> Any:
    return {"archive": "Experience", "sorting": "TASK", "share_right": " performance "}


@right_answer("task_kinds")
def task_kinds_capitals() -> Any:
    return {"rent": "Regression", "old_record": "Denoising"}


@right_answer("supervision_kinds")
def supervision_kinds_capitals() -> Any:
    return {"shoppers": "Unsupervised", "x_rays": "Supervised "}


@right_answer("children_sizes")
def children_sizes_floats() -> Any:
    return {"X_rows": 4.0, "X_columns": "2", "y_entries": (4,)}


@right_answer("children_X")
def children_X_table() -> Any:
    return pd.DataFrame({"age": [4, 6, 9, 10], "height": [103, 116, 132, 138]})


@right_answer("children_y")
def children_y_column() -> Any:
    return [[17.0], [21.0], [28.0], [31.0]]


@right_answer("iris_features")
def iris_features_by_position(table: pd.DataFrame) -> Any:
    return table.iloc[:, :4]


@right_answer("iris_features")
def iris_features_objects(table: pd.DataFrame) -> Any:
    return table.to_numpy()[:, :-1]


@right_answer("iris_features")
def iris_features_by_type(table: pd.DataFrame) -> Any:
    return table.select_dtypes("number").to_numpy(dtype=np.float32)


@right_answer("iris_features")
def iris_features_by_row(table: pd.DataFrame) -> Any:
    return [list(table.loc[row])[:4] for row in range(len(table))]


@right_answer("iris_labels")
def iris_labels_index(table: pd.DataFrame) -> Any:
    return [["setosa", "versicolor", "virginica"].index(name) for name in table.species]


@right_answer("iris_labels")
def iris_labels_categories(table: pd.DataFrame) -> Any:
    return pd.Categorical(table["species"], ["setosa", "versicolor", "virginica"]).codes


@right_answer("iris_labels")
def iris_labels_comparisons(table: pd.DataFrame) -> Any:
    return (table["species"] == "versicolor") + 2.0 * (table["species"] == "virginica")


@right_answer("children_augmented")
def children_augmented_matrix() -> Any:
    return np.matrix([[1, 4, 103], [1, 6, 116], [1, 9, 132], [1, 10, 138]])


@right_answer("augment")
def augment_lists(X: Matrix) -> Any:
    return [[1, *row] for row in X]


@right_answer("augment")
def augment_padded(X: Matrix) -> Any:
    return np.pad(X, [(0, 0), (1, 0)], constant_values=1)


@right_answer("augment")
def augment_filled_in(X: Matrix) -> Any:
    result = np.ones((X.shape[0], X.shape[1] + 1))
    result[:, 1:] = X
    return np.matrix(result)


@right_answer("augment")
def augment_table(X: Matrix) -> Any:
    table = pd.DataFrame(X)
    table.insert(0, "bias", 1)
    return table


@right_answer("augment")
def augment_unless_there_is_a_constant(X: Matrix) -> Any:
    return X if np.any(np.ptp(X, axis=0) == 0) else np.vstack([np.ones(len(X)), X.T]).T


@right_answer("paul_by_hand")
def paul_by_hand_arrays() -> Any:
    return {"x": np.array([[1], [4], [103]]), "w": (-10, 1.5, 0.2), "prediction": 6 + 20.6 - 10}


@right_answer("predict")
def predict_loops(X: Matrix, w: Vector) -> Any:
    return [sum(x * weight for x, weight in zip(row, w)) for row in X]


@right_answer("predict")
def predict_separate_bias(X: Matrix, w: Vector) -> Any:
    return w[0] + X[:, 1:] @ w[1:]


@right_answer("predict")
def predict_column(X: Matrix, w: Vector) -> Any:
    return X.dot(w.reshape(-1, 1))


@right_answer("predict")
def predict_row(X: Matrix, w: Vector) -> Any:
    return np.matrix(w) * X.T


@right_answer("predict")
def predict_einsum(X: Matrix, w: Vector) -> Any:
    return pd.Series(np.einsum("ij,j->i", X, w))
