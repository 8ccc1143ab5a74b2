"""Opening a class list or an export of marks, and telling which LMS it is from."""

from pathlib import Path

from ..errors import UserError
from .base import Lms
from .registry import every_lms
from .shared.sheet import PERSONAL_HEADINGS, Sheet
from .shared.students import squash
from .shared.tables import read_table


def read_sheet(
    path: Path, expected: Lms | None = None, encoding: str | None = None
) -> tuple[Lms, Sheet]:
    """Read a table of students. With `expected`, it must not be another LMS's export."""
    table = read_table(path, _rate_as_header, encoding)
    headings = [squash(heading) for heading in table.header]
    sheet = Sheet(path, table, {heading: headings.index(heading) for heading in headings})
    lms = next(each for each in every_lms() if each.recognises_sheet(sheet))
    if expected and lms.name and lms is not expected:
        raise UserError(f"{path} is from {lms.title}, not from {expected.title}.")
    lms = expected or lms
    ids = lms.id_columns(sheet)
    if not ids:
        wanted = f"{expected.title}'s id column" if expected else "a column headed id"
        first_row = ", ".join(filter(None, table.header))[:120]
        raise UserError(f"{path} does not have {wanted}. Its headings are: {first_row}.")
    if headings.count(ids[0]) > 1:
        raise UserError(f"{path} has two columns headed {table.header[sheet.columns[ids[0]]]}.")
    return lms, sheet


def _rate_as_header(cells: list[str]) -> int:
    """How many of a row's cells are headings that we know, if one of them is an id's."""
    headings = {squash(cell) for cell in cells}
    ids = {heading for lms in every_lms() for heading in lms.id_headings} | {"student"}
    return len(headings & (ids | PERSONAL_HEADINGS)) if headings & ids else 0
