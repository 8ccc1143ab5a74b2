"""Whose each file of a download is."""

from datetime import datetime, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.config import Assignment, Config, Exercise
from autograder.course.roster import read_roster
from autograder.lms.download import sort_download
from autograder.lms.shared.archive import open_download
from autograder.lms.shared.students import Student
from tests import lms_samples
from tests.lms_samples import ADA, BO, CLASS, DOWNLOADS, WHEN

ONE = Assignment(exercises={"mse": Exercise(points=1)})
CONFIG = Config(assignments={"hw1": ONE, "hw2": ONE}, timezone="America/New_York")
LOCAL = ZoneInfo(CONFIG.timezone)
WORK = {pupil: pupil.name for pupil in CLASS}
PLAIN = [Student(id=f"s{p.number}", name=p.name, email=p.email) for p in CLASS]


def sort(files, roster=()):
    files = files if isinstance(files, dict) else dict.fromkeys(files, "")
    return sort_download(lms_samples.entries(files), "hw1", list(roster), CONFIG)


def paths(download):
    """The files of each student's last attempt."""
    return {s: [str(f.path) for f in tries[-1].files] for s, tries in download.attempts.items()}


def contents(download):
    return {
        student: [file.read(CONFIG.limits).decode() for file in tries[-1].files]
        for student, tries in download.attempts.items()
    }


@pytest.mark.parametrize("lms", DOWNLOADS)
@pytest.mark.parametrize("wrapper", ["", "week 3/again/"])
@pytest.mark.parametrize("write", [lms_samples.write_zip, lms_samples.write_folder])
def test_each_lms_with_no_roster(tmp_path, lms, wrapper, write):
    files = {wrapper + name: text for name, text in lms_samples.download(lms, WORK).items()}
    with open_download(write(tmp_path / "download.zip", files)) as entries:
        download = sort_download(entries, "hw1", [], CONFIG)
        assert contents(download) == {pupil.file_id(lms): [pupil.name] for pupil in CLASS}
    assert list(paths(download).values()) == [["hw1.ipynb"]] * 3
    assert download.unmatched == []


@pytest.mark.parametrize("lms", DOWNLOADS)
def test_each_lms_with_its_own_export_as_roster(tmp_path, lms):
    (tmp_path / "export.csv").write_bytes(lms_samples.template(lms))
    download = sort(lms_samples.download(lms, WORK), read_roster(tmp_path / "export.csv"))
    assert contents(download) == {pupil.roster_id(lms): [pupil.name] for pupil in CLASS}


@pytest.mark.parametrize("lms", DOWNLOADS)
def test_each_lms_with_a_plain_roster_that_lacks_somebody(lms):
    download = sort(lms_samples.download(lms, WORK), PLAIN[1:])
    assert contents(download) == {f"s{p.number}": [p.name] for p in CLASS[1:]}
    assert download.unmatched and all("not on the roster" in line for line in download.unmatched)


@pytest.mark.parametrize("lms", DOWNLOADS[:4])
def test_namesakes_are_reported(lms):
    roster = [Student(id="s1", name=ADA.name), Student(id="s2", name="Testwell, Ada")]
    download = sort(lms_samples.download(lms, {ADA: ""}), roster)
    assert download.attempts == {}
    assert "could be s1 (Ada Testwell) or s2" in download.unmatched[0]


def test_two_accounts_that_fit_one_student_are_reported():
    files = ["testwellada_4101_901_a.ipynb", "testwellada_4102_902_a.ipynb"]
    assert (sort(files, PLAIN).attempts, len(sort(files, PLAIN).unmatched)) == ({}, 2)
    download = sort(files, [Student(id="s1", name=ADA.name, aliases=["canvas:4102"])])
    assert download.attempts["s1"][0].origin.lms_id == "4102"
    assert download.unmatched[0].startswith(files[0])


def test_an_id_and_a_name_that_disagree_are_reported():
    roster = [Student(id="7301", name=BO.name), Student(id="s1", name=ADA.name)]
    download = sort(lms_samples.download("moodle", {ADA: ""}), roster)
    assert download.attempts == {} and "could be 7301" in download.unmatched[0]


