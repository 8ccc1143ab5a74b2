"""Edits to operators, constants, brackets and indices."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from .code import ATOM, COMPARISON, LEVELS, NOT, POWER, SIGN, SUM, Change, Code, level, symbol

OTHER_OPERATORS = {
    "+": "- *",
    "-": "+ * /",
    "*": "/ @ ** + -",
    "/": "* // -",
    "//": "/ %",
    "%": "// /",
    "**": "*",
    "@": "*",
    "^": "**",
    "&": "|",
    "|": "&",
}
"""For each operator, the ones that may have been meant instead, separated by spaces."""
_COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
_OTHER_COMPARISONS = dict.fromkeys(_COMPARISONS, _COMPARISONS) | {
    "==": [*_COMPARISONS, "in"],
    "!=": [*_COMPARISONS, "not in"],
    "in": ["not in", "=="],
    "not in": ["in", "!="],
    "is": ["==", "is not", "in"],
    "is not": ["!=", "is", "not in"],
}


def edits(code: Code, node: ast.expr) -> Iterator[Change]:
    match node:
        case ast.BinOp():
            yield from _arithmetic_edits(code, node)
            yield from _bracket_edits(code, node)
            yield from _call_bracket_edits(code, node)
        case ast.Compare():
            yield from _comparison_edits(code, node)
        case ast.BoolOp(op=operator, values=[left, right, *_]):
            other = "or" if isinstance(operator, ast.And) else "and"
            yield code.put_between(left, right, symbol(operator), other, "condition")
            for left_out in node.values:
                rest = [code.text(x, level(node)) for x in node.values if x is not left_out]
                yield code.put(node, f" {symbol(operator)} ".join(rest), "condition", level(node))
            yield code.swap(left, right, "condition")
            if code.setting.is_numerical:
                parts = [code.text(each, SUM) for each in node.values]
                joiner = " & " if other == "or" else " | "
                yield code.put(node, joiner.join(parts), "operator", COMPARISON, symbol(operator))
        case ast.UnaryOp(op=operator, operand=operand):
            kind = "sign" if isinstance(operator, ast.USub) else "condition"
            yield code.put(node, code.text(operand), kind, level(operand))
        case ast.IfExp(body=body, orelse=otherwise):
            yield code.swap(body, otherwise, "condition")
        case ast.Constant():
            yield from _constant_edits(code, node)
        case ast.Subscript():
            yield from _index_edits(code, node)
        case ast.Tuple() | ast.List():
            yield from _collection_edits(code, node)
        case ast.Dict(keys=[]):
            yield code.put(node, "[]", "type")


def _arithmetic_edits(code: Code, node: ast.BinOp) -> Iterator[Change]:
    left, right, old = node.left, node.right, symbol(node.op)
    for new in OTHER_OPERATORS.get(old, "").split():
        is_scaling_by_one = new in ("*", "/", "**", "//") and "1" in (
            code.text(left),
            code.text(right),
        )
        if (new != "@" or code.setting.is_numerical) and not (is_scaling_by_one and old in "+-"):
            kind = "sign" if {old, new} == {"+", "-"} else "operator"
            yield code.put_between(left, right, old, new, kind)
    for kept, dropped in ((left, right), (right, left)):
        change = code.put(node, code.text(kept), "extra", level(kept), code.text(dropped))
        yield change._replace(tokens=1) if isinstance(dropped, ast.Constant) else change
    if old == "**" and code.text(right) == "-1":
        yield code.put(node, f"{code.numpy}linalg.inv({code.text(left)})", "operator", subject=old)
    if old != "*" and (old != "+" or not code.setting.is_numerical):
        text = f"{code.text(right, level(node))} {old} {code.text(left, level(node) + 1)}"
        yield code.put(node, text, "order", level(node), old)


def _bracket_edits(code: Code, node: ast.BinOp) -> Iterator[Change]:
    """Yield edits that remove brackets, or put them around some neighbouring operands."""
    parent, (start, end) = code.parents[node], code.span(node)
    if isinstance(parent, ast.BinOp | ast.UnaryOp) and code.has_brackets(node):
        yield code.splice(start - 1, end + 1, code.text(node), "brackets", node.lineno)
    elif isinstance(parent, ast.BinOp):
        return
    for (first, _), (_, last) in combinations(_operand_spans(code, node)[:8], 2):
        if (first, last) != (start, end):
            yield code.splice(first, last, f"({code.source[first:last]})", "brackets", node.lineno)


def _operand_spans(code: Code, node: ast.BinOp) -> list[tuple[int, int]]:
    """Where each operand in a chain of arithmetic starts and ends. A bracketed part is one."""
    spans = []
    for part in (node.left, node.right):
        start, end = code.span(part)
        if code.has_brackets(part):
            spans.append((start - 1, end + 1))
        elif isinstance(part, ast.BinOp):
            spans += _operand_spans(code, part)
        else:
            spans.append((start + isinstance(part, ast.UnaryOp), end))
    return spans


def _call_bracket_edits(code: Code, node: ast.BinOp) -> Iterator[Change]:
    """Yield edits that move an operation into a call or out of it: `f(a) / b` and `f(a / b)`."""
    left, right, outer = node.left, node.right, symbol(node.op)
    match left:
        case ast.Call(function, [argument], []):
            inner = (
                f"{code.text(argument, level(node))} {outer} {code.text(right, level(node) + 1)}"
            )
            yield code.put(node, f"{code.text(function)}({inner})", "brackets")
    match right:
        case ast.Call(function, [argument], []):
            inner = f"{code.text(left, level(node))} {outer} {code.text(argument, level(node) + 1)}"
            yield code.put(node, f"{code.text(function)}({inner})", "brackets")
    match call := code.parents[node]:
        case ast.Call(function, [argument], []) if argument is node:
            name = code.text(function)
            for text in (
                f"{name}({code.text(left)}) {outer} {code.text(right, level(node) + 1)}",
                f"{code.text(left, level(node))} {outer} {name}({code.text(right)})",
            ):
                yield code.put(call, text, "brackets", LEVELS[outer])


def _comparison_edits(code: Code, node: ast.Compare) -> Iterator[Change]:
    sides = [node.left, *node.comparators]
    for left, operator, right in zip(sides, node.ops, sides[1:]):
        old = symbol(operator)
        for new in _OTHER_COMPARISONS[old]:
            kind = "boundary" if {old, new} in ({"<", "<="}, {">", ">="}) else "comparison"
            if len(sides) == 2 or kind == "boundary":
                yield code.put_between(left, right, old, new, kind)
        if old in ("in", "not in"):
            yield code.swap(left, right, "comparison")
    start = code.span(node)[0]
    if len(sides) > 2:  # drop the end of a chain, such as the `== True` of `a in b == True`
        yield code.put(node, code.source[start : code.span(sides[-2])[1]], "condition", COMPARISON)
    elif code.setting.is_numerical:
        yield code.put(node, code.text(sides[0]), "extra", level(sides[0]), symbol(node.ops[0]))
    else:
        # The student may have compared two whole records, where one field of each is meant.
        for index in (0, 1):
            text = f" {symbol(node.ops[0])} ".join(f"{code.text(x, ATOM)}[{index}]" for x in sides)
            yield code.put(node, text, "part", COMPARISON, code.text(sides[0]))
        match sides[1]:
            case ast.List([]) | ast.Tuple([]) | ast.Constant("" | None | False | 0):
                yield code.put(node, f"not {code.text(sides[0], NOT)}", "empty", NOT)
                yield code.put(node, code.text(sides[0]), "empty", level(sides[0]))


def _constant_edits(code: Code, node: ast.Constant) -> Iterator[Change]:
    others: list[Any] = []
    match node.value:
        case bool(flag):
            others = [not flag]
        case int(n):
            others = [n - 1, n + 1, 0, 1, -1, 2, -n]
        case float(x):
            others = [x - 1, x + 1, 2 * x, x / 2, 1, -x, 0]
        case str():
            texts = [x.value for x in ast.walk(code.tree) if isinstance(x, ast.Constant)]
            others = [x for x in texts if isinstance(x, str) and len(x) < 20 and x.isidentifier()]
    parent = code.parents[node]
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Pow):
        others += [0.5, 2]
    # Multiplying by 1 or adding 0 is skipped, since another edit simply removes the number.
    operator = symbol(parent.op) if isinstance(parent, ast.BinOp) else ""
    identity = {"*": 1, "**": 1, "+": 0, "-": 0}.get(operator)
    for other in dict.fromkeys(others):
        if other not in (node.value, identity):
            yield code.put(node, repr(other), "constant", SIGN if "-" in repr(other) else ATOM)
    if type(value := node.value) is not int and type(value) is not float:
        return
    is_common_in_formulas = code.setting.is_numerical and value in (0, 1)
    for name in code.variables(node):
        if name not in code.read(node) or not is_common_in_formulas:
            yield code.put(node, name, "fixed")
    for name in [] if value in (0, 1) else code.parameters(node):
        yield code.put(node, f"len({name})", "fixed")
        if code.setting.is_numerical and value > 2:
            yield code.put(node, f"{name}.sum()", "fixed")
    # A number in this range may be e or pi, typed with too few digits.
    if code.setting.is_numerical and 2 <= value < 3.2:
        yield code.put(node, code.numpy + ("pi" if value > 3 else "e"), "constant")


def _index_edits(code: Code, node: ast.Subscript) -> Iterator[Change]:
    owner, index = code.text(node.value, ATOM), node.slice
    if isinstance(node.ctx, ast.Load):
        yield code.put(node, owner, "index")
        if not isinstance(index, ast.Slice | ast.Tuple | ast.Constant):
            yield code.put(node, code.text(index), "position", level(index))
            yield code.put(node, f"{owner}({code.text(index)})", "call")
    match node:
        case ast.Subscript(ast.Subscript(slice=first), second):
            yield code.swap(first, second, "order")
    for part in index.elts if isinstance(index, ast.Tuple) else [index]:
        if isinstance(part, ast.Slice):
            low, high = (code.text(x) if x else "" for x in (part.lower, part.upper))
            step = f":{code.text(part.step)}" if part.step else ""
            options = [(high, low), ("", high), (low, ""), (low or "1", high), (low, high or "-1")]
            for start, stop in options:
                yield code.put(part, f"{start}:{stop}{step}", "slice")
    if not isinstance(index, ast.Slice | ast.Tuple):
        forms = [":, {}", ":{}", "{}:"] if code.setting.is_numerical else [":{}", "{}:"]
        for form in forms:
            yield code.put(index, form.format(code.text(index)), "index", subject=code.text(node))


def _collection_edits(code: Code, node: ast.Tuple | ast.List) -> Iterator[Change]:
    parts, text = node.elts, code.text(node)
    for one, other in combinations(parts[:5], 2):
        yield code.swap(one, other, "sequence")
    if isinstance(node.ctx, ast.Store):
        return
    match parts:
        case [ast.List([a, b]), ast.List([c, d])]:  # exchange opposite corners of a 2 x 2 table
            yield from (code.swap(*pair, "sequence") for pair in ((b, c), (a, d)))
    inner = ", ".join(map(code.text, parts))
    if isinstance(node, ast.Tuple) and text.startswith("("):
        yield code.put(node, f"[{inner}]", "type")
    elif isinstance(node, ast.List) and not code.setting.is_numerical:
        yield code.put(node, f"({inner}{',' * (len(parts) == 1)})", "type")
        yield code.put(node, "[]", "start")
    for part in parts if len(parts) <= 2 else []:
        if not isinstance(part, ast.Slice):
            yield code.put(node, code.text(part), "type", min(level(part), POWER))
