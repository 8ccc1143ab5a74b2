"""Says what sort of thing a value is, and writes it on one line, for messages."""

import sys
from typing import Any

import numpy as np

from .plots import Plot
from .values import Opaque, Symbolic


def without_gradients(result: Any) -> Any:
    """NumPy refuses a tensor that needs a gradient, also inside a list."""
    if "torch" not in sys.modules:
        return result
    if isinstance(result, list | tuple):
        return list(map(without_gradients, result))
    return result.detach().numpy() if isinstance(result, sys.modules["torch"].Tensor) else result


def has_labels(axis: Any) -> bool:
    """Return whether a table's rows or columns have more than the numbers 0, 1, 2 and so on."""
    return any(axis.names) or list(axis) != list(range(len(axis)))


def has_names(value: Any) -> bool:
    """Return whether a value is a dict, a DataFrame, or a Series with labels of its own."""
    if isinstance(value, Opaque):
        return False
    index = getattr(value, "index", None)
    if hasattr(index, "names") and not hasattr(value, "columns"):
        return has_labels(index)
    return isinstance(value, dict) or hasattr(value, "columns")


def describe(value: Any) -> str:
    """Say what kind of thing a value is, such as "a 3 x 2 matrix", for use in a message."""
    if value is None:
        return "None"
    if isinstance(value, Symbolic):
        return f"the SymPy expression {value.text[:80]}"
    if isinstance(value, Opaque):
        return f"an object of type {value.type_name}"
    if isinstance(value, str):
        return f"the text {show(value)}"
    if isinstance(value, list | tuple | dict | set):
        return f"the {type(value).__name__} {show(value)}"
    if isinstance(value, Plot):
        return "a plot"
    if not hasattr(value, "shape") and not isinstance(value, int | float | complex):
        return f"an object of type {type(value).__name__}"
    match np.shape(value):
        case ():
            return "a single number"
        case (length,):
            return f"a vector of length {length}"
        case (rows, columns):
            return f"a {rows} x {columns} matrix"
    return f"an array of shape {tuple(np.shape(value))}"


def show(value: Any, width: int = 160) -> str:
    """Format a value on one line, cut short after about `width` characters."""
    if hasattr(type(value), "detach"):
        value = without_gradients(value)
    if isinstance(value, np.ndarray | np.generic):
        # No line has room for more, and a large array would take seconds to list.
        corner: Any = (*[slice(width)] * value.ndim, ...)
        value = np.asarray(value)[corner].tolist()
    if isinstance(value, float | complex):
        return f"{value:.7g}"
    if isinstance(value, Opaque | Plot):
        short = {"ellipsis": "...", "function": "a function"}
        return short.get(getattr(value, "type_name", "")) or describe(value)
    if isinstance(value, set | frozenset):
        return "{" + show(sorted(value, key=repr), width)[1:-1] + "}"
    if isinstance(value, list | tuple | dict):
        parts: list[str] = []
        for item in value:
            room = width - len(", ".join(parts))
            if room <= 0:
                parts.append("...")
                break
            entry = f": {show(value[item], max(room, 30))}" if isinstance(value, dict) else ""
            parts.append(show(item, room) + entry)
        brackets = "{}" if isinstance(value, dict) else "[]" if isinstance(value, list) else "()"
        return brackets[0] + ", ".join(parts) + brackets[1]
    if hasattr(value, "columns"):
        columns = {name: list(column) for name, column in value.iloc[:width, :40].items()}
        return f"table {show(columns, width)}"
    if hasattr(value, "to_dict"):
        start = value.iloc[:width]
        return show(start.to_dict() if has_names(start) else start.tolist(), width)
    if hasattr(value, "names"):  # an index
        return show(value[:width].tolist(), width)
    is_long = isinstance(value, str) and len(value) > max(width, 30)
    return repr(value[: max(width, 30)] + "..." if is_long else value)
