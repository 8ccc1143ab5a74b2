"""Objects stay where they were made. The other side holds a `Remote`, and asks for each operation.

In place of an object goes `{"opaque": its type's name, "ref": ...}`. With "can", the operations
that it has, the reference is the sender's number for it. Without, it is one of the receiver's own:
a number, or the name of an exercise.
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

from .values import Opaque, Refer, Resolve, decode, encode

Call = str
"""A call's arguments as JSON, then any operation on the first of them.

Each use decodes its own copy, which the function may then spoil.
"""

_BINARY = "add sub mul truediv floordiv mod pow matmul and or xor"
_PLAIN = f"{_BINARY} neg pos abs invert lt le gt ge getitem setitem delitem contains index"


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: function(left, right)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{f"__{x}__": getattr(operator, f"__{x}__") for x in _PLAIN.split()},
    **{f"__r{x}__": _reflected(getattr(operator, f"__{x}__")) for x in _BINARY.split()},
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
    "__eq__": lambda one, other: bool(one == other) and not one == object(),  # noqa: SIM201
    "value": lambda target: target,
}
_UNIVERSAL = {"__getattr__", "__copy__", "__deepcopy__"}
_NO_ARGUMENTS = ("__deepcopy__", "__exit__")


def pack(
    args: Iterable[Any], kwargs: dict[str, Any], refer: Refer | None = None, operation: str = ""
) -> Call:
    named = {key: encode(value, refer) for key, value in kwargs.items()}
    return dumps([encode(list(args), refer), named, *filter(None, [operation])])


def unpack(call: Call, resolve: Resolve | None = None) -> tuple[list[Any], dict[str, Any]]:
    args, kwargs, *_ = loads(call)
    return decode(args, resolve), {key: decode(value, resolve) for key, value in kwargs.items()}


@dataclass(frozen=True)
class Link:
    """Where a `Remote` leads."""

    ref: int | str
    owner: object
    """Whatever numbers the objects on the other side."""
    operate: Callable[..., Any]
    label: str = ""
    """How it was come by, such as `fit()`."""
    like: Any = None
    """The object as data, if it is that too."""
    seems: type | None = None
    """For `isinstance`."""
    is_builtin: bool = False


class Remote(Opaque):
    """An object on the other side. Each subclass has only the operations that its object has."""

    __link__: Link
    __hash__ = object.__hash__

    def __init__(self, link: Link) -> None:
        object.__setattr__(self, "__link__", link)

    def __eq__(self, other: object) -> bool:
        """An object's word is taken only about another of its own side, never about data."""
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
    known = frozenset(each for each in can if each in OPERATIONS and each != "value")
    return _remote_class(type_name, known, link.like is not None)(link)


@lru_cache(maxsize=256)
def _remote_class(type_name: str, can: frozenset[str], is_data: bool) -> type:
    def method(name: str) -> Callable[..., Any]:
        def operate(self: Remote, /, *args: Any, **kwargs: Any) -> Any:
            if name == "__getattr__" and args[0].startswith("__") and args[0] != "__name__":
                raise AttributeError(args[0])  # libraries look for many of these
            given = () if name in _NO_ARGUMENTS else args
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
    if isinstance(value, Remote):
        return sorted(type(value).can)
    defined = {name for kind in type(value).__mro__ for name in OPERATIONS if vars(kind).get(name)}
    return sorted(defined | _UNIVERSAL)


def is_from_a_library(thing: Any) -> bool:
    """A class or function that the other side can import too: not a notebook's, nor the kit's."""
    top = str(getattr(thing, "__module__", None) or "builtins").partition(".")[0]
    return top != "__main__" and getattr(sys.modules.get(top), "__spec__", None) is not None


def is_just_data(value: Any, data: Any) -> bool:
    """An instance of one's own class, or something to call, is more than the data in it."""
    if isinstance(data, dict) and "opaque" in data:
        return False
    return isinstance(value, tuple) or (is_from_a_library(type(value)) and not callable(value))


def error_family(error: BaseException) -> str:
    """The nearest of its types that both sides have."""
    return next((x.__name__ for x in type(error).__mro__ if error_type(x.__name__) is x), "")


def error_type(family: str) -> type[Exception]:
    kind = vars(builtins).get(family) or vars(np.linalg).get(family)
    takes_a_message = not family.startswith(("Unicode", "ExceptionGroup"))
    if isinstance(kind, type) and issubclass(kind, Exception) and takes_a_message:
        return kind
    return Exception


class Kept:
    """The student's side: the objects that it keeps, and its handles on what a check lends it."""

    def __init__(
        self, names: dict[str, Any], ask: Callable[[Call], dict[str, Any]] = lambda call: {}
    ) -> None:
        self._names, self._ask, self._asking = names, ask, RLock()
        self._objects: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self._held: dict[int, Remote] = {}

    def refer(self, value: Any, data: Any) -> Any:
        if isinstance(value, Remote) and value.__link__.owner is self:
            return data | {"ref": value.__link__.ref}
        if is_just_data(value, data):
            return data
        number = self._numbers.setdefault(id(value), len(self._numbers))
        self._objects[number] = value
        kinds = [f"{each.__module__}:{each.__name__}" for each in type(value).__mro__[:-1]]
        like = {} if isinstance(data, dict) and "opaque" in data else {"like": data}
        handle = {"ref": number, "can": abilities(value), "kinds": kinds}
        return {"opaque": type(value).__name__, **handle, **like}

    def resolve(self, data: dict[str, Any]) -> Any:
        ref = data["ref"]
        if "pickle" in data:  # which only ever comes from the trusted side
            unpickler = _Unpickler(BytesIO(b64decode(data["pickle"])))
            unpickler.resolve = self.resolve
            return unpickler.load()
        if "can" not in data:
            return find(self._names, ref) if isinstance(ref, str) else self._objects[ref]
        if ref not in self._held:
            link = Link(ref, self, self._operate, like=decode(data.get("like")))
            self._held[ref] = make_remote(data["opaque"], data["can"], link)
        return self._held[ref]

    def _operate(self, target: Remote, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        with self._asking:  # a pool's threads share one line
            reply = self._ask(pack([target, *args], kwargs, self.refer, operation))
        if "value" in reply:
            return decode(reply["value"], self.resolve)
        family, message = reply.get("raise", ["RuntimeError", "the check is over"])
        raise error_type(family)(message)


class _Unpickler(pickle.Unpickler):
    resolve: Resolve

    def persistent_load(self, pid: str) -> Any:
        return decode(loads(pid), self.resolve)


def find(names: dict[str, Any], name: str) -> Any:
    if name not in names:
        raise NameError(f"name {name!r} is not defined", name=name)
    return names[name]
