"""On an exam paper, one slip costs once, and an invented answer starts no chain."""

from functools import cache

import numpy as np
import pytest

from autograder.checks.judge.checker import Checker
from autograder.checks.wire.outcome import Namespace
from autograder.formats.kit.follow import Chains
from autograder.kit.folder import open_kit
from autograder.kit.lesson import read_lesson
from autograder.kit.numbers import draw_numbers
from autograder.kit.proof import build_keys, open_suite
from autograder.kit.solutions import load_solutions
from autograder.verify.chains import costly_slips
from tests.kits import REPOSITORY

pytestmark = pytest.mark.quick

SOLUTIONS = load_solutions(REPOSITORY, "exam")
MANIFEST = read_lesson(open_kit(REPOSITORY), SOLUTIONS).manifest
INVENTED = {
    "binary_table": [[1, 0], [0, 1]],
    "binary_scores": {"precision": 1, "recall": 1},
    "probabilities": [0.5, 0.5, 0.5, 0.5, 0.501],
    "points_log_loss": 0.693,
    "cubic_second_derivatives": [-1, 1],
    "cubic_kinds": ["maximum", "minimum"],
    "class_sizes": [1, 2, 3, 4],
}


@pytest.fixture(scope="module")
def papers():
    """Some papers' numbers, each with its checker."""
    suite = open_suite(SOLUTIONS, MANIFEST)
    drawn = [draw_numbers(MANIFEST, SOLUTIONS, "secret", str(n)) for n in range(8)]
    yield [
        (paper, Checker(MANIFEST, suite, "", None, build_keys(MANIFEST, SOLUTIONS, "", paper)))
        for paper in drawn
    ]
    suite.close()


def follow(paper, checker, **answers):
    """What becomes of each answer, on a paper that is otherwise right."""
    names = Namespace({name: SOLUTIONS.answer(name, paper) for name in checker.keys} | answers)
    chains = Chains(checker, SOLUTIONS, paper, cache(lambda name: checker.judge(name, names)))
    return {name: chains.follow(name) for name in checker.keys}


def failed(followed):
    return {name for name, each in followed.items() if each.verdict.state != "passed"}


def regression(paper, X, y, bias=True):
    """The answers on the five children, worked out from these, and rounded."""
    X, y = np.array(X, float), np.array(y, float)
    predictions, fitted = X @ paper["trial"], X[:, int(not bias) :]
    w = np.linalg.solve(fitted.T @ fitted, fitted.T @ y)
    return {
        "augmented_X": X,
        "trial_predictions": predictions.round(2),
        "trial_mse": np.mean((predictions - y) ** 2).round(2),
        "best_weights": w.round(2),
        "best_mse": np.mean((fitted @ w - y) ** 2).round(2),
    }


def children(paper):
    ages, heights = [*paper["ages"], paper["eve_age"]], [*paper["heights"], paper["eve_height"]]
    return np.c_[np.ones(5), ages, heights], np.array([*paper["kilos"], paper["eve_kilos"]])


@pytest.mark.parametrize("column", [1, 2])
def test_the_wrong_column_as_labels(papers, column):
    for paper, checker in papers:
        X, _ = children(paper)
        answers = regression(paper, X, X[:, column]) | {"children_y": X[:4, column]}
        assert failed(follow(paper, checker, **answers)) == {"children_y"}


def test_a_row_left_out_is_blamed_and_nothing_after_it(papers):
    for paper, checker in papers:
        X, y = children(paper)
        followed = follow(paper, checker, **regression(paper, X[:4], y[:4]))
        assert failed(followed) == {"augmented_X"}
        said = {message for each in followed.values() for message in each.verdict.messages}
        assert {each for each in said if "following" in each} == {
            "Marked as following from your answer to `augmented_X`."
        }


def test_a_fit_with_no_bias(papers):
    for paper, checker in papers:
        answers = regression(paper, *children(paper), bias=False)
        assert failed(follow(paper, checker, **answers)) == {"best_weights"}


def test_a_table_read_by_columns_throughout(papers):
    for paper, checker in papers:
        cm, n = np.array(paper["cm"]).T, paper["positive"]
        tp, fn, fp = cm[n, n], cm[n].sum() - cm[n, n], cm[:, n].sum() - cm[n, n]
        answers = {
            "class_sizes": cm.sum(axis=1),
            "binary_table": [[tp, fn], [fp, cm.sum() - tp - fn - fp]],
            "binary_scores": {"precision": tp / (tp + fp), "recall": tp / (tp + fn)},
        }
        assert failed(follow(paper, checker, **answers)) == {"class_sizes"}


