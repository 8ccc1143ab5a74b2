"""Mistakes in a kit, or on the command line, get one line that names the cause."""

import re

import pytest

from autograder.errors import UserError
from autograder.kit.folder import open_kit
from autograder.verify.assignment import verify
from tests.kits import Kit
from tests.mishaps import A

CONFIG = "grading_config.py"


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"mse": Exercise(points=3', '"mse": Exercise(points=-3', r"line \d+: Exercise.points"),
        ('"mse": Exercise(points=3', '"mse": Exercise(pionts=3', "pionts.*Did you mean points"),
        ('"mse": Exercise(points=3)', '"mse": 3', "Assignment.exercises.mse"),
        ("disk_mb=50", 'disk_mb="lots"', "Limits.disk_mb"),
        ('timezone="UTC"', 'timezone="London"', "Config.timezone: 'London' is not"),
        (f'"{A}": Assignment(', f'"{A}": Assignment(due="2031-03-04",', "due.*a date and a time"),
        (f'"{A}": Assignment(', f'"{A}": Assignment(due="4/3/31 17:00",', "Assignment.due"),
        (f'"{A}": Assignment(', '"../up": Assignment(', r"assignments.\.\./up"),
        ("disk_mb=50,", "disk_mb=50", r"line \d+: SyntaxError"),
        ("config = ", "settings = ", "must set `config"),
    ],
)
def test_a_mistake_in_the_settings_is_named(kit, old, new, message):
    kit.edit(CONFIG, old, new)
    with pytest.raises(UserError, match=message):
        open_kit(kit.root)


@pytest.mark.parametrize(
    "path, old, new, message",
    [
        (CONFIG, '"mse":', '"msd":', "lists msd"),
        (
            f"solutions/{A}/reference.py",
            "def mse(X: Matrix, y:",
            "def mse(X: Matrix, t:",
            "NameError",
        ),
        (f"exercises/{A}/lesson.py", "def mse(X, y, w)", "def mse(X, w, y)", "other parameters"),
        (f"solutions/{A}/reference.py", "import numpy", "import nump", r"reference.py, line \d+"),
        (f"solutions/{A}/mistakes.py", '    "mse": [', '    "msd": [', "HINTS has msd"),
        (
            f"solutions/{A}/test_hidden.py",
            '@pytest.mark.exercise("mse")',
            "",
            "needs an `exercise` mark",
        ),
        (f"solutions/{A}/test_hidden.py", 'exercise("mse")', 'exercise("msd")', "marked 'msd'"),
        (f"exercises/{A}/lesson.py", 'ready("predict", "mse")', 'ready("msd")', "called msd"),
        (f"exercises/{A}/lesson.py", 'ready("predict", "mse")', "True", "untouched notebook"),
        (f"exercises/{A}/lesson.py", "plt.show()", "plt.shew()", "model notebook.*shew"),
        (
            f"exercises/{A}/test_public.py",
            "import pytest",
            "import pytest, autograder.checks as c; c.dataset(__file__, 'iris.csv')",
            "must hold its own data",
        ),
        (
            f"solutions/{A}/reference.py",
            "\nno_inverse =",
            "\neffect_of_n = {'a', 'b'}\nno_inverse =",
            "effect_of_n and its mistakes are typed answers",
        ),
        (
            f"solutions/{A}/test_hidden.py",
            "    for samples, features in sizes:\n        X, w =",
            "    if what == 'many samples': pytest.fail('never')\n"
            "    for samples, features in sizes:\n        X, w =",
            "reference's predict fails the check.*never",
        ),
        (f"solutions/{A}/test_hidden.py", "(student, ", "(student, absent, ", "a fixture failed"),
        (
            f"solutions/{A}/reference.py",
            "2 / len(y)",
            "1 / len(y)",
            "reference's mse_gradient fails",
        ),
    ],
)
def test_a_fault_in_an_assignment_is_named(kit, path, old, new, message):
    catalogue = kit.root / f"solutions/{A}/mistakes.py"  # most of the time would go to these
    catalogue.write_text(catalogue.read_text().partition("@mistakes")[0])
    catalogue.with_name("right_answers.py").unlink()
    kit.edit(path, old, new)
    with pytest.raises(UserError, match=message):
        raise UserError("\n".join(verify(open_kit(kit.root), A, 1).problems))


def test_what_the_settings_print_stays_out_of_standard_output(kit, capsys):
    kit.edit(CONFIG, "config = ", "print('loaded')\nconfig = ")
    open_kit(kit.root)
    assert capsys.readouterr() == ("", "loaded\n")


def test_verify_fails_on_a_weakened_check(kit):
    kit.edit(CONFIG, '"mse": Exercise(points=3', '"mse": Exercise(points=3, rtol=0.6')
    done = kit.run("verify", A, "--secrets", "1", ok=False)
    assert "mse: the mistake halved gets full marks" in done.stdout


def test_a_check_that_prints_or_skips_for_one_student_harms_no_other(kit):
    check = """
@pytest.mark.exercise("mse")
def test_noisy(student):
    print("looking")
    if student.mse(np.ones((1, 1)), np.ones(1), np.ones(1)) == 7:
        pytest.skip()
"""
    hidden = kit.root / f"solutions/{A}/test_hidden.py"
    hidden.write_text(hidden.read_text() + check)
    odd = kit.model_with(A, mse="def mse(X, y, w):\n    return 7")
    students = kit.grade(A, kit.submit({"ada.ipynb": kit.model(A), "bo.ipynb": odd}))
    assert (students["ada"]["status"], students["bo"]["status"]) == ("graded", "error")
    reason = r"test_hidden.py, line \d+: test_noisy: a check may not be skipped. Mend"
    assert re.search(reason, students["bo"]["attention"][0])


def test_a_broken_check_stops_grading_and_costs_nobody(kit):
    folder = kit.submit({"ada.ipynb": kit.model(A)})
    kit.edit(f"solutions/{A}/test_hidden.py", "reference.mse(", "reference.msd(")
    assert "test_hidden.py, line" in kit.refuses("grade", A, folder)
    assert not (kit.course / "results").exists()


def test_commands_refuse_in_one_line(kit, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    assert "autograder init" in Kit(tmp_path / "empty").refuses("release")
    assert "not empty" in kit.refuses("init", ".")
    assert "has: design_matrix" in kit.refuses("grade", "nope")
    assert "no folder or zip" in kit.refuses("grade", A, "nowhere")
    assert "no submissions" in kit.refuses("grade", A, tmp_path / "empty")
    assert "not a whole zip" in kit.refuses("grade", A, tmp_path / "cut.zip")
    assert "needs --template" in kit.refuses("export", A, "--format", "canvas", "--output", "x")
