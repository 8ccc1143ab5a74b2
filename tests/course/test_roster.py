"""Reading class lists, and loading one over another."""

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course.roster import merge, read_roster
from autograder.errors import UserError
from autograder.lms.shared.students import Student, safe_id
from tests import lms_samples
from tests.lms_samples import ADA, BO, CLASS

LIST = "id,name,email\n007,José Müller,jm@example.edu\ns2,François Lefèvre,\n"
STUDENTS = [
    Student(id="007", name="José Müller", email="jm@example.edu"),
    Student(id="s2", name="François Lefèvre"),
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "class.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_encodings_and_delimiters(read, encoding, delimiter):
    assert read(LIST.replace(",", delimiter).encode(encoding)) == STUDENTS


@pytest.mark.parametrize("name", ["Zoë", "Søren Ñandú", "Siobhán O’Dummy", "Šárka", "Ægir Þór"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accented_name_is_enough(read, name, encoding):
    assert read(f"id,name\n1,{name}".encode(encoding))[0].name == name


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\r\n" + LIST.replace(",", ";"),
        "Class list, spring\n\n" + LIST,
        "Student\n" + LIST,
        LIST.replace("\n", "\r"),
        LIST.replace("\n", "\n,,\n\n"),
        LIST.replace("id,name,email", " Student ID , NAME ,E-mail"),
        LIST.replace("007", '="007"'),
        LIST + LIST,
        LIST + "-----\nTotal,,\n",
    ],
)
def test_lists_as_people_save_them(read, text):
    assert read(text) == STUDENTS


def test_ids_alone_are_a_list(read):
    assert read("id\n007\n7.0\n") == [Student(id="007"), Student(id="7")]


def test_a_workbook_gives_ids_as_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Spring term"])
    sheet = book.create_sheet("Class")
    for row in [["Class list"], [], ["ID", "Name"], [123, "Ada"], [4101.0, "Bo"], ["007", "Cy"]]:
        sheet.append(row)
    sheet["A4"].number_format = "00000"
    book.save(tmp_path / "class.xlsx")
    assert [s.id for s in read_roster(tmp_path / "class.xlsx")] == ["00123", "4101", "007"]

    book.copy_worksheet(sheet)
    book.save(tmp_path / "class.xlsx")
    with pytest.raises(UserError, match="sheets Class, Class Copy"):
        read_roster(tmp_path / "class.xlsx")


@pytest.mark.parametrize("lms", lms_samples.DOWNLOADS)
def test_an_export_gives_its_students_and_nobody_else(read, lms):
    students = read(lms_samples.template(lms))
    assert [s.id for s in students] == [pupil.roster_id(lms) for pupil in CLASS]
    assert all(pupil.last in student.name for pupil, student in zip(CLASS, students))


def test_a_german_moodle_worksheet(read):
    text = "ID,Vollständiger Name,E-Mail-Adresse,Bewertung\nTeilnehmer/in7301,Ada Testwell,a@x,\n"
    assert read(text) == [Student(id="7301", name=ADA.name, email="a@x", aliases=["moodle:7301"])]


def test_moodles_grade_export_falls_back_on_email(read):
    text = "First name,Surname,ID number,Email address\nAda,Testwell,007,a@x\nBo,Mockson,,b@x\n"
    assert [s.id for s in read(text)] == ["007", "b@x"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,name\n", "no students"),
        ("name,email\nAda,a@x\n", "column headed id"),
        ("id,ID\n1,2\n", "two columns"),
        ("id,name\n1,Ada\n\n1,Bo\n", "line 4: the id 1 is also on line 2"),
        ("id\nada\nADA\n", "also on line 2"),
        ("id\na/b\na*b\n", "also on line 2"),
        ("id,name\n,Ada\n", "line 2: Ada has no id"),
        ("id,name\n1,Testwell, Ada\n", "line 2: there are more cells"),
        ('id,name\n1,"Ada\n2,Bo\n', "line 2: a quotation mark"),
        ("id\n1.23457E+11\n", "rounded"),
        (b"\xd0\xcf\x11\xe0....", "old or locked"),
        (b"PK\x03\x04....", "not an xlsx"),
        (bytes(range(256)), "known encoding"),
    ],
)
def test_a_bad_list_gets_one_line(read, content, message):
    with pytest.raises(UserError, match=message) as caught:
        read(content)
    assert "\n" not in str(caught.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match="nothing.csv could not be read"):
        read_roster(tmp_path / "nothing.csv")


