"""The architecture page's new kind of answer and new LMS, added to a copy of the package."""

import json
import os
import re
import shutil
import sys

import pytest

from tests.kits import REPOSITORY, Kit, run, scores

PAGE = (REPOSITORY / "docs/architecture.md").read_text()
ADDITIONS = re.findall(
    r"(?s)This `(\S+\.py)` .*?once `(\S+)` is in `(\S+registry\.py)`.*?```python\n(.*?)```", PAGE
)
LAB = {
    "grading_config.py": (
        "from autograder.config import *\n"
        "points = {name: Exercise(points=2) for name in ('due', 'week')}\n"
        "config = Config(assignments={'lab': Assignment(exercises=points)})"
    ),
    "exercises/lab/lesson.py": (
        '# %% exercise="due"\ndue = ...\n\n# %% exercise="week"\nweek = {"ends": ..., "days": ...}'
    ),
    "solutions/lab/reference.py": (
        "from datetime import date, timedelta\ndue = date(2031, 3, 4)\n"
        "def week(due): return {'ends': due + timedelta(6), 'days': 7}"
    ),
    "solutions/lab/mistakes.py": (
        "from autograder.checks import mistake\n@mistake('due')\n"
        "def month_first():\n    'Which number is the month?'\n    return '2031-04-03'"
    ),
}


@pytest.fixture(scope="module")
def extended(tmp_path_factory, environment):
    """A kit, and a function that runs the extended package's command in it."""
    root = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(REPOSITORY / "autograder", root / "autograder")
    assert len(ADDITIONS) == 2
    for file, line, registry, code in ADDITIONS:
        (package / file).write_text(code)
        text = (package / registry).read_text()
        (package / registry).write_text(text.replace(' = (\n    "', f' = (\n    {line}\n    "', 1))
    kit = Kit(root / "kit")
    kit.submit(LAB, ".")
    main = [sys.executable, "-c", "from autograder.cli import main; main()"]
    path = f"{root}{os.pathsep}{os.environ['PYTHONPATH']}"
    return kit, lambda *words: run(*main, *words, cwd=kit.root, PYTHONPATH=path)


def test_they_work_from_the_roster_to_the_upload(extended):
    kit, autograder = extended
    assert "lab: ok" in autograder("verify", "--secrets", "1").stdout
    answers = "due = {!r}\nweek = dict(ends={!r}, days=7)".format
    kit.submit({"class.csv": "Slate ID,Name,Lab / 10\n7,Ada Testwell,\n8,Bo Mockson,\n"}, ".")
    download = {
        "slate~7~mine.py": answers(" 2031-03-04", "2031-03-10"),
        "slate~8~mine.py": answers("2031-04-03", "2031-04-09"),
    }
    autograder("roster", "class.csv")
    done = autograder("grade", "lab", kit.submit(download), "--json", "--jobs=1")
    ada, bo = json.loads(done.stdout)["students"]
    assert (scores(ada), scores(bo)) == ({"due": 2, "week": 2}, {"due": 0, "week": 2})
    assert bo["exercises"]["due"]["mistakes"] == ["month_first"]
    autograder("export", "lab", "--format=slate", "--template=class.csv", "--output=up.csv")
    assert (kit.root / "up.csv").read_text().endswith("Ada Testwell,10\n8,Bo Mockson,5\n")
