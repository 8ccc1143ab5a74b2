"""Rewrites the functions in some code, so that each expression hands its value to a watcher."""

import ast
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

ENTER, SEE = "_kit_enter", "_kit_see"
"""The rewritten code calls these before each statement, and with each value."""
_WATCHED = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Subscript, ast.Attribute, ast.Name, ast.IfExp)
_SIZE = re.compile(r"\blen\(|\.(shape|size)\b|mean\(")
_STEP = re.compile(r"(?i)([\w.]+) (?:= \1 ([-+])|([-+])=) .*(?:grad|slope|deriv|\bd[wb]\b)")


class Site(NamedTuple):
    """An expression."""

    statement: int
    role: str
    """A "value" is assigned or returned. A variable is "updated" in place, or is "read". A "term"
    is added or subtracted. A call's "arguments", and several "results", come as one tuple. The
    rest are "other"."""
    name: str
    """That of a variable, or ".T". Those in a tuple are joined with commas."""


class Line(NamedTuple):
    """A statement, without those inside it."""

    number: int
    last: int
    """The numbers of its first and last lines."""
    returns: bool
    has_minus: bool
    scales: bool
    """Whether it multiplies or divides by a constant or a size."""
    steps: str
    """If it moves a variable along a gradient, the sign with which it does so."""


@dataclass
class Sites:
    """Numbers the statements and expressions of all the code that it rewrites."""

    sites: list[Site] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    def rewritten(self, source: str) -> str:
        """Raises `SyntaxError`, or `RecursionError` for code that is nested too deeply."""
        tree = ast.parse(source)
        self._find_functions(tree)
        return ast.unparse(tree)

    def _find_functions(self, node: ast.AST) -> None:
        if isinstance(node, ast.FunctionDef):
            node.body = self._block(node.body, _local_names(node))
        else:
            for child in ast.iter_child_nodes(node):
                self._find_functions(child)

    def _block(self, body: list[ast.stmt], local: set[str]) -> list[ast.stmt]:
        return [new for each in body for new in self._statement(each, local)]

    def _statement(self, node: Any, local: set[str]) -> list[ast.stmt]:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Global | ast.Nonlocal):
            self._find_functions(node)
            return [node]
        number = len(self.lines)
        self.lines.append(_line_of(node))
        before, after = [_call(ENTER, number)], []
        if (name := _updated_name(node)) in local:
            before.append(self._site(ast.Name(name, ast.Load()), number, "read"))
            updated = self._site(ast.Name(name, ast.Load()), number, "updated")
            after.append(ast.Assign([ast.Name(name, ast.Store())], updated, lineno=0))
        for label in ("value", "test", "iter"):
            if isinstance(part := getattr(node, label, None), ast.expr):
                is_value = isinstance(node, ast.Assign | ast.AnnAssign | ast.Return)
                role = "term" if isinstance(node, ast.AugAssign) else "value" if is_value else ""
                setattr(node, label, self._expression(part, number, role))
        for owner in [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]:
            for label in ("body", "orelse", "finalbody"):
                if getattr(owner, label, None):
                    setattr(owner, label, self._block(getattr(owner, label), local))
        return [*map(ast.Expr, before), node, *after]

    def _expression(self, node: Any, statement: int, role: str = "") -> Any:
        if isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "ctx", None), ast.Store):
            return node
        is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
        has_results = role == "value" and isinstance(node, ast.Tuple)
        parts = node.elts if has_results else node.args if isinstance(node, ast.Call) else []
        names = ",".join(map(_name_of, parts))
        inner = "term" if is_sum else "value" if has_results else ""
        for label, part in ast.iter_fields(node):
            if label == "func":
                if isinstance(part, ast.Attribute):
                    part.value = self._expression(part.value, statement)
            elif isinstance(part, list):
                part[:] = [x and self._part(x, statement, inner) for x in part]
            else:
                setattr(node, label, self._part(part, statement, inner))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args[1:]:
            together = self._site(ast.Tuple(node.args, ast.Load()), statement, "arguments", names)
            node.args = [ast.Starred(together, ast.Load())]
        if has_results:
            return self._site(node, statement, "results", names)
        if isinstance(node, ast.Name):
            node = self._site(node, statement, "read")
        elif isinstance(node, _WATCHED) and not role:
            role = "other"
        is_whole = isinstance(node, ast.expr) and not isinstance(node, ast.Starred)
        return self._site(node, statement, role) if role and is_whole else node

    def _part(self, part: Any, statement: int, role: str) -> Any:
        has_values = isinstance(part, ast.expr | ast.keyword | ast.comprehension)
        return self._expression(part, statement, role) if has_values else part

    def _site(self, node: ast.expr, statement: int, role: str, names: str = "") -> ast.expr:
        self.sites.append(Site(statement, role, names or _name_of(node)))
        return _call(SEE, len(self.sites) - 1, node)


def _name_of(node: ast.expr) -> str:
    return ".T" if getattr(node, "attr", "") == "T" else getattr(node, "id", "")


def _call(function: str, number: int, *more: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), [ast.Constant(number), *more], [])


def _local_names(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    stored = {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
    return stored | {each.arg for each in function.args.args}


def _updated_name(node: ast.stmt) -> str:
    """The variable that a statement changes in place, if any."""
    match node:
        case (
            ast.AugAssign(ast.Name(name) | ast.Subscript(ast.Name(name)))
            | ast.Assign([ast.Subscript(ast.Name(name))])
            | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append")))
        ):
            return name
    return ""


def _has_minus(node: ast.AST) -> bool:
    """Whether it is a difference or a negative, or a product with one among its factors."""
    match node:
        case ast.BinOp(op=ast.Sub()) | ast.UnaryOp(op=ast.USub()):
            return True
        case ast.BinOp(left, ast.Mult() | ast.Div() | ast.MatMult(), right):
            return _has_minus(left) or _has_minus(right)
        case ast.Call(args=args):
            return any(map(_has_minus, args))
    return False


def _line_of(node: ast.stmt) -> Line:
    own = [x for label in ("value", "test", "iter") if (x := getattr(node, label, None))]
    nodes = [node, *(each for part in own for each in ast.walk(part))]
    operators = [getattr(each, "op", None) for each in nodes]
    factors = [
        side
        for each in nodes
        if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Mult)
        for side in (each.left, each.right)
    ]
    step = isinstance(node, ast.Assign | ast.AugAssign) and _STEP.match(ast.unparse(node))
    return Line(
        node.lineno,
        max([node.lineno, *(each.end_lineno for each in own)]),
        steps=step[2] or step[3] if step else "",
        returns=isinstance(node, ast.Return),
        has_minus=isinstance(getattr(node, "op", None), ast.Sub) or any(map(_has_minus, own)),
        scales=any(isinstance(each, ast.Div) for each in operators)
        or any(isinstance(each, ast.Constant) for each in factors)
        or any(_SIZE.search(ast.unparse(each)) for each in factors)
        or any(getattr(each, "attr", "") == "mean" for each in nodes),
    )
