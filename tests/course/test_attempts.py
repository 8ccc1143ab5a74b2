"""Which attempt counts, whatever is graded when."""

import json
import shutil
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests import lms_samples
from tests.lms_samples import ADA, BO
from tests.small import FIXTURE, Small, work

ON_TIME = datetime(2031, 3, 4, 12, 0)
LATE = ON_TIME + timedelta(days=3)
FOLDER = "course/submitted/{}/lab"


def blackboard(content, when=ON_TIME, filename="lab.ipynb"):
    return lms_samples.download("blackboard", {ADA: content}, when=when, filename=filename)


def brightspace(content, minutes, filename):
    when = ON_TIME + timedelta(minutes=minutes)
    return lms_samples.download("brightspace", {ADA: content}, when=when, filename=filename)


def only(students):
    (student,) = students.values()
    return student


def on_attempts(student):
    """The reasons for a person to look, other than that these downloads give no times."""
    return [each for each in student["attention"] if not each.startswith("The time of")]


def test_canvas_numbers_its_files_in_order(small):
    small.download({"ann_101_5090_hw-1.ipynb": work(3)})
    ann = only(small.download({"ann_101_5001_hw.ipynb": work(1)}))
    assert (ann["score"], on_attempts(ann)) == (3, [])
    assert "hw-1.ipynb, the latest readable one of 2" in ann["notes"][0]


@pytest.mark.parametrize(
    "name", ["ann_101_5001_hw.ipynb", "101.ipynb", "Ann_101_assignsubmission_file/a.ipynb"]
)
@pytest.mark.parametrize("handed_in", ["{", work(1)])
def test_a_repair_stands_when_the_same_download_is_graded_again(small, name, handed_in):
    small.download({name: handed_in})
    repair = small.submit({"lab.ipynb": work(3)}, FOLDER.format(101)) / "lab.ipynb"
    for _ in range(2):
        ann = only(small.download({name: handed_in}))
        assert (ann["score"], on_attempts(ann), repair.read_text()) == (3, [], work(3))


def test_a_repair_keeps_its_time_and_yields_only_to_newer_work(small):
    small.download(blackboard("{", LATE))
    shutil.rmtree(small.root / FOLDER.format("atestwell"))
    small.submit({"mended.ipynb": work(3)}, FOLDER.format("atestwell"))
    assert only(small.grade("lab"))["score"] == 2.1
    assert only(small.download(blackboard(work(1))))["score"] == 2.1
    small.submit({"timestamp.txt": "2031-03-04 10:00"}, FOLDER.format("atestwell"))
    assert only(small.grade("lab"))["score"] == 3
    assert only(small.download(blackboard(work(2), LATE + timedelta(hours=1))))["score"] == 1.4


@pytest.mark.parametrize("name, content", [("lab.pdf", "%PDF-1.4"), ("lab.ipynb", work(1)[:99])])
@pytest.mark.parametrize("lms", ["canvas", "moodle", "blackboard"])
def test_later_work_that_cannot_be_read_asks_for_a_person(small, lms, name, content):
    small.download(lms_samples.download(lms, {ADA: work(3)}, when=ON_TIME))
    ada = only(small.download(lms_samples.download(lms, {ADA: content}, when=LATE, filename=name)))
    assert (ada["score"], ada["late_penalty"]) == (3, 0)
    assert "Attempt 2 could not be read" in ada["attention"][0]
    small.run("attempts", "lab", ada["student"], "--choose", "1")
    assert on_attempts(only(small.grade("lab"))) == []


@pytest.mark.parametrize("times", [(ON_TIME, LATE), (LATE, ON_TIME)])
def test_the_same_work_has_the_time_of_its_first_arrival(small, times):
    for number, when in enumerate(times):
        ada = only(small.download(blackboard(work(3), when, f"copy{number}.ipynb")))
    assert (ada["score"], ada["late_penalty"], ada["attention"]) == (3, 0, [])
    assert (
        only(small.download(blackboard(work(3, note="new"), LATE + timedelta(hours=1))))["score"]
        == 2.1
    )


@pytest.mark.parametrize("minutes", [2, -2, 200])
@pytest.mark.parametrize("together", [True, False])
def test_a_script_that_comes_by_itself_is_part_of_the_attempt(small, minutes, together):
    notebook, helper = brightspace(work(3), 0, "lab.ipynb"), brightspace("x = 1", minutes, "u.py")
    for files in [notebook | helper] if together else [helper, notebook]:
        ada = only(small.download(files))
    assert (ada["score"], on_attempts(ada)) == (3, [])
    assert "u.py came separately" in " ".join(ada["notes"])


def test_a_script_that_answers_as_much_is_a_new_attempt(small):
    script = "def to_fahrenheit(c): return c * 1.8 + 32\nbody_heat = 97.9"
    files = brightspace(work(1), 0, "lab.ipynb") | brightspace(script, 2, "lab.py")
    assert only(small.download(files))["score"] == 3


