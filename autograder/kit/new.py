"""A small working assignment, to edit."""

import ast
import re

from .. import files
from ..errors import UserError
from ..pages import render
from .folder import CONFIG, Kit

_FILES = {"lesson.py": "exercises", "test_public.py": "exercises", "reference.py": "solutions"}
_ENTRY = """
        "{name}": Assignment(
            exercises={{
                "spread": Exercise(points=2),
                "by_hand": Exercise(points=1, decimals=2),
                "why": Exercise(points=1),
            }},
        ),"""


def check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,49}", name):
        raise UserError(
            f"{name!r} cannot name an assignment. Use letters, digits and _, as in lab_1."
        )


def require_new(kit: Kit, name: str) -> None:
    check_name(name)
    places = [kit.root / part / name for part in ("exercises", "solutions", "course/source")]
    if name in kit.config.assignments or any(each.exists() for each in places):
        raise UserError(f"There is already an assignment called {name}. Choose another name.")


def add_assignment(kit: Kit, name: str) -> tuple[list[str], str]:
    """The files that were written, and what is left to put into the settings by hand."""
    require_new(kit, name)
    written = [f"{part}/{name}/{file}" for file, part in _FILES.items()]
    for path, file in zip(written, _FILES):
        files.write(kit.root / path, render(f"new_{file}.txt", title=name.replace("_", " ")))
    left = add_to_settings(kit, _ENTRY.format(name=name))
    return written + [CONFIG] * (not left), left


def notebook_entry(name: str, exercises: list[str]) -> str:
    listed = ", ".join(f'"{each}": Exercise(points=1)' for each in exercises)
    return f'\n        "{name}": Assignment({f"exercises={{{listed}}}" if exercises else ""}),'


def add_to_settings(kit: Kit, entry: str) -> str:
    """Gives the entry back if the file is written so that its owner must add it."""
    settings = (kit.root / CONFIG).read_bytes()
    tree, lines = ast.parse(settings), settings.splitlines(keepends=True)
    imported = {each.asname or each.name for each in ast.walk(tree) if isinstance(each, ast.alias)}
    for node in ast.walk(tree) if imported >= {"Assignment", "Exercise"} else []:
        match node:
            case ast.keyword(arg="assignments", value=ast.Dict(lineno=line, col_offset=column)):
                before, after = lines[line - 1][: column + 1], lines[line - 1][column + 1 :]
                after = b"\n    " + after if after.startswith(b"}") else after
                lines[line - 1] = before + entry.encode() + after
                files.write(kit.root / CONFIG, b"".join(lines))
                return ""
    return entry
