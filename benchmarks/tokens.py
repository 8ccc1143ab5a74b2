"""The size of a repair, by Python's own tokeniser and not by the grader's count."""

import ast
import difflib
import io
import tokenize

_UNSEEN = (tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER)


def changed_tokens(attempt: str, repair: str) -> int:
    """Tokens added, removed or replaced. Line ends and changes of indentation count."""
    old, total = _definitions(attempt), 0
    for name, source in _definitions(repair).items():
        matcher = difflib.SequenceMatcher(None, _tokens(old[name]), _tokens(source), autojunk=False)
        blocks = matcher.get_opcodes()
        total += sum(max(b - a, d - c) for tag, a, b, c, d in blocks if tag != "equal")
    return total


def _definitions(source: str) -> dict[str, str]:
    nodes = [x for x in ast.parse(source).body if isinstance(x, ast.FunctionDef | ast.ClassDef)]
    return {node.name: f"{ast.get_source_segment(source, node)}\n" for node in nodes}


def _tokens(source: str) -> list[tuple[int, str]]:
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return [(each.type, each.string.strip()) for each in tokens if each.type not in _UNSEEN]
