"""Grading side by side on one machine."""

import os
import subprocess
import sys
from contextlib import ExitStack, closing
from itertools import islice

import pytest

from autograder.checks.analysis.steps import Cell
from autograder.course.folder import open_course
from autograder.formats.current import current_release, job_for
from autograder.formats.tasks import Task
from autograder.grading.lanes import grade_locally
from autograder.kit.folder import open_kit
from tests.kits import grader, lost
from tests.mishaps import A


def test_a_stuck_submission_holds_up_only_its_own_lane(kit):
    """The stuck one is taken first and would sleep for an hour. All the others finish."""
    with open_course(open_kit(kit.root)) as course:
        job = job_for(course, current_release(course, A)[0])
    job.manifest.limits["statement_seconds"] = 3600
    work = {"stuck": "import time; time.sleep(3600)"} | {f"s{n}": "x = 1" for n in range(4)}
    tasks = (Task(student, [Cell(True, code, 1)], {}) for student, code in work.items())
    with closing(grade_locally(job, tasks, lanes=2)) as results:
        assert [result.student for _, result in islice(results, 4)] == list(work)[1:]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports time spent waiting")
def test_waiting_for_a_processor_does_not_count_against_a_limit(released):
    """Half a second's work, on a core shared five ways, under a limit of one second."""
    busy = "import time\nwhile time.process_time() < 0.5: pass\n"
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, [min(cores)])
        grade = stack.enter_context(grader(released, A, limits={"statement_seconds": 1}))
        for _ in range(4):
            command = [sys.executable, "-c", "while True: pass"]
            hog = stack.enter_context(subprocess.Popen(command, start_new_session=True))
            stack.callback(hog.kill)
        student = grade(f"{busy}def predict(X, w): return X @ w")
    assert student["notes"] == [] and "predict" not in lost(student)
