"""Which global names a statement reads, binds and alters."""

import ast
from dataclasses import dataclass, field, replace

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = (*_FUNCTIONS, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)
    """Assigned into, as `table` is by `table[0] = 1`."""
    commands: set[str] = field(default_factory=set)
    """Told to do something, as `table` is by `table.sort()`."""


def names_in(*nodes: ast.AST) -> Names:
    names = Names()
    pending, declared_global, loop_variables = list(nodes), set(), set()
    while pending:
        node = pending.pop()
        if isinstance(node, _SCOPES):
            inner = names_in(*ast.iter_child_nodes(node))
            names.reads |= inner.reads - inner.binds
            if isinstance(node, _FUNCTIONS):  # `def f(X=X)` reads the global X
                names.reads |= names_in(*node.args.defaults).reads
            if hasattr(node, "name"):
                names.binds.add(node.name)
            continue
        match node:
            case ast.Name(id=name, ctx=ast.Load()) | ast.AugAssign(target=ast.Name(id=name)):
                names.reads.add(name)
            case ast.Name(id=name) | ast.arg(arg=name):
                names.binds.add(name)
            case ast.alias(name=module, asname=alias):
                names.binds.add(alias or module.split(".")[0])
            case ast.Global(names=found):
                declared_global.update(found)
            case ast.For(target=target):
                loop_variables |= names_in(target).binds
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                names.alters |= names_in(node.value).reads
            case ast.Expr(ast.Call(func=ast.Attribute(value=owner))):
                names.commands |= names_in(owner).reads
        pending.extend(ast.iter_child_nodes(node))
    return replace(names, reads=names.reads - loop_variables, binds=names.binds - declared_global)
