"""`forbid`: every way to reach a thing counts, and nothing else does."""

from dataclasses import replace

import pytest
from pydantic import ValidationError

from autograder.checks.analysis.graph import Graph
from autograder.checks.analysis.steps import Cell
from autograder.checks.judge.forbidden import forbidden_use
from autograder.checks.manifest import ExerciseSpec, Manifest, Tolerance
from autograder.checks.notebook.program import build_program
from autograder.config import Exercise

pytestmark = pytest.mark.quick

RULES = ["sklearn", "numpy.linalg.lstsq", "sorted", ".sort", "sum"]
PROVIDED = "import numpy as np\ndef given(x):\n    return sorted(x)"
F = "def f(x):\n    return "

# Each marks the line that must be named.
USES = [
    F + "sorted(x)  # here",
    F + "list(map(sorted, x))  # here",
    F + "[sorted(row) for row in x]  # here",
    F + "[sorted for sorted in sorted(x)]  # here",
    "s = sorted  # here\n" + F + "s(x)",
    "sorted = sorted  # here\n" + F + "sorted(x)",
    "def f(x, s=sorted):  # here\n    return s(x)\nsorted = 3",
    "sorted = 3\ndel sorted\n" + F + "sorted(x)  # here",
    "if False:\n    sorted = 3\n" + F + "sorted(x)  # here",
    "import builtins as b\n" + F + "b.sorted(x)  # here",
    "from builtins import sorted as s\n" + F + "s(x)  # here",
    F + "__builtins__['sorted'](x)  # here",
    F + "getattr(__builtins__, 'sor' + 'ted')(x)  # here",
    F + "eval('sorted(x)')  # here",
    "f = lambda x: sorted(x)  # here",
    "def f(x):\n    x.sort()  # here\n    return x",
    "def f(x):\n    list.sort(x)  # here\n    return x",
    "def f(x):\n    np.ndarray.sort(x)  # here\n    return x",
    "def f(x):\n    y = list(x)\n    getattr(y, 'sort')()  # here\n    return y",
    "def f(x):\n    x[0].sort()  # here",
    "import operator\ndef f(x):\n    operator.methodcaller('sort')(x)  # here",
    F + "g(x)\ndef g(x):\n    return h(x)\ndef h(x):\n    return sorted(x)  # here",
    "def f(x):\n    def inner():\n        return sorted(x)  # here\n    return inner()",
    "class A:\n    def go(self, x):\n        return sorted(x)  # here\n" + F + "A().go(x)",
    "class A:\n    def sort(self):\n        self.x.sort()  # here\n" + F + "A().sort()",
    "class A(list):\n    def go(self):\n        self.sort()  # here\n" + F + "A(x).go()",
    "class A: pass\nA.go = lambda self, x: sorted(x)  # here\n" + F + "A().go(x)",
    "class f:\n    def fit(self, x):\n        self.w = np.linalg.lstsq(x, x)  # here",
    "def g(h):\n    return lambda x: sorted(h(x))  # here\n@g\n" + F + "x",
    F + "np.linalg.lstsq(x, x)[0]  # here",
    F + "(np\n        .linalg.lstsq(x, x))  # here",
    "from numpy import linalg as la\n" + F + "la.lstsq(x, x)  # here",
    "import numpy.linalg as la\n" + F + "la.lstsq(x, x)  # here",
    "from numpy.linalg import lstsq as solve\n" + F + "solve(x, x)  # here",
    "from numpy.linalg import *\n" + F + "lstsq(x, x)  # here",
    "from pylab import *\n" + F + "lstsq(x, x)  # here",
    "n = np\nla = n.linalg\n" + F + "la.lstsq(x, x)  # here",
    "def g(m, x):\n    return m.lstsq(x, x)  # here\n" + F + "g(np.linalg, x)",
    "def f(x):\n    from numpy.linalg import lstsq\n    return lstsq(x, x)  # here",
    "import sys\n" + F + "sys.modules['numpy'].linalg.lstsq(x, x)  # here",
    F + "vars(np.linalg)['lstsq'](x, x)  # here",
    "import sklearn.linear_model\n" + F + "sklearn.linear_model.Ridge()  # here",
    "from sklearn.linear_model import *\n" + F + "Ridge()  # here",
    "from sklearn.svm import SVC as M\nmodel = M()  # here\n" + F + "model.fit(x)",
    "try:\n    from sklearn import svm\nexcept ImportError:\n    svm = 0\n" + F + "svm  # here",
    "import importlib\n" + F + "importlib.import_module('sklearn.svm')  # here",
    "sk = __import__('sklearn')  # here\n" + F + "sk.svm",
    "f = np.linalg.lstsq(1, 2)[0]  # here",
    "w = np.linalg.lstsq(1, 2)[0]  # here\nf = w\nw = 0",
    "w = [2, 1]\nw.sort()  # here\nf = w",
    "f = [2, 1]\nf.sort()  # here",
]

