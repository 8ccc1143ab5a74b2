"""What is worked out from a solved notebook, and where it is kept until the notebook changes."""

import json
from pathlib import Path

from ..checks.manifest import ExerciseSpec, ScriptLine
from ..errors import UserError
from ..records.base import Record
from .cells import LessonCell

BUILT = ".built"
"""The folder beside the notebook that holds all that is made from it."""
LAB_FILE, GIVEN, SOLVED = "lab.json", "given", "solved"
"""In that folder: the `Lab`; what lies beside a student's notebook; and beside the solved one."""


class Finding(Record):
    """What became of one exercise, for the lecturer."""

    cell: int
    what: str
    sample: str = ""
    notes: list[str] = []


class Lab(Record):
    stamp: str
    """A digest of all that it was made from."""
    file: str
    cells: list[LessonCell]
    exercises: dict[str, ExerciseSpec]
    script: list[ScriptLine]
    reference: list[str]
    """The statements that define the functions among the answers."""
    written: dict[str, tuple[str, str, list[tuple[float, str]]]]
    """The model answer, guide and rubric of each exercise that is marked by hand."""
    too_slow_to_run: list[str]
    findings: dict[str, Finding]
    warnings: list[str]


def notebook_of(root: Path, assignment: str) -> Path | None:
    """The solved notebook, if that is the assignment's source and `lesson.py` is not."""
    folder = root / "solutions" / assignment
    if (root / "exercises" / assignment / "lesson.py").exists() or (
        folder / "reference.py"
    ).exists():
        return None
    found = [x for x in sorted(folder.glob("*.ipynb")) if not is_a_stray(x.name)]
    if len(found) > 1:
        raise UserError(
            f"solutions/{assignment}/ holds {' and '.join(x.name for x in found)}. "
            "Keep one notebook there, which is the lab's source."
        )
    return found[0] if found else None


def is_a_stray(name: str) -> bool:
    """Whether it is a notebook that Jupyter has named by itself."""
    return name.endswith(".ipynb") and (name.startswith(("Untitled", ".")) or "-Copy" in name)


def lesson_folder(root: Path, assignment: str) -> Path:
    """Where the public checks are, and the modules and data that students get."""
    if notebook_of(root, assignment):
        return root / "solutions" / assignment / BUILT / GIVEN
    return root / "exercises" / assignment


def load_lab(root: Path, assignment: str) -> Lab | None:
    """As it was last built, which may be out of date. None if there is none that can be read."""
    try:
        return Lab.model_validate_json(
            (root / "solutions" / assignment / BUILT / LAB_FILE).read_bytes()
        )
    except (OSError, ValueError):
        return None


def solved_modules(root: Path, assignment: str) -> dict[str, bytes]:
    """The modules beside a solved notebook, with their solutions."""
    folder = root / "solutions" / assignment / BUILT / SOLVED
    paths = sorted(folder.rglob("*.py")) if notebook_of(root, assignment) else []
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def without_outputs(notebook: bytes) -> bytes:
    """Only what a lab is made from, so that running and saving a notebook changes nothing."""
    try:
        document = json.loads(notebook)
        cells = [
            {
                "cell_type": cell["cell_type"],
                "source": "".join(cell["source"]),
                "metadata": {
                    k: x for k, x in cell.get("metadata", {}).items() if k in ("nbgrader", "tags")
                },
                "attachments": cell.get("attachments", {}),
            }
            for cell in document["cells"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return notebook
    return json.dumps({"cells": cells}, sort_keys=True).encode()
