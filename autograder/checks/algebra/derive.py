"""The derivative of a formula in real numbers, tidied enough for a model answer."""

from collections.abc import Callable

from .tree import BadFormula, Node, call, number

_ZERO, _ONE, _TWO = map(number, (0, 1, 2))


def derivative(node: Node, name: str) -> Node:
    if name not in node.names:
        return _ZERO
    slopes = [derivative(each, name) for each in node.parts]
    match node.operation, node.parts, slopes:
        case "name", _, _:
            return _ONE
        case "list", _, _:
            return Node("list", tuple(slopes))
        case "negative", _, [du]:
            return _minus(_ZERO, du)
        case "+", _, [du, dv]:
            return _plus(du, dv)
        case "-", _, [du, dv]:
            return _minus(du, dv)
        case "*" | "@", [u, v], [du, dv]:
            return _plus(_times(du, v), _times(u, dv))
        case "/", [u, v], [du, dv]:
            return _minus(_over(du, v), _over(_times(u, dv), _power(v, _TWO)))
        case "^", [u, v], [du, dv]:
            log = _ONE if u == Node("name", text="e") else call("log", u)
            by_base = _times(_times(v, _power(u, _minus(v, _ONE))), du)
            return _plus(by_base, _times(_times(node, log), dv))
        case "call", [u], [du] if node.text in _RULES:
            return _times(du, _RULES[node.text](u))
    raise BadFormula(f"there is no rule for the derivative of `{node}`")


_RULES: dict[str, Callable[[Node], Node]] = {
    "exp": lambda u: call("exp", u),
    "log": lambda u: _over(_ONE, u),
    "sqrt": lambda u: _over(_ONE, _times(_TWO, call("sqrt", u))),
    "abs": lambda u: call("sign", u),
    "sin": lambda u: call("cos", u),
    "cos": lambda u: _minus(_ZERO, call("sin", u)),
    "tan": lambda u: _power(call("sec", u), _TWO),
    "tanh": lambda u: _minus(_ONE, _power(call("tanh", u), _TWO)),
    "sigmoid": lambda u: _times(call("sigmoid", u), _minus(_ONE, call("sigmoid", u))),
}


def _constant(node: Node) -> float | None:
    if node.operation == "negative" and (inner := _constant(node.parts[0])) is not None:
        return -inner
    return float(node.text) if node.operation == "number" else None


def _plus(a: Node, b: Node) -> Node:
    return b if a == _ZERO else a if b == _ZERO else Node("+", (a, b))


def _minus(a: Node, b: Node) -> Node:
    if (x := _constant(a)) is not None and (y := _constant(b)) is not None:
        return number(x - y)
    return a if b == _ZERO else Node("negative", (b,)) if a == _ZERO else Node("-", (a, b))


def _times(a: Node, b: Node) -> Node:
    x, y = _constant(a), _constant(b)
    if x is not None and y is not None:
        return number(x * y)
    if x is not None and b.operation == "*" and _constant(b.parts[0]) is not None:
        return _times(_times(a, b.parts[0]), b.parts[1])
    return _ZERO if 0 in (x, y) else b if x == 1 else a if y == 1 else Node("*", (a, b))


def _over(a: Node, b: Node) -> Node:
    return _ZERO if a == _ZERO else Node("/", (a, b))


def _power(a: Node, b: Node) -> Node:
    return _ONE if b == _ZERO else a if b == _ONE else Node("^", (a, b))
