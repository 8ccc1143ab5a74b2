"""Runs in the template: finds what this system can protect, and applies it to each worker."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any


class Guard:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.unprotected: list[str] = []
        self._layers: list[Callable[[str], None]] = []
        self._root = settings["root"]
        version = 0
        try:
            from . import filesystem

            self._add(filesystem.prepare([*map(Path, settings["secrets"])], self._root))
            version = filesystem.version()
        except Exception:  # an old kernel, or a container that forbids Landlock
            self.unprotected.append("files")
        if 0 < version < 3:
            self.unprotected.append("Python's libraries from being emptied")
        changes_user = self._change_user(settings)  # now, since seccomp forbids it
        try:
            from . import system_calls

            self._add(system_calls.prepare(settings["limits"]["processes"], version >= 6))
        except Exception:  # no libseccomp
            self.unprotected += ["the network", "other processes", "the permissions of files"]
        if version == 0 and "other processes" not in self.unprotected:
            self.unprotected.append("other processes")  # their memory is a file under /proc
        if changes_user:
            self.unprotected = [each for each in self.unprotected if each == "the network"]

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
