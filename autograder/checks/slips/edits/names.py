"""Edits to names, attributes and calls."""

import ast
import builtins
import difflib
import math
import re
from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np

from .code import ATOM, PRODUCT, TOKEN, Change, Code, level

# Each family is a group of names that are easily confused. A comma or a line break ends a family.
_FAMILIES = """
    sum mean, mean median, sum cumsum, sum prod, sum trace, sum len, sum size, size shape, size ndim
    min max, argmin argmax, min argmin, max argmax, minimum maximum, min minimum, max maximum
    std var, any all, ones zeros, ones eye, zeros empty, ones_like zeros_like, floor ceil round
    log log2 log10 ln, log exp, log log1p, exp exp2, sqrt square abs, sin cos tan, real imag
    dot multiply outer, hstack vstack column_stack, concatenate column_stack, array column_stack
    c_ r_, inv pinv, trace diag, sort argsort, sort reverse, sorted reversed list, int float
    append extend remove, append add, append push, pop remove, index count, index find
    list tuple set, range enumerate len, keys values items, upper lower, loc iloc, isna notna
    xlabel ylabel, set_xlabel set_ylabel, xscale yscale, set_xscale set_yscale, arange linspace
    plot semilogy, semilogx semilogy loglog, startswith endswith, union intersection
"""
_SIBLINGS = [family.split() for family in re.split("[,\n]", _FAMILIES)]
# For each group of functions, the keyword arguments that a student may have left out.
_KEYWORDS = {
    "sum mean std var min max argmin argmax any all concatenate stack insert append drop": (
        "axis=0, axis=1"
    ),
    "std var": "ddof=0, ddof=1",
    "sort sorted": "reverse=True",
    "vander": "increasing=True",
    "array zeros_like ones_like empty_like": "dtype=float",
}
_COMMON_NAMESPACES = (np, np.linalg, np.ndarray, math, list, dict, str, set)
_KNOWN_ATTRIBUTES = sorted(
    {name for owner in _COMMON_NAMESPACES for name in dir(owner) if name[0] != "_"}
)
_IN_NUMPY = frozenset(dir(np))
"""Asking NumPy itself for a name that it has dropped gives a warning."""
_MODULES = ("np", "numpy", "math", "pd", "plt", "self")


def edits(code: Code, node: ast.expr) -> Iterator[Change]:
    match node:
        case ast.Name():
            yield from _name_edits(code, node)
        case ast.Attribute():
            yield from _attribute_edits(code, node)
        case ast.Call():
            yield from _call_edits(code, node)
            yield from _argument_edits(code, node)


def is_called(code: Code, node: ast.expr) -> bool:
    """Whether a node is the function of a call, as `f` is in `f(x)`."""
    return getattr(code.parents[node], "func", None) is node


def is_module(code: Code, node: ast.expr) -> bool:
    """Whether a node looks like a module, or is `self`, and so is not data to calculate with."""
    if isinstance(node, ast.Attribute):
        return node.attr in ("linalg", "random", "polynomial")
    return isinstance(node, ast.Name) and node.id in _MODULES


def _name_edits(code: Code, node: ast.Name) -> Iterator[Change]:
    name, variables, known = node.id, code.variables(node), code.setting.names
    is_unknown = not (name in variables or name in known or hasattr(builtins, name))
    if is_called(code, node):
        others = _siblings(name)
        if is_unknown:
            others += difflib.get_close_matches(name, sorted({*known, *dir(builtins)}), n=2)
        for other in others:
            if other in known or hasattr(builtins, other):
                yield code.put(node, other, "undefined" if is_unknown else "function")
        if code.setting.is_numerical and name not in known:
            for other in [name, *others]:
                if other in _IN_NUMPY:
                    yield code.put(node, code.numpy + other, "undefined" if is_unknown else "array")
    elif name == "math":
        yield code.put(node, code.numpy[:-1], "array")
    elif not is_module(code, node) and name != "_":
        kind = "undefined" if is_unknown else "variable"
        for other in variables:
            change = code.put(node, other, kind)
            yield change if isinstance(node.ctx, ast.Load) else change._replace(doubt=2)
            # The name is misspelt, or is a global that is used in place of a parameter.
            if name not in variables:
                yield code.throughout(code.function(node), {name: other}, kind, node.lineno)
        if is_unknown and name.title() in ("True", "False", "None"):
            yield code.put(node, name.title(), "undefined")


def repeated(code: Code, node: ast.expr) -> Iterator[Change]:
    """Yield edits that change several words of one expression at once.

    They exchange two variables, or undo a slip that is made more than once.
    """
    words = TOKEN.findall(code.text(node))
    used = [name for name in code.variables(node) if name in words]
    for one, other in combinations(used[:5], 2):
        yield code.throughout(node, {one: other, other: one}, "exchanged", node.lineno)
    for word in dict.fromkeys(words):
        if words.count(word) > 1:
            others = code.variables(node) if word in used else _siblings(word)
            kind = "variable" if word in used else "function"
            if word in ("0", "1"):
                others, kind = ["1" if word == "0" else "0"], "constant"
            elif kind == "function" and word in code.setting.names:  # `from numpy import ...`
                others = [code.numpy + each for each in others]
            for other in others:
                yield code.throughout(node, {word: other}, kind, node.lineno)
    # Change a shared ending: `x_train` and `y_train` become `x_test` and `y_test`.
    endings = dict.fromkeys(x.partition("_")[2] for x in code.variables(node) if "_" in x)
    for old, new in permutations(list(endings)[:4], 2):
        pairs = {x: x.removesuffix(old) + new for x in used if x.endswith(f"_{old}")}
        if len(pairs) > 1 and {*pairs.values()} <= {*code.variables(node)}:
            yield code.throughout(node, pairs, "variable", node.lineno)


