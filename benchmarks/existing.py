"""An nbgrader course, graded by stock nbgrader and by us. The marks must be equal."""

import argparse
import json
import random
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from autograder import files, notebooks

from .measure import measure

LIGHT = {
    "mean": ("def mean(x):\n    return np.sum(x) / len(x)", "mean([1, 2, 6]) == 3"),
    "norm": ("def norm(x):\n    return np.sqrt(np.dot(x, x))", "norm([3, 4]) == 5"),
    "top": ("def top(x):\n    return sorted(x)[-1]", "top([2, 9, 4]) == 9"),
    "mse": ("def mse(a, b):\n    return np.mean((a - b) ** 2)", "mse(np.ones(2), 3) == 4"),
    "sigmoid": ("def sigmoid(t):\n    return 1 / (1 + np.exp(-t))", "sigmoid(0) == 0.5"),
    "count": ("def count(x):\n    return len(set(x))", "count('abca') == 3"),
}
HEAVY = LIGHT | {
    "forest": (
        "from sklearn.datasets import load_digits\n"
        "from sklearn.ensemble import RandomForestClassifier\n"
        "from sklearn.model_selection import cross_val_score\n"
        "import matplotlib.pyplot as plt\n"
        "X, y = load_digits(return_X_y=True)\n"
        "scores = cross_val_score(RandomForestClassifier(random_state=0), X, y)\n"
        "plt.plot(scores)\n"
        "def forest():\n    return scores.mean()",
        "0.9 < forest() < 1",
    )
}


def _source(tasks: dict[str, tuple[str, str]]) -> dict[str, Any]:
    cells = [notebooks.cell("imports", True, "import numpy as np")]
    for name, (answer, test) in tasks.items():
        marks = {"schema_version": 3, "task": False, "grade": False, "locked": False}
        solution = marks | {"grade_id": name, "solution": True}
        graded = marks | {"grade_id": f"{name}-test", "solution": False, "grade": True, "points": 1}
        cells.append(notebooks.cell(name, True, answer, nbgrader=solution))
        cells.append(notebooks.cell(f"{name}-test", True, f"assert {test}", nbgrader=graded))
    return notebooks.notebook(cells)


def _write_course(root: Path, tasks: dict[str, tuple[str, str]], size: int) -> None:
    files.write(root / "nbgrader_config.py", "c.CourseDirectory.course_id = 'benchmark'\n")
    files.write(root / "source/ps1/lab.ipynb", json.dumps(_source(tasks)))
    measure(root, "nbgrader", "generate_assignment", "ps1")
    for number in range(size):
        rng, notebook = (
            random.Random(number),
            json.loads((root / "release/ps1/lab.ipynb").read_bytes()),
        )
        for cell in notebook["cells"]:
            if cell["id"] in tasks and (luck := rng.random()) > 0.1:
                right = f"# student {number}\n{tasks[cell['id']][0]}"
                cell["source"] = right if luck > 0.3 else f"{right} + 1"
        files.write(root / f"submitted/s{number:03}/ps1/lab.ipynb", json.dumps(notebook))


def _marks(root: Path) -> list[Any]:
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        return database.execute(
            "SELECT student_id, name, auto_score FROM grade g JOIN base_cell c ON c.id = g.cell_id"
            " JOIN submitted_notebook n ON n.id = g.notebook_id"
            " JOIN submitted_assignment s ON s.id = n.assignment_id ORDER BY 1, 2"
        ).fetchall()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--light", type=int, default=200, help="submissions")
    parser.add_argument("--heavy", type=int, default=20, help="submissions")
    sizes = parser.parse_args()
    for label, tasks, size in ("light", LIGHT, sizes.light), ("heavy", HEAVY, sizes.heavy):
        with tempfile.TemporaryDirectory() as folder:
            _write_course(stock := Path(folder, "stock"), tasks, size)
            lanes = {"ours": [], "ours, --jobs 1": ["--jobs", "1"]}
            copies = {name: shutil.copytree(stock, Path(folder, name)) for name in lanes}
            theirs = measure(stock, "nbgrader", "autograde", "ps1")
            print(f"{size} {label}, nbgrader autograde: {theirs}", flush=True)
            for name, options in lanes.items():
                ours = measure(copies[name], "autograder", "grade", "ps1", *options)
                print(f"  {name}: {ours}; {theirs.wall / ours.wall:.1f} times as fast", flush=True)
                if _marks(copies[name]) != _marks(stock):
                    sys.exit("The marks differ.")


if __name__ == "__main__":
    main()
