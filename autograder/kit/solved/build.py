"""The process that runs a solved notebook, and writes all that its lab needs.

`current.py` starts it in a copy of the notebook's folder.
"""

import ast
import json
import os
import re
import sys
import warnings
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ... import files
from ...checks.kinds.function import agreed_parameters
from ...checks.manifest import ExerciseSpec, Tolerance
from ...checks.worker.surroundings import furnish
from ...errors import UserError
from ..built import GIVEN, LAB_FILE, SOLVED, Finding, Lab
from ..stubs import Definition, parse
from .authors import Authors
from .exercises import Exercise, Exercises
from .given import files_for_students
from .handout import Handout
from .modules import Modules
from .read import read_pieces
from .split import split_answers
from .trace import HEADER, Trace

_STATEMENT_SECONDS = 30
"""A demonstration is stopped after this long, by when it has made its first calls."""
_SECONDS_TO_SHOW = 5
"""Code that is marked by hand is run for its output, unless the lecturer's takes longer."""


def build(file: str, listed: list[str], limits: dict[str, Any], stamp: str, out: Path) -> None:
    original = {x.as_posix(): x.read_bytes() for x in sorted(Path().rglob("*")) if x.is_file()}
    cells = _cells(original[file])
    original |= _pictures_as_files(cells)
    pieces = split_answers(read_pieces(cells), listed)
    # Prose under a label is no sign that the lecturer has marked their code.
    has_markers = any(x.question or x.role in ("function", "code") for x in pieces)
    has_markers |= b"BEGIN SOLUTION" in original[file]
    kinds = {each.kind for piece in pieces if piece.role == "given" for each in piece.statements}
    if not any(each.is_answer for each in pieces) or ("definition" in kinds and not has_markers):
        _require_all_found(listed, [])
        raise UserError(
            "no code is marked as a solution. Put `### BEGIN SOLUTION` and `### END SOLUTION` "
            "around each, or name the functions and values with --exercise."
        )
    sys.path.insert(0, str(Path.cwd()))
    furnish()
    trace = Trace(pieces, max(_STATEMENT_SECONDS, limits["statement_seconds"]))
    authors = Authors(trace)
    found = Exercises(trace, authors, listed, limits).found()
    marked = [x for x in found if x.points or not x.is_by_hand or x.name in listed]
    _require_all_found(
        [*listed, *authors.checked, *authors.written, *authors.hints], [x.name for x in marked]
    )
    automatic = [each for each in marked if not each.is_by_hand]
    handout, modules = Handout(trace, found, marked), Modules(trace, authors, automatic).files(file)
    code, prose = ([x.source for x in handout.cells if x.is_code == kind] for kind in (True, False))
    opened, written = trace.watcher.read, trace.watcher.written
    given, notes = files_for_students(code, prose, original, opened, written, trace.functions)
    functions = trace.behind(x.name for x in automatic if x.piece.role == "function")
    lab = Lab(
        stamp=stamp,
        file=file,
        cells=handout.cells,
        exercises={each.name: _spec(each, handout, trace, authors) for each in marked},
        script=handout.script,
        reference=[HEADER.partition("\n\n")[2], *(source for _, source in trace.code(functions))],
        written={x.name: _model_answer(x, authors) for x in marked if x.is_by_hand},
        too_slow_to_run=[x.name for x in marked if x.is_by_hand and _is_slow(x, handout, trace)],
        findings={each.name: _finding(each) for each in marked},
        warnings=[*_warnings(trace, [x for x in found if x not in marked]), *notes],
    )
    for path in (
        x
        for x in sorted({*original, *opened})
        if Path(x).is_file() and not x.endswith((".ipynb", ".pyc"))
    ):
        if path.endswith(".py") or path in opened or (path in given and path not in written):
            files.write(out / SOLVED / path, Path(path).read_bytes())
    (out / SOLVED).mkdir(parents=True, exist_ok=True)
    for path, content in ({f"{GIVEN}/{x}": data for x, data in given.items()} | modules).items():
        files.write(out / path, content)
    files.write(out / LAB_FILE, lab.model_dump_json())


def _cells(notebook: bytes) -> list[dict[str, Any]]:
    try:
        return [
            cell | {"source": "".join(cell["source"])} for cell in json.loads(notebook)["cells"]
        ]
    except (ValueError, LookupError, TypeError):
        raise UserError("it is not a notebook's JSON. Open it in Jupyter and save it.") from None


def _pictures_as_files(cells: list[dict[str, Any]]) -> dict[str, bytes]:
    """Makes files of the pictures that were pasted into the cells, and points the cells to them."""
    pictures: dict[str, bytes] = {}
    for cell in cells:
        for name, forms in cell.get("attachments", {}).items():
            content = b64decode("".join(next(iter(forms.values()))))
            path = f"pictures/{files.digest(content)[:8]}-{re.sub(r'[^A-Za-z0-9.]', '_', name)}"
            files.write(Path(path), pictures.setdefault(path, content))
            for spelling in (name, quote(name)):
                cell["source"] = cell["source"].replace(f"attachment:{spelling}", path)
    return pictures


