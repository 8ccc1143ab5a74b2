"""Finds reasons why a notebook may have lost marks here that nbgrader would have given."""

import os
import re

from ...checks.wire.outcome import Failure
from .. import versions
from .align import Placed
from .run import Ran

_DENIAL_ERRORS = "PermissionError OSError ModuleNotFoundError URLError MemoryError AccessDenied"
_DENIAL_WORDS = re.compile(
    r"[^\n]{0,100}(Permission denied|Operation not permitted|Function not implemented"
    r"|No matching distribution|readonly database|locking protocol|can't start new thread"
    r"|[Ff]ailure in name resolution|(Could not|unable to) resolve host|/autograder-\w+/shared/)"
)
"""Programs and libraries say these things when they meet the sandbox."""
_VARIABLE = re.compile(r"""(?:environ(?:\.get)?|getenv)[\[(]\s*['"](\w+)""")
_WORKERS_HAVE = {"HOME", "MPLBACKEND", "NBGRADER_EXECUTION", "PATH", "TMPDIR"}
_OUR_LIMIT = re.compile(r"\((disk_mb|memory_mb|processes|result_mb)\)$")
_LIBRARYS_WARNING = re.compile(r"-packages/(?!IPython)\S*:\d+: (\w*Warning)")


def concerns(file: str, ran: dict[Placed, Ran], lost: list[Placed]) -> list[str]:
    """Return the reasons to review a notebook in which the tests in `lost` lost marks."""
    if not lost:
        return []
    cells = list(ran)
    before = {cell: ran[cell] for cell in cells[: cells.index(lost[-1]) + 1]}
    denied = list(dict.fromkeys(filter(None, map(_denied, before.values()))))
    named = {name for cell in before for name in _VARIABLE.findall(cell.source)}
    denied += [f"the variable {x}" for x in sorted(named - _WORKERS_HAVE) if x in os.environ]
    cause = "It may have lost marks to something that is missing or not allowed here"
    found = [f"{cause}: {'; '.join(denied[:3])}."] if denied else []
    for cell in lost:
        warned = (_LIBRARYS_WARNING.search(text) for _, text in ran[cell].complaints)
        if not ran[cell].error and (first := next(filter(None, warned), None)):
            found.append(
                f"The test `{cell.name}` of {file} has no marks only because a library "
                f"gave a {first[1]}, as in nbgrader. Is that meant?"
            )
    return found + _of_the_version(file, before)


def _denied(ran: Ran) -> str:
    """Return what a cell lacked or was denied, or "" if there is no sign of that."""
    kind, message, _ = ran.error or ("", "", "")
    if kind in _DENIAL_ERRORS.split() or (kind == "Stopped" and _OUR_LIMIT.search(message)):
        return f"{kind}: {message[:200]}"
    printed = [
        x["text"] for x in ran.outputs if isinstance(x, dict) and isinstance(x.get("text"), str)
    ]
    said = _DENIAL_WORDS.search("\n".join([message, *printed])[:20_000])
    return ran.denied or (said[0].strip() if said else "")


def _of_the_version(file: str, ran: dict[Placed, Ran]) -> list[str]:
    for cell, each in ran.items():
        kind, text, *_ = each.error or ("", "")
        for line in cell.source.split("\n") if kind == "SyntaxError" else [""]:
            if versions.may_be_the_version(error := Failure(kind, text[:200], line=line[:200])):
                return [versions.concern(file, error)]
    return []
