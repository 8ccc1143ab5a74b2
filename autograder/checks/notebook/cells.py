"""Reads the cells of a saved notebook or script from its bytes. Outputs are never used.

This runs in the trusted process, so limits on size keep a huge file from stalling it.
"""

import html
import json
import re
from contextlib import suppress
from dataclasses import replace
from importlib.util import decode_source
from typing import Any

from ..analysis.steps import Cell
from .outputs import without_outputs
from .pictures import name_drawings, name_pictures, shortened
from .setup import NAMED, script_without_content, without_content

MAX_CELLS = 5000
_MAX_JSON_MB, _MAX_JSON_VALUES = 30, 500_000
"""These bound the time and memory of parsing. A large notebook's outputs are cut out first."""
_LINES_PER_KB, _WORDS_PER_KB = 5, 100
"""Each kB of the `code_kb` setting allows this many lines, and this many words and symbols."""
_WORD = re.compile(r"\w+|\S")
_WRONG_FILE_TYPES = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip file", b"<": "a web page"}
"""These are the first bytes of files that students hand in by mistake, with their descriptions."""
_PLAIN_TEXT_PAGE = re.compile(r"(?is)\s*<.{0,1000}?<body>\s*<pre[^>]{0,200}>")
"""A browser that shows a script or notebook as plain text may save it in a page that starts so."""
_CELL_MARK = re.compile(r"^# ?(?:%%(?: .*)?|In ?\[[ \d]*\]:?)$", re.MULTILINE)
_NOTEBOOK_START = re.compile(r'\s*\{\s*"(cells|nbformat|nbformat_minor|metadata|worksheets)"')
_PYTHON_LINE = re.compile(r"(?m)^(def \w+\(|class \w+[(:]|import \w|from [\w.]+ import |\w+ = )")
_SLOW_CODEC = re.compile(rb"coding[:=][ \t]*[-\w.]{0,99}(?i:punycode|idna)")
"""No editor saves in these encodings, and decoding a crafted file with one would take hours."""
_COLAB_COMMENTED = re.compile(r"(# Commented out IPython magic.*\n)(# %%\w.*\n(?:#.*\n?)*)")


class Unreadable(Exception):
    """A submission cannot be graded. The message is a clause that names the cause."""


def assignments_named(cells: list[Cell]) -> list[str]:
    """Return the names of the assignments that the set-up cells among these cells unpack."""
    return [name for cell in cells if cell.is_code for name in NAMED.findall(cell.source)]


def read_text(data: bytes) -> str:
    """Decode a notebook or Python file, going by its `# coding:` line or else by JSON's rules.

    An invalid byte is most often in a comment, so it is replaced and the file is still read.
    """
    encoding = json.detect_encoding(data)
    with suppress(SyntaxError, LookupError, UnicodeError):  # Python itself would refuse the file
        if encoding == "utf-8" and not _SLOW_CODEC.search(data):
            return _tidy(decode_source(data))
    return _tidy(data.decode(encoding, errors="replace"))


def looks_like_work(start: bytes) -> bool:
    """Return whether a file that starts with these bytes seems to be a notebook or Python."""
    text = read_text(start)
    return bool(_NOTEBOOK_START.match(text) or ("\0" not in text and _PYTHON_LINE.search(text)))


def read_cells(name: str, data: bytes, code_kb: int) -> list[Cell]:
    """Return the cells of a notebook or script, or raise `Unreadable`.

    The file's content, more than its `name`, decides which of the two it is. `code_kb` limits the
    size of its code and text.
    """
    text = _decoded(name, data)
    if name.lower().endswith((".html", ".htm")) and (page := _PLAIN_TEXT_PAGE.match(text)):
        text = html.unescape(text[page.end() :].partition("</pre>")[0])
    start = text[:2000].lstrip()
    if not text.strip():
        raise Unreadable(f"{name} is empty")
    for magic, kind in _WRONG_FILE_TYPES.items():
        if start.encode().startswith(magic):
            raise Unreadable(f"{name} is {kind}, not a notebook")
    is_named_script = name.lower().endswith((".py", ".py.html", ".py.htm"))
    is_script = not _NOTEBOOK_START.match(start) and (
        is_named_script or start[:1] not in ("{", "[")
    )
    if is_script and "\0" in text:
        raise Unreadable(f"{name} is not a text file")
    if is_script and not is_named_script and not _PYTHON_LINE.search(text):
        raise Unreadable(f"{name} is neither a notebook nor Python")
    if is_script:
        text = script_without_content(text)
    too_much = Unreadable(f"{name} holds more than {code_kb} kB of code and text (code_kb)")
    if is_script and len(text) > 2 * code_kb * 1024:
        raise too_much
    cells = script_cells(text) if is_script else _notebook_cells(name, text)
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"{name} has more than {MAX_CELLS} cells")
    if sum(len(cell.source) for cell in cells) > code_kb * 1024:
        cells = [x if x.is_code else replace(x, source=shortened(x.source)) for x in cells]
    if sum(len(cell.source) for cell in cells) > code_kb * 1024:
        raise too_much
    require_small(name, cells, code_kb)
    return cells


