"""Filling marks into an LMS's own export, to be uploaded again."""

import re
from pathlib import Path

from ..errors import UserError
from ..records import Lms, Mark
from .shared.columns import Column, choose_column, grade_columns, parse_number, read_maximum
from .shared.matching import Directory
from .shared.sheet import Sheet, read_sheet
from .shared.students import Student, squash
from .shared.tables import Row

FORMATS: tuple[Lms, ...] = ("canvas", "moodle", "blackboard", "brightspace")
# Cells, squashed, that say the student takes no mark, and those that only wait for one.
EXCUSED = ("ex", "excused", "exempt", "na")
WAITING = ("", "needsgrading", "needsmarking", "inprogress")


def fill_template(
    lms: str,
    template: Path,
    assignment: str,
    marks: list[Mark],
    roster: list[Student],
    column: str | None = None,
    encoding: str | None = None,
) -> tuple[bytes, list[str]]:
    """The file to upload, and warnings. Only graded students' cells in one column change."""
    if lms not in FORMATS:
        raise UserError(f"There is no format {lms}. Choose from {', '.join(FORMATS)}.")
    sheet = read_sheet(template, lms, encoding)
    if not sheet.table.text:
        raise UserError(f"{template} is a workbook, which {lms.title()} cannot import. Use CSV.")
    target = choose_column(sheet, assignment, column)
    maximum = read_maximum(sheet, target)
    rows, warnings = _find_rows(sheet, marks, roster)
    warnings += sheet.table.warnings
    if maximum is None:
        warnings.append(f"{template.name} gives no maximum for {target.title}: nothing is scaled.")
    decimal_mark, changes = _decimal_mark(sheet, target), []
    for row, mark in rows:
        old = row[target.index]
        if mark.excused:
            if squash(old) not in EXCUSED:
                warnings.append(f"{mark.student} is excused, so the cell is as it was.")
            continue
        if mark.status != "graded" or mark.score is None:
            if mark.status != "missing":
                warnings.append(f"{mark.student} could not be graded, so the cell is as it was.")
            continue
        scale = maximum / mark.max_score if maximum and mark.max_score else 1
        value = round(mark.score * scale, 2)
        new = _written(value, target, decimal_mark)
        if parse_number(old) == value:
            continue
        if squash(old) in EXCUSED:
            warnings.append(f"{mark.student} scored {new}, but is left as {old}.")
        elif _is_locked(sheet, row):
            warnings.append(f"{mark.student} scored {new}, but Moodle has locked the grade.")
        else:
            changes.append((row, new))
            if squash(old) not in WAITING:
                warnings.append(f"{mark.student} had {old}, which is replaced by {new}.")
            if lms == "moodle" and maximum and value > maximum:
                warnings.append(f"{mark.student} has {new}, over the maximum: Moodle will skip it.")
    return sheet.table.with_cells(target.index, changes), warnings


def _find_rows(
    sheet: Sheet, marks: list[Mark], roster: list[Student]
) -> tuple[list[tuple[Row, Mark]], list[str]]:
    """Each row with its student's mark, and a warning for each graded student who has no row."""
    students = {student.id: student for student in roster}
    for mark in marks:
        known = students.get(mark.student) or Student(id=mark.student)
        # The id in the download is the surest link to a row, whatever the roster says.
        tag = [f"{mark.origin.lms}:{mark.origin.lms_id}"] if mark.origin.lms_id else []
        students[mark.student] = Student(
            id=mark.student,
            name=known.name or mark.name or mark.origin.name,
            email=known.email or mark.email,
            aliases=[*known.aliases, *tag],
        )
    people = sheet.people()
    matches = Directory(students.values()).match(person for _, person in people)
    by_student = {mark.student: mark for mark in marks}
    rows, warnings = [], []
    for row, person in people:
        if mark_of_row := by_student.get(matches.students.get(person, "")):
            rows.append((row, mark_of_row))
        elif person in matches.doubts:
            doubt = matches.doubts[person]
            warnings.append(f"Line {row.line} of {sheet.path.name} {doubt}, so it is as it was.")
    placed = {mark.student for _, mark in rows}
    graded = [mark for mark in marks if mark.status == "graded"]
    warnings += [
        f"{mark.student} was graded, but has no row in {sheet.path.name}. Enter the mark by hand."
        for mark in graded
        if mark.student not in placed
    ]
    numbers = {mark.origin.lms_id for mark in graded if mark.origin.lms == sheet.lms == "moodle"}
    if numbers and numbers.isdisjoint(person.id for _, person in people):
        warnings.append(
            f"{sheet.path.name} has none of the download's participant numbers. "
            "Check that it is this assignment's worksheet."
        )
    return rows, warnings


def _decimal_mark(sheet: Sheet, target: Column) -> str:
    """That of the template's own marks. Every LMS reads a point where there are none."""
    columns = [target, *grade_columns(sheet)]
    cells = [row[column.index] for column in columns for row in sheet.table.rows]
    numbers = (re.fullmatch(r"[\d., ]*([.,])\d+", cell) for cell in [*cells, target.maximum])
    return next((number[1] for number in numbers if number), ".")


def _written(value: float, target: Column, decimal_mark: str) -> str:
    text = f"{value:.2f}"
    if not re.search(r"[.,]\d\d$", target.maximum):
        text = text.rstrip("0").rstrip(".")
    return text.replace(".", decimal_mark)


def _is_locked(sheet: Sheet, row: Row) -> bool:
    changeable = sheet.cell(row, "gradecanbechanged", "bewertungkanngeandertwerden")
    return squash(changeable) in ("no", "nein")
