"""What each exercise asked, in the lesson's words."""

import re
from collections.abc import Mapping
from typing import Any

from ..bridge import answer_cell_id
from .placeholders import fill
from .record import Release


def question(release: Release, name: str, numbers: Mapping[str, Any]) -> str:
    """As Markdown. For code, it is the text before the answer's cell, from its last heading."""
    exercise, text = release.manifest.exercises[name], ""
    if not exercise.is_written:
        for cell in release.notebook.get("cells", []):
            if cell.get("id") == answer_cell_id(name):
                has_comments = exercise.is_value and "#" in exercise.stub
                stub = f"\n\n```\n{fill(exercise.stub, numbers, True)}\n```" * has_comments
                return fill(text, numbers, is_code=False) + stub
            if cell["cell_type"] == "markdown" and cell.get("id") not in release.manifest.exercises:
                text = re.split(r"\n(?=##+ )", "".join(cell["source"]))[-1]
    return fill(exercise.stub, numbers, is_code=False)
