"""An nbgrader course, graded as it stands. Stock nbgrader is the oracle."""

import csv
import json
import re
import shutil
import zipfile
from datetime import datetime, timedelta

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from tests import nbgrader_course
from tests.kits import Kit, run
from tests.machine import HAS_LINUX_SANDBOX, needs_linux_sandbox
from tests.nbgrader_course import RIGHT, answered, cell, grades

FIRST, SECOND = "part 1.ipynb", "part2.ipynb"
DUE = datetime(2031, 3, 4, 17)


def book(folder):
    return Gradebook(f"sqlite:///{folder / 'marks.db'}", "stats")


def alike_in_both(blank):
    """Work on which stock nbgrader is at no fault."""
    wrong = answered(blank, double="def double(x):\n    return x + 1", half="half = 0.25", why="")
    wrong |= {"tools.py": "def load(name): 1 / 0", "data/n.csv": "10\n"}
    for name, text in {"test-double": "pass", "given": "LIMIT = 0"}.items():
        cells, index = cell(wrong, name)
        cells[index].source = text
    slow = answered(blank, total=f"{RIGHT['total']}\nwhile True: pass")
    del slow[SECOND]
    late = {"timestamp.txt": f"{DUE + timedelta(hours=30)} UTC"}
    return {"right": answered(blank) | late, "blank": blank, "wrong": wrong | late, "slow": slow}


def damaged(blank):
    """Right work that meets a fault of stock nbgrader's."""
    work = {name: answered(blank) for name in ("twice", "deleted", "retyped", "stripped", "text")}
    for name in ("double", "test-double", "why"):
        cells, index = cell(work["twice"], name)
        original, at = cell(blank, name)
        cells.insert(index + 1, original[at])
    for name in ("given", "test-double", "test_total", "tidy", "test_part"):
        list.pop(*cell(work["deleted"], name))
    for name, make in {"double": new_code_cell, "why": new_markdown_cell}.items():
        cells, index = cell(work["retyped"], name)
        cells[index] = make(RIGHT[name])
    for each in work["stripped"][FIRST].cells + work["stripped"][SECOND].cells:
        each.metadata.clear()
        del each["id"]
    for name in ("double", "test-double"):
        cells, index = cell(work["text"], name)
        cells[index]["cell_type"] = "markdown"
    work["pasted_last"], work["pasted_first"] = answered(blank), answered(blank)
    for name in ("given", "test-double"):  # a later test needs what the first one sets
        original, at = cell(blank, name)
        work["pasted_last"][FIRST].cells.append(original[at])
        work["pasted_first"][FIRST].cells.insert(0, original[at])
    renamed = answered(blank)
    work["renamed"] = {"a (1).ipynb": renamed.pop(SECOND), "b.ipynb": renamed.pop(FIRST), **renamed}
    warns = "import warnings\ndef double(x):\n    warnings.warn(f'{x}')\n"
    work["warns"] = answered(
        blank, double=f"{warns}    print(x, file=sys.stderr)\n    return 2 * x"
    )
    work["crashes"] = answered(blank)
    work["crashes"][FIRST].cells[5:5] = map(new_code_cell, ["os._exit(0)", "exit()", "input()"])
    return work


