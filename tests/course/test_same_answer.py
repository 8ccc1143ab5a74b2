"""A hand mark, and a stored result, stand only while all that they depend on is the same."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder import notebooks
from autograder.checks.analysis.graph import Graph
from autograder.course.folder import find_course
from autograder.formats.behind import code_behind
from autograder.marking.desk import Desk
from tests import nbgrader_course
from tests.kits import Kit, lost
from tests.small import work

ANSWER = "def to_fahrenheit(celsius):\n    return scale(celsius) + 23"


def notebook(*cells):
    code = [notebooks.cell(f"c{n}", True, each) for n, each in enumerate([*cells, ANSWER])]
    return json.dumps(notebooks.notebook(code))


@pytest.mark.parametrize(
    ("above", "module"),
    [
        ("def scale(c): return {}", ""),
        ("def inner(c): return {}\ndef scale(c): return inner(c)", ""),
        ("steps = []\nsteps.append(lambda c: {})\ndef scale(c): return steps[0](c)", ""),
        ("def setup():\n    global F\n    F = lambda c: {}\nsetup()\nscale = lambda c: F(c)", ""),
        ("def fill(fs, f): fs.append(f)\nL = []\nfill(L, lambda c: {})\nscale = L[0]", ""),
        ("K = [0]\nalias = K\nalias[0] = lambda c: {}\ndef scale(c): return K[0](c)", ""),
        ("K = [[]]\nfor row in K:\n    row.append(lambda c: {})\nscale = lambda c: K[0][0](c)", ""),
        ("from tools import scale", "def scale(c): return {}"),
    ],
)
def test_a_hand_mark_waits_when_only_a_helper_changes(small, above, module):
    def hand_in(body, unrelated):
        files = {"ada/lab.ipynb": notebook(unrelated, above.format(body))}
        files |= {"ada/tools.py": f"{module.format(body)}\n{unrelated}"} if module else {}
        ada = small.download(files)["ada"]
        return ada["exercises"]["to_fahrenheit"]["score"], "to_fahrenheit" in ada["unmarked"]

    hand_in("c * 1.8", "other = 1")
    small.mark("ada", 1.5, exercise="to_fahrenheit", comment="Only the offset.")
    assert hand_in("c * 1.8", "other = 2") == (1.5, False)
    assert hand_in("'no idea'", "other = 2") == (0, True)
    small.run("attempts", "lab", "ada", "--choose", "1")
    assert small.grade("lab")["ada"]["exercises"]["to_fahrenheit"]["score"] == 1.5


def test_code_that_opens_a_file_depends_on_the_students_data_and_other_code_does_not():
    def behind(source, data):
        return code_behind(source, Graph([]), {"k1.csv": data})

    computed = 'k = np.loadtxt(f"k{1}.csv")'
    assert behind(computed, b"2") != behind(computed, b"9")
    assert behind("k = spread(3)", b"2") == ""


def test_equal_cells_that_use_different_code_are_not_marked_as_one(tmp_path):
    def cells(body, later=""):
        shows = "print([f(n) for n in range(5)])"
        own = nbgrader_course.marked("f", f"def f(n): return {body}", solution=True)
        shown = nbgrader_course.marked("show", shows if body else "", points=1, solution=True)
        return {
            "a.ipynb": new_notebook(
                cells=[own, shown, new_markdown_cell("# Next"), new_code_cell(later)]
            )
        }

    nbgrader_course.write(tmp_path, {"nbgrader_config.py": ""})
    nbgrader_course.write(tmp_path / "source/ps1", cells(""))
    bodies = {"ada": ["n * n"], "bo": ["n + n"], "cy": ["n * n", "f = None"]}
    for student, own in bodies.items():
        nbgrader_course.write(tmp_path / f"submitted/{student}/ps1", cells(*own))
    Kit(tmp_path).grade("ps1")
    with find_course(tmp_path) as course:
        piles = Desk(course, "ps1").piles("a/show")
    assert sorted(sorted(each.students) for each in piles) == [["ada", "cy"], ["bo"]]


@pytest.mark.parametrize(
    "reads",
    [
        'dataset(__file__, f"sales_{YEAR}.csv").read_text()',
        'open(Path(__file__).parents[2] / "datasets" / f"sales_{YEAR}.csv").read()',
        'next(dataset(__file__, ".").glob("s*.csv")).read_text()',
    ],
)
def test_correcting_a_data_set_regrades_however_it_is_opened(small, reads):
    small.submit({"datasets/sales_2030.csv": "36.6"}, ".")
    reference = small.root / "solutions/lab/reference.py"
    uses = "from pathlib import Path\nfrom autograder.checks import dataset\nYEAR = 2030\n"
    reference.write_text(f"{reference.read_text()}\n{uses}body_heat = float({reads}) * 1.8 + 32\n")
    assert not lost(small.download({"ada.ipynb": work(3)})["ada"])
    assert "1 had not changed" in small.run("grade", "lab").stdout
    small.submit({"datasets/sales_2030.csv": "37.6"}, ".")
    assert "out of date" in small.run("status").stdout
    done = Kit(small.root).run("grade", "lab", "--json")
    assert lost(json.loads(done.stdout)["students"][0]) == {"body_heat"}
