"""Feedback on an nbgrader assignment names the cause, and keeps hidden tests hidden."""

import base64
import html
import io
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image

from tests.kits import Kit, run
from tests.nbgrader_course import marked, small_course, with_cells, write


def picture(colour):
    Image.new("RGB", (120, 40), colour).save(file := io.BytesIO(), "png")
    return file.getvalue()


def encoded(colour):
    return base64.b64encode(picture(colour)).decode()


def hidden(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


SECRET = "assert double(7171) == 14342, 'twice 7171 is 14342'"
CELLS = [
    new_code_cell("import sys, numpy as np"),
    new_markdown_cell("## Question 1: the mean\nFind it. ![](figure.png)"),
    marked("mean", "mean = 3", solution=True),
    marked("cell-552f3b912ed4e050", "assert mean == 3", points=1),
    new_markdown_cell(
        "Write `double`. It doubles. ![](attachment:a.png)",
        attachments={"a.png": {"image/png": encoded("green")}},
    ),
    marked("double", "def double(x):\n    return 2 * x", solution=True),
    marked("both", f"\nx = 1\nassert np.isclose(\n    double(x), 2\n)\n{hidden(SECRET)}", points=1),
    marked("timed", f"%%time\nassert double(0) != 0.5\n{hidden(SECRET)}", points=1),
    marked("said", hidden("if double(7171) != 14342: print(14342, file=sys.stderr)"), points=1),
    marked("after", f"{hidden('x = 7171')}\nassert double(x) == 2 * x", points=1),
    new_markdown_cell("Explain."),
    marked("why", "Because.", new_markdown_cell, 1, solution=True),
    marked("shows", "1", points=1, solution=True),
    new_markdown_cell("## Last"),
    marked("last", "last = 1", solution=True),
    marked("test_last", "assert last == 1", points=1),
]
SHOWS = """\
import pandas as pd, matplotlib.pyplot as plt
%config InlineBackend.figure_formats = ['svg']
display(pd.DataFrame([range(100, 114)], columns=[f"column {n}" for n in range(14)]))
plt.plot([1, 2]);"""
WORK = {
    "crash": {"mean": "total = 6\nmean = total / 0", "double": "def double(x):\n    return x + y"},
    "wrong": {"mean": "mean = 2.5", "double": "def double(x):\n    return 3 * x"},
    "lucky": {"mean": "mean = (3", "double": "def double(x):\n    return {0: 0, 1: 2}[x]"},
    "near": {"double": "def double(x):\n    return x + 1", "why": "![](scan.png)", "shows": SHOWS},
    "twin": {"why": '<img src="scan.png" width=300>'},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("feedback")
    small_course(root, CELLS, files={"figure.png": picture("blue")})
    run("nbgrader", "generate_assignment", "ps1", cwd=root)
    blank = {"p.ipynb": nbformat.read(root / "release/ps1/p.ipynb", 4)}
    for student, answers in WORK.items():
        scan = {"scan.png": picture("red" if student == "near" else "black")}
        write(root / "submitted" / student / "ps1", with_cells(blank, **answers) | scan)
    return Kit(root), Kit(root).grade("ps1")


def page(graded, student):
    return (graded[0].root / f"autograder_data/pages/{student}/ps1/ps1.html").read_text()


def words(graded, student):
    text = re.sub("<[^>]*>", "", re.sub("</(p|pre)>", " ", page(graded, student)))
    return " ".join(html.unescape(text).split())


def test_the_students_own_error_is_shown_with_its_line(graded):
    said = words(graded, "crash")
    assert "Cell 3, line 2 mean = total / 0 This raised ZeroDivisionError: division by zero" in said
    assert "return x + y This raised NameError: name 'y' is not defined" in said
    assert "mean = (3 This raised SyntaxError" in words(graded, "lucky")


def test_a_visible_assert_is_shown_with_its_values_under_the_questions_title(graded):
    said = words(graded, "wrong")
    assert "The test failed at assert mean == 3. mean was 2.5." in said
    assert "at assert np.isclose( double(x), 2 ). double(x) was 3." in said
    assert "Question 1: the mean ✗" in said and "Write double (2 of 4) ✗" in said
    assert "cell-552f" not in said


@pytest.mark.parametrize("student", WORK)
def test_nothing_of_a_hidden_test_is_shown(graded, student):
    assert not re.search("7171|7172|14342|21513", words(graded, student))


def test_a_hidden_failure_still_gives_the_students_line(graded):
    said = words(graded, "lucky")
    assert "return {0: 0, 1: 2}[x] This raised KeyError" in said
    assert "A hidden test failed with KeyError" in said


def test_a_stub_below_code_that_is_marked_by_hand_is_not_attempted(graded):
    assert "Last Not attempted" in words(graded, "near")


def test_pictures_are_shown_and_tell_answers_apart(graded):
    assert all(encoded(colour) in page(graded, "near") for colour in ("green", "red"))
    assert encoded("blue") in page(graded, "wrong") and encoded("black") in page(graded, "twin")
    assert "not handed in" not in words(graded, "near")


def test_a_marker_gets_the_whole_table_and_the_svg_figure(graded):
    notebook = nbformat.read(graded[0].root / "autograded/near/ps1/p.ipynb", 4)
    table, figure = (output.data["text/html"] for output in notebook.cells[-4].outputs)
    assert all(f"<td>{n}</td>" in table for n in range(100, 114)) and "<style" not in table
    assert figure.startswith('<img src="data:image/svg+xml;base64,')


def test_suggested_commands_can_be_pasted_and_suit_an_nbgrader_course(tmp_path):
    name, kit = "HW 1.2 (week 3)", Kit(tmp_path)
    notebook = small_course(tmp_path, CELLS[2:4], name=name)
    hand_out = kit.run("status").stdout.splitlines()[-1]
    assert hand_out.strip() in kit.run("release", name).stderr
    run("sh", "-c", hand_out, cwd=tmp_path)
    write(tmp_path / "work/ada", with_cells(notebook, mean="mean = 4"))
    command = re.search(r"(autograder grade .*) FOLDER", kit.run("grade", name, ok=False).stderr)[1]
    run("sh", "-c", f"{command} work", cwd=tmp_path)
    assert "roster" not in kit.run("status").stdout
    kit.run("report", name)
    assert "mistakes.py" not in (tmp_path / f"autograder_data/reports/{name}.html").read_text()
    assert "End its name in .csv" in kit.refuses("export", name, "--output", "marks.xlsx")
