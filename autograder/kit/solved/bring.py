"""Collects a solved notebook with the modules and data that it uses, to be kept in a kit."""

import json
import os
from pathlib import Path
from typing import Any

from ...checks.notebook.cells import read_text
from ...errors import UserError
from ..built import is_a_stray
from .mentions import files_named, folders_searched, modules_named, paths_in_prose, texts_in

_MAX_MB = 500


def notebook_with_its_files(notebook: Path) -> tuple[dict[str, bytes], list[str]]:
    """Each by its path beside the notebook, and news of any that were outside its folder.

    Such a file is put inside, and the path to it is rewritten, since students will need it too.
    """
    folder, document = notebook.resolve().parent, _read(notebook)
    texts = ["".join(cell["source"]) for cell in document["cells"]]
    code = [x for x, cell in zip(texts, document["cells"]) if cell["cell_type"] == "code"]
    folders = list(dict.fromkeys(x for each in code for x in folders_searched(each, folder))) or [
        folder
    ]
    places: dict[str, Path] = {}
    pending = [(each, folder) for each in code]
    for source, home in pending:
        for path, under in modules_named(source, [*folders, home]):
            under = next((x for x in folders if path.is_relative_to(x)), under)
            place = _place(os.path.relpath(path, folder if _is_inside(path, folder) else under))
            if place not in places:
                places[place] = path
                pending.append((read_text(path.read_bytes()), path.parent))
    named = [
        x
        for source, _ in pending
        if "sys.path" not in source or "\n" in source
        for x in texts_in(source)
    ]
    named += [x for text in texts if text not in code for x in paths_in_prose(text)]
    moved = {}
    for text in dict.fromkeys(named):
        if folder / text in folders[1:] or (Path(text).is_absolute() and len(Path(text).parts) < 3):
            continue
        for path in (x for x in files_named(text, folder) if x.suffix != ".ipynb"):
            if Path(text).is_absolute() or text.startswith("~") or not _is_inside(path, folder):
                whole = folder / Path(text).expanduser()
                moved[text] = (
                    _place(text) if text.startswith("..") else whole.name + "/" * text.endswith("/")
                )
                inner = path.relative_to(whole) if whole.is_dir() else Path("..", path.name)
                places[_place(os.path.normpath(Path(moved[text], inner)))] = path
            else:
                places[_place(os.path.relpath(path, folder))] = path
    if (size := sum(path.stat().st_size for path in places.values()) >> 20) > _MAX_MB:
        raise UserError(f"{notebook} names {size} MB of files, and a lab may have {_MAX_MB} MB.")
    content = {place: path.read_bytes() for place, path in places.items()}
    for place in (each for each in content if moved and each.endswith(".py")):
        content[place] = _rewritten(read_text(content[place]), moved).encode()
    for cell, text in zip(document["cells"], texts):
        cell["source"] = _rewritten(text, moved).splitlines(keepends=True)
    name = "lab.ipynb" if is_a_stray(notebook.name) else f"{notebook.stem}.ipynb"
    kept = (
        (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode()
        if moved
        else notebook.read_bytes()
    )
    news = [
        f"{old} is now {new}, beside the notebook, so that students have it too."
        for old, new in moved.items()
    ]
    return {name: kept} | content, news


def _read(notebook: Path) -> dict[str, Any]:
    if not notebook.is_file():
        raise UserError(f"There is no file {notebook}.")
    try:
        document = dict(json.loads(notebook.read_bytes()))
        for cell in document["cells"]:
            "".join([*cell["source"], cell["cell_type"]])
    except (ValueError, LookupError, TypeError):
        raise UserError(f"{notebook} is not a notebook. Save it from Jupyter, as .ipynb.") from None
    language = document.get("metadata", {}).get("kernelspec", {}).get("language", "python")
    if language.lower() not in ("python", "python3", ""):
        raise UserError(f"{notebook} is a notebook in {language}, and only Python can be graded.")
    return document


def _is_inside(path: Path, folder: Path) -> bool:
    return not os.path.relpath(path, folder).startswith("..")


def _place(path: str) -> str:
    parts = [each for each in path.replace("\\", "/").split("/") if each not in ("..", ".")]
    return "/".join(parts)


def _rewritten(text: str, moved: dict[str, str]) -> str:
    for old, new in sorted(moved.items(), key=lambda each: -len(each[0])):
        for before in "\"'(`":
            text = text.replace(before + old.partition("*")[0], before + new.partition("*")[0])
    return text
