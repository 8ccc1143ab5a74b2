"""The student's side and the instructor's, on Windows Python under Wine. Run by `make windows`."""

import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.checks.test_handout import HALVED, table
from tests.kits import Kit, lost
from tests.mishaps import A

HOME = Path(os.environ["WINDOWS"]).resolve()
ENDLESS = "def predict(X, w):\n    while True: pass"
WINE = {"WINEPREFIX": str(HOME / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "ucrtbase=n,b"}


def python(*arguments, cwd, status=0, stream="stdout"):
    """Python under Wine needs pipes for its standard streams."""
    command = ["wine", HOME / "python/python.exe", *arguments]
    done = subprocess.run(command, cwd=cwd, env=os.environ | WINE, input=b"", capture_output=True)
    said = (done.stdout + done.stderr).decode("cp1252", "replace").replace("\r\n", "\n")
    assert done.returncode == status, said
    return getattr(done, stream).decode("cp1252", "replace").replace("\r\n", "\n")


def autograder(*arguments, **options):
    return python("-c", "from autograder.cli import main; main()", *arguments, **options)


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    kit = Kit(tmp_path_factory.mktemp("windows") / "le cours é")
    autograder("init", kit.root.name, cwd=kit.root.parent)
    autograder("release", A, cwd=kit.root)
    return kit


def test_pytest_passes_the_model_names_a_mistake_and_stops_a_loop(kit, tmp_path):
    notebooks = {
        "model": kit.model(A),
        "wrong": kit.model_with(A, mse=HALVED, before="print('é ∑')\nwhile True: pass"),
    }
    for name, notebook in notebooks.items():
        (kit.unzip_handout(A, tmp_path / name) / f"{A}.ipynb").write_text(json.dumps(notebook))
    states = table(python("-m", "pytest", cwd=tmp_path / "model"))
    assert len(states) == 9 and set(states.values()) == {"passed"}
    said = python("-m", "pytest", f"wrong/{A}.ipynb", "-k", "mse", cwd=tmp_path, status=1)
    assert table(said)["mse"] == "failed" and "slide 24" in said and "statement_seconds" in said


def test_check_from_the_single_file_stops_a_loop(kit, tmp_path):
    cells = json.loads((kit.course / f"handouts/{A}.ipynb").read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"][:2]
    code += [HALVED, ENDLESS, 'check("mse")', 'check("predict")', 'hint("mse")', "check()"]
    (tmp_path / "work.py").write_text("\n".join(code), encoding="utf-8")
    said = python("work.py", cwd=tmp_path)
    assert all(x in said for x in ("slide 24", "stopped after 5 s", "Hint 1 of 3", "0 of 9 passed"))


def test_grade_refuses_and_runs_nothing(kit, tmp_path):
    kit = kit.copy(tmp_path / "kit")
    kit.submit({"ada.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    said = autograder("grade", A, "submissions", cwd=kit.root, status=1, stream="stderr")
    assert "Use WSL 2" in said and "sandbox=False" in said and not (tmp_path / "ran").exists()


def test_verify_and_the_demo_need_no_sandbox(kit, tmp_path):
    autograder("verify", A, "--secrets=1", cwd=kit.root)
    autograder("demo", "demo", cwd=tmp_path)


def test_grade_and_export_with_the_sandbox_waived(kit):
    kit.edit("grading_config.py", "config = Config(", "config = Config(sandbox=False,")
    halved = kit.model_with(A, mse=HALVED, before="print('é ∑')")
    endless = kit.model_with(A, predict=ENDLESS)
    kit.submit({"zoë.ipynb": kit.model(A), "bo.ipynb": halved, "cy.ipynb": endless})
    said = autograder("grade", A, "submissions", "--json", "--jobs", "1", cwd=kit.root)
    students = {each["student"]: each for each in json.loads(said)["students"]}
    assert lost(students["zoë"]) == set() and "files" in students["zoë"]["unprotected"]
    assert (lost(students["bo"]), lost(students["cy"])) == ({"mse"}, {"predict"})
    autograder("export", A, "--output", "marks.csv", cwd=kit.root)
    with (kit.root / "marks.csv").open(encoding="utf-8-sig") as file:
        assert {row["student"] for row in csv.DictReader(file)} == {"zoë", "bo", "cy"}
    page = kit.course / f"feedback/bo/{A}/{A}.html"
    assert "slide 24" in page.read_text(encoding="utf-8")
