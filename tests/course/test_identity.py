"""Ordinary edits during a term move no mark to anybody else, and lose none."""

import re
import shutil

import pytest

from autograder.marking import rubric, undo
from autograder.marking.access import Marker
from tests.kits import lost, run
from tests.small import DUE, Small, work

ROSTER = "id,name,email\n1,Ada Testwell,a@x.edu\n2,Bo Mockson,b@x.edu\n3,Cy Fakeley,c@x.edu\n"
ESSAY = "Its zero is arbitrary."


def scores(students):
    return {name: each["score"] for name, each in students.items()}


@pytest.fixture
def graded(small):
    small.configure(lab={})
    small.roster(ROSTER)
    small.download({f"{n}.ipynb": work(n) for n in (1, 2, 3)})
    return small


@pytest.mark.parametrize("options", [[], ["--replace"]])
@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("id,name,email\n1,Al New,n@x.edu\n2,Ada Testwell,a@x.edu\n3,Bo Mockson,b@x.edu", 3),
        ("id,email\n1,b@x.edu\n2,c@x.edu", 2),
        ("id,email\n1,n@x.edu\n4,A@X.edu", 1),
        ("id,name\n1,Bo Mockson\n2,Ada Testwell", 2),
        ("id,name\n1,Al New", 1),
        ("id,name,email\n1,Al Testwell,n@x.edu", 1),
        ("id,name,email\n1,Ada Testwell,b@x.edu\n2,Bo Mockson,a@x.edu", 2),
    ],
)
def test_a_roster_that_contradicts_the_ids_is_refused(graded, text, named, options):
    before = (graded.course / "roster.json").read_text()
    said = graded.refuses("roster", graded.submit({"new.csv": text}, ".") / "new.csv", *options)
    assert said.count("the row of") == named
    assert (graded.course / "roster.json").read_text() == before


@pytest.mark.parametrize(
    "row",
    [
        "1,Ada Newname,a@x.edu",
        "1,Someone Else Entirely,a@x.edu",
        "1,Ada Testwell,new@x.edu",
        '1,"Testwell, Ada M.",new@x.edu',
        "1,Ada Testwel,",
        "101,Ada Testwell,a@x.edu",
    ],
)
def test_a_corrected_row_keeps_its_marks(graded, row):
    said = graded.roster(f"id,name,email\n{row}\n4,Bo Mockson,other@x.edu").stdout
    assert scores(graded.grade("lab")) == {"1": 1, "2": 2, "3": 3, "4": None}
    assert ("now goes to new@x.edu" in said) == ("new@" in row)


def test_before_any_work_a_wrong_roster_can_be_replaced(small):
    small.roster(ROSTER)
    small.roster("id,name,email\n1,Bo Mockson,b@x.edu", "--replace")
    assert small.download({"1.ipynb": work(1)}).keys() == {"1"}


def test_those_who_left_are_in_no_export_or_mail_and_can_come_back(graded):
    graded.mark("3", 1, comment="Kept.")
    assert "kept: 3" in graded.roster(ROSTER.rsplit("3,", 1)[0], "--replace").stdout
    graded.roster("id,name\n1,Ada Testwell")
    assert graded.table("lab")[0].keys() == graded.table()[0].keys() == {"1", "2"}
    for kind in ("papers", "feedback"):
        assert re.findall(r"(\w)@x.edu", graded.run("send", "lab", kind).stdout) == ["a", "b"]
    assert "back: 3" in graded.roster(ROSTER).stdout
    assert graded.grade("lab")["3"]["score"] == 4


@pytest.fixture
def teams(small):
    small.configure(lab={"groups": True})
    small.roster("id,group\nada,Team Rde\nbo,Team Rde\ncy,Blue\ndi,Blue\ned,Blue")
    small.download({"Team Rde.ipynb": work(3, ESSAY), "cy.ipynb": work(1, "No.")})
    small.mark("group-team-rde", 1)
    small.mark("group-blue", 0.5)
    small.grade("lab")
    return small


@pytest.mark.parametrize(("red", "blue"), [("Team Red", "Blue"), ("Blue", "Team Rde"), ("1", "2")])
def test_a_groups_marks_outlast_its_name(teams, red, blue):
    said = teams.roster(f"id,group\nada,{red}\nbo,{red}\ncy,{blue}\ndi,{blue}\ned,{blue}")
    assert not said.stderr
    assert scores(teams.grade("lab")) == {"ada": 4, "bo": 4, "cy": 1.5, "di": 1.5, "ed": 1.5}
    assert teams.download({f"{red}.ipynb": work(2, ESSAY)})["bo"]["score"] == 3


