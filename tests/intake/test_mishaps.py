"""One batch holds every mishap, and each gets the mark that it deserves."""

import json
import re

import pytest

from autograder.checks.notebook.cells import Unreadable
from autograder.config import Limits
from autograder.lms.shared.archive import list_students_zip
from tests import mishaps
from tests.kits import lost
from tests.machine import HAS_A_SANDBOX
from tests.mishaps import A


def test_every_mishap_gets_the_deserved_mark(kit, subtests):
    cases = mishaps.cases(kit)
    if not HAS_A_SANDBOX:
        del cases["reads_solutions"]
    files = {f"{who}/{name}": x for who, case in cases.items() for name, x in case.files.items()}
    folder = kit.submit(files)
    students = kit.grade(A, folder)

    assert students.keys() == cases.keys()
    for name, case in cases.items():
        with subtests.test(name):
            student = students[name]
            messages = [m for each in student["exercises"].values() for m in each["messages"]]
            said = "\n".join(student["notes"] + messages)
            assert re.search(case.says, said)
            assert (kit.course / "feedback" / name / A / f"{A}.html").exists()
            if case.lost is None:
                assert (student["status"], student["score"]) == ("unreadable", None)
            elif case.lost == mishaps.EVERYTHING:
                assert student["score"] == 0
            else:
                assert lost(student) == case.lost, said
                assert all(student["exercises"][each]["score"] == 0 for each in case.lost)

    kept = {path.read_bytes() for path in (kit.course / "originals").rglob("*") if path.is_file()}
    assert all((folder / name).read_bytes() in kept for name in files)
    assert all("originals" in path.parts for path in kit.root.parent.rglob("escaped*"))


def test_a_zip_that_expands_too_far_is_refused_unopened():
    bomb = mishaps.zipped({"a.ipynb": bytes(3 << 20)})
    with pytest.raises(Unreadable, match=r"more than 2 MB \(zip_mb\)"):
        list_students_zip(bomb, "a.zip", Limits(zip_mb=2))


def test_links_large_files_and_unsafe_ids_cost_only_that_submission(kit):
    kit.edit("grading_config.py", "file_mb=100", "file_mb=1")
    model = json.dumps(kit.model(A))
    folder = kit.submit({"<b>'x.ipynb": model, "large.ipynb": model + " " * 2**20})
    (folder / "link.ipynb").symlink_to(kit.course / "source" / A / f"{A}.ipynb")
    students = kit.grade(A, folder)
    assert not lost(students["_b__x"])
    assert "file_mb" in students["large"]["notes"][0]
    assert "link to another file" in students["link"]["notes"][0]


@pytest.mark.parametrize(
    "how", ["as given", "stripped", "in a new cell", "quoted", "as code", "duplicated", "elsewhere"]
)
def test_written_answers_are_found(released, how):
    from autograder import notebooks
    from autograder.checks.kinds.written import find_written
    from autograder.checks.notebook.cells import read_cells
    from autograder.release.record import Release

    manifest = Release.model_validate_json(
        (released.course / "manifests" / f"{A}.json").read_text()
    ).manifest
    notebook = released.blank(A)
    cells = notebook["cells"]
    index = next(n for n, cell in enumerate(cells) if cell["id"] == "why_global_minimum")
    if how == "in a new cell":
        cells.insert(index + 1, notebooks.cell("new", False, "It is a square."))
    elif how == "quoted":
        cells.insert(index + 1, notebooks.cell("new", True, "answer = 'It is a square.'"))
    elif how == "elsewhere":
        cells.insert(0, notebooks.cell("new", False, "For the first question: it is a square."))
    else:
        cells[index]["source"] = "It is a square."
    if how == "duplicated":
        cells.insert(index, cells[index])
    if how == "as code":
        cells[index]["cell_type"] = "code"
    if how in ("stripped", "as code"):
        cells[:] = [{"cell_type": c["cell_type"], "source": c["source"]} for c in cells]
    read = read_cells("a.ipynb", json.dumps(notebook).encode(), 1024)
    expected = {"quoted": ["answer = 'It is a square.'", ""], "elsewhere": [None, None]}
    assert list(find_written(read, manifest).values()) == expected.get(how, ["It is a square.", ""])
