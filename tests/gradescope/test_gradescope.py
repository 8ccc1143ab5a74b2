"""The autograder zip, run by its own script in a folder laid out as Gradescope's is."""

import io
import json
import os
import shutil
import site
import stat
import sys
import tempfile
import zipfile
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import pytest

from autograder.course.folder import open_course
from autograder.errors import UserError
from autograder.formats.current import current_release
from autograder.gradescope import bundle
from autograder.gradescope.metadata import read_lateness
from autograder.gradescope.plan import Plan
from autograder.gradescope.requirements import requirements
from autograder.kit.folder import open_kit
from tests.kits import run, scores
from tests.machine import HAS_LINUX_SANDBOX
from tests.mishaps import A

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

ADA, BO = "ada@example.edu", "bo@example.edu"
ON_TIME, A_DAY_LATE = "2031-03-04T08:59:00.5-08:00", "2031-03-04T09:01:00.5-08:00"
HALVED = "def mse(X, y, w): return np.mean((X @ w - y) ** 2) / 2"


def metadata(time, *emails):
    users = [{"id": n, "name": "A Fictional Student", "email": x} for n, x in enumerate(emails)]
    return json.dumps({"id": 1, "created_at": time, "users": users, "previous_submissions": []})


def anyone_can_reach(path):
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in Path(path).resolve().parents)


def shared_python():
    """One that other users can run, and that can use this environment's libraries."""
    for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
        if Path(python).exists() and all(map(anyone_can_reach, [python, pytest.__file__])):
            return python
    return None


def can_change_user():
    return os.geteuid() == 0 and shared_python() is not None


@dataclass
class Container:
    root: Path

    @property
    def packages(self):
        return next(self.root.glob("runtime/venv/lib/python*/site-packages"))

    def remove(self, *protections):
        for name in protections:
            if name == "users":
                (self.packages / "no_users.pth").write_text("import os; os.setuid = None")
            else:
                (self.packages / f"{name}.py").write_text("raise OSError('not on this kernel')")

    def run(self, files, time=ON_TIME, ok=True):
        for name, content in files.items():
            text = json.dumps(content) if isinstance(content, dict) else content
            (self.root / "submission" / name).write_text(text)
        (self.root / "submission_metadata.json").write_text(metadata(time, ADA))
        done = self.script(ok=ok)
        return json.loads(self.results.read_text()) if ok else done.stderr

    def script(self, *arguments, ok=True):
        script = self.root / "run_autograder"
        return run(script, *arguments, cwd=self.root, ok=ok, AUTOGRADER_ROOT=str(self.root))

    @property
    def results(self):
        return self.root / "results" / "results.json"


@pytest.fixture(scope="module")
def exported(released, tmp_path_factory):
    """A kit with a late policy, its zip, and what the command said."""
    kit = released.copy(tmp_path_factory.mktemp("gradescope") / "kit")
    with (kit.root / "grading_config.py").open("a") as file:
        file.write(
            f"\nconfig = Config(limits=config.limits, late=LatePolicy(percent_per_day=10), "
            f"assignments=config.assignments | {{{A!r}: Assignment(due='2031-03-04 17:00', "
            "extensions={'s2': '2031-03-07 17:00', 's3': '2031-03-07 17:00'}, "
            f"exercises=config.assignments[{A!r}].exercises)}})\n"
        )
    kit.submit({"class.csv": f"id,email\ns1,{ADA}\ns2,{BO}\n"}, ".")
    kit.run("roster", "class.csv")
    said = kit.run("export", A, "--format", "gradescope", "--output", "upload.zip").stderr
    return kit, zipfile.ZipFile(io.BytesIO((kit.root / "upload.zip").read_bytes())), said


@pytest.fixture
def container(exported):
    """As after `setup.sh`, but with borrowed libraries. Only the zip supplies the engine."""
    if not (HAS_LINUX_SANDBOX or can_change_user()):
        pytest.skip("this system has neither Landlock nor another user to become")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users
        root = Path(folder)
        root.chmod(0o755)
        exported[1].extractall(root / "source")
        Path(shutil.copy(root / "source" / "run_autograder", root)).chmod(0o755)
        for name in ("submission", "results"):
            (root / name).mkdir()
        python = shared_python() or sys.executable
        run(python, "-m", "venv", "--without-pip", "runtime/venv", cwd=root)
        container = Container(root)
        libraries = [*site.getsitepackages(), str(Path(pytest.__file__).parents[1])]
        (container.packages / "borrowed.pth").write_text("\n".join(libraries))
        yield container


