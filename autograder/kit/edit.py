"""Editing `grading_config.py` for its owner, and leaving all the rest of it as it was written."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..config import Config
from ..errors import UserError
from .folder import CONFIG, Kit, read_settings

ABOUT_STUDENTS = {"extensions": "{}", "adjustments": "{}", "excused": "[]", "only": "[]"}
"""The settings of an assignment that name students, each as it is written when it names none."""


def with_new_name(kit: Kit, old: str, new: str) -> bytes:
    """The file with an assignment renamed. It is run, to prove that nothing else has changed."""
    source = (kit.root / CONFIG).read_bytes()
    tree = ast.parse(source)
    exercises = {key for key, value in _dict_entries(tree) if _is_a_call_of(value, "Exercise")}
    names = [x for x in ast.walk(tree) if isinstance(x, ast.Constant) and x.value == old]
    edited = _replaced(source, {x: json.dumps(new) for x in names if x not in exercises})
    with suppress(UserError):
        if read_settings(kit.root, edited).model_dump() == _renamed(
            read_settings(kit.root, source), old, new
        ):
            return edited
    raise UserError(f"Change {old} to {new} in {CONFIG} yourself, and run this command again.")


def without_students(kit: Kit) -> bytes:
    """The file with no extensions, adjustments, excuses or resits, wherever it spells them out."""
    source = (kit.root / CONFIG).read_bytes()
    tree = ast.parse(source)
    settings: list[tuple[Any, ast.expr]] = [
        (x.arg, x.value) for x in ast.walk(tree) if isinstance(x, ast.keyword)
    ]
    settings += [
        (key.value, value)
        for key, value in _dict_entries(tree)
        if not _is_a_call_of(value, "Exercise", "Assignment", "Category")
    ]
    emptied = {
        value: ABOUT_STUDENTS[name]
        for name, value in settings
        if name in ABOUT_STUDENTS and not isinstance(value, ast.Constant)
    }
    with suppress(UserError):
        read_settings(kit.root, edited := _replaced(source, emptied))
        return edited
    return source


def _renamed(config: Config, old: str, new: str) -> dict[str, Any]:
    def name(each: str) -> str:
        return new if each == old else each

    settings = config.model_dump()
    settings["assignments"] = {
        name(key): each | {"replaces": name(each["replaces"])}
        for key, each in settings["assignments"].items()
    }
    settings["term"] = {
        name(key): each | {"assignments": list(map(name, each["assignments"]))}
        for key, each in settings["term"].items()
    }
    return settings


def _dict_entries(tree: ast.AST) -> Iterator[tuple[ast.Constant, ast.expr]]:
    for node in (each for each in ast.walk(tree) if isinstance(each, ast.Dict)):
        yield from ((k, v) for k, v in zip(node.keys, node.values) if isinstance(k, ast.Constant))


def _is_a_call_of(node: ast.expr, *names: str) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in names


def _replaced(source: bytes, texts: dict[ast.expr, str]) -> bytes:
    """A node's columns count bytes. The last is replaced first, so that the others stay put."""
    lines = source.splitlines(keepends=True)
    for node in sorted(texts, key=lambda each: (each.lineno, each.col_offset), reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
        lines[first : last + 1] = [before + texts[node].encode() + after]
    return b"".join(lines)
