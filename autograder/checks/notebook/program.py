"""Chooses which statements of a submission to run.

The student's own cells run. A "provided" cell, which is a code cell of the lesson that is not an
answer, runs only if the student's code needs it.
"""

import builtins
import re
from dataclasses import dataclass, replace

from ..analysis.graph import Graph
from ..analysis.names import OUTPUT
from ..analysis.steps import Cell, Step, steps_of
from ..manifest import Manifest
from .script import RESTORED, Script

TOOLS = frozenset({"check", "hint", "practice", "ready"})
"""These are the self-check's functions, which a worker defines before any cell runs."""
_SLOW_IMPORT = re.compile(r"(import|from) (pandas|matplotlib|seaborn)\b")


@dataclass(frozen=True)
class Program:
    """Holds the steps to run, notes for the student, and the exercises that were attempted."""

    steps: list[Step]
    notes: list[str]
    attempted: set[str]


def build_program(cells: list[Cell], manifest: Manifest) -> Program:
    """Choose the steps to run, and forgive common accidents.

    A deleted provided cell is put back if it is needed, an answer in a text cell is run as code,
    and a stub does not overwrite an answer.
    """
    notes = [
        f"Cell {cell.number} is the set-up cell, so what was added to it was not run."
        for cell in cells
        if cell.had_more
    ]
    provided = {source.strip() for source in manifest.provided}
    code = [cell for cell in cells if cell.is_code]
    own = [cell for cell in code if cell.source.strip() not in provided]
    restored = _answers_in_text_cells(cells, _attempted(own, manifest), manifest)
    notes += [f"Cell {cell.number} was saved as text, and was run as code." for cell in restored]
    own += restored
    attempted = _attempted(own, manifest)
    if manifest.script:
        in_order = sorted(code + restored, key=lambda cell: (cell.number, cell.first_line))
        functions = attempted & set(manifest.functions)  # a value is often built up in steps
        steps = Script(manifest).steps_for(steps_of(*in_order), attempted)
        return Program(steps, notes + _duplicate_notes(own, functions, manifest), attempted)

    present = {cell.source.strip() for cell in code}
    missing = [
        Cell(True, each, RESTORED) for each in manifest.provided if each.strip() not in present
    ]
    given = [cell for cell in code if cell.source.strip() in provided]
    needed = _provided_cells_needed(missing + given, own)
    only_in_missing_cells = _names_bound(missing) - _names_bound(own + given) - {OUTPUT}
    for name in sorted(_names_needed(own) & only_in_missing_cells):
        notes.append(f"`{name}` is not defined in the file, and was taken from the lesson.")

    counts = {cell: n for n, cell in enumerate((c for c in code if c.source.strip()), 1)}
    reads_outputs = any(OUTPUT in step.reads for cell in own for step in steps_of(cell))
    steps, seen = [], set()
    for cell in sorted(needed + own, key=lambda cell: (cell.number, cell.first_line)):
        for step in steps_of(cell):
            if reads_outputs and step.statement.is_shown:
                step = replace(step, count=counts.get(cell, 0))
            answers = step.binds & attempted
            if step.statement.kind != "stub" or not answers:
                steps.append(step)
                seen |= answers
            elif answers <= seen:
                notes.append(f"Ignored the empty `{min(answers)}` in {step.where()}.")
    steps = _without_unused_imports(steps, set(own))
    return Program(steps, notes + _duplicate_notes(own, attempted, manifest), attempted)


def up_to(last: Step, steps: list[Step]) -> list[Step]:
    """Return the steps as far as `last`, and the later ones that define names it still lacks."""
    cut = steps.index(last) + 1
    kept = steps[:cut]
    bound = {name for step in kept for name in step.binds}
    lacking = Graph(steps).names_behind(last.reads) - bound
    for step in steps[cut:]:
        hides_builtin = step.statement.kind == "other" and step.binds & vars(builtins).keys()
        if step.binds & lacking and not step.binds & bound and not hides_builtin:
            kept.append(step)
            bound |= step.binds
    return kept