def test_a_script_that_answers_less_replaces_only_its_namesake(small):
    whole = "def to_fahrenheit(c): return c * 1.8 + 32\nbody_heat = 97.9"
    small.download(brightspace(whole, 0, "lab.py"))
    ada = only(small.download(brightspace("body_heat = 97.9", 100, "part.py")))
    assert ada["score"] == 3 and "later script that answers less" in ada["attention"][0]
    ada = only(small.download(brightspace("body_heat = 97.9  # again", 200, "lab.py")))
    assert (ada["score"], ada["attention"]) == (1, [])


def worksheet(status, time):
    return (
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n"
        f'Participant 7301,Ada Testwell,Submitted for grading{status},,10,"{time}"\n'
        "Participant 13,Bo Mockson,No submission - Assignment is overdue by: 3 days,,10,-\n"
    )


@pytest.mark.parametrize(
    "time",
    [
        "Friday, 7 March 2031, 12:00 PM",
        "Friday, March 7, 2031, 12:00 PM",
        "Freitag, 7. März 2031, 12:00",
        "2031-03-07 12:00",
    ],
)
def test_moodles_worksheet_gives_the_time(small, time):
    small.download(lms_samples.download("moodle", {ADA: work(3)}))
    assert small.roster(worksheet(" - 3 days late", time)).stderr == ""
    ada = small.grade("lab")["7301"]
    assert (ada["score"], ada["attention"]) == (2.1, [])


@pytest.mark.parametrize(
    "time", ["07/03/2031 12:00", "7 March 2031", "vendredi 7 mars 2031, 12:00"]
)
def test_a_time_that_is_not_clear_is_not_guessed(small, time):
    assert "line 2" in small.roster(worksheet(" - 3 days late", time)).stderr
    ada = small.download(lms_samples.download("moodle", {ADA: work(3)}))["7301"]
    assert ada["score"] == 3 and "marked this late" in ada["attention"][0]


def test_each_worksheet_times_its_own_download(small):
    small.roster(worksheet("", "4 March 2031, 12:00"))
    small.download(lms_samples.download("moodle", {ADA: work(1)}))
    small.roster(worksheet(" - 3 days late", "7 March 2031, 12:00"))
    ada = small.grade("lab")["7301"]
    assert ada["score"] == 1 and "Grade the newest download" in ada["attention"][0]
    assert small.download(lms_samples.download("moodle", {ADA: work(3)}))["7301"]["score"] == 2.1
    small.run("attempts", "lab", "7301", "--choose", "1")
    assert small.grade("lab")["7301"]["score"] == 1
    assert "2031-03-07 12:00" in small.run("attempts", "lab", "7301").stdout


@pytest.mark.parametrize("given_to", ["roster", "export"])
def test_an_earlier_worksheet_does_not_time_a_later_attempt(small, given_to):
    small.roster(worksheet("", "4 March 2031, 12:00"))
    small.download(lms_samples.download("moodle", {ADA: work(1)}))
    ada = small.download(lms_samples.download("moodle", {ADA: work(3)}))["7301"]
    assert "time of submission is unknown" in ada["attention"][-1]
    small.submit({"new.csv": worksheet(" - 3 days late", "7 March 2031, 12:00")}, ".")
    upload = ["lab", "--format", "moodle", "--output", "out.csv", "--template"]
    small.run(given_to, *upload * (given_to == "export"), "new.csv")
    ada = small.grade("lab")["7301"]
    assert ada["score"] == 2.1 and "time of submission" not in str(ada["attention"])


@pytest.mark.parametrize("roster", [worksheet("", "-"), "id,name\n13,Bo Mockson", None])
def test_a_moodle_groups_number_is_not_a_participants(small, roster):
    if roster:
        small.roster(roster)
    small.download({"Bo Mockson_13_assignsubmission_file/a.ipynb": work(3)})
    files = {"Team Red_13_assignsubmission_file/a.ipynb": work(1)}
    done = small.run("grade", "lab", small.submit(files), ok=None)
    assert "Team Red" in done.stderr and "group" in done.stderr
    assert small.grade("lab")["13"]["score"] == 3


def test_an_unknown_order_is_said_and_the_instructor_chooses(small):
    for score in (3, 1, 3):
        ada = only(small.download({"ada.ipynb": work(score)}))
    assert ada["score"] == 1 and "order of attempts 1 and 2 cannot be known" in ada["attention"][0]
    listing = small.run("attempts", "lab", "ada").stdout
    assert [line[0] for line in listing.splitlines() if "<- counts" in line] == ["2"]
    kept = [line.strip() for line in listing.splitlines() if "originals/" in line]
    assert [(small.root / path).read_text() for path in kept] == [work(3), work(1)]

    assert "ada 1 to 3" in small.run("attempts", "lab", "ada", "--choose", "1").stderr
    ada = only(small.grade("lab"))
    assert (ada["score"], on_attempts(ada)) == (3, [])
    assert (small.root / FOLDER.format("ada") / "lab.ipynb").read_text() == work(3)
    ada = only(small.download({"ada.ipynb": work(2)}))
    assert ada["score"] == 3 and "arrived after attempt 1 was chosen" in ada["attention"][0]
    small.run("attempts", "lab", "ada", "--choose", "latest")
    assert only(small.grade("lab"))["score"] == 2
    assert "from 1 to 3" in small.refuses("attempts", "lab", "ada", "--choose", "4")
    assert "no submission from a student with the id bo" in small.refuses("attempts", "lab", "bo")


