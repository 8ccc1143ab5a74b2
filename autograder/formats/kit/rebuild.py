"""Builds the notebook that nbgrader's formgrader and feedback show for a kit's assignment.

It is the released notebook with a student's answers put in. None of the submission's own metadata,
outputs or markup gets in.
"""

import html
import json
from typing import Any

from ... import notebooks
from ...bridge import answer_cell_id
from ...checks.analysis.steps import Cell
from ...records import Answer, Result
from .by_hand import OUTPUTS


def rebuild(notebook: dict[str, Any], result: Result, submitted: list[Cell]) -> dict[str, Any]:
    """Return the released notebook with the student's answers, scores, notes and other cells."""
    code = {answer_cell_id(name): answer for name, answer in result.exercises.items()}
    outputs = json.loads(result.files.get(OUTPUTS, "{}"))
    cells = (
        [_text_cell("grader-notes", "Notes on this submission", result.notes)]
        if result.notes
        else []
    )
    for cell in notebook["cells"]:
        answer = result.exercises.get(cell["id"])
        if cell["id"] in code:
            cell = cell | {"source": code[cell["id"]].source or cell["source"]}
        elif answer and answer.state != "written":
            cell = cell | {"execution_count": 1, "outputs": _outputs(answer)}
        elif answer and answer.is_code:
            shown = outputs.get(cell["id"], [])
            cell = cell | {"source": answer.source or cell["source"], "outputs": shown}
        elif answer and not answer.is_blank:
            cell = cell | {"source": _escaped(answer.source or "\n".join(answer.messages))}
        cells.append(cell)
    known = {cell["source"].strip() for cell in notebook["cells"]}
    known |= {answer.source.strip() for answer in result.exercises.values()} | {""}
    rest = [cell.source for cell in submitted if cell.source.strip() not in known]
    if rest:
        cells.append(_text_cell("grader-rest", "The rest of the submission", rest))
    return notebook | {"cells": cells}


def _outputs(answer: Answer) -> list[dict[str, Any]]:
    """Return the outputs of a graded cell: its messages, and then its score.

    nbgrader reads the score from the cell's result, and gives full marks unless it is a float.
    """
    text = "\n".join([answer.state.replace("_", " "), *answer.messages]).replace("\x1b", "")
    score = {"text/plain": repr(float(answer.score or 0))}
    return [
        {"output_type": "stream", "name": "stdout", "text": text},
        {"output_type": "execute_result", "execution_count": 1, "metadata": {}, "data": score},
    ]


def _text_cell(identity: str, heading: str, blocks: list[str]) -> dict[str, Any]:
    return notebooks.cell(identity, False, "\n\n".join([f"## {heading}", *map(_escaped, blocks)]))


def _escaped(text: str) -> str:
    """Escape text as one line of HTML, in which neither Markdown nor MathJax changes anything."""
    content = html.escape(text, quote=False).replace("\n", "&#10;")
    return f'<pre style="white-space: pre-wrap; word-break: normal">{content}</pre>'
