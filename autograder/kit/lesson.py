"""An assignment's lesson: its cells, held against its settings and its solutions."""

import ast
import math
import re
from dataclasses import dataclass
from typing import Any

import jupytext

from ..checks.data.catalogue import Written
from ..checks.data.manifest import ExerciseSpec, Manifest, Tolerance
from ..errors import UserError
from .beside import files_beside
from .folder import CONFIG, Kit
from .solutions import Solutions, parameters

SETUP = """\
# Run this cell first. On Colab, upload {name}.zip before you do.
import os, zipfile

if not os.path.isdir("selfcheck"):
    with zipfile.ZipFile("{name}.zip") as handout:
        handout.extractall(members=[f for f in handout.namelist() if not f.endswith(".ipynb")])
from selfcheck.live import {tools}"""


@dataclass(frozen=True)
class LessonCell:
    is_code: bool
    source: str
    exercise: str = ""
    """The exercise whose stub or written question this is."""


@dataclass(frozen=True)
class Lesson:
    cells: list[LessonCell]
    manifest: Manifest


def read_lesson(kit: Kit, solutions: Solutions) -> Lesson:
    name = solutions.assignment
    file = f"exercises/{name}/lesson.py"
    if not (kit.root / file).is_file():
        raise UserError(f"{file} is missing.")
    text = (kit.root / file).read_text(encoding="utf-8-sig")
    cells, exercises = [], {}
    for cell in jupytext.reads(text, fmt="py:percent").cells:
        exercise = cell.metadata.get("exercise") or cell.metadata.get("written") or ""
        if exercise in exercises:
            raise UserError(f"{file} has two cells for {exercise}.")
        if exercise:
            exercises[exercise] = _exercise(kit, solutions, exercise, cell, file)
        cells.append(LessonCell(cell.cell_type == "code", cell.source, exercise))
    for exercise in kit.config.assignments[name].exercises.keys() - exercises.keys():
        raise UserError(f"{CONFIG}: {name} lists {exercise}, and {file} has no cell for it.")
    beside = files_beside(kit.root, name)
    modules = [kit.root / "exercises" / name / path for path in beside if path.endswith(".py")]
    code = "\n".join([text, *(path.read_text("utf-8-sig", "replace") for path in modules)])
    read = set(re.findall(r"""["']data/([\w.-]+)["']""", code))
    datasets = sorted(each for each in read if f"data/{each}" not in beside)
    for dataset in datasets:
        if not (kit.root / "datasets" / dataset).is_file():
            raise UserError(f"{file} reads {dataset}, which is not in datasets/.")
    is_personal = bool(solutions.generators)
    tools = "check" if is_personal else "check, hint, practice, ready"
    opens_with_prose = not (cells[0].is_code or cells[0].exercise)
    cells.insert(int(opens_with_prose), LessonCell(True, SETUP.format(name=name, tools=tools)))
    title = re.match(r"# (.+)", cells[0].source) if opens_with_prose else None
    manifest = Manifest(
        name=name,
        title=title[1] if title else name,
        exercises=exercises,
        provided=[cell.source for cell in cells if cell.is_code and not cell.exercise],
        prose=[cell.source for cell in cells if not cell.is_code],
        datasets=datasets,
        limits=kit.config.limits.model_dump(),
        personal=is_personal,
        beside=beside,
    )
    return Lesson(cells, manifest)


def is_setup(source: str) -> bool:
    return source.startswith(SETUP.partition(".")[0]) and "selfcheck.live" in source


def _exercise(kit: Kit, solutions: Solutions, name: str, cell: Any, file: str) -> ExerciseSpec:
    settings = kit.config.assignments[solutions.assignment].exercises.get(name)
    reference = f"solutions/{solutions.assignment}/reference.py"
    if settings is None:
        raise UserError(f"{CONFIG}: {solutions.assignment} gives no points for {name}.")
    if name not in solutions.reference:
        raise UserError(f"{reference} does not define {name}.")
    model = solutions.reference[name]
    kind: Any = "written"
    names: list[str] = []
    if cell.cell_type == "code":
        stub = find_stub(cell.source, name, file)
        kind = "value" if isinstance(stub, ast.Assign) else "function"
        if isinstance(stub, ast.ClassDef):
            if not isinstance(model, type):
                raise UserError(f"{name} is a class in {file}, and not in {reference}.")
            _require_methods(stub, model, f"in {reference} than in {file}")
            names = parameters(model) if model.__init__ is not object.__init__ else []  # type: ignore[misc]
        if isinstance(stub, ast.FunctionDef):
            names = [each.arg for each in stub.args.args + stub.args.kwonlyargs]
            if not callable(model) or parameters(model) != names:
                raise UserError(f"{name} has other parameters in {reference} than in {file}.")
    elif not isinstance(model, Written):
        raise UserError(f"{reference}: {name} must be Written(answer, guide=...).")
    elif not _is_rubric(model.rubric):
        raise UserError(
            f'{reference}: the rubric of {name} must be like [(0.5, "A comment."), ...], '
            "with no comment twice."
        )
    hints = solutions.hints.get(name, [])
    return ExerciseSpec(
        name=name,
        kind=kind,
        points=settings.points,
        tolerance=Tolerance(settings.rtol, settings.atol),
        decimals=settings.decimals,
        slides=str(cell.metadata.get("slides", "")),
        stub=cell.source,
        parameters=names,
        hints=[hints] if isinstance(hints, str) else list(hints),
        may_change_arguments=settings.may_change_arguments,
        forbid=settings.forbid,
        near_miss=settings.near_miss,
    )


def _require_methods(stub: ast.ClassDef, model: type, where: str) -> None:
    for each in stub.body:
        if isinstance(each, ast.FunctionDef) and not each.decorator_list:
            method, given = getattr(model, each.name, None), each.args
            names = [
                x.arg for x in (*given.args, given.vararg, *given.kwonlyargs, given.kwarg) if x
            ]
            if not callable(method) or parameters(method) != names:
                raise UserError(
                    f"{stub.name}.{each.name} is missing or has other parameters {where}."
                )


def _is_rubric(rubric: Any) -> bool:
    comments = set()
    for item in rubric if isinstance(rubric, list | tuple) else [None]:
        match item:
            case (int(points) | float(points), str(comment)) if comment and math.isfinite(points):
                comments.add(comment)
            case _:
                return False
    return len(comments) == len(rubric)


def find_stub(source: str, name: str, file: str = "the lesson") -> ast.stmt:
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise UserError(f"{file}: the cell for {name} has a syntax error: {error.msg}.") from None
    for node in statements:
        match node:
            case (
                ast.FunctionDef(name=found)
                | ast.ClassDef(name=found)
                | ast.Assign(targets=[ast.Name(id=found)])
            ):
                if found == name:
                    return node
    raise UserError(
        f"{file}: the cell for {name} needs `def {name}(...)`, `class {name}` or `{name} = ...`."
    )
