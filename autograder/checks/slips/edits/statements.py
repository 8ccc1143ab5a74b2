"""Edits to whole statements: what they do with a value, and where they stand."""

import ast
import re
from collections.abc import Iterator
from itertools import permutations
from typing import Any

from .code import PRODUCT, SUM, Change, Code, symbol
from .operators import OTHER_OPERATORS

_LOOPS = (ast.For, ast.While)
_BLOCKS = (*_LOOPS, ast.If)


def edits(code: Code, node: ast.stmt) -> Iterator[Change]:
    """Of a statement that has run."""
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
            yield from _discarded(code, node, value)
        case ast.Return(value):
            yield from _returned(code, node, value)
        case ast.Break() | ast.Continue() | ast.Pass():
            for word in ("break", "continue", "pass"):
                yield code.put(node, word, "leaving")
            for result in _results(code, node):
                yield code.put(node, f"return {result}", "leaving")
        case ast.If() | ast.While():
            yield from _branch(code, node)
        case ast.FunctionDef():
            yield from _function(code, node)
    if not isinstance(node, ast.FunctionDef) and _has_own_lines(code, node):
        yield from _moved(code, node)


def _discarded(code: Code, node: ast.stmt, value: ast.expr) -> Iterator[Change]:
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


def _returned(code: Code, node: ast.stmt, value: ast.expr | None) -> Iterator[Change]:
    for result in _results(code, node):
        doubt = 3 if value and code.setting.is_numerical else 0
        yield code.put(node, f"return {result}", "result")._replace(doubt=doubt)
    if _in_loop(code, node):
        for word in ("continue", "break"):
            yield code.put(node, word, "leaving")
    match value:
        case ast.Call(ast.Attribute(ast.Name(name), word)) if name in code.variables(node):
            text = f"{code.text(value)}\n{_margin(code, node)}return {name}"
            yield code.put(node, text, "in_place", subject=word)
    if value and _in_loop(code, node):
        yield code.put(node, code.text(value), "leaving")


def _branch(code: Code, node: ast.If | ast.While) -> Iterator[Change]:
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
            yield _after(code, last, ending, kind, node.lineno)
        if isinstance(test := node.test, ast.Compare) and word != "while":
            for kept, new in permutations([test.left, test.comparators[0]]):
                if isinstance(kept, ast.Name):
                    text = f"{kept.id} = {code.text(new)}"
                    yield _after(code, last, text, "remembered", node.lineno)


def _function(code: Code, node: ast.FunctionDef) -> Iterator[Change]:
    first, last = next((x for x in node.body if not _is_idle(x)), node.body[0]), node.body[-1]
    last = next((x for x in reversed(node.body) if not _is_idle(x)), last)
    if not _has_own_lines(code, first) or not _has_own_lines(code, last):
        return
    margin, results = _margin(code, first), _results(code, first)
    for name in code.empty(first):
        for result in results:
            guard = [f"{margin}if not {name}:", f"{margin}{margin}return {result}"]
            blamed = code.setting.lines[-1] if code.setting.lines else first.lineno
            yield code.put_lines(first.lineno, first.lineno - 1, guard, "empty", blamed)
    if not isinstance(last, ast.Return):
        inner = [each.name for each in node.body if isinstance(each, ast.FunctionDef)]
        for result in [
            *results,
            *inner,
            *(each.arg for each in node.args.args if each.arg == "self"),
        ]:
            yield _after(code, last, f"return {result}", "ending", last.lineno)._replace(doubt=1)
    for name in code.parameters(first):
        if line := next(filter(None, (_altering_line(x, name) for x in ast.walk(node))), 0):
            added = [f"{margin}{name} = {name}.copy()"]
            change = code.put_lines(first.lineno, first.lineno - 1, added, "alters", line)
            yield change._replace(subject=name)
    assigned = {x.target.id for x in ast.walk(node) if isinstance(x, ast.AugAssign)
                if isinstance(x.target, ast.Name)}  # fmt: skip
    for name in sorted(assigned - {each.arg for each in node.args.args}):
        line = next(n for n, x in enumerate(code.lines, 1) if re.search(rf"\b{name}\b", x))
        for start in ("0", "[]"):
            added = [f"{margin}{name} = {start}"]
            yield code.put_lines(first.lineno, first.lineno - 1, added, "start", line)


