"""A kit and course stored in format 2, which every later version must open whole."""

import json
import shutil

import pytest

from tests.kits import REPOSITORY, lost
from tests.small import Small, warm_graders


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    root = tmp_path_factory.mktemp("stored") / "kit"
    shutil.unpack_archive(REPOSITORY / "tests/fixtures/course-format-2.zip", root)
    with warm_graders():
        yield Small(root)


def scores(students):
    return {name: each["score"] for name, each in students.items()}


def test_the_chosen_attempt_its_rubric_mark_and_a_penalty_are_kept(stored):
    (stored.course / "gradebook.db").unlink()  # so that the mark must come from the log
    students = stored.grade("temperature", "--force")
    assert scores(students) == {"ada": 3.5, "bo": 1.8, "cy": None, "007": None}
    feedback = stored.course / "feedback/ada/temperature/temperature.html"
    assert "The zero is arbitrary." in feedback.read_text()
    stored.run("attempts", "temperature", "ada", "--choose", "latest")
    assert stored.grade("temperature")["ada"]["score"] == 2


def test_groups_and_the_term_are_kept(stored):
    assert scores(stored.grade("project", "--force")) == {
        "ada": None,
        "bo": 3,
        "cy": 2,
        "007": None,
    }
    rows, _ = stored.table()
    assert (rows["bo"]["total"], rows["007"]["temperature"]) == ("36", "excused")


def test_papers_keep_their_numbers(stored):
    def papers():
        paths = (stored.course / "papers/quiz").glob("*.json")
        return {path.name: json.loads(path.read_bytes())["numbers"] for path in paths}

    before = papers()
    stored.run("release", "quiz")
    assert len(before) == 4 and papers() == before
    assert lost(stored.grade("quiz", "--force")["ada"]) == set()
