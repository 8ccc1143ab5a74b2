"""A lesson's file as cells, each with the line on which it starts."""

import ast
import re
from dataclasses import dataclass

from ..errors import UserError


@dataclass(frozen=True)
class LessonCell:
    is_code: bool
    source: str
    exercise: str = ""
    """The exercise whose stub or written question this is."""
    line: int = 1
    """In a lesson that is made from a solved notebook, this is the number of the cell there."""
    slides: str = ""
    also: tuple[str, ...] = ()
    """The other exercises that are answered in the same cell."""
    model: str = ""
    """The cell as it is in a solved notebook, if that has solutions in it."""


def split_lesson(text: str) -> list[LessonCell]:
    import jupytext

    cells = jupytext.reads(text, fmt="py:percent").cells
    starts = [n + 1 for n, line in enumerate(text.split("\n"), 1) if re.match(r"# ?%%( |$)", line)]
    starts = ([1] * len(cells) + starts)[-len(cells) :]
    return [
        LessonCell(
            cell.cell_type == "code",
            cell.source,
            str(cell.metadata.get("exercise") or cell.metadata.get("written") or ""),
            line,
            str(cell.metadata.get("slides", "")),
        )
        for cell, line in zip(cells, starts)
    ]


def find_stub(source: str, name: str) -> ast.stmt:
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise UserError(f"the cell for {name} has a syntax error: {error.msg}.") from None
    for node in statements:
        match node:
            case (
                ast.FunctionDef(name=found)
                | ast.ClassDef(name=found)
                | ast.Assign(targets=[ast.Name(id=found)])
            ):
                if found == name:
                    return node
    raise UserError(
        f"the cell for {name} needs `def {name}(...)`, `class {name}` or `{name} = ...`."
    )
