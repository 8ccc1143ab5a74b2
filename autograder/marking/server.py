"""Serving the page, and the secret links to it."""

import hmac
import ipaddress
import logging
import os
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import waitress
from pydantic import BaseModel

from ..course.folder import Course, cached
from ..errors import UserError


class _Kept(BaseModel):
    """So that links, and pages that are open, still work after a restart."""

    key: str
    port: int = 0


def listen(
    course: Course, host: str, port: int, markers: list[str]
) -> tuple[socket.socket, dict[str, str]]:
    """A socket, and the markers by their tokens. With no port, the last one is tried."""
    path = course.store / "marking-key.json"
    kept = cached(_Kept, path) or _Kept(key=secrets.token_hex(32))
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        try:
            listener = socket.create_server((host, port or kept.port), family=family)
        except OSError:
            listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise UserError(f"Cannot use port {port} of {host}: {cause}.") from None
    write_private(path, _Kept(key=kept.key, port=listener.getsockname()[1]).model_dump_json())
    key = kept.key.encode()
    return listener, {hmac.new(key, m.encode(), "sha256").hexdigest()[:32]: m for m in markers}


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def exposure(listener: socket.socket) -> list[str]:
    """A warning, if other machines can connect."""
    host = listener.getsockname()[0]
    if ipaddress.ip_address(host).is_loopback:
        return []
    return [
        f"The page is served on {host} without TLS, so anyone on the network can read its links "
        "and students' work. Use SSH or a TLS proxy, as docs/marking.md shows."
    ]


def write_private(path: Path, text: str) -> None:
    with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)


def serve(app: Callable[..., Any], listener: socket.socket) -> None:
    """Until Ctrl-C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with suppress(KeyboardInterrupt):
        waitress.serve(app, sockets=[listener], threads=8, max_request_body_size=2**20, _quiet=True)
