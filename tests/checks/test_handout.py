"""A student's view: the unzipped handout, with no `autograder` to import."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from autograder import notebooks
from tests.kits import printed, run
from tests.mishaps import A

HALVED = "def mse(X, y, w):\n    return np.mean((X @ w - y) ** 2) / 2"
STUB = "def mse_gradient(X, y, w):\n    raise NotImplementedError"
PYTHON = os.environ.get("STUDENT_PYTHON", sys.executable)
"""CI names an environment that has only what students install."""


@pytest.fixture
def folder(released, tmp_path):
    folder = released.unzip_handout(A, tmp_path / "mon devoir [é?]")
    (folder / "autograder.py").write_text("raise ImportError('students do not have this')")
    return folder


def self_check(folder, notebook=None, *arguments, ok, python=PYTHON, **environment):
    if notebook:
        (folder / f"{A}.ipynb").write_text(json.dumps(notebook))
    command = (python, "-m", "pytest", *arguments)
    return run(*command, cwd=folder, ok=ok, PYTHONPATH="", **environment).stdout


def table(output):
    return dict(re.findall(r"(?m)^(\w+) +(passed|failed|not attempted)$", output))


def test_pytest_fails_on_the_stubs_and_passes_on_right_answers(released, folder):
    blank = self_check(folder, ok=False)
    assert set(table(blank).values()) == {"not attempted"} and blank.count("still empty") == 2
    states = table(solved := self_check(folder, released.model(A), ok=True))
    assert len(states) == 9 and set(states.values()) == {"passed"} and "still empty" not in solved


def test_the_table_names_the_mistake_without_frames(released, folder):
    notebook = released.model_with(A, mse=HALVED, mse_gradient=STUB, before="x = input()")
    output = self_check(folder, notebook, "-k", "mse", ok=False)
    assert table(output) == {
        "mse": "failed",
        "mse_gradient": "not attempted",
        "children_mse": "failed",
        "held_out_mse": "failed",
    }
    assert "slide 24" in output and "It uses `mse`" in output and "Skipped input()" in output
    assert not re.search(r"Traceback|\.py:\d|site-packages", output)


@pytest.fixture
def plain_python(tmp_path):
    """With no .pth file that names the checkout: an accent in one stops Python in the C locale."""
    run(PYTHON, "-m", "venv", "--without-pip", tmp_path / "env", cwd=tmp_path)
    where = run(PYTHON, "-c", "import numpy; print(numpy.__path__[0])", cwd=tmp_path).stdout
    (tmp_path / "libraries").symlink_to(Path(where.strip()).parent)
    (packages,) = tmp_path.glob("env/lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(str(tmp_path / "libraries"))
    return tmp_path / "env/bin/python"


def test_without_fork_or_utf8_and_with_a_renamed_notebook(released, folder, plain_python):
    notebook = released.model_with(A, before="print('é ∑')\nwhile True: pass")
    (folder / "copie é.ipynb").write_text(json.dumps(notebook, ensure_ascii=False))
    (folder / "no_fork.py").write_text("import os\ndel os.fork")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = self_check(folder, None, "-p", "no_fork", ok=True, python=plain_python, **locale)
    assert "statement_seconds" in output and set(table(output).values()) == {"passed"}


def test_a_module_beside_the_notebook_is_used_and_is_to_be_handed_in(released, folder):
    (folder / "mine.py").write_text("def mse(X, y, w):\n    return ((X @ w - y) ** 2).mean()")
    notebook = released.model_with(A, mse="from mine import mse")
    assert "Hand in mine.py too" in self_check(folder, notebook, ok=True)


def test_an_unsaved_or_damaged_notebook_gets_one_line(folder):
    (folder / f"{A}.ipynb").write_text('{"cells": [')
    assert "cut short" in self_check(folder, ok=False)


def test_check_and_hint_work_live_with_only_the_zip(released, tmp_path):
    """As on Colab: there is no notebook file, no metadata and no unzipped folder."""
    shutil.copy(released.course / "handouts" / f"{A}.zip", tmp_path)
    setup = [
        "".join(cell["source"])
        for cell in released.blank(A)["cells"]
        if cell["cell_type"] == "code"
    ]
    right = HALVED.removesuffix(" / 2")
    steps = [HALVED, 'check("mse")', 'hint("mse")', 'hint("mse")', right, 'check("mse")']
    steps += ["check(mse)", "children_mse = 0.1409", 'check("children_mse")']
    cells = [notebooks.cell(f"c{n}", True, each) for n, each in enumerate(setup[:2] + steps)]
    notebook = nbformat.from_dict(notebooks.notebook(cells))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    wrong, first, second, passed, misnamed, typed = filter(None, map(printed, notebook.cells))
    assert wrong.startswith("mse: failed") and "slide 24" in wrong
    assert "Hint 1 of 3" in first and "Hint 2" not in first and "Hint 2 of 3" in second
    assert passed == "mse: passed\n"
    assert 'Did you mean "mse", in quotes?' in misnamed
    assert "round" in typed and "0.076" not in typed
