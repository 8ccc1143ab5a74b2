"""A paper or its key as a page to print."""

from typing import Any

from ..checks.manifest import Manifest


def printable(
    notebook: dict[str, Any], manifest: Manifest, student: str, name: str, is_key: bool
) -> str:
    raise NotImplementedError
