"""Which statements of a submission run, and which of them depend on which."""

import builtins
import re
from dataclasses import dataclass, replace

from ..analysis.graph import Graph
from ..analysis.names import OUTPUT
from ..analysis.steps import Cell, Step, steps_of
from ..manifest import Manifest

TOOLS = frozenset({"check", "hint", "practice", "ready"})
_SLOW_IMPORT = re.compile(r"(import|from) (pandas|matplotlib|seaborn)\b")
RESTORED = -1
"""The number of a cell that was taken from the lesson."""


@dataclass(frozen=True)
class Program:
    steps: list[Step]
    notes: list[str]
    attempted: set[str]


def build_program(cells: list[Cell], manifest: Manifest) -> Program:
    notes = [
        f"Cell {cell.number} is the set-up cell, so what was added to it was not run."
        for cell in cells
        if cell.had_more
    ]
    provided = {source.strip() for source in manifest.provided}
    code = [cell for cell in cells if cell.is_code]
    own = [cell for cell in code if cell.source.strip() not in provided]
    restored = _turned_to_text(cells, _attempted(own, manifest), manifest)
    notes += [f"Cell {cell.number} was saved as text, and was run as code." for cell in restored]
    own += restored
    attempted = _attempted(own, manifest)

    present = {cell.source.strip() for cell in code}
    missing = [
        Cell(True, each, RESTORED) for each in manifest.provided if each.strip() not in present
    ]
    given = [cell for cell in code if cell.source.strip() in provided]
    needed = _needed(missing + given, own)
    for name in sorted(_needs(own) & _binds(missing) - _binds(own + given) - {OUTPUT}):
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
    steps = _without_idle_imports(steps, set(own))
    return Program(steps, notes + _duplicates(own, attempted, manifest), attempted)


def up_to(last: Step, steps: list[Step]) -> list[Step]:
    """The steps as far as `last`, and after it only the helpers that it still lacks."""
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
    """The steps that give the name of a function, a module or a built-in to something else."""
    taken, found = set(vars(builtins)), []
    for step in steps:
        if step.statement.kind in ("definition", "import"):
            taken |= step.binds
        elif step.binds & taken:
            found.append(step)
    return found


def _without_idle_imports(steps: list[Step], own: set[Cell]) -> list[Step]:
    """A lesson imports pandas and pyplot for cells that do not run here, at a second apiece."""
    if any("*" in step.binds for step in steps):  # `%run -i` shares the notebook's names
        return steps
    given = {s for s in steps if _SLOW_IMPORT.match(s.statement.source) and s.cell not in own}
    words = set(re.findall(r"\w+", " ".join(s.statement.source for s in steps if s not in given)))
    return [step for step in steps if step not in given or step.binds & words]


def _binds(cells: list[Cell]) -> set[str]:
    return {name for step in steps_of(*cells) for name in step.binds}


def _needs(cells: list[Cell]) -> set[str]:
    """The names that these cells read without first binding them."""
    needs: set[str] = set()
    for cell in cells:
        bound = set(TOOLS)
        for step in steps_of(cell):
            needs |= step.reads - bound
            bound |= step.binds
    return needs


def _needed(provided: list[Cell], own: list[Cell]) -> list[Cell]:
    """The provided cells that the student's code depends on. The rest only demonstrate."""
    needs, needed, in_the_file = _needs(own) | {"*"}, set(), _binds(own)
    gives = {
        cell: {name for s in steps_of(cell) for name in s.binds | s.statement.names.alters}
        - (in_the_file if cell.number == RESTORED else set())
        for cell in provided
    }
    while more := [cell for cell in provided if cell not in needed and gives[cell] & needs]:
        needed.update(more)
        needs |= _needs(more)
    return [cell for cell in provided if cell in needed]


def _attempted(cells: list[Cell], manifest: Manifest) -> set[str]:
    steps = [step for cell in cells for step in steps_of(cell) if step.statement.kind != "stub"]
    return {name for step in steps for name in step.binds} & set(manifest.automatic)


def _turned_to_text(cells: list[Cell], attempted: set[str], manifest: Manifest) -> list[Cell]:
    """Markdown and raw cells that hold an answer which no code cell gives."""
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


def _duplicates(cells: list[Cell], attempted: set[str], manifest: Manifest) -> list[str]:
    places: dict[str, list[int]] = {}
    for cell in cells:
        for name in _binds([cell]) & attempted:
            kind = "definition" if manifest.exercises[name].is_function else "other"
            if any(s.statement.kind == kind and name in s.binds for s in steps_of(cell)):
                places.setdefault(name, []).append(cell.number)
    return [
        f"`{name}` is set in {len(numbers)} cells. Its last definition is the answer."
        for name, numbers in sorted(places.items())
        if len(numbers) > 1
    ]
