"""Withdrawing a download, restoring an old copy, and closing a term."""

import json
import re
import shutil

import pytest

from tests import lms_samples, nbgrader_course
from tests.course.test_simulated_term import killed_at
from tests.kits import Kit, run
from tests.small import Small, work

ESSAY = "Its zero is arbitrary."


def scores(students):
    return {name: each["score"] for name, each in students.items()}


def stock_scores(kit):
    run("nbgrader", "export", cwd=kit.course)
    rows = [line.split(",") for line in (kit.course / "grades.csv").read_text().splitlines()]
    return {row[3]: float(row[rows[0].index("score")]) for row in rows[1:]}


@pytest.fixture
def kit(small):
    small.configure(lab={})
    small.roster("id,email\nada,ada@x.edu\nbo,bo@x.edu")
    lms_samples.write_zip(small.root / "week1.zip", {"ada.ipynb": work(3, ESSAY)})
    small.grade("lab", "week1.zip")
    small.mark("ada", 1)
    return small


@pytest.mark.parametrize("is_gone", [False, True])
def test_withdraw_takes_back_the_wrong_weeks_download(kit, is_gone):
    wrong = {"ada.ipynb": work(0), "bo.ipynb": work(1, "Week 2.")}
    assert scores(kit.download(wrong)) == {"ada": 0, "bo": 1}
    kit.mark_by_hand("lab", "bo", 0.5)
    originals = set(kit.course.glob("originals/*/lab/*/*.ipynb"))
    if is_gone:
        (kit.root / "download.zip").unlink()
    assert "for ada, bo" in kit.run("withdraw", "lab", "download.zip").stdout
    students = kit.grade("lab")
    assert scores(students) == {"ada": 4, "bo": None} and students["ada"]["final"]
    assert stock_scores(kit) == {"ada": 4, "bo": 0}
    assert all(path.exists() for path in originals)
    assert not list(kit.course.glob("[sfa]*/bo/lab/*.*ipynb"))
    assert "bo@x.edu" not in kit.run("send", "lab", "feedback", "--provisional").stdout
    assert "No work that counted" in kit.run("withdraw", "lab", "download.zip").stdout
    assert scores(kit.download(wrong)) == {"ada": 0, "bo": 1.5}


def test_downloads_of_one_name_are_told_apart_and_shared_work_stays(kit):
    kit.download({"ada.ipynb": work(3, ESSAY), "bo.ipynb": work(1)})
    kit.download({"bo.ipynb": work(2)})
    kit.run("withdraw", "lab", "week1.zip")
    assert scores(kit.grade("lab")) == {"ada": 4, "bo": 2}
    (kit.root / "download.zip").unlink()
    first, _ = re.findall(r"(\w{8}) \(download", kit.refuses("withdraw", "lab", "download.zip"))
    assert "Other downloads of that name" in kit.run("withdraw", "lab", first).stderr
    assert scores(kit.grade("lab")) == {"ada": None, "bo": 2}
    assert "never taken in" in kit.refuses("withdraw", "lab", "other.zip")


def test_a_staff_copy_goes_with_its_download_unless_it_was_edited(kit):
    kit.download({"ada.ipynb": work(0), "bo.ipynb": work(1)})
    kit.submit({"ada/lab/notes.txt": "Odd.", "bo/lab/lab.ipynb": work(2)}, "course/submitted")
    assert "A staff copy still counts for bo." in kit.run("withdraw", "lab", "download.zip").stderr
    assert scores(kit.grade("lab")) == {"ada": 4, "bo": 2}


def test_no_file_in_submitted_is_lost(kit):
    kit.configure("limits=Limits(file_mb=1),", lab={})
    folder = kit.course / "submitted/ada/lab"
    stays = {"model.bin": bytes(2 << 20), ".git/HEAD": b"ref", ".notes": b"mine"}
    moves = {"site-packages/own.py": b"x = 1", "lab.ipynb": b"{" * (2 << 20)}
    kit.submit(stays | moves, folder)
    kit.download({"ada/lab.ipynb": work(1), "ada/timestamp.txt": "2031-01-01 09:00"})
    kit.run("attempts", "lab", "ada", "--choose", "1")
    assert (folder / "lab.ipynb").read_text() == work(3, ESSAY)
    assert all((folder / name).read_bytes() == data for name, data in stays.items())
    kept = {path.read_bytes() for path in kit.course.glob("originals/**/*") if path.is_file()}
    assert kept >= set(moves.values())


@pytest.mark.parametrize("write", range(1, 8))
def test_work_put_in_after_a_kill_is_graded(kit, write):
    lms_samples.write_zip(kit.root / "late.zip", {"ada.ipynb": work(1)})
    with killed_at(write):
        kit.run("grade", "lab", "late.zip")
    kit.submit({"lab.ipynb": work(2, note="mended")}, "course/submitted/ada/lab")
    assert kit.grade("lab")["ada"]["score"] == 2


@pytest.mark.parametrize(
    "restored",
    [
        "submitted",
        "originals",
        "marks",
        "results receipts autograded feedback manifests history",
        "gradebook.db",
        "submitted originals",
        "marks gradebook.db",
    ],
)
def test_an_old_copy_changes_no_mark_unnoticed(kit, tmp_path, restored):
    kit.grade("lab")
    old = kit.copy(tmp_path / "old")
    kit.download({"ada/a.ipynb": work(2, ESSAY), "ada/timestamp.txt": "2031-01-01 09:00"})
    kit.mark("ada", 0.5)
    kit.accept()
    assert kit.grade("lab")["ada"]["score"] == 2.5
    for name in restored.split():
        shutil.rmtree(kit.course / name, ignore_errors=True)
        (old.course / name).replace(kit.course / name)
    for _ in range(2):
        ada = kit.grade("lab")["ada"]
        if restored in ("submitted originals", "marks gradebook.db"):
            assert not ada["final"] and "Before, the mark was 2.5" in ada["attention"][-1]
        else:
            assert ada["score"] == 2.5
    kit.accept()
    assert kit.grade("lab")["ada"]["final"]


