"""What only a student's own files hold: their pictures, and the rest of their notebook."""

import base64
import binascii
import json
from collections.abc import Iterator
from contextlib import suppress

from ..checks.notebook.cells import Cell, Unreadable, read_cells
from ..checks.notebook.pictures import name_pictures
from ..config import Limits
from ..intake.choose import candidates
from ..intake.counting import Damaged
from ..intake.originals import open_originals
from ..records import Original
from .desk import Desk

_KINDS = {
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
    b"RIFF": "image/webp",
    b"BM": "image/bmp",
}
"""SVG is not among them, since it can hold a script."""


def notebooks(desk: Desk, student: str) -> Iterator[tuple[str, list[Cell]]]:
    """Each readable file of the attempt that counts."""
    limits = desk.course.kit.config.limits
    for name, data in _files(desk, desk.receipts[student].files, limits):
        with suppress(Unreadable):
            yield name, read_cells(name, data, limits.code_kb)


def picture(desk: Desk, student: str, checksum: str) -> tuple[bytes, str] | None:
    """Its bytes and media type. An earlier attempt may hold it."""
    limits, receipt = desk.course.kit.config.limits, desk.receipts[student]
    logs = (desk.course.log(each, desk.name) for each in [student, *receipt.members])
    for originals in [receipt.files, *(each.files for log in logs for each in log.attempts)]:
        for name, data in _files(desk, originals, limits):
            if encoded := _pictures(name, data, limits).get(checksum):
                with suppress(binascii.Error, ValueError):
                    content = base64.b64decode(encoded)
                    for start, kind in _KINDS.items():
                        if content.startswith(start):
                            return content, kind
                return None
    return None


def _files(desk: Desk, originals: list[Original], limits: Limits) -> Iterator[tuple[str, bytes]]:
    with suppress(Damaged, Unreadable):
        for entry in candidates(open_originals(desk.course, originals), limits, []):
            with suppress(Unreadable):
                yield entry.path.name, entry.read(limits)


def _pictures(name: str, data: bytes, limits: Limits) -> dict[str, str]:
    found: dict[str, str] = {}
    with suppress(Unreadable, ValueError):
        read_cells(name, data, limits.code_kb)  # which refuses a file that is too costly to parse
        text = data.decode(json.detect_encoding(data), errors="replace")
        for cell in json.loads(text, strict=False)["cells"]:
            found |= name_pictures("".join(cell.get("source") or ""), cell.get("attachments"))[1]
    return found
