"""A kit and course of each released format, which every later version must open whole."""

import json
import shutil
import sys

import pytest

from tests.kits import REPOSITORY, lost, run
from tests.small import Small, warm_graders


@pytest.fixture(scope="module", autouse=True)
def graders():
    with warm_graders():
        yield


@pytest.fixture
def stored(tmp_path):
    def unpack(number):
        shutil.unpack_archive(REPOSITORY / f"tests/fixtures/course-format-{number}.zip", tmp_path)
        return Small(tmp_path)

    return unpack


def scores(students):
    return {name: each["score"] for name, each in students.items()}


def test_format_1_keeps_its_marks_comments_and_penalties(stored):
    students = (kit := stored(1)).grade("temperature", "--force")
    assert {name: (each["status"], each["score"]) for name, each in students.items()} == {
        "ada": ("graded", 3.5),  # with half a point entered by hand, and an extension
        "bo": ("graded", 0.9),  # a day late
        "cy": ("unreadable", None),
        "007": ("missing", None),
    }
    assert students["bo"]["exercises"]["to_fahrenheit"]["mistakes"] == ["shifted_first"]
    feedback = kit.course / "feedback/ada/temperature/temperature.html"
    assert "Name the scale that has a true zero." in feedback.read_text()
    assert kit.run("verify", "--secrets", "1").stdout.count(": ok") == 2


def test_format_2_keeps_its_chosen_attempt_rubric_mark_groups_and_term(stored):
    ((kit := stored(2)).course / "gradebook.db").unlink()  # so the mark must come from the log
    students = kit.grade("temperature", "--force")
    assert scores(students) == {"ada": 3.5, "bo": 1.8, "cy": None, "007": None}
    feedback = kit.course / "feedback/ada/temperature/temperature.html"
    assert "The zero is arbitrary." in feedback.read_text()
    assert scores(kit.grade("project", "--force")) == {"ada": None, "bo": 3, "cy": 2, "007": None}
    assert "quiz is missing, and has no due time" in kit.table()[1]
    kit.edit("grading_config.py", "'quiz': {}", "'quiz': {'due': '2020-01-01 09:00'}")
    rows, _ = kit.table("--provisional")
    assert (rows["bo"]["total"], rows["007"]["temperature"]) == ("36", "excused")
    kit.run("attempts", "temperature", "ada", "--choose", "latest")
    assert kit.grade("temperature")["ada"]["score"] == 2


def test_format_3_keeps_its_new_name_withdrawal_leaver_group_and_solved_notebook(stored):
    """`temperature` was renamed. Cy's work on it was withdrawn, and Eli has left the course."""
    ((kit := stored(3)).course / "gradebook.db").unlink()
    students = kit.grade("temperature", "--force")
    assert scores(students) == {"ada": 3.5, "bo": 1.8, "cy": None, "007": None}
    feedback = kit.course / "feedback/ada/temperature/temperature.html"
    assert students["ada"]["final"] and "has a true zero." in feedback.read_text()
    assert scores(kit.grade("project", "--force")) == {"ada": None, "bo": 3, "cy": 3, "007": None}
    assert scores(kit.grade("variance", "--force")) == {"ada": 1, "bo": 0, "cy": None, "007": None}
    assert scores(kit.grade("quiz", "--force")) == {"ada": 3}
    kit.run("attempts", "temperature", "ada", "--choose", "latest")
    assert kit.grade("temperature")["ada"]["score"] == 1.5


@pytest.mark.parametrize("number, papers", [(1, 4), (2, 4), (3, 1)])
def test_papers_keep_their_numbers_and_originals_their_bytes(stored, number, papers):
    kit = stored(number)

    def kept():
        papers = kit.course.glob("papers/quiz/*.json")
        originals = (path for path in kit.course.glob("originals/*/*/*/*") if path.is_file())
        numbers = {path: json.loads(path.read_bytes())["numbers"] for path in papers}
        return numbers, {path: path.read_bytes() for path in originals}

    before = kept()
    kit.run("release", "quiz")
    assert lost(kit.grade("quiz", "--force")["ada"]) == set()
    assert len(before[0]) == papers and before[1] and kept() == before


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_stored_handout_checks_work_that_is_then_graded(stored, tmp_path_factory, number):
    kit = stored(number)
    folder = kit.unzip_handout("temperature", tmp_path_factory.mktemp("in") / "007")
    (folder / "temperature.ipynb").write_text(json.dumps(kit.model("temperature")))
    run(sys.executable, "-m", "pytest", cwd=folder)
    assert lost(kit.grade("temperature", folder.parent)["007"]) == set()


@pytest.mark.parametrize("number", [1, 2])
def test_every_hand_mark_counts_until_the_answer_or_its_helper_changes(tmp_path, number):
    """Ada's override is for code with a helper. The others deleted their written answer's cell."""
    shutil.unpack_archive(REPOSITORY / f"tests/fixtures/hand-marks-format-{number}.zip", tmp_path)
    kit = Small(tmp_path)
    if number == 1:  # which a corrected lesson does to an answer that has lost its cell
        kit.edit("exercises/temperature/lesson.py", "twice as warm", "twice as hot")
    students = kit.grade("temperature")
    assert scores(students) == {"ada": 2, "bo": 2.5, "cy": 2.5, "di": 2.5}
    for student, each in students.items():
        page = kit.course / f"feedback/{student}/temperature/temperature.html"
        assert each["final"] and f"A comment for {student}." in page.read_text()
    (original,) = kit.course.glob("originals/ada/temperature/*/*.ipynb")
    for old, new, waits in [
        ("body_heat = ...", "body_heat = 1", []),
        ("* 1.8", "* 0", ["to_fahrenheit"]),
    ]:
        ada = kit.download({"ada.ipynb": original.read_text().replace(old, new)}, "temperature")
        assert ada["ada"]["unmarked"] == waits
