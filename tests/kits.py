"""Kits for tests, and the command line as a user runs it."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from autograder import notebooks
from autograder.checks.notebook.cells import read_cells
from autograder.course.folder import open_course
from autograder.demo.answers import with_answers
from autograder.formats.current import current_release, job_for
from autograder.formats.kit.grader import KitGrader
from autograder.formats.tasks import Task
from autograder.kit.folder import create_kit, open_kit
from autograder.output.summary import as_json
from autograder.records import Doubt, Mark
from tests import warm

REPOSITORY = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent


def run(*command, cwd, ok=True, afresh=False, **environment):
    name, *arguments = map(str, command)
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | environment
    if name in ("autograder", "nbgrader") and not (afresh or environment):
        done = warm.run([str(BIN / name), *arguments], cwd, env)
    else:
        options = {"capture_output": True, "text": True, "errors": "replace"}
        done = subprocess.run([name, *arguments], cwd=cwd, env=env, **options)
    assert ok is None or (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


@dataclass
class Kit:
    root: Path

    @classmethod
    def create(cls, root):
        """A copy of the shipped kit."""
        create_kit(root)
        return cls(root)

    def copy(self, root):
        shutil.copytree(self.root, root)
        return Kit(root)

    @property
    def course(self):
        return self.root / "course"

    def run(self, *arguments, ok=True, **environment):
        return run("autograder", *arguments, cwd=self.root, ok=ok, **environment)

    def refuses(self, *arguments):
        """The one line of a command that fails."""
        lines = self.run(*arguments, ok=False).stderr.splitlines()
        assert len(lines) == 1, "\n".join(lines)
        return lines[0]

    def grade(self, assignment, *arguments, **environment):
        """On one lane unless it is told otherwise, since a second costs more than a small class."""
        done = self.run("grade", assignment, "--jobs=1", *arguments, "--json", **environment)
        return {each["student"]: each for each in json.loads(done.stdout)["students"]}

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        (self.root / path).write_text(text.replace(old, new, 1))

    def model(self, assignment):
        return json.loads((self.course / f"source/{assignment}/{assignment}.ipynb").read_text())

    def blank(self, assignment):
        return json.loads((self.course / f"release/{assignment}/{assignment}.ipynb").read_text())

    def model_with(self, assignment, *, before="", after="", **answers):
        """The model notebook with some answers replaced, and cells added at either end."""
        notebook = with_answers(self.model(assignment), answers)
        if before:
            notebook["cells"].insert(0, notebooks.cell("before", True, before))
        if after:
            notebook["cells"].append(notebooks.cell("after", True, after))
        return notebook

    def submit(self, files, folder="submissions"):
        """Write notebooks, text or bytes into a folder, and give the folder."""
        for name, content in files.items():
            path = self.root / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, dict) else content
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        return self.root / folder

    def unzip_handout(self, name, folder):
        with zipfile.ZipFile(self.course / "handouts" / f"{name}.zip") as archive:
            archive.extractall(folder)
        return folder


def printed(cell):
    """A kernel may send one line in several pieces. Of a card, this is its plain text."""
    return "".join(
        output["text"] if "text" in output else output["data"]["text/plain"] + "\n"
        for output in cell["outputs"]
    )


def scores(student):
    return {name: each["score"] for name, each in student["exercises"].items()}


def lost(student):
    """The automatic exercises that did not get full marks."""
    assert student["status"] == "graded", student
    exercises = student["exercises"].items()
    return {n for n, each in exercises if each["score"] not in (None, each["max_score"])}


@contextmanager
def grader(kit, assignment, limits=None, **changes):
    """A function from a notebook, or a script's text, to what `grade --json` would say of it."""
    with open_course(open_kit(kit.root)) as course:
        job = job_for(course, current_release(course, assignment)[0])
    manifest = replace(job.manifest, limits=job.manifest.limits | (limits or {}))
    with closing(KitGrader(replace(job, manifest=manifest, **changes))) as grading:

        def grade(work, helpers=None):
            name, text = ("a.py", work) if isinstance(work, str) else ("a.ipynb", json.dumps(work))
            cells = read_cells(name, text.encode(), 1024)
            result = grading.grade(Task("someone", cells, {}, files=helpers or {}))
            doubts = [Doubt(text=each) for each in result.attention]
            mark = Mark(max_score=0, doubts=doubts, **result.model_dump(exclude={"fingerprint"}))
            return as_json(assignment, [mark], [])["students"][0]

        yield grade
