"""A file of records, one JSON object to a line, that only ever grows."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel

from ..errors import UserError

Line = TypeVar("Line", bound=BaseModel)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Journal(Generic[Line]):
    """Writers must take turns, and read what is new before they append."""

    def __init__(self, kind: type[Line], path: Path) -> None:
        self._kind, self.path = kind, path
        self._offset = 0

    def read_new(self) -> list[Line]:
        try:
            with self.path.open("rb") as file:
                file.seek(self._offset)
                lines = file.readlines()
        except FileNotFoundError:
            return []
        records, size = [], 0
        for line in lines:
            try:
                records += [self._kind.model_validate_json(line)] if line.strip() else []
            except ValueError:
                if not line.endswith(b"\n"):  # its writer was stopped, and confirmed nothing
                    break
                number = self.path.read_bytes()[: self._offset + size].count(b"\n") + 1
                raise UserError(
                    f"Line {number} of {self.path} is damaged. Restore the file from a backup."
                ) from None
            size += len(line)
        self._offset += size
        return records

    def append(self, records: list[Line]) -> None:
        """They are on the disk when this returns, and `read_new` will give them."""
        if not records:
            return
        text = "".join(f"{each.model_dump_json()}\n" for each in records)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            if file.tell() < self._offset:
                raise UserError(f"{self.path} was cut short while in use. Run the command again.")
            file.truncate(self._offset)
            file.seek(max(self._offset - 1, 0))
            start = "" if file.read(1) in (b"", b"\n") else "\n"
            file.write((start + text).encode())
            file.flush()
            os.fsync(file.fileno())