def _require_all_found(named: list[str], found: list[str]) -> None:
    for name in (each for each in named if each not in found):
        known = f" Its exercises are: {', '.join(found)}." * bool(found)
        raise UserError(f"it has no exercise, function or value called {name}.{known}")


def _spec(exercise: Exercise, handout: Handout, trace: Trace, authors: Authors) -> ExerciseSpec:
    name, piece, checks = exercise.name, exercise.piece, exercise.checks
    cell = next(x for x in handout.cells if name in (x.exercise, *x.also))
    is_function, parameters = piece.role == "function" and not exercise.is_by_hand, []
    if is_function:
        node = next(
            x for x in parse(piece.solved).body if isinstance(x, Definition) and x.name == name
        )
        if isinstance(node, ast.ClassDef):
            parameters = agreed_parameters(node, trace.recorder.watched[piece], "")
        else:
            parameters = [
                x.arg for x in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)
            ]
    is_single = checks.is_single_precision or "torch" in sys.modules and "torch" in piece.solved
    return ExerciseSpec(
        name=name,
        kind="written" if exercise.is_by_hand else "function" if is_function else "value",
        points=exercise.points,
        tolerance=Tolerance(1e-4, 1e-6) if is_single else Tolerance(),
        decimals=exercise.decimals,
        slides="",
        stub=cell.source,
        parameters=parameters,
        hints=authors.hints.get(name, []),
        is_code=exercise.is_by_hand and piece.role != "written",
        is_secret=exercise.is_secret,
        has_extras=checks.has_extras,
        must_use=exercise.must_use,
    )


def _model_answer(exercise: Exercise, authors: Authors) -> tuple[str, str, list[tuple[float, str]]]:
    piece, own = exercise.piece, authors.written.get(exercise.name)
    answer = (
        piece.solved if piece.role == "written" or not piece.solved else f"```\n{piece.solved}\n```"
    )
    if own is None:
        return answer, piece.scheme, []
    return own.answer or answer, own.guide or piece.scheme, list(own.rubric)


def _is_slow(exercise: Exercise, handout: Handout, trace: Trace) -> bool:
    roots = [
        x
        for x in trace.ran
        if x.piece is exercise.piece or handout.shown_by.get(x) == exercise.name
    ]
    behind = [x for x in trace.behind(roots=roots) if x.statement.kind != "import"]
    return sum(x.seconds for x in behind) > _SECONDS_TO_SHOW or any(x.is_online for x in behind)


def _finding(exercise: Exercise) -> Finding:
    piece, checks = exercise.piece, exercise.checks
    if exercise.is_by_hand:
        what = (
            "prose, marked by hand"
            if piece.role == "written"
            else "code, marked by hand with its output"
        )
    else:
        is_class = re.search(rf"(?m)^class {exercise.name}\b", piece.solved)
        kind = "value" if piece.role == "code" else "class" if is_class else "function"
        what = f"a {kind}, {checks.what}"
    return Finding(cell=piece.cell, what=what, sample=checks.sample, notes=checks.notes)


def _warnings(trace: Trace, unmarked: list[Exercise]) -> Iterator[str]:
    failed = {x.piece.cell: x.error for x in reversed(trace.ran) if x.error}
    failed |= {piece.cell: error for piece, error in trace.failed_tests.items()}
    causes: set[str] = set()
    for cell, error in sorted(failed.items()):
        missing = re.match(r"NameError: name '(\w+)'", error)
        is_a_sequel = missing and any(missing[1] in x.changes and x.error for x in trace.ran)
        if error not in causes and not is_a_sequel:
            yield f"Cell {cell} did not run to its end here, and may not for students: {error}"
        causes.add(error)
    for each in unmarked:
        yield f"Cell {each.piece.cell} has a stub and no points, so it is not marked."
    for ran in (x for x in trace.ran if x.role == "given" and x.statement.kind == "definition"):
        for name in sorted(ran.changes & trace.functions.keys()):
            yield f"Cell {ran.piece.cell} also defines `{name}`, and students will see that code."


def _main(settings: str, out: str) -> None:
    warnings.simplefilter("ignore")
    sys.argv = [""]
    try:
        build(**json.loads(settings), out=Path(out))
    except UserError as error:
        files.write(
            Path(out, "refusal"), f", {error}" if str(error).startswith("cell") else f": {error}"
        )
    sys.stderr.flush()
    os._exit(0)  # the notebook may have left threads running


if __name__ == "__main__":
    _main(*sys.argv[1:])
