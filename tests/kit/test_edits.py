"""`verify` tries small edits of the reference on the hidden checks."""

from autograder import files
from autograder.kit.folder import open_kit
from autograder.verify.assignment import Verification, verify

REFERENCE = "def f(a, b):\n    if a is None:\n        raise ValueError\n    return a * b"
CONFIG = """\
from autograder.config import Assignment, Config, Exercise

config = Config(assignments={"lab": Assignment(exercises={"f": Exercise(points=1)})})
"""


def test_verify_finds_the_wrong_answers_that_weak_checks_let_through(tmp_path):
    check = "import pytest\n@pytest.mark.exercise('f')\ndef test_f(student):\n    assert {}\n"
    for path, text in {
        "grading_config.py": CONFIG,
        "exercises/lab/lesson.py": '# %% exercise="f"\ndef f(a, b):\n    raise NotImplementedError',
        "exercises/lab/test_public.py": check.format("student.f(3, 4) == 12"),
        "solutions/lab/reference.py": REFERENCE,
        "solutions/lab/test_hidden.py": check.format("student.f(2, 2) == 4"),
    }.items():
        files.write(tmp_path / path, text)
    doubts = verify(open_kit(tmp_path), "lab", 1).doubts
    assert any("`return a + b` for `return a * b` fails the public checks" in x for x in doubts)
    strong = check.format("student.f(5, 7) == 35 and student.f(-2, 3) == -6")
    strong += "    with pytest.raises(ValueError):\n        student.f(None, 1)\n"
    files.write(tmp_path / "solutions/lab/test_hidden.py", strong)
    assert verify(open_kit(tmp_path), "lab", 1) == Verification([], exercises=1)
