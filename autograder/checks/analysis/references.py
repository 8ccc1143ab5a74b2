"""Every name that an answer really refers to, for the rules on what it may not use.

This walks the graph of `graph.py` in the order in which the statements run, and minds local
variables, because a reference that is found wrongly would cost a student the whole answer.
"""

import ast
import builtins
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from .graph import NOTEBOOK, Global, Graph
from .imports import EVERYTHING, imports_of, parsed
from .steps import Step

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ALWAYS_BINDS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.Import, ast.ImportFrom)
_ENDS_A_BLOCK = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_MAX_IMPORT_DEPTH = 5
"""Modules may import a name from each other in a circle."""
LOOPS = {"for": (ast.For, ast.AsyncFor, *_COMPREHENSIONS), "while": (ast.While,)}
"""A loop counts as a reference to its keyword."""
OWN = "<own>"
"""The origin of a class of the student's, and of its instances."""


@dataclass(frozen=True)
class Reference:
    """A dotted name, such as `la.lstsq`."""

    step: Step
    line: int
    """Counts from the top of the statement."""
    origins: frozenset[str]
    """What its first part may stand for: `numpy.linalg`, `builtins.sorted`, or `math.*.sqrt` after
    `from math import *`. Empty for a variable."""
    attributes: tuple[str, ...]


def references(
    name: str, graph: Graph, failed: Collection[Step], given: Collection[str]
) -> list[Reference]:
    """The references in an answer, and in every statement that it reaches.

    Steps that `failed` may not have set their names. The `given` names are not the student's.
    """
    reader = _Reader(graph, failed, given)
    end = len(graph.steps[NOTEBOOK])
    start = _Place(NOTEBOOK, end, end, end, needs_value=True)
    reader.into_modules(reader.look_up(name, start), [], start)
    while reader.pending:
        place = reader.pending.pop(0)
        with suppress(RecursionError):
            reader.read(reader.tree(reader.step_at(place)), place)
    return reader.found


@dataclass(frozen=True)
class _Place:
    """Where some code stands, and what has run before it."""

    module: str
    index: int
    """The position of its statement in the module."""
    now: int
    """How many of the module's statements have run when this code does."""
    later: int
    """The same, for the bodies of the functions that it defines."""
    needs_value: bool = field(default=True, compare=False)
    """Whether it works a value out. What another cell does to a function's data, such as
    `data.sort()`, is not the function's doing."""
    variables: dict[str, set[str]] = field(default_factory=dict, compare=False)
    """The local variables, each with its origins."""


