"""A term, through the commands alone."""

import importlib
import re
import shutil
from datetime import UTC, datetime
from fractions import Fraction

import pytest
from pydantic import ValidationError

from autograder.config import Assignment, Category, Config, Exercise
from autograder.course.folder import open_course
from autograder.course.term import check_categories, work_out
from autograder.errors import UserError
from autograder.kit.folder import Kit
from autograder.lms.shared.students import Student
from autograder.records import Doubt, Mark
from tests.small import FIXTURE, Small, work

PAST, FUTURE = "2020-03-04 17:00", "2099-03-04 17:00"
TERM = """term={
    "labs": Category(assignments=["temperature", "lab2", "lab3"], weight=50, drop_lowest=1),
    "team": Category(assignments=["project"], weight=20),
    "quiz": Category(assignments=["quiz"], weight=30),
},"""
ESSAY = "Its zero is arbitrary."


@pytest.fixture(scope="module")
def term(tmp_path_factory, warm):
    """It begins as the stored course of format 1, with one lab and an exam already graded."""
    root = tmp_path_factory.mktemp("term") / "kit"
    shutil.unpack_archive(FIXTURE, root)
    kit = Small.create(root, "lab2", "lab3", "project")
    settings = {
        "temperature": {"due": "2031-03-04 17:00", "extensions": {"ada": "2031-03-07 17:00"}},
        "lab2": {"due": PAST, "extensions": {"bo": "2020-03-06 17:00"}},
        "lab3": {"due": PAST, "excused": ["cy"]},
        "project": {"groups": True, "adjustments": {"007": -1}},
        "quiz": {"due": PAST},
    }
    kit.configure(TERM, **settings)
    kit.roster(
        "id,name,group\nada,Ada Testwell,Red\nbo,Bo Mockson,Red\n"
        "cy,Cy Fakeley,Blue\n007,<i>Dée</i>,Blue"
    )
    late = "2020-03-06 09:00"
    kit.download(
        {"ada/a.ipynb": work(3), "bo/a.ipynb": work(3), "cy/a.ipynb": work(2)}
        | {f"{student}/timestamp.txt": late for student in ("bo", "cy")},
        "lab2",
    )
    kit.download({"ada.ipynb": work(1, ESSAY), "bo.ipynb": work(2), "007.ipynb": work(1)}, "lab3")
    kit.download({"ada+bo.ipynb": work(3, ESSAY), "Blue.ipynb": work(2)}, "project")
    papers = {s: (kit.course / f"handouts/quiz/{s}.html").read_text() for s in ("bo", "cy")}
    readings = {s: float(re.search(r"What is ([\d.]+) deg", page)[1]) for s, page in papers.items()}
    kit.download({f"{s}.ipynb": work(3, reading=each) for s, each in readings.items()}, "quiz")
    for name in ("lab2", "lab3", "quiz"):
        kit.accept(name, "time of submission is unknown")
    return kit


