"""Builds the notebook that nbgrader's formgrader and feedback show for an nbgrader assignment.

A student's Markdown and outputs are cleaned, so that nothing of theirs can run in a browser.
"""

import base64
import re
from typing import Any

from ... import notebooks
from ...checks.wire.values import text
from ...markup import output_as_html, picture_address, with_images_as_markdown
from .align import Placed
from .master import Master
from .run import Ran

_MAX_OUTPUT_CHARS = 30_000_000
"""Once a notebook's outputs pass this many characters only errors are kept, to bound its size."""
_UNSAFE_TAG = re.compile(r"<(?!/?(?:b|i|u|em|strong|sub|sup|br|p|code|pre) */?>)(?=[A-Za-z/!?])")
"""This matches the `<` of any HTML tag, except simple formatting tags that have no attributes."""
_PICTURE = re.compile(r"""(?:picture|attachment:[^\n)"'>]*?)#picture-([0-9a-f]{16})""")


def rebuild(
    master: Master, placed: list[Placed], ran: dict[Placed, Ran], pictures: dict[str, str]
) -> dict[str, Any]:
    """Return a notebook of the cells as they were run, with their outputs and pasted pictures."""
    cells, room, count = [], _MAX_OUTPUT_CHARS, 0
    for number, each in enumerate(placed):
        if each.master and not each.is_edited and each.role != "plain":
            cell = dict(each.master.cell)
        elif each.master and not each.is_edited and each.is_code == each.master.is_code:
            cell = dict(each.master.cell) | ({"source": each.source} if each.is_code else {})
        else:
            source = each.source if each.is_code else _safe_markdown(each.source, pictures)
            metadata = each.master.cell["metadata"] if each.master else {}
            cell = notebooks.cell("", each.is_code, source, **metadata)
        cell["id"] = f"cell-{number}"
        if each in ran:
            count += 1
            outputs = list(safe_outputs(ran[each], each.role == "test", count))
            room -= len(str(outputs))
            kept = [output for output in outputs if room > 0 or output["output_type"] == "error"]
            cell |= {"execution_count": count, "outputs": kept}
        cells.append(cell)
    return {"cells": cells, "metadata": master.metadata, "nbformat": 4, "nbformat_minor": 5}


def safe_outputs(ran: Ran, is_test: bool, count: int) -> Any:
    """Yield a cell's outputs. They are built anew, because the worker could have sent anything."""
    for output in ran.outputs:
        match output:
            case {"name": "stdout" | "stderr" as name, "text": str(printed)}:
                # nbgrader would read a test's standard error as a failure.
                name = "stdout" if is_test and not ran.complaints else name
                yield {"output_type": "stream", "name": name, "text": text(printed)}
            case {"output_type": "execute_result" | "display_data" as kind, "data": dict(forms)}:
                data = {form: safe for form, x in forms.items() if (safe := _safe_content(form, x))}
                data |= {"text/html": page} if (page := output_as_html(forms)) else {}
                counted = {"execution_count": count} if kind == "execute_result" else {}
                data.setdefault("text/plain", "...")
                yield {"output_type": kind, "data": data, "metadata": {}, **counted}
    if ran.error:
        name, message, trace = ran.error
        yield {"output_type": "error", "ename": name, "evalue": message, "traceback": [trace]}


def _safe_content(form: str, content: Any) -> str:
    """Return content of the MIME type `form` in a safe version, or "" if it is not allowed."""
    if not isinstance(content, str):
        return ""
    if form in ("image/png", "image/jpeg"):
        return _clean_base64(content)
    if form in ("text/markdown", "text/latex"):
        return _safe_markdown(text(content), {})
    return text(content) if form == "text/plain" else ""


def _clean_base64(content: str) -> str:
    """Decode and encode base64 again, so that it holds nothing else. Return "" if it is invalid."""
    try:
        return base64.b64encode(base64.b64decode(content)).decode()
    except ValueError:
        return ""


def _safe_markdown(source: str, pictures: dict[str, str]) -> str:
    """Disable HTML tags in Markdown, and put back the pictures that checksums stand for.

    An invisible word joiner after `<` stops it from starting a tag, and spoils no formula or code.
    """
    source = _UNSAFE_TAG.sub("<\u2060", with_images_as_markdown(source))
    return _PICTURE.sub(lambda found: picture_address(pictures.get(found[1], "")), source)