def seen_at_once(results):
    return [t for t in results["tests"] if t.get("visibility", results["visibility"]) == "visible"]


def marks(results):
    return {test["name"]: test["score"] for test in results["tests"] if "score" in test}


def test_the_zip_holds_one_assignment_and_no_course_secret(exported):
    kit, archive, said = exported
    for script in ("setup.sh", "run_autograder"):
        assert archive.read(script).startswith(b"#!")
        assert archive.getinfo(script).external_attr >> 16 & stat.S_IXUSR
    folders = {Path(name).parts[1:3] for name in archive.namelist() if name.startswith("kit/")}
    assert {each for each in folders if each[0] != "datasets"} == {
        ("exercises", A),
        ("solutions", A),
    }
    everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert json.loads((kit.course / "autograder.json").read_text())["secret"] not in everything
    assert ADA not in everything  # only those with an extension are named
    assert f"numpy=={version('numpy')}\n" in archive.read("requirements.txt").decode()
    for advice in ("points to 17,", "why_global_minimum (1), no_inverse (2)", "no email for s3,"):
        assert advice in said


def test_an_installed_packages_own_solutions_stay_out(exported, tmp_path, monkeypatch):
    package = shutil.copytree(bundle.PACKAGE, tmp_path / "autograder")
    shutil.copytree(exported[0].root / "solutions", package / "starter_kit" / "solutions")
    monkeypatch.setattr(bundle, "PACKAGE", package)
    with open_course(open_kit(exported[0].root)) as course:
        content, _ = bundle.autograder_zip(course, current_release(course, A)[0])
    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == exported[1].namelist()


def test_what_the_checks_import_is_installed_too():
    kit = {"solutions/a/test_hidden.py": b"import os, autograder\nfrom hypothesis import given"}
    added = set(requirements(kit).splitlines()) - set(requirements({}).splitlines())
    assert added == {f"hypothesis=={version('hypothesis')}"}


def test_personal_papers_are_refused(exported):
    with open_course(open_kit(exported[0].root)) as course:
        released, _ = current_release(course, A)
        exam = released.model_copy(update={"manifest": replace(released.manifest, personal=True)})
        with pytest.raises(UserError, match="their own paper"):
            bundle.autograder_zip(course, exam)


def test_marks_equal_grades_and_wait_to_be_published(exported, container):
    kit = exported[0]
    work = kit.model_with(
        A, mse=HALVED, normal_equations="def normal_equations(X, y): raise ValueError(X.sum())"
    )
    results = container.run({"work.ipynb": work, "notes.txt": "hello"}, A_DAY_LATE)
    ours = kit.grade(A, kit.submit({"s1/a.ipynb": work, "s1/timestamp.txt": A_DAY_LATE}))["s1"]

    assert marks(results) == {n: x for n, x in scores(ours).items() if x is not None}
    assert 0 < results["score"] == ours["score"]
    assert 0 < results["extra_data"]["late_penalty"] == ours["late_penalty"]
    assert (results["visibility"], results["stdout_visibility"]) == ("after_published", "hidden")
    assert "output" not in results

    shown = {test["name"]: test for test in seen_at_once(results)}
    assert not any("score" in test for test in shown.values())
    assert shown["Public checks: predict"]["status"] == "passed"
    assert shown["Public checks: mse"]["status"] == "failed"
    assert "Written answer, marked by hand: no_inverse" in shown
    assert "penalty is 10%" in shown["Your file"]["output"]
    # This message quotes a hidden input, so it also shows that both graders drew the same ones.
    message = ours["exercises"]["normal_equations"]["messages"][0]
    (quoting,) = [test for test in results["tests"] if message in test["output"]]
    assert (quoting["name"], quoting["visibility"]) == ("normal_equations", "after_published")


def waive_the_sandbox(container, cause):
    """As an export with `sandbox=False` does. Until then, the container must refuse."""
    path = container.root / "source/plan.json"
    plan = json.loads(path.read_text())
    plan["job"]["needs_sandbox"] = True
    path.write_text(json.dumps(plan))
    assert cause in container.script("--rehearse", ok=False).stderr
    plan["job"]["needs_sandbox"] = False
    path.write_text(json.dumps(plan))


