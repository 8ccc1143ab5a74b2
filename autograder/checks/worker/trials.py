"""The half of the search that runs beside the student's code. It is never told what is right."""

import __future__

import contextlib
import copy
import re
import sys
import time
import warnings
from collections.abc import Iterator
from functools import lru_cache
from json import dumps
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..wire.copies import Arguments
from ..wire.outcome import figures_kept, invoke
from ..wire.values import encode

FILE = "<trial>"
_LINES_FOR_CHECKS = 30_000
_LARGEST = 1 << 20
"""Bytes in one variable. An edit may double a list, or square a number, at every step."""


class Spent(BaseException):
    """Ends edited code that has run too many lines, or made too large a value."""


class _Meter:
    """Counts the lines that a call runs, and ends it when they are too many."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.lines: list[int] = []

    def __call__(self, frame: FrameType, event: str, argument: Any) -> Any:
        return self._line if frame.f_code.co_filename == FILE else None

    def _line(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line":
            self.lines.append(frame.f_lineno)
            count = len(self.lines)
            if not count % 12 and (
                count > self.limit or any(map(_is_huge, frame.f_locals.values()))
            ):
                raise Spent
        return self._line


def run_trials(names: dict[str, Any], request: dict[str, Any]) -> list[list[Any]]:
    """Each source's result on one input, with its cost and the last line that it ran."""
    arguments, sources = Arguments(request["call"]), request["sources"]
    deadline, results = time.process_time() + request["seconds"], []
    with _borrowed(names, request["prelude"], sources[0]) as data, figures_kept():
        for source in sources:
            if time.process_time() > deadline:
                break
            meter = _Meter(request["steps"])
            names.update(copy.deepcopy(data) if data else {})
            result = _run(source, names, request, arguments, meter)
            lines = sorted(set(meter.lines)) if request["lines"] else []
            results.append([result, len(meter.lines), lines + meter.lines[-1:]])
    return results


@contextlib.contextmanager
def _borrowed(names: dict[str, Any], prelude: str, source: str) -> Iterator[dict[str, Any]]:
    """Run `prelude`, and leave the notebook as it was. Gives the data that `source` could spoil."""
    saved = dict(names)
    data = {name: names[name] for name in _words(source) if name in names and _is_data(names[name])}
    try:
        with np.errstate(all="ignore"), contextlib.redirect_stdout(None), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            names.update(copy.deepcopy(data))
            with contextlib.suppress(Exception):
                for code in _compiled(prelude) or []:
                    exec(code, names)
            yield data
    finally:
        for name in names.keys() - saved.keys():
            del names[name]
        names.update(saved)


@lru_cache(maxsize=1)
def _words(source: str) -> set[str]:
    """Those that do not start with an underscore."""
    return set(re.findall(r"\b(?!_)\w+", source))


@contextlib.contextmanager
def in_place(names: dict[str, Any], source: str, is_metered: bool) -> Iterator[None]:
    """While it lasts, `source` is in place of the student's own."""
    tracer = sys.gettrace()
    with _borrowed(names, source, source):
        sys.settrace(_Meter(_LINES_FOR_CHECKS) if is_metered else tracer)
        try:
            yield
        finally:
            sys.settrace(tracer)


def _run(
    source: str, scope: dict[str, Any], request: dict[str, Any], arguments: Arguments, meter: _Meter
) -> str:
    """The outcome as JSON, or after `!` the kind of error."""
    name, tracer = request["trial"], sys.gettrace()

    def metered(*args: Any, **kwargs: Any) -> Any:
        sys.settrace(meter)
        try:
            return scope[name](*args, **kwargs)
        finally:
            sys.settrace(tracer)

    try:
        if (pieces := _compiled(source)) is None:
            return "!SyntaxError"
        for code in pieces:
            exec(code, scope)
        if request["draws"]:
            reply = invoke({name: metered}, name, request["call"], 0)
            return f"!{reply['error'][0]}" if "error" in reply else dumps(reply)
        args, kwargs = given = arguments.fresh()
        value = metered(*args, **kwargs)
        if _holds_more([value, args], len(request["call"]) + 1000):
            raise Spent
        changed = ["?"] if request["guard"] and arguments.were_changed(given) else []
        text = dumps({"value": encode(value), "printed": "", "changed": changed})
        return text if len(text) < 4 * len(request["call"]) + 20_000 else "!Spent"
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return f"!{type(error).__name__}"


def _compiled(source: str) -> list[CodeType] | None:
    """Compile each function by itself, since an edit leaves all but one of them as they were."""
    pieces, above = [], 0
    for number, text in enumerate(source.split("\ndef ")):
        pieces.append(_compiled_at(f"def {text}" if number else text, above))
        above += text.count("\n") + 1
    if not all(pieces):  # a cut may have fallen inside a string, or after a decorator
        pieces = [_compiled_at(source, 0)]
    return [*filter(None, pieces)] or None


@lru_cache(maxsize=256)
def _compiled_at(source: str, lines_above: int) -> CodeType | None:
    code = _compiled_whole(source.rstrip("\n"))
    return _moved_down(code, lines_above) if code and lines_above else code


def _moved_down(code: CodeType, lines: int) -> CodeType:
    constants = [_moved_down(x, lines) if type(x) is CodeType else x for x in code.co_consts]
    return code.replace(co_firstlineno=code.co_firstlineno + lines, co_consts=tuple(constants))


@lru_cache(maxsize=4096)  # a helper's edits are tried again for each answer that uses it
def _compiled_whole(source: str) -> CodeType | None:
    # A bare `except` would catch the end of its steps, and carry on unmetered.
    if "except" in source:
        source = re.sub(r"except( +BaseException)? *:", "except Exception:", source)
    try:
        return compile(source, FILE, "exec", __future__.annotations.compiler_flag)
    except (SyntaxError, ValueError):
        return None


def _is_huge(value: Any) -> bool:
    if isinstance(value, int):
        return value.bit_length() > 4096
    if isinstance(value, np.ndarray):
        return value.nbytes > 8 * _LARGEST
    return isinstance(value, list | tuple | str) and len(value) > _LARGEST // 64


def _holds_more(value: list[Any], room: int) -> bool:
    """A list that holds itself, or one list many times, has no end when it is written out."""
    for each in value:
        if isinstance(each, list | tuple | set | dict | range):
            if (room := room - len(each[: room + 1] if type(each) is range else each)) < 0:
                return True
            value += each.values() if isinstance(each, dict) else each
        elif _is_huge(each):
            return True
    return False


def _is_data(value: Any) -> bool:
    return isinstance(value, list | dict | set | np.ndarray) or hasattr(type(value), "iloc")
