"""Runs a solved notebook statement by statement, and notes what each one changes."""

import _thread
import hashlib
import os
import pickle
import random
import signal
import sys
import threading
import time
import types
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ...checks.analysis.names import OUTPUT
from ...checks.analysis.slicing import ALWAYS, FILES, RANDOM, Callees, Use
from ...checks.analysis.statements import Statement
from ...checks.notebook.script import SEEDS, SETS_AN_OPTION
from ...checks.worker.runner import run_statement
from ...checks.worker.state import MAIN
from ..stubs import span, tree_of
from .pieces import Piece

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_DATA_OF_LIBRARIES = ("scikit_learn_data", "seaborn-data", ".keras", "huggingface", "nltk_data")


class TooSlow(BaseException):
    """Stops code that has had its time. The notebook's own `except Exception` cannot catch it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    def stop(*args: Any) -> None:
        raise TooSlow(f"it was stopped after {seconds:g} s")

    def interrupt(main: int = threading.get_ident()) -> None:
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # which also ends a sleep
            signal.pthread_kill(main, signal.SIGINT)

    timer, before = threading.Timer(seconds, interrupt), signal.signal(signal.SIGINT, stop)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, before)


@dataclass(eq=False)
class Ran:
    """One statement of the solved notebook, and what came of it."""

    statement: Statement
    piece: Piece
    role: str
    """It is "solution" if any line of it is, and otherwise "private" or "given"."""
    reached: set[str] = field(default_factory=set)
    """The names that it reads, also through the functions that it calls."""
    changes: set[str] = field(default_factory=set)
    also_reads: set[str] = field(default_factory=set)
    seconds: float = 0
    error: str = ""
    draws: bool = False
    """Whether it drew random numbers."""
    opens_files: bool = False
    is_online: bool = False
    """Whether it used the network, or data that a library has fetched. The grader has neither."""
    is_new: set[str] = field(default_factory=set)
    """The names that it set and that had no value before."""

    @property
    def use(self) -> Use:
        reads = self.statement.names.reads | self.also_reads
        return Use(self.statement, frozenset(self.changes), frozenset(reads))


class Watcher:
    """Runs statements in this process's `MAIN`, in the current folder."""

    def __init__(self, seconds: float) -> None:
        self.names, self._seconds, self._callees = vars(MAIN), seconds, Callees()
        self.read: set[str] = set()
        self.written: set[str] = set()
        """These two have paths from the notebook's folder."""
        self._folder = Path.cwd()
        self._current: Ran | None = None
        sys.addaudithook(self._hear)

    def run(self, statement: Statement, piece: Piece) -> Ran:
        ran = Ran(statement, piece, _role_of(statement, piece))
        names, is_code = statement.names, statement.kind in ("definition", "import")
        ran.reached = self._callees.reached(names.reads)
        self._callees.note(statement)
        watched = [] if is_code else [x for x in ran.reached if x in self.names]
        before, states = dict(self.names), {x: _state_of(self.names[x]) for x in watched}
        scene, chance, start = _scene(), state_of_chance(), time.perf_counter()
        self._current = ran
        try:
            if statement.syntax_error:
                raise SyntaxError(statement.syntax_error[0])
            with time_limit(self._seconds):
                run_statement(statement.source, f"<cell {piece.cell}>", statement.line)
        except (Exception, TooSlow, SystemExit) as error:
            cause = str(error).strip().split("\n")[0][:200]
            ran.error = cause if isinstance(error, TooSlow) else f"{type(error).__name__}: {cause}"
        self._current, ran.seconds = None, time.perf_counter() - start
        rebound = {x for x, value in self.names.items() if before.get(x, ran) is not value}
        altered = {x for x in watched if x not in rebound and _state_of(before[x]) != states[x]}
        altered |= {x for x in watched if states[x] is None} & names.alters
        altered |= names.commands if SETS_AN_OPTION.search(statement.source) else set()
        ran.changes |= (names.binds | rebound | altered) - {"*", OUTPUT, "__warningregistry__"}
        ran.changes |= {ALWAYS} if _scene() != scene else set()
        ran.is_new = ran.changes - before.keys()
        ran.draws = any(isinstance(before[x], _GENERATORS) for x in altered)
        is_seeding = not is_code and bool(SEEDS.search(statement.source))
        if is_seeding or (state_of_chance() != chance and not is_code):
            ran.changes.add(RANDOM)
            is_just_seeding = is_seeding and "\n" not in statement.source
            ran.also_reads |= set() if is_just_seeding else {RANDOM}
            ran.draws |= not is_just_seeding
        return ran

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For a hidden test, which must leave the names and the random numbers as it found them."""
        before, python, numpy = dict(self.names), random.getstate(), np.random.get_state()
        try:
            yield
        finally:
            self.names.clear()
            self.names.update(before)
            random.setstate(python)
            np.random.set_state(numpy)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if (ran := self._current) is None:
            return
        if event == "socket.getaddrinfo":
            ran.is_online = True
        elif event == "open" and isinstance(arguments[0], str | os.PathLike):
            path = Path(os.path.abspath(arguments[0]))  # noqa: PTH100
            ran.is_online |= any(part in _DATA_OF_LIBRARIES for part in path.parts)
            if path.is_relative_to(self._folder):
                name = path.relative_to(self._folder).as_posix()
                ran.opens_files |= not name.endswith((".py", ".pyc"))
                if arguments[2] & (os.O_WRONLY | os.O_RDWR):
                    self.written.add(name)
                    ran.changes.add(ALWAYS if name.endswith(".py") else FILES)
                else:
                    self.read.add(name)
                    ran.also_reads |= {FILES} if name in self.written else set()


def _role_of(statement: Statement, piece: Piece) -> str:
    if not piece.secret:
        return "given"
    nodes = [x for x in tree_of(piece.lines).body if statement.line - 1 in span(x)]
    lines = [piece.lines[n] for node in nodes for n in span(node)] or piece.lines
    roles = {line.role for line in lines}
    if "solution" in roles or "private" not in roles:
        return "solution" if "solution" in roles else "given"
    return "private"


def _scene() -> Any:
    return [*sys.path], Path.cwd()


def state_of_chance() -> Any:
    torch = sys.modules.get("torch")
    return _state_of(
        [random.getstate(), np.random.get_state(), torch and torch.get_rng_state().numpy()]
    )


def _state_of(value: Any) -> bytes | None:
    """A digest that changes when the object does. It is None for code, and for a figure."""
    is_code = isinstance(value, types.ModuleType | types.FunctionType | type)
    if is_code or type(value).__module__.startswith("matplotlib"):
        return None
    if hasattr(value, "iloc"):  # a table's pickle changes when it is only read
        with suppress(Exception):
            rows = sys.modules["pandas"].util.hash_pandas_object(value).to_numpy()
            value = rows, str(value.dtypes), list(getattr(value, "columns", []))
    total = hashlib.blake2b()
    try:
        pickler = pickle.Pickler(types.SimpleNamespace(write=total.update), protocol=5)
        pickler.fast = isinstance(value, np.ndarray | list | tuple)
        pickler.dump(value)
    except Exception:  # such as an iterator, which any use may change
        return os.urandom(8) if hasattr(value, "__next__") else None
    return total.digest()
