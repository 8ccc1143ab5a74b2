"""Which global names a statement reads, binds and alters."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass, field

OUTPUT = "_"
"""Stands for every name under which IPython keeps the values that cells have ended in."""
_OUTPUTS = re.compile(r"_{1,3}|_\d+|Out|_oh")
_ASYNC = re.compile(r"\b(?:await|async)\b[ \t]*")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    """With "*" if it may bind any name, as `from x import *` and `%run` do."""
    alters: set[str] = field(default_factory=set)
    """Assigned into, as `table` is by `table[0] = 1`."""
    commands: set[str] = field(default_factory=set)
    """Told to do something, as `table` is by `table.sort()`."""
    awaits: bool = False

    @property
    def writes(self) -> set[str]:
        return self.binds | self.alters | self.commands


def names_in(source: str, node: ast.stmt) -> Names:
    """Of one statement, given as text and as its tree."""
    names, stored, loop_variables, comprehended = Names(), set(), set(), set()
    for each in _top_level(node):
        match each:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                stored.add(name)
            case ast.AugAssign(target=ast.Name(id=name)):
                names.reads.add(name)
            case ast.For(target=target):
                loop_variables |= _mentioned(target)
            case ast.comprehension(target=target):
                comprehended |= _mentioned(target)
                names.awaits |= bool(each.is_async)
            case ast.Attribute(ctx=use) | ast.Subscript(ctx=use) if not isinstance(use, ast.Load):
                names.alters |= _owner(each)
            case ast.Expr(ast.Call(func=ast.Attribute() as method)):
                names.commands |= _owner(method)
            case ast.alias(name="*"):
                names.binds.add("*")
            case ast.Await() | ast.AsyncFor() | ast.AsyncWith():
                names.awaits = True
            case ast.Call(
                ast.Attribute(ast.Call(ast.Name("get_ipython"))), [ast.Constant(magic), *_]
            ):
                # A magic's argument is text, which may be code.
                names.reads |= set(re.findall(r"[^\W\d]\w*", source.replace("\\n", " ")))
                names.binds |= {"*"} if magic in ("run", "pylab", "writefile") else set()
    try:
        # Newer Pythons refuse a top-level `await` here, and it changes no name's scope.
        table = symtable.symtable(_ASYNC.sub("", source) if names.awaits else source, "", "exec")
    except SyntaxError:  # such as a parameter named twice, which running it will report
        names.binds |= stored | ({node.name} if hasattr(node, "name") else set())
        return names
    bound = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    # From Python 3.12, a comprehension's variables are listed with those of the scope around it.
    names.binds |= bound - (comprehended - stored)
    names.reads |= set(_globals_read(table)) - loop_variables
    if any(map(_OUTPUTS.fullmatch, names.reads)):
        names.reads.add(OUTPUT)
    return names


def dotted_names(tree: ast.AST) -> list[tuple[str, ...]]:
    """Each variable with the attributes that follow it: `("np", "linalg", "norm")`."""
    found, pending = [], [tree]
    while pending:
        node, attributes = pending.pop(), list[str]()
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if isinstance(node, ast.Name):
            found.append((node.id, *attributes))
        pending += reversed([*ast.iter_child_nodes(node)])
    return list(dict.fromkeys(found))


def _globals_read(table: symtable.SymbolTable, is_top: bool = True) -> Iterator[str]:
    # `is_global` takes any function that is called "top" for the module.
    for each in table.get_symbols():
        is_own = each.is_parameter() or each.is_assigned() or each.is_imported() or each.is_free()
        is_own = is_own and not isinstance(table, symtable.Class)  # there, `n = n` reads a global
        is_shared = not is_top and each.is_declared_global()  # as in `global calls; calls += 1`
        if is_shared or (each.is_referenced() and (is_top or not is_own)):
            yield each.get_name()
    for child in table.get_children():
        yield from _globals_read(child, is_top=False)


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that run at once, less the variables of comprehensions."""
    pending = [node]
    while pending:
        yield (each := pending.pop())
        if isinstance(each, ast.comprehension):
            pending += [each.iter, *each.ifs]
        elif not isinstance(each, _SCOPES):
            pending += ast.iter_child_nodes(each)


def _mentioned(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _owner(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()
