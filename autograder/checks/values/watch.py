"""Runs code that `sites.py` has rewritten, and records or replaces its values."""

import builtins
import contextlib
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from ..wire.copies import Arguments
from .sites import ENTER, SEE

Key = tuple[int, ...]
"""A site's number, and the lines of the calls that led to it, from the innermost."""
Patch = Callable[[int, Any], Any]
"""Given how often its site has run before, and the value there, the value to use instead."""
_MAX_ENTRIES, _MAX_DEPTH, _MAX_STATEMENTS = 2000, 6, 4000
_SEQUENCES, _NUMBERS = (list, tuple), (np.ndarray, float, int, np.generic)


class TooLong(BaseException):
    """Ends a run that has had its share of statements. `except Exception` does not catch it."""


@dataclass(eq=False)
class Pass:
    """One run of one statement."""

    statement: int
    outermost: int
    """The statement of the answer itself that was running."""
    events: list["Event"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Event:
    """One value of one expression."""

    key: Key
    time: int
    given: Any
    array: Any
    """A copy of the value if it is a moderate amount of real numbers, and otherwise None."""
    during: Pass


@dataclass
class Run:
    result: Any = None
    error: BaseException | None = None
    events: list[Event] = field(default_factory=list)
    last: Pass | None = None
    """The statement that raised the error, or else the one that returned the result."""
    statements: int = 0

    def by_key(self) -> dict[Key, list[Event]]:
        found: dict[Key, list[Event]] = {}
        for event in self.events:
            found.setdefault(event.key, []).append(event)
        return found


class Watcher:
    """The rewritten code finds its methods among the builtins, or in `hooks`."""

    def __init__(self) -> None:
        self.hooks = {ENTER: self._enter, SEE: self._see}
        self._run, self._records = Run(), False
        self._patches: Mapping[Key, Patch] = {}
        self._patched: set[int] = set()
        self._counts: Counter[Key] = Counter()
        self._passes: dict[FrameType, Pass] = {}
        self._top: FrameType | None = None

    def install(self) -> None:
        vars(builtins).update(self.hooks)

    def run(
        self,
        function: Any,
        arguments: Arguments,
        patches: Mapping[Key, Patch],
        records: bool = False,
    ) -> Run:
        run = self._run = Run()
        self._patches, self._patched = patches, {key[0] for key in patches}
        self._records, self._counts, self._top = records, Counter(), sys._getframe()
        args, kwargs = arguments.fresh()
        try:
            run.result = function(*args, **kwargs)
            run.last = next(iter(self._passes.values()), None)
        except (Exception, TooLong) as error:
            run.error, trace = error, error.__traceback__
            while trace:
                run.last, trace = self._passes.get(trace.tb_frame, run.last), trace.tb_next
        self._records, self._patched, self._passes, self._top = False, set(), {}, None
        return run

    def _enter(self, statement: int) -> None:
        if self._top is None:
            return
        self._run.statements += 1
        if self._run.statements > _MAX_STATEMENTS:
            raise TooLong
        if self._records:
            frame = sys._getframe(1)
            first = next(iter(self._passes), frame)
            outermost = statement if first is frame else self._passes[first].statement
            self._passes[frame] = Pass(statement, outermost)

    def _see(self, site: int, value: Any) -> Any:
        if not (self._records or site in self._patched):
            return value
        frames = self._frames()
        key = (site, *[each.f_lineno for each in frames[1:_MAX_DEPTH]])
        if patch := self._patches.get(key):
            value = patch(self._counts[key], value)
            self._counts[key] += 1
        if self._records and (during := next(filter(None, map(self._passes.get, frames)), None)):
            events = self._run.events
            array = None if type(value) is tuple else as_array(value)
            events.append(Event(key, len(events), value, array, during))
            during.events.append(events[-1])
        return value

    def _frames(self) -> list[FrameType]:
        frame: FrameType | None = sys._getframe(2)
        frames = []
        while frame and frame is not self._top:
            frames.append(frame)
            frame = frame.f_back
        return frames


def as_array(value: Any) -> Any:
    """A copy as floats, or None if it is not a moderate amount of real numbers."""
    is_short = isinstance(value, _SEQUENCES) and len(value) <= _MAX_ENTRIES
    if not (is_short or isinstance(value, _NUMBERS)):
        return None
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, OverflowError, RuntimeError):
        return None
    is_moderate = array.dtype.kind in "biuf" and 0 < array.size <= _MAX_ENTRIES
    return array.astype(float) if is_moderate else None


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    with np.errstate(all="ignore"), contextlib.redirect_stdout(None), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


WATCHER = Watcher()
"""The one that a worker uses."""
