"""The notebook that formgrader and stock feedback show. Nothing of a student's can run in it."""

import base64
import re
from typing import Any

from ... import notebooks
from ...checks.wire.values import text
from .align import Placed
from .master import Master
from .run import Ran

_ROOM = 30_000_000
"""For one notebook's outputs, in characters."""
_TAG = re.compile(r"<(?!/?(?:b|i|u|em|strong|sub|sup|br|p|code|pre) */?>)(?=[A-Za-z/!?])")
_PICTURE = re.compile(r"""(?:picture|attachment:[^\n)"'>]*?)#picture-([0-9a-f]{16})""")


def rebuild(
    master: Master, placed: list[Placed], ran: dict[Placed, Ran], pictures: dict[str, str]
) -> dict[str, Any]:
    cells, room, count = [], _ROOM, 0
    for number, each in enumerate(placed):
        if each.master and not each.is_edited and each.role != "plain":
            cell = dict(each.master.cell)
        elif each.master and not each.is_edited and each.is_code == each.master.is_code:
            cell = dict(each.master.cell) | ({"source": each.source} if each.is_code else {})
        else:
            source = each.source if each.is_code else _markdown(each.source, pictures)
            metadata = each.master.cell["metadata"] if each.master else {}
            cell = notebooks.cell("", each.is_code, source, **metadata)
        cell["id"] = f"cell-{number}"
        if each in ran:
            count += 1
            outputs = list(_outputs(ran[each], each.role == "test", count))
            room -= len(str(outputs))
            kept = [output for output in outputs if room > 0 or output["output_type"] == "error"]
            cell |= {"execution_count": count, "outputs": kept}
        cells.append(cell)
    return {"cells": cells, "metadata": master.metadata, "nbformat": 4, "nbformat_minor": 5}


def _outputs(ran: Ran, is_test: bool, count: int) -> Any:
    """Built anew from what the worker sent, which could be anything."""
    for output in ran.outputs:
        match output:
            case {"name": "stdout" | "stderr" as name, "text": str(printed)}:
                # nbgrader would read a test's standard error as a failure.
                name = "stdout" if is_test and not ran.complaint else name
                yield {"output_type": "stream", "name": name, "text": text(printed)}
            case {"output_type": "execute_result" | "display_data" as kind, "data": dict(forms)}:
                data = {form: safe for form, x in forms.items() if (safe := _form(form, x))}
                counted = {"execution_count": count} if kind == "execute_result" else {}
                data.setdefault("text/plain", "...")
                yield {"output_type": kind, "data": data, "metadata": {}, **counted}
    if ran.error:
        name, message, trace = ran.error
        yield {"output_type": "error", "ename": name, "evalue": message, "traceback": [trace]}


def _form(form: str, content: Any) -> str:
    if not isinstance(content, str):
        return ""
    if form in ("image/png", "image/jpeg"):
        return _base64(content)
    if form in ("text/markdown", "text/latex"):
        return _markdown(text(content), {})
    return text(content) if form == "text/plain" else ""


def _base64(content: str) -> str:
    try:
        return base64.b64encode(base64.b64decode(content)).decode()
    except ValueError:
        return ""


def _markdown(source: str, pictures: dict[str, str]) -> str:
    """An invisible joiner after `<` keeps a tag from being one, and spoils no formula or code."""
    source = _TAG.sub("<\u2060", source)
    return _PICTURE.sub(
        lambda found: f"data:image/png;base64,{_base64(pictures.get(found[1], ''))}", source
    )
