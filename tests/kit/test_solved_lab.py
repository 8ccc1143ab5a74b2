"""A solved notebook with models, tables and randomness, from `new --from` to a graded class."""

import json
import re
import shutil
import sys

import numpy as np
import pytest

from tests.kits import grader, lost, run, scores
from tests.machine import needs_linux_sandbox
from tests.solved import filled_in, released_lab, run_in_a_kernel

LAB = '''
%% markdown
# Week 3
%% code
%matplotlib inline
import time
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from tools import with_ones

houses = pd.read_csv("data/houses.csv")
X = with_ones(houses[["area", "age"]].to_numpy())
y = houses["price"].to_numpy()
%% code
def mse(X, y, w):
    """The mean squared error.

    >>> mse(np.array([[1.0, 2.0], [1.0, 4.0]]), np.array([1.0, 2.0]), np.array([0.5, 1.0]))
    4.25
    """
    ### BEGIN SOLUTION
    secret_residuals = y - X @ w
    return np.mean(secret_residuals**2)
    ### END SOLUTION

print("loss", mse(X, y, np.array([0.3, 1.2, -0.4])))
%% code
def descend(X, y, w, steps, rate):
    """Gradient descent on the mean squared error. Gives the weights and each step's loss."""
    losses = []
    for _ in range(steps):
        losses.append(mse(X, y, w))
        ### SOLUTION
        w = w - rate * 2 * X.T @ (X @ w - y) / len(y)
        ### END SOLUTION
    return w, losses
%% code
w, losses = descend(X, y, np.zeros(3), 50, 0.05)
plt.plot(losses)
%% code
time.sleep(float(open("data/pause.txt").read()))
print("slow demonstration", w)
%% markdown
Write a class that standardises columns. `fit` stores `mean_`, and returns the object itself.
%% code
class Scaler:
    def fit(self, X):
        ### BEGIN SOLUTION
        self.mean_, self._secret_spread = X.mean(axis=0), X.std(axis=0)
        return self
        ### END SOLUTION

    def transform(self, X):
        ### BEGIN SOLUTION
        return (X - self.mean_) / self._secret_spread
        ### END SOLUTION

Scaler().fit(X[:40, 1:]).transform(X[40:, 1:]).shape
%% code
def mean_price(table):
    """A Series with the mean price in each town."""
    ### BEGIN SOLUTION
    return table.groupby("town")["price"].mean()
    ### END SOLUTION

mean_price(houses)
%% code
def slope(f, x):
    """The central difference of f at x, with a step of 0.001."""
    ### BEGIN SOLUTION
    return (f(x + 0.001) - f(x - 0.001)) / 0.002
    ### END SOLUTION

slope(lambda t: t**3, 2.0)
%% code
def resample(values):
    """A bootstrap sample: as many values, drawn with replacement."""
    ### BEGIN SOLUTION
    return np.random.choice(values, size=len(values))
    ### END SOLUTION

resample(y)[:3]
%% markdown
Fit a `LinearRegression` of the price on the area and the age, and call it `model`.
%% code
features = houses[["area", "age"]]
### BEGIN SOLUTION
model = LinearRegression().fit(features, y)
### END SOLUTION
%% markdown
Set `dearest` to the highest price.
%% code
dearest = y.max()  # SOLUTION
%% markdown
## Experiment
Run your experiment here.
%% code
### BEGIN SOLUTION
for secret_rate in (0.01, 0.1):
    plt.plot(descend(X, y, np.zeros(3), 20, secret_rate)[1])
### END SOLUTION
%% markdown
## Reflection
Why does the loss fall?

**Solution:** The secret gradient points uphill.
%% code
HINTS = {"mse": ["Start from the residuals."]}
reflection = Written("", rubric=[(1, "Names the secret gradient.")])

@mistake("mse")
def halved(X, y, w):
    """What does the task divide by?"""
    return mse(X, y, w) / 2
'''
TOOLS = """import numpy as np


def with_ones(X):
    return np.c_[np.ones(len(X)), X]


def exact_weights(X, y):
    ### SOLUTION
    return np.linalg.lstsq(X, y)[0]  # secret
    ### END SOLUTION
"""
RIGHT = {
    "def mse(": "def mse(X, y, w):\n"
    "    return sum((a - row.dot(w)) ** 2 for row, a in zip(X, y)) / X.shape[0]",
    "def descend(": "def descend(X, y, w, steps, rate):\n    w, losses = np.array(w, float), []\n"
    "    for _ in range(steps):\n        losses += [mse(X, y, w)]\n"
    "        w += 2 * rate * ((y - X @ w)[:, None] * X).mean(0)\n    return w, np.array(losses)",
    "class Scaler": "class Scaler:\n    def fit(self, X):\n        self.mean_ = X.sum(0) / len(X)\n"
    "        self.s = np.sqrt(X.var(0))\n        return self\n"
    "    def transform(self, X):\n        return X / self.s - self.mean_ / self.s",
    "def mean_price(": "def mean_price(table):\n"
    "    return pd.Series({t: g.price.mean() for t, g in table.groupby('town')})",
    "def slope(": "def slope(f, x):\n    h = 1e-3\n    return (f(x + h) - f(x - h)) / (2 * h)",
    "def resample(": "def resample(values):\n"
    "    return values[np.random.default_rng().integers(len(values), size=len(values))]",
    "features = ": "model = LinearRegression()\nmodel.fit(houses[['area', 'age']], houses.price)",
    "dearest = ": "dearest = round(sorted(y)[-1], 4)",
}
WRONG = {
    "mse": ("def mse(", "def mse(X, y, w):\n    return 4.25"),
    "descend": ("def descend(", RIGHT["def descend("].replace("2 * rate", "rate")),
    "Scaler": ("class Scaler", RIGHT["class Scaler"].replace("X.var(0)", "X.var(0, ddof=1)")),
    "mean_price": ("def mean_price(", RIGHT["def mean_price("].replace(".mean()", ".median()")),
    "slope": ("def slope(", RIGHT["def slope("].replace("(2 * h)", "h")),
    "resample": ("def resample(", "def resample(v):\n    return np.random.permutation(v)"),
    "model": ("features = ", RIGHT["features = "].replace("n()", "n(fit_intercept=False)")),
    "dearest": ("dearest = ", "dearest = y.min()"),
}


