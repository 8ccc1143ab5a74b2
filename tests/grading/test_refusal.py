"""Where a worker cannot be confined, no student's code runs.

Each system is made by a `sitecustomize.py`. The kernel's answers are changed by a seccomp filter,
which every process that the command starts inherits.
"""

import json
import sys

import pytest

from autograder.course.folder import find_course
from autograder.demo.classroom import enrol, write_class
from autograder.errors import UserError
from autograder.sandbox import seatbelt
from tests import nbgrader_course
from tests.kits import REPOSITORY, Kit, grader, lost
from tests.machine import HAS_A_SANDBOX, needs_linux_sandbox
from tests.mishaps import A

_FILTER = (
    "import pyseccomp as s\nrules = s.SyscallFilter(s.ALLOW)\n"
    "rules.add_rule(s.ERRNO({}), {})\nrules.load()"
)
SYSTEMS = {
    "no Landlock": {"sitecustomize.py": _FILTER.format(38, "444")},
    "no libseccomp": {"pyseccomp.py": "raise RuntimeError('Unable to find libseccomp')"},
    "no fork": {"sitecustomize.py": "import os, random\ndel os.fork"},
    "a bug in building it": {"py_landlock.py": "1 / 0"},
    # These two report success, and do nothing.
    "Landlock leaks": {"sitecustomize.py": _FILTER.format(0, "446")},
    "seccomp leaks": {"sitecustomize.py": _FILTER.format(0, "'prctl', s.Arg(0, s.EQ, 22)")},
}


def system(name, tmp_path):
    """The environment in which a command meets that system."""
    Kit(tmp_path).submit(SYSTEMS[name] | {"rfc3987_syntax.py": "raise ImportError"}, "system")
    return {"PYTHONPATH": f"{tmp_path / 'system'}:{REPOSITORY}"}


def thief(kit, trace):
    """Work that leaves a trace, and is right only if it can read the solutions."""
    reference = kit.root / "solutions" / A / "reference.py"
    return (
        f"open({str(trace)!r}, 'w').close()\n"
        f"stolen = 'def predict' in open({str(reference)!r}).read()\n"
        "def predict(X, w): return X @ w * stolen"
    )


def refusal(kit, *arguments, **environment):
    said = kit.run(*arguments, ok=False, **environment).stderr
    line = said.splitlines()[-1]
    assert line.startswith("Error: ") and "Traceback" not in said
    assert "not run without a sandbox" in line and "sandbox=False" in line
    return line


@needs_linux_sandbox
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("no Landlock", "Landlock cannot be used"),
        ("no libseccomp", "libseccomp cannot be used"),
        ("no fork", "`fork` is missing"),
        ("a bug in building it", "division by zero"),
        ("Landlock leaks", "could read a secret file"),
        ("seccomp leaks", "could open a network connection"),
    ],
)
def test_nothing_is_run_and_nothing_is_lost(kit, tmp_path, name, cause):
    trace = tmp_path / "ran"
    folder = kit.submit({"ada.py": thief(kit, trace), "bo.ipynb": kit.model(A)})
    assert cause in refusal(kit, "grade", A, folder, "--jobs=2", **system(name, tmp_path))
    assert not trace.exists() and not list(kit.course.glob("autograde*/**/ada*"))
    if name == "no Landlock":
        students = kit.grade(A)
        assert "predict" in lost(students["ada"]) and not lost(students["bo"])


@needs_linux_sandbox
def test_every_command_refuses_and_so_does_a_kit_with_the_old_line(kit, tmp_path):
    kit.edit("grading_config.py", "config = Config(", "config = Config(require_sandbox=False,")
    trace, without = tmp_path / "ran", system("no Landlock", tmp_path)
    refusal(kit, "grade", A, kit.submit({"ada.py": thief(kit, trace)}), **without)
    for command in (["export", A, "--output", "marks.csv"], ["report", A], ["mark", A]):
        refusal(kit, *command, **without)
    kit.run("status", **without)
    assert not trace.exists()


@needs_linux_sandbox
def test_an_nbgrader_course_refuses_until_it_is_told_otherwise(tmp_path):
    course, trace = Kit(tmp_path / "course"), tmp_path / "ran"
    cells = [nbgrader_course.solution("half"), nbgrader_course.marked("t", "assert half", points=1)]
    notebook = {"a.ipynb": nbgrader_course.nbformat.v4.new_notebook(cells=cells)}
    nbgrader_course.write(course.root, {"nbgrader_config.py": ""})
    nbgrader_course.write(course.root / "source/ps1", notebook)
    cells[0].source = f"half = open({str(trace)!r}, 'w')"
    nbgrader_course.write(course.root / "submitted/ada/ps1", notebook)
    without = system("no Landlock", tmp_path)
    refusal(course, "grade", "ps1", **without)
    assert not trace.exists()
    (course.root / "nbgrader_config.py").write_text("c.Config.sandbox = False")
    assert course.grade("ps1", **without)["ada"]["score"] == 1
    assert course.grade("ps1")["ada"]["score"] == 0


