"""The sandbox, for a container that runs as root and may have no Landlock."""

import os
import sys
from pathlib import Path
from typing import Any

from ..sandbox import guard

_USERS = range(61184, 65520)  # set aside by systemd for users that come and go


class Guard(guard.Guard):
    def _change_user(self, settings: dict[str, Any]) -> bool:
        if os.geteuid() != 0:
            return False
        Path(settings["root"]).chmod(0o711)

        def layer(scratch: str) -> None:
            _become_a_stranger(scratch)
            if any(os.access(secret, os.X_OK) for secret in settings["secrets"]):
                raise PermissionError("other users can reach the solutions")
            # A user who could not import would lose marks for right answers.
            for name in ("csv", "numpy", "pandas", "matplotlib"):
                Path(sys.modules[name].__file__ or "").open("rb").close()

        try:
            self._add(layer)
        except OSError:
            return False
        return True


def _become_a_stranger(scratch: str) -> None:
    """Each worker has a user of its own, since one of them runs the model answers."""
    user = _USERS[os.getpid() % len(_USERS)]
    for path in [*Path(scratch).rglob("*"), Path(scratch)]:
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    os.chdir(scratch)  # which proves that this user can get there
