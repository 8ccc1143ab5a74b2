"""Emptying a folder that we write, without losing what a person has put in it."""

import shutil
import sys
from collections.abc import Collection
from pathlib import Path

from ..errors import printable
from .folder import Course
from .journal import new_id, now

SET_ASIDE = "set aside"
"""A folder for files that were in the way, and of which no other copy is kept."""


def clear(course: Course, folder: Path, ours: Collection[str]) -> None:
    """Remove the folder. Files whose paths in it are not among `ours` are moved, and it is said."""
    theirs = [path for path in files_in(folder) if not _is_ours(path, ours)]
    if theirs:
        target = course.store / SET_ASIDE / f"{now():%Y-%m-%d} {folder.name} {new_id()}"
        for path in theirs:
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(folder / path, target / path)
        news = f"{folder} is made afresh, so the other files in it were put in {target}."
        print(printable(news), file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)


def files_in(folder: Path) -> list[Path]:
    """By their paths inside it. A link counts as a file."""
    return [x.relative_to(folder) for x in folder.rglob("*") if x.is_symlink() or not x.is_dir()]


def _is_ours(path: Path, ours: Collection[str]) -> bool:
    is_the_self_check = len(path.parts) > 1 and path.parts[0].startswith("selfcheck")
    return path.as_posix() in ours or is_the_self_check or "__pycache__" in path.parts
