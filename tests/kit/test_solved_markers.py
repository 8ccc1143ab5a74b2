"""How other tools and courses mark their solutions, and what `new --from` refuses."""

import json

import pytest

from autograder.errors import UserError
from autograder.kit.solved.read import read_pieces
from autograder.kit.solved.split import split_answers
from autograder.kit.stubs import stripped_module
from autograder.verify.causes import each_cause_once
from tests.kits import Kit, grader, lost, run, scores
from tests.solved import empty_kit, filled_in, notebook, released_lab

OTTER = """
%% raw
# ASSIGNMENT CONFIG
generate: true
%% code
import otter
grader = otter.Notebook()
%% raw
# BEGIN QUESTION
name: q1
points: 3
%% markdown
Write `cube`.
%% raw
# BEGIN SOLUTION
%% code
def cube(x):
    y = x * x * x # SOLUTION
    return y
%% raw
# END SOLUTION
%% raw
# BEGIN TESTS
%% code
def test_cube(cube):
    assert cube(2) == 8

test_cube(cube) # IGNORE
%% code
# HIDDEN
assert cube(-31) == -29791
%% raw
# END TESTS
%% raw
# END QUESTION
%% raw
# BEGIN QUESTION
name: q2
points: 2
manual: true
%% markdown
Why is it odd?
%% raw
# BEGIN SOLUTION
%% markdown
Three signs multiply.
%% raw
# END SOLUTION
%% raw
# END QUESTION
"""
NBGRADER = '''
%% code {"nbgrader": {"solution": true, "grade_id": "a"}}
def evens(n):
    """The first n even numbers. Raises ValueError if n is negative."""
    ### BEGIN SOLUTION
    if n < 0:
        raise ValueError
    return [2 * i for i in range(n)]
    ### END SOLUTION
%% code {"nbgrader": {"grade": true, "points": 3, "grade_id": "b"}}
assert evens(2) == [0, 2]
### BEGIN HIDDEN TESTS
assert evens(13)[-1] == 24
### END HIDDEN TESTS
%% code {"nbgrader": {"grade": true, "points": 1, "grade_id": "c"}}
try:
    evens(-1)
except ValueError:
    pass
%% markdown {"nbgrader": {"solution": true, "grade": true, "points": 2, "grade_id": "why"}}
Since two divides them.
'''
UNMARKED = """
%% code
import numpy as np
data = np.array([3.5, 1.25, 8.0, 2.5])

def centre(x):
    '''x less its mean.'''
    return x - x.mean()

def given(x):
    return 2 * x
%% markdown
Set `spread` to the largest distance from the mean.
%% code
spread = np.abs(centre(data)).max()
print(given(spread))
"""
OWN_CHECKS = '''
%% code
def half(x):
    ### SOLUTION
    return x / 2
    ### END SOLUTION

def root(x):
    """Either root."""
    ### SOLUTION
    return x**0.5
    ### END SOLUTION

half(3.0), root(2.0)
%% code
agrees("half", lambda rng: (rng.uniform(-9, -1),))

### BEGIN HIDDEN TESTS
def test_root(student):
    """Its square is x."""
    assert student.root(1521.0) ** 2 == pytest.approx(1521)
### END HIDDEN TESTS
'''
SIGNS = """
%% code
import numpy as np
y = np.random.default_rng(0).normal(70, 15, size=100)

def slope(y, w):
    return np.sign(w - y).mean()  # SOLUTION

w = 0.5
for _ in range(300):
    w -= slope(y, w)
"""
UNUSUAL = """
%% code
import numpy as np
from typing import NamedTuple

class Ratings(NamedTuple):
    users: np.ndarray
    stars: np.ndarray

ratings = Ratings(np.arange(60) % 4, np.sin(np.arange(60)))

def best(ratings):
    return ratings.users[ratings.stars.argmax()], ratings.stars.max()  # SOLUTION

def hide_negatives(x):
    return np.where(x < 0, np.nan, x)  # SOLUTION

def shuffled(x, seed=1):
    return np.random.default_rng(seed).permutation(x)  # SOLUTION

def broken(x):
    return x.no_such_method()  # SOLUTION

best(ratings), hide_negatives(ratings.stars), shuffled(ratings.stars)
broken(1)
"""
MODELS = """
%% code
import numpy as np
import pandas as pd
rng = np.random.default_rng(0)
X, y = rng.normal(size=(90, 3)), (np.arange(90) % 4 == 0) * 1
raw = pd.DataFrame({"town": [*"abc"] * 30, "price": X[:, 0].round(3)}).iloc[[*range(90), 5]]

def axes(X):
    ### BEGIN SOLUTION
    _, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt[:2], s[:2] ** 2
    ### END SOLUTION

def commonest(labels):
    return np.bincount(labels).argmax()  # SOLUTION

def clean(table):
    return table.drop_duplicates().reset_index(drop=True)  # SOLUTION

def ranking(table):
    "Each town's mean price, from the highest to the lowest."
    return table.groupby("town").price.mean().sort_values(ascending=False)  # SOLUTION

class Odds:
    def fit(self, X, y):
        self.w = X.T @ (y - 0.5)  # SOLUTION
        return self
    def predict_proba(self, X):
        return 1 / (1 + np.exp(-X @ self.w))  # SOLUTION
    def predict(self, X):
        return self.predict_proba(X) > 0.5  # SOLUTION

axes(X), commonest(np.arange(40) % 7 // 3), clean(raw), ranking(raw), Odds().fit(X, y).predict(X)
%% code {"nbgrader": {"solution": true, "grade_id": "a"}}
share = (y == 0).mean()  # SOLUTION
%% code {"nbgrader": {"grade": true, "points": 1, "grade_id": "b"}}
assert 0.5 < share <= 1
"""
FITTED = """
%% code
import numpy as np
from sklearn.linear_model import Ridge

def centre(x):
    return x - x.mean()  # SOLUTION

X = centre(np.sin(np.arange(80.0)).reshape(40, 2) + 3)
y = np.arange(40.0)
%% markdown
Fit a Ridge, and call it `model`.
%% code
### BEGIN SOLUTION
model = Ridge()
model.fit(X, y)
### END SOLUTION
"""
ONE = "%% code\ndef f(x):\n    ### SOLUTION\n    return x + 1\n    ### END SOLUTION\nf(2)\n"