@pytest.mark.parametrize("archive", ["../last year", "archive/2030"])
def test_next_term_leaves_an_archive_that_opens_and_starts_empty(kit, archive):
    kit.configure(lab={"due": "2020-01-01 09:00", "adjustments": {"ada": -1}, "excused": ["bo"]})
    before = kit.grade("lab")
    secret = json.loads((kit.course / "autograder.json").read_text())["secret"]
    assert "Set this term's `due` for lab" in kit.run("next-term", archive).stderr
    assert Small(kit.root / archive).grade("lab") == before
    assert not [path for path in kit.course.rglob("*") if "ada" in path.parts]
    assert secret not in (kit.course / "autograder.json").read_text()
    assert "not empty" in kit.refuses("next-term", archive)

    kit.roster("id,email\nada,ada@x.edu\ncy,cy@x.edu")
    assert scores(kit.grade("lab")) == {"ada": None, "cy": None}
    assert "Set its `due`" in kit.table()[1]
    assert "bo@" not in kit.run("send", "lab", "papers").stdout
    ada = kit.download({"ada/a.ipynb": work(3, ESSAY), "ada/timestamp.txt": "2031-01-01 09:00"})[
        "ada"
    ]
    assert (ada["adjustment"], ada["unmarked"]) == (0, ["why_offset"])
    assert "before this term began" in ada["attention"][-1]


@pytest.mark.parametrize("command", [("next-term", "../archive"), ("rename", "lab", "first")])
def test_a_command_that_was_stopped_halfway_is_finished_first(kit, command):
    kit.edit("grading_config.py", "\nlab", "\n# No other name is like it.\nlab")
    with killed_at(2):
        kit.run(*command)
    assert f"run: autograder {command[0]}" in kit.refuses("status")
    kit.run(*command)
    holder = Small(kit.root / "../archive") if command[0] == "next-term" else kit
    assert holder.table("--provisional")[0]["ada"]["total"] == "100"


def test_an_nbgrader_course_is_renamed_and_archived(tmp_path):
    cells = [nbgrader_course.solution("half"), nbgrader_course.marked("t", "assert half", points=1)]
    notebook = {"a.ipynb": nbgrader_course.new_notebook(cells=cells)}
    course = Kit(nbgrader_course.write(tmp_path / "course", {"nbgrader_config.py": ""}))
    for place in ("source", "submitted/ada"):
        nbgrader_course.write(course.root / place / "ps1", notebook)
    course.grade("ps1")
    run("nbgrader", "db", "student", "add", "ada", "--email", "ada@x.edu", cwd=course.root)
    course.submit({"class.csv": "id,email\nada,bo@x.edu\nbo,ada@x.edu"}, ".")
    assert "has the email of ada" in course.refuses("roster", "class.csv")
    course.run("rename", "ps1", "HW 1")
    assert course.grade("HW 1")["ada"]["score"] == 1
    settings = course.root / "nbgrader_config.py"
    settings.write_text(f"c.CourseDirectory.root = {str(course.root)!r}")
    assert "would still use" in course.refuses("next-term", "../archive")
    settings.write_text("")
    course.run("next-term", "../archive")
    assert Kit(tmp_path / "archive").grade("HW 1")["ada"]["score"] == 1
    nbgrader_course.write(course.root / "submitted/bo/HW 1", notebook)
    assert scores(course.grade("HW 1")) == {"bo": 1}


def test_a_resit_is_for_its_students_alone(tmp_path, warm):
    kit = Small.create(tmp_path / "kit", "lab", personal=["resit"])
    kit.configure(lab={}, resit={"only": ["bo"], "replaces": "lab", "cap": 40})
    kit.roster("id,email\nada,ada@x.edu\nbo,bo@x.edu")
    kit.run("release")
    assert {path.stem for path in (kit.course / "handouts/resit").iterdir()} == {"bo"}
    assert re.findall(r"\w+@", kit.run("send", "resit", "papers").stdout) == ["bo@"]
    kit.download({"ada.ipynb": work(1), "bo.ipynb": work(1)})
    assert scores(kit.download({"ada.ipynb": work(2), "bo.ipynb": work(2)}, "resit")) == {"bo": 2}
    rows, _ = kit.table()
    assert [(row["resit"], row["total"]) for row in rows.values()] == [("", "25"), ("50", "40")]


def test_the_solutions_are_run_and_hold_no_guide_or_hidden_check(released, tmp_path):
    kit, name = released.copy(tmp_path / "kit"), "linear_regression"
    kit.run("release", name, "--solutions")
    notebook, page = (
        (kit.course / f"handouts/{name}-solutions.{ending}").read_text()
        for ending in ("ipynb", "html")
    )
    answers, guides = zip(
        *json.loads((kit.course / f"manifests/{name}.json").read_text())["written"].values()
    )
    outputs = [x for cell in json.loads(notebook)["cells"] for x in cell.get("outputs", [])]
    assert any("image/png" in x.get("data", {}) for x in outputs) and "data:image/png" in page
    assert not [x for x in outputs if x["output_type"] == "error"]
    for text in (notebook, page):
        assert "return X @ w" in text and "    raise NotImplementedError" not in text
        assert all(re.search(r"[a-z]+ [a-z]+ [a-z]+", each)[0] in text for each in answers)
        assert not any(" ".join(each.split()[:6]) in text for each in guides)
        assert "Marking guide" not in text and "test_hidden" not in text