@pytest.mark.parametrize(
    ("name", "student", "file"),
    [
        ("mocksonbo_LATE_4102_90002_hw1-2.ipynb", "4102", "hw1-2.ipynb"),
        ("team_1_4101_90001_hw1.ipynb", "4101", "hw1.ipynb"),
        ("ada_4101_90001_bo_LATE_4102_90002_a.ipynb", "4101", "bo_LATE_4102_90002_a.ipynb"),
        ("ada_7_15_hw1.ipynb", "7", "hw1.ipynb"),
        ("ada_7_15_bo_4102_90002_a.ipynb", "7", "bo_4102_90002_a.ipynb"),
        ("fakeleycy_4103_text.html", "4103", "text.html"),
        ("LATE_anon_k3Zr9_90004_hw1.ipynb", "anon_k3Zr9", "hw1.ipynb"),
        ("Ada Testwell_7301_assignsubmission_file_/a/hw1.ipynb", "7301", "a/hw1.ipynb"),
        ("Ada Testwell_7301_assignsubmission_file_my_hw.ipynb", "7301", "my_hw.ipynb"),
        ("Ada_7301_assignsubmission_file/bo_4102_90002_a.ipynb", "7301", "bo_4102_90002_a.ipynb"),
        ("Participant_7301_assignsubmission_file/hw1.ipynb", "7301", "hw1.ipynb"),
        ("lab_1_2_ada_attempt_2031-03-04-21-05-09_my_hw.ipynb", "ada", "my_hw.ipynb"),
        ("hw_1_a_test_attempt_2031-03-04-21-05-09_hw1.ipynb", "a_test", "hw1.ipynb"),
        ("88101-4402 - Ada Testwell - Mar 4, 2031 905 PM - a - b.py", "88101", "a - b.py"),
        ("88101-4402 - Ada Testwell - 4 mars 2031 21h05 - hw1.ipynb", "88101", "hw1.ipynb"),
    ],
)
def test_names(name, student, file):
    assert paths(sort([name])) == {student: [file]}


def test_canvas_marks_lateness_but_gives_no_time():
    attempts = sort(lms_samples.download("canvas", WORK, late=[BO])).attempts
    assert [tries[0].origin.marked_late for tries in attempts.values()] == [False, True, False]
    assert attempts["4102"][0].origin.submitted_at is None


@pytest.mark.parametrize("lms", ["blackboard", "brightspace"])
def test_attempts_are_oldest_first_in_the_courses_zone(lms):
    times = [datetime(2031, 3, 9, 0, 5), datetime(2031, 3, 9, 13, 5), datetime(2031, 4, 1, 12, 0)]
    files = {}
    for time in times:
        files |= lms_samples.download(lms, {ADA: ""}, when=time)
    attempts = sort(files).attempts[ADA.file_id(lms)]
    assert [a.origin.submitted_at for a in attempts] == [t.replace(tzinfo=LOCAL) for t in times]


@pytest.mark.parametrize(
    "name",
    [
        "HW_ada_attempt_2031-13-45-21-05-09_hw1.ipynb",
        "88101-4402 - Ada Testwell - Feb 31, 2031 905 PM/hw1.ipynb",
        "88101-4402 - Ada Testwell - sometime - hw1.ipynb",
    ],
)
def test_a_date_that_cannot_be_read_is_unknown(name):
    [[attempt]] = sort([name]).attempts.values()
    assert (attempt.origin.submitted_at, str(attempt.files[0].path)) == (None, "hw1.ipynb")


def test_a_blackboard_receipt_alone_is_an_attempt_with_no_files():
    files = lms_samples.download("blackboard", {BO: ""}, title="Lab_3")
    [attempt] = sort({n: t for n, t in files.items() if n.endswith(".txt")}).attempts["b_mockson"]
    assert (attempt.files, attempt.origin.name) == ((), BO.name)


@pytest.mark.parametrize("who", ["u42 Ada T", "Ada T - u42", "u42 - Ada T"])
def test_brightspace_with_a_username(who):
    download = sort([f"88101-4402 - {who} - Mar 4, 2031 905 PM/a.py"], [Student(id="u42")])
    assert download.attempts["u42"][0].origin.name == "Ada T"


def test_gradescope_groups_and_a_damaged_record():
    files = lms_samples.download("gradescope", WORK)
    name = "assignment_55_export/submission_metadata.yml"
    partner = "  - :name: Cy Dummy\n    :sid:\n    :email: cy@example.edu\n  - :name: Ada"
    files[name] = files[name].replace("Bo Mockson", "[Bo").replace("  - :name: Ada", partner)
    download = sort(files)
    assert list(download.attempts) == ["00123", "00125", "cy@example.edu"]
    assert contents(download)["cy@example.edu"] == [ADA.name]
    assert download.attempts["00123"][0].origin.submitted_at == WHEN.replace(tzinfo=timezone.utc)
    assert [line.split()[0] for line in download.unmatched] == [
        "assignment_55_export/submission_602"
    ]