def test_a_download_graded_again_after_groups_swap_names_moves_no_work(small):
    small.configure(lab={"groups": True})
    small.roster("id,group\nada,Red\nbo,Blue")
    small.download({"Red.ipynb": work(3, ESSAY), "Blue.ipynb": work(1, ESSAY)})
    for group in ("group-red", "group-blue"):
        small.mark(group, 1)
    small.roster("id,group\nada,Blue\nbo,Red")
    assert "stays theirs" in small.run("grade", "lab", "download.zip").stderr
    students = small.grade("lab")
    assert scores(students) == {"ada": 4, "bo": 2} and all(x["final"] for x in students.values())
    students = small.download({"Red.ipynb": work(2, ESSAY)})
    assert all("taken in for two groups" in str(x["attention"]) for x in students.values())


def test_moodles_folder_goes_to_the_group_of_the_member_that_it_names(small):
    small.configure(lab={"groups": True})
    small.roster("id,name,group\nada,Ada Testwell,Blue\nbo,Bo Mockson,Red")
    students = small.download({"Red-Ada Testwell_301_assignsubmission_file/a.ipynb": work(3)})
    assert scores(students) == {"ada": 3, "bo": None}


def test_an_old_copy_of_the_roster_is_not_followed(teams):
    path = teams.course / "roster.json"
    old = path.read_bytes()
    teams.roster("id,group\nada,Team Rde\nbo,Team Rde\ncy,Blue\ndi,Blue", "--replace")
    path.write_bytes(old)
    assert "was an old copy" in teams.run("grade", "lab").stderr
    assert "ed" not in teams.grade("lab")


@pytest.mark.parametrize(
    "command", [["rename", "lab", "first"], ["withdraw", "lab", "download.zip"], ["grade", "lab"]]
)
def test_a_lecturers_own_files_in_the_course_are_never_deleted(graded, command):
    folders = ["source/lab", "release/lab/extra", "handouts/lab", "keys/lab", "autograded/1/lab"]
    graded.submit({f"course/{each}/notes.txt": each for each in folders}, ".")
    graded.edit("grading_config.py", "points=2", "points=3")
    graded.run(*command)
    assert sorted(x.read_text() for x in graded.course.rglob("notes.txt")) == sorted(folders)
    assert {x.name for x in (graded.course / "set aside").rglob("*.*") if x.is_file()} == {
        "notes.txt"
    }


def test_a_renamed_group_may_also_gain_a_member_and_its_old_download_still_fits(teams):
    assert "will follow" in teams.roster("id,group\nada,Red\nbo,Red\ned,Red").stderr
    students = teams.grade("lab", "download.zip")
    assert scores(students) == {"ada": 4, "bo": 4, "cy": 1.5, "di": 1.5, "ed": 4}
    assert [student for student, each in students.items() if not each["final"]] == ["ed"]


def test_a_groups_work_is_not_taken_from_all_its_members(teams):
    teams.submit({"new.csv": "id,group\nada,\nbo,"}, ".")
    assert "Team Rde has handed lab in" in teams.refuses("roster", "new.csv")


def test_new_groups_for_other_work_can_be_put_right_afterwards(teams):
    before = scores(teams.grade("lab"))
    teams.roster("id,group\nada,X\nbo,Y\ncy,X\ndi,Y\ned,Y")
    assert not any(x["final"] for s, x in teams.grade("lab").items() if x["score"] != before[s])
    teams.roster("id,group lab\nada,Team Rde\nbo,Team Rde\ncy,Blue\ndi,Blue\ned,Blue")
    students = teams.grade("lab")
    assert scores(students) == before and all(each["final"] for each in students.values())


def test_a_column_for_one_assignment_may_list_only_some_students(teams):
    teams.roster("id,group lab\ncy,Green\ndi,Green")
    students = teams.grade("lab")
    assert scores(students) == {"ada": 4, "bo": 4, "cy": 1.5, "di": 1.5, "ed": None}


