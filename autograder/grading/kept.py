"""Opening a grader, and keeping it warm for callers that can hold nothing between submissions.

Those are a Dask worker's tasks and the steps of stock `nbgrader autograde`. A grader takes
seconds to start, and this is the one place where any outlives its call.
"""

import atexit
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from ..formats.tasks import Job, Task
from ..records import Result

_ONE_AT_A_TIME = threading.Lock()  # pytest and pyplot keep global state
_KEPT: dict[str, tuple[Any, ExitStack]] = {}


def open_grader(job: Job) -> Any:
    """Each kind imports large libraries that the other, and the main process, do not need."""
    if job.ordinary:
        from ..formats.nbgrader.grader import OrdinaryGrader

        return OrdinaryGrader(job, job.ordinary)
    from ..formats.kit.grader import Grader

    return Grader(job)


def grade(batch: str, start: Callable[[], AbstractContextManager[Any]], task: Task) -> Result:
    """With the batch's grader, which `start` opens if there is none."""
    with _ONE_AT_A_TIME:
        if batch not in _KEPT:
            stack = ExitStack()
            _KEPT[batch] = stack.enter_context(start()), stack
            atexit.register(stack.close)
        result: Result = _KEPT[batch][0].grade(task)
    if result.status == "error":  # whatever went wrong may have spoilt it
        finish(batch)
    return result


def finish(batch: str) -> None:
    with _ONE_AT_A_TIME:
        if batch in _KEPT:
            _KEPT.pop(batch)[1].close()
