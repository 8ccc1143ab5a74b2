"""Tells a student why a test failed, without showing anything of a hidden test."""

import ast
import difflib
import re
from dataclasses import dataclass

from ...checks.analysis.imports import parsed
from ...checks.notebook.cells import read_text
from ...checks.verdict import Slip
from .align import Placed
from .run import Ran

_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_MAX_SLIPS = 3


@dataclass(frozen=True)
class Explainer:
    """Explains the failed tests of one notebook."""

    ran: dict[Placed, Ran]
    files: dict[str, bytes]
    """These are the student's own files."""

    def error(self, test: Placed, work: list[Placed]) -> tuple[list[str], list[Slip]]:
        """Return messages about a test that raised an error, and the student's lines to look at.

        `work` has the student's cells that the test marks.
        """
        ran = self.ran[test]
        kind, text, _ = ran.error
        lines = [(cell, line) for cell, line in ran.places if isinstance(cell, Placed)]
        is_public = all(_is_public(cell, line) for cell, line in lines or [(test, 0)])
        tells_error = is_public or self._is_known_name(_undefined(ran))
        slips = self._errors_above(test, work) + self._slip(ran, with_message=tells_error)
        slips = list(dict.fromkeys(slips))[-_MAX_SLIPS:]
        if ran.was_stopped:
            return [*map(str, slips), f"The test was stopped, because {text}."], slips
        line = _line_in(test, lines[0][1]) if lines and lines[0][0] is test else 0
        if code := _statement_at(test, line):
            start = f"The test failed at `{code}`"
        else:
            start = "The test failed" if is_public else "A hidden test failed"
        error = _error(ran) if tells_error else kind
        messages = [f"{start}." if error == "AssertionError" else f"{start} with {error}"]
        values = ran.values[:4] if is_public else []
        messages += [f"`{part[:200]}` was `{value[:300]}`." for part, value in values]
        return [*map(str, slips), *messages], slips

    def complaint(self, test: Placed, line: int, text: str) -> str:
        """Return the message about a test that wrote to standard error."""
        if not _is_public(test, line):
            return "A hidden test reported a problem."
        text = re.sub(r"(?m)^\S+:\d+: (\w*Warning: .*)(\n  .*)?", r"\1", text)  # without its file
        return f"The test reported: {text.strip()[:400]}"

    def _errors_above(self, test: Placed, work: list[Placed]) -> list[Slip]:
        """Return the errors in the test's answers, and in cells that should have set its names."""
        cells, causes = list(self.ran), []
        lacking = {_undefined(self.ran[test])}
        for cell in reversed(cells[: cells.index(test)]):
            ran = self.ran[cell]
            is_answer = cell in work and cell.role != "own"
            if ran.error and cell.is_edited and (is_answer or lacking & _names_set(cell)):
                lacking.add(_undefined(ran))
                causes.append(self._slip(ran, with_message=True))
        return [slip for each in causes[:_MAX_SLIPS][::-1] for slip in each]

    def _slip(self, ran: Ran, with_message: bool) -> list[Slip]:
        """Return the last line of the student's own on the way to an error, if there is one."""
        for origin, line in reversed(ran.places):
            if isinstance(origin, str) and origin in self.files:
                number, file, source = 0, origin, read_text(self.files[origin])
            elif isinstance(origin, Placed) and origin.is_edited:
                number, file, source = origin.number, "", origin.source
                line = _line_in(origin, line)
            else:
                continue
            if ran.error[0] == "CellTimeoutError":
                cause = "This was running when the time ran out."
            else:
                cause = f"This raised {_error(ran) if with_message else ran.error[0]}"
            lines = source.split("\n")
            if 0 < line <= len(lines):
                return [Slip(number, line, lines[line - 1][:200], cause, file)]
        return []

    def _is_known_name(self, name: str) -> bool:
        """Return whether a name is in the handout or in the student's own code."""
        texts = [text for cell in self.ran if cell.master for text in cell.master.released]
        texts += [cell.source for cell in self.ran if cell.is_edited]
        return bool(name) and any(name in re.findall(r"\w+", text) for text in texts)


def _statement_at(cell: Placed, line: int) -> str:
    """Return the simple statement that a line is part of, on one line, unless some is hidden."""
    lines, first, last = cell.source.split("\n"), line, line
    for node in ast.walk(parsed(cell.source)):
        is_simple = not hasattr(node, "body")
        if (
            isinstance(node, ast.stmt)
            and is_simple
            and node.lineno <= line <= (node.end_lineno or 0)
        ):
            first, last = node.lineno, node.end_lineno or line
    if not line or _hidden_lines(cell) & set(range(first, last + 1)):
        return ""
    return " ".join(each.strip() for each in lines[first - 1 : last])[:300]


def _line_in(cell: Placed, line: int) -> int:
    """Turn the kernel's number of a line into the cell's own, or 0 if that cannot be known."""
    code = cell.source.lstrip()
    if not line or code.startswith("%%"):
        return 0
    return line + cell.source[: len(cell.source) - len(code)].count("\n")


def _hidden_lines(cell: Placed) -> set[int]:
    """Return the numbers of the lines that are not in the cell as it is handed out."""
    if not (cell.master and cell.master.released) or cell.is_edited:
        return set()
    lines = [each.strip() for each in cell.source.split("\n")]
    given = [each.strip() for each in cell.master.released[0].split("\n")]
    blocks = difflib.SequenceMatcher(None, lines, given, autojunk=False).get_matching_blocks()
    visible = {start + n for start, _, size in blocks for n in range(size)}
    return {n + 1 for n, line in enumerate(lines) if line and n not in visible}


def _is_public(cell: Placed, line: int) -> bool:
    """Return whether a line, as the kernel numbers it, surely comes before any hidden part.

    After a hidden part, even a line that students can see may work on hidden values.
    """
    hidden = _hidden_lines(cell)
    return not hidden or 0 < _line_in(cell, line) < min(hidden)


def _names_set(cell: Placed) -> set[str]:
    return {name for statement in cell.statements for name in statement.names.binds}


def _undefined(ran: Ran) -> str:
    found = _UNDEFINED.match(ran.error[1]) if ran.error[0] == "NameError" else None
    return found[1] if found else ""


def _error(ran: Ran) -> str:
    kind, text, _ = ran.error
    text = re.sub(r" \(\d+\.py, line \d+\)$", "", text)  # the kernel's name for the cell
    return ": ".join(filter(None, [kind, " ".join(text.split())[:400]]))
