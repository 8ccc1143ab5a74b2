"""The cells that we add to a lesson: chiefly the one that unpacks and imports the self-check."""

import re

LESSON_CELL = "lesson-"
"""How the ids of a lesson's own cells begin."""
OWNER = "**Paper of** "
"""How the cell begins that says whose a personal paper is."""
_FROM_THE_ZIP = """\
# Run this cell first. On Colab, upload {name}.zip before you do.
import os, zipfile

if not os.path.isdir("selfcheck_{name}"):
    with zipfile.ZipFile("{name}.zip") as handout:
        _new = [f for f in handout.namelist() if not (f.endswith(".ipynb") or os.path.exists(f))]
        handout.extractall(members=_new)
from selfcheck_{name}.live import {tools}"""
_CARRYING = """\
# @title Run this cell first, to set up {name}
# It unpacks the checks and data. Add nothing here, since the grader skips this cell.
import os, zipfile

with zipfile.ZipFile(__import__("io").BytesIO(__import__("base64").b64decode(
    "{content}"
))) as handout:
    _new = [f for f in handout.namelist() if f.startswith("selfcheck_") or not os.path.exists(f)]
    handout.extractall(members=_new)
from selfcheck_{name}.live import {tools}"""
_IMPORT = re.compile(r"(?m)^from selfcheck_(\w+)\.live import ([\w, ]+)")
_CARRIES = re.compile(r"(?m)^# ?@title Run this cell first, to set up (\w+)|^ +.UEsDB[\w+/]{1000}")
NAMED = re.compile(r'ZipFile\("(\w+)\.zip"\) as handout')
"""The assignment in a set-up cell of any format."""


def setup_cell(name: str, tools: str) -> str:
    return _FROM_THE_ZIP.format(name=name, tools=tools)


def is_setup(source: str) -> bool:
    return source.startswith("# Run this cell first") and bool(_IMPORT.search(source))


def carrying(setup: str, content: str) -> str:
    """That set-up cell with its zip inside it, in base 64."""
    ((name, tools),) = _IMPORT.findall(setup)
    return _CARRYING.format(name=name, tools=tools, content=content)


def without_content(source: str) -> tuple[str, bool]:
    """The usual set-up cell in place of one that carries a zip, and whether more went with it."""
    start, end = _CARRIES.search(source), _IMPORT.search(source)
    if not (start and (end or start[1])):
        return source, False
    usual = setup_cell(*end.groups()) if end else setup_cell(start[1], "check")
    return usual, len(list(filter(str.strip, source.split("\n")))) > _CARRYING.count("\n")


def script_without_content(text: str) -> str:
    """An exported script has no cells. Its lines keep their numbers."""
    start = _CARRIES.search(text)
    if not (start and start[1] and (end := _IMPORT.search(text, start.end()))):
        return text
    usual = setup_cell(*end.groups())
    padding = "\n" * (text.count("\n", start.start(), end.end()) - usual.count("\n"))
    return text[: start.start()] + padding + usual + text[end.end() :]


def is_self_check(folder: str) -> bool:
    return folder.partition("_")[0] == "selfcheck"
