"""Model answers as a student would write them, from the reference's own statements."""

import ast
from collections.abc import Mapping
from typing import Any

from ..checks.analysis.graph import Graph
from ..checks.analysis.statements import Statement, split_statements
from ..checks.analysis.steps import Cell, Step
from ..checks.kinds.typed import as_given, as_python
from ..checks.manifest import ExerciseSpec, Manifest
from ..checks.notebook.cells import read_text
from .cells import find_stub
from .solutions import Solutions, is_worked_out


def model_answers(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any], rounded: bool = False
) -> dict[str, str]:
    """With `rounded`, a typed answer has the decimals that its question asks for."""
    if solutions.lab:
        return {
            name: x.model
            for x in solutions.lab.cells
            if x.is_code and x.exercise
            for name in (x.exercise, *x.also)
        }
    path = solutions.root / "solutions" / manifest.name / "reference.py"
    statements = [
        each
        for each in split_statements(read_text(path.read_bytes()))
        if not each.source.startswith(("from autograder", "from __future__"))
    ]
    provided = {
        name for cell in manifest.provided for s in split_statements(cell) for name in s.names.binds
    }
    answers = {}
    for name in manifest.automatic:
        exercise = manifest.exercises[name]
        own = [each for each in statements if name in each.names.binds | each.names.alters]
        defined = solutions.reference[name]
        # A student has neither the paper's generators, nor a class that wraps a right answer.
        if exercise.is_value and (is_worked_out(defined) or as_given(defined) is not defined):
            right = solutions.answer(name, numbers)
            typed = as_python(right, exercise.decimals) if rounded else as_python(right)
            answers[name] = "import pandas as pd\n" * ("pd." in typed) + f"{name} = {typed}"
            continue
        if exercise.is_value and solutions.is_object(name):
            own = _building(name, statements, set(manifest.exercises))
        source = "\n".join(each.source for each in own)
        if exercise.is_function and own[-1].kind == "definition":
            source = _under_stubs_header(exercise, own[-1].source)
        others = [each for each in statements if each not in own]
        helpers = needed(source, others, provided | set(manifest.exercises))
        answers[name] = "\n\n\n".join([*helpers, source])
    return answers


def _building(name: str, statements: list[Statement], exercises: set[str]) -> list[Statement]:
    """The statements that make an object, and those that may change it, such as a training loop."""
    own: list[Statement] = []
    related, is_past = {name}, False
    for each in statements:
        names = each.names
        is_past = is_past or bool(own and names.binds & exercises - {name})
        goes_on = own and not is_past and each.kind != "definition" and names.reads & related
        if goes_on or name in names.binds | names.alters | names.commands:
            own.append(each)
            related |= names.binds
    return own


def needed(source: str, statements: list[Statement], known: set[str]) -> list[str]:
    """The statements that `source` depends on, other than for names that are known already."""
    cell = Cell(True, "", 0)
    steps = [Step(each, cell) for each in statements]
    reads = {name for each in split_statements(source) for name in each.names.reads}
    behind = Graph(steps).steps_behind(reads, stop_at=known)
    return [without_annotations(step.statement.source) for step in behind]


def without_annotations(source: str) -> str:
    """They name types that a notebook has not imported."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.AnnAssign):  # a dataclass needs one, but never looks into it
            node.annotation = ast.Constant(ast.unparse(node.annotation))
    match tree.body:
        case [ast.AnnAssign(target=target, value=ast.expr() as value)]:
            return f"{ast.unparse(target)} = {ast.unparse(value)}"
    return ast.unparse(tree)


def _under_stubs_header(exercise: ExerciseSpec, definition: str) -> str:
    """The stub's signature and docstring, and the reference's body."""
    stub, function = find_stub(exercise.stub, exercise.name), ast.parse(definition).body[0]
    if not (isinstance(stub, ast.FunctionDef) and isinstance(function, ast.FunctionDef)):
        return without_annotations(definition)
    if function.decorator_list or function.body[0].lineno == function.lineno:
        return without_annotations(definition)
    header = exercise.stub.split("\n")[stub.lineno - 1 : _body_starts(stub) - 1]
    while header[-1].strip().startswith("#") or not header[-1].strip():
        header.pop()
    return "\n".join([*header, *definition.split("\n")[_body_starts(function) - 1 :]])


def _body_starts(function: ast.FunctionDef) -> int:
    first = function.body[0]
    return (first.end_lineno or 0) + 1 if ast.get_docstring(function) else first.lineno
