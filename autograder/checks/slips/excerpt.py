"""The part of a notebook that the search may edit, and how its lines map to the student's cells."""

import ast
import difflib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..analysis.steps import Step
from ..verdict import Edit, Repair, Slip
from .edits.code import TOKEN, Change
from .edits.questions import question
from .search import Version

_MAX_LINES = 150
"""An answer is not searched if it has more lines than this, with its helpers."""
_FIXED_SUMMARIES = {
    "inside": "move a statement out of its loop",
    "outside": "move a statement into a loop",
    "branch": "move a statement into or out of a branch",
    "timing": "exchange two statements",
    "statement": "remove a statement",
    "brackets": "move the brackets",
    "order": "exchange two operands",
    "arguments": "exchange two arguments",
    "exchanged": "exchange two variables",
    "sequence": "exchange two parts",
}
"""These kinds of edit are summarised in words, since a list of their tokens would say little."""
# Code that uses files or processes is not searched, since an edited copy could do harm where there
# is no sandbox. Nor is code that waits, since a limit on the lines run would not stop it.
HAS_EFFECTS = re.compile(
    r"\b(open|input|sleep|Path|save\w*|to_csv)\(|\b(os|shutil|subprocess|Path)\."
)


@dataclass(frozen=True)
class Excerpt:
    """The definitions of an answer and its helpers, as one source for the search to edit."""

    steps: list[Step]

    @classmethod
    def of(
        cls, name: str, defined: dict[str, Step], exercises: Collection[str]
    ) -> "Excerpt | None":
        """The excerpt for the answer `name`, or None if it is missing, too long or unsafe to edit.

        `defined` has each name's last definition. Helpers that are themselves `exercises` are left
        out, because each is searched by itself.
        """
        names = [name] if name in defined else []
        for each in names:
            helpers = {near for read in defined[each].reads for near in _spelt_like(read, defined)}
            names += sorted(helpers - {*names, *exercises})
        # Helpers come first, because a class or a decorator needs them as it is defined.
        excerpt = cls(list(dict.fromkeys(defined[each] for each in reversed(names))))
        is_safe = names and not HAS_EFFECTS.search(excerpt.source)
        return excerpt if is_safe and len(excerpt._places) <= _MAX_LINES else None

    @cached_property
    def source(self) -> str:
        return "".join(f"{line}\n" for step in self.steps for line in _as_written(step))

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        """For each line of `source`, the number of its cell and its line number in that cell."""
        return [
            (step.cell.number, step.cell.first_line - 1 + step.statement.line + offset)
            for step in self.steps
            for offset in range(len(_as_written(step)))
        ]

    def slip(self, before: str, change: Change) -> Slip:
        """The line and the question that the student is shown for one change.

        `before` is the source that the change was made to, which may have earlier changes in it.
        """
        lines, later_lines = self.source.split("\n"), before.split("\n")
        original, edited = [x.strip() for x in lines], [x.strip() for x in later_lines]
        # Earlier changes may have added, removed or moved lines, so find the student's own line.
        index = change.line - 1
        for _, start, end, first, last in _differences(original, edited):
            if first <= change.line - 1 < last:
                index = min(start + change.line - 1 - first, max(end - 1, 0))
                if (
                    edited[change.line - 1] in original
                    and original[index] != edited[change.line - 1]
                ):
                    index = original.index(edited[change.line - 1])
        index = min(index, len(self._places) - 1)
        file = self.steps[0].cell.script
        return Slip(*self._places[index], lines[index], question(change, lines[index]), file)

    def lines_at(self, is_wanted: Callable[[Slip], bool]) -> tuple[int, ...]:
        """The numbers, in `source`, of the lines whose places are wanted."""
        slips = (Slip(*place, "", "", self.steps[0].cell.script) for place in self._places)
        return tuple(number for number, slip in enumerate(slips, 1) if is_wanted(slip))

    def repair(self, version: Version) -> Repair:
        """Describe how a version differs from the student's code, line by line and in summary."""
        old, new = _split_definitions(self.source), _split_definitions(version.source)
        edits, offset = list[Edit](), 0
        for step, before, after in zip(self.steps, old, new):
            edits += _line_edits(before.split("\n"), after.split("\n"), *self._places[offset])
            offset += len(_as_written(step))
        changed = [after for before, after in zip(old, new) if before != after]
        variables = set(_assigned_names(self.source))
        summary = "; ".join(sorted(_summary(*each, variables) for each in version.history))
        return Repair("\n\n\n".join(changed), edits, summary, version.tokens)