def _attribute_edits(code: Code, node: ast.Attribute) -> Iterator[Change]:
    name, owner = node.attr, code.text(node.value, ATOM)
    others = [each for each in _siblings(name) if each != "len"]
    if owner == "self":
        others = re.findall(r"\bself\.(\w+)", code.source)
    elif name not in _KNOWN_ATTRIBUTES:
        others += difflib.get_close_matches(name, _KNOWN_ATTRIBUTES, n=2, cutoff=0.75)
    for other in dict.fromkeys(others):
        if other != name:
            kind = "function" if is_called(code, node) else "variable"
            yield code.put(node, f"{owner}.{other}", kind, subject=name)
    if owner == "self":
        yield code.put(node, name, "variable")
    elif is_module(code, node.value):
        if hasattr(np.linalg, name) != (name in _IN_NUMPY):
            home = "linalg." * hasattr(np.linalg, name)
            yield code.put(node, f"{code.numpy}{home}{name}", "home", subject=name)
    elif not is_called(code, node) and isinstance(node.ctx, ast.Load):
        yield code.put(node, owner, "shape" if name == "T" else "extra", subject=f".{name}")
        if name == "shape":
            yield code.put(node, f"{owner}.shape[0]", "count")
        elif name in ("size", "length", "len"):
            yield code.put(node, f"len({owner})", "count")
            yield code.put(node, f"{owner}.sum()", "count")
        elif name != "T":
            yield code.put(node, f"{owner}.{name}()", "uncalled", subject=name)


def _call_edits(code: Code, node: ast.Call) -> Iterator[Change]:
    """Yield edits that remove a call, swap two nested calls, or use other syntax for a call."""
    function, arguments = node.func, node.args
    name = code.text(function, ATOM)
    word = getattr(function, "attr", name)
    if arguments:
        yield code.put(node, code.text(arguments[0]), "needless", level(arguments[0]), word)
    if word.endswith("_like") and arguments:
        yield code.put(node, f"{code.text(arguments[0], ATOM)}.copy()", "start")
    if isinstance(function, ast.Attribute) and not is_module(code, function.value):
        yield code.put(node, code.text(function.value), "needless", level(function.value), word)
        if not arguments:
            yield code.put(node, name, "call", subject=word)
        if word in ("sort", "reverse") and not isinstance(code.parents[node], ast.Expr):
            rest = "".join(f", {code.text(each)}" for each in node.keywords)
            owner = code.text(function.value, ATOM)
            text = f"sorted({owner}{rest})" if word == "sort" else f"{owner}[::-1]"
            yield code.put(node, text, "in_place", subject=word)
    match node:
        case ast.Call(_, [ast.Call(inner, [argument], [])], []):
            text = f"{code.text(inner, ATOM)}({name}({code.text(argument)}))"
            yield code.put(node, text, "brackets")
    if len(arguments) == 1 and not node.keywords and not hasattr(builtins, name):
        if isinstance(function, ast.Name | ast.Subscript):
            yield code.put(node, f"{name}[{code.text(arguments[0])}]", "call", subject=word)
        if not isinstance(function, ast.Attribute):
            text = f"{name} * ({code.text(arguments[0])})"
            yield code.put(node, text, "call", PRODUCT, word)


def _argument_edits(code: Code, node: ast.Call) -> Iterator[Change]:
    """Yield edits that exchange, remove, group or add arguments."""
    name = code.text(node.func, ATOM)
    word, parts = name.rpartition(".")[2], [code.text(x) for x in [*node.args, *node.keywords]]

    def called_with(arguments: list[str], kind: str) -> Change:
        kind = "axis" if "axis" in "".join({*arguments} ^ {*parts}) else kind
        return code.put(node, f"{name}({', '.join(arguments)})", kind, subject=word)

    for one, other in combinations(node.args[:5], 2):
        yield code.swap(one, other, "shape" if word == "reshape" else "arguments")
    for index in range(len(parts)):
        yield called_with(parts[:index] + parts[index + 1 :], "options")._replace(tokens=3)
    if len(node.args) > 1:
        yield called_with(
            [f"({', '.join(parts[: len(node.args)])})", *parts[len(node.args) :]], "options"
        )
    for words, keywords in _KEYWORDS.items():
        for keyword in keywords.split(", ") if word in words.split() else []:
            if keyword.partition("=")[0] not in "".join(parts[len(node.args) :]):
                yield called_with([*parts, keyword], "options")
    if word == "range" and len(parts) == 1:
        yield called_with(["1", *parts], "options")
    elif word == "range" and len(parts) == 2:
        yield called_with([*parts, "-1"], "options")
    elif not node.keywords and (name in code.setting.names or not parts):
        for variable in code.variables(node):
            yield called_with([*parts, variable], "options")


def _siblings(name: str) -> list[str]:
    """The names that share a family with `name`, and so may have been meant instead."""
    return [other for family in _SIBLINGS if name in family for other in family if other != name]
