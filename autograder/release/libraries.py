"""The libraries that a piece of code names, so that installing another one regrades nothing."""

import re
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from .. import files

ANY = "*"
"""For work that lacked a library, which it may have needed only through another."""
_IMPORT = re.compile(r"""\b(?:import|from) +([\w., ]+)|import(?:_module|__)\(["'](\w+)""")
_IN_THE_ENGINE = {"autograder", "matplotlib", "numpy", "pandas"}


def named_in(texts: Iterable[str]) -> list[str]:
    """A few words too many cost nothing, so this does not parse."""
    lists = ("".join(found) for text in texts for found in _IMPORT.findall(text))
    names = {word.strip().split(" ")[0].split(".")[0] for each in lists for word in each.split(",")}
    return sorted(filter(str.isidentifier, names - _IN_THE_ENGINE - sys.stdlib_module_names))


def installed(names: Sequence[str]) -> str:
    """Changes when one of them is installed, upgraded or removed. None is imported."""
    packages = Path(sysconfig.get_path("purelib"))
    stamps = sorted(each.name for each in packages.glob("*-info")) if ANY in names else []
    for name in names:
        with suppress(ValueError, OSError):
            if spec := find_spec(name):
                stamps.append(f"{name} {spec.origin and Path(spec.origin).stat().st_mtime_ns}")
    return files.digest(*stamps)