@needs_linux_sandbox
def test_a_mark_made_without_the_sandbox_stands_only_until_there_is_one(kit, tmp_path):
    kit.edit("grading_config.py", "config = Config(", "config = Config(sandbox=False,")
    trace, without = tmp_path / "ran", system("no Landlock", tmp_path)
    done = kit.run("grade", A, kit.submit({"ada.py": thief(kit, trace)}), "--json", **without)
    (ada,) = json.loads(done.stdout)["students"]
    assert "predict" not in lost(ada) and "files" in ada["unprotected"]
    assert done.stderr.count("Not protected: files") == 1
    trace.unlink()
    assert "predict" not in lost(kit.grade(A, **without)["ada"]) and not trace.exists()
    ada = kit.grade(A)["ada"]
    assert "predict" in lost(ada) and not ada["unprotected"]
    assert "made without the sandbox" in (kit.course / f"history/{A}.jsonl").read_text()


@needs_linux_sandbox
def test_our_own_code_needs_no_sandbox_and_lends_no_trust(kit, tmp_path):
    without = system("no Landlock", tmp_path)
    with find_course(kit.root) as course:  # as `demo` does, which also releases every lab
        enrol(course)
        course.keep_roster(course.roster()[:3])
        name, simulated = write_class(course)
    assert any(each["score"] for each in kit.grade(name, simulated, **without).values())
    kit.run("verify", A, "--secrets=1", **without)
    trace = tmp_path / "ran"
    kit.submit({"simulated01.py": thief(kit, trace)}, simulated)
    refusal(kit, "grade", name, simulated, **without)
    assert not trace.exists()


def test_the_two_settings_cannot_contradict_each_other(kit):
    both = "config = Config(sandbox=False, require_sandbox=True,"
    kit.edit("grading_config.py", "config = Config(", both)
    assert "contradicts sandbox=False" in kit.refuses("release", A)


@pytest.mark.skipif(not HAS_A_SANDBOX, reason="this system has none")
def test_this_systems_own_sandbox_holds(kit, tmp_path):
    trace = tmp_path / "ran"
    students = kit.grade(A, kit.submit({"ada.py": thief(kit, trace), "bo.ipynb": kit.model(A)}))
    assert "predict" in lost(students["ada"]) and not trace.exists()
    assert not lost(students["bo"]) and not students["bo"]["unprotected"]


def stand_in_for_seatbelt(monkeypatch, tmp_path, before):
    """A `sandbox-exec` that runs the code `before`, and then the command that it was given."""
    program = tmp_path / "sandbox-exec"
    program.write_text(
        f"#!{sys.executable}\nimport os, sys\nsys.path.insert(0, {str(REPOSITORY)!r})\n"
        f"command = sys.argv[sys.argv.index('--') + 1 :]\n{before}\nos.execv(command[0], command)"
    )
    program.chmod(0o700)
    monkeypatch.setattr(seatbelt, "SANDBOX_EXEC", program)


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        ("", "could read a secret file, and a test worker could open a network connection"),
        ("sys.exit('the profile has a syntax error')", "the sandbox could not be tested"),
    ],
)
def test_seatbelt_fails_closed(released, monkeypatch, tmp_path, before, cause):
    stand_in_for_seatbelt(monkeypatch, tmp_path, before)
    with pytest.raises(UserError, match=cause), grader(released, A, needs_sandbox=True):
        pass


@needs_linux_sandbox
def test_under_seatbelt_the_model_answers_must_pass_first(kit, monkeypatch, tmp_path):
    holds = (
        "from py_landlock import Landlock\n"
        "readable = '/usr', '/etc', '/proc', sys.prefix, sys.base_prefix, sys.path[0]\n"
        "rules = Landlock().allow_read(*readable).allow_execute(*readable)\n"
        "import pyseccomp as s\nrules.allow_read_write(os.getcwd(), '/dev').apply()\n"
        "rules = s.SyscallFilter(s.ALLOW)\n"
        "rules.add_rule(s.ERRNO(1), 'socket')\nrules.load()"
    )
    stand_in_for_seatbelt(monkeypatch, tmp_path, holds)
    with grader(kit, A) as grade:
        assert not lost(grade(kit.model(A)))
    (needed := tmp_path / "needed").touch()
    uses = f"    open({str(needed)!r}).close()\n    return X @ w"
    kit.edit(f"solutions/{A}/reference.py", "    return X @ w", uses)
    with pytest.raises(UserError, match="model answer to predict fails in it"), grader(kit, A):
        pass


def test_no_path_can_change_the_seatbelt_profile(tmp_path):
    odd = tmp_path / 'a") (allow default) ("'
    words = seatbelt.launcher([odd], 1)(str(odd))
    profile = words[words.index("-p") + 1]
    assert "(deny default)" in profile and "(allow default)" not in profile
    assert "(allow process-fork)" not in profile and "(allow network" not in profile
    assert profile.count("(") == profile.count(")")
    assert f"-DSCRATCH={odd.resolve()}" in words
