"""A worker's scratch folder, which may be left in any state."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

_MAX_ENTRIES = 1000


def create(root: str, files: dict[str, bytes]) -> str:
    """A new folder that holds these files, each under its relative path."""
    folder = Path(tempfile.mkdtemp(dir=root))
    for name, content in files.items():
        if Path(name).anchor or ".." in Path(name).parts:
            raise ValueError(f"{name} is not a path inside a folder")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return str(folder)


def exceeds(folder: str, limit: int) -> bool:
    """Whether it holds more than `limit` bytes, or too many entries, or hides what it holds."""
    pending, size, count = [folder], 0, 0
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    count += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        size += entry.stat(follow_symlinks=False).st_size
                    if size > limit or count > _MAX_ENTRIES:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False


def remove(folder: str) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):
        if os.name == "posix":  # these cope with folders that are unreadable or nested very deep
            subprocess.run(["chmod", "-R", "u+rwx", folder], capture_output=True)
            subprocess.run(["rm", "-rf", folder], capture_output=True)
