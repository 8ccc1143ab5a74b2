"""The process that workers are forked from. It never holds a secret or a submission."""

import contextlib
import gc
import importlib
import json
import os
import signal
import socket
import sys
import traceback
from typing import Any

from . import scratch, server


def fork_workers(settings: dict[str, Any]) -> None:
    """Start and stop workers on request, until the other end of standard input goes away."""
    control = socket.socket(fileno=os.dup(0))
    running: set[int] = set()
    try:
        gc.disable()  # importing makes hardly any garbage
        server.warm_up(settings["libraries"], settings["program"])
        guard = None
        if settings["guard"]:
            guard = importlib.import_module(settings["guard"]).Guard(settings)
        settings["is_confined"] = bool(guard and not guard.gaps)
        gc.freeze()  # a collection in a worker would otherwise copy every page
        gc.enable()
        control.send(json.dumps(guard.gaps if guard else {}).encode())
        while True:
            message, channels, _, _ = socket.recv_fds(control, 8192, 1)
            if not message:
                return
            request = json.loads(message)
            if channels:
                reply = _start(control, channels[0], request, settings, guard)
                running.add(reply)
            else:
                running.remove(request)
                reply = _stop(request)
            control.send(json.dumps(reply).encode())
    except ConnectionError:
        return
    finally:
        for pid in running:
            _stop(pid)
        scratch.remove(settings["root"])


def be_one_worker(settings: dict[str, Any]) -> None:
    """Where there is no fork, each worker is a fresh interpreter."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    server.enter(settings["scratch"], settings["limits"])
    server.serve(requests, replies, settings)


def _start(control: socket.socket, channel: int, folder: str, settings: Any, guard: Any) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            control.close()
            os.setpgid(0, 0)
            requests, replies = os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb")
            try:
                server.enter(folder, settings["limits"])
                if guard:
                    guard.confine(folder)
            except Exception:
                os.write(channel, json.dumps({"fault": traceback.format_exc()}).encode() + b"\n")
            else:
                server.serve(requests, replies, settings)
        finally:
            os._exit(1)
    os.close(channel)
    return pid


def _stop(pid: int) -> int:
    """End a worker and all that it started, and give its exit status."""
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main() -> None:
    settings = json.loads(sys.argv[2])
    (be_one_worker if "scratch" in settings else fork_workers)(settings)
