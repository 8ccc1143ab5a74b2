"""A lab with a table, formulas, a choice, fitted models, randomness, a plot and no loops."""

import json
import re
import shutil
import sys

import pytest

from autograder.kit.folder import open_kit
from autograder.verify.assignment import verify
from tests.kits import REPOSITORY, Kit, grader, lost, run, scores

REFERENCE, PUBLIC = "solutions/lab/reference.py", "exercises/lab/test_public.py"
SPLIT = "def split(X, y, seed):\n    {}\n    return X[a], y[a], X[b], y[b]"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    kit = Kit(REPOSITORY / "tests/fixtures/ml").copy(tmp_path_factory.mktemp("ml") / "kit")
    kit.run("release", "lab")
    return kit


@pytest.fixture(scope="module")
def grade(lab):
    with grader(lab, "lab") as grade:
        yield lambda **answers: grade(lab.model_with("lab", **answers))


def test_verify_has_no_objection(lab):
    found = verify(open_kit(lab.root), "lab", 1)
    assert (found.problems, found.doubts) == ([], ())


def test_other_ways_to_be_right(grade):
    marks = grade(
        means="means = table.groupby('kind', as_index=False)[['b', 'a']].mean()[::-1]",
        slope="import sympy\nx = sympy.Symbol('x')\nslope = sympy.diff(5*x**3 + 2*x**2 - 3*x)",
        bend="bend = '2(15x + 2)'",
        picks="picks = 'D, a and (c)'",
        model="from sklearn.svm import SVC\nmodel = SVC(kernel='linear').fit(X, y)",
        accuracy="accuracy = LogisticRegression().fit(X, y).score(X, y)",
        split=SPLIT.format(
            "import random; b = random.Random(seed).sample(range(8), 2); a = np.delete(range(8), b)"
        ),
        row_norms="for _ in []: pass\ndef row_norms(X): return np.linalg.norm(X, axis=1)",
        plot_classes="import seaborn\n"
        "def plot_classes(X, y): seaborn.scatterplot(x=X[:, 0], y=X[:, 1], hue=y)",
    )
    assert not lost(marks) and not marks["attention"]


def test_each_slip_costs_its_own_answer(grade):
    marks = grade(
        means="means = table.groupby('kind').mean().set_axis(['b', 'a'], axis=1)",
        slope="slope = '15x² - 4x - 3'",
        bend="bend = '30x - 4'",
        picks="picks = ['a', 'b', 'c']",
        model="model = LogisticRegression().fit(X, 1 - y)",
        summary="summary = sm.OLS(X[:, 0], y).fit()",
        split=SPLIT.format("b, a = np.split(np.random.default_rng(0).permutation(8), [2])"),
        row_norms="def size(r): return sum(x * x for x in r) ** 0.5\n"
        "def row_norms(X): return np.apply_along_axis(size, 1, X)",
        plot_classes="def plot_classes(X, y): plt.scatter(*X.T, label='all'); plt.legend()",
    )
    assert {name: x for name, x in scores(marks).items() if x} == {
        "bend": 3,
        "picks": 1,
        "accuracy": 3,
    }
    said = {name: " ".join(each["messages"]) for name, each in marks["exercises"].items()}
    assert "read as `15*x^2 - 4*x - 3`" in said["slope"] and "following from" in said["bend"]
    assert "Which class is 1?" in said["model"] and "same result on all" in said["split"]
    assert "uses `for`" in said["row_norms"]


def test_a_formula_without_quotes_is_told_so(grade):
    assert grade(slope="slope = 15*x**2 + 4*x - 3")["exercises"]["slope"]["mistakes"] == [
        "unquoted"
    ]


def test_feedback_gives_a_function_no_other_exercises_question(lab, tmp_path):
    kit = lab.copy(tmp_path / "kit")
    kit.edit(
        "exercises/lab/lesson.py",
        '# %% exercise="acc',
        '# %% [markdown]\n# Score it.\n\n# %% exercise="acc',
    )
    kit.grade("lab", kit.submit({"ada.py": "accuracy = 0\ndef row_norms(X): return X"}))
    assert (kit.course / "feedback/ada/lab/lab.html").read_text().count("Score it.") == 1


def test_a_model_cannot_give_itself_a_score(grade):
    boasts = "class M:\n    score = predict = lambda *a: 1.0\nmodel = M()"
    assert scores(grade(model=boasts, before="class N: pass"))["model"] == 0


def test_the_self_check_confirms_no_choice_and_holds_no_formula(lab, tmp_path):
    folder = next(lab.unzip_handout("lab", tmp_path).rglob("lab.ipynb")).parent
    stored = json.loads((folder / "selfcheck_lab/assignment.json").read_text())
    assert stored["keys"]["picks"]["right"] == [] and "15*x" not in str(stored)
    outputs = []
    for picks in ("acd", "b"):
        Kit(folder).submit({"lab.ipynb": lab.model_with("lab", picks=f"picks = {picks!r}")}, ".")
        outputs.append(run(sys.executable, "-m", "pytest", cwd=folder).stdout.rpartition(" in ")[0])
    assert outputs[0] == outputs[1] and re.search("picks +well-formed", outputs[0])
    assert "8 passed, 0 failed, 0 not attempted, 2 well-formed" in outputs[0]


@pytest.mark.parametrize(
    ("edits", "told"),
    [
        (
            [(REFERENCE, "rng(seed)", "rng()"), (PUBLIC, ", random=True", "")],
            "draws random numbers",
        ),
        ([(REFERENCE, "rng(seed)", "rng(0)")], "same result on every run"),
        ([(REFERENCE, "model.score(X, y)", "1e6 * np.random.rand()")], "accuracy is random"),
        ([(PUBLIC, "test_summary =", "#")], "needs checks of its own"),
        ([(REFERENCE, "+ 4*x", "+ * x")], "cannot be read"),
        *[
            ([("grading_config.py", '"while"', repr(rule))], "would forbid nothing")
            for rule in ["loops", "numpy.linalg.nrom", ".srot", "sklaern", "if"]
        ],
    ],
)
def test_verify_names_the_cause(lab, tmp_path, edits, told):
    kit = Kit(shutil.copytree(lab.root, tmp_path / "kit", ignore=shutil.ignore_patterns("course")))
    for edit in edits:
        kit.edit(*edit)
    assert told in kit.run("verify", "lab", "--secrets", "1", ok=False).stdout
