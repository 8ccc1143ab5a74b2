"""Marks each picture pasted into a Markdown cell with a checksum, in place of its data.

A picture then does not count against the limit on text, and answers that differ only in their
pictures are still different answers.
"""

import base64
import hashlib
import re
from functools import cache
from typing import Any
from urllib.parse import unquote

_PICTURE = re.compile(
    r"""data:image/[\w+]+;base64,([\w+/=]+)|attachment:([^\n)"'>]{0,200}[^\s)"'>])"""
)
CHECKSUM = re.compile(r"#picture-([0-9a-f]{16})")
_MAX_TEXT = 40_000


def checksum(data: str) -> str:
    """Return the name of a picture, from its base64."""
    return hashlib.sha256(data.encode(errors="replace")).hexdigest()[:16]


def name_drawings(source: str) -> tuple[str, dict[str, str]]:
    """Do as `name_pictures` does, for drawings that are written out in the text as SVG."""
    drawings: dict[str, str] = {}
    *parts, rest = source.split("</svg>")
    for number, part in enumerate(parts):
        before, start, drawing = part.partition("<svg")
        data = base64.b64encode(f"{start}{drawing}</svg>".encode(errors="replace")).decode()
        drawings |= {checksum(data): data} if start else {}
        parts[number] = f"{before}![](picture#picture-{checksum(data)})" if start else part
    return "".join([*parts, rest]), drawings


def shortened(source: str) -> str:
    """Return a text cell without its drawings, and without its middle if it is still very long."""
    source, half = name_drawings(source)[0], _MAX_TEXT // 2
    if len(source) <= _MAX_TEXT:
        return source
    gap = f"[Left out here: {len(source) - _MAX_TEXT:,} characters, checksum {checksum(source)}.]"
    return f"{source[:half]}\n\n{gap}\n\n{source[-half:]}"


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
        pictures[checksum(data)] = data
        return f"#picture-{checksum(data)}"

    def named(found: re.Match[str]) -> str:
        return f"picture{keep(found[1])}" if found[1] else found[0] + attached(found[2])

    return _PICTURE.sub(named, source), pictures
