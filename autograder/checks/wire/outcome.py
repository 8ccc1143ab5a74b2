"""Running a piece of a student's code, and reporting what came of it as plain data."""

import contextlib
import inspect
import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from importlib import import_module
from json import dumps, loads
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from .bounds import UnusableResult, require_bounded
from .convert import WrongForm, is_flat, numbers
from .figures import read_figures
from .gradients import CHANGES
from .lending import Lent
from .remote import OPERATIONS, Call, Kept, error_family, find
from .values import Refer, decode, encode, text

OWN_FOLDER: list[str] = []
"""In a worker, this holds the start of the paths of the student's modules."""


@dataclass(frozen=True)
class Failure:
    kind: str
    """An exception's name, or "Stopped" when the worker had to be ended."""
    text: str
    where: str = ""
    line: str = ""
    function: str = ""
    name: str = ""
    """The name that was not defined."""
    family: str = ""
    """The nearest built-in type of the exception."""

    @property
    def is_ours(self) -> bool:
        """Whether its text is ours, and says that a limit was passed."""
        return self.kind in ("Stopped", UnusableResult.__name__)

    def __str__(self) -> str:
        cause = self.text if self.is_ours else f"{self.kind}: {self.text}".strip(": ")
        place = ", ".join(filter(None, [self.where, self.line and f"`{self.line}`"]))
        return f"{cause} ({place})" if place else cause


@dataclass(frozen=True, eq=False)
class Outcome:
    value: Any = None
    error: Failure | None = None
    printed: str = ""
    changed: tuple[str, ...] = ()
    """The positions or keywords of the arguments that the call altered."""
    encoded: Any = None
    """With nothing but a type's name for an object."""
    sent: Any = None
    """As it came, with a handle on each object."""
    after: dict[str, Any] = field(default_factory=dict)
    """The changed arguments, encoded."""
    tensors: Any = None
    """The changes to tensors that both sides hold. See `gradients.py`."""

    @cached_property
    def array(self) -> np.ndarray | None:
        """The value if it is real numbers, with a row or a column made flat."""
        try:
            array = numbers(self.value)
        except WrongForm:
            return None
        return array.reshape(-1) if is_flat(array) else array

    def without_extras(self) -> "Outcome":
        """With only the first part of its value, if that is a tuple."""
        if not (isinstance(self.value, tuple) and self.value):
            return self
        first = encode(self.value[0])
        return replace(self, value=self.value[0], encoded=first, sent=first)

    @classmethod
    def from_json(cls, data: Any) -> "Outcome":
        """Raises `ValueError` for anything that `attempt` would not have written."""
        match data:
            case {"error": [_, _, _, _, _, _, *_] as fields}:
                failure = Failure(*(text(each)[:400] for each in fields[:7]))
                return cls(error=failure, tensors=data.get(CHANGES))
            case {"value": sent, "printed": printed, "changed": list(changed)}:
                objects: list[Any] = []
                value = decode(sent, lambda each: objects.append(each) or decode(each))  # type: ignore[func-returns-value]
                after = data["after"] if isinstance(data.get("after"), dict) else {}
                encoded, keys = encode(value) if objects else sent, tuple(map(text, changed[:50]))
                return cls(
                    value, None, text(printed), keys, encoded, sent, after, data.get(CHANGES)
                )
        raise ValueError("not an outcome")


class Answers(Protocol):
    """A student's names, wherever they live."""

    lent: Lent

    def call(self, name: str, call: Call, remember: bool = True) -> Outcome: ...

    def value(self, name: str) -> Outcome: ...