class _Reader:
    def __init__(self, graph: Graph, failed: Collection[Step], given: Collection[str]) -> None:
        self.graph, self.failed, self.given = graph, failed, given
        self.found: list[Reference] = []
        self.pending: list[_Place] = []
        self.seen: set[_Place] = set()
        self.trees: dict[Step, ast.Module] = {}
        sources = (step.statement.source for steps in graph.steps.values() for step in steps)
        self.headers = {source.split("(")[0].split(":")[0] for source in sources}

    def step_at(self, place: _Place) -> Step:
        return self.graph.steps[place.module][place.index]

    def tree(self, step: Step) -> ast.Module:
        if step not in self.trees:
            self.trees[step] = parsed(step.statement.source)
        return self.trees[step]

    def look_up(self, name: str, place: _Place) -> set[str]:
        """The origins of a global name. The statements that make its value are read in turn."""
        if name in self.given and place.module == NOTEBOOK:
            return set()
        origins, is_certain = self._search(name, place, ())
        if not is_certain and place.module != NOTEBOOK:  # a script run by `exec` sees the notebook
            return origins | self.look_up(name, self._end_of(NOTEBOOK, place))
        if is_certain:
            return origins
        if name == "__builtins__":
            return {"builtins"}
        return origins | ({f"builtins.{name}"} if name in vars(builtins) else set())

    def into_modules(
        self, origins: set[str], attributes: list[str], place: _Place, depth: int = 0
    ) -> tuple[set[str], list[str]]:
        """The same dotted name, after following it into any module of the student's own.

        If `tools.py` has `import numpy as np`, then `tools.np.sort` becomes `numpy` and `sort`.
        """
        for origin in sorted(origins) if depth < _MAX_IMPORT_DEPTH else []:
            module, rest = self.graph.locate(".".join([origin, *attributes])) or (NOTEBOOK, [])
            if rest:
                inside, is_certain = self._search(rest[0], self._end_of(module, place), ())
                if (inside or is_certain) and len(origins) == 1:
                    return self.into_modules(inside, rest[1:], place, depth + 1)
                self.into_modules(inside, rest[1:], place, depth + 1)
        return origins, attributes

    def _search(self, name: str, place: _Place, visited: tuple[str, ...]) -> tuple[set[str], bool]:
        """The origins of a name in one module, and whether the name is certain to be set there."""
        steps, origins, changes = self.graph.steps[place.module], set[str](), []
        for home, patch in self.graph.patches(Global(place.module, name)):
            position = self.graph.steps[home].index(patch)
            self._reach([position], self._end_of(home, place), patch)
        # A name that is used too soon is taken from further down, as the worker does.
        further_down = [] if name in vars(builtins) else range(place.now, len(steps))
        for index in [*reversed(range(place.now)), *further_down]:
            step = steps[index]
            names = step.statement.names
            if name in names.alters or (name in names.commands and place.needs_value):
                changes.append(index)
            if modules := self.graph.run_by(step):
                for module in set(modules) - {*visited, place.module}:
                    there = self._end_of(module, place)
                    found, is_certain = self._search(name, there, (*visited, place.module))
                    if is_certain:
                        return _without_stars(origins) | found, True
                    origins |= found
                continue
            if not {name, EVERYTHING} & step.binds and "global " not in step.statement.source:
                continue
            bound = _bindings(self.tree(step))
            origins |= {f"{module}.*.{name}" for module in bound.get(EVERYTHING, ())}
            if name in bound or name in _declared_global(self.tree(step)):
                origins |= self._resolved(bound.get(name, set()))
                if step.statement.kind != "import":
                    self._reach([index, *changes], place, step)
                if step.statement.source.startswith("del "):
                    break
                has_run = step not in self.failed or step.statement.kind == "import"
                if has_run and name in bound and _always_binds(self.tree(step)):
                    return _without_stars(origins), True
        return origins, False

    def _end_of(self, module: str, coming_from: _Place) -> _Place:
        """Code that uses another module finds all of that module's statements run."""
        end = len(self.graph.steps[module])
        return _Place(module, end, end, end, coming_from.needs_value)

    def _reach(self, indices: list[int], user: _Place, step: Step) -> None:
        """Queue these statements of the user's module to be read. `step` sets the name."""
        # A value is worked out there and then, with the functions as they stand.
        is_function = step.statement.kind == "definition" or "lambda" in step.statement.source
        for index in indices:
            place = _Place(user.module, index, index, user.later if is_function else index)
            if place not in self.seen:
                self.seen.add(place)
                self.pending.append(place)

    def _resolved(self, origins: set[str]) -> set[str]:
        """`Ridge()` is an instance of the student's own class, if they have one of that name."""
        own = {OWN for each in origins if f"class {each.removesuffix('()')}" in self.headers}
        return own | {each for each in origins if not each.endswith("()")}

    def read(self, node: ast.AST, place: _Place) -> None:
        for word in (word for word, kinds in LOOPS.items() if isinstance(node, kinds)):
            line = getattr(node, "lineno", 1)
            self.found.append(Reference(self.step_at(place), line, frozenset({word}), ()))
        if isinstance(node, _FUNCTIONS):
            self._read_function(node, place)
        elif isinstance(node, _COMPREHENSIONS):
            self.read(node.generators[0].iter, place)
            inner = _bindings(*(each.target for each in node.generators))
            self._read_parts(node, replace(place, variables=place.variables | inner))
        elif isinstance(node, ast.ClassDef):
            own = {"self": {OWN}, "cls": {OWN}}
            self._read_parts(node, replace(place, variables=place.variables | own))
        elif isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
            self._read_dotted(node, place)
        else:
            self._read_parts(node, place)

    def _read_parts(self, node: ast.AST, place: _Place) -> None:
        for label, parts in ast.iter_fields(node):
            for part in parts if isinstance(parts, list) else [parts]:
                if isinstance(part, ast.AST) and label != "annotation":
                    self.read(part, place)
                if isinstance(part, _ENDS_A_BLOCK):
                    break

    def _read_function(self, node: ast.AST, place: _Place) -> None:
        assert isinstance(node, _FUNCTIONS)
        for part in [node.args, *getattr(node, "decorator_list", [])]:
            self.read(part, place)
        body = node.body if isinstance(node.body, list) else [ast.Expr(node.body)]
        inner = {n: self._resolved(o) for n, o in _bindings(node.args, *body).items()}
        inner |= {name: place.variables[name] for name in place.variables.keys() & {"self", "cls"}}
        is_called_by_a_cell = place.later < len(self.graph.steps[place.module])
        variables = place.variables | inner
        inside = replace(
            place, now=place.later, needs_value=is_called_by_a_cell, variables=variables
        )
        self._read_parts(ast.Module([*body], []), inside)

    def _read_dotted(self, node: ast.expr, place: _Place) -> None:
        line, attributes, origins = node.end_lineno or 1, list[str](), set[str]()
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return self._read_parts(node, place)
        while taken := _attribute(node):
            node, attribute = taken
            attributes.insert(0, attribute)
        match node:
            case ast.Name(id=name) if name in place.variables:
                origins = place.variables[name]
            case ast.Name(id=name):
                origins = self.look_up(name, place)
            case ast.Call(ast.Name("globals")) if attributes:
                origins = self.look_up(attributes.pop(0), place)
            case _:
                self._read_parts(node, place)
                origins = self._called(node, place, attributes)
        origins, attributes = self.into_modules(origins, attributes, place)
        if origins or attributes:
            step = self.step_at(place)
            self.found.append(Reference(step, line, frozenset(origins), tuple(attributes)))
        return None

    def _called(self, node: ast.expr, place: _Place, attributes: list[str]) -> set[str]:
        """The origins of a call's result, for the calls that take a name or code as text."""
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments):
                text = _text(arguments[0]) if arguments else ""
                if text and name in ("__import__", "import_module"):
                    return {text, text.partition(".")[0]}
                if text and name in ("methodcaller", "attrgetter"):
                    attributes[:0] = text.split(".")
                if text and name in ("eval", "exec"):
                    code = parsed(text.strip())
                    for each in ast.walk(code):
                        vars(each).update(lineno=node.lineno, end_lineno=node.lineno)
                    self.read(code, replace(place, variables=place.variables | _bindings(code)))
                return self._resolved({f"{name}()"})
        return set()