def houses():
    rng = np.random.default_rng(0)
    rows = [
        f"{town},{area:.3f},{age:.3f},{3 + 2 * area - age + rng.normal():.3f}"
        for town, (area, age) in zip(["Ash", "Elm", "Oak"] * 20, rng.normal(size=(60, 2)))
    ]
    return "\n".join(["town,area,age,price", *rows])


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    beside = {"tools.py": TOOLS, "data/houses.csv": houses(), "data/pause.txt": "0"}
    return released_lab(tmp_path_factory.mktemp("solved"), LAB, beside | {"notes.txt": "secret"})


@pytest.fixture(scope="module")
def lab(made):
    return made[0]


@pytest.fixture(scope="module")
def grade(lab):
    with grader(lab, "lab") as grade:
        yield grade


def test_new_says_what_it_found(made):
    said = made[1]
    kinds = dict(re.findall(r"(?m)^(\w+) \(cell \d+, 1 point\): (?:a )?(\w+)", said))
    assert kinds == {
        **dict.fromkeys(["mse", "descend", "mean_price", "slope", "resample"], "function"),
        **{"Scaler": "class", "model": "value", "dearest": "value"},
        **{"experiment": "code", "reflection": "prose"},
    }
    assert "such as mse(X=[1, " in said and "Weak: no check varies `f`" in said
    assert "Students get tools.py without its solutions" in said


