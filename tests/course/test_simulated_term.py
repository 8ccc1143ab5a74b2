"""Downloads, repairs, edits, hand marks and kills in random order, against a plain model."""

import contextlib
import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from unittest import mock

import pytest

from autograder import files
from tests import lms_samples
from tests.small import work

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


@pytest.mark.parametrize("seed", range(4))
def test_a_term_ends_with_the_marks_of_a_plain_model(small, seed):
    rng, points = random.Random(seed), 2
    handed_in = {
        (student, day): Text(rng.randint(1, 3), rng.choice(ESSAYS), is_broken=rng.random() < 0.25)
        for student in STUDENTS
        for day in range(6)
    }
    models = {}
    for step in range(30):
        action = rng.choice(
            ["download"] * 3 + ["repair", "mark", "mark"] if models else ["download"]
        )
        student, arguments = rng.choice(list(models) or STUDENTS), []
        if step == 15:
            points = 4
            small.edit("grading_config.py", "points=2", "points=4")
        if action == "download":
            chosen, content = rng.sample(list(handed_in), 2), {}
            for who, day in chosen:
                name = f"lab_{who}_attempt_{START + timedelta(day):%Y-%m-%d-%H-%M-%S}_a.ipynb"
                content[name] = str(handed_in[who, day])
                models.setdefault(who, Model()).hand_ins[day] = handed_in[who, day]
            arguments = [lms_samples.write_zip(small.root / "download.zip", content)]
        elif action == "repair":
            model, text = models[student], Text(rng.randint(1, 3), rng.choice(ESSAYS), str(step))
            model.repair = text, model.counts()[1], max(model.hand_ins)
            small.submit({"lab.ipynb": str(text)}, f"course/submitted/{student}/lab")
        elif (text := models[student].counts()[0]) and text.essay:
            # Formgrader saves nothing when the mark in the box is the same.
            models[student].marks[text.essay] = score = (step + 1) / 40
            small.mark_by_hand("lab", student, score)
        for _ in range(rng.choice([0, 0, 1, 2])):
            with killed_at(rng.randrange(16)):
                small.run("grade", "lab", *arguments)
        got = {name: each["score"] for name, each in small.grade("lab", *arguments).items()}
        assert got == {name: model.score(points) for name, model in models.items()}, (step, action)