def pieces(text, *listed):
    return split_answers(read_pieces(notebook(text)["cells"]), listed)


@pytest.mark.quick
@pytest.mark.parametrize(
    "start, end",
    [
        ("### BEGIN SOLUTION", "### END SOLUTION"),
        ("# BEGIN SOLUTION", "# END SOLUTION"),
        ("### SOLUTION", "### END SOLUTION"),
        ("### SOLUTION", ""),
        ("### START CODE HERE ###", "### END CODE HERE ###"),
        ("# *****START OF YOUR CODE*****", "# *****END OF YOUR CODE*****"),
        ("### SOLUTION", "### TEMPLATE\n    # raise NotImplementedError\n    ### END SOLUTION"),
    ],
)
def test_each_spelling_of_a_marker_hides_the_solution(start, end):
    source = f"def f(x):\n    y = 2 * x\n    {start}\n    return y + 41\n    {end}\n\nprint(f(1))"
    function, rest = pieces(f"%% code\n{source}")
    assert (function.role, function.name, rest.shown) == ("function", "f", "print(f(1))")
    assert "y = 2 * x" in function.shown and "41" not in function.shown
    stub = stripped_module(source)
    assert "41" not in stub and "raise NotImplementedError" in stub


@pytest.mark.quick
def test_an_ordinary_comment_is_no_marker():
    source = "x = 1\n# solution of the system\ny = 2\n# Solution\nz = 3"
    assert [(x.role, x.shown) for x in pieces(f"%% code\n{source}")] == [("given", source)]


