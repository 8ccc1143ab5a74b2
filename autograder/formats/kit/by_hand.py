"""Code that a person marks: finding it in a submission, and running it for its output."""

from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import Any

from ...checks.analysis.steps import Cell, Step, steps_of
from ...checks.kinds.written import code_label
from ...checks.manifest import ExerciseSpec, Manifest
from ...checks.notebook.script import Script
from ...checks.notebook.setup import LESSON_CELL
from ...checks.worker.processes import Workers
from ..nbgrader.align import Placed
from ..nbgrader.rebuild import safe_outputs
from ..nbgrader.run import Runner

OUTPUTS = "outputs.json"
"""Among a result's files until the notebook is rebuilt: the outputs of each such answer."""


def find_code(cells: list[Cell], manifest: Manifest) -> dict[str, list[Cell] | None]:
    """Each answer's cell, and the student's own below it.

    The list is empty if the stub is untouched, and None if there is no such cell.
    """
    lesson = {source.strip() for source in manifest.prose + manifest.provided}
    exercises = [each for each in manifest.exercises.values() if each.is_code]
    starts = {each.name: _start_of(each, cells, manifest) for each in exercises}
    names = set(manifest.automatic)

    def is_their_own(cell: Cell) -> bool:
        if (
            cell.source.strip() in lesson
            or cell.id.startswith(LESSON_CELL)
            or cell in starts.values()
        ):
            return False
        is_another_answer = cell.id.removesuffix("-answer") in manifest.exercises
        return not is_another_answer and not (
            cell.is_code and any(x.names.binds & names for x in cell.statements)
        )

    found: dict[str, list[Cell] | None] = {}
    for exercise in exercises:
        if (start := starts[exercise.name]) is None:
            found[exercise.name] = None
            continue
        below = [
            x for x in takewhile(is_their_own, cells[cells.index(start) + 1 :]) if x.source.strip()
        ]
        is_untouched = start.source.split() == exercise.stub.split() or not start.source.strip()
        found[exercise.name] = [] if is_untouched and not below else [start, *below]
    return found


def _start_of(exercise: ExerciseSpec, cells: list[Cell], manifest: Manifest) -> Cell | None:
    """By the cell's id, or its first line, or the function that it defines."""
    defines = {
        name
        for line in manifest.script
        if line.stub_of == exercise.name and line.source.startswith(("def ", "class ", "@"))
        for name in line.changes
    } - set(manifest.automatic)
    label = code_label(exercise.name)
    by_id = [x for x in cells if x.id.replace("-", "_") == exercise.name]
    by_label = [x for x in cells if label in x.source]
    by_name = [
        x
        for x in cells
        if x.is_code
        and any(s.names.binds & defines and s.kind == "definition" for s in x.statements)
    ]
    for candidates in (by_id, by_label, by_name):
        edited = [x for x in candidates if x.source.split() != exercise.stub.split()]
        if candidates:
            return (edited or candidates)[-1]
    return None


def text_of(cells: list[Cell]) -> str:
    """As one piece of code, in which prose is a comment."""
    return "\n\n".join(
        cell.source.strip()
        if cell.is_code
        else "\n".join(f"# {x}" for x in cell.source.split("\n"))
        for cell in cells
    )


def outputs_of(
    answers: dict[str, list[Cell]],
    cells: list[Cell],
    manifest: Manifest,
    workers: Workers,
    modules: dict[str, bytes],
) -> dict[str, list[dict[str, Any]]]:
    """What each answer shows, when it is run with only the statements that it needs."""
    script, steps = Script(manifest), steps_of(*(cell for cell in cells if cell.is_code))
    shows = {name: list(_showing(name, own, steps, script)) for name, own in answers.items()}
    chosen = script.steps_for(steps, (), [step for some in shows.values() for step in some])
    batches = []
    for _, group in groupby(chosen, lambda step: step.cell):
        own = list(group)
        owners = [name for name, some in shows.items() if set(some) & set(own)]
        is_whole = (
            owners
            and any(own[0].cell in answers[name] for name in owners)
            and len(own) == len(own[0].cell.statements)
        )
        # A statement that is only needed runs by itself, so that its failure stops no other.
        sources = (
            [own[0].cell.source]
            if is_whole
            else ["\n".join(x.statement.source for x in own)]
            if owners
            else [x.statement.source for x in own]
        )
        batches += [(Placed(True, source), owners) for source in sources]
    limits = manifest.limits
    runner = Runner(workers, 2 * limits["statement_seconds"], modules, limits["submission_seconds"])
    ran = runner.run([placed for placed, _ in batches])
    return {
        name: [
            x
            for placed, owners in batches
            if name in owners and placed in ran
            for x in safe_outputs(ran[placed], False, 1)
        ]
        for name in answers
    }


def _showing(name: str, own: list[Cell], steps: list[Step], script: Script) -> Iterator[Step]:
    for step in steps:
        line = script.line_of(step.statement)
        if step.cell in own or (line and line.shows == name):
            yield step
