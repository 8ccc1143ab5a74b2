"""A personal paper and its key for each student on the roster."""

import shlex
from collections.abc import Mapping
from typing import Any

from ... import files, notebooks
from ...course.folder import Course, load, store
from ...errors import UserError
from ...kit.lesson import Lesson, is_added
from ...kit.model import model_answers
from ...kit.numbers import draw_numbers, inputs
from ...kit.solutions import Solutions
from ...notebooks import as_json
from ...release.owner import with_owner
from ...release.placeholders import fill, fill_notebook, unfilled
from ...release.record import Paper, paper_path
from .handout import write_one_file, zipped
from .printable import printable
from .source import source_notebook

_NOBODYS = (
    "**This specimen is nobody's paper.** You are marked on the numbers in your own paper, "
    "so ask your instructor for it."
)


def check_placeholders(lesson: Lesson, numbers: Mapping[str, Any]) -> None:
    for cell in lesson.cells if lesson.manifest.personal else []:
        for placeholder in unfilled(cell.source, numbers):
            raise UserError(
                f"exercises/{lesson.manifest.name}/lesson.py has {placeholder}, "
                "which no generator draws."
            )


def specimen(notebook: dict[str, Any], numbers: Mapping[str, Any]) -> dict[str, Any]:
    """For nbgrader's own folders, from which an exchange would give everyone the same paper."""
    cells = fill_notebook(notebook, numbers)["cells"]
    return notebook | {"cells": [notebooks.cell("specimen", False, _NOBODYS), *cells]}


def plan_papers(
    course: Course, lesson: Lesson, solutions: Solutions, reissue: bool
) -> tuple[dict[str, Paper], list[str]]:
    """Each student's paper, and warnings.

    A released paper changes only on `reissue`, and even then not the numbers of work handed in.
    """
    name = lesson.manifest.name
    handed_in = course.handed_in(name)
    first_name = course.names_of(name)[0]
    papers, kept, changed = {}, 0, 0
    for student in course.roster(name):
        numbers = draw_numbers(lesson.manifest, solutions, course.secret, student.id, first_name)
        old = load(Paper, paper_path(course, name, student.id))
        if old and old.numbers != numbers and (not reissue or student.id in handed_in):
            if reissue and (lacking := numbers.keys() - old.numbers.keys()):
                raise UserError(
                    f"{student.id} has handed in a paper without {min(lacking)}. "
                    f"Undo the edit to {name}, or make it a new assignment."
                )
            kept += 1
            numbers = old.numbers
        if reissue or not old:
            check_placeholders(lesson, numbers)
        papers[student.id] = Paper(numbers=numbers, text_sha256=_text(lesson, numbers))
        changed += bool(old) and (
            old != papers[student.id] or not _can_be_marked(lesson, solutions, numbers)
        )
    if changed and not reissue:
        raise UserError(
            f"An edit to {name} would change {_count(changed)} already released. "
            f"Undo it, or run: autograder release {shlex.quote(name)} --reissue"
        )
    warnings = []
    if changed:
        warnings.append(f"Replaced {_count(changed)} of {name}. Hand out the new ones.")
    if kept:
        warnings.append(
            f"{name} now draws other numbers. The released ones were kept for {_count(kept)}."
        )
    if not papers:
        step = "Load a roster" if not course.roster() else "List its students in `only`"
        warnings.append(f"{name} has no papers yet. {step}, and release it again.")
    return papers, warnings


def write_papers(
    course: Course,
    lesson: Lesson,
    solutions: Solutions,
    papers: dict[str, Paper],
    notebook: dict[str, Any],
    support: Mapping[str, bytes],
    content: str,
) -> None:
    """`content` is the support again, as a paper in one file carries it."""
    manifest, name = lesson.manifest, lesson.manifest.name
    roster = {student.id: student for student in course.roster()}
    handouts, keys = course.root / "handouts" / name, course.root / "keys" / name
    shared = zipped(support)
    for student, paper in papers.items():
        store(paper, paper_path(course, name, student))
        model = model_answers(manifest, solutions, paper.numbers, rounded=True)
        questions = fill_notebook(notebook, paper.numbers)
        key = fill_notebook(source_notebook(lesson, solutions, model), paper.numbers)
        page = printable(questions, manifest, roster[student], is_key=False)
        named = with_owner(questions, roster[student], is_key=False)
        write_one_file(handouts / f"{student}.ipynb", named, content)
        own = {f"{name}.ipynb": as_json(named).encode(), f"{name}.html": page.encode()}
        files.write(handouts / f"{student}.zip", zipped(own, onto=shared))
        files.write(handouts / f"{student}.html", page)
        files.write(
            keys / f"{student}.ipynb", as_json(with_owner(key, roster[student], is_key=True))
        )
        files.write(
            keys / f"{student}.html", printable(key, manifest, roster[student], is_key=True)
        )


def _can_be_marked(lesson: Lesson, solutions: Solutions, numbers: Mapping[str, Any]) -> bool:
    """An edited answer may need a number that an older paper lacks."""
    used = set().union(*(inputs(solutions, name) for name in lesson.manifest.values))
    return used <= {*numbers, *solutions.reference}


def _text(lesson: Lesson, numbers: Mapping[str, Any]) -> str:
    """A digest of what the student reads. The engine's own cells may be updated."""
    cells = [cell for cell in lesson.cells if not is_added(cell.source)]
    return files.digest(*(fill(cell.source, numbers, cell.is_code) for cell in cells))


def _count(papers: int) -> str:
    return f"{papers} paper{'s' * (papers != 1)}"
