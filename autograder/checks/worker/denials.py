"""Notices what the sandbox denies a notebook, even if the notebook catches the error.

The grader flags a mark that may have been lost that way. This is no part of the sandbox itself.
"""

import os
import socket
import sys
import sysconfig
from typing import Any

DENIED: list[str] = []
"""This has what was denied since the last reply, as phrases such as "the network"."""
_FILE_EVENTS = ("open", "os.listdir", "os.scandir", "os.mkdir", "sqlite3.connect")
_NETWORK_EVENTS = ("socket.getaddrinfo", "socket.gethostbyname")
_PROCESS_EVENTS = ("subprocess.Popen", "os.system", "os.fork")
_PROBED_BY_LIBRARIES = ("/proc", "/sys", "/dev", "/etc", "/usr", "/var", "/run")
"""Libraries look in these folders to learn about the machine, and manage without them."""
_PYTHON_FOLDERS = tuple(sysconfig.get_paths().values())


def watch(folder: str, may_start_programs: bool) -> None:
    """Start to record denials in `DENIED`. The notebook is allowed to write in `folder`."""
    libraries = (*filter(None, sys.path), *_PYTHON_FOLDERS, *_PROBED_BY_LIBRARIES)
    own = os.path.realpath(folder) + os.sep
    is_looking: list[bool] = []  # so that what the hook itself opens is not looked at

    def on_file(event: str, path: Any, *details: Any) -> str:
        if not isinstance(path, str | os.PathLike):
            return ""
        given = os.fsdecode(path)
        whole = os.path.abspath(given)  # noqa: PTH100
        if f"{whole}{os.sep}".startswith((own, folder)) or whole.startswith(libraries):
            return ""
        # A path from the student's own computer is missing here, with or without a sandbox.
        is_there = os.access(whole, os.F_OK) or given.startswith("..")
        writes = event != "open" or details[1] & (os.O_WRONLY | os.O_RDWR)
        is_there = is_there or (writes and os.path.isdir(os.path.dirname(whole)))  # noqa: PTH112, PTH120
        return f"the file {given}" if is_there and not _can_read(whole) else ""

    def on_process(event: str, *details: Any) -> str:
        if may_start_programs:
            return "the network" if "://" in str(details[:2]) else ""
        return "" if _is_called_by_a_library() else "starting a program"

    def on_socket(event: str, *details: Any) -> str:
        # Merely importing urllib3 makes an IPv6 socket, so those do not count.
        return "the network" if event in _NETWORK_EVENTS or details[1] == socket.AF_INET else ""

    def on_attribute(event: str, path: Any, wanted: Any, *details: Any) -> str:
        is_a_copy = sys._getframe(2).f_globals.get("__name__") == "shutil"
        is_to_run = event == "os.chmod" and wanted & 0o111  # a script can run anyway
        if is_a_copy or is_to_run or _is_called_by_a_library():
            return ""
        return "changing a file's permissions or times"

    handlers: dict[str, Any] = dict.fromkeys(_FILE_EVENTS, on_file)
    handlers |= dict.fromkeys(["os.chmod", "os.utime"], on_attribute)
    handlers |= dict.fromkeys(_PROCESS_EVENTS, on_process)
    handlers |= dict.fromkeys([*_NETWORK_EVENTS, "socket.__new__"], on_socket)

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if event in handlers and not DENIED and not is_looking:
            is_looking.append(True)
            try:
                DENIED.extend(filter(None, [handlers[event](event, *details)]))
            except Exception:  # watching must never change what the call does
                return
            finally:
                is_looking.clear()

    sys.addaudithook(hook)


def _can_read(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except OSError:
        return False
    return True


def _is_called_by_a_library() -> bool:
    """Return whether the nearest caller outside Python's own modules is an installed package."""
    frame: Any = sys._getframe(3)
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in sys.stdlib_module_names:
        frame = frame.f_back
    return bool(frame and "-packages" in frame.f_code.co_filename)
