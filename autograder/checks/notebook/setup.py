"""Writes and recognises the cells that a release adds to a lesson, chiefly the set-up cell.

The set-up cell unpacks the handout and imports the self-check. The usual one reads a zip beside the
notebook. In a handout that is a single file, the cell holds the zip itself, in base64.
"""

import re

LESSON_CELL = "lesson-"
"""The ids of a lesson's own cells begin with this."""
OWNER = "**Paper of** "
"""The cell that says whose a personal paper is begins with this."""
_USUAL_SETUP = """\
# Run this cell first. On Colab, upload {name}.zip before you do.
import os, zipfile

if not os.path.isdir("selfcheck_{name}"):
    with zipfile.ZipFile("{name}.zip") as handout:
        _new = [f for f in handout.namelist() if not (f.endswith(".ipynb") or os.path.exists(f))]
        handout.extractall(members=_new)
from selfcheck_{name}.live import {tools}"""
_SETUP_WITH_ZIP = """\
# @title Run this cell first, to set up {name}
# It unpacks the checks and data. Add nothing here, since the grader skips this cell.
import os, zipfile

with zipfile.ZipFile(__import__("io").BytesIO(__import__("base64").b64decode(
    "{content}"
))) as handout:
    _new = [f for f in handout.namelist() if f.startswith("selfcheck_") or not os.path.exists(f)]
    handout.extractall(members=_new)
from selfcheck_{name}.live import {tools}"""
_SELF_CHECK_IMPORT = re.compile(r"(?m)^from selfcheck_(\w+)\.live import ([\w, ]+)")
_HOLDS_A_ZIP = re.compile(
    r"(?m)^# ?@title Run this cell first, to set up (\w+)|^ +.UEsDB[\w+/]{1000}"
)
"""This finds a set-up cell that holds a zip, by its title or by the start of a zip in base64."""
NAMED = re.compile(r'ZipFile\("(\w+)\.zip"\) as handout')
"""This finds the assignment's name in the usual set-up cell of any version of the handout."""


def setup_cell(name: str, tools: str) -> str:
    """Return the usual set-up cell. `tools` lists the names to import, separated by commas."""
    return _USUAL_SETUP.format(name=name, tools=tools)


def is_setup(source: str) -> bool:
    return source.startswith("# Run this cell first") and bool(_SELF_CHECK_IMPORT.search(source))


def carrying(setup: str, content: str) -> str:
    """Return the version of a set-up cell that holds its zip. `content` is the zip in base64."""
    ((name, tools),) = _SELF_CHECK_IMPORT.findall(setup)
    return _SETUP_WITH_ZIP.format(name=name, tools=tools, content=content)


def without_content(source: str) -> tuple[str, bool]:
    """Replace a set-up cell that holds a zip by the usual one, and leave any other cell as it is.

    Also return whether the student had added lines to that cell, which are lost with it.
    """
    start, end = _HOLDS_A_ZIP.search(source), _SELF_CHECK_IMPORT.search(source)
    if not (start and (end or start[1])):
        return source, False
    usual = setup_cell(*end.groups()) if end else setup_cell(start[1], "check")
    return usual, len(list(filter(str.strip, source.split("\n")))) > _SETUP_WITH_ZIP.count("\n")


def script_without_content(text: str) -> str:
    """Replace a set-up cell that holds a zip by the usual one, in a script made from a notebook.

    Blank lines are added, so that the lines below keep their numbers.
    """
    start = _HOLDS_A_ZIP.search(text)
    if not (start and start[1] and (end := _SELF_CHECK_IMPORT.search(text, start.end()))):
        return text
    usual = setup_cell(*end.groups())
    padding = "\n" * (text.count("\n", start.start(), end.end()) - usual.count("\n"))
    return text[: start.start()] + padding + usual + text[end.end() :]


def is_self_check(folder: str) -> bool:
    """Return whether a folder's name is that of a handout's copy of this package."""
    return folder.partition("_")[0] == "selfcheck"
