"""The exam's self-check. It looks at the form of an answer, and never at whether it is right."""

import numpy as np
import pytest

from autograder.checks import as_number


def assert_among(answers, count, *allowed):
    assert len(answers) == count, f"got {len(answers)} entries, expected {count}"
    for answer in answers:
        is_listed = str(answer).strip().lower() in allowed
        assert is_listed, f"every answer must be one of: {', '.join(allowed)}"


def lettered(answer):
    assert isinstance(answer, dict), "expected a dict"
    return [answer.get(letter) for letter in "abcd"]


@pytest.mark.exercise("quadratic_kind")
def test_quadratic_kind(student):
    """Is one of the listed words."""
    assert_among(np.ravel(student.quadratic_kind), 1, "minimum", "maximum")


@pytest.mark.exercise("cubic_kinds")
def test_cubic_kinds(student):
    """Uses the listed words."""
    assert_among(np.ravel(student.cubic_kinds), 2, "minimum", "maximum")


@pytest.mark.exercise("task_kinds")
def test_task_kinds(student):
    """Uses the listed words."""
    assert_among(lettered(student.task_kinds), 4, "classification", "regression", "clustering")


@pytest.mark.exercise("curve_shapes")
def test_curve_shapes(student):
    """Uses the listed words."""
    assert_among(lettered(student.curve_shapes), 4, "convex", "concave", "neither")


@pytest.mark.exercise("model_fits")
def test_model_fits(student):
    """Uses the listed words."""
    assert_among(lettered(student.model_fits), 4, "underfitting", "overfitting", "neither")


@pytest.mark.exercise("root_mse")
def test_root_mse(student):
    """Returns a single number."""
    X = np.array([[1.5, 2.0], [0.5, -1.0], [3.0, 2.5], [-2.0, 4.0]])
    as_number(student.root_mse(X, np.array([2.0, 1.0, 4.5, 0.5]), np.array([0.5, 1.0, -0.25])))


@pytest.mark.exercise("error_rate")
def test_error_rate(student):
    """Returns a single number."""
    as_number(student.error_rate(np.array([0, 1, 1]), np.array([0.2, 0.3, 0.9]), 0.4))
