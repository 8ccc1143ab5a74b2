"""Grading on this machine. A lane is a trusted process that takes one submission at a time."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from multiprocessing.connection import wait
from typing import Any

from ..errors import UserError
from ..formats.registry import format_named
from ..formats.tasks import Job, Task, failure
from ..records import Result

_CONTEXT = multiprocessing.get_context("spawn")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_locally(job: Job, tasks: Iterator[Task], lanes: int) -> Iterator[tuple[Task, Result]]:
    """Results as they come. Tasks are taken only as lanes fall free, which keeps memory flat."""
    processes: dict[Any, Any] = {}
    busy: dict[Any, Task] = {}

    def assign(line: Any) -> None:
        if (task := next(tasks, None)) is None:
            return
        if line is None:
            line, theirs = _CONTEXT.Pipe()
            processes[line] = _CONTEXT.Process(target=_lane, args=(theirs,), daemon=True)
            with theirs:
                processes[line].start()
            threading.Thread(target=_send, args=(line, job, task), daemon=True).start()
        else:
            _send(line, task)
        busy[line] = task

    try:
        for _ in range(lanes):
            assign(None)
        while busy:
            ready: list[Any] = wait(list(busy))
            for line in ready:
                task = busy.pop(line)
                try:
                    result = line.recv()
                except (EOFError, OSError):
                    result = failure(task, "its grading process ended")
                if isinstance(result, UserError):
                    raise result
                if result.status == "error":  # whatever went wrong may have spoilt the lane
                    line.close()
                assign(None if line.closed else line)
                yield task, result
    finally:
        for line, process in processes.items():
            if line in busy:
                process.kill()
            line.close()
        for process in processes.values():
            process.join()


def _send(line: Any, *messages: Any) -> None:
    with suppress(OSError):  # the next read reports that the lane has ended
        for message in messages:
            line.send(message)


def _lane(line: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # standard output is for `--json`, whatever a check may print
    os.environ["MPLBACKEND"] = "Agg"
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        try:
            gc.disable()  # the libraries and the checks last as long as the lane
            job = line.recv()
            with closing(format_named(job.format).open_grader(job)) as grader:
                gc.freeze()
                gc.enable()
                while True:
                    line.send(grader.grade(line.recv()))
        except UserError as error:
            line.send(error)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