@pytest.mark.parametrize("harm", ["changed", "deleted", "log"])
def test_a_damaged_original_affects_one_student(small, harm):
    earlier = lms_samples.download("blackboard", {ADA: work(1)}, when=ON_TIME - timedelta(1))
    files = earlier | lms_samples.download("blackboard", {ADA: work(2), BO: work(3)}, when=ON_TIME)
    small.download(files)
    folder = small.course / "originals/atestwell/lab"
    (original,) = (path for path in folder.glob("*/*") if path.read_text() == work(2))
    if harm == "deleted":
        original.unlink()
    else:
        (folder / "attempts.json" if harm == "log" else original).write_text(
            work(3)[harm == "log" :]
        )
    ada, bo = small.grade("lab").values()
    assert (ada["status"], ada["score"], bo["score"]) == ("error", None, 3)
    assert "originals/atestwell/lab" in ada["attention"][0]
    if harm == "log":
        (folder / "attempts.json").unlink()
    assert small.download(files)["atestwell"]["score"] == 2


CONTENTS = [work(1), work(2), work(3), work(3, note="again"), "{"]


@settings(max_examples=12, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["canvas", "blackboard"]),
    st.lists(st.sampled_from(CONTENTS), min_size=2, max_size=4),
    st.data(),
)
def test_downloads_in_any_order_give_the_same_marks(small, lms, contents, data):
    """Each student gets the same downloads in an order of their own, some of them twice."""
    numbers = list(range(len(contents)))
    orders = [numbers + numbers[:2]] + [
        data.draw(st.permutations(numbers + numbers[:2])) for _ in range(3)
    ]
    with tempfile.TemporaryDirectory() as folder:
        kit = small.copy(Path(folder) / "kit")
        for step in zip(*orders):
            names = {
                "canvas": lambda s, n: f"s{'_LATE' * (n > 0)}_{s + 1}_{500 + n}_a.ipynb",
                "blackboard": lambda s, n: f"lab_s{s}_attempt_2031-03-0{4 + n}-12-00-00_a.ipynb",
            }
            students = kit.download({names[lms](s, n): contents[n] for s, n in enumerate(step)})
    marks = {(s["score"], s["late_penalty"], bool(s["attention"])) for s in students.values()}
    assert len(marks) == 1
    readable = [each for each in contents if each != "{"]
    if readable:
        days = contents.index(readable[-1]) if lms == "blackboard" else 0
        score = min(CONTENTS.index(readable[-1]) + 1, 3)
        assert marks.pop()[0] == pytest.approx(score * (1 - days / 10))


def test_format_1_is_migrated_with_every_original(tmp_path, warm):
    shutil.unpack_archive(FIXTURE, tmp_path / "kit")
    kit = Small(tmp_path / "kit")
    kit.submit({"0123456789ab/draft.ipynb": work(1)}, "course/originals/ada/temperature")
    before = {path: path.read_bytes() for path in kit.course.glob("originals/*/*/*/*")}
    students = kit.grade("temperature")
    assert json.loads((kit.course / "autograder.json").read_text())["format"] == 3
    assert {s: (each["score"], each["attention"]) for s, each in students.items() if s != "cy"} == {
        "ada": (3.5, []),
        "bo": (0.9, []),
        "007": (None, []),
    }
    assert "cut short" in students["cy"]["attention"][0]
    listed = "".join(
        kit.run("attempts", path.parents[1].name, path.parents[2].name).stdout for path in before
    )
    assert all(str(path.relative_to(kit.course)) in listed for path in before)

    # What format 1 had already seen is not new, and a repair still works.
    kit.submit({"temperature.ipynb": work(3)}, "course/submitted/cy/temperature")
    (broken,) = (data for path, data in before.items() if path.parents[2].name == "cy")
    students = kit.download({"ada.ipynb": work(1), "cy.ipynb": broken}, "temperature")
    assert (students["ada"]["score"], students["cy"]["score"]) == (3.5, 3)
    assert before == {path: path.read_bytes() for path in before}


def test_work_that_format_1_withdrew_counts_again_and_a_person_is_asked(tmp_path, warm):
    shutil.unpack_archive(FIXTURE, tmp_path / "kit")
    kit = Small(tmp_path / "kit")
    kit.submit({"0123456789ab/first.ipynb": work(3)}, "course/originals/cy/temperature")
    cy = kit.grade("temperature")["cy"]
    assert cy["score"] == 3 and "cut short" in cy["attention"][0]