def reusing_names(steps: list[Step]) -> list[Step]:
    """Return the steps that give the name of a function, module or built-in to something else."""
    taken, found = set(vars(builtins)), []
    for step in steps:
        if step.statement.kind in ("definition", "import"):
            taken |= step.binds
        elif step.binds & taken:
            found.append(step)
    return found


def _without_unused_imports(steps: list[Step], own: set[Cell]) -> list[Step]:
    """Drop the lesson's imports of slow libraries if no other step uses them.

    A lesson imports pandas and pyplot for cells that do not run here, and each takes a second.
    """
    if any("*" in step.binds for step in steps):  # `%run -i` shares the notebook's names
        return steps
    given = {s for s in steps if _SLOW_IMPORT.match(s.statement.source) and s.cell not in own}
    words = set(re.findall(r"\w+", " ".join(s.statement.source for s in steps if s not in given)))
    return [step for step in steps if step not in given or step.binds & words]


def _names_bound(cells: list[Cell]) -> set[str]:
    return {name for step in steps_of(*cells) for name in step.binds}


def _names_needed(cells: list[Cell]) -> set[str]:
    """Return the names that these cells read without first binding them in the same cell."""
    needs: set[str] = set()
    for cell in cells:
        bound = set(TOOLS)
        for step in steps_of(cell):
            needs |= step.reads - bound
            bound |= step.binds
    return needs


def _provided_cells_needed(provided: list[Cell], own: list[Cell]) -> list[Cell]:
    """Return the provided cells that the student's code depends on. The rest only demonstrate."""
    needs, needed, in_the_file = _names_needed(own) | {"*"}, set(), _names_bound(own)
    gives = {
        cell: {name for s in steps_of(cell) for name in s.binds | s.statement.names.alters}
        - (in_the_file if cell.number == RESTORED else set())
        for cell in provided
    }
    while more := [cell for cell in provided if cell not in needed and gives[cell] & needs]:
        needed.update(more)
        needs |= _names_needed(more)
    return [cell for cell in provided if cell in needed]


def _attempted(cells: list[Cell], manifest: Manifest) -> set[str]:
    """Return the automatically marked exercises that these cells define, other than as stubs."""
    if manifest.script:
        return Script(manifest).attempted(steps_of(*cells))
    steps = [step for cell in cells for step in steps_of(cell) if step.statement.kind != "stub"]
    return {name for step in steps for name in step.binds} & set(manifest.automatic)


def _answers_in_text_cells(
    cells: list[Cell], attempted: set[str], manifest: Manifest
) -> list[Cell]:
    """Return, as code cells, the text cells that hold an answer which no code cell gives."""
    wanted = [
        rf"^def +{name}\(" if manifest.exercises[name].is_function else rf"^{name} *=[^=]"
        for name in manifest.automatic
        if name not in attempted
    ]
    if not wanted:
        return []
    pattern, prose = re.compile("|".join(wanted), re.MULTILINE), set(manifest.prose)
    return [
        replace(cell, is_code=True, source=re.sub(r"(?m)^```.*$", "", cell.source))
        for cell in cells
        if not cell.is_code and cell.source not in prose and pattern.search(cell.source)
    ]


def _duplicate_notes(cells: list[Cell], attempted: set[str], manifest: Manifest) -> list[str]:
    """Return a note for each exercise that is defined in more than one cell."""
    places: dict[str, list[int]] = {}
    for cell in cells:
        for name in _names_bound([cell]) & attempted:
            kind = "definition" if manifest.exercises[name].is_function else "other"
            if any(s.statement.kind == kind and name in s.binds for s in steps_of(cell)):
                places.setdefault(name, []).append(cell.number)
    return [
        f"`{name}` is set in {len(numbers)} cells. Its last definition is the answer."
        for name, numbers in sorted(places.items())
        if len(numbers) > 1
    ]
