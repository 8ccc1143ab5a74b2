"""A file of records, one JSON object to a line, that only ever grows."""

import json
import os
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from ..errors import UserError

Line = TypeVar("Line", bound=BaseModel)
_LEFT_BY_GIT = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")
"""Where two copies of a journal conflict, the lines of both are wanted, and these are not."""


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def new_id() -> str:
    """An id that no other copy of the course will give out."""
    return secrets.token_hex(6)


class Journal(Generic[Line]):
    """Writers must take turns, and read what is new before they append."""

    def __init__(
        self, kind: type[Line], path: Path, upgrade: Callable[[Any], Any] = lambda line: line
    ) -> None:
        """`upgrade` is given each line in turn, and brings it up to today's format."""
        self._kind, self.path, self._upgrade = kind, path, upgrade
        self._offset, self._last_line = 0, b""

    def read_new(self) -> list[Line]:
        try:
            with self.path.open("rb") as file:
                file.seek(self._offset - len(self._last_line))
                if file.read(len(self._last_line)) != self._last_line:
                    raise self._replaced()
                lines = file.readlines()
        except FileNotFoundError:
            return []
        records, size, last_line = [], 0, self._last_line
        for line in lines:
            try:
                if line.strip() and not line.startswith(_LEFT_BY_GIT):
                    records.append(self._kind.model_validate(self._upgrade(json.loads(line))))
            except (ValueError, KeyError, TypeError):
                if not line.endswith(b"\n"):  # its writer was stopped, and confirmed nothing
                    break
                number = self.path.read_bytes()[: self._offset + size].count(b"\n") + 1
                raise UserError(
                    f"Line {number} of {self.path} is damaged. Restore the file from a backup."
                ) from None
            size, last_line = size + len(line), line
        self._offset, self._last_line = self._offset + size, last_line
        return records

    def append(self, records: list[Line]) -> None:
        """They are on the disk when this returns, and `read_new` will give them."""
        if not records:
            return
        text = "".join(f"{each.model_dump_json()}\n" for each in records)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            if file.tell() < self._offset:
                raise self._replaced()
            file.truncate(self._offset)
            file.seek(max(self._offset - 1, 0))
            start = "" if file.read(1) in (b"", b"\n") else "\n"
            file.write((start + text).encode())
            file.flush()
            os.fsync(file.fileno())

    def _replaced(self) -> UserError:
        return UserError(
            f"{self.path} was cut short or replaced while in use. Run the command again."
        )