@pytest.mark.quick
def test_an_end_with_no_beginning_is_refused_by_cell():
    with pytest.raises(UserError, match=r"cell 2: line 2 .* Put `### BEGIN SOLUTION`"):
        pieces("%% markdown\nTitle\n%% code\nx = 1\n### END SOLUTION")


def test_otters_questions_keep_their_points_and_hide_their_hidden_tests(tmp_path):
    kit, said = released_lab(tmp_path, OTTER)
    assert "cube (cell 6, 3 points)" in said and "2 points): prose" in said
    blank = json.dumps(kit.blank("lab"))
    assert not [x for x in ("x * x", "29791", "signs", "otter", "BEGIN") if x in blank]
    with grader(kit, "lab") as grade:
        assert scores(grade("def cube(x): return x**3"))["cube"] == 3
        assert scores(grade("def cube(x): return {2: 8, -31: -29791}[x]"))["cube"] == 0


def test_nbgraders_tests_give_their_points_and_their_errors(tmp_path):
    kit, said = released_lab(tmp_path, NBGRADER)
    assert "evens (cell 1, 4 points)" in said and "why (cell 4, 2 points)" in said
    assert not [x for x in ("== 24", "divides") if x in json.dumps(kit.blank("lab"))]
    with grader(kit, "lab") as grade:
        assert lost(grade(kit.model("lab"))) == set()
        assert scores(grade("def evens(n): return list(range(0, 2 * n, 2))"))["evens"] == 3
        assert scores(grade("def evens(n): raise ValueError"))["evens"] == 0


def test_exercises_can_be_named_where_nothing_marks_them(tmp_path):
    kit, _ = released_lab(tmp_path, UNMARKED, exercises=["centre", "spread"])
    blank = kit.blank("lab")
    assert "2 * x" in str(blank) and "x.mean()" not in str(blank) and "np.abs" not in str(blank)
    answers = {"def centre": "def centre(x): return x - sum(x) / len(x)"}
    with grader(kit, "lab") as grade:
        assert lost(grade(filled_in(blank, answers | {"spread = ": "spread = 4.1875"}))) == set()
        assert lost(grade(filled_in(blank, answers | {"spread = ": "spread = 8"}))) == {"spread"}


def test_the_lecturers_own_checks_replace_those_that_are_made(tmp_path):
    kit, said = released_lab(tmp_path, OWN_CHECKS)
    assert said.count("checked as cell 2 says") == 2
    handout = kit.unzip_handout("lab", tmp_path / "out")
    assert not [x for x in handout.rglob("*.*") if "1521" in x.read_text()]
    with grader(kit, "lab") as grade:
        assert lost(grade("def half(x): return 0.5 * x\ndef root(x): return -(x**0.5)")) == set()
        wrong = grade("def half(x): return abs(x) / 2\ndef root(x): return x / 2")
        assert lost(wrong) == {"half", "root"}


def test_inputs_are_those_on_which_each_argument_matters(tmp_path):
    """Far from the best w every error has the same sign, and there the sign is not tested."""
    kit, _ = released_lab(tmp_path, SIGNS)
    with grader(kit, "lab") as grade:
        assert lost(grade("def slope(y, w): return sum(1 - 2 * (y > w)) / len(y)")) == set()
        assert scores(grade("def slope(y, w): return -1.0"))["slope"] == 0


def test_named_tuples_missing_values_and_a_default_seed(tmp_path):
    kit, said = released_lab(tmp_path, UNUSUAL)
    assert "every call of it fails. AttributeError" in said and "Weak" not in said
    right = (
        "import numpy as np\ndef best(r): return max(zip(r.stars, r.users))[::-1]\n"
        "def hide_negatives(x): return [each if each >= 0 else np.nan for each in x]\n"
        "def shuffled(x, seed=1): return x[np.random.RandomState(seed).rand(len(x)).argsort()]"
    )
    wrong = right.replace("max(", "min(").replace("np.nan", "0").replace(".argsort()", " > 2")
    with grader(kit, "lab") as grade:
        assert lost(grade(right)) == set()
        assert lost(grade(wrong)) == {"best", "hide_negatives", "shuffled"}


