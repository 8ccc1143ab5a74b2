"""Finds the statements that an open notebook has run so far."""

import linecache
from types import FrameType

from ..analysis.steps import Cell, Step, steps_of


def steps_run(caller: FrameType) -> list[Step]:
    """Return the steps in IPython's history or, outside IPython, in the script up to the call.

    A kernel does not know where its cells are in the notebook, so every cell has the number 0.
    """
    shell = caller.f_globals.get("get_ipython", lambda: None)()
    if history := getattr(shell, "history_manager", None):
        sources = history.input_hist_raw
    else:
        sources = ["".join(linecache.getlines(caller.f_code.co_filename)[: caller.f_lineno])]
    cells = [Cell(True, source, 0) for source in sources]
    # A kernel runs nothing of a cell that has a syntax error.
    valid = [cell for cell in cells if not any(each.syntax_error for each in cell.statements)]
    return [step for cell in valid for step in steps_of(cell)]
