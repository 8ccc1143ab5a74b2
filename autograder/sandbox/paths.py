"""What a worker may read on any system: Python and its libraries, less any secrets among them."""

import mimetypes
import site
import sys
import sysconfig
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def readable(system: Iterable[str]) -> set[Path]:
    """These paths of the system, and Python's. Not `sys.path`, which may hold a kit."""
    paths = [*system, sys.executable, *site.getsitepackages()]
    paths += [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    paths += map(str, mimetypes.knownfiles)  # openpyxl cannot be imported without them
    paths += [f"{sys.base_prefix}/lib", f"{sys.prefix}/pyvenv.cfg"]
    for spec in filter(None, map(find_spec, ["numpy", "pandas", "matplotlib"])):
        paths += [str(Path(folder).parent) for folder in spec.submodule_search_locations or []]
    return {Path(path).resolve() for path in paths if Path(path).exists()}


def copies_of_the_package(roots: Iterable[Path]) -> list[Path]:
    """An installed copy of this package carries the shipped kit, and so its solutions."""
    copies = [PACKAGE]
    for root in roots:
        copies += [root / PACKAGE.name, *root.glob(f"python*/*-packages/{PACKAGE.name}")]
    return [path.resolve() for path in copies if path.exists()]
