"""The format of an assignment that its lecturer wrote for nbgrader, and keeps in `source/`."""

import shlex
from functools import partial
from pathlib import Path

from ...bridge.gradebook import Gradebook
from ...config import Limits
from ...course.folder import Course
from ...course.lateness import LateRules
from ...intake.work import Reader
from ...records import Result
from ...release.record import Release
from ..base import Format
from ..tasks import Grader, Job, Task
from .choose import read_work
from .late import NbgraderLateRules
from .master import Source


class NbgraderFormat(Format):
    # `nbgrader generate_feedback` passes over a student who has a folder in `feedback/`.
    feedback_folder = "pages"
    # A test cell shows only its first error, which unlike answers often share.
    compares_behaviour = False

    def claims(self, course: Course, assignment: str) -> bool:
        return assignment in course.unlisted

    def fingerprint(self, course: Course, release: Release) -> str:
        from . import publish  # which takes seconds to import

        return publish.fingerprint(course, release.manifest.name)

    def release(self, course: Course, assignment: str, reissue: bool) -> tuple[Release, list[str]]:
        from . import publish

        return publish.publish(course, assignment)

    def news_of_release(self, assignment: str, is_again: bool) -> str:
        return f"Read the tests of {assignment} from its source{' again' if is_again else ''}."

    def why_no_handout(self, assignment: str) -> str:
        return (
            f"{assignment} is an nbgrader assignment, so we make no handout for it. "
            f"Hand it out with: nbgrader generate_assignment {shlex.quote(assignment)}"
        )

    def reader(self, release: Release, limits: Limits) -> Reader:
        return partial(read_work, source=Source.model_validate(release.details), limits=limits)

    def source_folder(self, course: Course, assignment: str) -> Path:
        return course.folder("source", ".", assignment)

    def source_files(self, course: Course, release: Release) -> dict[str, bytes]:
        folder = self.source_folder(course, release.manifest.name)
        names = Source.model_validate(release.details).files
        return {name: (folder / name).read_bytes() for name in names}

    def open_grader(self, job: Job) -> Grader:
        from .grader import NbgraderGrader

        return NbgraderGrader(job)

    def late_rules(self, course: Course, assignment: str, book: Gradebook) -> LateRules:
        return NbgraderLateRules(course, assignment, book)

    def rebuild(
        self, course: Course, release: Release, task: Task, result: Result
    ) -> dict[str, bytes]:
        """The grader has rebuilt the notebooks already, since only it had their outputs."""
        folder, shown = self.source_folder(course, release.manifest.name), release.details["shown"]
        return {name: (folder / name).read_bytes() for name in shown} | result.files


FORMAT = NbgraderFormat()
