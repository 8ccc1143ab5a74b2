"""An instructor's week: from each LMS's download to its upload file, with the late policy."""

import csv
import json
import zipfile
from datetime import UTC, datetime

import pytest

from autograder.config import Assignment, Config, Exercise, LatePolicy
from autograder.course.lateness import lateness
from autograder.records import Origin
from tests import lms_samples
from tests.kits import run
from tests.lms_samples import ADA, BO, CLASS, ZOE
from tests.mishaps import A


@pytest.mark.parametrize("lms", ["canvas", "moodle", "blackboard", "brightspace"])
def test_from_download_to_upload(kit, lms):
    template = kit.root / "gradebook.csv"
    template.write_bytes(
        lms_samples.template(lms, title="Linear regression", maximum=10, grades={BO: "4"})
    )
    files = lms_samples.download(lms, {ADA: json.dumps(kit.model(A)), BO: "%PDF-1.4"})
    kit.run("roster", template)
    students = kit.grade(A, lms_samples.write_zip(kit.root / "download.zip", files))
    statuses = [students[pupil.roster_id(lms)]["status"] for pupil in CLASS]
    assert statuses == ["graded", "unreadable", "missing"]

    export = ["export", A, "--provisional", "--format"]
    done = kit.run(*export, lms, "--template", template, "--output", "up.csv")
    grades = lms_samples.read_grades(lms, (kit.root / "up.csv").read_bytes())
    assert (float(grades[ADA]), grades[BO], grades[ZOE]) == (8.5, "4", "")
    assert "answers are unmarked (2 in all)" in done.stderr
    if lms == "moodle":
        kit.run(*export, "feedback", "--output", "feedback.zip")
        folders = {
            name.split("/")[0] for name in zipfile.ZipFile(kit.root / "feedback.zip").namelist()
        }
        assert folders == {name.split("/")[0] for name in files}


def test_late_penalties_are_recomputed_and_agree_with_nbgrader(kit):
    due = f'"{A}": Assignment(due="2031-03-03 12:00", extensions={{}},'
    kit.edit("grading_config.py", f'"{A}": Assignment(', due)
    model = json.dumps(kit.model(A))
    files = lms_samples.download("gradescope", {ADA: model, BO: model})
    folder = lms_samples.write_folder(kit.root / "export", files)
    students = kit.grade(A, folder)
    ada, bo = sorted(students)
    assert [students[each]["score"] for each in (ada, bo)] == [13.6, 13.6]
    assert "−3.4" in (kit.course / f"feedback/{ada}/{A}/{A}.html").read_text()

    kit.edit("grading_config.py", "extensions={},", f'extensions={{"{bo}": "2031-03-09 12:00"}},')
    kit.run("export", A, "--output", "ours.csv")
    run("nbgrader", "export", cwd=kit.course)
    for path, key in (
        (kit.root / "ours.csv", "student"),
        (kit.course / "grades.csv", "student_id"),
    ):
        rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
        assert {row[key]: float(row["score"]) for row in rows} == {ada: 13.6, bo: 17}


@pytest.mark.parametrize(
    "at, share",
    [
        ("2031-03-29 17:15", 0),
        ("2031-03-29 17:16", 0.1),
        ("2031-03-30 16:30", 0.1),  # 17:30 by London's clocks, which have gone forward
        ("2031-03-30 17:01", 0.2),
        ("2031-04-30 17:00", 0.5),
    ],
)
def test_days_are_counted_from_the_due_time_in_its_zone(at, share):
    assignment = Assignment(exercises={"x": Exercise(points=1)}, due="2031-03-29 17:00")
    policy = LatePolicy(grace_minutes=15, percent_per_day=10, max_percent=50)
    config = Config(assignments={"a": assignment}, late=policy, timezone="Europe/London")
    origin = Origin(submitted_at=datetime.fromisoformat(at).replace(tzinfo=UTC))
    assert lateness(config, "a", origin, "ada").share == share
    unknown = lateness(config, "a", Origin(marked_late=True), "ada")
    assert unknown.share == 0 and "unknown" in unknown.doubt
