"""A personal paper and its key for each student on the roster."""

from collections.abc import Mapping
from typing import Any

from .. import files
from ..course import Course, load, store
from ..errors import UserError
from ..lesson import Lesson
from ..released import Paper, as_json, fill, fill_notebook, paper_path
from ..solutions import Solutions
from .handout import zipped
from .model import model_answers
from .numbers import draw_numbers
from .printable import printable
from .source import source_notebook


def plan_papers(
    course: Course, lesson: Lesson, solutions: Solutions, reissue: bool
) -> tuple[dict[str, Paper], list[str]]:
    """Each student's paper, and warnings. A paper that was released stays as it was."""
    name = lesson.manifest.name
    papers, kept, changed = {}, 0, 0
    for student in course.roster():
        numbers = draw_numbers(lesson.manifest, solutions, course.secret, student.id)
        old = None if reissue else load(Paper, paper_path(course, name, student.id))
        if old:
            kept += old.numbers != numbers
            changed += old.text_sha256 != _text(lesson, old.numbers)
        papers[student.id] = old or Paper(numbers=numbers, text_sha256=_text(lesson, numbers))
    if changed:
        raise UserError(
            f"An edit to {name} would change {changed} papers that are already released. "
            f"Undo it, or replace them: autograder release {name} --reissue"
        )
    warnings = []
    if kept:
        warnings.append(f"{kept} papers keep the numbers that they were released with.")
    if not papers:
        warnings.append(f"{name} has no papers yet. Load a roster, and release it again.")
    return papers, warnings


def write_papers(
    course: Course,
    lesson: Lesson,
    solutions: Solutions,
    papers: dict[str, Paper],
    release: dict[str, Any],
    support: Mapping[str, bytes],
) -> None:
    manifest, name = lesson.manifest, lesson.manifest.name
    names = {student.id: student.name for student in course.roster()}
    handouts, keys = course.root / "handouts" / name, course.root / "keys" / name
    for student, paper in papers.items():
        store(paper, paper_path(course, name, student))
        model = model_answers(manifest, solutions, paper.numbers)
        questions = fill_notebook(release, paper.numbers)
        key = fill_notebook(source_notebook(lesson, solutions, model), paper.numbers)
        page = printable(questions, manifest, student, names[student], is_key=False)
        own = {f"{name}.ipynb": as_json(questions).encode(), f"{name}.html": page.encode()}
        files.write(handouts / f"{student}.zip", zipped({**support, **own}))
        files.write(handouts / f"{student}.html", page)
        files.write(keys / f"{student}.ipynb", as_json(key))
        files.write(
            keys / f"{student}.html", printable(key, manifest, student, names[student], True)
        )


def _text(lesson: Lesson, numbers: Mapping[str, Any]) -> str:
    """A digest of what the student reads. The set-up cell is the engine's, and may be updated."""
    cells = [cell for cell in lesson.cells if "selfcheck.live" not in cell.source]
    return files.digest(*(fill(cell.source, numbers, cell.is_code) for cell in cells))
