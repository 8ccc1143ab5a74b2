"""Digests of what a mark depends on, so that only what a change affects is graded again."""

import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from .. import files
from ..checks.analysis.imports import libraries_in
from ..checks.notebook.cells import Unreadable, read_cells, read_text
from ..kit.folder import PACKAGE

ANY = "*"
"""For work that lacked a library, which it may have needed only through another."""
_ANY_SIZE = 1 << 20
_IN_THE_ENGINE = {"autograder", "matplotlib", "numpy", "pandas"}


def of_source(content: Mapping[str, bytes], *settings: str) -> str:
    """Of these files, the libraries that they import, and the engine."""
    parts = [part for item in content.items() for part in item]
    return files.digest(
        engine_fingerprint(), *settings, installed(libraries_used(code_in(content))), *parts
    )


@cache
def engine_fingerprint() -> str:
    code = [
        path.read_bytes().replace(b"\r\n", b"\n")
        for path in sorted(PACKAGE.rglob("*.py"))
        if path.relative_to(PACKAGE).parts[0] != "starter_kit"
    ]
    return files.digest(*code, *map(version, ["numpy", "pandas", "matplotlib"]))


def code_in(content: Mapping[str, bytes]) -> Iterator[str]:
    """The Python in these files: each script whole, and each code cell of each notebook."""
    for name, data in content.items():
        if name.endswith(".py"):
            yield read_text(data)
        elif name.endswith(".ipynb"):
            with suppress(Unreadable):
                yield from (x.source for x in read_cells(name, data, _ANY_SIZE) if x.is_code)


def libraries_used(code: Iterable[str]) -> list[str]:
    """The libraries that this code imports, other than those in the engine's own fingerprint."""
    return sorted(libraries_in(code) - _IN_THE_ENGINE - sys.stdlib_module_names)


def installed(names: Sequence[str]) -> str:
    """Changes when one of them is installed, upgraded or removed. None is imported."""
    packages = Path(sysconfig.get_path("purelib"))
    stamps = sorted(each.name for each in packages.glob("*-info")) if ANY in names else []
    for name in names:
        with suppress(ValueError, OSError):
            if spec := find_spec(name):
                stamps.append(f"{name} {spec.origin and Path(spec.origin).stat().st_mtime_ns}")
    return files.digest(*stamps)
