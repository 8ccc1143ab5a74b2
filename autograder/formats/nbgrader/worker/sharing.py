"""Lets `multiprocessing` share queues, locks and values between a worker's processes.

Its own semaphores live in `/dev/shm`, which the sandbox closes because every worker could meet
there. These use an `eventfd`, which only the processes forked from one worker have.
"""

import multiprocessing.heap
import os
import select
import threading
import time
from importlib import import_module
from typing import Any

_RECURSIVE = 0
"""This is the `kind` of a lock that its owner may acquire again."""


class _Semaphore:
    """Implements what `multiprocessing.synchronize` uses of `_multiprocessing.SemLock`."""

    SEM_VALUE_MAX, name = 2**31 - 1, None

    def __init__(self, kind: int, value: int, maxvalue: int, *naming: Any) -> None:
        self.kind, self.maxvalue, self._held, self._owner = kind, maxvalue, 0, 0
        self.handle = os.eventfd(value, os.EFD_SEMAPHORE | os.EFD_NONBLOCK | os.EFD_CLOEXEC)

    def __del__(self) -> None:
        os.close(self.handle)

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        deadline = None if timeout is None else time.monotonic() + timeout
        while not (self.kind == _RECURSIVE and self._is_mine()):
            try:
                os.eventfd_read(self.handle)
                break
            except BlockingIOError:
                left = None if deadline is None else max(deadline - time.monotonic(), 0)
                if not block or not select.select([self.handle], [], [], left)[0]:
                    return False
        self._held, self._owner = self._held + 1, threading.get_ident()
        return True

    def release(self, *exception: Any) -> None:
        self._held -= 1
        if self.kind != _RECURSIVE or not self._held:
            os.eventfd_write(self.handle, 1)

    __enter__, __exit__ = acquire, release

    def _count(self) -> int:
        return self._held

    def _is_mine(self) -> bool:
        return self._held > 0 and self._owner == threading.get_ident()

    def _is_zero(self) -> bool:
        return not select.select([self.handle], [], [], 0)[0]

    def _get_value(self) -> int:
        raise NotImplementedError("the size of a queue is not known in the sandbox")

    def _after_fork(self) -> None:
        self._held = 0


def install() -> None:
    """Use these semaphores from now on, and keep shared values in the worker's own folder."""
    vars(import_module("_multiprocessing"))["SemLock"] = _Semaphore
    vars(multiprocessing.heap.Arena)["_dir_candidates"].clear()
