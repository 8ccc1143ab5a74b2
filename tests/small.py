"""A course of very short assignments, whose commands run in this process with a warm grader."""

import contextlib
import csv
import io
import json
import shutil
import sqlite3
import sys
import zipfile
from dataclasses import dataclass
from unittest import mock

from autograder import cli, notebooks
from autograder.checks.kinds.written import WRITTEN_STUB
from autograder.course.folder import find_course
from autograder.formats.kit.grader import KitGrader
from autograder.marking import decisions, review
from autograder.marking.access import Marker
from autograder.marking.desk import Desk
from autograder.marking.piles import Pile
from autograder.marking.seen import Seen
from tests import lms_samples
from tests.kits import REPOSITORY, Kit

FIXTURE = REPOSITORY / "tests/fixtures/course-format-1.zip"
CONFIG = """\
from autograder.config import *

lab = dict(to_fahrenheit=Exercise(points=2), body_heat=Exercise(points=1, decimals=1))
lab["why_offset"] = Exercise(points=1)
config = Config(
    assignments={{name: Assignment(exercises=lab, **own) for name, own in {assignments!r}.items()}},
    late=LatePolicy(percent_per_day=10),
    {more}
)
"""
DUE = "2031-03-04 17:00"


def work(score, essay="", note="", reading=36.6):
    """A notebook that earns 0 to 3 of the 3 automatic marks. `note` changes only its bytes."""
    function = "celsius * 9 / 5 + 32" if score >= 2 else "celsius * 0 + 7"
    cells = [
        notebooks.cell("a", True, f"def to_fahrenheit(celsius):\n    return {function}"),
        notebooks.cell(
            "b", True, f"body_heat = {reading * 1.8 + 32 if score % 2 else 5:.1f}  # {note}"
        ),
        notebooks.cell("why_offset", False, essay or WRITTEN_STUB),
    ]
    return json.dumps(notebooks.notebook(cells))


@dataclass
class Done:
    returncode: int
    stdout: str
    stderr: str


class Small(Kit):
    @classmethod
    def create(cls, root, *labs, personal=()):
        """Each assignment is the stored course's `temperature`, or its personal `quiz`."""
        sources = dict.fromkeys(labs, "temperature") | dict.fromkeys(personal, "quiz")
        with zipfile.ZipFile(FIXTURE) as archive:
            files = {
                path.replace(source, name): archive.read(path)
                for name, source in sources.items()
                for path in archive.namelist()
                if path.startswith((f"exercises/{source}/", f"solutions/{source}/"))
                and path.endswith(".py")
            }
        kit = cls(lms_samples.write_folder(root, files))
        kit.configure(**{name: {"due": DUE} for name in sources})
        return kit

    def copy(self, root):
        shutil.copytree(self.root, root)
        return Small(root)

    def configure(self, more="", **assignments):
        (self.root / "grading_config.py").write_text(
            CONFIG.format(assignments=assignments, more=more)
        )

    def run(self, *arguments, ok=True, **environment):
        out, err, status = io.StringIO(), io.StringIO(), 0
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
            mock.patch.object(sys, "argv", ["autograder", *map(str, arguments)]),
            mock.patch.dict("os.environ", environment, COLUMNS="200"),
        ):
            try:
                cli.main()
            except SystemExit as stop:
                status = stop.code
        assert ok is None or (status == 0) == ok, out.getvalue() + err.getvalue()
        return Done(status, out.getvalue(), err.getvalue())

    def roster(self, text, *options):
        return self.run("roster", self.submit({"class.csv": text}, ".") / "class.csv", *options)

    def download(self, files, assignment="lab"):
        """Grade a zip of these files."""
        return self.grade(assignment, lms_samples.write_zip(self.root / "download.zip", files))

    def table(self, *arguments):
        """The rows of an export by student, and its warnings."""
        done = self.run("export", *arguments, "--output", "out.csv")
        text = (self.root / "out.csv").read_text(encoding="utf-8-sig")
        return {row["student"]: row for row in csv.DictReader(io.StringIO(text))}, done.stderr

    def accept(self, assignment="lab", reason=""):
        """Accept each reason in the queue that has these words, as the marking page does."""
        with find_course(self.root) as course:
            desk = Desk(course, assignment)
        cases = [each for text, own in review.queue(desk) if reason in text for each in own]
        review.decide(desk, "Instructor", {doubt.key for _, doubt in cases}, "")

    def mark(self, student, score, marker="Ann", exercise="why_offset", assignment="lab", **draft):
        """As the marking page saves one student's mark."""
        with find_course(self.root) as course:
            desk = Desk(course, assignment)
        pile, typed = Pile([desk.sheet(student, exercise)]), "" if score is None else str(score)
        if score is not None and float(score) < pile.answer.max_score:
            draft = {"comment": "Say more."} | draft
        seen, draft = Seen.now(desk, exercise, pile), decisions.Draft(mark=typed, **draft)
        decisions.save(desk, Marker(marker, is_instructor=True), exercise, pile, seen, draft)
        return desk

    def mark_by_hand(self, assignment, student, score, exercise="why_offset"):
        """As formgrader saves a mark."""
        with contextlib.closing(sqlite3.connect(self.course / "gradebook.db")) as book, book:
            changed = book.execute(
                """UPDATE grade SET manual_score = ?, needs_manual_grade = 0
                WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
                    SELECT n.id FROM submitted_notebook n
                    JOIN submitted_assignment s ON s.id = n.assignment_id
                    JOIN assignment a ON a.id = s.assignment_id
                    WHERE a.name = ? AND s.student_id = ?)""",
                (score, exercise, assignment, student),
            )
            assert changed.rowcount == 1


@contextlib.contextmanager
def warm_graders():
    """Real graders and workers, kept between commands instead of started in a lane for each."""
    with contextlib.ExitStack() as stack:
        graders = {}

        def grade_here(job, tasks, lanes):
            for task in tasks:
                key = repr(job.manifest), job.secret
                if key not in graders:
                    graders[key] = stack.enter_context(contextlib.closing(KitGrader(job)))
                yield task, graders[key].grade(task)

        with mock.patch("autograder.grading.batch.grade_locally", grade_here):
            yield
