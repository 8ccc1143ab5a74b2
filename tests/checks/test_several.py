"""Handouts side by side, in one folder and in one session, whichever version made them."""

import io
import json
import re
import shutil
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from autograder import notebooks
from autograder.checks.notebook.cells import read_cells
from autograder.demo.answers import with_answers
from tests.checks.test_handout import PYTHON
from tests.kits import REPOSITORY, grader, lost, printed, run, scores
from tests.small import Small

OLD = "temperature"
"""Released by version 1.1. All three have the same exercises, and differ in their set-up."""
RIGHT = {"to_fahrenheit": "def to_fahrenheit(celsius):\n    return celsius * 9 / 5 + 32"}
DONE = RIGHT | {"body_heat": "body_heat = 97.9"}


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    kit = Small.create(
        tmp_path_factory.mktemp("several"), "first", "second", OLD, personal=["quiz"]
    )
    (kit.root / "roster.csv").write_text("id,name\nada,Ada Example\n")
    kit.run("roster", "roster.csv")
    kit.run("release")
    return kit


def zip_of(kit, name, stored_format=2):
    if name == OLD:
        with zipfile.ZipFile(
            REPOSITORY / f"tests/fixtures/course-format-{stored_format}.zip"
        ) as course:
            return course.read(f"course/handouts/{OLD}.zip")
    return (kit.course / f"handouts/{name}.zip").read_bytes()


def notebook_in(kit, name, stored_format=2):
    handout = zipfile.ZipFile(io.BytesIO(zip_of(kit, name, stored_format)))
    return json.loads(handout.read(f"{name}.ipynb"))


def one_file(kit, name):
    return json.loads((kit.course / f"handouts/{name}.ipynb").read_text())


def unzip(kit, name, folder, answers):
    zipfile.ZipFile(io.BytesIO(zip_of(kit, name))).extractall(folder)
    notebook = with_answers(notebook_in(kit, name), answers)
    (folder / f"{name}.ipynb").write_text(json.dumps(notebook))


def set_up(notebook):
    return next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")


def self_check(folder, *arguments):
    return run(PYTHON, "-m", "pytest", *arguments, cwd=folder, ok=None, PYTHONPATH="")


def passed(done):
    found = re.findall(r"(?s)(\S+)\.ipynb, as last saved.*?\n(\d+) passed,", done.stdout)
    return sorted((name, int(count)) for name, count in found)


def session(folder, *sources):
    cells = [nbformat.v4.new_code_cell("".join(each)) for each in sources]
    notebook = nbformat.v4.new_notebook(cells=cells)
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    return list(filter(None, map(printed, notebook.cells)))


@pytest.mark.parametrize("places", ["bac", "aaa", "aaa, the old one last"])
def test_pytest_checks_each_for_what_it_is(kit, tmp_path, places):
    handouts = [(OLD, RIGHT), ("first", DONE), ("second", {})]
    for place, (name, answers) in zip(places, handouts[:: -1 if "last" in places else 1]):
        unzip(kit, name, tmp_path / place, answers)
    done = self_check(tmp_path / "a" if "aaa" in places else tmp_path)
    assert passed(done) == [("first", 2), ("second", 0), (OLD, 1)], done.stdout
    assert done.returncode == 1 and "3 failed, 3 passed" in done.stdout
    assert not re.search("warning|FAILED", done.stdout), done.stdout


def test_a_notebook_or_an_exercise_can_be_named(kit, tmp_path):
    for name in OLD, "first", "second":
        unzip(kit, name, tmp_path / "all", DONE if name == "first" else {})
    shutil.copy(tmp_path / "all/first.ipynb", tmp_path / "all/my copy.ipynb")
    unzip(kit, "first", tmp_path / "all", RIGHT)
    done = self_check(tmp_path, "all/first.ipynb", f"all/{OLD}.ipynb")
    assert passed(done) == [("first", 1), (OLD, 0)]
    assert "another copy" not in done.stdout
    assert self_check(tmp_path / "all", "my copy.ipynb").returncode == 0
    done = self_check(tmp_path)
    assert ("copy", 2) in passed(done) and done.stdout.count("another copy") == 1
    assert "first.ipynb is another copy" in done.stdout and "pytest all/first.ipynb" in done.stdout
    done = self_check(tmp_path / "all", "-k", "second")
    assert done.returncode == 5 and "first: to_fahrenheit, body_heat" in done.stdout
    shutil.rmtree(tmp_path / "all/selfcheck_second")
    assert "Unzip its handout" in self_check(tmp_path / "all", "second.ipynb").stdout


