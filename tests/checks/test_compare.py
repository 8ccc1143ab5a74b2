"""`assert_close` on results that are not plain numbers, as they arrive from a worker."""

import json

import numpy as np
import pandas as pd
import pytest

from autograder.checks import as_word, assert_close
from autograder.checks.wire.copies import Arguments
from autograder.checks.wire.display import show
from autograder.checks.wire.remote import pack
from autograder.checks.wire.values import decode, encode

pytestmark = pytest.mark.quick

TABLE = pd.DataFrame({"name": ["Ada", "Bo", np.nan], "age": [9.0, 7.5, 8.0]})
MEANS = pd.Series({"ada": 1.5, "bo": 4.0})


def received(value):
    return decode(json.loads(json.dumps(encode(value))))


@pytest.mark.parametrize(
    "actual, expected",
    [
        (np.array(["a", "B"]), ["a", "B"]),
        (frozenset({"a", 2, (1, 2)}), {(1, 2), 2, "a"}),
        (set(), set()),
        (MEANS[::-1], MEANS),
        (MEANS.to_dict(), MEANS),
        (MEANS, MEANS.to_dict()),
        (TABLE[["age", "name"]], TABLE),
        (TABLE[:2].set_axis([5, 6]), TABLE[:2]),
        ([1, 2], pd.Series([1.0, 2.0])),
    ],
)
def test_the_same_result(actual, expected):
    assert_close(received(actual), expected)
    assert_close(received(actual), received(expected))


@pytest.mark.parametrize(
    "actual, expected, message",
    [
        (["THE"], ["the"], "got .'THE'., expected .'the'."),
        ("well known", "well-known", "expected 'well-known'"),
        ({"The": 1, "the": 1}, {"the": 1}, "got the names"),
        ({"a": 1, "b": 1}, {"a": 1, "b": 2}, "'b': got 1, expected 2"),
        ({"a"}, {"b", "a"}, "got {'a'}, expected {'a', 'b'}"),
        (["a"], {"a"}, "expected a set"),
        ({1.0, 2.0}, [1, 2], "got the set"),
        (MEANS.reset_index(drop=True), MEANS, "named .'ada', 'bo'."),
        (MEANS.set_axis(["bo", "ada"]), MEANS, "'ada': got 4, expected 1.5"),
        (TABLE.replace("Bo", "Cy"), TABLE, "'name': got 'Cy', expected 'Bo'"),
        (TABLE[:2], TABLE, "expected 3 results"),
    ],
)
def test_another_result(actual, expected, message):
    with pytest.raises(AssertionError, match=message):
        assert_close(received(actual), expected)


def test_as_word_forgives_spelling_and_not_type():
    assert as_word(" High-Bias ") == "high bias"
    with pytest.raises(AssertionError, match="expected a word"):
        as_word(3)


def test_what_is_cut_short_says_so_and_the_first_difference_is_named():
    assert show(pd.DataFrame({"n": range(12)})) == f"table {{'n': {list(range(12))}}}"
    assert show(pd.DataFrame({"n": range(500)})).endswith(", ...]}")
    assert show(["fish"] * 9, 20) == "['fish', 'fish', 'fish', ...]"
    assert show("x" * 999).endswith("x...'")
    with pytest.raises(AssertionError, match=r"At \[150\] it has 7 for 0$"):
        assert_close([0] * 150 + [7, 8], np.zeros(152))


@pytest.mark.parametrize(
    "args, kwargs, spoil",
    [
        ([np.ones(2), 3], {}, lambda args, kwargs: args[0].fill(2)),
        ([np.ones((2, 2))], {}, lambda args, kwargs: args[0].resize(4, refcheck=False)),
        ([[np.ones(2)]], {}, lambda args, kwargs: args[0][0].fill(2)),
        ([], {"x": np.ones(2)}, lambda args, kwargs: kwargs["x"].fill(2)),
    ],
)
def test_each_copy_of_a_calls_arguments_is_fresh_and_a_change_to_it_is_seen(args, kwargs, spoil):
    arguments = Arguments(call := pack(args, kwargs))
    assert not arguments.were_changed(used := arguments.fresh())
    spoil(*used)
    assert arguments.were_changed(used)
    assert pack(*arguments.fresh()) == call
