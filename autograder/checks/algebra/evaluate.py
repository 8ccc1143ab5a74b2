"""Working a formula out at one point. A value is a float or a matrix, and a vector is a column."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from .tree import IMPLIED, TRANSPOSES, BadFormula, Node

Value = Any
CONSTANTS = {"e": math.e, "E": math.e, "pi": math.pi}
_GROW_FAST = ("exp", "sigmoid", "tanh", "sinh", "cosh")
_MAX_POWER_OF_A_MATRIX, _MAX_IDENTITY = 20, 200


def as_value(given: Any) -> Value:
    array = np.asarray(given, dtype=float)
    if array.ndim > 2:
        raise BadFormula("a value has more dimensions than a matrix")
    if array.size == 1:
        return array.reshape(())[()]
    return array.reshape(-1, 1) if array.ndim == 1 else array


def described(value: Value) -> str:
    if np.ndim(value) == 0:
        return "a number"
    if value.ndim == 1 or 1 in value.shape:
        return f"a {'row' if value.ndim == 2 and len(value) == 1 else 'vector'} of {value.size}"
    return f"a {value.shape[0]} x {value.shape[1]} matrix"


class Evaluation:
    """`look_up` gives the value of each name."""

    def __init__(self, look_up: Callable[[str], Any]) -> None:
        self._look_up, self._scales = look_up, False
        self.largest_exponent = 0.0
        """Where this is large, two right formulas can differ by their rounding errors."""

    def of(self, node: Node) -> Value:
        """Where the formula has no value, as for the root of a negative number, this is NaN."""
        try:
            return self._quietly(node, scales=False)
        except BadFormula as error:
            with suppress(BadFormula):
                return self._quietly(node, scales=True)
            raise error

    def _quietly(self, node: Node, scales: bool) -> Value:
        """If it `scales`, a matrix `*` a vector is what NumPy's broadcasting makes of it."""
        self._scales = scales
        try:
            with np.errstate(all="ignore"):
                return self._value(node)
        except np.linalg.LinAlgError:
            return math.nan

    def _value(self, node: Node) -> Value:
        parts = [self._value(each) for each in node.parts]
        if node.operation == "^" or (node.operation == "call" and node.text in _GROW_FAST):
            self.largest_exponent = max(self.largest_exponent, np.abs(parts[-1]).max())
        try:
            return as_value(self._apply(node, parts))
        except (BadFormula, np.linalg.LinAlgError):
            raise
        except (ValueError, TypeError, IndexError, OverflowError):
            given = " and ".join(map(described, parts))
            raise BadFormula(f"`{node}` cannot be worked out from {given}") from None

    def _apply(self, node: Node, parts: list[Value]) -> Any:
        operation = node.operation
        if operation == "number":
            return float(node.text)
        if operation == "name":
            return self._look_up(node.text)
        if operation == "call":
            return FUNCTIONS[node.text](*parts)
        if operation == "list":
            if not all(np.ndim(x) == 0 or y.operation == "list" for x, y in zip(parts, node.parts)):
                raise ValueError
            return np.array([np.squeeze(each) for each in parts])
        if operation == "index":
            return parts[0][int(node.text)]
        if operation == "negative":
            return -parts[0]
        if operation in TRANSPOSES:
            if node.text == "'" and np.ndim(parts[0]) == 0:
                raise BadFormula("it has a derivative that is still to be worked out")
            return np.transpose(parts[0])
        if operation == "@" and node.parts[1].operation == "^T":
            return _times(*parts)
        if operation == "*" and self._scales and node.text != IMPLIED:
            return _scaled(*parts)
        return _OPERATIONS[operation](*parts)


def _is_flat(value: Value) -> bool:
    return 1 in np.shape(value)


def _entrywise(function: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    """Nothing is broadcast but a number. A row may meet a column, as NumPy has only one vector."""

    def apply(a: Value, b: Value) -> Value:
        if _is_flat(a) and _is_flat(b) and a.size == b.size:
            b = b.reshape(a.shape)
        if np.ndim(a) and np.ndim(b) and a.shape != b.shape:
            raise ValueError
        return function(a, b)

    return apply


def _times(a: Value, b: Value) -> Value:
    """The product of matrices where the shapes allow one, and otherwise entry by entry."""
    if np.ndim(a) and np.ndim(b) and a.shape[1] == b.shape[0]:
        return a @ b
    return _entrywise(np.multiply)(a, b)


def _scaled(a: Value, b: Value) -> Value:
    """The rows or the columns of a matrix, whichever fit, times the entries of a vector."""
    if not (np.ndim(a) and np.ndim(b)) or _is_flat(a) == _is_flat(b):
        return _entrywise(np.multiply)(a, b)
    vector, matrix = (a, b) if _is_flat(a) else (b, a)
    return matrix * vector.reshape((-1, 1) if vector.size == len(matrix) else (1, -1))


def _dot(a: Value, b: Value) -> Value:
    """As NumPy's `@`, to which a vector is a row or a column as need be."""
    if not (np.ndim(a) and np.ndim(b)):
        return a * b
    return (a.ravel() if _is_flat(a) else a) @ (b.ravel() if _is_flat(b) else b)


def _power(base: Value, exponent: Value) -> Value:
    if np.ndim(base) and base.shape[0] == base.shape[1]:
        if np.ndim(exponent) or exponent % 1 or abs(exponent) > _MAX_POWER_OF_A_MATRIX:
            raise ValueError
        return np.linalg.matrix_power(base, int(exponent))
    return _entrywise(np.power)(base, exponent)


def _identity(size: Value) -> Value:
    if size > _MAX_IDENTITY:
        raise ValueError
    return np.eye(int(size))


def _each(function: Callable[[Value], Value]) -> Callable[[Value], Value]:
    """NumPy would take a second argument for a place to put the result."""
    return lambda x: function(x)


_OPERATIONS = {
    "+": _entrywise(np.add),
    "-": _entrywise(np.subtract),
    "/": _entrywise(np.divide),
    "*": _times,
    "@": _dot,
    "^": _power,
}
_FROM_NUMPY = "sin cos tan sinh cosh tanh arcsin arccos arctan exp log2 log10 log1p sqrt cbrt abs"
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{x: _each(getattr(np, x)) for x in f"{_FROM_NUMPY} sign square sum mean trace".split()},
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "cot": lambda x: 1 / np.tan(x),
    "sech": lambda x: 1 / np.cosh(x),
    "log": lambda x, base=math.e: np.log(x) / np.log(base),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "relu": lambda x: np.maximum(x, 0),
    "max": lambda a, b=None: np.max(a) if b is None else _entrywise(np.maximum)(a, b),
    "min": lambda a, b=None: np.min(a) if b is None else _entrywise(np.minimum)(a, b),
    "pow": _power,
    "dot": _dot,
    "norm": lambda x, order=2: np.sum(np.abs(x) ** float(order)) ** (1 / order),
    "transpose": _each(np.transpose),
    "inv": lambda x: _power(x, np.float64(-1)),
    "pinv": lambda x: np.linalg.pinv(np.atleast_2d(x)),
    "solve": lambda a, b: np.linalg.solve(a, b),
    "det": lambda x: np.linalg.det(x),
    "diag": lambda x: np.diag(x.ravel() if _is_flat(x) else x),
    "eye": _identity,
    "len": len,
}
