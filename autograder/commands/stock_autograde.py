"""The step by which stock `nbgrader autograde` runs this kit's checks."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

import nbformat

from ..bridge.stock import Sanitise
from ..course.folder import open_course
from ..errors import UserError
from ..formats.current import current_release, job_for
from ..formats.kit.grader import KitGrader
from ..formats.tasks import Task
from ..grading import batch, kept
from ..intake.receive import receive_submitted
from ..kit.folder import open_kit


class RunChecks(Sanitise):
    """Grades as `autograder grade` does, and hands nbgrader the rebuilt notebook."""

    def from_the_kit(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        student, assignment = (resources["nbgrader"][key] for key in ("student", "assignment"))
        # nbgrader works from the course's folder.
        with open_course(open_kit(Path.cwd().parent)) as course:
            release, warnings = current_release(course, assignment)
            warnings += receive_submitted(course, assignment, student)
            receipt = batch.intake_for(course, release).receipt(student)
            if receipt is None:
                raise UserError(" ".join(warnings))
            task = batch.prepare(course, release, receipt)
            if isinstance(task, Task):
                job, key = job_for(course, release), course.secret + release.fingerprint
                result = kept.grade(key, lambda: closing(KitGrader(job)), task)
                if result.unprotected:
                    self.log.warning("Not protected from students' code: %s", result.unprotected)
                batch.keep(course, release, task, result)
            else:
                batch.keep(course, release, None, result := task)
            batch.marks_of(course, release, [receipt])
            if result.status != "graded":
                raise UserError(" ".join(result.attention))
            rebuilt = (
                course.folder("autograded", result.student, assignment) / f"{assignment}.ipynb"
            )
            return nbformat.from_dict(json.loads(rebuilt.read_bytes())), resources
