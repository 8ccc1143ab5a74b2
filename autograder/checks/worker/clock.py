"""The time that a worker's code is charged for: while it computes, and while it sleeps.

Time spent waiting for a processor or a disk, or suspended, is the machine's. Only Linux tells
these apart. Elsewhere all time counts, except while this process is itself suspended.
"""

import sys
import time
from contextlib import suppress
from pathlib import Path

_LONGEST_GAP = 0.5
"""Between two looks. After a longer one, this process was not running either."""
_EXIT_SECONDS = 2


class Clock:
    def __init__(self, pid: int) -> None:
        self._pid, self._cpu = pid, 0.0
        self._read = self._looked = time.monotonic()
        self.charged = 0.0
        self.held_up = 0.0
        """How long it was seen to want a processor and not get one."""

    def resume(self) -> float:
        """Before a request: a worker that waits for one is not asleep."""
        self._looked = time.monotonic()
        return self.read()

    def skip(self, seconds: float) -> None:
        """Time in which the worker waited for this process."""
        self._looked += seconds

    def read(self) -> float:
        now, cpu = time.monotonic(), self._cpu_time()
        if cpu is not None:  # several threads at once cost no more than one
            self.charged += max(min(cpu - self._cpu, now - self._read), 0)
            self._cpu = cpu
        self._read = now
        return self.charged

    def look(self) -> float:
        """While a reply is awaited. Gives the time since the last look."""
        before, gap = self.charged, min(time.monotonic() - self._looked, _LONGEST_GAP)
        rest = max(gap - (self.resume() - before), 0)
        if self._cpu_time() is None or set(self._states()) <= {"S"}:
            self.charged += rest
        else:
            self.held_up += rest
        return gap

    def has_ended(self) -> bool:
        """Whether a worker that hung up is dying, and did not merely close its line."""
        deadline = time.monotonic() + _EXIT_SECONDS
        while (states := set(self._states()) - {"Z", "X"}) and time.monotonic() < deadline:
            time.sleep(0.005)
        return not states

    def _cpu_time(self) -> float | None:
        if sys.platform == "linux":
            with suppress(OSError):
                return time.clock_gettime(~self._pid << 3 | 2)  # as clock_getcpuclockid gives it
        return None

    def _states(self) -> list[str]:
        states = []
        with suppress(OSError):
            for thread in Path(f"/proc/{self._pid}/task").iterdir():
                with suppress(OSError, IndexError):
                    states.append(chr((thread / "stat").read_bytes().rpartition(b") ")[2][0]))
        return states
