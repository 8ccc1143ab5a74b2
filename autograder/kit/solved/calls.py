"""Records how a solved notebook calls the functions and classes that students write."""

import copy
import functools
import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...checks.suite.recorded import Scenario, Step
from ...checks.wire.remote import error_family
from .leaves import leaves_of
from .pieces import Piece

_MAX_CALLS, _MAX_STEPS = 60, 6
_READS_A_MODEL = ("predict", "score", "transform", "decision", "__call__")
_SPECIAL = ("__init__", "__call__", "__len__", "__getitem__")


@dataclass(eq=False)
class Call:
    """One use of an answer, with copies of its arguments."""

    steps: list[Step]
    names: list[str]
    """The parameter of each argument, in the order of `Scenario.arguments`."""
    piece: Piece
    """The cell that was running."""
    is_public: bool
    """Whether students can see the code that made it."""
    is_example: bool
    """Whether a test or a docstring made it, and not another answer or a demonstration."""
    raised: str = ""
    """The type of the error that it raised, if the notebook went on."""
    defaults: dict[str, Any] = field(default_factory=dict)
    """The parameters of a function or a constructor that it left out."""

    @property
    def scenario(self) -> Scenario:
        return Scenario(self.steps)

    def with_defaults(self, names: Iterable[str]) -> "Call":
        """The same call, in which those of these parameters that it left out are given."""
        added = {name: self.defaults[name] for name in names if name in self.defaults}
        if not added:
            return self
        (_, args, named), *later = self.steps
        end = len(args) + len(named)
        return replace(
            self,
            steps=[("", args, named | added), *later],
            names=[*self.names[:end], *added, *self.names[end:]],
            defaults={name: x for name, x in self.defaults.items() if name not in added},
        )

    @property
    def size(self) -> int:
        """How many numbers its arguments hold."""
        return sum(int(np.prod(x.shape)) for x in leaves_of(self.scenario.arguments, self.names))


class Recorder:
    """Wraps the answers. Say where the notebook is with `at`, before each statement runs."""

    def __init__(self) -> None:
        self.calls: dict[Piece, list[Call]] = defaultdict(list)
        self.errors: dict[Piece, str] = {}
        """The last error that each answer raised."""
        self.watched: dict[Piece, Any] = {}
        self._where: tuple[Piece, bool, bool] | None = None
        self._counts: Counter[Any] = Counter()
        self._running: list[tuple[Piece, str]] = []
        self._objects: dict[int, tuple[Any, Call]] = {}

    def at(self, piece: Piece, is_public: bool = True, is_example: bool = False) -> None:
        self._where = piece, is_public, is_example
        self._counts.clear()

    def stop(self) -> None:
        self._where = None

    def forget_errors(self, piece: Piece) -> None:
        """The cell failed, so an error in it was not one that the notebook expects."""
        for calls in self.calls.values():
            calls[:] = [each for each in calls if not (each.raised and each.piece is piece)]

    def watch(self, piece: Piece, names: dict[str, Any]) -> None:
        answer = self.watched[piece] = names[piece.name]
        if not isinstance(answer, type):
            names[piece.name] = self.watched[piece] = self._wrapped(piece, answer, "")
            return
        for name, method in list(vars(answer).items()):
            if inspect.isfunction(method) and (name in _SPECIAL or not name.startswith("_")):
                setattr(answer, name, self._wrapped(piece, method, name))

    def _wrapped(self, piece: Piece, function: Callable[..., Any], method: str) -> Any:
        @functools.wraps(function)
        def recording(*args: Any, **kwargs: Any) -> Any:
            call = None
            # A method that another calls is recorded too, unless the object is still being made.
            outer = [name for each, name in self._running if each is piece]
            is_settled = method not in ("", "fit", *outer) and not method.startswith("_")
            is_settled &= all(name.startswith(_READS_A_MODEL) for name in outer)
            if self._where and (not outer or is_settled):
                with suppress(Exception):  # an argument that cannot be copied
                    call = self._note(piece, function, method, args, kwargs)
            self._running.append((piece, method))
            try:
                return function(*args, **kwargs)
            except Exception as error:
                self.errors[piece] = f"{type(error).__name__}: {error}".split("\n")[0][:200]
                if call:
                    call.raised = error_family(error)
                raise
            finally:
                self._running.pop()

        return recording

    def _note(
        self, piece: Piece, function: Any, method: str, args: Any, kwargs: dict[str, Any]
    ) -> Call | None:
        """Of many calls with the same shapes, only the 1st, 2nd, 4th, 8th and so on are kept."""
        assert self._where
        cell, is_public, is_example = self._where
        owner, given = (args[0], args[1:]) if method else (None, args)
        call = self._objects[id(owner)][1] if id(owner) in self._objects else None
        shapes = str([getattr(x, "shape", x if type(x) is int and x < 20 else "") for x in given])
        self._counts[key := (piece, method, id(call), shapes)] += 1
        if (count := self._counts[key]) & (count - 1) and not is_example:
            return None
        if call and (len(call.steps) >= _MAX_STEPS or call.raised or count > 2):
            return None
        if not call and len(self.calls[piece]) >= _MAX_CALLS * (1 + is_example):
            return None
        bound = inspect.signature(function).bind(*args, **kwargs)
        parameters = bound.signature.parameters
        names = [*list(parameters)[bool(method) :], *[""] * len(given)][: len(given)] + [*kwargs]
        step = ("" if method == "__init__" else method, *copy.deepcopy((list(given), kwargs)))
        if call is None:
            is_direct = not self._running
            call = Call([], [], cell, is_public, is_example and is_direct)
            if method not in ("", "__init__"):
                if "__init__" in vars(type(owner)):
                    return None
                call.steps.append(("", [], {}))
            self.calls[piece].append(call)
            self._objects |= {id(owner): (owner, call)} if method else {}
        call.steps.append(step)
        call.names += names
        call.is_public &= is_public
        if method in ("", "__init__"):
            left_out = (x for x in parameters.values() if x.name not in bound.arguments)
            call.defaults = {
                x.name: x.default
                for x in left_out
                if type(x.default) in (int, float)
                and np.isfinite(x.default)
                and x.kind != x.POSITIONAL_ONLY
            }
        return call
