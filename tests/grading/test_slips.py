"""The search for the slip, `near_miss` and the rules of a task, in a kit with no catalogue."""

import json
import re
import sys
import textwrap

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from autograder import files, notebooks
from tests.kits import Kit, grader, printed, run

REFERENCE = """\
import numpy as np


def mse(X, y, w):
    return np.mean((X @ w - y) ** 2)


def rmse(X, y, w):
    return mse(X, y, w) ** 0.5


def largest(numbers, k):
    left, found = list(numbers), []
    while len(found) < k:
        found.append(max(left))
        left.remove(found[-1])
    return found


def only_once(day, dates):
    return [each[1] for each in dates].count(day) == 1


def clipped(numbers):
    for position, number in enumerate(numbers):
        if number < 0:
            numbers[position] = 0
    return numbers


def total(numbers):
    return sum(numbers)
"""
CHECKS = """\
import numpy as np
import pytest

from autograder.checks import assert_close

DATES = (("May", "15"), ("May", "16"), ("June", "17"), ("July", "16"), ("July", "14"))


@pytest.mark.exercise("mse")
@pytest.mark.parametrize("rows", [4, 7, 9])
def test_mse(student, rng, rows):
    X, y, w = rng.normal(size=(rows, 3)), rng.normal(size=rows), rng.normal(size=3)
    assert_close(student.mse(X, y, w), np.mean((X @ w - y) ** 2))


@pytest.mark.exercise("rmse")
@pytest.mark.parametrize("rows", [4, 7])
def test_rmse(student, rng, rows):
    X, y, w = rng.normal(size=(rows, 3)), rng.normal(size=rows), rng.normal(size=3)
    assert_close(student.rmse(X, y, w), np.mean((X @ w - y) ** 2) ** 0.5)


@pytest.mark.exercise("largest")
@pytest.mark.parametrize("size, k", [(0, 0), (5, 2), (6, 6), (8, 3)])
def test_largest(student, rng, size, k):
    numbers = rng.integers(-20, 20, size).tolist()
    assert student.largest(numbers, k) == sorted(numbers)[::-1][:k]


@pytest.mark.exercise("only_once")
@pytest.mark.parametrize("day, right", [("14", True), ("15", True), ("16", False), ("9", False)])
def test_only_once(student, day, right):
    assert student.only_once(day, DATES) == right


@pytest.mark.exercise("clipped")
@pytest.mark.parametrize("numbers", [[3, 1, 2], [2, -1, 4]])
def test_clipped(student, numbers):
    assert sorted(student.clipped(numbers)) == sorted(max(each, 0) for each in numbers)


@pytest.mark.exercise("total")
def test_total(student):
    assert (student.total([1, 2, 4]), student.total([5, 6])) == (7, 11)
"""
CONFIG = """\
from autograder.config import Assignment, Config, Exercise, Limits

exercises = {
    "mse": Exercise(points=3, near_miss=0.5),
    "rmse": Exercise(points=1),
    "largest": Exercise(points=1, may_change_arguments=True, forbid=["sorted", ".sort"]),
    "only_once": Exercise(points=1),
    "clipped": Exercise(points=1),
    "total": Exercise(points=1),
}
config = Config(assignments={"lab": Assignment(exercises=exercises)}, limits=Limits(call_seconds=1))
"""
MSE, LARGEST, ONCE = "def mse(X, y, w):\n", "def largest(xs, k):\n", "def only_once(day, dates):\n"
HALVED = MSE + "    r = X @ w - y  # résidus\n    return np.sum(r ** 2) / (2 * len(y))  # mean"
SHORT = LARGEST + textwrap.indent(
    "out = []\nfor i in range(k - 1):\n    out.append(max(xs))\n    xs.remove(max(xs))\nreturn out",
    "    ",
)