def never_tested(blank):
    """Wrong work, on which stock nbgrader would not run the test."""
    work = {name: answered(blank, double="double = abs") for name in ("skipped", "markdown")}
    cells, index = cell(work["skipped"], "test-double")
    cells[index].metadata.tags = ["skip-execution"]
    cells, index = cell(work["markdown"], "test-double")
    cells[index]["cell_type"] = "markdown"
    work["exits"] = answered(blank, double="def double(x):\n    os._exit(0)")
    return work


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    """The same course as stock nbgrader and as we graded it, our JSON, and the handout."""
    stock = tmp_path_factory.mktemp("nbgrader") / "stock"
    nbgrader_course.write(
        stock, {"nbgrader_config.py": nbgrader_course.CONFIG, "late.py": nbgrader_course.LATE}
    )
    nbgrader_course.write(stock / "masters/ps1", nbgrader_course.source())
    run("nbgrader", "generate_assignment", "ps1", cwd=stock)
    blank = nbgrader_course.handout(stock / "release/ps1")
    with book(stock) as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate=DUE)
        gradebook.add_student("right", first_name="Ada", last_name="van Testwell")
    for student, files in alike_in_both(blank).items():
        nbgrader_course.write(stock / "handed in" / student / "ps1", files)
    ours = Kit(stock).copy(stock.with_name("our course é"))
    run("nbgrader", "autograde", "ps1", cwd=stock, PYTHONPATH=str(stock))
    for student, files in (damaged(blank) | never_tested(blank)).items():
        nbgrader_course.write(ours.root / "handed in" / student / "ps1", files)
    before = contents(ours.root, "masters", "release", "handed in")
    students = ours.grade("ps1")
    assert contents(ours.root, "masters", "release", "handed in") == before
    return Kit(stock), ours, students, blank


