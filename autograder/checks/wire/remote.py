"""Lets the trusted process and a worker use each other's objects without copying them.

An object stays in the process that made it. The other side holds a `Remote`, and sends a request
for each operation on it.

In JSON, an object is replaced by a handle: `{"opaque": its type's name, "ref": ...}`. If the handle
also has "can", the list of the object's operations, then the object is the sender's and "ref" is
the sender's number for it. Otherwise the object is the receiver's own, and "ref" is its number or
the name of an exercise.
"""

import builtins
import copy
import operator
import pickle
import sys
from base64 import b64decode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from json import dumps, loads
from threading import RLock
from typing import Any

import numpy as np

from .gradients import CHANGES, Leaves, is_shared, needs_gradient
from .values import Opaque, Refer, Resolve, decode, encode

Call = str
"""A call is the JSON text of `[args, kwargs]`, or of `[args, kwargs, operation]`.

An operation applies to the first argument. Each use decodes a fresh copy of the arguments, so a
function that changes them does not affect the next use.
"""

_BINARY_OPERATORS = "add sub mul truediv floordiv mod pow matmul and or xor"
_OPERATORS = (
    f"{_BINARY_OPERATORS} neg pos abs invert lt le gt ge getitem setitem delitem contains index"
)


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: function(left, right)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{f"__{x}__": getattr(operator, f"__{x}__") for x in _OPERATORS.split()},
    **{f"__r{x}__": _reflected(getattr(operator, f"__{x}__")) for x in _BINARY_OPERATORS.split()},
    **{f"__{x}__": vars(builtins)[x] for x in ("len", "iter", "next", "reversed", "round")},
    **{f"__{x}__": vars(builtins)[x] for x in ("str", "repr", "format", "bool", "int", "float")},
    "__call__": lambda target, /, *args, **kwargs: target(*args, **kwargs),
    "__getattr__": getattr,
    "__setattr__": setattr,
    "__instancecheck__": _reflected(isinstance),
    "__copy__": copy.copy,
    "__deepcopy__": copy.deepcopy,
    "__enter__": lambda target: target.__enter__(),
    "__exit__": lambda target: target.__exit__(None, None, None),
    # An object that also equals `object()` says yes to everything, so it is not believed.
    "__eq__": lambda one, other: bool(one == other) and not one == object(),  # noqa: SIM201
    "value": lambda target: target,
}
"""These are all the operations that one side can ask for, each with the function that does it."""
_ALWAYS_SUPPORTED = {"__getattr__", "__copy__", "__deepcopy__"}
"""Every object supports these, whether or not its class defines them."""
_SENT_WITHOUT_ARGUMENTS = ("__deepcopy__", "__exit__")
"""The arguments of these (a memo, or the details of an exception) are not sent."""


def pack(
    args: Iterable[Any],
    kwargs: dict[str, Any],
    refer: Refer | None = None,
    operation: str = "",
    leaves: Leaves | None = None,
) -> Call:
    """Encode arguments as a `Call`. `refer` decides what is sent for objects that are not data."""
    named = {key: encode(value, refer) for key, value in kwargs.items()}
    if leaves and (changes := leaves.changes()):
        named[CHANGES] = changes
    return dumps([encode(list(args), refer), named, *filter(None, [operation])])


def unpack(call: Call, resolve: Resolve | None = None) -> tuple[list[Any], dict[str, Any]]:
    """Decode a `Call` into its positional and keyword arguments."""
    args, kwargs, *_ = loads(call)
    kwargs.pop(CHANGES, None)
    return decode(args, resolve), {key: decode(value, resolve) for key, value in kwargs.items()}


@dataclass(frozen=True)
class Link:
    """Identifies the object that a `Remote` stands for, and says how to reach it."""

    ref: int | str
    """This is the object's number on the other side, or the name of an exercise."""
    owner: object
    """This is the `Lent` or `Kept` at our end of the connection on which `ref` is valid."""
    operate: Callable[..., Any]
    """`operate(remote, operation, *args, **kwargs)` has the other side carry out an operation."""
    label: str = ""
    """This says how the check obtained the object, such as `fit()` for the result of `fit`."""
    like: Any = None
    """If the object is also data, as a subclass of `dict` is, this is a copy of that data."""
    seems: type | None = None
    """This is a class that `isinstance` should report the `Remote` to be an instance of."""
    is_builtin: bool = False
    """If true, as for a function or a generator, its attributes are never lent to a worker."""


class Remote(Opaque):
    """Stands for an object in the other process.

    `make_remote` builds a subclass that has only the operations which that object has.
    """

    __link__: Link
    __hash__ = object.__hash__

    def __init__(self, link: Link) -> None:
        object.__setattr__(self, "__link__", link)

    def __eq__(self, other: object) -> bool:
        """Ask the object only if `other` is in the same process, and otherwise compare identity.

        A student's `__eq__` could otherwise claim to equal whatever data a check expects.
        """
        if self is other or not (isinstance(other, Remote) and "__eq__" in type(self).can):
            return self is other
        same_side = other.__link__.owner is self.__link__.owner
        return same_side and self.__link__.operate(self, "__eq__", other) is True

    def __repr__(self) -> str:
        return f"<{self.type_name}>"

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self.__link__.seems or type(self)

    can: frozenset[str] = frozenset()


def make_remote(type_name: str, can: Iterable[str], link: Link) -> Remote:
    """Return a `Remote` that has those operations in `can` that are listed in `OPERATIONS`."""
    known = frozenset(each for each in can if each in OPERATIONS and each != "value")
    return _remote_class(type_name, known, link.like is not None)(link)


