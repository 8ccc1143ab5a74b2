"""Filling marks into an LMS's own export, to be uploaded again."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..records import Mark
from .base import Lms
from .shared.columns import Column, choose_column, parse_number, read_maximum
from .shared.matching import Directory
from .shared.sheet import Sheet
from .shared.students import Student, squash
from .shared.tables import Row
from .sheets import read_sheet

# Cells, squashed, that say the student takes no mark, and those that only wait for one.
EXCUSED = ("ex", "excused", "exempt", "na")
WAITING = ("", "needsgrading", "needsmarking", "inprogress")


@dataclass(frozen=True)
class Template:
    """An LMS's own export, and what the instructor has said about it."""

    lms: Lms
    path: Path
    column: str | None = None
    encoding: str | None = None
    grades_individually: bool = False
    """Whether the LMS is known to give each member of a group a mark of their own."""


def fill_template(
    given: Template,
    names: list[str],
    marks: list[Mark],
    roster: list[Student],
    left_out: Collection[str] = (),
) -> tuple[bytes, str, list[str]]:
    """Return the file to upload, the heading of the column that was filled in, and warnings.

    Only graded students' cells change, in the column that has one of the assignment's `names`.
    The students who are `left_out` still have their rows found, so that nobody else is given one.
    """
    template = given.path
    lms, sheet = read_sheet(template, given.lms, given.encoding)
    if not sheet.table.text:
        raise UserError(f"{template} is a workbook, which {lms.title} cannot import. Use CSV.")
    headings = enumerate(sheet.table.header)
    columns = [found for index, text in headings if (found := lms.grade_column(sheet, index, text))]
    if not columns:
        raise UserError(
            f"{template} has no column for marks. "
            f"Create the assignment in {lms.title}, then export {lms.template_name}."
        )
    if lms.has_a_template_for_each_assignment:
        names = [columns[0].title]
    target = choose_column(sheet, columns, [given.column] if given.column else names)
    maximum = read_maximum(sheet, target)
    rows, warnings = _find_rows(lms, sheet, marks, roster)
    warnings += sheet.table.warnings
    if maximum is None:
        warnings.append(f"{template.name} gives no maximum for {target.title}: nothing is scaled.")
    decimal_mark, changes = _decimal_mark(sheet, target, columns), {}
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
        if mark.student in left_out:
            continue
        scale = maximum / mark.max_score if maximum and mark.max_score else 1
        value = round(mark.score * scale, 2)
        new = _written(value, target, decimal_mark)
        if parse_number(old) == value:
            continue
        if squash(old) in EXCUSED:
            warnings.append(f"{mark.student} scored {new}, but is left as {old}.")
        elif lms.is_locked(sheet, row):
            warnings.append(f"{mark.student} scored {new}, but {lms.title} has locked the grade.")
        else:
            changes[row.line] = new
            if lms.skips_marks_over_the_maximum and maximum and value > maximum:
                warnings.append(
                    f"{mark.student} has {new}, over the maximum: {lms.title} will skip it."
                )
    if lms.shares_group_marks and not given.grades_individually:
        warnings += _spare_team_mates(lms, rows, target, changes)
    warnings += [
        f"{mark.student} had {row[target.index]}, which is replaced by {changes[row.line]}."
        for row, mark in rows
        if row.line in changes and squash(row[target.index]) not in WAITING
    ]
    cells = [(row, changes[row.line]) for row, _ in rows if row.line in changes]
    return sheet.table.with_cells(target.index, cells), sheet.table.header[target.index], warnings


def _spare_team_mates(
    lms: Lms, rows: list[tuple[Row, Mark]], target: Column, changes: dict[int, str]
) -> list[str]:
    """Take out of `changes` each group whose cells would differ, and return a warning for each."""
    groups, warnings = defaultdict(list), []
    for row, mark in rows:
        if mark.group and squash(row[target.index]) not in EXCUSED:
            groups[mark.group].append((row, mark.student))
    for members in groups.values():
        values = {parse_number(changes.get(row.line, row[target.index])) for row, _ in members}
        if len(values) > 1 and [changes.pop(row.line) for row, _ in members if row.line in changes]:
            warnings.append(
                f"The marks of {', '.join(student for _, student in members)} differ, and "
                f"{lms.title} may give one to the whole group, so their cells are as they were. "
                "Have it grade each student individually, and then add --individually."
            )
    return warnings


def _find_rows(
    lms: Lms, sheet: Sheet, marks: list[Mark], roster: list[Student]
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
    people = lms.people(sheet)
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
    return rows, warnings + lms.doubts_of_template(sheet, graded)


def _decimal_mark(sheet: Sheet, target: Column, columns: list[Column]) -> str:
    """That of the template's own marks. Every LMS reads a point where there are none."""
    cells = [row[column.index] for column in [target, *columns] for row in sheet.table.rows]
    numbers = (re.fullmatch(r"[\d., ]*([.,])\d+", cell) for cell in [*cells, target.maximum])
    return next((number[1] for number in numbers if number), ".")


def _written(value: float, target: Column, decimal_mark: str) -> str:
    text = f"{value:.2f}"
    if not re.search(r"[.,]\d\d$", target.maximum):
        text = text.rstrip("0").rstrip(".")
    return text.replace(".", decimal_mark)