def _attribute(node: ast.expr) -> tuple[ast.expr, str] | None:
    """An owner and the name that is taken from it, however that is spelt."""
    match node:
        case ast.Attribute(value=owner, attr=name):
            return owner, name
        case ast.Call(ast.Name("getattr"), [owner, key, *_]) if _text(key):
            return owner, _text(key)
        case ast.Subscript(
            ast.Attribute(owner, "__dict__")
            | ast.Call(ast.Name("vars"), [owner])
            | (ast.Name("__builtins__") | ast.Attribute(attr="modules") as owner)
            | (ast.Call(ast.Name("globals")) as owner),
            key,
        ) if _text(key):
            return owner, _text(key)
    return None


def _text(node: ast.expr) -> str:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.BinOp(left, ast.Add(), right):
            return _text(left) + _text(right)
    return ""


def _bindings(*nodes: ast.AST) -> dict[str, set[str]]:
    """The names that this scope binds, each with its origins."""
    bound: dict[str, set[str]] = {}
    for node in _in_scope(nodes):
        pairs: list[tuple[str, str]] = []
        match node:
            case ast.Import() | ast.ImportFrom():
                pairs = [
                    (x.alias or EVERYTHING, x.stands_for or x.module) for x in imports_of(node)
                ]
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(maker))):
                pairs = [(name, f"{maker}()")]
            case ast.ClassDef(name):
                pairs = [(name, OWN)]
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name) | ast.FunctionDef(name):
                bound.setdefault(name, set())
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                bound.setdefault(name, set())
        for name, origin in pairs:
            bound.setdefault(name, set()).add(origin)
    return bound


def _in_scope(nodes: Collection[ast.AST]) -> Iterator[ast.AST]:
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, (*_FUNCTIONS, ast.ClassDef, ast.comprehension)):
            pending += ast.iter_child_nodes(node)


def _declared_global(node: ast.AST) -> set[str]:
    return {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}


def _always_binds(tree: ast.Module) -> bool:
    return isinstance(tree.body[0], _ALWAYS_BINDS) or bool(getattr(tree.body[0], "simple", False))


def _without_stars(origins: set[str]) -> set[str]:
    """A name that is certainly set does not come from an `import *`."""
    return {each for each in origins if ".*." not in each}
