"""What a piece of code imports, in any of the ways that a notebook can."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

EVERYTHING = "*"
_MAY_IMPORT = re.compile(r"import|'run'|open\(")
_IMPORT_LINE = re.compile(r"(?m)^[ \t]*(?:(import [\w., ]+)|(from [\w.]+ import )\(?([\w, *]*))")


@dataclass(frozen=True)
class Import:
    """One thing that is imported. `from a.b import c as d` is `Import("a.b", "c", "d", ...)`."""

    module: str
    name: str = ""
    """What is taken from the module. It is `EVERYTHING` for `import *` and for `%run`."""
    alias: str = ""
    """The variable that the import sets, if it sets one."""
    stands_for: str = ""
    """The full name of what that variable holds. After `import a.b`, it is only `a`."""

    @property
    def path(self) -> str:
        """The full name of what is imported, such as `numpy.linalg.norm`."""
        return ".".join(part for part in (self.module, self.name) if part not in ("", EVERYTHING))

    @property
    def library(self) -> str:
        return self.path.partition(".")[0]


def imports_in(source: str) -> list[Import]:
    """Every import in the code, including those inside functions.

    Where the code is not valid Python, each line that is an import by itself still counts.
    """
    if not _MAY_IMPORT.search(source):
        return []
    tree = parsed(source)
    trees = [tree] if tree.body else map(parsed, _import_lines(source))
    return [found for each in trees for node in ast.walk(each) for found in _imports_at(node)]


def libraries_in(sources: Iterable[str]) -> set[str]:
    """The first part of each imported name: `scipy`, for `from scipy.special import expit`."""
    libraries = {each.library for source in sources for each in imports_in(source)}
    return set(filter(str.isidentifier, libraries))


def imports_of(statement: ast.Import | ast.ImportFrom) -> Iterator[Import]:
    for each in statement.names:
        if isinstance(statement, ast.Import):
            top = each.name.partition(".")[0]
            yield Import(each.name, "", each.asname or top, each.name if each.asname else top)
        elif each.name == EVERYTHING:
            yield Import(statement.module or "", EVERYTHING)
        else:
            module = statement.module or ""  # `from . import a` has none
            full_name = f"{module}.{each.name}".removeprefix(".")
            yield Import(module, each.name, each.asname or each.name, full_name)


def parsed(source: str) -> ast.Module:
    """The code's syntax tree, which is empty if the code is not valid Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def module_at(path: str) -> str:
    """The name of the module in a file: `tools.fit`, for `./tools/fit.py`."""
    parts = re.split(r"[/\\]", path.removesuffix(".py").removesuffix("/__init__"))
    return ".".join(part for part in parts if part not in ("", ".", ".."))


def _imports_at(node: ast.AST) -> Iterable[Import]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return imports_of(node)
    match node:
        case ast.Call(ast.Name(function) | ast.Attribute(attr=function)):
            return _imported_by_call(function, node)
    return ()


def _imported_by_call(function: str, call: ast.Call) -> Iterator[Import]:
    """Some calls take the name of a module or a script, or code itself, as text."""
    if function in ("import_module", "__import__"):
        yield from (Import(text.lstrip(".")) for text in _texts(call)[:1])
    elif function == "open":
        yield from (Import(module_at(text)) for text in _texts(call) if text.endswith(".py"))
    elif function == "exec":
        for text in _texts(call):
            is_script = text.endswith(".py")
            yield from [Import(module_at(text), EVERYTHING)] if is_script else imports_in(text)
    elif function in ("run_line_magic", "run_cell_magic") and (texts := _texts(call)):
        magic, argument = texts[0], texts[-1]
        if magic == "run":
            scripts = [word.strip("'\"") for word in argument.split() if word[0] != "-"]
            yield from (Import(module_at(script), EVERYTHING) for script in scripts[:1])
        else:
            yield from imports_in(argument)


def _texts(call: ast.Call) -> list[str]:
    """The strings that are written out in a call's arguments."""
    nodes = (node for argument in call.args for node in ast.walk(argument))
    return [x.value for x in nodes if isinstance(x, ast.Constant) and isinstance(x.value, str)]


def _import_lines(source: str) -> Iterator[str]:
    for plain, start, names in _IMPORT_LINE.findall(source):
        yield plain or start + (names.strip(", ") or EVERYTHING)
