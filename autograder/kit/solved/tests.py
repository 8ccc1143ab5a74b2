"""The notebook's own tests: which answer each is for, and what it would let through."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from ...checks.suite.recorded import run_test
from ...checks.wire.outcome import Namespace
from ...checks.wire.view import View
from .pieces import Piece
from .running import TooSlow, time_limit
from .trace import Trace, names_read, plain_python

_SECONDS = 10


def subject_of(test: Piece, trace: Trace) -> list[Piece]:
    """The answers in the last cell that a test uses, or else the answer just above it."""
    above = [x for x in trace.pieces[: trace.pieces.index(test)] if x.role in ("function", "code")]
    if test.question and (own := [x for x in above if x.question is test.question]):
        above = own
    reads = names_read(test.test)
    used = [
        piece
        for piece in above
        if any(x.changes & reads for x in trace.ran if x.piece is piece and x.role == "solution")
    ]
    return [each for each in used if each.cell == used[-1].cell] or above[-1:]


def tests_of(piece: Piece, trace: Trace) -> list[Piece]:
    return [x for x in trace.pieces if x.role == "test" and piece in subject_of(x, trace)]


def passes(test: Piece, names: dict[str, Any]) -> bool:
    with suppress(Exception, TooSlow), time_limit(_SECONDS):
        run_test(plain_python(test.test), dict(names))
        return True
    return False


def can_be_carried_over(test: Piece, trace: Trace, name: str) -> bool:
    """Whether it passes as a check would run it: at the end, and with the answer elsewhere."""
    behind = trace.behind(names_read(test.test) | {name})
    names = trace.afresh(behind)
    with suppress(Exception):
        view = View(Namespace(names), None)
        answer = view.function(name) if name in trace.functions else view.value(name)
        return passes(test, names | {name: answer})
    return False


def rejects(tests: list[Piece], name: str, trace: Trace) -> bool:
    """Whether the tests pin a value down, and do not just look at its type, size or range."""
    names = trace.watcher.names
    value = names[name]
    others = (_scaled(value, factor) for factor in (0.85, 1.15))
    return not any(all(passes(each, names | {name: x}) for each in tests) for x in others)


def _scaled(value: Any, factor: float) -> Any:
    """Of the same type and shape, with other numbers or words."""
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, str):
        return value + "?"
    if isinstance(value, dict):
        return {key: _scaled(each, factor) for key, each in value.items()}
    if isinstance(value, list | tuple | set) and not hasattr(value, "_fields"):
        return type(value)(_scaled(each, factor) for each in value)
    if hasattr(value, "columns"):
        return value.apply(lambda column: _scaled(column, factor))
    kind = getattr(getattr(value, "dtype", None), "kind", "i" if isinstance(value, int) else "f")
    with suppress(TypeError):
        return {"f": lambda: value * factor, "i": lambda: value + 1}.get(kind, lambda: value)()
    return value


def required_call(test: Piece, trace: Trace, name: str) -> str:
    """The other answer that a test takes away, to see that this one cannot do without it."""
    taken = re.findall(r"""(?m)^\s*del (\w+)|patch\(["']__main__\.(\w+)""", test.test)
    reached = {x for ran in trace.behind([name]) for x in ran.changes} - {name}
    return next((a or b for a, b in taken if (a or b) in reached & trace.functions.keys()), "")
