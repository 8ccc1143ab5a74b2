"""Typed answers, however they are rounded or worded."""

from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.checks.declarations import Diagnosis
from autograder.checks.kinds.typed import judge_typed, make_key

pytestmark = pytest.mark.quick


def accepted(answer, right, decimals=2, mistakes=()):
    return all(
        part.passed for part in judge_typed(make_key("x", right, decimals, mistakes), answer)
    )


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.decimals(-99, 99, places=5) | st.decimals(-9, 9, places=3),
            st.integers(2, 6),
            st.sampled_from([ROUND_HALF_UP, ROUND_HALF_EVEN]),
        ),
        min_size=1,
        max_size=6,
    )
)
def test_each_entry_may_be_rounded_to_its_own_length(entries):
    right = [float(x) for x, _, _ in entries]
    typed = [float(x.quantize(Decimal(10) ** -places, how)) for x, places, how in entries]
    assert accepted(typed, right)
    assert not accepted([typed[0] + 0.021, *typed[1:]], right)


@pytest.mark.parametrize(
    "answer, right, is_right",
    [
        ([0.135, 0.33], [0.1346, 1 / 3], True),
        ([0.14, 0.33], [0.1346, 1 / 3], False),
        ([0.135, 0.33], [0.1431, 1 / 3], False),
        ("local minimum", "minimum", True),
        ("A local minimum.", "minimum", True),
        (["local maximum", "Minimum"], ["maximum", "minimum"], True),
        ({"kind": "local minimum"}, {"kind": "minimum"}, True),
        ("Over-fitting", "overfitting", True),
        (["overfitting", "non linear"], ["over-fitting", "nonlinear"], True),
        ("1-2 years", "12 years", False),
        ("local maximum", "minimum", False),
        ("not a minimum", "minimum", False),
        ("minimum or maximum", "minimum", False),
        ("minimum", "local minimum", False),
        ("logistic regression", "regression", False),
        ("The model is overfitting", "overfitting", True),
        ("a b", "b", False),
        ("x", "-x", False),
        ("−x", "-x", True),
        ("x 1", "x-1", False),
        ("ab", "a b", False),
        ("n!", "n", False),
        ("a symmetric", "asymmetric", False),
        ("local regression", "regression", False),
        ("K means", "k-means", True),
        ("the L2 norm", "l2-norm", True),
        (True, "yes", True),
        ({"x": 1, "X": 2}, {"X": 2, "x": 1}, True),
        ({"x": 2, "-x": 1}, {"x": 1, "-x": 2}, False),
    ],
)
def test_examples(answer, right, is_right):
    assert accepted(answer, right) == is_right


def test_a_phrase_that_the_author_calls_wrong_is_wrong():
    mistakes = [(Diagnosis("local", "Is there a lower one?"), "local minimum")]
    assert not accepted("local minimum", "minimum", mistakes=mistakes)


@pytest.mark.parametrize(("answer", "right"), [("local minimum", "minimum"), ("x", "X")])
def test_one_option_of_a_question_is_not_taken_for_another(answer, right):
    key, question = make_key("x", right, 2, []), f'Is it `"{answer}"` or `"{right}"`?'
    assert not judge_typed(key, answer, question)[0].passed
    assert judge_typed(key, answer)[0].passed and judge_typed(key, right, question)[0].passed