# Each line with a slip ends in words from the question that it must be asked.
SLIPS = [
    MSE + "r = X @ w - y\nreturn np.sum(r ** 2)  #? `sum`",
    MSE + "input = X @ w - y\nreturn np.sum(input ** 2) / (input.size - 1)  #? divided by",
    MSE + "return np.mean(X @ w - y) ** 2  #? which order does Python",
    MSE + "r = X @ w - y\nreturn (r ** 2).mean  #? `mean`",
    MSE + "return np.averge((X @ w - y) ** 2)  #? `averge`",
    MSE + "return np.mean((w @ X - y) ** 2)  #? which comes first",
    MSE + "s = 0\nfor i in len(y):  #? this loop run\n"
    "    s += (X[i] @ w - y[i]) ** 2\nreturn s / len(y)",
    MSE + "r = X @ w + y  #? signs\nreturn np.sum(r ** 2)  #? `sum`",
    MSE + "y -= X @ w  #? new object\nreturn np.mean(y ** 2)",
    MSE + "print(np.mean((X @ w - y) ** 2))  #? caller get back",
    "def error(X, y, w):\nreturn X @ w + y  #? signs\n"
    + MSE
    + "return np.mean(error(X, y, w) ** 2)",
    "def error(X, y, w):\nreturn X @ w - y\n" + MSE + "return np.mean(error(X, 0, w) ** 2)  #? `0`",
    LARGEST + "out = []\nwhile len(out) <= k:  #? this loop run\n    out.append(max(xs))\n"
    "    xs.remove(max(xs))\nreturn out",
    LARGEST + "out = ()  #? kind of thing\nfor i in range(k):\n    out += (max(xs),)\n"
    "    xs.remove(max(xs))\n"
    "return out",
    LARGEST + "out = []\nfor i in range(k):\n    best = xs[0]\n    for x in xs:\n"
    "        if x < best:  #? comparison\n            best = x\n    xs.remove(best)\n"
    "    out.append(best)\nreturn out",
    LARGEST + "out = []\nfor i in range(k):\n    best = max(xs)\n    xs.remove(best)\n"
    "    out = out.append(best)  #? give back\nreturn out",
    ONCE + "n = 0\nfor date in dates:\n    if date[0] == day:  #? `date[0]`\n        n += 1\n"
    "return n == 1",
    ONCE + "n = 0\nfor date in dates:\n    if date[1] == day:\n        n += 1\n"
    "    return n == 1  #? how many times",
    ONCE + "n = i = 0\nwhile i < len(dates):\n    try:\n        if dates[i][1] == day:\n"
    "            n = 1  #? previous round\n        i += 1\n    except:\n"
    "        pass\nreturn n == 1",
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("slips")
    stubs = [
        f'# %% exercise="{name}"\ndef {name}{parameters}:\n    raise NotImplementedError\n'
        for name, parameters in re.findall(r"def (\w+)(\(.*\))", REFERENCE)
    ]
    for path, text in {
        "grading_config.py": CONFIG,
        "exercises/lab/lesson.py": "\n".join(["# %%\nimport numpy as np\n", *stubs]),
        "exercises/lab/test_public.py": CHECKS,
        "solutions/lab/reference.py": REFERENCE,
        "solutions/lab/test_hidden.py": CHECKS,
        "solutions/lab/mistakes.py": "",
    }.items():
        files.write(root / path, text)
    Kit(root).run("release", "lab")
    return Kit(root)


@pytest.fixture(scope="module")
def answer(lab):
    with grader(lab, "lab") as grade:

        def answer(*sources, name=None):
            cells = [notebooks.cell(f"c{n}", True, each) for n, each in enumerate(sources)]
            name = name or re.findall(r"def (\w+)", sources[-1])[-1]
            student = grade({"cells": [notebooks.cell("np", True, "import numpy as np"), *cells]})
            assert student["status"] == "graded", student
            return student["exercises"][name]

        yield answer


@pytest.mark.parametrize("source", SLIPS)
def test_the_line_is_marked_with_a_fitting_question_and_the_repair_passes(answer, source):
    lines = [each if each.startswith("def ") else f"    {each}" for each in source.split("\n")]
    source = "\n".join(each.partition("  #?")[0] for each in lines)
    result = answer(source)
    said = [each for each in result["messages"] if each.startswith("Cell ")]
    wanted = [(n, *line.split("  #? ")) for n, line in enumerate(lines, 1) if "#?" in line]
    assert len(said) == len(wanted), result
    for message, (number, line, words) in zip(said, wanted):
        assert message.startswith(f"Cell 2, line {number}, `{line.strip()}`: ") and words in message
    for edit in result["repair"]["edits"]:
        assert edit["now"].strip() in source or edit["now"].strip() not in str(result["messages"])
    mended = answer(source, result["repair"]["source"], name=re.findall(r"def (\w+)", source)[-1])
    assert mended["score"] == mended["max_score"] and mended["repair"] is None


def test_a_repair_keeps_the_rest_as_written_and_counts_lines_within_the_cell(answer):
    result = answer("x = 1", f"# my answer\n\n{HALVED}")
    was, now = "    return np.sum(r ** 2) / (2 * len(y))  # mean", "(len(y))  # mean"
    (edit,) = result["repair"]["edits"]
    assert edit == {
        "cell": 3,
        "line": 5,
        "was": was,
        "now": was.replace("(2 * len(y))  # mean", now),
    }
    assert result["repair"]["source"] == HALVED.replace("2 * len", "len")


def test_an_added_line_was_nothing(answer):
    source = LARGEST + "    out = [max(xs)]\n    xs.remove(out[0])\n    while len(out) < k:\n"
    source += "        out.append(max(xs))\n        xs.remove(max(xs))\n    return out"
    result = answer(source)
    assert [each["was"] for each in result["repair"]["edits"]] == ["", ""]
    assert (
        result["messages"][-1].startswith("Cell 2, line 2,") and "empty" in result["messages"][-1]
    )


def test_near_miss_is_for_one_edit_where_it_is_set(answer):
    assert answer(HALVED)["score"] == 1.5
    assert answer(HALVED.replace("- y", "+ y"))["score"] == 0
    assert answer(MSE + "    return np.median(y) + len(w)")["score"] == 0
    assert answer(SHORT)["score"] == 0.25


def test_a_repair_that_needs_a_helper_repaired_holds_both(answer):
    rmse = "def rmse(X, y, w):\n    return mse(X, y, w) ** 2"
    result = answer(HALVED, rmse)
    assert [each["cell"] for each in result["repair"]["edits"]] == [2, 3]
    assert [each[:7] for each in result["messages"] if each.startswith("Cell")] == ["Cell 3,"]
    assert answer(HALVED, rmse, result["repair"]["source"], name="rmse")["messages"] == []
    assert answer(HALVED, rmse.replace("** 2", "** 0.5"))["repair"] is None


def test_what_feedback_shows_makes_a_lookup_table_that_earns_nothing(answer):
    table = {}
    for _ in range(4):
        source = MSE + f"    return {table!r}.get(repr(y.tolist()), 0.5 + y[0])"
        result = answer(source)
        code, expected = re.search(
            r"(?s)`(mse.*)`: .*expected (\S+)", " ".join(result["messages"])
        ).groups()
        table[repr(eval(code, {"np": np, "mse": lambda X, y, w: y.tolist()}))] = float(expected)
        assert result["score"] == 0


@pytest.mark.parametrize(
    "body",
    [
        "    return [np.sum(e**2), np.mean(e**2), np.mean(abs(e))][0]",
        "    a = np.sum(e**2)\n    b = np.mean(e**2)\n    c = np.mean(abs(e))\n    return a",
        "    return np.sum(e**2)\n    return np.mean(e**2)\n    return np.mean(abs(e))",
        "    return np.sum(e**2)\n    return np.mean(e**2)",
    ],
)
def test_a_list_of_guesses_is_no_near_miss(answer, body):
    assert (
        answer(MSE + "    e = X @ w - y\n" + body.replace("np.sum(e**2)", "np.max(e) + 9"))["score"]
        == 0
    )


def test_returning_the_wrong_step_is_a_near_miss(answer):
    body = "    total = np.sum((X @ w - y) ** 2)\n    mean = total / len(y)\n    return total"
    assert answer(MSE + body)["score"] == 1.5


def test_a_worker_that_lies_to_the_search_earns_nothing(answer):
    liar = (
        "import sys\nsys.modules['autograder.checks.worker.server'].run_trials = lambda *a: [[7]]"
    )
    result = answer(liar, HALVED)
    assert (result["score"], result["repair"]) == (0, None)


def test_a_repair_brings_in_nothing_forbidden(answer):
    source = LARGEST + "    return xs[::-1][:k]"
    assert answer(source)["repair"] is None
    result = answer(LARGEST + "    return sorted(xs)[::-1][:k]")
    assert (result["score"], result["mistakes"], result["repair"]) == (0, ["forbidden"], None)
    assert "cell 2, line 2" in result["messages"][0]


def test_arguments_may_change_if_the_setting_or_the_reference_says_so(answer):
    assert answer(SHORT.replace("k - 1", "k"))["score"] == 1
    # The reference changes its argument only where a number is negative.
    clipped = "def clipped(xs):\n    xs.reverse()\n    return [max(x, 0) for x in xs]"
    assert answer(clipped)["score"] == 1
    assert (
        "changed_argument"
        in answer("def total(xs):\n    xs += [0]\n    return sum(xs)")["mistakes"]
    )


def test_every_run_and_every_order_gives_the_same_result(lab, answer):
    sources = [SHORT, MSE + "    r = X @ w + y\n    return np.sum(r ** 2)"]
    first = [answer(each) for each in sources]
    with grader(lab, "lab") as grade:
        cells = [notebooks.cell("np", True, "import numpy as np")]
        for source, result in zip(sources[::-1], first[::-1]):
            again = grade({"cells": [*cells, notebooks.cell("c0", True, source)]})
            assert result in again["exercises"].values()


def test_pytest_and_check_show_the_line_and_the_rule_but_never_the_edit(lab, tmp_path):
    folder = lab.unzip_handout("lab", tmp_path)
    spoils = "data = np.ones(3)\ndef total(xs):\n    data[0] = 1\n    return sum(xs) - data[0]"
    answers = [SHORT, HALVED, spoils, "def only_once(day, dates):\n    return dates.count(day)"]
    sources = ["from selfcheck_lab.live import check\nimport numpy as np", *answers]
    sources += ['check("largest")', 'check("total"); print(data, total([3]))']
    sources += [LARGEST + "    xs.sort()\n    return xs[::-1][:k]", 'check("largest")']
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(x) for x in sources])
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    slip, kept, rule = (" ".join(printed(notebook.cells[n]).split()) for n in (5, 6, 8))
    assert "Line 3, `for i in range(k - 1):`: how many times does this loop run" in slip
    assert "range(k)" not in slip and kept.endswith("[1. 1. 1.] 2.0")
    assert "largest: failed" in rule and "`.sort` (line 2, `xs.sort()`)" in rule
    (folder / "lab.ipynb").write_text(json.dumps(notebook))
    output = " ".join(run(sys.executable, "-m", "pytest", cwd=folder, ok=False).stdout.split())
    assert (
        "Cell 3, line 3, `return np.sum(r ** 2) / (2 * len(y)) # mean`: is `2 * len(y)`" in output
    )
    assert "`.sort` (cell 8, line 2, `xs.sort()`)" in output and "/ (len(y))" not in output