ALLOWED = [
    "def f(x):\n    sorted = []\n    sorted.append(x)\n    return sorted",
    "def f(sorted):\n    return sorted",
    "def sorted(x):\n    return x\n" + F + "sorted(x)",
    F + "sorted(x)\ndef sorted(x):\n    return x",
    "def f(x):\n    def sorted(y):\n        return y\n    return sorted(x)",
    "def f(x):\n    for sum in x:\n        pass\n    return sum",
    "def f(x):\n    global sorted\n    sorted = x\n    return sorted",
    F + "[sorted for sorted in x]",
    "def sort(x):\n    return x\n" + F + "sort(x)",
    F + "np.sort(x) + np.sum(x) + x.sum() + x.argsort()",
    "from numpy import *\n" + F + "sum(x)",
    "class A:\n    def sort(self):\n        return 1\ndef f(x):\n    a = A()\n    return a.sort()",
    "class A:\n    def sort(self):\n        return self.sort()\n" + F + "A().sort()",
    F + "'sorted(x)'  # or x.sort()",
    F + "dict(sorted=1)",
    F + "x\n    return sorted(x)",
    "def f(x: sorted) -> sorted:\n    return x",
    F + "given(x)",
    F + "np.linalg.solve(x, x)\nnp.linalg.lstsq(1, 2)\nprint(sorted(f(1)))",
    F + "sorted(x)\n" + F + "x",
    "def unused(x):\n    return sorted(x)\n" + F + "x",
    "import sklearn\nfrom sklearn.svm import *\nfrom numpy import *\n" + F + "mean(x) + len(x)",
    "def g(x):\n    return x\nfrom sklearn.svm import *\n" + F + "g(x)",
    "from scipy.linalg import lstsq\n" + F + "lstsq(x, x)",
    "def lstsq(x):\n    return x\n" + F + "lstsq(x)",
    "x = sorted([2, 1])\n" + F + "x",
    "data = [2, 1]\ndata.sort()\n" + F + "data",
    "w = 1\nf = w\nw = np.linalg.lstsq(1, 2)",
]


def judge(source, rules=RULES, **options):
    exercise = ExerciseSpec("f", "function", 1, Tolerance(), 6, "", "", ["x"], [])
    exercises = {"f": replace(exercise, forbid=rules)}
    manifest = Manifest("a", "a", exercises, [PROVIDED], [], [], {}, False)
    steps = build_program([Cell(True, PROVIDED, 1), Cell(True, source, 2)], manifest).steps
    return forbidden_use(manifest, "f", Graph(steps), **options)


@pytest.mark.parametrize("source", USES)
def test_a_use_scores_nothing_and_names_its_line(source):
    number = next(n for n, line in enumerate(source.split("\n"), 1) if "# here" in line)
    verdict = judge(source)
    assert (verdict.state, verdict.fraction) == ("failed", 0)
    assert f"cell 2, line {number}," in verdict.messages[0]


@pytest.mark.parametrize("source", ALLOWED)
def test_a_namesake_or_another_cell_is_no_use(source):
    assert judge(source) is None


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("def f(x):\n    for each in x:\n        pass", "for"),
        (F + "{k: 1 for k in x}", "for"),
        (F + "g(x)\ndef g(x):\n    while x:\n        pass", "while"),
        (F + "np.sum(x)\nfor x in range(3):\n    print(f(x))", None),
        (F + "'for x while'  # for", None),
    ],
)
def test_loops(source, rule):
    for each in ("for", "while"):
        assert bool(judge(source, [each])) == (each == rule)


def test_a_helper_that_a_stand_in_replaces_is_not_read():
    source = "def g(x):\n    return sorted(x)\n" + F + "g(x)"
    assert judge(source) and not judge(source, given={"g"})


@pytest.mark.parametrize("rule", ["np.linalg.inv", "sort", "sorted()", "", ".a.b", "numpy."])
def test_a_rule_that_could_match_nothing_is_refused(rule):
    with pytest.raises(ValidationError):
        Exercise(points=1, forbid=[rule])
