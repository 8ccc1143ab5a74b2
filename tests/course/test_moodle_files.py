"""Moodle's worksheets and downloads. Their wording is that of files from a running Moodle 4.5."""

import csv
import io

import pytest

from tests.small import DUE, work

LATE = "Friday, 7 March 2031, 9:00 AM"
HEADINGS = "Identifier,Full name,Status,Due date,Group,Grade,Last modified (submission)"
NAMES = ["Ada Testwell", "Bo Mockson", "Cy Dummy", "Di Sampleton"]


def worksheet(*rows):
    """Each row is a status, a due date, a group and a time."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"Participant {number}", name, status, due, group, "", at]
        for number, (name, (status, due, group, at)) in enumerate(zip(NAMES, rows), 71)
    )
    return f"{HEADINGS}\n{out.getvalue()}"


def folder(number):
    return f"{NAMES[number - 71]}_{number}_assignsubmission_file/a.ipynb"


def scores(students):
    return [each["score"] for each in students.values()]


@pytest.mark.parametrize(
    ("status", "due", "score"),
    [
        ("Submitted for grading - 2 days 16 hours late -  - ", "", 2.1),
        (
            "Submitted for grading - Extension granted until: Friday, 7 March 2031, 5:00 PM -  ",
            "",
            3,
        ),
        ("Submitted - 16 hours late - Extension granted until: 6 March 2031, 5:00 PM", "", 2.7),
        ("Zur Bewertung abgegeben - Verlängert bis: Freitag, 7. März 2031, 17:00", "", 3),
        ("Submitted for grading -  - ", "Saturday, 8 March 2031, 5:00 PM", 3),
        ("Submitted for grading - 16 hours late -  - ", "Thursday, 6 March 2031, 5:00 PM", 2.7),
    ],
)
def test_a_students_own_due_time_counts(small, status, due, score):
    small.roster(worksheet((status, due, "", LATE)))
    student = small.download({folder(71): work(3)})["71"]
    assert (student["score"], student["final"]) == (score, True)


def test_an_extension_that_comes_later_or_cannot_be_read_is_not_charged(small):
    small.roster(worksheet(*[("Submitted - 2 days late", "", "", LATE)] * 2))
    assert scores(small.download({folder(71): work(3), folder(72): work(3)})) == [2.1, 2.1]
    dates = ["8 March 2031, 17:00", "08/03/2031 17:00"]
    rows = [(f"Submitted - Extension granted until: {each}", "", "", LATE) for each in dates]
    assert "not one clear date" in small.roster(worksheet(*rows)).stderr
    first, second = small.grade("lab").values()
    assert (first["score"], first["final"], second["final"]) == (3, True, False)


def test_a_draft_waits_for_a_person_until_it_is_submitted(small):
    small.roster(worksheet(("Draft (not submitted) -  - ", "", "", "3 March 2031, 12:00")))
    student = small.download({folder(71): work(3)})["71"]
    assert "draft" in student["attention"][0] and not student["final"]
    small.roster(worksheet(("Submitted for grading -  - ", "", "", "3 March 2031, 12:05")))
    assert small.grade("lab")["71"]["final"]


@pytest.mark.parametrize(
    "remark",
    [
        "Not a member of any group, so unable to make submissions.",
        "Member of more than one group, so unable to make submissions.",
        "Kein Mitglied einer Gruppe",
        "Default group",
    ],
)
def test_a_remark_in_the_column_of_groups_makes_no_group(small, remark):
    small.configure(lab={"groups": True})
    small.roster(worksheet(*[("", "", group, "-") for group in ("R&D", "R&D", remark, remark)]))
    files = {"Ramp;D_1_assignsubmission_file/a.ipynb": work(2), folder(73): work(3)}
    assert scores(small.download(files)) == [2, 2, 3, None]


def test_the_default_groups_folder_is_theirs_once_a_person_agrees(small):
    small.roster(
        worksheet(*[("", "", x, "-") for x in ("Red", "Standardgruppe", "Standardgruppe")])
    )
    files = {"Standardgruppe_assignsubmission_file/a.ipynb": work(2), folder(71): work(3)}
    assert "Set groups=True" in small.run("grade", "lab", small.submit(files)).stderr
    small.configure(lab={"groups": True})
    students = small.download(files)
    assert scores(students) == [3, 2, 2] and not students["72"]["final"]


def test_a_worksheet_that_is_used_twice_gets_a_warning(small):
    small.configure(lab={"due": DUE})
    small.roster(worksheet(("Submitted", "", "", "3 March 2031, 12:00")))
    small.download({folder(71): work(3)})

    def export(template):
        return small.run(
            "export", "lab", "--format=moodle", "--template", template, "--output=up.csv"
        )

    first = export("class.csv")
    assert "Moodle skips" not in first.stderr and 'column "Grade"' in first.stdout
    assert (
        "Moodle skips" in export("class.csv").stderr and "Moodle skips" in export("up.csv").stderr
    )
