"""Digests of what a mark depends on, so that only what a change affects is graded again."""

import re
import sys
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from .. import files
from ..kit.folder import PACKAGE, Kit

ANY = "*"
"""For work that lacked a library, which it may have needed only through another."""
_IMPORT = re.compile(r"""\b(?:import|from) +([\w., ]+)|import(?:_module|__)\(["'](\w+)""")
_IN_THE_ENGINE = {"autograder", "matplotlib", "numpy", "pandas"}


def fingerprint(kit: Kit, assignment: str) -> str:
    """Of everything in the kit and the engine that an automatic mark depends on."""
    config = kit.config
    settings = config.model_dump_json(
        include={"limits", "one_mistake_costs_once", "require_sandbox", "slides"}
    )
    exercises = config.assignments[assignment].model_dump_json(include={"exercises"})
    return of_source(kit.files(assignment), settings, exercises)


def of_source(content: Mapping[str, bytes], *settings: str) -> str:
    """Of these files, the libraries that they import, and the engine."""
    code = [x for name, x in content.items() if name.endswith((".py", ".ipynb"))]
    parts = [part for item in content.items() for part in item]
    return files.digest(engine_fingerprint(), *settings, installed(named_in(code)), *parts)


@cache
def engine_fingerprint() -> str:
    code = [
        path.read_bytes().replace(b"\r\n", b"\n")
        for path in sorted(PACKAGE.rglob("*.py"))
        if path.relative_to(PACKAGE).parts[0] != "starter_kit"
    ]
    return files.digest(*code, *map(version, ["numpy", "pandas", "matplotlib"]))


def named_in(code: Iterable[bytes]) -> list[str]:
    """The libraries that it imports. A few words too many cost nothing, so this does not parse."""
    texts = (each.decode(errors="replace") for each in code)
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
