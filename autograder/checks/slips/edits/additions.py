"""Edits that supply something missing around an expression: a sign, a call, a factor, a 1."""

import ast
from collections.abc import Iterator

from .code import ATOM, NOT, OR, POWER, PRODUCT, SIGN, SUM, TOKEN, Change, Code
from .names import is_called, is_module


def edits(code: Code, node: ast.expr) -> Iterator[Change]:
    is_skipped_kind = isinstance(node, ast.Slice | ast.Starred | ast.Constant | ast.Lambda)
    is_stored = not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    if is_skipped_kind or is_stored or is_called(code, node) or is_module(code, node):
        return
    role = _role(code, node)
    if role == "sequence" or _role(code, code.parents[node]) == "sequence":
        for part in ("[1:]", "[:-1]"):
            yield code.put(node, code.text(node, ATOM) + part, "loop")
    if role == "test":
        yield code.put(node, f"not {code.text(node, NOT)}", "condition", NOT)
        for name in code.empty(node):
            yield code.put(node, f"not {name} or {code.text(node, OR)}", "empty", OR)
            yield code.put(node, f"{name} and {code.text(node, NOT)}", "empty", OR)
    elif role == "sequence":
        for form in ("range({})", "range(len({}))", "enumerate({})", "{}[::-1]"):
            yield code.put(node, form.format(code.text(node, ATOM * form.startswith("{"))), "loop")
        yield code.put(node, f"{code.text(node, ATOM)}[:]", "shrinking")
    elif not isinstance(node, ast.Tuple | ast.List | ast.Compare | ast.BoolOp):
        yield from _counting_edits(code, node, role)
        yield from (_numerical_edits if code.setting.is_numerical else _list_edits)(
            code, node, role
        )


def _role(code: Code, node: ast.AST) -> str:
    """Say what an expression is used for, which decides what may be missing around it.

    A "test" is a condition, and a "sequence" is looped over. A "result" is returned, and a "value"
    is assigned or collected. An "owner" has an index or an attribute taken from it, or is a
    statement by itself. A "count" is an index, a bound of a slice or range, an exponent or a
    divisor. A "side" is compared, an "operand" is in other arithmetic, and anything else is an
    "argument".
    """
    match parent := code.parents.get(node):
        case ast.If(test) | ast.While(test) | ast.IfExp(test) if node is test:
            return "test"
        case ast.For(iter=sequence) | ast.comprehension(iter=sequence):
            return "sequence" if node is sequence else "test"
        case ast.Return() | ast.Lambda():
            return "result"
        case ast.Assign() | ast.AugAssign() | ast.ListComp() | ast.GeneratorExp():
            return "value"
        case ast.Call(ast.Attribute(attr="append" | "extend" | "remove" | "pop")):
            return "value"
        case ast.Subscript(value=owner) | ast.Attribute(value=owner):
            return "owner" if node is owner else "count"
        case ast.Slice() | ast.Call(ast.Name("range")) | ast.BinOp(op=ast.Pow() | ast.Div()):
            is_left = node is getattr(parent, "left", None)
            return "operand" if is_left else "count"
        case ast.Compare():
            return "side"
        case ast.Expr():
            return "owner"
    return "operand" if isinstance(parent, ast.BinOp) else "argument"


def _counting_edits(code: Code, node: ast.expr, role: str) -> Iterator[Change]:
    """Yield edits that add or subtract 1, take a length, or use a value as an index."""
    if role not in ("owner", "operand") or code.text(node).startswith("len("):
        for sign in "+-":
            yield code.put(node, f"{code.text(node, SUM)} {sign} 1", "off_by_one", SUM)
    if isinstance(node, ast.Name) and role != "owner":
        for name in [node.id, *(code.parameters(node) if role == "count" else [])]:
            yield code.put(node, f"len({name})", "count")
        # The student may have used a position, where the item at that position is meant.
        if role != "operand" or _is_counter(code, node):
            for name in code.variables(node) if _is_counter(code, node) else code.parameters(node):
                if name != node.id:
                    yield code.put(node, f"{name}[{node.id}]", "position")
    if role == "result" and isinstance(node, ast.Call):
        for name in code.parameters(node):
            yield code.put(node, f"{name}[{code.text(node)}]", "position")


def _is_counter(code: Code, node: ast.Name) -> bool:
    """Whether a name is the variable of a `for` around it, or is tested by a `while` around it."""
    headers = [x.target for x in code.above(node) if isinstance(x, ast.For)]
    headers += [x.test for x in code.above(node) if isinstance(x, ast.While)]
    return any(node.id in TOKEN.findall(code.text(each)) for each in headers)


def _numerical_edits(code: Code, node: ast.expr, role: str) -> Iterator[Change]:
    """Yield edits that add a missing part of a formula, such as a transpose, sign or factor."""
    text, atom, factor = code.text(node), code.text(node, ATOM), code.text(node, PRODUCT)
    is_whole_value, np = role in ("result", "value"), code.numpy
    if role != "count":
        yield code.put(node, f"{atom}.T", "shape")
    parent = code.parents[node]
    if role in ("count", "owner"):
        return
    yield code.put(
        node, f"-{code.text(node, PRODUCT)}", "sign", PRODUCT if factor != atom else SIGN
    )
    yield code.put(node, f"1 - {factor}", "step", SUM)
    if role != "operand" or isinstance(node, ast.Call | ast.Name):
        yield code.put(node, f"{atom} ** 2", "step", POWER)
    if role != "operand" or isinstance(node, ast.Call):
        yield code.put(node, f"abs({text})", "step")
    if role == "argument":
        yield code.put(node, f"{factor} / 2", "factor", PRODUCT)
    if role != "side" and (role != "operand" or isinstance(node, ast.Name | ast.Call)):
        yield code.put(node, f"{np}sum({text})", "step")
    for name in code.variables(node):
        if name not in code.read(node) or (
            (is_whole_value or isinstance(parent, ast.List)) and name not in text
        ):
            for operator in ("*", "/", "-", "+", "@") if name not in code.read(node) else "-+":
                binds = SUM if operator in "+-" else PRODUCT
                kind = "term" if name in code.read(node) else "unused"
                yield code.put(
                    node, f"{code.text(node, binds)} {operator} {name}", kind, binds, name
                )
    if not is_whole_value:
        return
    for form in ("2 * {}", "{} / 2", *(f"{{}} / len({name})" for name in code.parameters(node))):
        yield code.put(node, form.replace("{}", factor), "factor", PRODUCT)
    usual = [np + each for each in ("sqrt", "mean", "log", "exp", "sort")]
    for function in (*usual, *code.setting.functions):
        yield code.put(node, f"{function}({text})", "step")
    for suffix, kind in (("[0]", "part"), ("[::-1]", "direction"), (".copy()", "copy")):
        yield code.put(node, atom + suffix, kind)


def _list_edits(code: Code, node: ast.expr, role: str) -> Iterator[Change]:
    """Yield edits for code on plain lists: wrap a value, convert it, copy it or take part of it."""
    text, atom = code.text(node), code.text(node, ATOM)
    if role in ("value", "operand"):
        yield code.put(node, f"[{text}]", "type")
        yield code.put(node, f"({text},)", "type")
    if role in ("side", "value", "argument", "result"):
        for index in (0, 1, -1):
            yield code.put(node, f"{atom}[{index}]", "part")
    if role in ("result", "value"):
        for function in ("list", "tuple"):
            yield code.put(node, f"{function}({text})", "type")
        yield code.put(node, f"{atom}[::-1]", "direction")
        yield code.put(node, f"{atom}[:]", "copy")
