"""What a `mistakes.py` declares: each `@mistake`, and each member of a `@mistakes` class."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checks.declarations import Diagnosis, Function, Mistake, Mistakes

_SLIDE = re.compile(r" \(slide (\d+)\)$")


def catalogue(module: ModuleType) -> list[Mistake]:
    file = getattr(module, "__file__", "")
    tree = ast.parse(Path(file).read_bytes() if file else "")
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
    found = []
    for name, value in vars(module).items():
        if isinstance(value, Mistake):
            found.append(value)
        elif isinstance(value, Mistakes) and name in classes:
            found += _members(value, classes[name], file)
    return found


def _members(group: Mistakes, node: ast.ClassDef, file: str) -> Iterator[Mistake]:
    """Python keeps no docstring that follows an assignment, so they are read from the source."""
    for statement, following in pairwise([*node.body, None]):
        match statement, following:
            case ast.FunctionDef(name) | ast.ClassDef(name) as definition, _:
                advice = ast.get_docstring(definition) or ""
            case ast.Assign([ast.Name(name)]), ast.Expr(ast.Constant(str(advice))):
                pass
            case ast.Assign([ast.Name(name)]), _:
                advice = ""
            case _:
                continue
        advice = " ".join(advice.split())
        slide = int(found[1]) if (found := _SLIDE.search(advice)) else group.slide
        diagnosis = Diagnosis(name, _SLIDE.sub("", advice), slide)
        value, line = vars(group.members)[name], getattr(statement, "lineno", 0)
        function = value if _is_code(value) else _constant(value, file, line)
        yield Mistake(group.exercise, diagnosis, function)


def _is_code(value: Any) -> bool:
    """Whether it stands for a function or a class. A network can be called too, and is a value."""
    return callable(value) and not hasattr(type(value), "forward")


def _constant(value: Any, file: str, line: int) -> Function:
    def function() -> Any:
        return value

    # An objection to a mistake says where its function is.
    function.__code__ = function.__code__.replace(co_filename=file, co_firstlineno=line)
    return function
