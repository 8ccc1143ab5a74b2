"""The folder in which a notebook runs: its scripts, its links, and the files that it writes."""

import base64
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_PROGRAM_STARTS = (b"#!", b"\x7fELF")
_BEFORE_A_PROGRAM_RUNS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.chmod")


class Folder:
    """Moves into the assignment's folder, and makes it behave as an ordinary one."""

    def __init__(self, name: str, max_bytes: int, max_database: int) -> None:
        """`max_bytes` limits what `written` returns, and `max_database` what SQLite can change."""
        Path(name).mkdir(exist_ok=True)
        os.chdir(name)
        self.path, self._max_bytes = Path.cwd(), max_bytes
        self._max_database = max_database
        self._make_programs_executable()
        self._modified_at_start = {path: path.stat().st_mtime_ns for path in self._files()}
        sys.addaudithook(self._before)

    def name_of(self, file: str) -> str | None:
        """Return a file's path in the folder, or None if it lies elsewhere."""
        inside = f"{self.path}{os.sep}"
        return file[len(inside) :].replace(os.sep, "/") if file.startswith(inside) else None

    def written(self) -> dict[str, str]:
        """Return the files that the notebook wrote or changed, in base64, as far as they fit."""
        found, room = {}, self._max_bytes
        for path in sorted(self._files()):
            status = path.stat()
            if self._modified_at_start.get(path) != status.st_mtime_ns and status.st_size < room:
                room -= status.st_size + 1000
                name = path.relative_to(self.path).as_posix()
                found[name] = base64.b64encode(path.read_bytes()).decode()
        return found

    def _files(self, folder: str = "") -> Iterator[Path]:
        """Yield the folder's own files. Its links lead to the course's shared ones."""
        for entry in list(os.scandir(folder or self.path)):
            if entry.is_dir(follow_symlinks=False) and entry.name != "__pycache__":
                yield from self._files(entry.path)
            elif entry.is_file(follow_symlinks=False):
                yield Path(entry.path)

    def _before(self, event: str, details: tuple[Any, ...]) -> None:
        """Python calls this before it opens a file or starts a program, among other things."""
        if event == "open":
            if details[2] & (os.O_WRONLY | os.O_RDWR) and isinstance(details[0], str | Path):
                with suppress(OSError, ValueError):
                    self._unshare(Path(details[0]))
        elif event == "sqlite3.connect":  # which does not say whether it will write
            with suppress(OSError, ValueError, TypeError):
                if Path(details[0]).stat().st_size <= self._max_database:
                    self._unshare(Path(details[0]))
        elif event in _BEFORE_A_PROGRAM_RUNS:
            with suppress(OSError):
                self._make_programs_executable()

    def _unshare(self, path: Path) -> None:
        """Give the notebook its own copy of a shared file that it is about to change."""
        if path.is_symlink() and not path.resolve().is_relative_to(self.path.parent):
            _replace_with_a_copy(path, 0o644)

    def _make_programs_executable(self) -> None:
        """The sandbox ignores `chmod`, so a script can become executable only as a new file."""
        for path in self._files():
            with path.open("rb") as file:
                start = file.read(4)
            is_a_program = start.startswith(_PROGRAM_STARTS) or (start and path.suffix == ".sh")
            if is_a_program and not os.access(path, os.X_OK):
                _replace_with_a_copy(path, 0o755)


def _replace_with_a_copy(path: Path, mode: int) -> None:
    copy = path.with_name(f".{path.name}.copy")
    with path.open("rb") as old, open(os.open(copy, os.O_WRONLY | os.O_CREAT, mode), "wb") as new:  # noqa: PTH123
        shutil.copyfileobj(old, new)
    copy.replace(path)
