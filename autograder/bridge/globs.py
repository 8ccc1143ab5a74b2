"""nbgrader takes a course's whole path for a pattern, so it finds nothing under `ML [2031]/`."""

import glob
import importlib
from pathlib import Path
from types import SimpleNamespace
from typing import Any

_SEARCHERS = """
    utils apps.api converters.base exchange.default.collect exchange.default.exchange
    exchange.default.fetch_feedback exchange.default.list exchange.default.release_feedback
"""


def take_literally(root: Path) -> None:
    """Make nbgrader's searches in this process treat `root` as plain text."""
    plain, escaped = str(root), glob.escape(str(root))
    for name in _SEARCHERS.split() if escaped != plain else []:
        module: Any = importlib.import_module(f"nbgrader.{name}")

        def search(pattern: str, before: Any = module.glob) -> list[str]:
            if not pattern.startswith(plain):
                return before.glob(pattern)
            return glob.glob(escaped + pattern[len(plain) :])  # noqa: PTH207

        module.glob = SimpleNamespace(glob=search)
