"""Collects what the kernel says while one cell runs, as the outputs that Jupyter would show."""

import os
import sys
import tempfile
from collections.abc import Callable
from typing import Any

from ipykernel.iostream import OutStream

_ROOM = {"text": 100_000, "rich": 4_000_000}
"""A cell may show this many characters of plain text and of other forms, so replies stay small."""
_KEPT_FORMS = ("text/", "image/png", "image/jpeg", "image/svg+xml")
_MAX_COMPLAINTS = 1000


class Outputs:
    """Holds what the running cell has shown, and what its marks depend on."""

    def __init__(self) -> None:
        self._widgets: set[str] = set()
        """These `Output` widgets are catching all output, which then does not affect marks."""
        self.begin(lambda: None)

    def begin(self, whose_line: Callable[[], int | None]) -> None:
        """Start a cell. `whose_line` says which of its lines is writing to standard error."""
        self._whose_line = whose_line
        self._widgets.clear()
        self.error: list[str] | None = None
        """This has the name, message and traceback of the cell's first error."""
        self._clear()

    def _clear(self) -> None:
        self.outputs: list[dict[str, Any]] = []
        self.value: str | None = None
        self.complaints: list[list[Any]] = []
        """Each has a line of the cell, and what it wrote to standard error between two flushes."""
        self._room, self._is_flushed, self._clears_next = dict(_ROOM), True, False

    def admit(self, stream: str, text: str) -> str:
        """Note text that is being written to a stream, and return as much as there is room for."""
        if self._clears_next:
            self._clear()
        may_count = stream == "stderr" and text and len(self.complaints) < _MAX_COMPLAINTS
        if may_count and not self._widgets and (line := self._whose_line()) is not None:
            if self._is_flushed:
                self.complaints.append([line, ""])
            self.complaints[-1][1] = (self.complaints[-1][1] + text[:2000])[:2000]
            self._is_flushed = False
        room = self._room["text"]
        self._room["text"] -= len(text)
        if len(text) <= room:
            return text
        return f"{text[:room]}\n... Output truncated ...\n" if room >= 0 else ""

    def take(self, kind: str, content: dict[str, Any]) -> None:
        """Take in one of the kernel's messages."""
        match kind, content:
            case "comm_msg", {"comm_id": widget, "data": {"state": {"msg_id": catches}}}:
                (self._widgets.add if catches else self._widgets.discard)(widget)
        if self._widgets and kind in ("clear_output", "error"):
            return
        if kind == "clear_output":
            self._clears_next = True
        if self._clears_next and (kind in ("display_data", "execute_result") or _is_now(content)):
            self._clear()
        if kind == "stream":
            self._is_flushed = True
            if self.outputs and self.outputs[-1].get("name") == content["name"]:
                self.outputs[-1]["text"] += content["text"]
            else:
                self.outputs.append({"output_type": kind, **content})
        elif kind in ("execute_result", "display_data", "update_display_data"):
            self._show(kind, content)
        elif kind == "error" or (kind == "execute_reply" and content["status"] == "error"):
            self.fail(content["ename"], content["evalue"], content["traceback"])

    def fail(self, name: str, message: str, traceback: list[str]) -> None:
        """Record an error, unless the cell already has one."""
        lines = "\n".join(traceback) or f"{name}: {message}"
        self.error = self.error or [name, message[:1000], lines[-10_000:]]

    def _show(self, kind: str, content: dict[str, Any]) -> None:
        if kind == "execute_result" and self.value is None:
            self.value = str(content["data"].get("text/plain", ""))[:200]
        data = {}
        for form, text in content["data"].items():
            room = "text" if form == "text/plain" else "rich"
            if (
                form.startswith(_KEPT_FORMS)
                and isinstance(text, str)
                and len(text) <= self._room[room]
            ):
                self._room[room] -= len(text)
                data[form] = text
        key = (content.get("transient") or {}).get("display_id")
        if kind == "update_display_data":
            for output in self.outputs:
                output.update({"data": data} if data and output.get("id") == str(key) else {})
        elif data:
            self.outputs.append({"output_type": kind, "data": data, "id": str(key)})


def _is_now(content: dict[str, Any]) -> bool:
    """Return whether a message asks for the outputs to be cleared at once."""
    return "wait" in content and not content["wait"]


OUTPUTS = Outputs()


class _Stream(OutStream):
    """The kernel's standard output or error, which writes only what `OUTPUTS` has room for."""

    def write(self, string: str) -> int | None:  # type: ignore[override]
        if not isinstance(string, str):
            return super().write(string)
        if os.getpid() != self._master_pid:  # a forked process cannot reach `OUTPUTS`
            os.write(1 if self.name == "stdout" else 2, string.encode(errors="replace"))
        elif kept := OUTPUTS.admit(self.name, string):
            super().write(kept)
        return len(string)


class Streams:
    """Replaces the standard streams, and catches what C code and child processes write to them."""

    def __init__(self, session: Any, publisher: Any) -> None:
        self._streams = sys.stdout, sys.stderr = [
            _Stream(session, publisher, name, watchfd=False) for name in ("stdout", "stderr")
        ]

    def connect(self) -> None:
        """Call this in the worker. ipykernel would use pipes, which need threads to empty them."""
        self._files = [tempfile.TemporaryFile("a+b", buffering=0) for _ in self._streams]  # noqa: SIM115
        for number, (stream, file) in enumerate(zip(self._streams, self._files), 1):
            vars(stream).update(_master_pid=os.getpid(), _original_stdstream_copy=os.dup(number))
            os.dup2(file.fileno(), number)

    def flush(self) -> None:
        """Pass on all that has been written since the last flush."""
        for stream, file in zip(self._streams, self._files):
            if file.tell():
                file.seek(0)
                stream.write(file.read(_ROOM["text"] + 1).decode(errors="replace"))
                file.seek(0)
                file.truncate()
            stream.flush()
