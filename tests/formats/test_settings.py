"""An nbgrader course's settings, times and notebooks mean here what they mean to nbgrader."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.api import Gradebook
from nbgrader.utils import parse_utc

from autograder.lms.shared.timestamp import parse_timestamp
from tests.kits import Kit, run
from tests.nbgrader_course import grades, handout, marked, small_course, with_cells, write

CELLS = [marked("k", "k = 1", solution=True), marked("test_k", "assert k == 1", points=1)]
ZERO_IF_LATE = "c.LateSubmissionPlugin.penalty_method = 'zero'\n"
DUE = datetime(2031, 1, 10, 12)


def course(root, settings="", cells=CELLS, **stamps):
    """A released course, in which each student has handed in the right answer at their time."""
    notebook = small_course(root, cells, settings)
    run("nbgrader", "generate_assignment", "ps1", cwd=root)
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate=DUE)
    for student, stamp in (stamps or {"ada": "2031-01-10 11:00:00 UTC"}).items():
        write(root / "submitted" / student / "ps1", notebook | {"timestamp.txt": stamp})
    return Kit(root)


def scores(kit):
    return {student: each["score"] for student, each in kit.grade("ps1").items()}


@pytest.mark.quick
@pytest.mark.parametrize("day", ["2031-01-10", "2031-07-10"])
@pytest.mark.parametrize("zone", ["", "UTC", "GMT", "CET", "EST", "America/Los_Angeles", "UTC+3"])
def test_a_zone_that_nbgrader_knows_is_read_as_it_reads_it(day, zone):
    text = f"{day} 12:30:00.250000 {zone}".strip()
    assert parse_timestamp(f"{text}\n") == parse_utc(text).replace(tzinfo=UTC)


@pytest.mark.quick
@pytest.mark.parametrize(
    "text, zone, hour",
    [
        ("2031-07-10 12:00:00 CEST", "UTC", 10),
        ("2031-07-10 12:00:00 PDT", "UTC", 19),
        ("2031-01-10 12:00:00 CST", "America/Chicago", 18),
        ("2031-01-10 12:00:00 CST", "Asia/Shanghai", 4),
        ("2031-01-10 12:00:00 +0100", "UTC", 11),
        ("2031-01-10 12:00:00 -03", "UTC", 15),
        ("2031-01-10T12:00:00Z", "Asia/Tokyo", 12),
        ("2031-01-10 1:00 PM", "UTC", 13),
        ("2031-01-10 12:00:00 CST", "UTC", None),
        ("2031-01-10 12:00:00 Mars/Olympus", "UTC", None),
        ("soon", "UTC", None),
    ],
)
def test_any_other_zone_is_read_rightly_or_not_at_all(text, zone, hour):
    time = parse_timestamp(text, [zone])
    assert (time and time.hour) == hour


def test_lateness_follows_the_zone_and_the_settings(tmp_path):
    stamps = {"cet": "12:30:00 CET", "est": "08:00:00 EST", "cst": "05:30:00 CST"}
    stamps |= {"la": "05:00:00 America/Los_Angeles"}
    kit = course(tmp_path, ZERO_IF_LATE, **{k: f"2031-01-10 {v}" for k, v in stamps.items()})
    students = kit.grade("ps1")
    assert [students[x]["score"] for x in stamps] == [1, 0, 1, 0]
    assert "time of submission is unknown" in " ".join(students["cst"]["attention"])
    write(tmp_path, {"nbgrader_config.py": f"{ZERO_IF_LATE}c.Exchange.timezone = 'US/Central'"})
    assert kit.grade("ps1")["cst"]["final"]
    write(tmp_path, {"nbgrader_config.py": f"{ZERO_IF_LATE}c.AssignLatePenalties.enabled = False"})
    assert set(scores(kit).values()) == {1}


def test_the_kernels_arguments_and_the_tag_to_skip(tmp_path):
    settings = (
        "c.ExecutePreprocessor.skip_cells_with_tag = 'slow'\n"
        "c.Execute.extra_arguments = ['--IPKernelApp.exec_lines=import given']\n"
        "c.Execute.iopub_timeout = 20\nc.LimitOutput.max_lines = 5\n"
    )
    cells = [CELLS[0], new_code_cell("k = 2", metadata={"tags": ["slow"]}), CELLS[1]]
    cells.append(new_code_cell("j = given.J", metadata={"tags": ["skip-execution"]}))
    cells.append(marked("test_j", "assert j == 5", points=1))
    stock = course(tmp_path / "stock", settings, cells)
    write(stock.root / "source/ps1", {"given.py": "J = 5"})
    ours = stock.copy(tmp_path / "ours")
    run("nbgrader", "autograde", "ps1", cwd=stock.root)
    assert scores(ours) == {"ada": 2}
    assert grades(ours.root / "gradebook.db") == grades(stock.root / "gradebook.db")


def test_a_setting_that_cannot_be_followed_is_refused_by_name(tmp_path):
    kit = course(tmp_path)
    write(
        tmp_path, {"own.py": "from nbgrader.preprocessors import Execute\nclass Mine(Execute): ..."}
    )
    for setting, name in {
        "c.Autograde.pre_convert_hook = lambda **k: 1": "c.Autograde.pre_convert_hook is set",
        "c.BaseConverter.post_convert_hook = 'os.getcwd'": "post_convert_hook is set",
        "c.Execute.timeout_func = lambda cell: 1": "c.Execute.timeout_func is set",
        "c.Execute.kernel_name = 'elsewhere'": "c.Execute.kernel_name is set",
        "c.Execute.enabled = False": "c.Execute.enabled is off",
        "c.Autograde.autograde_preprocessors.prepend(['own.Mine'])": "preprocessors has Mine",
        "c.CourseDirectory.notebook_id = 'p'": "c.CourseDirectory.notebook_id is set",
        "c.Autograde.create_student = False": "there is no student ada",
        "c.Execute.timeout = 'long'": "'timeout' trait",
        "1 / 0": "nbgrader_config.py: ZeroDivisionError",
    }.items():
        write(tmp_path, {"nbgrader_config.py": setting})
        assert name in kit.run("grade", "ps1", ok=False).stderr.splitlines()[-1], setting
    assert not grades(tmp_path / "gradebook.db")


def test_a_stray_notebook_in_the_source_changes_no_mark(tmp_path):
    kit, source = course(tmp_path), tmp_path / "source/ps1"
    shutil.copy(source / "p.ipynb", source / "p-Copy1.ipynb")
    write(source, {"Untitled.ipynb": "{"})
    assert "Passed over Untitled.ipynb, p-Copy1.ipynb" in kit.run("grade", "ps1").stderr
    assert kit.grade("ps1")["ada"]["max_score"] == 1
    (source / "p.ipynb").rename(source / "q.ipynb")
    assert "p.ipynb is part of ps1, but is no longer in" in kit.refuses("grade", "ps1")


def test_a_stray_that_got_into_the_gradebook_leaves_it_when_it_is_deleted(tmp_path):
    notebook = small_course(tmp_path, CELLS, files={"p-Copy1.ipynb": new_notebook(cells=CELLS)})
    kit = Kit(tmp_path)
    write(tmp_path / "submitted/ada/ps1", notebook)
    assert kit.grade("ps1")["ada"]["max_score"] == 2  # as `generate_assignment` would have it
    (tmp_path / "source/ps1/p-Copy1.ipynb").unlink()
    assert "p-Copy1.ipynb is no longer in the source" in kit.run("grade", "ps1").stderr
    ada = kit.grade("ps1")["ada"]
    assert (ada["score"], ada["max_score"], ada["final"]) == (1, 1, True)
    run("nbgrader", "export", cwd=tmp_path)
    assert (tmp_path / "grades.csv").read_text().strip().endswith("1.0,1.0")


def test_autotest_runs_the_solution_outside_the_source(tmp_path):
    solution = "import tools\nopen('made.txt', 'w').close()\nk = tools.K"
    cells = [marked("k", solution, solution=True), marked("test_k", "### AUTOTEST k", points=1)]
    templates = (
        "python3:\n  setup: ''\n  hash: '{{snippet}}'\n  dispatch: 'type({{snippet}})'\n"
        "  normalize: 'str({{snippet}})'\n  success: print('ok')\n"
        '  check: \'assert {{snippet}} == """{{value}}""", """{{message}}"""\'\n'
        "  templates:\n    default:\n      - test: '{{snippet}}'\n        fail: wrong\n"
    )
    notebook = small_course(tmp_path, cells, files={"tools.py": "K = 7"})
    write(tmp_path, {"autotests.yml": templates})
    write(tmp_path / "submitted/ada/ps1", notebook)
    write(tmp_path / "submitted/bo/ps1", with_cells(notebook, k="k = 8"))
    before = sorted((tmp_path / "source").rglob("*"))
    assert scores(Kit(tmp_path)) == {"ada": 1, "bo": 0}
    assert sorted((tmp_path / "source").rglob("*")) == before


def test_groups_excuses_and_adjustments(tmp_path):
    ours = {"groups": True, "excused": ["cy"], "adjustments": {"bo": -0.5}}
    settings = f"{ZERO_IF_LATE}c.Config.assignments = {{'ps1': {ours}}}"
    kit = course(tmp_path, settings, ada="2031-01-11 11:00:00 UTC")
    write(tmp_path, {"class.csv": "id,name,group\nada,Ada T,red\nbo,Bo M,red\ncy,Cy F,blue\n"})
    kit.run("roster", "class.csv")
    assert scores(kit) == {"ada": 0, "bo": 0, "cy": None}
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as gradebook:
        gradebook.update_or_create_student("bo")
        gradebook.update_or_create_submission("ps1", "bo").extension = timedelta(days=2)
        gradebook.db.commit()
    students = kit.grade("ps1")
    assert [students[x]["score"] for x in ("ada", "bo")] == [1, 0.5] and students["cy"]["excused"]
    write(tmp_path, {"nbgrader_config.py": "c.Config.assignments = {'ps9': {'groups': True}}"})
    assert "has 'ps9', and the course has not" in kit.refuses("grade", "ps1")


def test_a_kits_settings_can_name_an_nbgrader_assignment(tmp_path):
    kit = Kit(tmp_path / "kit")
    run("autograder", "init", "kit", "--empty", cwd=tmp_path)
    kit.run("status", ok=None)
    write(kit.course / "source/ps1", {"p.ipynb": new_notebook(cells=CELLS)})
    run("nbgrader", "generate_assignment", "ps1", cwd=kit.course)
    write(
        kit.course / "submitted/ada/ps1", with_cells(handout(kit.course / "release/ps1"), k="k=1")
    )
    settings = "config = Config(assignments={'ps1': Assignment(adjustments={'ada': -0.25})})"
    write(kit.root, {"grading_config.py": f"from autograder.config import *\n{settings}"})
    assert scores(kit) == {"ada": 0.75}
    assert "ps1: not verified" in kit.run("verify").stdout
