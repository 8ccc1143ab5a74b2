"""Runs a notebook's cells in a worker.

If a cell ends the worker, a new worker runs the notebook again without that cell.
"""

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
    """Records what happened when one cell ran."""

    outputs: list[Any] = field(default_factory=list)
    error: tuple[str, ...] = ()
    """If the cell raised an error, this has the error's name, message and traceback."""
    value: str | None = None
    """This is the text that IPython shows for the value that ended the cell, if there is one."""
    complaint: str = ""
    """This is what the cell wrote to standard error, apart from warnings and the student's text."""


@dataclass
class Runner:
    """Runs one submission's notebooks in turn. Each gets the files that the earlier ones wrote."""

    workers: Workers
    cell_seconds: float
    files: dict[str, bytes]
    modules: list[str]
    """These are the paths of the student's own Python files."""
    seconds: float
    """This is the time that the submission has left."""
    written: dict[str, bytes] = field(default_factory=dict)

    def run(self, cells: list[Placed]) -> dict[Placed, Ran]:
        """Run the code cells of one notebook, and return what happened in each."""
        code = [cell for cell in cells if cell.is_code and not _is_skipped(cell)]
        stopped: dict[Placed, Ran] = {}
        while True:
            channel = Channel(self.workers, files=self.files | self.written)
            ran: dict[Placed, Ran] = {}
            try:
                for cell in code:
                    ran[cell] = stopped.get(cell) or self._run_cell(channel, cell)
                    if ran[cell].error[:1] == ("CellTimeoutError",):
                        stopped[cell] = ran[cell]  # so that it is skipped after a restart
                with suppress(Stopped):
                    self._collect_files(channel)
                return ran
            except Stopped as reason:
                stopped[code[len(ran)]] = _stopped("Stopped", str(reason))
            finally:
                channel.close()
                self.seconds -= channel.seconds_used

    def _run_cell(self, channel: Channel, cell: Placed) -> Ran:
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

    def _collect_files(self, channel: Channel) -> None:
        """Keep the files that the notebook wrote, except those with unsafe or clashing paths."""
        found = channel.request({}, 30, "").get("files")
        for name, content in found.items() if isinstance(found, dict) else []:
            path, known = PurePosixPath(name), {*self.files, *self.written}
            is_safe = all(
                each and each[0] != "." and each.isprintable() for each in name.split("/")
            )
            is_safe &= not {"\\", ":"} & set(name) and len(name.encode(errors="replace")) < 200
            clashes = any(str(each) in known for each in path.parents) or any(
                each.startswith(f"{name}/") for each in known
            )
            if is_safe and not clashes:
                with suppress(ValueError, TypeError):
                    self.written[name] = base64.b64decode(content)


def _stopped(kind: str, why: str) -> Ran:
    return Ran(error=(kind, why, f"{kind}: {why}"))


def _is_skipped(cell: Placed) -> bool:
    """Return whether a cell is empty or the master tags it "skip-execution". Tests always run."""
    tags = cell.master.cell["metadata"].get("tags", []) if cell.master else []
    return cell.role != "test" and ("skip-execution" in tags or not cell.source.strip())
