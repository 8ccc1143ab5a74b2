"""A batch's marks, for the terminal and for `--json`."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..checks.verdict import Repair, Slip
from ..course.figures import Figures
from ..errors import printable
from ..pages import number
from ..records import Mark

_MAX_ROWS = 60


def as_json(assignment: str, marks: list[Mark], warnings: list[str]) -> dict[str, Any]:
    """These keys are public: more may be added, and none may go."""
    students = [
        {
            "student": mark.student,
            "status": mark.status,
            "score": mark.score,
            "max_score": mark.max_score,
            "final": mark.is_final,
            "late_penalty": mark.late_penalty,
            "group": mark.group or None,
            "adjustment": mark.adjustment,
            "excused": mark.excused,
            "notes": mark.notes,
            "attention": mark.attention,
            "unmarked": mark.unmarked,
            "unprotected": mark.unprotected,
            "exercises": {
                name: {
                    "score": answer.score_if_given,
                    "max_score": answer.max_score,
                    "mistakes": [each.id for each in answer.diagnoses],
                    "messages": answer.messages,
                    "slips": list(map(_slip, answer.slips)),
                    "repair": _repair(answer.repair),
                }
                for name, answer in mark.exercises.items()
            },
        }
        for mark in marks
    ]
    moved = [{"student": each.student} | each.moved.model_dump() for each in marks if each.moved]
    return {"assignment": assignment, "students": students, "moved": moved, "warnings": warnings}


def moves(marks: list[Mark]) -> list[str]:
    """Whose marks have moved, with a line for each reason."""
    students = defaultdict(list)
    for mark in marks:
        if move := mark.moved:
            before, after = (
                number(x) if x is not None else "none" for x in (move.before, move.after)
            )
            students["; ".join(move.reasons)].append(f"{mark.student} {before} to {after}")
    lines = [printable(f"  {', '.join(moved)}: {why}.") for why, moved in students.items()]
    return ["Marks that moved:", *lines] if lines else []


def _slip(slip: Slip) -> dict[str, Any]:
    place = {"file": slip.file, "cell": slip.cell, "line": slip.line}
    return place | {"source": slip.text, "question": slip.question}


def _repair(repair: Repair | None) -> dict[str, Any] | None:
    return {"source": repair.source, "edits": list(map(asdict, repair.edits))} if repair else None


def print_summary(marks: list[Mark]) -> None:
    """Everyone in a small class, and in a large one those who need a person."""
    listed = marks if len(marks) <= _MAX_ROWS else Figures(marks).needs_a_person
    table = Table("Student", "Status", "Mark", "Remarks", box=None, pad_edge=False)
    table.columns[0].overflow = "fold"
    table.columns[2].justify, table.columns[2].no_wrap = "right", True
    for mark in listed[:_MAX_ROWS]:
        score = f"{number(mark.score)} / {number(mark.max_score)}" if mark.score is not None else ""
        count = len(mark.notes)
        remarks = " ".join(mark.attention) or (f"{count} note{'s' * (count > 1)}" if count else "")
        cells = (
            f"{mark.student} {mark.name}",
            mark.standing,
            score,
            remarks,
        )
        table.add_row(*(Text(printable(cell)) for cell in cells))
    if listed:
        Console(highlight=False).print(table)
    print(f"\n{Figures(marks)}")
