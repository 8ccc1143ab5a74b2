"""What a live notebook has run so far."""

import linecache
from types import FrameType

from ..analysis.steps import Cell, Step, steps_of


def steps_run(caller: FrameType) -> list[Step]:
    """A kernel does not know where its cells stand, so they have no number."""
    shell = caller.f_globals.get("get_ipython", lambda: None)()
    if history := getattr(shell, "history_manager", None):
        sources = history.input_hist_raw
    else:
        sources = ["".join(linecache.getlines(caller.f_code.co_filename)[: caller.f_lineno])]
    cells = [Cell(True, source, 0) for source in sources]
    # A kernel runs nothing of a cell that has a syntax error.
    sound = [cell for cell in cells if not any(each.syntax_error for each in cell.statements)]
    return [step for cell in sound for step in steps_of(cell)]
