"""Measures the time that a student's code is charged for: while it computes or sleeps.

Time spent waiting for a processor or a disk, or suspended, is not the student's fault and is not
charged. Only Linux tells these apart. Elsewhere all time counts, except while this process is
itself suspended.
"""

import sys
import time
from contextlib import suppress
from pathlib import Path

_MAX_GAP_SECONDS = 0.5
"""A longer gap between two calls of `look` means that this process was not running either."""
_EXIT_SECONDS = 2
"""A worker whose connection has closed is given this long to finish exiting."""


class Clock:
    """Adds up the time of one worker, by watching its process from outside."""

    def __init__(self, pid: int) -> None:
        self._pid, self._cpu = pid, 0.0
        self._last_read = self._last_look = time.monotonic()
        self.charged = 0.0
        """These are the seconds that count against the student's limits."""
        self.held_up = 0.0
        """These are the seconds in which the worker was neither running nor asleep."""

    def resume(self) -> float:
        """Start timing a request, and return the time charged so far.

        The wait since the last request is left out, so that it is not charged as sleep.
        """
        self._last_look = time.monotonic()
        return self.read()

    def skip(self, seconds: float) -> None:
        """Leave out time in which the worker was waiting for this process."""
        self._last_look += seconds

    def read(self) -> float:
        """Charge the processor time used since the last reading, and return the total charged."""
        now, cpu = time.monotonic(), self._cpu_time()
        # Several threads that run at once are charged no more than the time that has passed.
        if cpu is not None:
            self.charged += max(min(cpu - self._cpu, now - self._last_read), 0)
            self._cpu = cpu
        self._last_read = now
        return self.charged

    def look(self) -> float:
        """Account for the time since the last look, and return it. Call this while waiting.

        Time in which the worker did not compute is charged if all its threads are asleep, and
        otherwise counts as `held_up`.
        """
        before, gap = self.charged, min(time.monotonic() - self._last_look, _MAX_GAP_SECONDS)
        not_computing = max(gap - (self.resume() - before), 0)
        if self._cpu_time() is None or set(self._thread_states()) <= {"S"}:
            self.charged += not_computing
        else:
            self.held_up += not_computing
        return gap

    def has_ended(self) -> bool:
        """Return whether the worker has exited, and did not merely close its connection."""
        deadline = time.monotonic() + _EXIT_SECONDS
        while (states := set(self._thread_states()) - {"Z", "X"}) and time.monotonic() < deadline:
            time.sleep(0.005)
        return not states

    def _cpu_time(self) -> float | None:
        if sys.platform == "linux":
            with suppress(OSError):
                # This is the id of the process's CPU clock, as `clock_getcpuclockid` computes it.
                return time.clock_gettime(~self._pid << 3 | 2)
        return None

    def _thread_states(self) -> list[str]:
        """Return Linux's state letter for each thread: S is asleep, and Z and X have exited."""
        states = []
        with suppress(OSError):
            for thread in Path(f"/proc/{self._pid}/task").iterdir():
                with suppress(OSError, IndexError):
                    states.append(chr((thread / "stat").read_bytes().rpartition(b") ")[2][0]))
        return states
