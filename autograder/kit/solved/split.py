"""Finds the answers in a notebook's code, and gives each function a piece of its own."""

import ast
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from ...checks.analysis.names import names_in
from ...checks.analysis.statements import split_statements
from ..markers import Line, is_comment
from ..stubs import (
    Definition,
    is_secret,
    marked,
    parse,
    span,
    tree_of,
    widened,
    with_bodies_marked,
)
from .pieces import Piece
from .read import in_cell

_RUN_AS_A_WHOLE = re.compile(r"\s*%%(?!time\b|capture\b)")


def split_answers(pieces: list[Piece], listed: Collection[str]) -> list[Piece]:
    """The names in `listed` are answers too, even if nothing marks them."""
    for name in listed:
        _mark_by_name(name, pieces)
    for piece in (each for each in pieces if each.role == "given" and each.secret):
        with in_cell(piece.cell):
            piece.lines = widened(piece.lines)
    for piece in (each for each in pieces if each.role == "given" and each.secret):
        piece.lines = _with_needed_lines_asked_for(piece, pieces)
    split: list[Piece] = []
    for piece in pieces:
        if piece.role != "given" or not (piece.secret or piece.is_answer_cell):
            split.append(piece)
        elif _RUN_AS_A_WHOLE.match(piece.solved) or not piece.secret.strip():
            split.append(replace(piece, role="code"))
        else:
            with in_cell(piece.cell):
                split += _split(piece, names_told(piece, pieces) | set(listed))
    return split


def names_told(piece: Piece, pieces: list[Piece]) -> set[str]:
    """The names that students know they must use: those that code reads, and those in prose.

    A word in prose counts if it is set as code, or could be no ordinary word.
    """
    told, set_since = set(piece.told), set[str]()
    for each in pieces[pieces.index(piece) :]:
        for statement in split_statements(_code_that_follows(each)):
            told |= (statement.names.reads | statement.names.alters) - set_since
            set_since |= statement.names.binds if each is not piece else set()
        set_since |= {x for s in each.statements for x in s.names.binds if each is not piece}
    prompts = "\n".join(line.text for line in piece.lines if line.role == "prompt")
    told |= {name for each in split_statements(prompts) for name in each.names.binds}
    texts = [each.shown for each in pieces[: pieces.index(piece)] if each.role == "prose"]
    texts += [line.text for line in piece.lines if not is_secret(line) and is_comment(line.text)]
    for text in texts:
        for code in re.findall(r"`+([^`]+)`+|<(?:code|tt)>(.*?)</|\*\*(\w+)\*\*", text):
            told |= set(re.findall(r"\w+", " ".join(code)))
        told |= set(re.findall(r"\w*[A-Za-z0-9]_\w+|\w+(?=\()", text))
    return told


def _code_that_follows(piece: Piece) -> str:
    """All that may use an answer, other than another answer. A stub's blocks may be empty."""
    if piece.role in ("test", "author"):
        quoted = re.findall(r"""(?:agrees|exercise)\(\s*["'](\w+)|student\.(\w+)""", piece.test)
        return "\n".join([*(f"print({a or b})" for a, b in quoted), piece.test])
    if piece.role not in ("given", "function", "code"):
        return ""
    shown = (re.sub(r"\S.*", "pass", x.text) if is_secret(x) else x.text for x in piece.lines)
    text = "\n".join(x for x, line in zip(shown, piece.lines) if line.role != "prompt")
    with suppress(SyntaxError):
        parse(text)
        return text
    tree = tree_of(piece.lines) if piece.secret else ast.Module([], [])
    used = {
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Load)
        and piece.lines[node.lineno - 1].role == "given"
    }
    return f"print({', '.join(sorted(used))})"


def _mark_by_name(name: str, pieces: list[Piece]) -> None:
    homes = [
        x
        for x in pieces
        if x.role == "given"
        and any(name in s.names.binds for s in x.statements if s.kind != "import")
    ]
    if any(re.search(rf"\b{name}\b", x.secret) and _sets_in_secret(name, x) for x in homes):
        return
    for piece in homes:
        with in_cell(piece.cell):
            nodes = tree_of(piece.lines).body
            definitions = [x for x in nodes if isinstance(x, Definition) and x.name == name]
            for node in definitions:
                if not any(is_secret(piece.lines[n]) for n in span(node)):
                    piece.lines = with_bodies_marked(piece.lines, node)
            if not definitions and piece is homes[0]:
                piece.lines = marked(piece.lines, _lines_that_make(name, piece, pieces))
                piece.told.add(name)
        vars(piece).pop("statements", None)


def _sets_in_secret(name: str, piece: Piece) -> bool:
    return any(
        name in x.names.binds and is_secret(piece.lines[x.line - 1]) for x in piece.statements
    )


def _lines_that_make(name: str, piece: Piece, pieces: list[Piece]) -> range:
    """From the statements that only lead up to a value, to the last that changes it."""
    nodes = tree_of(piece.lines).body
    names = [names_in(ast.unparse(node), node) for node in nodes]
    writing = [
        n
        for n, each in enumerate(names)
        if name in each.binds | each.alters
        or re.match(rf"{name}\.(fit|append)", ast.unparse(nodes[n]))
    ]
    elsewhere = {x for p in pieces if p is not piece for s in p.statements for x in s.names.reads}
    first, last = writing[0], writing[-1]
    while first and isinstance(nodes[first - 1], ast.Assign):
        before, used = names[first - 1], {x for each in names[first : last + 1] for x in each.reads}
        is_a_step = before.reads and before.binds <= used and not before.binds & elsewhere
        if not is_a_step or re.search(r"load|read_|random", ast.unparse(nodes[first - 1])):
            break
        first -= 1
    return range(span(nodes[first]).start, span(nodes[last]).stop)


