"""A worker's scratch folder, which may be left in any state."""

import errno
import os
import shutil
import subprocess
import tempfile
from collections.abc import Collection
from pathlib import Path

_LEAST_ENTRIES, _ENTRIES_PER_MB = 1000, 20


def create(root: str, files: dict[str, bytes], links: dict[str, Path]) -> str:
    """A new folder that holds these files and links, each under its relative path."""
    folder = Path(tempfile.mkdtemp(dir=root))
    try:
        for name, content in files.items():
            if Path(name).anchor or ".." in Path(name).parts:
                raise ValueError(f"{name} is not a path inside a folder")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        for parent in {name.rpartition("/")[0] for name in links}:
            (folder / parent).mkdir(parents=True, exist_ok=True)
        for name, target in links.items():
            os.symlink(target, f"{folder}/{name}")  # noqa: PTH211
    except BaseException:
        remove(str(folder))
        raise
    return str(folder)


def copy_files(files: dict[str, Path], folder: Path) -> None:
    """Make a folder, whole or not at all, that holds a copy of each file under its name."""
    try:
        for name, path in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / name)
    except BaseException:
        remove(str(folder))
        raise


def allowance(given: dict[str, bytes], links: Collection[str], mb: int) -> tuple[int, int]:
    """The bytes and the entries that it may hold. What it was given costs the student nothing."""
    inside = {name.rpartition("/")[0] for name in (*given, *links)}
    folders = {parent for name in inside for parent in Path(name, "file").parents}
    entries = len(given) + len(links) + len(folders) + max(_LEAST_ENTRIES, _ENTRIES_PER_MB * mb)
    return sum(map(len, given.values())) + (mb << 20), entries


def exceeds(folder: str, limit: int, most_entries: int) -> bool:
    """Whether it holds more than `limit` bytes, or too many entries, or hides what it holds."""
    pending, size, count = [folder], 0, 0
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    count += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    elif not entry.is_symlink():
                        size += entry.stat(follow_symlinks=False).st_size
                    if size > limit or count > most_entries:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False


def has_filled_up(folder: str, allowed: int, reply: bytes | bytearray) -> bool:
    """Whether a reply tells of a failed write, and there is indeed less room than is allowed."""
    if f"[Errno {errno.EDQUOT}]".encode() in reply:
        return True
    if f"[Errno {errno.ENOSPC}]".encode() not in reply:
        return False
    try:
        tempfile.TemporaryFile(dir=Path(folder).parent).close()  # it may be out of names instead
        return shutil.disk_usage(folder).free < allowed
    except OSError:
        return True


def remove(folder: str) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):
        if os.name == "posix":  # these cope with folders that are unreadable or nested very deep
            subprocess.run(["chmod", "-R", "u+rwx", folder], capture_output=True)
            subprocess.run(["rm", "-rf", folder], capture_output=True)
