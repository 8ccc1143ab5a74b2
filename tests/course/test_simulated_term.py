"""All that happens in a term, in random order and with kills, against a plain model.

Set TERMS to try more seeds.
"""

import contextlib
import json
import os
import random
import re
import shutil
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from unittest import mock

import pytest

from autograder import files
from tests import lms_samples
from tests.course.test_mail import PASSWORD, serving
from tests.small import DUE, work

STUDENTS = ["ada", "bo", "cy"]
ESSAYS = ["", "Zero is arbitrary.", "It just is not."]
START = datetime(2031, 3, 3, 12)


@dataclass(frozen=True)
class Text:
    score: int
    essay: str
    note: str = ""
    is_broken: bool = False

    def __str__(self):
        return work(self.score, self.essay, self.note)[: 50 if self.is_broken else None]


@dataclass
class Model:
    """One student. A day stands for a time, and those from 2 on are late."""

    hand_ins: dict = field(default_factory=dict)
    repair: tuple | None = None
    """The text, its day, and the hand-in that was the latest when it was made."""
    marks: dict = field(default_factory=dict)

    def counts(self):
        days = sorted(day for day, text in self.hand_ins.items() if not text.is_broken)
        if self.repair:
            text, day, latest = self.repair
            others = [
                d
                for d, each in self.hand_ins.items()
                if d > latest and str(each) != str(self.hand_ins[latest])
            ]
            newer = [d for d in days if others and d >= min(others)]
            if not newer:
                return text, day
            days = newer
        if not days:
            return None, max(self.hand_ins)
        text = self.hand_ins[days[-1]]
        return text, min(day for day, each in self.hand_ins.items() if each == text)

    def score(self, points):
        text, day = self.counts()
        if text is None:
            return None
        earned = points * (text.score >= 2) + text.score % 2 + self.marks.get(text.essay, 0)
        return pytest.approx(earned * (1 - max(day - 1, 0) / 10), abs=0.006)


class Killed(BaseException):
    pass


@contextlib.contextmanager
def killed_at(write):
    """Stop the command just before one of its writes."""
    real, count = files.write, iter(range(write))

    def counted(*arguments):
        if next(count, None) is None:
            raise Killed
        real(*arguments)

    with mock.patch.object(files, "write", counted), contextlib.suppress(Killed):
        yield


