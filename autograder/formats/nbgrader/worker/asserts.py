"""Records the values inside a test's `assert`, so that feedback can show why it failed."""

import ast
import builtins
import reprlib
import traceback
from contextlib import suppress
from types import ModuleType
from typing import Any

_NOTE = "_note_value"
_MAX_VALUES = 4
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 200
_SHORT.maxlist = _SHORT.maxtuple = _SHORT.maxset = _SHORT.maxdict = 10


class NoteValues(ast.NodeTransformer):
    """Rewrites each `assert` to note the values that it compares. Nothing is evaluated twice."""

    def __init__(self) -> None:
        self.is_on = False
        self._parts: list[ast.expr] = []
        self._noted: dict[int, Any] = {}
        """This has the values in the assert that is running or has just failed, by part."""
        setattr(builtins, _NOTE, self._note)

    def of(self, error: BaseException | None) -> list[list[str]]:
        """Return the code and the value of each telling part of the assert that raised `error`."""
        noted, self._noted, found = self._noted, {}, {}
        if type(error) is not AssertionError or noted.pop(-1, True):
            return []
        names = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][-1].f_globals
        for number, value in noted.items():
            part = self._parts[number]
            used = [x.id for x in ast.walk(part) if isinstance(x, ast.Name) and x.id in names]
            is_given = all(isinstance(names[name], ModuleType) for name in used)
            if not is_given and not callable(value):
                with suppress(Exception):
                    found[ast.unparse(part)[:200]] = " ".join(_SHORT.repr(value).split())
        return [list(each) for each in found.items()][:_MAX_VALUES]

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        if self.is_on:
            node.test = self._call(-1, self._inside(node.test))
        return node

    def _leave_alone(self, node: ast.AST) -> ast.AST:
        return node

    # A function may be compiled or pickled, and then could not find `_NOTE`.
    visit_FunctionDef = visit_AsyncFunctionDef = visit_ClassDef = _leave_alone

    def _note(self, number: int, value: Any) -> Any:
        """Keep a part's value. The number -1 is for the whole condition."""
        if number < 0 and (value := bool(value)):
            self._noted.clear()
        else:
            self._noted[number] = value
        return value

    def _inside(self, node: ast.expr) -> ast.expr:
        """Return a condition in which the operands and arguments are noted."""
        match node:
            case ast.Compare():
                node.left = self._noting(node.left)
                node.comparators = list(map(self._noting, node.comparators))
            case ast.BoolOp():
                node.values = list(map(self._inside, node.values))
            case ast.UnaryOp(ast.Not()):
                node.operand = self._inside(node.operand)
            case ast.Call(ast.Attribute(ast.Compare() as whole)):  # as in `(a == b).all()`
                self._inside(whole)
            case ast.Call():
                node.args = [
                    self._inside(x) if isinstance(x, ast.Compare) else self._noting(x)
                    for x in node.args
                ]
        return node

    def _noting(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Starred() | ast.Constant() | ast.GeneratorExp() | ast.Lambda():
                return node
            case ast.Call(ast.Name("abs") | ast.Attribute(attr="abs"), [ast.BinOp() as gap]):
                gap.left, gap.right = self._noting(gap.left), self._noting(gap.right)
                return node
        self._parts.append(node)
        return self._call(len(self._parts) - 1, node)

    def _call(self, number: int, node: ast.expr) -> ast.expr:
        call = ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(number), node], [])
        return ast.fix_missing_locations(ast.copy_location(call, node))
