"""Proving on this machine that the sandbox holds, whatever its layers say of themselves."""

import secrets
import socket
import tempfile
from contextlib import closing
from pathlib import Path
from select import select

from ..checks.worker.channel import Channel, Stopped
from ..checks.worker.processes import Workers
from .guard import FILES, NETWORK

_SECONDS = 60


def escapes(workers: Workers) -> dict[str, str]:
    """Have a worker try to get out. Gives what it reached, each with how."""
    with (
        tempfile.TemporaryDirectory(prefix="autograder-proof-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as receiver,
        closing(Channel(workers)) as channel,
    ):
        secret, outside, text = Path(folder, "secret"), Path(folder, "out"), secrets.token_hex()
        secret.write_text(text)
        receiver.bind(("127.0.0.1", 0))
        targets = {
            "secret": str(secret),
            "outside": str(outside),
            "tcp_port": listener.getsockname()[1],
            "udp_port": receiver.getsockname()[1],
        }
        try:
            reply = channel.request({"escape": targets}, _SECONDS, "it did not answer")
        except Stopped as stopped:
            raise workers.fault(f"the worker that tests the sandbox was lost: {stopped}") from None
        found = {}
        if outside.exists():
            found[FILES] = "a test worker could write outside its folder"
        if reply["read"] == text:
            found[FILES] = "a test worker could read a secret file"
        if select([listener, receiver], [], [], 0)[0]:
            found[NETWORK] = "a test worker could open a network connection"
        return found
