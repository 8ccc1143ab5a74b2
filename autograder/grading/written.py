"""Finding written answers, with or without the cells' metadata."""

from itertools import takewhile

from ..checks.manifest import Exercise, Manifest
from ..checks.notebook import Cell
from ..checks.statements import split_statements
from ..notebooks import LESSON_CELL, WRITTEN_STUB


def find_written(cells: list[Cell], manifest: Manifest, exercise: Exercise) -> str | None:
    """The answer's cell, and the prose after it or its question. None if both are gone."""
    question = exercise.stub.strip()
    lesson = {source.strip() for source in manifest.prose + manifest.provided}

    def is_an_answer(cell: Cell) -> bool:
        if cell.id == exercise.name:
            return True
        if cell.source.strip() in lesson or cell.id.startswith(LESSON_CELL):
            return False
        if cell.id in manifest.exercises:
            return False
        return not cell.is_code or all(s.syntax_error for s in split_statements(cell.source))

    parts, found = {}, False
    for index, cell in enumerate(cells):
        if cell.id == exercise.name or (not cell.is_code and question in cell.source):
            found = True
            for each in [cell, *takewhile(is_an_answer, cells[index + 1 :])]:
                parts[each.number] = each.source.replace(question, "").replace(WRITTEN_STUB, "")
    texts = dict.fromkeys(text.strip() for text in parts.values())
    return "\n\n".join(filter(None, texts)) if found else None
