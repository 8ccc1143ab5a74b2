"""A kit and course that version 1.0 stored, which every later version must open whole."""

import json
import shutil
import sys

import pytest

from tests.kits import REPOSITORY, Kit, lost, run


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(REPOSITORY / "tests/fixtures/course-format-1.zip", tmp_path / "kit")
    return Kit(tmp_path / "kit")


def test_marks_comments_and_penalties_are_kept(stored):
    students = stored.grade("temperature", "--force")
    assert {name: (each["status"], each["score"]) for name, each in students.items()} == {
        "ada": ("graded", 3.5),  # with half a point entered by hand, and an extension
        "bo": ("graded", 0.9),  # a day late
        "cy": ("unreadable", None),
        "007": ("missing", None),
    }
    assert students["bo"]["exercises"]["to_fahrenheit"]["mistakes"] == ["shifted_first"]
    feedback = stored.course / "feedback/ada/temperature/temperature.html"
    assert "Name the scale that has a true zero." in feedback.read_text()


def test_its_checks_are_still_sound(stored):
    assert stored.run("verify", "--secrets", "1").stdout.count(": ok") == 2


def test_papers_keep_their_numbers(stored):
    def papers():
        paths = (stored.course / "papers/quiz").glob("*.json")
        return {path.name: json.loads(path.read_bytes())["numbers"] for path in paths}

    before = papers()
    stored.run("release", "quiz")
    assert len(before) == 4 and papers() == before
    assert lost(stored.grade("quiz")["ada"]) == set()


def test_its_handout_checks_work_that_is_then_graded(stored, tmp_path):
    folder = stored.unzip_handout("temperature", tmp_path / "in/007")
    (folder / "temperature.ipynb").write_text(json.dumps(stored.model("temperature")))
    run(sys.executable, "-m", "pytest", cwd=folder)
    assert lost(stored.grade("temperature", folder.parent)["007"]) == set()