def test_a_fault_of_one_self_check_is_named_and_stops_no_other(kit, tmp_path):
    for name in "first", "second":
        unzip(kit, name, tmp_path, DONE)
    with (tmp_path / "selfcheck_first/judge/checker.py").open("a") as file:
        file.write("\ndel Checker.run")
    done = self_check(tmp_path)
    assert done.returncode == 2 and passed(done) == [("second", 2)]
    (live,) = session(tmp_path, set_up(kit.blank("first"))["source"], *RIGHT.values(), "check()")
    for said in done.stdout, live:
        assert re.search("not to blame.*AttributeError.*'run'", " ".join(said.split()))


@pytest.mark.parametrize("order", [1, -1])
def test_one_session_with_only_the_zips_and_a_single_file(kit, tmp_path, order):
    for name in OLD, "first":
        (tmp_path / f"{name}.zip").write_bytes(zip_of(kit, name))
    cells = [notebook_in(kit, OLD), notebook_in(kit, "first"), one_file(kit, "second")][::order]
    ask = "print(check.__globals__['handout'].manifest().name); check('to_fahrenheit')"
    steps = [each for notebook in cells * 2 for each in (set_up(notebook)["source"], ask)]
    said = session(tmp_path, *RIGHT.values(), *steps)
    assert said == [f"{x}\nto_fahrenheit: passed\n" for x in [OLD, "first", "second"][::order]] * 2


def test_a_handout_of_version_1_0_works_in_its_own_folder_and_is_graded(kit, tmp_path):
    (tmp_path / f"{OLD}.zip").write_bytes(zip_of(kit, OLD, stored_format=1))
    notebook = with_answers(notebook_in(kit, OLD, stored_format=1), DONE)
    said = session(tmp_path, set_up(notebook)["source"], *RIGHT.values(), "check('to_fahrenheit')")
    assert "to_fahrenheit: passed" in said[0]
    (tmp_path / f"{OLD}.ipynb").write_text(json.dumps(notebook))
    assert passed(self_check(tmp_path)) == [(OLD, 2)]
    with grader(kit, OLD) as grade:
        marked = grade(notebook)
        assert (lost(marked), marked["notes"]) == (set(), [])
        assert "another assignment, first" in str(grade(one_file(kit, "first")))


def test_a_single_file_needs_nothing_else_and_overwrites_nothing(kit, tmp_path):
    paper = one_file(kit, "quiz/ada")
    assert set_up(paper)["metadata"]["jupyter"] == {"source_hidden": True}
    (tmp_path / "conftest.py").write_text("# mine")
    (said,) = session(tmp_path, set_up(paper)["source"], "check()")
    assert "well-formed" in said and "passed" not in said
    assert (tmp_path / "conftest.py").read_text() == "# mine"
    assert "Hand in" in "".join(paper["cells"][-1]["source"])
    with zipfile.ZipFile(kit.course / "handouts/quiz/ada.zip") as zipped:
        usual = zipped.read("quiz.ipynb")
        for path in tmp_path.glob("selfcheck*/**/*.*"):
            name = path.relative_to(tmp_path).as_posix()
            assert path.suffix == ".pyc" or path.read_bytes() == zipped.read(name)
        assert re.search(r"(?m)^numpy==\d", zipped.read("requirements.txt").decode())
    assert read_cells("a", json.dumps(paper).encode(), 50) == read_cells("a", usual, 50)


def test_release_warns_of_files_that_cannot_share_a_folder(kit, tmp_path):
    kit = kit.copy(tmp_path / "kit")
    for name, text in ("first", "x = 1"), ("second", "x = 2"), (OLD, "x = 1"):
        (kit.root / "exercises" / name / "helpers.py").write_text(text)
    said = kit.run("release", "first").stderr
    assert "`first` and `second` each bring their own `helpers.py`" in said and OLD not in said


def test_the_grader_never_runs_the_cell_that_carries_the_checks(kit):
    notebook = with_answers(one_file(kit, "first"), RIGHT)
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    script = "\n\n".join("".join(cell["source"]) for cell in code)
    with grader(kit, "first") as grade:
        usual = grade(with_answers(kit.blank("first"), RIGHT))
        assert grade(notebook) == usual and lost(usual) == {"body_heat"}
        assert (lost(marked := grade(script)), marked["notes"]) == ({"body_heat"}, [])
        added = "".join(set_up(notebook)["source"]) + "\nbody_heat = 97.9"
        notebook["cells"].append(notebooks.cell("moved", True, added))
        assert scores(marked := grade(notebook)) == scores(usual)
        assert "what was added to it was not run" in marked["notes"][0]
