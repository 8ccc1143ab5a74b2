"""An nbgrader course with every kind of cell, and what its students hand in."""

import copy
import json
import sqlite3
from contextlib import closing

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

CONFIG = """\
c = get_config()
c.CourseDirectory.course_id = "stats"
c.CourseDirectory.source_directory = "masters"
c.CourseDirectory.submitted_directory = "handed in"
c.CourseDirectory.db_url = "sqlite:///marks.db"
c.Execute.timeout = 3
print("This must not reach the JSON.")
c.Autograde.exclude_overwriting = {"ps1": ["mine.py"]}
c.AssignLatePenalties.plugin_class = "late.TenthEachDay"
"""
LATE = """\
from nbgrader.plugins import BasePlugin

class TenthEachDay(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return score * 0.1 * (total_seconds_late // 86400 + 1)
"""
FILES = """\
import sqlite3, pandas as pd
pd.DataFrame({"a": [7]}).to_excel("t.xlsx")
pd.read_excel("t.xlsx").to_sql("t", sqlite3.connect("t.db"))
assert sqlite3.connect("t.db").execute("SELECT a FROM t").fetchall() == [(7,)]"""
HIDDEN = "assert double(21) == 42"
RIGHT = {
    "double": "def double(x):\n    return 2 * x",
    "total": "def total():\n    return tools.load('data/n.csv').sum()",
    "why": "Because $a<b$.",
    "draw": "plt.plot([1, 2]);",
    "half": "half = 0.5",
}


def marked(name, source, make=new_code_cell, points=None, **roles):
    grade = points is not None and not roles.get("task")
    marks = {"grade_id": name, "grade": grade, "schema_version": 3, "solution": False}
    marks |= {"locked": not roles.get("solution"), "task": False, **roles}
    return make(source, metadata={"nbgrader": marks | ({"points": points} if points else {})})


def solution(name, make=new_code_cell, points=None):
    return marked(name, RIGHT[name], make, points, solution=True)


def source():
    hidden = f"assert double(1) == 2\n### BEGIN HIDDEN TESTS\n{HIDDEN}\n### END HIDDEN TESTS"
    scheme = "Be tidy.\n=== BEGIN MARK SCHEME ===\nOne for names.\n=== END MARK SCHEME ==="
    first = [
        new_markdown_cell("# Doubling"),
        new_code_cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nimport os, sys, tools"),
        marked("given", "LIMIT = 10"),
        solution("double"),
        marked("test-double", hidden, points=2),
        solution("total"),
        marked("test_total", "%%time\nassert total() == LIMIT", points=1),
        marked("test_grader", "assert os.environ['NBGRADER_EXECUTION'] == 'autograde'", points=1),
        new_markdown_cell("Why does it work?"),
        solution("why", new_markdown_cell, 2),
        solution("draw", points=1),
        marked("test_closed", "assert not plt.get_fignums()", points=0.5),
        marked("tidy", scheme, new_markdown_cell, 1, task=True),
    ]
    second = [
        new_markdown_cell("# Halves"),
        solution("half"),
        marked("test_part", "4 * min(half, 0.5)", points=2),
        marked("test_module", "import mine\nassert mine.three() == 3", points=1),
        marked("test_said", "import sys\nif half != 0.5: print('no', file=sys.stderr)", points=1),
        marked("test_logged", "import logging\nif half != 0.5: logging.error('no')", points=0.25),
        marked("test_files", FILES, points=0.25),
        marked("test_shell", "lines = !cat data/n.csv\nassert len(lines) == 4", points=1),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "part 1.ipynb": new_notebook(cells=first, metadata={"kernelspec": kernel}),
        "part2.ipynb": new_notebook(cells=second, metadata={"kernelspec": kernel}),
        "tools.py": "import numpy\nload = numpy.loadtxt\n",
        "mine.py": "def three():\n    raise NotImplementedError\n",
        "data/n.csv": "1\n2\n3\n4\n",
    }


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content) if isinstance(content, dict) else content
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def handout(folder):
    return {
        path.relative_to(folder).as_posix(): (
            nbformat.read(path, 4) if path.suffix == ".ipynb" else path.read_text()
        )
        for path in folder.rglob("*")
        if path.is_file()
    }


def cell(files, name):
    """A notebook's list of cells, and where in it the cell of this name is."""
    for notebook in files.values():
        for index, each in enumerate(getattr(notebook, "cells", [])):
            if each.metadata.get("nbgrader", {}).get("grade_id") == name:
                return notebook.cells, index
    raise KeyError(name)


def answered(blank, **changes):
    files = copy.deepcopy(blank) | {"mine.py": "def three():\n    return 3\n"}
    for name, text in (RIGHT | changes).items():
        cells, index = cell(files, name)
        cells[index].source = text
    return files


def grades(gradebook):
    """Each student's rows: a cell's automatic score, hand mark, flag, and automatic comment."""
    with closing(sqlite3.connect(gradebook)) as database:
        joins = (
            " JOIN base_cell c ON c.id = x.cell_id"
            " JOIN submitted_notebook n ON n.id = x.notebook_id"
            " JOIN submitted_assignment s ON s.id = n.assignment_id"
        )
        found = {}
        columns = "x.auto_score, x.manual_score, x.needs_manual_grade"
        for who, name, *row in database.execute(
            f"SELECT student_id, name, {columns} FROM grade x{joins}"
        ):
            found.setdefault(who, {})[name] = tuple(row)
        for who, name, said in database.execute(
            f"SELECT student_id, name, auto_comment FROM comment x{joins} WHERE auto_comment != ''"
        ):
            found[who][f"comment on {name}"] = said
        for who, name, penalty in database.execute(
            "SELECT student_id, b.name, late_submission_penalty FROM submitted_notebook n"
            " JOIN submitted_assignment s ON s.id = n.assignment_id"
            " JOIN notebook b ON b.id = n.notebook_id"
        ):
            found[who][f"penalty on {name}"] = round(penalty or 0, 6)
    return found


def small_course(root, cells, settings="", files=None, name="ps1"):
    """A course whose one assignment is the notebook `p.ipynb` with these cells, and other files."""
    write(root, {"nbgrader_config.py": settings})
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = {"p.ipynb": new_notebook(cells=copy.deepcopy(cells), metadata=kernel)}
    write(root / "source" / name, notebook | (files or {}))
    return notebook


def with_cells(notebook, **sources):
    """A copy of a notebook's files, with other text in the cells of these names."""
    files = copy.deepcopy(notebook)
    for name, text in sources.items():
        cells, index = cell(files, name)
        cells[index].source = text
    return files
