"""Holds the trusted end of the connection to one worker.

The limits on time, disk, processes and the size of results are enforced here, outside the worker,
where a student's code cannot switch them off.
"""

import contextlib
import json
import math
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from ..wire.values import text
from . import scratch
from .clock import Clock
from .processes import Process, Workers
from .server import OUT_OF_MEMORY, TOO_LARGE

_POLL_SECONDS = 0.05
"""While a reply is awaited, the limits are checked this often."""
_START_SECONDS = 120
"""This is generous, because a worker that fails to start is never the student's fault."""
_SECONDS_AFTER_INTERRUPT = 3
"""After a Ctrl-C, a worker has this long to reply before it is ended."""
_MAX_WAIT_FACTOR = 20
"""A worker is not charged for a busy machine, but is awaited for at most this many time limits."""
_KILLED_STATUSES = (-1, -9, -15)
"""These are the exit statuses after SIGHUP, SIGKILL and SIGTERM."""
_BYTES_PER_VALUE = 100
"""Each JSON value becomes a Python object, so it counts as this many bytes more than its text."""
_DISK_FULL = "the folder for temporary files is full"

Answer = Callable[[str], dict[str, Any]]
"""This replies when a worker asks to use a function or object that a check lent to it."""


class _Limit(NamedTuple):
    """Holds the time limit of one request, and the clock's readings when it was sent."""

    seconds: float
    charged: float
    held_up: float
    awaited: float
    too_slow: str
    """This is the message for the student if the time runs out."""


class Stopped(Exception):
    """The worker ended or had to be ended. The message tells the student why."""


def weight(line: bytes | bytearray) -> int:
    """Estimate what a JSON message costs to parse and judge, in bytes.

    This is its length plus a fixed amount for each value. A NumPy array is sent as one string, so
    its numbers cost only their length.
    """
    return len(line) + _BYTES_PER_VALUE * sum(map(line.count, (b",", b"[", b"{")))


