"""The model notebook and the untouched one, graded in real workers."""

import re
from contextlib import closing
from dataclasses import replace

from ...checks.analysis.steps import Cell
from ...checks.manifest import Manifest
from ...checks.notebook.setup import is_setup
from ...kit.built import solved_modules
from ...kit.lesson import Lesson
from ...kit.model import model_answers
from ...kit.numbers import draw_numbers
from ...kit.solutions import Solutions
from ...release.placeholders import fill
from ..tasks import Job, Task
from .grader import KitGrader
from .papers import check_placeholders

_READY = """\
def ready(*names):
    for name in names:
        assert name in {names}, f"ready: there is no exercise called {{name}}"
    return {is_ready}
"""


def faulty_cells(lesson: Lesson, solutions: Solutions, sound: Manifest) -> list[str]:
    """Only the exercises in `sound` are graded: the rest have been objected to already."""
    manifest = lesson.manifest
    if solutions.lab:
        return _faults_of_a_solved_notebook(lesson, solutions, sound)
    numbers = draw_numbers(manifest, solutions, "verify", "a student")
    check_placeholders(lesson, numbers)
    model = model_answers(manifest, solutions, numbers)

    def task(answers: dict[str, str], more_setup: str = "") -> Task:
        is_ready = f"set(names) <= set({sound.automatic})" if answers else "False"
        ready = _READY.format(names=manifest.automatic + manifest.left_out, is_ready=is_ready)
        setup = "del ready, hint, practice" if manifest.personal else ready
        sources = [
            f"{setup}\n{more_setup}"
            if is_setup(each.source)
            else answers.get(each.exercise) or fill(each.source, numbers, each.is_code)
            for each in lesson.cells
        ]
        cells = zip(lesson.cells, sources)
        return Task("verify", [Cell(c.is_code, x, n) for n, (c, x) in enumerate(cells, 1)], numbers)

    def placed(note: str, notebook: str) -> str:
        found = re.search(r"[Cc]ell (\d+)(?:, line (\d+))?", note)
        cell = lesson.cells[int(found[1]) - 1] if found else lesson.cells[0]
        where = f"{lesson.file}, line {cell.line + int(found and found[2] or 1) - 1}"
        if cell.exercise and notebook == "model":
            where = solutions.place("reference", cell.exercise)
        return f"{where}: the {notebook} notebook: {note}"

    every_cell = replace(sound, provided=[])  # the grader would skip those that only demonstrate
    job = Job(
        solutions.root, every_cell, [], numbers, "verify", costs_once=False, needs_sandbox=False
    )
    with closing(KitGrader(job, objections=[])) as grader:
        full, empty = grader.grade(task(model)), grader.grade(task({}))
        # The grader makes no note of a call to a stub, which a student would see as a crash.
        opened = grader.grade(task({}, "NotImplementedError = RuntimeError('it calls a stub')"))
    if full.status != "graded" or empty.status != "graded":
        return full.attention + empty.attention
    # A note that is also a reason for attention is about a submission, and not about the lesson.
    problems = [placed(note, "model") for note in full.notes if note not in full.attention]
    problems += [
        placed(note, "untouched")
        for note in opened.notes
        if note.startswith("Skipped") and note not in full.notes
    ]
    lines = {cell.exercise: cell.line for cell in lesson.cells}
    for name in full.exercises.keys() & set(sound.automatic):
        if full.exercises[name].state != "passed":
            where, why = solutions.place("reference", name), " ".join(full.exercises[name].messages)
            problems.append(f"{where}: {name}: the model notebook loses marks: {why}")
        if empty.exercises[name].state != "not_attempted":
            problems.append(
                f"{lesson.file}, line {lines[name]}: {name}'s stub counts as an attempt."
            )
    return problems


def _faults_of_a_solved_notebook(
    lesson: Lesson, solutions: Solutions, sound: Manifest
) -> list[str]:
    """Its demonstrations ran when its lab was made, so here only its marks are looked at."""

    def task(is_solved: bool) -> Task:
        cells = [
            Cell(x.is_code, (is_solved and x.model) or x.source, n)
            for n, x in enumerate(lesson.cells, 1)
        ]
        return Task(
            "verify",
            cells,
            {},
            files=solved_modules(solutions.root, sound.name) if is_solved else {},
        )

    automatic = sound.without(sound.written)
    job = Job(solutions.root, automatic, [], {}, "verify", costs_once=False, needs_sandbox=False)
    with closing(KitGrader(job, objections=[])) as grader:
        full, empty = grader.grade(task(True)), grader.grade(task(False))
    if full.status != "graded" or empty.status != "graded":
        return full.attention + empty.attention
    problems = []
    for name, answer in full.exercises.items():
        where = f"{solutions.place('reference', name)}: {name}"
        if answer.state != "passed":
            problems.append(
                f"{where}: the notebook's own answer loses marks: {' '.join(answer.messages)}"
            )
        if empty.exercises[name].state != "not_attempted":
            problems.append(f"{where}: its stub counts as an attempt.")
    return problems
