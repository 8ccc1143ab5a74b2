"""The source notebook: the lesson with its model answers, marked up for nbgrader."""

from typing import Any

from ... import notebooks
from ...bridge import STUB, answer_cell_id
from ...checks.kinds.written import WRITTEN_STUB
from ...checks.manifest import ExerciseSpec
from ...checks.notebook.setup import LESSON_CELL
from ...kit.lesson import Lesson
from ...kit.solutions import Solutions


def source_notebook(lesson: Lesson, solutions: Solutions, model: dict[str, str]) -> dict[str, Any]:
    cells = []
    for number, each in enumerate(lesson.cells):
        exercise = lesson.manifest.exercises.get(each.exercise)
        if exercise is None or not each.is_code:
            cells.append(notebooks.cell(f"{LESSON_CELL}{number}", each.is_code, each.source))
        if exercise and exercise.is_code:
            cells.append(_marked(exercise.name, True, each.model, exercise, exercise.stub))
        elif exercise and exercise.is_written:
            written = solutions.reference[exercise.name]
            items = "".join(f"\n- {points:g}: {comment}" for points, comment in written.rubric)
            text = f"{written.answer}\n\n**Marking guide.** {written.guide}\n{items}".strip()
            cells.append(_marked(exercise.name, False, text, exercise, WRITTEN_STUB))
        elif exercise:
            name = exercise.name
            cells.append(_marked(answer_cell_id(name), True, model[name], None, exercise.stub))
            for checked in (lesson.manifest.exercises[x] for x in (name, *each.also)):
                cells.append(_marked(checked.name, True, f'check("{checked.name}")', checked, None))
    return notebooks.notebook(cells)


def _marked(
    identity: str, is_code: bool, source: str, graded: ExerciseSpec | None, stub: str | None
) -> dict[str, Any]:
    nbgrader = {
        "grade": graded is not None,
        "grade_id": identity,
        "locked": stub is None,
        "schema_version": 3,
        "solution": stub is not None,
        "task": False,
        **({"points": graded.points} if graded else {}),
    }
    extra = {} if stub is None else {STUB: stub}
    return notebooks.cell(identity, is_code, source, nbgrader=nbgrader, **extra)