def contents(root, *folders):
    paths = [path for folder in folders for path in (root / folder).rglob("*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def test_the_gradebook_is_stock_nbgraders_cell_for_cell(courses):
    stock, ours, students, _ = courses
    theirs, our = grades(stock.root / "marks.db"), grades(ours.root / "marks.db")
    assert {student: our[student] for student in theirs} == theirs
    scores = {student: students[student]["score"] for student in theirs}
    assert scores == {"right": 8, "blank": 2.75, "wrong": 4.6, "slow": 4.5}
    with book(ours.root) as gradebook:
        assert gradebook.find_assignment("ps1").duedate == DUE
        assert gradebook.find_student("right").last_name == "van Testwell"


def test_damage_costs_nothing_and_a_test_that_did_not_pass_earns_nothing(courses):
    _, ours, students, blank = courses
    rows = grades(ours.root / "marks.db")
    right = {name: row for name, row in rows["right"].items() if "penalty" not in name}
    for student in damaged(blank):
        assert {name: rows[student][name] for name in right} == right, student
    for student in never_tested(blank):
        assert (students[student]["score"], rows[student]["test-double"][0]) == (8, 0), student
    assert "Graded b.ipynb as part 1.ipynb." in students["renamed"]["notes"]
    assert "ended or crashed" in " ".join(students["crashes"]["notes"])


def test_graded_notebooks_hold_outputs_figures_and_the_sources_files(courses):
    stock, ours, students, _ = courses

    def outputs(kit, student):
        notebook = nbformat.read(kit.root / "autograded" / student / "ps1" / FIRST, 4)
        return [
            [(out.get("ename"), "image/png" in out.get("data", {})) for out in each.outputs]
            for each in notebook.cells
            if each.cell_type == "code" and "%%time" not in each.source
        ]

    for student in ("right", "blank", "wrong"):
        assert outputs(ours, student) == outputs(stock, student)
    assert [(None, True)] in outputs(ours, "right")
    assert (ours.root / "autograded/wrong/ps1/data/n.csv").read_text() == "1\n2\n3\n4\n"
    for path in ours.root.glob("autograded/*/ps1/*.ipynb"):
        nbformat.validate(json.loads(path.read_bytes()))


def test_stock_commands_work_afterwards_and_hand_marks_survive(courses, tmp_path):
    course = courses[0].copy(tmp_path / "course")
    with book(course.root) as gradebook:
        grade = gradebook.find_grade("why", "part 1", "ps1", "slow")
        grade.manual_score, grade.needs_manual_grade = 1.5, False
        gradebook.find_comment("why", "part 1", "ps1", "slow").manual_comment = "Nearly."
        gradebook.find_submission("ps1", "right").extension = timedelta(days=2)
        gradebook.db.commit()
    students = course.grade("ps1")
    assert (students["slow"]["score"], students["right"]["score"]) == (6, 10)

    run("nbgrader", "generate_feedback", "ps1", "--student=slow", cwd=course.root)
    assert "Nearly." in (course.root / "feedback/slow/ps1/part 1.html").read_text()
    again = ("autograde", "ps1", "--force", "--student=right")
    run("nbgrader", *again, cwd=course.root, PYTHONPATH=str(course.root))
    run("nbgrader", "export", cwd=course.root)
    assert "4 had not changed" in course.run("grade", "ps1").stdout
    course.run("export", "ps1", "--output", "ours.csv")
    for file, key in (("grades.csv", "student_id"), ("ours.csv", "student")):
        rows = csv.DictReader((course.root / file).read_text().splitlines())
        assert {row[key]: float(row["score"]) for row in rows} == pytest.approx(
            {name: each["score"] for name, each in students.items()}
        )


def test_a_download_a_roster_and_the_report(courses, tmp_path):
    course, blank = courses[1].copy(tmp_path / "course"), courses[3]
    shutil.rmtree(course.root / "handed in")
    for made in ("autograder_data", "marks.db"):  # it has never been released, either
        (shutil.rmtree if made != "marks.db" else type(tmp_path).unlink)(course.root / made)
    source = json.loads((course.root / "masters/ps1" / FIRST).read_bytes())
    source["metadata"]["kernelspec"]["name"] = "conda-env-stats-2019"
    nbgrader_course.write(course.root / "masters/ps1", {FIRST: source})
    secret = course.root / "masters/ps1" / FIRST
    markup = "<script>alert(1)</script><img src=x onerror=alert(1)>"
    shows = f"from IPython.display import *\ndisplay(HTML({markup!r}), Markdown({markup!r}))"
    work = answered(blank, why=markup, draw=shows, half=f"open({str(secret)!r})")
    with zipfile.ZipFile(course.root / "download.zip", "w") as download:
        for number, name in enumerate([FIRST, SECOND]):
            download.writestr(f"testwellada_101_{5000 + number}_{name}", json.dumps(work[name]))
        download.writestr(f"mocksonbo_102_6000_{FIRST}", json.dumps(work[FIRST])[:-9])
        download.writestr(f"mocksonbo_102_6001_{SECOND}", json.dumps(work[SECOND]))
    course.submit({"class.csv": "id,name\n101,Ada Testwell\n102,Bo Mockson\n103,Cy Fakeley"}, ".")
    course.run("roster", "class.csv")
    ada, bo, cy = course.grade("ps1", "download.zip").values()
    assert (ada["score"], bo["status"], cy["status"]) == (5.75, "unreadable", "missing")
    assert not HAS_LINUX_SANDBOX or "PermissionError" in " ".join(ada["attention"])
    graded = nbformat.read(course.root / "autograded/101/ps1" / FIRST, 4)
    shown = [c.source for c in graded.cells if c.cell_type == "markdown"]
    shown += [out.get("data", "") for c in graded.cells for out in c.get("outputs", [])]
    assert "alert(1)" in str(shown) and not re.search("<script|<img", str(shown))
    assert (course.root / "handed in/101/ps1" / SECOND).is_file()
    page = course.root / course.run("report", "ps1").stdout.removeprefix("Wrote ").rstrip(".\n")
    assert "One for names." in page.read_text() and "Bo Mockson" in page.read_text()


@needs_linux_sandbox
def test_a_test_that_the_sandbox_spoils_is_put_to_a_person(tmp_path):
    runs = "import os\nopen('s', 'w').close(); os.chmod('s', 0o700); assert os.access('s', os.X_OK)"
    cells = [nbgrader_course.solution("half"), nbgrader_course.marked("runs", runs, points=1)]
    cells.append(nbgrader_course.marked("is_half", "assert half == 0.5", points=1))
    notebook = {FIRST: nbformat.v4.new_notebook(cells=cells)}
    nbgrader_course.write(tmp_path, {"nbgrader_config.py": ""})
    nbgrader_course.write(tmp_path / "source/ps1", notebook)
    cells[0].source = "half = 2"
    nbgrader_course.write(tmp_path / "submitted/ada/ps1", notebook)
    ada = Kit(tmp_path).grade("ps1")["ada"]
    (reason,) = ada["attention"]
    assert reason.startswith("The source's own solution fails `part 1/runs` here too")


def test_a_data_set_of_many_files_and_a_time_zone(tmp_path):
    counts = "import glob, time\ntime.sleep(0.3)\nassert len(glob.glob('data/*/*')) == 1100"
    cells = [nbgrader_course.solution("half"), nbgrader_course.marked("counts", counts, points=1)]
    notebook = {FIRST: nbformat.v4.new_notebook(cells=cells)}
    settings = "c.Limits.disk_mb = 5\nc.Config.timezone = 'Asia/Tokyo'"
    nbgrader_course.write(tmp_path, {"nbgrader_config.py": settings})
    nbgrader_course.write(
        tmp_path / "source/ps1", notebook | {f"data/{n}/x": "" for n in range(1100)}
    )
    course = Kit(tmp_path)
    name = f"ps1_ada_attempt_2031-03-04-17-00-00_{FIRST}"  # Blackboard's, in local time
    assert course.grade("ps1", course.submit({name: notebook[FIRST]}))["ada"]["score"] == 1
    assert "2031-03-04 08:00" in (tmp_path / "submitted/ada/ps1/timestamp.txt").read_text()


def test_refusals(tmp_path):
    course, source = Kit(tmp_path), nbgrader_course.source()
    source[SECOND].metadata.kernelspec.update(name="ir", language="R")
    nbgrader_course.write(tmp_path / "source/ps1", source)
    course.submit({"nbgrader_config.py": ""}, ".")
    assert "part2.ipynb is in R, and only Python" in course.refuses("grade", "ps1")
    assert "has: ps1" in course.refuses("grade", "ps2")
    course.submit({"nbgrader_config.py": "c.Limits.memory = 1"}, ".")
    assert "c.Limits.memory" in course.refuses("grade", "ps1")
    course.submit({"nbgrader_config.py": "c.Config.timezone = 'Mars'"}, ".")
    assert "c.Config.timezone: 'Mars' is not a time zone" in course.refuses("grade", "ps1")
    course.submit({"nbgrader_config.py": "c.Config.late = 1"}, ".")
    assert "and no late" in course.refuses("grade", "ps1")
    course.submit({"nbgrader_config.py": "c.CourseDirectory.db_url = 'mysql://x'"}, ".")
    assert "Only a SQLite file" in course.refuses("grade", "ps1")


def test_in_a_kits_course_tests_stay_hidden_and_both_graders_agree(kit):
    source = nbgrader_course.source()
    del source[SECOND]
    nbgrader_course.write(kit.course / "source/ps1", source)
    run("nbgrader", "generate_assignment", "ps1", cwd=kit.course)
    released = (kit.course / "release/ps1" / FIRST).read_text()
    assert "double(1)" in released and not re.search(r"double\(21|One for names", released)
    blank = nbgrader_course.handout(kit.course / "release/ps1")
    cells, index = cell(blank, "double")
    cells[index].source = RIGHT["double"]
    nbgrader_course.write(kit.course / "submitted/ada/ps1", blank)
    run("nbgrader", "autograde", "ps1", cwd=kit.course)
    theirs = grades(kit.course / "gradebook.db")
    assert kit.grade("ps1")["ada"]["score"] == 3.5
    assert grades(kit.course / "gradebook.db") == theirs


def test_a_kits_assignment_of_the_same_name_never_replaces_an_nbgrader_one(tmp_path):
    kit = Kit.create(tmp_path / "kit")
    nbgrader_course.write(kit.course / "source/calculus", nbgrader_course.source())
    before = contents(kit.course, "source")
    for command in ("release", "grade"):
        assert "assignment of your own" in kit.refuses(command, "calculus")
    assert contents(kit.course, "source") == before
