"""The trusted end of the line to one worker. Limits are enforced here, from outside."""

import contextlib
import json
import math
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from . import scratch
from .clock import Clock
from .processes import Process, Workers
from .server import OUT_OF_MEMORY, TOO_LARGE

_POLL_SECONDS = 0.05
_START_SECONDS = 120
_UNWIND_SECONDS = 3
_BUSY_FACTOR = 20
"""However busy the machine is, a limit stretches no further than this."""
_FROM_OUTSIDE = (-1, -9, -15)
"""The statuses after SIGHUP, SIGKILL and SIGTERM."""
_VALUE_BYTES = 100
_FULL = "the folder for temporary files is full"

Answer = Callable[[str], dict[str, Any]]
"""Replies to what a worker asks of the functions and objects that it was lent."""


class _Limit(NamedTuple):
    """On one request, with where the counts stood when it was sent."""

    seconds: float
    charged: float
    held_up: float
    awaited: float
    too_slow: str


class Stopped(Exception):
    """The worker is gone. The message says why, to the student."""


def weight(line: bytes | bytearray) -> int:
    """What JSON costs to read and judge, in bytes. An array's numbers are one value, and cheap."""
    return len(line) + _VALUE_BYTES * sum(map(line.count, (b",", b"[", b"{")))


class Channel:
    def __init__(
        self, workers: Workers, answer: Answer | None = None, files: dict[str, bytes] | None = None
    ) -> None:
        """`files` go into this worker's folder, beside those that every worker has."""
        self._limits, self._reply_to, self._faults = workers.limits, answer, workers.faults
        given = workers.files | (files or {})
        self._disk, self._entries = scratch.allowance(given, self._limits["disk_mb"])
        self._process: Process = workers.start(files or {})
        self._process.socket.settimeout(_POLL_SECONDS)
        self._may_fork = self._limits["processes"] > 1 or not workers.is_guarded
        self._clock = Clock(self._process.pid)
        self.room: float = math.inf
        """The most that a message may weigh."""
        self.weight = 0
        """Of the last one."""
        self._buffer = bytearray()
        self._count, self._may_interrupt, self.was_interrupted = 0, False, False
        self._status: int | None = None
        self._why_stopped = ""
        self._limit, self._awaited = _Limit(0, 0, 0, 0, ""), 0.0
        self._watched = time.monotonic()
        self._allow(_START_SECONDS, "it did not start in time")
        try:
            greeting = self._receive()
        except Stopped as stopped:
            greeting = {"fault": stopped}
        if "ready" not in greeting:
            self.close()
            raise workers.fault(f"a worker could not start: {greeting.get('fault')}")
        self._ready_at = self._clock.read()

    @property
    def seconds_used(self) -> float:
        return self._clock.charged - self._ready_at

    def request(
        self, message: dict[str, Any], seconds: float, too_slow: str, interrupt: bool = False
    ) -> dict[str, Any]:
        """With `interrupt`, a worker that runs out of time gets a Ctrl-C before it is ended."""
        self._count += 1
        number, self.weight = self._count, 0
        self._may_interrupt, self.was_interrupted = interrupt and os.name == "posix", False
        self._allow(seconds, too_slow)
        sent = time.monotonic()
        self._send({**message, "id": number})
        while "ask" in (reply := self._receive()):
            self._answer(reply)
        if reply.get("id") != number:
            self.reject()
        if time.monotonic() - sent > 0.002:  # nothing quicker fills a disk or starts a process
            self._inspect()
        self._clock.read()
        return reply

    def reject(self) -> NoReturn:
        self._stop("it interfered with the grader's connection")

    def close(self) -> int:
        if self._status is None:
            self._clock.read()
            self._status = 1
            self._status = self._process.stop()
        return self._status

    def _answer(self, question: dict[str, Any]) -> None:
        if not (self._reply_to and isinstance(call := question["ask"], str)):
            self.reject()
        asked, computed, limit, room = time.monotonic(), time.thread_time(), self._limit, self.room
        answer = self._reply_to(call)  # which may make requests of its own
        if self._why_stopped:
            raise Stopped(self._why_stopped)
        self._limit, self.room = limit, room
        # The work of a check's own function counts, or calling it could go on for ever.
        self._clock.charged += time.thread_time() - computed
        self._clock.skip(time.monotonic() - asked)
        self._clock.read()
        self._check_time()
        self._send(answer)

    def _send(self, message: dict[str, Any]) -> None:
        data = memoryview(json.dumps(message).encode() + b"\n")
        while data:
            try:
                data = data[self._process.socket.send(data) :]
            except TimeoutError:
                self._watch()
            except OSError:
                self._ended()

    def _receive(self) -> dict[str, Any]:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            if searched > (self._limits["result_mb"] << 20) + 1:
                self.reject()
            if time.monotonic() - self._watched >= _POLL_SECONDS:
                self._watch()
            try:
                data = self._process.socket.recv(1 << 16)
            except TimeoutError:
                continue
            except OSError:
                data = b""
            if not data:
                self._ended()
            self._buffer += data
        line, self._buffer = self._buffer[:end], self._buffer[end + 1 :]
        self.weight = weight(line)
        if self.weight > self.room:
            self._too_large()
        if b"[Errno " in line and scratch.has_filled_up(self._process.scratch, self._disk, line):
            self._faults.append(_FULL)
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            self.reject()
        return message if isinstance(message, dict) else self.reject()

    def _allow(self, seconds: float, too_slow: str) -> None:
        self._watched, clock = time.monotonic(), self._clock
        self._limit = _Limit(seconds, clock.resume(), clock.held_up, self._awaited, too_slow)

    def _watch(self) -> None:
        self._awaited += self._clock.look()
        self._watched = time.monotonic()
        self._check_time()
        self._inspect()

    def _check_time(self) -> None:
        limit, clock = self._limit, self._clock
        if clock.charged - limit.charged <= limit.seconds:
            if (awaited := self._awaited - limit.awaited) <= _BUSY_FACTOR * limit.seconds:
                return
            if clock.held_up - limit.held_up > awaited / 2:
                self._faults.append("the machine was too busy to run a worker")
        if not self._may_interrupt or self.was_interrupted:
            self._stop(limit.too_slow)
        self.was_interrupted = True
        os.killpg(self._process.pid, signal.SIGINT)
        self._allow(_UNWIND_SECONDS, limit.too_slow)

    def _inspect(self) -> None:
        if scratch.exceeds(self._process.scratch, self._disk, self._entries):
            mb = self._limits["disk_mb"]
            self._stop(f"its files were too large or too many for the limit of {mb} MB (disk_mb)")
        if self._may_fork and _group_size(self._process.pid) > self._limits["processes"]:
            self._stop(f"it went over the limit of {self._limits['processes']} (processes)")

    def _ended(self) -> NoReturn:
        has_ended = self._clock.has_ended()
        if self.close() in _FROM_OUTSIDE and has_ended:
            self._faults.append("a worker was ended from outside")
        if self.close() == TOO_LARGE:
            self.weight = self._limits["result_mb"] << 20
            self._too_large()
        if self.close() == OUT_OF_MEMORY:
            self._stop(
                f"it went over the memory limit of {self._limits['memory_mb']} MB (memory_mb)"
            )
        self._stop("it ended or crashed Python")

    def _too_large(self) -> NoReturn:
        self._stop(f"its results are over the limit of {self._limits['result_mb']} MB (result_mb)")

    def _stop(self, reason: str) -> NoReturn:
        self.close()
        self._why_stopped = reason
        raise Stopped(reason)


def _group_size(group: int) -> int:
    count = 0
    with contextlib.suppress(FileNotFoundError):
        for name in os.listdir("/proc") if sys.platform == "linux" else []:  # noqa: PTH208
            with contextlib.suppress(OSError):
                count += name.isdigit() and os.getpgid(int(name)) == group
    return count
