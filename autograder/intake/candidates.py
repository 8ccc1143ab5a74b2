"""Which of the files that a student handed in may be a notebook or script of theirs."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from ..checks.notebook.cells import Unreadable
from ..checks.notebook.setup import is_self_check
from ..config import Limits
from ..lms.shared.archive import Entry, list_students_zip

_HANDOUT_FILES = ("conftest.py", "test_public.py")
_NAMED_AS_WORK = re.compile(r".*\.(ipynb|py)(\.txt|\.json|\.html?)?", re.IGNORECASE)


def is_handout_code(path: PurePosixPath) -> bool:
    return any(map(is_self_check, path.parts[:-1])) or "site-packages" in path.parts


def candidates(files: tuple[Entry, ...], limits: Limits, problems: list[str]) -> Iterator[Entry]:
    for entry in files:
        inside = [entry]
        for _ in range(2):  # some systems zip a zip once more
            if len(inside) == 1 and _is_zip(only := inside[0]):
                try:
                    inside = list_students_zip(only.read(limits), only.path.name, limits)
                except Unreadable as error:
                    problems.append(str(error))
                    break
        yield from filter(_is_work, inside)


def _is_work(entry: Entry) -> bool:
    name = entry.path.name.lower()
    if name in _HANDOUT_FILES or is_handout_code(entry.path):
        return False
    return bool(_NAMED_AS_WORK.fullmatch(name)) or entry.holds_work()


def _is_zip(entry: Entry) -> bool:
    if entry.path.suffix.lower() == ".zip":
        return True
    return bool(_NAMED_AS_WORK.fullmatch(entry.path.name)) and entry.start().startswith(b"PK\3\4")
