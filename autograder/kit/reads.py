"""Which of a kit's files its own code really reads, so that correcting one regrades the work."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from ..checks.declarations import DATASET_EVENT

_recordings: list[tuple[set[str], set[str]]] = []
"""For each under way, the files that were opened, and the data sets that were asked for."""


@contextmanager
def recording_reads(root: Path) -> Iterator[list[str]]:
    """Gives a list that, once the block ends, has their paths in the kit."""
    _listen()
    opened: set[str] = set()
    asked_for: set[str] = set()
    found: list[str] = []
    _recordings.append((opened, asked_for))
    try:
        yield found
    finally:
        _recordings.pop()
    paths = {Path(each) for each in asked_for} | set(filter(Path.is_file, map(_source, opened)))
    found += sorted(x.relative_to(root).as_posix() for x in paths if _is_the_authors(x, root))


@cache
def _listen() -> None:
    """Python cannot take such a hook off again, so there is one for all recordings."""

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        is_wanted = _recordings and event in ("open", "sqlite3.connect", DATASET_EVENT)
        if is_wanted and isinstance(arguments[0], str | bytes | os.PathLike):
            path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
            opened, asked_for = _recordings[-1]
            (asked_for if event == DATASET_EVENT else opened).add(path)

    sys.addaudithook(hear)


def _source(path: str) -> Path:
    is_bytecode = path.endswith(".pyc") and Path(path).parent.name == "__pycache__"
    return Path(
        source_from_cache(path) if is_bytecode and Path(path).name.count(".") == 2 else path
    )


def _is_the_authors(path: Path, root: Path) -> bool:
    """The course, and a Python or this package that lies in the kit, are not."""
    others = [root / "course", Path(__file__).parents[1], Path(sys.prefix), Path(sys.base_prefix)]
    inside = [each for each in others if not root.is_relative_to(each)]
    return path.is_relative_to(root) and not any(map(path.is_relative_to, inside))