def definitions(steps: list[Step]) -> dict[str, Step]:
    """The last definition of each function and class, by name. A named lambda counts too."""
    return {
        name: step
        for step in steps
        if step.statement.kind == "definition"
        or re.match(r"\w+ *= *lambda\b", step.statement.source)
        for name in step.binds
    }


def _spelt_like(name: str, names: Collection[str]) -> list[str]:
    """A list of at most one of `names`: `name` itself, or the one that it seems to misspell."""
    return [name] if name in names else difflib.get_close_matches(name, names, n=1, cutoff=0.85)


def _as_written(step: Step) -> list[str]:
    """A statement's lines, with any comment on the last one, which its own source leaves out."""
    lines = step.statement.source.split("\n")
    written = step.cell.source.split("\n")[step.statement.line - 1 :][: len(lines)]
    is_same = written[:-1] == lines[:-1] and written and written[-1].startswith(lines[-1])
    return written if is_same and ";" not in written[-1][len(lines[-1]) :] else lines


def _split_definitions(source: str) -> list[str]:
    nodes, lines = ast.parse(source).body, source.rstrip("\n").split("\n")
    starts = [min(x.lineno for x in [node, *getattr(node, "decorator_list", [])]) for node in nodes]
    return ["\n".join(lines[a - 1 : b - 1]) for a, b in zip(starts, [*starts[1:], len(lines) + 1])]


def _line_edits(old: list[str], new: list[str], cell: int, first: int) -> Iterator[Edit]:
    """Yield an `Edit` for each line that differs, where `old` starts at line `first` of `cell`.

    An added line has the number of the line that it goes before.
    """
    for tag, start, end, low, high in _differences(old, new):
        for offset in range(0 if tag == "equal" else max(end - start, high - low)):
            was = old[start + offset] if start + offset < end else ""
            now = new[low + offset] if low + offset < high else ""
            if was.strip() or now.strip():
                yield Edit(cell, first + min(start + offset, end), was, now)


def _differences(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    return list(difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes())


def _assigned_names(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _summary(before: str, change: Change, variables: set[str]) -> str:
    """Describe a change in a few words, such as "`sum` to `mean`".

    Each of the student's `variables` is written as `…`, so that the same change under other names
    has the same summary.
    """
    if change.kind in _FIXED_SUMMARIES:
        return _FIXED_SUMMARIES[change.kind]
    was, now = TOKEN.findall(before[change.start : change.end]), TOKEN.findall(change.text)
    blocks = [each for each in _differences(was, now) if each[0] != "equal"] or [("", 0, 0, 0, 0)]
    old, new = (
        _joined(["…" if each in variables else each for each in tokens])
        for tokens in (was[blocks[0][1] : blocks[-1][2]], now[blocks[0][3] : blocks[-1][4]])
    )
    if old == new:
        return "use another variable"
    return f"`{old}` to `{new}`" if old and new else f"add `{new}`" if new else f"remove `{old}`"


def _joined(tokens: list[str]) -> str:
    """Join tokens with spaces, except where Python is usually written without them."""
    return re.sub(r" (?=[.,:)\]])|(?<=[.(\[]) |(?<=[\w…]) (?=[(\[])", "", " ".join(tokens))