def require_small(name: str, cells: list[Cell], code_kb: int) -> None:
    """Raise `Unreadable` if the cells have too many lines or words of code.

    Analysing code takes time and memory for each statement and word, however short, so a limit on
    bytes is not enough. Text cells that look like code count too, since they may be run.
    """
    code = "\n".join(
        cell.source for cell in cells if cell.is_code or "=" in cell.source or "def " in cell.source
    )
    lines, words = _LINES_PER_KB * code_kb, _WORDS_PER_KB * code_kb
    if code.count("\n") + code.count(";") > lines:
        raise Unreadable(f"{name} holds more than {lines:,} lines of code (code_kb)")
    if len(code) > words and sum(1 for _ in _WORD.finditer(code)) > words:
        raise Unreadable(f"{name} holds more than {words:,} words and symbols of code (code_kb)")


def pictures_in(notebook: bytes) -> dict[str, str]:
    """Return the base64 of each picture pasted into a saved notebook's cells, by its checksum."""
    pictures: dict[str, str] = {}
    if any(word in notebook for word in (b"data:image", b"attachment:", b"<svg")):
        with suppress(Unreadable, KeyError, TypeError, AttributeError):
            for cell in _parse_json("it", _decoded("it", notebook))["cells"]:
                source = "".join(cell.get("source") or "")
                source, pasted = name_pictures(source, cell.get("attachments"))
                pictures |= pasted | name_drawings(_tidy(source))[1]
    return pictures


def _decoded(name: str, data: bytes) -> str:
    """Return a file as text. A large notebook has its outputs cut out first."""
    if len(data) > 1 << 18 and data[:200].lstrip(b"\xef\xbb\xbf \r\n\t")[:1] == b"{":
        data = without_outputs(data)
    if len(data) > _MAX_JSON_MB << 20:
        for magic, kind in _WRONG_FILE_TYPES.items():
            if data.startswith(magic):
                raise Unreadable(f"{name} is {kind}, not a notebook")
        raise Unreadable(
            f"{name} is cut short, or holds more than {_MAX_JSON_MB} MB apart from its outputs, "
            "or millions of lines in them"
        )
    return read_text(data)


def _parse_json(name: str, text: str) -> Any:
    """Parse a notebook's JSON, unless it has too many values."""
    if sum(map(text.count, ",[{")) > _MAX_JSON_VALUES:
        raise Unreadable(f"{name} holds more than {_MAX_JSON_VALUES:,} values apart from outputs")
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise Unreadable(f"{name} is nested too deeply to be a notebook") from None
    except ValueError as error:
        raise Unreadable(f"{name} is cut short or is not a notebook's JSON ({error})") from None


def _notebook_cells(name: str, text: str) -> list[Cell]:
    document = _parse_json(name, text)
    cells = _get(document, "cells")
    if isinstance(sheets := _get(document, "worksheets"), list):  # nbformat 3
        lists = [each for sheet in sheets if isinstance(each := _get(sheet, "cells"), list)]
        cells = [cell for each in lists for cell in each]
    if not isinstance(cells, list):
        raise Unreadable(f"{name} has no list of cells, so it is not a notebook")
    return [_cell(name, cell, number) for number, cell in enumerate(cells[: MAX_CELLS + 1], 1)]


def _cell(name: str, cell: Any, number: int) -> Cell:
    source = _get(cell, "source") or _get(cell, "input") or ""
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(source, str) or not isinstance(cell, dict):
        raise Unreadable(f"cell {number} of {name} is damaged")
    is_code = cell.get("cell_type", "code") == "code"
    if not is_code:
        source = name_pictures(source, cell.get("attachments"))[0]
    identity = _get(cell, "metadata", "nbgrader", "grade_id") or cell.get("id")
    source, had_more = without_content(_tidy(source))
    identity = identity if isinstance(identity, str) else ""
    tags = _get(cell, "metadata", "tags")
    tags = tuple(x for x in tags[:50] if isinstance(x, str)) if isinstance(tags, list) else ()
    return Cell(is_code, source, number, identity, 1, had_more, tags=tags)


def script_cells(text: str) -> list[Cell]:
    """Split a script wherever an editor or an export has marked the start of a cell."""
    # Colab's export turns a whole `%%time` cell into a comment.
    text = _COLAB_COMMENTED.sub(
        lambda found: "# %%\n" + re.sub(r"(?m)^# ?", "", found[2]),
        text,
    )
    cells, line = [], 1
    for source in _CELL_MARK.split(text):
        cells.append(Cell(True, source, 0, first_line=line))
        line += source.count("\n")
    return cells


def _tidy(text: str) -> str:
    """Normalise line ends, and replace the lone surrogates that JSON allows and UTF-8 does not."""
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _get(value: Any, *keys: str) -> Any:
    """Look up nested keys, and give None if any level is missing or is not a dict."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
