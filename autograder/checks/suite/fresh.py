"""Gives each student's checks the data that they started with.

A file of checks is imported once for a whole class. A check may change a list in that file, draw
from a generator there, or have a student's code sort one of its parameters in place. None of that
may reach the next student. Each object is put back in place, since others may refer to it.
"""

import ast
import random
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ..notebook.cells import read_text

Undo = Callable[[], Any]
"""Puts one object back as it was."""


def undoing_variables(module: ModuleType) -> list[Undo]:
    """For those variables of a module that its functions use. The rest serve only its import."""
    tree = ast.parse(read_text(Path(module.__file__ or "").read_bytes()))
    functions = [x for x in ast.walk(tree) if isinstance(x, ast.FunctionDef | ast.Lambda)]
    bodies = [[x.body] if isinstance(x, ast.Lambda) else x.body for x in functions]
    nodes = (node for body in bodies for statement in body for node in ast.walk(statement))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    used = {name: value for name, value in vars(module).items() if name in names}
    return [partial(vars(module).update, used), *undoing(used.values())]


def undoing(values: Iterable[Any]) -> list[Undo]:
    """For the containers, arrays, tables and random generators in these values, at any depth."""
    waiting, seen, undos = list(values), set[int](), list[Undo]()
    while waiting:
        if id(value := waiting.pop()) not in seen:
            seen.add(id(value))
            undos += filter(None, [_undo(value)])
            if isinstance(value, dict | list | tuple | deque):
                waiting += value.values() if isinstance(value, dict) else value
    return undos


def _undo(value: Any) -> Undo | None:
    if isinstance(value, dict | set):
        content = dict(value) if isinstance(value, dict) else set(value)
        return partial(_refill, value, value.update, content)
    if isinstance(value, list | deque):
        return partial(_refill, value, value.extend, list(value))
    if isinstance(value, np.ndarray) and value.flags.writeable:
        return partial(_refill_array, value, value.copy())
    if hasattr(type(value), "iloc"):
        return partial(_refill_table, value, value.copy())
    if isinstance(value, np.random.Generator):
        return partial(setattr, value.bit_generator, "state", value.bit_generator.state)
    if isinstance(value, np.random.RandomState):
        return partial(value.set_state, value.get_state())
    if type(value) is random.Random:
        return partial(value.setstate, value.getstate())
    return None


def _refill(container: Any, add: Callable[[Any], None], content: Any) -> None:
    container.clear()
    add(content)


def _refill_array(array: np.ndarray, saved: np.ndarray) -> None:
    if array.shape != saved.shape:
        array.resize(saved.shape, refcheck=False)
    if array.flags.writeable:
        array[...] = saved


def _refill_table(table: Any, saved: Any) -> None:
    if not table.equals(saved):
        table.__init__(saved.copy())