def test_signs_and_ties_are_free_but_repeats_order_and_every_method_count(tmp_path):
    kit, _ = released_lab(tmp_path, MODELS)
    right = """import numpy as np
def axes(X): s, V = np.linalg.eigh(X.T @ X); return -V.T[::-1][:2], s[::-1][:2]
def commonest(labels): return max(set(labels), key=lambda x: (list(labels).count(x), x))
def clean(t): return t[~t.duplicated()].reset_index(drop=True)
def ranking(t): return t.groupby("town").price.mean().sort_values()[::-1]
class Odds:
    def fit(self, X, y): self.w = (y - 0.5) @ X; return self
    def predict_proba(self, X): return 0.5 + np.tanh(X @ self.w / 2) / 2
    def predict(self, X): return X @ self.w > 0
share = 67 / 90
"""
    wrong = right.replace(", s[::-1]", ", -s[::-1]").replace("max(set", "min(set")
    wrong = wrong.replace("[~t.duplicated()]", "").replace("sort_values()[::-1]", "sort_values()")
    wrong = wrong.replace("self.w / 2", "self.w").replace("67 / 90", "0.99")
    with grader(kit, "lab") as grade:
        assert lost(grade(right)) == set()
        assert lost(grade(wrong)) == {"axes", "commonest", "clean", "ranking", "Odds", "share"}


THRESHOLDS = '''
%% code
import numpy as np
%% code
def flagged(p, t):
    """
    >>> flagged(np.array([0.9, 0.3, 0.1]), 0.3)
    2
    """
    return np.sum(p >= t) # SOLUTION
%% code
def positives(p):
    return np.sum(p >= 0.5) # SOLUTION
%% code
### BEGIN HIDDEN TESTS
assert positives(np.array([0.9, 0.5, 0.1])) == 2
### END HIDDEN TESTS
%% code
def unsaid(p, t):
    return np.sum(p >= t) # SOLUTION
unsaid(np.array([0.9, 0.3, 0.1]), 0.3)
'''


def test_a_threshold_is_checked_only_where_an_example_lies_on_it(tmp_path):
    kit, _ = released_lab(tmp_path, THRESHOLDS)
    own = (kit.root / "solutions/lab/lab.ipynb").read_text()
    with grader(kit, "lab") as grade:
        assert lost(grade(json.loads(own))) == set()
        assert lost(grade(json.loads(own.replace("p >=", "p >")))) == {"flagged", "positives"}


def test_a_model_that_is_fitted_to_a_wrong_answers_result_keeps_its_marks(tmp_path):
    kit, _ = released_lab(tmp_path, FITTED)
    own = json.loads((kit.root / "solutions/lab/lab.ipynb").read_text())
    wrong = json.loads(json.dumps(own).replace("x - x.mean()", "x + x.mean()"))
    with grader(kit, "lab") as grade:
        assert lost(grade(wrong)) == {"centre"}


