"""`selfcheck.live`: the tools of whichever handout in this folder is meant."""

import importlib.util
import json
import re
import sys
import zipfile
from pathlib import Path
from types import ModuleType
from typing import Any

__all__ = ["check", "hint", "practice", "ready"]  # noqa: F822

_FOLDER = Path(__file__).resolve().parents[2]


def __getattr__(tool: str) -> Any:
    if tool not in __all__:
        raise AttributeError(tool)
    return getattr(_tools(_named_by_the_cell()), tool)


def _named_by_the_cell() -> str:
    """The set-up cell of format 1 imports from here, and names its zip."""
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    cell = shell.history_manager.input_hist_raw[-1] if shell else ""
    return "".join(re.findall(r'ZipFile\("(\w+)\.zip"\)', cell)[:1])


def _tools(wanted: str) -> ModuleType:
    here = {x.parent.name: x.parent.name[10:] for x in _FOLDER.glob("selfcheck_*/assignment.json")}
    if (first := _FOLDER / "selfcheck/assignment.json").exists():
        here["selfcheck"] = json.loads(first.read_bytes())["manifest"]["name"]
    packages = {name: package for package, name in sorted(here.items())}
    if wanted and wanted not in packages:
        with zipfile.ZipFile(_FOLDER / f"{wanted}.zip") as handout:
            members = [each for each in handout.namelist() if not each.endswith(".ipynb")]
            handout.extractall(_FOLDER, members)
        for name in [each for each in sys.modules if each.partition(".")[0] == "selfcheck"]:
            del sys.modules[name]
        importlib.invalidate_caches()
        is_later = f"selfcheck_{wanted}/assignment.json" in members
        packages[wanted] = f"selfcheck_{wanted}" if is_later else "selfcheck"
    if not wanted and len(packages) != 1:
        lines = "".join(f"\n    from {x}.live import *" for x in here if x != "selfcheck")
        raise ImportError(f"This folder holds several handouts. Say which:{lines}")
    package = packages[wanted or min(packages)]
    if package != "selfcheck":
        return importlib.import_module(f"{package}.live")
    if (name := "selfcheck.first_live") not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, _FOLDER / "selfcheck/live.py")
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
