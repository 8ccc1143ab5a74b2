"""Regrading, interruption, and what people entered by hand."""

import json
import os
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import psutil
import pytest
from nbgrader.api import Gradebook

from autograder.course.folder import open_course
from autograder.formats.current import stored_release
from autograder.kit.folder import open_kit
from tests.kits import BIN, lost, scores
from tests.mishaps import A

WRONG = "def mse_gradient(X, y, w):\n    return w"
NOISY = (
    "def mse_gradient(X, y, w):\n    return 2 / len(y) * X.T "
    "@ (X @ w - y) * (np.random.default_rng().random() > {})"
)


def gradebook(kit):
    return Gradebook(f"sqlite:///{kit.course / 'gradebook.db'}", "course")


def mark_by_hand(kit, student, name, score, comment):
    with gradebook(kit) as book:
        grade = book.find_grade(name, A, A, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.find_comment(name, A, A, student).manual_comment = comment
        book.db.commit()


def stamps(kit):
    return {path.stem: path.stat().st_mtime_ns for path in (kit.course / "results" / A).iterdir()}


def test_manual_marks_survive_every_kind_of_regrade(kit):
    folder = kit.submit({"ada.ipynb": kit.model(A), "bo.ipynb": kit.model(A)})
    assert scores(kit.grade(A, folder)["ada"])["no_inverse"] is None
    for student in ("ada", "bo"):
        mark_by_hand(kit, student, "no_inverse", 1.5, "Well <put>.")

    kit.edit(
        "grading_config.py",
        '"mse": Exercise(points=3),',
        '"mse": Exercise(points=5), "extra": Exercise(points=1),',
    )
    kit.edit(
        f"exercises/{A}/lesson.py",
        "# %% exercise=",
        '# %% exercise="extra"\nextra = ...\n\n# %% exercise=',
    )
    kit.edit(f"solutions/{A}/reference.py", "effect_of_n =", "extra = 1\neffect_of_n =")
    first = (folder / "bo.ipynb").read_bytes()
    kit.submit({"bo.ipynb": kit.model_with(A, mse_gradient=WRONG, no_inverse="I think again.")})
    ada, bo = kit.grade(A, folder).values()

    assert (ada["score"], ada["max_score"], ada["attention"]) == (17 + 2 + 1.5, 23, [])
    assert lost(bo) == {"mse_gradient", "extra"} and scores(bo)["no_inverse"] is None
    assert "`no_inverse` has changed" in bo["attention"][-1]
    assert "Well &lt;put&gt;." in (kit.course / f"feedback/ada/{A}/{A}.html").read_text()
    assert first in [path.read_bytes() for path in (kit.course / "originals/bo").rglob("*.ipynb")]
    with gradebook(kit) as book:
        assert not book.find_grade("no_inverse", A, A, "ada").needs_manual_grade
        assert book.find_grade("no_inverse", A, A, "bo").needs_manual_grade
        assert book.find_submission(A, "ada").score == ada["score"]

    mark_by_hand(kit, "bo", "no_inverse", 1, "")
    kit.submit({"ada.ipynb": "{"})
    ada, bo = kit.grade(A, folder).values()
    assert (scores(ada)["no_inverse"], scores(bo)["no_inverse"]) == (1.5, 1)

    kit.edit("grading_config.py", '"no_inverse": Exercise(points=2),', "")
    kit.edit(f"exercises/{A}/lesson.py", 'written="no_inverse"', "")
    assert "had marks or comments" in kit.run("grade", A).stderr
    (backup,) = kit.course.glob("gradebook-*.db")
    with closing(sqlite3.connect(backup)) as old:
        assert old.execute("SELECT sum(manual_score) FROM grade").fetchone() == (2.5,)


def test_only_what_changed_is_graded_again(kit):
    folder = kit.submit({"ada.ipynb": kit.model(A), "bo.ipynb": kit.model(A)})
    kit.grade(A, folder)
    before = stamps(kit)
    kit.edit("solutions/calculus/reference.py", "import numpy as np", "import numpy as np  # new")
    assert "2 had not changed" in kit.run("grade", A, folder).stdout

    kit.submit({f"bo/{A}/{A}.ipynb": kit.model_with(A, mse_gradient=WRONG)}, "course/submitted")
    assert lost(kit.grade(A)["bo"]) == {"mse_gradient"}
    assert stamps(kit)["ada"] == before["ada"]

    kit.edit(f"solutions/{A}/reference.py", '"best_weights": "same"', '"best_weights": "smaller"')
    assert lost(kit.grade(A)["ada"]) == {"effect_of_n"}


@pytest.fixture(scope="module")
def with_capstone(released, tmp_path_factory):
    kit = released.copy(tmp_path_factory.mktemp("capstone") / "kit")
    kit.run("release", "capstone")
    return kit


@pytest.mark.parametrize(
    "path, old, new",
    [
        ("solutions/capstone/test_hidden.py", "import", "import  "),
        ("solutions/capstone/mistakes.py", "import", "import  "),
        ("exercises/capstone/lesson.py", "import", "import  "),
        ("datasets/penguins.csv", "39.1", "39.2"),
        ("grading_config.py", "disk_mb=50", "disk_mb=51"),
        ("grading_config.py", "costs_once=True", "costs_once=False"),
    ],
)
def test_a_change_makes_results_stale(with_capstone, tmp_path, path, old, new):
    def is_current():
        with open_course(open_kit(kit.root)) as course:
            return stored_release(course, "capstone") is not None

    kit = with_capstone.copy(tmp_path / "kit")
    kit.edit("solutions/calculus/reference.py", "import", "import  ")
    assert is_current()
    kit.edit(path, old, new)
    assert not is_current()


def start(kit, folder, **options):
    command = [BIN / "autograder", "grade", A, folder, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=kit.root, start_new_session=True, **pipes, **options)


def interrupt(kit, folder, scratch, how):
    results = kit.course / "results" / A
    count = len(list(results.glob("*.json")))

    def heed_ctrl_c():  # which a shell's background job ignores
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    environment = os.environ | {"TMPDIR": str(scratch)}
    with start(kit, folder, env=environment, preexec_fn=heed_ctrl_c) as grader:
        while len(list(results.glob("*.json"))) < count + 2:
            assert grader.poll() is None
            time.sleep(0.02)
        family = psutil.Process(grader.pid).children(recursive=True)
        (os.killpg if how == signal.SIGINT else os.kill)(grader.pid, how)
        assert "Traceback" not in grader.communicate()[1]
    assert grader.returncode != 0
    alive = psutil.wait_procs(family, timeout=3)[1]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
    assert not list(scratch.iterdir())


def test_an_interrupted_batch_is_finished_with_the_same_marks(kit, tmp_path):
    slow = "import time; time.sleep(0.3)"
    work = {
        f"s{n:02}.ipynb": kit.model_with(A, before=slow, mse_gradient=NOISY.format(n / 15))
        for n in range(16)
    }
    folder = kit.submit(work)
    undisturbed = kit.copy(tmp_path / "undisturbed").grade(A, folder, "--jobs", "3")
    assert len({student["score"] for student in undisturbed.values()}) > 1

    (scratch := tmp_path / "scratch").mkdir()
    interrupt(kit, folder, scratch, signal.SIGINT)
    interrupt(kit, folder, scratch, signal.SIGKILL)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    with start(kit, folder, preexec_fn=fill_the_disk) as grader:
        (line,) = grader.communicate()[1].splitlines()
    assert grader.returncode == 1 and line.startswith("Error: ")
    with closing(sqlite3.connect(kit.course / "gradebook.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert kit.grade(A, folder, "--jobs", "1") == undisturbed


def test_two_graders_and_a_busy_gradebook(kit):
    folder = kit.submit({f"s{n}.ipynb": kit.model(A) for n in range(4)})
    with closing(sqlite3.connect(kit.course / "gradebook.db")) as formgrader:
        formgrader.execute("BEGIN IMMEDIATE")
        graders = [start(kit, folder) for _ in range(2)]
        while len(list((kit.course / "results" / A).glob("*.json"))) < 4:
            assert all(grader.poll() is None for grader in graders)
            time.sleep(0.05)
        time.sleep(1)
    first, second = (json.loads(grader.communicate()[0]) for grader in graders)
    assert first == second and [each["score"] for each in first["students"]] == [17] * 4
    with gradebook(kit) as book:
        assert [each.score for each in book.assignment_submissions(A)] == [17] * 4


def test_a_course_from_a_later_version_is_left_alone(kit):
    kit.edit("course/autograder.json", '"format": 3', '"format": 4')
    assert "format 4" in kit.refuses("release")
