"""The step by which stock `nbgrader autograde` runs this kit's checks."""

import atexit
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.preprocessors import Preprocessor
from traitlets import Bool

from ..course.folder import Course, open_course
from ..course.marks import settle
from ..errors import UserError
from ..grading import batch
from ..grading.grader import Grader
from ..grading.tasks import Task, job_for
from ..intake.receive import receive_submitted
from ..kit.folder import open_kit
from ..release.record import Release

_GRADERS: dict[str, Grader] = {}


class RunChecks(Preprocessor):
    """Grades as `autograder grade` does, and hands nbgrader the rebuilt notebook."""

    enabled = Bool(True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        student, assignment = (resources["nbgrader"][key] for key in ("student", "assignment"))
        # nbgrader works from the course's folder.
        with open_course(open_kit(Path.cwd().parent)) as course:
            release, warnings = batch.current_release(course, assignment)
            warnings += receive_submitted(course, release.manifest, student)
            receipt = course.receipt(student, assignment)
            if receipt is None:
                raise UserError(" ".join(warnings))
            task = batch.prepare(course, release, receipt)
            if isinstance(task, Task):
                result = self._grader(course, release).grade(task)
                notebook = batch.keep(course, release, task, result)
            else:
                result, notebook = task, batch.keep(course, release, None, task)
            settle(course, release.manifest, [(receipt, result)])
        if result.status != "graded":
            raise UserError(" ".join(result.attention))
        return nbformat.from_dict(notebook), resources

    def _grader(self, course: Course, release: Release) -> Grader:
        key = course.secret + release.fingerprint
        if key not in _GRADERS:
            _GRADERS[key] = grader = Grader(job_for(course, release))
            atexit.register(grader.close)
            if grader.unprotected:
                self.log.warning("Not protected from students' code: %s", grader.unprotected)
        return _GRADERS[key]