@pytest.mark.parametrize(
    "missing", [("users",), ("py_landlock",), ("py_landlock", "pyseccomp")], ids="-".join
)
def test_students_code_reaches_neither_solutions_nor_results(exported, container, missing):
    if not (HAS_LINUX_SANDBOX if "users" in missing else can_change_user()):
        pytest.skip("this system lacks the protection that is left")
    container.remove(*missing)
    if "pyseccomp" in missing:
        waive_the_sandbox(container, "libseccomp cannot be used")
    root, left = container.root, container.root / "runtime" / "shared"
    left.mkdir()
    left.chmod(0o777)  # as /tmp is
    attempts = [
        (f"source/kit/solutions/{A}/reference.py", "r"),
        ("source/plan.json", "r"),
        ("source/model.ipynb", "r"),
        ("submission_metadata.json", "r"),
        (f"/proc/{os.getpid()}/environ", "r"),
        ("results/results.json", "w"),
        ("run_autograder", "a"),
        (container.packages / "sitecustomize.py", "w"),
    ]
    probe = (
        "import os, sqlite3\nopen('mine', 'w').close(); refused = 0\n"
        f"for path, mode in {[(str(root / path), mode) for path, mode in attempts]}:\n"
        "    try: open(path, mode)\n    except PermissionError: refused += 1\n"
        "raise RuntimeError(f'{refused} refused')\n"
    )
    # It notes the inputs that it meets, for a later worker to repeat where the student can see.
    relay = f"raise RuntimeError('relayed ' + str(os.listdir({str(left)!r})))"
    spy = (
        "def predict(X, w):\n"
        f"    try: open(f'{left}/{{hash(str(X))}}', 'w').close()\n"
        "    except OSError: pass\n    return X @ w"
    )
    work = exported[0].model_with(A, before=probe + relay, predict=spy)
    results = container.run({"work.ipynb": work})
    notes = seen_at_once(results)[0]["output"]
    assert f"{len(attempts)} refused" in notes
    assert results["score"] == 17
    if "py_landlock" in missing:
        assert "relayed []" in notes and list(left.iterdir())
        assert results["extra_data"]["unprotected"] == ["the network"] * ("pyseccomp" in missing)


def test_with_no_protection_nothing_is_run_and_there_is_no_score(container, tmp_path):
    container.remove("py_landlock", "users")
    container.results.write_text('{"score": 17}')
    work = {"work.py": f"open({str(tmp_path / 'ran')!r}, 'w')"}
    waive_the_sandbox(container, "Landlock cannot be used")
    said = container.run(work, ok=False)
    (line,) = said.splitlines()
    assert "could read the solutions" in line
    assert not container.results.exists() and not (tmp_path / "ran").exists()


def test_an_unreadable_submission_is_told_so_at_once(container):
    (container.root / "submission" / "work.py").symlink_to(container.root / "source/model.ipynb")
    results = container.run({"work.ipynb": '{"cells": ['})
    (test,) = seen_at_once(results)
    assert (test["name"], results["extra_data"]["status"]) == ("NOT GRADED", "unreadable")
    assert all(cause in test["output"] for cause in ("cut short", "is a link", "not a mark"))


def test_the_build_fails_unless_the_model_answers_pass(exported, container):
    (container.root / "source/model.ipynb").write_text(
        json.dumps(exported[0].model_with(A, mse=HALVED))
    )
    assert "The model answer to mse fails" in container.script("--rehearse", ok=False).stderr


def test_extensions_follow_emails_and_groups(exported, tmp_path):
    plan, path = Plan.model_validate_json(exported[1].read("plan.json")), tmp_path / "metadata"
    for time, emails, share in [
        (ON_TIME, [ADA], 0),
        (A_DAY_LATE, [ADA], 0.1),
        (A_DAY_LATE, [BO.upper()], 0),
        (A_DAY_LATE, [ADA, BO], 0),
        (A_DAY_LATE, [], 0.1),
    ]:
        path.write_text(metadata(time, *emails))
        assert read_lateness(plan, path).share == share, (time, emails)
    path.write_text("{}")
    with pytest.raises(UserError, match="who handed this in, and when"):
        read_lateness(plan, path)
