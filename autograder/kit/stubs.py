"""Code with its solutions, and the same code with stubs in their place."""

import ast
import re
import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import groupby

from ..errors import UserError
from .markers import Line, indent_of, is_comment, read_markers

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
RAISE = "raise NotImplementedError"
_SOLVED = ("given", "solution", "private")
_MAGIC = re.compile(r"(?m)^(?:%%.*|([ \t]*)%time +|([ \t]*)(\w+ *= *)?[%!](?! |=).*|.*\?[ \t]*)$")
_TIMED = re.compile(r"(?m)^([ \t]*)%time +")


def solved_text(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines if line.role in _SOLVED).strip("\n")


def shown_text(lines: list[Line]) -> str:
    """All that students see of these lines, without the stubs."""
    return "\n".join(line.text for line in lines if line.role in ("given", "prompt")).strip("\n")


def parse(source: str) -> ast.Module:
    """Python with IPython's magics, whose lines keep their numbers. Raises `SyntaxError`."""

    def plain(found: re.Match[str]) -> str:
        return "" if found[2] is None else f"{found[2]}{found[3] or ''}get_ipython()"

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(source)
        except SyntaxError:
            return ast.parse(_MAGIC.sub(plain, _TIMED.sub(r"\1", source)))


def tree_of(lines: list[Line]) -> ast.Module:
    """The solved code, in which line n is `lines[n - 1]`."""
    try:
        return parse("\n".join(line.text if line.role in _SOLVED else "" for line in lines))
    except SyntaxError as error:
        raise UserError(
            f"it is not Python: {error.msg}, in `{(error.text or '').strip()}`."
        ) from None


def span(node: ast.stmt) -> range:
    """The positions of a statement's lines, with its decorators."""
    first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", []))])
    return range(first - 1, node.end_lineno or first)


def body_of(node: Definition) -> range:
    """The positions of a definition's lines below its docstring."""
    first = node.body[0]
    has_docstring = ast.get_docstring(node) is not None
    return range(span(first).stop if has_docstring else span(first).start, span(node).stop)


def is_secret(line: Line) -> bool:
    return line.role in ("solution", "private")


def marked(lines: list[Line], positions: range, role: str = "solution") -> list[Line]:
    """With the solved lines at these positions as one region, which takes in any that it meets."""
    met = {lines[n].region for n in positions} - {0}
    region = min(met, default=-positions.start - 1)
    return [
        replace(line, role=role, region=region)  # type: ignore[arg-type]
        if n in positions and line.role in _SOLVED
        else replace(line, region=region if line.region in met else line.region)
        for n, line in enumerate(lines)
    ]


def widened(lines: list[Line]) -> list[Line]:
    """A solution that is part of a statement, or the head of a block, takes in all of it."""
    for node in (each for each in ast.walk(tree_of(lines)) if isinstance(each, ast.stmt)):
        inner = getattr(node, "body", None)
        end = max(span(inner[0]).start, node.lineno) if inner else span(node).stop
        head = [x for x in lines[span(node).start : end] if not is_comment(x.text) and x.text]
        is_whole = all(x.role != "given" for x in lines[span(node).start : span(node).stop])
        if (secret := next(filter(is_secret, head), None)) and not is_whole:
            lines = marked(lines, span(node), secret.role)
    return lines


def with_bodies_marked(lines: list[Line], node: Definition) -> list[Line]:
    """With a function's body as a solution, or the body of each method of a class."""
    if node.body[0].lineno == node.lineno:
        raise UserError(f"{node.name} is on one line. Put its body on a line of its own.")
    if not isinstance(node, ast.ClassDef):
        body = body_of(node)
        start = body.start
        while is_comment(lines[start - 1].text) or not lines[start - 1].text.strip():
            start -= 1
        return marked(lines, range(start, body.stop))
    for each in (x for x in node.body if isinstance(x, Definition)):
        is_private = each.name.startswith("_") and not each.name.endswith("__")
        lines = (
            marked(lines, span(each), "private") if is_private else with_bodies_marked(lines, each)
        )
    return lines


