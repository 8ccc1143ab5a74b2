"""Every name that an answer refers to, through the statements that it reaches."""

import ast
import builtins
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from .steps import Step

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ALWAYS_BINDS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.Import, ast.ImportFrom)
_ENDS_A_BLOCK = (ast.Return, ast.Raise, ast.Break, ast.Continue)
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
    name: str, steps: list[Step], failed: Collection[Step], given: Collection[str]
) -> list[Reference]:
    """`failed` steps may not have bound their names. The `given` names are not the student's."""
    reader = _Reader(steps, failed, given)
    reader.look_up(name, len(steps), len(steps))
    while reader.pending:
        place = reader.pending.pop(0)
        with suppress(RecursionError):
            reader.read(reader.tree(place.index), place)
    return reader.found


@dataclass(frozen=True)
class _Place:
    index: int
    """Of the statement."""
    now: int
    """How many statements have run when this code does."""
    later: int
    """The same for the functions that it defines."""
    variables: dict[str, set[str]] = field(default_factory=dict, compare=False)


class _Reader:
    def __init__(self, steps: list[Step], failed: Collection[Step], given: Collection[str]) -> None:
        self.steps, self.failed, self.given = steps, failed, given
        self.found: list[Reference] = []
        self.pending: list[_Place] = []
        self.seen: set[_Place] = set()
        self.trees: dict[int, ast.Module] = {}

    def tree(self, index: int) -> ast.Module:
        if index not in self.trees:
            self.trees[index] = _parse(self.steps[index].statement.source)
        return self.trees[index]

    def look_up(self, name: str, now: int, later: int) -> set[str]:
        """The origins of a global name. The statements that make its value are read in turn."""
        if name in self.given:
            return set()
        origins, commands, is_builtin = set(), [], name in vars(builtins)
        # What another cell does with a function's data is not the function's doing.
        is_value = now < len(self.steps) or not self.seen
        # A name that is used too soon is taken from further down.
        for index in [*reversed(range(now)), *([] if is_builtin else range(now, len(self.steps)))]:
            step = self.steps[index]
            names = step.statement.names
            if name in names.alters or (name in names.commands and is_value):
                commands.append(index)
            if not {name, "*"} & step.binds and "global " not in step.statement.source:
                continue
            bound = _bindings(self.tree(index))
            origins |= {f"{module}.{name}" for module in bound.get("*", ())}
            if name in bound or name in _declared_global(self.tree(index)):
                origins |= self._resolved(bound.get(name, set()))
                if step.statement.kind != "import":
                    self._reach([index, *commands], later, step)
                if step.statement.source.startswith("del "):
                    break
                is_certain = step not in self.failed or step.statement.kind == "import"
                if is_certain and name in bound and _always_binds(self.tree(index)):
                    return {each for each in origins if ".*." not in each}
        if name == "__builtins__":
            return {"builtins"}
        return origins | ({f"builtins.{name}"} if is_builtin else set())

    def _reach(self, indices: list[int], later: int, step: Step) -> None:
        for index in indices:
            # A value is worked out there and then, with the functions as they stand.
            is_function = step.statement.kind == "definition" or "lambda" in step.statement.source
            if (place := _Place(index, index, later if is_function else index)) not in self.seen:
                self.seen.add(place)
                self.pending.append(place)

    def _resolved(self, origins: set[str]) -> set[str]:
        """`Ridge()` is an instance of the student's own class, if they have one of that name."""
        classes = {s.statement.source.split("(")[0].split(":")[0] for s in self.steps}
        own = {OWN for each in origins if f"class {each.removesuffix('()')}" in classes}
        return own | {each for each in origins if not each.endswith("()")}

    def read(self, node: ast.AST, place: _Place) -> None:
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
        inside = replace(place, now=place.later, variables=place.variables | inner)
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
                origins = self.look_up(name, place.now, place.later)
            case ast.Call(ast.Name("globals")) if attributes:
                origins = self.look_up(attributes.pop(0), place.now, place.later)
            case _:
                self._read_parts(node, place)
                origins = self._called(node, place, attributes)
        if origins or attributes:
            step = self.steps[place.index]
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
                    code = _parse(text.strip())
                    for each in ast.walk(code):
                        vars(each).update(end_lineno=node.lineno)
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
            case ast.Import(names):
                tops = [(each, each.name.partition(".")[0]) for each in names]
                pairs = [(x.asname, x.name) if x.asname else (top, top) for x, top in tops]
            case ast.ImportFrom(module, names):
                pairs = [(each.asname or each.name, f"{module}.{each.name}") for each in names]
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


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])
