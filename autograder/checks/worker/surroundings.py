"""Supplies what a notebook expects around it: built-ins, data files and random numbers."""

import builtins
import io
import os
import random
import re
import sys
import types
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from .state import MAIN, MOVED


class Skipped(Exception):
    """The notebook called something that needs a person to answer, such as `input()`."""


def get_ipython() -> Any:
    from .shell import shell

    return shell()


def furnish() -> None:
    """Prepare this process to run a notebook.

    It gets Jupyter's built-ins, versions of the self-check's tools that do nothing, redirected
    paths to data files, and repeatable random numbers.
    """

    def refuse_input(*args: Any, **kwargs: Any) -> str:
        raise Skipped("input()")

    sys.modules["__main__"] = MAIN
    vars(builtins).update(get_ipython=get_ipython, input=refuse_input, display=_do_nothing)
    vars(builtins).update(breakpoint=_do_nothing, exit=sys.exit, quit=sys.exit)
    tools = {
        "check": _do_nothing,
        "hint": _do_nothing,
        "ready": lambda *names: True,
        "practice": _accept_anything,
    }
    vars(MAIN).update(tools)
    live = sys.modules["selfcheck.live"] = types.ModuleType("selfcheck.live")
    vars(live).update(tools)
    sys.modules.setdefault("selfcheck", types.ModuleType("selfcheck"))
    found = ((name, folder) for folder, _, names in os.walk(Path.cwd()) for name in names)
    _redirect_moved_files({name: str(Path(folder, name)) for name, folder in found if "." in name})
    replace_entropy()


def _redirect_moved_files(files: dict[str, str]) -> None:
    """Redirect a path that cannot be opened to the worker's own file of the same name.

    Notebooks often have paths from the student's own computer, or from Colab. `files` maps each
    file name to its path in the worker's folder.
    """

    def finding(function: Callable[..., Any]) -> Callable[..., Any]:
        def find(file: Any, *args: Any, **kwargs: Any) -> Any:
            mode = args[0] if args else kwargs.get("mode", "r")
            if isinstance(file, str | Path) and "r" in mode:
                name = re.split(r"[\\/]", str(file))[-1]
                if name in files and not _can_open(file):
                    MOVED.append(str(file))
                    file = files[name]
            return function(file, *args, **kwargs)

        return find

    if files:
        vars(builtins)["open"] = vars(io)["open"] = finding(io.open)
        numpy = import_module("numpy.lib._datasource")  # NumPy checks that a file exists first
        for module, name in (os.path, "exists"), (os.path, "isfile"), (numpy, "open"):
            setattr(module, name, finding(getattr(module, name)))


def _can_open(path: str | Path) -> bool:
    """Return whether a path can be opened for reading."""
    try:
        os.close(os.open(path, os.O_RDONLY))
    except (OSError, ValueError):
        return False
    return True


def reseed(seed: int = 0) -> None:
    """Start every source of random numbers afresh, so that marks never depend on luck or order."""
    random.seed(seed)
    np.random.seed(seed)
    _ENTROPY.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)


_ENTROPY = random.Random(0)


def replace_entropy() -> None:
    """Make generators that are given no seed repeatable, by replacing the system's randomness."""
    # NumPy's unseeded generators draw on `secrets`, which draws on this.
    vars(random)["_urandom"] = _ENTROPY.randbytes
    seed = random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _ENTROPY.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    random.seed = lambda a=None, version=2: seed_repeatably(vars(random)["_inst"], a, version)
    reseed()


def _accept_anything(*args: Any, **kwargs: Any) -> Any:
    """Return an object that accepts any use, so that code which uses the result does not fail."""
    from unittest.mock import MagicMock  # imported late, because it loads asyncio, which is slow

    return MagicMock()


def _do_nothing(*args: Any, **kwargs: Any) -> None:
    return None
