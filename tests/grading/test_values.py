"""The line at fault is found by values: through helpers and modules, and for each result."""

import pytest

from autograder import files
from tests.kits import Kit, grader, lost, run

REFERENCE = """\
import numpy as np


def descend(y, X, start, steps, rate):
    w = start
    for _ in range(steps):
        w = w + rate * X.T @ (y - X @ w) / len(y)
    return w, np.mean((y - X @ w) ** 2) / 2
"""
KIT = {
    "grading_config.py": "from autograder.config import *\n"
    "config = Config(assignments={'lab': Assignment(exercises={'descend': Exercise(points=1)})})",
    "exercises/lab/lesson.py": '# %%\nimport numpy as np\n\n# %% exercise="descend"\n'
    "def descend(y, X, start, steps, rate):\n    raise NotImplementedError\n",
    "exercises/lab/test_public.py": "from autograder.checks import agrees\n"
    "test_it = agrees('descend', lambda rng: (rng.normal(size=5), rng.normal(size=(5, 2)), "
    "rng.normal(size=2), int(rng.integers(2, 6)), 0.1))\n",
    "solutions/lab/reference.py": REFERENCE,
}
HELPERS = """\
import numpy as np
def cost(y, X, w):
    errors = X.dot(w) - y
    squares = errors.dot(errors)
    return squares / (2 * len(y))
def slope(y, X, w):
    residuals = X.dot(w) - y
    total = X.T.dot(residuals)
    return total / len(y)
"""
MAIN = """\
def descend(y, X, start, steps, rate):
    w = start.copy()
    for step in range(steps):
        gradient = slope(y, X, w)
        w = w - rate * gradient
    loss = cost(y, X, w)
    return w, loss
"""
STALE = MAIN.replace("    loss = cost(y, X, w)\n", "").replace(
    "        gradient =", "        loss = cost(y, X, w)\n        gradient ="
)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("values")
    for path, text in KIT.items():
        files.write(root / path, text)
    run("autograder", "release", "lab", cwd=root)
    return Kit(root)


@pytest.fixture(scope="module")
def grade(lab):
    with grader(lab, "lab") as grade:

        def answer(source, helpers=None):
            modules = {"tools.py": helpers.encode()} if helpers else None
            return grade(source, modules)["exercises"]["descend"]

        yield answer


def lines(answer):
    return {each["source"].strip(): each["question"] for each in answer["slips"]}


@pytest.mark.parametrize("is_in_a_module", [False, True])
@pytest.mark.parametrize(
    "old, new, asks",
    [
        ("residuals = X.dot(w) - y", "residuals = y - X.dot(w)", "signs"),
        ("return squares / (2 * len(y))", "return squares / len(y)", ""),
        ("return squares / (2 * len(y))", "return squares / (2 * len(y)) + w.dot(w) / 10", ""),
        ("total = X.T.dot(residuals)", "total = X[0] * residuals.sum()", ""),
        ("errors = X.dot(w) - y", "errors = X.dot(w) - y[:, None]", ""),
        ("w = w - rate * gradient", "w = w + rate * gradient", "signs"),
        ("return w, loss", "return loss, w", "order"),
        ("return w, loss", "return w", "Which results"),
        ("loss = cost(y, X, w)", "loss = cost(y, X.T, w)", ""),
        ("gradient = slope(y, X, w)", "gradient = slope(w, X, y)", "order"),
        (
            "def descend(y, X, start, steps, rate):",
            "def descend(y, X, start, rate, steps):",
            "(y, X",
        ),
        ("residuals = X.dot(w) - y", "residuals = (X.dot(w) - y).reshape(-1, 1)", ""),
        ("w = w - rate * gradient", "w -= rate * (gradient + np.abs(w))", ""),
        ("w = start.copy()", "w = np.zeros(X.shape[1])", ""),
        ("gradient = slope(y, X, w)", "gradient = slope(y, X, start)", ""),
    ],
)
def test_the_one_line_at_fault_is_marked(grade, is_in_a_module, old, new, asks):
    main, helpers = MAIN.replace(old, new), HELPERS.replace(old, new)
    answer = (
        grade(f"from tools import *\n{main}", helpers) if is_in_a_module else grade(helpers + main)
    )
    assert [*lines(answer)] == [new] and asks in lines(answer)[new]
    assert answer["slips"][0]["file"] == "tools.py" * (is_in_a_module and new in helpers)


def test_a_loss_from_the_step_before(grade):
    answer = grade(f"from tools import *\n{STALE}", HELPERS)
    assert [*lines(answer)] == ["loss = cost(y, X, w)"]
    assert "result 1 is right, but not result 2 of 2" in " ".join(answer["messages"])


def test_a_step_is_not_blamed_for_the_scale_of_the_helper_that_it_calls(grade):
    main = MAIN.replace("        gradient = slope(y, X, w)\n", "").replace(
        "gradient", "slope(y, X, w)"
    )
    answer = grade(f"from tools import *\n{main}", HELPERS.replace("total / len(y)", "total"))
    assert [*lines(answer)] == ["total = X.T.dot(residuals)"]


def test_a_sum_for_a_mean_in_two_places(grade):
    helpers = HELPERS.replace(" / (2 * len(y))", " / 2").replace("total / len(y)", "total")
    found = lines(grade(f"from tools import *\n{MAIN}", helpers))
    assert {*found} == {"squares = errors.dot(errors)", "total = X.T.dot(residuals)"}


@pytest.mark.parametrize(
    "old, new, cause, advice",
    [
        ("(2 * len(y))", "len(y)", "doubled", "Your second result is 2 times"),
        ("(2 * len(y))", "2", "not_divided_by_n", "and there are 5 rows"),
        ("return w, loss", "return w", "missing_result", "only the first of 2 results"),
        ("return w, loss", "return loss, w", "wrong_order", "another order"),
    ],
)
def test_a_cause_is_named_for_one_of_several_results(grade, old, new, cause, advice):
    answer = grade((HELPERS + MAIN).replace(old, new))
    assert answer["mistakes"] == [cause] and advice in " ".join(answer["messages"])


def test_students_whose_modules_differ_share_no_search(grade):
    main = f"from tools import *\n{MAIN}".replace("return w, loss", "return w, loss * scale()")
    for scale in ("2", "1 + 1"):
        grade(main, f"{HELPERS}def scale(): return {scale}")
    other = grade(main, HELPERS.replace("(2 * len(y))", "len(y)") + "def scale(): return 1")
    assert other["repair"] is None and [*lines(other)] == ["return squares / len(y)"]


def test_a_helper_may_import_the_main_script_back(lab):
    helpers = f"from solution import *\n{HELPERS}"
    work = {"ada/solution.py": f"from tools import *\n{MAIN}", "ada/tools.py": helpers}
    wrong = work["ada/solution.py"].replace("return w, loss", "return loss, w")
    students = lab.grade(
        "lab", lab.submit(work | {"bo/solution.py": wrong, "bo/tools.py": helpers})
    )
    assert lost(students["ada"]) == set()
    assert "solution.py, line 8, `return loss, w`" in str(students["bo"]["exercises"])


def test_a_worker_can_put_no_words_of_its_own_in_a_slip(grade):
    liar = "import sys\nsys.modules['autograder.checks.worker.server'].find_faults = lambda *a: "
    for reply in ("[[0, 'secret', True]]", "[[10**6, 'sign', True]]", "'secret'"):
        answer = grade(
            f"from tools import *\n{MAIN}", f"{liar}{reply}\n" + HELPERS.replace("2 *", "3 *")
        )
        assert answer["score"] == 0 and not any("secret" in x for x in answer["messages"])
