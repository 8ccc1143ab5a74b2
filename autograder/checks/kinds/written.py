"""An answer in prose. We find it in the notebook, and a person marks it."""

import math
import re
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from ..analysis.steps import Cell
from ..declarations import Written
from ..manifest import ExerciseSpec, Manifest
from ..notebook.setup import LESSON_CELL, OWNER
from ..verdict import Verdict
from ..wire.outcome import Answers
from .base import Criteria, Kind

WRITTEN_STUB = "YOUR ANSWER HERE"
_TEXT_IN_QUOTES = re.compile(r"""(\w+ *= *|print\()[rf]?["']""")
_SENTENCE_WORDS = 5
"""A Markdown cell of the student's own with this many words may be an answer that has strayed."""


class Prose(Kind):
    def judge(self, criteria: Criteria, answers: Answers) -> Verdict:
        return Verdict("written")


KIND = Prose()


def code_label(name: str) -> str:
    """The comment that starts a cell of code which a person marks, and by which it is found."""
    return f"# {name}: marked by hand, with its output."


def require_model_answer(name: str, model: Any, file: str) -> None:
    """Raises `ValueError` unless the reference in `file` has a sound model answer and rubric."""
    if not isinstance(model, Written):
        raise ValueError(f"{file}: {name} must be Written(answer, guide=...).")
    if not _is_rubric(model.rubric):
        raise ValueError(
            f'{file}: the rubric of {name} must be like [(0.5, "A comment."), ...], '
            "with no comment twice."
        )


def find_written(cells: list[Cell], manifest: Manifest) -> dict[str, str | None]:
    """Each answer in prose: empty if it was left blank, and None if it may be somewhere else."""
    written = [x for x in manifest.exercises.values() if x.is_written and not x.is_code]
    lesson = {source.strip() for source in manifest.prose + manifest.provided}

    def is_own_prose(cell: Cell) -> bool:
        if cell.source.strip() in lesson or cell.id.startswith(LESSON_CELL):
            return False
        if cell.id in manifest.exercises or cell.source.startswith(OWNER):
            return False
        return not cell.is_code or all(
            s.syntax_error or (_TEXT_IN_QUOTES.match(s.source) and s.names.reads <= {"print"})
            for s in cell.statements
        )

    found = {each.name: _after_question(cells, each, is_own_prose) for each in written}
    claimed = {number for parts in found.values() for number in parts}
    has_stray_prose = any(
        not cell.is_code and len(cell.source.split()) >= _SENTENCE_WORDS and is_own_prose(cell)
        for cell in cells
        if cell.number not in claimed
    )
    answers = {}
    for name, parts in found.items():
        text = "\n\n".join(filter(None, dict.fromkeys(parts.values())))
        answers[name] = text or ("" if parts and not has_stray_prose else None)
    return answers


def _after_question(
    cells: list[Cell], exercise: ExerciseSpec, is_own_prose: Callable[[Cell], bool]
) -> dict[int, str]:
    """By cell number, the answer's own cell, and the prose that follows it or its question."""
    question, parts = exercise.stub.strip(), {}
    for index, cell in enumerate(cells):
        if cell.id == exercise.name or (not cell.is_code and question in cell.source):
            for each in [cell, *takewhile(is_own_prose, cells[index + 1 :])]:
                text = each.source.replace(question, "").replace(WRITTEN_STUB, "")
                parts[each.number] = text.strip()
    return parts


def _is_rubric(rubric: Any) -> bool:
    comments = set()
    for item in rubric if isinstance(rubric, list | tuple) else [None]:
        match item:
            case (int(points) | float(points), str(comment)) if comment and math.isfinite(points):
                comments.add(comment)
            case _:
                return False
    return len(comments) == len(rubric)