def test_the_notebook_is_kept_with_only_the_files_that_it_uses(lab):
    folder = lab.root / "solutions/lab"
    kept = {
        x.relative_to(folder).as_posix() for x in folder.rglob("*.*") if ".built" not in x.parts
    }
    assert kept == {"lab.ipynb", "tools.py", "data/houses.csv", "data/pause.txt"}


def test_its_own_solution_gets_full_marks_and_its_handout_none(lab, grade):
    own = grade(json.loads((lab.root / "solutions/lab/lab.ipynb").read_text()))
    assert lost(own) == set() and lost(grade(lab.model("lab"))) == set()
    assert set(scores(grade(lab.blank("lab"))).values()) <= {0, None}


def test_other_right_methods_get_full_marks(lab, grade):
    assert lost(grade(filled_in(lab.blank("lab"), RIGHT))) == set()


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_answer_loses_its_own_marks_only(lab, grade, name):
    student = grade(filled_in(lab.blank("lab"), RIGHT | dict([WRONG[name]])))
    assert lost(student) == {name}
    assert scores(student)[name] == 0 or name in ("descend", "Scaler")


def test_a_right_part_earns_its_share_and_a_slip_is_shown(lab, grade):
    late = RIGHT["def descend("].replace("np.array(losses)", "np.array(losses) / 2")
    answer = grade(filled_in(lab.blank("lab"), RIGHT | {"def descend(": late}))["exercises"]
    assert answer["descend"]["score"] == 0.5 and "line 6" in str(answer["descend"]["messages"])


def test_a_mistake_that_the_notebook_declares_is_named(lab, grade):
    student = grade(filled_in(lab.blank("lab"), {"def mse(": RIGHT["def mse("] + " / 2"}))
    assert student["exercises"]["mse"]["mistakes"] == ["halved"]


def test_a_demonstration_is_not_run_for_the_marks(lab, grade):
    endless = {"slow demonstration": "time.sleep(1000)", "plt.plot(losses)": "while True: pass"}
    student = grade(filled_in(lab.blank("lab"), RIGHT | endless))
    assert lost(student) == set() and not student["notes"]


def test_nothing_secret_is_in_the_handout(lab, tmp_path):
    folder = lab.unzip_handout("lab", tmp_path)
    own = [x for x in folder.rglob("*") if x.is_file() and "selfcheck_lab" not in x.parts]
    own += [*folder.rglob("*.json"), lab.course / "handouts/lab.ipynb"]
    leaks = r"secret[_ ](resid|spread|rate|gradient)|# secret|lstsq\(X|groupby\(.?\"town"
    assert len(own) > 6 and [x.name for x in own if re.search(leaks, x.read_text())] == []
    assert not list(folder.rglob("notes.txt"))


def test_a_cell_says_in_one_line_which_answer_it_needs(lab, tmp_path):
    folder = next(lab.unzip_handout("lab", tmp_path).rglob("lab.ipynb")).parent

    def said(answers, key):
        ran = run_in_a_kernel(filled_in(lab.blank("lab"), answers), folder)
        return [text for each in key for source, text in ran if each in source]

    assert said({}, ['print("loss"', "plt.plot(losses)"]) == [
        "This cell needs your answer to `mse`.\n",
        "This cell needs your answer to `descend`.\n",
    ]
    hint = {"slope(lambda": 'hint("mse")'}
    slow, hinted = said(RIGHT | hint, ["slow demonstration", 'hint("mse")'])[:2]
    assert slow.startswith("slow demonstration [") and "Start from the residuals" in hinted


def test_a_student_checks_their_work_with_pytest(lab, tmp_path):
    path = next(lab.unzip_handout("lab", tmp_path).rglob("lab.ipynb"))
    path.write_text(json.dumps(filled_in(lab.blank("lab"), RIGHT)))
    run("pytest", cwd=path.parent)
    path.write_text(json.dumps(filled_in(lab.blank("lab"), RIGHT | dict([WRONG["mse"]]))))
    assert "mse" in run("pytest", cwd=path.parent, ok=False).stdout