def test_the_totals_match_a_calculation_made_apart(term, tmp_path):
    kit = term.copy(tmp_path / "kit")
    rows, warnings = kit.table()
    assert [s for s, row in rows.items() if row["total"]] == ["007"]
    assert (
        "cy: temperature is unreadable" in warnings and "ada, bo: project is unmarked" in warnings
    )
    status = kit.run("status").stdout
    assert "project yes 4/4 4 1 0" in " ".join(status.split()) and "mark project" in status

    for assignment, student, score in [
        ("temperature", "bo", 1),
        ("lab3", "ada", 0.5),
        ("project", "group-red", 0.5),
        ("quiz", "ada", 1),
    ]:
        kit.mark_by_hand(assignment, student, score)
    kit.submit({"temperature.ipynb": work(3)}, "course/submitted/cy/temperature")
    assert "cy: temperature waits for a review" in kit.table()[1]  # the copy has no time
    kit.accept("temperature")
    assert all(row["total"] for row in kit.table()[0].values())
    kit.mark_by_hand("lab3", "bo", 0.5, exercise="body_heat")  # an appeal
    rows, warnings = kit.table()
    assert "bo 2 to 2.5" in warnings and "No total" not in warnings

    # Out of 4: the labs, the project and the exam. 007's first lab is not due until 2031.
    first_lab = ["0"] if datetime.now(UTC) > datetime(2031, 3, 4, 17, tzinfo=UTC) else []
    marks = {
        "ada": (["3.5", "3", "1.5"], "3.5", "4"),
        "bo": (["1.8", "3", "2.5"], "3.5", "3"),
        "cy": (["3", "1.6"], "2", "3"),
        "007": ([*first_lab, "0", "1"], "1", "0"),
    }
    columns = "student name temperature lab2 lab3 project quiz labs team total"
    assert " ".join(rows["ada"]) == columns
    for student, (labs, project, exam) in marks.items():
        kept = sorted(map(Fraction, labs))[1:]
        lab_mean = sum(kept) / len(kept)
        total = (50 * lab_mean + 20 * Fraction(project) + 30 * Fraction(exam)) / 4
        assert float(rows[student]["labs"]) == pytest.approx(25 * lab_mean)
        assert float(rows[student]["total"]) == pytest.approx(total)
    assert (rows["cy"]["lab3"], rows["cy"]["lab2"], rows["007"]["lab2"]) == ("excused", "40", "0")

    kit.download({"ada.ipynb": work(1, "On second thoughts, no.")}, "lab3")
    rows, warnings = kit.table()
    assert rows["ada"]["total"] == rows["ada"]["labs"] == "" and "lab3 has a stale mark" in warnings


def test_the_report_shows_each_student_and_who_is_behind(term, browser):
    term.run("report")
    page = browser.new_page()
    page.goto((term.course / "reports/term.html").as_uri())
    (behind,) = page.locator("#behind tr").all_inner_texts()
    assert "<i>Dée</i>" in behind and "lab2, quiz" in behind and "Averages 25%" in behind
    assert "excused" in page.locator("#students tr", has_text="Cy Fakeley").inner_text()
    assert "temperature is unreadable" in page.inner_text("#blank")


def test_status_grades_nothing_and_the_export_releases_nothing(small):
    shutil.copytree(small.root / "exercises/lab", small.root / "exercises/later")
    small.configure(lab={}, later={})
    small.submit({"lab.ipynb": work(3)}, "course/submitted/ada/lab")
    status = small.run("status").stdout
    assert "autograder grade lab\n" in status and "autograder release later" in status
    assert not (small.course / "results").exists()
    assert small.table()[0] == {"ada": {"student": "ada", "name": "", "lab": "75", "total": "75"}}
    assert not (small.course / "release/later").exists()
    assert "needs an assignment" in small.refuses("export", "--output", "x", "--format", "feedback")


def test_a_package_regrades_only_the_work_that_imports_it(small, tmp_path, monkeypatch):
    (site := tmp_path / "site").mkdir()
    monkeypatch.setattr("sysconfig.get_path", lambda name: str(site))
    monkeypatch.syspath_prepend(site)
    files = {
        "ada.ipynb": work(3),
        "bo.ipynb": work(3, note="\ntry: import os, thermo.scales\nexcept ImportError: pass"),
    }
    small.download(files)
    for package, unchanged in [("unrelated", 2), ("thermo", 1)]:
        small.submit({f"{package}/__init__.py": "", f"{package}-1.dist-info/RECORD": ""}, site)
        importlib.invalidate_caches()
        assert f"{unchanged} had not changed" in small.run("grade", "lab").stdout


