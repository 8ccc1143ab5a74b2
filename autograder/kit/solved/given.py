"""Which of the files beside a solved notebook go to students, and in what form."""

import re
from collections.abc import Collection
from pathlib import Path

from ...checks.notebook.cells import read_text
from ...errors import UserError
from ..stubs import RAISE, stripped_module
from .mentions import files_named, folders_searched, modules_named, paths_in_prose, texts_in


def files_for_students(
    code: list[str],
    prose: list[str],
    original: dict[str, bytes],
    opened: Collection[str],
    written: Collection[str],
    answers: Collection[str],
) -> tuple[dict[str, bytes], list[str]]:
    """Only those that students' own cells name, with warnings. It looks in the current folder.

    `original` is what lay there before the notebook ran, and `opened` and `written` what that run
    did. A file that it writes may be a solution's output, and goes only if the prose links to it.
    """
    folder, found, warnings = Path.cwd(), dict[str, bytes](), []
    folders = list(dict.fromkeys(x for each in code for x in folders_searched(each, folder))) or [
        folder
    ]

    def name_of(path: Path) -> str:
        path = path.resolve()
        return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else ""

    def add(name: str) -> None:
        if name in found or name not in original or name.endswith(".ipynb"):
            return
        found[name] = original[name]
        if name.endswith(".py"):
            source = read_text(original[name])
            try:
                stub = stripped_module(source, answers)
            except UserError as error:
                raise UserError(f"{name}: {error}") from None
            found[name] = original[name] if stub == source else stub.encode()
            if stub != source:
                marks = " Only the notebook's own answers are marked." * (RAISE in stub)
                warnings.append(f"Students get {name} without its solutions.{marks}")
            read(stub, (folder / name).parent)

    def read(source: str, home: Path) -> None:
        for path, _ in modules_named(source, [*folders, home]):
            add(name_of(path))
        for text in texts_in(source):
            names = [name_of(path) for path in files_named(text, folder)]
            names += [x for x in opened if Path(x).name == text]
            is_exact = (folder / text).is_file() if names else False
            is_used = is_exact or bool(set(names) & set(opened))
            for name in (x for x in names if is_used and x not in written):
                if (
                    is_exact
                    or name in opened
                    or not re.search(r"(?i)sol(ution|n)|answer|hidden|key", name)
                ):
                    add(name)

    for source in code:
        read(source, folder)
    for text in prose:
        for named in paths_in_prose(text):
            for name in map(name_of, files_named(named, folder)):
                is_linked = bool(re.search(rf"""[("']<?{re.escape(named)}""", text))
                if is_linked or name not in written:
                    add(name)
            for name in (x for x in opened if Path(x).name == named and x not in written):
                add(name)
    return found, warnings
