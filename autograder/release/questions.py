"""What each exercise asked, in the lesson's words."""

import re
from collections.abc import Mapping
from typing import Any

from ..bridge import answer_cell_id
from .placeholders import fill
from .record import Release


def question(release: Release, name: str, numbers: Mapping[str, Any]) -> str:
    """As Markdown. For code, it is the text before the answer's cell, from its last heading.

    If that text has gone to another exercise and does not name this function, it is its stub.
    """
    others = {answer_cell_id(each) for each in release.manifest.exercises}
    exercise, text = release.manifest.exercises[name], ""
    if not exercise.is_written or exercise.is_code:
        for cell in release.notebook.get("cells", []):
            if cell.get("id") == (name if exercise.is_code else answer_cell_id(name)):
                says_more = (exercise.is_value and "#" in exercise.stub) or not text
                stub = f"\n\n```\n{fill(exercise.stub, numbers, True)}\n```" * says_more
                return fill(text, numbers, is_code=False) + stub
            if cell.get("id") in others and exercise.is_function and name not in text:
                text = ""
            if cell["cell_type"] == "markdown" and cell.get("id") not in release.manifest.exercises:
                text = re.split(r"\n(?=##+ )", "".join(cell["source"]))[-1]
    return fill(exercise.stub, numbers, is_code=False)
