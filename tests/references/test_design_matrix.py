"""The model answers on the design matrix, against scikit-learn, sympy and the slides' values."""

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.datasets import load_iris
from sklearn.preprocessing import add_dummy_feature

from autograder.checks import dataset
from solutions.design_matrix import reference

pytestmark = pytest.mark.quick

seeded = settings(derandomize=True, max_examples=25, deadline=None)
entries = st.floats(-100, 100)
matrices = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=entries)


@seeded
@given(matrices)
def test_augment_agrees_with_scikit_learn(X):
    assert np.array_equal(reference.augment(X), add_dummy_feature(X))


@seeded
@given(matrices, entries, st.data())
def test_predict_is_the_affine_model_in_exact_arithmetic(X, bias, data):
    w = data.draw(arrays(float, X.shape[1], elements=entries))
    exact = sympy.Matrix(X).applyfunc(sympy.Rational) * sympy.Matrix(w).applyfunc(sympy.Rational)
    expected = [float(each + sympy.Rational(bias)) for each in exact]
    predicted = reference.predict(reference.augment(X), np.r_[bias, w])
    assert predicted == pytest.approx(expected, abs=1e-9)


def test_iris_agrees_with_scikit_learn():
    table = pd.read_csv(dataset(reference.__file__, "iris.csv"))
    X, y = load_iris(return_X_y=True)
    assert X.shape == (150, 4)
    for rows in slice(None), slice(None, 60, -1):
        assert np.array_equal(reference.iris_features(table[rows]), X[rows])
        assert np.array_equal(reference.iris_labels(table[rows]), y[rows])


def test_the_children():
    sizes = (*reference.children_X.shape, len(reference.children_y))
    assert sizes == tuple(reference.children_sizes.values()) == (4, 2, 4)
    assert reference.children_y.tolist() == [17, 21, 28, 31]
    augmented = reference.children_augmented(reference.children_X)
    assert augmented.tolist() == [[1, 4, 103], [1, 6, 116], [1, 9, 132], [1, 10, 138]]
    paul = reference.paul_by_hand
    assert paul["x"] == augmented[0].tolist()
    assert np.dot(paul["w"], paul["x"]) == pytest.approx(paul["prediction"])
    assert paul["prediction"] == pytest.approx(1.5 * 4 + 0.2 * 103 - 10)