def _with_needed_lines_asked_for(piece: Piece, pieces: list[Piece]) -> list[Line]:
    """Private lines become a solution if the students' code could not run without them.

    A solution that only imports is private: it asks nothing of students.
    """
    lines, tree = piece.lines, tree_of(piece.lines)
    asks = any(line.role == "solution" for line in lines)
    shown = [each.shown for each in pieces[: pieces.index(piece) + 1] if each.role != "prose"]
    given = {name for text in shown for x in split_statements(text) for name in x.names.binds}
    used = {
        x for p in pieces for s in split_statements(_code_that_follows(p)) for x in s.names.reads
    }
    roles = {}
    for region in {line.region for line in lines if is_secret(line)}:
        own = [
            x
            for x in ast.walk(tree)
            if isinstance(x, ast.stmt) and lines[x.lineno - 1].region == region
        ]
        top = [x for x in own if x in tree.body]
        sets = {name for x in top for name in names_in(ast.unparse(x), x).binds}
        in_function = len(top) == 0 and any(isinstance(x, ast.Return | ast.Assign) for x in own)
        if own and all(isinstance(x, ast.Import | ast.ImportFrom) for x in own):
            is_needed = bool(sets & used - given)
            roles[region] = "given" if is_needed else "private"
        elif (sets & used - given) or (not asks and (piece.is_answer_cell or in_function)):
            roles[region] = "solution"
    return [replace(x, role=roles.get(x.region, x.role)) if is_secret(x) else x for x in lines]  # type: ignore[arg-type]


def _split(piece: Piece, told: set[str]) -> Iterator[Piece]:
    lines = _with_signatures_given(piece.lines, told)
    nodes, start = tree_of(lines).body, 0

    def part(stop: int, name: str = "") -> Iterator[Piece]:
        own = lines[start:stop]
        asks = any(x.role == "solution" and x.text.strip() and not is_comment(x.text) for x in own)
        if any(x.text.strip() for x in own):
            yield replace(
                piece,
                role="function" if name else "code" if asks else "given",
                lines=own,
                name=name,
            )

    is_preamble = True
    for node in nodes:
        inner = [lines[n] for n in span(node)]
        has_a_stub = (
            inner[0].role == "given" or node.name in _prompted(lines)
            if isinstance(node, Definition)
            else False
        )
        if isinstance(node, Definition) and has_a_stub and any(x.role == "solution" for x in inner):
            if not is_preamble:
                first = span(node).start
                while (
                    first > start
                    and is_comment(lines[first - 1].text)
                    and lines[first - 1].role == "given"
                ):
                    first -= 1
                yield from part(first)
                start = first
            stop = span(node).stop
            while stop < len(lines) and _belongs_above(lines[stop], lines[stop - 1]):
                stop += 1
            yield from part(stop, node.name)
            start, is_preamble = stop, True
        elif any(x.role == "solution" for x in inner) or (
            inner[0].role == "given" and not isinstance(node, ast.Import | ast.ImportFrom)
        ):
            is_preamble = False
    yield from part(len(lines))


def _belongs_above(line: Line, above: Line) -> bool:
    """Whether a line below a function's last statement is still the function's."""
    is_its_prompt = line.role == "prompt" and line.region == above.region
    return is_its_prompt or line.role == "scheme" or not line.text.strip() or line.text[0] in " \t"


def _prompted(lines: list[Line]) -> set[str]:
    """The functions for which the lecturer's prompt has a stub."""
    prompts = "\n".join(line.text for line in lines if line.role == "prompt")
    return set(re.findall(r"(?m)^(?:def|class) (\w+)", prompts))


def _with_signatures_given(lines: list[Line], told: set[str]) -> list[Line]:
    """Where a solution holds a whole function that students are told of, they get its signature.

    What else that solution holds is then private, unless they are told of that too.
    """
    prompted = _prompted(lines)
    whole = [
        node
        for node in tree_of(lines).body
        if isinstance(node, Definition)
        and lines[node.lineno - 1].role == "solution"
        and node.name in told
    ]
    regions = {lines[node.lineno - 1].region for node in whole}
    if len(whole) == 1 and whole[0].name in prompted:
        return _with_the_rest_private(lines, regions, whole, told)
    lines = [
        replace(x, text="") if x.role == "prompt" and x.region in regions and prompted else x
        for x in lines
    ]
    lines = _with_the_rest_private(lines, regions, whole, told)
    for node in whole:
        given = [
            replace(x, role="given", region=0) if n in span(node) and is_secret(x) else x
            for n, x in enumerate(lines)
        ]
        lines = with_bodies_marked(given, node)
    return lines


def _with_the_rest_private(
    lines: list[Line], regions: set[int], functions: list[Definition], told: set[str]
) -> list[Line]:
    asked = {
        n
        for node in tree_of(lines).body
        if node.lineno in [each.lineno for each in functions]
        or (isinstance(node, ast.Assign) and names_in(ast.unparse(node), node).binds & told)
        for n in span(node)
    }
    return [
        replace(x, role="private")
        if x.role == "solution" and x.region in regions and n not in asked
        else x
        for n, x in enumerate(lines)
    ]
