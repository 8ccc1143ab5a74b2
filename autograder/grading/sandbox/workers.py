"""Workers for grading: confined, and with nothing of the instructor's environment."""

import os
from pathlib import Path
from typing import Any

from ...checks.worker.processes import Confinement, Workers

# Without these, some installations of Python and NumPy do not start or compute wrongly.
_NEEDED = ("LD_LIBRARY_PATH", "SYSTEMROOT", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
GUARD = f"{__package__}.guard"


def confined_workers(
    limits: dict[str, Any], data: dict[str, bytes], secrets: list[Path], guard: str = GUARD
) -> Workers:
    environment = {name: os.environ[name] for name in _NEEDED if name in os.environ}
    environment["PATH"] = os.defpath
    # Matplotlib takes seconds to list the fonts, unless it has somewhere to keep the list.
    environment["MPLCONFIGDIR"] = str(Path.home() / ".cache" / "autograder" / "matplotlib")
    how = Confinement(environment, guard, [str(path) for path in secrets])
    return Workers(limits, data, how)
