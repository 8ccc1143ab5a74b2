"""Marks and feedback on their way out."""

import csv
import io
import zipfile

import pytest

from autograder.config import Config
from autograder.errors import UserError
from autograder.lms.download import sort_download
from autograder.lms.registry import lms_named
from autograder.lms.shared.students import Student
from autograder.lms.upload import Template, fill_template
from autograder.output.feedback_zip import feedback_zip
from autograder.output.spreadsheet import own_csv
from autograder.records import Mark, MarkedAnswer, Origin
from tests import lms_samples
from tests.lms_samples import ADA, BO, CLASS, TEMPLATES, ZOE

CANVAS = "Student,ID,Section,HW 1 (51),HW 10 (52),Lab: hw 2 (53)\nPoints Possible,,,10,40,100\n"
CANVAS += "Ada,4101,A,,,\n"


def mark(student, score=17, **more):
    more.setdefault("status", "graded")
    return Mark(student=student, score=score, max_score=20, **more)


def marks_from(lms, scores):
    """Marks as grading that LMS's download with no roster gives them."""
    entries = lms_samples.entries(lms_samples.download(lms, dict.fromkeys(scores, "")))
    attempts = sort_download(entries, "hw1", [], Config(assignments={})).attempts
    return [
        mark(
            pupil.file_id(lms),
            score,
            status="unreadable" if score is None else "graded",
            origin=attempts[pupil.file_id(lms)][-1].origin,
        )
        for pupil, score in scores.items()
    ]


@pytest.fixture
def fill(tmp_path):
    def fill(lms, content, marks, roster=(), assignment="hw1", column=None, individually=False):
        path = tmp_path / "template.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        template = Template(lms_named(lms), path, column, grades_individually=individually)
        data, _, warnings = fill_template(template, [assignment], marks, list(roster))
        return data, warnings

    return fill


def test_own_csv():
    answers = {
        "mse": MarkedAnswer(state="failed", score=0.1 + 0.2, max_score=2),
        "why": MarkedAnswer(state="written", score=None, max_score=2),
    }
    marks = [
        mark("007", 0, name="Zoë, Z", exercises=answers, late_penalty=0.3),
        mark("-s2", None, name="=1+1", status="missing"),
    ]
    data = own_csv(marks, ["mse", "why"])
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        ["student", "name", "status", "score", "max_score", "late_penalty", "mse", "why"],
        ["007", "Zoë, Z", "graded", "0", "20", "0.3", "0.3", ""],
        ["'-s2", "'=1+1", "missing", "", "20", "", "", ""],
    ]


@pytest.mark.parametrize("lms", TEMPLATES)
def test_from_download_to_upload_only_the_marks_change(fill, lms):
    marks = marks_from(lms, {ADA: 17, BO: 0, ZOE: None})
    data, warnings = fill(lms, lms_samples.template(lms, grades={ZOE: "3"}), marks)
    ada, bo = ("8.50", "0.00") if lms in ("canvas", "moodle") else ("8.5", "0")
    assert data == lms_samples.template(lms, grades={ADA: ada, BO: bo, ZOE: "3"})
    assert warnings == [f"{ZOE.file_id(lms)} could not be graded, so the cell is as it was."]


@pytest.mark.parametrize("lms", TEMPLATES)
def test_a_plain_roster_finds_its_rows(fill, lms):
    roster = [Student(id=f"s{p.number}", name=p.name) for p in CLASS]
    marks = [mark("s1"), mark("s2", None, status="missing"), mark("s3", 20), mark("s9")]
    data, warnings = fill(lms, lms_samples.template(lms, maximum=100), marks, roster)
    grades = lms_samples.read_grades(lms, data)
    assert (float(grades[ADA]), grades[BO], float(grades[ZOE])) == (85, "", 100)
    assert len(warnings) == 1 and warnings[0].startswith("s9 was graded, but has no row")


def test_existing_marks(fill):
    template = lms_samples.template("canvas", grades={ADA: "EX", BO: "4.00", ZOE: "8.5"})
    data, warnings = fill("canvas", template, marks_from("canvas", dict.fromkeys(CLASS, 17)))
    assert lms_samples.read_grades("canvas", data) == {ADA: "EX", BO: "8.50", ZOE: "8.5"}
    assert warnings == [
        "4101 scored 8.50, but is left as EX.",
        "4102 had 4.00, which is replaced by 8.50.",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ('Student;ID;Section;HW 1 (5)\r\nPoints Possible;;;10,00\r\n\r\n"Zoë";1;A;@', "", "8,50"),
        ('Student,ID,Section,HW 1 (5)\nPoints Possible,,,"10,00"\nZoë,1,A,@\n', "", '"8,50"'),
        ('Student,ID,Section,HW 1 (5)\nPoints Possible,,,"1,000.00"\nZoë,1,A@\n', "", ",850.00"),
        ("sep=;\rStudent;ID;Section;HW 1 (5)\rPoints Possible;;;10\rZoë ;1;A;@\r", '""', '"8.5"'),
    ],
)
def test_the_templates_dialect_is_kept(fill, encoding, text, before, after):
    text = "\ufeff" + text if encoding == "utf-16-be" else text
    data, _ = fill("canvas", text.replace("@", before).encode(encoding), [mark("1")])
    assert data == text.replace("@", after).encode(encoding)


@pytest.mark.parametrize(
    ("assignment", "column", "row"),
    [
        ("hw1", None, "8.5,,"),
        ("hw_2", None, ",,85"),
        ("hw1", "hw 10", ",34,"),
        ("hw1", "HW 10 (52)", ",34,"),
    ],
)
def test_the_column_is_chosen_by_name(fill, assignment, column, row):
    data, _ = fill("canvas", CANVAS, [mark("4101")], assignment=assignment, column=column)
    assert data.decode().endswith(f"Ada,4101,A,{row}\n")


