"""A student's definitions as text that can be changed in one place, leaving the rest as written."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

TOKEN = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|\d[\w.]*|\w+|[-+*/<>=!%@]=|\*\*|//|\S""")
_MOVE = 7
"""The tokens that it costs to move a statement past another, however long they are."""

# How tightly each kind of expression binds.
CHOICE, OR, AND, NOT, COMPARISON = 1, 2, 3, 4, 5
SUM, PRODUCT, SIGN, POWER, ATOM = 10, 11, 12, 13, 15
LEVELS = {"|": 6, "^": 7, "&": 8, "<<": 9, ">>": 9, "+": SUM, "-": SUM, "**": POWER}
LEVELS |= dict.fromkeys(["*", "/", "//", "%", "@"], PRODUCT) | {"or": OR, "and": AND}
_SYMBOLS = {"BitOr": "|", "BitXor": "^", "BitAnd": "&", "LShift": "<<", "RShift": ">>", "Add": "+"}
_SYMBOLS |= {"Sub": "-", "Pow": "**", "Mult": "*", "Div": "/", "FloorDiv": "//", "Mod": "%"}
_SYMBOLS |= {"MatMult": "@", "Or": "or", "And": "and", "Lt": "<", "LtE": "<=", "Gt": ">"}
_SYMBOLS |= {"GtE": ">=", "Eq": "==", "NotEq": "!=", "Is": "is", "IsNot": "is not", "In": "in"}
_SYMBOLS |= {"NotIn": "not in"}


