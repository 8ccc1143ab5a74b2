"""Starts ipykernel inside a worker, without its sockets and threads.

The sandbox allows no sockets, and threads do not survive a fork. So the kernel is the real one, but
the messages that it would send to Jupyter go to a function in the same process.
"""

import atexit
import logging
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ipykernel.iostream import IOPubThread
from ipykernel.kernelapp import IPKernelApp
from jupyter_client.session import Session

from .state import MAIN

Listener = Callable[[str, dict[str, Any]], None]
"""This receives the type and the content of each message that the kernel sends."""


class _LocalSession(Session):
    """Passes each message to a listener, instead of sending it over a socket."""

    listener: Listener

    def send(self, stream: Any, msg_or_type: Any, content: Any = None, *_: Any, **__: Any) -> Any:
        message = self.msg(msg_or_type, content) if isinstance(msg_or_type, str) else msg_or_type
        self.listener(message["msg_type"], message["content"])
        return message


class _Publisher(IOPubThread):
    """Stands where ipykernel has a thread for output. Text is passed on when it is flushed."""

    def __init__(self) -> None:
        self.socket, self.thread = self, threading.Thread()  # which is never started
        self.io_loop = SimpleNamespace(call_later=lambda delay, action: None)


class App(IPKernelApp):
    """Sets the kernel up as Jupyter does, apart from its connections and its standard streams."""

    def _leave_out(self, *args: Any, **kwargs: Any) -> None:
        return None

    init_connection_file = write_connection_file = log_connection_info = _leave_out
    init_poller = init_heartbeat = init_io = init_signal = init_crash_handler = _leave_out

    def init_sockets(self) -> None:
        self.iopub_thread = self.iopub_socket = _Publisher()

    def init_kernel(self) -> None:
        self.kernel = self.kernel_class.instance(  # type:ignore[attr-defined]
            parent=self,
            session=self.session,
            iopub_thread=self.iopub_thread,
            iopub_socket=self.iopub_socket,
            log=self.log,
            profile_dir=self.profile_dir,
            user_module=MAIN,
            user_ns=vars(MAIN),
        )


def start(kind: type[App], listener: Listener, arguments: Sequence[str] = ()) -> Any:
    """Return a started application of this class. `arguments` are those of the kernel's command."""
    session = _LocalSession()
    session.listener = listener
    app: Any = kind.instance(session=session, log=logging.Logger(__name__, logging.CRITICAL + 1))
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # it is slow to import, and not used
    # The usual tracebacks take longer to make than most notebooks take to run.
    ours = ["--HistoryManager.hist_file=:memory:", "--InteractiveShell.xmode=Plain"]
    with tempfile.TemporaryDirectory() as profile:
        os.environ["IPYTHONDIR"] = profile
        app.initialize([*ours, *arguments])
        keep_stored_values(app.shell, profile)  # which makes the store while its folder exists
    del sys.modules["debugpy"], os.environ["IPYTHONDIR"]
    atexit.unregister(app.shell.atexit_operations)  # it would look for folders that are gone
    for name in ("run", "cd", "pylab"):  # IPython loads each group of magics on first use
        app.shell.find_magic(name)
    return app


def keep_stored_values(shell: Any, folder: str) -> None:
    """Have `%store` write to a worker's own folder."""
    shell.db.root = Path(folder, ".store")
