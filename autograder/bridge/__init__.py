"""The only package that imports nbgrader. Its modules are slow to import; this one is not."""

from pathlib import Path
from typing import Any

from .globs import take_literally

COURSE_ID = "course"
STUB = "autograder_stub"
"""The key under which an answer cell of a source notebook holds its stub."""
KIT_SANITISE = "autograder.commands.stock_autograde.RunChecks"
KIT_AUTOGRADE = "autograder.bridge.stock.Autograde"
_RELEASE_STEPS = """
    IncludeHeaderFooter InstantiateTests LockCells ClearSolutions ClearOutput CheckCellMetadata
    ComputeChecksums SaveCells ClearHiddenTests ClearMarkScheme ComputeChecksums CheckCellMetadata
"""


def configure(c: Any, config_file: str) -> None:
    """Set nbgrader up for a course. Every course's `nbgrader_config.py` calls this by name."""
    from sqlalchemy import URL

    root = Path(config_file).resolve().parent
    take_literally(root)
    c.CourseDirectory.root = str(root)
    gradebook = URL.create("sqlite", database=str(root / "gradebook.db"))  # which quotes a `?`
    c.CourseDirectory.db_url = gradebook.render_as_string()
    c.CourseDirectory.course_id = COURSE_ID
    c.Exchange.root = str(root / "exchange")
    # nbgrader's own steps, which an nbgrader assignment in this course needs, and one of ours.
    steps = [f"nbgrader.preprocessors.{name}" for name in _RELEASE_STEPS.split()]
    steps.insert(
        steps.index("nbgrader.preprocessors.ClearOutput"), f"{__name__}.generate.RestoreStubs"
    )
    c.GenerateAssignment.preprocessors = steps
    # Stock sanitising stops at a duplicated cell, and stock scoring gives silence full marks.
    c.Autograde.sanitize_preprocessors = [KIT_SANITISE]
    c.Autograde.autograde_preprocessors = [KIT_AUTOGRADE]


def is_nbgrader_assignment(source: Path) -> bool:
    """Whether a folder of `source/` is a lecturer's own. One that a kit made has a self-check."""
    return any(source.glob("*.ipynb")) and not any(source.glob("selfcheck*/assignment.json"))


def answer_cell_id(exercise: str) -> str:
    """The `grade_id` of a code answer. Its check cell, or a written answer, has the plain name."""
    return f"{exercise}-answer"
