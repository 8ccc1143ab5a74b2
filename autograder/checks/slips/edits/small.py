"""Every small edit of some code, the smallest first."""

import ast
from collections.abc import Iterator

from . import additions, names, operators, statements
from .code import TOKEN, Change, Code, Setting
from .questions import QUESTIONS

MAX_TOKENS = 15
_Rank = tuple[float, int, int]
_RANKS = {kind: rank for rank, kind in enumerate(QUESTIONS)}
_COUNTS = ("off_by_one", "constant", "fixed", "extra", "options", "variable", "count", "boundary")


def small_edits(source: str, setting: Setting) -> dict[str, Change]:
    """Each new source, with the change that makes it. `source` ends in a line break."""
    found: dict[str, Change] = {}
    code, banned = Code(source, setting), setting.banned - {*TOKEN.findall(source)}
    for _, change in sorted(_changes(code), key=lambda each: each[0]):
        if change.tokens <= MAX_TOKENS and not (banned and banned & {*TOKEN.findall(change.text)}):
            found.setdefault(change.apply(source), change)
    found.pop(source, None)
    return found


def _rank(change: Change, read: set[str]) -> _Rank:
    """An early line can often make up for a slip further down, so a later line is likelier."""
    is_missed = change.kind in ("variable", "fixed") and change.text.isidentifier()
    is_missed &= change.text not in read  # a variable that nothing uses yet
    return change.tokens + change.doubt - is_missed / 2, _RANKS[change.kind], -change.line


def _changes(code: Code) -> Iterator[tuple[_Rank, Change]]:
    for statement in ast.walk(code.tree):
        if isinstance(statement, ast.stmt) and _has_run(code, statement):
            read = code.read(statement)
            yield from ((_rank(each, read), each) for each in statements.edits(code, statement))
            for node in _expressions(statement):
                changes = [*operators.edits(code, node), *names.edits(code, node)]
                changes += [each._replace(doubt=1.5) for each in additions.edits(code, node)]
                if code.parents[node] is statement:
                    changes += names.repeated(code, node)
                yield from ((_rank(each, read), _in_context(code, node, each)) for each in changes)


def _has_run(code: Code, node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.Raise() | ast.Assert() | ast.ClassDef():
            return False
    body = getattr(node, "body", None)
    last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno or 0
    lines = code.setting.lines
    is_function = isinstance(node, ast.FunctionDef)
    return is_function or not lines or any(node.lineno <= each <= last for each in lines)


def _expressions(node: ast.AST) -> Iterator[ast.expr]:
    """A statement's own, without what is only shown to a reader."""
    for label, parts in ast.iter_fields(node):
        for part in parts if isinstance(parts, list) else [parts]:
            match part:
                case ast.stmt() | ast.JoinedStr() | ast.pattern():
                    continue
                case ast.Call(ast.Name("print")) if isinstance(node, ast.Expr):
                    continue
                case ast.AST() if label not in ("annotation", "returns", "decorator_list"):
                    yield from [part] if isinstance(part, ast.expr) else []
                    yield from _expressions(part)


def _in_context(code: Code, node: ast.expr, change: Change) -> Change:
    """The same change to a number is another slip in a loop's range, an index or a divisor."""
    if change.kind not in _COUNTS:
        return change
    for child, parent in zip([node, *code.above(node)], code.above(node)):
        match parent:
            case ast.For(iter=header) | ast.comprehension(iter=header) | ast.While(test=header):
                is_count = change.kind != "variable" or "range" in code.text(header)
                return change._replace(kind="loop") if child is header and is_count else change
            case ast.keyword(arg="axis"):
                return change._replace(kind="axis")
            case ast.Subscript(ast.Attribute(attr="c_" | "r_")):
                break
            case ast.Subscript(slice=index) if child is index:
                kind = "slice" if ":" in code.text(index) else "index"
                return change._replace(kind=kind, subject=code.text(parent))
            case ast.BinOp(op=ast.Div(), right=divisor) if child is divisor:
                return change._replace(kind="divisor", subject=code.text(divisor))
            case ast.stmt():
                break
    return change
