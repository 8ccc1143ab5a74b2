"""Renders an exam paper, or its answer key, as a page to print.

Its formulas are MathML, so the page needs no script or network.
"""

import ast
import re
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from ...bridge import answer_cell_id
from ...checks.manifest import ExerciseSpec, Manifest
from ...kit.cells import find_stub
from ...kit.lesson import is_added
from ...lms.shared.students import Student
from ...markup import lesson
from ...pages import render

_NOTEBOOK_ONLY = re.compile(
    r"`(check|hint|practice)\(|`pytest`|NotImplementedError|`\.\.\.`|YOUR ANSWER HERE"
)
"""A sentence that has one of these makes sense only in a notebook."""


@dataclass(frozen=True)
class Block:
    """Holds cells that belong on the same sheet: some text, and the answer that it asks for."""

    text: list[Markup]
    exercise: ExerciseSpec | None = None
    code: str = ""
    """This is a function's stub or, in the answer key, the model answer."""
    model: Markup = Markup()
    """In the answer key, this is the model answer to a written question."""
    entries: tuple[str, ...] = ()
    """If the answer is a dict, these are the keys to fill in."""


def printable(notebook: dict[str, Any], manifest: Manifest, student: Student, is_key: bool) -> str:
    """Return the HTML of a student's paper. With `is_key`, `notebook` has the model answers."""
    answers = {
        each.name if each.is_written else answer_cell_id(each.name): each
        for each in manifest.exercises.values()
    }
    blocks: list[Block] = []
    text: list[Markup] = []
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if is_added(source):
            continue
        if exercise := answers.get(cell["id"]):
            blocks.append(_question(text, exercise, source, is_key))
            text = []
        elif cell["cell_type"] == "markdown":
            if source.startswith("#") and text:  # a heading stays with what follows it
                blocks.append(Block(text))
                text = []
            text.append(lesson(for_paper(source)))
        elif cell["id"] not in manifest.exercises:
            text.append(Markup("<pre>{}</pre>").format(source))
    return render(
        "paper.html",
        title=manifest.title,
        owner=f"{student.name} ({student.id})" if student.name else student.id,
        is_key=is_key,
        total=sum(each.points for each in manifest.exercises.values()),
        blocks=[*blocks, Block(text)],
    )


def for_paper(markdown: str) -> str:
    """Remove the sentences that make sense only in a notebook, and change "Type" to "Write"."""
    pieces = re.split(r"(\n\n+|\n(?=[-*] |#))", markdown)
    for number, piece in enumerate(pieces):
        if _NOTEBOOK_ONLY.search(piece):
            bullet = piece[:2] if piece.startswith(("- ", "* ")) else ""
            sentences = re.split(r"(?<=[.?!])\s+", piece.removeprefix(bullet))
            kept = " ".join(each for each in sentences if not _NOTEBOOK_ONLY.search(each))
            pieces[number] = kept and bullet + kept
    return re.sub(r"(?m)(^|^[-*] |\. )Type (?=an? |the |your )", r"\1Write ", "".join(pieces))


def _question(text: list[Markup], exercise: ExerciseSpec, source: str, is_key: bool) -> Block:
    if exercise.is_written:
        return Block(text, exercise, model=lesson(source) if is_key else Markup())
    if is_key:
        return Block(text, exercise, code=source)
    match find_stub(source, exercise.name):
        case ast.FunctionDef():
            lines = source.split("\n")
            code = "\n".join(line for line in lines if "NotImplementedError" not in line)
            return Block(text, exercise, code=code)
        case ast.Assign(value=ast.Dict(keys=keys)):
            labels = [str(key.value) for key in keys if isinstance(key, ast.Constant)]
            return Block(text, exercise, entries=tuple(labels))
    return Block(text, exercise)
