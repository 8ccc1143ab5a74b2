"""Fictional students' notebooks, made from an assignment's own right answers and mistakes."""

import ast
import inspect
import random
import re
import textwrap
from collections.abc import Mapping
from typing import Any

from autograder.checks.analysis.statements import Statement, split_statements
from autograder.checks.declarations import Function
from autograder.checks.kinds.typed import as_python
from autograder.checks.manifest import Manifest
from autograder.demo.answers import with_answers
from autograder.demo.prose import written_answer
from autograder.kit.model import model_answers, needed, without_annotations
from autograder.kit.solutions import Solutions
from autograder.release.placeholders import fill_notebook
from autograder.release.record import Release


class Simulator:
    def __init__(self, release: Release, solutions: Solutions) -> None:
        self._release, self._solutions = release, solutions
        self._manifest: Manifest = release.manifest
        self._right = solutions.right_answers()
        self._sources: dict[Function, str] = {}

    def notebook(self, rng: random.Random, numbers: Mapping[str, Any]) -> dict[str, Any]:
        return with_answers(
            fill_notebook(self._release.notebook, numbers), self.answers(rng, numbers)
        )

    def answers(self, rng: random.Random, numbers: Mapping[str, Any]) -> dict[str, str]:
        """Each student has a skill, and the weaker ones stop before the end."""
        skill, exercises = rng.uniform(0.45, 1.0), list(self._manifest.exercises.values())
        if rng.random() > skill + 0.1:
            exercises = exercises[: rng.randrange(1, len(exercises) + 1)]
        model = model_answers(self._manifest, self._solutions, numbers)
        answers = {}
        for exercise in exercises:
            name = exercise.name
            mistakes = [each.function for each in self._solutions.mistakes_of(name)]
            others = [each.function for each in self._right if each.exercise == name]
            chosen = rng.choice([None, *others])
            if mistakes and rng.random() > skill:  # a few mistakes are much the commonest
                chosen = rng.choices(mistakes, [n**-2 for n in range(1, len(mistakes) + 1)])[0]
            if exercise.is_written:
                points = [comment for _, comment in self._release.rubrics.get(name, [])]
                own, text = random.Random(f"{skill} {name}"), self._release.written[name][0]
                answers[name] = written_answer(own, skill, text, points)
            else:
                answers[name] = self.source(name, chosen, numbers) if chosen else model[name]
        return answers

    def source(self, name: str, function: Function, numbers: Mapping[str, Any]) -> str:
        """A catalogued answer as a cell that needs nothing from `solutions/`."""
        if self._manifest.exercises[name].is_value:
            value = self._solutions.catalogued(name, function, numbers)
            return f"{name} = {as_python(value)}"
        if function not in self._sources:
            self._sources[function] = self._standalone(name, function)
        return self._sources[function]

    def _standalone(self, name: str, function: Function) -> str:
        module, reference = inspect.getmodule(function), self._solutions.module("reference")
        defined = {
            n for s in _statements(reference, set()) if s.kind != "import" for n in s.names.binds
        }
        borrowed = {n for n in defined if vars(module).get(n) is vars(reference)[n]}
        own = _statements(module, borrowed)
        definition = _definition(function, self._manifest.exercises[name].parameters)
        definition.decorator_list = []
        if ast.get_docstring(definition):
            definition.body = definition.body[1:]
        _Inline(borrowed).visit(definition).name = name
        source = without_annotations(ast.unparse(definition))
        helpers = needed(source, _statements(reference, defined) + own, {name, "np"})
        return "\n\n\n".join([*dict.fromkeys(helpers), source])


def _definition(function: Function, parameters: list[str]) -> Any:
    """As a student would begin it, with `def` and each parameter by name."""
    source = re.sub(r"(?<!\*)\*given\b", ", ".join(parameters), inspect.getsource(function))
    match node := ast.parse(textwrap.dedent(source)).body[0]:
        case ast.Assign(value=ast.Lambda(arguments, result)):
            return ast.parse(f"def f({ast.unparse(arguments)}): return {ast.unparse(result)}").body[
                0
            ]
    return node


def _statements(module: Any, renamed: set[str]) -> list[Statement]:
    source = ast.unparse(_Inline(renamed).visit(ast.parse(inspect.getsource(module))))
    return [
        each
        for each in split_statements(source)
        if not each.source.startswith(("from autograder", "from .", "from __future__", "@"))
    ]


class _Inline(ast.NodeTransformer):
    """Gives the reference's names a prefix, so that they can stand beside a student's."""

    def __init__(self, renamed: set[str]) -> None:
        self._renamed = renamed

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id == "reference":
            return ast.Name(f"my_{node.attr}", ast.Load())
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self._new(node.id), node.ctx)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(self._new(node.arg))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.name = self._new(node.name)
        return self.generic_visit(node)

    def _new(self, name: str) -> str:
        return f"my_{name}" if name in self._renamed else name
