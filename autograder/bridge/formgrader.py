"""nbgrader's formgrader, served on loopback and behind a token."""

import os
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from jupyter_server.serverapp import ServerApp
from tornado.web import OutputTransform

from ..errors import UserError

_LOOPBACK = "127.0.0.1"
_PAGE = "/formgrader/gradebook"
_ALERT = (
    b"<script>$(document).ajaxError(() => alert('That was NOT saved. The answer may have changed "
    b"since this page was opened. Reload the page.'))</script>"
)


def serve(
    root: Path, gradebook: Path, port: int, browser: bool, saved: Callable[[str], None]
) -> None:
    """Runs until Ctrl-C, and calls `saved` with the id of each grade or comment that is saved."""
    if not gradebook.exists():
        raise UserError("There is nothing to mark yet. Run `autograder grade` first.")
    port, token = _free(port), secrets.token_hex(24)
    os.chdir(root)  # nbgrader reads its configuration from here
    sql.event.listen(sql.Engine, "connect", _wait_for_a_batch)
    server = ServerApp.instance()
    settings = {
        "ServerApp.ip": _LOOPBACK,
        "ServerApp.port": port,
        "ServerApp.port_retries": 0,
        "ServerApp.root_dir": root,
        "ServerApp.base_url": "/",
        "ServerApp.default_url": _PAGE,
        "ServerApp.open_browser": browser,
        "ServerApp.allow_root": True,
        "ServerApp.log_level": "ERROR",
        "IdentityProvider.token": token,
    }
    # As arguments, these win over the user's own Jupyter configuration. No other extension is
    # loaded: a notebook editor would run students' code outside the sandbox.
    arguments = [f"--{name}={value}" for name, value in settings.items()]
    arguments += ["--ServerApp.jpserver_extensions", "nbgrader.server_extensions.formgrader=True"]
    server.initialize(arguments, find_extensions=False)
    server.web_app.settings["log_function"] = partial(_after_request, saved)
    server.web_app.add_transform(_LoudFailures)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        with suppress(AttributeError):  # Windows has no SIGHUP
            signal.signal(getattr(signal, name), lambda *_: server.stop(from_signal=True))
    welcome = (
        f"Formgrader: http://{_LOOPBACK}:{port}{_PAGE}?token={token}\n"
        "The marking guides are at the end of `autograder report`'s page.\n"
        "Press Ctrl-C when done. The next grade, report or export takes the marks in."
    )
    server.io_loop.add_callback(print, welcome, flush=True)  # once it is listening
    server.start()


def _free(port: int) -> int:
    try:
        with socket.create_server((_LOOPBACK, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise UserError(f"Cannot use port {port}: {os.strerror(error.errno or 0)}.") from None


def _wait_for_a_batch(connection: Any, record: Any) -> None:
    """By default SQLite gives up after 5 s, and the mark that was being saved is lost."""
    connection.execute("PRAGMA busy_timeout = 120000")


def _after_request(saved: Callable[[str], None], handler: Any) -> None:
    # Formgrader keeps one database session, which would still show marks from before a batch.
    if gradebook := handler.settings.get("nbgrader_gradebook"):
        gradebook.db.rollback()
    if handler.request.method == "PUT" and handler.get_status() == 200:
        saved(handler.request.path.rpartition("/")[2])


class _LoudFailures(OutputTransform):
    """Formgrader itself shows nothing when a save fails."""

    def transform_first_chunk(self, status: int, headers: Any, chunk: bytes, last: bool) -> Any:
        if last and "html" in headers.get("Content-Type", "") and b"formgrade.js" in chunk:
            chunk += _ALERT
            headers["Content-Length"] = str(len(chunk))
        return status, headers, chunk