@pytest.mark.parametrize("lms", ["canvas", "blackboard", "brightspace"])
def test_even_the_only_column_must_be_the_assignments(fill, lms):
    template, marks = lms_samples.template(lms, title="Midterm exam"), marks_from(lms, {ADA: 17})
    with pytest.raises(UserError, match="--column: .Midterm exam"):
        fill(lms, template, marks)
    data, _ = fill(lms, template, marks, column="Midterm exam")
    assert float(lms_samples.read_grades(lms, data)[ADA]) == 8.5


@pytest.mark.parametrize(
    ("scores", "before", "individually", "after"),
    [
        ((17, 17, 17), ("", "1.00", "EX"), False, ("8.50", "8.50", "EX")),
        ((17, 17, 13), ("", "", ""), False, ("", "", "")),
        ((17, 17, 13), ("8.50", "8.50", "8.50"), False, ("8.50", "8.50", "8.50")),
        ((17, 17, 13), ("", "", ""), True, ("8.50", "8.50", "6.50")),
    ],
)
def test_canvas_is_given_no_mark_that_could_reach_a_team_mate(
    fill, scores, before, individually, after
):
    marks = [mark(p.file_id("canvas"), x, group="red") for p, x in zip(CLASS, scores)]
    template = lms_samples.template("canvas", grades=dict(zip(CLASS, before)))
    data, warnings = fill("canvas", template, marks, individually=individually)
    assert tuple(lms_samples.read_grades("canvas", data).values()) == after
    assert ("--individually" in str(warnings)) == (before == after)


@pytest.mark.parametrize(
    ("lms", "content", "column", "message"),
    [
        ("canvas", CANVAS, "hw", r'--column: "HW 1 \(51\)", "HW 10 \(52\)"'),
        ("canvas", lms_samples.template("canvas"), "Quiz", "no single column for Quiz"),
        ("canvas", lms_samples.template("canvas", maximum=0), None, "out of 0.00"),
        ("canvas", lms_samples.template("moodle"), None, "from Moodle, not from Canvas"),
        ("canvas", "id,name\n1,Ada\n", None, "no column for marks"),
        ("blackboard", "id,name\n1,Ada\n", None, "Blackboard's id column"),
        ("blackboard", "Username,HW 1 [Total Pts: 9 Letter] |1\na,\n", None, "shown as Letter"),
        ("moodle", "Identifier,Grade,Scale\nParticipant 1,,x\n", None, "uses a scale"),
        ("moodle", "Identifier,Grade,Maximum grade\nParticipant 1,,ten\n", None, "out of ten"),
        ("blackboard", "Username\tHW 1 [Total Pts: 1,000] |1\na\t\n", None, "thousands or"),
        ("gradescope", CANVAS, None, "from Canvas, not from Gradescope"),
    ],
)
def test_a_template_that_cannot_be_filled(fill, lms, content, column, message):
    with pytest.raises(UserError, match=message):
        fill(lms, content, [mark("1")], column=column)


def test_no_maximum_means_no_scaling(fill):
    template = "Username,HW 1 Points Grade,End-of-Line Indicator\n#s1,,#\n"
    data, [warning] = fill("brightspace", template, [mark("s1")])
    assert data.endswith(b"#s1,17,#\n") and "nothing is scaled" in warning


def test_namesakes_rows_are_left(fill):
    template = lms_samples.template("brightspace").replace(b"Mockson,Bo", b"Testwell,Ada")
    data, warnings = fill("brightspace", template, marks_from("brightspace", {ADA: 17}))
    assert data == template and "so does somebody else" in warnings[0]


def test_moodles_locked_grades_and_another_assignments_worksheet(fill):
    template, marks = lms_samples.template("moodle"), marks_from("moodle", {ADA: 17})
    locked = template.replace(b",Yes,", b",No,")
    assert fill("moodle", locked, marks) == (
        locked,
        ["7301 scored 8.50, but Moodle has locked the grade."],
    )
    _, [warning] = fill("moodle", template.replace(b"Participant 73", b"Participant 95"), marks)
    assert "this assignment's worksheet" in warning


@pytest.mark.parametrize(
    ("lms", "name"),
    [
        ("moodle", "Ada Testwell_7301_assignsubmission_file/feedback.html"),
        ("brightspace", "88101-4402 - Ada Testwell - Mar 4, 2031 905 PM/feedback.html"),
        ("canvas", "4101.html"),
    ],
)
def test_feedback_is_named_for_the_lms(tmp_path, lms, name):
    (tmp_path / "page.html").write_text("Well done")
    marks = marks_from(lms, {ADA: 17, BO: 3})
    data, warnings = feedback_zip(marks, {ADA.file_id(lms): tmp_path / "page.html"})
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert (archive.namelist(), archive.read(name)) == ([name], b"Well done")
    assert warnings == [f"{BO.file_id(lms)} has no feedback page."]


def test_feedback_that_the_lms_cannot_hand_back_is_pointed_out(tmp_path):
    (tmp_path / "page.html").write_text("Well done")
    marks = [mark("s1", origin=Origin(folder="A_1_assignsubmission_file")), mark("s2")]
    data, [warning] = feedback_zip(marks, dict.fromkeys(["s1", "s2"], tmp_path / "page.html"))
    assert "s2.html" in zipfile.ZipFile(io.BytesIO(data)).namelist()
    assert "will not hand back s2.html" in warning
