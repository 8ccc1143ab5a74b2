"""Lets PyTorch's gradients flow between a check and a student's code, which are in two processes.

A tensor that needs no gradient is plain data. Of those that do:

- A leaf, such as a network's weight, gets a twin on the other side. Every message carries the
  changes to the data and the `.grad` of such leaves, so the two stay equal.
- Any other tensor crosses with the leaves behind it, and a function that gives their gradients.
  The other side joins that function to its own graph.

Nothing here imports PyTorch. A process that has not done so gets arrays.
"""

import sys
import zlib
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from .values import Refer, Resolve, decode, encode

CHANGES = " changed tensors"
"""The key under which a message carries changes. No parameter can have this name."""
PARTS = ("data", "grad")
_MAX_WATCHED = 500
"""Only the leaves that crossed most recently are kept equal."""


def needs_gradient(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return bool(torch and isinstance(value, torch.Tensor) and value.requires_grad)


def is_shared(handle: dict[str, Any]) -> bool:
    return "leaf" in handle or "graph" in handle


class Leaves:
    """One side's record of the leaves that have crossed one connection."""

    def __init__(self, side: str) -> None:
        """`side` starts the names of the leaves that begin here."""
        self._side = side
        self._tensors: dict[str, Any] = {}
        self._names: dict[int, str] = {}
        self._as_sent: dict[str, dict[str, Any]] = {}
        """The checksums of what the other side has."""

    def send(self, tensor: Any, data: Any, refer: Refer) -> dict[str, Any]:
        """The handle for a tensor that needs a gradient. `data` encodes its numbers."""
        handle = {"opaque": type(tensor).__name__, "ref": None, "like": data}
        if not tensor.is_leaf:
            leaves = _leaves_behind(tensor)
            return handle | {"graph": encode([_backward(tensor, leaves), *leaves], refer)}
        name = self._names.get(id(tensor), f"{self._side}/{id(tensor)}")
        if name not in self._as_sent:
            self._watch(name, tensor)
        return handle | {"leaf": name, "grad": encode(tensor.grad)}

    def receive(self, handle: dict[str, Any], resolve: Resolve) -> Any:
        torch, values = sys.modules.get("torch"), decode(handle["like"])
        if not torch or not isinstance(values, torch.Tensor):
            return values
        if "graph" in handle:
            backward, *leaves = decode(handle["graph"], resolve)
            return _bridge().apply(values, backward, *leaves) if callable(backward) else values
        if (name := handle["leaf"]) not in self._tensors:
            is_parameter = handle["opaque"] == "Parameter"
            twin = torch.nn.Parameter(values) if is_parameter else values.requires_grad_()
            twin.grad = decode(handle["grad"])
            self._watch(name, twin)
        return self._tensors[name]

    def changes(self) -> list[Any]:
        """What has changed on this side since the last message, for that message to carry."""
        changes = []
        for name, before in self._as_sent.items():
            now, tensor = _checksums(self._tensors[name]), self._tensors[name]
            changes += [[name, x, encode(getattr(tensor, x))] for x in PARTS if now[x] != before[x]]
            before.update(now)
        return changes

    def take(self, changes: Any, allows: Callable[[str], bool] = lambda part: True) -> None:
        """Apply the other side's changes. To a leaf of this side's, only those that are allowed.

        Raises `ValueError` for any that do not fit.
        """
        try:
            for name, part, data in changes or []:
                if name in self._as_sent and (not name.startswith(self._side) or allows(part)):
                    tensor, values = self._tensors[name], decode(data)
                    if part == "data":
                        tensor.data.copy_(values)
                    else:
                        tensor.grad = values
                    self._as_sent[name] = _checksums(tensor)
        except (TypeError, RuntimeError, AttributeError) as error:
            raise ValueError(f"not a change to a tensor: {error}") from None

    def _watch(self, name: str, tensor: Any) -> None:
        self._tensors[name], self._names[id(tensor)] = tensor, name
        self._as_sent[name] = _checksums(tensor)
        if len(self._as_sent) > _MAX_WATCHED:
            del self._as_sent[next(iter(self._as_sent))]


def _checksums(tensor: Any) -> dict[str, Any]:
    """A tensor's version does not count changes that are made through `.data`."""
    parts = {part: getattr(tensor, part) for part in PARTS}
    return {
        part: None if each is None else zlib.crc32(each.detach().double().numpy().tobytes())
        for part, each in parts.items()
    }


def _leaves_behind(tensor: Any) -> list[Any]:
    leaves, seen, pending = [], set(), [tensor.grad_fn]
    while pending:
        if (node := pending.pop()) is not None and node not in seen:
            seen.add(node)
            leaves += [node.variable] if hasattr(node, "variable") else []
            pending += [each for each, _ in node.next_functions]
    return leaves


def _backward(tensor: Any, leaves: Collection[Any]) -> Callable[[Any, bool], list[Any]]:
    def backward(gradient: Any, create_graph: bool) -> list[Any]:
        options = {"retain_graph": True, "create_graph": create_graph, "allow_unused": True}
        return list(sys.modules["torch"].autograd.grad(tensor, leaves, gradient, **options))

    backward.__module__ = "__main__"  # so that it is lent, as a check's own function is
    return backward


@cache
def _bridge() -> Any:
    """A step of this side's graph that the other side carries out."""
    torch: Any = sys.modules["torch"]

    class Bridge(torch.autograd.Function):
        @staticmethod
        def forward(context: Any, values: Any, backward: Any, *leaves: Any) -> Any:
            context.other_side = backward
            return values.clone()

        @staticmethod
        def backward(context: Any, gradient: Any) -> Any:
            return None, None, *context.other_side(gradient, torch.is_grad_enabled())

    return Bridge
