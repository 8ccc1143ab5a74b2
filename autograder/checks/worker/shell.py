"""Provides a worker's IPython shell, without what needs a person, a terminal or a network.

Importing this module takes half a second, so a forked worker inherits the shell from the template,
and a spawned one makes it only if the notebook needs it.
"""

import atexit
import re
import sys
import tempfile
from functools import cache
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .state import MAIN, SKIPPED

_TIMING_OPTION = re.compile(r"^\s*((?:-[oqtc]+\s+)*)-[nr]\s*\d+")
"""This matches an `-n` or `-r` option of `%timeit`. Group 1 has the flags that come before it."""


class Shell(InteractiveShell):
    """Runs magics as IPython does, but skips shell commands and the magics listed here."""

    shown_error: BaseException | None = None
    """This is an error that a magic such as `%run` caught, and that IPython would have printed."""
    idle = "autoreload aimport config load_ext reload_ext pdb pinfo pinfo2"
    """These magics are ignored silently."""
    skipped = """
        pip uv conda mamba micromamba sx system ! debug edit load store
        script sh bash cmd perl ruby python python2 python3 pypy
    """
    """These magics are not run, and are recorded in `SKIPPED` so that the student can be told."""

    def system(self, cmd: str) -> list[str]:
        SKIPPED.append(f"!{cmd}")
        return []

    def getoutput(self, cmd: str, *args: Any, **kwargs: Any) -> list[str]:
        return self.system(cmd)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if self._skip_magic(magic_name, f"%{magic_name} {line}".strip()):
            return None
        return super().run_line_magic(magic_name, _timed_once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if self._skip_magic(magic_name, f"%%{magic_name}"):
            return None
        return super().run_cell_magic(magic_name, _timed_once(magic_name, line), cell)

    def _skip_magic(self, name: str, command: str) -> bool:
        """Return whether a magic must not run, and record it if the student is to be told."""
        if name in self.skipped.split():
            SKIPPED.append(command)
            return True
        return name in self.idle.split()

    def remember(self, value: Any, count: int) -> None:
        """Keep the value that ends a cell as `_` and `Out[count]`, without formatting it."""
        self.execution_count += count - self.displayhook.prompt_count
        self.displayhook.update_user_ns(value)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        self.shown_error = (exc_tuple or sys.exc_info())[1]

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str, str]:
        return "inline", "agg"

    def enable_gui(self, gui: str | None = None) -> None:
        return None

    def ask_exit(self) -> None:
        raise SystemExit

    def init_virtualenv(self) -> None:
        return None


@cache
def shell() -> Shell:
    """Return this worker's one shell, making it on first use."""
    return make_shell(Shell, Config())


def make_shell(kind: type[Shell], config: Config) -> Any:
    """Make a shell of this class that keeps no history file and uses the notebook's globals."""
    config.HistoryManager.update(enabled=False, hist_file=":memory:")
    with tempfile.TemporaryDirectory() as profile:
        made = kind.instance(config=config, ipython_dir=profile, user_module=MAIN)
    made.db = {}
    # IPython colours a traceback for its history, which takes longer than most notebooks.
    made.InteractiveTB.structured_traceback = lambda *args, **kwargs: []  # type: ignore[method-assign]
    atexit.unregister(made.atexit_operations)  # it would look for folders that are gone
    for name in ("run", "cd", "pylab"):  # IPython loads each group of magics on first use
        made.find_magic(name)
    made.user_ns.pop("open", None)  # IPython's `open` would not find a data file that has moved
    return made


def _timed_once(name: str, line: str) -> str:
    """Make `%timeit` run its statement once. Repeats take seconds, and nobody reads the timing."""
    if name != "timeit":
        return line
    while (shorter := _TIMING_OPTION.sub(r"\1", line)) != line:
        line = shorter
    return f"-n1 -r1 {line}"
