"""What each exercise asked, in the lesson's words."""

import base64
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..bridge import answer_cell_id
from ..checks.notebook.cells import pictures_in
from ..checks.notebook.pictures import CHECKSUM
from ..course.folder import Course
from ..markup import picture_address, with_images_as_markdown
from .placeholders import fill
from .record import Release

_PICTURE = re.compile(r"""(!\[[^\]\n]*\]\() *<?([^()<>\n"]+?)>?( +"[^"\n]*")? *\)""")
_MAX_PICTURE_BYTES = 3 << 20


def question(course: Course, release: Release, name: str, numbers: Mapping[str, Any]) -> str:
    """Return an exercise's question as Markdown that holds its own pictures."""
    folder = course.folder("source", ".", release.manifest.name)

    def embedded(found: re.Match[str]) -> str:
        address = _picture(folder, unquote(found[2]))
        return f"{found[1]}{address})" if address else found[0]

    return _PICTURE.sub(embedded, with_images_as_markdown(_text(release, name, numbers)))


@lru_cache(maxsize=64)
def _picture(folder: Path, name: str) -> str:
    """Return a `data:` address for a picture that is a file, or was pasted into a notebook."""
    with suppress(OSError, ValueError):
        if pasted := CHECKSUM.search(name):
            pictures = (pictures_in(path.read_bytes()) for path in folder.glob("*.ipynb"))
            return picture_address(next((x[pasted[1]] for x in pictures if pasted[1] in x), ""))
        if (folder / name).stat().st_size <= _MAX_PICTURE_BYTES:
            return picture_address(base64.b64encode((folder / name).read_bytes()).decode())
    return ""


def _text(release: Release, name: str, numbers: Mapping[str, Any]) -> str:
    """For code, the question is the text before the answer's cell, from its last heading.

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
