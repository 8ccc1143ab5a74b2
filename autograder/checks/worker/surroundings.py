"""What a notebook expects to find around it, supplied in a worker that has no kernel."""

import random
import sys
import types
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import numpy as np


class Skipped(Exception):
    """Something that only works with a person, or a shell, at hand."""


class Shell:
    """Stands in for `get_ipython()`, which IPython turns `%` and `!` lines into."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        self.skipped: list[str] = []

    def system(self, command: str) -> list[str]:
        self.skipped.append(f"!{command}")
        return []

    getoutput = system

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "time":
            try:
                code = compile(line, "<magic>", "eval")
            except SyntaxError:
                code = compile(line, "<magic>", "exec")
            return eval(code, self._names)
        if name == "pylab":
            exec("from pylab import *", self._names)
        elif name not in ("matplotlib", "config", "load_ext", "autoreload", "pinfo", "pinfo2"):
            self.skipped.append(f"%{name} {line}".strip())
        return None

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("time", "timeit", "capture", "prun"):
            exec(cell, self._names)
        elif name == "writefile":
            Path(line.split()[-1]).write_text(cell, encoding="utf-8")
        else:
            self.skipped.append(f"%%{name}")


def furnish(names: dict[str, Any]) -> Shell:
    """Give a fresh namespace its notebook built-ins, and the self-check's tools made idle."""
    import builtins

    def refuse_input(*args: Any, **kwargs: Any) -> str:
        raise Skipped("input()")

    shell = Shell(names)
    vars(builtins).update(get_ipython=lambda: shell, input=refuse_input, display=_idle)
    vars(builtins).update(breakpoint=_idle, exit=sys.exit, quit=sys.exit)
    tools = {"check": _idle, "hint": _idle, "ready": lambda *names: True, "practice": _absorb}
    names.update(tools)
    live = sys.modules["selfcheck.live"] = types.ModuleType("selfcheck.live")
    vars(live).update(tools)
    sys.modules.setdefault("selfcheck", types.ModuleType("selfcheck"))
    Path("selfcheck").mkdir()  # so that the lesson's first cell has nothing to unpack
    _replace_entropy()
    return shell


def reseed() -> None:
    """Start every source of random numbers afresh, so that marks never depend on luck or order."""
    random.seed(0)
    np.random.seed(0)
    _ENTROPY.seed(0)


_ENTROPY = random.Random(0)


def _replace_entropy() -> None:
    # NumPy's unseeded generators draw on `secrets`, which draws on this.
    vars(random)["_urandom"] = _ENTROPY.randbytes
    seed = random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _ENTROPY.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    random.seed = lambda a=None, version=2: seed_repeatably(vars(random)["_inst"], a, version)
    reseed()


def _absorb(*args: Any, **kwargs: Any) -> Any:
    return MagicMock()


def _idle(*args: Any, **kwargs: Any) -> None:
    return None
