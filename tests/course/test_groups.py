"""One hand-in, graded and marked once, that counts for every member."""

import zipfile

import pytest

from tests import lms_samples
from tests.lms_samples import ADA, BO, ZOE
from tests.small import DUE, work

ROSTER = """id,name,Group
ada,Ada Testwell,
bob,Bo Mockson,Team Red
cy,Cy Dummy,team red
13,Di Sampleton,Team 2
"""


@pytest.fixture
def kit(small):
    small.configure(lab={"due": DUE, "groups": True})
    small.roster(ROSTER)
    return small


def scores(students):
    return {name: each["score"] for name, each in students.items() if each["score"] is not None}


@pytest.mark.parametrize(
    "name",
    [
        "bob.ipynb",
        "bob+cy.ipynb",
        "cy_bob/lab.ipynb",
        "Team Red.ipynb",
        "team_red/work.ipynb",
        "teamred_4102_90001_lab.ipynb",
        "Team Red_13_assignsubmission_file/lab.ipynb",
        "Team Red-Bo Mockson_7302_assignsubmission_file_/lab.ipynb",
    ],
)
def test_work_counts_for_every_member(kit, name):
    students = kit.download({name: work(3)})
    assert scores(students) == {"bob": 3, "cy": 3} and len(students) == 4
    assert students["cy"]["group"] == "group-team-red"
    assert all(each.startswith("The time of") for each in students["cy"]["attention"])
    page = (kit.course / "feedback/cy/lab/lab.html").read_text()
    assert "Feedback for Cy Dummy" in page and "Team Red" in page


def test_it_is_marked_once_and_one_member_is_adjusted(kit):
    kit.download({"bob.ipynb": work(3, "Zero is arbitrary."), "ada.ipynb": work(1)})
    assert "by hand: 1." in kit.run("grade", "lab").stdout
    kit.mark_by_hand("lab", "group-team-red", 0.5)
    kit.configure(lab={"groups": True, "adjustments": {"cy": -1, "ada": -2, "eve": 1}})
    rows, warnings = kit.table("lab")
    assert {s: row["score"] for s, row in rows.items()} == {
        "13": "",
        "ada": "0",
        "bob": "3.5",
        "cy": "2.5",
    }
    assert (
        "stops at 0" in warnings and "adjustment for eve" in warnings and "cy 3 to 2.5" in warnings
    )
    pages = {s: (kit.course / f"feedback/{s}/lab/lab.html").read_text() for s in ("bob", "cy")}
    assert "adjusted your mark by -1" in pages["cy"] and "adjusted" not in pages["bob"]


@pytest.mark.parametrize("reverse", [False, True])
def test_of_different_work_the_latest_counts_and_a_person_is_told(kit, reverse):
    downloads = [
        {"bob/a.ipynb": work(1), "bob/timestamp.txt": "2031-03-04 10:00"},
        {"cy/a.ipynb": work(3), "cy/timestamp.txt": "2031-03-05 10:00"},
    ]
    for files in reversed(downloads) if reverse else downloads:
        students = kit.download(files)
    assert scores(students) == {"bob": 2.7, "cy": 2.7}
    assert "different work" in students["bob"]["attention"][0]
    kit.configure(lab={"due": DUE, "groups": True, "extensions": {"bob": "2031-03-06 17:00"}})
    assert scores(kit.grade("lab")) == {"bob": 3, "cy": 3}

    kit.submit({"lab.ipynb": work(2)}, "course/submitted/group-team-red/lab")
    assert scores(kit.grade("lab")) == {"bob": 2, "cy": 2}
    kit.run("attempts", "lab", "cy", "--choose", "2" if reverse else "1")
    students = kit.grade("lab")
    assert scores(students) == {"bob": 1, "cy": 1} and students["bob"]["attention"] == []


def test_names_from_two_groups_are_nobodys(kit):
    done = kit.run("grade", "lab", kit.submit({"ada+cy.ipynb": work(3), "13.ipynb": work(1)}))
    assert "names ada and cy, who are not one group" in done.stderr
    assert scores(kit.grade("lab")) == {"13": 1}


def test_new_groups_are_announced_and_can_be_kept_apart(kit):
    kit.download({"bob.ipynb": work(3)})
    assert kit.roster("id,name\nbob,Bo Mockson").stderr == ""
    assert "`group lab`" in kit.roster("id,group\nada,Team Red\ncy,Blue").stderr
    assert scores(kit.grade("lab")) == {"ada": 3, "bob": 3}
    kit.roster("id,group lab\nada,\nbob,Team Red\ncy,Team Red")
    assert scores(kit.grade("lab")) == {"bob": 3, "cy": 3}


@pytest.mark.parametrize(
    "lms, name",
    [
        ("canvas", "teamred_4101_90001_a.ipynb"),
        ("moodle", "Team Red_7303_assignsubmission_file/a.ipynb"),
    ],
)
def test_from_an_lmss_group_download_to_its_upload(small, lms, name):
    small.configure(lab={"groups": True, "lms_name": "HW 1"})
    small.roster(lms_samples.template(lms))
    rows = [f"{each.roster_id(lms)},{each.name},Team Red" for each in (ADA, BO)]
    small.roster("\n".join(["id,name,group", *rows]))
    small.download({name: work(3)})
    small.run(
        "export",
        "lab",
        "--format",
        lms,
        "--template",
        small.submit({"t.csv": lms_samples.template(lms)}) / "t.csv",
        "--output",
        "up.csv",
    )
    grades = lms_samples.read_grades(lms, (small.root / "up.csv").read_bytes())
    assert grades == {ADA: "7.50", BO: "7.50", ZOE: ""}
    small.run("export", "lab", "--format", "feedback", "--output", "f.zip")
    pages = {
        "canvas": ["4101.html", "4102.html"],
        "moodle": [name.replace("a.ipynb", "feedback.html")],
    }
    assert zipfile.ZipFile(small.root / "f.zip").namelist() == pages[lms]


def test_moodles_worksheet_gives_groups_and_their_time(small):
    small.configure(lab={"due": DUE, "groups": True})
    small.roster(
        "Identifier,Full name,Status,Group,Grade,Last modified (submission)\n"
        'Participant 1,Ada Testwell,Submitted - 1 day late,Red,,"5 March 2031, 12:00"\n'
        'Participant 2,Bo Mockson,Submitted - 1 day late,Red,,"5 March 2031, 12:00"\n'
        'Participant 3,Cy Dummy,Submitted,Default group,,"3 March 2031, 12:00"\n'
    )
    assert scores(small.download({"Red_3_assignsubmission_file/a.ipynb": work(3)})) == {
        "1": 2.7,
        "2": 2.7,
    }
