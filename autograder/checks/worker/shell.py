"""Provides the kernel's shell for a kit's assignment, with the commands that grading leaves out.

Importing this module takes half a second, so a forked worker inherits the shell from the template,
and a spawned one makes it only if the notebook needs it.
"""

import re
import sys
from functools import cache, partial
from typing import Any

from ..wire.outcome import OWN_FOLDER
from .kernel import App, keep_stored_values, start
from .state import SKIPPED

_IGNORED = "autoreload aimport clear config load_ext matplotlib reload_ext pdb pinfo pinfo2"
"""These magics change only how Jupyter looks or reloads, so they do nothing here."""
_SKIPPED = """
    pip uv conda mamba micromamba sx system ! debug edit load
    script sh bash cmd perl ruby python python2 python3 pypy
"""
"""These magics are not run, and are recorded in `SKIPPED` so that the student can be told."""
_TIMING_OPTION = re.compile(r"^\s*((?:-[oqtc]+\s+)*)-[nr]\s*\d+")
"""This matches an `-n` or `-r` option of `%timeit`. Group 1 has the flags that come before it."""


@cache
def shell() -> Any:
    """Return this worker's one shell, making it on first use."""
    made = start(App, lambda kind, content: None).shell
    made.user_ns.pop("open", None)  # IPython's `open` would not find a data file that has moved
    made.system = made.getoutput = _skip_command
    made.ask_exit = sys.exit
    made.enable_matplotlib = lambda gui=None: ("inline", "agg")  # for `%pylab`
    made.shown_error = None  # an error that a magic such as `%run` caught, and would have printed
    made.showtraceback = partial(_keep_error, made)
    for method, prefix in ("run_line_magic", "%"), ("run_cell_magic", "%%"):
        setattr(made, method, partial(_run_magic, made, getattr(made, method), prefix))
    return made


def remember(value: Any, count: int) -> None:
    """Keep the value that ends a cell as `_` and `Out[count]`, without formatting it."""
    made = shell()
    made.execution_count += count - made.displayhook.prompt_count
    made.displayhook.update_user_ns(value)


def _keep_error(made: Any, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
    made.shown_error = (exc_tuple or sys.exc_info())[1]


def _skip_command(cmd: str, *args: Any, **kwargs: Any) -> list[str]:
    SKIPPED.append(f"!{cmd}")
    return []


def _run_magic(
    made: Any, run: Any, prefix: str, name: str, line: str, *cell: str, _stack_depth: int = 1
) -> Any:
    if name in _SKIPPED.split():
        SKIPPED.append(f"{prefix}{name} {line}".strip())
    elif name not in _IGNORED.split():
        keep_stored_values(made, OWN_FOLDER[0])
        depth = {} if cell else {"_stack_depth": _stack_depth + 1}
        return run(name, _timed_once(name, line), *cell, **depth)
    return None


def _timed_once(name: str, line: str) -> str:
    """Make `%timeit` run its statement once. Repeats take seconds, and nobody reads the timing."""
    if name != "timeit":
        return line
    while (shorter := _TIMING_OPTION.sub(r"\1", line)) != line:
        line = shorter
    return f"-n1 -r1 {line}"