def _moved(code: Code, node: ast.stmt) -> Iterator[Change]:
    parent: Any = code.parents[node]
    block = next(x for _, x in ast.iter_fields(parent) if isinstance(x, list) and node in x)
    index, margin = block.index(node), _margin(code, node)
    first, last, own = node.lineno, node.end_lineno or 0, _lines(code, node, margin)
    is_else = block is getattr(parent, "orelse", None)
    is_elif = code.lines[first - 1].lstrip().startswith("elif")
    opening = first - (is_else and len(block) == 1 and not is_elif)  # the `else:` goes with it
    if len(block) > 1 or is_else:
        change = code.put_lines(opening, last, [], "statement", first)
        tokens = min(change.tokens, 6) if first == last else change.tokens
        # Many edits make a stray call harmless, and all of them mean that it should go.
        yield change._replace(
            tokens=tokens, doubt=0.5 - tokens if isinstance(node, ast.Expr) else 0
        )
    if is_elif:
        return
    for outer in code.above(node):  # out of each block around it, to its far end
        if not isinstance(outer, _BLOCKS):
            break
        if len(block) > 1 or is_else:
            between = code.lines[last : outer.end_lineno]
            moved = between + _lines(code, node, _margin(code, outer))
            kind = "inside" if isinstance(outer, _LOOPS) else "branch"
            yield code.put_lines(opening, outer.end_lineno or 0, moved, kind, first)
    if isinstance(parent, _LOOPS) and len(block) > 1:
        moved = (
            _lines(code, node, _margin(code, parent)) + code.lines[parent.lineno - 1 : first - 1]
        )
        yield code.put_lines(parent.lineno, last, moved, "inside", first)
    if index and _has_own_lines(code, previous := block[index - 1]) and not _is_idle(previous):
        earlier = code.lines[previous.lineno - 1 : first - 1]
        if not isinstance(node, ast.Return):  # which would only remove the other in disguise
            yield code.put_lines(previous.lineno, last, own + earlier, "timing", previous.lineno)
        while isinstance(previous, _BLOCKS):  # into the end of the block before it
            kind = "outside" if isinstance(previous, _LOOPS) else "branch"
            previous = (previous.orelse or previous.body)[-1]
            yield code.put_lines(
                first, last, _lines(code, node, _margin(code, previous)), kind, first
            )
    for later in block[index + 1 :]:  # into the start of a loop that follows
        if isinstance(later, _LOOPS) and _has_own_lines(code, inner := later.body[0]):
            moved = code.lines[last : inner.lineno - 1] + _lines(code, node, _margin(code, inner))
            yield code.put_lines(first, inner.lineno - 1, moved, "outside", first)


def _altering_line(node: ast.AST, name: str) -> int:
    match node:
        case ast.Subscript(ast.Name(found), _, ast.Store() | ast.Del()) | ast.Expr(
            ast.Call(ast.Attribute(ast.Name(found)))
        ) if found == name:
            return node.lineno
        case ast.Expr(ast.Call(_, [ast.Name(found), *_])) if found == name:
            return node.lineno
    return 0


def _results(code: Code, node: ast.AST) -> list[str]:
    """What a function may be meant to return."""
    if code.setting.is_numerical:
        return code.variables(node)
    lengths = [f"len({name})" for name in code.parameters(node)]
    return ["0", "[]", "False", "True", *code.variables(node), *lengths, "1", "-1", "()", "None"]


def _after(code: Code, node: ast.stmt, text: str, kind: str, line: int) -> Change:
    end = node.end_lineno or 0
    return code.put_lines(end + 1, end, [_margin(code, node) + text], kind, line)


def _lines(code: Code, node: ast.stmt, margin: str) -> list[str]:
    lines = code.lines[node.lineno - 1 : node.end_lineno]
    return [margin + line.removeprefix(_margin(code, node)) for line in lines]


def _margin(code: Code, node: ast.stmt) -> str:
    line = code.lines[node.lineno - 1]
    return line[: len(line) - len(line.lstrip())]


def _has_own_lines(code: Code, node: ast.stmt) -> bool:
    return node.col_offset == len(_margin(code, node)) > 0


def _in_loop(code: Code, node: ast.AST) -> bool:
    return any(isinstance(each, _LOOPS) for each in code.above(node))


def _is_idle(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.Pass)
        or isinstance(getattr(node, "value", 0), ast.Constant)
        and (isinstance(node, ast.Expr))
    )
