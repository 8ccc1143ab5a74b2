"""A student who pastes an example gets the result that they were shown, and learns no marks."""

import html
import re
from contextlib import closing

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from autograder.checks.judge.example import with_example
from autograder.checks.wire.as_code import NoCode, as_code
from autograder.checks.wire.display import show
from autograder.checks.wire.outcome import Namespace
from autograder.checks.wire.remote import pack, unpack
from autograder.kit.folder import open_kit
from autograder.kit.lesson import read_lesson
from autograder.kit.proof import build_checker, open_suite
from autograder.kit.solutions import load_solutions
from tests.kits import REPOSITORY, Kit, printed

CARDS = [
    ("linear_regression", "def mse(X, y, w): return np.sum((X @ w - y) ** 2) + 1"),
    ("linear_regression", "def predict(X, w): return X @ w + X[:, -1]"),
    ("linear_regression", "def predict(X, w): return X * w"),
    ("linear_regression", "def predict(X, w): return X[len(X)]"),
    (
        "regularisation",
        "class Ridge:\n    def __init__(self, penalty):\n        self.penalty = penalty\n"
        "    def fit(self, X, y):\n        self.weights, self.bias = X[0], self.penalty\n"
        "        return self\n    def predict(self, X):\n        return X @ self.weights",
    ),
    (
        "regularisation",
        "def cross_validate(make, X, y, k):\n    return make().fit(X, y).predict(X)[:k]",
    ),
    (
        "regularisation",
        "def score_table(X, y, penalties, k):\n"
        "    return pd.DataFrame({'training': y[0], 'validation': y[1]}, penalties)",
    ),
    ("regularisation", "def plot_scores(scores): plt.plot(scores['training'] + 1)"),
    ("matrix_calculus", "def sgd(X, y, w, *more): return w + 1"),
]


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return Kit.create(tmp_path_factory.mktemp("examples") / "kit")


@pytest.mark.parametrize("assignment", dict(CARDS))
def test_the_code_on_every_kind_of_card_gives_the_result_shown(kit, tmp_path, assignment):
    kit.run("release", assignment)
    kit.unzip_handout(assignment, tmp_path)
    cells = [
        "".join(x["source"]) for x in kit.blank(assignment)["cells"] if x["cell_type"] == "code"
    ]
    notebook = nbformat.v4.new_notebook()
    client = NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}})

    def run(source):
        notebook.cells.append(nbformat.v4.new_code_cell(source))
        return client.execute_cell(notebook.cells[-1], len(notebook.cells) - 1)

    with client.setup_kernel():
        run(f"{cells[0]}\n{cells[1]}\nfrom selfcheck_{assignment}.wire.display import *")
        for source in (source for home, source in CARDS if home == assignment):
            name = re.search(r" (\w+)", source)[1]
            cell = run(f"{source}\ncheck({name!r})")
            card = cell.outputs[-1].data["text/html"]
            code = html.unescape(re.search(r'(?s)<pre class="example[^>]*>(.*?)</pre>', card)[1])
            said, outputs = " ".join(printed(cell).split()), run(code).outputs
            assert code in printed(cell), "the plain text keeps the code's lines"
            if error := next((x for x in outputs if x.output_type == "error"), None):
                assert f"{error.ename}: {error.evalue}" in said
            elif name == "plot_scores":
                assert any("image/png" in each.get("data", {}) for each in outputs)
            elif name == "sgd":
                assert outputs and "the same result on all 300 runs" in said
            else:
                value = "_['training'].iloc[0]" if name == "score_table" else "_"
                forms = printed(run(f"print(show({value}), describe(_), sep='|')"))
                assert any(f"got {each}" in said for each in forms.strip().split("|")), said


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "assignment", ["design_matrix", "linear_regression", "classifier_metrics", "capstone"]
)
def test_each_known_mistake_gets_an_example_that_gives_no_marks(assignment):
    solutions = load_solutions(REPOSITORY, assignment)
    manifest = read_lesson(open_kit(REPOSITORY), solutions).manifest
    mistakes = [x for x in solutions.mistakes if x.exercise in manifest.functions]
    shown = 0
    with closing(open_suite(solutions, manifest)) as suite:
        checker = build_checker(manifest, solutions, suite, "a secret", {})
        for mistake in mistakes:
            name, calls = mistake.exercise, []
            answers = Namespace(solutions.reference | {name: mistake.function})
            example = with_example(
                checker, name, checker.judge(name, answers), answers, answers
            ).example
            if example is None or not example.code:
                continue
            shown += 1

            def spy(*args, mistake=mistake, calls=calls):
                calls.append(pack(args, {}))
                return mistake.function(*args)

            try:
                result = eval(
                    example.code.removeprefix("import pandas as pd\n"),
                    {"np": np, "pd": pd, name: spy},
                )
            except Exception as error:
                assert example.problem.startswith(type(error).__name__)
            else:
                if example.difference and isinstance(result, float | np.ndarray):
                    assert f"got {show(result)}" in example.problem or "gives" in example.problem
            assert calls[0] not in checker.evidence(name).calls
    assert shown > 0.9 * len(mistakes)


@pytest.mark.parametrize("secret", ["", "a secret"], ids=["self-check", "grader"])
def test_an_example_keeps_the_column_of_ones_that_the_lesson_promises(secret):
    solutions = load_solutions(REPOSITORY, "linear_regression")
    manifest = read_lesson(open_kit(REPOSITORY), solutions).manifest
    with closing(open_suite(solutions, manifest, not secret)) as suite:
        checker = build_checker(manifest, solutions, suite, secret, {})
        for name in ("predict", "mse", "mse_gradient", "normal_equations"):
            designs = [unpack(call)[0][0] for call, _ in checker.evidence(name).examples.cases]
            assert designs and all((X[:, 0] == 1).all() for X in designs), name


@pytest.mark.quick
@pytest.mark.parametrize(
    "value",
    [
        np.array([[0.1, np.nan], [1 / 3, -np.inf]]),
        np.array([1, 2], "float32"),
        np.zeros((0, 3)),
        (1, [2.0], {"a": (None,)}, "it's"),
        pd.DataFrame({"a": [1, 2], "b": ["x", None]}, index=pd.Index([5, 7], name="id")),
        pd.Series([0.5], ["a"], name="s"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_is_written_exactly(value):
    assert repr(eval(as_code(value))) == repr(value)


@pytest.mark.quick
def test_what_cannot_be_written_exactly_is_not_written():
    with pytest.raises(NoCode):
        as_code([object()])
