"""Only a final mark leaves the course."""

import zipfile

import pytest

from tests import lms_samples, nbgrader_course
from tests.course.test_taking_back import stock_scores
from tests.kits import Kit, run
from tests.lms_samples import ADA
from tests.small import DUE, work

UNKNOWN = "time of submission is unknown"


def test_work_of_unknown_time_leaves_only_once_it_is_accepted(small):
    def leaves(*options):
        template = ["--format", "canvas", "--template", "template.csv", "--column", "HW 1"]
        small.run("export", "lab", "--output", "up.csv", *template, *options)
        uploaded = lms_samples.read_grades("canvas", (small.root / "up.csv").read_bytes())[ADA]
        small.run("export", "lab", "--output", "up.zip", "--format", "feedback", *options)
        mail = small.run("send", "lab", "feedback", *options).stdout
        (total,) = (row["total"] for row in small.table(*options)[0].values())
        pages = zipfile.ZipFile(small.root / "up.zip").namelist()
        assert len({bool(uploaded), bool(pages), "Would send 1" in mail, bool(total)}) == 1
        return bool(uploaded), "provisional" in mail

    small.submit({"template.csv": lms_samples.template("canvas")}, ".")
    small.roster(f"id,name,email\nada,{ADA.first} {ADA.last},ada@x.edu")
    assert not small.download({"ada.ipynb": work(3)})["ada"]["final"]
    assert UNKNOWN in small.run("status").stdout and UNKNOWN in small.table("lab")[1]
    assert leaves() == (False, False) and leaves("--provisional") == (True, True)
    page = small.course / "feedback/ada/lab/lab.html"
    assert "Provisional" in page.read_text()
    small.accept()
    assert leaves() == leaves("--provisional") == (True, False)
    assert small.grade("lab")["ada"]["final"] and "Provisional" not in page.read_text()
    assert '"by":"Instructor"' in (small.course / "reviews/lab.jsonl").read_text()
    small.download({"ada.ipynb": work(2)})
    small.accept(reason="order of attempts")
    assert leaves() == (False, False)


def test_only_what_could_change_a_mark_is_doubted(small):
    late = {"adatestwell_LATE_4101_1_lab.ipynb": work(3)}
    assert not small.download(late)["4101"]["final"]
    small.edit("grading_config.py", "percent_per_day=10", "percent_per_day=0")
    assert small.grade("lab")["4101"]["final"]
    small.configure(lab={})
    assert small.download({"bo.ipynb": work(3)})["bo"]["final"]


def test_missing_work_is_no_zero_while_a_file_fits_nobody(small):
    small.configure(lab={"due": "2020-01-01 09:00"})
    small.roster("id\n1\n4\n5")
    files = {"1.ipynb": work(1), "README.md": "Hello."}
    assert small.download(files)["4"]["final"]
    students = small.download(files | {"44.ipynb": work(3)})
    assert not students["4"]["final"] and "44.ipynb" in students["4"]["attention"][0]
    assert small.table()[0]["4"]["total"] == ""
    small.download(files | {"4.ipynb": work(3)})
    assert small.table()[0]["5"]["total"] == "0"


def test_an_extension_never_brings_the_due_time_forward(small):
    early = {"extensions": {"ada": "2031-03-01 17:00"}}
    small.configure(lab={"due": DUE} | early)
    ada = small.download({"ada/a.ipynb": work(3), "ada/timestamp.txt": "2031-03-04 09:00"})["ada"]
    assert (ada["score"], ada["final"]) == (3, True)
    small.configure(lab=early)
    assert small.grade("lab")["ada"]["score"] == 3


def test_stock_export_counts_no_hand_mark_that_waits(small):
    small.download(
        {"ada.ipynb": work(3, "Zero."), "bo.ipynb": work(3, "One."), "cy.ipynb": work(3, "Two.")}
    )
    for student, score in (("ada", 10), ("bo", 1), ("cy", 1)):
        small.mark_by_hand("lab", student, score)
    small.download({"bo.ipynb": work(3, "Changed.")})
    small.submit({"lab.ipynb": "{"}, "course/submitted/cy/lab")
    small.run("attempts", "lab", "cy", "--choose", "2")
    assert stock_scores(small) == {"ada": 3, "bo": 3, "cy": 0}
    small.run("attempts", "lab", "cy", "--choose", "1")
    assert stock_scores(small)["cy"] == 4


@pytest.mark.parametrize(("method", "is_final"), [("none", True), ("zero", False)])
def test_in_an_nbgrader_course_an_unknown_time_waits_if_lateness_costs(tmp_path, method, is_final):
    cells = [nbgrader_course.solution("half"), nbgrader_course.marked("t", "assert half", points=1)]
    settings = f"c.LateSubmissionPlugin.penalty_method = {method!r}"
    nbgrader_course.write(tmp_path, {"nbgrader_config.py": settings})
    for place in ("source", "submitted/ada"):
        nbgrader_course.write(
            tmp_path / place / "ps1", {"a.ipynb": nbgrader_course.new_notebook(cells=cells)}
        )
    run(
        "nbgrader",
        "db",
        "assignment",
        "add",
        "ps1",
        "--duedate",
        "2031-03-04 17:00 UTC",
        cwd=tmp_path,
    )
    assert Kit(tmp_path).grade("ps1")["ada"]["final"] == is_final
