"""What this machine can confine, asked of the system itself.

The product's own answer is never used to skip a test, since a broken sandbox would then skip the
very tests that guard it.
"""

import ctypes
import ctypes.util
import sys
from pathlib import Path

import pytest

_LANDLOCK_CREATE_RULESET, _GIVE_THE_VERSION = 444, 1

IS_LINUX = sys.platform == "linux"
HAS_LANDLOCK = (
    IS_LINUX and ctypes.CDLL(None).syscall(_LANDLOCK_CREATE_RULESET, None, 0, _GIVE_THE_VERSION) > 0
)
HAS_LIBSECCOMP = IS_LINUX and bool(ctypes.util.find_library("seccomp"))
HAS_LINUX_SANDBOX = HAS_LANDLOCK and HAS_LIBSECCOMP
HAS_A_SANDBOX = HAS_LINUX_SANDBOX or Path("/usr/bin/sandbox-exec").exists()

needs_libseccomp = pytest.mark.skipif(not HAS_LIBSECCOMP, reason="there is no libseccomp")
needs_linux_sandbox = pytest.mark.skipif(
    not HAS_LINUX_SANDBOX, reason="there is no Landlock, or no libseccomp"
)

WAIVE_THE_SANDBOX = """
try:
    from autograder.config import Config
except ImportError:  # a student's Python
    pass
else:
    Config.model_fields["sandbox"].default = False
    Config.model_rebuild(force=True)
"""
"""The tests' submissions are our own code, so every kit of theirs may say `sandbox=False`."""