def test_a_file_added_to_an_lms_download_needs_the_roster():
    files = lms_samples.download("canvas", {ADA: "", BO: ""}) | {"s3.ipynb": ""}
    assert sort(files).unmatched[0].startswith("s3.ipynb is not named like the rest")
    assert list(sort(files, PLAIN).attempts) == ["s1", "s2", "s3"]


def test_the_plain_layout():
    work = ["a.b.ipynb", "s1.ipynb", "s1.py", "s2.ZIP", "s3/x/y.txt", "s4.pdf", "s5.ipynb.txt"]
    strays = ["README.pdf", "class.zip", "hw1.ipynb", "index.html", "marks.csv", "notes.txt"]
    download = sort(work + strays)
    assert paths(download) == {
        "a.b": ["a.b.ipynb"],
        "s1": ["s1.ipynb", "s1.py"],
        "s2": ["s2.ZIP"],
        "s3": ["x/y.txt"],
        "s4": ["s4.pdf"],
        "s5": ["s5.ipynb.txt"],
    }
    assert [line.split()[0] for line in download.unmatched] == strays


def test_plain_files_match_by_id_email_or_name():
    download = sort(["S1.py", f"{BO.email}.py", "zoe_fakeley_odummy/a.py", "s9.py"], PLAIN)
    assert list(download.attempts) == ["s1", "s2", "s3"]
    assert "s9, who is not on the roster" in download.unmatched[0]


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["week3/s1.ipynb", "week3/s2.ipynb", "README.md"], ["s1", "s2"]),
        (["week3/s1/hw1.ipynb", "week3/s2/hw1.ipynb"], ["s1", "s2"]),
        (["week3/hw1/s1.ipynb", "week3/hw1/s2.ipynb"], ["s1", "s2"]),
        (["week3/more/s1.py", "week3/more/s2.py"], ["s1", "s2"]),
        (["submissions/s1.ipynb", "submissions.zip"], ["s1"]),
        (["hw1/s1.ipynb"], ["s1"]),
        (["s1/mine.ipynb", "s1/helper.py"], ["s1"]),
        (["s1/hw1.ipynb", "s1/draft.ipynb"], ["s1"]),
        (["s1/project/mine.ipynb"], ["s1"]),
        (["submitted/s1/hw1/hw1.ipynb", "submitted/s1/hw2/hw2.ipynb"], ["s1"]),
    ],
)
@pytest.mark.parametrize("roster", [[], PLAIN])
def test_an_enclosing_folder_or_the_only_student(files, students, roster):
    assert list(sort(files, roster).attempts) == students


def test_downloads_side_by_side_are_not_two_students():
    files = lms_samples.download("canvas", WORK)
    download = sort([f"{section}/{name}" for section in "AB" for name in files])
    assert download.attempts == {} and "whole class" in download.unmatched[0]


def test_nbgraders_layout_and_timestamps():
    download = sort(
        {
            "s1/hw1/hw1.ipynb": "",
            "s1/hw1/timestamp.txt": "2031-03-04 21:05:00.000000 UTC\n",
            "s1/hw2/hw2.ipynb": "",
            "s2/hw2/hw2.ipynb": "",
            "s3/a.py": "",
            "s3/timestamp.txt": "2031-03-04T21:05",
            "s4/a.py": "",
            "s4/timestamp.txt": "yesterday",
        }
    )
    assert paths(download) == {"s1": ["hw1/hw1.ipynb"], "s3": ["a.py"], "s4": ["a.py"]}
    times = [tries[0].origin.submitted_at for tries in download.attempts.values()]
    assert times == [WHEN.replace(tzinfo=timezone.utc)] * 2 + [None]


def test_unsafe_ids_and_collisions():
    download = sort(["o'dummy.py", "a,b.py", "a&b.py", "x_y.py", "x*y.py", "Cy.py", "cy.py"])
    assert paths(download) == {"o_dummy": ["o'dummy.py"], "x_y": ["x_y.py"]}
    assert len(download.unmatched) == 5


PIECES = ["_", "/", " - ", "1", "4101", "ada", ".py", ".txt", "LATE", "88-44", "hw1", " ", "é"]
PIECES += ["_assignsubmission_file", "_attempt_2031-03-04-21-05-09", "Mar 4, 2031 905 PM"]
NAMES = st.lists(st.sampled_from(PIECES), max_size=9).map(lambda p: f"a{''.join(p)}z")


@given(st.lists(NAMES, max_size=4), st.booleans())
def test_no_name_stops_the_rest(names, with_roster):
    files = lms_samples.download("moodle", {ADA: "mine"}) | dict.fromkeys(names, "")
    download = sort(files, PLAIN if with_roster else [])
    assert contents(download)["s1" if with_roster else "7301"] == ["mine"]
