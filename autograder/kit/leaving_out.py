"""A lesson without the exercises that `grading_config.py` gives no points for."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..checks.analysis.statements import split_statements
from .cells import LessonCell

_HEADING = re.compile(r"(?m)^(?=#{2,3} )")


def leave_out(cells: list[LessonCell], names: set[str]) -> list[LessonCell]:
    """Each goes with its question and the cells that use it, and so does a section left bare."""
    if not names:
        return cells
    gone = set(names)
    kept: list[tuple[LessonCell, bool]] = []
    for section in _sections(cells):
        exercises = {cell.exercise for cell in section} - {""}
        is_bare = bool(exercises) and exercises <= names
        for cell, following in zip(section, [*section[1:], None]):
            if cell.exercise in names:
                continue
            if cell.is_code and not cell.exercise:
                binds, reads = _names(cell)
                if reads & gone:
                    gone |= binds - {name for each, _ in kept for name in _names(each)[0]}
                    continue
                gone -= binds - names
            elif not cell.exercise and following and following.exercise in names:
                cell = _without_question(cell, following) if following.is_code else cell
            kept.append((cell, is_bare))
    # A bare section may still load what a later one works on.
    text = "\n".join(cell.source for cell, is_bare in kept if not is_bare)
    for cell, is_bare in reversed(kept):
        if is_bare and any(re.search(rf"\b{name}\b", text) for name in _names(cell)[0] - {"*"}):
            kept[kept.index((cell, True))] = cell, False
            text += f"\n{cell.source}"
    return [cell for cell, is_bare in kept if not is_bare and cell.source.strip()]


def mentions(cells: list[LessonCell], name: str) -> Iterator[tuple[LessonCell, str]]:
    """Each cell that still relies on an exercise, and the exercise that it leads up to."""
    for number, cell in enumerate(cells):
        is_read = name in _names(cell)[1]
        if is_read or re.search(rf"`{name}(`|\()", cell.source):
            yield cell, next((each.exercise for each in cells[number:] if each.exercise), "")


def _sections(cells: list[LessonCell]) -> list[list[LessonCell]]:
    sections: list[list[LessonCell]] = [[]]
    for cell in cells:
        is_prose = not cell.is_code and not cell.exercise
        first, *rest = _HEADING.split(cell.source) if is_prose else [cell.source]
        sections[-1] += [replace(cell, source=first.rstrip())] * bool(first.strip())
        sections += [[replace(cell, source=each.rstrip())] for each in rest]
    return sections


def _without_question(cell: LessonCell, stub: LessonCell) -> LessonCell:
    """It starts at the paragraph that first names the exercise, or else just under the heading."""
    paragraphs = cell.source.split("\n\n")
    first = int(paragraphs[0].startswith("#"))
    named = [
        n for n in range(first, len(paragraphs)) if stub.exercise.lower() in paragraphs[n].lower()
    ]
    return replace(cell, source="\n\n".join(paragraphs[: named[0] if named else first]))


def _names(cell: LessonCell) -> tuple[set[str], set[str]]:
    """What it binds, and what it reads or waits for."""
    statements = split_statements(cell.source) if cell.is_code else ()
    binds: set[str] = set()
    reads = {
        x for call in re.findall(r"ready\((.*?)\)", cell.source) for x in re.findall(r"\w+", call)
    }
    for each in statements:
        reads |= each.names.reads - binds
        binds |= each.names.binds
    return binds, reads if cell.is_code else set()