class Namespace:
    """Answers in this process: a live notebook's, or an author's own."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names, self.lent = names, Lent()
        self._kept = Kept(names, lambda call: loads(dumps(self.lent.answer(call))))

    def call(self, name: str, call: Call, remember: bool = True) -> Outcome:
        return Outcome.from_json(loads(dumps(invoke(self.names, name, call, kept=self._kept))))

    def value(self, name: str) -> Outcome:
        return Outcome.from_json(loads(dumps(look_up(self.names, name))))


def look_up(names: dict[str, Any], name: str, output_limit: int = 4096) -> dict[str, Any]:
    return attempt(lambda: find(names, name), names, output_limit)


def invoke(
    names: dict[str, Any], name: str, call: Call, output_limit: int = 4096, kept: Kept | None = None
) -> dict[str, Any]:
    """Call an exercise, or operate on an object. With `kept`, objects in the result stay there."""
    args, kwargs, *operation = loads(call)
    kept, changes = kept or Kept(names), kwargs.pop(CHANGES, [])
    given: dict[Any, Any] = {}
    before = dict(enumerate(args[len(operation) :])) | kwargs
    target: Any = None

    def run() -> Any:
        nonlocal target
        if '{"tensor":' in call:
            import_module("torch")
        kept.leaves.take(changes)
        target = decode(args.pop(0), kept.resolve) if operation else find(names, name)
        given.update(enumerate(decode(args, kept.resolve)))
        given.update({key: decode(value, kept.resolve) for key, value in kwargs.items()})
        if '"pandas"' in call:  # another version of pandas may have encoded it otherwise
            before.update({k: encode(x) for k, x in given.items() if _is_data(before[k])})
        function = OPERATIONS[operation[0] if operation else "__call__"]
        if function is not OPERATIONS["__call__"]:
            return function(target, *given.values())
        with figures_kept() as figures:
            positional = [given[position] for position in range(len(args))]
            result = function(target, *positional, **{key: given[key] for key in kwargs})
            drew = _is_drawing(result) and read_figures(figures(result))
        return drew or result

    reply = attempt(run, getattr(names.get(name), "__globals__", names), output_limit, kept.refer)
    data = [key for key in given if '"ref":' not in call or _is_data(before[key])]
    after = {key: _encode_argument(given[key]) for key in data}
    reply["after"] = {str(key): x for key, x in after.items() if _changed(before[key], x)}
    reply["changed"] = [_parameter(target, key) if operation else key for key in reply["after"]]
    return reply | {CHANGES: kept.leaves.changes()}


def _encode_argument(value: Any) -> Any:
    """One that can no longer be encoded has certainly been changed."""
    try:
        return encode(value)
    except UnusableResult:
        return {"opaque": type(value).__name__}


def _is_data(encoded: Any) -> bool:
    return '"ref":' not in dumps(encoded)


def _parameter(method: Any, key: str) -> str:
    """An exercise's parameters are known from its stub, and a method's are not."""
    with contextlib.suppress(ValueError, TypeError, IndexError):
        return list(inspect.signature(method).parameters)[int(key)]
    return key


def attempt(
    action: Callable[[], Any], names: dict[str, Any], output_limit: int, refer: Refer | None = None
) -> dict[str, Any]:
    """Run `action` quietly. Frames whose globals are `names` are the student's."""
    output = _Output(output_limit)
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(_Output(0)):
            value = encode(action(), refer)
    except (MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:
        return {"error": _describe_error(error, names)}
    return {"value": value, "printed": output.text, "changed": []}


class _Output(io.TextIOBase):
    """Keeps the start of what is printed, and lets the rest go.

    It has what code may expect of `sys.stdout`, whether in Jupyter or in a terminal.
    """

    encoding, errors, name = "utf-8", "strict", "<stdout>"

    def __init__(self, limit: int) -> None:
        self.limit, self.text = limit, ""

    def write(self, text: str) -> int:
        if len(self.text) < self.limit:
            self.text += text[: self.limit - len(self.text)]
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def reconfigure(self, **settings: Any) -> None:
        return None

    @property
    def buffer(self) -> io.BytesIO:
        return io.BytesIO()


def _changed(before: Any, after: Any) -> bool:
    if isinstance(before, dict) and "array" in before and "array" in after:
        return bool(before["array"][2] != after["array"][2])  # a new shape alone does no harm
    if type(before) is type(after) is int:
        return before != after
    return dumps(before) != dumps(after)


def _describe_error(error: BaseException, names: dict[str, Any]) -> list[str]:
    where = line = function = ""
    folder = OWN_FOLDER[0] if OWN_FOLDER else "\0"
    for frame, number in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        is_in_a_module = file.endswith(".py") and file.startswith(folder)
        if frame.f_globals is names or file.startswith("<cell ") or is_in_a_module:
            where = (
                f"{file[len(folder) :]}, line {number}" if is_in_a_module else place(file, number)
            )
            line = linecache.getline(file, number).strip()[:120]
            if not frame.f_code.co_name.startswith("<"):
                function = frame.f_code.co_name
    missing = getattr(error, "name", "") if type(error) is NameError else ""
    return [
        type(error).__name__,
        " ".join(_message(error)[:400].split()),
        where,
        line,
        function,
        missing or "",
        error_family(error),
    ]


def _message(error: BaseException) -> str:
    try:
        require_bounded(error.args)
    except UnusableResult:
        return "(its message is too large to show)"
    if isinstance(error, NameError):  # Python's own suggestions vary between versions
        return str(error)
    return "".join(traceback.format_exception_only(error)[-1].partition(": ")[2:])


def place(file: str, line: int) -> str:
    """Where a line is, from the file name under which its cell was compiled."""
    if not file.startswith("<cell "):
        return ""
    if not (name := file[len("<cell ") : -1]).lstrip("-").isdigit():
        return f"{name}, line {line}"
    return f"line {line}" if name == "0" else f"cell {name}, line {line}"


def _is_drawing(result: Any) -> bool:
    """Whether a function that returns this has nothing to show but what it drew."""
    result = _first(result)
    home = result.__name__ if isinstance(result, ModuleType) else getattr(result, "__module__", "")
    return result is None or str(home).partition(".")[0] in ("matplotlib", "pylab", "seaborn")


def _first(result: Any) -> Any:
    if isinstance(result, list | tuple) and result:
        result = result[0]
    is_objects = isinstance(result, np.ndarray) and result.dtype == object and result.size
    return result.flat[0] if is_objects else result


@contextlib.contextmanager
def figures_kept() -> Iterator[Callable[[Any], list[Any]]]:
    """Give a call an empty canvas, and keep what it draws even if it shows or closes it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pyplot: Any = sys.modules.get("matplotlib.pyplot")
        if pyplot is None:
            yield lambda result: []
            return
        managers = sys.modules["matplotlib._pylab_helpers"].Gcf.figs
        others, show, close = dict(managers), pyplot.show, pyplot.close
        managers.clear()
        drawn: dict[Any, None] = {}

        def keep_and_close(*args: Any, **kwargs: Any) -> None:
            drawn.update({manager.canvas.figure: None for manager in managers.values()})
            close(*args, **kwargs)

        pyplot.close = wraps(close)(keep_and_close)
        # In a notebook, what is drawn after `show` goes into a new figure.
        pyplot.show = wraps(show)(lambda *args, **kwargs: keep_and_close("all"))

        def figures(result: Any) -> list[Any]:
            drawn.update({manager.canvas.figure: None for manager in managers.values()})
            figure = getattr(_first(result), "figure", None)
            return list(drawn) or ([figure] if hasattr(figure, "axes") else [])

        try:
            yield figures
        finally:
            pyplot.show, pyplot.close = show, close
            if managers:
                close("all")
            managers.update(others)
