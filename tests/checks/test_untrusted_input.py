"""Seeded property tests: nothing in a notebook, or on a worker's channel, crashes the grader."""

import contextlib
import json

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.checks.analysis.statements import split_statements
from autograder.checks.kinds.typed import judge_typed, make_key
from autograder.checks.kinds.value import is_blank
from autograder.checks.manifest import Tolerance
from autograder.checks.notebook.cells import Unreadable, read_cells
from autograder.checks.wire.compare import alike
from autograder.checks.wire.display import show
from autograder.checks.wire.outcome import Outcome
from autograder.checks.wire.values import decode, encode
from tests.kits import lost
from tests.mishaps import A


def seeded(examples):
    slow = list(HealthCheck)
    return settings(
        max_examples=examples, derandomize=True, deadline=None, suppress_health_check=slow
    )


def trees(*keys):
    leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
    leaves |= st.sampled_from(["<f8", "|O", "AAAAAAAA8D8=", "code", "\ud800"])
    return st.recursive(
        leaves,
        lambda inner: (
            st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(keys), inner, max_size=3)
        ),
        max_leaves=12,
    )


ENCODED = trees(
    *["array", "tuple", "set", "dict", "complex", "items", "opaque", "plot", "series", "table"]
)
FRAGMENTS = [
    "def mse(X, y, w):",
    "\n",
    "    ",
    "return",
    "(",
    ")",
    "'''",
    "%%time",
    "!ls",
    "%",
    "?",
]
FRAGMENTS += [
    "@",
    "\\",
    "x = ",
    "mse",
    "...",
    "else:",
    "\0",
    "\f",
    "é",
    "import ",
    "*",
    ";",
    "del ",
]
SOURCES = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)
RESULTS = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.complex_numbers()
    | st.text(max_size=4)
    | arrays.arrays(
        st.sampled_from([float, int, complex, "U2"]),
        arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
    )
    | st.sampled_from(
        [..., object(), pd.DataFrame({"a": [1, None], "b": ["x", "y"]}), pd.Series({"a": 1})]
    ),
    lambda x: (
        st.lists(x, max_size=3)
        | st.tuples(x, x)
        | st.sets(st.text(max_size=2) | st.floats(), max_size=2)
        | st.dictionaries(st.text(max_size=2), x, max_size=2)
    ),
    max_leaves=6,
)


@seeded(400)
@given(
    st.binary()
    | trees("cells", "source", "cell_type", "metadata", "id").map(json.dumps).map(str.encode),
    st.sampled_from(["a.ipynb", "a.py"]),
)
def test_any_file_is_read_or_refused(data, name):
    with contextlib.suppress(Unreadable):
        for cell in read_cells(name, data, 1024):
            assert all(each.line >= 1 for each in split_statements(cell.source))


@seeded(600)
@given(SOURCES)
def test_a_definition_survives_whatever_is_above_it(source):
    if not source.lstrip().startswith("%%") and not {"\\", "@", "'"} & set(source):
        statements = split_statements(f"{source}\n\ndef kept():\n    return 1\n")
        assert statements[-1].source == "def kept():\n    return 1"


@seeded(1000)
@given(ENCODED)
@example("\ud800")
@example({"opaque": "\ud800"})
def test_any_reply_is_an_outcome_or_a_value_error(value):
    try:
        outcome = Outcome.from_json({"value": value, "printed": "", "changed": []})
    except ValueError:
        return
    assert show(outcome.value).encode()
    if isinstance(outcome.value, str):  # which `show` would escape
        assert outcome.value.encode().decode() == outcome.value


@seeded(500)
@given(RESULTS)
def test_any_result_crosses_and_can_be_judged(result):
    value = decode(json.loads(json.dumps(encode(result))))
    assert show(value) and is_blank(value) in (True, False)
    for right in (17.25, np.array([17.25, 3]), np.eye(2) * 17.25, "convex", {"key": 17.25}):
        assert not alike(value, right, Tolerance())
        assert not all(part.passed for part in judge_typed(make_key("x", right, 2, []), value))


@seeded(40)
@given(st.lists(SOURCES, max_size=3))
def test_any_code_is_graded(grade, sources):
    student = grade({"cells": [{"source": each} for each in sources]})
    assert "mse" in lost(student)


@seeded(60)
@given(
    ENCODED, st.sampled_from(["value", "error", "ask", "bound", "skipped"]), st.binary(max_size=6)
)
def test_a_forged_reply_costs_only_that_answer(released, grade, value, field, noise):
    reply = {"value": None, "printed": "", "changed": [], field: value}
    forge = (
        "import json, sys\ndef mse_gradient(X, y, w):\n    frame = sys._getframe()\n"
        "    while 'request' not in frame.f_locals: frame = frame.f_back\n"
        f"    reply = json.loads({json.dumps(reply)!r}) "
        f"| {{'id': frame.f_locals['request']['id']}}\n"
        "    worker = frame.f_locals['self']\n"
        f"    worker.replies.write({noise!r} + json.dumps(reply).encode() + b'\\n')\n"
        "    send = worker.send\n"
        "    worker.send = lambda m: (worker.replies.flush(), setattr(worker, 'send', send))"
    )
    assert lost(grade(released.model_with(A, mse_gradient=forge))) == {"mse_gradient"}
