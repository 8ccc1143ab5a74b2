"""What a worker holds. It is one process that runs one notebook, so there is one of each."""

from types import ModuleType

MAIN = ModuleType("__main__")
"""The notebook's names."""
SKIPPED: list[str] = []
"""The shell commands that the running statement asked for."""
MOVED: list[str] = []
"""The paths under which the running statement looked for one of the handout's files."""
