"""Workers for grading: confined, proved to be so, and with none of the instructor's environment."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ..checks.worker.processes import Confinement, WorkerFault, Workers, can_fork
from ..errors import UserError
from . import seatbelt
from .guard import FILES, NETWORK, PROCESSES
from .proof import escapes

# Without these, some installations of Python and NumPy do not start or compute wrongly.
_NEEDED = ("LD_LIBRARY_PATH", "SYSTEMROOT", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
GUARD = f"{__package__}.guard"
_ADVICE = {
    "win32": "Use WSL 2, or grade on a Linux machine.",
    "linux": "Grade on Linux 5.13 or later, with Landlock switched on and libseccomp installed.",
}


class ConfinedWorkers(Workers):
    """Call `prove` before giving them a student's code. Until then they warm up by themselves."""

    def __init__(
        self,
        limits: dict[str, Any],
        files: dict[str, bytes],
        secrets: list[Path],
        is_required: bool,
        guard: str = GUARD,
        libraries: Sequence[str] = (),
        program: dict[str, Any] | None = None,
    ) -> None:
        """Unless a sandbox `is_required`, they are confined only as far as Linux's layers work."""
        environment = {name: os.environ[name] for name in _NEEDED if name in os.environ}
        environment["PATH"] = os.defpath
        # Matplotlib takes seconds to list the fonts, unless it has somewhere to keep the list.
        environment["MPLCONFIGDIR"] = str(Path.home() / ".cache" / "autograder" / "matplotlib")
        self.uses_seatbelt = is_required and seatbelt.SANDBOX_EXEC.exists()
        launcher = seatbelt.launcher(secrets, limits["processes"]) if self.uses_seatbelt else None
        how = Confinement(environment, guard, [str(path) for path in secrets], launcher)
        super().__init__(limits, files, how, libraries, program)
        self._is_required = is_required
        self.unprotected: list[str] = []
        """What the proof found to be open. Where a sandbox is required, that is nothing."""
        self._proved_in = ""

    def prove(self) -> None:
        """Raises `UserError` if a sandbox is required, and any part of it is missing or leaks."""
        try:
            self._prove()
        except (WorkerFault, OSError) as error:
            raise refusal(f"the sandbox could not be tested: {error}") from None

    def recover(self) -> None:
        """A new template builds its sandbox afresh, so that must be proved too."""
        super().recover()
        if self._proved_in != self._root:
            self._prove()

    def _prove(self) -> None:
        if self.uses_seatbelt or can_fork():
            gaps = self.gaps if self.gaps and self._is_required else escapes(self) | self.gaps
        else:
            why = (
                "`fork` is missing"
                if sys.platform == "linux"
                else "this system has none that we can use"
            )
            gaps = dict.fromkeys([FILES, NETWORK, PROCESSES], why)
        if gaps and self._is_required:
            raise refusal(", and ".join(dict.fromkeys(gaps.values())))
        self.unprotected, self._proved_in = list(gaps), self._root


def unprotected_here(limits: dict[str, Any]) -> list[str]:
    """What this machine would leave open, if no sandbox were required."""
    with closing(ConfinedWorkers(limits, {}, [], is_required=False)) as workers:
        workers.prove()
        return workers.unprotected


def refusal(cause: str) -> UserError:
    advice = _ADVICE.get(sys.platform, "Grade on a Linux machine.")
    if "libseccomp" in cause and "Landlock" not in cause:
        advice = "Install it: its package is called libseccomp2 or libseccomp."
    return UserError(
        f"Students' code is not run without a sandbox, and {' '.join(cause.split()).rstrip('.')}. "
        f"{advice} Or let a submission read the solutions and do whatever you can, with "
        "sandbox=False in grading_config.py, or c.Config.sandbox = False in an nbgrader course."
    )
