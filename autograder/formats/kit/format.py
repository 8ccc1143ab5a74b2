"""The format of an assignment that is listed in `grading_config.py`."""

from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from ...bridge.gradebook import Gradebook
from ...config import Limits
from ...course.folder import Course, store
from ...course.lateness import LateRules
from ...files import digest
from ...intake.work import Reader
from ...kit.beside import clashes
from ...kit.built import BUILT, notebook_of
from ...kit.folder import CONFIG
from ...kit.reads import recording_reads
from ...notebooks import as_json
from ...records import Result
from ...release.fingerprints import of_source
from ...release.placeholders import fill_notebook
from ...release.record import Release, release_path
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

    def fingerprint(self, course: Course, release: Release) -> str:
        own = self._own_fingerprint(course, release.manifest.name)
        return _with_reads(own, course, release.manifest.name, release.details.get("reads", []))

    def _own_fingerprint(self, course: Course, assignment: str) -> str:
        """Of its own folders and settings, which are known before any of its code has run."""
        config = course.kit.config
        settings = config.model_dump_json(include=_MARKS_DEPEND_ON)
        exercises = config.assignments[assignment].model_dump_json(include={"exercises"})
        return of_source(course.kit.files(assignment), settings, exercises)

    def release(self, course: Course, assignment: str, reissue: bool) -> tuple[Release, list[str]]:
        from .publish import publish

        own = self._own_fingerprint(course, assignment)
        with recording_reads(course.kit.root) as paths:
            release, warnings = publish(course, assignment, reissue)
        warnings += clashes(course.kit.root, assignment, list(course.kit.config.assignments))
        reads = [each for each in paths if _is_extra(each, assignment)]
        reads += [f"solutions/{assignment}/{BUILT}"] * bool(
            notebook_of(course.kit.root, assignment)
        )
        fingerprint = _with_reads(own, course, assignment, reads)
        release = release.model_copy(
            update={"fingerprint": fingerprint, "details": {"reads": reads}}
        )
        store(release, release_path(course, assignment))
        return release, warnings

    def write_solutions(self, course: Course, release: Release) -> list[Path]:
        from .solved import write_solved

        return write_solved(course, release)

    def news_of_release(self, assignment: str, is_again: bool) -> str:
        why = ", since its release was out of date" if is_again else ""
        return f"Released {assignment} first{why}."

    def reader(self, release: Release, limits: Limits) -> Reader:
        return partial(read_work, manifest=release.manifest, limits=limits)

    def source_folder(self, course: Course, assignment: str) -> Path:
        return course.kit.root

    def source_files(self, course: Course, release: Release) -> dict[str, bytes]:
        return course.kit.files(release.manifest.name, release.details["reads"])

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


def _is_extra(path: str, assignment: str) -> bool:
    """Whether marks may depend on it, besides its own files. Others' practice is only listed."""
    is_its_own = path.startswith((f"exercises/{assignment}/", f"solutions/{assignment}/"))
    return not (is_its_own or path == CONFIG or fnmatch(path, "solutions/*/practice.py"))


def _with_reads(fingerprint: str, course: Course, assignment: str, reads: list[str]) -> str:
    content = course.kit.files(assignment, reads) if reads else {}
    return digest(fingerprint, *(part for item in content.items() for part in item))


FORMAT = KitFormat()
