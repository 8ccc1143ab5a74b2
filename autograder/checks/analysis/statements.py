"""Splits a cell into statements, so that one broken statement does not stop the others."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from .imports import Import, imports_in, parsed
from .names import OUTPUT, Names, dotted_names, names_in

_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_STARTS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = re.compile("never closed|unterminated triple|EOF")
"""A syntax error with these words may go away when more lines are added."""
_WRAPPER_MAGIC = re.compile(
    r"(?m)^(?:%%(?:time\b.*|prun\b.*|capture(?: +--\S+)* *)$|([ \t]*)%time +)"
)
"""These magics only time code or hide its output, so the code can run without them."""
_IPYTHON_PROMPT = re.compile(r"(?m)^ {0,9}(In ?\[[\d ]*\]|\.{3,9}): ?")
"""These prompts start the lines of code that was pasted from IPython, which ignores them."""
_LOOKS_LIKE_BINDING = re.compile(r"(?m)^[ \t]?def +(\w+)|^(\w+) *=")
"""This guesses which names a block defines when it cannot be parsed."""
_MAX_REPARSE_FACTOR = 20
"""Parsing a broken cell in pieces can take quadratic time. This limits it, in cell lengths."""


@dataclass(frozen=True)
class Statement:
    """Holds one top-level statement of a cell, or a block of lines that cannot be parsed."""

    source: str
    line: int
    """This is the line of the cell on which it starts, counting from 1."""
    names: Names
    kind: Literal["definition", "import", "stub", "other"] = "other"
    syntax_error: tuple[str, int, str] | None = None
    """If it cannot be parsed, this has the error's message, line number and line of code."""
    is_shown: bool = False
    """This is true for the expression that ends a cell, whose value IPython shows and keeps."""

    @cached_property
    def imports(self) -> list[Import]:
        return imports_in(self.source)

    @cached_property
    def dotted_names(self) -> list[tuple[str, ...]]:
        return dotted_names(parsed(self.source))


def split_statements(source: str) -> tuple[Statement, ...]:
    """Return the statements of a cell, which may have IPython's syntax or syntax errors."""
    # Most cells are the lesson's own, and the same for every student, so short ones are cached.
    return (_split_cached if len(source) < 4000 else _split)(source)


def made_idle(code: str) -> str:
    """Rewrite a set-up cell to unpack nothing, and to import the worker's dummy self-check."""
    code = re.sub(r"""if not os\.path\.isdir\(["']selfcheck\w*["']\):""", "if False:", code)
    return re.sub(r"from selfcheck_\w+\.live ", "from selfcheck.live ", code)


def _split(source: str) -> tuple[Statement, ...]:
    source = made_idle(source)
    if any(map(_IPYTHON_PROMPT.match, source.lstrip().split("\n", 2)[:2])):
        source = _IPYTHON_PROMPT.sub("", source)  # or `In [1]: x = 2` would parse, as an annotation
    try:
        return tuple(_parse(source, 0, ends_cell=True))
    except _PARSE_ERRORS:
        source = _WRAPPER_MAGIC.sub(lambda found: found[1] or "", textwrap.dedent(source))
    source = _IPYTHON_PROMPT.sub("", source)
    if re.search("(?m)^>>> ", source):  # pasted from a terminal
        source = re.sub(r"(?m)^(>>>|\.\.\.)( |$)", "", source)
    if source.lstrip().startswith("%%"):
        return tuple(_cell_magic(source))
    return tuple(_split_broken_cell(source))


_split_cached = lru_cache(maxsize=256)(_split)


def _cell_magic(source: str) -> list[Statement]:
    """Return a cell that starts with `%%` as one statement, since IPython runs it whole.

    The names that its body binds are recorded only for `%%capture`, which keeps them.
    """
    statements = _with_magics(source, 0, ends_cell=True) or []
    magic, _, body = source.lstrip().partition("\n")
    if statements and magic.startswith("%%capture") and not body.lstrip().startswith("%%"):
        statements[0].names.binds.update(magic.split()[-1:], *(s.names.binds for s in _split(body)))
    return statements


def _split_broken_cell(source: str) -> Iterator[Statement]:
    """Yield the statements of a cell that cannot be parsed whole.

    Each unindented block is parsed by itself, and joined to the next while it seems unfinished.
    """
    lines = source.split("\n")
    starts = sorted({0, *(n for n, line in enumerate(lines) if _STARTS_A_STATEMENT.match(line))})
    starts.append(len(lines))
    budget, first = _MAX_REPARSE_FACTOR * len(source) + 500_000, 0
    while first < len(starts) - 1:
        offset, found, errors = starts[first], None, []
        for last in range(first + 1, len(starts)):
            block = "\n".join(lines[offset : starts[last]])
            budget -= len(block) + 100
            try:
                found = _parse(block, offset, last == len(starts) - 1)
            except _PARSE_ERRORS as error:
                errors.append((error, block))
                found = _with_magics(block, offset, last == len(starts) - 1)
                decorates = lines[starts[last - 1]].startswith("@")
                unfinished = decorates or block.endswith("\\") or _UNFINISHED.search(str(error))
                if found is None and unfinished and budget > 0:
                    continue
            break
        yield from [_broken_statement(*errors[0], offset)] if found is None else found
        first = first + 1 if found is None else last


