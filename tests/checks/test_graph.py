"""What an answer depends on and imports, across a student's own modules."""

import pytest

from autograder.checks.analysis.imports import libraries_in
from autograder.checks.analysis.steps import Cell, steps_of
from autograder.checks.judge.forbidden import forbidden_use
from autograder.checks.manifest import ExerciseSpec, Manifest, Tolerance
from autograder.checks.notebook.cells import read_cells
from autograder.checks.notebook.modules import graph_of

pytestmark = pytest.mark.quick

F = "\ndef f(x):\n    return "
MODULES = {
    "tools.py": "from deep.inner import order\ndef g(x): return order(x)\ndef h(x): return x",
    "deep/inner.py": "import tools\ndef order(x):\n    return sorted(x)",
    "unused.py": "def g(x):\n    return sorted(x)",
}
# With `g` in place of NAME, each of these reaches `sorted`. With `h`, none does.
ROADS = [
    "from tools import NAME" + F + "NAME(x)",
    "from tools import NAME as f",
    "from tools import (\n    NAME as mine,\n)" + F + "mine(x)",
    "from tools import *" + F + "NAME(x)",
    "import tools" + F + "tools.NAME(x)",
    "import tools as t" + F + "t.NAME(x)",
    "def f(x):\n    from tools import NAME\n    return NAME(x)",
    "def f(x):\n    import tools as t\n    return t.NAME(x)",
    "%run -i ./tools.py" + F + "NAME(x)",
    "exec(open('tools.py').read())" + F + "NAME(x)",
    "%%capture\nfrom tools import NAME" + F + "NAME(x)",
    "import tools\ntools.k = tools.NAME\nfrom tools import k" + F + "k(x)",
]


def graph(*sources, modules=MODULES):
    cells = [Cell(True, source, number) for number, source in enumerate(sources, 1)]
    return graph_of(steps_of(*cells), {path: text.encode() for path, text in modules.items()})


def forbidden(found, rule="sorted"):
    exercise = ExerciseSpec("f", "function", 1, Tolerance(), 6, "", "", [], [], forbid=[rule])
    return forbidden_use(Manifest("a", "a", {"f": exercise}, [], [], [], {}, False), "f", found)


@pytest.mark.parametrize("source", ROADS)
def test_an_answer_is_followed_into_modules_and_no_further(source):
    uses, does_not = (graph(source.replace("NAME", name)) for name in "gh")
    assert ("deep.inner", "order") in uses.reached_from(["f"])
    assert ("deep.inner", "order") not in does_not.reached_from(["f"])
    assert "deep/inner.py, line 3" in forbidden(uses).messages[0]
    assert forbidden(does_not) is None
    assert uses.modules_needed() == ["tools.py", "deep/inner.py"]


def test_a_module_that_a_cell_writes_counts():
    found = graph("%%writefile m.py\ndef g(x): return sorted(x)", "import m" + F + "m.g(x)")
    assert "m.py, line 1" in forbidden(found).messages[0]


def test_modules_that_import_a_name_from_each_other_end():
    modules = {
        "a.py": "from b import *\nfrom b import g",
        "b.py": "from a import *\nfrom a import g",
    }
    found = graph("from a import *" + F + "g(k(x))", modules=modules)
    assert ("b", "g") in found.reached_from(["f"]) and forbidden(found) is None


def test_a_module_named_like_part_of_a_library_hides_nothing():
    source = "import numpy as np, linalg" + F + "np.linalg.lstsq(x, x)"
    found = graph(source, modules={"linalg.py": "def lstsq(a, b): ...", "x/numpy.py": ""})
    assert forbidden(found, "numpy.linalg.lstsq")


@pytest.mark.parametrize(
    ("source", "libraries"),
    [
        ("import a.b, c as d\ndef f():\n    from e.f import g", {"a", "c", "e"}),
        ("%time 1\nimport a\nfrom b import (\n    c,\n)\ndef broken(:", {"a", "b"}),
        ("importlib.import_module('a.b'); __import__('c')", {"a", "c"}),
        ("# import a\ntext = 'values from b'", set()),
    ],
)
def test_libraries(source, libraries):
    assert libraries_in([source]) == libraries


@pytest.mark.parametrize(
    ("first_line", "encoding"),
    [
        ("# -*- coding: latin-1 -*-", "latin-1"),
        ("#!/usr/bin/python\r\n# coding=cp1250", "cp1250"),
        ("# coding: ascii", "utf-8"),
        ("# coding: punycode", "utf-8"),
        *(("#", each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
    ],
)
def test_a_script_is_read_in_its_own_encoding(first_line, encoding):
    (cell,) = read_cells("a.py", f"{first_line}\r\nword = 'café'\r\n".encode(encoding), 1)
    assert cell.source.endswith("\nword = 'café'\n")


def test_a_stray_byte_in_a_comment_costs_nothing():
    (cell,) = read_cells("a.py", "# café\nx = 1".encode("cp1252"), 1)
    assert cell.statements[0].source == "x = 1"
