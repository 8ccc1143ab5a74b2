"""Reading a formula as it is written on paper, in Python, in light LaTeX, or by SymPy."""

import re
from collections.abc import Collection

from .evaluate import CONSTANTS, FUNCTIONS
from .notation import GREEK, plain, spelling
from .tree import IMPLIED, BadFormula, Node, call, number

_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<word>[A-Za-z][A-Za-z0-9_]*)"
    r"|(?P<sign>\.(?:T|transpose\(\))(?!\w)|\|\||[-+*/^@·.,()\[\]|'_]))"
)
_CALCULUS = re.compile(
    r"[∫∂∇]|\b(diff|derivative|integrate|integral|int|partial|nabla|grad|gradient|limit)(?![a-z])",
    re.IGNORECASE,
)
_LEIBNIZ = re.compile(r"\bd(\^\(?\d\)?)?\s*\w*\)?\s*/\s*\(?\s*d\s*[A-Za-z]")
_SAME_FUNCTION = {"ln": "log", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_SAME_FUNCTION |= {"maximum": "max", "minimum": "min", "expit": "sigmoid", "matmul": "dot"}
_SAME_FUNCTION |= {"sgn": "sign", "inverse": "inv", "tr": "trace", "identity": "eye"}
_MAX_DEPTH, _MAX_TOKENS, _MAX_ENTRIES = 40, 400, 50
_E = Node("name", text="e")

Token = tuple[str, str]
"""Its kind (`number`, `name`, `function` or `sign`), and its text."""
_JOINED: Token = ("joined", "")
"""Stands between two tokens that were written with no space, as in `2x`."""


def parse(text: str, names: Collection[str] | None = None, ignore_case: bool = False) -> Node:
    """With the question's `names`, a word such as `Xw` is a product. With None, it is one name.

    With `ignore_case`, `n` stands for `N` unless both are among the names.
    """
    text = plain(text)
    if _CALCULUS.search(text) or (_LEIBNIZ.search(text) and "d" not in (names or ())):
        raise BadFormula("it has a derivative or an integral that is still to be worked out")
    parser = _Parser(_tokens(text, names, ignore_case))
    tree = parser.sum()
    if parser.next != ("sign", ""):
        raise BadFormula(f"`{parser.next[1]}` is out of place")
    return tree


def _tokens(text: str, names: Collection[str] | None, ignore_case: bool) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while position < len(text.rstrip()):
        if not (found := _TOKEN.match(text, position)):
            raise BadFormula(f"`{text[position:].strip()[0]}` has no meaning in a formula")
        position = found.end()
        if found["word"]:
            is_called = text[position:].lstrip().startswith("(")
            first, *rest = _words(spelling(found["word"]), names, ignore_case, is_called)
            follows_a_digit = found[0][0].isalpha() and tokens and tokens[-1][0] == "number"
            tokens += [_JOINED] * bool(follows_a_digit) + [first]
            tokens += [token for each in rest for token in (_JOINED, each)]
        else:
            tokens.append((str(found.lastgroup), found[0].strip().replace("transpose()", "T")))
    if len(tokens) > _MAX_TOKENS:
        raise BadFormula("it is too long")
    return tokens


def _words(
    word: str, names: Collection[str] | None, ignore_case: bool, is_called: bool
) -> list[Token]:
    """Split a run of letters into names and functions, the longest first."""
    if names is None:
        is_a_name = not _function(word) or not (is_called or word.islower())
        return [("name", word) if is_a_name else ("function", _function(word))]
    tokens: list[Token] = []
    known, rest = {*names, *CONSTANTS, *GREEK.values()}, word
    while rest:
        for start in (rest[:length] for length in range(len(rest), 0, -1)):
            if rest[len(start) :][:1].isdigit():
                continue
            if ignore_case and start not in names and start.swapcase() in names:
                tokens.append(("name", start.swapcase()))
            elif start not in names and _function(start):
                tokens.append(("function", _function(start)))
            elif start == "sigma" == rest and is_called and start not in names:
                tokens.append(("function", "sigmoid"))
            elif (
                start in known or len(start) == 1 or re.fullmatch(r"\w\d+", start) and start == word
            ):
                tokens.append(("name", start))
            else:
                continue
            rest = rest[len(start) :]
            break
        else:
            raise BadFormula(f"`{word}` is not a name or a function that it may use")
    strangers = [text for kind, text in tokens if kind == "name" and text not in known]
    if len(word) > 2 and len(strangers) > 1:
        raise BadFormula(f"`{word}` is not a name or a function that it may use")
    return tokens


def _function(word: str) -> str:
    name = _SAME_FUNCTION.get(word.lower(), word.lower())
    return name if name in FUNCTIONS else ""


class _Parser:
    """Each method reads one level of precedence, from the loosest to the tightest."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens: list[Token] = []
        self._depth = 0
        self._joined: set[int] = set()
        """How many tokens are left when the next is joined to the one before."""
        for token in reversed(tokens):
            if token == _JOINED:
                self._joined.add(len(self._tokens))
            else:
                self._tokens.append(token)
        self._open = [""]
        """The brackets and bars that have been opened and not yet closed."""

    @property
    def next(self) -> Token:
        return self._tokens[-1] if self._tokens else ("sign", "")

    def _take(self, *signs: str) -> str:
        """Consume the next token if it is one of these signs, and give it."""
        kind, text = self.next
        return self._tokens.pop()[1] if kind == "sign" and text and text in signs else ""

    def sum(self) -> Node:
        left = self._product()
        while sign := self._take("+", "-"):
            left = Node(sign, (left, self._product()))
        return left

    def _product(self) -> Node:
        left = self._signed()
        while (sign := self._take("*", "/", "@", "·", ".")) or self._starts_a_factor():
            if not sign and self.next[0] == "number" and left.operation == "number":
                raise BadFormula(f"there is no sign between {left} and {self.next[1]}")
            operation = {"": "*", "·": "@", ".": "@"}.get(sign, sign)
            left = Node(operation, (left, self._signed()), "" if sign else IMPLIED)
        return left

    def _starts_a_factor(self) -> bool:
        kind, text = self.next
        return (
            kind != "sign" or text in ("(", "[") or (text in ("|", "||") and text != self._open[-1])
        )

    def _signed(self) -> Node:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise BadFormula("it is nested too deeply")
        if sign := self._take("+", "-"):
            node = Node("negative", (self._signed(),)) if sign == "-" else self._signed()
        else:
            node = self._suffixed(self._atom())
        self._depth -= 1
        return node

    def _suffixed(self, node: Node) -> Node:
        """With the powers, transposes, methods and indices that follow it."""
        while True:
            ahead = self._tokens[::-1][:3]
            if sign := self._take(".T", "'"):
                node = Node(".T", (node,), sign)
            elif ahead[:2] == [("sign", "^"), ("name", "T")]:
                del self._tokens[-2:]
                node = Node("^T", (node,))
            elif self._take("^"):
                exponent = self._signed()
                while node == _E and self._exponent_goes_on():
                    exponent = Node("*", (exponent, self._signed()), IMPLIED)
                is_transpose = exponent == Node("name", text="T")
                node = Node("^T", (node,)) if is_transpose else Node("^", (node, exponent))
            elif [kind for kind, _ in ahead[1:2]] == ["function"] and ahead[0] == ("sign", "."):
                del self._tokens[-2:]
                node = call(ahead[1][1], node, *self._arguments())
            elif node.operation == "name" and _is_an_index(ahead):
                del self._tokens[-3:]
                node = Node("index", (node,), ahead[1][1])
            else:
                return node

    def _exponent_goes_on(self) -> bool:
        """Whoever writes `e^-2z` means `e^(-2z)`, although `x^2y` is a square times y."""
        return len(self._tokens) in self._joined and self.next[0] == "name" and self.next[1] != "e"

    def _atom(self) -> Node:
        if not self._tokens:
            raise BadFormula("it ends too soon")
        kind, text = self._tokens.pop()
        if kind in ("number", "name"):
            return Node(kind, text=text)
        if kind == "function":
            return self._call(text)
        if text in ("(", "["):
            parts = self._until(")" if text == "(" else "]")
            return parts[0] if len(parts) == 1 else Node("list", tuple(parts))
        if text == "|":
            return call("abs", *self._until(text))
        if text == "||":
            return self._norm(self._until(text))
        raise BadFormula(f"`{text}` is out of place")

    def _until(self, closing: str) -> list[Node]:
        """The parts between commas, as far as this bracket."""
        self._open.append(closing)
        parts = [self.sum()]
        while self._take(","):
            parts.append(self.sum())
        if len(parts) > _MAX_ENTRIES:
            raise BadFormula("it is too long")
        if not self._take(closing):
            raise BadFormula(f"a closing `{closing}` is missing")
        self._open.pop()
        return parts

    def _arguments(self) -> list[Node]:
        if not self._take("("):
            raise BadFormula("a method needs brackets")
        return [] if self._take(")") else self._until(")")

    def _norm(self, inside: list[Node]) -> Node:
        """Its order may stand before or after a power, as in `||v||_2^2`."""
        order = [self._atom()] if self._take("_") else []
        power = self._signed() if not order and self._take("^") else None
        order += [self._atom()] if power and self._take("_") else []
        norm = call("norm", *inside, *(x for x in order if x != number(2)))
        return Node("^", (norm, power)) if power else norm

    def _call(self, function: str) -> Node:
        """`sin(x)`, `sin 2x` or `sin^2 x`."""
        power = self._atom() if self._take("^") else None
        if power and not (power.operation == "number" or power.operation == "name"):
            raise BadFormula(f"it is not clear what this power of {function} means")
        if self._take("("):
            node = call(function, *self._until(")"))
        else:
            argument = self._signed()
            while self.next[0] == "name" and function != "sqrt":
                argument = Node("*", (argument, self._signed()))
            node = call(function, argument)
        return Node("^", (node, power)) if power else node


def _is_an_index(tokens: list[Token]) -> bool:
    texts = [text for _, text in tokens]
    return len(texts) == 3 and texts[::2] == ["[", "]"] and texts[1].isdigit()