def test_a_right_paper_that_was_rounded_is_told_nothing_of_following(papers):
    for paper, checker in papers:
        X, y = children(paper)
        answers = regression(paper, X, y)
        answers["best_mse"] = np.mean((X @ answers["best_weights"] - y) ** 2)
        followed = follow(paper, checker, **answers).values()
        assert all(each.verdict.state == "passed" for each in followed)
        assert not any(each.verdict.messages or each.blamed for each in followed)


def test_a_slip_is_followed_from_any_value_that_rounds_to_the_typed_one(papers):
    for paper, checker in papers:
        exact = SOLUTIONS.answer("cubic_points", paper) * [-1, 1] + [0.0041, 0]
        for carried, loses in [(exact, set()), (exact + [0.02, 0], {"cubic_second_derivatives"})]:
            bends = 6 * paper["cubic"][0] * carried + 2 * paper["cubic"][1]
            answers = {
                "cubic_points": exact.round(2),
                "cubic_second_derivatives": bends.round(2),
                "cubic_kinds": ["minimum" if each > 0 else "maximum" for each in bends],
            }
            assert failed(follow(paper, checker, **answers)) == {"cubic_points", *loses}


@pytest.mark.parametrize("row", range(4))
def test_a_miscounted_class_is_followed_by_every_route(papers, row):
    for paper, checker in papers:
        cm, p = np.array(paper["cm"]), paper["positive"]
        sizes = cm.sum(axis=1) + 2 * (np.arange(4) == row)
        tp, fp = cm[p, p], cm[:, p].sum() - cm[p, p]
        for fn in (cm[p].sum() - tp, sizes[p] - tp):
            rest = [each.sum() - tp - fn - fp for each in (cm, sizes)]
            for tn in (*rest, sizes.sum() - sizes[p] - fp, cm.sum() - cm[p].sum() - fp):
                answers = {
                    "class_sizes": sizes,
                    "binary_table": [[tp, fn], [fp, tn]],
                    "binary_scores": {"precision": tp / (tp + fp), "recall": tp / sizes[p]},
                }
                assert failed(follow(paper, checker, **answers)) == {"class_sizes"}


def test_one_residuals_sign_costs_once_or_waits_for_a_person(papers):
    for paper, checker in papers:
        x, start = np.array(paper["step_x"]), np.array(paper["start"])
        for wrong in range(4):
            residuals = (start[0] + start[1] * x - paper["step_y"]) * (
                1 - 2 * (np.arange(4) == wrong)
            )
            gradient = np.array([residuals.sum(), residuals @ x]) / 2
            step = start - paper["rate"] * gradient
            found = follow(paper, checker, step_gradient=gradient, step_weights=step)[
                "step_weights"
            ]
            assert found.verdict.state == "passed" or found.refused == ("step_gradient",)


def test_a_sign_that_is_misread_from_the_paper_costs_once(papers):
    for paper, checker in papers:
        misread = paper | {"bias": -paper["bias"]}
        answers = {x: SOLUTIONS.answer(x, misread) for x in ("probabilities", "points_log_loss")}
        assert failed(follow(paper, checker, **answers)) == {"probabilities"}


def test_invented_answers_start_no_chain_and_are_put_to_a_person(papers):
    for paper, checker in papers:
        followed = follow(paper, checker, **INVENTED)
        assert not any(each.blamed for each in followed.values())
        assert followed["binary_scores"].verdict.fraction == 0
        assert followed["binary_scores"].refused == ("binary_table",)


def test_verify_finds_a_slip_that_the_reference_cannot_carry_on(papers, monkeypatch):
    paper, checker = papers[0]
    assert list(costly_slips(checker, SOLUTIONS, paper)) == []

    def trial_mse(trial_predictions, all_labels):
        return np.mean((trial_predictions - all_labels) ** 2)

    monkeypatch.setitem(SOLUTIONS.reference, "trial_mse", trial_mse)
    (problem,) = costly_slips(checker, SOLUTIONS, paper)
    assert "without_eve also costs `trial_mse`" in problem