@pytest.mark.parametrize("text", ["007", "José Müller", "a.b+c@example.edu", "x_y-z", "李"])
def test_ordinary_ids_are_kept(text):
    assert safe_id(text) == text


@given(st.text(max_size=150) | st.sampled_from(["..", "../x", "a. ", "NUL", "con.x", "é" * 99]))
def test_any_text_becomes_a_folder_name(text):
    made = safe_id(text)
    assert 0 < len(made.encode()) <= 100
    assert made.isprintable() and not set(made) & set("/\\*?[]<>\"'&,:|{}")
    assert made[0] != "." and made[-1] not in ". "
    assert made.split(".")[0].lower() not in ("nul", "con")
    assert safe_id(made) == made


def test_loading_again_updates_and_adds(read):
    merged = merge(read(LIST), read("id,name\ns2,Francois Dummy\ns3,Fran Newman\n"))
    assert [(s.id, s.name) for s in merged] == [
        ("007", "José Müller"),
        ("s2", "Francois Dummy"),
        ("s3", "Fran Newman"),
    ]


@pytest.mark.parametrize("first", lms_samples.DOWNLOADS)
@pytest.mark.parametrize("second", lms_samples.DOWNLOADS)
def test_two_exports_of_one_class_are_one_class(read, first, second):
    old, new = read(lms_samples.template(first)), read(lms_samples.template(second))
    merged = merge(old, new)
    assert [s.id for s in merged] == [s.id for s in old]
    assert merge(merged, new) == merged


def test_a_second_moodle_worksheet_brings_new_numbers(read):
    first = lms_samples.template("moodle")
    merged = merge(read(first), read(first.replace(b"Participant 73", b"Participant 95")))
    assert (len(merged), merged[0].id) == (3, "7301")
    assert merged[0].aliases == ["moodle:7301", "moodle:9501"]


def test_an_lms_number_that_is_somebody_elses_id(read):
    old = [Student(id="7301", name=BO.name), Student(id="7302", name=ADA.name)]
    new = read(lms_samples.template("moodle", [ADA, BO]))
    assert [s.aliases for s in merge(old, new)] == [["moodle:7302"], ["moodle:7301"]]
    with pytest.raises(UserError, match="7301 is Bo Mockson on the roster, but Ada Testwell"):
        merge(old[:1], new[:1])


def test_namesakes_are_not_merged(read):
    old = [Student(id="s1", name=ADA.name), Student(id="s2", name=ADA.name)]
    merged = merge(old, read(lms_samples.template("canvas", [ADA])))
    assert [s.id for s in merged] == ["s1", "s2", "4101"]


@pytest.mark.parametrize(
    "encoding, name", [("cp1250", "Łucja Dvořáková"), ("cp1251", "Иван Тестов")]
)
def test_a_code_page_is_said_and_can_be_named(small, encoding, name):
    content = f"id,name\n1,{name}\n".encode(encoding)
    assert "read as Windows-1252" in small.roster(content).stderr
    for saved in (content, content.decode(encoding).encode()):
        assert small.roster(saved, "--encoding", encoding).stderr == ""
        assert small.table("lab")[0]["1"]["name"] == name
    (small.root / "class.csv").write_bytes(content)
    assert "not the name of" in small.refuses("roster", "class.csv", "--encoding", "klingon")


def test_a_groups_number_is_the_same_however_it_was_saved(read):
    students = read("id,Team No.,group project2\na,1,\nb,1.0,Red\nc,１,n/a\n")
    assert [each.groups for each in students] == [
        {"": "1", "project2": name} for name in ("", "Red", "")
    ]
