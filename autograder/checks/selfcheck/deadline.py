"""Time limits in the student's own kernel, where there is no worker to end."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from ..wire.outcome import Failure, Namespace, Outcome
from ..wire.remote import Call

_AGAIN_SECONDS = 0.2


class TooSlow(KeyboardInterrupt):
    """Of that kind so that `except Exception` lets it through."""


@contextmanager
def deadline(seconds: float, names: dict[str, Any]) -> Iterator[None]:
    """Raise `TooSlow` in the block once its time is up. Ctrl-C works as before."""
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield
        return
    finished, tracer, main = threading.Event(), sys.gettrace(), threading.get_ident()
    sent = 0

    def watch() -> None:
        nonlocal sent
        while not finished.wait(_AGAIN_SECONDS if sent else seconds):
            sent += 1
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:
                signal.pthread_kill(main, signal.SIGINT)

    def stop(*_: Any) -> None:
        raise TooSlow

    def interrupted(number: int, frame: FrameType | None) -> None:
        if not sent:
            (usual if callable(usual) else signal.default_int_handler)(number, frame)
        elif not finished.is_set():
            while frame and sent > 1:  # a bare `except` caught the first, so stop its next line too
                if frame.f_globals is names and frame.f_locals is not names:
                    sys.settrace(lambda *_: None)
                    frame.f_trace = stop
                frame = frame.f_back
            stop()

    usual = signal.signal(signal.SIGINT, interrupted)
    watcher = threading.Thread(target=watch, daemon=True)
    try:
        watcher.start()
        yield
    finally:
        finished.set()
        watcher.join()
        sys.settrace(tracer)
        signal.signal(signal.SIGINT, usual)


class Timed(Namespace):
    """As in the grader, an answer that had to be stopped is not called again."""

    def __init__(self, names: dict[str, Any], seconds: float) -> None:
        super().__init__(names)
        self._seconds = seconds
        self.stopped: dict[str, Outcome] = {}

    def call(self, name: str, call: Call, remember: bool = True) -> Outcome:
        if name not in self.stopped:
            try:
                with deadline(self._seconds, self.names):
                    return super().call(name, call)
            except TooSlow:
                text = f"it was stopped after {self._seconds:g} s. Does every loop in it end?"
            except MemoryError:
                text = "it ran out of memory"
            self.stopped[name] = Outcome(error=Failure("Stopped", text))
        return self.stopped[name]
