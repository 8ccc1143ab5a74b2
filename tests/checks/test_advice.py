"""Nobody is told of a mistake that they did not make."""

import random
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from autograder.checks.analysis.steps import Cell, steps_of
from autograder.checks.declarations import Diagnosis
from autograder.checks.explain.diagnose import diagnose
from autograder.checks.explain.evidence import Evidence
from autograder.checks.judge.work import Live
from autograder.checks.kinds.typed import judge_typed, make_key
from autograder.checks.manifest import ExerciseSpec, Tolerance
from autograder.checks.wire.outcome import Namespace
from autograder.checks.wire.remote import pack
from autograder.kit.folder import open_kit
from autograder.kit.lesson import read_lesson
from autograder.kit.proof import build_checker, open_suite
from autograder.kit.solutions import load_solutions

ROOT = Path(__file__).resolve().parents[2]
EXERCISE = ExerciseSpec("f", "function", 1, Tolerance(), 6, "", "", ["y", "p"], [])
INPUTS = [(np.array([0, 1, 1, 0, 1, 1][:n]), np.linspace(0.1, 0.8, n)) for n in (2, 3, 4, 5, 6)]


def named(right, wrong, inputs=INPUTS, known=None):
    calls = [pack(each, {}) for each in inputs]

    def outcomes(function):
        return [Namespace({"f": function}).call("f", call) for call in calls]

    mistakes = [(Diagnosis("known", ""), outcomes(known))] if known else []
    evidence = Evidence([], calls, outcomes(right), lambda: mistakes)
    return [each.id for each in diagnose(EXERCISE, evidence, outcomes(wrong))]


def log_loss(y, p):
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def test_one_input_shows_no_pattern():
    right, wrong = (lambda y, p: y + p), (lambda y, p: (y + p) * 7.6)
    assert named(right, wrong, INPUTS[:1]) == []
    assert named(right, wrong) == ["constant_factor"]


def test_nan_is_not_hard_coded():
    assert named(log_loss, lambda y, p: log_loss(p, y)) == ["not_a_number"]


@pytest.mark.parametrize("stub", [lambda y, p: 0 * p, lambda y, p: np.zeros(len(y))])
def test_a_stub_is_not_truncated(stub):
    assert named(lambda y, p: p / 2, stub) == ["always_zero"]


def test_two_whole_numbers_are_not_hard_coded_but_two_fractions_are():
    assert named(log_loss, lambda y, p: 1 + (len(y) > 3)) == []
    assert named(log_loss, lambda y, p: 0.25 if len(y) > 3 else 1.7) == ["hard_coded"]


def test_one_entry_serves_both_spellings_of_a_product():
    at, dot = (lambda y, p: p[None] @ y[1:]), (lambda y, p: np.dot(p[None], y[1:]))
    assert named(log_loss, dot, known=at) == ["known"]
    assert named(log_loss, lambda y, p: p[None, 1:] @ y, known=at) == ["product_shapes"]


@pytest.fixture(scope="module")
def calculus():
    solutions = load_solutions(ROOT, "calculus")
    manifest = read_lesson(open_kit(ROOT), solutions).manifest
    with closing(open_suite(solutions, manifest)) as suite:
        checker = build_checker(manifest, solutions, suite, "a secret", {})
        yield solutions, lambda name, value: checker.judge(name, Namespace({name: value}))


def test_two_points_exchanged_get_one_message_on_order(calculus):
    solutions, judge = calculus
    right = solutions.reference["cubic_by_hand"]
    other = {"left": "right", "right": "left"}
    exchanged = {other[k.split("_")[0]] + k[k.index("_") :]: v for k, v in right.items()}
    verdict = judge("cubic_by_hand", exchanged)
    assert [each.id for each in verdict.diagnoses] == ["order_swapped"]
    assert len(verdict.messages) == 1
    kinds = judge("cubic_by_hand", right | {k: exchanged[k] for k in right if "kind" in k})
    assert [each.id for each in kinds.diagnoses] == ["kinds_swapped"]


def test_so_they_do_in_practice(calculus):
    problem = calculus[0].practice_topics()[0].function(random.Random(1))
    mistakes = [(Diagnosis("", advice), value) for advice, value in problem.mistakes.items()]
    exchanged = {part: value[::-1] for part, value in problem.answer.items()}
    parts = judge_typed(make_key("t", problem.answer, 2, mistakes), exchanged)
    (diagnosis,) = (each for part in parts for each in part.diagnoses)
    assert "other order" in diagnosis.advice


def test_only_a_word_that_the_question_lacks_is_doubted(calculus):
    solutions, judge = calculus
    for word, is_doubted in (("inconclusive", False), ("minumum", True)):
        answer = solutions.reference["quadratic_by_hand"] | {"kind": word}
        assert ("question lists" in judge("quadratic_by_hand", answer).messages[0]) == is_doubted


def test_a_method_is_not_the_students_function_of_that_name():
    manifest = read_lesson(open_kit(ROOT), load_solutions(ROOT, "linear_regression")).manifest
    code = "def mse(m): return m.predict(1)\ndef mse_gradient(x): return [predict(x)]"
    work = Live(Namespace({}), steps_of(Cell(True, code, 1)), manifest, {})
    assert work.uses("mse") == [] and work.uses("mse_gradient") == ["predict"]


def test_a_class_of_mistakes_gives_each_its_id_advice_and_slide(calculus):
    found = {x.diagnosis.id: x for x in calculus[0].mistakes_of("cubic_by_hand")}
    assert (found["kinds_swapped"].diagnosis.slide, found["heights"].diagnosis.slide) == (31, 21)
    assert found["kinds_swapped"].diagnosis.advice.endswith("a bowl or a dome?")
    assert found["rounded_too_early"].function() == {"right_second_derivative": 13.9}
