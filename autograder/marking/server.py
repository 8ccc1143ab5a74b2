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
from .access import Marker


class _Kept(BaseModel):
    """So that links, and pages that are open, still work after a restart."""

    key: str
    ports: dict[str, list[int]] = {}
    """By a marker's name, the ports in the links that they have been given, the first one first."""
    port: int = 0
    """Format 2 kept only this one."""


def listen(
    course: Course, host: str, port: int, markers: list[Marker]
) -> tuple[socket.socket, dict[str, Marker], list[str]]:
    """Return a socket, the markers by their tokens, and warnings.

    With no `port`, it takes one that is in these markers' links, if it can. No port is ever
    forgotten, so a second page on the course does not spoil the links to the first.
    """
    path = course.store / "marking-key.json"
    kept = cached(_Kept, path) or _Kept(key=secrets.token_hex(32))
    earlier = [
        *filter(None, [kept.port]),
        *(x for m in markers for x in kept.ports.get(m.name, [])),
    ]
    listener = _first_free(host, [port] if port else [*earlier, 0])
    taken, tokens = listener.getsockname()[1], {}
    for each in markers:
        kept.ports[each.name] = list(dict.fromkeys([*kept.ports.get(each.name, []), taken]))
        tokens[hmac.new(kept.key.encode(), each.name.encode(), "sha256").hexdigest()[:32]] = each
    write_private(path, kept.model_dump_json())
    warnings = exposure(listener)
    if earlier and not port and taken != earlier[0]:
        warnings.append(
            f"Port {earlier[0]} is in use, perhaps by another `autograder mark`, so these links "
            "are new. The earlier links still lead to that port."
        )
    return listener, tokens, warnings


def _first_free(host: str, ports: list[int]) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            return socket.create_server((host, port), family=family)
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (while")[0]
    raise UserError(f"Cannot use port {ports[-1]} of {host}: {cause}.")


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