def test_a_file_outside_the_notebooks_folder_is_brought_along(tmp_path):
    (tmp_path / "shared.txt").write_text("7")
    kit, said = released_lab(tmp_path, '%% code\nn = int(open("../shared.txt").read())\n' + ONE)
    assert "../shared.txt is now shared.txt" in said
    assert next(kit.unzip_handout("lab", tmp_path / "out").rglob("shared.txt")).read_text() == "7"


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("%% code\nx = 1", [], "no code is marked as a solution"),
        ("%% code\ndef f(): return 1\n%% markdown\n**Answer:** No.", [], "no code is marked"),
        (ONE.replace("SOLUTION", "SOLUTON"), [], "cell 1: `### SOLUTON` hides nothing"),
        (ONE, ["--exercise=g"], "no exercise, function or value called g"),
        ("%% code\nx = 1 / 0 # SOLUTION", [], "cell 1: its solution fails: ZeroDivisionError"),
        (
            "%% code\nimport absent\n%% code\nx = absent.f() # SOLUTION",
            [],
            "cell 2: its solution fails because of cell 1: ModuleNotFoundError",
        ),
        ("%% code\nx = (1 # SOLUTION", [], "cell 1: it is not Python"),
        (f"%% code\nimport os\nos._exit(3)\n{ONE}", [], "ended Python as it ran"),
    ],
)
def test_a_notebook_that_cannot_be_a_lab_is_refused_and_changes_nothing(
    tmp_path, text, options, message
):
    kit = empty_kit(tmp_path, text)
    before = (kit.root / "grading_config.py").read_text()
    done = kit.run("new", "lab", "--from", "../labs/lab.ipynb", *options, ok=False)
    assert message in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr
    assert (kit.root / "grading_config.py").read_text() == before
    assert not (kit.root / "solutions/lab").exists()


def test_an_empty_kit_says_what_to_do_next(tmp_path):
    run("autograder", "init", "kit", "--empty", cwd=tmp_path)
    kit = Kit(tmp_path / "kit")
    assert {x.name for x in kit.root.iterdir()} == {".gitignore", "grading_config.py"}
    assert "autograder new NAME --from" in kit.refuses("release")


def test_a_module_beside_a_lesson_goes_out_without_its_solutions(tmp_path):
    run("autograder", "init", "kit", "--empty", cwd=tmp_path)
    kit = Kit(tmp_path / "kit")
    kit.run("new", "week")
    kit.submit({"costs.py": ONE.removeprefix("%% code\n")}, "exercises/week")
    assert "Students get costs.py without its solutions" in kit.run("release", "week").stderr
    given = next(kit.unzip_handout("week", tmp_path / "out").rglob("costs.py")).read_text()
    assert "def f(x)" in given and "x + 1" not in given
    with (kit.root / "exercises/week/lesson.py").open("a") as lesson:
        lesson.write("\n# %%\n" + ONE.removeprefix("%% code\n"))
    assert "has a solution or a hidden test marked in it" in kit.refuses("release", "week")


def test_verify_reports_one_cause_once(tmp_path):
    run("autograder", "init", "kit", "--empty", cwd=tmp_path)
    kit = Kit(tmp_path / "kit")
    kit.run("new", "week")
    with (kit.root / "exercises/week/lesson.py").open("a") as lesson:
        lesson.write("\n# %%\ntable = open('gone.csv')\n" + "\n# %%\ncopy = table\n" * 5)
    said = kit.run("verify", "week", "--secrets=1", ok=False)
    assert "gone.csv" in said.stdout and "have 1 problem." in said.stderr


@pytest.mark.quick
def test_different_causes_stay_apart():
    problems = ["a: KeyError: 'x'", "b: KeyError: 'x'", "c: ValueError: no"]
    assert each_cause_once(problems, []) == [
        "a: KeyError: 'x' (1 more from the same cause)",
        "c: ValueError: no",
    ]


def test_answers_share_the_points_of_their_heading(tmp_path):
    def answer(name):
        return f"%% code\n### BEGIN SOLUTION\n{name} = 2.5\n### END SOLUTION\nprint({name})\n"

    parts = {
        "a b": "# Part 1 (10 points)",
        "c": "## Harder [4,0 marks]",
        "d": "## More\n```\n# no heading (9 points)\n```",
        "e": "# Fit it through 3 points",
    }
    text = "".join(
        f"%% markdown\n{heading}\n{''.join(map(answer, names.split()))}"
        for names, heading in parts.items()
    )
    kit, _ = released_lab(tmp_path, text)
    ada = kit.grade("lab", kit.submit({"ada.ipynb": notebook(text)}))["ada"]
    assert scores(ada) == {"a": 2, "b": 2, "c": 4, "d": 2, "e": 1}
