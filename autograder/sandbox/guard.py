"""Runs in the template: finds what this system can protect, and applies it to each worker."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

FILES, NETWORK, PROCESSES = "files", "the network", "other processes"


class Guard:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.gaps: dict[str, str] = {}
        """What cannot be protected here, each with the reason."""
        self._layers: list[Callable[[str], None]] = []
        self._root = settings["root"]
        version = 0
        try:
            from . import filesystem

            version = filesystem.version()
            secrets = [*map(Path, settings["secrets"])]
            self._add(filesystem.prepare(secrets, self._root, settings["limits"]["processes"] > 1))
        except Exception as error:
            version, why = 0, f"Landlock cannot be used ({error})"
            self.gaps |= {FILES: why, PROCESSES: why}  # a process's memory is a file under /proc
        changes_user = self._change_user(settings)  # now, since seccomp forbids it
        try:
            from . import system_calls

            self._add(system_calls.prepare(settings["limits"]["processes"], version >= 6))
        except Exception as error:
            why = f"libseccomp cannot be used ({error})"
            self.gaps |= dict.fromkeys([NETWORK, PROCESSES, "the permissions of files"], why)
        if changes_user:
            self.gaps = {what: why for what, why in self.gaps.items() if what == NETWORK}

    def confine(self, scratch: str) -> None:
        for layer in self._layers:
            layer(scratch)

    def _change_user(self, settings: dict[str, Any]) -> bool:
        """Whether a layer was added that gives each worker a user who can reach no secret.

        Only a guard that is in charge of the machine's file permissions can promise that.
        """
        return False

    def _add(self, layer: Callable[[str], None]) -> None:
        """Keep a layer only if it works here, which can be learnt only by trying it."""
        with tempfile.TemporaryDirectory(dir=self._root) as scratch:
            if (pid := os.fork()) == 0:
                try:
                    layer(scratch)
                    os._exit(0)
                finally:
                    os._exit(1)
            if os.waitpid(pid, 0)[1] != 0:
                raise OSError("the kernel refused")
        self._layers.append(layer)
