"""nbgrader's formgrader, served on loopback and behind a token."""

import os
import secrets
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from .errors import UserError


def serve(root: Path, port: int, browser: bool) -> None:
    """Runs until Ctrl-C. The course is not locked meanwhile, so grading can go on."""
    if not (root / "gradebook.db").exists():
        raise UserError("There is nothing to mark yet. Run `autograder grade` first.")
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    token, page = secrets.token_hex(24), "/formgrader/gradebook"
    print(f"Formgrader: http://127.0.0.1:{port}{page}?token={token}")
    print(
        "Press Ctrl-C when done. The next grade, report or export takes the marks in.", flush=True
    )
    settings = {
        "ip": "127.0.0.1",
        "port": port,
        "port_retries": 0,
        "open_browser": browser,
        "default_url": page,
        "allow_root": True,
        "answer_yes": True,
        "terminals_enabled": False,
        "log_level": "ERROR",
    }
    options = [f"--ServerApp.{name}={value}" for name, value in settings.items()]
    environment = os.environ | {"JUPYTER_TOKEN": token}  # other users can read a command line
    command = [sys.executable, "-m", "jupyter_server", *options]
    with subprocess.Popen(command, cwd=root, env=environment, stdin=subprocess.DEVNULL) as server:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if server.wait():
                raise UserError("The Jupyter server that hosts formgrader has failed.")
        server.terminate()
