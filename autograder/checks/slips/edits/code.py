"""Tools to change a student's code in one place, and leave the rest exactly as it was written."""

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
_TOKENS_PER_MOVE = 7
"""Moving a statement past another counts as this many tokens, however long they are."""

# The level of each kind of expression is its precedence: a higher one binds more tightly. CHOICE is
# `a if b else c` or a lambda. ATOM is anything that never needs brackets, such as a name or a call.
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
    """One edit, which replaces the characters of a source from `start` to `end` with `text`."""

    start: int
    end: int
    text: str
    kind: str
    """What sort of slip the edit would undo. It is a key of `questions.QUESTIONS`."""
    line: int
    """The number of the line to ask the student about, in the source that is changed."""
    subject: str
    """The piece of the student's code that the question may quote."""
    tokens: int
    """The size of the edit: about how many tokens it adds, removes or replaces."""
    doubt: float = 0
    """This is added to `tokens` for ranking. It is high for edits that seldom undo a real slip."""

    def apply(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


@dataclass(frozen=True)
class Setting:
    """What is known about an answer besides its source, used to skip edits that cannot help."""

    names: frozenset[str] = frozenset()
    """The global names of the notebook that the answer can use."""
    functions: tuple[str, ...] = ()
    """The names of the student's passing answers that take one argument. An edit may call them."""
    banned: frozenset[str] = frozenset()
    """No edit may bring in these words, because the exercise forbids them."""
    is_numerical: bool = True
    """Whether to try the edits that suit arrays and formulas, or those that suit lists."""
    empty: tuple[int, ...] = ()
    """The positions of the arguments that are empty in the input being tried."""
    lines: tuple[int, ...] = ()
    """The lines that the input being tried runs, then the line where it ends. It may be empty."""
    suspects: tuple[int, ...] = ()
    """The lines that the search by values is sure of. Edits to them are tried first."""


class Code:
    """A parsed source, with methods that look things up in it and build a `Change` to it.

    The source itself is never altered. A `kind`, `line` or `subject` is passed on to the `Change`.
    """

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
        self._spans: dict[ast.AST, tuple[int, int]] = {}
        self._functions: dict[ast.AST, ast.AST] = {}
        self._variables: dict[ast.AST, list[str]] = {}
        self._names_read: dict[ast.AST, set[str]] = {}

    def span(self, node: Any) -> tuple[int, int]:
        """The positions in `source` of a node's first character, and of the one after its last."""
        if node not in self._spans:
            start = self._offset(node.lineno, node.col_offset)
            self._spans[node] = start, self._offset(node.end_lineno, node.end_col_offset)
        return self._spans[node]

    def _offset(self, number: int, column: int) -> int:
        line = self.lines[number - 1]  # the parser counts columns in bytes
        column = column if line.isascii() else len(line.encode()[:column].decode())
        return self.starts[number - 1] + column

    def text(self, node: ast.AST, at_least: int = 0) -> str:
        """A node's source, put in brackets if its level of precedence is below `at_least`."""
        start, end = self.span(node)
        return bracketed(self.source[start:end], at_least > 0 and level(node) < at_least)

    def has_brackets(self, node: ast.AST) -> bool:
        start, end = self.span(node)
        return self.source[start - 1 : start] + self.source[end : end + 1] == "()"

    def throughout(self, node: Any, words: dict[str, str], kind: str, line: int) -> Change:
        """Replace each token that is a key of `words` with its value, everywhere in a node."""
        start, end = self.span(node)
        text = TOKEN.sub(lambda found: words.get(found[0], found[0]), self.source[start:end])
        return self.splice(start, end, text, kind, line, next(iter(words)))

    def put(self, node: Any, text: str, kind: str, binds: int = ATOM, subject: str = "") -> Change:
        """Replace a node with `text`, whose level is `binds`, in brackets if it needs them."""
        start, end = self.span(node)
        if binds < ATOM and binds < self._level_needed(node) and not self.has_brackets(node):
            text = f"({text})"
        return self.splice(start, end, text, kind, node.lineno, subject)

    def put_between(self, left: Any, right: Any, old: str, new: str, kind: str) -> Change:
        """Replace the operator `old`, between the nodes `left` and `right`, with `new`."""
        start, end = self.span(left)[1], self.span(right)[0]
        new = f" {new} " if new[0].isalpha() and f" {old} " not in self.source[start:end] else new
        gap = re.sub(r"\s+".join(map(re.escape, old.split())), new, self.source[start:end], count=1)
        return self.splice(start, end, gap, kind, left.end_lineno, old)

    def swap(self, one: Any, other: Any, kind: str) -> Change:
        """Exchange two nodes, of which `one` must come first in the source."""
        (start, gap), (second, end) = self.span(one), self.span(other)
        first_text, second_text = (
            self.text(a, self._level_needed(b)) for a, b in ((one, other), (other, one))
        )
        text = second_text + self.source[gap:second] + first_text
        return self.splice(start, end, text, kind, one.lineno)

    def put_lines(self, first: int, last: int, lines: list[str], kind: str, line: int) -> Change:
        """Replace the lines from `first` to `last`, inclusive, with `lines`.

        If `last` is `first - 1`, nothing is removed, and the new lines go in before `first`.
        """
        start, end = self.starts[first - 1], self.starts[last]
        change = self.splice(start, end, "".join(f"{each}\n" for each in lines), kind, line)
        old, new = TOKEN.findall(self.source[start:end]), TOKEN.findall(change.text)
        is_reordered = old != new and sorted(old) == sorted(new)
        return change._replace(tokens=_TOKENS_PER_MOVE) if is_reordered else change

    def splice(
        self, start: int, end: int, text: str, kind: str, line: int, subject: str = ""
    ) -> Change:
        """Replace the characters from `start` to `end`. The subject is by default the old text."""
        was = self.source[start:end]
        return Change(start, end, text, kind, line, subject or was, _tokens_changed(was, text))

    def above(self, node: ast.AST) -> Iterator[Any]:
        """Yield the nodes that contain a node, from its parent outwards."""
        while node in self.parents:
            yield (node := self.parents[node])

    def function(self, node: ast.AST) -> Any:
        """The outermost function around a node, or else the definition that it is part of."""
        if node not in self._functions:
            around = [node, *self.above(node)]
            functions = [x for x in around if isinstance(x, ast.FunctionDef | ast.Lambda)]
            self._functions[node] = functions[-1] if functions else around[-2]
        return self._functions[node]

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
        """The names of the positional parameters of the function around a node, without `self`."""
        arguments = getattr(getattr(self.function(node), "args", None), "args", [])
        return [each.arg for each in arguments if each.arg != "self"]

    def empty(self, node: ast.AST) -> list[str]:
        """The parameters that are empty in the input being tried.

        They are known only for a node in the answer itself, which is the last definition in the
        source. A node in a helper gets none.
        """
        names = self.parameters(node) if self.function(node) is self.tree.body[-1] else []
        return [name for position, name in enumerate(names) if position in self.setting.empty]

    def read(self, node: ast.AST) -> set[str]:
        """The names that are read in the function around a node. Other functions do not count."""
        function = self.function(node)
        if function not in self._names_read:
            names = [x for x in ast.walk(function) if isinstance(x, ast.Name)]
            self._names_read[function] = {x.id for x in names if isinstance(x.ctx, ast.Load)}
        return self._names_read[function]

    @cached_property
    def numpy(self) -> str:
        """The prefix for a NumPy function: `numpy.` if the answer can use that, or else `np.`."""
        return "numpy." if "numpy" in self.setting.names else "np."

    def _level_needed(self, node: ast.AST) -> int:
        """The lowest level of precedence that can stand in a node's place without brackets."""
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


@lru_cache(maxsize=20_000)  # different students write many of the same expressions
def _tokens_changed(was: str, now: str) -> int:
    """The number of tokens added, or the number removed, whichever is greater."""
    counts = Counter(TOKEN.findall(now))
    counts.subtract(TOKEN.findall(was))
    added = sum(n for n in counts.values() if n > 0)
    return max(added, added - counts.total()) or 2  # reordering alone counts as two


def symbol(operator: ast.AST) -> str:
    return _SYMBOLS[type(operator).__name__]


def level(node: ast.AST) -> int:
    """The precedence of an expression: the higher it is, the more tightly the expression binds."""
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
