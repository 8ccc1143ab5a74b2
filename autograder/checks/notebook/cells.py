"""From the bytes of a saved notebook or script to its cells. Outputs are never read."""

import json
import re
from contextlib import suppress
from importlib.util import decode_source
from typing import Any

from ..analysis.steps import Cell
from .outputs import without_outputs
from .pictures import name_pictures
from .setup import NAMED, script_without_content, without_content

MAX_CELLS = 5000
_MAX_JSON_MB, _MAX_JSON_VALUES = 30, 500_000
"""Apart from the outputs."""
_LINES_PER_KB, _WORDS_PER_KB = 5, 100
_WORD = re.compile(r"\w+|\S")
_DISGUISES = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip file", b"<": "a web page"}
_CELL_MARK = re.compile(r"^# ?(?:%%(?: .*)?|In ?\[[ \d]*\]:?)$", re.MULTILINE)
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|nbformat|nbformat_minor|metadata|worksheets)"')
_PYTHON = re.compile(r"(?m)^(def \w+\(|class \w+[(:]|import \w|from [\w.]+ import |\w+ = )")
_SLOW_CODEC = re.compile(rb"coding[:=][ \t]*[-\w.]{0,99}(?i:punycode|idna)")
"""No editor saves in these, and decoding a crafted file with one would take hours."""
_COLAB_COMMENTED = re.compile(r"(# Commented out IPython magic.*\n)(# %%\w.*\n(?:#.*\n?)*)")


class Unreadable(Exception):
    """A submission that cannot be graded. The message is a clause that names the cause."""


def assignments_named(cells: list[Cell]) -> list[str]:
    return [name for cell in cells if cell.is_code for name in NAMED.findall(cell.source)]


def read_text(data: bytes) -> str:
    """A notebook or Python file as text, going by its `# coding:` line or else by JSON's rules.

    A stray byte is most often in a comment, so it is replaced and does not cost the whole file.
    """
    encoding = json.detect_encoding(data)
    with suppress(SyntaxError, LookupError, UnicodeError):  # Python itself would refuse the file
        if encoding == "utf-8" and not _SLOW_CODEC.search(data):
            return _tidy(decode_source(data))
    return _tidy(data.decode(encoding, errors="replace"))


def looks_like_work(start: bytes) -> bool:
    """Whether a file that begins so is a notebook or Python, whatever it is called."""
    text = read_text(start)
    return bool(_NOTEBOOK.match(text) or ("\0" not in text and _PYTHON.search(text)))


def read_cells(name: str, data: bytes, code_kb: int) -> list[Cell]:
    text = _decoded(name, data)
    start = text[:2000].lstrip()
    if not text.strip():
        raise Unreadable(f"{name} is empty")
    for magic, kind in _DISGUISES.items():
        if start.encode().startswith(magic):
            raise Unreadable(f"{name} is {kind}, not a notebook")
    is_named_script = name.lower().endswith(".py")
    is_script = not _NOTEBOOK.match(start) and (is_named_script or start[:1] not in ("{", "["))
    if is_script and "\0" in text:
        raise Unreadable(f"{name} is not a text file")
    if is_script and not is_named_script and not _PYTHON.search(text):
        raise Unreadable(f"{name} is neither a notebook nor Python")
    if is_script:
        text = script_without_content(text)
    too_much = Unreadable(f"{name} holds more than {code_kb} kB of code and text (code_kb)")
    if is_script and len(text) > 2 * code_kb * 1024:
        raise too_much
    cells = script_cells(text) if is_script else _notebook(name, text)
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"{name} has more than {MAX_CELLS} cells")
    if sum(len(cell.source) for cell in cells) > code_kb * 1024:
        raise too_much
    require_small(name, cells, code_kb)
    return cells


def require_small(name: str, cells: list[Cell], code_kb: int) -> None:
    """Code costs time and memory by the statement and by the word, however short they are."""
    code = "\n".join(
        cell.source for cell in cells if cell.is_code or "=" in cell.source or "def " in cell.source
    )
    lines, words = _LINES_PER_KB * code_kb, _WORDS_PER_KB * code_kb
    if code.count("\n") + code.count(";") > lines:
        raise Unreadable(f"{name} holds more than {lines:,} lines of code (code_kb)")
    if len(code) > words and sum(1 for _ in _WORD.finditer(code)) > words:
        raise Unreadable(f"{name} holds more than {words:,} words and symbols of code (code_kb)")


def pictures_in(notebook: bytes) -> dict[str, str]:
    """Every picture in a saved notebook's prose, by its checksum."""
    pictures: dict[str, str] = {}
    if b"data:image" in notebook or b"attachment:" in notebook:
        with suppress(Unreadable, KeyError, TypeError, AttributeError):
            for cell in _document("it", _decoded("it", notebook))["cells"]:
                source = "".join(cell.get("source") or "")
                pictures |= name_pictures(source, cell.get("attachments"))[1]
    return pictures


def _decoded(name: str, data: bytes) -> str:
    if len(data) > 1 << 18 and data[:200].lstrip(b"\xef\xbb\xbf \r\n\t")[:1] == b"{":
        data = without_outputs(data)
    if len(data) > _MAX_JSON_MB << 20:
        for magic, kind in _DISGUISES.items():
            if data.startswith(magic):
                raise Unreadable(f"{name} is {kind}, not a notebook")
        raise Unreadable(
            f"{name} is cut short, or holds more than {_MAX_JSON_MB} MB apart from its outputs, "
            "or millions of lines in them"
        )
    return read_text(data)


def _document(name: str, text: str) -> Any:
    if sum(map(text.count, ",[{")) > _MAX_JSON_VALUES:
        raise Unreadable(f"{name} holds more than {_MAX_JSON_VALUES:,} values apart from outputs")
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise Unreadable(f"{name} is nested too deeply to be a notebook") from None
    except ValueError as error:
        raise Unreadable(f"{name} is cut short or is not a notebook's JSON ({error})") from None


def _notebook(name: str, text: str) -> list[Cell]:
    document = _document(name, text)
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
    return Cell(is_code, source, number, identity if isinstance(identity, str) else "", 1, had_more)


def script_cells(text: str) -> list[Cell]:
    """A script, split wherever an editor or an export has marked the start of a cell."""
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
    """Text with plain line ends, and none of the lone surrogates that JSON allows."""
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
