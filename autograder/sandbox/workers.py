"""Workers for grading: confined, and with nothing of the instructor's environment."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..checks.worker.processes import Confinement, Workers
from ..errors import UserError

# Without these, some installations of Python and NumPy do not start or compute wrongly.
_NEEDED = ("LD_LIBRARY_PATH", "SYSTEMROOT", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
GUARD = f"{__package__}.guard"


def confined_workers(
    limits: dict[str, Any],
    files: dict[str, bytes],
    secrets: list[Path],
    guard: str = GUARD,
    libraries: Sequence[str] = (),
    program: str = "",
) -> Workers:
    environment = {name: os.environ[name] for name in _NEEDED if name in os.environ}
    environment["PATH"] = os.defpath
    # Matplotlib takes seconds to list the fonts, unless it has somewhere to keep the list.
    environment["MPLCONFIGDIR"] = str(Path.home() / ".cache" / "autograder" / "matplotlib")
    how = Confinement(environment, guard, [str(path) for path in secrets])
    return Workers(limits, files, how, libraries, program)


def require_protection(workers: Workers, is_required: bool) -> None:
    if is_required and workers.unprotected:
        raise UserError(
            "require_sandbox is set, and this system cannot protect "
            f"{', '.join(workers.unprotected)} from students' code."
        )