def _with_magics(block: str, offset: int, ends_cell: bool) -> list[Statement] | None:
    """Translate a block from IPython's syntax and parse it. Return None if that cannot be done."""
    if len(block) > 20_000 or not re.search(r"(?m)(^|=)\s*[%!?]|\?\s*$", block):
        return None
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return _parse(TransformerManager().transform_cell(block), offset, ends_cell)
    except Exception:  # its tokeniser raises many kinds
        return None


def _broken_statement(error: Exception, block: str, offset: int) -> Statement:
    """Return a block that cannot be parsed as one statement that records its syntax error."""
    lines = block.split("\n")
    number = min(max(getattr(error, "lineno", None) or 1, 1), len(lines))
    message = getattr(error, "msg", "the statement is too complex, or is not text")
    message = re.sub(r"line (\d+)", lambda found: f"line {int(found[1]) + offset}", message)
    binds = {a or b for a, b in _LOOKS_LIKE_BINDING.findall(block)}
    details = (message, offset + number, lines[number - 1].strip()[:120])
    return Statement(block, offset + 1, Names(binds=binds), syntax_error=details)


def _parse(source: str, offset: int, ends_cell: bool) -> list[Statement]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _statements(source, offset, ends_cell)


def _statements(source: str, offset: int, ends_cell: bool) -> list[Statement]:
    """Parse Python that starts `offset` lines into its cell, and drop what does nothing."""
    body = ast.parse(source).body
    lines = source.encode().split(b"\n")
    statements = []
    for node in (each for outer in body for each in _without_main_guard(outer)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            # Import one name at a time, so that `import missing, numpy` still imports numpy.
            for alias in list(node.names):
                node.names = [alias]
                text, line = ast.unparse(node), offset + node.lineno
                statements.append(Statement(text, line, names_in(text, node), "import"))
            continue
        after = lines[(node.end_lineno or 1) - 1][node.end_col_offset :].lstrip()
        is_shown = ends_cell and node is body[-1] and _has_value(node) and after[:1] != b";"
        if is_shown or not _does_nothing(node):
            decorators = getattr(node, "decorator_list", [])
            start = decorators[0].lineno if decorators else node.lineno
            segment = lines[start - 1 : node.end_lineno]
            segment[-1] = segment[-1][: node.end_col_offset]
            segment[0] = segment[0][node.col_offset :]
            is_indented = lines[start - 1][:1].isspace()
            text = ast.unparse(node) if is_indented else b"\n".join(segment).decode()
            is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            kind: Literal["stub", "definition", "other"]
            kind = "stub" if _is_stub(node) else "definition" if is_function else "other"
            names = names_in(text, node)
            names.binds |= {OUTPUT} if is_shown else set()
            statements.append(Statement(text, offset + start, names, kind, is_shown=is_shown))
    return statements


def _without_main_guard(node: ast.stmt) -> list[ast.stmt]:
    """Return the statements under `if __name__ == "__main__"`, or else the node itself.

    In a notebook that condition is always true, so those statements too can run one at a time.
    """
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return node.body
    return [node]


def _does_nothing(node: ast.stmt) -> bool:
    """Return whether a statement is a constant, a call of `check` or `hint`, or `if False`."""
    match node:
        case ast.Expr(ast.Constant() | ast.Call(func=ast.Name(id="check" | "hint"))):
            return True
        case ast.If(ast.Constant(False), orelse=[]):
            return True
    return False


def _has_value(node: ast.stmt) -> bool:
    """Return whether a statement is an expression whose value later cells may use as `_`."""
    match node:
        case ast.Expr(ast.Constant(value)):
            return isinstance(value, int | float)
    return isinstance(node, ast.Expr) and not _does_nothing(node)


def _is_stub(node: ast.AST) -> bool:
    """Return whether code is still a placeholder: only `...` or `raise NotImplementedError`."""
    match node:
        case ast.FunctionDef(body=body):
            code = [each for each in body if not _does_nothing(each)]
            return len(code) == 1 and _is_stub(code[0])
        case ast.ClassDef(body=body):  # a lesson may give the constructor
            code = [each for each in body if not _does_nothing(each)]
            methods = [each for each in code if getattr(each, "name", "") != "__init__"] or code
            return bool(methods) and all(map(_is_stub, methods))
        case ast.Raise(ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
        case ast.Assign(value=value):
            return _is_stub(value)
        case ast.Dict(values=parts) | ast.List(elts=parts) | ast.Tuple(elts=parts):
            return bool(parts) and all(map(_is_stub, parts))
    return isinstance(node, ast.Constant) and node.value is Ellipsis
