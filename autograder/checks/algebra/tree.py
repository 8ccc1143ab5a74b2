"""A formula as a tree, and as text that can be read in only one way."""

from collections.abc import Iterator
from dataclasses import dataclass


class BadFormula(ValueError):
    """A formula cannot be read or worked out. The message is a clause for its writer."""


@dataclass(frozen=True)
class Node:
    operation: str
    """One of `number`, `name`, `call`, `list`, `index`, `negative`, or a sign in `_BINDING`."""
    parts: tuple["Node", ...] = ()
    text: str = ""
    """A number's digits, a name, or the name of the function that is called."""

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def names(self) -> list[str]:
        return sorted({each.text for each in self.walk() if each.operation == "name"})

    def __str__(self) -> str:
        operation, parts = self.operation, self.parts
        if operation in ("number", "name"):
            return self.text
        if operation in ("call", "list"):
            inside = ", ".join(map(str, parts))
            return f"{self.text}({inside})" if self.text else f"[{inside}]"
        if operation == "index":
            return f"{_held(parts[0], 5)}[{self.text}]"
        if operation == "negative":
            return f"-{_held(parts[0], 2)}"
        if operation in TRANSPOSES:
            return f"{_held(parts[0], 5)}{operation}"
        if operation == "^":
            return f"{_held(parts[0], 5)}^{_held(parts[1], 5)}"
        binding, (left, right) = _BINDING[operation], parts
        # Many read 1/2*x as 1/(2*x), so a quotient before a product gets brackets too.
        first = _held(left, 3 if binding == 2 and left.operation == "/" else min(binding, 1.5))
        sign = f" {operation} " if operation in "+-@" else operation
        return f"{first}{sign}{_held(right, binding + 1)}"


IMPLIED = "implied"
"""The text of a product that was written with no sign."""
TRANSPOSES = ("^T", ".T")
"""They differ only in that NumPy's `.T` leaves a vector as it is."""
_BINDING = {"+": 1, "-": 1, "negative": 1.5, "*": 2, "/": 2, "@": 2, "^": 4, "^T": 4, ".T": 5}


def _held(node: Node, binding: float) -> str:
    """As text, in brackets unless it binds at least this tightly."""
    return str(node) if _BINDING.get(node.operation, 5) >= binding else f"({node})"


def number(value: float) -> Node:
    digits = Node("number", text=f"{abs(value):.15g}")
    return Node("negative", (digits,)) if value < 0 else digits


def call(function: str, *arguments: Node) -> Node:
    return Node("call", arguments, function)