@lru_cache(maxsize=256)
def _remote_class(type_name: str, can: frozenset[str], is_data: bool) -> type:
    def method(name: str) -> Callable[..., Any]:
        def operate(self: Remote, /, *args: Any, **kwargs: Any) -> Any:
            if name == "__getattr__" and args[0].startswith("__") and args[0] != "__name__":
                raise AttributeError(args[0])  # libraries probe for many special names
            given = () if name in _SENT_WITHOUT_ARGUMENTS else args
            return self.__link__.operate(self, name, *given, **kwargs)

        return operate

    members: dict[str, Any] = {name: method(name) for name in can - {"__eq__"}}
    if is_data:
        members["__array__"] = lambda self, dtype=None, copy=None: np.array(
            self.__link__.like, dtype
        )
    name = type_name if type_name.isidentifier() else "object"
    return type(name, (Remote,), {**members, "type_name": type_name, "can": can})


def abilities(value: Any) -> list[str]:
    """Return the names of the `OPERATIONS` that a value supports."""
    if isinstance(value, Remote):
        return sorted(type(value).can)
    defined = {name for kind in type(value).__mro__ for name in OPERATIONS if vars(kind).get(name)}
    return sorted(defined | _ALWAYS_SUPPORTED)


def is_from_a_library(thing: Any) -> bool:
    """Return whether a class or function is from a module that the other side can import too.

    Those of a notebook or of the kit are not.
    """
    top = str(getattr(thing, "__module__", None) or "builtins").partition(".")[0]
    return top != "__main__" and getattr(sys.modules.get(top), "__spec__", None) is not None


def is_just_data(value: Any, data: Any) -> bool:
    """Return whether `data`, the encoding of `value`, can be sent instead of a handle.

    It cannot for a callable, or for an instance of a notebook's or a kit's class (other than a
    tuple), since its behaviour would be lost.
    """
    if isinstance(data, dict) and "opaque" in data:
        return False
    return isinstance(value, tuple) or (is_from_a_library(type(value)) and not callable(value))


def error_family(error: BaseException) -> str:
    """Return the name of the error's nearest class that both processes have: see `error_type`."""
    return next((x.__name__ for x in type(error).__mro__ if error_type(x.__name__) is x), "")


def error_type(family: str) -> type[Exception]:
    """Return the built-in or `numpy.linalg` exception class of this name.

    Return `Exception` if there is none, or if it cannot be built from a message alone.
    """
    kind = vars(builtins).get(family) or vars(np.linalg).get(family)
    takes_a_message = not family.startswith(("Unicode", "ExceptionGroup"))
    if isinstance(kind, type) and issubclass(kind, Exception) and takes_a_message:
        return kind
    return Exception


class Kept:
    """Keeps the student's objects that a check has handles on, and the handles lent by checks.

    This is the worker's counterpart of `Lent`. `names` are the notebook's globals, and `ask` sends
    a request to the trusted process and returns the reply.
    """

    def __init__(
        self, names: dict[str, Any], ask: Callable[[Call], dict[str, Any]] = lambda call: {}
    ) -> None:
        self._names, self._ask, self._ask_lock = names, ask, RLock()
        self._objects: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self._remotes: dict[int, Remote] = {}
        self.leaves = Leaves("student")

    def refer(self, value: Any, data: Any) -> Any:
        """Return what to send to the trusted process for `value`: its `data`, or a handle."""
        if isinstance(value, Remote) and value.__link__.owner is self:
            return data | {"ref": value.__link__.ref}
        if needs_gradient(value):
            return self.leaves.send(value, data, self.refer)
        if is_just_data(value, data):
            return data
        number = self._numbers.setdefault(id(value), len(self._numbers))
        self._objects[number] = value
        kinds = [f"{each.__module__}:{each.__name__}" for each in type(value).__mro__[:-1]]
        like = {} if isinstance(data, dict) and "opaque" in data else {"like": data}
        handle = {"ref": number, "can": abilities(value), "kinds": kinds}
        return {"opaque": type(value).__name__, **handle, **like}

    def resolve(self, data: dict[str, Any]) -> Any:
        """Return the object, the copy or the `Remote` that a received handle stands for."""
        ref = data["ref"]
        if is_shared(data):
            return self.leaves.receive(data, self.resolve)
        if "pickle" in data:  # safe to load, because only the trusted side sends pickles
            unpickler = _Unpickler(BytesIO(b64decode(data["pickle"])))
            unpickler.resolve = self.resolve
            return unpickler.load()
        if "can" not in data:
            return find(self._names, ref) if isinstance(ref, str) else self._objects[ref]
        if ref not in self._remotes:
            link = Link(ref, self, self._operate, like=decode(data.get("like")))
            self._remotes[ref] = make_remote(data["opaque"], data["can"], link)
        return self._remotes[ref]

    def _operate(self, target: Remote, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        with self._ask_lock:  # the student's threads share one connection
            reply = self._ask(pack([target, *args], kwargs, self.refer, operation, self.leaves))
        self.leaves.take(reply.get(CHANGES))
        if "value" in reply:
            return decode(reply["value"], self.resolve)
        family, message = reply.get("raise", ["RuntimeError", "the check is over"])
        raise error_type(family)(message)


class _Unpickler(pickle.Unpickler):
    resolve: Resolve

    def persistent_load(self, pid: str) -> Any:
        return decode(loads(pid), self.resolve)


def find(names: dict[str, Any], name: str) -> Any:
    """Return a global variable of the notebook, or raise `NameError` as Python would."""
    if name not in names:
        raise NameError(f"name {name!r} is not defined", name=name)
    return names[name]
