"""The course's data is kept once and shared, and what the sandbox denies is flagged."""

import random
import shutil
import zipfile

import pytest
from nbformat.v4 import new_code_cell

from tests.kits import Kit
from tests.machine import needs_linux_sandbox
from tests.nbgrader_course import marked, small_course, with_cells, write

LIMITS = "c.Limits.zip_entries = 20\nc.Limits.zip_mb = 2\nc.Limits.file_mb = 5\n"
READS = """\
import glob, os
assert len(glob.glob('data/*.txt')) == 300 and open('data/299.txt').read() == '299'
assert os.path.getsize('big.bin') == 65 << 20 and open('zzz/own.txt').read() == 'mine'"""
CELLS = [marked("k", "k = 1", solution=True), marked("test_k", "assert k == 1", points=1)]


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def course(tmp_path):
    """A course with more data than any limit allows, and a student's copy of all of it."""
    data = {f"data/{n}.txt": str(n) for n in range(300)}
    data["big.bin"] = random.Random(0).randbytes(1 << 20) * 65
    cells = [CELLS[0], marked("test_data", READS, points=1)]
    notebook = small_course(tmp_path, cells, LIMITS, data)
    return Kit(tmp_path), notebook | data | {"zzz/own.txt": "mine"}


def test_the_courses_files_count_against_no_limit_and_are_kept_once(course):
    kit, work = course
    spoils = "for n in range(300): open(f'data/{n}.txt', 'w').write('spoilt')"
    spoils += "\n!echo spoilt > big.bin"
    write(kit.root / "submitted/ada/ps1", with_cells(work, k=spoils))
    write(kit.root / "submitted/bo/ps1", work)
    with zipfile.ZipFile(kit.root / "download.zip", "w") as download:
        for path in (kit.root / "submitted/bo/ps1").rglob("*"):
            download.write(path, f"cy/ps1/{path.relative_to(kit.root / 'submitted/bo/ps1')}")
    students = kit.grade("ps1", "download.zip")
    assert [each["score"] for each in students.values()] == [0, 1, 1]
    assert "AssertionError" not in str(students["bo"]) and students["cy"]["final"]
    assert size_of(kit.root / "autograder_data") < 66 << 20 > size_of(kit.root / "autograded") * 60
    assert (kit.root / "source/ps1/data/299.txt").read_text() == "299"

    # Those copies are still the course's after it has corrected its data.
    write(kit.root / "source/ps1", {"big.bin": bytes(65 << 20)})
    shutil.copytree(kit.root / "submitted/bo", kit.root / "submitted/di")
    assert kit.grade("ps1")["di"]["score"] == 1
    assert size_of(kit.root / "autograder_data") < 66 << 20
    write(kit.root / "submitted/di/ps1", {"zzz/own.txt": "ours"})
    assert kit.grade("ps1")["di"]["score"] == 0


def test_a_notebook_can_change_its_copy_of_a_shared_file(course):
    kit, work = course
    changes = "open('big.bin', 'r+b').write(b'x')\nassert open('big.bin', 'rb').read(1) == b'x'"
    write(kit.root / "submitted/ada/ps1", with_cells(work, k=changes))
    ada = kit.grade("ps1")["ada"]
    assert ada["score"] == 1 and ada["final"]
    assert "Error" not in (kit.root / "autograded/ada/ps1/p.ipynb").read_text()


def test_no_file_of_the_students_own_is_dropped_in_silence(course):
    kit, work = course
    write(kit.root / "submitted/ada/ps1", work | {f"a/{n}": "" for n in range(30)})
    write(kit.root / "submitted/bo/ps1", work | {"link": ""})
    (kit.root / "submitted/bo/ps1/link").unlink()
    (kit.root / "submitted/bo/ps1/link").symlink_to("p.ipynb")
    ada, bo = kit.grade("ps1").values()
    assert ada["status"] == "unreadable" and "more than 20 files" in ada["notes"][0]
    assert bo["score"] == 1 and "Passed over a file: link" in bo["attention"][0]


def test_hidden_files_in_a_download_and_in_a_students_zip(tmp_path):
    notebook = small_course(tmp_path, [CELLS[0], marked("t", "open('.env')", points=1)])
    write(tmp_path / "one", notebook | {".env": "", ".git/config": ""})
    write(tmp_path / "class", {".DS_Store": "", ".notes": ""})
    shutil.copytree(tmp_path / "one", tmp_path / "class/ada")
    shutil.make_archive(tmp_path / "class/bo", "zip", tmp_path / "one")
    students = Kit(tmp_path).grade("ps1", "class")
    assert {name: each["score"] for name, each in students.items()} == {"ada": 1, "bo": 1}
    assert not list(tmp_path.glob("autograded/*/ps1/.*"))


@needs_linux_sandbox
def test_a_mark_lost_after_the_sandbox_denied_something_is_flagged(tmp_path):
    outside = write(tmp_path / "elsewhere", {"k.txt": "1"}) / "k.txt"
    root = tmp_path / "course"
    notebook = small_course(
        root, [new_code_cell("import socket"), *CELLS], "import os; os.environ['COURSE_K'] = '1'"
    )

    def caught(code):
        return f"try:\n    {code}\n    k = 1\nexcept Exception:\n    k = 0"

    denied = {
        "reads": caught(f"open({str(outside)!r})"),
        "writes": caught(f"open({str(outside.with_name('new'))!r}, 'w')"),
        "climbs": caught("open('../../../elsewhere/k.txt')"),
        "socket": caught("socket.socket()"),
        "manager": "import multiprocessing\nmultiprocessing.Manager()\nk = 1",
        "memory": "import psutil\npsutil.Process().memory_info()\nk = 1",
        "times": "import os\nos.utime('p.ipynb', (1, 1))\nk = os.stat('p.ipynb').st_mtime",
        "variable": "import os\nk = int(os.getenv('COURSE_K', 0))",
        "shell": f"said = !cat {outside} 2>&1\nprint(said)\nk = 0",
    }
    others = {
        "wrong": "import sklearn.cluster, urllib3, shutil\n"
        "shutil.copy2('p.ipynb', 'q')\n!ls missing\nk = 2",
        "own_path": caught("open('/Users/ada/k.txt')"),
        "no_loss": caught("socket.socket()") + "\nk = 1",
    }
    for student, code in (denied | others).items():
        write(root / "submitted" / student / "ps1", with_cells(notebook, k=code))
    students = Kit(root).grade("ps1")
    flagged = {name for name, each in students.items() if "not allowed" in str(each["attention"])}
    assert flagged == set(denied) and all(students[name]["final"] for name in others)
