"""Reads tables saved as CSV, TSV or xlsx, and rewrites chosen cells of a CSV or TSV file."""

import codecs
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import UserError

DELIMITERS = ",;\t|"
ROWS_ABOVE_HEADER = 30
"""A file may have a title or notes above its header, which is looked for in this many rows."""

Rating = Callable[[list[str]], int]
"""This scores how much a row's cells look like the header. A score of 0 means not at all."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    spans: tuple[tuple[int, int], ...] = ()
    """These are the start and end of each cell in the file's text, with its quotation marks."""

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """Holds a header and the rows under it that are not empty. For a workbook, `text` is empty."""

    header: list[str]
    rows: list[Row]
    text: str = ""
    encoding: str = ""
    delimiter: str = ""
    warnings: tuple[str, ...] = ()

    def with_cells(self, column: int, values: list[tuple[Row, str]]) -> bytes:
        """Return the file with these cells of one column replaced, and all else unchanged."""
        pieces, done = [], 0
        for row, value in sorted(values, key=lambda pair: pair[0].line):
            lacking = max(0, column + 1 - len(row.spans))
            start, end = (row.spans[-1][1],) * 2 if lacking else row.spans[column]
            if self.delimiter in value or self.text[start:end].lstrip().startswith('"'):
                value = f'"{value}"'
            pieces += [self.text[done:start], self.delimiter * lacking, value]
            done = end
        return "".join([*pieces, self.text[done:]]).encode(self.encoding)


def read_table(path: Path, rate: Rating, encoding: str | None = None) -> Table:
    """Read a table, or raise `UserError`.

    The header is the row that `rate` scores highest. That also picks the delimiter or the sheet.
    """
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"{path} could not be read: {error.strerror}.") from None
    if not data:
        raise UserError(f"{path} is empty.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{path} is an old or locked Excel workbook. Save it as CSV or xlsx.")
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(path, data, rate)
    return _read_text(path, data, rate, encoding)


def _best_header(rows: list[Row], rate: Rating) -> tuple[int, int]:
    """Return the best rating among the first rows, and the index of the first row that has it."""
    ratings = [rate(row.cells) for row in rows[:ROWS_ABOVE_HEADER]] or [0]
    return max(ratings), ratings.index(max(ratings))


def _header_and_rows(path: Path, rows: list[Row], rate: Rating) -> tuple[list[str], list[Row]]:
    """Return the header and the rows below it, leaving out any repeats of the header."""
    if not rows:
        raise UserError(f"{path} is empty.")
    _, top = _best_header(rows, rate)
    header = rows[top].cells
    return header, [row for row in rows[top + 1 :] if row.cells != header]


def _decode(
    path: Path, data: bytes, given_encoding: str | None
) -> tuple[str, str, tuple[str, ...]]:
    """Return a file's text, its encoding and any warnings.

    Nothing in a file says which code page it uses. So one that is not Unicode is read in the
    encoding that the user gave, or else as Windows-1252 with a warning.
    """
    from bs4 import UnicodeDammit

    code_page = given_encoding or "cp1252"
    advice = 'Give its encoding, as in --encoding cp1250, or save it as "CSV UTF-8".'
    try:
        b"a".decode(code_page, "ignore")
    except LookupError:
        raise UserError(f"--encoding {code_page} is not the name of a text encoding.") from None
    # UnicodeDammit goes by a byte-order mark, then tries these in turn. After that it guesses, and
    # such a guess is refused below.
    named = [code_page] if code_page.lower().startswith("utf") else ["utf-8", code_page]
    read = UnicodeDammit(data, user_encodings=named)
    encoding = (read.original_encoding or "utf-8").lower()
    # Decoded like this, the text keeps its byte-order mark, to be written back.
    text = data.decode(encoding, "replace")
    is_known = encoding.startswith("utf") or codecs.lookup(encoding) == codecs.lookup(code_page)
    if not is_known or "\0" in text or read.contains_replacement_characters:
        raise UserError(
            f"{path} is not a table in a known encoding: not Unicode, nor {code_page}. {advice}"
        )
    guess = f"{path} is not Unicode, and was read as Windows-1252. Wrong names? {advice}"
    return text, encoding, () if given_encoding or encoding.startswith("utf") else (guess,)


def _read_text(path: Path, data: bytes, rate: Rating, given_encoding: str | None) -> Table:
    text, encoding, remarks = _decode(path, data, given_encoding)

    def rating(delimiter: str) -> int:
        return _best_header(list(islice(_rows(text, delimiter), ROWS_ABOVE_HEADER)), rate)[0]

    delimiter = max(DELIMITERS, key=rating)
    header, rows = _header_and_rows(path, list(_rows(text, delimiter)), rate)
    for row in rows if rate(header) else []:
        raw = (text[start:end].lstrip() for start, end in row.spans)
        if any(cell.startswith('"') and cell.count('"') % 2 for cell in raw):
            raise UserError(f"{path}, line {row.line}: a quotation mark is never closed.")
        if any(row.cells[len(header) :]):
            raise UserError(
                f"{path}, line {row.line}: there are more cells than headings. "
                f"Put quotation marks around a value that holds {delimiter!r}."
            )
    return Table(header, rows, text, encoding, delimiter, remarks)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Parse text as the `csv` module does, but also record where in the text each cell lies."""
    d = re.escape(delimiter)
    field = re.compile(rf'( *"([^"]*(?:""[^"]*)*)" *|[^{d}\r\n]*)({d}|\r\n|\r|\n|\Z)')
    cells, spans, line = [], [], 1
    for match in field.finditer(text, len(text) - len(text.lstrip("\ufeff"))):
        cells.append(_tidy(match[1] if match[2] is None else match[2].replace('""', '"')))
        spans.append(match.span(1))
        if match[3] != delimiter:
            if any(cells):
                yield Row(line, cells, tuple(spans))
            line += len(re.findall(r"\r\n|\r|\n", text[spans[0][0] : match.end()]))
            cells, spans = [], []


def _read_workbook(path: Path, data: bytes, rate: Rating) -> Table:
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except Exception:  # openpyxl passes on whatever zipfile and the XML parser raise
        raise UserError(f"{path} is not an xlsx workbook. Save it as CSV or xlsx.") from None
    sheets = {}
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            rows = (Row(n, [_shown(cell) for cell in row]) for n, row in enumerate(sheet.rows, 1))
            sheets[sheet.title] = [row for row in rows if any(row.cells)]
    rated = [title for title, found in sheets.items() if _best_header(found, rate)[0]]
    if len(rated) > 1:
        raise UserError(
            f"{path} has a list on each of the sheets {', '.join(rated)}. "
            "Save the one you mean as a file of its own."
        )
    chosen = sheets[rated[0]] if rated else max(sheets.values(), key=len, default=[])
    return Table(*_header_and_rows(path, chosen, rate))


def _shown(cell: Any) -> str:
    """Return a cell as the spreadsheet shows it: 123 in the format 00000 is the id 00123."""
    value = cell.value
    if type(value) in (int, float) and value % 1 == 0:
        padded = re.fullmatch("0+", cell.number_format)
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else _tidy(str(value))


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell)).split())
