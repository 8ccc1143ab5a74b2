"""What each student is to be sent, and the record of what has gone."""

import re
import shlex
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime

from ... import files
from ...bridge.gradebook import emails
from ...course.folder import Course
from ...course.journal import Journal, now
from ...lms.shared.students import Student
from ...records import Mark, Record
from ...release.record import Release, paper_path
from ..feedback import feedback_page, what_it_tells

Kind = Literal["papers", "feedback"]
_ADDRESS = re.compile(
    r"(?!.*=\?)[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*@[\w-]+(\.[\w-]+)*"
)


@dataclass(frozen=True)
class Letter:
    kind: Kind
    student: Student
    file: Path
    digest: str = ""
    """Of what it says. It goes again when this changes."""
    held: str = ""
    """Why it cannot go."""
    is_provisional: bool = False


class Sent(Record):
    at: AwareDatetime
    kind: Kind
    student: str
    address: str
    digest: str


def addressees(course: Course, assignment: str = "") -> list[Student]:
    """Return the roster. An nbgrader course that has none has its addresses in the gradebook."""
    if course.everyone() or not course.unlisted:
        return course.roster(assignment)
    return [Student(id=key, email=email) for key, email in emails(course.gradebook).items()]


class Outbox:
    def __init__(self, course: Course, release: Release) -> None:
        self._course, self._release, self._name = course, release, release.manifest.name
        self._roster = {student.id: student for student in addressees(course, self._name)}
        self._holders = Counter(student.email.casefold() for student in addressees(course))
        self._journal = Journal(Sent, course.store / "sent" / f"{self._name}.jsonl")
        self._sent: dict[tuple[str, str], list[Sent]] = {}
        self._read()

    def papers(self) -> list[Letter]:
        """An upgrade changes a handout's self-check, which is no reason to send it again."""
        handouts, name = self._course.store / "handouts", self._name
        if not self._release.manifest.personal:
            file, digest = handouts / f"{name}.zip", files.digest(str(self._release.notebook))
            return [self._letter("papers", each, file, digest) for each in self._roster.values()]
        letters = []
        for student in self._roster.values():
            paper = paper_path(self._course, name, student.id)
            digest = files.digest(paper.read_bytes()) if paper.exists() else ""
            letters.append(
                self._letter("papers", student, handouts / name / f"{student.id}.zip", digest)
            )
        return letters

    def feedback(self, marks: list[Mark], provisional: bool = False) -> list[Letter]:
        letters = []
        for mark in (each for each in marks if each.status != "missing"):
            student = self._roster.get(mark.student) or Student(id=mark.student)
            page = feedback_page(self._course, mark.student, self._name)
            if mark.is_final or (provisional and mark.status == "graded"):
                letter = self._letter("feedback", student, page, what_it_tells(mark))
                letters.append(replace(letter, is_provisional=not mark.is_final))
            else:
                letters.append(Letter("feedback", student, page, held=f"it {mark.why_not_final}"))
        return letters

    def history(self, letter: Letter) -> list[Sent]:
        return self._sent.get((letter.kind, letter.student.id), [])

    def has_gone(self, letter: Letter) -> bool:
        last = [(each.address.casefold(), each.digest) for each in self.history(letter)[-1:]]
        return last == [(letter.student.email.casefold(), letter.digest)]

    def tally(self, letters: list[Letter]) -> tuple[int, int]:
        """How many have gone as they now stand, and how many could go."""
        gone = [self.has_gone(each) for each in letters if not each.held]
        return gone.count(True), gone.count(False)

    def record(self, letter: Letter) -> None:
        student = letter.student
        sent = Sent(
            at=now(),
            kind=letter.kind,
            student=student.id,
            address=student.email,
            digest=letter.digest,
        )
        self._journal.append([sent])
        self._read()

    def _read(self) -> None:
        for each in self._journal.read_new():
            self._sent.setdefault((each.kind, each.student), []).append(each)

    def _letter(self, kind: Kind, student: Student, file: Path, digest: str) -> Letter:
        problems = {
            "the roster has no email": not student.email,
            f"{student.email!r} is not one email address": not _ADDRESS.fullmatch(student.email),
            f"{student.email} is also another student's": self._holders[student.email.casefold()]
            > 1,
            f"it has no file yet. Run: autograder release {shlex.quote(self._name)}": kind
            == "papers"
            and not (digest and file.is_file()),
        }
        return Letter(
            kind, student, file, digest, next((why for why, holds in problems.items() if holds), "")
        )
