"""Running one statement of a notebook, as a cell of Jupyter would."""

import __future__

import ast
import inspect
import linecache
import sys
from typing import Any

from .state import MAIN
from .surroundings import get_ipython

# Annotations are not evaluated, so one that was never imported costs nothing.
_FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


def run_statement(source: str, file: str, line: int, count: int = 0, in_loop: bool = False) -> None:
    """With a `count`, it is the expression that ends the cell of that execution count.

    A kernel's event loop is always running. Here it runs only `in_loop`, which is slower.
    """
    lines = source.split("\n")
    known = linecache.getlines(file) if file in linecache.cache else []
    known.extend([""] * (line - 1 + len(lines) - len(known)))
    known[line - 1 : line - 1 + len(lines)] = lines
    linecache.cache[file] = (0, None, known, file)
    code = compile("\n" * (line - 1) + source, file, "eval" if count else "exec", _FLAGS)
    awaits = code.co_flags & inspect.CO_COROUTINE

    async def in_the_loop() -> Any:
        result = eval(code, vars(MAIN))
        return await result if awaits else result

    if awaits or in_loop:
        value = get_ipython().loop_runner(in_the_loop())
    else:
        value = eval(code, vars(MAIN))
    if value is not None:
        from .shell import remember

        remember(value, count)
    if f"{__package__}.shell" in sys.modules and (error := get_ipython().shown_error):
        get_ipython().shown_error = None
        raise error
