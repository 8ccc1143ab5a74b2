"""Fits a notebook's pools of processes into the worker's limit on processes."""

import concurrent.futures
import multiprocessing.pool
import threading
from typing import Any


def fit_pools(limit: int) -> None:
    """Give each pool at most half of the processes that are left, or else a single thread.

    Several threads would share one random generator, so tasks that set its seed would disturb each
    other.
    """
    context: Any = multiprocessing.context.BaseContext
    real_pool, real_executor = context.Pool, concurrent.futures.ProcessPoolExecutor

    def size(wanted: int | None) -> int:
        room = (limit - 1 - len(multiprocessing.active_children())) // 2
        return min(wanted or room, room)

    def executor(max_workers: int | None = None, mp_context: Any = None, **more: Any) -> Any:
        if size(max_workers) > 0:
            return real_executor(size(max_workers), multiprocessing.get_context("fork"), **more)
        return concurrent.futures.ThreadPoolExecutor(1, **more)

    def pool(self: Any, processes: int | None = None, *args: Any, **more: Any) -> Any:
        if size(processes) > 0:
            return real_pool(multiprocessing.get_context("fork"), size(processes), *args, **more)
        more.pop("maxtasksperchild", None)
        return multiprocessing.pool.ThreadPool(1, *args, **more)

    context.Pool = pool
    vars(multiprocessing)["Pool"] = multiprocessing.get_context().Pool
    vars(concurrent.futures)["ProcessPoolExecutor"] = executor
    if limit == 1:  # the sandbox has no semaphores, and one process needs none
        context.Lock = lambda self: threading.Lock()
        vars(multiprocessing)["Lock"] = threading.Lock
