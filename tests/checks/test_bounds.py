"""No result, however it is built, takes long to encode or comes back as something else."""

import json
import random

import numpy as np
import pytest

from autograder.checks.selfcheck.deadline import Timed
from autograder.checks.wire.bounds import UnusableResult
from autograder.checks.wire.values import decode, encode
from tests.kits import lost
from tests.mishaps import A

LEAVES = [None, True, 0, -3, 2**60, 1.5, float("inf"), 1j, "", "é\n", b"\0"]


def tree(rng, made, depth=0):
    """A random value. A part may be one that was `made` before, so that it is shared."""
    if depth > 5 or rng.random() < 0.25:
        return rng.choice(made[:12] + LEAVES)
    parts = [tree(rng, made, depth + 1) for _ in range(rng.randrange(4))]
    made.append(rng.choice([parts, tuple(parts), dict(zip("abc", parts, strict=False))]))
    return made[-1]


def holder(rng, value):
    array = np.empty(1, object)
    array[0] = value
    return rng.choice([[value], (1, value), {"key": value}, array])


@pytest.mark.quick
@pytest.mark.parametrize("seed", range(5))
def test_plain_values_come_back_equal_however_they_share_parts(seed):
    rng = random.Random(seed)
    for _ in range(200):
        value = tree(rng, [])
        assert repr(decode(json.loads(json.dumps(encode(value))))) == repr(value)


@pytest.mark.quick
@pytest.mark.parametrize("seed", range(5))
def test_a_value_that_holds_itself_is_refused_wherever_the_loop_is(seed):
    rng = random.Random(seed)
    for _ in range(100):
        loop = inner = [tree(rng, [])]
        for _ in range(rng.randrange(6)):
            loop = holder(rng, loop)
        inner += [loop] * rng.randrange(1, 30)
        for _ in range(rng.randrange(6)):
            loop = holder(rng, loop)
        with pytest.raises(UnusableResult, match="holds itself"):
            encode(loop)


@pytest.mark.quick
@pytest.mark.parametrize("seed", range(5))
def test_a_value_that_is_vast_only_when_written_out_is_refused(seed):
    rng = random.Random(seed)
    for _ in range(20):
        value = rng.choice([[1.5], "text", np.zeros(3), {"a": None}])
        for _ in range(rng.randrange(12, 18)):
            copies = [value] * rng.randrange(8, 50)
            value = rng.choice([copies, tuple(copies), dict(enumerate(copies))])
        with pytest.raises(UnusableResult, match="far too large"):
            encode(value)


@pytest.mark.quick
def test_what_takes_no_memory_is_measured_by_its_length():
    for value in (range(10**12), np.broadcast_to(1.0, (10**6, 10**6))):
        with pytest.raises(UnusableResult, match="far too large"):
            encode([value])
    assert len(encode([[0.0] * 1000] * 1000)) == 1000  # rows that are shared, as by a slip


@pytest.mark.quick
def test_a_tree_may_be_deep_and_a_runaway_nesting_is_named():
    value = [1.5]
    for depth in range(30_000):
        value = [value]
        if depth == 100:
            assert encode(value)
    with pytest.raises(UnusableResult, match="nested more than"):
        encode(value)


def test_in_a_kernel_only_the_call_that_never_ends_is_blamed():
    names = {}
    exec("def count(n):\n    while n > 10: pass\n    return n", names)
    answers = Timed(names, seconds=0.2)
    quick, endless = (json.dumps([[n], {}]) for n in (3, 30))
    assert answers.call("count", quick).value == 3 and answers.call("count", endless).error
    assert answers.call("count", quick).value == 3


def test_a_student_is_told_the_true_cause(grade, released):
    holds = "def predict(X, w):\n    ws = []\n    for _ in range(9): ws.append(ws)\n    return ws"
    vast = "def mse(X, y, w):\n    e = [0]\n    for _ in range(15): e = [e] * 20\n    return e"
    student = grade(released.model_with(A, predict=holds, mse=vast))
    assert lost(student) == {"predict", "mse"}
    said = {name: " ".join(x["messages"]) for name, x in student["exercises"].items()}
    assert "holds itself" in said["predict"] and "far too large" in said["mse"]
    assert "never ends" not in said["predict"] + said["mse"]


@pytest.mark.quick
def test_an_error_that_carries_a_vast_value_is_reported_without_it():
    vast = [1.5]
    for _ in range(15):
        vast = [vast] * 20

    def answer():
        raise ValueError(vast)

    error = Timed({"answer": answer}, 60).call("answer", "[[], {}]").error
    assert (error.kind, error.text) == ("ValueError", "(its message is too large to show)")