class Change(NamedTuple):
    start: int
    end: int
    text: str
    kind: str
    """A key of `questions.QUESTIONS`."""
    line: int
    """The line to ask about."""
    subject: str
    """The student's own words that the question is about."""
    tokens: int
    doubt: float = 0
    """Counts as that many more tokens, for an edit that seldom undoes a real slip."""

    def apply(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


@dataclass(frozen=True)
class Setting:
    """What is known beside the code. It spares edits that cannot help."""

    names: frozenset[str] = frozenset()
    """The notebook's global names."""
    functions: tuple[str, ...] = ()
    """The student's right answers that take one argument."""
    banned: frozenset[str] = frozenset()
    """Words that no edit may bring in."""
    is_numerical: bool = True
    empty: tuple[int, ...] = ()
    """The positions of the arguments that are empty in the input at hand."""
    lines: tuple[int, ...] = ()
    """Those that the input at hand runs, if known. The last is where it ends."""


class Code:
    def __init__(self, source: str, setting: Setting) -> None:
        self.source, self.setting = source, setting
        self.lines = source.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.tree = ast.parse(source)
        self.parents: dict[Any, Any] = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }
        self._variables: dict[ast.AST, list[str]] = {}
        self._read: dict[ast.AST, set[str]] = {}

    def span(self, node: Any) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, number: int, column: int) -> int:
        line = self.lines[number - 1]  # the parser counts columns in bytes
        column = column if line.isascii() else len(line.encode()[:column].decode())
        return self.starts[number - 1] + column

    def text(self, node: ast.AST, at_least: int = 0) -> str:
        """A node's source, in brackets if it binds less tightly than its new place needs."""
        start, end = self.span(node)
        return bracketed(self.source[start:end], level(node) < at_least)

    def has_brackets(self, node: ast.AST) -> bool:
        start, end = self.span(node)
        return self.source[start - 1 : start] + self.source[end : end + 1] == "()"

    def throughout(self, node: Any, words: dict[str, str], kind: str, line: int) -> Change:
        """The same slip, wherever it is made within a node."""
        start, end = self.span(node)
        text = TOKEN.sub(lambda found: words.get(found[0], found[0]), self.source[start:end])
        return self.splice(start, end, text, kind, line, next(iter(words)))

    def put(self, node: Any, text: str, kind: str, binds: int = ATOM, subject: str = "") -> Change:
        start, end = self.span(node)
        text = bracketed(text, binds < self._needed(node) and not self.has_brackets(node))
        return self.splice(start, end, text, kind, node.lineno, subject)

    def put_between(self, left: Any, right: Any, old: str, new: str, kind: str) -> Change:
        """Another operator."""
        start, end = self.span(left)[1], self.span(right)[0]
        new = f" {new} " if new[0].isalpha() and f" {old} " not in self.source[start:end] else new
        gap = re.sub(r"\s+".join(map(re.escape, old.split())), new, self.source[start:end], count=1)
        return self.splice(start, end, gap, kind, left.end_lineno, old)

    def swap(self, one: Any, other: Any, kind: str) -> Change:
        (start, gap), (second, end) = self.span(one), self.span(other)
        first_text, second_text = (
            self.text(a, self._needed(b)) for a, b in ((one, other), (other, one))
        )
        text = second_text + self.source[gap:second] + first_text
        return self.splice(start, end, text, kind, one.lineno)

    def put_lines(self, first: int, last: int, lines: list[str], kind: str, line: int) -> Change:
        """With `last` before `first`, the lines go in before `first`."""
        start, end = self.starts[first - 1], self.starts[last]
        change = self.splice(start, end, "".join(f"{each}\n" for each in lines), kind, line)
        old, new = TOKEN.findall(self.source[start:end]), TOKEN.findall(change.text)
        is_reordered = old != new and sorted(old) == sorted(new)
        return change._replace(tokens=_MOVE) if is_reordered else change

    def splice(
        self, start: int, end: int, text: str, kind: str, line: int, subject: str = ""
    ) -> Change:
        was = self.source[start:end]
        return Change(start, end, text, kind, line, subject or was, _tokens_changed(was, text))

    def above(self, node: ast.AST) -> Iterator[Any]:
        while node in self.parents:
            yield (node := self.parents[node])

    def function(self, node: ast.AST) -> Any:
        """The outermost function around a node, or else the definition that it is part of."""
        around = [node, *self.above(node)]
        functions = [x for x in around if isinstance(x, ast.FunctionDef | ast.Lambda)]
        return functions[-1] if functions else around[-2]

    def variables(self, node: ast.AST) -> list[str]:
        """The parameters and variables of the function around a node."""
        function = self.function(node)
        if function not in self._variables:
            names = [x.arg for x in ast.walk(function) if isinstance(x, ast.arg)] + [
                x.id
                for x in ast.walk(function)
                if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)
            ]
            self._variables[function] = [x for x in dict.fromkeys(names) if x not in ("_", "self")]
        return self._variables[function]

    def parameters(self, node: ast.AST) -> list[str]:
        arguments = getattr(getattr(self.function(node), "args", None), "args", [])
        return [each.arg for each in arguments if each.arg != "self"]

    def empty(self, node: ast.AST) -> list[str]:
        """The empty parameters, if a node is in the answer itself, which follows its helpers."""
        names = self.parameters(node) if self.function(node) is self.tree.body[-1] else []
        return [name for position, name in enumerate(names) if position in self.setting.empty]

    def read(self, node: ast.AST) -> set[str]:
        """The names that the function around a node reads. A helper's namesakes are others."""
        function = self.function(node)
        if function not in self._read:
            names = [x for x in ast.walk(function) if isinstance(x, ast.Name)]
            self._read[function] = {x.id for x in names if isinstance(x.ctx, ast.Load)}
        return self._read[function]

    @cached_property
    def numpy(self) -> str:
        """What goes before a NumPy function's name."""
        return "numpy." if "numpy" in self.setting.names else "np."

    def _needed(self, node: ast.AST) -> int:
        match parent := self.parents.get(node):
            case ast.BinOp(op=ast.Pow()):
                return POWER + 1 if node is parent.left else SIGN
            case ast.BinOp():
                return level(parent) + (node is parent.right)
            case ast.BoolOp() | ast.Compare() | ast.IfExp():
                return level(parent) + 1
            case ast.UnaryOp():
                return level(parent)
            case ast.Attribute(value=owner) | ast.Subscript(value=owner) | ast.Call(func=owner):
                return ATOM if node is owner else 0
        return 0


@lru_cache(maxsize=20_000)  # a class writes the same few expressions
def _tokens_changed(was: str, now: str) -> int:
    counts = Counter(TOKEN.findall(now))
    counts.subtract(TOKEN.findall(was))
    added = sum(n for n in counts.values() if n > 0)
    return max(added, added - counts.total()) or 2  # what only moves counts as two


def symbol(operator: ast.AST) -> str:
    return _SYMBOLS[type(operator).__name__]


def level(node: ast.AST) -> int:
    match node:
        case ast.BinOp(op=operator) | ast.BoolOp(op=operator):
            return LEVELS[symbol(operator)]
        case ast.UnaryOp(op=operator):
            return NOT if isinstance(operator, ast.Not) else SIGN
        case ast.Compare():
            return COMPARISON
        case ast.IfExp() | ast.Lambda() | ast.NamedExpr():
            return CHOICE
    return ATOM


def bracketed(text: str, is_needed: bool) -> str:
    return f"({text})" if is_needed else text