def total(folder, cells, drop=0, provisional=False, **settings):
    """Of one student, in one category. A cell is a mark out of 10, or None if it is missing."""
    one = {"exercises": {"x": Exercise(points=10)}}
    names = [f"a{n}" for n in range(len(cells))]
    counted = [name for name in names if "replaces" not in settings.get(name, {})]
    config = Config(
        assignments={name: Assignment(**one, **settings.get(name, {})) for name in names},
        term={"all": Category(assignments=counted, weight=3, drop_lowest=drop)},
    )
    marks = {
        name: [] if cell is None else [cell if isinstance(cell, Mark) else graded(cell)]
        for name, cell in zip(names, cells)
    }
    for name in (name for name in names if config.settings(name).excused):
        marks[name] = [each.model_copy(update={"excused": True}) for each in marks[name]]
    with open_course(Kit(folder, config)) as course:
        course.keep_roster([Student(id="s")])
        return work_out(course, marks, provisional).rows[0].total


def graded(score, *doubts):
    return Mark(student="s", status="graded", score=score, max_score=10, doubts=doubts)


DOUBT, FAILED = Doubt(text="Look.", key="1"), Mark(student="s", status="error", max_score=10)
RESIT = {"only": ["s"], "replaces": "a0", "cap": 40}


@pytest.mark.parametrize(
    "cells, drop, settings, expected",
    [
        ([8, None], 0, {}, None),
        ([8, None], 0, {"provisional": True}, 80),
        ([8, None], 0, {"a1": {"due": PAST}}, 40),
        ([8, None], 0, {"a1": {"due": FUTURE}}, 80),
        ([8, None], 0, {"a1": {"due": PAST, "extensions": {"s": FUTURE}}}, 80),
        ([8, None], 0, {"a1": {"due": FUTURE, "extensions": {"s": PAST}}}, 80),
        ([8, None], 0, {"a1": {"due": PAST, "only": ["other"]}}, 80),
        ([8, 2], 0, {"a1": {"excused": ["s"]}}, 80),
        ([8, 6, None], 1, {"a2": {"due": PAST}}, 70),
        ([8, 6, None], 2, {"a0": {"excused": ["s"]}, "a2": {"due": PAST}}, 60),
        ([None], 0, {"a0": {"due": FUTURE}}, None),
        ([8, FAILED], 1, {}, None),
        ([8, FAILED], 1, {"provisional": True}, None),
        ([graded(7, DOUBT)], 0, {}, None),
        ([graded(7, DOUBT)], 0, {"provisional": True}, 70),
        ([2, 9], 0, {"a1": RESIT}, 40),
        ([2, 3], 0, {"a1": RESIT}, 30),
        ([2, 1], 0, {"a1": RESIT}, 20),
        ([2, 9], 0, {"a1": RESIT | {"cap": None}}, 90),
        ([5, 9], 0, {"a1": RESIT}, 50),
        ([2, None], 0, {"a1": RESIT}, 20),
        ([None, 9], 0, {"a0": {"due": PAST}, "a1": RESIT}, 40),
        ([None, 9], 0, {"a0": {"excused": ["s"]}, "a1": RESIT}, 40),
        ([2, FAILED], 0, {"a1": RESIT}, None),
        ([5, FAILED], 0, {"a1": RESIT}, 50),
        ([FAILED, 9], 0, {"a1": RESIT}, None),
    ],
)
def test_what_counts(tmp_path, cells, drop, settings, expected):
    assert total(tmp_path, cells, drop, **settings) == expected


def test_a_term_that_cannot_be_meant_is_refused():
    def config(**term):
        return Config(
            assignments={}, term={k: Category(assignments=v, weight=1) for k, v in term.items()}
        )

    with pytest.raises(ValidationError, match="a would count twice"):
        config(x=["a"], y=["b", "a"])
    with pytest.raises(ValidationError, match="drop every"):
        Category(assignments=["a"], weight=1, drop_lowest=1)
    with pytest.raises(UserError, match="has c, which is not"):
        check_categories(config(x=["c"]), ["a", "b"])
    with pytest.raises(UserError, match="another column"):
        check_categories(config(a=["a", "b"]), ["a", "b"])
