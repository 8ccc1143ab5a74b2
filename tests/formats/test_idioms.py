"""Notebooks drawn from a pool of real idioms get stock nbgrader's marks, cell for cell.

Set `IDIOMS_SEED` to draw other notebooks.
"""

import os
import random
import re
from itertools import cycle

from nbformat.v4 import new_code_cell, new_notebook

from tests import idioms
from tests.kits import Kit, run
from tests.nbgrader_course import cell, grades, handout, marked, write

NOTEBOOKS = 3
RIGHT, WRONG = "def F(x):\n    return 2 * x", "def F(x):\n    return x + 1"


def exercises(rng):
    """Each has the code above its answer, a cell between, and its test. Every idiom is in one."""
    plain = [(above, "", "assert F(2) == 4") for above in idioms.ABOVE_AN_ANSWER]
    across = [("", own, f"{start}\nassert F(2) == 4") for own, start in idioms.ACROSS_CELLS]
    tests = [("", "", test) for test in idioms.TESTS]
    mixed = [(rng.choice(idioms.ABOVE_AN_ANSWER), "", test) for test in idioms.TESTS]
    every = plain + across + tests + mixed
    return {f"f{n}": each for n, each in enumerate(rng.sample(every, len(every)))}


def source(drawn):
    cells = [[marked("set_up", idioms.SET_UP)] for _ in range(NOTEBOOKS)]
    for own, (name, (_, between, test)) in zip(cycle(cells), drawn.items()):
        own.append(marked(name, with_name(RIGHT, name), solution=True))
        own += [new_code_cell(between)] * bool(between)
        own.append(marked(f"test_{name}", with_name(test, name), points=1))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return {f"p{n}.ipynb": new_notebook(cells=x, metadata=kernel) for n, x in enumerate(cells)}


def with_name(code, name):
    return re.sub(r"\bF\b", name, code)


def test_every_mark_is_stock_nbgraders(tmp_path, monkeypatch):
    rng, stock = random.Random(os.environ.get("IDIOMS_SEED", "0")), tmp_path / "stock"
    drawn = exercises(rng)
    write(stock, {"nbgrader_config.py": ""})
    write(stock / "source/ps1", source(drawn) | idioms.SOURCE_FILES)
    (stock / "source/ps1/run.sh").chmod(0o755)
    run("nbgrader", "generate_assignment", "ps1", cwd=stock)
    for student, answer in {"right": RIGHT, "wrong": WRONG}.items():
        files = handout(stock / "release/ps1") | idioms.STUDENTS_FILES
        for name, (above, _, _) in drawn.items():
            cells, index = cell(files, name)
            cells[index].source = f"{above}\n{with_name(answer, name)}".strip()
        write(stock / "submitted" / student / "ps1", files)
    ours = Kit(stock).copy(tmp_path / "ours")
    # Under pytest, ipykernel would not catch what child processes write.
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    run("nbgrader", "autograde", "ps1", cwd=stock, IPYTHONDIR=str(tmp_path / "ipython"))
    ours.grade("ps1")

    theirs, our = grades(stock / "gradebook.db"), grades(ours.root / "gradebook.db")
    differences = [
        (student, *drawn[name.removeprefix("test_")], row, our[student][name])
        for student, rows in theirs.items()
        for name, row in rows.items()
        if our[student][name] != row
    ]
    assert not differences, "\n".join(map(str, differences))
    right, wrong = (sum(theirs[x][f"test_{name}"][0] for name in drawn) for x in ("right", "wrong"))
    assert right > 0.7 * len(drawn) and wrong < 0.1 * len(drawn)
