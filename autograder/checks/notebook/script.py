"""Holds a student's statements against those of a lesson that was made from a solved notebook.

Such a lesson mixes set-up, demonstrations and stubs in the same cells, so it is taken apart by
statement. The grader runs only those that the answers need.
"""

import ast
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache

from ..analysis.effects import effects_of
from ..analysis.imports import parsed
from ..analysis.slicing import ALWAYS, RANDOM, Use, needed
from ..analysis.statements import Statement, split_statements
from ..analysis.steps import Cell, Step
from ..manifest import Manifest, ScriptLine

RESTORED = -1
"""This is the cell number of the lesson's code that was missing, and was taken from the lesson."""
_SETS_THE_SCENE = re.compile(r"\b(sys\.path|os\.(chdir|environ)|open\()|_magic\('(cd|env)'")
SETS_AN_OPTION = re.compile(r"\.(set_option|seterr|set_default_\w+|set_config)\(")
SEEDS = re.compile(r"(random\.seed|manual_seed)\(")


class Script:
    """The statements of a lesson, to look a student's up in."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self._lines: dict[str, ScriptLine] = {}
        for line in manifest.script:
            twin = self._lines.get(key := plain(line.source), line)
            self._lines[key] = replace(twin, changes=sorted({*twin.changes, *line.changes}))
        self._changed_in_place = set(manifest.values) & {
            name
            for line in manifest.script
            for name in (line.changes if line.stub_of else ())
            if not line.source.startswith(f"{name} = ")
        }

    def line_of(self, statement: Statement) -> ScriptLine | None:
        """The lesson's statement that this is, however it is laid out. None if it is their own."""
        return self._lines.get(plain(statement.source)) if self._lines else None

    def is_stub(self, statement: Statement) -> bool:
        line = self.line_of(statement)
        return statement.kind == "stub" or bool(line and line.stub_of)

    def attempted(self, steps: list[Step]) -> set[str]:
        """The automatic exercises that the student's own statements may answer."""
        own = [x for x in steps if not (self.line_of(x.statement) or x.statement.kind == "stub")]
        found = {name for step in own for name in step.binds}
        if "*" in found:
            return set(self._manifest.automatic)
        values = set(self._manifest.values)
        found |= {name for step in own for name in step.statement.names.writes} & values
        # An answer may also repeat a statement of the lesson, or pass a value on to be changed.
        values -= {name for step in steps for name in self.awaited_by(step.statement)}
        for step in (each for each in steps if each.statement.kind == "other"):
            found |= values & (step.binds | (step.reads & self._changed_in_place))
        return found & set(self._manifest.automatic)

    def awaited_by(self, statement: Statement) -> list[str]:
        """If it is one of the lesson's stubs, the names that the answer is to set."""
        line = self.line_of(statement)
        return line.changes if line and line.stub_of else []

    def steps_for(
        self, steps: list[Step], names: Collection[str], roots: Collection[Step] = ()
    ) -> list[Step]:
        """The `roots`, and the steps that they and these names need. No stub is among them.

        What the student has deleted from the lesson is put back, if it is needed.
        """
        steps = [step for step in steps if not self.is_stub(step.statement)]
        kept = self._sliced(steps, names, roots)
        bound = {name for use in self._uses(kept) for name in use.changes}
        if lacking := {name for step in kept for name in step.reads} - bound:
            kept = self._sliced(self._first_setting(lacking) + steps, names, roots)
        return self._with_answers_last(kept)

    def _sliced(
        self, steps: list[Step], names: Collection[str], roots: Collection[Step]
    ) -> list[Step]:
        """Every try at an answer is kept, so that an earlier one stands if a later one fails."""
        tries = (
            n
            for n, step in enumerate(steps)
            if step in roots or (step.binds & set(names) and not self.line_of(step.statement))
        )
        return [steps[n] for n in needed(self._uses(steps), names, tries)]

    def _uses(self, steps: list[Step]) -> list[Use]:
        """What the lesson's statements change was seen when it ran. A student's are guessed at."""
        functions = set(self._manifest.functions)
        statements = [step.statement for step in steps]
        defined = {
            name: effects_of(each.source)
            for each in statements
            for name in (each.names.binds if each.kind == "definition" else ())
        }
        modules = {name for x in statements if x.kind == "import" for name in x.names.binds}
        set_in: dict[Cell, set[str]] = {}
        uses = []
        for step, statement in zip(steps, statements):
            reads = set(step.reads)
            set_in.setdefault(step.cell, set()).update(step.binds & set(self._manifest.values))
            if line := self.line_of(statement):
                changes, reads = set(line.changes) - functions, reads | set(line.reads)
            else:
                changes = _may_change(
                    statement, set_in[step.cell] | self._changed_in_place, modules
                )
                for called in (defined[x] for x in reads & defined.keys()):
                    is_call = statement.kind == "other"
                    changes |= called.changes_globals if is_call else set()
                    changes |= reads - modules if is_call and called.changes_arguments else set()
            uses.append(Use(statement, frozenset(changes), frozenset(reads)))
        return uses

    def _first_setting(self, names: Iterable[str]) -> list[Step]:
        """The lesson's statements up to where it first sets these names."""
        steps = [
            Step(statement, Cell(True, line.source, RESTORED))
            for line in self._manifest.script
            for statement in (() if line.stub_of else split_statements(line.source))
        ]
        uses = self._uses(steps)
        firsts = (next((n for n, x in enumerate(uses) if name in x.changes), -1) for name in names)
        roots = set(firsts) - {-1}
        return [steps[n] for n in needed(uses, (), roots)] if roots else []

    def _with_answers_last(self, steps: list[Step]) -> list[Step]:
        """The lesson may import a function with an answer's name, which must not replace it."""
        result: list[Step] = []
        answers: dict[str, Step] = {}
        for step in steps:
            result.append(step)
            if line := self.line_of(step.statement):
                result += [replace(answers[name]) for name in line.changes if name in answers]
            elif step.statement.kind == "definition":
                answers |= dict.fromkeys(step.binds & set(self._manifest.functions), step)
        return result


def _may_change(statement: Statement, in_the_making: set[str], modules: set[str]) -> set[str]:
    """A value that is `in_the_making` may be changed by anything that reads it."""
    names = statement.names
    changes = names.binds | names.alters
    if statement.kind == "other":
        changes |= effects_of(statement.source).changes_in_place - modules
        changes |= names.reads & in_the_making
        changes |= names.commands if SETS_AN_OPTION.search(statement.source) else set()
        changes |= {ALWAYS} if _SETS_THE_SCENE.search(statement.source) else set()
        changes |= {RANDOM} if SEEDS.search(statement.source) else set()
    return changes | ({ALWAYS} if "*" in names.binds else set())


@lru_cache(maxsize=4096)
def plain(source: str) -> str:
    """A statement without its comments, docstrings and layout."""
    tree = parsed(source)
    try:
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
                node.body[0] = ast.Expr(ast.Constant(""))
        return ast.unparse(tree) or source
    except (RecursionError, ValueError):
        return source
