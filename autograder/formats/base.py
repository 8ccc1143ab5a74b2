"""What a format of assignment must do. Everything else treats all formats alike."""

from abc import ABC, abstractmethod
from pathlib import Path

from ..bridge.gradebook import Gradebook
from ..config import Limits
from ..course.folder import Course
from ..course.lateness import LateRules
from ..errors import UserError
from ..intake.work import Reader
from ..records import Result
from ..release.record import Release
from .tasks import Grader, Job, Task


class Format(ABC):
    """Its methods import what is slow only when they are called."""

    feedback_folder: str
    """The folder of the course that holds our feedback pages."""
    compares_behaviour: bool
    """Whether wrong answers with the same `behaviour` are so alike as to be marked as one."""

    @property
    def name(self) -> str:
        """The name of its package, under which it is registered."""
        return type(self).__module__.split(".")[-2]

    @abstractmethod
    def claims(self, course: Course, assignment: str) -> bool:
        """Whether the assignment is of this format."""

    # Releasing

    @abstractmethod
    def fingerprint(self, course: Course, release: Release) -> str:
        """A digest of all that its automatic marks now depend on, apart from a student's work."""

    @abstractmethod
    def release(self, course: Course, assignment: str, reissue: bool) -> tuple[Release, list[str]]:
        """Write any handouts, store what grading needs, and give that with warnings."""

    @abstractmethod
    def news_of_release(self, assignment: str, is_again: bool) -> str:
        """What to tell a user whose command had to release the assignment first."""

    def why_no_handout(self, assignment: str) -> str:
        """If we make nothing to hand out, mail or run on Gradescope, a sentence that says so."""
        return ""

    def write_solutions(self, course: Course, release: Release) -> list[Path]:
        """Write the model answers for students to read, and give the files."""
        raise UserError(self.why_no_handout(release.manifest.name))

    # Choosing a submission's files

    @abstractmethod
    def reader(self, release: Release, limits: Limits) -> Reader:
        """A function from what a student handed in to the files that are graded."""

    # Grading

    @abstractmethod
    def source_folder(self, course: Course, assignment: str) -> Path:
        """The folder that a grader reads the solutions from. No worker may see into it."""

    @abstractmethod
    def source_files(self, course: Course, release: Release) -> dict[str, bytes]:
        """What a grader on another machine needs of that folder, by their paths in it."""

    @abstractmethod
    def open_grader(self, job: Job) -> Grader:
        """Start what grades one submission after another. This is called in a lane."""

    @abstractmethod
    def late_rules(self, course: Course, assignment: str, book: Gradebook) -> LateRules:
        """Who says when the work was due, and what lateness costs."""

    # Rebuilding the notebook

    @abstractmethod
    def rebuild(
        self, course: Course, release: Release, task: Task, result: Result
    ) -> dict[str, bytes]:
        """The files for the student's folder in `autograded/`, which nbgrader's tools show."""
