"""What each exercise asked, in the lesson's words."""

from collections.abc import Mapping
from typing import Any

from ..bridge import answer_cell_id
from .record import Release, fill


def question(release: Release, name: str, numbers: Mapping[str, Any]) -> str:
    """As Markdown. For code, it is the last text before the answer's cell."""
    exercise, text = release.manifest.exercises[name], ""
    if exercise.kind != "written":
        for cell in release.notebook.get("cells", []):
            if cell.get("id") == answer_cell_id(name):
                has_comments = exercise.kind == "value" and "#" in exercise.stub
                stub = f"\n\n```\n{fill(exercise.stub, numbers, True)}\n```" * has_comments
                return fill(text, numbers, is_code=False) + stub
            if cell["cell_type"] == "markdown" and cell.get("id") not in release.manifest.exercises:
                text = "".join(cell["source"])
    return fill(exercise.stub, numbers, is_code=False)
