"""The format of an assignment that is listed in `grading_config.py`."""

from functools import partial
from pathlib import Path

from ...bridge.gradebook import Gradebook
from ...config import Limits
from ...course.folder import Course
from ...course.lateness import LateRules
from ...intake.work import Reader
from ...notebooks import as_json
from ...records import Result
from ...release.fingerprints import of_source
from ...release.placeholders import fill_notebook
from ...release.record import Release
from ..base import Format
from ..tasks import Grader, Job, Task
from .choose import read_work
from .late import KitLateRules
from .rebuild import rebuild

_MARKS_DEPEND_ON = {"limits", "one_mistake_costs_once", "slides"}
"""The settings of `Config` that can change an automatic mark or its feedback."""


class KitFormat(Format):
    feedback_folder = "feedback"
    compares_behaviour = True

    def claims(self, course: Course, assignment: str) -> bool:
        return True

    def fingerprint(self, course: Course, assignment: str) -> str:
        config = course.kit.config
        settings = config.model_dump_json(include=_MARKS_DEPEND_ON)
        exercises = config.assignments[assignment].model_dump_json(include={"exercises"})
        return of_source(course.kit.files(assignment), settings, exercises)

    def release(self, course: Course, assignment: str, reissue: bool) -> tuple[Release, list[str]]:
        from .publish import publish

        return publish(course, assignment, self.fingerprint(course, assignment), reissue)

    def news_of_release(self, assignment: str, is_again: bool) -> str:
        why = ", since its release was out of date" if is_again else ""
        return f"Released {assignment} first{why}."

    def reader(self, release: Release, limits: Limits) -> Reader:
        return partial(read_work, manifest=release.manifest, limits=limits)

    def source_folder(self, course: Course, assignment: str) -> Path:
        return course.kit.root

    def source_files(self, course: Course, release: Release) -> dict[str, bytes]:
        return course.kit.files(release.manifest.name)

    def open_grader(self, job: Job) -> Grader:
        from .grader import KitGrader

        return KitGrader(job)

    def late_rules(self, course: Course, assignment: str, book: Gradebook) -> LateRules:
        return KitLateRules(course, assignment, book)

    def rebuild(
        self, course: Course, release: Release, task: Task, result: Result
    ) -> dict[str, bytes]:
        notebook = rebuild(fill_notebook(release.notebook, task.numbers), result, task.cells)
        return {f"{release.manifest.name}.ipynb": as_json(notebook).encode(errors="replace")}


FORMAT = KitFormat()
