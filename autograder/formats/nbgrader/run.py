"""Running a notebook's cells in a worker, which is started again without any cell that ends it."""

import base64
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from ...checks.wire.values import text
from ...checks.worker.channel import Channel, Stopped
from ...checks.worker.processes import Workers
from .align import Placed


@dataclass(frozen=True)
class Ran:
    """What came of a cell."""

    outputs: list[Any] = field(default_factory=list)
    error: tuple[str, ...] = ()
    """Its name, message and traceback."""
    value: str | None = None
    """How the value that ended the cell is shown."""
    complaint: str = ""
    """What it wrote to standard error, other than warnings and the student's own words."""


@dataclass
class Runner:
    """One submission's notebooks, in turn. Each finds the files that those before it wrote."""

    workers: Workers
    cell_seconds: float
    files: dict[str, bytes]
    modules: list[str]
    """The student's own."""
    seconds: float
    written: dict[str, bytes] = field(default_factory=dict)

    def run(self, cells: list[Placed]) -> dict[Placed, Ran]:
        code = [cell for cell in cells if cell.is_code and not _is_passed_over(cell)]
        stopped: dict[Placed, Ran] = {}
        while True:
            channel = Channel(self.workers, files=self.files | self.written)
            ran: dict[Placed, Ran] = {}
            try:
                for cell in code:
                    ran[cell] = stopped.get(cell) or self._cell(channel, cell)
                    if ran[cell].error[:1] == ("CellTimeoutError",):
                        stopped[cell] = ran[cell]  # it would take as long again
                with suppress(Stopped):
                    self._collect(channel)
                return ran
            except Stopped as reason:
                stopped[code[len(ran)]] = _stopped("Stopped", str(reason))
            finally:
                channel.close()
                self.seconds -= channel.seconds_used

    def _cell(self, channel: Channel, cell: Placed) -> Ran:
        left = self.seconds - channel.seconds_used
        if left <= 0:
            return _stopped("Stopped", "the submission used up its time (submission_seconds)")
        seconds = min(self.cell_seconds, left)
        too_slow = f"it ran past the time limit of {seconds:g} s"
        request = {"cell": cell.source, "is_students": cell.role != "test", "modules": self.modules}
        match reply := channel.request(request, seconds, too_slow, interrupt=True):
            case {"outputs": list(outputs)} if channel.was_interrupted:
                return Ran(outputs, _stopped("CellTimeoutError", too_slow).error)
            case {
                "outputs": list(outputs),
                "error": None | [str(), str(), str()],
                "value": None | str(),
                "complaint": str(complaint),
            }:
                error = tuple(map(text, reply["error"] or ()))
                return Ran(outputs, error, reply["value"] and text(reply["value"]), text(complaint))
        return channel.reject()

    def _collect(self, channel: Channel) -> None:
        found = channel.request({}, 30, "").get("files")
        for name, content in found.items() if isinstance(found, dict) else []:
            path, known = PurePosixPath(name), {*self.files, *self.written}
            is_plain = all(
                each and each[0] != "." and each.isprintable() for each in name.split("/")
            )
            is_plain &= not {"\\", ":"} & set(name) and len(name.encode(errors="replace")) < 200
            clashes = any(str(each) in known for each in path.parents) or any(
                each.startswith(f"{name}/") for each in known
            )
            if is_plain and not clashes:
                with suppress(ValueError, TypeError):
                    self.written[name] = base64.b64decode(content)


def _stopped(kind: str, why: str) -> Ran:
    return Ran(error=(kind, why, f"{kind}: {why}"))


def _is_passed_over(cell: Placed) -> bool:
    """Only the master can say so, and never of a test."""
    tags = cell.master.cell["metadata"].get("tags", []) if cell.master else []
    return cell.role != "test" and ("skip-execution" in tags or not cell.source.strip())