def stub_text(lines: list[Line], at_the_top: Callable[[list[Line], bool], list[str]]) -> str:
    """The code as students get it.

    `at_the_top` gives the statements that stand for a solution outside any definition. It is given
    that solution's lines, and told whether they are outside every block too.
    """
    inside = {n for x in _definitions(tree_of(lines)) for n in span(x)[1:] if x.col_offset == 0}
    heads = {x.lineno - 1 for x in tree_of(lines).body}
    texts: list[str] = []
    for _, group in groupby(enumerate(lines), _run_of):
        positions, run = zip(*group)
        code = [(n, x) for n, x in zip(positions, run) if is_secret(x) and _is_code(x.text)]
        prompt = [line.text for line in run if line.role == "prompt"]
        if run[0].role == "given":
            texts += [line.text for line in run]
        elif not code or not any(line.role == "solution" for line in run):
            texts += filter(str.strip, prompt)
        else:
            margin = min((x.text[: indent_of(x.text)] for _, x in code), key=len)
            stub = [RAISE] if code[0][0] in inside else at_the_top([*run], code[0][0] in heads)
            texts += _in_place_of(prompt, stub, margin)
    return _with_no_empty_block(re.sub(r"\n{4,}", "\n\n\n", "\n".join(texts)).strip("\n"))


def _run_of(numbered: tuple[int, Line]) -> str:
    """Solutions with no given line between them get one stub."""
    role = numbered[1].role
    return "stub" if role in ("solution", "private", "prompt") else role


def _in_place_of(prompt: list[str], stub: list[str], margin: str) -> list[str]:
    """The lecturer's prompt if it has code of its own, and otherwise its comments and our stub."""
    prompt = "\n".join(prompt).strip("\n").split("\n") if "".join(prompt).strip() else []
    code = [text.strip() for text in prompt if _is_code(text)]
    is_bare = all(re.fullmatch(rf"{RAISE}(\(\))?|pass|\.\.\.", each) for each in code)
    if code and (not is_bare or (stub == [RAISE] and RAISE in "".join(code))):
        return prompt
    comments = [text for text in prompt if not _is_code(text)] or [f"{margin}# YOUR CODE HERE"]
    return comments + [margin + each for each in stub]


def _with_no_empty_block(text: str) -> str:
    """A block that held only private lines gets a `pass`."""
    lines = text.split("\n")
    for _ in range(len(lines)):
        try:
            parse("\n".join(lines))
            break
        except SyntaxError as error:
            if not (found := re.match(r"expected an indented block.* line (\d+)", error.msg)):
                break  # the lecturer's prompt may be a form to fill in
            start = int(found[1]) - 1
            end = next(n for n in range(start, len(lines)) if re.search(r":\s*(#.*)?$", lines[n]))
            lines.insert(end + 1, " " * (indent_of(lines[start]) + 4) + "pass")
    return "\n".join(lines)


def _is_code(text: str) -> bool:
    return bool(text.strip()) and not is_comment(text)


def _definitions(tree: ast.AST) -> Iterator[Definition]:
    return (node for node in ast.walk(tree) if isinstance(node, Definition))


def stripped_module(source: str, answers: Collection[str] = ()) -> str:
    """A module as students may have it: with stubs for its solutions, and for these `answers`.

    It must still be possible to import it, so a solution outside a function is just left out.
    """
    lines = read_markers(source)
    named = [name for name in answers if re.search(rf"(?m)^(def|class) {name}\b", source)]
    if not named and all(line.role == "given" for line in lines):
        return source
    lines = widened(lines)
    for node in (each for each in tree_of(lines).body if isinstance(each, Definition)):
        if node.name in named and all(lines[n].role == "given" for n in span(node)):
            lines = with_bodies_marked(lines, node)
    return stub_text(lines, lambda run, is_outermost: [] if is_outermost else ["pass"]) + "\n"
