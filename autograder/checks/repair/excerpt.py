"""The definitions that a repair may change, and the way back from them to the student's cells."""

import ast
import difflib
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..data.repair import Edit, Repair, Slip
from ..notebook.program import Step
from .code import TOKEN, Change
from .questions import question

_MAX_LINES = 150
# An edited copy of such code could do harm where there is no sandbox, or wait and not count steps.
_HAS_EFFECTS = re.compile(r"\b(open|input|sleep|os|shutil|subprocess|Path|save\w*|to_csv)[.(]")


@dataclass(frozen=True)
class Excerpt:
    steps: list[Step]

    @classmethod
    def of(cls, name: str, latest: dict[str, Step], fixed: Collection[str]) -> "Excerpt | None":
        """An answer and its helpers. `latest` has each name's definition."""
        names = [name] if name in latest else []
        for each in names:
            names += sorted(latest[each].reads & latest.keys() - {*names, *fixed})
        # Helpers come first, because a class or a decorator needs them as it is defined.
        excerpt = cls(list(dict.fromkeys(latest[each] for each in reversed(names))))
        is_safe = names and not _HAS_EFFECTS.search(excerpt.source)
        return excerpt if is_safe and len(excerpt._places) <= _MAX_LINES else None

    @cached_property
    def source(self) -> str:
        return "".join(f"{line}\n" for step in self.steps for line in _as_written(step))

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        """The cell of each line, and its number there."""
        return [
            (step.cell.number, step.cell.first_line - 1 + step.statement.line + offset)
            for step in self.steps
            for offset in range(len(_as_written(step)))
        ]

    def slip(self, before: str, change: Change) -> Slip:
        """`before` is the source that the change was made to, which may have changes already."""
        lines, later = self.source.split("\n"), before.split("\n")
        plain, edited = [x.strip() for x in lines], [x.strip() for x in later]
        index = change.line - 1
        for _, start, end, first, last in _differences(plain, edited):
            if first <= change.line - 1 < last:
                index = min(start + change.line - 1 - first, max(end - 1, 0))
                if edited[change.line - 1] in plain and plain[index] != edited[change.line - 1]:
                    index = plain.index(edited[change.line - 1])
        index = min(index, len(self._places) - 1)
        return Slip(*self._places[index], lines[index], question(change, lines[index]))

    def repair(self, source: str) -> Repair:
        old, new = _definitions(self.source), _definitions(source)
        edits, offset = list[Edit](), 0
        for step, before, after in zip(self.steps, old, new):
            edits += _edits(before.split("\n"), after.split("\n"), *self._places[offset])
            offset += len(_as_written(step))
        changed = [after for before, after in zip(old, new) if before != after]
        was, now = _tokens(self.source), _tokens(source)
        differences = [
            (was[a:b], now[c:d]) for tag, a, b, c, d in _differences(was, now) if tag != "equal"
        ]
        tokens = sum(max(map(len, each)) for each in differences)
        own = set(_variables(self.source))
        summary = "; ".join(filter(None, (_summary(*each, own) for each in differences)))
        return Repair("\n\n\n".join(changed), edits, summary or "change the indentation", tokens)


def _as_written(step: Step) -> list[str]:
    """With the comment at the end of its last line, which a statement's source leaves out."""
    lines = step.statement.source.split("\n")
    written = step.cell.source.split("\n")[step.statement.line - 1 :][: len(lines)]
    is_same = written[:-1] == lines[:-1] and written and written[-1].startswith(lines[-1])
    return written if is_same and ";" not in written[-1][len(lines[-1]) :] else lines


def _definitions(source: str) -> list[str]:
    nodes, lines = ast.parse(source).body, source.rstrip("\n").split("\n")
    starts = [min(x.lineno for x in [node, *getattr(node, "decorator_list", [])]) for node in nodes]
    return ["\n".join(lines[a - 1 : b - 1]) for a, b in zip(starts, [*starts[1:], len(lines) + 1])]


def _edits(old: list[str], new: list[str], cell: int, first: int) -> Iterator[Edit]:
    """An added line has the number of the line that it goes before."""
    for tag, start, end, low, high in _differences(old, new):
        for offset in range(0 if tag == "equal" else max(end - start, high - low)):
            was = old[start + offset] if start + offset < end else ""
            now = new[low + offset] if low + offset < high else ""
            if was.strip() or now.strip():
                yield Edit(cell, first + min(start + offset, end), was, now)


def _differences(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    return list(difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes())


def _tokens(source: str) -> list[str]:
    """A change of indentation is a token too, as it is to Python."""
    tokens, margins = [], [0]
    for line in source.split("\n"):
        if words := [each for each in TOKEN.findall(line) if not each.startswith("#")]:
            margin = len(line) - len(line.lstrip())
            while margin != margins[-1]:
                is_deeper = margin > margins[-1]
                tokens.append("\t" if is_deeper else "\r")
                margins = [*margins, margin] if is_deeper else margins[:-1]
            tokens += words
    return tokens


def _variables(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _summary(was: list[str], now: list[str], own: set[str]) -> str:
    """Students choose their own names, so a variable is only `…`."""
    old, new = (
        " ".join("…" if each in own else each for each in tokens if each.strip())
        for tokens in (was, now)
    )
    old, new = (re.sub(r" (?=[.,:()\[\]])|(?<=[.(\[]) ", "", each) for each in (old, new))
    if old == new:
        return "another variable" if old else ""
    return f"`{old}` to `{new}`" if old and new else f"add `{new}`" if new else f"remove `{old}`"
