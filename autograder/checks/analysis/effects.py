"""What a function may change when it is called, judged from its text."""

import ast
from dataclasses import dataclass
from functools import lru_cache

IN_PLACE = frozenset({"shuffle", "sort", "fill_diagonal", "copyto", "put", "setattr", "heappush"})
"""Libraries' functions that change their argument."""


@dataclass(frozen=True)
class Effects:
    is_definition: bool = False
    """Whether the statement defines a function or a class."""
    calls: frozenset[str] = frozenset()
    """Every part of the name of each thing that it calls."""
    changes_arguments: bool = False
    changes_globals: frozenset[str] = frozenset()
    changes_in_place: frozenset[str] = frozenset()
    """The names whose objects it changes, as `a[0] = 1` and `a.append(1)` do."""
    shares: frozenset[str] = frozenset()
    """The names that it may leave holding one object, or parts of one, as `a = b[0]` does."""


@lru_cache(maxsize=4096)
def effects_of(statement: str) -> Effects:
    """It may find an effect too many. A statement that does not parse has none."""
    try:
        tree = ast.parse(statement)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Effects()
    calls, parameters, assigned, declared, changed = (set[str]() for _ in range(5))
    for node in ast.walk(tree):
        match node:
            case ast.arg(arg=name):
                parameters.add(name)
            case ast.Name(id=name, ctx=ast.Store()):
                assigned.add(name)
            case ast.Global(names=names):
                declared.update(names)
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                changed.update(_parts(node)[:1])
            case ast.AugAssign(target=target) | ast.Expr(ast.Call(func=ast.Attribute() as target)):
                changed.update(_parts(target)[:1])
            case ast.Call(func=function, args=arguments):
                calls.update(_parts(function))
                if IN_PLACE.intersection(_parts(function)):
                    changed.update(name for each in arguments for name in _parts(each)[:1])
    is_definition = any(isinstance(x, ast.FunctionDef | ast.ClassDef) for x in tree.body)
    outside = declared | (changed - parameters - assigned)
    return Effects(
        is_definition,
        frozenset(calls),
        bool(changed & parameters),
        frozenset(outside),
        frozenset(changed),
        frozenset(name for node in ast.walk(tree) for name in _shared_by(node)),
    )


def _shared_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Assign(targets=targets, value=value):
            pass
        case ast.For(target=target, iter=value) | ast.NamedExpr(target=target, value=value):
            targets = [target]
        case _:
            return []
    names, sources = [name for each in targets for name in _held(each)], _held(value)
    return names + sources if sources or len(targets) > 1 else []


def _held(node: ast.expr) -> list[str]:
    """The names in a plain reference, such as `a.b[0]`, or in a display of them."""
    match node:
        case ast.Name(id=name):
            return [name]
        case ast.Attribute(value=inner) | ast.Subscript(value=inner) | ast.Starred(value=inner):
            return _held(inner)
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(values=items):
            return [name for each in items for name in _held(each)]
    return []


def _parts(node: ast.expr) -> list[str]:
    """The names in `a.b[0].c`, from the left."""
    parts = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        parts += [node.attr] if isinstance(node, ast.Attribute) else []
        node = node.value
    return [node.id, *reversed(parts)] if isinstance(node, ast.Name) else parts[::-1]