def test_rename_keeps_work_marks_hidden_inputs_and_old_handouts(kit):
    old, new = "linear_regression", "week_3"
    wrong = kit.model_with(old, mse="def mse(X, y, w):\n    return float(len(y) > 5)")
    term = f'term={{"labs": Category(assignments=["{old}"], weight=1)}},'
    kit.edit("grading_config.py", "config = Config(", f"config = Config({term}")
    kit.edit(
        "grading_config.py", "config = Config(", "from autograder.config import *\nconfig = Config("
    )
    kit.grade(old, kit.submit({"ada.ipynb": wrong}))
    Small(kit.root).mark("ada", 1.5, exercise="no_inverse", assignment=old)
    before = kit.grade(old)
    kit.run("rename", old, new)
    assert kit.grade(new) == before
    assert not [path for path in kit.root.rglob(f"{old}*") if "submitted" not in path.parts]
    assert old not in (kit.root / "grading_config.py").read_text()
    run("nbgrader", "export", cwd=kit.course)
    (row,) = (kit.course / "grades.csv").read_text().splitlines()[1:]
    assert row.startswith(new) and f",{before['ada']['score']}," in row


def test_a_name_changed_by_hand_stops_the_term_until_it_is_followed(tmp_path, warm):
    kit = Small.create(tmp_path / "kit", "lab", personal=["quiz"])
    kit.configure(lab={}, quiz={})
    kit.roster("id\nada")
    kit.run("release")
    page = (kit.course / "handouts/quiz/ada.html").read_text()
    reading = float(re.search(r"What is ([\d.]+) deg", page)[1])
    kit.download({"ada.ipynb": work(1)})
    kit.download({"ada.ipynb": work(3, reading=reading)}, "quiz")
    total = kit.table()[0]["ada"]["total"]
    for part in ("exercises", "solutions"):
        (kit.root / part / "quiz").rename(kit.root / part / "test")
    kit.configure(lab={}, test={})
    kit.run("release", "test")
    assert "autograder rename quiz NEW" in kit.refuses("export", "--output", "term.csv")
    assert "already an assignment" in kit.refuses("rename", "quiz", "lab")
    assert "other numbers" not in kit.run("rename", "quiz", "test").stderr
    assert kit.table()[0]["ada"]["total"] == total == "50"
    assert not lost(kit.grade("test")["ada"])


def test_a_log_that_comes_back_under_an_earlier_name_is_taken_in(graded, tmp_path):
    graded.mark("1", 0.5)
    other = graded.copy(tmp_path / "other")
    graded.run("rename", "lab", "first")
    other.mark("2", 1)
    shutil.copy(other.course / "marks/lab.jsonl", graded.course / "marks")
    assert scores(graded.grade("first")) == {"1": 1.5, "2": 3, "3": 3}


@pytest.mark.parametrize("join", ["merge=union", "conflict markers", "the other way round"])
def test_two_markers_logs_are_joined_by_git(small, tmp_path, join):
    def git(kit, *arguments, ok=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.edu"]
        run("git", *identity, *arguments, cwd=kit.course / "marks", ok=ok)

    small.configure(lab={"due": DUE})
    small.download({f"{s}.ipynb": work(3, f"Says {s}.") for s in ("ada", "bob", "cy", "di")})
    small.mark("di", 0.25)
    if join != "conflict markers":
        shutil.copy(small.course / ".gitattributes", small.course / "marks")
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(small, *command)
    other = small.copy(tmp_path / "other")
    for kit, marker, student, points in [(small, "Ann", "ada", "1"), (other, "Bo", "bob", "0")]:
        desk = kit.mark("di", 0.5, marker)
        who = Marker(marker, is_instructor=True)
        items = rubric.edit(
            desk, who, "why_offset", [rubric.Row("", "", points, f"For {student}.")]
        )
        kit.mark(student, 0.75, marker)
        desk.refresh()
        undo.undo(desk, who, "why_offset", undo.last_change(desk, who, "why_offset")[0])
        kit.mark(student, None, marker, items=tuple(items))
        kit.mark("cy", int(points), marker)
        git(kit, "commit", "-am", marker)
    ours, theirs = (other, small) if join == "the other way round" else (small, other)
    git(ours, "pull", "--no-rebase", "--no-edit", theirs.course / "marks", ok=None)
    students = ours.grade("lab")
    assert scores(students) == {"ada": 4, "bob": 3, "cy": 3, "di": 3.5}
    assert [s for s, each in students.items() if each["unmarked"]] == ["cy"]
    page = (ours.course / "feedback/ada/lab/lab.html").read_text()
    assert "For ada." in page and "For bob." not in page
    ours.mark("cy", 0)
    assert ours.grade("lab")["cy"]["unmarked"] == []
