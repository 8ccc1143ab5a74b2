"""What only a student's own files hold: pictures, outputs, and the rest of their notebook."""

import base64
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..checks.analysis.steps import Cell
from ..checks.notebook.cells import Unreadable, read_cells
from ..intake.candidates import candidates
from ..intake.counting import Damaged
from ..intake.originals import open_originals
from ..intake.pictures import pictures_of
from ..markup import output_as_html, picture_address, picture_kind
from ..records import Original
from .desk import Desk

_MAX_SAVED_OUTPUTS = 20


def notebooks(desk: Desk, student: str) -> list[tuple[str, list[Cell]]]:
    """Each readable file of the attempt that counts."""
    return [(name, cells) for name, _, cells in _files(desk, desk.receipts[student].files)]


def outputs(desk: Desk, student: str, source: str) -> Iterator[dict[str, str]]:
    """What code that is marked by hand gave when it was graded: a `picture`, `html` or `text`."""
    for path in sorted(desk.course.folder("autograded", student, desk.name).glob("*.ipynb")):
        yield from _outputs_in(path.read_bytes(), source)


def saved_outputs(desk: Desk, student: str, exercise: str, source: str) -> list[dict[str, str]]:
    """What the student's own file shows for that code, and for the lesson's cell that calls it."""
    calls = [line.source for line in desk.release.manifest.script if line.shows == exercise]
    found: list[dict[str, str]] = []
    for _, data, _ in _files(desk, desk.receipts[student].files):
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            found += _outputs_in(data, source, calls)
    return found[:_MAX_SAVED_OUTPUTS]


def _outputs_in(
    notebook: bytes, source: str, calls: Sequence[str] = ()
) -> Iterator[dict[str, str]]:
    for cell in json.loads(notebook)["cells"]:
        code = "".join(cell["source"]).strip()
        is_wanted = code and (f"\n{code}\n" in f"\n{source}\n" or any(x in code for x in calls))
        for output in cell.get("outputs", []) if is_wanted else []:
            forms = output.get("data", {})
            error = f"{output.get('ename')}: {output.get('evalue')}"
            text = "".join(output.get("text", forms.get("text/plain", error)))
            bitmap = "".join(forms.get("image/png") or forms.get("image/jpeg", ""))
            yield {
                "text": text.encode(errors="replace").decode(),
                "picture": picture_address(bitmap),
                "html": output_as_html(forms),
                "error": output.get("ename", ""),
            }


def picture(desk: Desk, student: str, checksum: str) -> tuple[bytes, str] | None:
    """Its bytes and media type. An earlier attempt may hold it."""
    receipt = desk.receipts[student]
    logs = (desk.course.log(each, desk.name) for each in [student, *receipt.members])
    for originals in [receipt.files, *(each.files for log in logs for each in log.attempts)]:
        if encoded := pictures_of(desk.course, originals).get(checksum):
            with suppress(ValueError):
                content = base64.b64decode(encoded)
                return (content, kind) if (kind := picture_kind(content)) else None
    return None


def _files(desk: Desk, originals: list[Original]) -> Iterator[tuple[str, bytes, list[Cell]]]:
    limits = desk.course.kit.config.limits
    with suppress(Damaged, Unreadable):
        for entry in candidates(open_originals(desk.course, originals), limits, []):
            with suppress(Unreadable):
                data = entry.read(limits)
                yield entry.path.name, data, read_cells(entry.path.name, data, limits.code_kb)
