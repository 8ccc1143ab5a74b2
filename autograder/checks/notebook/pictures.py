"""Marks each picture pasted into a Markdown cell with a checksum, in place of its data.

A picture then does not count against the limit on text, and answers that differ only in their
pictures are still different answers.
"""

import hashlib
import re
from functools import cache
from typing import Any
from urllib.parse import unquote

_PICTURE = re.compile(
    r"""data:image/[\w+]+;base64,([\w+/=]+)|attachment:([^\n)"'>]{0,200}[^\s)"'>])"""
)
CHECKSUM = re.compile(r"#picture-([0-9a-f]{16})")


def name_pictures(source: str, attachments: Any) -> tuple[str, dict[str, str]]:
    """Return a cell's text with checksums for its pictures, and their base64 by checksum."""
    pictures = {}

    @cache
    def attached(name: str) -> str:
        files = attachments if isinstance(attachments, dict) else {}
        forms = files.get(name) or files.get(unquote(name))
        data = next(iter(forms.values()), "") if isinstance(forms, dict) else ""
        return keep("".join(map(str, data)) if isinstance(data, list) else str(data))

    def keep(data: str) -> str:
        if not data:
            return ""
        checksum = hashlib.sha256(data.encode(errors="replace")).hexdigest()[:16]
        pictures[checksum] = data
        return f"#picture-{checksum}"

    def named(found: re.Match[str]) -> str:
        return f"picture{keep(found[1])}" if found[1] else found[0] + attached(found[2])

    return _PICTURE.sub(named, source), pictures
