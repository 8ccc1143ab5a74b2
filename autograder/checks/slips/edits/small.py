"""Listing every small edit of some code, in the order in which the search should try them."""

import ast
from collections.abc import Iterator

from . import additions, names, operators, statements
from .code import TOKEN, Change, Code, Setting
from .questions import QUESTIONS

MAX_TOKENS = 15
"""An edit that changes more tokens than this is not small. The edits of one repair share it."""
_Rank = tuple[float, int, int]
_KIND_ORDER = {kind: rank for rank, kind in enumerate(QUESTIONS)}
_KINDS_THAT_DEPEND_ON_PLACE = (
    "off_by_one",
    "constant",
    "fixed",
    "extra",
    "options",
    "variable",
    "count",
    "boundary",
)


def small_edits(source: str, setting: Setting) -> dict[str, Change]:
    """Map each edited source to the change that makes it, with the smallest and likeliest first.

    `source` must end in a line break.
    """
    found: dict[str, Change] = {}
    code, banned = Code(source, setting), setting.banned - {*TOKEN.findall(source)}
    ranked = sorted(_changes(code), key=lambda x: (x[1].line not in setting.suspects, x[0]))
    for _, change in ranked:
        if change.tokens <= MAX_TOKENS and not (banned and banned & {*TOKEN.findall(change.text)}):
            found.setdefault(change.apply(source), change)
    found.pop(source, None)
    return found


def _rank(change: Change, names_read: set[str]) -> _Rank:
    """The key that sorts changes: by size and doubt, then by kind, then with later lines first.

    A change that brings in a variable which nothing reads yet moves up a little. Later lines come
    first because an edit to an early line can often make up for a slip further down, and would then
    point at the wrong line.
    """
    uses_unread_variable = change.kind in ("variable", "fixed") and change.text.isidentifier()
    uses_unread_variable &= change.text not in names_read
    return (
        change.tokens + change.doubt - uses_unread_variable / 2,
        _KIND_ORDER[change.kind],
        -change.line,
    )


def _changes(code: Code) -> Iterator[tuple[_Rank, Change]]:
    for statement in ast.walk(code.tree):
        if isinstance(statement, ast.stmt) and _is_worth_editing(code, statement):
            names_read = code.read(statement)
            yield from (
                (_rank(each, names_read), each) for each in statements.edits(code, statement)
            )
            for node in _expressions(statement):
                changes = [*operators.edits(code, node), *names.edits(code, node)]
                # An addition fits almost anywhere, so it ranks below other edits of its size.
                changes += [each._replace(doubt=1.5) for each in additions.edits(code, node)]
                if code.parents[node] is statement:
                    changes += names.repeated(code, node)
                place = _telling_place(code, node)
                for each in changes:
                    placed = _with_kind_for_place(code, *place, each) if place else each
                    yield _rank(each, names_read), placed


def _is_worth_editing(code: Code, node: ast.stmt) -> bool:
    """Whether a statement is of a kind that is edited and, if that is known, ran on this input."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Raise() | ast.Assert() | ast.ClassDef():
            return False
    body = getattr(node, "body", None)
    last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno or 0
    lines = code.setting.lines
    is_function = isinstance(node, ast.FunctionDef)
    return is_function or not lines or any(node.lineno <= each <= last for each in lines)


def _expressions(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the expressions in a statement, but not those in the statements nested inside it.

    Annotations, decorators, patterns, f-strings and `print` statements are left out too.
    """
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


def _telling_place(code: Code, node: ast.expr) -> tuple[ast.AST, ast.AST] | None:
    """The nearest loop header, axis, index or divisor that holds a node, and then its parent."""
    for child, parent in zip([node, *code.above(node)], code.above(node)):
        match parent:
            case ast.For(iter=header) | ast.comprehension(iter=header) | ast.While(test=header):
                return (child, parent) if child is header else None
            case ast.Subscript(ast.Attribute(attr="c_" | "r_")) | ast.stmt():
                break
            case ast.keyword(arg="axis"):
                return child, parent
            case ast.Subscript(slice=part) | ast.BinOp(op=ast.Div(), right=part) if child is part:
                return child, parent
    return None


def _with_kind_for_place(code: Code, child: ast.AST, parent: ast.AST, change: Change) -> Change:
    """Give a change the kind that suits its place, so that the student gets a better question.

    For example, adding 1 asks about the loop inside `range(...)`, and about the entries in an
    index.
    """
    if change.kind not in _KINDS_THAT_DEPEND_ON_PLACE:
        return change
    match parent:
        case ast.keyword():
            return change._replace(kind="axis")
        case ast.Subscript():
            kind = "slice" if ":" in code.text(child) else "index"
            return change._replace(kind=kind, subject=code.text(parent))
        case ast.BinOp():
            return change._replace(kind="divisor", subject=code.text(child))
    is_count = change.kind != "variable" or "range" in code.text(child)
    return change._replace(kind="loop") if is_count else change
