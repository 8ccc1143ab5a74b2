"""An assignment's lesson: its cells, held against its settings and its solutions."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from ..checks.analysis.imports import imports_in
from ..checks.kinds.function import agreed_parameters
from ..checks.kinds.written import require_model_answer
from ..checks.manifest import ExerciseSpec, Manifest, Tolerance
from ..checks.notebook.cells import read_text
from ..checks.notebook.setup import is_setup, setup_cell
from ..config import Exercise
from ..errors import UserError, object_to
from .beside import files_beside
from .built import Lab
from .cells import LessonCell, find_stub, split_lesson
from .folder import CONFIG, Kit
from .leaving_out import leave_out, mentions
from .rules import is_known
from .solutions import Solutions

_FOR_SINGLE_PRECISION = {"rtol": 1e-4, "atol": 1e-6}
_CHECK_ALL = "check()  # the state of every exercise"
_HAND_IN = """\
## Hand in

1. **Check.** Restart the kernel and run all cells. The cell above then lists {lists}.
2. **Save**, with Ctrl+S or ⌘S. On Colab, choose File, Download, Download .ipynb.
3. **Hand in** the saved `.ipynb` file, with any `.py` file of yours that it imports.

To read the saved file as the grader will, run `pytest {file}` in a terminal in its folder."""


@dataclass(frozen=True)
class Lesson:
    file: str
    cells: list[LessonCell]
    manifest: Manifest
    left_out: tuple[str, ...]
    """Its exercises that have no points."""


def read_lesson(kit: Kit, solutions: Solutions, objections: list[str] | None = None) -> Lesson:
    """With `objections`, it adds to them and leaves out the exercises at fault."""
    name = solutions.assignment
    if solutions.lab:
        return lesson_of_a_notebook(kit, name, solutions.lab)
    file, settings = f"exercises/{name}/lesson.py", kit.config.assignments[name].exercises
    if not (kit.root / file).is_file():
        raise UserError(f"{file} is missing.")
    text = read_text((kit.root / file).read_bytes())
    if not (written := split_lesson(text)):
        raise UserError(f"{file} is empty.")
    if not settings:
        raise UserError(f"{name} has no exercises in {CONFIG}. Give each its points there.")
    for cell in (each for each in written if each.is_code and _has_solutions(each.source)):
        raise UserError(
            f"{file}, line {cell.line}: this cell has a solution or a hidden test marked in it, "
            f"and students get all of this file. Move that to solutions/{name}/."
        )
    named = [cell.exercise for cell in written if cell.exercise]
    left_out = tuple(each for each in named if each not in settings)
    problems = [
        f"{_in_config(kit, name, each)}: {name} lists {each}, and {file} has no cell for it."
        for each in settings
        if each not in named
    ]
    cells, exercises = leave_out(written, set(left_out)), {}
    beside, uses_torch = files_beside(kit.root, name), _uses_torch(solutions)
    for cell in (each for each in cells if each.exercise):
        try:
            if cell.exercise in exercises:
                raise UserError(f"this is a second cell for {cell.exercise}.")
            exercises[cell.exercise] = _exercise(kit, solutions, cell, beside, uses_torch)
        except UserError as error:
            problems.append(f"{file}, line {cell.line}: {error}")
    problems += _still_needed(left_out, cells, exercises, solutions, file)
    modules = [kit.root / "exercises" / name / path for path in beside if path.endswith(".py")]
    code = "\n".join([text, *(read_text(path.read_bytes()) for path in modules)])
    read = set(re.findall(r"""["']data/([\w.-]+)["']""", code))
    datasets = sorted(each for each in read if f"data/{each}" not in beside)
    for dataset in datasets:
        if not (kit.root / "datasets" / dataset).is_file():
            line = text.partition(f"data/{dataset}")[0].count("\n") + 1
            problems.append(f"{file}, line {line}: it reads {dataset}, which is not in datasets/.")
    object_to(problems, objections)
    found = {
        "datasets": [each for each in datasets if (kit.root / "datasets" / each).is_file()],
        "left_out": [each for each in named if each not in exercises],
    }
    cells, manifest = _finished(kit, name, cells, exercises, bool(solutions.generators))
    return Lesson(file, cells, replace(manifest, **found), left_out)  # type: ignore[arg-type]


def _has_solutions(source: str) -> bool:
    """A stub may have `START CODE HERE` around it, which hides nothing."""
    return bool(re.search(r"(?m)#+ *(BEGIN (SOLUTION|HIDDEN TESTS)|SOLUTION *$)", source))


def lesson_of_a_notebook(kit: Kit, name: str, lab: Lab) -> Lesson:
    """The settings that `grading_config.py` gives an exercise replace those that were found."""
    exercises = dict(lab.exercises)
    for each, settings in kit.config.assignments[name].exercises.items():
        _require_known_rules(each, settings, files_beside(kit.root, name))
        given = settings.model_dump(exclude_unset=True)
        limits = {key: given.pop(key) for key in ("rtol", "atol") if key in given}
        tolerance = replace(exercises[each].tolerance, **limits)
        exercises[each] = replace(exercises[each], tolerance=tolerance, **given)
    cells, manifest = _finished(kit, name, lab.cells, exercises, is_personal=False)
    manifest = replace(manifest, script=lab.script, too_slow_to_run=lab.too_slow_to_run)
    return Lesson(f"solutions/{name}/{lab.file}", cells, manifest, ())


def _finished(
    kit: Kit,
    name: str,
    cells: list[LessonCell],
    exercises: dict[str, ExerciseSpec],
    is_personal: bool,
) -> tuple[list[LessonCell], Manifest]:
    """With the cells that start and end every lesson."""
    cells = list(cells)
    tools = "check" if is_personal else "check, hint, practice, ready"
    opens_with_prose = not (cells[0].is_code or cells[0].exercise)
    cells.insert(int(opens_with_prose), LessonCell(True, setup_cell(name, tools)))
    lists = "which answers are well-formed, not which are right" if is_personal else "what passes"
    closing = _HAND_IN.format(file="FILE.ipynb" if is_personal else f"{name}.ipynb", lists=lists)
    cells += [LessonCell(True, _CHECK_ALL), LessonCell(False, closing)]
    title = re.match(r"# (.+)", cells[0].source) if opens_with_prose else None
    manifest = Manifest(
        name=name,
        title=title[1] if title else name,
        exercises=exercises,
        provided=[cell.source for cell in cells if cell.is_code and not cell.exercise],
        prose=[cell.source for cell in cells if not cell.is_code],
        datasets=[],
        limits=kit.config.limits.model_dump(),
        personal=is_personal,
        beside=files_beside(kit.root, name),
        slides=kit.config.slides,
    )
    return cells, manifest


def _in_config(kit: Kit, assignment: str, exercise: str) -> str:
    text = read_text((kit.root / CONFIG).read_bytes())
    found = re.search(rf"""(?s)["']{assignment}["'].*?["']{exercise}["']""", text)
    return f"{CONFIG}, line {len(text[: found.end()].splitlines())}" if found else CONFIG


def _still_needed(
    left_out: tuple[str, ...],
    cells: list[LessonCell],
    exercises: dict[str, ExerciseSpec],
    solutions: Solutions,
    file: str,
) -> Iterator[str]:
    typed = [name for name, each in exercises.items() if each.is_value]
    for name in left_out:
        users = {
            x: solutions.place("reference", x) for x in typed if name in solutions.depends_on(x)
        }
        users |= {
            user or "the lesson": f"{file}, line {c.line}" for c, user in mentions(cells, name)
        }
        for user, where in users.items():
            yield (
                f"{where}: {user} needs {name}, which has no points in {CONFIG} and so is left "
                "out. Give it points, leave both out, or rewrite this."
            )


def is_added(source: str) -> bool:
    """Whether a cell is the engine's, at a notebook's start or end, and not the author's."""
    return is_setup(source) or source == _CHECK_ALL or source.startswith(_HAND_IN[:30])


def _exercise(
    kit: Kit, solutions: Solutions, cell: LessonCell, beside: list[str], uses_torch: bool
) -> ExerciseSpec:
    name, reference = cell.exercise, f"solutions/{solutions.assignment}/reference.py"
    settings = kit.config.assignments[solutions.assignment].exercises[name]
    if name not in solutions.reference:
        raise UserError(f"{reference} does not define {name}.")
    model = solutions.reference[name]
    kind: Literal["function", "value", "written"] = "value"
    stub, names = find_stub(cell.source, name) if cell.is_code else None, []
    try:
        if isinstance(stub, ast.FunctionDef | ast.ClassDef):
            kind, names = "function", agreed_parameters(stub, model, reference)
        elif stub is None:
            kind = "written"
            require_model_answer(name, model, reference)
    except ValueError as error:
        raise UserError(str(error)) from None
    _require_known_rules(name, settings, beside)
    hints = solutions.hints.get(name, [])
    return ExerciseSpec(
        name=name,
        kind=kind,
        points=settings.points,
        tolerance=_tolerance(settings, uses_torch),
        decimals=settings.decimals,
        slides=cell.slides if kit.config.slides else "",
        stub=cell.source,
        parameters=names,
        hints=[hints] if isinstance(hints, str) else list(hints),
        may_change_arguments=settings.may_change_arguments,
        forbid=settings.forbid,
        near_miss=settings.near_miss,
    )


def _require_known_rules(name: str, settings: Exercise, beside: list[str]) -> None:
    modules = [Path(x).parts[0].removesuffix(".py") for x in beside]
    for rule in (each for each in settings.forbid if not is_known(each, modules)):
        raise UserError(
            f"{name} forbids {rule!r} in {CONFIG}, which names no loop, builtin, method, library "
            "or part of one, and so would forbid nothing."
        )


def _uses_torch(solutions: Solutions) -> bool:
    source = read_text(Path(solutions.reference["__file__"]).read_bytes())
    return "torch" in source and any(each.library == "torch" for each in imports_in(source))


def _tolerance(settings: Exercise, uses_torch: bool) -> Tolerance:
    """PyTorch works to seven digits, so two right answers differ by more than the usual allows."""
    given = settings.model_dump(include={"rtol", "atol"}, exclude_unset=uses_torch)
    return Tolerance(**_FOR_SINGLE_PRECISION | given)