def test_code_that_is_marked_by_hand_comes_with_its_output(lab, tmp_path):
    kit = lab.copy(tmp_path / "kit")
    experiment = "print('tried', len(descend(X, y, np.zeros(3), 7, 0.1)[1]))\nplt.plot([1, 2]);"
    work = filled_in(kit.blank("lab"), RIGHT | {"answer to experiment": experiment})
    ada = kit.grade("lab", kit.submit({"ada.ipynb": work}))["ada"]
    assert lost(ada) == set() and scores(ada)["experiment"] is None
    graded = json.loads((kit.course / "autograded/ada/lab/lab.ipynb").read_text())
    outputs = next(x["outputs"] for x in graded["cells"] if x["id"] == "experiment")
    assert "tried 7" in str(outputs[0]) and "image/png" in outputs[1]["data"]


def test_grade_takes_in_an_edit_of_the_notebook_but_not_its_outputs(lab, tmp_path):
    kit, source = lab.copy(tmp_path / "kit"), "solutions/lab/lab.ipynb"
    folder = kit.submit({"ada.ipynb": filled_in(kit.blank("lab"), RIGHT)})
    kit.grade("lab", folder)
    built = (kit.root / "solutions/lab/.built/lab.json").stat().st_mtime_ns
    kit.edit(source, '"execution_count": null', '"execution_count": 7')
    assert lost(kit.grade("lab")["ada"]) == set()
    assert (kit.root / "solutions/lab/.built/lab.json").stat().st_mtime_ns == built
    kit.edit(source, "y.max()", "y.min()")
    assert lost(kit.grade("lab")["ada"]) == {"dearest"}


def test_the_settings_change_an_exercises_points_and_rules(lab, tmp_path):
    kit = lab.copy(tmp_path / "kit")
    rules = 'Assignment(exercises={"mse": Exercise(points=3, forbid=["for"])}),'
    kit.edit("grading_config.py", "Assignment(),", rules)
    work = {"ada.ipynb": kit.model("lab"), "bo.ipynb": filled_in(kit.blank("lab"), RIGHT)}
    students = kit.grade("lab", kit.submit(work))
    assert (scores(students["ada"])["mse"], scores(students["bo"])["mse"]) == (3, 0)


def test_verify_passes_and_the_solutions_can_be_handed_out(lab, tmp_path):
    kit = lab.copy(tmp_path / "kit")
    said = kit.run("verify", "lab", "--secrets=1").stdout
    assert "lab: ok" in said and "such as mse(" in said and "gets full marks" not in said
    kit.run("release", "lab", "--solutions")
    solved = (kit.course / "handouts/lab-solutions.ipynb").read_text()
    assert "secret_rate" in solved and '"output_type": "error"' not in solved


@needs_linux_sandbox
def test_the_lab_is_graded_on_dask_and_in_gradescope(lab, tmp_path):
    from distributed import LocalCluster

    kit = lab.copy(tmp_path / "kit")
    work = filled_in(kit.blank("lab"), RIGHT | dict([WRONG["mse"]]))
    folder = kit.submit({"ada/lab.ipynb": work})
    quiet = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with LocalCluster(n_workers=1, threads_per_worker=1, **quiet) as cluster:
        ada = kit.grade("lab", folder, "--scheduler", cluster.scheduler_address)["ada"]
    assert lost(ada) == {"mse"}
    kit.run("export", "lab", "--format", "gradescope", "--output", tmp_path / "upload.zip")
    root = tmp_path / "container"
    shutil.unpack_archive(tmp_path / "upload.zip", root / "source")
    shutil.copytree(folder / "ada", root / "submission")
    metadata = {"created_at": "2031-03-04T09:00:00Z", "users": []}
    (root / "submission_metadata.json").write_text(json.dumps(metadata))
    run(sys.executable, "-m", "autograder.gradescope.run", root, cwd=root / "source")
    tests = json.loads((root / "results/results.json").read_text())["tests"]
    assert sum(each.get("score", 0) for each in tests) == ada["score"] > 0