class Term:
    """Each method named in `ACTIONS` does one thing to the kit, and the same to the models."""

    def __init__(self, kit, rng, folder):
        self.kit, self.rng, self.folder = kit, rng, folder
        self.name, self.step, self.models, self.left = "lab", 0, {}, set()
        self.addresses = {student: f"{student}@example.edu" for student in STUDENTS}
        self.mistaken, self.backup = None, None
        self.handed_in = {
            (student, day): Text(
                rng.randint(1, 3), rng.choice(ESSAYS), is_broken=rng.random() < 0.25
            )
            for student in STUDENTS
            for day in range(6)
        }
        self.load_roster()

    def run(self, *arguments):
        """A command that may be killed a few times first."""
        for _ in range(self.rng.choice([0, 0, 1, 2])):
            with killed_at(self.rng.randrange(16)):
                self.kit.run(*arguments, ok=None)
        return self.kit.run(*arguments, ok=None)

    def present(self):
        return {student: x for student, x in self.models.items() if student not in self.left}

    def take_in(self, file, hand_ins):
        content = {}
        for (who, day), text in hand_ins.items():
            content[f"lab_{who}_attempt_{START + timedelta(day):%Y-%m-%d-%H-%M-%S}_a.ipynb"] = str(
                text
            )
            self.models.setdefault(who, Model()).hand_ins[day] = text
        self.run("grade", self.name, lms_samples.write_zip(self.kit.root / file, content))

    def download(self):
        chosen = self.rng.sample(list(self.handed_in), 2)
        self.take_in("download.zip", {key: self.handed_in[key] for key in chosen})

    def withdraw(self):
        """Another week's work is taken in by mistake, and is withdrawn the next time."""
        if who := self.mistaken:
            self.run("withdraw", self.name, "other week.zip")
            del self.models[who].hand_ins[9]
            self.models = {student: x for student, x in self.models.items() if x.hand_ins}
            self.mistaken = None
        else:
            self.mistaken = self.rng.choice(STUDENTS)
            self.take_in("other week.zip", {(self.mistaken, 9): Text(0, "", str(self.step))})

    def repair(self):
        for student in self.some(lambda student, model: student != self.mistaken, 1):
            model = self.models[student]
            text = Text(self.rng.randint(1, 3), self.rng.choice(ESSAYS), str(self.step))
            model.repair = text, model.counts()[1], max(model.hand_ins)
            for old in self.kit.course.glob(f"submitted/{student}/{self.name}/*.ipynb"):
                old.unlink()
            self.kit.submit(
                {f"{self.name}.ipynb": str(text)}, f"course/submitted/{student}/{self.name}"
            )

    def some(self, fits, count):
        students = [student for student, model in self.present().items() if fits(student, model)]
        return self.rng.sample(students, min(count, len(students)))

    def to_mark(self, count):
        """Students with an essay, each with a new mark. Formgrader would not save the same one."""
        for student in self.some(lambda _, x: x.counts()[0] and x.counts()[0].essay, count):
            model, score = self.models[student], (self.step + 1) / 100
            model.marks[model.counts()[0].essay] = score
            yield student, score

    def mark(self):
        for student, score in self.to_mark(1):
            self.kit.mark_by_hand(self.name, student, score)

    def merge(self):
        """Two markers work in copies, and the lines of their logs are joined in any order."""
        copies = [self.kit, self.kit.copy(self.folder / f"copy {self.step}")]
        for kit, (student, score) in zip(copies, self.to_mark(2)):
            kit.mark(student, score, marker=kit.root.name, assignment=self.name)
        logs = [kit.course / f"marks/{self.name}.jsonl" for kit in copies]
        if lines := [x for log in logs if log.exists() for x in log.read_text().splitlines(True)]:
            logs[0].write_text("".join(self.rng.sample(lines, len(lines))))

    def restore(self):
        """A backup is made, and the next time one part of it is put back."""
        if self.backup:
            part = self.rng.choice(["submitted", "gradebook.db", "results", "receipts", "history"])
            if (self.backup.course / part).exists():
                shutil.rmtree(self.kit.course / part, ignore_errors=True)
                (self.backup.course / part).replace(self.kit.course / part)
            self.backup = None
        else:
            self.backup = self.kit.copy(self.folder / f"backup {self.step}")

    def rename(self):
        self.run("rename", self.name, f"lab{self.step}")
        self.name, self.backup = f"lab{self.step}", None

    def roster(self):
        """Somebody leaves or comes back, an address changes, and a renumbered list is refused."""
        self.left = set(self.rng.sample(STUDENTS, self.rng.randrange(2)))
        self.addresses[self.rng.choice(STUDENTS)] = f"new{self.step}@example.edu"
        self.load_roster()
        stayed = [student for student in STUDENTS if student not in self.left]
        rows = (f"{a},{self.addresses[b]}\n" for a, b in zip(stayed, stayed[1:] + stayed))
        self.kit.submit({"renumbered.csv": "id,email\n" + "".join(rows)}, ".")
        assert "wrong people" in self.kit.refuses("roster", "renumbered.csv")

    def load_roster(self):
        rows = (f"{s},{x}\n" for s, x in self.addresses.items() if s not in self.left)
        self.kit.roster("id,email\n" + "".join(rows), "--replace")


ACTIONS = ["download"] * 3 + ["mark"] * 2
ACTIONS += ["repair", "withdraw", "merge", "restore", "rename", "roster"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("TERMS", "3"))))
def test_a_term_ends_with_the_marks_of_a_plain_model(small, certificate, tmp_path, seed):
    term, points, letters = Term(small, random.Random(seed), tmp_path), 2, 0
    actions = ["download", *(x for _ in range(4) for x in term.rng.sample(ACTIONS, len(ACTIONS)))]
    with serving(small, certificate, lab={"due": DUE}) as server:
        for term.step, action in enumerate(actions):
            if term.step == 20:
                points = 4
                small.edit("grading_config.py", "points=2", "points=4")
            getattr(term, action)()
            got = json.loads(term.run("grade", term.name, "--json").stdout)["students"]
            expected = {student: None for student in STUDENTS if student not in term.left}
            expected |= {student: model.score(points) for student, model in term.present().items()}
            assert {x["student"]: x["score"] for x in got} == expected, (term.step, action)
            secrets = {"SSL_CERT_FILE": str(certificate), "AUTOGRADER_SMTP_PASSWORD": PASSWORD}
            small.run("send", term.name, "feedback", "--yes", "--provisional", **secrets)
            for user, message in server.take().items():
                (page,) = (each.get_content() for each in message.iter_attachments())
                student = re.search(r"Feedback for (?:.* \()?(\w+)", page)[1]
                assert term.addresses[student] == f"{user}@example.edu" and student in expected
                letters += 1
    assert letters > len(STUDENTS)