class Channel:
    """Starts one worker, sends it requests, and ends it if it goes over a limit."""

    def __init__(
        self, workers: Workers, answer: Answer | None = None, files: dict[str, bytes] | None = None
    ) -> None:
        """Start a worker. `files` go into its folder, beside those that every worker has."""
        self._limits, self._reply_to, self._faults = workers.limits, answer, workers.faults
        given = workers.files | (files or {})
        self._disk_bytes, self._disk_entries = scratch.allowance(
            given, workers.shared, self._limits["disk_mb"]
        )
        self._process: Process = workers.start(files or {})
        self._process.socket.settimeout(_POLL_SECONDS)
        self._may_fork = self._limits["processes"] > 1 or not workers.is_guarded
        self._clock = Clock(self._process.pid)
        self.room: float = math.inf
        """The worker is ended if the `weight` of a message from it is more than this."""
        self.weight = 0
        """This is the `weight` of the latest message from the worker."""
        self.denied = ""
        """This is what the worker says that the sandbox denied it during the latest request."""
        self._buffer = bytearray()
        self._request_count, self._may_interrupt, self.was_interrupted = 0, False, False
        self._status: int | None = None
        self._why_stopped = ""
        self._limit, self._awaited = _Limit(0, 0, 0, 0, ""), 0.0
        self._last_checked = time.monotonic()
        self._start_time_limit(_START_SECONDS, "it did not start in time")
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
        """Send a request and return the reply, answering the worker's own requests meanwhile.

        After `seconds`, the worker is ended and `Stopped(too_slow)` is raised. With `interrupt`, it
        first gets a Ctrl-C and a short time to reply.
        """
        self._request_count += 1
        number, self.weight, self.denied = self._request_count, 0, ""
        self._may_interrupt, self.was_interrupted = interrupt and os.name == "posix", False
        self._start_time_limit(seconds, too_slow)
        sent = time.monotonic()
        self._send({**message, "id": number})
        while "ask" in (reply := self._receive()):
            self._answer(reply)
        if reply.get("id") != number:
            self.reject()
        # A quicker request cannot have filled a disk or started a process.
        if time.monotonic() - sent > 0.002:
            self._check_disk_and_processes()
        self._clock.read()
        match reply.pop("denied", None):
            case [str(what)]:
                self.denied = text(what)[:200]
        return reply

    def reject(self) -> NoReturn:
        """End the worker because it sent a message that breaks the protocol."""
        self._stop("it interfered with the grader's connection")

    def close(self) -> int:
        """End the worker, unless that is already done, and return its exit status."""
        if self._status is None:
            self._clock.read()
            self._status = 1
            self._status = self._process.stop()
        return self._status

    def _answer(self, question: dict[str, Any]) -> None:
        """Reply to the worker's request to use something that a check lent to it."""
        if not (self._reply_to and isinstance(call := question["ask"], str)):
            self.reject()
        asked, computed, limit, room = time.monotonic(), time.thread_time(), self._limit, self.room
        answer = self._reply_to(call)  # this may send requests, which change the limits
        if self._why_stopped:
            raise Stopped(self._why_stopped)
        self._limit, self.room = limit, room
        # The time that the check's function takes is charged to the student, or a loop that calls
        # it could go on for ever.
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
                self._check_limits()
            except OSError:
                self._connection_closed()

    def _receive(self) -> dict[str, Any]:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            if searched > (self._limits["result_mb"] << 20) + 1:
                self.reject()
            if time.monotonic() - self._last_checked >= _POLL_SECONDS:
                self._check_limits()
            try:
                data = self._process.socket.recv(1 << 16)
            except TimeoutError:
                continue
            except OSError:
                data = b""
            if not data:
                self._connection_closed()
            self._buffer += data
        line, self._buffer = self._buffer[:end], self._buffer[end + 1 :]
        self.weight = weight(line)
        if self.weight > self.room:
            self._too_large()
        if b"[Errno " in line and scratch.has_filled_up(
            self._process.scratch, self._disk_bytes, line
        ):
            self._faults.append(_DISK_FULL)
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            self.reject()
        return message if isinstance(message, dict) else self.reject()

    def _start_time_limit(self, seconds: float, too_slow: str) -> None:
        self._last_checked, clock = time.monotonic(), self._clock
        self._limit = _Limit(seconds, clock.resume(), clock.held_up, self._awaited, too_slow)

    def _check_limits(self) -> None:
        self._awaited += self._clock.look()
        self._last_checked = time.monotonic()
        self._check_time()
        self._check_disk_and_processes()

    def _check_time(self) -> None:
        """Interrupt or end the worker if the current request has run out of time."""
        limit, clock = self._limit, self._clock
        if clock.charged - limit.charged <= limit.seconds:
            if (awaited := self._awaited - limit.awaited) <= _MAX_WAIT_FACTOR * limit.seconds:
                return
            if clock.held_up - limit.held_up > awaited / 2:
                self._faults.append("the machine was too busy to run a worker")
        if not self._may_interrupt or self.was_interrupted:
            self._stop(limit.too_slow)
        self.was_interrupted = True
        os.killpg(self._process.pid, signal.SIGINT)
        self._start_time_limit(_SECONDS_AFTER_INTERRUPT, limit.too_slow)

    def _check_disk_and_processes(self) -> None:
        """End the worker if it has too many files or processes."""
        if scratch.exceeds(self._process.scratch, self._disk_bytes, self._disk_entries):
            mb = self._limits["disk_mb"]
            self._stop(f"its files were too large or too many for the limit of {mb} MB (disk_mb)")
        # Before the first request, only our own start-up has run, and it may ask other programs.
        may_have_forked = self._may_fork and self._request_count
        if may_have_forked and _group_size(self._process.pid) > self._limits["processes"]:
            self._stop(f"it went over the limit of {self._limits['processes']} (processes)")

    def _connection_closed(self) -> NoReturn:
        """Work out why the connection closed, and raise `Stopped` with that reason."""
        has_ended = self._clock.has_ended()
        if self.close() in _KILLED_STATUSES and has_ended:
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
    """Count the processes in a process group. This gives 0 except on Linux."""
    count = 0
    with contextlib.suppress(FileNotFoundError):
        for name in os.listdir("/proc") if sys.platform == "linux" else []:  # noqa: PTH208
            with contextlib.suppress(OSError):
                count += name.isdigit() and os.getpgid(int(name)) == group
    return count
