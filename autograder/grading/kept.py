"""Keeping a grader warm, for callers that can hold nothing between submissions.

Those are a Dask worker's tasks and the steps of stock `nbgrader autograde`. A grader takes
seconds to start, and this is the one place where any outlives its call.
"""

import atexit
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from ..formats.tasks import Grader, Task
from ..records import Result

_ONE_AT_A_TIME = threading.Lock()  # pytest and pyplot keep global state
_KEPT: dict[str, tuple[Grader, ExitStack]] = {}


def grade(batch: str, start: Callable[[], AbstractContextManager[Grader]], task: Task) -> Result:
    """With the batch's grader, which `start` opens if there is none."""
    with _ONE_AT_A_TIME:
        if batch not in _KEPT:
            stack = ExitStack()
            _KEPT[batch] = stack.enter_context(start()), stack
            atexit.register(stack.close)
        result = _KEPT[batch][0].grade(task)
    if result.status == "error":  # whatever went wrong may have spoilt it
        finish(batch)
    return result


def finish(batch: str) -> None:
    with _ONE_AT_A_TIME:
        if batch in _KEPT:
            _KEPT.pop(batch)[1].close()
