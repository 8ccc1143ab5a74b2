"""Adds a solved notebook to a kit."""

import re
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ... import files
from ...config import Assignment, Exercise
from ...errors import UserError
from ..built import Lab
from ..folder import Kit
from ..new import require_new
from .bring import notebook_with_its_files
from .current import current_lab


def add_notebook(
    kit: Kit, name: str, notebook: Path, exercises: list[str], tell: Callable[[str], None]
) -> tuple[Kit, Lab, list[str]]:
    """The kit with the new assignment, its lab, and news. If it fails, nothing has changed."""
    require_new(kit, name)
    for each in (x for x in exercises if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,49}", x)):
        raise UserError(
            f"--exercise takes one name of a function, class or value, and got {each!r}."
        )
    content, news = notebook_with_its_files(notebook)
    tell(f"Running {notebook.name}, to see how it uses its answers.")
    settings = Assignment(exercises=dict.fromkeys(exercises, Exercise(points=1)))
    assignments = kit.config.assignments | {name: settings}
    kit = replace(kit, config=kit.config.model_copy(update={"assignments": assignments}))
    folder = kit.root / "solutions" / name
    try:
        for path, data in content.items():
            files.write(folder / path, data)
        lab = current_lab(kit, name)
        if lab is None:
            raise UserError(f"{notebook} uses a file called reference.py. Give that another name.")
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, UserError):
            raise UserError(str(error).replace(f"solutions/{name}/", "", 1)) from None
        raise
    return kit, lab, news
