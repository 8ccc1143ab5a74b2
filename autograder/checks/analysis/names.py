"""Finds which global names a statement reads, binds and alters, without running it."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass, field

OUTPUT = "_"
"""This stands for all of IPython's names for the results of cells: `_`, `__`, `_3`, `Out`."""
_OUTPUT_NAMES = re.compile(r"_{1,3}|_\d+|Out|_oh")
_ASYNC = re.compile(r"\b(?:await|async)\b[ \t]*")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


@dataclass
class Names:
    """Holds the global names that one statement uses, by how it uses them."""

    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    """These are set or deleted. "*" means any name, as after `import *` or `%run`."""
    alters: set[str] = field(default_factory=set)
    """These have an item or an attribute assigned, as `table` has in `table[0] = 1`."""
    commands: set[str] = field(default_factory=set)
    """These have a method called as a statement, which may change them: `table.sort()`."""
    awaits: bool = False
    """This is true if the statement uses `await` or `async` outside any function."""

    @property
    def writes(self) -> set[str]:
        return self.binds | self.alters | self.commands


def names_in(source: str, node: ast.stmt) -> Names:
    """Return the names that one statement uses. It is given both as text and as its syntax tree."""
    names, stored, loop_variables, comprehension_variables = Names(), set(), set(), set()
    for each in _top_level(node):
        match each:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                stored.add(name)
            case ast.AugAssign(target=ast.Name(id=name)):
                names.reads.add(name)
            case ast.For(target=target):
                loop_variables |= _mentioned(target)
            case ast.comprehension(target=target):
                comprehension_variables |= _mentioned(target)
                names.awaits |= bool(each.is_async)
            case ast.Attribute(ctx=use) | ast.Subscript(ctx=use) if not isinstance(use, ast.Load):
                names.alters |= _base_variable(each)
            case ast.Expr(ast.Call(func=ast.Attribute() as method)):
                names.commands |= _base_variable(method)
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
    names.binds |= bound - (comprehension_variables - stored)
    names.reads |= set(_globals_read(table)) - loop_variables
    if any(map(_OUTPUT_NAMES.fullmatch, names.reads)):
        names.reads.add(OUTPUT)
    return names


def dotted_names(tree: ast.AST) -> list[tuple[str, ...]]:
    """List each variable with the attributes that follow it, as in `("np", "linalg", "norm")`."""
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
    """Yield the global names that are read in a scope, or in any scope inside it."""
    # `Symbol.is_global` is not used, because it mistakes a function named "top" for the module.
    for each in table.get_symbols():
        is_local = each.is_parameter() or each.is_assigned() or each.is_imported() or each.is_free()
        # In the body of a class, `n = n` reads a global.
        is_local = is_local and not isinstance(table, symtable.Class)
        # `global calls; calls += 1` reads `calls`, which is not listed as referenced.
        declared_global = not is_top and each.is_declared_global()
        if declared_global or (each.is_referenced() and (is_top or not is_local)):
            yield each.get_name()
    for child in table.get_children():
        yield from _globals_read(child, is_top=False)


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes of a statement that run in the global scope.

    The insides of functions and classes are left out, and so are the variables of comprehensions.
    """
    pending = [node]
    while pending:
        yield (each := pending.pop())
        if isinstance(each, ast.comprehension):
            pending += [each.iter, *each.ifs]
        elif not isinstance(each, _SCOPES):
            pending += ast.iter_child_nodes(each)


def _mentioned(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _base_variable(node: ast.AST) -> set[str]:
    """Return the variable at the start of an expression, such as `{"a"}` for `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()
