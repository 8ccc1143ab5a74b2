"""Finds the statements that an open notebook has run so far."""

import linecache
import re
from types import FrameType

from ..analysis.steps import Cell, Step, steps_of


def steps_run(caller: FrameType) -> list[Step]:
    """Return the steps in IPython's history or, outside IPython, in the script up to the call.

    A kernel does not know where its cells are in the notebook, so every cell has the number 0.
    """
    return steps_of(*(cell for cell in _cells_run(caller) if not _syntax_error(cell)))


def unparsed(caller: FrameType, name: str) -> str:
    """The syntax error in the last cell that was to define this name, if it has one.

    A kernel runs nothing of such a cell, so the name still holds an earlier answer.
    """
    defines = re.compile(rf"(?m)^\s*((def|class) +{name}\b|{name} *=(?!=))")
    own = [cell for cell in _cells_run(caller) if defines.search(cell.source)]
    return _syntax_error(own[-1]) if own else ""


def _syntax_error(cell: Cell) -> str:
    errors = (each.syntax_error for each in cell.statements if each.syntax_error)
    return next((f"{message} (line {number}, `{line}`)" for message, number, line in errors), "")


def _cells_run(caller: FrameType) -> list[Cell]:
    shell = caller.f_globals.get("get_ipython", lambda: None)()
    if history := getattr(shell, "history_manager", None):
        sources = history.input_hist_raw
    else:
        sources = ["".join(linecache.getlines(caller.f_code.co_filename)[: caller.f_lineno])]
    return [Cell(True, source, 0) for source in sources]
