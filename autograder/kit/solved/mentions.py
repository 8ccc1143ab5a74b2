"""The modules and data files that a piece of a notebook names."""

import ast
import glob
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ...checks.analysis.imports import imports_in
from ...checks.analysis.statements import split_statements

_LIKE_A_FILE = re.compile(r"(?<![\w/:.%-])((?:\.{1,2}/)*[\w%][\w%./-]*\.[A-Za-z]\w{0,7})\b")
_LINK = re.compile(r"""\]\(<?([^)>"]+?)>?(?: ".*")?\)|(?:src|href)=["']([^"']+)""")


def python_of(source: str) -> str:
    """With IPython's magics as calls, and without what cannot be parsed."""
    return "\n".join(each.source for each in split_statements(source) if not each.syntax_error)


def texts_in(code: str) -> Iterator[str]:
    """Each text in the code that may be a path. Where it is worked out, a part is `*`."""
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(python_of(code))):
            if isinstance(node, ast.JoinedStr):
                yield "".join(
                    str(x.value) if isinstance(x, ast.Constant) else "*" for x in node.values
                )
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                is_an_ending = re.fullmatch(r"\.[a-z]\w{1,6}", node.value)
                yield "*" * bool(is_an_ending) + re.sub(r"\{\w*\}|%[ds]", "*", node.value)
                yield from paths_in_prose(node.value) if " " in node.value else ()
    yield from paths_in_prose("\n".join(re.findall("#.*", code)))


def paths_in_prose(text: str) -> Iterator[str]:
    yield from (unquote(a or b) for a, b in _LINK.findall(text))
    yield from _LIKE_A_FILE.findall(text)


def files_named(text: str, folder: Path) -> list[Path]:
    """The file that a text names, or those that its folder holds or its pattern matches."""
    if not re.search(r"\w", text) or len(text) > 250 or re.search(r"[\n\0]|://", text):
        return []
    with suppress(OSError, RuntimeError):
        path = folder / Path(text.replace("\\", "/")).expanduser()
        if path.is_file():
            return [path]
        if "*" in text and re.search(r"\.\w+$", text):
            pattern = "*".join(map(glob.escape, str(path).split("*")))
            return [x for x in map(Path, sorted(glob.glob(pattern))) if _is_data(x, x.parent)]  # noqa: PTH207
        if path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):
            return [each for each in sorted(path.rglob("*")) if _is_data(each, path)]
    return []


def _is_data(path: Path, within: Path) -> bool:
    is_hidden = any(x.startswith((".", "__pycache__")) for x in path.relative_to(within).parts)
    return path.is_file() and path.suffix not in (".py", ".ipynb") and not is_hidden


def modules_named(code: str, folders: list[Path]) -> Iterator[tuple[Path, Path]]:
    """Each file that the code imports or runs, with the one of the `folders` that it is under."""
    for each in imports_in(python_of(code)):
        parts = each.path.split(".")
        for folder in folders:
            places = [folder.joinpath(*parts[:n]) for n in range(1, len(parts) + 1)]
            found = [
                x
                for place in places
                for x in (Path(f"{place}.py"), place / "__init__.py")
                if x.is_file()
            ]
            yield from ((path, folder) for path in found)
            if found:
                break


def folders_searched(code: str, folder: Path) -> list[Path]:
    """The notebook's own, and those that it adds to `sys.path`."""
    added = [x.source for x in split_statements(code) if "sys.path" in x.source]
    places = [folder / text for source in added for text in texts_in(source) if "\0" not in text]
    return [folder, *(each for each in places if each.is_dir() and each != folder)]
