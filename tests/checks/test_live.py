"""`check`, `hint` and `ready` in a real kernel, and the parts that they are drawn from."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from autograder.checks.analysis.steps import Cell, steps_of
from autograder.checks.kinds.typed import as_asked, judge_typed, make_key
from autograder.checks.selfcheck import card
from autograder.checks.selfcheck.deadline import Timed
from autograder.checks.selfcheck.versions import lacking, this_python
from autograder.checks.verdict import Example, Verdict
from autograder.checks.wire.compare import assert_close
from autograder.checks.wire.remote import pack
from tests.kits import printed
from tests.mishaps import A


def test_a_kernel_meets_no_dead_end(released, tmp_path):
    released.unzip_handout(A, tmp_path)
    cells = ["".join(x["source"]) for x in released.blank(A)["cells"] if x["cell_type"] == "code"]
    effect = {"Best Weights": "same", "LOWEST-LOSS": "larger", "gradient length": "larger", "z": 1}
    steps = [
        "def predict(X, w):\n    while True: pass\ncheck('predict')",
        "def predict(X, w):\n    if 0: import not_there\n    return X @ w\ncheck('predict')",
        f"effect_of_n = {effect}\ncheck('effect_of_n')",
        "if ready('effect_of_n'): print(effect_of_n['lowest_loss'], effect_of_n['z'])",
        "def mse(X, y, w):\n    raise ValueError('<b>$1 or $2')\ncheck('mse')",
        "check()",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells[:2] + steps)])
    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()
    loop, library, keys, used, _, whole = (" ".join(printed(x).split()) for x in notebook.cells[2:])
    assert loop.startswith("predict: failed") and "stopped after 1 s" in loop
    assert (
        library.startswith("predict: passed") and "`not_there`, which the grader lacks" in library
    )
    assert (keys, used) == ("effect_of_n: passed The question has no key 'z'.", "larger 1")
    assert re.search('2 of 9 passed predict passed mse failed .* Next: `check\\("mse', whole)
    html = notebook.cells[-2].outputs[0].data["text/html"]
    assert "&lt;b&gt;$1" in html and not re.search("<script|<style|`", html)


def test_check_is_not_fooled_by_what_did_not_run(released, tmp_path):
    released.unzip_handout(A, tmp_path)
    cells = ["".join(x["source"]) for x in released.blank(A)["cells"] if x["cell_type"] == "code"]
    steps = [
        "check()",
        "hint()",
        "def predict(X, w):\n    return X @ w",
        "def predict(X, w):\n    return (X @ w",
        "check('predict')",
        "def predict(X, w):\n    raise NotImplementedError\n    return X @ w\ncheck('predict')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells[:2] + steps)])
    options = {"allow_errors": True, "resources": {"metadata": {"path": str(tmp_path)}}}
    NotebookClient(notebook, **options).execute()
    said = (" ".join(printed(notebook.cells[n]).split()) for n in (2, 3, 6, 7))
    restarted, hints, unparsed, leftover = said
    assert "Have you run their cells" in restarted and 'hint("predict")' in hints
    assert unparsed.startswith("predict: failed") and "SyntaxError" in unparsed
    assert "still reaches `raise NotImplementedError`" in leftover


def test_the_overview_gives_the_true_reason_for_a_failure(released, tmp_path):
    released.unzip_handout(A, tmp_path)
    cells = ["".join(x["source"]) for x in released.blank(A)["cells"] if x["cell_type"] == "code"]
    cells = [each for each in cells if "def mse_gradient" not in each]
    steps = [
        "def predict(X, w):\n    return X @ w + 1",
        "def mse(X, y, w):\n    return np.mean((y - predict(X, w)) ** 2)",
        "def mse_gradient(X, y, w):\n    return (X.T",
        "check()",
        "check('MSE')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells + steps)])
    options = {"allow_errors": True, "resources": {"metadata": {"path": str(tmp_path)}}}
    NotebookClient(notebook, **options).execute()
    whole, misspelt = (" ".join(printed(cell).split()) for cell in notebook.cells[-2:])
    assert "predict failed mse failed, and uses predict" in whole
    assert "mse_gradient failed" in whole and "not defined" not in whole
    assert 'Did you mean "mse"' in misspelt


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "import time; time.sleep(1000)",
        "while True:\n        try: sum(range(10**6))\n        except: pass",
    ],
)
def test_an_endless_answer_is_stopped_once(body):
    names = {"calls": []}
    exec(f"def f():\n    calls.append(1)\n    {body}", names)
    answers = Timed(names, 0.3)
    assert [answers.call("f", pack([], {})).error.kind for _ in "ab"] == ["Stopped"] * 2
    assert names["calls"] == [1]


@pytest.mark.parametrize(
    "answer", [{"B": "1/2", "W1": [2]}, pd.Series({"b": 0.5, "W1": 2}), {"b": "0.5", "w1": 2}]
)
def test_a_typed_answer_that_passes_can_be_used_as_the_lesson_does(answer):
    key = make_key("fit", {"b": 0.5, "w1": 2.0}, 2, [])
    assert all(part.passed for part in judge_typed(key, answer))
    usable = as_asked(key, answer)
    assert [np.array(usable[each], dtype=float).item() for each in ("b", "w1")] == [0.5, 2]
    assert "no key 'slope'" in judge_typed(key, {"b": 0.5, "slope": 2})[1].message


def test_the_card_marks_the_entries_that_differ_and_links_slides():
    expected = np.arange(400.0).reshape(20, 20)
    with pytest.raises(AssertionError) as wrong:
        assert_close({"w": np.where(expected == 310, -1, expected + 1e-9)}, {"w": expected})
    example = Example("f()", str(wrong.value), wrong.value.difference)
    verdict = Verdict("failed", messages=["Why? (slide 7)", str(example)], example=example)
    html = "".join(card.feedback(verdict, [], "https://example.org/?a&p={slide}"))
    assert re.findall(r'bold[^>]*">([^<]*)', html) == ["-1", "310"]
    assert "1 of 400 entries differ" in html and "rows 14 to 19" in html and "&#x27;w&#x27;" in html
    assert 'href="https://example.org/?a&amp;p=7"' in html
    assert "href" not in "".join(card.feedback(verdict, [], True))


@pytest.mark.parametrize(
    ("source", "thing"),
    [
        (
            "import numpy as n\ndef g(x): return n.linalg.norm(x)\ndef f(x): return g(x)",
            "numpy.linalg.norm",
        ),
        ("from numpy.linalg import norm\ndef f(x): return norm(x)", "numpy.linalg.norm"),
        ("def f(x):\n    from scipy.special import expit", "scipy"),
        ("def f(x): return x.nlargest(2)", ".nlargest"),
        ("def f(x):\n    match x:\n        case 1: pass", "newer syntax"),
        ("import numpy as np\ndef f(x): return np.meen(x) + np.mean(x)", None),
        ("import scipy, mine\ndef f(x): return scipy.y\ndef f(x): return mine.y", None),
    ],
)
def test_what_the_grader_lacks_is_named(source, thing):
    grader = this_python([]) | {"python": "3.9.1"}
    grader["names"]["numpy.linalg"].remove("norm")
    grader["modules"].remove("scipy")
    grader["methods"].remove("nlargest")
    steps = steps_of(Cell(True, source, 1))
    found = lacking(grader, "f", steps, {"mine"})
    assert [thing in each for each in found] == [True] * bool(thing)
