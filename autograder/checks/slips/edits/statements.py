"""Edits to whole statements: what they do with a value, and where they stand."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from .code import PRODUCT, SUM, Change, Code, symbol
from .operators import OTHER_OPERATORS

_LOOPS = (ast.For, ast.While)
_BLOCKS = (*_LOOPS, ast.If)


def edits(code: Code, node: ast.stmt) -> Iterator[Change]:
    """Yield the edits to a statement as a whole. Other modules edit the expressions inside it."""
    match node:
        case ast.AugAssign(target, operator, value):
            old, name = symbol(operator), code.text(target)
            for new in [*OTHER_OPERATORS.get(old, "").split()[:2], ""]:
                kind = "sign" if {old, new} == {"+", "-"} else "operator" if new else "update"
                yield code.put_between(target, value, f"{old}=", f"{new}=", kind)
            if isinstance(value, ast.Name):
                yield code.swap(target, value, "order")
            operand = code.text(value, SUM + 1 if old in "+-" else PRODUCT + 1)
            yield code.put(node, f"{name} = {name} {old} {operand}", "copy")
        case ast.Assign([target], value):
            if _in_loop(code, node):
                for new in ("+=", "-="):
                    yield code.put_between(target, value, "=", new, "update")
                yield code.put(node, f"{code.text(target)}.append({code.text(value)})", "update")
            if isinstance(value, ast.Call):
                word = getattr(value.func, "attr", code.text(value.func))
                yield code.put(node, code.text(value), "in_place", subject=word)
            if isinstance(value, ast.Name | ast.Constant) and not _in_loop(code, node):
                for start in ("[]", "0", 'float("inf")', '-float("inf")'):
                    yield code.put(value, start, "start")
        case ast.Expr(value):
            yield from _expression_edits(code, node, value)
        case ast.Return(value):
            yield from _return_edits(code, node, value)
        case ast.Break() | ast.Continue() | ast.Pass():
            for word in ("break", "continue", "pass"):
                yield code.put(node, word, "leaving")
            for result in _possible_results(code, node):
                yield code.put(node, f"return {result}", "leaving")
        case ast.If() | ast.While():
            yield from _if_and_while_edits(code, node)
        case ast.FunctionDef():
            yield from _function_edits(code, node)
    if not isinstance(node, ast.FunctionDef) and _has_own_lines(code, node):
        yield from _moves(code, node)


def _expression_edits(code: Code, node: ast.stmt, value: ast.expr) -> Iterator[Change]:
    """Yield edits that return or keep the value of an expression that is only printed, or lost."""
    text = code.text(value)
    match value:
        case ast.Call(ast.Name("print"), [*_, shown]):
            yield code.put(node, f"return {code.text(shown)}", "printed")
            return
        case ast.Compare(left, [ast.Eq()], [right]):
            yield code.put_between(left, right, "==", "=", "discarded")
        case ast.Call(ast.Attribute(owner, "append" | "extend"), [item]):
            yield code.put(node, f"{code.text(owner)} += ({code.text(item)},)", "type")
    yield code.put(node, f"return {text}", "discarded")
    for name in code.variables(node):
        if re.search(rf"\b{name}\b", text):
            yield code.put(node, f"{name} = {text}", "discarded")


def _return_edits(code: Code, node: ast.stmt, value: ast.expr | None) -> Iterator[Change]:
    for result in _possible_results(code, node):
        doubt = 3 if value and code.setting.is_numerical else 0
        yield code.put(node, f"return {result}", "result")._replace(doubt=doubt)
    if _in_loop(code, node):
        for word in ("continue", "break"):
            yield code.put(node, word, "leaving")
    match value:
        case ast.Call(ast.Attribute(ast.Name(name), word)) if name in code.variables(node):
            text = f"{code.text(value)}\n{_indent(code, node)}return {name}"
            yield code.put(node, text, "in_place", subject=word)
    if value and _in_loop(code, node):
        yield code.put(node, code.text(value), "leaving")


def _if_and_while_edits(code: Code, node: ast.If | ast.While) -> Iterator[Change]:
    """Yield edits that change the keyword, or add a statement at the end of the body."""
    start = code.span(node)[0]
    word = code.source[start:].split(None, 1)[0].partition("(")[0]
    for other in {"if": ["elif", "while"], "elif": ["if"], "while": ["if"]}.get(word, []):
        kind = "loop" if "while" in (word, other) else "branches"
        yield code.splice(start, start + len(word), other, kind, node.lineno)
    if word == "elif" and not node.orelse:
        yield code.splice(start, code.span(node.test)[1], "else", "condition", node.lineno)
    last = node.body[-1]
    if _has_own_lines(code, last) and (word == "while" or _in_loop(code, node)):
        endings = ["break", "continue"] if word != "while" else []
        counters = [x for x in code.variables(node) if x in code.text(node.test)]
        for ending in endings + [f"{name} {sign}= 1" for name in counters for sign in "+-"]:
            kind = "leaving" if ending in endings else "progress"
            yield _insert_after(code, last, ending, kind, node.lineno)


def _function_edits(code: Code, node: ast.FunctionDef) -> Iterator[Change]:
    """Yield edits that add something missing to a function.

    That is a guard for an empty argument, a last `return`, a copy of an argument that the function
    alters, or a starting value for a variable that it updates.
    """
    first, last = next((x for x in node.body if not _does_nothing(x)), node.body[0]), node.body[-1]
    last = next((x for x in reversed(node.body) if not _does_nothing(x)), last)
    if not _has_own_lines(code, first) or not _has_own_lines(code, last):
        return
    indent, results = _indent(code, first), _possible_results(code, first)
    for name in code.empty(first):
        for result in results:
            guard = [f"{indent}if not {name}:", f"{indent}{indent}return {result}"]
            blamed = code.setting.lines[-1] if code.setting.lines else first.lineno
            yield code.put_lines(first.lineno, first.lineno - 1, guard, "empty", blamed)
    if not isinstance(last, ast.Return):
        inner = [each.name for each in node.body if isinstance(each, ast.FunctionDef)]
        for result in [
            *results,
            *inner,
            *(each.arg for each in node.args.args if each.arg == "self"),
        ]:
            yield _insert_after(code, last, f"return {result}", "ending", last.lineno)._replace(
                doubt=1
            )
    for name in code.parameters(first):
        if line := next(filter(None, (_altering_line(x, name) for x in ast.walk(node))), 0):
            added = [f"{indent}{name} = {name}.copy()"]
            change = code.put_lines(first.lineno, first.lineno - 1, added, "alters", line)
            yield change._replace(subject=name)
    assigned = {x.target.id for x in ast.walk(node) if isinstance(x, ast.AugAssign)
                if isinstance(x.target, ast.Name)}  # fmt: skip
    for name in sorted(assigned - {each.arg for each in node.args.args}):
        line = next(n for n, x in enumerate(code.lines, 1) if re.search(rf"\b{name}\b", x))
        for start in ("0", "[]"):
            added = [f"{indent}{name} = {start}"]
            yield code.put_lines(first.lineno, first.lineno - 1, added, "start", line)


def _moves(code: Code, node: ast.stmt) -> Iterator[Change]:
    """Yield edits that remove a statement, or move it to another place."""
    parent: Any = code.parents[node]
    block = next(x for _, x in ast.iter_fields(parent) if isinstance(x, list) and node in x)
    index, indent = block.index(node), _indent(code, node)
    first, last, own_lines = node.lineno, node.end_lineno or 0, _reindented(code, node, indent)
    is_else = block is getattr(parent, "orelse", None)
    is_elif = code.lines[first - 1].lstrip().startswith("elif")
    opening = first - (is_else and len(block) == 1 and not is_elif)  # an emptied `else:` goes too
    if len(block) > 1 or is_else:
        change = code.put_lines(opening, last, [], "statement", first)
        tokens = min(change.tokens, 6) if first == last else change.tokens
        # Many edits can make a stray call harmless, but removing it is the clearest of them. So
        # its doubt cancels its size, and it is tried before them.
        yield change._replace(
            tokens=tokens, doubt=0.5 - tokens if isinstance(node, ast.Expr) else 0
        )
    if is_elif:
        return
    # Move it out of each block around it, to just after that block.
    for outer in code.above(node):
        if not isinstance(outer, _BLOCKS):
            break
        if len(block) > 1 or is_else:
            between = code.lines[last : outer.end_lineno]
            moved = between + _reindented(code, node, _indent(code, outer))
            kind = "inside" if isinstance(outer, _LOOPS) else "branch"
            yield code.put_lines(opening, outer.end_lineno or 0, moved, kind, first)
    # Move it out of its loop, to just before the loop.
    if isinstance(parent, _LOOPS) and len(block) > 1:
        moved = (
            _reindented(code, node, _indent(code, parent))
            + code.lines[parent.lineno - 1 : first - 1]
        )
        yield code.put_lines(parent.lineno, last, moved, "inside", first)
    if index and _has_own_lines(code, previous := block[index - 1]) and not _does_nothing(previous):
        earlier = code.lines[previous.lineno - 1 : first - 1]
        # Exchange it with the statement before. For a `return`, that would just remove the other.
        if not isinstance(node, ast.Return):
            yield code.put_lines(
                previous.lineno, last, own_lines + earlier, "timing", previous.lineno
            )
        # Move it into the end of the block before it, at each depth.
        while isinstance(previous, _BLOCKS):
            kind = "outside" if isinstance(previous, _LOOPS) else "branch"
            previous = (previous.orelse or previous.body)[-1]
            yield code.put_lines(
                first, last, _reindented(code, node, _indent(code, previous)), kind, first
            )
    # Move it into the start of each loop that follows it.
    for later in block[index + 1 :]:
        if isinstance(later, _LOOPS) and _has_own_lines(code, inner := later.body[0]):
            moved = code.lines[last : inner.lineno - 1] + _reindented(
                code, node, _indent(code, inner)
            )
            yield code.put_lines(first, inner.lineno - 1, moved, "outside", first)


def _altering_line(node: ast.AST, name: str) -> int:
    """The line of `node` if it may change the object called `name` in place, or else 0."""
    match node:
        case ast.Subscript(ast.Name(found), _, ast.Store() | ast.Del()) | ast.Expr(
            ast.Call(ast.Attribute(ast.Name(found)))
        ) if found == name:
            return node.lineno
        case ast.Expr(ast.Call(_, [ast.Name(found), *_])) if found == name:
            return node.lineno
    return 0


def _possible_results(code: Code, node: ast.AST) -> list[str]:
    """The expressions that the function around a node may be meant to return."""
    if code.setting.is_numerical:
        return code.variables(node)
    lengths = [f"len({name})" for name in code.parameters(node)]
    return ["0", "[]", "False", "True", *code.variables(node), *lengths, "1", "-1", "()", "None"]


def _insert_after(code: Code, node: ast.stmt, text: str, kind: str, line: int) -> Change:
    end = node.end_lineno or 0
    return code.put_lines(end + 1, end, [_indent(code, node) + text], kind, line)


def _reindented(code: Code, node: ast.stmt, indent: str) -> list[str]:
    lines = code.lines[node.lineno - 1 : node.end_lineno]
    return [indent + line.removeprefix(_indent(code, node)) for line in lines]


def _indent(code: Code, node: ast.stmt) -> str:
    line = code.lines[node.lineno - 1]
    return line[: len(line) - len(line.lstrip())]


def _has_own_lines(code: Code, node: ast.stmt) -> bool:
    """Whether a statement is indented and starts its line, unlike the body of `if x: y`."""
    return node.col_offset == len(_indent(code, node)) > 0


def _in_loop(code: Code, node: ast.AST) -> bool:
    return any(isinstance(each, _LOOPS) for each in code.above(node))


def _does_nothing(node: ast.stmt) -> bool:
    """Whether a statement is `pass`, or only a constant such as a docstring or `...`."""
    return (
        isinstance(node, ast.Pass)
        or isinstance(getattr(node, "value", 0), ast.Constant)
        and (isinstance(node, ast.Expr))
    )
