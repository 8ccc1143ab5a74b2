"""Lets a student's code use the functions and objects that a check passes to it.

The kit's own functions and objects are "lent": they stay in the trusted process, and the worker
gets a handle on which only a few operations are allowed. A library's objects are copied instead,
since their methods can do far more than a check means to allow.
"""

import inspect
import pickle
import sys
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator
from io import BytesIO
from json import dumps, loads
from typing import Any, Protocol

from .gradients import CHANGES, Leaves, needs_gradient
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

_MAX_CALL_DEPTH = 30
"""A lent function and a student's may call each other. Each level uses this process's stack."""
_OF_A_NETWORK = ("parameters", "named_parameters", "state_dict", "zero_grad", "train", "eval", "to")
"""A network of the kit's own inherits these from PyTorch, and training it needs them."""


class Lender(Protocol):
    """Converts objects to handles and back for one check. `View` implements this."""

    def refer(self, value: Any, data: Any) -> Any: ...

    def resolve(self, data: dict[str, Any], label: str) -> Any: ...

    def may_change(self, part: str) -> bool: ...


class Lent:
    """Keeps the objects that have been lent to one worker, and answers its requests to use them."""

    def __init__(self) -> None:
        self._objects: dict[int, tuple[Any, Lender]] = {}
        self._numbers: dict[tuple[int, int], int] = {}
        self._depth = 0
        self.messages = 0
        """This counts the requests that either side has sent to the other."""
        self.leaves = Leaves("check")

    def __getitem__(self, number: int) -> Any:
        return self._objects[number][0]

    def refer(self, value: Any, data: Any, lender: Lender) -> Any:
        """Return what to send to the worker for `value`, whose encoding as plain data is `data`.

        That is the data itself, a pickled copy of a library's object, or a handle.
        """
        if isinstance(value, Remote) and value.__link__.owner is self:
            return data | {"ref": value.__link__.ref}
        if needs_gradient(value):
            return self.leaves.send(value, data, lender.refer)
        if is_just_data(value, data):
            return data
        name = {"opaque": type(value).__name__}
        if not _must_stay_here(value) and (copy := _pickled(value, lender.refer)):
            return name | {"ref": None, "pickle": copy}
        number = self._numbers.setdefault((id(value), id(lender)), len(self._numbers))
        self._objects[number] = value, lender
        like = {} if isinstance(data, dict) and "opaque" in data else {"like": data}
        return name | {"ref": number, "can": sorted(_allowed_operations(value)), **like}

    def answer(self, call: Call) -> dict[str, Any]:
        """Carry out an operation that the worker asks for, if it is allowed, and return the reply.

        Nothing in `call` is trusted. An error is sent back, to be raised in the worker.
        """
        self._depth += 1
        self.messages += 1
        try:
            if self._depth > _MAX_CALL_DEPTH:
                raise RecursionError("the check's function and yours call each other too deeply")
            (first, *_), named, operation = loads(call)
            target, lender = self._objects[first["ref"]]
            self.leaves.take(named.get(CHANGES), lender.may_change)
            (_, *args), kwargs = unpack(call, lambda data: lender.resolve(data, "an argument"))
            if operation not in _allowed_operations(target):
                raise TypeError(f"what the check gave does not allow {operation}")
            if operation in ("__getattr__", "__setattr__"):
                _require_public(target, args[0])
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                result = OPERATIONS[operation](target, *args, **kwargs)
            return {"value": encode(result, lender.refer), CHANGES: self.leaves.changes()}
        except Exception as error:
            return {"raise": [error_family(error), str(error)[:400]]}
        finally:
            self._depth -= 1


def _must_stay_here(value: Any) -> bool:
    """Return whether a value must be lent and not copied, because it is not a library's."""
    if isinstance(value, Remote) or (inspect.ismethod(value) and _must_stay_here(value.__self__)):
        return True
    is_code = inspect.isclass(value) or inspect.isfunction(value) or inspect.ismethod(value)
    return not is_from_a_library(value if is_code else type(value))


def _exposes_attributes(value: Any) -> bool:
    """Return whether the worker may read the public attributes of a value.

    It may not for a function or a generator, whose attributes lead to its code and its globals.
    """
    if isinstance(value, Remote):
        return not value.__link__.is_builtin
    return _must_stay_here(value) and not inspect.isroutine(value)


def _allowed_operations(value: Any) -> set[str]:
    """Return the names of the operations that the worker may ask for on a lent value."""
    can = set(abilities(value))
    # A `Remote` here is a model answer, which runs in a worker of its own.
    if isinstance(value, Remote) and _exposes_attributes(value):
        return can
    if _exposes_attributes(value):
        kinds = [kind for kind in type(value).__mro__ if not is_from_a_library(kind)]
        own = {name for kind in kinds for name in vars(kind)} - {"__setattr__"}
        return can & (own | {"__call__", "__getattr__", "__instancecheck__", "__deepcopy__"})
    if isinstance(value, Iterator):
        return {"__iter__", "__next__"}
    return can & {"__call__", "__getattr__"} if _must_stay_here(value) else set()


def _require_public(target: Any, name: Any) -> None:
    """Raise `AttributeError` unless the worker may get or set this attribute of `target`."""
    if name == "__name__":
        return
    if not isinstance(name, str) or name.startswith("_") or not _exposes_attributes(target):
        raise AttributeError(f"what the check gave has no attribute {name!r}")
    torch = sys.modules.get("torch")
    if torch and name in _OF_A_NETWORK and isinstance(target, torch.nn.Module):
        return
    if not isinstance(target, Remote):
        # A method inherited from a library could do more than the check means to allow.
        classes = (target if isinstance(target, type) else type(target)).__mro__
        defined_in = next((kind for kind in classes if name in vars(kind)), None)
        is_of_metaclass = isinstance(target, type) and defined_in is None
        if is_of_metaclass or (defined_in and is_from_a_library(defined_in)):
            raise AttributeError(f"what the check gave has no attribute {name!r}")


def _pickled(value: Any, refer: Refer) -> str:
    """Return a pickled copy in base64, or "" if the value cannot be pickled.

    Any part of the value that must stay in this process is replaced by a handle.
    """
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
        return self.handle(obj) if _must_stay_here(obj) or needs_gradient(obj) else None
