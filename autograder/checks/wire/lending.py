"""What a check lends to a student's code, and the little that the code may do with it.

The kit's functions and objects stay in the trusted process. A library's are copied instead, since
their methods can do far more than a check means to allow.
"""

import inspect
import pickle
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator
from io import BytesIO
from json import dumps, loads
from typing import Any, Protocol

from .remote import (
    OPERATIONS,
    Call,
    Remote,
    abilities,
    error_family,
    is_from_a_library,
    is_just_data,
    unpack,
)
from .values import Refer, encode

_MAX_DEPTH = 30


class Lender(Protocol):
    def refer(self, value: Any, data: Any) -> Any: ...

    def resolve(self, data: dict[str, Any], label: str) -> Any: ...


class Lent:
    """All that one worker has been lent."""

    def __init__(self) -> None:
        self._objects: dict[int, tuple[Any, Lender]] = {}
        self._numbers: dict[tuple[int, int], int] = {}
        self._depth = 0
        self.messages = 0
        """How often either side has asked something of the other."""

    def __getitem__(self, number: int) -> Any:
        return self._objects[number][0]

    def refer(self, value: Any, data: Any, lender: Lender) -> Any:
        if isinstance(value, Remote) and value.__link__.owner is self:
            return data | {"ref": value.__link__.ref}
        if is_just_data(value, data):
            return data
        name = {"opaque": type(value).__name__}
        if not _stays(value) and (copy := _pickled(value, lender.refer)):
            return name | {"ref": None, "pickle": copy}
        number = self._numbers.setdefault((id(value), id(lender)), len(self._numbers))
        self._objects[number] = value, lender
        like = {} if isinstance(data, dict) and "opaque" in data else {"like": data}
        return name | {"ref": number, "can": sorted(_allowed(value)), **like}

    def answer(self, call: Call) -> dict[str, Any]:
        """Do what the worker asks, if it may. Nothing in `call` is trusted."""
        self._depth += 1
        self.messages += 1
        try:
            if self._depth > _MAX_DEPTH:
                raise RecursionError("the check's function and yours call each other too deeply")
            (first, *_), _, operation = loads(call)
            target, lender = self._objects[first["ref"]]
            (_, *args), kwargs = unpack(call, lambda data: lender.resolve(data, "an argument"))
            if operation not in _allowed(target):
                raise TypeError(f"what the check gave does not allow {operation}")
            if operation in ("__getattr__", "__setattr__"):
                _require_public(target, args[0])
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                result = OPERATIONS[operation](target, *args, **kwargs)
            return {"value": encode(result, lender.refer)}
        except Exception as error:
            return {"raise": [error_family(error), str(error)[:400]]}
        finally:
            self._depth -= 1


def _stays(value: Any) -> bool:
    if isinstance(value, Remote):
        return True
    is_code = inspect.isclass(value) or inspect.isfunction(value) or inspect.ismethod(value)
    return not is_from_a_library(value if is_code else type(value))


def _has_members(value: Any) -> bool:
    """Those of a function or a generator lead to its code, and to all that its code can see."""
    if isinstance(value, Remote):
        return not value.__link__.is_builtin
    return _stays(value) and not inspect.isroutine(value)


def _allowed(value: Any) -> set[str]:
    can = set(abilities(value))
    if isinstance(value, Remote) and _has_members(value):  # a model answer, in its own worker
        return can
    if _has_members(value):
        kinds = [kind for kind in type(value).__mro__ if not is_from_a_library(kind)]
        own = {name for kind in kinds for name in vars(kind)} - {"__setattr__"}
        return can & (own | {"__call__", "__getattr__", "__instancecheck__", "__deepcopy__"})
    if isinstance(value, Iterator):
        return {"__iter__", "__next__"}
    return can & {"__call__", "__getattr__"} if _stays(value) else set()


def _require_public(target: Any, name: Any) -> None:
    if name == "__name__":
        return
    if not isinstance(name, str) or name.startswith("_") or not _has_members(target):
        raise AttributeError(f"what the check gave has no attribute {name!r}")
    if not isinstance(target, Remote):
        # A method that is inherited from a library is not the kit's to lend.
        kinds = (target if isinstance(target, type) else type(target)).__mro__
        home = next((kind for kind in kinds if name in vars(kind)), None)
        is_of_metaclass = isinstance(target, type) and home is None
        if is_of_metaclass or (home and is_from_a_library(home)):
            raise AttributeError(f"what the check gave has no attribute {name!r}")


def _pickled(value: Any, refer: Refer) -> str:
    """A copy, with a handle for each part that must stay. Empty if it cannot be copied."""
    buffer = BytesIO()
    pickler = _Pickler(buffer)
    pickler.handle = lambda part: dumps(encode(part, refer))
    try:
        pickler.dump(value)
    except Exception:  # a generator, a lock or a module
        return ""
    return b64encode(buffer.getvalue()).decode()


class _Pickler(pickle.Pickler):
    handle: Callable[[Any], str]

    def persistent_id(self, obj: Any) -> str | None:
        return self.handle(obj) if _stays(obj) else None
