"""Enforces time limits in the student's own kernel, where there is no worker to end."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from ..wire.outcome import Failure, Namespace, Outcome
from ..wire.remote import Call

_REPEAT_SECONDS = 0.2
"""Once the time is up, the interrupt is repeated this often, in case the code catches it."""


class TooSlow(KeyboardInterrupt):
    """The time is up. As a `KeyboardInterrupt`, this is not caught by `except Exception`."""


@contextmanager
def deadline(seconds: float, names: dict[str, Any]) -> Iterator[None]:
    """Raise `TooSlow` in the block once its time is up. Ctrl-C still works as usual.

    `names` are the notebook's globals, by which the student's own functions are recognised.
    """
    # Only the main thread receives signals, so any other runs without a limit.
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    finished, tracer, main_thread_id = threading.Event(), sys.gettrace(), threading.get_ident()
    signals_sent = 0

    def watch() -> None:
        nonlocal signals_sent
        while not finished.wait(_REPEAT_SECONDS if signals_sent else seconds):
            signals_sent += 1
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:
                signal.pthread_kill(main_thread_id, signal.SIGINT)

    def stop(*_: Any) -> None:
        raise TooSlow

    def interrupted(number: int, frame: FrameType | None) -> None:
        if not signals_sent:
            handler = previous_handler if callable(previous_handler) else signal.default_int_handler
            handler(number, frame)
        elif not finished.is_set():
            # A second interrupt means that a bare `except` caught the first. So make each of the
            # student's running functions raise on its next line too.
            while frame and signals_sent > 1:
                if frame.f_globals is names and frame.f_locals is not names:
                    sys.settrace(lambda *_: None)
                    frame.f_trace = stop
                frame = frame.f_back
            stop()

    previous_handler = signal.signal(signal.SIGINT, interrupted)
    watcher = threading.Thread(target=watch, daemon=True)
    try:
        watcher.start()
        yield
    finally:
        finished.set()
        watcher.join()
        sys.settrace(tracer)
        signal.signal(signal.SIGINT, previous_handler)


class Timed(Namespace):
    """Calls the answers of an open notebook, each within a time limit.

    As in the grader, an answer that had to be stopped is not called again. The calls that it
    had finished keep their results, so that the blame goes to the right input.
    """

    def __init__(self, names: dict[str, Any], seconds: float) -> None:
        super().__init__(names)
        self._seconds = seconds
        self.stopped: dict[str, Outcome] = {}
        self._finished: dict[tuple[str, Call], Outcome] = {}

    def call(self, name: str, call: Call, remember: bool = True) -> Outcome:
        if name not in self.stopped:
            try:
                with deadline(self._seconds, self.names):
                    outcome = self._finished[name, call] = super().call(name, call)
                    return outcome
            except TooSlow:
                text = f"it was stopped after {self._seconds:g} s. Does every loop in it end?"
            except MemoryError:
                text = "it ran out of memory"
            self.stopped[name] = Outcome(error=Failure("Stopped", text))
        return self._finished.get((name, call), self.stopped[name])
