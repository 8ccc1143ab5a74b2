"""Tables by their labels, and options however they are written."""

import numpy as np
import pandas as pd
import pytest

from autograder.checks import Choice
from autograder.checks.kinds.typed import as_python, judge_typed, make_key
from autograder.checks.wire.outcome import Namespace

pytestmark = pytest.mark.quick
MEANS = pd.DataFrame(
    {"mass": [3.7006, 5.076, 3.733], "wing": [190.0, 217.19, np.nan]},
    pd.Index(["Adelie", "Gentoo", "Chinstrap"], name="species"),
)
COUNTS = pd.Series([70, 30], pd.Index([1, 0], name="y"))
SCORES = pd.DataFrame({"degree": [1, 2, 5], "mse": [0.9, 0.2, 0.4]})
NESTED = pd.Series([1.5, 2.5, 3.5], pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]))
WORDS = pd.Series({"knn": "Overfits", "line": "underfits"})


def mark(right, given):
    return judge_typed(make_key("x", right, 2, []), Namespace({"x": given}).value("x").value)[0]


@pytest.mark.parametrize(
    ("right", "given"),
    [
        (MEANS, MEANS.sort_index()),
        (MEANS, MEANS.iloc[::-1, ::-1].round(2)),
        (MEANS, MEANS.sort_index().reset_index()),
        (MEANS, MEANS.rename(columns=str.title, index=str.lower)),
        (MEANS, MEANS.to_numpy()),
        (MEANS, MEANS.to_dict()),
        (MEANS, MEANS.to_dict("index")),
        (MEANS, MEANS.groupby("species").agg(["mean"])),
        (MEANS.reset_index(), MEANS.sort_index()),
        (MEANS.reset_index(), MEANS.sort_index().reset_index().iloc[:, ::-1]),
        (MEANS["mass"], MEANS["mass"].sort_values().to_frame("other")),
        (MEANS["mass"], MEANS["mass"].sort_values().reset_index()),
        (MEANS["mass"], MEANS["mass"].sort_values().to_dict()),
        (COUNTS, pd.Series([30, 70])),
        (COUNTS, {"0": 30, "1": 70}),
        (COUNTS, [70, 30]),
        (SCORES, SCORES.sort_values("mse").reset_index(drop=True)),
        (SCORES, SCORES.set_index("degree")["mse"]),
        (SCORES.sort_values("mse"), SCORES.sort_values("mse").reset_index(drop=True)),
        (NESTED, NESTED[::-1].reset_index()),
        (WORDS, {"line": "Underfits", "knn": "overfits"}),
    ],
)
def test_a_right_table_in_any_order(right, given):
    assert mark(right, given).passed, mark(right, given).message
    assert mark(right, eval(as_python(right, 2))).passed


@pytest.mark.parametrize(
    ("right", "given", "told"),
    [
        (MEANS, MEANS.set_axis(["wing", "mass"], axis=1), "under other labels"),
        (MEANS, MEANS.set_axis(MEANS.index[::-1]), "under other labels"),
        (MEANS, MEANS.T, "Rows and columns are exchanged"),
        (MEANS, MEANS.assign(wing=[190, 217.19, 0]), "under 'wing'"),
        (MEANS, MEANS.iloc[:2], "2 rows, expected 3"),
        (MEANS, MEANS.assign(more=1, most=2), "4 columns, expected 2"),
        (MEANS, MEANS.rename(columns={"wing": "bill"}), "label 'bill'"),
        (MEANS, MEANS.round(1), "rounded too far"),
        (MEANS, "a table", "expected a table"),
        (MEANS, pd.DataFrame(), "0 columns"),
        (COUNTS, pd.Series([70, 30]), "under other labels"),
        (SCORES, SCORES.assign(mse=[0.2, 0.9, 0.4]), "under other labels"),
        (SCORES, SCORES.assign(degree=[1, 2, 3]), "label 3"),
        (WORDS, {"knn": "underfits", "line": "overfits"}, "under other labels"),
    ],
)
def test_a_wrong_table(right, given, told):
    found = mark(right, given)
    assert not found.passed and told in f"{found.message} {found.diagnoses}"


def test_a_key_holds_no_label():
    assert "gentoo" not in str(make_key("x", MEANS, 2, [])).lower()


ONE, SOME = Choice("b", among="abcd"), Choice(["a", "c", "d"], among="abcde")
NAMED = Choice(["L1 penalty", "-1"], among=["L1 penalty", "L2 penalty", "1", "-1"])


@pytest.mark.parametrize(
    ("right", "given", "share"),
    [
        *[(ONE, each, 1) for each in ["b", "(b)", " B) ", "b.", ["b"], "Option B", {"b"}]],
        *[(ONE, each, 0) for each in ["a", "a b", "ab", ["a", "b"], "abcd", "not b", "e", 1, []]],
        *[(SOME, x, 1) for x in [["d", "a", "c"], "acd", "A, C and D", "(a) (c) (d)", [*"aacd"]]],
        (SOME, np.array(["d", "c", "a"]), 1),
        (SOME, ["a", "c"], 2 / 3),
        (SOME, "abcd", 2 / 3),
        (SOME, "abcde", 1 / 3),
        (SOME, "abe", 0),
        (ONE, "(b) It multiplies f(a) by a constant", 1),
        *[(ONE, each, 0) for each in ["b) or c", "(b) this one, (c) that one"]],
        (NAMED, ["l1 penalty", -1], 1),
        (NAMED, "L1 penalty, 1", 0),
    ],
    ids=str,
)
def test_each_right_pick_earns_a_share_and_each_wrong_one_costs_one(right, given, share):
    found = mark(right, given)
    assert (found.passed or found.share) == pytest.approx(share)


@pytest.mark.parametrize(("right", "among"), [("e", "abcd"), ([], "ab"), ("a", "a"), ("a", "aA")])
def test_a_question_that_cannot_be_answered_is_refused(right, among):
    with pytest.raises(ValueError, match="among"):
        Choice(right, among)
