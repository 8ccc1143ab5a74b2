"""Lists the files of a folder or zip without extracting them, and reads them within limits."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ...checks.notebook.cells import Unreadable, looks_like_work
from ...config import Limits
from ...errors import UserError

MB = 1 << 20
JUNK = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_HIDDEN_JUNK = re.compile(
    r"\.(_.*|~.*|DS_Store|Trash.*|git|gitkeep|hg|svn|idea|vscode|venv|conda|local|cache|\w+_cache"
    r"|ipynb_checkpoints|ipython|jupyter|virtual_documents|.*\.swp|\d+\.partial)"
)
"""Tools make these. Any other name that starts with a dot may be a file that a test reads."""
_NOT_WORK_SUFFIXES = (
    ".md",
    ".rst",
    ".html",
    ".ini",
    ".cfg",
    ".toml",
    ".r",
    ".rmd",
    ".m",
    ".tex",
    ".yml",
)
"""Files of these types often have lines that look like Python, but are not a student's work."""


@dataclass(frozen=True)
class Entry:
    """Stands for one file. Its `path` is only a name, which never decides where to write."""

    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]
    is_given: bool = False
    """Whether it is a copy of one of the course's files, which counts against no limit."""

    @property
    def is_hidden(self) -> bool:
        return any(part.startswith(".") for part in self.path.parts)

    def start(self) -> bytes:
        """Return the file's first bytes, or no bytes if it cannot be read."""
        with suppress(Exception), self.open() as file:
            return file.read(8192)
        return b""

    def holds_work(self) -> bool:
        """Return whether the file's content looks like a notebook or Python."""
        return self.path.suffix.lower() not in _NOT_WORK_SUFFIXES and looks_like_work(self.start())

    def read(self, limits: Limits) -> bytes:
        """Return the file's bytes, or raise `Unreadable` if it is too large or is damaged."""
        if self.size > limits.file_mb * MB:
            raise Unreadable(f"{self.path.name} is over the limit of {limits.file_mb} MB (file_mb)")
        try:
            with self.open() as file:
                return file.read(self.size)
        except Unreadable:
            raise
        except Exception as error:  # zipfile passes on whatever its decompressors raise
            raise Unreadable(f"{self.path.name} could not be read: {error}") from None


@contextmanager
def open_download(path: Path, hidden: bool = False) -> Iterator[list[Entry]]:
    """List the files of a class's folder or zip, or a single file, to be read inside the block."""
    if path.is_dir():
        yield list_folder(path, hidden)
    elif not path.is_file():
        raise UserError(f"There is no folder or zip called {path}.")
    elif path.suffix.lower() in (".ipynb", ".py"):
        yield [Entry(PurePosixPath(path.name), path.stat().st_size, partial(_open_file, path))]
    else:
        try:
            archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise UserError(f"{path} is not a whole zip file. Download it again.") from None
        with archive:
            yield _list_zip(archive, hidden)


def list_folder(folder: Path, hidden: bool = False) -> list[Entry]:
    """List the files under a folder, except junk, and with `hidden` also the hidden ones.

    Links are listed but not read.
    """
    entries = []
    for path in sorted(folder.rglob("*")):
        name = _clean(path.relative_to(folder).as_posix())
        if _is_junk(name, hidden):
            continue
        if path.is_symlink():  # it could lead to the solutions
            entries.append(Entry(name, 0, _refuse_link))
        elif path.is_file():
            entries.append(Entry(name, path.stat().st_size, partial(_open_file, path)))
    return entries


def list_fetched(files: list[tuple[str, int, bytes]], hidden: bool) -> list[Entry]:
    """List files that are given by their name, size and content, except junk."""
    entries = (Entry(_clean(name), size, partial(io.BytesIO, data)) for name, size, data in files)
    return [each for each in entries if not _is_junk(each.path, hidden)]


def list_students_zip(data: bytes, name: str, limits: Limits, hidden: bool = False) -> list[Entry]:
    """List the files of a zip that one student handed in, or raise `Unreadable`."""
    too_many = Unreadable(f"{name} holds more than {limits.zip_entries} files (zip_entries)")
    # Count the files by their headers first, since zipfile takes seconds to list a million.
    if data.count(b"PK\x01\x02") > 2 * limits.zip_entries:
        raise too_many
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Unreadable(f"{name} is not a whole zip file") from None
    if len(archive.infolist()) > limits.zip_entries:
        raise too_many
    if sum(info.file_size for info in archive.infolist()) > limits.zip_mb * MB:
        raise Unreadable(f"{name} expands to more than {limits.zip_mb} MB (zip_mb)")
    return _list_zip(archive, hidden)


def _list_zip(archive: zipfile.ZipFile, hidden: bool) -> list[Entry]:
    entries = []
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if name and not name.endswith("/") and not _is_junk(path := _clean(name), hidden):
            entries.append(Entry(path, info.file_size, partial(_open_member, archive, info)))
    return sorted(entries, key=lambda entry: entry.path)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise OSError("it is protected by a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise OSError("it is not compressed in the ordinary way")  # others expand without bound
    return archive.open(info)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _refuse_link() -> IO[bytes]:
    raise OSError("it is a link to another file")


def _clean(name: str) -> PurePosixPath:
    """Return a name as a relative path in normalised Unicode, with no `.` or `..` parts."""
    text = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return PurePosixPath(*(part for part in text.split("/") if part not in ("", ".", "..")))


def _is_junk(path: PurePosixPath, keeps_hidden: bool) -> bool:
    return not path.parts or any(
        part in JUNK or (part[0] == "." and (not keeps_hidden or _HIDDEN_JUNK.fullmatch(part)))
        for part in path.parts
    )
